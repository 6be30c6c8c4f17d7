//! The `.map` format of the [Moving AI benchmarks](https://movingai.com/benchmarks/formats.html):
//! a header that ends with the line `map`, then one character per cell.

use super::{
    import::ReadError,
    text_rows::{Row, build_map, collect_rows, split_rows, write_rows},
};
use crate::{
    map::{MAX_SIDE, Map, Size},
    platform::pluralize::format_count,
};

const LEGEND: &str = ". G S (floor) or @ O T W (wall) in a Moving AI map";

struct Header<'a> {
    size: Size,
    /// The line `map`, which ends the header.
    last_row: Row<'a>,
}

/// Whether the first word of `line` is a header key.
pub(super) fn is_header_line(line: &str) -> bool {
    let first_word = line.split_whitespace().next().unwrap_or_default();
    ["type", "height", "width"].iter().any(|key| first_word.eq_ignore_ascii_case(key))
}

pub(super) fn read_map(text: &str) -> Result<Map, ReadError> {
    let mut remaining_rows = split_rows(text).filter(|row| !row.is_blank());
    let header = read_header(&mut remaining_rows)?;
    let width = header.size.width() as usize;
    let height = header.size.height() as usize;

    let rows = collect_rows(remaining_rows)?;
    if rows.len() != height {
        let error_row = rows.get(height).unwrap_or(&header.last_row);
        let row_count = format_count(rows.len(), "row", "rows");
        let message = format!("the header declares a height of {height}, but the file has {row_count}");
        return Err(error_row.create_error(message));
    }

    let mut floor_mask = Vec::new();
    for row in rows {
        let cells = row.text.trim_end();
        let cell_count = cells.chars().count();
        if cell_count != width {
            let row_length = format_count(cell_count, "cell", "cells");
            let message = format!("the header declares a width of {width}, but the row has {row_length}");
            return Err(row.create_error(message));
        }
        for (x, character) in cells.chars().enumerate() {
            let is_floor = match character.to_ascii_uppercase() {
                '.' | 'G' | 'S' => true,
                '@' | 'O' | 'T' | 'W' => false,
                _ => return Err(row.create_character_error(x, character, LEGEND)),
            };
            floor_mask.push(is_floor);
        }
    }
    Ok(build_map(header.size, floor_mask))
}

/// Consumes `rows` up to and including the line `map`.
fn read_header<'a>(rows: impl Iterator<Item = Row<'a>>) -> Result<Header<'a>, ReadError> {
    let mut width = None;
    let mut height = None;
    let mut last_line_number = 1;
    for row in rows {
        let line = row.text.trim();
        let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let value = value.trim();
        match key.to_ascii_lowercase().as_str() {
            "type" if value.eq_ignore_ascii_case("octile") => {}
            "type" => {
                return Err(
                    row.create_error(format!("unsupported map type `{value:.40}`; expected `octile`"))
                );
            }
            "width" => width = Some(parse_dimension(row, key, value)?),
            "height" => height = Some(parse_dimension(row, key, value)?),
            "map" if value.is_empty() => {
                let (Some(width), Some(height)) = (width, height) else {
                    return Err(row.create_error("the header must declare `height` and `width` before `map`"));
                };
                let size = Size::new(width, height).map_err(|message| row.create_error(message))?;
                return Ok(Header { size, last_row: row });
            }
            _ => {
                let message = format!("expected `type`, `height`, `width` or `map`, found `{line:.40}`");
                return Err(row.create_error(message));
            }
        }
        last_line_number = row.line_number;
    }
    Err(ReadError::new(
        last_line_number,
        "expected the line `map` after the header, found the end of the file",
    ))
}

fn parse_dimension(row: Row, key: &str, value: &str) -> Result<usize, ReadError> {
    value.parse().map_err(|_| {
        row.create_error(format!("`{key}` must be an integer from 1 to {MAX_SIDE}, found `{value:.40}`"))
    })
}

pub(super) fn write_map(map: &Map) -> String {
    let size = map.size();
    format!(
        "type octile\nheight {}\nwidth {}\nmap\n{}",
        size.height(),
        size.width(),
        write_rows(map, '@', '.')
    )
}
