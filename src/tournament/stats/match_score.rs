//! Scores a match for one team.

use crate::{
    map::Team,
    sim::{Outcome, Summary},
    tournament::{
        results::{MatchResult, Results},
        scenario_variant::ScenarioVariant,
    },
};

/// A match as one team's statistics count it.
#[derive(Clone, Copy)]
pub(in crate::tournament) struct MatchScore<'a> {
    pub(in crate::tournament) row: &'a MatchResult,
    /// Whether the team that is scored forfeited the match.
    pub(in crate::tournament) is_forfeit: bool,
    pub(super) tick_limit: u64,
    pub(super) outcome: Outcome,
    pub(super) winner: Option<Team>,
    pub(super) ticks: u64,
    /// `None` if the opponent forfeited, since the counts are then unknown.
    pub(super) goal_counts: Option<GoalCounts>,
}

/// What the defenders achieved in a match.
#[derive(Clone, Copy, Default)]
pub(super) struct GoalCounts {
    pub(super) escaped: usize,
    pub(super) loot: usize,
}

/// A quantity by which entrants are ranked. A higher value is better, so the attackers' values of
/// `Escaped`, `Loot` and `Time` are negated.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::tournament) enum RankingMetric {
    /// 1 for a win, and otherwise 0.
    Wins,
    /// The number of defenders that escaped.
    Escaped,
    /// The number of loot items taken.
    Loot,
    /// For defenders, a later capture is better, any escape is better than that, and an earlier first
    /// escape is best.
    Time,
    /// The fraction of the reachable floor that the team visited.
    Coverage,
}

impl RankingMetric {
    /// The metrics of a ranking. Each breaks the ties of those before it.
    pub(in crate::tournament) fn list_in_order(has_opponents: bool) -> &'static [Self] {
        if has_opponents { &[Self::Wins, Self::Escaped, Self::Loot, Self::Time] } else { &[Self::Coverage] }
    }
}

impl<'a> MatchScore<'a> {
    /// Scores `row` for `team`. Returns `None` if the match was not played because only the opponent did
    /// not load, or because `perfect` refused a start that the solver cannot decide.
    pub(super) fn new(row: &'a MatchResult, team: Team, results: &Results) -> Option<Self> {
        let variant = &results.tournament.variants[row.match_key.variant_index];
        let failure = match &row.result {
            Ok(summary) => return Self::from_summary(row, summary, variant),
            Err(failure) => failure,
        };
        if failure.strategy.as_deref().is_some_and(|name| results.tournament.registry.is_perfect(name)) {
            return None;
        }
        if results.get_forfeit_message(row, team).is_some() {
            return Some(Self::from_own_forfeit(row, team, variant));
        }
        if !results.is_loaded(row.match_key, team.opponent()) {
            return None;
        }
        Some(Self::from_opponent_forfeit(row, team, variant, failure.tick))
    }

    fn from_summary(row: &'a MatchResult, summary: &Summary, variant: &ScenarioVariant) -> Option<Self> {
        Some(Self {
            row,
            is_forfeit: false,
            tick_limit: variant.scenario.ticks,
            outcome: summary.outcome?,
            winner: summary.winner(),
            ticks: summary.ticks,
            goal_counts: Some(GoalCounts { escaped: summary.escaped, loot: summary.loot }),
        })
    }

    /// A loss that is no better than any finished match: defenders are caught on tick 0 without loot, and
    /// attackers let every defender escape with all the loot, or else reach the tick limit.
    fn from_own_forfeit(row: &'a MatchResult, team: Team, variant: &ScenarioVariant) -> Self {
        let tick_limit = variant.scenario.ticks;
        let (outcome, ticks) = match team {
            Team::Attacker => (Outcome::Timeout, tick_limit),
            Team::Defender => (Outcome::Caught, 0),
        };
        let mut goal_counts = GoalCounts::default();
        if team == Team::Attacker && variant.has_goals() {
            goal_counts =
                GoalCounts { escaped: variant.count_bots(Team::Defender), loot: variant.count_loot() };
        }
        let winner = Some(team.opponent());
        Self { row, is_forfeit: true, tick_limit, outcome, winner, ticks, goal_counts: Some(goal_counts) }
    }

    /// A win on `failure_tick`. Defenders that have only to survive win at the tick limit.
    fn from_opponent_forfeit(
        row: &'a MatchResult,
        team: Team,
        variant: &ScenarioVariant,
        failure_tick: u64,
    ) -> Self {
        let tick_limit = variant.scenario.ticks;
        let (outcome, ticks) = match team {
            Team::Attacker => (Outcome::Caught, failure_tick.min(tick_limit)),
            Team::Defender if variant.has_goals() => (Outcome::Escaped, failure_tick.min(tick_limit)),
            Team::Defender => (Outcome::Timeout, tick_limit),
        };
        Self { row, is_forfeit: false, tick_limit, outcome, winner: Some(team), ticks, goal_counts: None }
    }

    /// The match's summary, or `None` if either team forfeited.
    pub(in crate::tournament) fn summary(&self) -> Option<&'a Summary> {
        self.row.result.as_ref().ok()
    }

    /// The value of `metric` for `team` in this match, or `None` if it is unknown.
    pub(in crate::tournament) fn evaluate_metric(&self, metric: RankingMetric, team: Team) -> Option<f64> {
        let sign = if team == Team::Defender { 1.0 } else { -1.0 };
        Some(match metric {
            RankingMetric::Wins => f64::from(self.winner == Some(team)),
            RankingMetric::Escaped => sign * self.goal_counts?.escaped as f64,
            RankingMetric::Loot => sign * self.goal_counts?.loot as f64,
            RankingMetric::Time => sign * self.evaluate_defender_time(),
            RankingMetric::Coverage => self.get_coverage(team)?,
        })
    }

    /// The fraction of the floor that `team` visited: 0 if it forfeited, and `None` if its opponent did.
    pub(super) fn get_coverage(&self, team: Team) -> Option<f64> {
        if self.is_forfeit { Some(0.0) } else { Some(self.summary()?.coverage[team]) }
    }

    fn evaluate_defender_time(&self) -> f64 {
        let tick_limit = self.tick_limit as f64;
        if self.outcome == Outcome::Escaped {
            let first_escape_tick = self.summary().and_then(|summary| summary.first_escape_tick);
            return 2.0 * tick_limit - first_escape_tick.unwrap_or(self.ticks) as f64;
        }
        // An attacker's forfeit on a map with goals is scored as an escape on tick 0.
        if self.goal_counts.is_some_and(|counts| counts.escaped > 0) {
            return 2.0 * tick_limit;
        }
        self.ticks as f64
    }
}
