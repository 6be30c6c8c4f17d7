//! Confidence intervals, survival curves, and the significance of differences in a ranking.

use std::path::Path;

use chaselab::{
    prelude::*,
    tournament::stats::{Estimate, Observation, SeedSample, SurvivalCurve},
};
use serde_json::json;

use crate::{
    cli_helpers::{extract_json_column, run_for_stdout, run_tournament_for_json},
    common::{assert_mentions, match_options, run_tournament, write_file},
    interval_coverage::{Experiment, measure_coverage},
};

mod enumeration;
mod exact_coverage;
mod simulated_coverage;
mod synthetic_results;

/// The least acceptable coverage of a 95% interval.
const MIN_COVERAGE: f64 = 0.94;

const NO_ATTACKERS_OPTIONS: &str = "--defenders null,single-mem-random --ticks 100";

/// Creates a directory with `alone.txt`, a map that has one defender and no attackers.
fn create_directory_with_no_attackers_map() -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "alone.txt", "D....");
    directory
}

/// Whether the interval of `estimate` contains `value`, allowing for rounding error.
fn contains_value(estimate: Estimate, value: f64) -> bool {
    (estimate.low - 1e-9..=estimate.high + 1e-9).contains(&value)
}

/// Asserts that each bound of `estimate` is within 0.2% of the expected interval's width.
#[track_caller]
fn assert_interval(estimate: Estimate, expected_low: f64, expected_high: f64) {
    let tolerance = 0.002 * (expected_high - expected_low);
    assert!((estimate.low - expected_low).abs() <= tolerance, "{estimate:?}");
    assert!((estimate.high - expected_high).abs() <= tolerance, "{estimate:?}");
}

/// The expected bounds are from `binomtest` in SciPy 1.17, with the exact method.
#[test]
fn rate_interval_matches_scipy() {
    let cases = [
        (0, 10, 0.0, 0.308_497),
        (8, 30, 0.122_795, 0.458_894),
        (30, 30, 0.884_297, 1.0),
        (81, 263, 0.252_737, 0.367_622),
        (3, 10_000_000, 6.186_69e-8, 8.767_27e-7),
        (1500, 1_000_000, 0.001_425_095, 0.001_577_816),
        (40_000, 100_000, 0.396_962, 0.403_044),
    ];
    for (win_count, trial_count, expected_low, expected_high) in cases {
        let rate = f64::from(win_count) / f64::from(trial_count);
        assert_interval(Estimate::from_rate(rate, trial_count.into()), expected_low, expected_high);
    }
}

/// The expected bounds are quantiles of 4,000,000 draws of `dirichlet` in NumPy, weighting the ten rates
/// and an extra 0 or 1. The beta approximation of that distribution is within 0.02.
#[test]
fn bounded_mean_interval_matches_the_bayesian_bootstrap() {
    let samples = [3.0, 5.0, 4.0, 4.0, 6.0, 2.0, 5.0, 4.0, 4.0, 3.0].map(|sum| SeedSample { sum, count: 10 });
    let estimate = Estimate::from_bounded_values(&samples, 1.0);
    assert!((estimate.low - 0.265).abs() < 0.02, "{estimate:?}");
    assert!((estimate.high - 0.592).abs() < 0.02, "{estimate:?}");
}

/// SciPy's exact `binomtest` gives 33.8% to 66.2% for 20 of 40.
#[test]
fn win_rate_never_counts_more_trials_than_matches() {
    let one_win_of_two = [SeedSample { sum: 1.0, count: 2 }; 20];
    assert_interval(Estimate::from_proportions(&one_win_of_two), 0.338_018, 0.661_982);
}

/// Twenty single matches would give 27% to 73%.
#[test]
fn many_matches_a_seed_narrow_the_interval_if_the_seeds_agree() {
    let samples = [12.0, 15.0, 14.0, 13.0].repeat(5).into_iter().map(|sum| SeedSample { sum, count: 27 });
    let estimate = Estimate::from_proportions(&samples.collect::<Vec<_>>());
    assert!(estimate.low > 0.4 && estimate.high < 0.6, "{estimate:?}");
}

#[test]
fn trials_of_unequal_size_do_not_narrow_the_interval() {
    let mut samples = vec![SeedSample { sum: 1.0, count: 1 }; 10];
    samples.extend([SeedSample { sum: 6.0, count: 6 }; 10]);
    assert!(Estimate::from_proportions(&samples).low <= Estimate::from_rate(1.0, 20.0).low);
}

