//! End-to-end tests of the window. They need an X display, so they are ignored by default. To run them:
//! `xvfb-run --server-args="-screen 0 1400x900x24 -noreset" cargo test -- --ignored`.

mod driver;
mod examples;

use std::{path::Path, thread::sleep, time::Duration};

use chaselab::prelude::*;

use self::driver::{
    ATTACKER_COLOUR, DEFENDER_COLOUR, Rgb, WALL_COLOUR, Window, is_similar_colour, lock_display,
};
use crate::{
    cli_helpers::{run_chaselab, run_for_error, run_for_json},
    common::{assert_mentions, write_file},
};

const ROOM: &str = "\
.........
.A..#....
....#..D.
.........
";

const IDLE_ROOM_ARGUMENTS: &str = "room.txt --attackers null --defenders null";

const PRIMARY_BUTTON: u8 = 1;
const SECONDARY_BUTTON: u8 = 3;

// The positions of widgets in the window, in pixels.
const NEXT_SEED_CHECKBOX: (i32, i32) = (20, 488);
const ATTACKER_STRATEGY_MENU: (i32, i32) = (150, 176);
const SECOND_STRATEGY_ITEM: (i32, i32) = (80, 243);
const SCENARIO_MENU: (i32, i32) = (180, 90);
const FIRST_SCENARIO_ITEM: (i32, i32) = (150, 116);
const EMPTY_PANEL_AREA: (i32, i32) = (150, 690);
const RESTORE_BUTTON: (i32, i32) = (1020, 68);

/// Returns the position in the window of the centre of a cell of [`ROOM`].
fn cell_to_pixel(x: i32, y: i32) -> (i32, i32) {
    (790 + (x - 4) * 104, 327 + (2 * y - 3) * 52)
}

/// Whether over an eighth of the central square of a cell of [`ROOM`] has `colour`.
fn cell_has_colour(window: &Window, x: i32, y: i32, colour: Rgb) -> bool {
    let (centre_x, centre_y) = cell_to_pixel(x, y);
    let pixels = window.capture_pixels(&format!("80x80+{}+{}", centre_x - 40, centre_y - 40));
    pixels.into_iter().filter(|&pixel| is_similar_colour(pixel, colour)).count() > 800
}

fn has_wall(window: &Window, x: i32, y: i32) -> bool {
    cell_has_colour(window, x, y, WALL_COLOUR)
}

fn has_attacker(window: &Window, x: i32, y: i32) -> bool {
    cell_has_colour(window, x, y, ATTACKER_COLOUR)
}

fn has_defender(window: &Window, x: i32, y: i32) -> bool {
    cell_has_colour(window, x, y, DEFENDER_COLOUR)
}

/// Starts `chaselab`, waits until the map is drawn, and gives the window the keyboard focus.
fn open_chaselab(directory: &Path, arguments: &str) -> Window {
    let mut window = Window::open(env!("CARGO_BIN_EXE_chaselab").as_ref(), directory, arguments);
    window.wait_until("the map is drawn", |window| has_wall(window, 4, 1));
    window.run_xdotool("windowfocus ID");
    window
}

#[test]
#[ignore = "needs an X display"]
fn strategy_chosen_in_menu_plays_the_match() {
    let _display_lock = lock_display();
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "room.txt", ROOM);
    let mut window = open_chaselab(directory.path(), IDLE_ROOM_ARGUMENTS);
    assert!(has_attacker(&window, 1, 1));
    assert!(has_defender(&window, 7, 2));
    assert!(!has_wall(&window, 4, 0));

    for position in [NEXT_SEED_CHECKBOX, ATTACKER_STRATEGY_MENU, SECOND_STRATEGY_ITEM] {
        window.click(position);
    }
    window.wait_until("the title names the new strategy", |window| {
        window.read_title() == "room.txt - chaser v null - chaselab"
    });
    window.wait_until("the defender is caught", |window| {
        !has_defender(window, 7, 2) && !has_attacker(window, 1, 1)
    });

    window.run_xdotool("key space r");
    window
        .wait_until("the match restarts", |window| has_attacker(window, 1, 1) && has_defender(window, 7, 2));
}

#[test]
#[ignore = "needs an X display"]
fn click_on_idle_window_is_handled() {
    let _display_lock = lock_display();
    let directory = tempfile::tempdir().unwrap();
    let mut window = open_chaselab(directory.path(), "maze");
    assert!(window.read_title().starts_with("maze"));

    // Pauses the match, and holds the pointer still until the window is idle.
    let (x, y) = SCENARIO_MENU;
    window.run_xdotool(&format!(
        "key space mousemove --window ID {x} {y} sleep 4 mousedown 1 sleep 0.1 mouseup 1"
    ));
    window.click(FIRST_SCENARIO_ITEM);
    window.wait_until("the title names another scenario", |window| {
        let title = window.read_title();
        title.ends_with(" - chaselab") && !title.starts_with("maze")
    });
}

