//! Parameter sweeps with `--vary`, and the heat maps of a tournament.

use chaselab::{
    prelude::*,
    tournament::{Curve, HeatMapKind, SweepAxis, stats::Estimate},
};
use serde_json::json;

use crate::{
    cli_helpers::{
        format_replay_arguments, read_match_rows, run_for_error, run_for_json, run_for_stdout,
        run_tournament_for_json,
    },
    common::{assert_mentions, limited_sight, match_options, parse_scenario, write_file},
};

/// Moves right for `ticks` ticks. To catch a defender four cells away, `ticks` must be at least 19 at
/// speed 2, or 13 at speed 3.
const MOVE_RIGHT_SCRIPT: &str = r#"if me.tick < param("ticks", 5, 0, 100) { "right" } else { "stay" }"#;

/// The arguments for one single-tick match at each sweep point.
const MINIMAL_TOURNAMENT: &str = "tournament maze --attackers chaser --defenders null --seeds 1 --ticks 1";

/// Creates a directory with the script `right.rhai` and the map `line.txt`.
fn create_input_directory() -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "right.rhai", MOVE_RIGHT_SCRIPT);
    write_file(directory.path(), "line.txt", "A...D");
    directory
}

/// Runs a sweep over 3 parameter values and 2 speeds, with 2 attackers and 2 seeds. Returns the JSON output.
fn run_two_axis_sweep(directory: &tempfile::TempDir) -> serde_json::Value {
    let arguments = "line.txt --attackers right.rhai,null --defenders null --ticks 40 --seeds 2 \
        --vary attackers.ticks=20,10,15 --vary attacker-speed=2,3 --out out";
    let (output, exit_code) = run_tournament_for_json(directory.path(), arguments);
    assert_eq!(exit_code, Some(0));
    output
}

#[test]
fn two_axis_sweep_plays_every_combination_on_each_seed_with_reproducible_rows() {
    let directory = create_input_directory();
    assert_eq!(run_two_axis_sweep(&directory)["matches"], 24);

    let rows = read_match_rows(&directory.path().join("out"));
    assert_eq!(rows.iter().filter(|row| row["seed"] == "1").count(), 12);
    for row in &rows {
        let moving_ticks: u32 = row["attackers.ticks"].parse().unwrap();
        let speed: u32 = row["attacker_speed"].parse().unwrap();
        let is_capture_expected = row["attackers"] == "right.rhai" && moving_ticks * speed > 36;
        assert_eq!(row["outcome"] == "caught", is_capture_expected, "{row:?}");
        assert_eq!(
            run_for_json(directory.path(), &format_replay_arguments(row))["state_hash"],
            *row["state_hash"]
        );
    }
}

#[test]
fn two_axis_sweep_reports_a_crossing_for_each_secondary_value() {
    let directory = create_input_directory();
    let output = run_two_axis_sweep(&directory);

    let extract_fields = |crossing: &serde_json::Value| {
        let speed = &crossing["given"]["attacker-speed"];
        json!([crossing["name"], speed, crossing["between"], crossing["at"]["value"]])
    };
    let crossings: Vec<_> =
        output["sweep"]["crossings"].as_array().unwrap().iter().map(extract_fields).collect();
    assert_eq!(
        crossings,
        [json!(["right.rhai", 2, [15, 20], 17.5]), json!(["right.rhai", 3, [10, 15], 12.5])]
    );

    let report = std::fs::read_to_string(directory.path().join("out/report.html")).unwrap();
    assert_mentions(&report, &["crosses 50% at about 17.5", "--vary 'attackers.ticks=10,15,20'"]);
}

#[test]
fn sweep_names_its_best_point_and_the_points_that_could_be_as_good() {
    let directory = create_input_directory();
    // Only a value of 5 or 6 makes the script chase. The two then play identically.
    let source =
        r#"let mode = param("mode", 1, 0, 9); if mode in [5, 6] { me.builtin("chaser") } else { "stay" }"#;
    write_file(directory.path(), "mode.rhai", source);
    write_file(directory.path(), "hall.txt", "A..................D");
    let arguments = "hall.txt --spawn 1v1 --attackers mode.rhai,null --defenders null --ticks 150 --seeds 12 \
        --vary attackers.mode=1,5,6,9";

    let (output, _) = run_tournament_for_json(directory.path(), arguments);
    let expected = json!({
        "team": "attackers",
        "name": "mode.rhai",
        "values": { "attackers.mode": 5 },
        "win_rate": 1.0,
        "too_close_to_call": [{ "attackers.mode": 6 }],
    });
    assert_eq!(output["sweep"]["best"][0], expected);

    let sentences = [
        "does best at attackers.mode 5, where it wins 100%; its lead over 6 could be chance.",
        "does equally well at every value.",
    ];
    assert_mentions(
        &run_for_stdout(directory.path(), &format!("tournament {arguments} --out out")),
        &sentences,
    );
    assert_mentions(&std::fs::read_to_string(directory.path().join("out/report.html")).unwrap(), &sentences);
}

#[test]
fn best_point_of_two_axes_breaks_a_tie_in_wins_by_time() {
    let output = run_two_axis_sweep(&create_input_directory());
    let best = &output["sweep"]["best"][0];
    assert_eq!(best["values"], json!({ "attackers.ticks": 15, "attacker-speed": 3 }));
    // Two identical seeds rule out none of the other five points.
    assert_eq!(best["too_close_to_call"].as_array().unwrap().len(), 5);
}

