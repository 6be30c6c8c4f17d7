//! Signal handling: an interrupted run keeps the results of its finished matches.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
};

use tempfile::TempDir;

use crate::{
    cli_helpers::{read_match_rows, run_for_stdout},
    common::{assert_mentions, write_file},
    output_directory::{EARLIER_TOURNAMENT, read_file_tree},
};

/// A script that prints one line at the start of each match.
const LOGGING_SCRIPT: &str = r#"if me.tick == 0 { print("match started") } me.builtin("chaser")"#;

/// Creates a directory that contains [`LOGGING_SCRIPT`] as `logging.rhai`.
fn create_logging_script_directory() -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "logging.rhai", LOGGING_SCRIPT);
    directory
}

pub struct InterruptedRun {
    pub exit_code: Option<i32>,
    /// The standard error that follows the interruption, and then all of standard output.
    pub output: String,
}

/// Runs chaselab until its scripts have printed `line_count` lines, calls `interrupt` with its process
/// id, and waits for it to exit.
pub fn run_and_interrupt(
    directory: &Path,
    arguments: &str,
    line_count: usize,
    interrupt: impl FnOnce(u32),
) -> InterruptedRun {
    let mut child = Command::new(env!("CARGO_BIN_EXE_chaselab"))
        .current_dir(directory)
        .args(arguments.split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stderr_lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    // A map's import summary is not script output.
    stderr_lines.by_ref().filter(|line| !line.contains("; walls: ")).nth(line_count - 1).unwrap();
    interrupt(child.id());

    let stderr = stderr_lines.collect::<Vec<_>>().join("\n");
    let output = child.wait_with_output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    InterruptedRun { exit_code: output.status.code(), output: format!("{stderr}\n{stdout}") }
}

pub fn send_signal(signal: &str, process_id: u32) {
    let status = Command::new("sh").args(["-c", &format!("kill -{signal} {process_id}")]).status().unwrap();
    assert!(status.success());
}

/// Whether child processes ignore SIGHUP, which they inherit if the tests run under `nohup`.
fn is_sighup_ignored() -> bool {
    Command::new("sh").args(["-c", "kill -HUP $$"]).status().unwrap().success()
}

#[test]
fn interrupted_tournament_keeps_the_finished_seeds() {
    const MATCHES_PER_SEED: usize = 8;
    let directory = create_logging_script_directory();
    let command =
        "tournament maze rooms --attackers logging.rhai,null --defenders repel,null --spawn 1v1 --ticks 200";
    let mut signals = vec!["INT", "TERM"];
    if !is_sighup_ignored() {
        signals.push("HUP");
    }
    for signal in signals {
        // The script plays four matches per seed, so five seeds have finished when its 21st match starts.
        let arguments = format!("{command} --seeds 100000 --threads 1 --out partial");
        let run =
            run_and_interrupt(directory.path(), &arguments, 21, |process_id| send_signal(signal, process_id));
        assert_mentions(&run.output, &["(stopped early)", "Caught all", "Wrote partial/report.html"]);
        assert_eq!(run.exit_code, Some(1), "{signal}");

        let partial_rows = read_match_rows(&directory.path().join("partial"));
        let seed_count = partial_rows.len() / MATCHES_PER_SEED;
        assert!(seed_count >= 5, "{signal}: {seed_count} seeds");
        run_for_stdout(directory.path(), &format!("{command} --seeds {seed_count} --out complete"));
        assert_eq!(partial_rows, read_match_rows(&directory.path().join("complete")));
        for output_directory in ["partial", "complete"] {
            fs::remove_dir_all(directory.path().join(output_directory)).unwrap();
        }
    }
}

#[test]
fn interrupted_tournament_with_force_keeps_the_earlier_result() {
    let directory = create_logging_script_directory();
    let output_directory = directory.path().join("out");
    run_for_stdout(directory.path(), EARLIER_TOURNAMENT);
    let expected_files = read_file_tree(&output_directory);

    let arguments = "tournament maze --attackers logging.rhai --defenders null --spawn 1v1 --seeds 100000 --threads 1 --out out --force";
    let run = run_and_interrupt(directory.path(), arguments, 5, |process_id| send_signal("INT", process_id));
    assert_mentions(
        &run.output,
        &["the earlier result in out is unchanged", "Wrote out/partial/report.html"],
    );
    assert!(read_match_rows(&output_directory.join("partial")).len() >= 4);

    let mut files = read_file_tree(&output_directory);
    files.retain(|path, _| !path.starts_with("partial/"));
    assert_eq!(files, expected_files);
}

#[test]
fn interrupted_tournament_names_the_entrants_in_play() {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "slow.rhai", r#"print("deciding"); for i in 0..100000 {} "stay""#);
    let arguments =
        "tournament maze --attackers null --defenders slow.rhai --seed 7 --ticks 1000000 --threads 1";
    let run = run_and_interrupt(directory.path(), arguments, 1, |process_id| send_signal("INT", process_id));
    assert_mentions(&run.output, &["in play", "`null` against `slow.rhai` on maze, seed 7"]);
}

#[test]
fn interrupted_parallel_tournament_loses_at_most_one_match_per_thread() {
    const THREAD_COUNT: usize = 16;
    const MATCHES_BEFORE_SIGNAL: usize = 60;
    let directory = create_logging_script_directory();
    let options = "maze --spawn 1v17000 --attackers logging.rhai --defenders easy-random --ticks 2";
    let arguments = format!("tournament {options} --seeds 100000 --threads {THREAD_COUNT} --out partial");
    let run = run_and_interrupt(directory.path(), &arguments, MATCHES_BEFORE_SIGNAL, |process_id| {
        send_signal("INT", process_id)
    });

    let started_count = MATCHES_BEFORE_SIGNAL + run.output.matches("match started").count();
    let saved_count = read_match_rows(&directory.path().join("partial")).len();
    assert!(saved_count + THREAD_COUNT >= started_count, "saved {saved_count} of {started_count} matches");
}

#[test]
fn report_is_written_even_if_the_csv_cannot_be() {
    let directory = create_logging_script_directory();
    let arguments =
        "tournament maze --attackers logging.rhai --defenders null --seeds 100000 --threads 1 --out out";
    let run = run_and_interrupt(directory.path(), arguments, 5, |process_id| {
        // A directory at the CSV's path makes saving it fail.
        fs::create_dir(directory.path().join("out/matches.csv")).unwrap();
        send_signal("INT", process_id);
    });
    assert_mentions(&run.output, &["matches.csv: cannot save it", "Wrote out/report.html"]);
    assert_eq!(run.exit_code, Some(1));
}

#[test]
fn signal_cancels_a_slow_tick_before_all_bots_have_decided() {
    let directory = tempfile::tempdir().unwrap();
    let source = r#"print("deciding"); for x in 0..199 { me.distance(cell(x, 0)); } "stay""#;
    write_file(directory.path(), "slow.rhai", source);
    run_for_stdout(directory.path(), "generate empty --size 600x600 -o large.txt");
    for command in ["tournament --seeds 1", "run --trace trace.csv"] {
        let arguments = format!("{command} large.txt --spawn 500v1 --attackers slow.rhai --defenders null");
        let run =
            run_and_interrupt(directory.path(), &arguments, 1, |process_id| send_signal("INT", process_id));
        assert_eq!(run.exit_code, Some(1), "{}", run.output);
        assert_mentions(&run.output, &["stopped"]);
        assert!(run.output.matches("deciding").count() < 100, "{}", run.output);
    }
}
