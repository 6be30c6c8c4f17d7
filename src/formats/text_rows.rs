//! Helpers for the formats that have a line of text for each row of the map.

use super::import::ReadError;
use crate::{
    map::{MAX_SIDE, Map, Size},
    platform::pluralize::format_count,
};

/// The maximum number of rows, and of columns, in a map.
pub(super) const MAX_SIDE_LENGTH: usize = MAX_SIDE as usize;

/// A line of a map file, or a part of a line.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    /// The 1-based line number in the file.
    pub(super) line_number: usize,
    pub(super) text: &'a str,
}

impl Row<'_> {
    pub(super) fn is_blank(self) -> bool {
        self.text.trim().is_empty()
    }

    /// Creates an error on this row's line.
    pub(super) fn create_error(self, message: impl Into<String>) -> ReadError {
        ReadError::new(self.line_number, message)
    }

    /// Creates the error for a row whose `cell_count` differs from `map_width`.
    pub(super) fn create_width_error(self, cell_count: usize, map_width: usize) -> ReadError {
        let row_length = format_count(cell_count, "cell", "cells");
        self.create_error(format!("the row has {row_length}, but the map width is {map_width}"))
    }

    /// Creates the error for an invalid `character`. `legend` lists the valid characters.
    pub(super) fn create_character_error(
        self,
        column_index: usize,
        character: char,
        legend: &str,
    ) -> ReadError {
        let column_number = column_index + 1;
        self.create_error(format!(
            "unknown character {character:?} in column {column_number}; expected {legend}"
        ))
    }
}

/// Iterates over the lines of `text`, with their line numbers.
pub(super) fn split_rows(text: &str) -> impl Iterator<Item = Row<'_>> + Clone {
    (1..).zip(text.lines()).map(|(line_number, text)| Row { line_number, text })
}

/// Collects between 1 and [`MAX_SIDE_LENGTH`] rows. Fails at the first row over that limit.
pub(super) fn collect_rows<'a>(rows: impl Iterator<Item = Row<'a>>) -> Result<Vec<Row<'a>>, ReadError> {
    let rows: Vec<_> = rows.take(MAX_SIDE_LENGTH + 1).collect();
    if let Some(excess_row) = rows.get(MAX_SIDE_LENGTH) {
        return Err(excess_row.create_error(format!("the row count exceeds the limit of {MAX_SIDE}")));
    }
    if rows.is_empty() {
        return Err(ReadError::without_location("the map is empty"));
    }
    Ok(rows)
}

/// Returns the size of a map of `width` columns and `rows`, which must not be empty.
pub(super) fn validate_size(rows: &[Row], width: usize) -> Result<Size, ReadError> {
    Size::new(width, rows.len()).map_err(|message| rows[0].create_error(message))
}

/// Whether `character` is whitespace, or part of an empty cell in a CSV file.
pub(super) fn is_csv_padding(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"')
}

/// Builds a map from `floor_mask`, which is true for each floor cell, in row-major order.
pub(super) fn build_map(size: Size, floor_mask: Vec<bool>) -> Map {
    let mut floor_flags = floor_mask.into_iter();
    Map::from_fn(size, |_| floor_flags.next() == Some(true))
}

/// Writes each row of `map` as a line with a character for each cell.
pub(super) fn write_rows(map: &Map, wall_character: char, floor_character: char) -> String {
    let mut text = String::new();
    for row in map.rows() {
        for &tile in row {
            text.push(if tile == 0 { wall_character } else { floor_character });
        }
        text.push('\n');
    }
    text
}
