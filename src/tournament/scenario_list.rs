//! Loads the scenarios of a tournament, and expands directories and glob patterns to their maps.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use super::file_search::{SkippedFile, find_files, format_skipped_notes, is_directory_or_pattern, is_hidden};
use crate::{
    formats::{ImportOptions, ImportReport},
    platform::{
        self, FileError,
        fs::{self, MAX_FILE_BYTES},
    },
    scenario::{LoadedScenario, Scenario, ScenarioError, is_builtin_scenario_name, is_link_text},
    scripting::SCRIPT_EXTENSION,
};

/// The extensions of Tiled's and LDtk's tilesets, templates, projects and separately saved levels.
const LEVEL_PART_EXTENSIONS: [&str; 8] =
    ["tsx", "tsj", "tx", "tj", "tiled-project", "tiled-session", "world", "ldtkl"];

/// The extensions of documents, scripts, animations and Moving AI's lists of path queries.
const NON_MAP_EXTENSIONS: [&str; 7] = ["md", "html", "pdf", "zip", SCRIPT_EXTENSION, "gif", "scen"];

/// The stems of documents that can have any extension.
const NON_MAP_STEMS: [&str; 4] = ["readme", "license", "licence", "credits"];

/// The names of the files that `tournament --out` writes, apart from the entrants' pages.
const RESULT_FILE_NAMES: [&str; 2] = ["matches.csv", "report.html"];

/// The extensions of the files that can refer to a tileset's or a background's image.
const IMAGE_USER_EXTENSIONS: [&str; 7] = ["tmx", "tmj", "tsx", "tsj", "json", "ldtk", "ldtkl"];

const IMAGE_EXTENSIONS: [&str; 4] = ["png", "bmp", "jpg", "jpeg"];

/// The scenarios of a tournament, in the order of play.
#[derive(Default)]
pub(crate) struct ScenarioList {
    pub(crate) entries: Vec<ListedScenario>,
    /// The files of the directories and patterns that are not in `entries`.
    pub(crate) skipped_files: Vec<SkippedFile>,
}

/// One scenario of a [`ScenarioList`].
pub(crate) struct ListedScenario {
    /// The name or path that opens the scenario.
    pub(crate) name: String,
    /// The argument that lists the scenario: a directory or a pattern, or else `name`.
    pub(crate) list_item: String,
    pub(crate) scenario: Scenario,
    pub(crate) import: Option<ImportReport>,
}

impl From<Vec<(String, Scenario)>> for ScenarioList {
    fn from(named_scenarios: Vec<(String, Scenario)>) -> Self {
        let mut list = Self::default();
        for (name, scenario) in named_scenarios {
            list.entries.push(ListedScenario { list_item: name.clone(), name, scenario, import: None });
        }
        list
    }
}

impl ScenarioList {
    /// Loads each of `list_items`: any name that [`Scenario::open`] accepts, a directory or a pattern.
    pub(super) fn load(
        list_items: &[impl AsRef<Path>],
        options: &ImportOptions,
    ) -> Result<Self, ScenarioError> {
        let mut list = Self::default();
        for list_item in list_items {
            let path = list_item.as_ref();
            let name = path.to_string_lossy();
            if is_directory_or_pattern(path) && !is_builtin_scenario_name(&name) && !is_link_text(&name) {
                list.add_files(path, options)?;
            } else {
                let loaded = Scenario::open_as(path, options)?;
                list.add_scenario(loaded.origin.to_string(), loaded);
            }
        }
        Ok(list)
    }

    fn add_scenario(&mut self, list_item: String, loaded: LoadedScenario) {
        let LoadedScenario { scenario, origin, import } = loaded;
        self.entries.push(ListedScenario { name: origin.to_string(), list_item, scenario, import });
    }

    /// Adds every map and scenario of the directory or pattern `root`. Fails if there is none.
    fn add_files(&mut self, root: &Path, options: &ImportOptions) -> Result<(), FileError> {
        let initial_entry_count = self.entries.len();
        let mut skipped_files = Vec::new();
        let mut paths = find_files(root, &mut skipped_files)?;
        paths.retain(|path| !is_hidden(path));
        let used_image_names = find_used_image_names(&paths);

        for path in paths {
            platform::yield_if_due();
            if let Some(reason) = describe_non_map(&path, &used_image_names) {
                skipped_files.push(SkippedFile::new(path, reason));
                continue;
            }
            match Scenario::open_as(&path, options) {
                Ok(loaded) => self.add_scenario(root.display().to_string(), loaded),
                Err(error) => skipped_files.push(SkippedFile::new(path, format_read_error(error))),
            }
        }

        if self.entries.len() == initial_entry_count {
            let mut lines = vec!["found no map or scenario".to_owned()];
            if skipped_files.iter().any(|file| has_extension(Path::new(&file.path), &[SCRIPT_EXTENSION])) {
                lines[0] += "; pass a directory of scripts to --attackers or --defenders";
            }
            lines.extend(format_skipped_notes(&skipped_files));
            return Err(FileError::new(root, None, lines.join("\n")));
        }
        self.skipped_files.extend(skipped_files);
        Ok(())
    }
}

/// Formats `error` without the file's path.
fn format_read_error(error: ScenarioError) -> String {
    match error {
        ScenarioError::File(FileError { line: Some(line), message, .. }) => format!("line {line}: {message}"),
        ScenarioError::File(error) | ScenarioError::AmbiguousWalls(error) => error.message,
        error => error.to_string(),
    }
}

/// Returns the reason to skip `path` without reading it. The readers would accept some of these files.
fn describe_non_map(path: &Path, used_image_names: &HashSet<String>) -> Option<&'static str> {
    let stem = path.file_stem().unwrap_or_default();
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    if has_extension(path, &LEVEL_PART_EXTENSIONS) {
        Some("a tileset or another part of a level")
    } else if used_image_names.contains(file_name.as_ref()) {
        Some("an image that a tileset or a level uses")
    } else if RESULT_FILE_NAMES.contains(&file_name.as_ref()) {
        Some("the result of a tournament")
    } else if has_extension(path, &NON_MAP_EXTENSIONS)
        || NON_MAP_STEMS.iter().any(|non_map_stem| stem.eq_ignore_ascii_case(non_map_stem))
    {
        Some("not a map")
    } else {
        None
    }
}

/// Returns the file names of the images that the Tiled and LDtk files among `paths` refer to.
fn find_used_image_names(paths: &[PathBuf]) -> HashSet<String> {
    let mut image_names = HashSet::new();
    if !paths.iter().any(|path| has_extension(path, &IMAGE_EXTENSIONS)) {
        return image_names;
    }
    for path in paths.iter().filter(|path| has_extension(path, &IMAGE_USER_EXTENSIONS)) {
        let Ok(text) = fs::read_text(path, MAX_FILE_BYTES) else { continue };
        // Both XML and JSON quote a path, so a file name lies between two of these delimiters.
        for token in text.split(['"', '/', '\\']) {
            if has_extension(Path::new(token), &IMAGE_EXTENSIONS) {
                image_names.insert(token.to_owned());
            }
        }
    }
    image_names
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|actual| extensions.iter().any(|expected| actual.eq_ignore_ascii_case(expected)))
}
