//! Files that are uploaded to the web page, where an upload replaces any file of the same name.

use std::{fs, path::PathBuf};

use tempfile::{TempDir, tempdir};

use super::{
    common::{assert_mentions, write_file},
    test_app::TestApp,
};
use crate::workbench::{Action, Prompt};

const FIRST_TEXT: &str = "version = 1 # first\nmap = 'A...D'\n";
const SECOND_TEXT: &str = "version = 1 # second\nmap = 'A.....D'\n";

/// Uploads `text` as `level.toml`, and returns the file's path.
fn upload_file(app: &mut TestApp, directory: &TempDir, text: &str) -> PathBuf {
    let path = PathBuf::from(write_file(directory.path(), "level.toml", text));
    app.send_action(Action::OpenUpload(path.clone()));
    path
}

fn create_app() -> TestApp {
    TestApp::from_map("A..D", "null", "null")
}

fn get_map_width(app: &TestApp) -> i32 {
    app.scenario().map.size().width()
}

#[test]
fn upload_with_the_name_of_the_open_file_opens_after_the_save() {
    let directory = tempdir().unwrap();
    let mut app = create_app();
    upload_file(&mut app, &directory, FIRST_TEXT);
    let path = upload_file(app.paint_wall(2, 0), &directory, SECOND_TEXT);
    assert_eq!(app.prompt(), Prompt::SaveChanges);

    assert_eq!(app.send_action(Action::Save).prompt(), Prompt::None);
    assert_mentions(&fs::read_to_string(&path).unwrap(), &["A.#.D", "# first"]);
    assert_eq!(get_map_width(app.run_frames(5, 200)), 7);
    assert!(!app.document().has_unsaved_changes());

    app.paint_wall(2, 0).send_action(Action::Save);
    assert_mentions(&fs::read_to_string(&path).unwrap(), &["A.#...D", "# second"]);
}

#[test]
fn upload_opens_after_a_first_save_under_its_name() {
    let directory = tempdir().unwrap();
    let mut app = create_app();
    let path = upload_file(app.paint_wall(2, 0), &directory, SECOND_TEXT);
    app.send_action(Action::Save).send_action(Action::SaveAs(path.clone()));
    assert_mentions(&fs::read_to_string(path).unwrap(), &["A.#D"]);
    assert_eq!(get_map_width(&app), 7);
}

#[test]
fn cancelled_or_invalid_upload_is_not_an_external_change() {
    for text in [SECOND_TEXT, "version = 1\nmap = 'A?'\n"] {
        let directory = tempdir().unwrap();
        let mut app = create_app();
        app.send_action(Action::SaveAs(directory.path().join("level.toml"))).paint_wall(2, 0);
        let path = upload_file(&mut app, &directory, text);
        assert_eq!(app.send_action(Action::Cancel).run_frames(5, 200).prompt(), Prompt::None);

        assert_eq!(app.send_action(Action::Save).prompt(), Prompt::None);
        assert_mentions(&fs::read_to_string(path).unwrap(), &["A.#D"]);
    }
}

#[test]
fn uploaded_map_is_imported() {
    let directory = tempdir().unwrap();
    let mut app = create_app();
    app.send_action(Action::OpenUpload(write_file(directory.path(), "hall.txt", "A.#..D").into()));
    assert_eq!(get_map_width(&app), 6);
    assert!(app.document().import_report().is_some());
}
