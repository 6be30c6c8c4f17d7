//! The keys that the script editor handles itself, and their order relative to those that `TextEdit` handles.
//!
//! `TextEdit` applies all of a frame's events in one call, so a command can run only before or after them. A
//! command that follows other keys is therefore deferred to the next frame, with every key after it.

use std::mem;

use bevy_egui::egui::{Context, Event, Key, Modifiers};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum KeyCommand {
    Undo,
    Redo,
    Find,
    Indent,
    Unindent,
    Escape,
}

impl KeyCommand {
    fn from_event(event: &Event) -> Option<Self> {
        let &Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
        // Ctrl+Alt is AltGr on Windows.
        let is_shortcut = modifiers.command && !modifiers.alt;
        match key {
            Key::Z if is_shortcut && modifiers.shift => Some(Self::Redo),
            Key::Z if is_shortcut => Some(Self::Undo),
            Key::Y if is_shortcut => Some(Self::Redo),
            Key::F if is_shortcut => Some(Self::Find),
            Key::Tab if modifiers.is_none() => Some(Self::Indent),
            Key::Tab if modifiers == Modifiers::SHIFT => Some(Self::Unindent),
            Key::Escape => Some(Self::Escape),
            _ => None,
        }
    }
}

/// The keyboard events that wait for the next frame.
#[derive(Default)]
pub(super) struct DeferredKeys(Vec<Event>);

impl DeferredKeys {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Puts the deferred events before this frame's events.
    pub(super) fn restore_events(&mut self, context: &Context) {
        context.input_mut(|input| {
            input.events.splice(0..0, self.0.drain(..));
        });
    }

    /// Defers this frame's first command, and all keyboard events after it.
    pub(super) fn defer_from_first_command(&mut self, context: &Context) {
        let is_command = |event: &Event| KeyCommand::from_event(event).is_some();
        if let Some(index) = context.input(|input| input.events.iter().position(is_command)) {
            self.defer_from_index(context, index);
        }
    }

    /// Defers the keyboard events of this frame that are at `start_index` or later.
    pub(super) fn defer_from_index(&mut self, context: &Context, start_index: usize) {
        context.input_mut(|input| {
            for (index, event) in mem::take(&mut input.events).into_iter().enumerate() {
                if index >= start_index && is_keyboard_input(&event) {
                    self.0.push(event);
                } else {
                    input.events.push(event);
                }
            }
        });
        context.request_repaint();
    }
}

/// Removes and returns this frame's first keyboard event, if it is a command.
pub(super) fn take_leading_command(context: &Context) -> Option<KeyCommand> {
    context.input_mut(|input| {
        let index = input.events.iter().position(is_keyboard_input)?;
        let command = KeyCommand::from_event(&input.events[index])?;
        input.events.remove(index);
        Some(command)
    })
}

fn is_keyboard_input(event: &Event) -> bool {
    matches!(
        event,
        Event::Key { pressed: true, .. }
            | Event::Text(_)
            | Event::Ime(_)
            | Event::Cut
            | Event::Copy
            | Event::Paste(_)
    )
}
