//! Opens files, and previews an import so that the user can select its level and walls.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bevy::prelude::*;

use crate::{
    platform::is_same_file,
    scenario::{LoadedScenario, MatchOptions, Scenario, ScenarioError},
    workbench::{
        Document, Notification, Prompt,
        document::{file_actions, prompt},
    },
};

/// The file that the import dialog displays.
#[derive(Resource)]
pub struct ImportPreview {
    pub path: PathBuf,
    pub options: MatchOptions,
    /// The result of importing `path` with `options`, or the error message.
    pub result: Result<LoadedScenario, String>,
    /// The names of the file's levels, which are kept if the selected level fails to import.
    pub level_names: Vec<String>,
}

/// Opens the file at `path`. If its walls are ambiguous, opens the import dialog instead.
pub fn open_file(world: &mut World, path: PathBuf, options: MatchOptions) -> Result<()> {
    let loaded = match Scenario::open_as(&path, &options.import) {
        Ok(loaded) => loaded,
        Err(ScenarioError::AmbiguousWalls(_)) => {
            preview_file(world, path, options);
            return Ok(());
        }
        Err(error) => return Err(error.into()),
    };
    let registry = world.resource::<Document>().registry().clone();
    let document = Document::with_options(loaded, &options, registry)?;
    prompt::close_prompt(world);
    file_actions::replace_document(world, document);
    notify_import_summary(world);
    Ok(())
}

/// Whether opening `path` is the import dialog's answer for the map that is already open.
pub fn is_reimport(world: &World, path: &Path) -> bool {
    let source = world.resource::<Document>().source();
    *world.resource::<State<Prompt>>() == Prompt::Import
        && source.is_map_file()
        && source.watched_path().is_some_and(|source_path| is_same_file(source_path, path))
}

/// Tells the user how the open file was interpreted, if the file was imported.
pub fn notify_import_summary(world: &mut World) {
    let document = world.resource::<Document>();
    if let Some(import) = document.import_report() {
        let text = format!("{}: {}", document.origin().short_name(), import.summary);
        world.write_message(Notification::info(text));
    }
}

/// Opens the import dialog with a preview of `path` under `options`.
pub fn preview_file(world: &mut World, path: PathBuf, options: MatchOptions) {
    let result = Scenario::open_for_preview(&path, &options.import).map_err(|error| error.to_string());
    let previous_preview = world.remove_resource::<ImportPreview>();
    let level_names = if let Ok(LoadedScenario { import: Some(import), .. }) = &result {
        import.levels.clone()
    } else {
        previous_preview.filter(|preview| preview.path == path).map_or_default(|preview| preview.level_names)
    };
    world.insert_resource(ImportPreview { path, options, result, level_names });
    prompt::open_prompt(world, Prompt::Import);
}
