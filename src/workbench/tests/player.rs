//! Keyboard control and best times.

use std::fs;

use tempfile::{TempDir, tempdir};

use super::test_app::TestApp;
use crate::{
    prelude::*,
    workbench::{Action, BestTimes, PlayerRound, explain_steering},
};

const BEST_TIMES_FILE: &str = "new/best.json";

/// The fields of [`PlayerRound`] that the tests compare.
#[derive(Debug, PartialEq)]
struct Score {
    result: Option<(Outcome, u64)>,
    previous_best_ticks: Option<u64>,
    is_new_best: bool,
}

impl Score {
    fn from_escape(tick: u64, previous_best_ticks: Option<u64>, is_new_best: bool) -> Self {
        Self { result: Some((Outcome::Escaped, tick)), previous_best_ticks, is_new_best }
    }
}

fn open_level(map: &str, directory: &TempDir) -> TestApp {
    let mut app = TestApp::from_map(map, "null", "player");
    app.bevy_app.insert_resource(BestTimes::from_path(directory.path().join(BEST_TIMES_FILE)));
    app
}

/// Plays a new round in real time, in which the player stands still for `delay_ticks` and then moves right.
fn play_round(app: &mut TestApp, delay_ticks: u64) -> Score {
    app.send_action(Action::Restart(delay_ticks)).send_action(Action::SetPaused(false));
    for (intent, end_tick) in [(None, delay_ticks), (Some(Direction::Right), 100)] {
        app.send_action(Action::Steer(intent));
        app.run_until(20, |app| app.tick() >= end_tick || app.outcome().is_some());
    }
    let round = app.resource::<PlayerRound>();
    Score {
        result: round.result,
        previous_best_ticks: round.previous_best_ticks,
        is_new_best: round.is_new_best,
    }
}

#[test]
fn best_time_is_stored_per_level_and_shared_between_windows() {
    let directory = tempdir().unwrap();
    let mut app = open_level("D$.E", &directory);
    assert_eq!(play_round(&mut app, 5), Score::from_escape(20, None, true));
    assert_eq!(play_round(&mut app, 9), Score::from_escape(24, Some(20), false));
    assert_eq!(play_round(&mut open_level("D$.E", &directory), 2), Score::from_escape(17, Some(20), true));
    assert_eq!(play_round(&mut open_level("D$..E", &directory), 0), Score::from_escape(21, None, true));
    assert_eq!(play_round(&mut app, 3), Score::from_escape(18, Some(17), false));
}

#[test]
fn best_times_file_keeps_its_format_and_level_hash() {
    let directory = tempdir().unwrap();
    play_round(&mut open_level("D$.E", &directory), 5);
    let json = fs::read_to_string(directory.path().join(BEST_TIMES_FILE)).unwrap();
    assert_eq!(json, "{\n  \"77848590a03a72a4\": 20\n}");
}

#[test]
fn stepped_round_sets_no_best_time() {
    let directory = tempdir().unwrap();
    let mut app = open_level("D$.E", &directory);
    assert_eq!(app.press_key(Direction::Right).step_ticks(100).outcome(), Some(Outcome::Escaped));
    assert_eq!(play_round(&mut app, 3), Score::from_escape(18, None, true));
}

#[test]
fn lost_round_sets_no_best_time() {
    let directory = tempdir().unwrap();
    let expected =
        Score { result: Some((Outcome::Caught, 7)), previous_best_ticks: None, is_new_best: false };
    assert_eq!(play_round(&mut open_level("D.A.E", &directory), 0), expected);
}

#[test]
fn longer_survival_is_better_on_a_map_without_goals() {
    let directory = tempdir().unwrap();
    let mut app = open_level("D.A", &directory);
    assert!(play_round(&mut app, 3).is_new_best);
    assert!(play_round(&mut app, 8).is_new_best);
    assert!(!play_round(&mut app, 5).is_new_best);
}

#[test]
fn player_can_stand_still() {
    let mut app = TestApp::from_map("D....", "null", "player");
    app.press_key(Direction::Right).step_ticks(4).send_action(Action::Steer(None)).step_ticks(9);
    assert_eq!(app.bot_x_positions(), [14]);
}

#[test]
fn early_turn_is_buffered_until_the_opening() {
    let mut app = TestApp::from_map("###.###\nD......", "null", "player");
    assert_eq!(app.step_ticks(5).first_bot().position, Point::new(6, 18));
    app.press_key(Direction::Right).step_ticks(2).press_key(Direction::Up).step_ticks(60);
    assert_eq!(app.first_bot().position, Cell::new(3, 0).centre());
}

#[test]
fn turn_two_ticks_late_moves_back_to_the_opening() {
    let mut app = TestApp::from_map("###.###\nD......", "null", "player");
    app.press_key(Direction::Right).step_ticks(20).press_key(Direction::Up).step_ticks(60);
    assert_eq!(app.first_bot().position, Cell::new(3, 0).centre());
    assert_eq!(app.world().summary().teams[Team::Defender].bumps, 0);
}

#[test]
fn input_controls_only_the_first_player_bot() {
    let mut app = TestApp::from_map("D...\nD...", "null", "player");
    app.step_ticks(2).press_key(Direction::Right).step_ticks(5);
    assert_eq!(app.bot_x_positions(), [16, 6]);
    assert_eq!(explain_steering(app.world(), BotId(0)).unwrap().intent, Some(Direction::Right));
    assert!(explain_steering(app.world(), BotId(1)).is_none());
}

#[test]
fn input_is_replayed_after_a_rewind() {
    let mut app = TestApp::from_map("D...\nD...", "null", "player");
    app.step_ticks(2).press_key(Direction::Right).step_ticks(5);
    assert_eq!(app.send_action(Action::Seek(0)).step_ticks(4).bot_x_positions(), [10, 6]);
}

#[test]
fn key_press_starts_a_round_that_was_opened_while_paused() {
    let mut app = TestApp::from_map("A..D", "null", "null");
    assert_eq!(app.press_key(Direction::Right).run_frames(3, 100).tick(), 0, "there is no player");

    assert_eq!(app.open_file("heist").run_frames(3, 100).tick(), 0);
    app.press_key(Direction::Right).run_frames(3, 100);
    assert!(app.roster().team(Team::Defender)[0].position.x > Cell::new(0, 0).centre().x);
}

#[test]
fn key_press_does_not_resume_a_round_that_was_paused_after_its_start() {
    let mut app = TestApp::from_map("D....", "null", "player");
    assert_eq!(app.step_ticks(2).press_key(Direction::Right).run_frames(3, 100).tick(), 2);
}
