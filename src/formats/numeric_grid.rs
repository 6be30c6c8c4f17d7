//! Grids of integers: AISimulator's `.map`, CSV from a spreadsheet or from Tiled, rows of digits,
//! and array literals copied from source code.

use super::{
    import::ReadError,
    layered_level::{Layer, LayeredLevel, WallSelection, WallSelector},
    text_rows::{Row, collect_rows, split_rows, validate_size},
};
use crate::map::Map;

/// The cell separators, in order of precedence.
const SEPARATORS: [char; 4] = [';', ',', '\t', ' '];
const QUOTES: [char; 2] = ['"', '\''];
const OPENING_BRACKETS: [char; 3] = ['[', '{', '('];
const CLOSING_BRACKETS: [char; 3] = [']', '}', ')'];

/// The value of an empty cell in Tiled's CSV export.
const TILED_EMPTY_VALUE: i32 = -1;

/// The minimum percentage of cells that a value must fill to be inferred as the floor value.
const MIN_FLOOR_PERCENT: u64 = 10;

/// Whether `character` can surround a number: whitespace, a quote or a separator.
fn is_padding(character: char) -> bool {
    character.is_whitespace() || QUOTES.contains(&character) || SEPARATORS.contains(&character)
}

/// Whether `text` starts with a digit, ignoring padding and minus signs.
pub(super) fn starts_with_number(text: &str) -> bool {
    text.trim_start_matches(|character| is_padding(character) || character == '-')
        .starts_with(|character: char| character.is_ascii_digit())
}

/// Whether `line` is the `sep=` directive with which Excel declares a CSV file's separator.
pub(super) fn is_separator_directive(line: &str) -> bool {
    line.starts_with("sep=")
}

/// Returns the array literal in source code such as `int map[2][2] = {{0, 1}, {0, 0}};`, without
/// the declaration or comments. Line numbers are preserved.
///
/// Returns `None` unless `text` is a single numeric array, with an optional one-line declaration.
pub(super) fn extract_array_literal(text: &str) -> Option<String> {
    if !text.contains(OPENING_BRACKETS) {
        return None;
    }
    let code = strip_comments(text);
    let (declaration, literal) = code.split_once('=').unwrap_or(("", &code));
    let elements = literal.trim_start_matches(|character: char| {
        OPENING_BRACKETS.contains(&character) || character.is_whitespace()
    });
    let is_numeric_array = literal.trim_start().starts_with(OPENING_BRACKETS)
        && starts_with_number(elements)
        && !literal.contains('=');
    if !is_numeric_array || declaration.trim().contains('\n') {
        return None;
    }
    Some("\n".repeat(declaration.matches('\n').count()) + literal)
}

/// Removes `#`, `//` and `/* */` comments from `source`, but keeps their line breaks.
fn strip_comments(source: &str) -> String {
    let mut code = String::new();
    let mut remaining = source;
    while let Some(marker_offset) = remaining.find(['/', '#']) {
        code += &remaining[..marker_offset];
        remaining = &remaining[marker_offset..];
        if let Some(comment_length) = measure_comment(remaining) {
            code.extend(remaining[..comment_length].matches('\n'));
            remaining = &remaining[comment_length..];
        } else {
            code.push('/');
            remaining = &remaining[1..];
        }
    }
    code + remaining
}

/// Returns the byte length of the comment at the start of `source`, or `None` if there is no comment.
/// An unterminated comment extends to the end of `source`.
fn measure_comment(source: &str) -> Option<usize> {
    if let Some(body) = source.strip_prefix("/*") {
        Some(body.find("*/").map_or(source.len(), |body_length| body_length + "/**/".len()))
    } else if source.starts_with('#') || source.starts_with("//") {
        Some(source.find('\n').unwrap_or(source.len()))
    } else {
        None
    }
}

/// Reads the output of [`extract_array_literal`]. Every bracket and line break ends a row.
pub(super) fn read_array_literal(literal: &str) -> Result<LayeredLevel, ReadError> {
    let is_bracket =
        |character| OPENING_BRACKETS.contains(&character) || CLOSING_BRACKETS.contains(&character);
    read_rows(
        split_rows(literal).flat_map(|row| row.text.split(is_bracket).map(move |text| Row { text, ..row })),
    )
}

/// Reads a grid that has one row on each line.
pub(super) fn read_delimited_grid(text: &str) -> Result<LayeredLevel, ReadError> {
    read_rows(split_rows(text).filter(|row| !is_separator_directive(row.text)))
}

