//! A scenario and a seed determine the whole match.

use chaselab::prelude::*;
use proptest::{prop_assert_eq, proptest};

use crate::common::{
    any_scenario, get_sample_script_path, list_strategy_names, match_options, play_match, proptest_config,
    start_match,
};

#[test]
fn state_hash_depends_only_on_the_seed() {
    let compute_hash =
        |seed| play_match(&Scenario { seed, ticks: 100, ..Scenario::open("wanderers").unwrap() }).state_hash;
    assert_eq!(compute_hash(1), compute_hash(1));
    assert_ne!(compute_hash(1), compute_hash(2));
}

/// With one thread, large teams take the serial code path.
#[test]
fn parallel_and_serial_ticks_give_equal_results() {
    let starter = get_sample_script_path("starter");
    for (attackers, defenders, spawn, tick_limit) in [
        ("chaser", "evader", "3000v18000", 40),
        ("smart-random", "run-away", "3000v18000", 40),
        ("pack", "foresight-random", "3000v18000", 40),
        ("pack", "evader", "12v20", 150),
        (&starter, &starter, "60v60", 40),
        (&get_sample_script_path("sentry"), &get_sample_script_path("influence"), "60v60", 40),
    ] {
        let options = MatchOptions {
            spawn: Some(spawn.parse().unwrap()),
            ticks: Some(tick_limit),
            ..match_options(attackers, defenders)
        };
        let scenario = Scenario::open("swarm").unwrap().with(&options);
        let [serial, parallel] = [1, 4].map(|thread_count| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
            pool.install(|| play_match(&scenario))
        });
        assert_eq!(serial, parallel);
    }
}

#[test]
fn explanations_predict_the_next_move_without_changing_the_match() {
    let [attacker_names, defender_names] = Team::BOTH.map(list_strategy_names);
    for (attackers, defenders) in attacker_names.iter().zip(&defender_names) {
        let options = MatchOptions { ticks: Some(500), ..match_options(attackers, defenders) };
        let scenario = Scenario::open("pillars").unwrap().with(&options);
        let mut game = start_match(&scenario);
        while game.outcome().is_none() {
            let snapshot = game.snapshot();
            let bots_before = game.bots().clone();
            game.play_tick();
            for bot in game.bots().all() {
                let explanation = snapshot.explain(bot.id).unwrap();
                assert!(explanation.reason.ends_with('.'), "{attackers} v {defenders}: {explanation:?}");
                match explanation.intent {
                    Some(direction) => assert_eq!(direction, bot.heading, "{attackers} v {defenders}"),
                    None => assert_eq!(bots_before.get(bot.id).unwrap().position, bot.position),
                }
            }
        }
        assert_eq!(game.summary(), play_match(&scenario));
    }
}

proptest! {
    #![proptest_config(proptest_config(30))]

    /// A snapshot drops the strategies' `Scratch` buffers, so those must carry no state between ticks.
    #[test]
    fn restoring_a_snapshot_on_every_tick_changes_nothing(random_scenario in any_scenario(), seed in 0..999_u64) {
        let pillars = Scenario { seed, ..Scenario::open("pillars").unwrap() };
        let pairings = [("pack", "evader"), ("chaser", "safety-map"), ("smart-path-finder", "run-away")];
        for (attackers, defenders) in pairings {
            let options = MatchOptions { ticks: Some(400), ..match_options(attackers, defenders) };
            for scenario in [&random_scenario, &pillars] {
                let scenario = scenario.clone().with(&options);
                let mut game = start_match(&scenario);
                while game.outcome().is_none() {
                    let snapshot = game.snapshot();
                    game.restore(&snapshot);
                    game.play_tick();
                }
                prop_assert_eq!(game.summary(), play_match(&scenario));
            }
        }
    }
}
