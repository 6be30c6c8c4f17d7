//! Collects finished matches into whole seeds, so that the rows and the heat maps of a cancelled
//! tournament cover the same matches, and all pairings have the same scenarios and seeds.

use std::collections::BTreeMap;

use crate::tournament::{
    heat_map::HeatMaps, heat_recorder::MatchHeat, results::MatchResult, schedule::Tournament,
};

/// A match that is finished, and not yet part of the results.
pub(super) struct FinishedMatch {
    pub(super) row: MatchResult,
    pub(super) heat: Option<MatchHeat>,
}

/// The rows and heat maps of a set of matches.
#[derive(Clone, Default)]
pub(super) struct MatchTotals {
    pub(super) rows: Vec<MatchResult>,
    /// Keyed by scenario index.
    pub(super) heat_maps: BTreeMap<usize, HeatMaps>,
}

/// A seed of which only some matches are finished.
#[derive(Default)]
struct PendingSeed {
    /// The seed's leading complete rounds.
    complete_rounds: MatchTotals,
    /// The seed's other finished matches, keyed by their offset within the seed.
    queued_matches: BTreeMap<usize, FinishedMatch>,
}

#[derive(Default)]
pub(super) struct ResultCollector {
    /// Seeds are in order of completion.
    complete_seeds: MatchTotals,
    /// Keyed by seed index.
    pending_seeds: BTreeMap<usize, PendingSeed>,
}

impl ResultCollector {
    /// Adds the match at `match_index` of the schedule of `tournament`.
    pub(super) fn add_match(&mut self, tournament: &Tournament, match_index: usize, finished: FinishedMatch) {
        let matches_per_seed = tournament.matches_per_seed();
        let seed_index = match_index / matches_per_seed;
        let seed = self.pending_seeds.entry(seed_index).or_default();
        seed.queued_matches.insert(match_index % matches_per_seed, finished);
        seed.dequeue_complete_rounds(tournament);

        if seed.complete_rounds.rows.len() == matches_per_seed
            && let Some(seed) = self.pending_seeds.remove(&seed_index)
        {
            self.complete_seeds.merge(seed.complete_rounds);
        }
    }

    /// Returns the complete seeds, in schedule order. If no seed is complete, returns the leading complete
    /// rounds of the first seed.
    pub(super) fn into_totals(mut self, tournament: &Tournament) -> MatchTotals {
        if self.complete_seeds.rows.is_empty() {
            return self.pending_seeds.remove(&0).unwrap_or_default().complete_rounds;
        }
        self.complete_seeds.sort_by_seed(tournament);
        self.complete_seeds
    }

    /// Returns a copy of the complete seeds, in schedule order.
    pub(super) fn clone_complete_seeds(&mut self, tournament: &Tournament) -> MatchTotals {
        self.complete_seeds.sort_by_seed(tournament);
        self.complete_seeds.clone()
    }
}

impl PendingSeed {
    fn dequeue_complete_rounds(&mut self, tournament: &Tournament) {
        let pairing_count = tournament.pairing_count();
        loop {
            let round_start = self.complete_rounds.rows.len();
            // The round's last match usually finishes last, so a search from the end fails at once.
            let offsets = round_start..round_start + pairing_count;
            if !offsets.clone().rev().all(|offset| self.queued_matches.contains_key(&offset)) {
                return;
            }
            for (_, finished) in self.queued_matches.extract_if(offsets, |_, _| true) {
                self.complete_rounds.add_match(tournament, finished);
            }
        }
    }
}

impl MatchTotals {
    fn add_match(&mut self, tournament: &Tournament, finished: FinishedMatch) {
        let key = finished.row.match_key;
        let variant = &tournament.variants[key.variant_index];
        // A generated map differs on each seed, so its cells cannot be summed.
        if let Some(heat) = finished.heat
            && !variant.is_generated()
        {
            let map_size = variant.scenario.map.size();
            let scenario_index = tournament.get_scenario_index(key.variant_index);
            let heat_maps = self.heat_maps.entry(scenario_index).or_insert_with(|| HeatMaps::new(map_size));
            heat.add_to(heat_maps, key.pairing);
        }
        self.rows.push(finished.row);
    }

    fn merge(&mut self, other: Self) {
        self.rows.extend(other.rows);
        for (scenario_index, heat_maps) in other.heat_maps {
            if let Some(total) = self.heat_maps.get_mut(&scenario_index) {
                total.merge(heat_maps);
            } else {
                self.heat_maps.insert(scenario_index, heat_maps);
            }
        }
    }

    /// The sort is stable, and the rows of each seed are already in schedule order.
    fn sort_by_seed(&mut self, tournament: &Tournament) {
        self.rows.sort_by_key(|row| tournament.get_seed_index(row.match_key));
    }
}
