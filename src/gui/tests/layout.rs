//! Which panels are shown at each window size.

use bevy::math::UVec2;

use super::harness::{ROOM_MAP, TestWindow};
use crate::scenario::Scenario;

fn open_window(width: u32, height: u32) -> TestWindow {
    TestWindow::with_size(Scenario::parse(ROOM_MAP).unwrap(), UVec2::new(width, height))
}

#[test]
fn narrow_window_has_a_menu_in_place_of_the_side_panel() {
    for (width, expects_side_panel) in [(400, false), (719, false), (720, true)] {
        let window = open_window(width, 600);
        assert!(window.has_control("Restart"));
        assert_eq!(window.has_control("File"), expects_side_panel, "width {width}");
        assert_eq!(window.has_control("Menu"), !expects_side_panel, "width {width}");
    }
}

#[test]
fn help_fits_the_smallest_desktop_window() {
    let mut window = open_window(720, 480);
    window.click("Help");
    window.assert_popups_fit_screen("the help");
}

#[test]
fn low_window_has_no_panels() {
    let window = open_window(800, 150);
    assert!(!window.has_control("Restart"));
    assert!(!window.has_control("File"));
}

#[test]
fn script_editor_replaces_the_side_panel_only_below_a_width_of_1100() {
    for (width, expects_side_panel) in [(1099, false), (1100, true)] {
        let mut window = open_window(width, 700);
        window.click("Script");
        assert!(window.has_control("Close"));
        assert_eq!(window.has_control("File"), expects_side_panel, "width {width}");
    }
}
