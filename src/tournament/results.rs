//! The results of a tournament's matches, and queries over them.

use std::collections::BTreeMap;

use super::{
    heat_map::HeatMaps,
    scenario_variant::ScenarioVariant,
    schedule::{MatchKey, Tournament},
};
use crate::{
    map::Team,
    sim::{Failure, Summary},
    solver::OutcomeBounds,
};

/// The result of one match.
#[derive(Clone, Debug, PartialEq)]
pub struct MatchResult {
    /// Identifies the match.
    pub match_key: MatchKey,
    /// The match's summary, or the strategy failure that ended it.
    pub result: Result<Summary, Failure>,
    /// The result of optimal play from the match's start, if the solver baseline is enabled.
    pub optimal_bounds: Option<OutcomeBounds>,
    /// Whether a script crashed or stalled the process that played the match. Such a match is never
    /// simulated again for a replay.
    pub(crate) is_aborted: bool,
}

/// The results of a tournament. `Display` formats the leaderboard as text tables.
#[derive(Clone)]
pub struct Results {
    /// The schedule.
    pub tournament: Tournament,
    /// The finished matches, ordered by seed, then by scenario, then by pairing. Even if the tournament
    /// was cancelled, all pairings have the same scenarios and seeds.
    pub rows: Vec<MatchResult>,
    /// The heat maps of each scenario. Empty without [`Tournament::with_heat_maps`].
    pub heat_maps: Vec<HeatMaps>,
}

/// The matches that one entrant forfeited with the same error message.
#[derive(Clone, Debug)]
pub struct FailureGroup<'a> {
    /// The entrant's team.
    pub team: Team,
    /// The entrant's index in [`Tournament::strategies`].
    pub entrant_index: usize,
    /// The error message.
    pub message: &'a str,
    /// The forfeited matches, in schedule order. Never empty.
    pub rows: Vec<&'a MatchResult>,
}

impl Results {
    /// Yields the rows of `pairing`, which is an attacker's and a defender's entrant index.
    pub fn select_pairing_rows(&self, pairing: [usize; 2]) -> impl Iterator<Item = &MatchResult> {
        self.rows
            .iter()
            .skip(self.tournament.compute_pairing_index(pairing))
            .step_by(self.tournament.pairing_count())
    }

    /// Returns the row of the match `key`, or `None` if the match has no result.
    pub(super) fn find_row(&self, key: MatchKey) -> Option<&MatchResult> {
        self.select_pairing_rows(key.pairing).find(|row| row.match_key == key)
    }

    /// Whether the tournament has matches without a result, because it was cancelled or is still running.
    pub fn is_incomplete(&self) -> bool {
        self.rows.len() < self.tournament.matches()
    }

    /// Groups the forfeited matches by team, entrant and error message, in that order.
    pub fn group_failures(&self) -> Vec<FailureGroup<'_>> {
        let mut groups = BTreeMap::new();
        for row in &self.rows {
            for team in Team::BOTH {
                let Some(message) = self.get_forfeit_message(row, team) else {
                    continue;
                };
                let entrant_index = row.match_key.pairing[team];
                let group = groups.entry((team, entrant_index, message)).or_insert(FailureGroup {
                    team,
                    entrant_index,
                    message,
                    rows: Vec::new(),
                });
                group.rows.push(row);
            }
        }
        groups.into_values().collect()
    }

    /// The error message if `team` forfeits the match `row`. Both teams forfeit if neither loads.
    pub(super) fn get_forfeit_message<'a>(&'a self, row: &'a MatchResult, team: Team) -> Option<&'a str> {
        match &row.result {
            Err(failure) if failure.team == team => Some(&failure.message),
            _ => self.tournament.get_entrant_setup(row.match_key, team).load_error.as_deref(),
        }
    }

    /// Whether the entrant of `team` in the match `key` loaded.
    pub(super) fn is_loaded(&self, key: MatchKey, team: Team) -> bool {
        self.tournament.get_entrant_setup(key, team).load_error.is_none()
    }

    /// Yields the round of each seed and each of `variant_indices`, which must be in ascending order.
    pub(super) fn select_rounds<'a>(
        &'a self,
        variant_indices: &[usize],
    ) -> impl Iterator<Item = &'a [MatchResult]> {
        let pairing_count = self.tournament.pairing_count();
        self.rows.chunks(self.tournament.matches_per_seed()).flat_map(move |seed_rows| {
            variant_indices.iter().filter_map(move |&index| seed_rows.chunks(pairing_count).nth(index))
        })
    }

    fn played_round_count(&self) -> usize {
        self.rows.len() / self.tournament.pairing_count()
    }

    /// The number of variants that have results, or 1 if there are no results.
    pub(super) fn played_variant_count(&self) -> usize {
        self.played_round_count().clamp(1, self.tournament.variants.len())
    }

    pub(super) fn played_seed_count(&self) -> usize {
        self.played_round_count() / self.played_variant_count()
    }

    /// The first variant of each scenario that has results.
    pub(super) fn played_scenarios(&self) -> impl Iterator<Item = &ScenarioVariant> + Clone {
        let scenario_count = self.played_variant_count().div_ceil(self.tournament.sweep_point_count());
        self.tournament.first_variants().take(scenario_count)
    }
}

/// Returns the pairing of the entrant `entrant_index` of `team` with the opponent `opponent_index`.
pub(super) fn pair_entrants(team: Team, entrant_index: usize, opponent_index: usize) -> [usize; 2] {
    match team {
        Team::Attacker => [entrant_index, opponent_index],
        Team::Defender => [opponent_index, entrant_index],
    }
}
