//! The entrants of a tournament: how they are selected and named, and how their failures are scored.

use std::collections::HashMap;

use chaselab::prelude::*;
use serde_json::json;

use crate::{
    cli_helpers::{
        extract_json_column, format_replay_arguments, read_match_rows, run_for_error, run_for_json,
        run_for_stdout, run_tournament_for_json,
    },
    common::{assert_mentions, match_options, write_file},
};

/// One attacker moves east and catches the defender, and the other stands still. The team's default
/// strategy is `pack`, which no bot uses.
const MIXED_TEAM_SCENARIO: &str = r#"
version = 1
ticks = 200
map = ".......D\n........"
defenders.strategy = "null"
bots = [
    { team = "attacker", x = 0, y = 0, strategy = "east.rhai" },
    { team = "attacker", x = 6, y = 1, strategy = "null", speed = 3 },
]
"#;

/// The number of attacker strategies that `all` expands to.
const BUILTIN_ATTACKER_COUNT: usize = 12;

/// Creates a directory with [`MIXED_TEAM_SCENARIO`] as `mixed.toml`, and the script that it uses.
fn create_mixed_team_directory() -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "east.rhai", r#""right""#);
    write_file(directory.path(), "mixed.toml", MIXED_TEAM_SCENARIO);
    directory
}

/// Returns [`MIXED_TEAM_SCENARIO`] with `first_strategy` for the first attacker, and `Chaser` for the
/// second.
fn format_chaser_scenario(first_strategy: &str) -> String {
    MIXED_TEAM_SCENARIO.replace("east.rhai", first_strategy).replace(r#""null", speed"#, r#""Chaser", speed"#)
}

#[test]
fn mixed_team_is_a_default_entrant_named_after_its_strategies() {
    let directory = create_mixed_team_directory();
    let single_match = run_for_json(directory.path(), "mixed.toml");
    assert_eq!(single_match["attackers"]["strategy"], "east.rhai + null");
    assert!(single_match["attackers"]["speed"].is_null());
    assert_eq!(single_match["ticks"], 37);

    let (output, _) = run_tournament_for_json(directory.path(), "mixed.toml --defenders null --seeds 2");
    let attackers = output["attackers"].as_array().unwrap();
    let mixed_team = attackers.iter().find(|entrant| entrant["name"] == "east.rhai + null").unwrap();
    assert_eq!(mixed_team["mean_ticks"]["value"], 37.0);
}

#[test]
fn explicit_all_excludes_the_team_as_written() {
    let directory = create_mixed_team_directory();
    let (output, _) = run_tournament_for_json(
        directory.path(),
        "mixed.toml --attackers all --defenders as-written --seeds 1",
    );
    assert_eq!(output["attackers"].as_array().unwrap().len(), BUILTIN_ATTACKER_COUNT);
    assert_eq!(extract_json_column(&output["defenders"], "name"), json!(["null"]));
}

#[test]
fn csv_rows_of_a_mixed_team_are_reproducible_with_any_spawn() {
    let directory = create_mixed_team_directory();
    for spawn_option in ["", "--spawn 3v1", "--spawn 1v1"] {
        let options = format!("--attackers as-written --defenders repel --seeds 3 {spawn_option}");
        let stdout =
            run_for_stdout(directory.path(), &format!("tournament mixed.toml {options} --out out --force"));
        assert_mentions(&stdout, &["east.rhai"]);
        assert!(!stdout.contains("pack"), "{stdout}");

        for row in read_match_rows(&directory.path().join("out")) {
            let replay = run_for_json(directory.path(), &format_replay_arguments(&row));
            assert_eq!(replay["state_hash"], *row["state_hash"]);
            assert_eq!(replay["attackers"]["strategy"], *row["attackers"]);
        }
    }
}

#[test]
fn entrant_that_fails_to_load_forfeits_and_the_others_are_ranked() {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "bad.rhai", "\nlet x = ;");
    let arguments = "maze --attackers bad.rhai,null,chaser --defenders null,missing.rhai --seeds 3 --seed 4";
    let (output, exit_code) = run_tournament_for_json(directory.path(), &format!("{arguments} --out out"));
    assert_eq!(exit_code, Some(1));

    let attackers = &output["attackers"];
    assert_eq!(extract_json_column(attackers, "name"), json!(["chaser", "null", "bad.rhai"]));
    assert_eq!(extract_json_column(attackers, "matches"), json!([3, 3, 6]));
    assert_eq!(extract_json_column(attackers, "failed"), json!([0, 0, 6]));
    let defenders = &output["defenders"];
    assert_eq!(extract_json_column(defenders, "name"), json!(["null", "missing.rhai"]));
    assert_eq!(extract_json_column(defenders, "matches"), json!([6, 9]));
    assert_eq!(extract_json_column(defenders, "failed"), json!([0, 9]));
    assert_eq!(output["failures"].as_array().unwrap().len(), 15);

    let rows = read_match_rows(&directory.path().join("out"));
    assert_eq!(rows.iter().filter(|row| row["outcome"] == "failed").count(), 12);
    assert_mentions(
        &run_for_error(directory.path(), &format!("tournament {arguments}")),
        &["bad.rhai, line 2", "seeds 4–6", "missing.rhai: cannot read"],
    );
}

