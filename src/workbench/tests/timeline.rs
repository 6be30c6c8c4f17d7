//! Seeking and rewinding through the match log.

use bevy::prelude::{On, ResMut, Resource};

use super::{
    common::{get_sample_script_path, match_options, parse_scenario, play_match, to_speed},
    test_app::TestApp,
};
use crate::{
    prelude::*,
    sim::Terrain,
    workbench::{Action, Edit, MatchLog},
};

const TWO_ROW_MAP: &str = "A........D\n..........";

#[test]
fn seek_restores_the_exact_state_of_any_tick() {
    let sentry = get_sample_script_path("sentry");
    for (attackers, defenders) in
        [("pack", "evader"), ("accumulating-random", "run-away"), (&sentry, "safety-map")]
    {
        let options = match_options(attackers, defenders);
        let scenario = Scenario { ticks: 700, ..Scenario::open("pack-hunt").unwrap().with(&options) };
        let mut app = TestApp::new(scenario.clone());
        let mut hashes = vec![app.state_hash()];
        while app.outcome().is_none() {
            hashes.push(app.step_ticks(1).state_hash());
        }

        for tick in [0, 1, 299, 300, 31, hashes.len() - 1, 455, 77] {
            app.send_action(Action::Seek(tick as u64));
            assert_eq!(app.state_hash(), hashes[tick], "{attackers} at tick {tick}");
        }
        assert_eq!(app.send_action(Action::StepBack).state_hash(), hashes[76]);
        assert_eq!(app.step_ticks(700).state_hash(), play_match(&scenario).state_hash);
    }
}

#[test]
fn playing_after_a_rewind_repeats_the_edits() {
    let mut app = TestApp::new(Scenario { ticks: 200, ..Scenario::open("wanderers").unwrap() });
    app.step_ticks(47).apply_edit(Edit::SetSpeed(Team::Attacker, to_speed(6.0))).step_ticks(200);
    let original_hash = app.state_hash();
    assert_eq!(app.send_action(Action::Seek(5)).first_bot().speed, Speed::default());
    assert_eq!(app.step_ticks(200).state_hash(), original_hash);
}

#[test]
fn edit_after_a_rewind_discards_later_ticks_and_keeps_later_edits() {
    let mut app = TestApp::from_map(TWO_ROW_MAP, "chaser", "null");
    app.step_ticks(30).paint_wall(7, 1).step_ticks(100);
    assert_eq!(app.outcome(), Some(Outcome::Caught));

    app.send_action(Action::Seek(10)).paint_wall(7, 0);
    assert_eq!(app.resource::<MatchLog>().seekable_ticks(), 0..=10);
    assert_eq!(app.resource::<Terrain>().floor_cells(), 18);
    assert_eq!(app.step_ticks(3000).outcome(), Some(Outcome::Timeout));
}

#[test]
fn repeating_an_edit_after_a_rewind_applies_it_at_the_earlier_tick() {
    let mut app = TestApp::from_map(TWO_ROW_MAP, "chaser", "null");
    app.step_ticks(30).paint_wall(7, 1).send_action(Action::Seek(10));
    assert!(app.resource::<Terrain>().is_floor(Cell::new(7, 1)));

    app.paint_wall(7, 1);
    assert_eq!(app.tick(), 10);
    assert!(!app.resource::<Terrain>().is_floor(Cell::new(7, 1)));
}

#[test]
fn checkpoint_and_sample_counts_are_bounded() {
    let mut app = TestApp::new(Scenario { ticks: 100_000, ..parse_scenario("A..", "smart-random", "null") });
    let log = app.step_ticks(100_000).resource::<MatchLog>();
    assert_eq!(log.seekable_ticks(), 40_020..=100_000);
    assert!(log.samples().len() <= 600);
}

#[test]
fn checkpoint_memory_is_bounded() {
    let map = Map::empty("2048x2048".parse().unwrap());
    let mut app = TestApp::new(Scenario::new(map).with(&match_options("null", "null")));
    let log = app.step_ticks(1500).resource::<MatchLog>();
    assert!(log.checkpoint_bytes() <= 256 << 20);
    assert!(*log.seekable_ticks().start() > 0);
}

#[test]
fn seek_triggers_no_capture_events() {
    #[derive(Resource, Default)]
    struct CaptureCount(usize);

    let mut app = TestApp::from_map("A..D......D", "chaser", "null");
    app.bevy_app
        .init_resource::<CaptureCount>()
        .add_observer(|_: On<Caught>, mut count: ResMut<CaptureCount>| count.0 += 1);
    app.step_ticks(20)
        .send_action(Action::StepBack)
        .send_action(Action::Seek(0))
        .send_action(Action::Seek(20));
    assert_eq!(app.resource::<CaptureCount>().0, 1);
    assert_eq!(app.world().summary().caught, 1);
}
