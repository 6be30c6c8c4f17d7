//! Queries about a scenario's teams that take each bot's overrides into account.

use std::{collections::BTreeMap, ffi::OsStr, path::Path};

use super::{BotPlacement, Placement, Scenario, ScenarioError, Spawn};
use crate::{
    map::{Cone, Sight, Speed, Team},
    platform::is_same_file,
    scripting::{ScriptPath, StrategyRef},
};

/// The strategy name that keeps a team's strategies and per-bot overrides as the scenario defines them.
pub const AS_WRITTEN: &str = "as-written";

/// Separates the strategy names in the name of a mixed team, as in `chaser + mine.rhai`.
pub(crate) const STRATEGY_SEPARATOR: &str = " + ";

impl Scenario {
    fn iter_fixed_bots(&self, team: Team) -> impl Iterator<Item = &Placement> + Clone {
        self.bots.fixed_bots().iter().filter(move |bot| bot.team == team)
    }

    /// Lists the distinct strategies of the bots of `team`, in alphabetical order.
    pub fn strategies_of(&self, team: Team) -> Vec<&str> {
        let team_strategy = self.teams[team].strategy.as_str();
        let mut names: Vec<_> =
            self.iter_fixed_bots(team).map(|bot| bot.strategy.as_deref().unwrap_or(team_strategy)).collect();
        if names.is_empty() {
            return vec![team_strategy];
        }
        // Removing consecutive duplicates first avoids allocating a key for each bot.
        names.dedup();
        let names_by_key: BTreeMap<_, _> =
            names.into_iter().map(|name| (normalize_strategy_name(name), name)).collect();
        names_by_key.into_values().collect()
    }

    /// Lists the distinct paths of the scripts that the bots or the team settings name.
    pub fn scripts(&self) -> Vec<&str> {
        let bot_strategies = Team::BOTH.into_iter().flat_map(|team| self.strategies_of(team));
        let team_strategies = self.teams.iter().map(|settings| settings.strategy.as_str());
        let mut script_paths = Vec::new();
        for name in bot_strategies.chain(team_strategies) {
            if ScriptPath::new(name).is_some() && !script_paths.contains(&name) {
                script_paths.push(name);
            }
        }
        script_paths
    }

    /// Joins the strategies of `team` into one name, such as `chaser` or `chaser + mine.rhai`.
    ///
    /// Passing that name as the team's strategy in [`MatchOptions`](super::MatchOptions) selects the team.
    pub fn team_name(&self, team: Team) -> String {
        self.strategies_of(team).join(STRATEGY_SEPARATOR)
    }

    /// Returns the speed that all bots of `team` have, or `None` if their speeds differ.
    pub fn speed_of(&self, team: Team) -> Option<Speed> {
        let settings = &self.teams[team];
        find_common_value(self.iter_fixed_bots(team).map(|bot| bot.resolve_speed(settings)), settings.speed)
    }

    /// Returns the sight that all bots of `team` have, or `None` if their ranges or cones differ.
    pub fn sight_of(&self, team: Team) -> Option<Sight> {
        let settings = &self.teams[team];
        find_common_value(self.iter_fixed_bots(team).map(|bot| bot.resolve_sight(settings)), settings.sight)
    }

    /// Whether every bot of `team` has limited sight, so that the team can fail to detect an opponent.
    pub fn has_limited_sight(&self, team: Team) -> bool {
        let settings = &self.teams[team];
        let limited_flags = self.iter_fixed_bots(team).map(|bot| bot.resolve_sight(settings).is_limited());
        find_common_value(limited_flags, settings.sight.is_limited()) == Some(true)
    }

    /// Iterates over the teams whose vision cone has no effect, because their sight is unlimited.
    pub(crate) fn find_teams_with_unused_cones(&self) -> impl Iterator<Item = Team> {
        Team::BOTH.into_iter().filter(|&team| self.has_cone_setting(team) && !self.has_limited_sight(team))
    }

    fn has_cone_setting(&self, team: Team) -> bool {
        self.teams[team].sight.cone != Cone::default()
            || self.iter_fixed_bots(team).any(|bot| bot.cone.is_some())
    }

    /// Whether any bot of `team` has a route, or a speed or sight that differs from the team's.
    pub(crate) fn has_gameplay_overrides(&self, team: Team) -> bool {
        let settings = &self.teams[team];
        self.speed_of(team) != Some(settings.speed)
            || self.sight_of(team) != Some(settings.sight)
            || self.iter_fixed_bots(team).any(|bot| bot.route.is_some())
    }

