//! Loads scripts into a [`Registry`].

use std::path::Path;

use super::runtime::{program::Program, strategy::ScriptStrategy};
use crate::{
    platform::{fs, terminal_text::escape_control_characters},
    sim::Registry,
};

/// The maximum size of a script file.
pub(crate) const MAX_SOURCE_BYTES: u64 = 1 << 20;

/// An error in loading a script.
#[derive(Debug, thiserror::Error)]
pub enum ScriptError {
    /// The file cannot be read as text.
    #[error("{}", escape_control_characters(&.0.to_string()))]
    File(fs::FileError),
    /// The source does not compile. The message gives the path, the line number and the error.
    #[error("{0}")]
    Syntax(String),
}

impl Registry {
    /// Compiles the script at `path` and registers it for both teams, with `path` as its name.
    ///
    /// ```
    /// use chaselab::prelude::*;
    ///
    /// let path = "assets/scripts/hunter.rhai";
    /// let registry = Registry::builtin().with_script(path)?;
    ///
    /// let options = MatchOptions {
    ///     attackers: Some(path.into()),
    ///     defenders: Some("null".into()),
    ///     ..Default::default()
    /// };
    /// let setup = Scenario::parse("A...D")?.with(&options).setup(&registry)?;
    /// assert_eq!(Match::new(setup).play()?.outcome, Some(Outcome::Caught));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_script(self, path: &str) -> Result<Self, ScriptError> {
        let source = fs::read_text(Path::new(path), MAX_SOURCE_BYTES).map_err(ScriptError::File)?;
        self.with_script_source(path, &source)
    }

    /// Compiles `source` and registers it for both teams, with `path` as its name.
    pub(crate) fn with_script_source(self, path: &str, source: &str) -> Result<Self, ScriptError> {
        let program = Program::compile(path, source).map_err(ScriptError::Syntax)?;
        let strategy = ScriptStrategy::new(program, self.to_builtin_registry());
        Ok(self.with_script_entry(path, parse_summary(source), source, strategy))
    }

    /// Registers `source` under `path`, even if it does not compile. In that case the strategy fails
    /// with the compile error at its first decision.
    #[cfg(feature = "gui")]
    pub(crate) fn with_script_draft(self, path: &str, source: &str) -> Self {
        match self.clone().with_script_source(path, source) {
            Ok(registry) => registry,
            Err(error) => {
                let strategy = crate::sim::FailingStrategy { message: error.to_string() };
                self.with_script_entry(path, parse_summary(source), source, strategy)
            }
        }
    }

    /// The strategies that `me.builtin` may call: all except scripts. `None` if `me.builtin` is forbidden.
    fn to_builtin_registry(&self) -> Option<Self> {
        if !self.allows_builtin() {
            return None;
        }
        let mut builtins = Self::default();
        for entry in self.shared_entries() {
            if !entry.is_script() {
                builtins.insert(entry);
            }
        }
        Some(builtins)
    }
}

/// Returns the text of the comment on the first line of `source`, or a default summary.
pub(crate) fn parse_summary(source: &str) -> &str {
    let first_line = source.trim_start().lines().next().unwrap_or_default();
    match first_line.strip_prefix("//") {
        Some(comment) => comment.trim_matches(['/', ' ']),
        None => "A script",
    }
}
