//! The text in the script editor.
//!
//! The buffer is the source of truth for its script: links, downloads and the [`SaveStatus`] derive from it.
//! It is autosaved to the file, which `hot_reload` then reloads as it would after a save from an external
//! editor. While saving fails, `hot_reload` reads the buffer instead.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use bevy::{prelude::*, time::common_conditions::on_real_timer};

use crate::{
    platform::{
        self, StorageError,
        fs::{self, FileFingerprint},
    },
    scripting::{MAX_SOURCE_BYTES, ScriptPath},
    workbench::scripts::save_status::{SaveStatus, format_conflict},
};

/// The buffer is saved once its text has been unchanged for this duration.
const SAVE_DEBOUNCE: Duration = Duration::from_millis(400);

/// The interval at which the file is polled for external changes.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

pub fn plugin(app: &mut App) {
    let systems = (load_external_change.run_if(on_real_timer(POLL_INTERVAL)), save_after_debounce);
    app.add_systems(Update, systems.chain().run_if(resource_exists::<EditorBuffer>));
}

/// The script that is open in the editor. The resource exists only while the editor is open.
#[derive(Resource)]
pub struct EditorBuffer {
    /// The script's name in the registry, which is its path as text.
    pub strategy_name: String,
    /// The source, with `\n` line endings regardless of the file's line endings.
    pub text: String,
    script_path: ScriptPath,
    pending_save: Option<PendingSave>,
    /// The last autosave, if it failed. It stays set until the buffer is saved or reloaded.
    failed_save: Option<FailedSave>,
    saved_text: String,
    fingerprint: Option<FileFingerprint>,
    is_file_missing: bool,
    line_ending: &'static str,
}

struct FailedSave {
    /// The file contents that were not written.
    source: String,
    status: SaveStatus,
}

/// Unsaved text, and the real time at which the buffer changed to that text.
struct PendingSave {
    text: String,
    changed_at: Duration,
}

impl EditorBuffer {
    pub(in crate::workbench) fn open(script_path: &ScriptPath) -> Result<Self> {
        let fingerprint = FileFingerprint::from_path(script_path);
        let source = fs::read_text(script_path, MAX_SOURCE_BYTES)?;
        Ok(Self::from_source(script_path, &source, fingerprint))
    }

    /// A buffer for a script whose file has been deleted. Only an edit or an explicit save recreates the file.
    pub(super) fn from_deleted_file(script_path: &ScriptPath, source: &str) -> Self {
        Self::from_source(script_path, source, None)
    }

    fn from_source(script_path: &ScriptPath, source: &str, fingerprint: Option<FileFingerprint>) -> Self {
        let text = source.replace("\r\n", "\n");
        Self {
            strategy_name: script_path.to_string(),
            saved_text: text.clone(),
            text,
            script_path: script_path.clone(),
            pending_save: None,
            failed_save: None,
            fingerprint,
            is_file_missing: fingerprint.is_none(),
            line_ending: if source.contains("\r\n") { "\r\n" } else { "\n" },
        }
    }

    pub(super) fn script_path(&self) -> &ScriptPath {
        &self.script_path
    }

    /// The text with the file's line endings.
    pub fn to_source(&self) -> String {
        self.text.replace("\r\n", "\n").replace('\n', self.line_ending)
    }

    fn is_modified(&self) -> bool {
        self.text != self.saved_text
    }

    /// Whether an autosave of the text has yet to be attempted.
    pub fn is_save_pending(&self) -> bool {
        self.is_modified() && self.failed_save.as_ref().is_none_or(|failed| failed.source != self.to_source())
    }

    pub fn get_save_status(&self) -> SaveStatus {
        if let Some(failed_save) = &self.failed_save {
            return failed_save.status.clone();
        }
        match platform::get_storage_error(&self.script_path) {
            Some(StorageError::Blocked) => SaveStatus::StorageBlocked,
            Some(StorageError::Full) => SaveStatus::StorageFull,
            Some(StorageError::Conflict) => SaveStatus::Conflict,
            None if self.is_modified() => SaveStatus::Pending,
            None if self.is_file_missing => SaveStatus::Deleted,
            None => SaveStatus::Saved,
        }
    }

    /// The sentences that describe the [`SaveStatus`] to the user.
    pub fn format_save_status(&self) -> String {
        self.get_save_status().format_message(&self.strategy_name)
    }

    /// The source that the last autosave failed to write, unless it is too large to be a script.
    pub(super) fn get_unsaved_source(&self) -> Option<&str> {
        let source = &self.failed_save.as_ref()?.source;
        check_source_size(source).is_ok().then_some(source)
    }

    /// Saves any modified text. Fails if another program has also modified the file.
    pub(in crate::workbench) fn save(&mut self) -> Result<()> {
        if !self.is_modified() {
            return Ok(());
        }
        let has_conflict = FileFingerprint::from_path(&self.script_path)
            .is_some_and(|current| Some(current) != self.fingerprint);
        if has_conflict {
            self.failed_save = Some(FailedSave { source: self.to_source(), status: SaveStatus::Conflict });
            bail!(format_conflict(&self.strategy_name));
        }
        self.overwrite_file()
    }

    pub(super) fn overwrite_file(&mut self) -> Result<()> {
        let source = self.to_source();
        if let Err(error) = write_source(&self.script_path, &source) {
            self.failed_save = Some(FailedSave { source, status: SaveStatus::Failed(error.to_string()) });
            return Err(error);
        }
        self.saved_text = self.text.clone();
        self.fingerprint = FileFingerprint::from_path(&self.script_path);
        self.is_file_missing = false;
        self.failed_save = None;
        Ok(())
    }

    /// Replaces the buffer with the file's contents. On an error, the buffer is not modified.
    pub(super) fn reload_file(&mut self) -> Result<()> {
        *self = Self::open(&self.script_path)?;
        Ok(())
    }
}

/// Fails if `source` is larger than [`MAX_SOURCE_BYTES`].
pub(in crate::workbench) fn check_source_size(source: &str) -> Result<()> {
    ensure!(
        source.len() as u64 <= MAX_SOURCE_BYTES,
        "The script is larger than the limit of {} MiB.",
        MAX_SOURCE_BYTES >> 20
    );
    Ok(())
}

fn write_source(script_path: &ScriptPath, source: &str) -> Result<()> {
    check_source_size(source)?;
    Ok(fs::save(script_path, source.as_bytes())?)
}

fn load_external_change(mut buffer: ResMut<EditorBuffer>) {
    let fingerprint = FileFingerprint::from_path(&buffer.script_path);
    buffer.is_file_missing = fingerprint.is_none();
    if !buffer.is_modified()
        && fingerprint != buffer.fingerprint
        && let Ok(reloaded) = EditorBuffer::open(&buffer.script_path)
    {
        *buffer = reloaded;
    }
}

fn save_after_debounce(mut buffer: ResMut<EditorBuffer>, real_time: Res<Time<Real>>) {
    if !buffer.is_modified() {
        buffer.pending_save = None;
        buffer.failed_save = None;
        return;
    }
    let now = real_time.elapsed();
    match &buffer.pending_save {
        Some(pending) if pending.text == buffer.text => {
            if now >= pending.changed_at + SAVE_DEBOUNCE {
                buffer.pending_save = None;
                // `save` records a failure in the buffer's status.
                _ = buffer.save();
            }
        }
        _ => buffer.pending_save = Some(PendingSave { text: buffer.text.clone(), changed_at: now }),
    }
}
