//! Opens a file that was uploaded to the web page.
//!
//! The page knows a file only by its name, so an upload may have replaced an unrelated file, and a save may
//! replace the upload. An uploaded scenario is therefore read at once, and never read again.

use std::path::Path;

use anyhow::Result;
use bevy::prelude::*;

use crate::{
    platform::fs::{self, MAX_FILE_BYTES},
    scenario::{LoadedScenario, MatchOptions, Origin, Scenario},
    workbench::{Document, document::file_actions},
};

/// The contents of an uploaded scenario file.
#[derive(Clone, Debug)]
pub struct UploadedScenario {
    loaded: LoadedScenario,
    text: String,
}

/// Reads the upload at `path`. Returns `None` unless it is a valid scenario file.
pub fn read_uploaded_scenario(world: &mut World, path: &Path) -> Option<UploadedScenario> {
    let mut document = world.resource_mut::<Document>();
    if document.source().is_scenario_file() && document.source().watched_path().is_some() {
        // A document that is still watched was created in this page, so its file had no comments.
        document.source.detach_file(None);
    }

    let loaded = Scenario::open_as(path, &default()).ok()?;
    if !matches!(loaded.origin, Origin::ScenarioFile(_)) {
        return None;
    }
    Some(UploadedScenario { loaded, text: fs::read_text(path, MAX_FILE_BYTES).ok()? })
}

pub fn open_uploaded_scenario(world: &mut World, upload: UploadedScenario) -> Result<()> {
    let registry = world.resource::<Document>().registry().clone();
    let mut document = Document::with_options(upload.loaded, &MatchOptions::default(), registry)?;
    document.source.detach_file(Some(upload.text));
    file_actions::replace_document(world, document);
    Ok(())
}
