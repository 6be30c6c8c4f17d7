//! The playback bar.

use std::time::Duration;

use super::harness::{ROOM_MAP, TestWindow};
use crate::sim::TICKS_PER_SECOND;

/// Opens a match in which no bot moves, so that it does not end during a test.
fn open_idle_match() -> TestWindow {
    TestWindow::from_map(ROOM_MAP, "null", "null")
}

#[test]
fn play_starts_the_match_and_pause_stops_it() {
    let mut window = open_idle_match();
    window.click("Play");
    window.advance_time(Duration::from_secs(1));
    window.click("Pause");
    let paused_tick = window.tick();
    assert!(paused_tick > 0);
    window.advance_time(Duration::from_secs(1));
    assert_eq!(window.tick(), paused_tick);
}

#[test]
fn step_buttons_move_by_one_tick() {
    let mut window = open_idle_match();
    window.click("Step forward");
    window.click("Step forward");
    assert_eq!(window.tick(), 2);
    window.click("Step back");
    assert_eq!(window.tick(), 1);
    window.assert_text("tick 1,");
}

#[test]
fn restart_keeps_the_seed() {
    let mut window = open_idle_match();
    let seed = window.scenario().seed;
    window.run_ticks(5);
    window.click("Restart");
    assert_eq!(window.tick(), 0);
    assert_eq!(window.scenario().seed, seed);
}

#[test]
fn new_seed_restarts_with_the_next_seed() {
    let mut window = open_idle_match();
    let seed = window.scenario().seed;
    window.run_ticks(5);
    window.click("New seed");
    assert_eq!(window.tick(), 0);
    assert_eq!(window.scenario().seed, seed + 1);
}

#[test]
fn quarter_speed_runs_a_quarter_of_the_ticks() {
    let mut window = open_idle_match();
    window.click("×0.25");
    window.click("Play");
    window.advance_time(Duration::from_secs(4));
    assert!(window.tick().abs_diff(TICKS_PER_SECOND.into()) <= 1, "tick is {}", window.tick());
}
