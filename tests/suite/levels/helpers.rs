//! Opens a level from a temporary file, and renders the result as a text grid.

use std::path::Path;

use chaselab::{
    formats::{ImportOptions, MapFormat},
    prelude::*,
    scenario::LoadedScenario,
};

use crate::common::write_file;

/// A loaded level, or the error message.
pub type OpenResult = Result<LoadedScenario, String>;

/// Creates the options for `--walls walls`.
fn select_walls(walls: &str) -> ImportOptions {
    ImportOptions { walls: Some(walls.to_owned()), level: None }
}

/// Creates the options for `--level level_name`.
pub fn select_level(level_name: &str) -> ImportOptions {
    ImportOptions { walls: None, level: Some(level_name.to_owned()) }
}

/// Writes `contents` to a file with no extension in `directory`, and opens that file.
pub fn open_in_directory(
    directory: &Path,
    contents: impl AsRef<[u8]>,
    options: &ImportOptions,
) -> OpenResult {
    Scenario::open_as(write_file(directory, "level", contents), options).map_err(|error| error.to_string())
}

/// Opens `contents` with the default options.
pub fn open_level(contents: impl AsRef<[u8]>) -> OpenResult {
    open_in_directory(tempfile::tempdir().unwrap().path(), contents, &ImportOptions::default())
}

/// Opens `contents` with `--walls walls`.
pub fn open_with_walls(contents: impl AsRef<[u8]>, walls: &str) -> OpenResult {
    open_in_directory(tempfile::tempdir().unwrap().path(), contents, &select_walls(walls))
}

/// Renders only the walls and the floor. Panics if `result` is an error.
#[track_caller]
pub fn render_walls(result: OpenResult) -> String {
    MapFormat::Text.write(&result.unwrap().scenario.map, [])
}

/// Renders the map with its fixed bots and its goals.
pub fn render_scenario(scenario: &Scenario) -> String {
    let spawn_points = scenario.bots.fixed_bots().iter().map(|bot| (bot.team, bot.cell));
    MapFormat::Text.write_with_goals(&scenario.map, spawn_points, &scenario.goals)
}
