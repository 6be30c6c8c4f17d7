//! A searchable list of the script API. It is parsed from the tables of `docs/scripts.md`, so the two always agree.

use std::sync::LazyLock;

use bevy_egui::egui::{self, RichText, Ui};

use super::highlight::{CODE_FONT, FUNCTION_COLOUR};
use crate::gui::{
    panels::widgets::{show_hint, show_section_heading},
    theme,
};

const MANUAL_MARKDOWN: &str = include_str!("../../../../docs/scripts.md");

/// The headings of the manual's sections whose tables do not describe the API.
const EXCLUDED_HEADINGS: [&str; 2] = ["Samples", "Limits"];

static API_ENTRIES: LazyLock<Vec<ApiEntry>> = LazyLock::new(|| parse_api_entries(MANUAL_MARKDOWN));

/// One table row of the manual.
struct ApiEntry {
    heading: &'static str,
    /// The code spans of the row's first cell.
    snippets: Vec<&'static str>,
    description: String,
    /// The whole row in lower case.
    search_text: String,
}

impl ApiEntry {
    /// Parses a Markdown table `row`. Its columns are code and description, or code, receiver types and value.
    fn parse(heading: &'static str, row: &'static str) -> Self {
        let cells: Vec<_> = row.trim_prefix('|').split_terminator('|').map(str::trim).collect();
        let description = match cells[1..] {
            [receiver_types, ""] => format!("of {receiver_types}"),
            [receiver_types, value] => format!("of {receiver_types}: {value}"),
            _ => cells[1].to_owned(),
        };
        // Splitting at backticks alternates between plain text and code spans.
        let snippets = cells[0].split('`').skip(1).step_by(2).filter(|snippet| !snippet.is_empty()).collect();
        Self { heading, snippets, description, search_text: row.to_lowercase() }
    }

    fn matches_query(&self, lowercase_query: &str) -> bool {
        lowercase_query.split_whitespace().all(|word| self.search_text.contains(word))
    }
}

/// An entry for each table row of `markdown` that starts with a code span.
fn parse_api_entries(markdown: &'static str) -> Vec<ApiEntry> {
    let mut entries = Vec::new();
    let mut heading = "";
    for line in markdown.lines() {
        if line.starts_with('#') {
            heading = line.trim_start_matches(['#', ' ']);
        } else if line.starts_with("| `") && !EXCLUDED_HEADINGS.contains(&heading) {
            entries.push(ApiEntry::parse(heading, line));
        }
    }
    entries
}

/// Draws a search field for `query` and the matching entries. Returns the snippet that was clicked.
pub(super) fn show_api_reference(ui: &mut Ui, query: &mut String) -> Option<&'static str> {
    ui.add(
        egui::TextEdit::singleline(query)
            .hint_text("Search, and click a call to type it")
            .desired_width(f32::INFINITY),
    );
    let lowercase_query = query.to_lowercase();
    let entries: Vec<_> = API_ENTRIES.iter().filter(|entry| entry.matches_query(&lowercase_query)).collect();
    let scroll_area = egui::ScrollArea::vertical().id_salt("reference").auto_shrink(false);
    scroll_area.show(ui, |ui| show_entries(ui, &entries)).inner
}

/// Lists `entries` under their headings. Returns the snippet that was clicked.
fn show_entries(ui: &mut Ui, entries: &[&ApiEntry]) -> Option<&'static str> {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 16.0;
    if entries.is_empty() {
        show_hint(ui, "Nothing has those words.");
    }
    let mut clicked_snippet = None;
    let mut current_heading = "";
    for entry in entries {
        if entry.heading != current_heading {
            current_heading = entry.heading;
            show_section_heading(ui, current_heading, theme::SECONDARY_TEXT);
        }
        ui.horizontal_wrapped(|ui| {
            for &snippet in &entry.snippets {
                if ui.link(RichText::new(snippet).font(CODE_FONT).color(FUNCTION_COLOUR)).clicked() {
                    clicked_snippet = Some(snippet);
                }
            }
            show_hint(ui, &entry.description);
        });
    }
    clicked_snippet
}
