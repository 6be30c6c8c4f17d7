//! The messages that say what an edit removed.

use super::{common::map_size, test_app::TestApp};
use crate::{
    prelude::*,
    workbench::{Action, Edit},
};

const SCENARIO_TEXT: &str = r#"
version = 2
description = "Two guards"
map = "D.....$.$E"
attackers.strategy = "guard"

[[bots]]
team = "attacker"
x = 2
y = 0
route = [[3, 0], [7, 0]]

[[bots]]
team = "attacker"
x = 5
y = 0
speed = 3.0
"#;

fn create_app() -> TestApp {
    let mut app = TestApp::new(Scenario::parse(SCENARIO_TEXT).unwrap());
    app.take_messages();
    app
}

fn to_cells(columns: &[i32]) -> Vec<Cell> {
    columns.iter().map(|&x| Cell::new(x, 0)).collect()
}

#[test]
fn each_edit_says_what_it_removed() {
    let cases = [
        (Edit::Resize(map_size(7, 1)), "1 exit, 1 piece of loot and 1 route stop"),
        (
            Edit::Resize(map_size(2, 1)),
            "2 attackers, 1 exit, 2 pieces of loot, 1 route, 2 route stops and 1 bot's own settings",
        ),
        (
            Edit::SetSpawn(Spawn::new(2, 1).unwrap()),
            "1 route, 2 route stops, 3 fixed starts and 1 bot's own settings",
        ),
        (Edit::PaintWalls(to_cells(&[7, 8])), "1 piece of loot and 1 route stop"),
        (Edit::SetGoals(Some(Goal::Loot), to_cells(&[9])), "1 exit"),
        (Edit::RemoveBots(to_cells(&[2])), "1 attacker, 1 route and 2 route stops"),
        (Edit::ClearBots, "2 attackers, 1 defender, 1 route, 2 route stops and 1 bot's own settings"),
        (
            Edit::GenerateMap(Generator::Loops, map_size(9, 9), 0),
            "1 exit, 2 pieces of loot, 1 route, 2 route stops, 3 fixed starts, 1 bot's own settings and \
             1 description",
        ),
    ];
    for (edit, expected_list) in cases {
        let mut app = create_app();
        let expected_message = format!("Removed {expected_list}. Undo reverts this.");
        assert_eq!(app.apply_edit(edit.clone()).take_messages(), [expected_message], "{edit:?}");
    }
}

#[test]
fn edit_that_removes_nothing_has_no_message() {
    let edits = [
        Edit::Resize(map_size(12, 2)),
        Edit::PaintWalls(to_cells(&[1])),
        Edit::AddBots(Team::Defender, to_cells(&[1])),
        Edit::SetStrategy(Team::Attacker, "chaser".into()),
    ];
    for edit in edits {
        assert!(create_app().apply_edit(edit).take_messages().is_empty());
    }
}

#[test]
fn stroke_reports_its_total_when_it_ends() {
    let mut app = create_app();
    for x in [6, 8] {
        assert!(app.send_action(Action::Stroke(Edit::PaintWalls(to_cells(&[x])))).take_messages().is_empty());
    }
    app.send_action(Action::EndStroke).send_action(Action::EndStroke);
    assert_eq!(app.take_messages(), ["Removed 2 pieces of loot. Undo reverts this."]);
}

#[test]
fn strategy_change_reports_the_parameter_values_that_it_clears() {
    let mut app = create_app();
    let document = app.document();
    let parameter = document.scenario().parameters_of(Team::Attacker, document.registry())[0].clone();
    let assignment = format!("attackers.{}={}", parameter.name, parameter.range.end());
    app.apply_edit(Edit::SetParameter(assignment.parse().unwrap()))
        .apply_edit(Edit::SetStrategy(Team::Attacker, "null".into()));
    assert_eq!(app.take_messages(), ["Removed 1 parameter value. Undo reverts this."]);
}

#[test]
fn counts_of_one_are_singular() {
    let mut app = TestApp::from_map("A.D", "null", "null");
    app.apply_edit(Edit::AddRandomBots(Team::Attacker, 2));
    assert_eq!(app.take_error().unwrap(), "the map has only 1 free cell for 2 bots");
}
