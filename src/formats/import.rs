//! The options, the report and the error type of a map import.

use std::{fmt, path::PathBuf};

use crate::platform::pluralize::format_count;

/// The maximum number of items that [`format_list`] prints.
const MAX_LISTED_ITEMS: usize = 24;

/// An error in the text of a map or a scenario.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ReadError {
    /// The 1-based line number of the error.
    pub line: usize,
    /// The description of the error, without the line number.
    pub message: String,
}

impl ReadError {
    pub(crate) fn new(line: usize, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }

    /// Creates an error that has no specific location. It is reported on line 1.
    pub(crate) fn without_location(message: impl Into<String>) -> Self {
        Self::new(1, message)
    }

    /// Creates the error for a recognised format that has no reader.
    pub(super) fn new_unsupported_format(line: usize, description: &str) -> Self {
        Self::new(line, format!("unsupported format: {description}"))
    }
}

impl From<serde_json::Error> for ReadError {
    fn from(error: serde_json::Error) -> Self {
        let located_message = error.to_string();
        let message = located_message.split(" at line ").next().unwrap_or_default();
        Self::new(error.line().max(1), format!("{message:.200}"))
    }
}

/// Selects the level and the walls of a file that has several levels, layers or values.
#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args, serde::Serialize, serde::Deserialize)]
#[command(next_help_heading = "Map options", about = None, long_about = None)]
pub struct ImportOptions {
    /// Comma-separated layers or cell values to import as walls
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    pub walls: Option<String>,
    /// The level to import from a file that has several [default: the first]
    #[arg(long, value_name = "NAME")]
    pub level: Option<String>,
}

/// How a file was imported, and which other [`ImportOptions`] are valid for the file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ImportReport {
    /// One line that gives the format, the size, the walls, and the counts of bots and goals.
    pub summary: String,
    /// The reason that the walls cannot be inferred. If set, [`ImportOptions::walls`] is required.
    pub ambiguity: Option<String>,
    /// Candidates for [`ImportOptions::walls`]: every non-empty layer, and the most frequent values.
    pub choices: Vec<WallChoice>,
    /// The entries of [`ImportOptions::walls`] that select the imported walls.
    pub walls: Vec<String>,
    /// The valid values of [`ImportOptions::level`].
    pub levels: Vec<String>,
    /// The paths of the tilesets, templates and level files that the file references.
    pub external_files: Vec<PathBuf>,
}

impl ImportReport {
    /// Returns a sentence that lists the values of `--level`, with a leading space.
    /// Returns an empty string if the file has fewer than two levels.
    pub(crate) fn format_level_hint(&self) -> String {
        if self.levels.len() < 2 {
            return String::new();
        }
        format!(" --level picks from {}.", format_list(&self.levels))
    }

    /// Returns the command line's error message if the walls cannot be inferred.
    pub(crate) fn format_ambiguity_error(&self) -> Option<String> {
        let ambiguity = self.ambiguity.as_ref()?;
        let choices = format_list(&self.choices);
        Some(format!("{ambiguity}; pass --walls with one or more of: {choices}.{}", self.format_level_hint()))
    }
}

/// A layer or a cell value that [`ImportOptions::walls`] can select.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WallChoice {
    /// The text that selects the choice: a layer name, a value, or `layer:value`.
    pub name: String,
    /// The number of cells that the choice selects.
    pub cell_count: usize,
}

impl fmt::Display for WallChoice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "`{:.60}` ({})", self.name, format_count(self.cell_count, "cell", "cells"))
    }
}

/// Joins the first [`MAX_LISTED_ITEMS`] of `items` with commas, and appends the count of the rest.
pub(super) fn format_list(items: impl IntoIterator<Item: ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.len() {
        0 => "none".to_owned(),
        1..=MAX_LISTED_ITEMS => items.join(", "),
        item_count => {
            format!("{} and {} more", items[..MAX_LISTED_ITEMS].join(", "), item_count - MAX_LISTED_ITEMS)
        }
    }
}
