//! Selects the matches that a statistic covers, and their sampling unit.

use super::{
    match_score::MatchScore,
    trials::{SamplingUnit, Trials, are_seeds_identical},
};
use crate::{
    map::Team,
    tournament::{
        results::{Results, pair_entrants},
        scenario_variant::ScenarioVariant,
    },
};

/// Fewer scenarios than this are a fixed set, and not a sample of maps.
pub(in crate::tournament) const MIN_SAMPLED_MAP_COUNT: usize = 10;

/// The matches on a subset of the played variants.
pub(in crate::tournament) struct Selection<'a> {
    pub(super) results: &'a Results,
    /// In ascending order. Excludes the variants that lack a team, unless all of them do.
    variant_indices: Vec<usize>,
    pub(super) sampling_unit: SamplingUnit,
}

impl<'a> Selection<'a> {
    /// Selects all scenarios and sweep points.
    pub(in crate::tournament) fn new_pooled(results: &'a Results) -> Self {
        let mut selection = Self::new(results, 0..results.played_variant_count(), SamplingUnit::Seed);
        if selection.has_more_maps_than_seeds() {
            selection.sampling_unit = SamplingUnit::Map;
        }
        selection
    }

    /// Selects all sweep points of the scenario `scenario_index`.
    pub(super) fn from_scenario(results: &'a Results, scenario_index: usize) -> Self {
        let point_count = results.tournament.sweep_point_count();
        let first_index = scenario_index * point_count;
        let end_index = results.played_variant_count().min(first_index + point_count);
        Self::new(results, first_index..end_index, SamplingUnit::Seed)
    }

    /// Selects all scenarios at each sweep point, with the sampling unit of the pooled selection.
    pub(in crate::tournament) fn list_sweep_points(results: &'a Results) -> Vec<Self> {
        let sampling_unit = Self::new_pooled(results).sampling_unit;
        let point_count = results.tournament.sweep_point_count();
        let select_point = |point_index: usize| {
            let variant_indices = (point_index..results.played_variant_count()).step_by(point_count);
            Self::new(results, variant_indices, sampling_unit)
        };
        (0..point_count).map(select_point).collect()
    }

    fn new(results: &'a Results, indices: impl Iterator<Item = usize>, sampling_unit: SamplingUnit) -> Self {
        let mut variant_indices: Vec<_> = indices.collect();
        let has_both_teams = |index: &usize| results.tournament.variants[*index].has_both_teams();
        if variant_indices.iter().any(has_both_teams) {
            variant_indices.retain(has_both_teams);
        }
        Self { results, variant_indices, sampling_unit }
    }

    /// Whether the scenarios are a sample of maps that is larger than the number of distinct seeds.
    fn has_more_maps_than_seeds(&self) -> bool {
        let get_scenario_index = |index: &usize| self.results.tournament.get_scenario_index(*index);
        let map_count = self
            .variant_indices
            .chunk_by(|left, right| get_scenario_index(left) == get_scenario_index(right))
            .count();
        if map_count < MIN_SAMPLED_MAP_COUNT {
            return false;
        }
        let finished_rows =
            self.results.select_rounds(&self.variant_indices).flatten().filter(|row| row.result.is_ok());
        map_count > self.results.played_seed_count() || are_seeds_identical(finished_rows)
    }

    pub(super) fn iter_variants(&self) -> impl Iterator<Item = &ScenarioVariant> {
        self.variant_indices.iter().map(|&index| &self.results.tournament.variants[index])
    }

    /// Whether both teams have bots.
    pub(super) fn has_opponents(&self) -> bool {
        self.iter_variants().any(ScenarioVariant::has_both_teams)
    }

    /// Scores the matches of the entrant `entrant_index` of `team` against every opponent.
    pub(in crate::tournament) fn score_entrant(&self, team: Team, entrant_index: usize) -> Trials<'a> {
        let opponent_count = self.results.tournament.entrants[team.opponent()].len();
        let pairings: Vec<_> = (0..opponent_count)
            .map(|opponent_index| pair_entrants(team, entrant_index, opponent_index))
            .collect();
        self.score_pairings(team, &pairings)
    }

    /// Scores the matches of `pairings` for `team`, on the variants where `team` has bots.
    pub(in crate::tournament) fn score_pairings(&self, team: Team, pairings: &[[usize; 2]]) -> Trials<'a> {
        let tournament = &self.results.tournament;
        let mut variant_indices = self.variant_indices.clone();
        variant_indices.retain(|&index| tournament.variants[index].has_bots(team));

        let mut scores = Vec::new();
        for round in self.results.select_rounds(&variant_indices) {
            for &pairing in pairings {
                let row = &round[tournament.compute_pairing_index(pairing)];
                scores.extend(MatchScore::new(row, team, self.results));
            }
        }
        Trials::new(scores, team, self.sampling_unit, tournament)
    }
}