    /// The number of bots, fixed and spawned, indexed by [`Team`].
    pub fn team_sizes(&self) -> [usize; 2] {
        let spawn_counts = self.bots.spawn().unwrap_or(Spawn::EMPTY).counts();
        Team::BOTH.map(|team| spawn_counts[team] + self.iter_fixed_bots(team).count())
    }

    /// Returns the single strategy that the option value `name` assigns to every bot of `team`.
    ///
    /// Returns `None` if the team is mixed and `name` selects it unchanged: [`AS_WRITTEN`], or the team's
    /// name. That name may omit strategies, since a smaller spawn uses only some of them.
    pub(super) fn resolve_strategy_option<'a>(&'a self, name: &'a str, team: Team) -> Option<&'a str> {
        if name.eq_ignore_ascii_case(AS_WRITTEN) {
            return match self.strategies_of(team)[..] {
                [only_strategy] => Some(only_strategy),
                _ => None,
            };
        }
        if name.contains(STRATEGY_SEPARATOR) {
            let strategies = self.strategies_of(team);
            let is_in_team = |part: &str| {
                strategies.contains(&part) || strategies.contains(&part.trim_start_matches("./"))
            };
            if strategies.len() > 1 && name.split(STRATEGY_SEPARATOR).all(is_in_team) {
                return None;
            }
        }
        Some(name)
    }

    /// Replaces the bots with those of `spawn`.
    ///
    /// If `keeps_overrides[team]` is set, the team's new bots copy the overrides of its old bots,
    /// round-robin.
    pub(crate) fn respawn_bots(
        &mut self,
        spawn: Spawn,
        keeps_overrides: [bool; 2],
    ) -> Result<(), ScenarioError> {
        let has_overrides_to_keep =
            |team: Team| keeps_overrides[team] && self.iter_fixed_bots(team).any(Placement::has_overrides);
        if !Team::BOTH.into_iter().any(has_overrides_to_keep) {
            self.bots = BotPlacement::Spawned(spawn);
            return Ok(());
        }

        let mut new_bots = spawn.place_avoiding_exits(&self.map, &self.goals, self.seed)?;
        for team in Team::BOTH {
            if keeps_overrides[team] {
                let new_team_bots = new_bots.make_mut().iter_mut().filter(|bot| bot.team == team);
                for (new_bot, old_bot) in new_team_bots.zip(self.iter_fixed_bots(team).cycle()) {
                    *new_bot = Placement { cell: new_bot.cell, ..old_bot.clone() };
                }
            }
        }
        self.bots = BotPlacement::Fixed(new_bots);
        Ok(())
    }
}

/// Whether the names are those of one registered strategy in any letter case, or paths of one script.
pub(super) fn is_same_strategy(first_name: &str, second_name: &str) -> bool {
    match StrategyRef::parse(first_name) {
        StrategyRef::Registered(_) => first_name.eq_ignore_ascii_case(second_name),
        StrategyRef::Script(_) => {
            first_name == second_name || is_same_file(Path::new(first_name), Path::new(second_name))
        }
    }
}

/// Lowercases the name of a registered strategy, which is case-insensitive. A script's path is unchanged.
fn normalize_strategy_name(name: &str) -> String {
    match StrategyRef::parse(name) {
        StrategyRef::Registered(registered_name) => registered_name.to_lowercase(),
        StrategyRef::Script(_) => name.to_owned(),
    }
}

/// Returns the value that all `values` equal, `default` if there are none, or `None` if they differ.
fn find_common_value<T: PartialEq>(mut values: impl Iterator<Item = T>, default: T) -> Option<T> {
    let first_value = values.next().unwrap_or(default);
    values.all(|value| value == first_value).then_some(first_value)
}

/// Removes the directories from each script path in the name of a strategy or a mixed team.
pub(crate) fn shorten_strategy_name(name: &str) -> String {
    let to_file_name = |part| Path::new(part).file_name().and_then(OsStr::to_str).unwrap_or(part);
    name.split(STRATEGY_SEPARATOR).map(to_file_name).collect::<Vec<_>>().join(STRATEGY_SEPARATOR)
}

/// Formats the warning for a team whose vision cone has no effect.
pub(crate) fn format_unused_cone_warning(team: Team) -> String {
    format!("the {team}s see everything, so a cone does nothing; add --{team}-sight N")
}
