//! The help window, the File menu, confirmations, the import dialog and toasts.

use std::{fs, time::Duration};

use bevy_egui::egui::Key;

use super::harness::TestWindow;
use crate::{
    map::{Cell, Team},
    scenario::Scenario,
    workbench::{Action, Edit, Notification},
};

const UNSAVED_CHANGES_TITLE: &str = "Save your changes first?";

/// A Tiled map whose only layer has a name that does not say whether it is a wall.
const AMBIGUOUS_TILED_MAP: &str = "<map width='5' height='1' tilewidth='8' tileheight='8'>\
    <tileset firstgid='1' source='art.tsx'/>\
    <layer name='Trees'><data encoding='csv'>1,0,0,0,0</data></layer></map>";

/// Edits the scenario and then selects another, which opens the unsaved changes dialog.
fn open_unsaved_changes_dialog() -> TestWindow {
    let mut window = TestWindow::with_room();
    window.send_action(Action::Edit(Edit::PaintWalls(vec![Cell::new(3, 0)])));
    window.select_menu_item("test", "corner");
    window.assert_text(UNSAVED_CHANGES_TITLE);
    window
}

#[test]
fn help_button_opens_the_help_and_escape_closes_it() {
    let mut window = TestWindow::with_room();
    window.assert_no_text("zoom at the pointer");
    window.click("Help");
    window.assert_text("Yellow attackers hunt green defenders");
    window.assert_text("zoom at the pointer");
    window.assert_text("play or pause");
    window.press_key(Key::Escape);
    window.assert_no_text("zoom at the pointer");
}

#[test]
fn new_map_opens_an_empty_map_in_the_edit_tab() {
    let mut window = TestWindow::with_room();
    window.click("File");
    window.click_text("New map");
    assert_eq!(window.scenario().bots.fixed_bots(), []);
    assert!(window.has_control("Wall (W)"));
}

#[test]
fn discarding_unsaved_changes_opens_the_selected_scenario() {
    let mut window = open_unsaved_changes_dialog();
    window.click("Don't save");
    assert_eq!(window.scenario().map, Scenario::from_bundled("corner").map);
}

#[test]
fn escape_cancels_the_unsaved_changes_dialog() {
    let mut window = open_unsaved_changes_dialog();
    let edited_scenario = window.scenario().clone();
    window.press_key(Key::Escape);
    window.assert_no_text(UNSAVED_CHANGES_TITLE);
    assert_eq!(*window.scenario(), edited_scenario);
}

#[test]
fn saving_a_scenario_without_a_file_opens_the_file_dialog() {
    let mut window = open_unsaved_changes_dialog();
    window.click("Save");
    window.assert_text("Save the scenario");
    window.assert_text("test.toml");
    assert!(!window.is_control_enabled("Restart"));
}

#[test]
fn dropped_script_is_assigned_to_the_chosen_team() {
    let directory = tempfile::tempdir().unwrap();
    let script_path = directory.path().join("bot.rhai");
    fs::write(&script_path, "\"stay\"").unwrap();
    let mut window = TestWindow::with_room();
    window.drop_files(&[&script_path]);
    window.click("Defenders");
    assert!(window.find_running_strategy(Team::Defender).ends_with("bot.rhai"));
}

#[test]
fn map_is_preferred_to_a_script_that_is_dropped_with_it() {
    let directory = tempfile::tempdir().unwrap();
    let map_path = directory.path().join("corridor.txt");
    fs::write(&map_path, "A.#.D").unwrap();
    let mut window = TestWindow::with_room();
    window.drop_files(&[&directory.path().join("bot.rhai"), &map_path]);
    assert_eq!(window.scenario().map.size().width(), 5);
}

#[test]
fn import_dialog_opens_an_ambiguous_map_once_its_walls_are_selected() {
    let directory = tempfile::tempdir().unwrap();
    let map_path = directory.path().join("forest.tmx");
    fs::write(&map_path, AMBIGUOUS_TILED_MAP).unwrap();
    let mut window = TestWindow::with_room();
    window.drop_files(&[&map_path]);
    window.assert_text("What is wall in forest.tmx?");
    assert!(!window.is_control_enabled("Open"));
    window.click_text("Trees");
    window.click("Open");
    assert_eq!(window.scenario().map.floor_cells(), 4);
}

#[test]
fn error_toast_is_visible_until_it_is_dismissed() {
    let directory = tempfile::tempdir().unwrap();
    let mut window = TestWindow::with_room();
    window.drop_files(&[&directory.path().join("missing.toml")]);
    window.advance_time(Duration::from_secs(15));
    window.assert_text("missing.toml");
    window.click("OK");
    window.assert_no_text("missing.toml");
}

#[test]
fn error_toast_closes_when_a_file_is_opened_or_reloaded() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("level.txt");
    fs::write(&path, "A..D").unwrap();
    let mut window = TestWindow::with_room();
    window.drop_files(&[&directory.path().join("missing.toml")]);
    window.assert_text("missing.toml");
    window.drop_files(&[&path]);
    window.assert_no_text("missing.toml");

    for (contents, has_error) in [("A..D\n.?..", true), ("A....D", false)] {
        fs::write(&path, contents).unwrap();
        window.advance_time(Duration::from_secs(1));
        assert_eq!(window.has_control("OK"), has_error, "{contents}");
    }
}

#[test]
fn persistent_error_stays_when_a_scenario_is_opened() {
    let mut window = TestWindow::with_room();
    window.harness.state_mut().world_mut().write_message(Notification::persistent_error("Storage is full."));
    window.select_menu_item("test", "corner");
    window.assert_text("Storage is full.");
}

#[test]
fn information_toast_expires() {
    let directory = tempfile::tempdir().unwrap();
    let mut window = TestWindow::with_room();
    window.send_action(Action::SaveAs(directory.path().join("room.toml")));
    window.assert_text("Saved ");
    window.advance_time(Duration::from_secs(15));
    window.assert_no_text("Saved ");
}
