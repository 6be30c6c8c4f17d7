//! Every strategy keeps playing, and rewinding stays exact, under random edits of a running match.

use chaselab::{map::Size, prelude::*, scenario::BotPlacement};
use proptest::{prelude::any, prop_assert, prop_assert_eq, proptest};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use super::get_bot_mut;
use crate::common::{
    REGISTRY, any_scenario, list_floor_cells, list_strategy_names, map_size, match_options, play_ticks,
    proptest_config, start_match,
};

/// Changes the walls, the map size or one bot.
fn apply_random_edit(game: &mut Match, scenario: &mut Scenario, rng: &mut Xoshiro256PlusPlus) {
    let team = Team::BOTH[rng.random_range(0..2)];
    let position = Position(list_floor_cells(&scenario.map).choose(rng).unwrap().centre());
    let bot_id = game.bots().all().choose(rng).map(|bot| bot.id.0);
    let kind = REGISTRY.find(&scenario.teams[team].strategy, team).unwrap();
    match (rng.random_range(0..9), bot_id) {
        (0, Some(id)) => {
            get_bot_mut(game, id).insert(position);
        }
        (1, Some(id)) => {
            get_bot_mut(game, id).insert(team);
        }
        (2, Some(id)) => {
            get_bot_mut(game, id).insert(kind);
        }
        (3, Some(id)) => {
            get_bot_mut(game, id).insert(*Speed::ALL.choose(rng).unwrap());
        }
        (4, Some(id)) => get_bot_mut(game, id).despawn(),
        (5, _) => mutate_map(game, scenario, scenario.map.size(), rng),
        (6, _) => {
            let size = map_size(rng.random_range(1..14), rng.random_range(1..14));
            mutate_map(game, scenario, size, rng);
        }
        _ => {
            game.spawn((team, position, kind));
        }
    }
}

/// Resizes the map to `size`, and flips each cell with probability 1/12. Start cells stay floor.
fn mutate_map(game: &mut Match, scenario: &mut Scenario, size: Size, rng: &mut Xoshiro256PlusPlus) {
    let placements: Vec<_> = scenario
        .placements()
        .unwrap()
        .iter()
        .filter(|placement| size.contains(placement.cell))
        .cloned()
        .collect();
    let old_map = scenario.map.clone();
    let new_map = Map::from_fn(size, |cell| {
        if cell == Cell::new(0, 0) || placements.iter().any(|placement| placement.cell == cell) {
            return true;
        }
        let was_floor = old_map.is_floor(cell) || !old_map.size().contains(cell);
        was_floor ^ rng.random_ratio(1, 12)
    });
    scenario.map = new_map.into();
    scenario.bots = BotPlacement::Fixed(placements.into_iter().collect());
    game.revise_match(scenario.setup(&REGISTRY).unwrap());
}

proptest! {
    #![proptest_config(proptest_config(60))]

    #[test]
    fn every_strategy_survives_random_edits(scenario in any_scenario(), seed in any::<u64>()) {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let [attacker_names, defender_names] = Team::BOTH.map(list_strategy_names);
        let rotated_pairings = attacker_names.iter().zip(defender_names.iter().cycle().skip(seed as usize % 12));
        // `pack` and `evader` have the most state, so they also play each other.
        let stateful_pairings = [(&attacker_names[0], &defender_names[0]); 4];

        for (attackers, defenders) in rotated_pairings.chain(stateful_pairings) {
            let options = MatchOptions { ticks: Some(100_000), ..match_options(attackers, defenders) };
            let mut scenario = scenario.clone().with(&options);
            let mut game = start_match(&scenario);
            for _ in 0..25 {
                apply_random_edit(&mut game, &mut scenario, rng);
                let snapshot = game.snapshot();
                let tick_count = *[1, 3, 10, 120].choose(rng).unwrap();
                play_ticks(&mut game, tick_count);
                let result = game.result();
                prop_assert!(result.is_ok(), "{attackers} v {defenders}: {result:?}");
                prop_assert!(game.bots().all().iter().all(|bot| scenario.map.fits(bot.position)));

                game.restore(&snapshot);
                play_ticks(&mut game, tick_count);
                prop_assert_eq!(game.result(), result);
            }
        }
    }
}
