//! Editing the parameters of a strategy.

use super::{common::write_file, test_app::TestApp};
use crate::{
    prelude::*,
    workbench::{Action, Edit},
};

fn parse_parameter_edit(text: &str) -> Edit {
    Edit::SetParameter(text.parse().unwrap())
}

fn list_attacker_parameters(app: &TestApp) -> Vec<(&str, f64)> {
    app.scenario().teams[Team::Attacker].parameters.iter().collect()
}

#[test]
fn slider_drag_applies_immediately_and_is_one_undo_entry() {
    let directory = tempfile::tempdir().unwrap();
    let script = write_file(
        directory.path(),
        "gate.rhai",
        r#"if param("go", 0, 0, 2) > 0 { "right" } else { "stay" }"#,
    );
    let mut app = TestApp::from_map("A.......", &script, "null");
    app.step_ticks(3)
        .send_action(Action::Stroke(parse_parameter_edit("attackers.go=1")))
        .send_action(Action::Stroke(parse_parameter_edit("attackers.go=2")))
        .send_action(Action::EndStroke)
        .step_ticks(3);
    assert_eq!(app.bot_x_positions(), [12]);
    assert_eq!(list_attacker_parameters(&app), [("go", 2.0)]);

    app.send_action(Action::Undo).step_ticks(3);
    assert_eq!(app.bot_x_positions(), [12]);
    assert_eq!(list_attacker_parameters(&app), []);
}

#[test]
fn strategy_change_clears_the_parameters() {
    let directory = tempfile::tempdir().unwrap();
    let script = write_file(directory.path(), "bot.rhai", r#"param("reaction", 0, 0, 9); "stay""#);
    let mut app = TestApp::from_map("A.......", &script, "null");
    app.apply_edit(parse_parameter_edit("attackers.reaction=7"));
    assert_eq!(list_attacker_parameters(&app), [("reaction", 7.0)]);
    app.apply_edit(Edit::SetStrategy(Team::Attacker, "guard".into()));
    assert_eq!(list_attacker_parameters(&app), []);
}

#[test]
fn saved_scenario_is_valid_after_a_script_removes_a_parameter() {
    let directory = tempfile::tempdir().unwrap();
    let source = r#"param("removed", 0, 0, 9); param("kept", 0, 0, 9); "stay""#;
    let mut app = TestApp::from_map("A.D", &write_file(directory.path(), "bot.rhai", source), "null");
    app.apply_edit(parse_parameter_edit("attackers.removed=5"))
        .apply_edit(parse_parameter_edit("attackers.kept=8"))
        .apply_edit(Edit::SetSpeed(Team::Attacker, Speed::ALL[0]));

    write_file(directory.path(), "bot.rhai", r#"param("kept", 0, 0, 4); "stay""#);
    assert_eq!(list_attacker_parameters(app.run_frames(3, 200)), [("kept", 4.0)]);

    let scenario_path = directory.path().join("level.toml");
    app.send_action(Action::Undo).send_action(Action::SaveAs(scenario_path.clone()));
    Scenario::open(scenario_path).unwrap().setup(&Registry::builtin()).unwrap();
}

#[test]
fn value_is_restored_when_a_script_declares_the_parameter_again() {
    const WITH_PARAMETER: &str = r#"param("range", 0, 0, 9); "stay""#;
    let directory = tempfile::tempdir().unwrap();
    let mut app = TestApp::from_map("A.D", &write_file(directory.path(), "bot.rhai", WITH_PARAMETER), "null");
    app.apply_edit(parse_parameter_edit("attackers.range=7"));
    for (source, expected) in [(r#""stay""#, vec![]), (WITH_PARAMETER, vec![("range", 7.0)])] {
        write_file(directory.path(), "bot.rhai", source);
        assert_eq!(list_attacker_parameters(app.run_frames(3, 200)), expected);
    }
}
