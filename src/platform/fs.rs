//! Size-limited reads and atomic writes of users' files.

use std::{
    fmt,
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::backend;

/// The maximum size of a map or scenario file.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

/// An error in reading, parsing or saving a file.
#[derive(Debug)]
pub struct FileError {
    /// The path of the file.
    pub path: PathBuf,
    /// The 1-based line number of the error, if it has one.
    pub line: Option<usize>,
    /// The description of the error.
    pub message: String,
}

impl FileError {
    pub(crate) fn new(path: &Path, line: Option<usize>, message: impl ToString) -> Self {
        Self { path: path.to_owned(), line, message: message.to_string() }
    }

    fn from_save_error(path: &Path, error: io::Error) -> Self {
        Self::new(path, None, format!("cannot save it: {error}"))
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.path.display())?;
        if let Some(line) = self.line {
            write!(formatter, ", line {line}")?;
        }
        write!(formatter, ": {}", self.message)
    }
}

impl std::error::Error for FileError {}

/// Reads a file of at most `max_bytes` as UTF-8, or as UTF-16 if it has a byte-order mark.
pub(crate) fn read_text(path: &Path, max_bytes: u64) -> Result<String, FileError> {
    decode_text(path, &read_bytes(path, max_bytes)?)
}

/// Reads a file, and fails if it is larger than `max_bytes`.
pub(crate) fn read_bytes(path: &Path, max_bytes: u64) -> Result<Vec<u8>, FileError> {
    let message = match backend::read_file(path, max_bytes) {
        Ok(Some(bytes)) => return Ok(bytes),
        Ok(None) => format!("the file is larger than the limit of {} MiB", max_bytes >> 20),
        Err(error) => format!("cannot read the file: {error}"),
    };
    Err(FileError::new(path, None, message))
}

/// Decodes `bytes` as UTF-8, or as UTF-16 if they have a byte-order mark. `path` is only for the error.
pub(crate) fn decode_text(path: &Path, bytes: &[u8]) -> Result<String, FileError> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed || text.contains('\0') {
        let line_index = text.lines().position(|line| line.contains(['\0', char::REPLACEMENT_CHARACTER]));
        let message = "the file is binary data, or text that is not in UTF-8 or UTF-16";
        return Err(FileError::new(path, line_index.map(|index| index + 1), message));
    }
    Ok(text.into_owned())
}

/// Replaces the file at `path` atomically, so that a failure leaves the previous contents intact.
pub(crate) fn save(path: &Path, contents: &[u8]) -> Result<(), FileError> {
    save_with(path, |file| file.write_all(contents))
}

/// Atomically replaces the file at `path` with the output of `write`, and returns the result of `write`.
pub(crate) fn save_with<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> Result<T, FileError> {
    backend::save_file(path, write).map_err(|error| FileError::from_save_error(path, error))
}

/// New contents for a file, written in full under a temporary name. Dropping it deletes them.
///
/// Staging several files before committing any keeps a failed write from leaving a mix of old and new files.
pub(crate) struct StagedFile {
    path: PathBuf,
    contents: backend::StagedContents,
}

impl StagedFile {
    pub(crate) fn new(path: &Path, contents: &[u8]) -> Result<Self, FileError> {
        match backend::stage_file(path, contents) {
            Ok(contents) => Ok(Self { path: path.to_owned(), contents }),
            Err(error) => Err(FileError::from_save_error(path, error)),
        }
    }

    /// Atomically replaces the file, and returns its path.
    pub(crate) fn commit(self) -> Result<PathBuf, FileError> {
        match backend::commit_file(&self.path, self.contents) {
            Ok(()) => Ok(self.path),
            Err(error) => Err(FileError::from_save_error(&self.path, error)),
        }
    }
}

/// Atomically creates a file at `path`, and fails if one exists.
pub(crate) fn save_new(path: &Path, contents: &[u8]) -> Result<(), FileError> {
    backend::save_new_file(path, contents).map_err(|error| FileError::from_save_error(path, error))
}

/// Checks that a file of `byte_count` bytes can be saved at `path`, without changing that file.
pub(crate) fn check_writable(path: &Path, byte_count: usize) -> Result<(), FileError> {
    backend::check_file_writable(path, byte_count).map_err(|error| FileError::from_save_error(path, error))
}

/// Rejects an export `path` that does not have `extension`, or that is one of the map's `source_paths`.
pub(crate) fn check_export_path<'a>(
    path: &Path,
    extension: &str,
    source_paths: impl IntoIterator<Item = &'a Path>,
) -> Result<(), FileError> {
    if !path.extension().is_some_and(|actual| actual.eq_ignore_ascii_case(extension)) {
        let format = extension.to_uppercase();
        let message = format!("the output format is {format}, so the file name must end in .{extension}");
        return Err(FileError::new(path, None, message));
    }
    if source_paths.into_iter().any(|source_path| backend::is_same_file(path, source_path)) {
        return Err(FileError::new(path, None, "this is the map's source file; choose another output path"));
    }
    Ok(())
}

/// The first path that satisfies `is_available`: `path` itself, then with `_2`, `_3`, … after its stem.
pub(crate) fn find_available_path(path: &Path, is_available: impl Fn(&Path) -> bool) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().display();
    let extension = path.extension().unwrap_or_default();
    let mut candidate = path.to_owned();
    let mut suffix = 1;
    while !is_available(&candidate) {
        suffix += 1;
        candidate = path.with_file_name(format!("{stem}_{suffix}")).with_added_extension(extension);
    }
    candidate
}

/// A file's modification time and length in bytes, for change detection. Autosaves store it as a tuple.
#[cfg(feature = "gui")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct FileFingerprint(std::time::SystemTime, u64);

#[cfg(feature = "gui")]
impl FileFingerprint {
    /// `None` if the file is missing, as it is between a text editor's delete and rename.
    pub(crate) fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        let (modified, length) = backend::get_file_metadata(path.as_ref())?;
        Some(Self(modified, length))
    }

    /// A fingerprint that changes when the file at `path`, or any of `linked_paths`, changes.
    pub(crate) fn from_linked_files(path: &Path, linked_paths: &[PathBuf]) -> Option<Self> {
        let Self(mut last_modified, mut total_length) = Self::from_path(path)?;
        for Self(modified, length) in linked_paths.iter().filter_map(Self::from_path) {
            last_modified = last_modified.max(modified);
            total_length += length;
        }
        Some(Self(last_modified, total_length))
    }
}
