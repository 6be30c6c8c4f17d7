//! Opens and saves scenario files, and imports and exports maps.

use std::{borrow::Cow, path::Path};

use super::{
    BotPlacement, Origin, Placement, Scenario, ScenarioError, Spawn,
    bundled::{BUNDLED_SCENARIOS, find_bundled_scenario},
    definition::PATROL_STRATEGY,
    generated::{format_generated_name, is_generated_name, parse_generated_name},
    toml_format::{is_scenario_toml, read_scenario_toml, write_scenario_toml},
};
use crate::{
    formats::{self, ImportOptions, ImportReport, ImportedMap, MapFormat, ReadError},
    map::{SightRange, Team},
    platform::{
        self, FileError,
        fs::{self, MAX_FILE_BYTES},
    },
    scripting::ScriptPath,
    sim::Patrol,
};

/// The start of the URL fragment that holds a shared link's data. Browsers do not send the fragment to
/// the server.
pub(crate) const LINK_FRAGMENT_PREFIX: &str = "#play=";

/// The attackers' sight range in an imported level with routes. A guard with unlimited sight would
/// always chase, and never patrol.
const IMPORTED_GUARD_SIGHT: SightRange = SightRange::Cells(6);

/// The number of attackers that are spawned in an imported level that defines only defenders.
const MISSING_ATTACKER_COUNT: usize = 3;

/// The number of defenders that are spawned in an imported level that defines only attackers.
const MISSING_DEFENDER_COUNT: usize = 1;

/// A scenario with its origin and its import report.
#[derive(Clone, Debug)]
pub struct LoadedScenario {
    /// The loaded scenario.
    pub scenario: Scenario,
    /// The name or the file from which the scenario was loaded.
    pub origin: Origin,
    /// The report for an imported map or level. `None` for a scenario file or a bundled scenario.
    pub import: Option<ImportReport>,
}

impl Scenario {
    /// The name of the default scenario, which plays when no scenario is given.
    pub const OPENING: &str = BUNDLED_SCENARIOS[0].name;

