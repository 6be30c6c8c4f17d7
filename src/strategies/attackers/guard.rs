//! `guard`: a finite-state machine for stealth levels, with the three states of [`Alertness`].
//!
//! | state | condition | behaviour |
//! |---|---|---|
//! | alerted | a detected defender is within the guard's response range | pursues as a [`Pack`], after a reaction delay |
//! | searching | the team has recently lost a defender | searches the occupancy map of [`TeamSearch`] |
//! | calm | otherwise | patrols its waypoints, or explores if it has none |

use rand::RngExt;

use super::{
    pack::Pack,
    search::{DEFAULT_SEARCH_TIMEOUT_TICKS, SearchMemory, TeamSearch, follow_path},
};
use crate::{
    map::{CELL, Cell},
    pathfinding::{Field, UNREACHED, Visit},
    sim::{Alertness, Bot, Intent, Mind, Parameters, Scratch, Strategy, WorldView},
    strategies::shared::with_scratch_field,
};

/// The upper bound on the random pause at each patrol waypoint.
const MAX_PAUSE_TICKS: u8 = 30;

#[derive(Clone, Default)]
pub(crate) struct Guard {
    search_timeout_ticks: u64,
    /// The delay between an alert and the pursuit, which gives a defender time to escape.
    reaction_ticks: u8,
    /// The maximum path distance, in points, from which a guard responds to a teammate's sighting.
    alert_range: u32,
    /// The guards that are within their response range of a detected defender, sorted by id.
    alerted_guards: Scratch<Vec<Bot>>,
    defender_distances: Scratch<Field>,
    /// Controls `alerted_guards`.
    pack: Pack,
    search: TeamSearch,
}

impl Strategy for Guard {
    type Memory = SearchMemory;

    fn tune(&mut self, parameters: &mut Parameters) {
        self.search_timeout_ticks = parameters.get(
            "patience",
            DEFAULT_SEARCH_TIMEOUT_TICKS,
            0..=1500,
            "Ticks that it searches for a lost defender",
        );
        self.reaction_ticks =
            parameters.get("reaction", 12, 0..=90, "Ticks that it takes to react to an alarm");
        self.alert_range =
            CELL as u32 * parameters.get("reach", 60, 0..=200, "Cells that it walks to answer a call");
    }

    fn plan(&mut self, guards: &[Bot], world: &WorldView) {
        self.search.update(guards[0].team, self.search_timeout_ticks, world);
        self.select_alerted_guards(guards, world);
        if self.alerted_guards.is_empty() {
            self.pack = Pack::default();
        } else {
            self.pack.plan(&self.alerted_guards, world);
        }
    }

    fn decide(&self, me: &mut Mind<SearchMemory>, world: &WorldView) -> Intent {
        self.search.explain_belief(me, world);
        let is_alerted = self.alerted_guards.binary_search_by_key(&me.bot.id, |guard| guard.id).is_ok();
        if is_alerted {
            return self.pursue_defender(me, world);
        }
        if let Some(direction) = self.search.search_lost_defender(me, world, self.alert_range) {
            return Some(direction);
        }
        match world.patrol_of(&me.bot) {
            [] => self.search.explore_map(me, world),
            waypoints => follow_patrol(me, waypoints, world),
        }
    }

    fn alertness(memory: &SearchMemory) -> Option<Alertness> {
        Some(memory.alertness)
    }

    fn map_changed<'a>(&mut self, memories: impl Iterator<Item = &'a mut SearchMemory>) {
        for memory in memories {
            memory.path.clear();
        }
        self.pack = Pack::default();
        self.search = TeamSearch::default();
    }

    fn heap_bytes<'a>(&self, memories: impl Iterator<Item = &'a SearchMemory>) -> usize {
        self.pack.heap_bytes(std::iter::empty()) + self.search.heap_bytes(memories)
    }
}

