//! Reads the files that a level references: tilesets, templates and separately saved levels.

use std::path::{Path, PathBuf};

use crate::platform::{
    self, FileError,
    fs::{self, MAX_FILE_BYTES},
};

/// The maximum number of files that one level may reference.
const MAX_FILE_COUNT: usize = 1000;

/// No further file is read once the files of one level total this number of bytes.
const MAX_TOTAL_BYTES: u64 = 4 * MAX_FILE_BYTES;

/// Reads the files that a level references, and records their paths for hot reloading.
pub(super) struct ExternalFileReader {
    base_directory: PathBuf,
    paths: Vec<PathBuf>,
    total_bytes: u64,
}

impl ExternalFileReader {
    /// Creates a reader that resolves relative paths against `base_directory`.
    pub(super) fn new(base_directory: &Path) -> Self {
        Self { base_directory: base_directory.to_owned(), paths: Vec::new(), total_bytes: 0 }
    }

    /// Reads the text file at `relative_path`, which may have Windows path separators.
    pub(super) fn read_text(&mut self, relative_path: &str) -> Result<String, FileError> {
        let path = platform::resolve_path(&self.base_directory, &relative_path.replace('\\', "/"));
        if self.paths.len() == MAX_FILE_COUNT || self.total_bytes >= MAX_TOTAL_BYTES {
            let message = format!(
                "the level's external files exceed the limit of {MAX_FILE_COUNT} files or {} MiB in total",
                MAX_TOTAL_BYTES >> 20
            );
            return Err(FileError::new(&path, None, message));
        }
        self.paths.push(path.clone());

        // Reading a pipe or a device could block indefinitely.
        if platform::exists(&path) && platform::get_file_metadata(&path).is_none() {
            return Err(FileError::new(&path, None, "not a regular file"));
        }
        let bytes = fs::read_bytes(&path, MAX_FILE_BYTES)?;
        self.total_bytes += bytes.len() as u64;
        fs::decode_text(&path, &bytes)
    }

    /// Returns the requested paths, including those of missing or unreadable files.
    pub(super) fn into_paths(self) -> Vec<PathBuf> {
        self.paths
    }
}
