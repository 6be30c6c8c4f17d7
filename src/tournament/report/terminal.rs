//! Renders a tournament's results as plain text, for the terminal.

use std::{fmt, iter::once, ops::Range};

use comfy_table::{CellAlignment, presets};

use super::{
    format::{CLOSE_CALL_LEGEND, TIMEOUT_LEGEND},
    scenario_excerpt::{ScenarioExcerpt, rank_scenarios},
    table::Table,
};
use crate::{
    platform::terminal_text::escape_control_characters,
    tournament::{
        results::Results,
        stats::{Leaderboard, Sweep},
    },
};

/// The number of result columns that fit in a terminal. A wider table is split.
const MAX_COLUMN_COUNT: usize = 4;

/// With a single attacker, the pairings repeat the defenders' ranking. They are omitted if there are
/// more defenders than this.
const MAX_DEFENDERS_FOR_SINGLE_ROW: usize = 4 * MAX_COLUMN_COUNT;

impl fmt::Display for Results {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let leaderboard = self.compute_leaderboard();
        let scenarios = rank_scenarios(self);
        let excerpt = ScenarioExcerpt::select_most_unusual(&scenarios, &leaderboard);

        writeln!(formatter, "{}", self.format_headline(false))?;
        for team in leaderboard.teams() {
            let ranking = Table::from_ranking(&leaderboard, team);
            // The rank and the name are left-aligned.
            write_columns(formatter, &ranking, 0..ranking.column_headers.len(), 2)?;
        }
        writeln!(formatter, "\n{}\n{TIMEOUT_LEGEND}", leaderboard.get_interval_legend())?;
        if leaderboard.has_close_call() || excerpt.has_close_call() {
            writeln!(formatter, "{CLOSE_CALL_LEGEND}")?;
        }

        if let Some(sentence) = excerpt.describe_equal_win_rates(&leaderboard) {
            writeln!(formatter, "\n{sentence}")?;
        } else if scenarios.len() > 1 {
            write_scenario_results(formatter, &leaderboard, &excerpt)?;
        }
        if should_show_pairings(&leaderboard) {
            writeln!(formatter, "\nMatches in which {}:", leaderboard.pairings_caption())?;
            write_table(formatter, &Table::from_pairings(&leaderboard))?;
        }
        if let Some(sweep) = self.compute_sweep() {
            write_sweep(formatter, &sweep)?;
        }
        for message in self.format_failure_messages() {
            writeln!(formatter, "\n{message}")?;
        }
        Ok(())
    }
}

fn write_scenario_results(
    formatter: &mut fmt::Formatter,
    pooled: &Leaderboard,
    excerpt: &ScenarioExcerpt,
) -> fmt::Result {
    if excerpt.is_partial() {
        writeln!(formatter, "\nOn the {} (--json has them all):", excerpt.describe_most_unusual())?;
    } else {
        writeln!(formatter, "\nOn each map, with the rank there:")?;
    }
    for team in pooled.teams() {
        write_table(formatter, &Table::from_scenario_results(&pooled.rankings[team], team, excerpt))?;
    }
    Ok(())
}

fn should_show_pairings(leaderboard: &Leaderboard) -> bool {
    let [attackers, defenders] = &leaderboard.rankings;
    leaderboard.has_several_pairings()
        && (attackers.len() > 1 || defenders.len() <= MAX_DEFENDERS_FOR_SINGLE_ROW)
}

/// Writes one table for a sweep with one axis, or else one table for each entrant. The tables are
/// transposed, so that each value of the primary axis is a line.
fn write_sweep(formatter: &mut fmt::Formatter, sweep: &Sweep) -> fmt::Result {
    writeln!(formatter)?;
    write_escaped_line(formatter, &format!("{}:", sweep.format_heading()))?;
    if sweep.secondary_axes().is_empty() {
        let table = Table::from_single_axis_sweep(sweep);
        write_table(formatter, &table.to_transposed())?;
        writeln!(formatter)?;
        for (position, row) in table.rows.iter().enumerate() {
            let name = &row.header.text;
            write_escaped_line(formatter, &format!("{name} {}.", row.summary))?;
            write_escaped_line(formatter, &format!("{name} {}.", sweep.describe_best_point(position)))?;
        }
        return Ok(());
    }

    for (position, (name, curves)) in sweep.entrants.iter().enumerate() {
        let table = Table::from_sweep_curves(sweep, curves);
        writeln!(formatter, "\n{}:", escape_control_characters(name))?;
        write_table(formatter, &table.to_transposed())?;
        writeln!(formatter)?;
        for row in &table.rows {
            let line = format!("With {} {}, {name} {}.", table.row_title, row.header.text, row.summary);
            write_escaped_line(formatter, &line)?;
        }
        write_escaped_line(formatter, &format!("{name} {}.", sweep.describe_best_point(position)))?;
    }
    Ok(())
}

fn write_escaped_line(formatter: &mut fmt::Formatter, line: &str) -> fmt::Result {
    writeln!(formatter, "{}", escape_control_characters(line))
}

/// Writes `table` in sections of at most [`MAX_COLUMN_COUNT`] columns.
fn write_table(formatter: &mut fmt::Formatter, table: &Table) -> fmt::Result {
    let column_count = table.column_headers.len();
    for first_column in (0..column_count).step_by(MAX_COLUMN_COUNT) {
        let end_column = column_count.min(first_column + MAX_COLUMN_COUNT);
        write_columns(formatter, table, first_column..end_column, 1)?;
    }
    Ok(())
}

/// Writes the row headers and the `columns` of `table`. The first `left_aligned_count` printed columns,
/// counting the row headers, are left-aligned, and the others are right-aligned.
fn write_columns(
    formatter: &mut fmt::Formatter,
    table: &Table,
    columns: Range<usize>,
    left_aligned_count: usize,
) -> fmt::Result {
    let corner_text = if table.column_title.is_empty() {
        table.row_title.clone()
    } else {
        format!("{} \\ {}", table.row_title, table.column_title)
    };
    let header_texts = table.column_headers[columns.clone()].iter().map(|header| &header.text);

    let mut text_table = comfy_table::Table::new();
    text_table.load_style(presets::NOTHING).set_header(escape_texts(once(&corner_text).chain(header_texts)));
    for row in &table.rows {
        let cell_texts = row.cells[columns.clone()].iter().map(|cell| &cell.text);
        text_table.add_row(escape_texts(once(&row.header.text).chain(cell_texts)));
    }

    let separator = &mut text_table.style_mut().header_separator;
    separator.fill = Some('─');
    separator.junction = Some('─');
    for (index, column) in text_table.column_iter_mut().enumerate() {
        column.set_padding((0, 1));
        if index >= left_aligned_count {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    writeln!(formatter, "\n{}", text_table.trim_fmt())
}

fn escape_texts<'a>(texts: impl Iterator<Item = &'a String>) -> Vec<String> {
    texts.map(|text| escape_control_characters(text)).collect()
}
