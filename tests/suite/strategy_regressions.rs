//! Regression tests for positions in which a built-in strategy could miss a clearly better move.

use chaselab::{
    prelude::*,
    scenario::{BotPlacement, Placement},
    sim::Summary,
};

use crate::{
    common::{limited_sight, map_size, match_options, parse_scenario, play_match, start_match, to_speed},
    solver::create_limited_registry,
    strategies::with_speeds,
};

#[test]
fn faster_evader_survives_one_chaser_in_small_and_large_empty_rooms() {
    for side in [20, 70] {
        for (attacker_speed, defender_speed) in [(2.0, 4.0), (1.0, 6.0)] {
            for seed in 0..3 {
                let options = MatchOptions {
                    spawn: Spawn::new(1, 1).ok(),
                    seed: Some(seed),
                    ..match_options("chaser", "evader")
                };
                let room = Scenario::new(Map::empty(map_size(side, side))).with(&options);
                let summary = play_match(&with_speeds(room, attacker_speed, defender_speed));
                assert_eq!(
                    summary.caught, 0,
                    "side {side}, speeds {attacker_speed} and {defender_speed}, seed {seed}"
                );
            }
        }
    }
}

/// Asserts that the strategy `defenders` survives `chaser` of speed 2 on `map`, at each of `defender_speeds`.
#[track_caller]
fn assert_survives_at_speeds(map: &str, defenders: &str, defender_speeds: &[f64]) {
    for &defender_speed in defender_speeds {
        let summary = play_match(&with_speeds(parse_scenario(map, "chaser", defenders), 2.0, defender_speed));
        assert_eq!(summary.caught, 0, "defender speed {defender_speed}");
    }
}

#[test]
fn evader_survives_two_adjacent_chasers_at_equal_or_higher_speed() {
    let map = "AA.......\n.........\n...###...\n...###...\n...###...\n.........\n........D";
    assert_survives_at_speeds(map, "evader", &[2.0, 3.0, 4.0, 6.0]);
}

#[test]
fn faster_safety_map_prefers_a_loop_to_a_long_dead_end() {
    let map = "A....######\n.###.######\n.###.......\n.###.######\n....D######";
    assert_survives_at_speeds(map, "safety-map", &[3.0, 4.0, 6.0]);
}

#[test]
fn repel_does_not_move_when_cornered() {
    let summary = play_match(&parse_scenario("A.......D", "chaser", "repel"));
    assert_eq!(summary.ticks, 43);
    assert_eq!(summary.teams[Team::Defender].turns, 0);
}

#[test]
fn slow_attackers_do_not_exclude_fast_attackers_from_a_squad() {
    // A brick pattern: the gaps in consecutive wall rows are offset by two columns.
    let map = Map::from_fn(map_size(29, 17), |cell| {
        let gap_column = if cell.y % 4 == 1 { 0 } else { 2 };
        cell.y % 2 == 0 || cell.x % 4 == gap_column
    });
    let place_attacker =
        |cell, speed| Placement { speed: Some(to_speed(speed)), ..Placement::new(Team::Attacker, cell) };
    let placements = [
        place_attacker(Cell::new(9, 14), 2.0),
        place_attacker(Cell::new(26, 3), 2.0),
        place_attacker(Cell::new(8, 0), 2.0),
        place_attacker(Cell::new(16, 6), 1.0),
        place_attacker(Cell::new(18, 14), 1.0),
        Placement::new(Team::Defender, Cell::new(15, 16)),
    ];
    let scenario =
        Scenario { bots: BotPlacement::Fixed(placements.into_iter().collect()), ..Scenario::new(map) };
    assert_eq!(play_match(&scenario).caught, 1);
}

#[test]
fn pack_of_one_abandons_an_evader_on_a_loop_for_a_stationary_defender() {
    let loop_rows = "A....D......\n.##########.\n.##########.\n............";
    let dead_end_rows = "\n######.#####".repeat(8);
    let mut scenario = parse_scenario(&format!("{loop_rows}{dead_end_rows}"), "pack", "evader");
    let stationary_defender =
        Placement { strategy: Some("null".into()), ..Placement::new(Team::Defender, Cell::new(6, 11)) };
    scenario.bots = BotPlacement::Fixed(
        scenario.bots.fixed_bots().iter().cloned().chain([stationary_defender]).collect(),
    );
    assert_eq!(play_match(&Scenario { ticks: 600, ..scenario }).caught, 1);
}

