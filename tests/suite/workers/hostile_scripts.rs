//! A property test: a class with generated hostile scripts.

use std::process::Command;

use super::select_defender_rows;
use crate::{
    cli_helpers::{read_match_rows, run_chaselab},
    common::{get_sample_script_path, write_file},
    script_limits::hostile::generate_hostile_script,
};

const DEFAULT_SCRIPT_COUNT: u64 = 24;

/// The limit on each process's data segment. A process that exceeded it would abort.
const MEMORY_LIMIT_KIB: u64 = 2 << 20;

/// Builds a command that runs chaselab. On Linux, it and its workers have [`MEMORY_LIMIT_KIB`].
fn build_memory_limited_command() -> Command {
    let program = env!("CARGO_BIN_EXE_chaselab");
    if !cfg!(target_os = "linux") {
        return Command::new(program);
    }
    let mut command = Command::new("sh");
    command.args(["-c", &format!(r#"ulimit -d {MEMORY_LIMIT_KIB}; exec "$0" "$@""#), program]);
    command
}

#[test]
fn tournament_with_hostile_scripts_ends_in_bounded_memory_and_leaves_other_rows_unchanged() {
    let script_count = match std::env::var("CHASELAB_HOSTILE_SCRIPTS") {
        Ok(count) => count.parse().unwrap(),
        Err(_) => DEFAULT_SCRIPT_COUNT,
    };
    let directory = tempfile::tempdir().unwrap();
    std::fs::create_dir(directory.path().join("class")).unwrap();
    for name in ["hunter", "keep_heading"] {
        let source = std::fs::read(get_sample_script_path(name)).unwrap();
        write_file(directory.path(), &format!("class/{name}.rhai"), source);
    }
    let arguments = "tournament maze --attackers class/hunter.rhai --defenders class,repel --spawn 1v1 --ticks 2 --seeds 1 --threads 2";
    run_chaselab(directory.path(), &format!("{arguments} --out expected")).success();

    for seed in 0..script_count {
        write_file(directory.path(), &format!("class/hostile_{seed}.rhai"), generate_hostile_script(seed));
    }
    let output = build_memory_limited_command()
        .current_dir(directory.path())
        .args(format!("{arguments} --out actual").split(' '))
        .output()
        .unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{stderr}");
    assert!(!stderr.contains("memory allocation of"), "{stderr}");

    let output_directory = directory.path().join("actual");
    let other_rows = select_defender_rows(&output_directory, |name| !name.contains("hostile"));
    assert_eq!(other_rows, read_match_rows(&directory.path().join("expected")));

    let hostile_rows = select_defender_rows(&output_directory, |name| name.contains("hostile"));
    assert_eq!(hostile_rows.len() as u64, script_count);
    for row in hostile_rows.iter().filter(|row| !row["error"].is_empty()) {
        assert_mentions_own_script(&row["error"], &row["defenders"]);
    }
}

fn assert_mentions_own_script(error: &str, script_name: &str) {
    assert!(error.contains(script_name), "{script_name} is not named in: {error}");
}
