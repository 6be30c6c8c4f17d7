//! Compares the classic strategies with the recorded output of AISimulator, in `tests/reference`.

use chaselab::{prelude::*, sim::Summary};
use rayon::prelude::*;

use crate::common::{parse_scenario, play_match, start_match};

fn read_reference_file(file_name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/reference/{file_name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn read_reference_csv(file_name: &str) -> Vec<Vec<String>> {
    read_reference_file(file_name).lines().map(|line| line.split(',').map(str::to_owned).collect()).collect()
}

#[test]
fn path_finder_positions_equal_the_reference_on_every_tick() {
    let cases = [
        ("chase-maze", "path-finder"),
        ("chase-pillars", "path-finder"),
        ("chase-room", "path-finder"),
        ("chase-rubble", "path-finder"),
        ("sweep-rubble", "smart-path-finder"),
    ];
    for (case_name, strategy) in cases {
        let map = read_reference_file(&format!("{case_name}.txt"));
        let mut game = start_match(&parse_scenario(&map, strategy, "null"));
        let mut actual_lines = vec!["tick,x,y".to_owned()];
        while game.outcome().is_none() {
            game.play_tick();
            let Point { x, y } = game.bots().team(Team::Attacker)[0].position;
            actual_lines.push(format!("{},{x},{y}", game.tick()));
        }
        let expected_csv = read_reference_file(&format!("{case_name}.csv"));
        assert_eq!(actual_lines, expected_csv.lines().collect::<Vec<_>>(), "{case_name}");
    }
}

#[test]
fn square_danger_map_equals_the_reference() {
    let map = read_reference_file("danger.txt");
    let scenario = Scenario { danger: DangerModel::Square, ..parse_scenario(&map, "null", "null") };
    let view = start_match(&scenario).snapshot().view();
    let actual_rows: Vec<Vec<_>> =
        view.danger().rows().map(|row| row.iter().map(u32::to_string).collect()).collect();
    assert_eq!(actual_rows, read_reference_csv("danger.csv"));
}

fn play_seeds(scenario: &Scenario, seed_count: u64) -> Vec<Summary> {
    (0..seed_count).into_par_iter().map(|seed| play_match(&Scenario { seed, ..scenario.clone() })).collect()
}

/// The distribution of one metric over AISimulator's runs.
#[derive(Clone, Copy)]
struct Distribution {
    mean: f64,
    standard_deviation: f64,
}

impl Distribution {
    /// Parses the mean from `row[mean_column]`, and the standard deviation from the next column.
    fn from_columns(row: &[String], mean_column: usize) -> Self {
        Self {
            mean: row[mean_column].parse().unwrap(),
            standard_deviation: row[mean_column + 1].parse().unwrap(),
        }
    }

    fn from_success_rate(success_rate: f64) -> Self {
        Self { mean: success_rate, standard_deviation: (success_rate * (1.0 - success_rate)).sqrt() }
    }
}

/// Asserts that the mean of `get_metric` over `summaries` is within four standard errors of `expected.mean`.
#[track_caller]
fn assert_mean_matches(
    label: &str,
    summaries: &[Summary],
    get_metric: fn(&Summary) -> u64,
    expected: Distribution,
) {
    let sample_size = summaries.len() as f64;
    let actual_mean = summaries.iter().map(get_metric).sum::<u64>() as f64 / sample_size;
    let tolerance = 4.0 * expected.standard_deviation / sample_size.sqrt();
    assert!(
        (actual_mean - expected.mean).abs() <= tolerance,
        "{label}: the mean {actual_mean} is not within {tolerance} of {}",
        expected.mean
    );
}

/// Asserts that `strategy`, over `seed_count` seeds, has the statistics that `wander.csv` records for
/// `reference_strategy`.
pub fn assert_random_walk_matches_reference(reference_strategy: &str, strategy: &str, seed_count: u64) {
    let rows: Vec<_> =
        read_reference_csv("wander.csv").into_iter().filter(|row| row[1] == reference_strategy).collect();
    assert_eq!(rows.len(), 2);
    for row in rows {
        let map_name = &row[0];
        let tick_limit = row[3].parse().unwrap();
        let expected_turns = Distribution::from_columns(&row, 4);
        let mut expected_bumps = Distribution::from_columns(&row, 6);
        let expected_cells = Distribution::from_columns(&row, 8);
        // In AISimulator, `smart-random` can hit a wall on its first tick. That bug is not reproduced.
        if reference_strategy == "smart-random" {
            expected_bumps = Distribution { mean: 0.0, standard_deviation: 0.0 };
        }

        let scenario = Scenario {
            ticks: tick_limit,
            ..parse_scenario(&read_reference_file(map_name), strategy, "null")
        };
        let summaries = play_seeds(&scenario, seed_count);
        let assert_metric = |metric_name: &str, get_metric: fn(&Summary) -> u64, expected| {
            assert_mean_matches(
                &format!("{metric_name} of {strategy} on {map_name}"),
                &summaries,
                get_metric,
                expected,
            );
        };
        assert_metric("turns", |summary| summary.teams[Team::Attacker].turns, expected_turns);
        assert_metric("bumps", |summary| summary.teams[Team::Attacker].bumps, expected_bumps);
        assert_metric("cells", |summary| summary.teams[Team::Attacker].cells_visited, expected_cells);
    }
}

#[test]
fn random_walk_statistics_match_the_reference() {
    for strategy in
        ["easy-random", "smart-random", "single-mem-random", "accumulating-random", "smart-single-mem-random"]
    {
        assert_random_walk_matches_reference(strategy, strategy, 150);
    }
}

#[test]
fn pursuit_statistics_match_the_reference() {
    for row in &read_reference_csv("hunt.csv")[1..] {
        let map_name = &row[0];
        let run_count: f64 = row[1].parse().unwrap();
        let tick_limit = row[2].parse().unwrap();
        let win_count: f64 = row[3].parse().unwrap();
        let expected_wins = Distribution::from_success_rate(win_count / run_count);
        let expected_ticks = Distribution::from_columns(row, 4);

        let scenario = parse_scenario(&read_reference_file(map_name), "smart-path-finder", "run-away");
        let summaries =
            play_seeds(&Scenario { ticks: tick_limit, danger: DangerModel::Square, ..scenario }, 150);
        let count_win = |summary: &Summary| u64::from(summary.outcome == Some(Outcome::Caught));
        assert_mean_matches(&format!("win rate on {map_name}"), &summaries, count_win, expected_wins);
        assert_mean_matches(
            &format!("ticks on {map_name}"),
            &summaries,
            |summary| summary.ticks,
            expected_ticks,
        );
    }
}
