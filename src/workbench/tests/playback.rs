//! Playback speed, frame timing, slow ticks and automatic restarts.

use bevy::time::{Fixed, Time};

use super::{
    common::{match_options, play_match, write_file},
    test_app::TestApp,
};
use crate::{
    prelude::*,
    workbench::{Action, AsyncDecisions, PlaybackSpeed},
};

#[test]
fn result_is_independent_of_playback_speed_and_frame_rate() {
    let scenario = Scenario {
        ticks: 300,
        ..Scenario::open("pack-hunt").unwrap().with(&match_options("pack", "run-away"))
    };
    let expected_hash = play_match(&scenario).state_hash;
    for &speed in PlaybackSpeed::ALL {
        for frame_millis in [7, 33, 400] {
            let mut app = TestApp::new(scenario.clone());
            app.send_action(Action::SetSpeed(speed)).send_action(Action::SetPaused(false));
            app.run_until(frame_millis, |app| app.outcome().is_some());
            assert_eq!(app.state_hash(), expected_hash, "{speed} at {frame_millis} ms per frame");
        }
    }
}

#[test]
fn single_stall_is_clamped_but_a_steady_low_frame_rate_keeps_game_time() {
    let mut app = TestApp::from_map("A.#D", "null", "null");
    app.send_action(Action::SetPaused(false)).run_frame(1000);
    assert_eq!(app.tick(), 3);
    app.run_frames(10, 800);
    assert_eq!(app.tick(), 3 + 8 * 30);
}

#[test]
fn fixed_overstep_is_the_fraction_of_a_tick_since_the_last_tick() {
    let mut app = TestApp::from_map("A.#D", "null", "null");
    app.send_action(Action::SetPaused(false)).run_frame(50);
    assert_eq!(app.tick(), 1);
    assert!((app.resource::<Time<Fixed>>().overstep_fraction() - 0.5).abs() < 0.001);
}

#[test]
fn paused_match_plays_no_ticks() {
    let mut app = TestApp::from_map("A.#D", "null", "null");
    assert_eq!(app.run_frames(5, 100).tick(), 0);
}

#[test]
fn cancelling_a_slow_tick_does_not_change_the_result() {
    const SLOW_SCRIPT: &str = "memory.n = (memory.n ?? 0) + 1; \
                               for x in 0..100 { me.distance(cell(x, 0)); } \
                               me.open()[(memory.n + me.random(9)) % 2]";
    let directory = tempfile::tempdir().unwrap();
    let options = MatchOptions {
        spawn: Spawn::new(12, 1).ok(),
        ticks: Some(3),
        ..match_options(&write_file(directory.path(), "slow.rhai", SLOW_SCRIPT), "evader")
    };
    let scenario = Scenario::new(Map::empty("300x300".parse().unwrap())).with(&options);
    let is_deciding = |app: &TestApp| app.resource::<AsyncDecisions>().task_duration().is_some();

    let mut app = TestApp::new(scenario.clone());
    let mut has_cancelled_task = false;
    while app.outcome().is_none() {
        app.send_action(Action::SetPaused(false)).run_frame(34);
        has_cancelled_task |= is_deciding(&app);
        assert!(!is_deciding(app.send_action(Action::SetPaused(true))));
        app.step_ticks(1);
    }
    assert!(has_cancelled_task);

    let expected_summary = play_match(&scenario);
    assert_eq!(app.world().summary(), expected_summary);
    app.send_action(Action::Seek(1)).step_ticks(2);
    assert_eq!(app.world().summary(), expected_summary);
}

#[test]
fn finished_round_restarts_with_the_next_seed_only_if_enabled() {
    for (is_enabled, expected_seed) in [(true, 1), (false, 0)] {
        let mut app = TestApp::from_map("A.D", "chaser", "null");
        app.send_action(Action::SetAutoNextRound(is_enabled))
            .send_action(Action::SetPaused(false))
            .run_frames(35, 100);
        assert_eq!(app.scenario().seed, expected_seed);
    }
}