#[test]
fn unknown_strategy_name_is_an_error() {
    let directory = tempfile::tempdir().unwrap();
    let stderr = run_for_error(directory.path(), "tournament --attackers chasr");
    assert_mentions(&stderr, &["no strategy called `chasr`"]);
}

#[test]
fn strategy_panic_is_a_forfeit_and_a_win_for_the_opponent() {
    #[derive(Clone)]
    struct PanicOnThirdTick;

    impl Strategy for PanicOnThirdTick {
        type Memory = ();

        fn decide(&self, _: &mut Mind<()>, world: &WorldView) -> Intent {
            assert!(world.tick() < 2, "intentional panic");
            None
        }
    }

    let registry = Registry::builtin().with("buggy", Teams::Defenders, "Panics", PanicOnThirdTick);
    let results =
        Tournament::open(&["maze"], &match_options("null", "buggy,null"), 4, &registry).unwrap().play();
    let list_win_rates = |team: Team| -> Vec<f64> {
        results.compute_ranking(team).iter().map(|entry| entry.win_rate(team).unwrap().value).collect()
    };
    assert_eq!(list_win_rates(Team::Attacker), [0.5]);
    assert_eq!(list_win_rates(Team::Defender), [1.0, 0.0]);
    assert_mentions(
        &results.to_string(),
        &["4 matches failed", "`buggy` first failed on tick 3", "intentional panic"],
    );
}

#[test]
fn script_error_in_mid_match_counts_as_a_loss() {
    const SEED_COUNT: usize = 12;
    let directory = tempfile::tempdir().unwrap();
    let source = "if me.tick > 150 {\n throw `timeout` }\nme.builtin(`chaser`)";
    write_file(directory.path(), "throws.rhai", source);
    // `./throws.rhai` is the same file as `throws.rhai`, so it must not be a third entrant.
    let arguments = format!(
        "maze --attackers throws.rhai,chaser,./throws.rhai --defenders run-away --seeds {SEED_COUNT} --out out"
    );
    let (output, exit_code) = run_tournament_for_json(directory.path(), &arguments);
    assert_eq!(exit_code, Some(1));

    // The script plays like `chaser`, so it throws on the seeds where `chaser` needs over 151 ticks.
    let failing_seeds: Vec<u64> = read_match_rows(&directory.path().join("out"))
        .iter()
        .filter(|row| row["attackers"] == "chaser" && row["ticks"].parse::<u64>().unwrap() > 151)
        .map(|row| row["seed"].parse().unwrap())
        .collect();
    let failure_count = failing_seeds.len();
    assert!((1..SEED_COUNT).contains(&failure_count));

    assert_eq!(extract_json_column(&output["attackers"], "name"), json!(["chaser", "throws.rhai"]));
    let script_entry = &output["attackers"][1];
    assert_eq!(script_entry["failed"], failure_count);
    let win_count = SEED_COUNT as f64 * script_entry["win_rate"]["value"].as_f64().unwrap();
    assert!((win_count - (SEED_COUNT - failure_count) as f64).abs() < 1e-9);
    assert_eq!(output["defenders"][0]["matches"], 2 * SEED_COUNT);
    assert_eq!(extract_json_column(&output["failures"], "seed"), json!(failing_seeds));
    assert_eq!(output["failures"][0]["cause"], "throws.rhai, line 2: timeout");
}

