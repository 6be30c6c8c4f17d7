//! Directories and glob patterns of entrants, and the substitutes for `player`.

use std::path::Path;

use chaselab::prelude::*;
use serde_json::json;

use crate::{
    cli_helpers::{extract_json_column, run_for_error, run_for_json, run_tournament_for_json},
    common::{assert_mentions, match_options, write_file},
};

const STAY_SCRIPT: &str = "\"stay\"";

fn schedule_tournament(scenario: &str, options: &MatchOptions) -> Tournament {
    Tournament::open(&[scenario], options, 1, &Registry::builtin()).unwrap()
}

/// The file names of the defender entrants of `tournament`.
fn list_defender_file_names(tournament: &Tournament) -> Vec<&str> {
    let names = tournament.strategies(Team::Defender);
    names.iter().map(|name| Path::new(name).file_name().unwrap().to_str().unwrap()).collect()
}

#[test]
fn every_file_of_a_class_is_played_or_listed_as_skipped() {
    let directory = tempfile::tempdir().unwrap();
    for name in ["ada.rhai", "typo.rahi", "no-extension", ".hidden.rhai", "._ada.rhai"] {
        write_file(directory.path(), name, STAY_SCRIPT);
    }
    for index in 0..40 {
        write_file(directory.path(), &format!("essay-{index}.pdf"), "");
    }
    let tournament =
        schedule_tournament("corner", &match_options("null", directory.path().to_str().unwrap()));
    assert_eq!(list_defender_file_names(&tournament), ["ada.rhai"]);
    let notes = tournament.warnings().join("\n");
    assert_mentions(&notes, &["typo.rahi", "no-extension", ".hidden.rhai", "essay-0.pdf", "and 30 more"]);
    assert!(!notes.contains("._ada"), "{notes}");
}

#[cfg(unix)]
#[test]
fn symbolic_link_to_another_entrant_is_listed_and_its_target_plays() {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "mia.rhai", STAY_SCRIPT);
    for (target, link) in
        [("mia.rhai", "abe.rhai"), ("mia.rhai", "zoe.rhai"), ("missing.rhai", "dangling.rhai")]
    {
        std::os::unix::fs::symlink(target, directory.path().join(link)).unwrap();
    }
    let tournament =
        schedule_tournament("corner", &match_options("null", directory.path().to_str().unwrap()));
    assert_eq!(list_defender_file_names(&tournament), ["mia.rhai"]);
    let expected_notes = ["abe.rhai", "zoe.rhai: a link to the same file as", "dangling.rhai: unreadable"];
    assert_mentions(&tournament.warnings().join("\n"), &expected_notes);
}

#[cfg(target_os = "linux")]
#[test]
fn broken_script_does_not_affect_one_whose_name_differs_in_case() {
    let directory = tempfile::tempdir().unwrap();
    for (sound_name, broken_name) in [("ben.rhai", "Ben.rhai"), ("Ben.rhai", "ben.rhai")] {
        write_file(directory.path(), sound_name, STAY_SCRIPT);
        write_file(directory.path(), broken_name, "let = ;");
        let arguments = "corner --attackers null --defenders *.rhai --seeds 1 --ticks 5";
        let (results, _) = run_tournament_for_json(directory.path(), arguments);
        assert_eq!(extract_json_column(&results["defenders"], "name"), json!([sound_name, broken_name]));
        assert_eq!(extract_json_column(&results["failures"], "name"), json!([broken_name]));
    }
}

#[test]
fn glob_patterns_are_expanded_unless_a_file_has_that_name() {
    let directory = tempfile::tempdir().unwrap();
    let class = directory.path().join("class [1]");
    std::fs::create_dir(&class).unwrap();
    for name in ["a.rhai", "b.rhai", "[ab].rhai", ".a.rhai"] {
        write_file(&class, name, STAY_SCRIPT);
    }
    for (pattern, expected_names) in [
        ("*.rhai", vec!["[ab].rhai", "a.rhai", "b.rhai"]),
        ("?.rhai", vec!["a.rhai", "b.rhai"]),
        ("[ab].rhai", vec!["[ab].rhai"]),
    ] {
        let tournament =
            schedule_tournament("corner", &match_options("null", class.join(pattern).to_str().unwrap()));
        assert_eq!(list_defender_file_names(&tournament), expected_names);
    }

    write_file(&class, "one.txt", "A...D");
    write_file(&class, "two.txt", "A....D");
    let arguments = "'*.txt' --attackers null --defenders '[a-b].rhai' --seeds 1 --ticks 1";
    let (results, _) = run_tournament_for_json(&class, arguments);
    assert_eq!(extract_json_column(&results["maps"], "name"), json!(["one.txt", "two.txt"]));
    assert_eq!(results["matches"], 4);

    let error = run_for_error(&class, "tournament corner --defenders 'x*.rhai'");
    assert_mentions(&error, &["x*.rhai: no file has this name or matches this pattern"]);
}

#[test]
fn builtin_strategy_stands_in_for_the_player() {
    for (scenario, team, expected_name) in [
        ("heist", Team::Defender, "thief"),
        ("escape", Team::Defender, "evader"),
        ("hunter", Team::Attacker, "pack"),
    ] {
        let tournament = schedule_tournament(scenario, &match_options("as-written", "as-written"));
        assert_eq!(tournament.strategies(team), [expected_name]);
        assert_mentions(
            &tournament.warnings().join("\n"),
            &[&format!("`{expected_name}` stands in"), "`player`"],
        );
    }
    let tournament = schedule_tournament("heist", &match_options("guard", "player,thief"));
    assert_eq!(tournament.strategies(Team::Defender), ["thief"]);
    assert!(schedule_tournament("heist", &match_options("guard", "thief")).warnings().is_empty());
}

#[test]
fn substitute_replaces_only_the_player_of_a_mixed_team_and_replays() {
    let directory = tempfile::tempdir().unwrap();
    let text = "version = 2\nmap = 'E..D.....#A'\n[defenders]\nstrategy = 'player'\n\
                [[bots]]\nteam = 'defender'\nx = 7\ny = 0\nstrategy = 'null'\n";
    let path = write_file(directory.path(), "mixed.toml", text);
    let options = MatchOptions { ticks: Some(100), ..match_options("null", "as-written") };
    let results = schedule_tournament(&path, &options).play();
    assert_eq!(results.tournament.strategies(Team::Defender), ["null + player=thief"]);
    assert_eq!(
        results.tournament.scenario_of(results.rows[0].match_key).team_name(Team::Defender),
        "null + thief"
    );

    let summary = results.rows[0].result.as_ref().unwrap();
    assert_eq!(summary.escaped, 1);
    let replay = run_for_json(
        directory.path(),
        "mixed.toml --ticks 100 --attackers null --defenders 'null + player=thief'",
    );
    assert_eq!(replay["state_hash"], summary.hash_text());
}
