//! Distinguishes the path of a script from the name of a registered strategy.

use std::{
    fmt,
    path::{Path, PathBuf},
};

/// The file extension of a script, in any letter case.
pub(crate) const SCRIPT_EXTENSION: &str = "rhai";

/// The path of a script file. A script is registered under this path, as its strategy name.
///
/// This is the only code that tests a file's extension. For a strategy that is already registered,
/// use [`StrategyEntry::is_script`](crate::sim::StrategyEntry::is_script).
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ScriptPath(PathBuf);

impl ScriptPath {
    /// Returns `None` unless `path` has the extension of a script.
    pub(crate) fn new(path: impl AsRef<Path>) -> Option<Self> {
        let path = path.as_ref();
        let is_script = path.extension()?.eq_ignore_ascii_case(SCRIPT_EXTENSION);
        is_script.then(|| Self(path.to_owned()))
    }

    /// Appends the script extension to `path`, unless `path` already has it.
    pub(crate) fn with_default_extension(path: &Path) -> Self {
        Self::new(path).unwrap_or_else(|| Self(path.with_added_extension(SCRIPT_EXTENSION)))
    }
}

impl std::ops::Deref for ScriptPath {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl AsRef<Path> for ScriptPath {
    fn as_ref(&self) -> &Path {
        &self.0
    }
}

/// The strategy name under which the script is registered.
impl fmt::Display for ScriptPath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.display().fmt(formatter)
    }
}

/// A strategy name from a scenario file or the command line, parsed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum StrategyRef<'a> {
    /// The name of a strategy in the [`Registry`](crate::sim::Registry), in any letter case.
    Registered(&'a str),
    /// A script, which is compiled and registered on first use.
    Script(ScriptPath),
}

impl<'a> StrategyRef<'a> {
    pub(crate) fn parse(name: &'a str) -> Self {
        match ScriptPath::new(name) {
            Some(path) => Self::Script(path),
            None => Self::Registered(name),
        }
    }
}
