//! Translates Bevy's keyboard input to egui events, replacing bevy_egui's system, which has these faults.
//!
//! - bevy_egui gives every key event the modifiers that are down at the end of the frame. In a slow frame,
//!   Ctrl+Z followed by S can become a plain Z, or Ctrl+S.
//! - bevy_egui can report a press of `?` and a release of `/`. egui then treats the next `?` as a key repeat.
//! - macOS sends a browser no release for a key that is pressed with Cmd, so the next press would be a repeat.
//! - bevy_egui reads input method events separately, so a dead key's text can overtake earlier keys.

use std::collections::HashMap;

use bevy::{
    input::keyboard::{Key, KeyboardFocusLost, KeyboardInput},
    prelude::*,
    window::WindowEvent,
};
use bevy_egui::{
    EguiClipboard, EguiGlobalSettings, EguiInput, EguiPreUpdateSet,
    egui::{self, Event, ImeEvent},
    helpers::{bevy_to_egui_key, bevy_to_egui_physical_key},
    input::ModifierKeysState,
};

use crate::platform;

pub(crate) fn plugin(app: &mut App) {
    let mut settings = app.world_mut().resource_mut::<EguiGlobalSettings>();
    settings.input_system_settings.run_write_keyboard_input_messages_system = false;
    settings.input_system_settings.run_write_ime_messages_system = false;
    app.add_systems(
        PreUpdate,
        forward_keyboard_input.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass),
    );
}

fn forward_keyboard_input(
    mut window_events: MessageReader<WindowEvent>,
    mut focus_losses: MessageReader<KeyboardFocusLost>,
    mut egui_input: Single<&mut EguiInput>,
    mut clipboard: ResMut<EguiClipboard>,
    mut keyboard: Local<KeyboardState>,
) {
    for window_event in window_events.read() {
        match window_event {
            WindowEvent::KeyboardInput(input) => {
                keyboard.translate_input(
                    input,
                    &mut || read_clipboard(&mut clipboard),
                    &mut egui_input.events,
                );
            }
            WindowEvent::Ime(ime) => egui_input.events.extend(translate_ime(ime).map(Event::Ime)),
            _ => {}
        }
    }
    if focus_losses.read().count() > 0 {
        *keyboard = default();
    }
}

fn translate_ime(ime: &Ime) -> Option<ImeEvent> {
    match ime {
        Ime::Preedit { value, cursor, .. } => {
            // winit's cursor is in bytes, and egui's is in characters.
            let to_char_index =
                |byte_index| value.get(..byte_index).map_or(0, |text: &str| text.chars().count());
            let active_range_chars = cursor.map(|(start, end)| to_char_index(start)..to_char_index(end));
            Some(ImeEvent::Preedit { text: value.clone(), active_range_chars })
        }
        Ime::Commit { value, .. } => Some(ImeEvent::Commit(value.clone())),
        Ime::Enabled { .. } | Ime::Disabled { .. } => None,
    }
}

#[cfg(not(target_family = "wasm"))]
fn read_clipboard(clipboard: &mut EguiClipboard) -> Option<String> {
    clipboard.get_text()
}

/// A page can read the clipboard only in a paste event, which `web/clipboard.js` reports as [`Key::Paste`].
#[cfg(target_family = "wasm")]
fn read_clipboard(_clipboard: &mut EguiClipboard) -> Option<String> {
    platform::page::take_pasted_text()
}

#[derive(Default)]
struct KeyboardState {
    modifiers: ModifierKeysState,
    /// For each physical key that is down, the logical key that was reported when it was pressed.
    pressed_keys: HashMap<KeyCode, egui::Key>,
}

impl KeyboardState {
    /// Appends the egui events for `input` to `events`.
    fn translate_input(
        &mut self,
        input: &KeyboardInput,
        read_clipboard: &mut dyn FnMut() -> Option<String>,
        events: &mut Vec<Event>,
    ) {
        let is_pressed = input.state.is_pressed();
        match &input.logical_key {
            Key::Shift => self.modifiers.shift = is_pressed,
            Key::Control => self.modifiers.ctrl = is_pressed,
            Key::Alt => self.modifiers.alt = is_pressed,
            Key::Super | Key::Meta => self.modifiers.win = is_pressed,
            // A browser on Windows reports a press of Ctrl before AltGr, which would suppress the typed text.
            Key::AltGraph if is_pressed => self.modifiers.ctrl = false,
            Key::Copy if is_pressed => events.push(Event::Copy),
            Key::Cut if is_pressed => events.push(Event::Cut),
            Key::Paste if is_pressed => events.extend(read_clipboard().map(Event::Paste)),
            _ => events.extend(self.create_text_event(input)),
        }

        let physical_key = bevy_to_egui_physical_key(&input.key_code);
        let modifiers = self.modifiers.to_egui_modifiers();
        let create_key_event =
            |key, pressed| Event::Key { key, physical_key, pressed, repeat: false, modifiers };
        // A new press of a key that is still down means that its release was not reported.
        if is_pressed
            && !input.repeat
            && let Some(stuck_key) = self.pressed_keys.remove(&input.key_code)
        {
            events.push(create_key_event(stuck_key, false));
        }

        let Some(key) = self.resolve_logical_key(input) else { return };
        events.push(create_key_event(key, is_pressed));
        // On the web, the browser turns these shortcuts into the keys Copy, Cut and Paste.
        if is_pressed && modifiers.command && !platform::IS_BROWSER {
            events.extend(create_clipboard_event(key, read_clipboard));
        }
    }

