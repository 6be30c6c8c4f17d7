//! Groups an entrant's matches into independent trials.

use std::collections::HashMap;

use super::{
    intervals::SeedSample,
    match_score::{MatchScore, RankingMetric},
};
use crate::{
    map::Team,
    tournament::{results::MatchResult, schedule::Tournament},
};

/// What counts as one independent trial, and so what the intervals generalize over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SamplingUnit {
    /// All the matches of one seed. An interval is of the mean over all seeds, on the given scenarios.
    Seed,
    /// All the matches on one scenario. An interval is of the mean over the population from which the
    /// scenarios were drawn, with the given seeds.
    Map,
}

/// The scores of a set of matches for one team, grouped by trial.
pub(in crate::tournament) struct Trials<'a> {
    pub(super) team: Team,
    /// Ordered by trial, and then by schedule.
    pub(in crate::tournament) scores: Vec<MatchScore<'a>>,
    /// Whether the trials are several seeds that all played identical matches. They then count as one.
    pub(super) is_repeated: bool,
    sampling_unit: SamplingUnit,
    tournament: &'a Tournament,
}

impl<'a> Trials<'a> {
    /// Groups `scores`, which are in schedule order.
    pub(super) fn new(
        mut scores: Vec<MatchScore<'a>>,
        team: Team,
        sampling_unit: SamplingUnit,
        tournament: &'a Tournament,
    ) -> Self {
        if sampling_unit == SamplingUnit::Map {
            scores.sort_by_key(|score| tournament.get_scenario_index(score.row.match_key.variant_index));
        }
        let mut trials = Self { team, scores, is_repeated: false, sampling_unit, tournament };
        trials.is_repeated = sampling_unit == SamplingUnit::Seed
            && trials.iter_trials().nth(1).is_some()
            && are_seeds_identical(trials.scores.iter().map(|score| score.row));
        trials
    }

    /// The seed index or the scenario index of `score`, whichever is the sampling unit.
    pub(super) fn get_trial_index(&self, score: &MatchScore) -> u64 {
        let key = score.row.match_key;
        match self.sampling_unit {
            SamplingUnit::Seed => self.tournament.get_seed_index(key),
            SamplingUnit::Map => self.tournament.get_scenario_index(key.variant_index) as u64,
        }
    }

    /// Yields the scores of each trial, including repeated ones. No slice is empty.
    pub(super) fn iter_trials(&self) -> impl Iterator<Item = &[MatchScore<'a>]> {
        self.scores.chunk_by(|left, right| self.get_trial_index(left) == self.get_trial_index(right))
    }

    /// Sums `get_value` over each distinct trial. Skips the matches for which it returns `None`.
    pub(super) fn sample_values(&self, get_value: impl Fn(&MatchScore) -> Option<f64>) -> Vec<SeedSample> {
        let trial_count = if self.is_repeated { 1 } else { usize::MAX };
        self.iter_trials()
            .take(trial_count)
            .map(|scores| sum_values(scores, &get_value))
            .filter(|sample| sample.count > 0)
            .collect()
    }

    /// The mean of each of `metrics`, or 0 where it is unknown. A better entrant has a greater key.
    pub(super) fn compute_sort_key(&self, metrics: &[RankingMetric]) -> Vec<f64> {
        let compute_metric_mean = |&metric: &RankingMetric| {
            compute_mean(&self.scores, |score| score.evaluate_metric(metric, self.team)).unwrap_or(0.0)
        };
        metrics.iter().map(compute_metric_mean).collect()
    }

    pub(super) fn count_forfeits(&self) -> usize {
        self.scores.iter().filter(|score| score.is_forfeit).count()
    }
}

fn sum_values(scores: &[MatchScore], get_value: impl Fn(&MatchScore) -> Option<f64>) -> SeedSample {
    let mut sample = SeedSample { sum: 0.0, count: 0 };
    for value in scores.iter().filter_map(get_value) {
        sample.sum += value;
        sample.count += 1;
    }
    sample
}

/// The mean of the values that `get_value` returns for `scores`, or `None` if it returns none.
pub(super) fn compute_mean(
    scores: &[MatchScore],
    get_value: impl Fn(&MatchScore) -> Option<f64>,
) -> Option<f64> {
    let SeedSample { sum, count } = sum_values(scores, get_value);
    (count > 0).then(|| sum / count as f64)
}

/// Whether each variant and pairing of `rows` has the same final state hash on every seed, with no
/// forfeits.
pub(super) fn are_seeds_identical<'a>(rows: impl Iterator<Item = &'a MatchResult>) -> bool {
    let mut first_hashes = HashMap::new();
    for row in rows {
        let Ok(summary) = &row.result else {
            return false;
        };
        let key = row.match_key;
        let first_hash = *first_hashes.entry((key.variant_index, key.pairing)).or_insert(summary.state_hash);
        if summary.state_hash != first_hash {
            return false;
        }
    }
    true
}
