//! Finds the sweep point at which an entrant did best.

use super::{
    intervals::TAIL_PROBABILITY, match_score::RankingMetric, paired_test::is_significantly_better,
    selection::Selection, trials::Trials,
};
use crate::map::Team;

/// The sweep point at which an entrant did best, in the order of a ranking. The first axis varies fastest
/// in a point's index.
#[derive(Clone, Debug, PartialEq)]
pub struct BestPoint {
    /// The index of the best point. Of exactly equal points, this is the first.
    pub point_index: usize,
    /// The win rate at the best point. It has no interval, because the maximum of several estimates is
    /// biased upward.
    pub win_rate: f64,
    /// The indices of the other points that are not significantly worse.
    pub close_point_indices: Vec<usize>,
    /// Whether there are several points, and all have exactly equal results.
    pub are_all_tied: bool,
}

/// An entrant's matches at one sweep point.
struct Candidate<'a> {
    point_index: usize,
    trials: Trials<'a>,
    sort_key: Vec<f64>,
}

/// Finds the best of `points` for the entrant `entrant_index` of `team`. Returns `None` if the entrant
/// forfeited all its matches against opponents.
pub(super) fn find_best_point(points: &[Selection], team: Team, entrant_index: usize) -> Option<BestPoint> {
    let metrics = RankingMetric::list_in_order(true);
    let mut candidates = Vec::new();
    for (point_index, selection) in points.iter().enumerate() {
        let trials = selection.score_entrant(team, entrant_index);
        if selection.has_opponents() && trials.scores.len() > trials.count_forfeits() {
            candidates.push(Candidate { point_index, sort_key: trials.compute_sort_key(metrics), trials });
        }
    }
    let best =
        candidates.iter().reduce(|best, other| if other.sort_key > best.sort_key { other } else { best })?;

    // The Bonferroni correction: any of the other points could beat the true best by chance.
    let significance_level = TAIL_PROBABILITY / (candidates.len() - 1).max(1) as f64;
    let mut close_point_indices = Vec::new();
    for other in &candidates {
        if other.point_index != best.point_index
            && !is_significantly_better(&best.trials, &other.trials, metrics, significance_level)
        {
            close_point_indices.push(other.point_index);
        }
    }
    Some(BestPoint {
        point_index: best.point_index,
        win_rate: best.sort_key[0],
        close_point_indices,
        are_all_tied: candidates.len() > 1 && candidates.iter().all(|other| other.sort_key == best.sort_key),
    })
}
