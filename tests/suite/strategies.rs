//! The characteristic behaviour of each strategy, on small maps.

use chaselab::prelude::*;

use crate::common::{map_size, match_options, parse_scenario, play_match, start_match, to_speed};

/// The speeds that divide a cell's width, in points per tick.
const INTEGER_SPEEDS: [f64; 5] = [1.0, 2.0, 3.0, 4.0, 6.0];

pub fn with_speeds(scenario: Scenario, attacker_speed: f64, defender_speed: f64) -> Scenario {
    scenario.with(&MatchOptions {
        attacker_speed: Some(to_speed(attacker_speed)),
        defender_speed: Some(to_speed(defender_speed)),
        ..Default::default()
    })
}

#[test]
fn chaser_and_pack_ignore_unreachable_defenders() {
    let map = "D#A....D\n.#######\n.#D#####";
    let count_captures =
        |attackers| play_match(&Scenario { ticks: 100, ..parse_scenario(map, attackers, "null") }).caught;
    assert_eq!(count_captures("chaser"), 1);
    assert_eq!(count_captures("pack"), 1);
    assert_eq!(count_captures("smart-path-finder"), 0);
}

#[test]
fn chaser_selects_its_target_by_path_distance() {
    // The left defender is at a Euclidean distance of 2 cells, and a path distance of 6 cells.
    let map = "D#A...D\n.#.####\n...####";
    let get_first_move = |attackers| {
        let game = start_match(&parse_scenario(map, attackers, "null"));
        game.snapshot().explain(game.bots().team(Team::Attacker)[0].id).unwrap().intent
    };
    assert_eq!(get_first_move("chaser"), Some(Direction::Right));
    assert_eq!(get_first_move("smart-path-finder"), Some(Direction::Down));
}

#[test]
fn only_the_mirrored_defender_survives_in_endless_chase() {
    let mut game = start_match(&Scenario::open("endless-chase").unwrap());
    game.play().unwrap();
    let [survivor] = game.bots().team(Team::Defender) else {
        panic!("expected exactly one surviving defender")
    };
    assert!(survivor.position.cell().x < 11, "expected the survivor in the left room: {survivor:?}");
}

#[test]
fn single_mem_random_cycles_along_the_boundary_of_its_room_in_wanderers() {
    let mut game = start_match(&Scenario::open("wanderers").unwrap());
    while game.outcome().is_none() {
        game.play_tick();
        let Cell { x, y } = game.bots().all()[3].position.cell();
        let is_on_boundary = x <= 10 && (x == 0 || x == 10 || y == 8 || y == 14);
        assert!(game.tick() < 150 || is_on_boundary, "cell ({x}, {y}) on tick {}", game.tick());
    }
    assert!(game.tick() > 150);
}

#[test]
fn evader_survives_the_corner_scenario_in_which_the_default_defender_is_caught() {
    for seed in 0..10 {
        let scenario = Scenario { seed, ..Scenario::open("corner").unwrap() };
        assert_eq!(play_match(&scenario).caught, 1, "seed {seed}");
        assert_eq!(play_match(&scenario.with(&match_options("chaser", "evader"))).caught, 0, "seed {seed}");
    }
}

#[test]
fn pack_of_two_flanks_a_defender_on_a_loop() {
    // The enclosed second defender disables the tablebase, and the tick limit is below the timeout for a
    // cordon. Both attackers' shortest paths are clockwise, so only flanking separates them.
    let map = "AA.....D.\n\
               .#######.\n\
               .#.....#.\n\
               .#..D..#.\n\
               .#.....#.\n\
               .#######.\n\
               .........";
    let count_captures =
        |attackers| play_match(&Scenario { ticks: 100, ..parse_scenario(map, attackers, "evader") }).caught;
    assert_eq!(count_captures("pack"), 1);
    assert_eq!(count_captures("chaser"), 0);
}

#[test]
fn defender_cannot_mirror_a_distant_pack_in_a_large_room() {
    let room = Scenario::new(Map::empty(map_size(70, 70)));
    let defender_strategies = ["evader", "repel", "run-away"];
    for seed in 0..24 {
        let attacker_count = 1 + seed as usize % 2;
        let options = MatchOptions {
            spawn: Spawn::new(attacker_count, 1).ok(),
            seed: Some(seed),
            // A mirroring defender is eventually caught too, so the limit is what tests the tie-break.
            ticks: Some(1200),
            ..match_options("pack", defender_strategies[seed as usize % defender_strategies.len()])
        };
        assert_eq!(play_match(&room.clone().with(&options)).caught, 1, "seed {seed}");
    }
}

