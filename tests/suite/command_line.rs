//! The subcommands `run`, `list` and `generate`, tested through the executable.

use std::{
    collections::{HashMap, HashSet},
    fs,
    path::Path,
    process::{Command, Stdio},
};

use serde_json::json;
use tempfile::TempDir;

use crate::{
    cli_helpers::{run_for_error, run_for_json, run_for_stdout},
    common::{assert_mentions, write_file},
};

/// The arguments of a match on `line.txt` in which the defender is caught on tick 3.
const LINE_MATCH: &str = "line.txt --attackers chaser --defenders null --attacker-speed 6 --seed 5";

fn create_line_map_directory() -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "line.txt", "D.A#\n");
    directory
}

#[test]
fn run_json_has_the_expected_keys_and_values() {
    let directory = create_line_map_directory();
    let mut result = run_for_json(directory.path(), &format!("{LINE_MATCH} --trace trace.csv"));
    assert!(result["sim_seconds"].take().is_f64());
    assert_eq!(result["state_hash"].take().as_str().unwrap().len(), 16);
    let expected = json!({
        "seed": 5, "ticks": 3, "outcome": "caught", "winner": "attackers", "danger": "smooth",
        "bot_steps": 6, "sim_seconds": null, "state_hash": null,
        "map": {"width": 4, "height": 1, "floor_cells": 3},
        "attackers": {
            "strategy": "chaser", "speed": 6, "sight": "all", "cone": 360, "parameters": {}, "bots": 1,
            "turns": 1, "reversals": 1, "bumps": 0, "cells_visited": 2, "coverage": 2.0 / 3.0,
        },
        "defenders": {
            "strategy": "null", "speed": 2, "sight": "all", "cone": 360, "parameters": {}, "bots": 1,
            "caught": 1, "escaped": 0, "loot": 0, "times_seen": 1, "ticks_seen": 3,
            "turns": 0, "reversals": 0, "bumps": 0, "cells_visited": 1, "coverage": 1.0 / 3.0,
        },
    });
    assert_eq!(result, expected);
}

#[test]
fn run_prints_the_outcome() {
    let directory = create_line_map_directory();
    let stdout = run_for_stdout(directory.path(), &format!("run {LINE_MATCH}"));
    assert_mentions(&stdout, &["attackers won after 3 ticks", "1 of 1 defender caught"]);
}

#[test]
fn trace_covers_the_first_and_last_ticks() {
    let directory = create_line_map_directory();
    run_for_stdout(directory.path(), &format!("run {LINE_MATCH} --trace trace.csv"));
    let trace = fs::read_to_string(directory.path().join("trace.csv")).unwrap();
    assert!(
        trace.starts_with("tick,bot,team,x,y,direction\n0,0,defender,6,6,right\n0,1,attacker,30,6,right\n")
    );
    assert!(trace.ends_with("3,0,defender,6,6,right\n3,1,attacker,12,6,left\n"));
}

#[test]
fn trace_does_not_overwrite_an_unrelated_file() {
    let directory = create_line_map_directory();
    assert_mentions(
        &run_for_error(directory.path(), "run line.txt --trace line.txt"),
        &["not an earlier trace"],
    );
}

#[derive(serde::Deserialize)]
struct TraceRow {
    tick: u64,
    bot: u32,
    team: String,
    x: i32,
    y: i32,
    direction: String,
}

