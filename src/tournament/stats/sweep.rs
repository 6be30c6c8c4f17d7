//! The result of a parameter sweep: win rate as a function of the swept value, its 50% crossings and its
//! best point.

use super::{
    best_point::{BestPoint, find_best_point},
    intervals::Estimate,
    leaderboard::LeaderboardEntry,
    selection::Selection,
};
use crate::{
    map::Team,
    tournament::{
        results::Results,
        sweep_axis::{SweepAxis, decode_sweep_point},
    },
};

/// The win rate at which the two teams are balanced.
const BALANCED_RATE: f64 = 0.5;

/// The win rates of one team's entrants at each sweep point, pooled over all scenarios and opponents.
#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    /// The axes of the sweep. The first is the primary axis, which is the x axis of each curve.
    pub axes: Vec<SweepAxis>,
    /// The team whose setting the primary axis varies, or else the team with more entrants.
    pub team: Team,
    /// Each entrant's name, with one curve for each combination of the secondary axes' values.
    pub entrants: Vec<(String, Vec<Curve>)>,
    /// The best sweep point of each of `entrants`, or `None` if the entrant forfeited every match.
    pub best_points: Vec<Option<BestPoint>>,
}

/// One entrant's win rate at each value of the primary axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// The value of each secondary axis, which is constant along the curve.
    pub secondary_values: Vec<String>,
    /// The win rate at each value of the primary axis, or `None` where the entrant has no result.
    pub rates: Vec<Option<Estimate>>,
}

/// A point at which a linearly interpolated [`Curve`] crosses 50%.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    /// The indices of the axis values before and after the crossing.
    pub value_indices: [usize; 2],
    /// The position of the crossing between those two values, from 0 to 1.
    pub fraction: f64,
}

impl Sweep {
    pub(crate) fn primary_axis(&self) -> &SweepAxis {
        &self.axes[0]
    }

    pub(crate) fn secondary_axes(&self) -> &[SweepAxis] {
        &self.axes[1..]
    }
}

impl Crossing {
    /// Interpolates the axis value at the crossing. `axis_values` are the values of the primary axis.
    pub fn interpolate_value(self, axis_values: &[f64]) -> f64 {
        let [before, after] = self.value_indices.map(|index| axis_values[index]);
        before + (after - before) * self.fraction
    }
}

impl Curve {
    /// The win rates that exist, each with the index of its axis value.
    pub(crate) fn points(&self) -> impl DoubleEndedIterator<Item = (usize, Estimate)> {
        self.rates.iter().enumerate().filter_map(|(index, &rate)| Some((index, rate?)))
    }

    /// Finds every point at which the estimated win rate crosses 50%.
    pub fn find_crossings(&self) -> Vec<Crossing> {
        let mut crossings = Vec::new();
        for ((index, rate), (next_index, next_rate)) in self.points().zip(self.points().skip(1)) {
            let before = rate.value;
            let after = next_rate.value;
            if (before < BALANCED_RATE) != (after < BALANCED_RATE) {
                let fraction = (BALANCED_RATE - before) / (after - before);
                crossings.push(Crossing { value_indices: [index, next_index], fraction });
            }
        }
        crossings
    }

    /// Computes a confidence interval for the crossings within `axis_values`, the values of the primary
    /// axis. Returns `None` if every win rate is significantly on the same side of 50%.
    ///
    /// The curve's shape between two values is unknown, so both bounds are values that were played.
    pub fn compute_crossing_interval(&self, axis_values: &[f64]) -> Option<[f64; 2]> {
        let [low_index, high_index] = self.find_crossing_bounds();
        let low = axis_values[low_index.unwrap_or(0)];
        let high = axis_values[high_index.unwrap_or(axis_values.len() - 1)];
        (low < high).then_some([low, high])
    }

    /// Returns the index of the last value before any possible crossing, and of the first value after. An
    /// index is `None` if the interval at that end of the curve includes 50%.
    fn find_crossing_bounds(&self) -> [Option<usize>; 2] {
        [find_end_of_one_sided_run(self.points()), find_end_of_one_sided_run(self.points().rev())]
    }

    /// Describes the crossings along the primary `axis`: `crosses 50% at about 2.3 (2.0 to 2.5)`.
    pub fn describe_crossings(&self, axis: &SweepAxis) -> String {
        let crossings = self.find_crossings();
        if crossings.is_empty() {
            return self.describe_without_crossing();
        }
        if let Some(axis_values) = axis.to_numbers() {
            return self.describe_numeric_crossings(&crossings, axis.values(), &axis_values);
        }
        let describe_range = |crossing: &Crossing| {
            let [before, after] = crossing.value_indices.map(|index| &axis.values()[index]);
            format!("between {before} and {after}")
        };
        let ranges: Vec<_> = crossings.iter().map(describe_range).collect();
        let is_significant = crossings
            .iter()
            .flat_map(|crossing| crossing.value_indices)
            .all(|index| self.rates[index].is_some_and(excludes_balanced_rate));
        format!("crosses 50% {}{}", ranges.join(", and "), get_qualifier(is_significant))
    }

