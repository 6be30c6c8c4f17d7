//! The result of a match, with its metrics and state hash.

use std::{collections::BTreeSet, hash::Hasher};

use bevy::prelude::World;

use super::setup::{StartingBots, build_roster};
use crate::{
    map::{Map, Team},
    sim::{Bot, GoalsLeft, MatchStatus, Metrics, Outcome, Roster, TeamMetrics, Terrain},
};

/// The result and metrics of a match.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Summary {
    /// The number of ticks played.
    pub ticks: u64,
    /// How the match ended, or `None` if it is still running.
    pub outcome: Option<Outcome>,
    /// The number of bots in each team, including defenders that were caught or have escaped.
    pub bots: [usize; 2],
    /// The number of defenders caught.
    pub caught: usize,
    /// The number of defenders that escaped.
    pub escaped: usize,
    /// The tick on which the first defender escaped.
    pub first_escape_tick: Option<u64>,
    /// The number of loot items taken.
    pub loot: usize,
    /// Whether the map has exits or loot.
    pub has_goals: bool,
    /// The number of times that the attackers newly detected a defender.
    pub times_seen: u64,
    /// The number of defenders that the attackers detected, summed over ticks.
    pub ticks_seen: u64,
    /// The totals, indexed by team.
    pub teams: [TeamMetrics; 2],
    /// For each team, the fraction of its reachable floor that it has visited. A low value indicates a
    /// bot that is stuck.
    pub coverage: [f64; 2],
    /// An FNV hash of the tick, the bots and the totals. Identical matches have equal hashes.
    pub state_hash: u64,
}

impl Summary {
    /// The winning team, or `None` if the match is still running or has failed.
    pub fn winner(&self) -> Option<Team> {
        self.outcome?.winner(self.has_goals)
    }

    /// The state hash as 16 hexadecimal digits.
    pub fn hash_text(&self) -> String {
        format!("{:016x}", self.state_hash)
    }

    pub(super) fn from_world(world: &World, outcome: Option<Outcome>) -> Self {
        let ticks = world.resource::<MatchStatus>().tick;
        let metrics = world.resource::<Metrics>();
        let map = world.resource::<Terrain>();
        let starting_bots = world.resource::<StartingBots>();
        let roster = build_roster(world);

        let attacker_count = roster.team(Team::Attacker).len();
        let defender_count = roster.team(Team::Defender).len() + metrics.removed_defender_count();

        let mut times_seen = 0;
        let mut ticks_seen = 0;
        if metrics.teams[Team::Attacker].bot_steps > 0 {
            // Attackers with unlimited sight detect each defender exactly once.
            times_seen = metrics.detection_count.unwrap_or(defender_count as u64);
            ticks_seen = metrics.teams[Team::Defender].bot_steps.saturating_sub(metrics.undetected_ticks);
        }

        let coverage = Team::BOTH.map(|team| {
            let bots = starting_bots.iter().filter(|bot| bot.team == team).chain(roster.team(team));
            let reachable_count = count_reachable_cells(bots, map).max(1);
            // Walls that are added during a match can leave fewer reachable cells than visited cells.
            (metrics.teams[team].cells_visited as f64 / reachable_count as f64).min(1.0)
        });

        Self {
            ticks,
            outcome,
            bots: [attacker_count, defender_count],
            caught: metrics.caught,
            escaped: metrics.escaped,
            first_escape_tick: metrics.first_escape_tick,
            loot: metrics.loot,
            has_goals: !world.resource::<GoalsLeft>().at_start().is_empty(),
            times_seen,
            ticks_seen,
            teams: metrics.teams,
            coverage,
            state_hash: compute_state_hash(ticks, &roster, metrics),
        }
    }
}

/// The total area of the connected regions of `map` that contain any of `bots`.
fn count_reachable_cells<'a>(bots: impl Iterator<Item = &'a Bot>, map: &Map) -> usize {
    let regions = map.regions();
    let mut region_ids: Vec<_> = bots.map(|bot| regions.region_id(bot.position.cell())).collect();
    // Consecutive bots are usually in one region, so this leaves the set few insertions.
    region_ids.dedup();
    BTreeSet::from_iter(region_ids).into_iter().map(|region_id| regions.area(region_id)).sum()
}

/// Links and `tests/golden` store this hash, so its inputs and their order must not change.
fn compute_state_hash(tick: u64, roster: &Roster, metrics: &Metrics) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    let mut hash_value = |value: u64| hasher.write(&value.to_le_bytes());
    hash_value(tick);
    for bot in roster.all() {
        hash_value(u64::from(bot.id.0) << 8 | (bot.team as u64) << 4 | bot.heading as u64);
        hash_value((bot.position.x as u64) << 32 | bot.position.y as u64);
    }
    for totals in metrics.teams {
        for count in [totals.bot_steps, totals.turns, totals.reversals, totals.bumps, totals.cells_visited] {
            hash_value(count);
        }
    }
    if metrics.escaped + metrics.loot > 0 {
        hash_value((metrics.escaped as u64) << 32 | metrics.loot as u64);
    }
    hasher.finish()
}
