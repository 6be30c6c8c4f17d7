//! Generates random edits for the randomized tests.

use rand::{rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use super::common::{limited_sight, list_strategy_names, map_size};
use crate::{prelude::*, scenario::Placement, workbench::Edit};

/// The edit may be invalid, and its cells may be outside the map.
pub fn generate_edit(rng: &mut Xoshiro256PlusPlus) -> Edit {
    let mut generate_cell = || Cell::new(rng.random_range(-1..15), rng.random_range(-1..15));
    let cells: Vec<_> = generate_cell().line(generate_cell()).collect();
    let team = Team::BOTH[rng.random_range(0..2)];
    let speed = *Speed::ALL.choose(rng).unwrap();
    let size = map_size(rng.random_range(1..20), rng.random_range(1..20));
    let strategy = list_strategy_names(team).choose(rng).unwrap().clone();
    match rng.random_range(0..36) {
        0..=5 => Edit::PaintWalls(cells),
        6..=10 => Edit::PaintFloor(cells),
        11..=13 => Edit::AddBots(team, cells.into_iter().take(2).collect()),
        14..=15 => Edit::RemoveBots(cells),
        16 => {
            let placement = Placement {
                strategy: Some(strategy.into()),
                speed: Some(speed),
                route: Patrol::new(cells.clone()),
                ..Placement::new(team, cells[0])
            };
            Edit::SetPlacement(BotId(rng.random_range(0..6)), placement)
        }
        17 => Edit::AddRandomBots(team, rng.random_range(0..5)),
        18 => Edit::SetSpawn(Spawn::new(rng.random_range(0..5), rng.random_range(0..5)).unwrap()),
        19 => [Edit::ClearBots, Edit::ClearAll].choose(rng).unwrap().clone(),
        20..=21 => Edit::Resize(size),
        22 => Edit::GenerateMap(*Generator::ALL.choose(rng).unwrap(), size, rng.random()),
        23..=26 => Edit::SetStrategy(team, strategy),
        27 => match team {
            Team::Attacker => Edit::SetStrategy(team, "pack".into()),
            Team::Defender => Edit::SetStrategy(team, "evader".into()),
        },
        28..=29 => Edit::SetSpeed(team, speed),
        30 => Edit::SetDangerModel(*DangerModel::ALL.choose(rng).unwrap()),
        31 => Edit::SetTickLimit(rng.random_range(1..4000)),
        32..=33 => Edit::SetGoals(*[None, Some(Goal::Exit), Some(Goal::Loot)].choose(rng).unwrap(), cells),
        _ => {
            let sights = [Sight::default(), limited_sight(3, 90), limited_sight(6, 360)];
            Edit::SetSight(team, *sights.choose(rng).unwrap())
        }
    }
}