#[test]
#[ignore = "needs an X display"]
fn edited_scenario_is_saved_and_plays_headless() {
    let _display_lock = lock_display();
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "room.txt", ROOM);
    let mut window = open_chaselab(directory.path(), IDLE_ROOM_ARGUMENTS);

    window.run_xdotool("key w");
    // The pointer crosses the attacker's cell in a single event.
    window.drag(PRIMARY_BUTTON, cell_to_pixel(0, 1), cell_to_pixel(3, 1));
    window.drag(SECONDARY_BUTTON, cell_to_pixel(4, 2), cell_to_pixel(4, 2));
    // A drag that starts on the panel must not draw.
    window.drag(PRIMARY_BUTTON, EMPTY_PANEL_AREA, cell_to_pixel(2, 3));
    window.run_xdotool("key d");
    for (x, y) in [(8, 0), (4, 1), (6, 3)] {
        window.click(cell_to_pixel(x, y));
    }
    window.run_xdotool("key ctrl+z");
    window.wait_until("the edits are drawn", |window| {
        window.read_title().starts_with("* room.txt") && has_wall(window, 2, 1) && has_defender(window, 8, 0)
    });

    window.run_xdotool("key ctrl+s");
    sleep(Duration::from_secs(1));
    window.run_xdotool("key Return");
    window.wait_until("the scenario is saved", |window| window.read_title().starts_with("room.toml"));

    let saved = Scenario::open(directory.path().join("room.toml")).unwrap();
    let expected = Scenario::parse("........D\n#A###....\n.......D.\n.........").unwrap();
    assert_eq!(saved.map, expected.map);
    assert_eq!(saved.bots, expected.bots);
    assert_eq!(std::fs::read_to_string(directory.path().join("room.txt")).unwrap(), ROOM);
    assert_eq!(run_for_json(directory.path(), "room.toml --attackers chaser")["defenders"]["caught"], 2);
}

#[test]
#[ignore = "needs an X display"]
fn screenshot_option_saves_png_and_exits() {
    let _display_lock = lock_display();
    let directory = tempfile::tempdir().unwrap();
    let result = run_chaselab(directory.path(), "maze --screenshot screenshot.png --ticks 20").success();
    let stderr = String::from_utf8_lossy(&result.get_output().stderr);
    assert!(!stderr.contains("panicked"), "{stderr}");

    let screenshot = image::open(directory.path().join("screenshot.png")).unwrap().into_rgb8();
    assert_eq!(screenshot.dimensions(), (1280, 720));
    assert!(screenshot.pixels().filter(|pixel| pixel.0 == WALL_COLOUR).count() > 50_000);
}

#[test]
#[ignore = "needs an X display"]
fn screenshot_in_missing_directory_is_an_error() {
    let _display_lock = lock_display();
    let directory = tempfile::tempdir().unwrap();
    let error = run_for_error(directory.path(), "maze --screenshot missing/screenshot.png");
    assert_mentions(&error, &["missing/screenshot.png"]);
}

#[test]
#[ignore = "needs an X display"]
fn key_presses_in_one_frame_have_separate_modifiers() {
    let _display_lock = lock_display();
    let directory = tempfile::tempdir().unwrap();
    let scenario_text = format!("version = 1\nattackers.strategy = 'null'\nmap = '''\n{ROOM}'''");
    let scenario_path = write_file(directory.path(), "room.toml", &scenario_text);
    let mut window = open_chaselab(directory.path(), "room.toml --defenders null");
    assert!(window.read_title().starts_with("room.toml"));

    window.run_xdotool("key w");
    window.click(cell_to_pixel(2, 0));
    window.click(cell_to_pixel(6, 0));
    window.run_xdotool("key --delay 1 ctrl+z s");
    window
        .wait_until("the second wall is undone", |window| has_wall(window, 2, 0) && !has_wall(window, 6, 0));

    // A plain S activates the select tool, so this click draws nothing. Ctrl+S would have saved the file.
    window.click(cell_to_pixel(6, 0));
    assert!(!has_wall(&window, 6, 0));
    assert!(window.read_title().starts_with("* "));
    assert_eq!(std::fs::read_to_string(scenario_path).unwrap(), scenario_text);
}

#[test]
#[ignore = "needs an X display"]
fn autosave_is_restored_after_process_is_killed() {
    let _display_lock = lock_display();
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "room.txt", ROOM);
    let mut window = open_chaselab(directory.path(), IDLE_ROOM_ARGUMENTS);
    window.run_xdotool("key space w");
    window.click(cell_to_pixel(2, 3));
    let recovery_directory = directory.path().join("chaselab/recovery");
    window.wait_until("the autosave file exists", |_| contains_toml_file(&recovery_directory));
    drop(window);

    let mut window = open_chaselab(directory.path(), IDLE_ROOM_ARGUMENTS);
    assert!(!has_wall(&window, 2, 3));
    window.click(RESTORE_BUTTON);
    window.wait_until("the wall is restored", |window| {
        has_wall(window, 2, 3) && window.read_title().starts_with("* room.txt")
    });
}

fn contains_toml_file(directory: &Path) -> bool {
    let Ok(entries) = std::fs::read_dir(directory) else { return false };
    entries.flatten().any(|entry| entry.path().extension().is_some_and(|extension| extension == "toml"))
}
