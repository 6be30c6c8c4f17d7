//! Tests whether a lead is significant, by comparing two sets of matches trial by trial.

use std::collections::HashMap;

use super::{
    intervals::{SeedSample, is_significantly_above_half},
    match_score::{MatchScore, RankingMetric},
    trials::{Trials, compute_mean},
};
use crate::map::Team;

/// The test of wins allows for an unobserved trial in which the leader has this many fewer wins, or as
/// many as the largest observed difference. Without this cap, a lead of 15 percentage points on each of 20
/// seeds would not be significant, however many opponents and maps a seed has.
const MAX_UNOBSERVED_DEFICIT: f64 = 6.0;

/// The matches of the leader and of the follower in one trial.
struct TrialPair<'a> {
    leader_scores: &'a [MatchScore<'a>],
    follower_scores: &'a [MatchScore<'a>],
}

/// Whether `leader` is significantly better than `follower`, by one-sided tests at `significance_level`.
///
/// Tests `metrics` in order. A tie-breaker is tested only if the leader is behind in no trial by the
/// earlier metrics, and only on the trials that they tie. Otherwise a lead by a tie-breaker would confirm
/// an order that chance decided.
pub(super) fn is_significantly_better(
    leader: &Trials,
    follower: &Trials,
    metrics: &[RankingMetric],
    significance_level: f64,
) -> bool {
    // Identical seeds are a sample of size 1, which is never significant.
    if leader.is_repeated && follower.is_repeated {
        return false;
    }
    let mut tied_pairs = pair_trials(leader, follower);
    let match_count = tied_pairs.iter().map(|pair| pair.leader_scores.len()).min().unwrap_or(1);
    for &metric in metrics {
        let mut differences = Vec::new();
        tied_pairs.retain(|pair| {
            let difference = pair.compute_difference(metric, leader.team).unwrap_or(0.0);
            if difference != 0.0 {
                differences.push(difference);
            }
            difference == 0.0
        });

        let samples = match metric {
            RankingMetric::Wins => normalize_win_differences(&differences, match_count),
            _ => convert_to_signs(&differences),
        };
        if is_significantly_above_half(&samples, significance_level) {
            return true;
        }
        if differences.iter().any(|&difference| difference < 0.0) {
            return false;
        }
    }
    false
}

fn pair_trials<'a>(leader: &'a Trials, follower: &'a Trials) -> Vec<TrialPair<'a>> {
    let follower_trials: HashMap<_, _> =
        follower.iter_trials().map(|scores| (follower.get_trial_index(&scores[0]), scores)).collect();
    let mut pairs = Vec::new();
    for leader_scores in leader.iter_trials() {
        if let Some(follower_scores) = follower_trials.get(&leader.get_trial_index(&leader_scores[0])) {
            pairs.push(TrialPair { leader_scores, follower_scores });
        }
    }
    pairs
}

impl TrialPair<'_> {
    /// The leader's mean of `metric` minus the follower's, or `None` if either is unknown.
    fn compute_difference(&self, metric: RankingMetric, team: Team) -> Option<f64> {
        let get_value = |score: &MatchScore| score.evaluate_metric(metric, team);
        Some(compute_mean(self.leader_scores, get_value)? - compute_mean(self.follower_scores, get_value)?)
    }
}

/// Maps `differences` in win rate linearly onto 0 to 1, so that 0.5 is a tie and 0 is the worst
/// unobserved trial. Each trial has `match_count` matches.
fn normalize_win_differences(differences: &[f64], match_count: usize) -> Vec<SeedSample> {
    let unobserved_deficit = (MAX_UNOBSERVED_DEFICIT / match_count as f64).min(1.0);
    let bound = differences.iter().map(|difference| difference.abs()).fold(unobserved_deficit, f64::max);
    differences
        .iter()
        .map(|difference| SeedSample { sum: 0.5 + 0.5 * difference / bound, count: 1 })
        .collect()
}

/// Maps each positive difference to 1, and each negative one to 0, for a sign test.
fn convert_to_signs(differences: &[f64]) -> Vec<SeedSample> {
    differences.iter().map(|&difference| SeedSample { sum: f64::from(difference > 0.0), count: 1 }).collect()
}
