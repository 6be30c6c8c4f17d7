//! Opens, reloads, saves and exports the document. No write may destroy data that chaselab cannot represent.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bevy::prelude::*;

use crate::{
    formats::MapFormat,
    platform::{self, fs, is_same_file},
    scenario::{Origin, Scenario},
    workbench::{
        ClearErrors, Document, Notification, Prompt,
        document::{reload::Reload, source::FileBinding},
        playback::match_sync,
    },
};

/// The extensions of level editors' files and of images.
const EXTERNAL_LEVEL_EXTENSIONS: [&str; 11] =
    ["tmx", "tmj", "tsx", "tsj", "tx", "json", "xml", "ldtk", "ldtkl", "png", "pgm"];

/// Sent after another scenario has replaced the open scenario.
#[derive(Message)]
pub struct ScenarioOpened;

pub fn open_scenario(world: &mut World, scenario: Scenario, origin: Origin) -> Result<()> {
    let registry = world.resource::<Document>().registry().clone();
    replace_document(world, Document::new(scenario, origin, registry)?);
    Ok(())
}

/// Replaces the open document, and starts the new document's match.
pub fn replace_document(world: &mut World, document: Document) {
    world.insert_resource(document);
    world.write_message(ScenarioOpened);
    world.write_message(ClearErrors);
    match_sync::restart_round(world);
    match_sync::pause_if_map_is_huge(world);
}

/// Reads the document's file again, with the same import options.
pub fn reload_file(world: &mut World) -> Result<()> {
    let document = world.resource::<Document>();
    let Some(path) = document.source().watched_path() else { return Ok(()) };
    let reload = document.prepare_reload(path, document.options().import.clone())?;
    apply_reload(world, reload)
}

/// Commits `reload` to the document, and restarts the match.
pub fn apply_reload(world: &mut World, reload: Reload) -> Result<()> {
    let Reload { removed_items, is_other_level, .. } = reload;
    let mut document = world.resource_mut::<Document>();
    document.commit_reload(reload)?;
    let import_summary = document.import_report().map_or_default(|import| format!(": {}", import.summary));
    let text = format!("Reloaded {}{import_summary}", document.origin().short_name());
    world.write_message(ClearErrors);
    world.write_message(Notification::info(text));
    world.write_message_batch(removed_items.to_notification());
    match_sync::restart_round(world);
    if is_other_level {
        world.write_message(ScenarioOpened);
        match_sync::pause_if_map_is_huge(world);
    }
    Ok(())
}

/// The path that Save writes to, or the prompt that the user must answer first. `may_overwrite` permits
/// overwriting an external change. A map file cannot store a scenario, so its path is never returned.
pub fn resolve_save_path(document: &Document, may_overwrite: bool) -> Result<PathBuf, Prompt> {
    let Origin::ScenarioFile(path) = document.origin() else {
        return Err(Prompt::SavePath);
    };
    if !may_overwrite && document.source().detect_external_change().is_some() {
        return Err(Prompt::FileChanged);
    }
    Ok(path.clone())
}

pub fn save_scenario(world: &mut World, path: PathBuf) -> Result<()> {
    let mut document = world.resource_mut::<Document>();
    ensure!(
        !(document.source().is_map_file() && is_source_file(&document, &path)),
        "{} is the imported map; save the scenario under another name",
        path.display()
    );
    ensure_not_external_level(&document, &path)?;
    let scenario = document.scenario();
    let text = match &document.source().binding {
        FileBinding::Watched => scenario.to_file_text(&path, document.origin().path())?,
        FileBinding::Detached { template_text } => {
            scenario.to_file_text_with_template(&path, template_text.as_deref())?
        }
    };
    fs::save(&path, text.as_bytes())?;
    document.mark_saved(Origin::ScenarioFile(path.clone()));
    world.write_message(ClearErrors);
    world.write_message(Notification::info(format!("Saved {}", path.display())));
    Ok(())
}

pub fn export_map(world: &mut World, path: &Path, format: MapFormat) -> Result<()> {
    let document = world.resource::<Document>();
    ensure!(
        !is_open_scenario_file(document, path),
        "{} holds the whole scenario; export the map under another name",
        path.display()
    );
    ensure_not_external_level(document, path)?;
    document.scenario().export(path, format)?;
    if is_source_file(document, path) {
        world.resource_mut::<Document>().refresh_fingerprint();
    }
    world.write_message(Notification::info(format!("Exported the {format} to {}", path.display())));
    Ok(())
}

fn is_source_file(document: &Document, path: &Path) -> bool {
    document.origin().path().is_some_and(|source_path| is_same_file(source_path, path))
}

fn is_open_scenario_file(document: &Document, path: &Path) -> bool {
    document.source().is_scenario_file() && is_source_file(document, path)
}

/// Fails if `path` is a level from another program, which has more data than chaselab can write back.
fn ensure_not_external_level(document: &Document, path: &Path) -> Result<()> {
    if is_open_scenario_file(document, path) {
        return Ok(());
    }
    let has_level_extension = path.extension().is_some_and(|extension| {
        EXTERNAL_LEVEL_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
    });
    let is_existing_level = has_level_extension && platform::exists(path);

    // Overwriting an imported grid of only 0 and 1 loses no data.
    let is_import_lossy = document
        .import_report()
        .is_some_and(|import| import.choices.iter().any(|choice| choice.name != "0" && choice.name != "1"));
    let is_imported_level =
        is_import_lossy && document.source().paths().any(|source_path| is_same_file(source_path, path));

    ensure!(
        !is_existing_level && !is_imported_level,
        "{} is another program's level, which chaselab never writes to; choose another name",
        path.display()
    );
    Ok(())
}
