//! Selects each attacker's search goal: the cell with the highest utility per unit of path distance.
//!
//! While a defender is lost, a cell's utility is its likelihood in the occupancy map. Otherwise the
//! utility is the square of the time since the team observed the cell.

use std::fmt;

use rand::RngExt;

use super::belief_maps::{BeliefMaps, INITIAL_AGE_TICKS, is_update_due};
use crate::{
    map::{CELL, Cell, Team},
    pathfinding::{Reached, UNREACHED, Visit},
    sim::{Alertness, Bot, Intent, Mind, WorldView},
    strategies::shared::{PathFollower, hash_cell, with_scratch_field},
};

/// The number of ticks after losing a defender at which the team stops searching for it.
pub(crate) const DEFAULT_SEARCH_TIMEOUT_TICKS: u64 = 300;

/// The interval at which an attacker selects a new goal while a defender is lost.
const REPLAN_INTERVAL_TICKS: u64 = 6;

/// An exploration goal is abandoned if the team has observed it within this number of ticks.
const MIN_GOAL_AGE_TICKS: u64 = 45;

/// The upper bound on a cell's age in its utility, which keeps the scores within a `u64`.
const MAX_UTILITY_AGE_TICKS: u64 = 1 << 20;

/// Divides the score of a cell in a teammate's Voronoi region, which spreads the team over the map.
const TEAMMATE_REGION_DIVISOR: u64 = 8;

/// Added to every path distance, in points, so that the nearest cell does not always score highest.
const BASE_TRAVEL_COST: u64 = 4 * CELL as u64;

/// The number of fractional bits in a fixed-point score.
const SCORE_FRACTION_BITS: u32 = 20;

/// The number of random bits that are added to a path distance. The result must be less than one cell.
const JITTER_BITS: u32 = 3;

/// The node budget of the whole team's searches, as a multiple of the number of floor cells.
const TEAM_BUDGET_FACTOR: usize = 8;

/// The bounds on the node budget of one attacker's search.
const MIN_NODE_BUDGET: usize = 512;
const MAX_NODE_BUDGET: usize = 1 << 16;

/// The per-bot state of an attacker that can search.
#[derive(Clone, Default)]
pub(crate) struct SearchMemory {
    pub(crate) alertness: Alertness,
    pub(crate) path: PathFollower,
    /// The index of a guard's next patrol waypoint, modulo the number of waypoints.
    pub(crate) waypoint_index: u32,
    /// The number of ticks for which a guard still has to wait.
    pub(crate) pause_ticks: u8,
    /// The memory of the strategy to which pursuit is delegated.
    pub(crate) pursuit_memory: (),
}

impl SearchMemory {
    /// Enters the state `alertness`. A change of state discards the current path and pause.
    #[inline]
    pub(crate) fn set_alertness(&mut self, alertness: Alertness) {
        if self.alertness != alertness {
            self.alertness = alertness;
            self.path.clear();
            self.pause_ticks = 0;
        }
    }
}

impl fmt::Debug for SearchMemory {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.path.goal() {
            Some(goal) => write!(formatter, "heading for cell {goal}"),
            None => Ok(()),
        }
    }
}

/// The search state that a team shares.
#[derive(Clone, Default)]
pub(crate) struct TeamSearch {
    /// `None` if the team's sight is unlimited.
    beliefs: Option<Box<BeliefMaps>>,
}

impl TeamSearch {
    /// Updates the belief maps. Must be called once per tick. The search for a lost defender ends after
    /// `timeout_ticks`.
    #[inline]
    pub(crate) fn update(&mut self, team: Team, timeout_ticks: u64, world: &WorldView) {
        if !world.has_limited_sight(team) {
            self.beliefs = None;
            return;
        }
        let beliefs = self.beliefs.get_or_insert_with(|| Box::new(BeliefMaps::new(world.map())));
        beliefs.update(team, timeout_ticks, world);
    }

