//! Autosaves unsaved changes to a recovery file, and offers the file after a crash or a forced quit.
//!
//! Each window locks its own recovery file while it runs, so an unlocked file is an orphan. A web page has
//! no quit event, so the web build autosaves every document, and restores it without a prompt.
//!
//! Cmd+Q on macOS ends the app without a close request or another frame: winit reports only that the event loop
//! is exiting, and Bevy then drops the resources. So dropping [`Recovery`] also updates the file.
//!
//! A recovery file is a scenario file whose first two lines are a [`Header`] comment, and either an empty
//! line or [`SAVED_MARKER`].

use std::{
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use anyhow::{Result, anyhow};
use bevy::{prelude::*, time::common_conditions::on_real_timer};
use rand::{TryRng, rngs::SysRng};
use serde::{Deserialize, Serialize};

use crate::{
    formats::ImportOptions,
    platform::{
        self, BackgroundTask, FileLock,
        fs::{self, FileFingerprint, MAX_FILE_BYTES},
    },
    scenario::{Origin, Scenario},
    sim::Registry,
    workbench::{Document, Notification},
};

const AUTOSAVE_INTERVAL: Duration = Duration::from_millis(if platform::IS_BROWSER { 200 } else { 1000 });

/// The second line of a recovery file that has no unsaved changes.
const SAVED_MARKER: &str = "# nothing unsaved";

pub fn plugin(app: &mut App) {
    app.init_resource::<Recovery>()
        .add_systems(Update, autosave_document.run_if(on_real_timer(AUTOSAVE_INTERVAL)))
        .add_systems(Last, copy_latest_state.run_if(resource_changed::<Document>));
}

/// The document's origin, the fingerprint of its file, and its import options. The stored form is a JSON
/// array, so the order of the fields is part of the file format.
#[derive(Serialize, Deserialize)]
struct Header(Origin, Option<FileFingerprint>, #[serde(default)] ImportOptions);

/// This window's recovery file, and an orphaned recovery file to offer to the user.
#[derive(Resource, Default)]
pub struct Recovery {
    /// `None` disables autosaving.
    directory: Option<PathBuf>,
    /// Whether the app is a web page, which also autosaves a document that has no unsaved changes.
    is_web_page: bool,
    current_file: Option<LockedFile>,
    /// The state that `current_file` contains, or will contain when `save_task` completes.
    written_state: Option<AutosavedState>,
    /// The document's state at the end of the last frame.
    latest_state: Option<AutosavedState>,
    save_task: Option<BackgroundTask<Result<()>>>,
    offer: Option<RecoveryOffer>,
}

#[derive(Clone, PartialEq)]
struct AutosavedState {
    scenario: Scenario,
    has_unsaved_changes: bool,
    origin: Origin,
    fingerprint: Option<FileFingerprint>,
    import_options: ImportOptions,
}

/// An orphaned recovery file.
pub struct RecoveryOffer {
    pub origin: Origin,
    pub saved_at: SystemTime,
    has_unsaved_changes: bool,
    fingerprint: Option<FileFingerprint>,
    import_options: ImportOptions,
    file: LockedFile,
}

struct LockedFile {
    path: PathBuf,
    _lock: FileLock,
}

impl AutosavedState {
    fn from_document(document: &Document) -> Self {
        Self {
            scenario: document.scenario().clone(),
            has_unsaved_changes: document.has_unsaved_changes(),
            origin: document.origin().clone(),
            fingerprint: document.source().fingerprint,
            import_options: document.options().import.clone(),
        }
    }

    fn write_file(self, path: &Path) -> Result<()> {
        let header = Header(self.origin.to_absolute(), self.fingerprint, self.import_options);
        let header_json = serde_json::to_string(&header)?;
        let marker = if self.has_unsaved_changes { "" } else { SAVED_MARKER };
        let scenario_text = self.scenario.to_file_text(path, None)?;
        Ok(fs::save(path, format!("# {header_json}\n{marker}\n{scenario_text}").as_bytes())?)
    }
}

impl LockedFile {
    /// Fails if another running window holds the lock on `path`.
    fn acquire(path: PathBuf) -> Result<Self> {
        Ok(Self { _lock: FileLock::try_acquire(&path)?, path })
    }

    fn delete(self) {
        platform::remove_file(&self.path);
        platform::remove_file(&self.path.with_extension("lock"));
    }
}

impl Recovery {
    /// Autosaves to `directory`, and offers the newest orphaned file in that directory.
    pub fn from_directory(directory: PathBuf) -> Self {
        Self::new(directory, platform::IS_BROWSER)
    }

    pub(in crate::workbench) fn new(directory: PathBuf, is_web_page: bool) -> Self {
        let mut recovery = Self::default();
        recovery.offer = find_newest_orphan(&directory);
        recovery.directory = Some(directory);
        recovery.is_web_page = is_web_page;
        recovery
    }

    pub fn offer(&self) -> Option<&RecoveryOffer> {
        self.offer.as_ref()
    }

    /// Whether the recovery file still has to be written or deleted to reflect `document`.
    pub fn is_stale(&self, document: &Document) -> bool {
        if self.directory.is_none() {
            return false;
        }
        if self.save_task.is_some() {
            return true;
        }
        self.written_state != self.select_state_to_write(AutosavedState::from_document(document))
    }

    /// Returns `None` if a document in `state` needs no recovery file.
    fn select_state_to_write(&self, state: AutosavedState) -> Option<AutosavedState> {
        (state.has_unsaved_changes || self.is_web_page).then_some(state)
    }

    /// Opens the offered file as a document, and makes the file this window's recovery file.
    pub(in crate::workbench) fn restore_recovery_file(&mut self, registry: Registry) -> Result<Document> {
        let offer = self.offer.as_ref().ok_or_else(|| anyhow!("there is no recovery file to restore"))?;
        let mut origin = offer.origin.clone();
        // Uploaded files do not survive a page reload, so a map cannot be imported again.
        if self.is_web_page && matches!(origin, Origin::MapFile(_)) {
            origin = Origin::Named(origin.short_name());
        }
        let scenario = Scenario::open(&offer.file.path)?;
        let mut document = Document::from_recovery(
            scenario,
            origin.clone(),
            offer.fingerprint,
            offer.import_options.clone(),
            registry,
        )?;
        if self.is_web_page {
            document.source.detach_file(None);
        }
        if !offer.has_unsaved_changes {
            document.mark_saved(origin);
        }

        self.delete_current_file();
        self.current_file = self.offer.take().map(|offer| offer.file);
        self.written_state = Some(AutosavedState::from_document(&document));
        self.latest_state = self.written_state.clone();
        if self.is_web_page {
            self.offer_next_orphan();
        }
        Ok(document)
    }

    /// Releases the offered file, so that the next start offers it again.
    pub(in crate::workbench) fn dismiss_offer(&mut self) {
        self.offer = None;
    }

    /// Deletes the offered file, and offers the next newest orphan.
    pub(in crate::workbench) fn delete_offer(&mut self) {
        if let Some(offer) = self.offer.take() {
            offer.file.delete();
            self.offer_next_orphan();
        }
    }

    /// Orphans without unsaved changes need no prompt, and are deleted.
    fn offer_next_orphan(&mut self) {
        self.offer = self.directory.as_deref().and_then(find_newest_orphan);
        if self.offer.as_ref().is_some_and(|offer| !offer.has_unsaved_changes) {
            self.delete_offer();
        }
    }

    /// Deletes this window's recovery file, and disables autosaving.
    pub(in crate::workbench) fn stop_and_delete(&mut self) {
        self.delete_current_file();
        self.directory = None;
    }

    /// Waits for the write in progress, if any.
    fn finish_save_task(&mut self) {
        if let Some(task) = self.save_task.take()
            && !matches!(task.receive_with_timeout(Duration::MAX), Some(Ok(())))
        {
            self.written_state = None;
        }
    }

    fn delete_current_file(&mut self) {
        // A save that completed later would recreate the file.
        self.finish_save_task();
        if let Some(file) = self.current_file.take() {
            file.delete();
        }
        self.written_state = None;
    }

    /// Makes the recovery file reflect `state`. A write runs in the background, because serializing a large
    /// map is slow.
    fn update_file(&mut self, state: AutosavedState) -> Result<()> {
        let Some(state) = self.select_state_to_write(state) else {
            self.delete_current_file();
            return Ok(());
        };
        if self.written_state.as_ref() != Some(&state) {
            let path = self.get_or_create_file()?;
            self.written_state = Some(state.clone());
            self.save_task = Some(BackgroundTask::spawn(move || state.write_file(&path)));
        }
        Ok(())
    }

    /// The path of this window's recovery file. The first call locks a new random name.
    fn get_or_create_file(&mut self) -> Result<PathBuf> {
        if let Some(file) = &self.current_file {
            return Ok(file.path.clone());
        }
        let directory = self.directory.clone().unwrap_or_default();
        platform::create_directory(&directory)?;
        let path = directory.join(format!("{:016x}.toml", SysRng.try_next_u64()?));
        self.current_file = Some(LockedFile::acquire(path.clone())?);
        Ok(path)
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        self.finish_save_task();
        if self.directory.is_some()
            && let Some(state) = self.latest_state.take()
        {
            // There is no window left in which to report an error.
            self.update_file(state).ok();
            self.finish_save_task();
        }
    }
}

fn copy_latest_state(mut recovery: ResMut<Recovery>, document: Res<Document>) {
    recovery.latest_state = Some(AutosavedState::from_document(&document));
}

/// Of a series of consecutive errors, only the first is reported.
fn autosave_document(
    mut recovery: ResMut<Recovery>,
    document: Res<Document>,
    mut notifications: MessageWriter<Notification>,
    mut is_error_reported: Local<bool>,
) {
    let task_result = BackgroundTask::poll_latest(&mut recovery.save_task);
    if matches!(task_result, Some(Ok(()))) {
        *is_error_reported = false;
    }

    let mut result = task_result.unwrap_or(Ok(()));
    if recovery.save_task.is_none() && recovery.is_stale(&document) {
        result = result.and(recovery.update_file(AutosavedState::from_document(&document)));
    }

    if let Err(error) = result {
        // This makes the file stale, so the next run retries.
        recovery.written_state = None;
        if !*is_error_reported {
            *is_error_reported = true;
            let text = format!("The recovery file cannot be written, so save often. {error}");
            notifications.write(Notification::persistent_error(text));
        }
    }
}

fn find_newest_orphan(directory: &Path) -> Option<RecoveryOffer> {
    let mut candidates = Vec::new();
    for path in platform::list_directory(directory) {
        if path.extension().is_some_and(|extension| extension == "toml")
            && let Some((saved_at, _)) = platform::get_file_metadata(&path)
        {
            candidates.push((saved_at, path));
        }
    }
    candidates.sort();
    candidates.into_iter().rev().find_map(|(saved_at, path)| read_orphan(path, saved_at))
}

/// Returns `None` if the file is locked, is unreadable or has no valid header.
fn read_orphan(path: PathBuf, saved_at: SystemTime) -> Option<RecoveryOffer> {
    let file = LockedFile::acquire(path).ok()?;
    let text = fs::read_text(&file.path, MAX_FILE_BYTES).ok()?;
    let mut lines = text.lines();
    let Header(origin, fingerprint, import_options) =
        serde_json::from_str(lines.next()?.strip_prefix('#')?).ok()?;
    let has_unsaved_changes = lines.next() != Some(SAVED_MARKER);
    Some(RecoveryOffer { origin, saved_at, has_unsaved_changes, fingerprint, import_options, file })
}
