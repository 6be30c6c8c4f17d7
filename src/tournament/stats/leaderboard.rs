//! Ranks each team's entrants, and computes the statistics of each pairing.

use std::cmp::Ordering;

use super::{
    intervals::{Estimate, TAIL_PROBABILITY},
    match_score::{MatchScore, RankingMetric},
    match_stats::MatchStats,
    paired_test::is_significantly_better,
    selection::Selection,
    trials::{SamplingUnit, Trials},
};
use crate::{
    map::Team,
    tournament::{results::Results, scenario_variant::ScenarioVariant, solver_baseline::BaselineComparison},
};

/// The rankings and pairing statistics over a set of scenarios.
#[derive(Clone, Debug, PartialEq)]
pub struct Leaderboard {
    /// Whether both teams had bots. If not, no match has a winner, and the ranking is by coverage.
    pub has_opponents: bool,
    /// Whether any scenario has exits or loot.
    pub has_goals: bool,
    /// Whether any scenario has loot.
    pub has_loot: bool,
    /// Whether any scenario's map differs by seed.
    pub has_generated_maps: bool,
    /// What the intervals and tests count as one trial.
    pub sampling_unit: SamplingUnit,
    /// Whether the attackers' sight is limited in any scenario.
    pub has_limited_attacker_sight: bool,
    /// Each team's entrants, best first. Empty for a team without bots.
    pub rankings: [Vec<LeaderboardEntry>; 2],
    /// A matrix with a row for each attacker and a column for each defender, in ranking order. An
    /// element is `None` if either entrant did not load.
    pub pairings: Vec<Vec<Option<MatchStats>>>,
}

/// One entrant in a ranking.
#[derive(Clone, Debug, PartialEq)]
pub struct LeaderboardEntry {
    /// The entrant's index in `Tournament::strategies`.
    pub entrant_index: usize,
    /// The entrant's rank, from 1. Entrants with exactly equal results have the same rank.
    pub rank: usize,
    /// The entrant's name.
    pub name: String,
    /// The statistics of the entrant's matches. They exclude the opponents that did not load, and are
    /// `None` if no match remains.
    pub stats: Option<MatchStats>,
    /// The number of matches that the entrant forfeited.
    pub forfeit_count: usize,
    /// The entrant's ticks divided by the ticks of perfect play, if the solver baseline is enabled.
    pub ratio_to_perfect: Option<f64>,
    /// True if the paired test finds no significant difference from the next entrant in the ranking.
    pub is_too_close_to_call: bool,
    has_opponents: bool,
}

impl Leaderboard {
    /// The teams that had bots.
    pub(crate) fn teams(&self) -> impl Iterator<Item = Team> {
        Team::BOTH.into_iter().filter(|&team| !self.rankings[team].is_empty())
    }

    /// Whether any two adjacent entrants do not differ significantly.
    pub(crate) fn has_close_call(&self) -> bool {
        self.rankings.iter().flatten().any(|entry| entry.is_too_close_to_call)
    }

    pub(in crate::tournament) fn find_entry(
        &self,
        team: Team,
        entrant_index: usize,
    ) -> Option<&LeaderboardEntry> {
        self.rankings[team].iter().find(|entry| entry.entrant_index == entrant_index)
    }
}

impl LeaderboardEntry {
    /// The fraction of the entrant's matches that `team` won, or `None` if the entrant had no opponent.
    pub fn win_rate(&self, team: Team) -> Option<Estimate> {
        if !self.has_opponents {
            return None;
        }
        Some(self.stats.as_ref()?.win_rate(team))
    }

    /// The entrant's statistics, or `None` if the entrant finished no match and so has no rank.
    pub fn ranked_stats(&self) -> Option<&MatchStats> {
        self.stats.as_ref().filter(|stats| stats.match_count > self.forfeit_count)
    }

    /// Whether the entrant finished at least one match.
    pub(crate) fn is_ranked(&self) -> bool {
        self.ranked_stats().is_some()
    }

    /// The win rate of `team`, or `None` if the entrant finished no match against an opponent.
    pub(in crate::tournament) fn get_ranked_win_rate(&self, team: Team) -> Option<Estimate> {
        if self.is_ranked() { self.win_rate(team) } else { None }
    }
}

impl Results {
    /// Computes the leaderboard pooled over all scenarios. A scenario that lacks a team is included only
    /// if every scenario lacks a team.
    pub fn compute_leaderboard(&self) -> Leaderboard {
        Selection::new_pooled(self).build_leaderboard()
    }

    /// Computes a separate leaderboard for each scenario, and returns it with the scenario's name.
    pub fn compute_scenario_leaderboards(&self) -> Vec<(&str, Leaderboard)> {
        let mut leaderboards = Vec::new();
        for (scenario_index, variant) in self.played_scenarios().enumerate() {
            let leaderboard = Selection::from_scenario(self, scenario_index).build_leaderboard();
            leaderboards.push((variant.name.as_str(), leaderboard));
        }
        leaderboards
    }

    /// Computes the leaderboard of the scenario `scenario_index` without its pairings, which take most of
    /// the time.
    pub(in crate::tournament) fn compute_scenario_rankings(&self, scenario_index: usize) -> Leaderboard {
        Selection::from_scenario(self, scenario_index).build_rankings()
    }

    /// Ranks the entrants of `team` over all scenarios, best first: by win rate, then by defenders
    /// escaped, then by loot, and then by time.
    pub fn compute_ranking(&self, team: Team) -> Vec<LeaderboardEntry> {
        Selection::new_pooled(self).rank_entrants(team)
    }