    /// Moves toward a likely position of a lost defender. Returns `None` if no such position is within a
    /// path distance of `max_distance` points.
    pub(crate) fn search_lost_defender(
        &self,
        me: &mut Mind<SearchMemory>,
        world: &WorldView,
        max_distance: u32,
    ) -> Intent {
        let occupancy = &self.beliefs.as_ref()?.occupancy;
        if occupancy.is_empty() {
            return None;
        }
        let is_replan_due = is_update_due(&me.bot, REPLAN_INTERVAL_TICKS, world);
        let should_replan = match me.memory.alertness {
            Alertness::Alerted => true,
            Alertness::Searching => {
                is_replan_due || me.memory.path.goal().is_none_or(|goal| occupancy.get_likelihood(goal) == 0)
            }
            Alertness::Calm => is_replan_due,
        };
        if should_replan {
            let compute_utility = |cell| u64::from(occupancy.get_likelihood(cell));
            let path = find_path_to_best_cell(me, world, max_distance, u32::MAX.into(), compute_utility)?;
            me.memory.set_alertness(Alertness::Searching);
            me.memory.path = path;
        }
        if me.memory.alertness != Alertness::Searching {
            return None;
        }
        me.notes.reason(|| "The team has lost a defender. It looks where that is likeliest to be by now.");
        follow_path(me, world)
    }

    /// Moves toward the cells that the team has observed least recently.
    pub(crate) fn explore_map(&self, me: &mut Mind<SearchMemory>, world: &WorldView) -> Intent {
        me.memory.set_alertness(Alertness::Calm);
        let Some(beliefs) = &self.beliefs else {
            me.notes.reason(|| "It can reach no defender.");
            return None;
        };

        // An observed goal is abandoned only at the next turn, so that a player can predict the movement.
        let planned_intent = me.memory.path.advance(world.map(), &me.bot);
        let is_turning = planned_intent != Some(me.bot.heading);
        let is_recently_observed = |goal| beliefs.age_ticks(goal, world) < MIN_GOAL_AGE_TICKS;
        if planned_intent.is_none() || (is_turning && me.memory.path.goal().is_some_and(is_recently_observed))
        {
            let max_utility = age_to_utility(world.tick() + INITIAL_AGE_TICKS);
            let compute_utility = |cell| {
                if beliefs.is_observed(cell, world) {
                    0
                } else {
                    age_to_utility(beliefs.age_ticks(cell, world))
                }
            };
            me.memory.path = find_path_to_best_cell(me, world, UNREACHED, max_utility, compute_utility)
                .unwrap_or_default();
        }

        let intent = follow_path(me, world);
        me.notes.reason(|| match intent {
            Some(_) => "Nobody is in sight. It goes where the team has not looked for longest.",
            None => "Nobody is in sight, and the team can see all the floor that it can reach.",
        });
        me.notes.field("seconds since the team looked", world, |cell| Some(beliefs.age_seconds(cell, world)));
        intent
    }

    /// Records the occupancy map for the inspector, or the age of each cell if no defender is known.
    #[inline]
    pub(crate) fn explain_belief<M>(&self, me: &mut Mind<M>, world: &WorldView) {
        if !me.notes.are_wanted() {
            return;
        }
        let Some(beliefs) = &self.beliefs else { return };
        let detected_defenders = world.bots().team(me.bot.team.opponent());
        if detected_defenders.is_empty() && beliefs.occupancy.is_empty() {
            me.notes.belief("no lead; seconds since they looked", world, |cell| {
                Some(beliefs.age_seconds(cell, world))
            });
            return;
        }

        let mut occupancy = beliefs.occupancy.clone();
        for defender in detected_defenders {
            occupancy.add_defender(defender.position.cell());
        }
        let max_likelihood =
            world.map().size().cells().map(|cell| occupancy.get_likelihood(cell)).max().unwrap_or(0);
        me.notes.belief("where they believe it is, % of the likeliest cell", world, |cell| {
            match occupancy.get_likelihood(cell) {
                0 => None,
                likelihood => Some(100.0 * likelihood as f32 / max_likelihood as f32),
            }
        });
    }

