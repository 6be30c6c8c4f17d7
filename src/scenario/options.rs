//! The options that override a scenario's settings.

use std::{fmt::Display, str::FromStr, sync::Arc};

use clap::{ValueEnum, builder::PossibleValue};
use strum::EnumMessage;

use super::{
    AS_WRITTEN, BotPlacement, ParameterOverride, Scenario, ScenarioError, Spawn, random_goals::GoalCounts,
    teams::is_same_strategy,
};
use crate::{
    formats::ImportOptions,
    map::{Cone, Map, SightRange, Speed, Team},
    pathfinding::DangerModel,
    sim::ParameterValues,
};

/// Overrides of a scenario's settings, which are also the command line's match options.
///
/// A field that is `None` keeps the scenario's value. [`Scenario::with`] applies the options.
#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
#[command(next_help_heading = "Match options", about = None, long_about = None)]
pub struct MatchOptions {
    /// The attackers' strategy: a name, a script's path, or `as-written`
    #[arg(long, value_name = "STRATEGY")]
    pub attackers: Option<String>,
    /// The defenders' strategy: a name, a script's path, or `as-written`
    #[arg(long, value_name = "STRATEGY")]
    pub defenders: Option<String>,
    /// Replace the bots with these numbers of attackers and defenders, at seeded random cells
    #[arg(long, value_name = "3v1")]
    pub spawn: Option<Spawn>,
    /// Replace the exits with this number of them, at seeded random cells that the defenders can reach
    #[arg(long, value_name = "N")]
    pub exits: Option<usize>,
    /// Replace the loot with this number of items, at seeded random cells that the defenders can reach
    #[arg(long, value_name = "N")]
    pub loot: Option<usize>,
    /// Override the scenario's random seed
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The model by which danger spreads from attackers
    #[arg(long, value_name = "MODEL", ignore_case = true)]
    pub danger: Option<DangerModel>,
    /// The attackers' speed in points per tick: 0.5 to 6, in steps of 0.1
    #[arg(long, value_name = "N")]
    pub attacker_speed: Option<Speed>,
    /// The defenders' speed in points per tick: 0.5 to 6, in steps of 0.1
    #[arg(long, value_name = "N")]
    pub defender_speed: Option<Speed>,
    /// The attackers' sight range in cells, or `all`
    #[arg(long, value_name = "N")]
    pub attacker_sight: Option<SightRange>,
    /// The defenders' sight range in cells, or `all`
    #[arg(long, value_name = "N")]
    pub defender_sight: Option<SightRange>,
    /// The attackers' vision cone in degrees; no effect if their sight is `all`
    #[arg(long, value_name = "N")]
    pub attacker_cone: Option<Cone>,
    /// The defenders' vision cone in degrees; no effect if their sight is `all`
    #[arg(long, value_name = "N")]
    pub defender_cone: Option<Cone>,
    /// Override the scenario's tick limit (usually 3000)
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// Set a parameter of a team's strategy; may be repeated
    #[arg(long, value_name = "attackers.NAME=N", value_delimiter = ',')]
    pub set: Vec<ParameterOverride>,
    /// The options for importing a map file. They apply when the file is opened
    #[command(flatten)]
    pub import: ImportOptions,
}

/// Implements access by name to the options that a sweep can vary, from `"option-name" => field` pairs.
macro_rules! impl_sweep_options {
    ($($name:literal => $field:ident),*) => {
        impl MatchOptions {
            /// Parses `value` into the option `name`, and returns the value in its canonical spelling.
            pub(crate) fn set_by_name(&mut self, name: &str, value: &str) -> Result<String, String> {
                match name {
                    $($name => Ok(self.$field.insert(parse_option_value(name, value)?).to_string()),)*
                    _ => Err(format!(
                        "cannot vary `{name}`; expected one of: attackers.PARAMETER, defenders.PARAMETER, \
                         attacker-count, defender-count, {}",
                        [$($name),*].join(", ")
                    )),
                }
            }

            /// Lists the name and the formatted value of each option that a sweep can vary.
            fn list_sweep_options(&self) -> Vec<(&'static str, Option<String>)> {
                vec![$(($name, self.$field.map(|value| value.to_string()))),*]
            }
        }
    };
}

