//! Expands a directory or a glob pattern to its files, and reports the files that are skipped.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use crate::platform::{self, FileError};

/// The maximum number of directory entries to visit for one directory or pattern.
const MAX_FILE_COUNT: usize = 100_000;

/// The maximum number of notes that give a reason for skipped files.
const MAX_NOTE_COUNT: usize = 8;

/// The maximum number of names in one note.
const MAX_NAMES_PER_NOTE: usize = 10;

/// A file or a scenario that was named, directly or through a directory or a pattern, but is not played.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) struct SkippedFile {
    pub(crate) path: String,
    pub(crate) reason: String,
}

impl SkippedFile {
    pub(super) fn new(path: impl AsRef<Path>, reason: impl ToString) -> Self {
        Self { path: path.as_ref().display().to_string(), reason: reason.to_string() }
    }
}

/// Whether `path` is a directory or a glob pattern. The name of an existing file is never a pattern.
pub(super) fn is_directory_or_pattern(path: &Path) -> bool {
    path.is_dir() || (path.to_string_lossy().contains(['*', '?', '[']) && !platform::exists(path))
}

/// Lists the regular files in the directory `root` and its subdirectories, or those that match the glob
/// pattern `root`, in file name order. Does not enter hidden directories.
///
/// Adds each unreadable entry to `skipped_files`. Fails if a pattern matches nothing.
pub(super) fn find_files(
    root: &Path,
    skipped_files: &mut Vec<SkippedFile>,
) -> Result<Vec<PathBuf>, FileError> {
    let search_roots = if root.is_dir() { vec![root.to_owned()] } else { expand_pattern(root)? };
    let is_hidden_directory = |entry: &DirEntry| {
        // The root of the search is never hidden, since the user named it.
        entry.depth() > 0 && entry.file_type().is_dir() && is_hidden(entry.path())
    };
    let entries = search_roots.iter().flat_map(|search_root| {
        let walk = WalkDir::new(search_root).follow_links(true).sort_by_file_name();
        walk.into_iter().filter_entry(|entry| !is_hidden_directory(entry))
    });

    let mut files = Vec::new();
    for (index, entry) in entries.enumerate() {
        if index == MAX_FILE_COUNT {
            let message = format!("the directory exceeds the limit of {MAX_FILE_COUNT} files");
            return Err(FileError::new(root, None, message));
        }
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => skipped_files.push(SkippedFile::new(entry.path(), "not a regular file")),
            Err(error) => {
                let reason = match error.io_error() {
                    Some(io_error) => format!("unreadable: {io_error}"),
                    None => "a link to a directory that contains it".to_owned(),
                };
                skipped_files.push(SkippedFile::new(error.path().unwrap_or(root), reason));
            }
        }
    }
    Ok(files)
}

/// Lists the paths that match `pattern`. As in a shell, a wildcard does not match a leading dot.
fn expand_pattern(pattern: &Path) -> Result<Vec<PathBuf>, FileError> {
    // Brackets are first tried as part of a name, as in `class [2027]/*.rhai`.
    let pattern_text = pattern.to_string_lossy();
    let mut paths = platform::expand_glob(&pattern_text.replace('[', "[[]"));
    if paths.is_empty() {
        paths = platform::expand_glob(&pattern_text);
    }
    let count_hidden_components =
        |path: &Path| path.ancestors().filter(|ancestor| is_hidden(ancestor)).count();
    paths.retain(|path| count_hidden_components(path) <= count_hidden_components(pattern));
    if paths.is_empty() {
        return Err(FileError::new(pattern, None, "no file has this name or matches this pattern"));
    }
    Ok(paths)
}

/// Whether the last component of `path` starts with a dot.
pub(super) fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Formats a note for each combination of reason and file extension in `skipped_files`.
///
/// The smallest groups come first, so that truncation never hides one misnamed file among many others.
pub(super) fn format_skipped_notes(skipped_files: &[SkippedFile]) -> Vec<String> {
    let mut paths_by_key: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for SkippedFile { path, reason } in skipped_files {
        paths_by_key.entry((reason, Path::new(path).extension())).or_default().push(path);
    }
    let mut groups = Vec::from_iter(paths_by_key);
    groups.sort_by_key(|(_, paths)| (paths.len(), paths[0]));

    let mut notes = Vec::new();
    let mut remaining_paths = Vec::new();
    for ((reason, _), paths) in groups {
        if notes.len() < MAX_NOTE_COUNT {
            notes.push(format!("skipped {}: {reason}", format_name_list(&paths)));
        } else {
            remaining_paths.extend(paths);
        }
    }
    if !remaining_paths.is_empty() {
        notes.push(format!("also skipped {}", format_name_list(&remaining_paths)));
    }
    notes
}

/// Joins the first [`MAX_NAMES_PER_NOTE`] of `names` with commas, and appends the count of the rest.
pub(super) fn format_name_list(names: &[&str]) -> String {
    match names.split_at_checked(MAX_NAMES_PER_NOTE) {
        Some((listed_names, other_names)) if !other_names.is_empty() => {
            format!("{} and {} more", listed_names.join(", "), other_names.len())
        }
        _ => names.join(", "),
    }
}