    /// The names of the bundled scenarios, each of which [`Scenario::open`] accepts.
    pub fn bundled_names() -> impl Iterator<Item = &'static str> {
        BUNDLED_SCENARIOS.iter().map(|bundled| bundled.name)
    }

    /// Parses a bundled scenario, even if a file has the same name.
    ///
    /// # Panics
    /// If `name` is not one of [`Scenario::bundled_names`].
    pub(crate) fn from_bundled(name: &str) -> Self {
        let bundled = find_bundled_scenario(name).expect("`name` should be the name of a bundled scenario");
        Self::parse(bundled.text).expect("every bundled scenario should be valid")
    }

    /// Opens the scenario file or the map at the path `name`, or else the bundled scenario named `name`.
    ///
    /// `generated:KIND:WxH`, such as `generated:rooms:31x21`, is a scenario with a [`Scenario::generator`].
    pub fn open(name: impl AsRef<Path>) -> Result<Self, ScenarioError> {
        Ok(Self::open_as(name, &ImportOptions::default())?.scenario)
    }

    /// Opens a file or a bundled scenario, with `options` that select a map file's level and walls.
    /// Also returns the origin and the import report.
    pub fn open_as(name: impl AsRef<Path>, options: &ImportOptions) -> Result<LoadedScenario, ScenarioError> {
        let path = name.as_ref();
        let loaded = Self::open_for_preview(path, options)?;
        match loaded.import.as_ref().and_then(ImportReport::format_ambiguity_error) {
            Some(message) => Err(ScenarioError::AmbiguousWalls(FileError::new(path, None, message))),
            None => Ok(loaded),
        }
    }

    /// Opens a file or a bundled scenario, and reports walls that cannot be inferred in
    /// [`ImportReport::ambiguity`] instead of as an error.
    pub(crate) fn open_for_preview(
        path: &Path,
        options: &ImportOptions,
    ) -> Result<LoadedScenario, ScenarioError> {
        let name = path.to_string_lossy().into_owned();
        // A regular file takes precedence over a built-in scenario of the same name.
        if is_builtin_scenario_name(&name) && platform::get_file_metadata(path).is_none() {
            return Self::open_builtin(name);
        }
        check_scenario_path(path)?;

        let bytes = fs::read_bytes(path, MAX_FILE_BYTES)?;
        let (scenario, import) = if formats::is_image(&bytes) {
            let (imported_map, report) = formats::read_image(&bytes, options)
                .map_err(|message| FileError::new(path, None, message))?;
            (Self::from_imported_map(imported_map), Some(report))
        } else {
            Self::parse_any_format(&fs::decode_text(path, &bytes)?, get_parent_directory(path), options)
                .map_err(|error| FileError::new(path, Some(error.line), error.message))?
        };
        let origin = match import {
            Some(_) => Origin::MapFile(path.to_owned()),
            None => Origin::ScenarioFile(path.to_owned()),
        };
        Ok(LoadedScenario { scenario, origin, import })
    }

    /// Opens a bundled or a generated scenario.
    fn open_builtin(name: String) -> Result<LoadedScenario, ScenarioError> {
        if !is_generated_name(&name) {
            let scenario = Self::from_bundled(&name);
            return Ok(LoadedScenario { scenario, origin: Origin::Named(name), import: None });
        }
        let (generator, size) = parse_generated_name(&name)?;
        let scenario = Self { generator: Some(generator), ..Self::new(generator.generate(size, 0)) };
        Ok(LoadedScenario {
            scenario,
            origin: Origin::Named(format_generated_name(generator, size)),
            import: None,
        })
    }

    /// Parses the text of a scenario file, or of a map in any text format.
    pub fn parse(text: &str) -> Result<Self, ReadError> {
        let (scenario, import) = Self::parse_any_format(text, Path::new(""), &ImportOptions::default())?;
        match import.as_ref().and_then(ImportReport::format_ambiguity_error) {
            Some(message) => Err(ReadError::without_location(message)),
            None => Ok(scenario),
        }
    }

    /// Parses a scenario file or imports a map. Paths in `text` are relative to `base_directory`.
    fn parse_any_format(
        text: &str,
        base_directory: &Path,
        options: &ImportOptions,
    ) -> Result<(Self, Option<ImportReport>), ReadError> {
        let text = normalize_line_endings(text);
        if is_scenario_toml(&text) {
            let resolve_script_path =
                |path: &str| platform::resolve_path(base_directory, path).to_string_lossy().into_owned();
            Ok((read_scenario_toml(&text, &resolve_script_path)?, None))
        } else {
            let (imported_map, report) = formats::read_map(&text, base_directory, options)?;
            Ok((Self::from_imported_map(imported_map), Some(report)))
        }
    }

    fn from_imported_map(imported_map: ImportedMap) -> Self {
        let missing_team_spawn = create_missing_team_spawn(&imported_map);
        let ImportedMap { map, spawn_points, goals, .. } = imported_map;
        let mut scenario = Self::new(map).with_goals(goals);
        if spawn_points.iter().any(|spawn_point| !spawn_point.route.is_empty()) {
            let attackers = &mut scenario.teams[Team::Attacker];
            attackers.strategy = PATROL_STRATEGY.to_owned();
            attackers.sight.range = IMPORTED_GUARD_SIGHT;
        }
        if !spawn_points.is_empty() {
            let fixed_bots = spawn_points.into_iter().map(|spawn_point| Placement {
                route: Patrol::new(spawn_point.route),
                ..Placement::new(spawn_point.team, spawn_point.cell)
            });
            scenario.bots = BotPlacement::new(fixed_bots.collect(), missing_team_spawn);
        }
        scenario
    }

    /// Saves a scenario file at `path`, and preserves the comments of the file that it replaces.
    ///
    /// The write is atomic: on failure, any existing file is unchanged.
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        self.save_with_template(path, Some(path))
    }

    /// Saves a scenario file at `path`, with the comments and layout of the file at `template_path` if
    /// that file is readable.
    pub(crate) fn save_with_template(
        &self,
        path: &Path,
        template_path: Option<&Path>,
    ) -> Result<(), FileError> {
        fs::save(path, self.to_file_text(path, template_path)?.as_bytes())
    }

    /// Serializes the scenario for a file at `path`, with the comments and layout of the file at
    /// `template_path` if that file is readable. Script paths become relative to the directory of `path`.
    pub(crate) fn to_file_text(
        &self,
        path: &Path,
        template_path: Option<&Path>,
    ) -> Result<String, FileError> {
        self.to_file_text_with_template(path, template_path.and_then(read_regular_file).as_deref())
    }

    /// Serializes the scenario for a file at `path`, with the comments and layout of `template_text`.
    pub(crate) fn to_file_text_with_template(
        &self,
        path: &Path,
        template_text: Option<&str>,
    ) -> Result<String, FileError> {
        let create_error =
            |message| FileError::new(path, None, format!("cannot save the scenario: {message}"));
        let format_script_path =
            |script_path: &str| make_relative_path(script_path, get_parent_directory(path));
        let text = write_scenario_toml(self, &format_script_path, template_text).map_err(create_error)?;
        if text.len() as u64 > MAX_FILE_BYTES {
            return Err(create_error(format!(
                "the file would exceed the limit of {} MiB",
                MAX_FILE_BYTES >> 20
            )));
        }
        Ok(text)
    }

    /// Exports the map to `path`, with the goals and fixed bots if `format` can store them.
    pub fn export(&self, path: &Path, format: MapFormat) -> Result<(), FileError> {
        let spawn_points = self.bots.fixed_bots().iter().map(|bot| (bot.team, bot.cell));
        fs::save(path, format.write_with_goals(&self.map, spawn_points, &self.goals).as_bytes())
    }
}

