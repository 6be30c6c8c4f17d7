//! The registry of strategies, which maps a name to a strategy and its metadata.

use std::{
    any::Any,
    ops::Index,
    sync::{Arc, Mutex},
};

use bevy::prelude::Resource;
use strum::{Display, VariantArray};

use super::{
    failure::{FailingStrategy, catch_strategy_panic},
    runner::StrategyRunner,
};
use crate::{
    map::Team,
    platform::{lock_mutex, terminal_text::escape_control_characters},
    sim::{AiKind, DynStrategy, Parameter, ParameterValues, Strategy},
};

/// The teams that may use a strategy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[strum(serialize_all = "lowercase")]
pub enum Teams {
    /// Attackers only.
    Attackers,
    /// Defenders only.
    Defenders,
    /// Either team.
    Both,
}

impl Teams {
    /// Whether the set contains `team`.
    pub fn include(self, team: Team) -> bool {
        match self {
            Self::Attackers => team == Team::Attacker,
            Self::Defenders => team == Team::Defender,
            Self::Both => true,
        }
    }
}

/// The heading under which menus list a strategy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, VariantArray)]
pub enum StrategyCategory {
    /// The built-in strategies that search or plan ahead.
    #[strum(to_string = "Clever")]
    Planning,
    /// The pursuit and evasion strategies of AISimulator.
    Classic,
    /// The strategies that ignore the opponents.
    #[strum(to_string = "Wanderers")]
    RandomWalk,
    /// Keyboard control, scripts, and your own Rust strategies.
    #[default]
    #[strum(to_string = "Yours")]
    Custom,
}

/// When a strategy runs the solver, which can make a single tick take seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SolverUse {
    Never,
    /// For the last defender on a small map.
    Endgame,
    /// On every map: this is perfect play.
    Always,
}

/// Returns the name of a strategy for `team`, on a map that has goals if `has_goals` is set.
type SubstituteSelector = fn(team: Team, has_goals: bool) -> &'static str;

/// A registered strategy, with everything that other code must know about the strategy.
pub struct StrategyEntry {
    /// The name in menus, in files and on the command line.
    pub name: String,
    /// The teams that may use the strategy.
    pub teams: Teams,
    /// A one-line description.
    pub summary: String,
    /// The heading under which menus list the strategy.
    pub category: StrategyCategory,
    /// The parameters that the strategy declares.
    pub parameters: Vec<Parameter>,
    /// The source code, if the strategy is a script.
    pub source: Option<Arc<str>>,
    /// Whether a person steers the strategy's bots with the arrow keys.
    pub(crate) needs_keyboard: bool,
    /// Names the strategy that replaces this one in a tournament, where no person steers.
    pub(crate) select_substitute: Option<SubstituteSelector>,
    solver_use: SolverUse,
    /// Cloned for each team that uses the strategy in a match.
    prototype: Box<dyn DynStrategy>,
}

impl StrategyEntry {
    pub(crate) fn new(
        category: StrategyCategory,
        name: &str,
        teams: Teams,
        summary: &str,
        strategy: impl Strategy,
    ) -> Self {
        let mut prototype: Box<dyn DynStrategy> = Box::new(StrategyRunner::new(strategy));
        let parameters = match catch_strategy_panic(|| prototype.tune(&ParameterValues::default())) {
            Ok(parameters) => parameters,
            Err(message) => {
                prototype = Box::new(StrategyRunner::new(FailingStrategy { message }));
                Vec::new()
            }
        };
        Self {
            name: name.to_owned(),
            teams,
            summary: summary.to_owned(),
            category,
            parameters,
            source: None,
            needs_keyboard: false,
            select_substitute: None,
            solver_use: SolverUse::Never,
            prototype,
        }
    }

    pub(crate) fn with_solver_use(self, solver_use: SolverUse) -> Self {
        Self { solver_use, ..self }
    }

    pub(crate) fn with_keyboard(self, select_substitute: SubstituteSelector) -> Self {
        Self { needs_keyboard: true, select_substitute: Some(select_substitute), ..self }
    }

    pub(crate) fn is_script(&self) -> bool {
        self.source.is_some()
    }

