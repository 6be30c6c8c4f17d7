//! The layouts on a phone: everything fits the screen, and can be reached by touch.

use std::fs;

use bevy::math::UVec2;

use super::harness::{ROOM_MAP, TestWindow};
use crate::{
    map::{Cell, Team},
    scenario::Scenario,
    sim::Simulation,
    workbench::{Action, Edit, Notification, Playback, PlaybackSpeed},
};

const SMALL_PORTRAIT: UVec2 = UVec2::new(360, 640);
const SMALL_LANDSCAPE: UVec2 = UVec2::new(640, 360);
const SCREEN_SIZES: [UVec2; 4] =
    [SMALL_PORTRAIT, UVec2::new(412, 915), SMALL_LANDSCAPE, UVec2::new(915, 412)];

const MIN_TARGET_HEIGHT: f32 = 40.0;

fn open_bundled(name: &str, screen_size: UVec2) -> TestWindow {
    TestWindow::with_touch_screen(Scenario::from_bundled(name), screen_size)
}

fn open_room(attacker_strategy: &str, defender_strategy: &str, screen_size: UVec2) -> TestWindow {
    let mut scenario = Scenario::parse(ROOM_MAP).unwrap();
    scenario.teams[Team::Attacker].strategy = attacker_strategy.into();
    scenario.teams[Team::Defender].strategy = defender_strategy.into();
    TestWindow::with_touch_screen(scenario, screen_size)
}

/// Taps a button that is in the menu of an upright phone, and in the side panel's header otherwise.
fn tap_header_item(window: &mut TestWindow, label: &str) {
    if window.has_control("Menu") {
        window.tap("Menu");
    }
    window.tap(label);
}

fn open_file_menu(window: &mut TestWindow) {
    window.tap(if window.has_control("Menu") { "Menu" } else { "File" });
}

#[test]
fn every_tab_fits_beside_the_map_and_the_playback_bar() {
    for screen_size in SCREEN_SIZES {
        let mut window = open_bundled("museum", screen_size);
        window.assert_fits_screen("the first screen", MIN_TARGET_HEIGHT);
        for (tab, expected_control) in [
            ("Edit", "Undo"),
            ("Inspect", "Analyse"),
            ("Compare", "Every attacker strategy"),
            ("Match", "Trails"),
        ] {
            window.tap(tab);
            assert!(window.has_control(expected_control), "{tab} on {screen_size}");
            assert!(window.has_control("Play"));
            let map_size = window.get_map_area().size();
            assert!(map_size.x >= 340.0 && map_size.y >= 180.0, "{tab} leaves {map_size} of {screen_size}");
            window.assert_fits_screen(tab, MIN_TARGET_HEIGHT);
        }
    }
}

#[test]
fn tapping_the_open_tab_closes_its_sheet() {
    let mut window = open_room("chaser", "null", SMALL_PORTRAIT);
    let full_map_area = window.get_map_area();
    for tab in ["Match", "Edit"] {
        window.tap(tab);
        assert!(window.get_map_area().height() < full_map_area.height());
        window.tap(tab);
        assert_eq!(window.get_map_area(), full_map_area);
    }

    // Closing the Edit tab has deactivated its wall tool.
    window.tap_at(window.locate_cell(Cell::new(3, 0)));
    assert!(window.scenario().map.is_floor(Cell::new(3, 0)));
}

#[test]
fn scenario_strategy_and_speed_menus_fit_and_respond_to_taps() {
    for screen_size in SCREEN_SIZES {
        let mut window = open_room("chaser", "null", screen_size);
        for (selected_text, item) in [("chaser", "pack"), ("×1", "×0.25"), ("test", "corner")] {
            window.tap_combo_box(selected_text);
            window.assert_fits_screen(selected_text, MIN_TARGET_HEIGHT);
            window.tap(item);
            if item == "pack" {
                assert_eq!(window.find_running_strategy(Team::Attacker), "pack");
            }
        }
        assert_eq!(window.world().resource::<Playback>().speed, PlaybackSpeed::ALL[0]);
        assert_eq!(window.scenario().map, Scenario::from_bundled("corner").map);
    }
}

#[test]
fn help_fits_and_describes_the_gestures() {
    for screen_size in SCREEN_SIZES {
        let mut window = open_room("chaser", "null", screen_size);
        tap_header_item(&mut window, "Help");
        window.assert_text("Pinch");
        window.assert_text("Swipe");
        window.assert_no_text("Wheel");
        window.assert_fits_screen("the help", MIN_TARGET_HEIGHT);
        window.tap("Close");
        window.assert_no_text("Pinch");
    }
}

