//! Chooses the scenarios that a report shows one by one, so that its length is bounded.

use crate::{
    map::Team,
    tournament::{
        results::Results,
        stats::{Leaderboard, LeaderboardEntry, MIN_SAMPLED_MAP_COUNT},
    },
};

/// The number of scenarios that are shown of [`MIN_SAMPLED_MAP_COUNT`] or more.
const EXCERPT_LENGTH: usize = 4;

/// The rankings on one scenario.
pub(super) struct ScenarioRankings<'a> {
    pub(super) scenario_index: usize,
    pub(super) name: &'a str,
    /// Has no pairings.
    pub(super) leaderboard: Leaderboard,
}

/// The scenarios that a report shows.
pub(super) struct ScenarioExcerpt<'a> {
    pub(super) scenarios: Vec<&'a ScenarioRankings<'a>>,
    /// The number of scenarios that were played.
    pub(super) total_count: usize,
}

/// Ranks the entrants on each scenario of `results`.
pub(super) fn rank_scenarios(results: &Results) -> Vec<ScenarioRankings<'_>> {
    let mut scenarios = Vec::new();
    for (scenario_index, variant) in results.played_scenarios().enumerate() {
        let leaderboard = results.compute_scenario_rankings(scenario_index);
        scenarios.push(ScenarioRankings { scenario_index, name: &variant.name, leaderboard });
    }
    scenarios
}

impl<'a> ScenarioExcerpt<'a> {
    /// Selects the scenarios on which the entrants' results differ most from those in `pooled`.
    pub(super) fn select_most_unusual(scenarios: &'a [ScenarioRankings], pooled: &Leaderboard) -> Self {
        Self::select_greatest(scenarios, pooled, |leaderboard| compute_deviations(leaderboard, pooled))
    }

    /// Selects the scenarios on which the entrant `entrant_index` of `team` did worst.
    pub(super) fn select_worst(
        scenarios: &'a [ScenarioRankings],
        pooled: &Leaderboard,
        team: Team,
        entrant_index: usize,
    ) -> Self {
        Self::select_greatest(scenarios, pooled, |leaderboard| {
            let entry = leaderboard.find_entry(team, entrant_index);
            let Some([rate, ticks]) = entry.and_then(|entry| get_rate_and_ticks(entry, team)) else {
                return [f64::MIN; 2];
            };
            [-rate, if team == Team::Attacker { ticks } else { -ticks }]
        })
    }

    /// Selects all of a few `scenarios`, in order. Of many, selects those in `pooled` with the greatest key.
    fn select_greatest(
        scenarios: &'a [ScenarioRankings],
        pooled: &Leaderboard,
        compute_key: impl Fn(&Leaderboard) -> [f64; 2],
    ) -> Self {
        let total_count = scenarios.len();
        if total_count < MIN_SAMPLED_MAP_COUNT {
            return Self { scenarios: scenarios.iter().collect(), total_count };
        }
        let mut candidates = Vec::new();
        for scenario in scenarios {
            if scenario.leaderboard.has_opponents == pooled.has_opponents {
                candidates.push((compute_key(&scenario.leaderboard), scenario));
            }
        }
        candidates
            .sort_by(|(left, _), (right, _)| right[0].total_cmp(&left[0]).then(right[1].total_cmp(&left[1])));
        let scenarios = candidates.into_iter().take(EXCERPT_LENGTH).map(|(_, scenario)| scenario).collect();
        Self { scenarios, total_count }
    }

    /// Whether the scenarios were chosen by their results. Their intervals and tests are then invalid, and
    /// must not be shown.
    pub(super) fn is_partial(&self) -> bool {
        self.scenarios.len() < self.total_count
    }

    /// Returns the sentence that replaces a partial excerpt from [`Self::select_most_unusual`] if none of its
    /// win rates differs from the one in `pooled`.
    pub(super) fn describe_equal_win_rates(&self, pooled: &Leaderboard) -> Option<String> {
        let has_unusual_win_rate = self.scenarios.iter().any(|scenario| {
            let [rate_deviation, _] = compute_deviations(&scenario.leaderboard, pooled);
            rate_deviation > 0.0
        });
        if !self.is_partial() || has_unusual_win_rate {
            return None;
        }
        Some(format!("Each entrant has the same win rate on all {} maps.", self.total_count))
    }

    /// Describes a partial excerpt from [`Self::select_most_unusual`].
    pub(super) fn describe_most_unusual(&self) -> String {
        format!(
            "{} of {} maps that differ most from the pooled result",
            self.scenarios.len(),
            self.total_count
        )
    }

    /// Whether a ranking that is shown with its tests has an insignificant lead.
    pub(super) fn has_close_call(&self) -> bool {
        !self.is_partial() && self.scenarios.iter().any(|scenario| scenario.leaderboard.has_close_call())
    }
}

/// The absolute differences between `leaderboard` and `pooled` in win rate and in mean match length, each
/// summed over the entrants.
fn compute_deviations(leaderboard: &Leaderboard, pooled: &Leaderboard) -> [f64; 2] {
    let mut deviations = [0.0; 2];
    for team in Team::BOTH {
        for entry in &leaderboard.rankings[team] {
            let pooled_entry = pooled.find_entry(team, entry.entrant_index);
            if let Some([rate, ticks]) = get_rate_and_ticks(entry, team)
                && let Some([pooled_rate, pooled_ticks]) =
                    pooled_entry.and_then(|entry| get_rate_and_ticks(entry, team))
            {
                deviations[0] += (rate - pooled_rate).abs();
                deviations[1] += (ticks - pooled_ticks).abs();
            }
        }
    }
    deviations
}

/// The win rate, or the coverage without an opponent, and the mean match length.
fn get_rate_and_ticks(entry: &LeaderboardEntry, team: Team) -> Option<[f64; 2]> {
    let stats = entry.stats.as_ref()?;
    Some([entry.win_rate(team).unwrap_or(stats.coverage[team]).value, stats.mean_ticks.value])
}
