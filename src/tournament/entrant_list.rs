//! Parses a list of entrants, and expands `all`, directories and glob patterns to individual strategies.

use std::path::Path;

use super::file_search::{SkippedFile, find_files, format_skipped_notes, is_directory_or_pattern, is_hidden};
use crate::{
    map::Team,
    platform::{self, FileError},
    scripting::{SCRIPT_EXTENSION, ScriptPath},
    sim::Registry,
};

/// The list item that expands to every registered strategy except scripts, solver-based strategies and
/// keyboard-controlled strategies.
pub(crate) const ALL_STRATEGIES: &str = "all";

/// The maximum number of scripts in a directory of entrants.
const MAX_SCRIPT_COUNT: usize = 2000;

/// The maximum number of comma-separated segments in one path.
const MAX_SEGMENTS_PER_PATH: usize = 4;

/// An entrant whose strategy has not been loaded yet.
pub(super) struct EntrantSpec {
    /// A strategy name, a script path or `as-written`.
    pub(super) strategy: String,
    /// The list item that enters the strategy: a script's directory or pattern, or else `strategy` itself.
    pub(super) list_item: String,
}

impl EntrantSpec {
    pub(super) fn new(strategy: &str) -> Self {
        Self { strategy: strategy.to_owned(), list_item: strategy.to_owned() }
    }
}

/// Splits `list` at commas, except at a comma that is part of the path of an existing file.
pub(super) fn split_list(list: &str) -> Vec<String> {
    let segments: Vec<_> = list.split(',').collect();
    let mut remaining = segments.as_slice();
    let mut items = Vec::new();
    while !remaining.is_empty() {
        let join_segments = |segment_count: usize| remaining[..segment_count].join(",").trim().to_owned();
        let segment_count = (2..=remaining.len().min(MAX_SEGMENTS_PER_PATH))
            .find(|&segment_count| platform::exists(join_segments(segment_count).as_ref()))
            .unwrap_or(1);
        items.push(join_segments(segment_count));
        remaining = &remaining[segment_count..];
    }
    items
}

/// Expands `all` and each directory and pattern in `list`. The result can contain duplicates.
pub(super) fn expand_list(
    list: &[String],
    team: Team,
    registry: &Registry,
    skipped_files: &mut Vec<SkippedFile>,
) -> Result<Vec<EntrantSpec>, FileError> {
    let mut specs = Vec::new();
    for item in list.iter().filter(|item| !item.is_empty()) {
        if item.eq_ignore_ascii_case(ALL_STRATEGIES) {
            for entry in registry.for_team(team).filter(|entry| entry.is_in_all()) {
                specs.push(EntrantSpec::new(&entry.name));
            }
        } else if is_directory_or_pattern(Path::new(item)) && registry.find_entry(item).is_none() {
            for script in find_scripts(Path::new(item), skipped_files)? {
                specs.push(EntrantSpec { strategy: script.to_string(), list_item: item.clone() });
            }
        } else {
            specs.push(EntrantSpec::new(item));
        }
    }
    Ok(specs)
}

/// Lists the scripts of the directory or pattern `root`, in file name order.
///
/// Adds every other file to `skipped_files`, so that no submission is dropped silently. The only
/// exceptions are hidden files that are not scripts, and the `._` metadata files of macOS.
fn find_scripts(root: &Path, skipped_files: &mut Vec<SkippedFile>) -> Result<Vec<ScriptPath>, FileError> {
    let mut scripts = Vec::new();
    let mut other_files = Vec::new();
    for path in find_files(root, &mut other_files)? {
        let is_metadata = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
        match (ScriptPath::new(&path), is_hidden(&path)) {
            (Some(script), false) => scripts.push(script),
            (Some(_), true) if !is_metadata => other_files.push(SkippedFile::new(path, "the file is hidden")),
            (None, false) => {
                let reason = format!("the name does not end in .{SCRIPT_EXTENSION}");
                other_files.push(SkippedFile::new(path, reason));
            }
            (_, true) => {}
        }
    }
    if scripts.len() > MAX_SCRIPT_COUNT {
        let message = format!("the directory exceeds the limit of {MAX_SCRIPT_COUNT} scripts");
        return Err(FileError::new(root, None, message));
    }
    if scripts.is_empty() {
        let mut lines =
            vec![format!("the directory contains no script: no file name ends in .{SCRIPT_EXTENSION}")];
        lines.extend(format_skipped_notes(&other_files));
        return Err(FileError::new(root, None, lines.join("\n")));
    }
    skipped_files.extend(other_files);
    Ok(scripts)
}
