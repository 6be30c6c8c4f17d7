//! A directory of scripts as tournament entrants, and the page that is written for each entrant.

use std::{fs, io, path::Path};

use serde_json::json;
use tempfile::TempDir;

use crate::{
    cli_helpers::{extract_json_column, run_for_error, run_for_stdout, run_tournament_for_json},
    common::{assert_mentions, write_file},
};

/// Creates the map `line.txt`, and `class/` with four scripts and three files that must be ignored.
fn create_class_directory() -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    for name in ["class/late", "class/.git"] {
        fs::create_dir_all(directory.path().join(name)).unwrap();
    }
    let files = [
        ("class/rightward.rhai", r#""right""#),
        ("class/late/duplicate.RHAI", r#""right""#),
        ("class/stationary.rhai", r#""stay""#),
        ("class/delegating.rhai", r#"me.builtin("null")"#),
        ("class/notes.txt", "not a script"),
        ("class/._rightward.rhai", "\0"),
        ("class/.git/hook.rhai", "0"),
        ("line.txt", "A...D...."),
    ];
    for (name, contents) in files {
        write_file(directory.path(), name, contents);
    }
    directory
}

/// Reads the page `out/{name}.html`.
fn read_page(directory: &Path, name: &str) -> io::Result<String> {
    fs::read_to_string(directory.join(format!("out/{name}.html")))
}

#[test]
fn every_script_in_a_directory_is_an_entrant() {
    let directory = create_class_directory();
    let (result, exit_code) =
        run_tournament_for_json(directory.path(), "line.txt --attackers chaser --defenders class --seeds 2");
    let entrants = result["defenders"].as_array().unwrap();
    let names: Vec<_> =
        entrants.iter().map(|entrant| entrant["name"].as_str().unwrap().replace('\\', "/")).collect();
    assert_eq!(
        names,
        [
            "class/late/duplicate.RHAI",
            "class/rightward.rhai",
            "class/delegating.rhai",
            "class/stationary.rhai"
        ]
    );
    assert_eq!(exit_code, Some(0));
}

#[test]
fn entrants_with_equal_results_have_the_same_rank() {
    let directory = create_class_directory();
    let (result, _) =
        run_tournament_for_json(directory.path(), "line.txt --attackers chaser --defenders class --seeds 2");
    assert_eq!(extract_json_column(&result["defenders"], "rank"), json!([1, 1, 3, 3]));
}

#[test]
fn script_with_an_extra_extension_is_reported_as_skipped() {
    let directory = create_class_directory();
    write_file(directory.path(), "class/cat.rhai.txt", "0");
    let error =
        run_for_error(directory.path(), "tournament line.txt --defenders class --seeds 1 --no-builtin");
    assert_mentions(&error, &["cat.rhai.txt", "notes.txt: the name does not end in .rhai"]);
}

#[test]
fn directory_without_scripts_is_an_error() {
    let directory = tempfile::tempdir().unwrap();
    fs::create_dir(directory.path().join("empty")).unwrap();
    assert_mentions(
        &run_for_error(directory.path(), "tournament --defenders empty"),
        &["empty", "no script"],
    );
}

/// Runs a tournament of `class/` and `baseline.rhai` into `out/`. `delegating.rhai` fails in it.
fn run_class_tournament(directory: &Path) {
    write_file(directory, "baseline.rhai", r#""left""#);
    let arguments =
        "line.txt --attackers chaser --defenders class,baseline.rhai --seeds 2 --no-builtin --out out";
    let (result, exit_code) = run_tournament_for_json(directory, arguments);
    assert_eq!(extract_json_column(&result["defenders"], "failed"), json!([0, 0, 0, 0, 2]));
    assert_eq!(exit_code, Some(1));
}

#[test]
fn report_links_to_entrant_pages_and_shows_the_command() {
    let directory = create_class_directory();
    run_class_tournament(directory.path());
    assert_mentions(
        &read_page(directory.path(), "report").unwrap(),
        &[r#"href="entrants/defender-late-duplicate.html""#, "--defenders class", "--no-builtin"],
    );
}

#[test]
fn entrant_page_shows_the_first_failure() {
    let directory = create_class_directory();
    run_class_tournament(directory.path());
    assert_mentions(
        &read_page(directory.path(), "entrants/defender-delegating").unwrap(),
        &["delegating.rhai</code> first failed", "delegating.rhai, line 1", "not allowed"],
    );
}

#[test]
fn entrant_page_is_self_contained_and_names_no_other_entrant() {
    let directory = create_class_directory();
    run_class_tournament(directory.path());
    let page = read_page(directory.path(), "entrants/defender-stationary").unwrap();
    assert_mentions(&page, &["3 of 5", "By map", "By opponent", "chaser", "2 in cell (4, 0)", "data-match"]);
    for forbidden_text in ["rightward", "duplicate", "delegating", "<a ", "src="] {
        assert!(!page.contains(forbidden_text), "{forbidden_text}");
    }
}

#[test]
fn force_deletes_stale_entrant_pages_and_keeps_unrelated_files() {
    let directory = create_class_directory();
    run_class_tournament(directory.path());
    assert!(read_page(directory.path(), "entrants/defender-stationary").is_ok());
    write_file(directory.path(), "out/entrants/grades.html", "unrelated content");
    fs::remove_file(directory.path().join("class/stationary.rhai")).unwrap();

    let arguments = "line.txt --attackers chaser --defenders class,baseline.rhai --seeds 2 --no-builtin --out out --force";
    run_tournament_for_json(directory.path(), arguments);
    assert!(read_page(directory.path(), "entrants/defender-stationary").is_err());
    assert!(read_page(directory.path(), "entrants/grades").is_ok());
}

const OVERWRITING_TOURNAMENT: &str =
    "line.txt --attackers chaser --defenders null --seeds 1 --out out --force";

#[test]
fn replay_does_not_overwrite_a_report() {
    let directory = create_class_directory();
    run_tournament_for_json(directory.path(), OVERWRITING_TOURNAMENT);
    let error = run_for_error(directory.path(), "run line.txt --replay out/report.html");
    assert_mentions(&error, &["not an earlier replay"]);
}

#[test]
fn force_does_not_delete_a_replay_among_the_entrant_pages() {
    let directory = create_class_directory();
    run_tournament_for_json(directory.path(), OVERWRITING_TOURNAMENT);
    run_for_stdout(directory.path(), "run line.txt --replay out/entrants/replay.html");
    run_tournament_for_json(directory.path(), OVERWRITING_TOURNAMENT);
    assert!(read_page(directory.path(), "entrants/replay").is_ok());
}

/// Writes a script with a comma in its name, which throws a different error on each seed. Returns the
/// arguments of a tournament in which it plays 20 matches.
fn write_failing_entrant(directory: &Path) -> &'static str {
    write_file(directory, "Smith, Jo.rhai", "throw me.random(1000000)");
    "line.txt --attackers chaser --defenders 'null,Smith, Jo.rhai' --seeds 20"
}

#[test]
fn comma_in_script_name_is_not_a_separator() {
    let directory = create_class_directory();
    let arguments = write_failing_entrant(directory.path());
    let (result, _) = run_tournament_for_json(directory.path(), arguments);
    assert_eq!(extract_json_column(&result["defenders"], "name"), json!(["null", "Smith, Jo.rhai"]));
}

#[test]
fn failure_messages_of_one_entrant_are_truncated() {
    let directory = create_class_directory();
    let arguments = write_failing_entrant(directory.path());
    let error = run_for_error(directory.path(), &format!("tournament {arguments}"));
    assert_eq!(error.matches("`Smith").count(), 4, "{error}");
    assert_mentions(&error, &["forfeits 17 more matches"]);
}

#[test]
fn sweep_of_defender_count_includes_the_as_written_attackers() {
    let directory = tempfile::tempdir().unwrap();
    let arguments = "museum --vary defender-count=1 --defenders null --seeds 1 --ticks 1";
    let (result, _) = run_tournament_for_json(directory.path(), arguments);
    assert_mentions(&extract_json_column(&result["attackers"], "name").to_string(), &["as-written"]);
}

#[test]
fn starter_script_runs_with_no_builtin() {
    let directory = tempfile::tempdir().unwrap();
    run_for_stdout(directory.path(), "new mine.rhai");
    run_for_stdout(
        directory.path(),
        "run museum --attackers mine.rhai --defenders mine.rhai --no-builtin --ticks 50",
    );
}

#[test]
fn broken_script_does_not_affect_a_script_whose_name_differs_in_case() {
    for (sound_name, broken_name) in [("ben", "Ben"), ("Ben", "ben")] {
        let directory = tempfile::tempdir().unwrap();
        fs::create_dir(directory.path().join("class")).unwrap();
        write_file(directory.path(), "line.txt", "A...D....");
        write_file(directory.path(), &format!("class/{sound_name}.rhai"), r#""right""#);
        write_file(directory.path(), &format!("class/{broken_name}.rhai"), "let broken = ;");
        let is_case_sensitive = fs::read_dir(directory.path().join("class")).unwrap().count() == 2;
        if !is_case_sensitive {
            return;
        }

        let (result, _) = run_tournament_for_json(
            directory.path(),
            "line.txt --attackers chaser,class --defenders class --seeds 2",
        );
        let expected_names = [sound_name, broken_name].map(|name| format!("class/{name}.rhai"));
        assert_eq!(extract_json_column(&result["defenders"], "name"), json!(expected_names));
        assert_eq!(result["defenders"][0]["failed"], 0);
        assert_ne!(result["defenders"][1]["failed"], 0);
    }
}
