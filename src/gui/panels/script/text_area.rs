//! The script editor's text area, with line numbers, undo, search and a highlight on the error line.

use std::collections::HashMap;

use bevy_egui::egui::{
    self, Align2, Context, EventFilter, Id, Key, Modifiers, Rect, TextBuffer, TextEdit, Ui, pos2,
    text::{CCursor, CCursorRange, CharIndex},
    text_edit::TextEditOutput,
};

use super::{
    find_bar::FindBar,
    highlight::{CODE_FONT, highlight_source},
    indentation::{IndentingBuffer, shift_lines},
    key_commands::{DeferredKeys, KeyCommand, take_leading_command},
    undo_history::UndoHistory,
};
use crate::{gui::theme, workbench::EditorBuffer};

const GUTTER_WIDTH: i8 = 38;

/// Escape is among the keys that the text area keeps, so that the keys before it in a frame are not lost.
const CAPTURED_KEYS: EventFilter =
    EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };

/// The text area's state, which persists between frames.
#[derive(Default)]
pub(super) struct TextArea {
    /// The history of each script that has been open, by strategy name.
    histories: HashMap<String, UndoHistory>,
    deferred_keys: DeferredKeys,
    find_bar: Option<FindBar>,
    should_scroll_to_cursor: bool,
}

impl TextArea {
    /// Whether some keys that the user has pressed are not yet in the text.
    #[cfg(target_family = "wasm")]
    pub(super) fn has_deferred_keys(&self) -> bool {
        !self.deferred_keys.is_empty()
    }