impl_sweep_options!(
    "spawn" => spawn,
    "exits" => exits,
    "loot" => loot,
    "danger" => danger,
    "attacker-speed" => attacker_speed,
    "defender-speed" => defender_speed,
    "attacker-sight" => attacker_sight,
    "defender-sight" => defender_sight,
    "attacker-cone" => attacker_cone,
    "defender-cone" => defender_cone,
    "ticks" => ticks
);

fn parse_option_value<T: FromStr<Err: Display>>(name: &str, value: &str) -> Result<T, String> {
    value.parse().map_err(|error| format!("invalid value `{value}` for {name}: {error}"))
}

/// The fields of [`MatchOptions`] that apply to one team.
#[derive(Clone, Copy)]
struct TeamOptions<'a> {
    strategy: Option<&'a str>,
    speed: Option<Speed>,
    sight_range: Option<SightRange>,
    cone: Option<Cone>,
}

impl MatchOptions {
    /// Returns the command-line arguments that parse to these options.
    pub(crate) fn to_arguments(&self) -> Vec<String> {
        let mut named_values = vec![
            ("attackers", self.attackers.clone()),
            ("defenders", self.defenders.clone()),
            ("walls", self.import.walls.clone()),
            ("level", self.import.level.clone()),
        ];
        named_values.extend(self.list_sweep_options());
        for parameter_override in &self.set {
            named_values.push(("set", Some(parameter_override.to_string())));
        }
        named_values.push(("seed", self.seed.map(|seed| seed.to_string())));

        let mut arguments = Vec::new();
        for (name, value) in named_values {
            if let Some(value) = value {
                arguments.extend([format!("--{name}"), value]);
            }
        }
        arguments
    }

    fn to_goal_counts(&self) -> GoalCounts {
        GoalCounts { exit_count: self.exits, loot_count: self.loot }
    }

    fn select_team_options(&self, team: Team) -> TeamOptions<'_> {
        match team {
            Team::Attacker => TeamOptions {
                strategy: self.attackers.as_deref(),
                speed: self.attacker_speed,
                sight_range: self.attacker_sight,
                cone: self.attacker_cone,
            },
            Team::Defender => TeamOptions {
                strategy: self.defenders.as_deref(),
                speed: self.defender_speed,
                sight_range: self.defender_sight,
                cone: self.defender_cone,
            },
        }
    }
}

/// The changes that [`Scenario::with`] makes to one team, computed from the unmodified scenario.
struct TeamUpdate<'a> {
    options: TeamOptions<'a>,
    /// The strategy for every bot of the team. `None` leaves the bots' strategies unchanged.
    new_strategy: Option<String>,
    /// Whether the strategy option selects the team as the scenario defines it.
    is_as_written: bool,
    /// The strategies that the team's parameter values were set for. Empty if there are no values.
    parameterized_strategies: Vec<String>,
}

impl Scenario {
    /// Returns this scenario with `options` applied.
    ///
    /// An option for a team also replaces each bot's override of that setting. A team's parameter values
    /// are cleared if the team keeps none of its strategies.
    ///
    /// If the scenario has a [`Scenario::generator`], `options.seed` generates a new map, with the same
    /// numbers of bots, exits and loot. Places as many goals as fit: see [`Scenario::try_with`].
    pub fn with(self, options: &MatchOptions) -> Self {
        self.with_map_from(options, Self::generate_map)
    }

    /// Applies `options` as [`Scenario::with`] does, and fails if the map has too few free cells for
    /// `options.exits` and `options.loot`.
    pub fn try_with(self, options: &MatchOptions) -> Result<Self, ScenarioError> {
        let scenario = self.with(options);
        scenario.check_goal_options(options)?;
        Ok(scenario)
    }

    /// Fails if this result of [`Scenario::with`] has fewer goals than `options` request.
    pub(crate) fn check_goal_options(&self, options: &MatchOptions) -> Result<(), ScenarioError> {
        self.check_goal_counts(options.to_goal_counts())
    }

