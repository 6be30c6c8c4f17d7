//! Exporting the round as a GIF.

use super::{common::write_file, test_app::TestApp};
use crate::{
    prelude::*,
    workbench::{Action, GifExports, MatchLog},
};

/// The bytes of the GIF, or `None` if no file was written.
fn export_gif(app: &mut TestApp) -> Option<Vec<u8>> {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("round.gif");
    app.send_action(Action::SaveGif(path.clone()))
        .run_until(0, |app| !app.resource::<GifExports>().is_busy());
    std::fs::read(path).ok()
}

#[test]
fn round_without_ticks_is_not_exported() {
    let mut app = TestApp::from_map("A....", "player", "null");
    assert_eq!(export_gif(&mut app), None);
    assert!(app.take_error().is_some());
}

#[test]
fn gif_includes_player_input() {
    let directory = tempfile::tempdir().unwrap();
    let script = write_file(directory.path(), "same.rhai", r#"if me.tick < 4 { "stay" } else { "right" }"#);
    let scripted_gif = export_gif(TestApp::from_map("A....", &script, "null").step_ticks(12)).unwrap();
    let idle_gif = export_gif(TestApp::from_map("A....", "null", "null").step_ticks(12)).unwrap();
    assert!(scripted_gif != idle_gif);

    let mut app = TestApp::from_map("A....", "player", "null");
    app.step_ticks(4).press_key(Direction::Right).step_ticks(8);
    assert!(export_gif(&mut app).unwrap() == scripted_gif);
}

#[test]
fn gif_starts_at_tick_0_after_its_checkpoint_is_evicted() {
    const TICK_COUNT: u64 = 2010;
    let directory = tempfile::tempdir().unwrap();
    let script =
        write_file(directory.path(), "same.rhai", r#"if me.tick % 2 == 0 { "right" } else { "left" }"#);
    let mut scripted_app = TestApp::from_map("A..", &script, "null");
    scripted_app.step_ticks(5).paint_wall(2, 0).step_ticks(TICK_COUNT - 5);

    // Each key press adds a checkpoint, and the log keeps 2,000.
    let mut app = TestApp::from_map("A..", "player", "null");
    for tick in 0..TICK_COUNT {
        if tick == 5 {
            app.paint_wall(2, 0);
        }
        app.press_key(if tick % 2 == 0 { Direction::Right } else { Direction::Left }).step_ticks(1);
    }
    assert!(*app.resource::<MatchLog>().seekable_ticks().start() > 5);
    assert!(export_gif(&mut app).unwrap() == export_gif(&mut scripted_app).unwrap());
}
