//! The headerless formats with one character per cell: the text grid, the maze of a search
//! exercise, and Pac-Man's `.lay`.
//!
//! A space is floor in all three, but editors leave stray spaces at the ends of lines. A row's
//! trailing spaces therefore count as floor up to the map width, and are ignored beyond that width.

use std::collections::BTreeMap;

use super::{
    import::ReadError,
    imported_map::{ImportedMap, SpawnPoint},
    text_rows::{MAX_SIDE_LENGTH, Row, build_map, collect_rows, split_rows, validate_size, write_rows},
};
use crate::map::{Cell, Goal, Goals, MAX_BOTS, Map, Team};

const TEXT_GRID_LEGEND: &str =
    "# (wall), . or space (floor), A (attacker), D (defender), E (exit) or $ (loot)";

/// Bounds the work on an oversized file, while allowing for blank lines in a map of maximum height.
const MAX_SCANNED_LINE_COUNT: usize = 2 * MAX_SIDE_LENGTH;

/// The meaning of one character of a grid. Bots and goals are on floor.
#[derive(PartialEq)]
enum CellContent {
    Wall,
    Floor,
    Bot(Team),
    Goal(Goal),
}

/// Reads a grid in the [`MapFormat::Text`](super::MapFormat::Text) format.
pub(crate) fn read_text_grid(text: &str) -> Result<ImportedMap, ReadError> {
    let rows = collect_grid_rows(text)?;
    parse_cells(&rows, infer_width(&rows), decode_text_grid_character)
}

fn decode_text_grid_character(character: char) -> Option<CellContent> {
    match character {
        '#' => Some(CellContent::Wall),
        '.' | ' ' => Some(CellContent::Floor),
        'A' | 'a' => Some(CellContent::Bot(Team::Attacker)),
        'D' | 'd' => Some(CellContent::Bot(Team::Defender)),
        'E' | 'e' => Some(CellContent::Goal(Goal::Exit)),
        '$' => Some(CellContent::Goal(Goal::Loot)),
        _ => None,
    }
}

/// Writes `map` as a text grid. Omits spawn points and goals that are not on floor.
pub(super) fn write_text_grid(
    map: &Map,
    spawn_points: impl IntoIterator<Item = (Team, Cell)>,
    goals: &Goals,
) -> String {
    let mut text = write_rows(map, '#', '.');
    let line_length = map.size().width() + 1;
    let mut set_symbol = |cell: Cell, symbol: &str| {
        if map.is_floor(cell) {
            let offset = (cell.y * line_length + cell.x) as usize;
            text.replace_range(offset..=offset, symbol);
        }
    };
    for (team, cell) in spawn_points {
        match team {
            Team::Attacker => set_symbol(cell, "A"),
            Team::Defender => set_symbol(cell, "D"),
        }
    }
    for (cell, goal) in goals.iter() {
        match goal {
            Goal::Exit => set_symbol(cell, "E"),
            Goal::Loot => set_symbol(cell, "$"),
        }
    }
    text
}

/// Whether `text` has exactly one start `A`, exactly one target `B`, and no `D` or `E`.
pub(super) fn is_search_exercise(text: &str) -> bool {
    let occurs_once = |letter_cases: [char; 2]| text.matches(letter_cases).take(2).count() == 1;
    occurs_once(['A', 'a']) && occurs_once(['B', 'b']) && !text.contains(['D', 'd', 'E', 'e'])
}

/// Reads a search exercise as a text grid with a defender at `A` and an exit at `B`.
pub(super) fn read_search_exercise(text: &str) -> Result<ImportedMap, ReadError> {
    // Floor is written as spaces in this format, so short rows are padded with floor.
    let longest_line_width = text.lines().map(measure_trimmed_width).max().unwrap_or(0);
    let width = longest_line_width.min(MAX_SIDE_LENGTH);
    let lines = text.trim_end().lines().take(MAX_SCANNED_LINE_COUNT);
    let padded_text: String = lines.map(|line| format!("{line:width$}\n")).collect();
    read_text_grid(&padded_text.replace(['A', 'a'], "D").replace(['B', 'b'], "E"))
}

/// Reads a Pac-Man layout. The first row sets the map width.
pub(super) fn read_pac_man_layout(text: &str) -> Result<ImportedMap, ReadError> {
    let mut rows = collect_grid_rows(text)?;
    if !rows[0].text.contains('%') {
        return Err(rows[0].create_error("the first row of a Pac-Man layout must contain walls (%)"));
    }
    let width = measure_trimmed_width(rows[0].text);

    // Some published layouts have extra walls beyond the map width, which the original game ignores.
    for row in &mut rows {
        if let Some((cells, excess)) = row.text.split_at_checked(width)
            && excess.trim_end().bytes().all(|byte| byte == b'%')
            && cells.is_ascii()
        {
            row.text = cells;
        }
    }

    // A layout without Pac-Man is for capture the flag, where odd digits play against even digits.
    let is_capture_the_flag = !text.contains(['P', 'p']);
    let decode_character = |character| match character {
        '%' => Some(CellContent::Wall),
        '.' | 'o' | 'O' => Some(CellContent::Goal(Goal::Loot)),
        'P' | 'p' => Some(CellContent::Bot(Team::Defender)),
        '2' | '4' | '6' | '8' if is_capture_the_flag => Some(CellContent::Bot(Team::Defender)),
        'G' | 'g' | '1'..='8' => Some(CellContent::Bot(Team::Attacker)),
        _ => Some(CellContent::Floor),
    };
    Ok(ImportedMap { should_spawn_missing_team: true, ..parse_cells(&rows, width, decode_character)? })
}

