//! The output of `tournament --json`.

use serde_json::{Value, json};

use super::scenario_excerpt::rank_scenarios;
use crate::{
    map::Team,
    tournament::{
        results::Results,
        stats::{Curve, LeaderboardEntry, Selection, Sweep},
        sweep_axis::{SweepAxis, decode_sweep_point},
    },
};

impl Results {
    /// Serializes the pooled rankings, each scenario's rankings, every forfeit, every skipped file, and
    /// the sweep if there is one.
    pub fn to_json(&self) -> Value {
        let leaderboard = Selection::new_pooled(self).build_rankings();
        let mut root = serialize_rankings(&leaderboard.rankings);
        root["sampling_unit"] = json!(leaderboard.sampling_unit);
        root["matches"] = self.rows.len().into();
        root["seeds"] = self.played_seed_count().into();
        root["stopped_early"] = self.is_incomplete().into();
        root["maps"] = self.serialize_scenarios();
        root["failures"] = self.serialize_failures();
        root["skipped"] = json!(self.tournament.skipped_files);
        if let Some(sweep) = self.compute_sweep() {
            root["sweep"] = self.serialize_sweep(&sweep);
        }
        root
    }

    fn serialize_scenarios(&self) -> Value {
        let mut scenarios = Vec::new();
        for rankings in rank_scenarios(self) {
            let mut scenario = serialize_rankings(&rankings.leaderboard.rankings);
            scenario["name"] = rankings.name.into();
            scenarios.push(scenario);
        }
        Value::Array(scenarios)
    }

    fn serialize_failures(&self) -> Value {
        let tournament = &self.tournament;
        let mut failures = Vec::new();
        for group in self.group_failures() {
            for row in group.rows {
                let key = row.match_key;
                failures.push(json!({
                    "team": format!("{}s", group.team),
                    "name": tournament.get_entrant_setup(key, group.team).strategy,
                    "opponent": tournament.get_entrant_setup(key, group.team.opponent()).strategy,
                    "scenario": tournament.variants[key.variant_index].name,
                    "seed": key.seed,
                    "tick": row.result.as_ref().err().map(|failure| failure.tick),
                    "cause": group.message,
                }));
            }
        }
        Value::Array(failures)
    }

    fn serialize_sweep(&self, sweep: &Sweep) -> Value {
        let mut points = Vec::new();
        for (point_index, selection) in Selection::list_sweep_points(self).iter().enumerate() {
            let mut point = serialize_rankings(&Team::BOTH.map(|team| selection.rank_entrants(team)));
            point["values"] = serialize_sweep_point(sweep, point_index);
            points.push(point);
        }

        let mut crossings = Vec::new();
        for (name, curves) in &sweep.entrants {
            for curve in curves {
                crossings.extend(serialize_crossings(sweep, name, curve));
            }
        }
        json!({
            "names": sweep.axes.iter().map(SweepAxis::name).collect::<Value>(),
            "points": points,
            "crossings": crossings,
            "best": serialize_best_points(sweep),
        })
    }
}

fn serialize_sweep_point(sweep: &Sweep, point_index: usize) -> Value {
    decode_sweep_point(&sweep.axes, point_index)
        .map(|(axis, value)| (axis.name(), serialize_axis_value(value)))
        .collect()
}

fn serialize_best_points(sweep: &Sweep) -> Vec<Value> {
    let mut best_points = Vec::new();
    for ((name, _), best) in sweep.entrants.iter().zip(&sweep.best_points) {
        let Some(best) = best else {
            continue;
        };
        let close_points: Value =
            best.close_point_indices.iter().map(|&index| serialize_sweep_point(sweep, index)).collect();
        best_points.push(json!({
            "team": format!("{}s", sweep.team),
            "name": name,
            "values": serialize_sweep_point(sweep, best.point_index),
            "win_rate": best.win_rate,
            "too_close_to_call": close_points,
        }));
    }
    best_points
}

/// Serializes a numeric `value` as a number, and any other, such as `3v1`, as a string.
fn serialize_axis_value(value: &str) -> Value {
    match value.parse() {
        Ok(number) => Value::Number(number),
        Err(_) => value.into(),
    }
}

fn serialize_crossings(sweep: &Sweep, entrant_name: &str, curve: &Curve) -> Vec<Value> {
    let axis = sweep.primary_axis();
    let numbers = axis.to_numbers();
    let interval = numbers.as_deref().and_then(|numbers| curve.compute_crossing_interval(numbers));
    let secondary_values: Value = sweep
        .secondary_axes()
        .iter()
        .zip(&curve.secondary_values)
        .map(|(secondary_axis, value)| (secondary_axis.name(), serialize_axis_value(value)))
        .collect();

    let mut crossings = Vec::new();
    for crossing in curve.find_crossings() {
        let estimate = numbers.as_deref().zip(interval).map(|(numbers, [low, high])| {
            json!({ "value": crossing.interpolate_value(numbers), "low": low, "high": high })
        });
        crossings.push(json!({
            "team": format!("{}s", sweep.team),
            "name": entrant_name,
            "given": secondary_values,
            "between": crossing.value_indices.map(|index| serialize_axis_value(&axis.values()[index])),
            "at": estimate,
        }));
    }
    crossings
}

fn serialize_rankings(rankings: &[Vec<LeaderboardEntry>; 2]) -> Value {
    let [attackers, defenders] = Team::BOTH
        .map(|team| rankings[team].iter().map(|entry| serialize_entry(entry, team)).collect::<Value>());
    json!({ "attackers": attackers, "defenders": defenders })
}

fn serialize_entry(entry: &LeaderboardEntry, team: Team) -> Value {
    let stats = entry.ranked_stats();
    let win_rate = entry.get_ranked_win_rate(team);
    let stats_against_opponents = if win_rate.is_some() { stats } else { None };
    json!({
        "name": entry.name,
        "rank": entry.is_ranked().then_some(entry.rank),
        "matches": entry.stats.as_ref().map_or(0, |stats| stats.match_count),
        "failed": entry.forfeit_count,
        "too_close_to_call": entry.is_too_close_to_call,
        "win_rate": win_rate,
        "escaped": stats.map(|stats| stats.mean_escaped),
        "loot": stats.map(|stats| stats.mean_loot),
        "mean_ticks": stats.map(|stats| stats.mean_ticks),
        "share_of_perfect": entry.ratio_to_perfect,
        "median_ticks": stats_against_opponents.and_then(|stats| stats.median_ticks),
        "median_ticks_interval": stats_against_opponents.map(|stats| {
            json!({ "low": stats.median_estimate.low as u64, "high": stats.median_estimate.high as u64 })
        }),
        "times_seen": stats_against_opponents.map(|stats| stats.mean_times_seen),
        "ticks_seen": stats_against_opponents.map(|stats| stats.mean_ticks_seen),
        "coverage": stats.map(|stats| stats.coverage[team]),
    })
}