/// Computes the turns, reversals, bumps and visited cells of `team` from a trace. It assumes that the
/// team's strategy never chooses to stay, so that a tick without movement is a bump.
fn compute_trace_metrics(rows: &[TraceRow], team: &str) -> [(&'static str, usize); 4] {
    let mut turn_count = 0;
    let mut reversal_count = 0;
    let mut bump_count = 0;
    let mut visited_cells = HashSet::new();
    let mut previous_rows = HashMap::new();
    for row in rows.iter().filter(|row| row.team == team) {
        visited_cells.insert((row.x / 12, row.y / 12));
        let Some(previous) = previous_rows.insert(row.bot, row) else { continue };
        if row.direction != previous.direction {
            turn_count += 1;
        }
        if matches!(
            (previous.direction.as_str(), row.direction.as_str()),
            ("left", "right") | ("right", "left") | ("up", "down") | ("down", "up")
        ) {
            reversal_count += 1;
        }
        if row.x == previous.x && row.y == previous.y {
            bump_count += 1;
        }
    }
    [
        ("turns", turn_count),
        ("reversals", reversal_count),
        ("bumps", bump_count),
        ("cells_visited", visited_cells.len()),
    ]
}

#[test]
fn reported_metrics_equal_those_computed_from_the_trace() {
    let directory = tempfile::tempdir().unwrap();
    let result = run_for_json(
        directory.path(),
        "rooms --attackers smart-single-mem-random --defenders easy-random --spawn 4v9 --trace trace.csv",
    );
    assert!(result["defenders"]["caught"].as_u64() > Some(0));
    let mut reader = csv::Reader::from_path(directory.path().join("trace.csv")).unwrap();
    let rows: Vec<TraceRow> = reader.deserialize().map(Result::unwrap).collect();

    assert_eq!(result["bot_steps"], rows.iter().filter(|row| row.tick > 0).count());
    for team in ["attacker", "defender"] {
        for (key, expected) in compute_trace_metrics(&rows, team) {
            assert_eq!(result[format!("{team}s")][key], expected, "{team} {key}");
        }
    }
}

#[test]
fn invalid_arguments_produce_specific_errors() {
    let cases: [(&str, &[&str]); _] = [
        ("run --attackers nobody", &["`nobody`", "chaser", "easy-random"]),
        ("run --defenders pack", &["only for attackers", "evader", "null"]),
        ("run nowhere", &["`nowhere`", "pack-hunt"]),
        ("run https://example.org/#play=eJwr", &["only the window opens"]),
        ("run .", &["cannot read"]),
        ("run --spawn 3", &["3v1"]),
        ("run --spawn 2000000v1", &["limit of 2000000"]),
        ("run --attacker-speed 7", &["0.5 to 6"]),
        ("run --danger round", &["square, walled, smooth"]),
        ("run --trace missing/trace.csv", &["missing/trace.csv: cannot save"]),
        ("generate maze --size 5000x5", &["4096"]),
        ("tournament --seeds 0", &["would play 0"]),
    ];
    let directory = tempfile::tempdir().unwrap();
    for (arguments, expected_substrings) in cases {
        assert_mentions(&run_for_error(directory.path(), arguments), expected_substrings);
    }
}

#[test]
fn list_prints_strategies_and_scenarios() {
    assert_mentions(
        &run_for_stdout(Path::new("."), "list"),
        &["foresight-random", "safety-map", "endless-chase"],
    );
}

#[test]
fn help_lists_the_strategies_of_each_team() {
    assert_mentions(
        &run_for_stdout(Path::new("."), "run --help"),
        &["Attackers: pack, chaser", "Defenders: evader"],
    );
}

#[test]
fn generate_writes_the_same_map_in_every_format() {
    let directory = tempfile::tempdir().unwrap();
    let command = "generate caves --size 20x12 --seed 3";
    let printed_map = run_for_stdout(directory.path(), command);
    assert_eq!(printed_map.lines().count(), 12);
    assert_eq!(printed_map.len(), 21 * 12);
    write_file(directory.path(), "printed", printed_map);

    let expected_result = run_for_json(directory.path(), "printed");
    for file_name in ["a.txt", "a.toml", "a.map", "a.csv"] {
        run_for_stdout(directory.path(), &format!("{command} -o {file_name}"));
        assert_eq!(run_for_json(directory.path(), file_name)["state_hash"], expected_result["state_hash"]);
    }
}

#[test]
fn generate_requires_force_to_overwrite_a_file() {
    let directory = create_line_map_directory();
    assert_mentions(&run_for_error(directory.path(), "generate maze -o line.txt"), &["--force"]);
    run_for_stdout(directory.path(), "generate maze --output line.txt --force");
}

#[test]
fn closed_stdout_pipe_is_not_an_error() {
    for arguments in ["list", "run", "run --json", "generate maze", "tournament maze --seeds 1 --ticks 9"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Command::new(env!("CARGO_BIN_EXE_chaselab"))
            .args(arguments.split(' '))
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_eq!(String::from_utf8(output.stderr).unwrap(), "", "{arguments}");
        assert!(output.status.success(), "{arguments}");
    }
}

#[cfg(any(target_os = "linux", not(feature = "gui")))]
#[test]
fn error_without_a_display_suggests_the_run_command() {
    let output = Command::new(env!("CARGO_BIN_EXE_chaselab"))
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_mentions(&error, &["`chaselab run`"]);
    assert!(error.lines().count() <= 2, "{error}");
}
