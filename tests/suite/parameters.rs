//! Declaring, setting, validating and saving strategy parameters.

use std::path::Path;

use chaselab::prelude::*;
use tempfile::TempDir;

use crate::{
    cli_helpers::{run_for_error, run_for_json, run_for_stdout},
    common::{assert_mentions, match_options, parse_scenario, play_match, start_match, write_file},
};

/// Moves right for `ticks` ticks. At speed 2, catching a defender four cells away takes 19 ticks.
const TIMED_MOVER_SCRIPT: &str = r#"fn get_tick_limit() { param("ticks", 5, 0, 100) }
if me.tick < get_tick_limit() { "right" } else { "stay" }"#;

const SCENARIO_WITH_PARAMETERS: &str = include_str!("../saved/version-2-parameters.toml");

/// Parses space-separated `--set` values.
fn parse_overrides(text: &str) -> MatchOptions {
    MatchOptions { set: text.split(' ').map(|entry| entry.parse().unwrap()).collect(), ..Default::default() }
}

/// Formats the parameter values of `team` as space-separated `name=value` pairs.
fn format_parameter_values(scenario: &Scenario, team: Team) -> String {
    let pairs = scenario.teams[team].parameters.iter().map(|(name, value)| format!("{name}={value}"));
    pairs.collect::<Vec<_>>().join(" ")
}

fn play_ticks(game: &mut Match, tick_count: usize) {
    for _ in 0..tick_count {
        game.play_tick();
    }
}

/// Creates a directory with the script `mover.rhai` and the map `line.txt`.
fn create_mover_directory() -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "mover.rhai", TIMED_MOVER_SCRIPT);
    write_file(directory.path(), "line.txt", "A...D");
    directory
}

/// The arguments that play the files of [`create_mover_directory`] with `--set parameter_override`.
fn format_mover_arguments(parameter_override: &str) -> String {
    format!("line.txt --attackers mover.rhai --defenders null --set {parameter_override}")
}

/// Moves right for `tick_limit` ticks, which it counts in its memory.
#[derive(Clone, Default)]
struct TimedMover {
    tick_limit: u64,
}

impl Strategy for TimedMover {
    type Memory = u64;

    fn tune(&mut self, parameters: &mut Parameters) {
        self.tick_limit = parameters.get("ticks", 5, 0..=100, "The number of ticks to move for");
    }

    fn decide(&self, me: &mut Mind<u64>, _: &WorldView) -> Intent {
        if *me.memory >= self.tick_limit {
            return None;
        }
        *me.memory += 1;
        Some(Direction::Right)
    }
}

#[test]
fn changing_parameter_mid_match_preserves_strategy_memory() {
    const START_X: i32 = 6;
    const POINTS_PER_TICK: i32 = 2;
    let play_and_count_moves = |game: &mut Match| {
        play_ticks(game, 20);
        (game.bots().all()[0].position.x - START_X) / POINTS_PER_TICK
    };
    let registry = Registry::builtin().with("mover", Teams::Both, "", TimedMover::default());
    let scenario = parse_scenario("A.......", "mover", "null");
    let mut game = Match::new(scenario.setup(&registry).unwrap());
    assert_eq!(play_and_count_moves(&mut game), 5);

    let snapshot = game.snapshot();
    game.revise_match(scenario.with(&parse_overrides("attackers.ticks=8")).setup(&registry).unwrap());
    assert_eq!(play_and_count_moves(&mut game), 8);

    game.restore(&snapshot);
    assert_eq!(play_and_count_moves(&mut game), 5, "restoring should also restore the parameter value");
}

#[test]
fn teams_that_share_a_script_have_separate_values() {
    let directory = tempfile::tempdir().unwrap();
    let script_path = write_file(directory.path(), "mover.rhai", TIMED_MOVER_SCRIPT);
    let scenario = parse_scenario("A.......\n########\nD.......", &script_path, &script_path)
        .with(&parse_overrides("Defenders.TICKS=9"));
    let mut game = start_match(&Scenario { ticks: 30, ..scenario });
    game.play().unwrap();
    assert_eq!(game.bots().all().iter().map(|bot| bot.position.x).collect::<Vec<_>>(), [16, 24]);
}