fn read_rows<'a>(rows: impl Iterator<Item = Row<'a>>) -> Result<LayeredLevel, ReadError> {
    let mut rows = collect_rows(rows.filter(|row| !row.text.chars().all(is_padding)))?;
    if is_size_header(rows[0].text, rows.len() - 1) {
        rows.remove(0);
    }

    // The whole file has one separator, so that a decimal comma does not split a cell.
    let separator = SEPARATORS.into_iter().find(|&separator| trim_row(rows[0].text).contains(separator));
    let width = split_cells(rows[0].text, separator).count();
    let size = validate_size(&rows, width)?;

    let mut values = Vec::new();
    for row in rows {
        let mut cell_count = 0;
        for cell_text in split_cells(row.text, separator) {
            cell_count += 1;
            if cell_count <= width {
                values.push(parse_cell(row, cell_count, cell_text)?);
            }
        }
        if cell_count != width {
            return Err(row.create_width_error(cell_count, width));
        }
    }

    let layer = Layer::new_unnamed(values);
    let default_walls = infer_walls(&layer);
    Ok(LayeredLevel::new("grid of numbers".to_owned(), size, vec![layer], default_walls))
}

/// Whether `line` gives the grid's dimensions, as programming exercises often do: two integers
/// above 1, of which one equals `row_count`.
fn is_size_header(line: &str, row_count: usize) -> bool {
    let dimensions: Result<Vec<usize>, _> = line.split_whitespace().take(3).map(str::parse).collect();
    let Ok(dimensions) = dimensions else { return false };
    dimensions.len() == 2 && dimensions.iter().all(|&length| length > 1) && dimensions.contains(&row_count)
}

/// Removes indentation and trailing padding. A leading separator is kept, as it marks an empty cell.
fn trim_row(line: &str) -> &str {
    line.trim_start_matches([' ', '\t']).trim_end_matches(is_padding)
}

/// Splits `line` at `separator`. Without a separator each character is a cell, unless `line` is a
/// negative or decimal number.
fn split_cells(line: &str, separator: Option<char>) -> Box<dyn Iterator<Item = &str> + '_> {
    let trimmed_line = trim_row(line);
    let unquoted_line = trimmed_line.trim_start_matches(QUOTES);
    match separator {
        Some(' ') => Box::new(unquoted_line.split_whitespace()),
        Some(separator) => Box::new(trimmed_line.split(separator)),
        None if unquoted_line.contains(['-', '.']) => Box::new(std::iter::once(unquoted_line)),
        None => Box::new(unquoted_line.split_inclusive(|_| true)),
    }
}

/// Parses an integer, which may be quoted or have a zero fraction, as in `1.0`.
fn parse_cell(row: Row, column_number: usize, cell_text: &str) -> Result<i32, ReadError> {
    let number_text =
        cell_text.trim_matches(|character: char| character.is_whitespace() || QUOTES.contains(&character));
    if let Ok(integer) = number_text.parse() {
        return Ok(integer);
    }
    match number_text.parse::<f64>() {
        Ok(float) if float.fract() == 0.0 => Ok(float as i32),
        _ => Err(row.create_error(format!(
            "expected an integer in column {column_number}, found `{number_text:.40}`"
        ))),
    }
}

/// Selects every value except the floor value, which is -1 if that is frequent, or else 0.
fn infer_walls(layer: &Layer) -> Result<WallSelection, String> {
    let histogram = layer.count_values();
    let count_cells = |value| histogram.iter().find(|bin| bin.value == value).map_or(0, |bin| bin.cell_count);
    let is_frequent =
        |value| 100 * count_cells(value) as u64 >= MIN_FLOOR_PERCENT * layer.values.len() as u64;
    let is_zero_one_of_two_values = histogram.len() == 2 && count_cells(0) > 0;

    let (floor_value, description) = if is_frequent(TILED_EMPTY_VALUE) {
        (TILED_EMPTY_VALUE, "every value but -1")
    } else if is_frequent(0) || is_zero_one_of_two_values {
        (0, "every value but 0")
    } else {
        return Err(format!(
            "cannot infer the floor value: neither 0 nor -1 fills {MIN_FLOOR_PERCENT}% of the cells"
        ));
    };
    let wall_bins = histogram.iter().filter(|bin| bin.value != floor_value);
    let selectors = wall_bins.map(|bin| WallSelector::from_value(0, bin.value)).collect();
    Ok(WallSelection { selectors, description: Some(description) })
}

/// Writes `map` in AISimulator's format: comma-separated, with 1 for wall and 0 for floor.
pub(super) fn write_csv(map: &Map) -> String {
    let mut text = String::new();
    for row in map.rows() {
        let cells: Vec<_> = row.iter().map(|&tile| if tile == 0 { "1" } else { "0" }).collect();
        text += &cells.join(", ");
        text.push('\n');
    }
    text
}