#[test]
fn opponent_forfeit_excludes_no_seed() {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "throws.rhai", "if me.tick > 150 { throw `timeout` } `stay`");
    let arguments = "pillars --spawn 1v1 --attackers single-mem-random,chaser --defenders throws.rhai --seeds 60 --out out";
    let (output, _) = run_tournament_for_json(directory.path(), arguments);

    let rows = read_match_rows(&directory.path().join("out"));
    let is_finished = |row: &HashMap<String, String>| row["outcome"] != "failed";
    let finished_seed_count = rows.chunks(2).filter(|seed_rows| seed_rows.iter().all(is_finished)).count();
    assert!((1..30).contains(&finished_seed_count));
    assert_eq!(extract_json_column(&output["attackers"], "matches"), json!([60, 60]));
}

#[test]
fn team_as_written_keeps_per_bot_speeds_with_a_spawn() {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "speeds.toml", format_chaser_scenario("chaser"));
    let arguments = "speeds.toml --attackers as-written --spawn 2v1";
    let single_match = run_for_json(directory.path(), arguments);
    assert!(single_match["attackers"]["speed"].is_null());
    assert_eq!(single_match["attackers"]["strategy"], "Chaser");

    run_tournament_for_json(directory.path(), &format!("{arguments} --defenders null --seeds 1 --out out"));
    let row = &read_match_rows(&directory.path().join("out"))[0];
    assert_eq!(single_match["state_hash"], *row["state_hash"]);
    assert_eq!(
        run_for_json(directory.path(), &format_replay_arguments(row))["state_hash"],
        *row["state_hash"]
    );
}

#[test]
fn unknown_strategy_in_scenario_forfeits_only_the_team_as_written() {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "typo.toml", format_chaser_scenario("chasr"));
    let (output, exit_code) =
        run_tournament_for_json(directory.path(), "typo.toml --defenders null --seeds 1");
    assert_eq!(exit_code, Some(1));
    assert_eq!(output["attackers"][0]["failed"], 0);

    let as_written_entry = &output["attackers"][BUILTIN_ATTACKER_COUNT];
    assert_eq!(as_written_entry["failed"], 1);
    assert!(as_written_entry["win_rate"].is_null());
    assert_mentions(output["failures"][0]["cause"].as_str().unwrap(), &["typo.toml, line 7", "chasr"]);
}

#[test]
fn missing_script_is_ignored_if_its_team_has_no_bots() {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "alone.txt", "D....");
    let (_, exit_code) =
        run_tournament_for_json(directory.path(), "alone.txt --attackers missing.rhai,chaser --seeds 1");
    assert_eq!(exit_code, Some(0));
}

#[test]
fn positional_scripts_join_the_preceding_entrant_list() {
    let directory = tempfile::tempdir().unwrap();
    for name in ["a.rhai", "b,c.rhai", "d.rhai"] {
        write_file(directory.path(), name, r#""stay""#);
    }
    let (output, _) = run_tournament_for_json(
        directory.path(),
        "--attackers null d.rhai --ticks 1 --defenders a.rhai b,c.rhai d.rhai",
    );
    assert_eq!(extract_json_column(&output["attackers"], "name"), json!(["null", "d.rhai"]));
    assert_eq!(extract_json_column(&output["defenders"], "name"), json!(["a.rhai", "b,c.rhai", "d.rhai"]));
    assert_eq!(extract_json_column(&output["maps"], "name"), json!(["pillars", "rooms", "maze"]));
}

#[test]
fn run_rejects_a_positional_script() {
    let directory = tempfile::tempdir().unwrap();
    for name in ["a.rhai", "b.rhai"] {
        write_file(directory.path(), name, r#""stay""#);
    }
    let stderr = run_for_error(directory.path(), "run --defenders a.rhai b.rhai");
    assert_mentions(&stderr, &["b.rhai", "a script, not a map"]);
}

#[test]
fn strategy_registered_over_perfect_is_in_all_and_does_not_enable_the_solver() {
    #[derive(Clone)]
    struct StandStill;

    impl Strategy for StandStill {
        type Memory = ();

        fn decide(&self, _: &mut Mind<()>, _: &WorldView) -> Intent {
            None
        }
    }

    let registry = Registry::builtin().with("perfect", Teams::Both, "Stands still", StandStill);
    let options = MatchOptions { ticks: Some(1), ..match_options("all", "null") };
    let tournament = Tournament::open(&["corner"], &options, 1, &registry).unwrap();
    assert!(tournament.strategies(Team::Attacker).iter().any(|name| name == "perfect"));
    assert!(tournament.play().rows.iter().all(|row| row.optimal_bounds.is_none()));
}
