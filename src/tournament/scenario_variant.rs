//! One scenario of a tournament at one sweep point.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, Weak},
};

use super::scenario_list::ListedScenario;
use crate::{
    map::{Map, Team},
    platform::{self, lock_mutex},
    scenario::{MatchOptions, Scenario, ScenarioError, Spawn},
};

/// A scenario with the match options of one sweep point. Without a sweep, a scenario has one variant.
#[derive(Clone)]
pub(super) struct ScenarioVariant {
    /// The name or path that opens the scenario.
    pub(super) name: String,
    /// The argument that lists the scenario: a directory or a pattern, or else `name`.
    pub(super) list_item: String,
    /// The scenario at the first seed, with `options` applied, except for the options that depend on the
    /// entrants: the strategies, the spawn and the parameter overrides.
    pub(super) scenario: Scenario,
    pub(super) options: MatchOptions,
    /// The scenario as it was opened, to which the options of each match are applied.
    source: Scenario,
    /// Whether each round plays on a copy of a fixed map, so that its distance tables are freed afterwards.
    copies_map: bool,
    /// The maps of the matches in progress, by seed.
    live_maps: Arc<Mutex<HashMap<u64, Weak<Map>>>>,
}

impl ScenarioVariant {
    /// Fails if the bots or the goals cannot be placed with `options` and the first seed.
    pub(super) fn new(
        entry: &ListedScenario,
        options: MatchOptions,
        copies_map: bool,
    ) -> Result<Self, ScenarioError> {
        let mut variant = Self {
            name: entry.name.clone(),
            list_item: entry.list_item.clone(),
            scenario: entry.scenario.clone(),
            options,
            source: entry.scenario.clone(),
            copies_map,
            live_maps: Arc::default(),
        };
        let first_match = variant.build_scenario(variant.options.seed.unwrap_or(variant.source.seed));
        first_match.check_goal_options(&variant.options)?;
        first_match.placements()?;

        let shared_options = MatchOptions {
            seed: Some(first_match.seed),
            spawn: None,
            set: Vec::new(),
            ..variant.options.clone()
        };
        let shared_scenario =
            variant.source.clone().with_map_from(&shared_options, |_| first_match.map.clone());
        variant.scenario = Scenario { goals: first_match.goals, ..shared_scenario };
        Ok(variant)
    }

    /// Whether each seed generates a new map. `scenario.map` is then only the map of the first seed.
    pub(super) fn is_generated(&self) -> bool {
        self.source.generator.is_some()
    }

    /// Whether each seed places new exits or loot. `scenario.goals` are then only those of the first seed.
    pub(super) fn has_random_goals(&self) -> bool {
        let has_goal_count =
            [self.options.exits, self.options.loot].into_iter().flatten().any(|count| count > 0);
        has_goal_count || (self.is_generated() && !self.scenario.goals.is_empty())
    }

    /// Builds the scenario of `seed`, with the scenario's own strategies.
    pub(super) fn build_scenario(&self, seed: u64) -> Scenario {
        self.build_match(&MatchOptions { seed: Some(seed), ..self.options.clone() }, false)
    }

    /// Applies `match_options` to the scenario as it was opened, exactly as `chaselab run` does.
    ///
    /// If `randomizes_starts` is set, the bots first move to random cells, and keep their settings.
    pub(super) fn build_match(&self, match_options: &MatchOptions, randomizes_starts: bool) -> Scenario {
        let seed = match_options.seed.unwrap_or(self.source.seed);
        let mut scenario = Scenario { seed, ..self.source.clone() };
        if self.copies_map && !self.is_generated() {
            scenario.map = self.share_map(seed, || Arc::new(Map::clone(&self.source.map)));
        }
        if randomizes_starts {
            respawn_teams(&mut scenario).expect("`check_random_starts` should have validated the spawn");
        }
        scenario.with_map_from(match_options, |scenario| self.share_map(seed, || scenario.generate_map()))
    }

    /// Returns the map that a match in progress uses for `seed`, or else the result of `create_map`. The
    /// pairings of a round thus share the map's distance tables, which are freed after the round.
    fn share_map(&self, seed: u64, create_map: impl FnOnce() -> Arc<Map>) -> Arc<Map> {
        if let Some(map) = lock_mutex(&self.live_maps).get(&seed).and_then(Weak::upgrade) {
            return map;
        }
        let map = create_map();
        let mut live_maps = lock_mutex(&self.live_maps);
        live_maps.retain(|_, live_map| live_map.strong_count() > 0);
        live_maps.insert(seed, Arc::downgrade(&map));
        map
    }

    /// Fails if the bots cannot move to random cells. The result is the same for every seed.
    pub(super) fn check_random_starts(&self) -> Result<(), ScenarioError> {
        let mut scenario = self.source.clone();
        respawn_teams(&mut scenario)?;
        scenario.placements()?;
        Ok(())
    }

    /// Fails if any of the first `seed_count` seeds leaves too few free cells for the goals.
    pub(super) fn check_goals(&self, seed_count: u64, randomizes_starts: bool) -> Result<(), ScenarioError> {
        if !self.has_random_goals() {
            return Ok(());
        }
        let mut options = self.options.clone();
        for seed_index in 0..seed_count {
            platform::yield_if_due();
            options.seed = Some(self.scenario.seed.wrapping_add(seed_index));
            self.build_match(&options, randomizes_starts).check_goal_options(&options)?;
        }
        Ok(())
    }

    pub(super) fn has_goals(&self) -> bool {
        !self.scenario.goals.is_empty()
    }

    /// The number of loot items at the start of a match, which is the same for every seed.
    pub(super) fn count_loot(&self) -> usize {
        self.scenario.goals.loot().len()
    }

    /// The number of bots of `team` at the start of a match.
    pub(super) fn count_bots(&self, team: Team) -> usize {
        match self.options.spawn {
            Some(spawn) => spawn.counts()[team],
            None => self.scenario.team_sizes()[team],
        }
    }

    pub(super) fn has_bots(&self, team: Team) -> bool {
        self.count_bots(team) > 0
    }

    pub(super) fn has_both_teams(&self) -> bool {
        self.has_bots(Team::Attacker) && self.has_bots(Team::Defender)
    }
}

/// Moves all bots of `scenario` to random cells. The bots keep their settings.
fn respawn_teams(scenario: &mut Scenario) -> Result<(), ScenarioError> {
    let [attacker_count, defender_count] = scenario.team_sizes();
    let spawn = Spawn::new(attacker_count, defender_count).map_err(ScenarioError::InvalidPlacement)?;
    scenario.respawn_bots(spawn, [true; 2])
}
