//! Helpers that run the `chaselab` binary.

use std::{collections::HashMap, path::Path};

use serde_json::Value;

/// Runs `chaselab` in `directory`. `arguments` are split as a shell would split them.
pub fn run_chaselab(directory: &Path, arguments: &str) -> assert_cmd::assert::Assert {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_chaselab"));
    command.current_dir(directory).args(shlex::split(arguments).unwrap()).assert()
}

/// Asserts that the command succeeds, and returns its standard output.
pub fn run_for_stdout(directory: &Path, arguments: &str) -> String {
    String::from_utf8(run_chaselab(directory, arguments).success().get_output().stdout.clone()).unwrap()
}

/// The output of `chaselab run --json` with `arguments`.
pub fn run_for_json(directory: &Path, arguments: &str) -> Value {
    serde_json::from_str(&run_for_stdout(directory, &format!("run --json {arguments}"))).unwrap()
}

/// Asserts that the command fails without a panic, and returns its standard error.
pub fn run_for_error(directory: &Path, arguments: &str) -> String {
    let output = run_chaselab(directory, arguments).failure().get_output().clone();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(!stderr.contains("panicked"), "{stderr}");
    stderr
}

/// The output and exit code of `chaselab tournament --json`, even if entrants failed.
pub fn run_tournament_for_json(directory: &Path, arguments: &str) -> (Value, Option<i32>) {
    let output = run_chaselab(directory, &format!("tournament --json {arguments}")).get_output().clone();
    let Ok(json) = serde_json::from_slice(&output.stdout) else {
        panic!("the output is not JSON; stderr: {}", String::from_utf8_lossy(&output.stderr));
    };
    (json, output.status.code())
}

/// The value of `key` for each entrant of `ranking`, in rank order.
pub fn extract_json_column(ranking: &Value, key: &str) -> Value {
    ranking.as_array().unwrap().iter().map(|entrant| entrant[key].clone()).collect()
}

/// The rows of `matches.csv` in `directory`, each keyed by column name.
pub fn read_match_rows(directory: &Path) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(directory.join("matches.csv")).unwrap().deserialize().map(Result::unwrap).collect()
}

/// The arguments of `chaselab run` that reproduce a `row` of `matches.csv`.
pub fn format_replay_arguments(row: &HashMap<String, String>) -> String {
    const OPTION_COLUMNS: [&str; 12] = [
        "attackers",
        "defenders",
        "seed",
        "spawn",
        "danger",
        "attacker_speed",
        "defender_speed",
        "attacker_sight",
        "defender_sight",
        "attacker_cone",
        "defender_cone",
        "set",
    ];
    let mut arguments = format!("{} --ticks {}", row["scenario"], row["tick_limit"]);
    for column in OPTION_COLUMNS {
        if !row[column].is_empty() {
            arguments += &format!(" --{} '{}'", column.replace('_', "-"), row[column]);
        }
    }
    arguments
}
