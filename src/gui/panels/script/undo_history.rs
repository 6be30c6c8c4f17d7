//! The script editor's undo history. egui's own history also records cursor movements as undo steps.

use std::{collections::VecDeque, mem};

use bevy_egui::egui::text::CCursorRange;

const MAX_UNDO_COUNT: usize = 200;

/// Edits on one line that are less than this many seconds apart form one undo step.
const GROUPING_SECONDS: f64 = 1.0;

/// A version of the text, with its selection.
pub(super) struct TextSnapshot {
    pub(super) text: String,
    pub(super) selection: Option<CCursorRange>,
}

pub(super) struct UndoHistory {
    /// The versions before `current`, with the newest last.
    undo_stack: VecDeque<TextSnapshot>,
    redo_stack: Vec<TextSnapshot>,
    current: TextSnapshot,
    /// The time in seconds until which another edit joins the newest undo step.
    group_deadline: Option<f64>,
}

impl UndoHistory {
    pub(super) fn new(text: &str) -> Self {
        Self {
            undo_stack: VecDeque::new(),
            redo_stack: Vec::new(),
            current: TextSnapshot { text: text.to_owned(), selection: None },
            group_deadline: None,
        }
    }

    pub(super) fn get_current_text(&self) -> &str {
        &self.current.text
    }

    /// Records the state at `time`, in seconds. A change of only `selection` ends the newest undo step.
    pub(super) fn record_state(&mut self, text: &str, selection: Option<CCursorRange>, time: f64) {
        if text == self.current.text {
            if selection != self.current.selection {
                self.current.selection = selection;
                self.end_step();
            }
            return;
        }

        let previous = mem::replace(&mut self.current, TextSnapshot { text: text.to_owned(), selection });
        let has_same_line_count = previous.text.matches('\n').count() == text.matches('\n').count();
        let joins_step = has_same_line_count && self.group_deadline.is_some_and(|deadline| time < deadline);
        if !joins_step {
            if self.undo_stack.len() == MAX_UNDO_COUNT {
                self.undo_stack.pop_front();
            }
            self.undo_stack.push_back(previous);
        }
        self.redo_stack.clear();
        self.group_deadline = Some(time + GROUPING_SECONDS);
    }

    /// Makes the next edit start a new undo step.
    pub(super) fn end_step(&mut self) {
        self.group_deadline = None;
    }

    /// Returns the version before the newest undo step, if there is one.
    pub(super) fn undo_step(&mut self) -> Option<&TextSnapshot> {
        let snapshot = self.undo_stack.pop_back()?;
        self.redo_stack.push(mem::replace(&mut self.current, snapshot));
        self.end_step();
        Some(&self.current)
    }

    /// Returns the version after the step that was last undone, if there is one.
    pub(super) fn redo_step(&mut self) -> Option<&TextSnapshot> {
        let snapshot = self.redo_stack.pop()?;
        self.undo_stack.push_back(mem::replace(&mut self.current, snapshot));
        self.end_step();
        Some(&self.current)
    }
}