/// The sign test's 95% interval for the median of ten values is from the second to the ninth.
#[test]
fn median_of_ten_similar_matches_has_a_narrow_interval() {
    let lengths = [37, 35, 39, 36, 41, 37, 33, 38, 37, 40];
    let mut results = synthetic_results::play_template("chaser", 1, lengths.len(), &[]);
    synthetic_results::assign_lengths(&mut results, |key| lengths[key.seed as usize]);
    assert_mentions(&results.to_string(), &["37 (35–40)"]);
    let attacker = &results.to_json()["attackers"][0];
    assert_eq!(attacker["median_ticks"], 37);
    assert_eq!(attacker["median_ticks_interval"], json!({ "low": 35, "high": 40 }));
}

#[test]
fn consistent_lead_in_wins_is_significant_from_six_seeds() {
    for (seed_count, is_too_close) in [(5, true), (6, false)] {
        let mut results = synthetic_results::play_template("chaser,path-finder", 1, seed_count, &[]);
        synthetic_results::assign_lengths(&mut results, |key| [40, 3000][key.pairing[Team::Attacker]]);
        assert_eq!(results.compute_ranking(Team::Attacker)[0].is_too_close_to_call, is_too_close);
    }
}

/// The expected probabilities are from `ecdf` in SciPy 1.17.
#[test]
fn survival_curve_matches_scipy() {
    let captures = [3, 5, 5, 12, 20].map(|ticks| Observation { ticks, is_censored: false });
    let timeouts = [5, 8, 30].map(|ticks| Observation { ticks, is_censored: true });
    let curve = SurvivalCurve::new(captures.into_iter().chain(timeouts).collect());
    for (tick, expected) in [(2, 1.0), (3, 0.875), (8, 0.625), (12, 0.416_666_667), (30, 0.208_333_333)] {
        assert!((curve.probability_at(tick) - expected).abs() < 1e-6, "tick {tick}");
    }
    assert_eq!(curve.median(), Some(12));
    assert_eq!(SurvivalCurve::new(timeouts.into()).median(), None);
}

#[test]
fn coverage_is_at_least_90_percent_and_false_positives_at_most_10_percent() {
    let coverage = measure_coverage(&Experiment {
        other_attackers: "chaser",
        defenders: "run-away,null",
        tick_limit: 250,
        first_seed: 0,
    });
    assert_eq!(coverage.covering_block_counts.len(), 132);
    assert!(coverage.covering_block_counts[0] >= 90, "{coverage:?}");
    assert!(coverage.false_positive_counts.iter().all(|&count| count <= 10), "{coverage:?}");
}

#[test]
fn mean_length_interval_allows_for_unobserved_long_matches() {
    // If 13% of matches reach the tick limit, 6% of 20-seed samples contain none of them.
    let true_mean = 0.87 * 200.0 + 0.13 * 3000.0;
    let short_match = SeedSample { sum: 200.0, count: 1 };
    assert!(Estimate::from_bounded_values(&[short_match; 20], 3000.0).high > true_mean);
    assert!(Estimate::from_bounded_values(&[short_match; 2000], 3000.0).high < 210.0);
}

/// The expected bounds are the exact ones for 3 of 10, and for 20 of 20.
#[test]
fn perfectly_correlated_matches_of_a_seed_count_as_one_trial() {
    let samples =
        [0.0, 11.0, 0.0, 0.0, 11.0, 0.0, 0.0, 0.0, 11.0, 0.0].map(|sum| SeedSample { sum, count: 11 });
    assert_interval(Estimate::from_proportions(&samples), 0.066_740, 0.652_453);

    let all_wins = [SeedSample { sum: 33.0, count: 33 }; 20];
    assert_interval(Estimate::from_proportions(&all_wins), 0.831_567, 1.0);
}

#[test]
fn more_seeds_narrow_the_interval_even_if_one_pairing_is_deterministic() {
    let options = MatchOptions { ticks: Some(300), ..match_options("chaser", "null,easy-random") };
    for (seed_count, expected) in [(10, "100% (69–100)"), (100, "100% (96–100)"), (1000, "100% (99–100)")]
    {
        let results = run_tournament("corner", &options, seed_count);

        let deterministic_stats = results.compute_pairing_stats([0, 0]).unwrap();
        assert_eq!(deterministic_stats.match_count as u64, seed_count);
        assert_eq!(deterministic_stats.trial_count, 1);

        let win_rate = results.compute_ranking(Team::Attacker)[0].win_rate(Team::Attacker).unwrap();
        assert_eq!(win_rate.format_percent_with_interval(), expected);
    }
}