    fn describe_without_crossing(&self) -> String {
        let Some((_, first_rate)) = self.points().next() else {
            return "has no result".to_owned();
        };
        let side = if first_rate.value < BALANCED_RATE { "below" } else { "at or above" };
        let is_significant = self.points().all(|(_, rate)| excludes_balanced_rate(rate));
        format!("stays {side} 50%{}", get_qualifier(is_significant))
    }

    fn describe_numeric_crossings(
        &self,
        crossings: &[Crossing],
        labels: &[String],
        axis_values: &[f64],
    ) -> String {
        let axis_min = axis_values[0];
        let axis_max = axis_values[axis_values.len() - 1];
        // Enough decimals to resolve about 1% of the axis range.
        let precision = (1.5 - (axis_max - axis_min).log10()).ceil().clamp(0.0, 12.0) as usize;
        let mut crossing_values: Vec<_> = crossings
            .iter()
            .map(|crossing| format!("{:.precision$}", crossing.interpolate_value(axis_values)))
            .collect();
        crossing_values.dedup();

        let bounds = match self.find_crossing_bounds() {
            [Some(low), Some(high)] => format!(" ({} to {})", labels[low], labels[high]),
            [Some(low), None] => format!(" (no lower than {})", labels[low]),
            [None, Some(high)] => format!(" (no higher than {})", labels[high]),
            [None, None] => get_qualifier(false).to_owned(),
        };
        format!("crosses 50% at about {}{bounds}", crossing_values.join(" and "))
    }
}

fn excludes_balanced_rate(rate: Estimate) -> bool {
    rate.low > BALANCED_RATE || rate.high < BALANCED_RATE
}

fn get_qualifier(is_significant: bool) -> &'static str {
    if is_significant { "" } else { ", but that could be chance" }
}

/// Returns the index of the last of the leading `points` that are all significantly above 50%, or all
/// significantly below it.
fn find_end_of_one_sided_run(points: impl Iterator<Item = (usize, Estimate)>) -> Option<usize> {
    let mut points = points.peekable();
    let is_below = points.peek()?.1.value < BALANCED_RATE;
    let run = points
        .take_while(|&(_, rate)| excludes_balanced_rate(rate) && (rate.value < BALANCED_RATE) == is_below);
    run.last().map(|(index, _)| index)
}

impl Results {
    /// Computes the win rate curves. Returns `None` if the tournament has no sweep axis, or if no match
    /// had both teams.
    pub fn compute_sweep(&self) -> Option<Sweep> {
        let tournament = &self.tournament;
        let has_more_defenders =
            tournament.entrants[Team::Defender].len() > tournament.entrants[Team::Attacker].len();
        let larger_team = if has_more_defenders { Team::Defender } else { Team::Attacker };
        let team = tournament.axes.first()?.team().unwrap_or(larger_team);

        let points = Selection::list_sweep_points(self);
        let rankings_by_point: Vec<_> = points.iter().map(|point| point.rank_entrants(team)).collect();
        let mut entrants = Vec::new();
        let mut best_points = Vec::new();
        for entry in self.compute_ranking(team) {
            if entry.win_rate(team).is_some() {
                let curves = build_curves(&tournament.axes, &rankings_by_point, team, entry.entrant_index);
                best_points.push(find_best_point(&points, team, entry.entrant_index));
                entrants.push((entry.name, curves));
            }
        }
        if entrants.is_empty() {
            return None;
        }
        Some(Sweep { axes: tournament.axes.clone(), team, entrants, best_points })
    }
}

/// Builds the curves of the entrant `entrant_index`, from the ranking of `team` at each sweep point.
fn build_curves(
    axes: &[SweepAxis],
    rankings_by_point: &[Vec<LeaderboardEntry>],
    team: Team,
    entrant_index: usize,
) -> Vec<Curve> {
    let find_win_rate = |ranking: &Vec<LeaderboardEntry>| {
        ranking.iter().find(|entry| entry.entrant_index == entrant_index)?.get_ranked_win_rate(team)
    };
    // The primary axis varies fastest, so the points of each curve are contiguous.
    let points_per_curve = axes[0].values().len();
    let mut curves = Vec::new();
    for (curve_index, rankings) in rankings_by_point.chunks(points_per_curve).enumerate() {
        let secondary_values =
            decode_sweep_point(&axes[1..], curve_index).map(|(_, value)| value.to_owned()).collect();
        curves.push(Curve { secondary_values, rates: rankings.iter().map(find_win_rate).collect() });
    }
    curves
}
