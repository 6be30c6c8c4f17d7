//! Reloading a script after an external editor has saved it.

use super::{
    common::{assert_mentions, write_file},
    test_app::TestApp,
};
use crate::{
    prelude::*,
    workbench::{Action, ScriptWatcher},
};

#[test]
fn saved_script_is_reloaded_and_a_broken_version_falls_back_to_the_last_working_version() {
    let directory = tempfile::tempdir().unwrap();
    let path = write_file(directory.path(), "live.rhai", r#""right""#);
    let mut app = TestApp::from_map("....\nA...\n....", "null", "null");
    app.send_action(Action::UseScript(Team::Attacker, path.clone().into()))
        .send_action(Action::SetPaused(false));

    // Returns the bot's heading and the script's error, half a second after the save.
    let mut save_by_renaming = |source: &str| {
        std::fs::rename(write_file(directory.path(), "temporary", source), &path).unwrap();
        let tick_before_save = app.tick();
        app.run_frames(10, 50);
        assert!(app.tick() > tick_before_save);
        assert_eq!(app.outcome(), None);
        (app.first_bot().heading, app.resource::<ScriptWatcher>().get_error(&path).map(str::to_owned))
    };

    assert_eq!(save_by_renaming(r#""up""#), (Direction::Up, None));
    for (source, expected_error) in
        [("\n\"down", "line 2"), ("\n\nme.fly()", "line 3: Function not found: fly")]
    {
        let (heading, error) = save_by_renaming(source);
        assert_eq!(heading, Direction::Up);
        assert_mentions(&error.unwrap(), &["live.rhai", expected_error]);
    }
    assert_eq!(save_by_renaming(r#""left""#), (Direction::Left, None));
}

#[test]
fn equivalent_paths_register_one_script() {
    let directory = tempfile::tempdir().unwrap();
    let path = write_file(directory.path(), "bot.rhai", r#""stay""#);
    let mut app = TestApp::from_map("A.D", &path, "null");
    app.send_action(Action::UseScript(Team::Defender, directory.path().join("./bot.rhai")));
    assert_eq!(app.scenario().teams[Team::Defender].strategy, path);
    assert_eq!(app.scenario().scripts(), [path]);
}