/// Whether `name` is that of a bundled or a generated scenario.
pub(crate) fn is_builtin_scenario_name(name: &str) -> bool {
    find_bundled_scenario(name).is_some() || is_generated_name(name)
}

/// Whether `name` is a shared link.
pub(crate) fn is_link_text(name: &str) -> bool {
    name.contains(LINK_FRAGMENT_PREFIX)
}

/// Rejects a shared link, a missing file, a directory and a script, each with a specific message.
fn check_scenario_path(path: &Path) -> Result<(), ScenarioError> {
    if !platform::exists(path) {
        let name = path.to_string_lossy();
        if is_link_text(&name) {
            let message =
                "only the window opens links: run `chaselab 'LINK'`, save the scenario, and pass that file";
            return Err(FileError::new(Path::new("the link"), None, message).into());
        }
        return Err(ScenarioError::NotFound(name.into_owned()));
    }
    if path.is_dir() {
        let message = "cannot read a directory as one map; `chaselab tournament` plays a directory of maps, and \
             takes a directory of scripts in --attackers or --defenders";
        return Err(FileError::new(path, None, message).into());
    }
    if ScriptPath::new(path).is_some() {
        let message = "the file is a script, not a map; pass scripts to --attackers or --defenders";
        return Err(FileError::new(path, None, message).into());
    }
    Ok(())
}

/// Converts the bare carriage returns that some macOS spreadsheets write, if `text` has no line feed.
fn normalize_line_endings(text: &str) -> Cow<'_, str> {
    if text.contains('\n') { Cow::Borrowed(text) } else { Cow::Owned(text.replace('\r', "\n")) }
}

/// Returns the bots to add for each team that has no spawn points in `imported_map`.
fn create_missing_team_spawn(imported_map: &ImportedMap) -> Spawn {
    if !imported_map.should_spawn_missing_team {
        return Spawn::EMPTY;
    }
    let is_missing = |team| imported_map.count_spawn_points(team) == 0;
    let attacker_count = if is_missing(Team::Attacker) { MISSING_ATTACKER_COUNT } else { 0 };
    let defender_count = if is_missing(Team::Defender) { MISSING_DEFENDER_COUNT } else { 0 };
    Spawn::new(attacker_count, defender_count).unwrap_or_default()
}

/// Returns the text at `path`, or `None` if that is unreadable or is not a regular file.
fn read_regular_file(path: &Path) -> Option<String> {
    platform::get_file_metadata(path)?;
    fs::read_text(path, MAX_FILE_BYTES).ok()
}

fn get_parent_directory(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Returns `path` relative to `base_directory`, with forward slashes so that it is valid on every
/// platform. Returns `path` unchanged if there is no relative path.
fn make_relative_path(path: &str, base_directory: &Path) -> String {
    let make_absolute = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path));
    // `base_directory` is empty for a bare file name, and an empty path cannot be made absolute.
    if let Ok(absolute_path) = make_absolute(Path::new(path))
        && let Ok(absolute_base) = make_absolute(&base_directory.join("."))
        && let Some(relative_path) = pathdiff::diff_paths(absolute_path, absolute_base)
    {
        return relative_path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    }
    path.to_owned()
}