#[test]
fn script_parameter_is_integer_only_if_declared_with_integers() {
    let directory = tempfile::tempdir().unwrap();
    let source = r#"me.note([param("a", -2, -5, 5), param("b", 1, 0, 1.5)]); "stay""#;
    let scenario = parse_scenario("A", &write_file(directory.path(), "types.rhai", source), "null");
    let get_explanation =
        |scenario: &Scenario| start_match(scenario).snapshot().explain(BotId(0)).unwrap().reason;
    assert_eq!(get_explanation(&scenario), "[-2, 1.0]");
    assert_eq!(
        get_explanation(&scenario.with(&parse_overrides("attackers.a=3.0 attackers.b=0.25"))),
        "[3, 0.25]"
    );
}

#[test]
fn set_option_changes_script_parameter() {
    let directory = create_mover_directory();
    for (parameter_override, expected_outcome) in
        [("attackers.ticks=19", "caught"), ("attackers.ticks=18", "timeout")]
    {
        let result = run_for_json(directory.path(), &format_mover_arguments(parameter_override));
        assert_eq!(result["outcome"], expected_outcome);
    }
}

#[test]
fn invalid_set_option_error_lists_valid_names_or_values() {
    let directory = create_mover_directory();
    let cases = [
        ("attackers.tick=1", "ticks (0 to 100, default 5)"),
        ("attackers.ticks=101", "a whole number from 0 to 100"),
        ("attackers.ticks=1.5", "a whole number from 0 to 100"),
        ("attackers.ticks=nan", "expected a finite number"),
        ("defenders.ticks=1", "no parameters in `null`"),
        ("ticks=1", "attackers.patience=150"),
    ];
    for subcommand in ["run", "tournament"] {
        for (parameter_override, expected_message) in cases {
            let command = format!("{subcommand} {}", format_mover_arguments(parameter_override));
            assert_mentions(&run_for_error(directory.path(), &command), &[expected_message]);
        }
    }
}

#[test]
fn unknown_parameter_in_scenario_file_is_reported_with_line() {
    let directory = tempfile::tempdir().unwrap();
    let text = "version = 2\nmap = 'A.D'\n[attackers]\nstrategy = 'guard'\nparameters.patient = 3";
    write_file(directory.path(), "level.toml", text);
    assert_mentions(
        &run_for_error(directory.path(), "run level.toml"),
        &["level.toml, line 5", "patience (0 to 1500"],
    );
}

#[test]
fn list_command_shows_parameters() {
    assert_mentions(&run_for_stdout(Path::new("."), "list"), &["patience (0 to 1500, default 300)"]);
}

#[test]
fn parameter_values_round_trip_through_file() {
    let scenario = Scenario::parse(SCENARIO_WITH_PARAMETERS).unwrap();
    assert_eq!(format_parameter_values(&scenario, Team::Attacker), "patience=90 reaction=0");
    assert_eq!(format_parameter_values(&scenario, Team::Defender), "range=3");

    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("saved.toml");
    scenario.save(&path).unwrap();
    assert_eq!(Scenario::open(&path).unwrap(), scenario);
}

#[test]
fn parameter_values_are_cleared_only_when_strategy_changes() {
    let scenario = Scenario::parse(SCENARIO_WITH_PARAMETERS).unwrap().with(&match_options("GUARD", "null"));
    assert_eq!(format_parameter_values(&scenario, Team::Attacker), "patience=90 reaction=0");
    assert_eq!(format_parameter_values(&scenario, Team::Defender), "");
}

#[test]
fn shrinking_mixed_team_keeps_values_of_remaining_strategy() {
    let directory = create_mover_directory();
    let attackers_table = "[attackers]\nstrategy = 'mover.rhai'\nparameters = { ticks = 7, patience = 9 }";
    let guard_table = "[[bots]]\nteam = 'attacker'\nx = 8\ny = 0\nstrategy = 'guard'";
    let text = format!("version = 2\nmap = 'A........'\n{attackers_table}\n{guard_table}");
    let path = write_file(directory.path(), "mixed.toml", text);

    let options =
        MatchOptions { spawn: Spawn::new(1, 0).ok(), ticks: Some(7), ..match_options("as-written", "null") };
    let mut game = start_match(&Scenario::open(path).unwrap().with(&options));
    // With the default of `ticks = 5`, the bot would have stopped by tick 6.
    play_ticks(&mut game, 6);
    assert_eq!(game.snapshot().explain(BotId(0)).unwrap().intent, Some(Direction::Right));
}

#[test]
fn guard_reaction_parameter_delays_capture() {
    for (reaction_ticks, expected_ticks) in [(0, 19), (7, 26), (40, 59)] {
        let options = parse_overrides(&format!("attackers.reaction={reaction_ticks}"));
        let scenario = parse_scenario("A...D", "guard", "null").with(&options);
        assert_eq!(play_match(&scenario).ticks, expected_ticks);
    }
}