    /// Draws the text of `buffer` for editing. `error_line_number` starts at 1.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        buffer: &mut EditorBuffer,
        error_line_number: Option<usize>,
        should_scroll_to_error: bool,
    ) {
        let id = create_text_area_id(buffer);
        if !self.deferred_keys.is_empty() {
            self.deferred_keys.restore_events(ui.ctx());
            focus_widget(ui.ctx(), id);
        }
        // The text may have changed outside the text area, as when another program saves the file.
        self.record_separate_step(ui.ctx(), buffer);
        self.show_find_bar(ui, buffer);
        if ui.memory(|memory| memory.has_focus(id)) {
            self.handle_commands(ui.ctx(), buffer);
        } else if ui.is_enabled() && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::F)) {
            self.open_find_bar(ui.ctx(), buffer);
        }

        ui.painter().rect_filled(ui.available_rect_before_wrap(), 4, theme::BACKGROUND);
        egui::ScrollArea::vertical().id_salt(id).min_scrolled_height(0.0).auto_shrink(false).show(ui, |ui| {
            let output = self.show_text_edit(ui, id, &mut buffer.text);
            let error_line_rect = show_gutter(ui, &output, error_line_number);
            if should_scroll_to_error && let Some(rect) = error_line_rect {
                ui.scroll_to_rect(rect, Some(egui::Align::Center));
            }
            if let Some(cursor) = self.take_scroll_target(ui.ctx(), buffer) {
                let rect = output.galley.pos_from_cursor(cursor).translate(output.galley_pos.to_vec2());
                ui.scroll_to_rect(rect.expand(rect.height()), None);
            }
        });
        self.record_state(ui.ctx(), buffer);
    }

    fn show_text_edit(&self, ui: &mut Ui, id: Id, text: &mut String) -> TextEditOutput {
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, wrap_width: f32| {
            let matches = self.find_bar.as_ref().map_or_default(|bar| bar.find_matches(text.as_str()));
            ui.fonts_mut(|fonts| fonts.layout_job(highlight_source(text.as_str(), &matches, wrap_width)))
        };
        let margin = egui::Margin { left: GUTTER_WIDTH, right: 10, top: 6, bottom: 6 };
        TextEdit::multiline(&mut IndentingBuffer(text))
            .id(id)
            .event_filter(CAPTURED_KEYS)
            .font(CODE_FONT)
            .layouter(&mut layouter)
            .frame(egui::Frame::new().inner_margin(margin))
            .desired_width(f32::INFINITY)
            .min_size(ui.available_size())
            .show(ui)
    }

    /// The position that a search or an undo has moved to in this frame.
    fn take_scroll_target(&mut self, context: &Context, buffer: &EditorBuffer) -> Option<CCursor> {
        if std::mem::take(&mut self.should_scroll_to_cursor) {
            return Some(get_selection(context, buffer)?.primary);
        }
        let find_bar = self.find_bar.as_mut()?;
        if !std::mem::take(&mut find_bar.should_scroll) {
            return None;
        }
        Some(find_bar.find_matches(&buffer.text).to_selection(&buffer.text)?.primary)
    }

    fn get_history(&mut self, buffer: &EditorBuffer) -> &mut UndoHistory {
        self.histories.entry(buffer.strategy_name.clone()).or_insert_with(|| UndoHistory::new(&buffer.text))
    }

    fn record_state(&mut self, context: &Context, buffer: &EditorBuffer) {
        let time = context.input(|input| input.time);
        self.get_history(buffer).record_state(&buffer.text, get_selection(context, buffer), time);
    }

    /// Records any change of the text as an undo step that no typing joins.
    fn record_separate_step(&mut self, context: &Context, buffer: &EditorBuffer) {
        if self.get_history(buffer).get_current_text() != buffer.text {
            self.get_history(buffer).end_step();
            self.record_state(context, buffer);
            self.get_history(buffer).end_step();
        }
    }

    /// Executes the commands that precede this frame's other keys, and defers any later command.
    fn handle_commands(&mut self, context: &Context, buffer: &mut EditorBuffer) {
        let id = create_text_area_id(buffer);
        while let Some(command) = take_leading_command(context) {
            match command {
                KeyCommand::Undo | KeyCommand::Redo => self.restore_version(context, buffer, command),
                KeyCommand::Indent | KeyCommand::Unindent => {
                    change_indentation(context, buffer, command == KeyCommand::Unindent);
                    self.record_separate_step(context, buffer);
                }
                KeyCommand::Escape if self.find_bar.is_some() => self.find_bar = None,
                KeyCommand::Escape => {
                    context.memory_mut(|memory| memory.surrender_focus(id));
                    return;
                }
                KeyCommand::Find => {
                    // The remaining keys are the query.
                    self.open_find_bar(context, buffer);
                    self.deferred_keys.defer_from_index(context, 0);
                    return;
                }
            }
        }
        self.deferred_keys.defer_from_first_command(context);
    }

    fn restore_version(&mut self, context: &Context, buffer: &mut EditorBuffer, command: KeyCommand) {
        let history = self.get_history(buffer);
        let snapshot = if command == KeyCommand::Undo { history.undo_step() } else { history.redo_step() };
        let Some(snapshot) = snapshot else { return };
        buffer.text.clone_from(&snapshot.text);
        set_selection(context, buffer, snapshot.selection);
        self.should_scroll_to_cursor = true;
    }

    fn open_find_bar(&mut self, context: &Context, buffer: &EditorBuffer) {
        let selected_chars = get_selection(context, buffer).unwrap_or_default().as_sorted_char_range();
        let start_byte = buffer.text.char_range(CharIndex(0)..selected_chars.start).len();
        let selected_text = buffer.text.char_range(selected_chars);
        self.find_bar.get_or_insert_default().begin_search(context, selected_text, start_byte);
    }

    /// Closing the bar selects the current match, and returns the focus to the text.
    fn show_find_bar(&mut self, ui: &mut Ui, buffer: &EditorBuffer) {
        let Some(find_bar) = &mut self.find_bar else { return };
        if find_bar.show(ui, &buffer.text) {
            return;
        }
        if let Some(selection) = find_bar.find_matches(&buffer.text).to_selection(&buffer.text) {
            set_selection(ui.ctx(), buffer, Some(selection));
        }
        self.find_bar = None;
        focus_widget(ui.ctx(), create_text_area_id(buffer));
    }
}

