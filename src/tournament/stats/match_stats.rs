//! Aggregates a set of matches into rates, means and survival curves.

use super::{
    intervals::{Estimate, TAIL_PROBABILITY, is_significantly_above_half},
    match_score::{MatchScore, RankingMetric},
    survival::{Observation, SurvivalCurve},
    trials::{Trials, compute_mean},
};
use crate::{
    map::Team,
    sim::{Outcome, TeamMetrics},
};

/// The statistics of a set of matches.
#[derive(Clone, Debug, PartialEq)]
pub struct MatchStats {
    /// The number of matches, including forfeits.
    pub match_count: usize,
    /// The sample size: the number of seeds or of maps, or 1 if `is_repeated` is true.
    pub trial_count: usize,
    /// Whether the trials are several seeds, and all of them played identical matches.
    pub is_repeated: bool,
    /// The fraction of matches that the attackers won. On a map with goals, they win if no defender escapes.
    pub attackers_win_rate: Estimate,
    /// The fraction of matches in which every defender was caught.
    pub capture_rate: Estimate,
    /// The mean match length. A match that timed out counts with its tick limit.
    pub mean_ticks: Estimate,
    /// The median match length, or `None` if the median match timed out.
    pub median_ticks: Option<u64>,
    /// The median match length with its interval. A match that timed out counts with its tick limit.
    pub median_estimate: Estimate,
    /// The greatest tick limit of the matches.
    pub tick_limit: u64,
    /// The mean number of defenders that escaped.
    pub mean_escaped: f64,
    /// The mean number of loot items taken.
    pub mean_loot: f64,
    /// The probability that the attackers have not won by each tick.
    pub survival: SurvivalCurve,
    /// The mean number of times per match that the attackers detected a defender.
    pub mean_times_seen: f64,
    /// The mean of [`Summary::ticks_seen`](crate::sim::Summary::ticks_seen).
    pub mean_ticks_seen: f64,
    /// Each team's movement counters, summed over the matches.
    pub movement: [TeamMetrics; 2],
    /// For each team, the mean fraction of its reachable floor that it visited.
    pub coverage: [Estimate; 2],
}

impl MatchStats {
    /// Aggregates `trials`. Returns `None` if they have no match.
    pub(in crate::tournament) fn new(trials: &Trials) -> Option<Self> {
        let scores = &trials.scores;
        let longest_ticks = scores.iter().map(|score| score.ticks).max()?;
        let tick_limit = scores.iter().map(|score| score.tick_limit).max()?;

        let wins = trials.sample_values(|score| score.evaluate_metric(RankingMetric::Wins, Team::Attacker));
        let captures = trials.sample_values(|score| Some(f64::from(score.outcome == Outcome::Caught)));
        let lengths = trials.sample_values(|score| Some(score.ticks as f64));
        let coverage = Team::BOTH.map(|team| {
            Estimate::from_bounded_values(&trials.sample_values(|score| score.get_coverage(team)), 1.0)
        });
        let (median_estimate, is_median_timeout) = estimate_median(trials, tick_limit);
        let compute_known_mean =
            |get_value: fn(&MatchScore) -> Option<f64>| compute_mean(scores, get_value).unwrap_or(0.0);

        Some(Self {
            match_count: scores.len(),
            trial_count: wins.len(),
            is_repeated: trials.is_repeated,
            attackers_win_rate: Estimate::from_proportions(&wins),
            capture_rate: Estimate::from_proportions(&captures),
            mean_ticks: Estimate::from_bounded_values(&lengths, tick_limit as f64),
            median_ticks: (!is_median_timeout).then_some(median_estimate.value as u64),
            median_estimate,
            tick_limit,
            mean_escaped: compute_known_mean(|score| Some(score.goal_counts?.escaped as f64)),
            mean_loot: compute_known_mean(|score| Some(score.goal_counts?.loot as f64)),
            survival: estimate_survival(scores, longest_ticks),
            mean_times_seen: compute_known_mean(|score| Some(score.summary()?.times_seen as f64)),
            mean_ticks_seen: compute_known_mean(|score| Some(score.summary()?.ticks_seen as f64)),
            movement: sum_movement(scores),
            coverage,
        })
    }

    /// The fraction of matches that `team` won.
    pub fn win_rate(&self, team: Team) -> Estimate {
        match team {
            Team::Attacker => self.attackers_win_rate,
            Team::Defender => self.attackers_win_rate.to_complement(),
        }
    }
}

/// Returns the median match length, and whether the median match timed out. The interval has each length
/// that is neither significantly below the majority of matches nor significantly above it.
fn estimate_median(trials: &Trials, tick_limit: u64) -> (Estimate, bool) {
    let mut endings: Vec<_> =
        trials.scores.iter().map(|score| (score.ticks, score.outcome == Outcome::Timeout)).collect();
    endings.sort_unstable();
    let (median, is_timeout) = endings[(endings.len() - 1) / 2];
    let mut lengths: Vec<_> = endings.into_iter().map(|(ticks, _)| ticks).collect();
    lengths.dedup();

    let is_majority = |predicate: &dyn Fn(u64) -> bool| {
        let samples = trials.sample_values(|score| Some(f64::from(predicate(score.ticks))));
        is_significantly_above_half(&samples, TAIL_PROBABILITY)
    };
    let mut low = 0;
    let mut high = tick_limit;
    // With fewer than 6 trials, not even all of them are a significant majority.
    if is_majority(&|_| true) {
        low = lengths[lengths.partition_point(|&length| is_majority(&|ticks| ticks > length))];
        high = lengths[lengths.partition_point(|&length| !is_majority(&|ticks| ticks <= length))];
    }
    (Estimate { value: median as f64, low: low as f64, high: high as f64 }, is_timeout)
}

/// Estimates the survival curve whose event is a win for the attackers.
fn estimate_survival(scores: &[MatchScore], longest_ticks: u64) -> SurvivalCurve {
    let observations = scores.iter().map(|score| Observation {
        // The attackers cannot win after an escape, so that match stays at risk to the end of the curve.
        ticks: if score.outcome == Outcome::Escaped { longest_ticks } else { score.ticks },
        is_censored: score.winner != Some(Team::Attacker),
    });
    SurvivalCurve::new(observations.collect())
}

fn sum_movement(scores: &[MatchScore]) -> [TeamMetrics; 2] {
    let mut movement = [TeamMetrics::default(); 2];
    for summary in scores.iter().filter_map(MatchScore::summary) {
        for team in Team::BOTH {
            movement[team] += summary.teams[team];
        }
    }
    movement
}
