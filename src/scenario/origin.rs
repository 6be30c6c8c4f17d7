//! The source from which a scenario was loaded.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{ParameterOverride, ScenarioError};
use crate::{
    platform::{
        FileError,
        fs::{self, MAX_FILE_BYTES},
    },
    sim::RegistryError,
};

/// The source from which a scenario was loaded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// The name of a scenario that is bundled or was built in code.
    Named(String),
    /// The path of a TOML scenario file.
    ScenarioFile(PathBuf),
    /// The path of an imported map or level, whose format cannot store a whole scenario.
    MapFile(PathBuf),
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Named(name) => name.fmt(formatter),
            Self::ScenarioFile(path) | Self::MapFile(path) => path.display().fmt(formatter),
        }
    }
}

impl Origin {
    /// The path of the file, or `None` for [`Origin::Named`].
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Named(_) => None,
            Self::ScenarioFile(path) | Self::MapFile(path) => Some(path),
        }
    }

    /// Returns a copy whose path does not depend on the working directory.
    pub fn to_absolute(&self) -> Self {
        let make_absolute = |path: &PathBuf| std::path::absolute(path).unwrap_or_else(|_| path.clone());
        match self {
            Self::Named(_) => self.clone(),
            Self::ScenarioFile(path) => Self::ScenarioFile(make_absolute(path)),
            Self::MapFile(path) => Self::MapFile(make_absolute(path)),
        }
    }

    /// The scenario's name, or its file name without the directory.
    pub fn short_name(&self) -> String {
        match self {
            Self::Named(name) => name.clone(),
            Self::ScenarioFile(path) | Self::MapFile(path) => {
                path.file_name().unwrap_or_default().to_string_lossy().into_owned()
            }
        }
    }

    /// Adds the path and line number to an `error` about a strategy or a parameter in the scenario file.
    ///
    /// These errors are found only after parsing, when names are looked up in a registry, so this
    /// searches the file's text again. Returns `error` unchanged if no line matches.
    pub(crate) fn add_error_location(&self, error: ScenarioError) -> ScenarioError {
        if let Self::ScenarioFile(path) = self
            && let Ok(text) = fs::read_text(path, MAX_FILE_BYTES)
            && let Some(line_index) = text.lines().position(|line| is_source_of_error(line, &error))
        {
            return FileError::new(path, Some(line_index + 1), error).into();
        }
        error
    }
}

/// Whether `line` of a scenario file sets the strategy or the parameter value that `error` reports.
fn is_source_of_error(line: &str, error: &ScenarioError) -> bool {
    match error {
        ScenarioError::Strategy(
            RegistryError::Unknown { name, .. } | RegistryError::WrongTeam { name, .. },
        ) => line.contains("strategy") && line.split(['"', '\'']).any(|quoted_text| quoted_text == name),
        ScenarioError::Parameter(ParameterOverride { name, value, .. }, _) => {
            let split_tokens =
                || line.split(|character: char| !character.is_alphanumeric() && !"_-.".contains(character));
            let has_name =
                split_tokens().flat_map(|token| token.split('.')).any(|key| key.eq_ignore_ascii_case(name));
            has_name && split_tokens().any(|token| token.parse() == Ok(*value))
        }
        _ => false,
    }
}
