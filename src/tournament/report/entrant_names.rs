//! The entrants' display names in the HTML report, and the paths of their pages.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use crate::{
    map::Team,
    scenario::STRATEGY_SEPARATOR,
    scripting::{SCRIPT_EXTENSION, ScriptPath},
    tournament::schedule::Tournament,
};

/// The subdirectory of the output directory that contains the entrants' pages.
pub(crate) const ENTRANTS_DIRECTORY: &str = "entrants";

/// The maximum number of characters of an entrant's name in the file name of its page.
const MAX_STEM_LENGTH: usize = 50;

impl Tournament {
    /// For each team, returns the path of each entrant's page, relative to the output directory.
    pub(crate) fn build_page_paths(&self) -> [Vec<String>; 2] {
        Team::BOTH.map(|team| {
            let mut used_stems = HashSet::new();
            let mut paths = Vec::new();
            for display_name in self.build_display_names(team) {
                let stem = reserve_unique_stem(&to_file_stem(&display_name), &mut used_stems);
                paths.push(format!("{ENTRANTS_DIRECTORY}/{team}-{stem}.html"));
            }
            paths
        })
    }

    /// Returns a short name for each entrant of `team`.
    ///
    /// A script's name is its path relative to the directory that entered it, or else its file name.
    /// Parent directories are added until the name is unique.
    pub(super) fn build_display_names(&self, team: Team) -> Vec<String> {
        let names = self.strategies(team);
        let mut display_names = Vec::new();
        for (name, entrant) in names.iter().zip(&self.entrants[team]) {
            // The name of a mixed team joins several strategies, and is not a path.
            let is_mixed_team = name.contains(STRATEGY_SEPARATOR);
            if !is_mixed_team
                && let Some(suffix) = find_unique_suffix(Path::new(name), &entrant.list_item, names)
            {
                display_names.push(suffix.to_string_lossy().into_owned());
            } else {
                display_names.push(name.clone());
            }
        }
        display_names
    }
}

/// Finds the shortest proper suffix of `path` that ends only one of `all_paths`. The suffix includes at
/// least the components of `path` below `directory`.
fn find_unique_suffix(path: &Path, directory: &str, all_paths: &[String]) -> Option<PathBuf> {
    let component_count = path.iter().count();
    let relative_count = path.strip_prefix(directory).map_or(0, |relative_path| relative_path.iter().count());
    for suffix_length in relative_count.max(1)..component_count {
        let suffix: PathBuf = path.iter().skip(component_count - suffix_length).collect();
        if all_paths.iter().filter(|candidate| Path::new(candidate).ends_with(&suffix)).count() == 1 {
            return Some(suffix);
        }
    }
    None
}

/// Removes a script's extension, truncates the name, and replaces its punctuation with `-`.
fn to_file_stem(display_name: &str) -> String {
    let stem = match ScriptPath::new(display_name) {
        Some(_) => &display_name[..display_name.len() - ".".len() - SCRIPT_EXTENSION.len()],
        None => display_name,
    };
    stem.chars()
        .take(MAX_STEM_LENGTH)
        .map(|character| if character.is_alphanumeric() || character == '_' { character } else { '-' })
        .collect()
}

/// Returns the first of `stem`, `stem-2`, `stem-3` and so on that is not in `used_stems`, and inserts it.
/// The comparison ignores letter case, as some file systems do.
fn reserve_unique_stem(stem: &str, used_stems: &mut HashSet<String>) -> String {
    let mut candidate = stem.to_owned();
    let mut suffix_number = 2;
    while !used_stems.insert(candidate.to_lowercase()) {
        candidate = format!("{stem}-{suffix_number}");
        suffix_number += 1;
    }
    candidate
}
