//! Helpers that the tests share.

use std::{path::Path, sync::LazyLock};

use chaselab::{
    map::Size,
    prelude::*,
    scenario::{BotPlacement, Placement},
    sim::{Colour, Summary},
    tournament::Results,
};
use proptest::{
    prelude::{ProptestConfig, Strategy as Arbitrary, any},
    test_runner::RngSeed,
};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

/// Shared by all tests, so that its solution cache computes each tablebase once.
pub static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::builtin);

/// Runs `case_count` cases from a fixed seed.
pub fn proptest_config(case_count: u32) -> ProptestConfig {
    ProptestConfig {
        cases: case_count,
        rng_seed: RngSeed::Fixed(2027),
        failure_persistence: None,
        ..Default::default()
    }
}

pub fn map_size(width: usize, height: usize) -> Size {
    Size::new(width, height).unwrap()
}

pub fn to_speed(points_per_tick: f64) -> Speed {
    points_per_tick.try_into().unwrap()
}

pub fn limited_sight(range_cells: u16, cone_degrees: u16) -> Sight {
    Sight { range: SightRange::Cells(range_cells), cone: f64::from(cone_degrees).try_into().unwrap() }
}

pub fn list_floor_cells(map: &Map) -> Vec<Cell> {
    map.size().cells().filter(|&cell| map.is_floor(cell)).collect()
}

/// A map of up to `max_side` by `max_side` cells, each a wall with probability 1/4. Cell (0, 0) is
/// always floor. The floor may be disconnected.
pub fn any_map(max_side: usize) -> impl Arbitrary<Value = Map> {
    let any_rolls = proptest::collection::vec(0..4_u8, max_side * max_side);
    (1..=max_side, 1..=max_side, any_rolls).prop_map(|(width, height, rolls)| {
        let mut rolls = rolls.into_iter();
        Map::from_fn(map_size(width, height), |cell| rolls.next() != Some(0) || cell == Cell::new(0, 0))
    })
}

/// A map from [`any_map`] with up to six bots on its floor. Half of the bots override their team's speed.
pub fn any_scenario() -> impl Arbitrary<Value = Scenario> {
    const SPEEDS: [f64; 5] = [1.0, 2.0, 3.0, 4.0, 6.0];
    let any_bots = proptest::collection::vec((0..2_usize, any::<u16>(), 0..2 * SPEEDS.len()), 0..=6);
    (any_map(12), any_bots, any::<u64>(), 0..3_usize).prop_map(|(map, bots, seed, danger_index)| {
        let floor_cells = list_floor_cells(&map);
        let placements = bots.into_iter().map(|(team_index, cell_index, speed_index)| Placement {
            speed: SPEEDS.get(speed_index).copied().map(to_speed),
            ..Placement::new(Team::BOTH[team_index], floor_cells[usize::from(cell_index) % floor_cells.len()])
        });
        let bots = BotPlacement::Fixed(placements.collect());
        Scenario { bots, seed, danger: DangerModel::ALL[danger_index], ..Scenario::new(map) }
    })
}

/// A scenario from [`any_scenario`] with random sight, fractional speeds, routes, colours and goals.
pub fn any_stealth_scenario() -> impl Arbitrary<Value = Scenario> {
    any_scenario().prop_map(|mut scenario| {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(scenario.seed);
        let floor_cells = list_floor_cells(&scenario.map);
        for team in &mut scenario.teams {
            team.sight = if rng.random_ratio(5, 6) { draw_sight(rng) } else { Sight::default() };
        }
        let goals =
            [Goal::Exit, Goal::Loot, Goal::Loot].map(|goal| (*floor_cells.choose(rng).unwrap(), goal));
        scenario.goals = goals.into_iter().filter(|_| rng.random()).collect();

        let placements = scenario.placements().unwrap();
        let placements = placements.iter().map(|placement| randomize_settings(placement, &floor_cells, rng));
        Scenario { bots: BotPlacement::Fixed(placements.collect()), ..scenario }
    })
}

fn draw_sight(rng: &mut Xoshiro256PlusPlus) -> Sight {
    limited_sight(rng.random_range(0..7), rng.random_range(1..=360))
}

fn randomize_settings(
    placement: &Placement,
    floor_cells: &[Cell],
    rng: &mut Xoshiro256PlusPlus,
) -> Placement {
    let sight = draw_sight(rng);
    let waypoint_count = rng.random_range(0..4);
    let speed = *Speed::ALL.choose(rng).unwrap();
    Placement {
        speed: rng.random::<bool>().then_some(speed),
        sight: rng.random::<bool>().then_some(sight.range),
        cone: rng.random::<bool>().then_some(sight.cone),
        route: Patrol::new(floor_cells.sample(rng, waypoint_count).copied().collect()),
        colour: rng.random::<bool>().then_some(Colour::Pink),
        ..placement.clone()
    }
}

/// The built-in strategies of `team`, except `perfect`, which fails in matches that cannot be solved.
pub fn list_strategy_names(team: Team) -> Vec<String> {
    REGISTRY.for_team(team).map(|entry| entry.name.clone()).filter(|name| name != "perfect").collect()
}

pub fn match_options(attackers: &str, defenders: &str) -> MatchOptions {
    MatchOptions {
        attackers: Some(attackers.into()),
        defenders: Some(defenders.into()),
        ..Default::default()
    }
}

pub fn parse_scenario(map: &str, attackers: &str, defenders: &str) -> Scenario {
    Scenario::parse(map).unwrap().with(&match_options(attackers, defenders))
}

pub fn start_match(scenario: &Scenario) -> Match {
    Match::new(scenario.setup(&REGISTRY).unwrap())
}

pub fn play_match(scenario: &Scenario) -> Summary {
    start_match(scenario).play().unwrap()
}

pub fn play_ticks(game: &mut Match, tick_count: usize) {
    for _ in 0..tick_count {
        game.play_tick();
    }
}

pub fn get_sample_script_path(name: &str) -> String {
    format!("{}/assets/scripts/{name}.rhai", env!("CARGO_MANIFEST_DIR"))
}

/// Writes `contents` to `file_name` in `directory`, and returns the file's path.
pub fn write_file(directory: &Path, file_name: &str, contents: impl AsRef<[u8]>) -> String {
    let path = directory.join(file_name);
    std::fs::write(&path, contents).unwrap();
    path.to_str().unwrap().to_owned()
}

#[track_caller]
pub fn assert_mentions(text: &str, expected_substrings: &[&str]) {
    for expected in expected_substrings {
        assert!(text.contains(expected), "expected `{expected}` in: {text}");
    }
}

pub fn run_tournament(scenario: &str, options: &MatchOptions, seed_count: u64) -> Results {
    Tournament::open(&[scenario], options, seed_count, &REGISTRY).unwrap().play()
}