#[test]
fn file_menu_and_file_dialog_fit() {
    for screen_size in SCREEN_SIZES {
        let mut window = open_room("chaser", "null", screen_size);
        open_file_menu(&mut window);
        window.assert_fits_screen("the menu", MIN_TARGET_HEIGHT);
        window.tap("Save the round as a GIF…");
        window.assert_text("test.gif");
        window.assert_popups_fit_screen("the file dialog");
    }
}

#[test]
fn script_editor_fits_beside_the_map() {
    let directory = tempfile::tempdir().unwrap();
    let script_path = directory.path().join("bot.rhai");
    fs::write(&script_path, "\"stay\"").unwrap();
    for screen_size in SCREEN_SIZES {
        let mut window = open_room("chaser", "null", screen_size);
        tap_header_item(&mut window, "Script");
        window.assert_fits_screen("the samples", MIN_TARGET_HEIGHT);
        window.tap("Close");
        window.send_action(Action::UseScript(Team::Attacker, script_path.clone()));
        tap_header_item(&mut window, "Script");
        window.assert_fits_screen("the editor", MIN_TARGET_HEIGHT);
        assert!(window.get_map_area().height() >= 150.0);
    }
}

#[test]
fn result_banner_fits_and_restarts_the_round() {
    for screen_size in SCREEN_SIZES {
        let mut window = open_room("chaser", "player", screen_size);
        window.assert_text("Swipe to start");
        window.assert_fits_screen("the hint", MIN_TARGET_HEIGHT);
        window.run_ticks(100);
        window.assert_text("You were caught after");
        window.assert_fits_screen("the result", MIN_TARGET_HEIGHT);
        window.tap("Try again");
        assert_eq!(window.tick(), 0);
    }
}

#[test]
fn analysis_comparison_and_legends_fit() {
    for screen_size in [SMALL_PORTRAIT, SMALL_LANDSCAPE] {
        let mut window = open_room("chaser", "null", screen_size);
        window.tap("Inspect");
        window.tap("Analyse");
        window.wait_until(|window| window.has_text("a defender there"));
        window.assert_fits_screen("the analysis", MIN_TARGET_HEIGHT);
        for overlay in ["Field", "Ground", "Visits"] {
            window.tap(overlay);
            window.assert_fits_screen(overlay, MIN_TARGET_HEIGHT);
        }

        window.tap("Compare");
        window.tap("Every attacker strategy");
        window.tap("Compare on this map");
        window.wait_until(|window| window.has_text("Pairings"));
        window.assert_popups_fit_screen("the pairings");
    }
}

#[test]
fn settings_of_a_selected_bot_fit() {
    for screen_size in [SMALL_PORTRAIT, SMALL_LANDSCAPE] {
        let mut window = open_bundled("museum", screen_size);
        window.tap("Edit");
        window.tap("Select (S)");
        let guard_cell = window.world().roster().team(Team::Attacker)[0].position.cell();
        window.tap_at(window.locate_cell(guard_cell));
        assert!(window.has_control("Team colour"));
        window.assert_fits_screen("the bot's settings", MIN_TARGET_HEIGHT);
    }
}

#[test]
fn long_error_toast_fits_and_can_be_dismissed() {
    for screen_size in SCREEN_SIZES {
        let mut window = open_room("chaser", "null", screen_size);
        let text = format!("cannot open {}: {}", "directory/".repeat(12), "a long reason, ".repeat(150));
        window.harness.state_mut().world_mut().write_message(Notification::error(text));
        window.process_input();
        window.assert_fits_screen("the toast", MIN_TARGET_HEIGHT);
        window.tap("OK");
        window.assert_no_text("a long reason");
    }
}

#[test]
fn confirmation_and_import_dialogs_fit() {
    let directory = tempfile::tempdir().unwrap();
    let map_path = directory.path().join("a level with a long name and ambiguous walls.csv");
    fs::write(&map_path, "7,8,9\n9,8,7\n").unwrap();
    for screen_size in SCREEN_SIZES {
        let mut window = open_room("chaser", "null", screen_size);
        window.send_action(Action::PreviewImport(map_path.clone(), Box::default()));
        window.assert_text("What is wall in");
        window.assert_fits_screen("the import dialog", MIN_TARGET_HEIGHT);
        window.tap("Cancel");

        window.send_action(Action::Edit(Edit::PaintWalls(vec![Cell::new(3, 0)])));
        window.send_action(Action::Quit);
        window.assert_fits_screen("the confirmation", MIN_TARGET_HEIGHT);
        window.tap("Cancel");
        window.assert_no_text("Save your changes first?");
    }
}
