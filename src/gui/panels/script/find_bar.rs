//! The script editor's search: a bar with the query, and the matches that the text area highlights.

use std::ops::Range;

use bevy_egui::egui::{
    Align, Context, Id, Key, Layout, Modifiers, TextEdit, Ui,
    text::{CCursor, CCursorRange},
};

use crate::gui::theme;

const QUERY_FIELD_ID: &str = "find in script";

/// An open search.
#[derive(Default)]
pub(super) struct FindBar {
    query: String,
    /// The current match is the first one at or after this byte index, wrapping to the start of the text.
    start_byte: usize,
    /// Whether the text area must scroll to the current match.
    pub(super) should_scroll: bool,
    should_select_query: bool,
}

/// The occurrences of the query in a text.
#[derive(Default)]
pub(super) struct SearchMatches {
    /// Byte ranges, in ascending order and disjoint.
    pub(super) ranges: Vec<Range<usize>>,
    pub(super) current_index: usize,
}

impl SearchMatches {
    /// The current match as a selection in `text`, the text that was searched.
    pub(super) fn to_selection(&self, text: &str) -> Option<CCursorRange> {
        let range = self.ranges.get(self.current_index)?;
        let to_cursor = |byte_index: usize| CCursor::new(text[..byte_index].chars().count());
        Some(CCursorRange::two(to_cursor(range.start), to_cursor(range.end)))
    }
}

impl FindBar {
    /// Focuses the query field, and searches from `start_byte`. A `selected_text` of one line becomes the query.
    pub(super) fn begin_search(&mut self, context: &Context, selected_text: &str, start_byte: usize) {
        if !selected_text.is_empty() && !selected_text.contains('\n') {
            self.query = selected_text.to_owned();
        }
        self.start_byte = start_byte;
        self.should_select_query = true;
        context.request_repaint();
    }

    /// Finds the query in `text`, ignoring ASCII case.
    pub(super) fn find_matches(&self, text: &str) -> SearchMatches {
        if self.query.is_empty() {
            return SearchMatches::default();
        }
        let mut ranges = Vec::new();
        for (start, matched) in text.to_ascii_lowercase().match_indices(&self.query.to_ascii_lowercase()) {
            ranges.push(start..start + matched.len());
        }
        let current_index = ranges.iter().position(|range| range.start >= self.start_byte).unwrap_or(0);
        SearchMatches { ranges, current_index }
    }

    /// Draws the bar for a search in `text`. Returns false if the user has closed the bar.
    pub(super) fn show(&mut self, ui: &mut Ui, text: &str) -> bool {
        let field_id = Id::new(QUERY_FIELD_ID);
        if self.should_select_query {
            self.should_select_query = false;
            self.select_query(ui.ctx(), field_id);
        }
        // egui removes the focus on Escape before any widget is drawn.
        let had_focus =
            ui.memory(|memory| memory.has_focus(field_id) || memory.had_focus_last_frame(field_id));
        let was_pressed =
            |modifiers, key| had_focus && ui.input_mut(|input| input.consume_key(modifiers, key));
        let mut is_closed = was_pressed(Modifiers::NONE, Key::Escape);
        // Shift+Enter is consumed first, because the pattern without modifiers also matches it.
        let mut goes_back = was_pressed(Modifiers::SHIFT, Key::Enter);
        let mut goes_forward = was_pressed(Modifiers::NONE, Key::Enter);

        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                is_closed |= ui.button("Done").on_hover_text("Esc").clicked();
                goes_forward |= ui.button("Next").on_hover_text("Enter").clicked();
                goes_back |= ui.button("Previous").on_hover_text("Shift+Enter").clicked();
                ui.colored_label(theme::SECONDARY_TEXT, self.format_position(text));
                let field = TextEdit::singleline(&mut self.query)
                    .id(field_id)
                    .hint_text("Find")
                    .desired_width(f32::INFINITY);
                self.should_scroll |= ui.add(field).changed();
            });
        });
        if goes_forward || goes_back {
            self.select_adjacent_match(text, goes_back);
        }
        !is_closed
    }

    fn select_query(&self, context: &Context, field_id: Id) {
        let mut state = TextEdit::load_state(context, field_id).unwrap_or_default();
        let selection = CCursorRange::two(CCursor::new(0), CCursor::new(self.query.chars().count()));
        state.cursor.set_char_range(Some(selection));
        state.store(context, field_id);
        context.memory_mut(|memory| memory.request_focus(field_id));
    }

    fn select_adjacent_match(&mut self, text: &str, goes_back: bool) {
        let SearchMatches { ranges, current_index } = self.find_matches(text);
        if ranges.is_empty() {
            return;
        }
        let offset = if goes_back { ranges.len() - 1 } else { 1 };
        self.start_byte = ranges[(current_index + offset) % ranges.len()].start;
        self.should_scroll = true;
    }

    fn format_position(&self, text: &str) -> String {
        let SearchMatches { ranges, current_index } = self.find_matches(text);
        if self.query.is_empty() {
            String::new()
        } else if ranges.is_empty() {
            "No match".to_owned()
        } else {
            format!("{} of {}", current_index + 1, ranges.len())
        }
    }
}