    /// Uses `input.text` rather than the logical key, because the two differ after a dead key.
    fn create_text_event(&self, input: &KeyboardInput) -> Option<Event> {
        let text = input.text.as_ref()?;
        let is_typed = input.state.is_pressed()
            && self.modifiers.text_input_is_allowed()
            && !text.contains(char::is_control);
        is_typed.then(|| Event::Text(text.to_string()))
    }

    /// Returns the logical key of `input`. A repeat or a release has the same logical key as the initial press.
    fn resolve_logical_key(&mut self, input: &KeyboardInput) -> Option<egui::Key> {
        let key = self
            .pressed_keys
            .remove(&input.key_code)
            .or(bevy_to_egui_key(&input.logical_key))
            .or(bevy_to_egui_physical_key(&input.key_code))?;
        if input.state.is_pressed() {
            self.pressed_keys.insert(input.key_code, key);
        }
        Some(key)
    }
}

/// Returns the event for `key` when it is pressed with Ctrl or Cmd.
fn create_clipboard_event(
    key: egui::Key,
    read_clipboard: &mut dyn FnMut() -> Option<String>,
) -> Option<Event> {
    match key {
        egui::Key::C => Some(Event::Copy),
        egui::Key::X => Some(Event::Cut),
        egui::Key::V => read_clipboard().map(Event::Paste),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use bevy::input::ButtonState;

    use super::*;

    fn create_press(key_code: KeyCode, logical_key: Key) -> KeyboardInput {
        let text = match &logical_key {
            Key::Character(text) => Some(text.clone()),
            _ => None,
        };
        let state = ButtonState::Pressed;
        KeyboardInput { key_code, logical_key, state, text, repeat: false, window: Entity::PLACEHOLDER }
    }

    /// The events that widgets see after egui has marked the key repeats among `inputs`.
    fn deliver_inputs(inputs: &[KeyboardInput]) -> Vec<Event> {
        let mut keyboard = KeyboardState::default();
        let mut raw_input = egui::RawInput::default();
        for input in inputs {
            keyboard.translate_input(input, &mut || None, &mut raw_input.events);
        }
        egui::InputState::default().begin_pass(raw_input, false, 1.0, default()).events
    }

    fn collect_text(events: &[Event]) -> String {
        let mut typed_text = String::new();
        for event in events {
            if let Event::Text(text) = event {
                typed_text += text;
            }
        }
        typed_text
    }

    #[test]
    fn second_press_without_a_release_is_not_a_repeat() {
        let press = create_press(KeyCode::KeyS, Key::Character("s".into()));
        let auto_repeat = KeyboardInput { repeat: true, ..press.clone() };
        let mut repeat_flags = Vec::new();
        for event in deliver_inputs(&[press.clone(), press, auto_repeat]) {
            if let Event::Key { pressed: true, repeat, .. } = event {
                repeat_flags.push(repeat);
            }
        }
        assert_eq!(repeat_flags, [false, false, true]);
    }

    #[test]
    fn dead_key_then_space_types_the_composed_text() {
        let dead_key = create_press(KeyCode::Equal, Key::Dead(Some('`')));
        let space = KeyboardInput { text: Some("`".into()), ..create_press(KeyCode::Space, Key::Space) };
        assert_eq!(collect_text(&deliver_inputs(&[dead_key, space])), "`");
    }

    #[test]
    fn alt_graph_after_a_synthetic_control_press_types_text() {
        let inputs = [
            create_press(KeyCode::ControlLeft, Key::Control),
            create_press(KeyCode::AltRight, Key::AltGraph),
            create_press(KeyCode::Digit7, Key::Character("{".into())),
        ];
        assert_eq!(collect_text(&deliver_inputs(&inputs)), "{");
    }
}
