//! Reloads a script when its file changes, and rolls back to an earlier version if the new version fails.
//!
//! Files are polled by path, which also detects editors that save by renaming a temporary file.

use std::{collections::BTreeMap, path::Path, sync::Arc, time::Duration};

use bevy::{prelude::*, time::common_conditions::on_real_timer};

use crate::{
    platform::{
        self,
        fs::{self, FileFingerprint},
    },
    scripting::{MAX_SOURCE_BYTES, ScriptPath},
    sim::{MatchStatus, Registry, Simulation, StrategyEntry},
    workbench::{Document, EditorBuffer, Notification, playback::match_sync},
};

/// The number of earlier versions of each script that are kept for rollback.
const MAX_FALLBACK_COUNT: usize = 16;

pub fn plugin(app: &mut App) {
    let poll_files = (register_stored_scripts.run_if(|| platform::IS_BROWSER), reload_changed_scripts)
        .chain()
        .run_if(on_real_timer(ScriptWatcher::WAKE_INTERVAL / 2));
    app.init_resource::<ScriptWatcher>().add_systems(
        Update,
        (watch_new_scripts, poll_files, roll_back_failed_script).chain().in_set(HotReloadSystems),
    );
}

/// The systems that apply changes in script files to the match.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HotReloadSystems;

/// The state of every loaded script's file.
#[derive(Resource, Default)]
pub struct ScriptWatcher {
    scripts_by_name: BTreeMap<String, WatchedScript>,
}

struct WatchedScript {
    path: ScriptPath,
    fingerprint: Option<FileFingerprint>,
    /// The source that was last read, even if it has an error. It outlives the file.
    newest_source: Option<String>,
    /// Earlier versions that did not fail, with the newest last.
    fallbacks: Vec<Arc<StrategyEntry>>,
    /// The compile error or runtime error of the file's newest version.
    error: Option<String>,
    /// Whether the version in the registry has a compile error, and so is not usable as a fallback.
    is_loaded_version_broken: bool,
    is_file_missing: bool,
    /// Whether the user deleted the file in this window, as opposed to in another program or tab.
    is_deleted_by_user: bool,
}

impl ScriptWatcher {
    /// The longest interval between frames at which changes to files are detected promptly. Files are polled
    /// at half this interval, so that every such frame includes a poll.
    pub const WAKE_INTERVAL: Duration = Duration::from_millis(250);

    /// Whether any script is loaded.
    pub fn is_watching(&self) -> bool {
        !self.scripts_by_name.is_empty()
    }

    /// The error message, with file and line, of the newest version of the script called `name`.
    pub fn get_error(&self, name: &str) -> Option<&str> {
        self.scripts_by_name.get(name)?.error.as_deref()
    }

    /// The name and error message of every script that has an error.
    pub fn errors(&self) -> impl Iterator<Item = (&str, &str)> {
        self.scripts_by_name
            .iter()
            .filter_map(|(name, script)| Some((name.as_str(), script.error.as_deref()?)))
    }

    /// Whether `name` is a loaded script whose file has been deleted.
    pub fn is_file_missing(&self, name: &str) -> bool {
        self.scripts_by_name.get(name).is_some_and(|script| script.is_file_missing)
    }

    /// Whether the file of the script `name` was deleted outside this window, which has the only copy.
    pub fn is_recoverable(&self, name: &str) -> bool {
        self.scripts_by_name.get(name).is_some_and(WatchedScript::is_recoverable)
    }

    /// The source that was last read for the script `name`, whose file may have been deleted since.
    pub(in crate::workbench) fn get_newest_source(&self, name: &str) -> Option<&str> {
        self.scripts_by_name.get(name)?.newest_source.as_deref()
    }

    pub(super) fn mark_deleted_by_user(&mut self, path: &ScriptPath) {
        if let Some(script) = self.scripts_by_name.get_mut(&path.to_string()) {
            script.is_file_missing = true;
            script.is_deleted_by_user = true;
        }
    }

    /// Discards the fingerprint, the error and the fallbacks of the script at `path`.
    pub(in crate::workbench) fn reset_script(&mut self, path: &ScriptPath) {
        self.scripts_by_name.remove(&path.to_string());
    }
}

impl WatchedScript {
    fn new(path: ScriptPath) -> Self {
        Self {
            path,
            fingerprint: None,
            newest_source: None,
            fallbacks: Vec::new(),
            error: None,
            is_loaded_version_broken: false,
            is_file_missing: false,
            is_deleted_by_user: false,
        }
    }

    fn is_recoverable(&self) -> bool {
        self.is_file_missing && !self.is_deleted_by_user && self.newest_source.is_some()
    }

    /// Returns the script's source if it has changed since the last poll. `unsaved_source`, which the editor
    /// has failed to save, takes precedence over the file.
    fn poll_source(&mut self, unsaved_source: Option<&str>) -> Option<String> {
        let fingerprint = FileFingerprint::from_path(&self.path);
        self.is_file_missing = fingerprint.is_none();
        self.is_deleted_by_user &= self.is_file_missing;
        if let Some(source) = unsaved_source {
            // The file must be read again if the user discards the unsaved source.
            self.fingerprint = None;
            return (self.newest_source.as_deref() != Some(source)).then(|| source.to_owned());
        }

        if self.is_file_missing || fingerprint == self.fingerprint {
            return None;
        }
        self.fingerprint = fingerprint;
        match fs::read_text(&self.path, MAX_SOURCE_BYTES) {
            Ok(source) => Some(source),
            Err(error) => {
                self.error = Some(error.to_string());
                None
            }
        }
    }

