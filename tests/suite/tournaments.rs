//! A tournament's schedule, its intermediate results and its output files.

use std::{cell::RefCell, path::Path};

use chaselab::{
    prelude::*,
    tournament::{HeatMapKind, Progress},
};

use crate::{
    cli_helpers::{format_replay_arguments, read_match_rows, run_for_error, run_for_json, run_for_stdout},
    common::{assert_mentions, match_options, run_tournament},
};

/// The arguments for a tournament of 24 matches: 2 scenarios, 4 pairings, and the seeds 8 to 10.
const SMALL_TOURNAMENT: &str = "tournament maze corner --attackers pack,smart-random \
    --defenders run-away,evader --seeds 3 --seed 8 --ticks 400 --spawn 2v2 --defender-speed 3";

fn read_text_file(directory: &Path, relative_path: &str) -> String {
    std::fs::read_to_string(directory.join(relative_path)).unwrap()
}

#[test]
fn output_does_not_depend_on_thread_count() {
    let directory = tempfile::tempdir().unwrap();
    let [serial_stdout, parallel_stdout] = ["--threads 1 --out serial", "--threads 3 --out parallel"]
        .map(|options| run_for_stdout(directory.path(), &format!("{SMALL_TOURNAMENT} {options}")));
    assert_eq!(serial_stdout, parallel_stdout);
    for file_name in ["matches.csv", "report.html"] {
        assert_eq!(
            read_text_file(directory.path(), &format!("serial/{file_name}")),
            read_text_file(directory.path(), &format!("parallel/{file_name}"))
        );
    }
}

#[test]
fn csv_rows_reproduce_their_matches() {
    let directory = tempfile::tempdir().unwrap();
    run_for_stdout(directory.path(), &format!("{SMALL_TOURNAMENT} --out out"));
    let rows = read_match_rows(&directory.path().join("out"));
    assert_eq!(rows.len(), 24);
    assert_eq!(rows[23]["seed"], "10");
    for row in rows.iter().step_by(5) {
        let replay = run_for_json(directory.path(), &format_replay_arguments(row));
        assert_eq!(replay["state_hash"], *row["state_hash"]);
        assert_eq!(replay["ticks"].to_string(), row["ticks"]);
    }
}

#[test]
fn command_in_report_reproduces_the_tournament() {
    let directory = tempfile::tempdir().unwrap();
    let expected_stdout = run_for_stdout(directory.path(), &format!("{SMALL_TOURNAMENT} --out out"));
    let report = read_text_file(directory.path(), "out/report.html");
    let (_, text_after_program_name) = report.split_once("<pre>chaselab ").unwrap();
    let (arguments, _) = text_after_program_name.split_once("</pre>").unwrap();
    assert_eq!(run_for_stdout(directory.path(), arguments), expected_stdout);
}

#[test]
fn existing_output_is_not_overwritten_without_force() {
    let directory = tempfile::tempdir().unwrap();
    let arguments = "tournament corner --attackers chaser --defenders null --seeds 1 --out out";
    run_for_stdout(directory.path(), arguments);
    assert_mentions(&run_for_error(directory.path(), arguments), &["exists", "--force"]);
}

#[test]
fn start_positions_depend_on_the_seed_and_not_on_the_pairing() {
    let options = MatchOptions { ticks: Some(0), ..match_options("pack,null", "evader,null") };
    let results = run_tournament("rooms", &options, 3);
    let state_hashes: Vec<_> =
        results.rows.iter().map(|row| row.result.as_ref().unwrap().state_hash).collect();
    let equal_run_lengths: Vec<_> = state_hashes.chunk_by(u64::eq).map(<[u64]>::len).collect();
    assert_eq!(equal_run_lengths, [4, 4, 4]);
}

#[test]
fn scenario_names_are_escaped_in_csv_html_and_commands() {
    let scenarios = vec![
        ("=1+1".to_owned(), Scenario::parse("A.D").unwrap()),
        ("<script>alert(1)</script>".to_owned(), Scenario::parse("A..D").unwrap()),
    ];
    let results =
        Tournament::new(scenarios, &match_options("chaser", "null"), 1, &Registry::builtin()).unwrap().play();

    assert_mentions(&String::from_utf8(results.to_csv().unwrap()).unwrap(), &["\n./=1+1,chaser"]);

    let html = results.to_html();
    assert!(html.contains("&lt;script&gt;"));
    assert!(!html.contains("<script>alert"));
    assert!(!html.contains("http:"));
    assert_eq!(html.matches("<script").count(), 1, "expected only the replay player's script element");

    assert_mentions(&results.format_repro_command(), &["'<script>alert(1)</script>'"]);
}

#[test]
fn intermediate_results_are_complete_seeds_of_the_final_results() {
    const MATCHES_PER_SEED: usize = 4;
    let options = match_options("chaser,smart-random", "repel");
    let tournament =
        Tournament::open(&["pillars", "rooms"], &options, 11, &Registry::builtin()).unwrap().with_heat_maps();
    let expected = tournament.clone().play();

    let update_row_counts = RefCell::new(Vec::new());
    let actual = tournament.play_showing(&Progress::default(), |intermediate| {
        assert!(expected.rows.starts_with(&intermediate.rows));
        update_row_counts.borrow_mut().push(intermediate.rows.len());
    });
    let expected_seed_counts = [1, 2, 3, 4, 5, 6, 7, 8, 10];
    assert_eq!(
        update_row_counts.take(),
        expected_seed_counts.map(|seed_count| MATCHES_PER_SEED * seed_count)
    );
    assert_eq!(actual.rows, expected.rows);

    let map = Scenario::open("rooms").unwrap().map;
    let kind = HeatMapKind::Time(Team::Defender);
    assert_eq!(
        actual.heat_maps[1].compute_values(kind, &map),
        expected.heat_maps[1].compute_values(kind, &map)
    );
}
