//! Pins the result of every bundled scenario, built-in strategy and sample script.
//!
//! `tests/golden/matches.csv` was recorded with `chaselab run --json` of version 0.2.0. A row that
//! fails means that scenarios which users have saved now play differently.

use std::{collections::BTreeSet, fs};

use chaselab::prelude::*;
use rayon::prelude::*;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
struct GoldenMatch {
    scenario: String,
    attackers: Option<String>,
    defenders: Option<String>,
    seed: u64,
    tick_limit: Option<u64>,
    ticks: u64,
    outcome: String,
    state_hash: String,
}

fn read_golden_matches() -> Vec<GoldenMatch> {
    let mut reader = csv::Reader::from_reader(include_str!("../golden/matches.csv").as_bytes());
    reader.deserialize().collect::<Result<_, _>>().unwrap()
}

#[test]
fn golden_matches_have_their_pinned_results() {
    let registry = Registry::builtin();
    read_golden_matches().par_iter().for_each(|expected| {
        let options = MatchOptions {
            attackers: expected.attackers.clone(),
            defenders: expected.defenders.clone(),
            seed: Some(expected.seed),
            ticks: expected.tick_limit,
            ..Default::default()
        };
        let scenario = Scenario::open(&expected.scenario).unwrap().with(&options);
        let summary = Match::new(scenario.setup(&registry).unwrap()).play().unwrap();
        assert_eq!(summary.ticks, expected.ticks, "{expected:?}");
        assert_eq!(summary.outcome.unwrap().to_string(), expected.outcome, "{expected:?}");
        assert_eq!(summary.hash_text(), expected.state_hash, "{expected:?}");
    });
}

#[test]
fn every_bundled_scenario_is_pinned_with_its_own_strategies() {
    let matches = read_golden_matches();
    for name in Scenario::bundled_names() {
        let is_pinned = matches
            .iter()
            .any(|row| row.scenario == name && row.attackers.is_none() && row.defenders.is_none());
        assert!(is_pinned, "scenario `{name}` has no row in tests/golden/matches.csv");
    }
}

#[test]
fn every_strategy_and_sample_script_is_pinned_for_each_of_its_teams() {
    let matches = read_golden_matches();
    let registry = Registry::builtin();
    for team in Team::BOTH {
        let mut pinned_names = BTreeSet::new();
        for row in &matches {
            match team {
                Team::Attacker => pinned_names.extend(row.attackers.clone()),
                Team::Defender => pinned_names.extend(row.defenders.clone()),
            }
        }

        let mut expected_names: Vec<String> =
            registry.for_team(team).map(|entry| entry.name.clone()).collect();
        for file in fs::read_dir("assets/scripts").unwrap() {
            expected_names.push(format!("assets/scripts/{}", file.unwrap().file_name().display()));
        }
        for name in expected_names {
            assert!(pinned_names.contains(&name), "{team} `{name}` has no row in tests/golden/matches.csv");
        }
    }
}
