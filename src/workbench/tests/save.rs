//! Opening, saving and reloading never lose unsaved changes.

use std::fs;

use bevy::prelude::AppExit;
use tempfile::{TempDir, tempdir};

use super::{
    common::{assert_mentions, parse_scenario, play_match, write_file},
    test_app::TestApp,
};
use crate::{
    formats::MapFormat,
    prelude::*,
    scenario::{LoadedScenario, Origin},
    workbench::{Action, Edit, Prompt},
};

fn create_app_with_unsaved_edit() -> TestApp {
    let mut app = TestApp::from_map("A....\n....D", "smart-random", "run-away");
    app.paint_wall(2, 0);
    app
}

/// Writes `level.toml` as another program would, and returns its path.
fn write_scenario_file(directory: &TempDir, map: &str) -> String {
    write_file(directory.path(), "level.toml", format!("version = 1 # comment\nmap = '{map}'\n"))
}

/// Opens `level.toml` with a map of width 5.
fn open_scenario_file(directory: &TempDir) -> TestApp {
    let mut app = TestApp::from_map("AD", "null", "null");
    app.open_file(write_scenario_file(directory, "A...D"));
    app
}

/// Runs for one second, so that the file watcher can react, and returns the width of the document's map.
fn wait_and_get_width(app: &mut TestApp) -> i32 {
    app.run_frames(5, 200).scenario().map.size().width()
}

#[test]
fn saved_scenario_reproduces_the_match() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("saved.toml");
    let mut app = create_app_with_unsaved_edit();
    app.step_ticks(40).apply_edit(Edit::AddRandomBots(Team::Defender, 2)).send_action(Action::Restart(9));
    app.step_ticks(3000).send_action(Action::SaveAs(path.clone()));
    assert!(!app.document().has_unsaved_changes());
    assert_eq!(play_match(&Scenario::open(path).unwrap()), app.world().summary());
}

#[test]
fn action_that_would_lose_changes_prompts_first() {
    for action in [Action::Quit, Action::Open("maze".into(), Box::default()), Action::Edit(Edit::ClearAll)] {
        let mut app = create_app_with_unsaved_edit();
        let edited_scenario = app.scenario().clone();
        assert_eq!(app.send_action(action.clone()).prompt(), Prompt::SaveChanges);

        assert_eq!(app.send_action(Action::Cancel).prompt(), Prompt::None);
        assert_eq!(app.scenario(), &edited_scenario);
        assert_eq!(app.bevy_app.should_exit(), None);

        app.send_action(action).send_action(Action::Discard);
        assert!(*app.scenario() != edited_scenario || app.bevy_app.should_exit() == Some(AppExit::Success));
    }
}

#[test]
fn pending_action_is_applied_only_if_the_save_succeeds() {
    let directory = tempdir().unwrap();
    let mut app = create_app_with_unsaved_edit();
    assert_eq!(app.send_action(Action::Quit).send_action(Action::Save).prompt(), Prompt::SavePath);
    app.send_action(Action::SaveAs(directory.path().join("missing/saved.toml")));
    assert_mentions(&app.take_error().unwrap(), &["saved.toml", "cannot save"]);
    assert!(app.document().has_unsaved_changes());
    assert_eq!(app.bevy_app.should_exit(), None);

    app.send_action(Action::Quit).send_action(Action::Save);
    app.send_action(Action::SaveAs(directory.path().join("saved.toml")));
    assert_eq!(app.bevy_app.should_exit(), Some(AppExit::Success));
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1, "no temporary file remains");
}

#[test]
fn scenario_is_not_saved_over_an_imported_map() {
    const MOVING_AI_MAP: &str = "height 1\nwidth 3\nmap\nGST\n";
    let directory = tempdir().unwrap();
    let path = write_file(directory.path(), "level.map", MOVING_AI_MAP);
    let mut app = create_app_with_unsaved_edit();
    app.open_file(&path).send_action(Action::Discard);
    assert_eq!(app.send_action(Action::Save).prompt(), Prompt::SavePath);

    app.send_action(Action::SaveAs(path.clone().into()));
    assert_mentions(&app.take_error().unwrap(), &["imported map"]);
    assert_eq!(fs::read_to_string(path).unwrap(), MOVING_AI_MAP);
}

#[test]
fn map_is_not_exported_over_the_scenario_file() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("level.toml");
    let mut app = create_app_with_unsaved_edit();
    app.send_action(Action::SaveAs(path.clone()))
        .send_action(Action::ExportMap(path.clone(), MapFormat::Text));
    assert_mentions(&app.take_error().unwrap(), &["whole scenario"]);
    assert_eq!(&Scenario::open(path).unwrap(), app.scenario());
}

