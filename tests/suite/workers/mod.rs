//! Scripted matches in worker processes: whatever a script does, it costs only its own matches.

#[cfg(target_os = "linux")]
mod faults;
mod hostile_scripts;

use std::{collections::HashMap, path::Path};

use chaselab::prelude::*;
use serde_json::json;

use crate::{
    cli_helpers::{
        extract_json_column, read_match_rows, run_chaselab, run_for_error, run_tournament_for_json,
    },
    common::{assert_mentions, get_sample_script_path, match_options, run_tournament, write_file},
};

/// Stays within the operation budget of each decision, and never ends its match early.
const SLOW_SCRIPT: &str = r#"for i in 0..1000000 {} "stay""#;

/// Allocates grids that stay within the operation budget, and holds them for the rest of the decision.
const ALLOCATING_SCRIPT: &str = r#"
    let grids = [];
    for i in 0..600 { grids.push(me.grid(1.0)); }
    for i in 0..500000 {}
    "stay"
"#;

/// The rows of `matches.csv` in `directory` whose defenders satisfy `is_selected`.
fn select_defender_rows(
    directory: &Path,
    is_selected: impl Fn(&str) -> bool,
) -> Vec<HashMap<String, String>> {
    let mut rows = read_match_rows(directory);
    rows.retain(|row| is_selected(&row["defenders"]));
    rows
}

#[test]
fn workers_give_the_same_results_and_heat_maps_as_the_library() {
    let directory = tempfile::tempdir().unwrap();
    let attackers = format!("{},guard", get_sample_script_path("hunter"));
    let defenders = format!("{},thief", get_sample_script_path("keep_heading"));
    let scenarios = ["museum", "pillars", "pellets", "corner"];
    let options = MatchOptions { ticks: Some(150), ..match_options(&attackers, &defenders) };
    let expected =
        Tournament::open(&scenarios, &options, 2, &Registry::builtin()).unwrap().with_heat_maps().play();

    let arguments = format!(
        "tournament {} --attackers '{attackers}' --defenders '{defenders}' --ticks 150 --seeds 2 --out out",
        scenarios.join(" ")
    );
    run_chaselab(directory.path(), &arguments).success();
    assert_eq!(std::fs::read(directory.path().join("out/matches.csv")).unwrap(), expected.to_csv().unwrap());

    // The heat maps are embedded in the report as images.
    let list_images = |page: &str| -> Vec<String> {
        page.split('"').filter(|value| value.starts_with("data:image/png")).map(str::to_owned).collect()
    };
    let report = std::fs::read_to_string(directory.path().join("out/report.html")).unwrap();
    assert!(list_images(&report).len() > scenarios.len());
    assert!(list_images(&report) == list_images(&expected.to_html()));
}

#[test]
fn script_that_times_out_forfeits_and_is_not_waited_for_again() {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "slow.rhai", SLOW_SCRIPT);
    write_file(directory.path(), "idle.rhai", r#""stay""#);
    let arguments = "maze --attackers idle.rhai --defenders slow.rhai,null --seeds 5 --threads 1 --script-timeout 1 --out out";
    let (result, exit_code) = run_tournament_for_json(directory.path(), arguments);

    assert_eq!(exit_code, Some(1));
    assert_eq!(extract_json_column(&result["failures"], "name"), json!(vec!["slow.rhai"; 5]));
    let causes = extract_json_column(&result["failures"], "cause").to_string();
    assert_eq!(causes.matches("took over 1 s of CPU time").count(), 3, "{causes}");
    assert_eq!(causes.matches("was not played").count(), 2, "{causes}");
}

#[test]
fn script_over_the_memory_limit_forfeits_and_its_scripted_opponent_does_not() {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "greedy.rhai", ALLOCATING_SCRIPT);
    write_file(directory.path(), "idle.rhai", r#""stay""#);
    run_chaselab(directory.path(), "generate empty --size 200x200 -o large.txt").success();
    let options = "large.txt --spawn 1v1 --ticks 20 --script-memory 30";

    for teams in
        ["--attackers greedy.rhai --defenders idle.rhai", "--attackers idle.rhai --defenders greedy.rhai"]
    {
        let (result, _) = run_tournament_for_json(directory.path(), &format!("{options} {teams} --seeds 1"));
        assert_eq!(extract_json_column(&result["failures"], "name"), json!(["greedy.rhai"]));
        assert_mentions(&result["failures"][0]["cause"].to_string(), &["over 30 MiB of memory"]);

        let error = run_for_error(directory.path(), &format!("run {options} {teams}"));
        assert_mentions(&error, &["strategy `greedy.rhai` failed on tick", "over 30 MiB of memory"]);
    }
}

#[test]
fn worker_accepts_a_parameter_value_of_a_strategy_that_an_option_replaced() {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "idle.rhai", r#""stay""#);
    let single_guard =
        "version = 2\nmap = 'A...D'\n[attackers]\nstrategy = 'guard'\nparameters = { reaction = 5 }";
    let mixed_team = format!("{single_guard}\n[[bots]]\nteam = 'attacker'\nx = 1\ny = 0\nstrategy = 'null'");
    for scenario in [single_guard, &mixed_team] {
        write_file(directory.path(), "tuned.toml", scenario);
        run_chaselab(directory.path(), "run tuned.toml --attackers guard=idle.rhai --ticks 5").success();
    }
}

#[test]
fn worker_records_the_same_replay_as_the_library_without_repeating_the_output() {
    let directory = tempfile::tempdir().unwrap();
    let source = r#"if me.tick == 0 { print("started"); } me.note("waiting by the wall"); "stay""#;
    let script_path = write_file(directory.path(), "mine.rhai", source);
    let arguments =
        format!("tournament corner --attackers chaser --defenders '{script_path}' --seeds 1 --out out");
    let stderr = run_chaselab(directory.path(), &arguments).success().get_output().stderr.clone();
    assert_eq!(String::from_utf8(stderr).unwrap().matches("started").count(), 1);

    let extract_replay =
        |page: &str| page.split("data-match=\"").nth(1).unwrap().split('"').next().unwrap().to_owned();
    let report = std::fs::read_to_string(directory.path().join("out/report.html")).unwrap();
    let expected_report = run_tournament("corner", &match_options("chaser", &script_path), 1).to_html();
    assert_eq!(extract_replay(&report), extract_replay(&expected_report));
}