    /// Whether the strategy builds a small tablebase for the last defender.
    pub(crate) fn uses_endgame_tablebase(&self) -> bool {
        self.solver_use == SolverUse::Endgame
    }

    /// Whether the strategy plays the solver's optimal moves.
    pub(crate) fn is_perfect(&self) -> bool {
        self.solver_use == SolverUse::Always
    }

    /// Whether `all` in a tournament's list of entrants includes the strategy.
    pub(crate) fn is_in_all(&self) -> bool {
        !self.needs_keyboard && !self.is_perfect() && !self.is_script()
    }

    /// Whether any tick may be slow, however fast the previous tick was. `is_solvable` is true if the
    /// solver accepts the match's teams.
    #[cfg(feature = "gui")]
    pub(crate) fn may_be_slow(&self, is_solvable: bool) -> bool {
        self.is_script() || (is_solvable && self.solver_use != SolverUse::Never)
    }

    pub(crate) fn instantiate(&self) -> Box<dyn DynStrategy> {
        self.prototype.clone()
    }
}

/// The error of [`Registry::find`].
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages show what each field is")]
pub enum RegistryError {
    /// No strategy is registered under `name`.
    #[error("there is no strategy called `{name}`; {team}s can use: {valid_names}")]
    Unknown { name: String, team: Team, valid_names: String },
    /// The strategy is only for the opponents of `team`.
    #[error("`{name}` is only for {}s; {team}s can use: {valid_names}", team.opponent())]
    WrongTeam { name: String, team: Team, valid_names: String },
}

/// The available strategies. Menus, `--help`, validation and tournaments all read it.
/// In a match it is a resource. Cloning it is cheap.
///
/// Clones share one cache of solved endgames, so reuse a registry when you play many matches.
///
/// ```
/// use chaselab::prelude::*;
///
/// #[derive(Clone)]
/// struct AlwaysLeft;
///
/// impl Strategy for AlwaysLeft {
///     type Memory = ();
///
///     fn decide(&self, _: &mut Mind<()>, _: &WorldView) -> Intent {
///         Some(Direction::Left)
///     }
/// }
///
/// let registry = Registry::builtin().with("left", Teams::Defenders, "Always moves left", AlwaysLeft);
/// assert!(registry.find("left", Team::Defender).is_ok());
/// assert!(registry.find("left", Team::Attacker).is_err());
/// ```
#[derive(Resource, Clone, Default)]
pub struct Registry {
    /// Indexed by [`AiKind`].
    entries: Arc<Vec<Arc<StrategyEntry>>>,
    forbids_builtin: bool,
    /// At most one value of each type. See [`Registry::get_or_init_shared`].
    shared_values: Arc<Mutex<Vec<Arc<dyn Any + Send + Sync>>>>,
}

impl Registry {
    /// Adds `strategy` under `name`, replacing any strategy of that name.
    pub fn with(self, name: &str, teams: Teams, summary: &str, strategy: impl Strategy) -> Self {
        self.with_in(StrategyCategory::Custom, name, teams, summary, strategy)
    }

    /// Adds `strategy` as [`Registry::with`] does, but listed under `category`.
    pub fn with_in(
        self,
        category: StrategyCategory,
        name: &str,
        teams: Teams,
        summary: &str,
        strategy: impl Strategy,
    ) -> Self {
        self.with_entry(StrategyEntry::new(category, name, teams, summary, strategy))
    }

    pub(crate) fn with_entry(mut self, entry: StrategyEntry) -> Self {
        self.insert(Arc::new(entry));
        self
    }

    /// Adds the compiled `script` with its `source`, for both teams. `summary` is truncated to 200 characters.
    pub(crate) fn with_script_entry(
        self,
        name: &str,
        summary: &str,
        source: &str,
        script: impl Strategy,
    ) -> Self {
        let summary = escape_control_characters(&format!("{summary:.200}"));
        let entry = StrategyEntry::new(StrategyCategory::Custom, name, Teams::Both, &summary, script);
        self.with_entry(StrategyEntry { source: Some(source.into()), ..entry })
    }

