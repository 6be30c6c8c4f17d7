//! Taps, drags, swipes and pinches on the map.

use std::time::Duration;

use bevy::{input::touch::TouchPhase, math::UVec2};
use bevy_egui::egui::{Key, Rect, Vec2, accesskit::Role, vec2};
use egui_kittest::kittest::Queryable;

use super::harness::{ATTACKER_CELL, DEFENDER_CELL, ROOM_MAP, TestWindow};
use crate::{
    map::{Cell, Point, Team},
    scenario::Scenario,
    sim::Simulation,
    workbench::Action,
};

const SCREEN_SIZE: UVec2 = UVec2::new(360, 740);
const CENTRE_CELL: Cell = Cell::new(3, 1);

/// Opens [`ROOM_MAP`] with a stationary attacker.
fn open_room(defender_strategy: &str) -> TestWindow {
    let mut scenario = Scenario::parse(ROOM_MAP).unwrap();
    scenario.teams[Team::Attacker].strategy = "null".into();
    scenario.teams[Team::Defender].strategy = defender_strategy.into();
    TestWindow::with_touch_screen(scenario, SCREEN_SIZE)
}

fn measure_cell_size(window: &TestWindow) -> f32 {
    window.locate_cell(Cell::new(1, 0)).x - window.locate_cell(Cell::new(0, 0)).x
}

fn get_player_position(window: &TestWindow) -> Point {
    window.world().roster().team(Team::Defender)[0].position
}

fn drag_from_cell(window: &mut TestWindow, cell: Cell, delta: Vec2) {
    let start = window.locate_cell(cell);
    window.drag_fingers(&[[start, start + delta]]);
}

/// Moves two fingers on either side of `cell` to twice their distance.
fn pinch_outward(window: &mut TestWindow, cell: Cell) {
    let centre = window.locate_cell(cell);
    let offset = vec2(25.0, 0.0);
    window
        .drag_fingers(&[[centre - offset, centre - 2.0 * offset], [centre + offset, centre + 2.0 * offset]]);
}

#[test]
fn pinch_zooms_about_its_centre_and_the_fit_button_reverts_it() {
    let mut window = open_room("null");
    let pinched_cell = Cell::new(2, 0);
    let fitted_cell_size = measure_cell_size(&window);
    let fitted_position = window.locate_cell(pinched_cell);
    assert!(!window.has_control("Fit"));

    pinch_outward(&mut window, pinched_cell);
    let zoom_factor = measure_cell_size(&window) / fitted_cell_size;
    assert!((zoom_factor - 2.0).abs() < 0.01, "the zoom factor is {zoom_factor}");
    assert!(window.locate_cell(pinched_cell).distance(fitted_position) < 1.0);

    window.tap("Fit");
    assert!((measure_cell_size(&window) - fitted_cell_size).abs() < 0.01);
}

#[test]
fn drag_pans_the_map_even_if_it_starts_on_a_bot() {
    let mut window = open_room("null");
    let scenario = window.scenario().clone();
    let delta = vec2(60.0, 30.0);
    let expected_position = window.locate_cell(ATTACKER_CELL) + delta;
    drag_from_cell(&mut window, ATTACKER_CELL, delta);
    assert!(window.locate_cell(ATTACKER_CELL).distance(expected_position) < 1.0);
    assert_eq!(*window.scenario(), scenario);
}

#[test]
fn tap_selects_a_bot_and_opens_the_inspector() {
    let mut window = open_room("null");
    window.tap_at(window.locate_cell(DEFENDER_CELL));
    window.assert_text("Defender 1");
    window.assert_fits_screen("the inspector", 40.0);
}

#[test]
fn swipe_starts_the_round_and_steers_the_player_without_panning() {
    for (delta, expected_signs) in [
        (vec2(-60.0, 10.0), (-1, 0)),
        (vec2(60.0, -10.0), (1, 0)),
        (vec2(10.0, -60.0), (0, -1)),
        (vec2(-10.0, 60.0), (0, 1)),
    ] {
        let mut window = open_room("player");
        window.send_action(Action::SetPaused(false));
        window.send_action(Action::Restart(0));
        let start = get_player_position(&window);
        let cell_position = window.locate_cell(CENTRE_CELL);
        drag_from_cell(&mut window, CENTRE_CELL, delta);
        window.advance_time(Duration::from_millis(200));

        let end = get_player_position(&window);
        assert_eq!(((end.x - start.x).signum(), (end.y - start.y).signum()), expected_signs);
        assert_eq!(window.locate_cell(CENTRE_CELL), cell_position);
    }
}