    /// Computes the statistics of `pairing` over all scenarios, as they count for the attackers. Returns
    /// `None` if either entrant did not load.
    pub fn compute_pairing_stats(&self, pairing: [usize; 2]) -> Option<MatchStats> {
        Selection::new_pooled(self).aggregate_pairing(pairing)
    }
}

impl Selection<'_> {
    fn build_leaderboard(&self) -> Leaderboard {
        let mut leaderboard = self.build_rankings();
        if leaderboard.has_opponents {
            let [attackers, defenders] = &leaderboard.rankings;
            for attacker in attackers {
                let row = defenders
                    .iter()
                    .map(|defender| self.aggregate_pairing([attacker.entrant_index, defender.entrant_index]));
                leaderboard.pairings.push(row.collect());
            }
        }
        leaderboard
    }

    /// Builds a leaderboard whose `pairings` is empty.
    pub(in crate::tournament) fn build_rankings(&self) -> Leaderboard {
        Leaderboard {
            has_opponents: self.has_opponents(),
            has_goals: self.iter_variants().any(ScenarioVariant::has_goals),
            has_loot: self.iter_variants().any(|variant| variant.count_loot() > 0),
            has_generated_maps: self.iter_variants().any(ScenarioVariant::is_generated),
            sampling_unit: self.sampling_unit,
            has_limited_attacker_sight: self
                .iter_variants()
                .any(|variant| variant.scenario.has_limited_sight(Team::Attacker)),
            rankings: Team::BOTH.map(|team| self.rank_entrants(team)),
            pairings: Vec::new(),
        }
    }

    fn aggregate_pairing(&self, pairing: [usize; 2]) -> Option<MatchStats> {
        let trials = self.score_pairings(Team::Attacker, &[pairing]);
        if !trials.scores.iter().all(|score| self.results.is_loaded(score.row.match_key, Team::Attacker)) {
            return None;
        }
        MatchStats::new(&trials)
    }

    /// Ranks the entrants of `team`. The ranking is empty if `team` has no bots.
    pub(in crate::tournament) fn rank_entrants(&self, team: Team) -> Vec<LeaderboardEntry> {
        if !self.iter_variants().any(|variant| variant.has_bots(team)) {
            return Vec::new();
        }
        let has_opponents = self.has_opponents();
        let mut ranking = Vec::new();
        let mut trials_by_entrant = Vec::new();
        for (entrant_index, name) in self.results.tournament.strategies(team).iter().enumerate() {
            let trials = self.score_entrant(team, entrant_index);
            ranking.push(LeaderboardEntry {
                entrant_index,
                rank: 1,
                name: name.clone(),
                stats: MatchStats::new(&trials),
                forfeit_count: trials.count_forfeits(),
                ratio_to_perfect: self.compute_ratio_to_perfect(&trials.scores, team),
                is_too_close_to_call: false,
                has_opponents,
            });
            trials_by_entrant.push(trials);
        }

        let metrics = RankingMetric::list_in_order(has_opponents);
        assign_ranks(&mut ranking, &trials_by_entrant, metrics);
        mark_close_calls(&mut ranking, &trials_by_entrant, metrics);
        ranking
    }

    /// Divides an entrant's total ticks by the total that perfect play guarantees from the same starts.
    /// If `perfect` is among the opponents, only the matches against `perfect` count.
    fn compute_ratio_to_perfect(&self, scores: &[MatchScore], team: Team) -> Option<f64> {
        let perfect_opponent = self.results.tournament.find_perfect_entrant(team.opponent());
        let mut actual_ticks = 0;
        let mut optimal_ticks = 0;
        for score in scores {
            let opponent_index = score.row.match_key.pairing[team.opponent()];
            if perfect_opponent.is_none_or(|perfect_index| perfect_index == opponent_index)
                && let Some(summary) = score.summary()
                && let Some(bounds) = score.row.optimal_bounds
                && let Some(comparison) = BaselineComparison::new(summary, bounds, team, score.tick_limit)
            {
                actual_ticks += comparison.actual_ticks;
                optimal_ticks += comparison.optimal_ticks;
            }
        }
        (optimal_ticks > 0).then(|| actual_ticks as f64 / optimal_ticks as f64)
    }
}

/// Sorts `ranking`, which is in entrant order, by the means of `metrics`, and sets each entry's rank.
/// Entrants that finished no match come last.
fn assign_ranks(ranking: &mut [LeaderboardEntry], trials_by_entrant: &[Trials], metrics: &[RankingMetric]) {
    let sort_keys: Vec<_> = ranking
        .iter()
        .zip(trials_by_entrant)
        .map(|(entry, trials)| entry.is_ranked().then(|| trials.compute_sort_key(metrics)))
        .collect();
    ranking.sort_by(|left, right| {
        sort_keys[right.entrant_index].partial_cmp(&sort_keys[left.entrant_index]).unwrap_or(Ordering::Equal)
    });

    for index in 1..ranking.len() {
        let previous = &ranking[index - 1];
        let is_tied = sort_keys[previous.entrant_index] == sort_keys[ranking[index].entrant_index];
        ranking[index].rank = if is_tied { previous.rank } else { index + 1 };
    }
}

/// Marks each entry of the sorted `ranking` that is not significantly better than the next entry.
fn mark_close_calls(
    ranking: &mut [LeaderboardEntry],
    trials_by_entrant: &[Trials],
    metrics: &[RankingMetric],
) {
    for index in 1..ranking.len() {
        if ranking[index].is_ranked() {
            let leader = &trials_by_entrant[ranking[index - 1].entrant_index];
            let follower = &trials_by_entrant[ranking[index].entrant_index];
            ranking[index - 1].is_too_close_to_call =
                !is_significantly_better(leader, follower, metrics, TAIL_PROBABILITY);
        }
    }
}
