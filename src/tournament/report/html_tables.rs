//! Renders the table model as HTML.

use maud::{Html, html};

use super::{
    charts::render_rate_bar,
    table::{Emphasis, Table, TableCell, TableHeader},
};

/// A table of pairings with more columns than this uses the compact style.
const MAX_WIDE_COLUMN_COUNT: usize = 14;

/// Renders a table from [`Table::from_ranking`]. If `page_paths` is given, each name links to the
/// element at its entrant index.
pub(super) fn render_ranking(table: &Table, page_paths: Option<&[String]>) -> Html {
    html! {
        table.records.ranking {
            tr {
                th { (table.row_title) }
                @for (index, header) in table.column_headers.iter().enumerate() {
                    th.name[index == 0] { (header.text) }
                }
            }
            @for row in &table.rows {
                @let page_path = page_paths.zip(row.header.entrant_index).map(|(paths, index)| &paths[index]);
                tr {
                    td.rank { (row.header.text) }
                    td.name { a href=[page_path] { (row.cells[0].text) } }
                    (render_labelled_cells(&table.column_headers[1..], &row.cells[1..]))
                }
            }
        }
    }
}

/// Renders a table whose row headers are names.
pub(super) fn render_records(table: &Table) -> Html {
    html! {
        table.records {
            tr {
                th.name { (table.row_title) }
                @for header in &table.column_headers { th { (header.text) } }
            }
            @for row in &table.rows {
                tr {
                    td.name { (row.header.text) }
                    (render_labelled_cells(&table.column_headers, &row.cells))
                }
            }
        }
    }
}

/// On a narrow screen, the style sheet wraps each row, and shows a cell's `data-label` in place of the
/// column header.
fn render_labelled_cells(headers: &[TableHeader], cells: &[TableCell]) -> Html {
    html! {
        @for (header, cell) in headers.iter().zip(cells) {
            td data-label=(header.text) {
                (cell.text)
                @if let Some(win_rate) = cell.value { (render_rate_bar(win_rate)) }
            }
        }
    }
}

/// Renders a table from [`Table::from_pairings`].
pub(super) fn render_pairings(table: &Table) -> Html {
    html! {
        .scroll {
            table.heat.tight[table.column_headers.len() > MAX_WIDE_COLUMN_COUNT] {
                tr {
                    th {}
                    @for defender in &table.column_headers { th.defender { span { (defender.text) } } }
                }
                @for row in &table.rows {
                    tr {
                        th.attacker { (row.header.text) }
                        @for (defender, cell) in table.column_headers.iter().zip(&row.cells) {
                            (render_cell(cell, &format_pairing_tooltip(cell, &row.header, defender)))
                        }
                    }
                }
            }
        }
    }
}

fn format_pairing_tooltip(cell: &TableCell, attacker: &TableHeader, defender: &TableHeader) -> String {
    cell.details.as_ref().map_or_default(|details| {
        format!(
            "{} for {} against {}. Matches: {}; mean ticks: {}; median: {}",
            cell.text,
            attacker.text,
            defender.text,
            details.match_count,
            details.mean_ticks,
            details.median_ticks
        )
    })
}

/// Renders a table from [`Table::from_sweep_curves`].
pub(super) fn render_sweep_grid(table: &Table) -> Html {
    html! {
        .scroll {
            table.heat {
                tr {
                    th {}
                    th colspan=(table.column_headers.len()) { (table.column_title) }
                }
                tr.values {
                    th { (table.row_title) }
                    @for header in &table.column_headers { th { (header.text) } }
                }
                @for row in &table.rows {
                    tr {
                        th { (row.header.text) }
                        @for cell in &row.cells { (render_cell(cell, &cell.text)) }
                        td.verdict { (row.summary) }
                    }
                }
            }
        }
    }
}

/// Renders a cell with its emphasis. Only a cell with a win rate shows `tooltip`.
fn render_cell(cell: &TableCell, tooltip: &str) -> Html {
    html! {
        @if let Some((win_rate, blend_factor)) = cell.blended_value() {
            // The style sheet derives the background colour from `--caught`.
            td style=(format!("--caught:{:.0}%", 100.0 * blend_factor)) title=(tooltip) {
                b { (win_rate.format_percent()) }
                small { (win_rate.format_percent_interval()) }
            }
        } @else if cell.emphasis == Emphasis::Failure {
            td.failure { (cell.text) }
        } @else {
            td { (cell.text) }
        }
    }
}