#[test]
fn swipe_within_one_frame_steers_and_a_tap_stops_the_player() {
    let mut window = open_room("player");
    window.tap("Play");
    let start = window.locate_cell(CENTRE_CELL);
    let end = start - vec2(50.0, 0.0);
    for (phase, position) in
        [(TouchPhase::Started, start), (TouchPhase::Moved, end), (TouchPhase::Ended, end)]
    {
        window.queue_touch(0, phase, position);
    }
    window.process_input();
    window.advance_time(Duration::from_millis(200));
    let position_before_tap = get_player_position(&window);
    assert!(position_before_tap.x < DEFENDER_CELL.centre().x);

    window.tap_at(window.locate_cell(ATTACKER_CELL));
    window.advance_time(Duration::from_millis(200));
    assert_eq!(get_player_position(&window), position_before_tap);
    window.assert_no_text("Attacker 0");
}

#[test]
fn swipe_that_outlasts_the_round_does_not_pan() {
    let mut window = open_room("player");
    let start = window.locate_cell(CENTRE_CELL);
    window.queue_touch(0, TouchPhase::Started, start);
    window.queue_touch(0, TouchPhase::Moved, start - vec2(40.0, 0.0));
    window.wait_until(|window| window.has_text("You were caught"));
    window.queue_touch(0, TouchPhase::Moved, start - vec2(100.0, 0.0));
    window.process_input();
    assert_eq!(window.locate_cell(CENTRE_CELL), start);
}

#[test]
fn hint_names_the_input_device_that_was_used_last() {
    let mut scenario = Scenario::parse(ROOM_MAP).unwrap();
    scenario.teams[Team::Defender].strategy = "player".into();
    let mut window = TestWindow::with_touch_screen(scenario, UVec2::new(1280, 800));
    window.assert_text("Press an arrow key to start");
    window.tap_at(window.locate_cell(CENTRE_CELL));
    window.assert_text("Swipe to start");
    window.press_key(Key::G);
    window.assert_text("Press an arrow key to start");
}

#[test]
fn vertical_drag_on_a_slider_scrolls_and_a_horizontal_drag_moves_the_slider() {
    // The first slider of the Match tab is the attackers' speed, and the second is a parameter of `guard`.
    for slider_index in [0, 1] {
        let mut window =
            TestWindow::with_touch_screen(Scenario::from_bundled("museum"), UVec2::new(412, 915));
        window.tap("Match");
        let locate_slider = |window: &TestWindow| -> Rect {
            window.harness.get_all_by_role(Role::Slider).nth(slider_index).unwrap().rect()
        };
        let scenario = window.scenario().clone();
        let start = locate_slider(&window).center();
        window.drag_fingers(&[[start, start + vec2(60.0, 0.0)]]);
        assert_ne!(*window.scenario(), scenario, "slider {slider_index}");
        assert_eq!(locate_slider(&window).center().y, start.y);

        let scenario = window.scenario().clone();
        window.drag_fingers(&[[start, start + vec2(4.0, -40.0)]]);
        assert_eq!(*window.scenario(), scenario, "slider {slider_index}");
        assert!(locate_slider(&window).center().y < start.y - 20.0);
    }
}

#[test]
fn one_finger_draws_and_erases_walls_but_a_pinch_does_not() {
    let mut window = open_room("null");
    window.tap("Edit");
    let stroke = vec2(2.0 * measure_cell_size(&window), 0.0);
    drag_from_cell(&mut window, Cell::new(2, 0), stroke);
    assert_eq!(window.scenario().map, Scenario::parse("..###..\n.......\n.......").unwrap().map);

    let expected_map = Scenario::parse("..#.#..\n.......\n.......").unwrap().map;
    window.tap_at(window.locate_cell(Cell::new(3, 0)));
    assert_eq!(window.scenario().map, expected_map);
    pinch_outward(&mut window, Cell::new(3, 2));
    assert_eq!(window.scenario().map, expected_map);
}

#[test]
fn tap_on_the_last_stop_of_a_route_removes_it() {
    let mut window = open_room("null");
    window.tap("Edit");
    window.tap("Route (U)");
    let [first_stop, second_stop] = [Cell::new(2, 0), Cell::new(4, 2)];
    for cell in [ATTACKER_CELL, first_stop, second_stop, second_stop] {
        window.tap_at(window.locate_cell(cell));
    }
    let placements = window.scenario().placements().unwrap();
    let guard = placements.iter().find(|bot| bot.team == Team::Attacker).unwrap();
    assert_eq!(guard.route.as_ref().unwrap().to_vec(), [first_stop]);
}