#[test]
fn small_consistent_difference_is_significant_despite_overlapping_intervals() {
    let directory = tempfile::tempdir().unwrap();
    let source = r#"if me.random(100) < 10 { return "stay"; } me.builtin("chaser")"#;
    write_file(directory.path(), "slow.rhai", source);
    let (output, _) = run_tournament_for_json(
        directory.path(),
        "maze --spawn 1v1 --attackers slow.rhai,chaser --defenders null --seeds 40",
    );

    let attackers = &output["attackers"];
    assert_eq!(extract_json_column(attackers, "name"), json!(["chaser", "slow.rhai"]));
    assert_eq!(extract_json_column(attackers, "too_close_to_call"), json!([false, false]));
    let leader_high = attackers[0]["mean_ticks"]["high"].as_f64().unwrap();
    let follower_low = attackers[1]["mean_ticks"]["low"].as_f64().unwrap();
    assert!(leader_high > follower_low);
}

#[test]
fn insignificant_difference_is_marked_too_close_to_call() {
    let options = MatchOptions {
        spawn: Spawn::new(1, 1).ok(),
        ..match_options("null,path-finder,smart-path-finder", "null")
    };
    let results = run_tournament("maze", &options, 20);

    let ranking = results.compute_ranking(Team::Attacker);
    let flags: Vec<_> =
        ranking.iter().map(|entry| (entry.name.as_str(), entry.is_too_close_to_call)).collect();
    assert_eq!(flags, [("path-finder", true), ("smart-path-finder", false), ("null", false)]);
    assert_mentions(&results.to_string(), &["1 ≈", "too small to call", "over 3000"]);
}

#[test]
fn per_map_rankings_equal_those_of_single_map_tournaments() {
    let directory = Path::new(".");
    let options = "--attackers chaser,smart-random --defenders run-away,null --seeds 6 --ticks 400";
    let (combined_output, exit_code) = run_tournament_for_json(directory, &format!("maze rooms {options}"));
    assert_eq!(exit_code, Some(0));
    assert_eq!(extract_json_column(&combined_output["attackers"], "matches"), json!([24, 24]));

    for (index, name) in ["maze", "rooms"].into_iter().enumerate() {
        let (single_output, _) = run_tournament_for_json(directory, &format!("{name} {options}"));
        let map_output = &combined_output["maps"][index];
        assert_eq!(map_output["name"], name);
        assert_eq!(map_output["attackers"], single_output["attackers"]);
        assert_eq!(map_output["defenders"], single_output["defenders"]);
    }
    let stdout = run_for_stdout(directory, &format!("tournament maze rooms {options}"));
    assert_mentions(&stdout, &["On each map", "rooms\n"]);
}

#[test]
fn team_without_opponents_has_no_win_rate_and_is_ranked_by_coverage() {
    let directory = create_directory_with_no_attackers_map();
    let (output, _) = run_tournament_for_json(directory.path(), &format!("alone.txt {NO_ATTACKERS_OPTIONS}"));
    let defenders = &output["defenders"];
    assert_eq!(output["attackers"], json!([]));
    assert_eq!(extract_json_column(defenders, "win_rate"), json!([null, null]));
    assert_eq!(defenders[0]["name"], "single-mem-random");
    assert_eq!(defenders[0]["coverage"]["value"], 1.0);

    let stdout = run_for_stdout(directory.path(), &format!("tournament alone.txt {NO_ATTACKERS_OPTIONS}"));
    assert_mentions(&stdout, &["alone.txt has no attackers"]);
    assert!(!stdout.contains("Survived"), "{stdout}");
}

#[test]
fn map_without_opponents_is_excluded_from_the_pooled_ranking() {
    let directory = create_directory_with_no_attackers_map();
    let arguments = format!("alone.txt corner --attackers chaser {NO_ATTACKERS_OPTIONS}");
    let (output, _) = run_tournament_for_json(directory.path(), &arguments);
    assert_eq!(extract_json_column(&output["defenders"], "matches"), json!([20, 20]));
}
