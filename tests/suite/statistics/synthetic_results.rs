//! Tournament results whose matches a test assigns, so that their true distribution is known.

use chaselab::{
    prelude::*,
    tournament::{MatchKey, Results, SweepAxis},
};

use crate::common::{REGISTRY, match_options};

/// A match of this length is a timeout, and any shorter one is a win for the attackers.
pub const TICK_LIMIT: u64 = 3000;

/// Plays `attackers` against `null` on `map_count` distinct maps. Each match lasts a few ticks.
pub fn play_template(attackers: &str, map_count: usize, seed_count: usize, axes: &[SweepAxis]) -> Results {
    let mut scenarios = Vec::new();
    for map_index in 0..map_count {
        let padding = format!("{map_index:08b}").replace('0', "#").replace('1', ".");
        scenarios.push((format!("map-{map_index}"), Scenario::parse(&format!("AD#{padding}")).unwrap()));
    }
    let options = MatchOptions { ticks: Some(TICK_LIMIT), ..match_options(attackers, "null") };
    Tournament::sweeping(axes, scenarios, &options, seed_count as u64, &REGISTRY).unwrap().play()
}

/// Replaces each match of `results` with a distinct one whose length is from `get_ticks`.
pub fn assign_lengths(results: &mut Results, mut get_ticks: impl FnMut(MatchKey) -> u64) {
    for (row_index, row) in results.rows.iter_mut().enumerate() {
        let summary = row.result.as_mut().unwrap();
        summary.ticks = get_ticks(row.match_key);
        summary.outcome = Some(if summary.ticks == TICK_LIMIT { Outcome::Timeout } else { Outcome::Caught });
        summary.state_hash = row_index as u64;
    }
}