    /// Applies `options`, and calls `get_map` in place of [`Scenario::generate_map`].
    pub(crate) fn with_map_from(
        mut self,
        options: &MatchOptions,
        get_map: impl FnOnce(&Self) -> Arc<Map>,
    ) -> Self {
        self.seed = options.seed.unwrap_or(self.seed);
        self.danger = options.danger.unwrap_or(self.danger);
        self.ticks = options.ticks.unwrap_or(self.ticks);

        let mut goal_counts = options.to_goal_counts();
        if self.goals.is_empty() && goal_counts.total_count() > 0 {
            self.select_goal_strategy();
        }
        if self.generator.is_some() && options.seed.is_some() {
            goal_counts = goal_counts.fill_from(&self.goals);
            self.replace_map(get_map(&self));
        }
        self.remove_replaced_goals(goal_counts);
        self.apply_team_options(options);
        self.add_random_goals(goal_counts);
        self
    }

    /// Applies the spawn, and each team's strategy, settings and parameters.
    fn apply_team_options(&mut self, options: &MatchOptions) {
        let mut team_options = Team::BOTH.map(|team| options.select_team_options(team));
        for team in Team::BOTH {
            let Some(value) = team_options[team].strategy.filter(|value| value.contains('=')) else {
                continue;
            };
            let old_strategies: Vec<_> = self.strategies_of(team).into_iter().map(str::to_owned).collect();
            if self.apply_substitutions(value, team) {
                self.drop_stale_parameters(team, &old_strategies);
                team_options[team].strategy = Some(AS_WRITTEN);
            }
        }
        let updates = Team::BOTH.map(|team| self.plan_team_update(team, team_options[team]));
        if let Some(spawn) = options.spawn {
            let keeps_overrides = updates.each_ref().map(|update| update.is_as_written);
            if self.respawn_bots(spawn, keeps_overrides).is_err() {
                // `Scenario::placements` reports the error when the match is set up.
                self.bots = BotPlacement::Spawned(spawn);
            }
        }
        for team in Team::BOTH {
            self.apply_team_update(team, &updates[team]);
            self.drop_stale_parameters(team, &updates[team].parameterized_strategies);
        }
        for ParameterOverride { team, name, value } in &options.set {
            self.teams[*team].parameters.set(name, *value);
        }
    }

    fn plan_team_update<'a>(&self, team: Team, options: TeamOptions<'a>) -> TeamUpdate<'a> {
        let new_strategy = options.strategy.and_then(|name| self.resolve_strategy_option(name, team));
        let is_as_written = options.strategy.is_some() && new_strategy != options.strategy;
        let parameterized_strategies = if self.teams[team].parameters.is_empty() {
            Vec::new()
        } else {
            self.strategies_of(team).into_iter().map(str::to_owned).collect()
        };
        TeamUpdate {
            new_strategy: new_strategy.map(str::to_owned),
            options,
            is_as_written,
            parameterized_strategies,
        }
    }

    /// Sets the team's settings, and clears each bot's override of a setting that `update` sets.
    fn apply_team_update(&mut self, team: Team, update: &TeamUpdate) {
        let TeamUpdate { options, new_strategy, .. } = update;
        let settings = &mut self.teams[team];
        if let Some(strategy) = new_strategy {
            settings.strategy.clone_from(strategy);
        }
        settings.speed = options.speed.unwrap_or(settings.speed);
        settings.sight.range = options.sight_range.unwrap_or(settings.sight.range);
        settings.sight.cone = options.cone.unwrap_or(settings.sight.cone);

        for bot in self.bots.fixed_bots_mut().iter_mut().filter(|bot| bot.team == team) {
            if new_strategy.is_some() {
                bot.strategy = None;
            }
            if options.speed.is_some() {
                bot.speed = None;
            }
            if options.sight_range.is_some() {
                bot.sight = None;
            }
            if options.cone.is_some() {
                bot.cone = None;
            }
        }
    }

    /// Clears the team's parameter values if the team now uses none of `old_strategies`. If it uses only
    /// some, a value that no remaining strategy declares stops being an error.
    fn drop_stale_parameters(&mut self, team: Team, old_strategies: &[String]) {
        if old_strategies.is_empty() {
            return;
        }
        let new_strategies = self.strategies_of(team);
        let is_retained =
            |old_name: &&String| new_strategies.iter().any(|new_name| is_same_strategy(old_name, new_name));
        let retained_count = old_strategies.iter().filter(is_retained).count();
        if retained_count == 0 {
            self.teams[team].parameters = ParameterValues::default();
        } else if retained_count < old_strategies.len() {
            self.teams[team].parameters.mark_all_optional();
        }
    }
}

impl ValueEnum for DangerModel {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.to_string()).help(self.get_documentation()?))
    }
}
