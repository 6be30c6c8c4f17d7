//! Autosave and crash recovery. Dropping a [`TestApp`] without sending `Quit` simulates a crash,
//! or Cmd+Q on macOS.

use std::fs;

use tempfile::{TempDir, tempdir};

use super::{
    common::{assert_mentions, write_file},
    test_app::TestApp,
};
use crate::{
    prelude::*,
    sim::MatchStatus,
    workbench::{Action, Edit, Prompt, Recovery},
};

fn start_window(recovery_directory: &TempDir) -> TestApp {
    let mut app = TestApp::from_map("....\nA...\n....", "null", "null");
    app.bevy_app.insert_resource(Recovery::from_directory(recovery_directory.path().to_owned()));
    app
}

/// Loads the web page, which restores the autosaved document without a prompt.
fn load_page(storage_directory: &TempDir) -> TestApp {
    let mut app = TestApp::from_map("A..D", "null", "null");
    app.bevy_app.insert_resource(Recovery::new(storage_directory.path().to_owned(), true));
    if has_offer(&app) {
        app.send_action(Action::Recover);
    }
    app
}

fn has_offer(app: &TestApp) -> bool {
    app.resource::<Recovery>().offer().is_some()
}

fn wait_for_autosave(app: &mut TestApp) {
    app.run_until(500, |app| !app.resource::<Recovery>().is_stale(app.document()));
}

#[test]
fn unsaved_changes_are_offered_only_after_a_crash() {
    let directory = tempdir().unwrap();
    let recovery_directory = tempdir().unwrap();
    let path = write_file(directory.path(), "level.toml", "version = 1\nmap = 'A...D'\n");
    let mut crashing_app = start_window(&recovery_directory);
    wait_for_autosave(crashing_app.open_file(&path).paint_wall(2, 0));
    let edited_scenario = crashing_app.scenario().clone();
    assert!(!has_offer(&start_window(&recovery_directory)), "a running window's file is locked");
    drop(crashing_app);

    // The file survives a dismissed prompt, and a crash immediately after a recovery.
    start_window(&recovery_directory).send_action(Action::DeclineRecovery { should_delete: false });
    start_window(&recovery_directory).send_action(Action::Recover);

    let mut app = start_window(&recovery_directory);
    assert_eq!(app.send_action(Action::Recover).scenario(), &edited_scenario);
    assert!(app.document().has_unsaved_changes());
    wait_for_autosave(app.send_action(Action::Save));
    assert_eq!(Scenario::open(path).unwrap(), edited_scenario);
    assert_eq!(fs::read_dir(recovery_directory.path()).unwrap().count(), 0);

    wait_for_autosave(app.apply_edit(Edit::ClearBots));
    app.send_action(Action::Quit).send_action(Action::Discard).run_frame(5000);
    drop(app);
    assert!(!has_offer(&start_window(&recovery_directory)));
}

/// Crashes with a script that has a syntax error on line 2, and checks the recovery.
fn check_recovery_with_broken_script(should_delete_script: bool, expected_error: &str) {
    let directory = tempdir().unwrap();
    let recovery_directory = tempdir().unwrap();
    let script_path = directory.path().join("bot.rhai");
    let mut crashing_app = start_window(&recovery_directory);
    crashing_app.send_action(Action::CreateScript(Team::Attacker, script_path.clone(), r#""right""#.into()));
    wait_for_autosave(crashing_app.paint_wall(3, 2).type_text("\nlet").run_frames(20, 50));
    drop(crashing_app);
    if should_delete_script {
        fs::remove_file(&script_path).unwrap();
    }

    let mut app = start_window(&recovery_directory);
    app.send_action(Action::Recover).step_ticks(1);
    assert!(!app.scenario().map.is_floor(Cell::new(3, 2)));
    assert_mentions(&app.resource::<MatchStatus>().failure.as_ref().unwrap().message, &[expected_error]);

    fs::write(script_path, r#""up""#).unwrap();
    assert_eq!(app.run_frames(20, 50).step_ticks(1).first_bot().heading, Direction::Up);
}

#[test]
fn scenario_is_recovered_if_its_script_does_not_compile() {
    check_recovery_with_broken_script(false, "line 2");
}

#[test]
fn scenario_is_recovered_if_its_script_was_deleted() {
    check_recovery_with_broken_script(true, "cannot be read");
}

#[test]
fn exit_without_a_close_request_keeps_the_last_edit() {
    let recovery_directory = tempdir().unwrap();
    let mut app = start_window(&recovery_directory);
    wait_for_autosave(app.paint_wall(1, 0));
    let edited_scenario = app.paint_wall(2, 0).scenario().clone();
    // This is all that Bevy does when winit's event loop exits.
    app.bevy_app.world_mut().clear_all();

    assert_eq!(start_window(&recovery_directory).send_action(Action::Recover).scenario(), &edited_scenario);
}

#[test]
fn exit_without_a_close_request_just_after_a_save_leaves_no_recovery_file() {
    let directory = tempdir().unwrap();
    let recovery_directory = tempdir().unwrap();
    let mut app = start_window(&recovery_directory);
    wait_for_autosave(app.paint_wall(1, 0));
    app.send_action(Action::SaveAs(directory.path().join("level.toml")));
    app.bevy_app.world_mut().clear_all();
    assert!(!has_offer(&start_window(&recovery_directory)));
}

#[test]
fn setting_of_a_saved_scenario_is_an_unsaved_change_after_page_reloads() {
    let directory = tempdir().unwrap();
    let storage_directory = tempdir().unwrap();
    let path = directory.path().join("level.toml");
    wait_for_autosave(load_page(&storage_directory).send_action(Action::SaveAs(path.clone())));
    // A page loses its files when it reloads.
    fs::remove_file(&path).unwrap();
    wait_for_autosave(&mut load_page(&storage_directory));

    let mut app = load_page(&storage_directory);
    assert!(!app.run_frames(5, 200).document().has_unsaved_changes());
    app.apply_edit(Edit::SetDangerModel(DangerModel::Square));
    assert!(app.document().has_unsaved_changes());
    assert_eq!(app.open_file("maze").prompt(), Prompt::SaveChanges);

    assert_eq!(app.send_action(Action::Save).document().origin().short_name(), "maze");
    assert_eq!(Scenario::open(path).unwrap().danger, DangerModel::Square);
}