#[test]
fn invalid_file_changes_neither_the_document_nor_the_match() {
    let directory = tempdir().unwrap();
    let mut app = create_app_with_unsaved_edit();
    let original_scenario = app.scenario().clone();
    let original_hash = app.step_ticks(5).state_hash();
    let cases = [
        ("..\n.?", "line 2"),
        (
            "version = 1\nmap = 'AD'\nattackers.strategy = 'nobody'",
            "line 3: there is no strategy called `nobody`",
        ),
    ];
    for (contents, expected_error) in cases {
        app.open_file(write_file(directory.path(), "invalid", contents)).send_action(Action::Discard);
        assert_mentions(&app.take_error().unwrap(), &[expected_error]);
        assert_eq!(app.scenario(), &original_scenario);
        assert_eq!(app.state_hash(), original_hash);
    }
}

#[test]
fn options_on_a_scenario_file_can_be_undone_and_are_not_unsaved_changes() {
    let scenario = parse_scenario("A..D", "null", "null");
    let origin = Origin::ScenarioFile("level.toml".into());
    let loaded = LoadedScenario { scenario: scenario.clone(), origin, import: None };
    let options = MatchOptions { spawn: Spawn::new(2, 2).ok(), ..Default::default() };
    let mut app = TestApp::with_options(loaded, &options, Registry::builtin());
    assert_eq!(app.roster().all().len(), 4);
    assert!(!app.document().has_unsaved_changes());

    assert_eq!(app.send_action(Action::Undo).scenario(), &scenario);
    assert!(!app.document().has_unsaved_changes());
}

#[test]
fn external_change_is_reloaded_if_there_are_no_unsaved_changes() {
    let directory = tempdir().unwrap();
    let mut app = open_scenario_file(&directory);
    let path = write_scenario_file(&directory, "A.....D");
    assert_eq!(wait_and_get_width(&mut app), 7);
    assert_eq!(app.prompt(), Prompt::None);

    app.paint_wall(2, 0).send_action(Action::Save);
    assert_mentions(&fs::read_to_string(path).unwrap(), &["A.#...D", "# comment"]);
}

#[test]
fn invalid_external_change_is_not_loaded_and_makes_save_prompt() {
    let directory = tempdir().unwrap();
    let mut app = open_scenario_file(&directory);
    write_scenario_file(&directory, "A.?");
    assert_eq!(wait_and_get_width(&mut app), 5);
    assert_eq!(app.send_action(Action::Save).prompt(), Prompt::FileChanged);
}

#[test]
fn deleting_the_file_marks_the_document_as_unsaved() {
    let directory = tempdir().unwrap();
    let mut app = open_scenario_file(&directory);
    let path = write_scenario_file(&directory, "A.....D");
    wait_and_get_width(&mut app);

    fs::remove_file(&path).unwrap();
    assert_eq!(wait_and_get_width(&mut app), 7);
    assert!(app.document().has_unsaved_changes());
    assert_eq!(app.send_action(Action::Save).scenario(), &Scenario::open(&path).unwrap());
}

#[test]
fn conflicting_changes_prompt_and_either_version_can_be_kept() {
    let directory = tempdir().unwrap();
    let mut app = open_scenario_file(&directory);
    let path = write_scenario_file(&directory, "A.....D");
    let edited_scenario = app.paint_wall(2, 0).scenario().clone();
    assert_eq!(app.send_action(Action::Save).prompt(), Prompt::FileChanged);
    assert_eq!(Scenario::open(&path).unwrap().map.size().width(), 7);
    assert_eq!(app.send_action(Action::Reload).scenario(), &Scenario::open(&path).unwrap());
    assert_eq!(app.send_action(Action::Undo).scenario(), &edited_scenario);

    write_scenario_file(&directory, "A.......D");
    assert_eq!(wait_and_get_width(&mut app), 5);
    assert_eq!(app.prompt(), Prompt::FileChanged);
    assert_eq!(wait_and_get_width(app.send_action(Action::Cancel)), 5);
    assert_eq!(app.prompt(), Prompt::None);

    app.send_action(Action::Save).send_action(Action::Overwrite);
    assert_eq!(Scenario::open(&path).unwrap(), edited_scenario);
}

#[test]
fn export_message_names_the_format() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("level.map");
    let mut app = TestApp::from_map("A.D", "null", "null");
    app.send_action(Action::ExportMap(path.clone(), MapFormat::Numbers));
    assert_eq!(app.take_messages(), [format!("Exported the AISimulator map to {}", path.display())]);
}
