//! Everything that determines the result of a comparison, and the tournament that it defines.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::directory::combine_with_level;
use crate::{
    map::{Generator, Size, Team},
    platform,
    scenario::{AS_WRITTEN, MatchOptions, Scenario, format_generated_name},
    sim::Registry,
    tournament::{ALL_STRATEGIES, ScenarioList, SweepAxis, Tournament},
    workbench::{Document, scripts::hot_reload::list_registered_scripts},
};

/// The maps on which a comparison is played.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum MapSource {
    #[default]
    OpenMap,
    /// A new map for each seed.
    Generated(Generator, Size),
    /// Every map and scenario in the directory.
    #[cfg_attr(target_family = "wasm", allow(dead_code, reason = "the web build has no directories"))]
    Directory(PathBuf),
}

impl MapSource {
    pub(super) fn as_directory(&self) -> Option<&Path> {
        match self {
            Self::Directory(directory) => Some(directory),
            Self::OpenMap | Self::Generated(..) => None,
        }
    }
}

/// The numbers of goals that each seed places, which replace a map's own goals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RandomGoals {
    pub exit_count: usize,
    pub loot_count: usize,
}

/// The settings of the Compare tab.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CompareOptions {
    pub maps: MapSource,
    pub random_goals: Option<RandomGoals>,
    /// The seed of the open round is not used, because it changes with every round.
    pub first_seed: u64,
    pub seed_count: u64,
    /// By team: whether every strategy enters, rather than only the team's current strategies.
    pub includes_all_strategies: [bool; 2],
    /// Whether each seed places the bots at new random cells.
    pub randomizes_starts: bool,
    pub sweep_axes: Vec<SweepAxis>,
}

/// The options, with the parts of the document that a comparison reads. Capturing them takes time
/// independent of the map's size and the number of bots, since both are shared.
#[derive(Clone)]
pub(super) struct ComparisonInputs {
    pub(super) options: CompareOptions,
    pub(super) scenario_name: String,
    /// The open scenario, with `options.first_seed` as its seed.
    pub(super) scenario: Scenario,
    /// Holds the source of each script.
    pub(super) registry: Registry,
}

impl ComparisonInputs {
    pub(super) fn from_document(document: &Document, options: CompareOptions) -> Self {
        Self {
            scenario_name: document.origin().short_name(),
            scenario: Scenario { seed: options.first_seed, generator: None, ..document.scenario().clone() },
            registry: document.registry().clone(),
            options,
        }
    }

    /// The name and the source of each loaded script.
    pub(super) fn iter_scripts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.registry.entries().filter_map(|entry| Some((entry.name.as_str(), entry.source.as_deref()?)))
    }

    /// Schedules the matches of `seed_count` seeds. This reads files and places bots, so call it in a
    /// background task.
    pub(super) fn build_tournament(&self, seed_count: u64) -> Result<Tournament> {
        let match_options = MatchOptions {
            exits: self.options.random_goals.map(|goals| goals.exit_count),
            loot: self.options.random_goals.map(|goals| goals.loot_count),
            ..MatchOptions::default()
        };
        let mut tournament = Tournament::from_entrant_lists(
            Team::BOTH.map(|team| Some(self.list_entrants(team))),
            self.load_scenarios()?,
            &match_options,
            &self.options.sweep_axes,
            seed_count,
            &self.registry,
        )?;
        if self.options.randomizes_starts {
            tournament = tournament.with_random_starts()?;
        }
        // The window can show a heat map only over the open map.
        Ok(if self.options.maps == MapSource::OpenMap { tournament.with_heat_maps() } else { tournament })
    }

    fn load_scenarios(&self) -> Result<ScenarioList> {
        match &self.options.maps {
            MapSource::OpenMap => Ok(vec![(self.scenario_name.clone(), self.scenario.clone())].into()),
            &MapSource::Generated(generator, size) => {
                let scenario = self.scenario.clone().with_generator(generator, size);
                Ok(vec![(format_generated_name(generator, size), scenario)].into())
            }
            MapSource::Directory(directory) => {
                let mut list = Tournament::load_scenarios(&[directory], &MatchOptions::default())?;
                for entry in &mut list.entries {
                    entry.scenario = combine_with_level(&self.scenario, &entry.scenario)
                        .map_err(|error| anyhow!("{}: {error}", entry.name))?;
                }
                Ok(list)
            }
        }
    }

    fn list_entrants(&self, team: Team) -> Vec<String> {
        if !self.options.includes_all_strategies[team] {
            // With new goals, a team as written would switch from `evader` to `thief`. A named one does not.
            if self.options.random_goals.is_some()
                && let [strategy] = self.scenario.strategies_of(team)[..]
                && !self.scenario.has_gameplay_overrides(team)
            {
                return vec![strategy.to_owned()];
            }
            return vec![AS_WRITTEN.to_owned()];
        }
        let mut entrants = vec![ALL_STRATEGIES.to_owned()];
        for path in list_registered_scripts(&self.registry) {
            if platform::exists(&path) {
                entrants.push(path.to_string());
            }
        }
        // A team with a single strategy is either in the list already, or is the player.
        if self.scenario.strategies_of(team).len() > 1 {
            entrants.push(AS_WRITTEN.to_owned());
        }
        entrants
    }
}

impl PartialEq for ComparisonInputs {
    fn eq(&self, other: &Self) -> bool {
        self.options == other.options
            && self.scenario_name == other.scenario_name
            && self.scenario == other.scenario
            && self.iter_scripts().eq(other.iter_scripts())
    }
}
