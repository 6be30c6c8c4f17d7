//! Detects title lines above a text map.

use std::borrow::Cow;

use super::{
    moving_ai, numeric_grid,
    text_rows::{Row, is_csv_padding, split_rows},
};

const MAX_TITLE_LINE_COUNT: usize = 3;

/// The letters that are bots or exits in a text grid or a search exercise.
const MAP_LETTERS: &str = "ABDEabde";

/// The characters, other than letters and digits, that are common in map rows.
const MAP_PUNCTUATION: &str = "#.%@$";

/// Returns `text` without its title, and the title's first line if there is a title.
///
/// Title lines are replaced by empty lines, so that errors report the file's line numbers.
pub(super) fn strip_title(text: &str) -> (Cow<'_, str>, Option<&str>) {
    let last_line = text.lines().rfind(|line| !is_padding_only(line)).unwrap_or_default();
    let mut content_rows = split_rows(text).filter(|row| !is_padding_only(row.text)).peekable();

    let mut title_rows: Vec<Row> = Vec::new();
    while title_rows.len() < MAX_TITLE_LINE_COUNT
        && let Some(row) = content_rows.next()
        && content_rows.peek().is_some()
        && is_title_line(row.text, last_line)
    {
        title_rows.push(row);
    }
    let (Some(first_title_row), Some(last_title_row)) = (title_rows.first(), title_rows.last()) else {
        return (Cow::Borrowed(text), None);
    };

    let stripped_line_count = last_title_row.line_number;
    let body = text.splitn(stripped_line_count + 1, '\n').nth(stripped_line_count).unwrap_or_default();
    let stripped_text = "\n".repeat(stripped_line_count) + body;
    (Cow::Owned(stripped_text), Some(first_title_row.text.trim_matches(is_csv_padding)))
}

/// Whether `line` is mostly words and differs in width from `map_row`.
///
/// Both conditions are required so that a row with a typo is reported as an error, not skipped.
fn is_title_line(line: &str, map_row: &str) -> bool {
    let mut has_non_map_letter = false;
    let mut map_character_count = 0;
    let mut other_character_count = 0;
    for character in line.chars().filter(|&character| !is_csv_padding(character)) {
        if character.is_alphabetic() && !MAP_LETTERS.contains(character) {
            has_non_map_letter = true;
        }
        if character.is_ascii_digit() || MAP_PUNCTUATION.contains(character) {
            map_character_count += 1;
        } else {
            other_character_count += 1;
        }
    }

    has_non_map_letter
        && map_character_count < other_character_count
        && !has_same_width(line, map_row)
        && !moving_ai::is_header_line(line)
        && !numeric_grid::is_separator_directive(line)
}

/// Whether the lines have equal widths, with each measured with or without its trailing whitespace.
fn has_same_width(first_line: &str, second_line: &str) -> bool {
    let measure_widths = |line: &str| [line.chars().count(), line.trim_end().chars().count()];
    let second_widths = measure_widths(second_line);
    measure_widths(first_line).iter().any(|width| second_widths.contains(width))
}

fn is_padding_only(line: &str) -> bool {
    line.chars().all(is_csv_padding)
}
