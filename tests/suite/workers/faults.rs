//! Workers that are killed from outside. The tests find them in Linux's `/proc`.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use serde_json::Value;

use super::select_defender_rows;
use crate::{
    cli_helpers::{read_match_rows, run_chaselab},
    common::{assert_mentions, write_file},
    signals::{run_and_interrupt, send_signal},
};

/// Prints a line on its second tick, and is busy in every later one.
const SIGNALLING_SCRIPT: &str = r#"
    if me.tick == 1 { print("deciding"); }
    if me.tick > 1 { for i in 0..2000000 {} }
    "stay"
"#;

/// On the second tick, the first bot prints a line and the others are busy. A team decides in one call, so a
/// worker that is killed after that line is still running this script, and not its opponent.
const SIGNALLING_TEAM_SCRIPT: &str = r#"
    if me.tick == 1 {
        if me.is_first { print("deciding"); } else { for i in 0..2000000 {} }
    }
    "stay"
"#;

fn list_child_processes(process_id: u32) -> Vec<u32> {
    let mut children = Vec::new();
    for thread in fs::read_dir(format!("/proc/{process_id}/task")).unwrap() {
        let child_ids = fs::read_to_string(thread.unwrap().path().join("children")).unwrap_or_default();
        children.extend(child_ids.split_whitespace().map(|id| id.parse::<u32>().unwrap()));
    }
    children
}

fn kill_workers(process_id: u32) {
    let workers = list_child_processes(process_id);
    assert!(!workers.is_empty());
    for worker in workers {
        send_signal("KILL", worker);
    }
}

#[test]
fn worker_that_is_killed_once_changes_no_result_even_if_the_script_file_has_changed() {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "mine.rhai", SIGNALLING_SCRIPT);
    let command = "tournament maze --attackers chaser --defenders mine.rhai --spawn 1v1 --ticks 12 --seeds 2 --threads 1";
    run_chaselab(directory.path(), &format!("{command} --out expected")).success();

    let run = run_and_interrupt(directory.path(), &format!("{command} --out actual"), 1, |process_id| {
        write_file(directory.path(), "mine.rhai", "throw 1");
        kill_workers(process_id);
    });
    assert_eq!(run.exit_code, Some(0), "{}", run.output);
    assert_eq!(
        read_match_rows(&directory.path().join("actual")),
        read_match_rows(&directory.path().join("expected"))
    );
}

#[test]
fn script_whose_worker_always_dies_forfeits_by_name_and_the_rest_play_on() {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "fatal.rhai", SIGNALLING_TEAM_SCRIPT);
    write_file(directory.path(), "idle.rhai", r#""stay""#);
    let command =
        "tournament maze --attackers idle.rhai --spawn 1v100 --ticks 300 --seeds 2 --threads 1 --json";
    run_chaselab(directory.path(), &format!("{command} --defenders repel --out expected")).success();

    let mut child = Command::new(env!("CARGO_BIN_EXE_chaselab"))
        .current_dir(directory.path())
        .args(format!("{command} --defenders fatal.rhai,repel --out actual").split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    for line in BufReader::new(child.stderr.take().unwrap()).lines() {
        if line.unwrap().ends_with("deciding") {
            kill_workers(child.id());
        }
    }
    let result: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();

    let failures = result["failures"].as_array().unwrap();
    assert_eq!(failures.len(), 2);
    for failure in failures {
        assert_eq!(failure["name"], "fatal.rhai");
        assert_eq!(failure["tick"], 2);
        assert_mentions(&failure["cause"].to_string(), &["crashed its process", "SIGKILL"]);
    }
    assert_eq!(
        select_defender_rows(&directory.path().join("actual"), |name| name == "repel"),
        read_match_rows(&directory.path().join("expected"))
    );
}

/// The workers share the main process's standard error, so `run_and_interrupt` returns only once they exit.
#[test]
fn workers_exit_when_the_main_process_is_killed() {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "slow.rhai", r#"print("deciding"); for i in 0..1000000 {} "stay""#);
    let arguments = "tournament maze --attackers null --defenders slow.rhai --ticks 100000000 --threads 2";
    let run = run_and_interrupt(directory.path(), arguments, 1, |process_id| send_signal("KILL", process_id));
    assert_eq!(run.exit_code, None);
}