    /// Makes `me.builtin` an error in every script that is loaded afterwards.
    pub fn forbidding_builtin(self) -> Self {
        Self { forbids_builtin: true, ..self }
    }

    pub(crate) fn allows_builtin(&self) -> bool {
        !self.forbids_builtin
    }

    /// The strategies that `team` may use, in registration order.
    pub fn for_team(&self, team: Team) -> impl Iterator<Item = &StrategyEntry> {
        self.entries().filter(move |entry| entry.teams.include(team))
    }

    /// Every strategy, in registration order.
    pub fn entries(&self) -> impl Iterator<Item = &StrategyEntry> {
        self.entries.iter().map(Arc::as_ref)
    }

    /// Looks up a strategy by its exact `name`.
    pub fn named(&self, name: &str) -> Option<AiKind> {
        let index = self.entries.iter().position(|entry| entry.name == name)?;
        Some(AiKind(index as u16))
    }

    /// Looks up a strategy by `name`, and checks that `team` may use the strategy. It ignores case, except
    /// in the path of a script.
    pub fn find(&self, name: &str, team: Team) -> Result<AiKind, RegistryError> {
        let kind = self.find_ignoring_case(name);
        if let Some(kind) = kind
            && self[kind].teams.include(team)
        {
            return Ok(kind);
        }

        let name = escape_control_characters(name);
        let valid_names = self.for_team(team).map(|entry| entry.name.as_str()).collect::<Vec<_>>().join(", ");
        let valid_names = escape_control_characters(&valid_names);
        match kind {
            Some(_) => Err(RegistryError::WrongTeam { name, team, valid_names }),
            None => Err(RegistryError::Unknown { name, team, valid_names }),
        }
    }

    /// Looks up an entry by `name`, ignoring case.
    pub(crate) fn find_entry(&self, name: &str) -> Option<&StrategyEntry> {
        Some(&self[self.find_ignoring_case(name)?])
    }

    /// Whether `name` is registered as a strategy that plays the solver's optimal moves.
    pub(crate) fn is_perfect(&self, name: &str) -> bool {
        self.find_entry(name).is_some_and(StrategyEntry::is_perfect)
    }

    /// An exact match has priority. A script must match exactly, since its name is a path, and two paths
    /// that differ in case can be different files.
    fn find_ignoring_case(&self, name: &str) -> Option<AiKind> {
        if let Some(kind) = self.named(name) {
            return Some(kind);
        }
        let lowercase_name = name.to_lowercase();
        let index = self
            .entries()
            .position(|entry| !entry.is_script() && entry.name.to_lowercase() == lowercase_name)?;
        Some(AiKind(index as u16))
    }

    /// The entry of `kind`, or `None` if `kind` comes from a registry with more entries.
    pub(in crate::sim) fn get(&self, kind: AiKind) -> Option<&Arc<StrategyEntry>> {
        self.entries.get(usize::from(kind.0))
    }

    pub(crate) fn shared_entries(&self) -> impl Iterator<Item = Arc<StrategyEntry>> {
        self.entries.iter().cloned()
    }

    /// Adds `entry`. If an entry has the same name, `entry` replaces it and takes over its [`AiKind`].
    pub(crate) fn insert(&mut self, entry: Arc<StrategyEntry>) {
        let existing_kind = self.named(&entry.name);
        let entries = Arc::make_mut(&mut self.entries);
        match existing_kind {
            Some(kind) => entries[usize::from(kind.0)] = entry,
            None => entries.push(entry),
        }
    }

    /// The one `T` that this registry shares with its clones, such as the solver's cache. The value is
    /// created on first use.
    pub(crate) fn get_or_init_shared<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let mut shared_values = lock_mutex(&self.shared_values);
        for value in shared_values.iter() {
            if let Ok(value) = value.clone().downcast() {
                return value;
            }
        }
        let value = Arc::new(T::default());
        shared_values.push(value.clone());
        value
    }
}

impl Index<AiKind> for Registry {
    type Output = Arc<StrategyEntry>;

    fn index(&self, kind: AiKind) -> &Arc<StrategyEntry> {
        &self.entries[usize::from(kind.0)]
    }
}
