//! The script editor.

use std::{fs, path::PathBuf, time::Duration};

use bevy_egui::egui::{Event, Key, Modifiers, accesskit::Role};
use tempfile::TempDir;

use super::harness::TestWindow;
use crate::{
    map::{Direction, Team},
    sim::Simulation,
    workbench::{Action, Edit, EditorBuffer},
};

/// Longer than the editor's save delay plus the interval at which scripts are reloaded.
const SAVE_AND_RELOAD_TIME: Duration = Duration::from_secs(2);

/// A window whose editor has the keyboard focus and shows the defenders' script.
struct EditorFixture {
    window: TestWindow,
    script_path: PathBuf,
    _directory: TempDir,
}

impl EditorFixture {
    fn new(source: &str) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let script_path = directory.path().join("bot.rhai");
        fs::write(&script_path, source).unwrap();
        let mut window = TestWindow::with_room();
        window.send_action(Action::UseScript(Team::Defender, script_path.clone()));
        window.click("Script");
        window.focus_input(Role::MultilineTextInput);
        Self { window, script_path, _directory: directory }
    }

    fn buffer_text(&self) -> &str {
        &self.window.world().resource::<EditorBuffer>().text
    }

    /// Delivers all of `events` in one frame, and runs enough frames for each to be applied.
    fn send_in_one_frame(&mut self, events: Vec<Event>) {
        let frame_count = events.len();
        self.window.harness.input_mut().events.extend(events);
        self.window.harness.run_steps(frame_count);
    }
}

fn create_key_press(modifiers: Modifiers, key: Key) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
}

/// The events of typing `text` one key at a time.
fn create_keystrokes(text: &str) -> Vec<Event> {
    let create_keystroke = |character| match character {
        '\n' => create_key_press(Modifiers::NONE, Key::Enter),
        '\t' => create_key_press(Modifiers::NONE, Key::Tab),
        _ => Event::Text(character.to_string()),
    };
    text.chars().map(create_keystroke).collect()
}

#[test]
fn script_button_lists_the_samples_if_no_team_has_a_script() {
    let mut window = TestWindow::with_room();
    window.click("Script");
    window.click("starter");
    window.assert_text("Name your script");
}

#[test]
fn close_button_closes_the_editor() {
    let mut editor = EditorFixture::new("\"stay\"");
    editor.window.assert_text("Plays the");
    editor.window.click("Close");
    editor.window.assert_no_text("Plays the");
}

#[test]
fn typed_script_is_saved_and_controls_the_bot() {
    let mut editor = EditorFixture::new("\"stay\"");
    editor.window.replace_text("\"up\"");
    editor.window.assert_text("Typing…");
    editor.window.advance_time(SAVE_AND_RELOAD_TIME);
    editor.window.assert_text("Saved to ");
    assert_eq!(fs::read_to_string(&editor.script_path).unwrap(), "\"up\"");

    editor.window.run_ticks(1);
    assert_eq!(editor.window.world().roster().team(Team::Defender)[0].heading, Direction::Up);
}

#[test]
fn syntax_error_is_shown_with_its_line_number() {
    let mut editor = EditorFixture::new("\"stay\"");
    editor.window.replace_text("let x = 1;\nlet = 2;");
    editor.window.advance_time(SAVE_AND_RELOAD_TIME);
    editor.window.assert_text("Line 2: ");
    editor.window.assert_text("The last good version plays on.");
}

#[test]
fn save_conflict_is_resolved_by_loading_the_file() {
    let mut editor = EditorFixture::new("\"stay\"");
    editor.window.replace_text("\"up\"");
    fs::write(&editor.script_path, "\"right\"").unwrap();
    editor.window.advance_time(SAVE_AND_RELOAD_TIME);
    editor.window.assert_text("Not saved.");
    editor.window.click("Load the file, and drop mine");
    assert_eq!(editor.buffer_text(), "\"right\"");
}

#[test]
fn team_button_assigns_the_script_to_that_team() {
    let mut editor = EditorFixture::new("\"stay\"");
    editor.window.click("attackers");
    assert!(editor.window.find_running_strategy(Team::Attacker).ends_with("bot.rhai"));
}

#[test]
fn enter_after_an_opening_brace_indents_the_new_line() {
    let mut editor = EditorFixture::new("\"stay\"");
    editor.window.replace_text("    if true {");
    editor.window.press_key(Key::Enter);
    assert_eq!(editor.buffer_text(), "    if true {\n        ");
}

#[test]
fn tab_indents_the_selected_lines_and_shift_tab_unindents_them() {
    let mut editor = EditorFixture::new("// é\n\"stay\"");
    editor.window.press_shortcut(Modifiers::COMMAND, Key::A);
    editor.window.press_key(Key::Tab);
    assert_eq!(editor.buffer_text(), "    // é\n    \"stay\"");
    editor.window.press_shortcut(Modifiers::SHIFT, Key::Tab);
    assert_eq!(editor.buffer_text(), "// é\n\"stay\"");
}

#[test]
fn clicking_a_search_result_in_the_api_reference_inserts_it() {
    let mut editor = EditorFixture::new("");
    editor.window.click("API");
    editor.window.focus_input(Role::TextInput);
    editor.window.type_text("no_such_function");
    editor.window.assert_text("Nothing has those words.");
    editor.window.replace_text("NEAREST_OPPONENT");
    editor.window.click_text("me.nearest_opponent()");
    assert_eq!(editor.buffer_text(), "me.nearest_opponent()");
}