/// The total length of 20 matches of two attackers against one defender, on a maze that fits a tablebase.
fn measure_small_maze_ticks(attackers: &str, defenders: &str) -> f64 {
    let maze = Scenario::new(Generator::Loops.generate(map_size(11, 9), 600_000));
    let mut total_ticks = 0;
    for seed in 0..20 {
        let options = MatchOptions {
            spawn: Spawn::new(2, 1).ok(),
            seed: Some(seed),
            ..match_options(attackers, defenders)
        };
        total_ticks += play_match(&maze.clone().with(&options)).ticks;
    }
    total_ticks as f64
}

#[test]
fn map_edit_discards_the_estimate_of_an_undetected_attacker() {
    for defenders in ["evader", "safety-map", "repel"] {
        let mut scenario = parse_scenario("A..D................", "null", defenders);
        scenario.teams[Team::Defender].sight = limited_sight(3, 360);
        let mut game = start_match(&with_speeds(scenario, 0.5, 2.0));
        let defender_id = game.bots().team(Team::Defender)[0].id;
        let uses_estimate =
            |game: &Match| game.snapshot().explain(defender_id).unwrap().reason.contains("lost sight");
        while !uses_estimate(&game) && game.tick() < 30 {
            game.play_tick();
        }
        game.play_tick();
        assert!(uses_estimate(&game), "`{defenders}` before the edit");

        game.set_map(Map::from_fn(map_size(20, 1), |cell| cell.x != 2));
        game.play_tick();
        assert!(!uses_estimate(&game), "`{defenders}` after the edit");
    }
}

#[test]
fn pack_is_near_optimal_on_a_small_maze() {
    let optimal_ticks = measure_small_maze_ticks("perfect", "perfect");
    let pack_ticks = measure_small_maze_ticks("pack", "perfect");
    assert!(pack_ticks <= 1.5 * optimal_ticks, "{pack_ticks} ticks, and the optimum is {optimal_ticks}");
}

#[test]
fn evader_is_near_optimal_on_a_small_maze() {
    let optimal_ticks = measure_small_maze_ticks("perfect", "perfect");
    let evader_ticks = measure_small_maze_ticks("perfect", "evader");
    assert!(evader_ticks >= 0.95 * optimal_ticks, "{evader_ticks} ticks, and the optimum is {optimal_ticks}");
}

/// The time to move `distance_cells` at `speed`, plus 25%, plus 6 ticks for turns.
fn compute_max_ticks(distance_cells: f64, speed: f64) -> u64 {
    (1.25 * distance_cells * f64::from(CELL) / speed) as u64 + 6
}

/// Plays `scenario` with a low state limit for `perfect`, since an exact solution at each speed takes seconds.
fn play_with_small_solution(scenario: &Scenario) -> Summary {
    // Bounds do not decide a chase at equal speeds, so that case needs room for the exact solution.
    let has_equal_speeds = scenario.teams[Team::Attacker].speed == scenario.teams[Team::Defender].speed;
    let max_state_count = if has_equal_speeds { 40_000_000 } else { 8_000_000 };
    Match::new(scenario.setup(&create_limited_registry(max_state_count)).unwrap()).play().unwrap()
}

#[test]
fn attackers_that_use_a_tablebase_capture_without_delay_at_every_speed() {
    let map = "AA...\n.###.\n.###.\n....D";
    for speed in Speed::ALL.map(f64::from) {
        for attackers in ["pack", "perfect"] {
            let summary =
                play_with_small_solution(&with_speeds(parse_scenario(map, attackers, "null"), speed, 0.5));
            assert_eq!(summary.caught, 1, "`{attackers}` at speed {speed}");
            assert!(
                summary.ticks <= compute_max_ticks(5.5, speed),
                "`{attackers}` at speed {speed}: {} ticks",
                summary.ticks
            );
        }
    }
}

#[test]
fn perfect_defender_escapes_without_delay_at_every_speed() {
    let map = ".D#A\nE...\n.#..";
    for speed in Speed::ALL.map(f64::from) {
        let summary =
            play_with_small_solution(&with_speeds(parse_scenario(map, "null", "perfect"), 0.5, speed));
        assert_eq!(summary.escaped, 1, "speed {speed}");
        assert!(summary.ticks <= compute_max_ticks(2.0, speed), "speed {speed}: {} ticks", summary.ticks);
    }
}