/// Collects the rows of a grid, without surrounding blank lines or common indentation.
fn collect_grid_rows(text: &str) -> Result<Vec<Row<'_>>, ReadError> {
    let grid_indent = measure_grid_indent(text);
    let rows = split_rows(trim_trailing_blank_lines(text)).skip_while(|row| row.is_blank()).map(|row| {
        let indent = grid_indent.min(measure_indent(row.text));
        Row { text: &row.text[indent..], ..row }
    });

    let has_space_floor =
        rows.clone().take(MAX_SCANNED_LINE_COUNT).any(|row| row.text.trim_end().contains(' '));
    if has_space_floor {
        // A blank line may be a row of floor.
        collect_rows(rows)
    } else {
        collect_rows(rows.filter(|row| !row.is_blank()))
    }
}

/// Removes the lines after the last non-blank line, but not that line's trailing spaces.
fn trim_trailing_blank_lines(text: &str) -> &str {
    let content_length = text.trim_end().len();
    match text[content_length..].find('\n') {
        Some(newline_offset) => &text[..=content_length + newline_offset],
        None => text,
    }
}

/// Returns the number of leading spaces and tabs in each row that are indentation, not floor.
///
/// The common indentation counts only if floor is written as dots, or if every row starts and ends
/// with a wall. Otherwise the result is 0.
pub(crate) fn measure_grid_indent(text: &str) -> usize {
    const WALL_CHARACTERS: [char; 2] = ['#', '%'];
    let rows = split_rows(text).filter(|row| !row.is_blank()).take(MAX_SIDE_LENGTH);
    let has_side_walls = rows.clone().all(|row| {
        let cells = row.text.trim();
        cells.starts_with(WALL_CHARACTERS) && cells.ends_with(WALL_CHARACTERS)
    });
    if !has_side_walls && !text.contains('.') {
        return 0;
    }
    rows.map(|row| measure_indent(row.text)).min().unwrap_or(0)
}

fn measure_indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn measure_trimmed_width(line: &str) -> usize {
    line.trim_end().chars().count()
}

/// Returns the width that fits the most rows, so that a width error points at the outlier.
///
/// A row fits every width from its trimmed length to its full length. This sweeps over the ends of
/// those intervals. Ties go to the first row's trimmed width, then to the largest width.
fn infer_width(rows: &[Row]) -> usize {
    let mut count_deltas = BTreeMap::<usize, i32>::new();
    for row in rows {
        *count_deltas.entry(measure_trimmed_width(row.text)).or_default() += 1;
        *count_deltas.entry(row.text.chars().count() + 1).or_default() -= 1;
    }

    let first_row_width = measure_trimmed_width(rows[0].text);
    let mut fitting_row_count = 0;
    let mut best_score = (0, false);
    let mut best_width = 0;
    for (width, delta) in count_deltas {
        fitting_row_count += delta;
        let score = (fitting_row_count, width == first_row_width);
        if score >= best_score {
            best_score = score;
            best_width = width;
        }
    }
    best_width
}

/// Parses `width` cells from each row. `decode_character` returns `None` for an invalid character.
fn parse_cells(
    rows: &[Row],
    width: usize,
    decode_character: impl Fn(char) -> Option<CellContent>,
) -> Result<ImportedMap, ReadError> {
    let size = validate_size(rows, width)?;
    let mut floor_mask = Vec::with_capacity(size.area());
    let mut spawn_points = Vec::new();
    let mut goals = Vec::new();

    for (y, row) in (0..).zip(rows) {
        let row_start = floor_mask.len();
        for (x, character) in row.text.chars().take(width).enumerate() {
            let Some(content) = decode_character(character) else {
                return Err(row.create_character_error(x, character, TEXT_GRID_LEGEND));
            };
            floor_mask.push(content != CellContent::Wall);
            let cell = Cell::new(x as i32, y);
            match content {
                CellContent::Bot(team) => spawn_points.push(SpawnPoint { team, cell, route: Vec::new() }),
                CellContent::Goal(goal) => goals.push((cell, goal)),
                CellContent::Wall | CellContent::Floor => {}
            }
        }

        let parsed_cell_count = floor_mask.len() - row_start;
        let trimmed_width = measure_trimmed_width(row.text);
        if parsed_cell_count < width || trimmed_width > width {
            return Err(row.create_width_error(trimmed_width, width));
        }
        if spawn_points.len() > MAX_BOTS {
            return Err(row.create_error(format!("the bot count exceeds the limit of {MAX_BOTS}")));
        }
    }

    Ok(ImportedMap {
        map: build_map(size, floor_mask),
        spawn_points,
        goals: goals.into_iter().collect(),
        should_spawn_missing_team: false,
    })
}