    /// Returns a copy of `registry` with `source` as the new version, unless `source` has an error or is
    /// the source of `loaded_version`.
    fn compile_source(
        &mut self,
        source: String,
        registry: &Registry,
        loaded_version: Option<&StrategyEntry>,
    ) -> Option<Registry> {
        let source = self.newest_source.insert(source).as_str();
        let is_unchanged = loaded_version.is_some_and(|entry| entry.source.as_deref() == Some(source));
        match registry.clone().with_script_source(&self.path.to_string(), source) {
            Ok(new_registry) => {
                self.error = None;
                (!is_unchanged).then_some(new_registry)
            }
            Err(error) => {
                self.error = Some(error.to_string());
                self.is_loaded_version_broken |= is_unchanged;
                None
            }
        }
    }

    fn push_fallback(&mut self, version: Arc<StrategyEntry>) {
        if self.fallbacks.len() == MAX_FALLBACK_COUNT {
            self.fallbacks.remove(0);
        }
        self.fallbacks.push(version);
    }
}

/// The paths of the scripts in `registry`.
pub fn list_registered_scripts(registry: &Registry) -> impl Iterator<Item = ScriptPath> {
    registry.entries().filter(|entry| entry.is_script()).filter_map(|entry| ScriptPath::new(&entry.name))
}

/// The path under which the file at `path` is already registered. For a new script, the path is made
/// relative to the working directory if possible.
pub fn resolve_script_path(path: &ScriptPath, registry: &Registry) -> ScriptPath {
    let mut registered_paths = list_registered_scripts(registry);
    if let Some(registered) = registered_paths.find(|registered| platform::is_same_file(registered, path)) {
        return registered;
    }
    let working_directory = std::env::current_dir().unwrap_or_default();
    ScriptPath::with_default_extension(path.trim_prefix(working_directory))
}

/// Registers `source` as the script at `path`, even if `source` does not compile.
pub fn register_unchecked(document: &mut Document, path: &ScriptPath, source: &str) {
    let registry = document.registry().clone().with_script_draft(&path.to_string(), source);
    document.set_registry(registry);
}

/// The web build cannot browse directories, so it registers every script in the browser's storage.
fn register_stored_scripts(mut document: ResMut<Document>) {
    for path in platform::list_directory(Path::new("")).into_iter().filter_map(ScriptPath::new) {
        if document.registry().named(&path.to_string()).is_none()
            && let Ok(source) = fs::read_text(&path, MAX_SOURCE_BYTES)
        {
            let path = resolve_script_path(&path, document.registry());
            register_unchecked(&mut document, &path, &source);
        }
    }
}

fn watch_new_scripts(document: Res<Document>, mut watcher: ResMut<ScriptWatcher>) {
    for path in list_registered_scripts(document.registry()) {
        watcher.scripts_by_name.entry(path.to_string()).or_insert_with(|| WatchedScript::new(path));
    }
}

fn reload_changed_scripts(
    mut watcher: ResMut<ScriptWatcher>,
    mut document: ResMut<Document>,
    status: Res<MatchStatus>,
    editor_buffer: Option<Res<EditorBuffer>>,
    mut notifications: MessageWriter<Notification>,
    mut commands: Commands,
) {
    for (name, script) in &mut watcher.scripts_by_name {
        let buffer = editor_buffer.as_deref().filter(|buffer| buffer.strategy_name == *name);
        let was_recoverable = script.is_recoverable();
        let changed_source = script.poll_source(buffer.and_then(EditorBuffer::get_unsaved_source));
        // Natively, a file is also missing for a moment when an external editor saves it.
        if platform::IS_BROWSER && script.is_recoverable() && !was_recoverable && buffer.is_none() {
            let text = format!("{name} was deleted in another tab. To keep it, open it under Script.");
            notifications.write(Notification::info(text));
        }
        let Some(source) = changed_source else { continue };

        let registry = document.registry();
        let loaded_version = registry.named(name).map(|kind| registry[kind].clone());
        let Some(new_registry) = script.compile_source(source, registry, loaded_version.as_deref()) else {
            continue;
        };

        let has_failed =
            status.failure.as_ref().is_some_and(|failure| failure.strategy.as_ref() == Some(name));
        if let Some(loaded_version) = loaded_version
            && !script.is_loaded_version_broken
            && !has_failed
        {
            script.push_fallback(loaded_version);
        }
        script.is_loaded_version_broken = false;

        if buffer.is_none() {
            notifications.write(Notification::info(format!("Reloaded {name}")));
        }
        apply_script_version(new_registry, name, &mut document, &mut commands);
    }
}

/// If a script has failed at run time, replaces the script with its newest fallback.
fn roll_back_failed_script(
    mut watcher: ResMut<ScriptWatcher>,
    mut document: ResMut<Document>,
    status: Res<MatchStatus>,
    mut commands: Commands,
) {
    if let Some(failure) = &status.failure
        && let Some(name) = &failure.strategy
        && let Some(script) = watcher.scripts_by_name.get_mut(name)
        && let Some(fallback) = script.fallbacks.pop()
    {
        script.error.get_or_insert_with(|| failure.message.clone());
        let mut registry = document.registry().clone();
        registry.insert(fallback);
        apply_script_version(registry, name, &mut document, &mut commands);
    }
}

/// Gives the document `registry`, which has another version of the script `name`. The match is updated
/// only if one of its bots uses that script.
fn apply_script_version(registry: Registry, name: &str, document: &mut Document, commands: &mut Commands) {
    let script_kind = registry.named(name);
    document.set_registry(registry);
    commands.queue(move |world: &mut World| {
        if world.starting_bots().iter().any(|bot| Some(bot.kind) == script_kind) {
            match_sync::sync_with_document(world);
        }
    });
}
