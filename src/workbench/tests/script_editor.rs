//! The script editor's buffer and its file.

use std::{fs, path::Path};

use tempfile::tempdir;

use super::{
    common::{assert_mentions, write_file},
    test_app::TestApp,
};
use crate::{
    prelude::*,
    workbench::{Action, Edit, EditorBuffer, SaveStatus, ScriptWatcher},
};

fn create_app_with_script(path: &Path) -> TestApp {
    let mut app = TestApp::from_map("....\nA...\n....", "null", "null");
    app.send_action(Action::CreateScript(Team::Attacker, path.to_owned(), r#""right""#.into()));
    app
}

fn run_one_second(app: &mut TestApp) -> &mut TestApp {
    app.run_frames(20, 50)
}

#[test]
fn typed_text_is_saved_and_reloaded_within_one_second() {
    let directory = tempdir().unwrap();
    let mut app = create_app_with_script(&directory.path().join("bot"));
    let path = app.resource::<EditorBuffer>().strategy_name.clone();
    assert_eq!(Path::new(&path), directory.path().join("bot.rhai"));

    assert_eq!(run_one_second(app.type_text(r#""up""#)).first_bot().heading, Direction::Up);
    assert_eq!(fs::read_to_string(&path).unwrap(), r#""up""#);
}

#[test]
fn script_error_has_a_line_number_and_clears_after_a_fix() {
    let directory = tempdir().unwrap();
    let mut app = create_app_with_script(&directory.path().join("bot.rhai"));
    let name = app.resource::<EditorBuffer>().strategy_name.clone();
    run_one_second(app.type_text("\n\nundefined_name"));
    assert_mentions(app.resource::<ScriptWatcher>().get_error(&name).unwrap(), &["line 3", "undefined_name"]);

    run_one_second(app.type_text(r#""right""#));
    assert_eq!(app.resource::<ScriptWatcher>().get_error(&name), None);
}

#[test]
fn quit_saves_the_buffer() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("bot.rhai");
    create_app_with_script(&path).type_text(r#""left""#).send_action(Action::Quit);
    assert_eq!(fs::read_to_string(&path).unwrap(), r#""left""#);
}

#[test]
fn new_script_does_not_overwrite_an_existing_file() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("bot.rhai");
    let mut app = create_app_with_script(&path);
    app.send_action(Action::CreateScript(Team::Defender, path.clone(), String::new()));
    assert_mentions(&app.take_error().unwrap(), &["already"]);
    assert_eq!(fs::read_to_string(&path).unwrap(), r#""right""#);
}

#[test]
fn external_change_is_loaded_and_its_line_endings_are_preserved() {
    let directory = tempdir().unwrap();
    let mut app = create_app_with_script(&directory.path().join("bot.rhai"));
    let path = write_file(directory.path(), "bot.rhai", "// external\r\n\"down\"");
    assert_eq!(run_one_second(&mut app).resource::<EditorBuffer>().text, "// external\n\"down\"");

    run_one_second(app.type_text("// typed\n\"up\""));
    assert_eq!(fs::read_to_string(&path).unwrap(), "// typed\r\n\"up\"");
}

#[test]
fn conflict_blocks_saving_until_a_version_is_chosen() {
    const FILE_TEXT: &str = r#""left""#;
    const BUFFER_TEXT: &str = r#""stay""#;
    for (keep_buffer, expected_text) in [(false, FILE_TEXT), (true, BUFFER_TEXT)] {
        let directory = tempdir().unwrap();
        let path = directory.path().join("bot.rhai");
        let mut app = create_app_with_script(&path);
        fs::write(&path, FILE_TEXT).unwrap();
        run_one_second(app.type_text(BUFFER_TEXT)).send_action(Action::EditScript(None));
        assert_eq!(app.resource::<EditorBuffer>().get_save_status(), SaveStatus::Conflict);
        assert_eq!(fs::read_to_string(&path).unwrap(), FILE_TEXT);

        app.send_action(Action::ResolveScriptConflict { keep_buffer });
        assert_eq!(app.resource::<EditorBuffer>().text, expected_text);
        assert_eq!(fs::read_to_string(&path).unwrap(), expected_text);
    }
}

#[test]
fn match_plays_the_editors_text_during_a_conflict_and_the_file_once_it_is_chosen() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("bot.rhai");
    let mut app = create_app_with_script(&path);
    fs::write(&path, r#""down""#).unwrap();
    assert_eq!(run_one_second(app.type_text(r#""up""#)).first_bot().heading, Direction::Up);

    app.send_action(Action::ResolveScriptConflict { keep_buffer: false });
    assert_eq!(run_one_second(&mut app).first_bot().heading, Direction::Down);
}

#[test]
fn deleted_file_is_reported_and_is_restored_on_request() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("bot.rhai");
    let mut app = create_app_with_script(&path);
    fs::remove_file(&path).unwrap();
    assert_eq!(run_one_second(&mut app).resource::<EditorBuffer>().get_save_status(), SaveStatus::Deleted);
    assert!(!path.exists());

    app.send_action(Action::ResolveScriptConflict { keep_buffer: true });
    assert_eq!(app.resource::<EditorBuffer>().get_save_status(), SaveStatus::Saved);
    assert_eq!(fs::read_to_string(&path).unwrap(), r#""right""#);
}

#[test]
fn deleted_script_reopens_with_its_newest_text_even_if_that_has_an_error() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("bot.rhai");
    let mut app = create_app_with_script(&path);
    run_one_second(app.type_text("let unfinished ="));
    fs::remove_file(&path).unwrap();
    run_one_second(&mut app).send_action(Action::EditScript(None));
    assert!(app.resource::<ScriptWatcher>().is_recoverable(path.to_str().unwrap()));

    app.send_action(Action::EditScript(Some(path)));
    assert_eq!(app.resource::<EditorBuffer>().text, "let unfinished =");
}

#[test]
fn script_that_undo_brings_back_after_its_deletion_opens_in_the_editor() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("bot.rhai");
    let mut app = create_app_with_script(&path);
    app.apply_edit(Edit::SetStrategy(Team::Attacker, "null".into())).send_action(Action::DeleteScript);
    assert!(!path.exists());
    assert!(!run_one_second(&mut app).resource::<ScriptWatcher>().is_recoverable(path.to_str().unwrap()));

    app.send_action(Action::Undo);
    assert_eq!(app.scenario().scripts(), [path.to_str().unwrap()]);
    app.send_action(Action::EditScript(Some(path)));
    assert_eq!(app.resource::<EditorBuffer>().text, r#""right""#);
    assert_eq!(app.resource::<EditorBuffer>().get_save_status(), SaveStatus::Deleted);
}

#[test]
fn text_that_cannot_be_saved_blocks_closing_until_it_is_dropped() {
    let directory = tempdir().unwrap();
    let mut app = create_app_with_script(&directory.path().join("bot.rhai"));
    directory.close().unwrap();
    app.type_text(r#""up""#).send_action(Action::EditScript(None));
    assert_mentions(&app.take_error().unwrap(), &["not saved", "bot.rhai"]);
    assert!(matches!(app.resource::<EditorBuffer>().get_save_status(), SaveStatus::Failed(_)));

    app.send_action(Action::ResolveScriptConflict { keep_buffer: false });
    assert!(!app.world().contains_resource::<EditorBuffer>());
}
