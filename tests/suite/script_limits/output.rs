//! What a script can write to the terminal.

use chaselab::prelude::*;

use super::run_script;
use crate::{
    cli_helpers::run_chaselab,
    common::{assert_mentions, write_file},
};

#[test]
fn print_names_the_script_and_is_capped_for_a_match() {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "map.txt", "A#D");
    write_file(directory.path(), "noisy.rhai", r#"print(`${me.tick}` + "\n\x1b[2J"); debug(0); "stay""#);
    let run = run_chaselab(directory.path(), "run map.txt --attackers noisy.rhai --ticks 500").success();

    let stderr = String::from_utf8_lossy(&run.get_output().stderr);
    let lines: Vec<_> = stderr.lines().filter_map(|line| line.strip_prefix("noisy.rhai: ")).collect();
    assert_eq!(lines[..4], ["0", r"\u001b[2J", "0", "1"]);
    assert_eq!(lines.len(), 1001);
    assert_mentions(lines[1000], &["1000 lines", "dropped"]);
}

#[test]
fn control_characters_in_errors_are_escaped() {
    for source in [r#"throw "\x1b[2J""#, r#"throw ['\x1b']"#, r#"me.after("\x1b[2J")"#, "let \u{1b}[2J"] {
        let error = run_script(source).unwrap_err();
        assert!(!error.contains(char::is_control), "{error:?}");
    }
    assert_mentions(&run_script(r#"throw "\x1b[2J""#).unwrap_err(), &[r"\u001b[2J"]);
}

#[test]
fn control_characters_in_script_names_are_escaped() {
    let missing_file_error = Registry::builtin().with_script("\u{1b}[2J.rhai").err().unwrap();
    assert_mentions(&missing_file_error.to_string(), &[r"\u001b[2J.rhai"]);

    // Windows allows no control characters in a file name.
    if cfg!(unix) {
        let directory = tempfile::tempdir().unwrap();
        let script_path = write_file(directory.path(), "\u{1b}[2J.rhai", "throw 1");
        let scenario = crate::common::parse_scenario("A.D", &script_path, "null");
        let failure = crate::common::start_match(&scenario).play().unwrap_err().to_string();
        assert!(!failure.contains(char::is_control), "{failure:?}");
    }
}
