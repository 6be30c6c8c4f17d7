//! Fractional speeds, and their combination with limited sight and goals.

use crate::common::{
    any_stealth_scenario, list_strategy_names, match_options, parse_scenario, play_match, play_ticks,
    proptest_config, start_match,
};
use chaselab::prelude::*;
use proptest::{prop_assert, prop_assert_eq, proptest};

/// The x coordinate, at ticks 0 to 300, of a bot that runs along a corridor at `tenths` of a point per tick.
fn record_corridor_positions(tenths: i32) -> Vec<i32> {
    let mut scenario = parse_scenario(&format!("A{}", ".".repeat(160)), "single-mem-random", "null");
    scenario.teams[Team::Attacker].speed = format!("{}.{}", tenths / 10, tenths % 10).parse().unwrap();
    let mut game = start_match(&scenario);
    let mut positions = vec![CELL / 2];
    for _ in 0..300 {
        game.play_tick();
        positions.push(game.bots().all()[0].position.x);
    }
    positions
}

#[test]
fn distance_travelled_lags_the_nominal_speed_by_under_half_a_cell() {
    for tenths in 5..=60 {
        for (tick, x) in (0..).zip(record_corridor_positions(tenths)) {
            let lag = tick * tenths / 10 - (x - CELL / 2);
            assert!(
                (0..CELL / 2).contains(&lag),
                "the lag is {lag} points at {tenths} tenths on tick {tick}"
            );
        }
    }
}

#[test]
fn no_move_passes_a_centre_line_or_exceeds_half_a_cell() {
    for tenths in 5..=60 {
        for &[from, to] in record_corridor_positions(tenths).array_windows() {
            assert!(to - from <= CELL / 2, "the move from {from} to {to} at {tenths} tenths is too long");
            assert!(
                (from + 1..to).all(|x| x % CELL != CELL / 2),
                "the move from {from} to {to} at {tenths} tenths passes a centre line"
            );
        }
    }
}

#[test]
fn capture_time_in_a_maze_decreases_in_proportion_to_speed() {
    const TICK_LIMIT: u64 = 9000;
    let map = Generator::Maze.generate("21x21".parse().unwrap(), 5);
    let capture_ticks = Speed::ALL.map(|speed| {
        let options = MatchOptions {
            spawn: "1v1".parse().ok(),
            attacker_speed: Some(speed),
            ticks: Some(TICK_LIMIT),
            ..match_options("chaser", "null")
        };
        play_match(&Scenario::new(map.clone()).with(&options)).ticks
    });
    assert!(capture_ticks.is_sorted_by(|slower, faster| slower >= faster), "{capture_ticks:?}");
    // The maximum speed is 12 times the minimum.
    let [slowest, .., fastest] = capture_ticks;
    assert!(slowest < TICK_LIMIT && slowest.abs_diff(12 * fastest) <= 12, "{capture_ticks:?}");
}

#[test]
fn invalid_speeds_fail_to_parse() {
    for text in ["0.4", "6.1", "2.25", "-2", "fast", "NaN", "inf", ""] {
        assert!(text.parse::<Speed>().unwrap_err().contains("0.5 to 6"), "{text}");
    }
}

/// Plays one tick, and asserts that each bot's explanation predicts its intent and gives a reason.
fn assert_explanations_predict_next_tick(game: &mut Match, strategies: [&str; 2]) {
    let snapshot = game.snapshot();
    let explanations: Vec<_> =
        game.bots().all().iter().map(|bot| (bot.id, snapshot.explain(bot.id).unwrap())).collect();
    let was_running = game.outcome().is_none();
    game.play_tick();
    if !was_running {
        return;
    }
    for (id, intent) in game.query::<(&BotId, &MoveIntent)>().iter(game) {
        let (_, explanation) = explanations.iter().find(|(explained_id, _)| explained_id == id).unwrap();
        assert_eq!(explanation.intent, intent.0, "{strategies:?}: {explanation:?}");
        assert!(!explanation.reason.is_empty(), "{strategies:?}: {explanation:?}");
    }
}

proptest! {
    #![proptest_config(proptest_config(120))]

    /// The invariants are checked on the same matches, because playing them dominates the test's time.
    #[test]
    fn every_strategy_keeps_the_match_invariants_in_stealth_scenarios(
        scenario in any_stealth_scenario(),
        attacker_offset in 0..13_usize,
    ) {
        let [attacker_names, defender_names] = Team::BOTH.map(list_strategy_names);
        for (index, defender_name) in defender_names.iter().enumerate() {
            let attacker_name = &attacker_names[(index + attacker_offset) % attacker_names.len()];
            let strategies = [attacker_name.as_str(), defender_name.as_str()];
            let options = match_options(attacker_name, defender_name);
            let mut game = start_match(&Scenario { ticks: 200, ..scenario.clone().with(&options) });
            play_ticks(&mut game, 37);
            let snapshot = game.snapshot();
            assert_explanations_predict_next_tick(&mut game, strategies);

            // No strategy fails, and only `easy-random` moves into a wall.
            let summary = game.play().unwrap();
            for team in Team::BOTH {
                let strategy = strategies[team];
                let bump_count = summary.teams[team].bumps;
                prop_assert!(bump_count == 0 || strategy == "easy-random", "{strategy} hit a wall");
            }

            // Replaying from the snapshot gives the same result.
            game.restore(&snapshot);
            prop_assert_eq!(game.play().unwrap(), summary, "{:?}", strategies);
        }
    }
}