impl Guard {
    /// Fills `alerted_guards`, by a BFS from the detected defenders that stops at the largest response range.
    fn select_alerted_guards(&mut self, guards: &[Bot], world: &WorldView) {
        let map = world.map();
        let defenders = world.bots().team(guards[0].team.opponent());
        let max_range = if defenders.is_empty() {
            0
        } else {
            guards.iter().map(|guard| self.compute_response_range(guard, world)).max().unwrap_or(0)
        };
        self.defender_distances.start(map, defenders.iter().map(|defender| defender.position));
        self.defender_distances
            .flood(map, |reached| if reached.distance > max_range { Visit::Pause } else { Visit::Spread });

        self.alerted_guards.clear();
        for guard in guards {
            if self.defender_distances.at_point(guard.position) <= self.compute_response_range(guard, world) {
                self.alerted_guards.push(*guard);
            }
        }
    }

    /// The maximum path distance, in points, at which `guard` pursues a defender. It is at least twice
    /// the sight range, so that a small `alert_range` does not make the guard ignore its own sightings.
    fn compute_response_range(&self, guard: &Bot, world: &WorldView) -> u32 {
        match world.viewpoint(guard).sight.range.cells() {
            Some(sight_cells) => self.alert_range.max(2 * (sight_cells * CELL) as u32),
            None => UNREACHED - 1,
        }
    }

    fn pursue_defender(&self, me: &mut Mind<SearchMemory>, world: &WorldView) -> Intent {
        if me.memory.alertness != Alertness::Alerted {
            me.memory.set_alertness(Alertness::Alerted);
            me.memory.pause_ticks = self.reaction_ticks;
        }
        let intent = if me.memory.pause_ticks > 0 {
            me.memory.pause_ticks -= 1;
            me.notes.reason(|| "It takes a moment to react.");
            None
        } else {
            me.ask(&self.pack, |memory| &mut memory.pursuit_memory, world)
        };

        let guard = me.bot;
        me.notes.preface(|| {
            let viewpoint = world.viewpoint(&guard);
            let defenders = world.bots().team(guard.team.opponent());
            if defenders.iter().any(|defender| viewpoint.notices(world.map(), defender.position)) {
                "It has spotted a defender, and calls the others."
            } else {
                "It answers a call."
            }
        });
        intent
    }
}

/// Visits `waypoints` in cyclic order, pausing at each. Unreachable waypoints are skipped.
fn follow_patrol(me: &mut Mind<SearchMemory>, waypoints: &[Cell], world: &WorldView) -> Intent {
    me.memory.set_alertness(Alertness::Calm);
    if me.memory.pause_ticks > 0 {
        me.memory.pause_ticks -= 1;
        me.notes.reason(|| "It lingers at a stop of its route.");
        return None;
    }

    let map = world.map();
    let position = me.bot.position;
    let index = me.memory.waypoint_index as usize % waypoints.len();
    let waypoint = waypoints[index];
    let has_arrived = position == waypoint.centre();
    if has_arrived || !map.regions().connected(position.cell(), waypoint) {
        me.memory.waypoint_index = index as u32 + 1;
        // A skipped waypoint also consumes a random number. Saved matches depend on that sequence.
        let pause_ticks = me.rng.random_range(0..=MAX_PAUSE_TICKS);
        me.memory.pause_ticks = if has_arrived { pause_ticks } else { 0 };
        me.notes.reason(|| format!("It has reached stop {} of its route, or is cut off from it.", index + 1));
        return None;
    }

    if me.memory.path.goal() != Some(waypoint) {
        with_scratch_field(|waypoint_distances| {
            waypoint_distances.start(map, [waypoint.centre()]);
            me.memory.path.set_path_to_source(waypoint_distances, map, position);
        });
    }
    me.notes.reason(|| {
        format!("All is calm. It walks to stop {} of the {} on its route.", index + 1, waypoints.len())
    });
    follow_path(me, world)
}