#[test]
fn pack_assigns_its_attackers_to_different_targets() {
    let measure_ticks = |attackers| play_match(&parse_scenario("D.....AA...D", attackers, "null")).ticks;
    assert_eq!(measure_ticks("pack"), 31);
    assert_eq!(measure_ticks("chaser"), 69);
}

/// From this start, flanking alone does not catch the defender within the tick limit.
#[test]
fn pack_of_three_closes_a_cordon_in_a_large_maze_with_loops() {
    let map = Generator::Loops.generate(map_size(61, 41), 1);
    let options = MatchOptions {
        spawn: Spawn::new(3, 1).ok(),
        seed: Some(15),
        ticks: Some(6000),
        ..match_options("pack", "evader")
    };
    assert_eq!(play_match(&Scenario::new(map).with(&options)).caught, 1);
}

#[test]
fn pack_of_three_catches_six_evaders_at_every_equal_speed() {
    for (seed, speed) in (0..).zip(INTEGER_SPEEDS) {
        let map = Generator::Pillars.generate(map_size(18, 14), seed);
        let options = MatchOptions { spawn: Spawn::new(3, 6).ok(), ..Default::default() };
        let scenario = Scenario { ticks: 30_000, ..Scenario::new(map) }.with(&options);
        assert_eq!(play_match(&with_speeds(scenario, speed, speed)).caught, 6, "speed {speed}");
    }
}

#[test]
fn evader_on_a_loop_is_caught_only_by_a_faster_chaser() {
    let scenario = parse_scenario("A......\n.#####.\n.#####.\n......D", "chaser", "evader");
    for attacker_speed in INTEGER_SPEEDS {
        for defender_speed in INTEGER_SPEEDS {
            let summary = play_match(&with_speeds(scenario.clone(), attacker_speed, defender_speed));
            assert_eq!(
                summary.caught == 1,
                attacker_speed > defender_speed,
                "attacker speed {attacker_speed}, defender speed {defender_speed}"
            );
        }
    }
}

#[test]
fn defenders_do_not_move_when_no_attacker_can_reach_them() {
    for strategy in ["evader", "safety-map", "repel"] {
        let metrics = play_match(&parse_scenario("A.#..D..", "smart-random", strategy)).teams[Team::Defender];
        assert_eq!(metrics.cells_visited, 1, "{strategy}");
        assert_eq!(metrics.turns, 0, "{strategy}");
    }
}

#[test]
fn evader_does_not_oscillate_when_the_attackers_are_distant() {
    for (name, seed, max_reversal_count) in [("maze", 0, 10), ("rooms", 1, 30)] {
        let options = MatchOptions { seed: Some(seed), ..match_options("easy-random", "evader") };
        let summary = play_match(&Scenario::open(name).unwrap().with(&options));
        assert!(summary.teams[Team::Defender].reversals < max_reversal_count, "{name}: {summary:?}");
    }
}

#[test]
fn foresight_random_samples_a_side_direction_that_is_about_to_close() {
    let scenario = Scenario { ticks: 6, ..parse_scenario("..#.\nA...\n####", "foresight-random", "null") };
    for seed in 0..100 {
        let mut game = start_match(&Scenario { seed, ..scenario.clone() });
        game.play().unwrap();
        if game.bots().all()[0].position == Cell::new(1, 1).centre() {
            // `Up` has been open on every tick, so only the lookahead makes it a candidate.
            let percentages = game.snapshot().explain(BotId(0)).unwrap().scores;
            assert_eq!(percentages, [None, Some(50.0), Some(50.0), None], "seed {seed}");
            return;
        }
    }
    panic!("no seed below 100 moves the bot straight to cell (1, 1)");
}

#[test]
fn explanation_of_accumulating_random_contains_its_weights() {
    let mut game = start_match(&parse_scenario("A.", "accumulating-random", "null"));
    game.play_tick();
    let explanation = game.snapshot().explain(BotId(0)).unwrap();
    assert_eq!(explanation.memory, "weights: left 24, right 28, up 24, down 24");
    assert_eq!(explanation.scores, [Some(2400.0 / 52.0), Some(2800.0 / 52.0), None, None]);
}