#[test]
fn typed_blocks_are_indented_whether_or_not_the_keys_share_a_frame() {
    for (keys, expected) in [
        (
            "if a {\nif é {\nb\n} else {\nc\n}\n}\nd",
            "if a {\n    if é {\n        b\n    } else {\n        c\n    }\n}\nd",
        ),
        ("if a { // {{\nb(\"}\", '{')\n}", "if a { // {{\n    b(\"}\", '{')\n}"),
        ("\tif a { b }\nc", "    if a { b }\n    c"),
        ("\t}", "    }"),
    ] {
        let mut editor = EditorFixture::new("");
        editor.send_in_one_frame(create_keystrokes(keys));
        assert_eq!(editor.buffer_text(), expected);

        editor.window.press_shortcut(Modifiers::COMMAND, Key::A);
        editor.window.press_key(Key::Backspace);
        for keystroke in create_keystrokes(keys) {
            editor.send_in_one_frame(vec![keystroke]);
        }
        assert_eq!(editor.buffer_text(), expected);
    }
}

#[test]
fn undo_and_redo_skip_cursor_movements() {
    let mut editor = EditorFixture::new("1");
    editor.window.type_text("2");
    editor.window.press_key(Key::Home);
    editor.window.type_text("3");
    for (key, expected) in [(Key::Z, "12"), (Key::Z, "1"), (Key::Z, "1"), (Key::Y, "12"), (Key::Y, "312")] {
        for movement in [Key::End, Key::ArrowLeft] {
            editor.window.press_key(movement);
            // Longer than the second after which egui's own history records a cursor position.
            editor.window.harness.run_steps(65);
        }
        editor.window.press_shortcut(Modifiers::COMMAND, key);
        assert_eq!(editor.buffer_text(), expected);
    }
}

#[test]
fn commands_apply_in_order_with_the_other_keys_of_their_frame() {
    let mut editor = EditorFixture::new("// a");
    editor.send_in_one_frame(vec![
        Event::Text("mistake".into()),
        create_key_press(Modifiers::COMMAND, Key::Z),
        Event::Text("b".into()),
        create_key_press(Modifiers::COMMAND, Key::A),
        create_key_press(Modifiers::NONE, Key::Tab),
        create_key_press(Modifiers::NONE, Key::End),
        Event::Text("c".into()),
        create_key_press(Modifiers::NONE, Key::Escape),
    ]);
    assert_eq!(editor.buffer_text(), "    // abc");
    editor.window.type_text("unfocused");
    assert_eq!(editor.buffer_text(), "    // abc");
}

#[test]
fn undo_restores_the_text_that_an_external_change_replaced() {
    let mut editor = EditorFixture::new("\"stay\"");
    fs::write(&editor.script_path, "\"up\"").unwrap();
    editor.window.advance_time(SAVE_AND_RELOAD_TIME);
    assert_eq!(editor.buffer_text(), "\"up\"");
    editor.window.press_shortcut(Modifiers::COMMAND, Key::Z);
    assert_eq!(editor.buffer_text(), "\"stay\"");
}

#[test]
fn find_steps_through_the_matches_and_escape_selects_the_current_one() {
    let mut editor = EditorFixture::new("// é prey\n// Prey\n// PREY");
    editor.window.press_shortcut(Modifiers::CTRL, Key::Home);
    let mut events = vec![create_key_press(Modifiers::COMMAND, Key::F)];
    events.extend(create_keystrokes("prey"));
    editor.send_in_one_frame(events);
    editor.window.assert_text("1 of 3");
    editor.window.press_shortcut(Modifiers::SHIFT, Key::Enter);
    editor.window.assert_text("3 of 3");
    editor.window.press_key(Key::Enter);
    editor.window.press_key(Key::Enter);
    editor.window.assert_text("2 of 3");

    editor.window.press_key(Key::Escape);
    editor.window.assert_no_text("2 of 3");
    editor.window.type_text("found");
    assert_eq!(editor.buffer_text(), "// é prey\n// found\n// PREY");

    editor.window.press_shortcut(Modifiers::COMMAND, Key::F);
    editor.window.type_text("absent");
    editor.window.assert_text("No match");
}

#[test]
fn script_button_lists_a_script_that_no_team_plays() {
    let mut editor = EditorFixture::new("\"stay\"");
    editor.window.send_action(Action::Edit(Edit::SetStrategy(Team::Defender, "null".into())));
    editor.window.click("Close");
    editor.window.click("Script");
    editor.window.click("bot.rhai");
    assert_eq!(editor.buffer_text(), "\"stay\"");
}

#[test]
fn deleted_script_is_not_called_saved_and_can_be_saved_again() {
    let mut editor = EditorFixture::new("\"stay\"");
    fs::remove_file(&editor.script_path).unwrap();
    editor.window.advance_time(SAVE_AND_RELOAD_TIME);
    editor.window.assert_no_text("Saved to");
    editor.window.assert_text("has been deleted");
    editor.window.click("Save it again");
    assert_eq!(fs::read_to_string(&editor.script_path).unwrap(), "\"stay\"");
}
