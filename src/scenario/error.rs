//! The error type for opening a scenario and setting up its match.

use super::{ParameterOverride, bundled::format_bundled_names};
use crate::{platform::FileError, scripting::ScriptError, sim::RegistryError, solver::SolveError};

/// An error from opening a scenario, or from setting up its match.
#[derive(Debug, thiserror::Error)]
pub enum ScenarioError {
    /// The file is unreadable or invalid.
    #[error(transparent)]
    File(#[from] FileError),
    /// The walls cannot be inferred, so [`ImportOptions::walls`](crate::formats::ImportOptions::walls)
    /// is required.
    #[error(transparent)]
    AmbiguousWalls(FileError),
    /// No file or bundled scenario has this name.
    #[error("`{0}` is neither a file nor a bundled scenario; the bundled scenarios are: {names}", names = format_bundled_names())]
    NotFound(String),
    /// A name that starts with `generated:` is malformed.
    #[error("`{name}`: {reason}")]
    InvalidGenerator {
        /// The scenario's name.
        name: String,
        /// The description of the error.
        reason: String,
    },
    /// A strategy is unknown, or is registered only for the other team.
    #[error(transparent)]
    Strategy(#[from] RegistryError),
    /// A script cannot be read or compiled.
    #[error(transparent)]
    Script(#[from] ScriptError),
    /// A parameter is unknown, or its value is out of range. The string is the error message.
    #[error("{1}")]
    Parameter(ParameterOverride, String),
    /// The solver does not support the scenario.
    #[error(transparent)]
    Unsolvable(#[from] SolveError),
    /// A bot or a goal has no floor cell, or there are too many bots. The string is the error message.
    #[error("{0}")]
    InvalidPlacement(String),
}
