//! Automatic indentation of a script as it is typed.

use std::{any::TypeId, ops::Range};

use bevy_egui::egui::{
    TextBuffer,
    text::{CCursor, CCursorRange, CharIndex},
};

use super::highlight::scan_tokens;

const INDENT: &str = "    ";

/// A text buffer that indents after a newline, dedents before `}`, and inserts spaces for a tab.
///
/// `TextEdit` calls it once per input event, so the result does not depend on which keys share a frame.
pub(super) struct IndentingBuffer<'a>(pub(super) &'a mut String);

impl TextBuffer for IndentingBuffer<'_> {
    fn is_mutable(&self) -> bool {
        true
    }

    fn as_str(&self) -> &str {
        self.0
    }

    fn insert_text(&mut self, text: &str, char_index: CharIndex) -> usize {
        self.0.insert_text(text, char_index)
    }

    fn delete_char_range(&mut self, char_range: Range<CharIndex>) {
        self.0.delete_char_range(char_range);
    }

    fn insert_text_at(&mut self, cursor: &mut CCursor, text: &str, _char_limit: usize) {
        let preceding_text = self.char_range(CharIndex(0)..cursor.index);
        let line_prefix = &preceding_text[find_line_start(preceding_text)..];
        let inserted_text = match text {
            "\n" => format!("\n{}", compute_next_indentation(line_prefix)),
            "\t" => INDENT.to_owned(),
            "}" if line_prefix.trim().is_empty() => {
                let closing_line = format!("{}}}", find_block_indentation(preceding_text));
                let line_start = *cursor - line_prefix.chars().count();
                self.delete_char_range(line_start.index..cursor.index);
                *cursor = line_start;
                closing_line
            }
            _ => text.to_owned(),
        };
        cursor.index += self.insert_text(&inserted_text, cursor.index);
    }

    fn type_id(&self) -> TypeId {
        TypeId::of::<IndentingBuffer<'static>>()
    }
}

/// The byte index at which the last line of `text` starts.
fn find_line_start(text: &str) -> usize {
    text.rfind('\n').map_or(0, |newline_index| newline_index + 1)
}

fn get_indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The indentation of `previous_line`, plus one level if that line opens a block.
fn compute_next_indentation(previous_line: &str) -> String {
    let mut indentation = get_indentation(previous_line).to_owned();
    if !find_unclosed_braces(previous_line).is_empty() {
        indentation.push_str(INDENT);
    }
    indentation
}

/// The indentation of the line with the innermost unclosed `{` of `source`, or else of its last line.
fn find_block_indentation(source: &str) -> &str {
    let brace_index = find_unclosed_braces(source).pop().unwrap_or(source.len());
    get_indentation(&source[find_line_start(&source[..brace_index])..])
}

/// The byte indices of the `{` in `source` that are not closed, and not in a string or a comment.
fn find_unclosed_braces(source: &str) -> Vec<usize> {
    let mut brace_indices = Vec::new();
    for token in scan_tokens(source) {
        if !token.is_plain_code() {
            continue;
        }
        for (offset, brace) in source[token.range.clone()].match_indices(['{', '}']) {
            if brace == "{" {
                brace_indices.push(token.range.start + offset);
            } else {
                brace_indices.pop();
            }
        }
    }
    brace_indices
}

/// Indents or unindents each line that `selection` touches, and returns the selection of those lines.
pub(super) fn shift_lines(text: &mut String, selection: CCursorRange, should_unindent: bool) -> CCursorRange {
    let selected_chars = selection.as_sorted_char_range();
    let start_byte = find_line_start(text.char_range(CharIndex(0)..selected_chars.start));
    let end_byte = text.char_range(CharIndex(0)..selected_chars.end).len();
    let mut replacement = String::new();
    for line in text[start_byte..end_byte].split_inclusive('\n') {
        if should_unindent {
            replacement.push_str(line.trim_prefix(INDENT));
        } else {
            replacement.push_str(INDENT);
            replacement.push_str(line);
        }
    }
    text.replace_range(start_byte..end_byte, &replacement);

    let to_cursor = |byte_index: usize| CCursor::new(text[..byte_index].chars().count());
    CCursorRange::two(to_cursor(start_byte), to_cursor(start_byte + replacement.len()))
}