/// The id depends on the script's path, so that each script has its own cursor.
fn create_text_area_id(buffer: &EditorBuffer) -> Id {
    Id::new(("code", &buffer.strategy_name))
}

fn get_selection(context: &Context, buffer: &EditorBuffer) -> Option<CCursorRange> {
    TextEdit::load_state(context, create_text_area_id(buffer))?.cursor.char_range()
}

fn set_selection(context: &Context, buffer: &EditorBuffer, selection: Option<CCursorRange>) {
    let id = create_text_area_id(buffer);
    let mut state = TextEdit::load_state(context, id).unwrap_or_default();
    state.cursor.set_char_range(selection);
    state.store(context, id);
}

/// The selection, or a cursor at the end of the text if there is none.
fn get_selection_or_end(context: &Context, buffer: &EditorBuffer) -> CCursorRange {
    get_selection(context, buffer)
        .unwrap_or_else(|| CCursorRange::one(CCursor::new(buffer.text.chars().count())))
}

/// Does nothing if the widget `id` has the focus, since a new request would reset its captured keys.
fn focus_widget(context: &Context, id: Id) {
    if !context.memory(|memory| memory.has_focus(id)) {
        context.memory_mut(|memory| memory.request_focus(id));
    }
}

/// Draws the line numbers and highlights the error line, whose rectangle it returns.
fn show_gutter(ui: &Ui, output: &TextEditOutput, error_line_number: Option<usize>) -> Option<Rect> {
    let mut error_line_rect = None;
    // A line that wraps has several rows.
    let rows_by_line = output.galley.rows.split_inclusive(|row| row.ends_with_newline);
    for (rows, line_number) in rows_by_line.zip(1..) {
        let top = output.galley_pos.y + rows[0].rect().top();
        let bottom = output.galley_pos.y + rows[rows.len() - 1].rect().bottom();
        let line_rect = Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=bottom);
        let is_error_line = error_line_number == Some(line_number);
        if is_error_line {
            ui.painter().rect_filled(line_rect, 2, theme::ERROR.gamma_multiply(0.2));
            error_line_rect = Some(line_rect);
        }
        if ui.is_rect_visible(line_rect) {
            let colour = if is_error_line { theme::ERROR } else { theme::SECONDARY_TEXT.gamma_multiply(0.6) };
            let position = pos2(output.galley_pos.x - 9.0, top);
            ui.painter().text(position, Align2::RIGHT_TOP, line_number, CODE_FONT, colour);
        }
    }
    error_line_rect
}

/// Shifts the selected lines. Without a selection, inserts one indent at the cursor or unindents its line.
fn change_indentation(context: &Context, buffer: &mut EditorBuffer, should_unindent: bool) {
    let mut selection = get_selection_or_end(context, buffer);
    if selection.is_empty() {
        let mut cursor = selection.primary;
        if should_unindent {
            buffer.text.decrease_indentation(&mut cursor);
        } else {
            IndentingBuffer(&mut buffer.text).insert_text_at(&mut cursor, "\t", usize::MAX);
        }
        selection = CCursorRange::one(cursor);
    } else {
        selection = shift_lines(&mut buffer.text, selection, should_unindent);
    }
    set_selection(context, buffer, Some(selection));
}

/// Inserts `text` at the cursor, or at the end of `buffer` if there is no cursor, and focuses the text area.
pub(super) fn insert_at_cursor(context: &Context, buffer: &mut EditorBuffer, text: &str) {
    let char_index = get_selection_or_end(context, buffer).primary.index;
    let inserted_char_count = buffer.text.insert_text(text, char_index);
    set_selection(context, buffer, Some(CCursorRange::one(CCursor::new(char_index + inserted_char_count))));
    focus_widget(context, create_text_area_id(buffer));
}
