//! The origin of the open scenario, and the detection of external changes to its file.

use std::path::{Path, PathBuf};

use crate::{
    formats::{ImportOptions, ImportReport},
    platform::{self, fs::FileFingerprint},
    scenario::{MatchOptions, Origin},
};

/// Where a document was loaded from or last saved to, and how it was read.
#[derive(Clone, Debug)]
pub struct DocumentSource {
    pub origin: Origin,
    /// The options that override the file's settings, including the import options. Saving resets them.
    pub options: MatchOptions,
    /// Set if the file is a map or a level from another program, rather than a scenario file.
    pub import: Option<ImportReport>,
    /// The fingerprint of the file and its linked files when this process last read or wrote the file.
    pub fingerprint: Option<FileFingerprint>,
    pub binding: FileBinding,
}

/// How a document relates to the file at the path of its origin.
#[derive(Clone, Debug)]
pub enum FileBinding {
    /// The file is the document's, and a change to it is an external change.
    Watched,
    /// The path only names the document, and any file there is unrelated. This is the case on a web page.
    Detached {
        /// The text from which a save takes its comments and layout.
        template_text: Option<String>,
    },
}

impl DocumentSource {
    /// A source that is up to date with its file.
    pub fn new(origin: Origin, options: MatchOptions, import: Option<ImportReport>) -> Self {
        let mut source = Self { origin, options, import, fingerprint: None, binding: FileBinding::Watched };
        source.refresh_fingerprint();
        source
    }

    pub fn is_scenario_file(&self) -> bool {
        matches!(self.origin, Origin::ScenarioFile(_))
    }

    pub fn is_map_file(&self) -> bool {
        matches!(self.origin, Origin::MapFile(_))
    }

    /// The path of the file, unless there is no file or the file is detached.
    pub fn watched_path(&self) -> Option<&Path> {
        match self.binding {
            FileBinding::Watched => self.origin.path(),
            FileBinding::Detached { .. } => None,
        }
    }

    /// Stops reading and watching the file. See [`FileBinding::Detached`].
    pub fn detach_file(&mut self, template_text: Option<String>) {
        self.binding = FileBinding::Detached { template_text };
        self.fingerprint = None;
    }

    /// Whether `import_options` selects the level that was imported. No selection means the first level.
    pub fn selects_same_level(&self, import_options: &ImportOptions) -> bool {
        let first_level = self.import.as_ref().and_then(|import| import.levels.first());
        import_options.level.as_ref().or(first_level) == self.options.import.level.as_ref().or(first_level)
    }

    /// The files that the main file references, such as tilesets.
    fn linked_paths(&self) -> &[PathBuf] {
        self.import.as_ref().map_or(&[], |import| &import.external_files)
    }

    /// The linked files and the main file.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.linked_paths().iter().map(PathBuf::as_path).chain(self.origin.path())
    }

    /// The current fingerprint on disk, or `None` if there is no file.
    pub fn read_fingerprint(&self) -> Option<FileFingerprint> {
        FileFingerprint::from_linked_files(self.watched_path()?, self.linked_paths())
    }

    /// Accepts the file's current contents as known, so that they do not count as an external change.
    pub fn refresh_fingerprint(&mut self) {
        self.fingerprint = self.read_fingerprint();
    }

    /// Returns the current fingerprint if another program has modified the file.
    pub fn detect_external_change(&self) -> Option<FileFingerprint> {
        self.read_fingerprint().filter(|&current| Some(current) != self.fingerprint)
    }

    /// Whether the file has been moved or deleted since it was last read or written.
    pub fn is_file_missing(&self) -> bool {
        self.fingerprint.is_some() && self.origin.path().is_some_and(|path| !platform::exists(path))
    }

    /// Makes `origin`, to which the whole scenario has just been saved, the source.
    pub fn record_save(&mut self, origin: Origin) {
        self.origin = origin;
        self.options = MatchOptions::default();
        self.import = None;
        self.refresh_fingerprint();
    }

    /// Stores the results of a reload. `fingerprint_before_read` was taken before the file was read.
    pub fn record_reload(
        &mut self,
        origin: Origin,
        import: Option<ImportReport>,
        fingerprint_before_read: Option<FileFingerprint>,
    ) {
        let has_same_links = import.as_ref().map(|new| &new.external_files)
            == self.import.as_ref().map(|old| &old.external_files);
        self.origin = origin;
        self.import = import;
        if has_same_links {
            // The earlier fingerprint also detects a write that happened during the read.
            self.fingerprint = fingerprint_before_read;
        } else {
            self.refresh_fingerprint();
        }
    }
}