#[test]
fn bot_count_and_sight_can_be_swept() {
    let directory = tempfile::tempdir().unwrap();
    run_for_stdout(
        directory.path(),
        &format!("{MINIMAL_TOURNAMENT} --vary attacker-count=1..2 --vary defender-sight=3,all --out out"),
    );
    let rows = read_match_rows(&directory.path().join("out"));
    let sweep_points: Vec<_> =
        rows.iter().map(|row| format!("{} {}", row["spawn"], row["defender_sight"])).collect();
    assert_eq!(sweep_points, ["1v1 3", "2v1 3", "1v1 all", "2v1 all"]);
}

#[test]
fn non_numeric_option_can_be_swept() {
    let directory = tempfile::tempdir().unwrap();
    let stdout = run_for_stdout(directory.path(), &format!("{MINIMAL_TOURNAMENT} --vary spawn=1v1,2v1"));
    assert_mentions(&stdout, &["2v1", "chaser stays below 50%"]);
}

#[test]
fn invalid_sweep_is_rejected_with_a_specific_error() {
    let cases = [
        ("speed=1,2", "attacker-speed"),
        ("attacker-speed=1,9", "from 0.5 to 6"),
        ("attacker-speed", "a name and its values"),
        ("attackers.tick=1,2", "ticks (0 to 100"),
        ("attackers.ticks=1,200", "cannot be 200"),
        ("ticks=1..99999999999", "at most 1000"),
        ("ticks=1..100 --vary attackers.ticks=1..100", "this has 10000"),
        ("ticks=1,2 --vary ticks=3", "varied twice"),
        ("attackers.ticks=1,2 --vary Attacker.TICKS=3", "varied twice"),
    ];
    let directory = create_input_directory();
    for (axis, expected_message) in cases {
        let arguments = format!("tournament line.txt --attackers right.rhai --vary {axis}");
        assert_mentions(&run_for_error(directory.path(), &arguments), &[expected_message]);
    }
}

#[test]
fn crossings_are_linearly_interpolated_and_bounded_by_played_values() {
    let cases: [(&str, &[f64], &str); 8] = [
        ("ticks=10,20,40", &[0.1, 0.3, 0.7], "crosses 50% at about 30.0 (20 to 40)"),
        ("ticks=10,20", &[0.55, 0.05], "crosses 50% at about 11.0 (no higher than 20)"),
        ("ticks=10,20", &[0.05, 0.55], "crosses 50% at about 19.0 (no lower than 10)"),
        ("ticks=10,20", &[0.45, 0.55], "crosses 50% at about 15.0, but that could be chance"),
        ("spawn=1v1,2v1", &[0.2, 0.9], "crosses 50% between 1v1 and 2v1"),
        ("spawn=1v1,2v1", &[0.45, 0.9], "crosses 50% between 1v1 and 2v1, but that could be chance"),
        ("ticks=1..5", &[0.1, 0.3, 0.45, 0.55, 0.8], "crosses 50% at about 3.5 (2 to 5)"),
        ("ticks=1,2", &[0.2, 0.45], "stays below 50%, but that could be chance"),
    ];
    for (axis_text, win_rates, expected) in cases {
        let axis: SweepAxis = axis_text.parse().unwrap();
        let to_estimate = |&value: &f64| Some(Estimate { value, low: value - 0.1, high: value + 0.1 });
        let curve =
            Curve { secondary_values: Vec::new(), rates: win_rates.iter().map(to_estimate).collect() };
        assert_eq!(curve.describe_crossings(&axis), expected);
    }
}

#[test]
fn heat_maps_count_captures_time_unseen_cells_and_losses() {
    // The attacker moves 38 points to the right in 19 ticks, and never sees the cell behind the wall.
    let mut scenario = parse_scenario("A...D#.", "chaser", "null");
    scenario.teams[Team::Attacker].sight = limited_sight(9, 90);
    let scenarios = vec![("line".into(), scenario.clone())];
    let tournament = Tournament::new(scenarios, &match_options("chaser", "null"), 5, &Registry::builtin());
    let results = tournament.unwrap().with_heat_maps().play();
    let heat_maps = &results.heat_maps[0];

    let compute_row = |kind: HeatMapKind| -> Vec<f32> {
        let values = heat_maps.compute_values(kind, &scenario.map).unwrap();
        values.rows().flatten().map(|value| value.unwrap_or(0.0)).collect()
    };
    assert_eq!(compute_row(HeatMapKind::Captures), [0.0, 0.0, 0.0, 0.0, 5.0, 0.0, 0.0]);

    let attacker_percentages = compute_row(HeatMapKind::Time(Team::Attacker));
    let attacker_ticks: Vec<_> =
        attacker_percentages.iter().map(|percent| (percent * 0.19).round()).collect();
    assert_eq!(attacker_ticks, [2.0, 6.0, 6.0, 5.0, 0.0, 0.0, 0.0]);
    assert_eq!(compute_row(HeatMapKind::Time(Team::Defender))[4].round(), 100.0);

    let unseen_percentages: Vec<_> = compute_row(HeatMapKind::Unseen).into_iter().map(f32::round).collect();
    assert_eq!(unseen_percentages, [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 100.0]);

    assert_eq!(heat_maps.loss_counts(Team::Defender, 0).collect::<Vec<_>>(), [(Cell::new(4, 0), 5)]);
    assert_eq!(heat_maps.loss_counts(Team::Attacker, 0).count(), 0);
}