    pub(crate) fn heap_bytes<'a>(&self, memories: impl Iterator<Item = &'a SearchMemory>) -> usize {
        let path_bytes: usize = memories.map(|memory| memory.path.heap_bytes()).sum();
        path_bytes + self.beliefs.as_deref().map_or(0, BeliefMaps::heap_bytes)
    }
}

/// The utility is quadratic in `age_ticks`, so that a distant, long-unobserved room outscores an adjacent one.
fn age_to_utility(age_ticks: u64) -> u64 {
    age_ticks.min(MAX_UTILITY_AGE_TICKS).pow(2)
}

/// Runs a BFS from the bot, and returns a path to the cell with the highest ratio of utility to travel cost.
/// Returns `None` if every visited cell scores 0.
///
/// The BFS stops at `max_distance` points, or at its node budget, or when not even `max_utility`, an upper
/// bound on `compute_utility`, could beat the best score.
fn find_path_to_best_cell<M>(
    me: &mut Mind<M>,
    world: &WorldView,
    max_distance: u32,
    max_utility: u64,
    compute_utility: impl Fn(Cell) -> u64,
) -> Option<PathFollower> {
    let bot = me.bot;
    let map = world.map();
    let jitter_seed = me.rng.random::<u32>() >> 1;
    let team_size = world.bots().team(bot.team).len();
    let mut node_budget =
        (TEAM_BUDGET_FACTOR * map.floor_cells() / team_size).clamp(MIN_NODE_BUDGET, MAX_NODE_BUDGET);
    let mut best_score = 0;
    let mut best_cell = None;

    with_scratch_field(|distances| {
        distances.start(map, [bot.position]);
        distances.flood(map, |Reached { cell, distance, .. }| {
            // The jitter breaks ties, so that each match seed gives a different search.
            let jitter = hash_cell(cell, jitter_seed) >> (u32::BITS - JITTER_BITS);
            let travel_cost = BASE_TRAVEL_COST + u64::from(distance + jitter);
            let utility = compute_utility(cell) << SCORE_FRACTION_BITS;
            // Cross-multiplication rejects most cells without a division or a Voronoi lookup.
            if utility > best_score * travel_cost {
                let mut score = utility / travel_cost;
                if !is_in_voronoi_region(cell, &bot, world) {
                    score /= TEAMMATE_REGION_DIVISOR;
                }
                if score > best_score {
                    best_score = score;
                    best_cell = Some(cell);
                }
            }

            node_budget -= 1;
            let min_later_cost = travel_cost - CELL as u64;
            let is_best_final = (max_utility << SCORE_FRACTION_BITS) < best_score * min_later_cost;
            if node_budget == 0 || distance > max_distance || is_best_final {
                Visit::Pause
            } else {
                Visit::Spread
            }
        });

        let mut path = PathFollower::default();
        path.set_path_from_source(distances, map, best_cell?);
        Some(path)
    })
}

/// Whether `bot` is the member of its team with the smallest path distance to `cell`.
fn is_in_voronoi_region(cell: Cell, bot: &Bot, world: &WorldView) -> bool {
    let teammates = world.bots().team(bot.team);
    if teammates.len() == 1 {
        return true;
    }
    let nearest = world.field_from(bot.team).nearest(cell.centre());
    nearest.is_some_and(|nearest| teammates[nearest.source as usize].id == bot.id)
}

/// Returns the next move along the bot's stored path, and records the path for the inspector. Clears the
/// path if it gives no move.
pub(crate) fn follow_path(me: &mut Mind<SearchMemory>, world: &WorldView) -> Intent {
    let bot = me.bot;
    let path = &mut me.memory.path;
    let intent = path.advance(world.map(), &bot);
    if intent.is_some()
        && let Some(goal) = path.goal()
    {
        me.notes.route(goal.centre(), || path.to_polyline(bot.position));
    } else {
        path.clear();
    }
    intent
}
