//! The TrailMax search: a BFS over the cells that the bot reaches before the attackers, which scores each cell.
//!
//! Distances are in points. Times are in the units of [`Speed::time_for`].

use std::fmt;

use crate::{
    map::{CELL, Cell, Point, Speed},
    pathfinding::{Arrivals, Field, Reached, UNREACHED, Visit},
    sim::{Bot, Intent, Mind, WorldView},
    strategies::shared::{hash_cell, is_adjacent_pair},
};

/// The lead over the attackers that the bot requires at every cell of its path, in points. Bots collide
/// when their distances on both axes are at most 11, so this path distance is safe even across a corner.
const SAFE_LEAD: u32 = 2 * (CELL as u32 - 1) + 1;

/// The reduced lead that a cornered bot accepts, in points.
const MIN_LEAD: u32 = CELL as u32;

/// With an attacker within this distance, in points, the bot replans on every tick and has no hysteresis.
pub(super) const ALERT_DISTANCE: u32 = 5 * CELL as u32;

/// Outside [`ALERT_DISTANCE`], the bot keeps a goal whose time score is within `1 / HYSTERESIS_DIVISOR`
/// of the best.
const HYSTERESIS_DIVISOR: u32 = 8;

/// The node budget of the whole team's searches, as a multiple of the number of floor cells. It keeps the
/// cost of a large team close to the cost of one bot.
const TEAM_BUDGET_FACTOR: usize = 4;

/// The bounds on the node budget of one bot's search.
const MIN_NODE_BUDGET: usize = 48;
const MAX_NODE_BUDGET: usize = 1 << 18;

/// The distance, in points, at which a faster bot kites two adjacent attackers. If the bot were on the far
/// side of a small loop, the attackers' shortest paths would diverge, and they would surround it.
const KITING_DISTANCE: u32 = 3 * CELL as u32;

/// Kiting does not apply to a cell that is at least this path distance from the attackers, in points.
const MAX_KITING_RANGE: u32 = 12 * CELL as u32;

/// A cell on a safe loop is a junction if at least this number of its neighbours are on safe loops.
const MIN_JUNCTION_DEGREE: usize = 3;

/// The side length of the square regions to which each bot assigns a random penalty.
const REGION_SIDE_CELLS: i32 = 4;

/// The number of random bits in a region's penalty.
const REGION_PENALTY_BITS: u32 = 3;

/// Each unit of a region's random value reduces a time score by
/// `REGION_PENALTY_STEP / REGION_PENALTY_DENOMINATOR`.
const REGION_PENALTY_STEP: u32 = 4;
const REGION_PENALTY_DENOMINATOR: u32 = 32;

#[derive(Clone, Default)]
pub(crate) struct EscapePlan {
    /// The end of the bot's path, or `None` if the bot is idle.
    pub(super) goal: Option<Cell>,
    /// The first cell of the path. When it was selected, it was safe against any moves of the attackers.
    pub(super) next_cell: Option<Cell>,
}

impl fmt::Debug for EscapePlan {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.goal {
            Some(goal) => write!(formatter, "running to cell {goal}"),
            None => write!(formatter, "at rest"),
        }
    }
}

/// The long-term safety of a cell, in ascending order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CellSafety {
    Unsafe,
    /// The only attacker approaches from a side from which the bot can still reach a safe loop.
    LoopReachable,
    /// An open area, in which a bot with at least 1.5 times an attacker's speed can move around that attacker.
    OpenArea,
    /// The bot can evade one attacker indefinitely.
    SafeLoop,
    /// Safe loops meet here, so two attackers cannot block every exit. Taking a third exit puts both
    /// attackers behind the bot, where they are equivalent to one.
    Junction,
}

/// The quality of a goal cell, in lexicographic order. Higher is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CellScore {
    safety: CellSafety,
    /// The attackers' arrival time, adjusted for kiting or for the region's penalty.
    time: u32,
}

/// The inputs of one bot's search on one tick.
pub(super) struct EscapePlanner<'a> {
    bot: Bot,
    world: &'a WorldView,
    attacker_arrivals: &'a Arrivals,
    /// [`SAFE_LEAD`], adjusted for the speeds.
    safe_lead: u32,
    /// The time in which the attackers cover [`ALERT_DISTANCE`].
    alert_time: u32,
    has_teammates: bool,
    /// Whether the bot is faster than the attackers, and they are an adjacent pair.
    is_kiting: bool,
}

impl<'a> EscapePlanner<'a> {
    pub(super) fn new(bot: Bot, world: &'a WorldView) -> Self {
        let attacker_arrivals = world.arrivals(bot.team.opponent());
        let attacker_speed = attacker_arrivals.top_speed();
        // If both speeds are even integers, all distances are even, so one point less is still safe.
        let are_speeds_even = bot.speed.tenths() % 20 == 0 && attacker_speed.tenths() % 20 == 0;
        Self {
            bot,
            world,
            attacker_arrivals,
            safe_lead: if are_speeds_even { SAFE_LEAD - 1 } else { SAFE_LEAD },
            alert_time: attacker_speed.time_for(ALERT_DISTANCE),
            has_teammates: world.bots().team(bot.team).len() > 1,
            is_kiting: bot.speed > attacker_speed && is_adjacent_pair(world.bots().team(bot.team.opponent())),
        }
    }

    /// Selects a goal, and the first cell of the path to it. `field` is the buffer for the search.
    pub(super) fn compute_plan(&self, field: &mut Field, previous_goal: Option<Cell>) -> EscapePlan {
        let current_cell = self.bot.position.cell();
        let arrival_time = self.attacker_arrivals.at(current_cell);
        if arrival_time == UNREACHED {
            return EscapePlan::default();
        }

        let mut goal = self.find_best_cell(field, self.safe_lead);
        let is_cornered = goal == current_cell
            && arrival_time <= self.compute_attacker_time(self.safe_lead)
            && self.score_cell(goal).safety == CellSafety::Unsafe;
        if is_cornered {
            goal = self.find_best_cell(field, MIN_LEAD);
        }

        // Hysteresis prevents oscillation between two goals, and needless movement when the bot is safe.
        let previous_goal = previous_goal.unwrap_or(current_cell);
        if arrival_time > self.alert_time
            && field.at(previous_goal) != UNREACHED
            && self.is_within_hysteresis_margin(previous_goal, goal)
        {
            goal = previous_goal;
        }

        let reversed_path = field.walk(self.world.map(), goal);
        match reversed_path.filter(|cell| cell.centre() != self.bot.position).last() {
            Some(next_cell) => EscapePlan { goal: Some(goal), next_cell: Some(next_cell) },
            None => EscapePlan::default(),
        }
    }

    fn is_within_hysteresis_margin(&self, cell: Cell, best_cell: Cell) -> bool {
        let score = self.score_cell(cell);
        let best_score = self.score_cell(best_cell);
        score.safety == best_score.safety
            && score.time >= best_score.time - best_score.time / HYSTERESIS_DIVISOR
    }

    /// Runs a BFS in `field` over the cells that the bot reaches at least `lead` points ahead of the
    /// attackers, and returns the cell with the highest score.
    fn find_best_cell(&self, field: &mut Field, lead: u32) -> Cell {
        let map = self.world.map();
        let lead_time = self.compute_attacker_time(lead);
        let team_size = self.world.bots().team(self.bot.team).len();
        let mut node_budget =
            (TEAM_BUDGET_FACTOR * map.floor_cells() / team_size).clamp(MIN_NODE_BUDGET, MAX_NODE_BUDGET);
        let mut best_cell = self.bot.position.cell();
        let mut best_score = None;

        field.start(map, [self.bot.position]);
        field.flood(map, |Reached { cell, distance, .. }| {
            let arrival_time = self.attacker_arrivals.at(cell);
            if distance > 0 && self.bot.speed.time_for(distance) + lead_time > arrival_time {
                return Visit::Avoid;
            }
            // Classifying a cell is the expensive step, and the upper bound rejects most cells without it.
            if Some(self.compute_score_bound(cell, arrival_time)) > best_score {
                let score = Some(self.score_cell(cell));
                if score > best_score {
                    best_score = score;
                    best_cell = cell;
                }
            }
            node_budget -= 1;
            if node_budget == 0 { Visit::Pause } else { Visit::Spread }
        });
        best_cell
    }

    /// An upper bound on the score of `cell`, which the attackers reach at `arrival_time`.
    #[inline(always)]
    fn compute_score_bound(&self, cell: Cell, arrival_time: u32) -> CellScore {
        let time = if self.is_kiting { arrival_time } else { self.apply_region_penalty(cell, arrival_time) };
        CellScore { safety: CellSafety::Junction, time }
    }

    #[inline]
    fn score_cell(&self, cell: Cell) -> CellScore {
        let arrival_time = self.attacker_arrivals.at(cell);
        let safety = self.classify_cell(cell, arrival_time);
        if self.is_kiting
            && safety >= CellSafety::SafeLoop
            && arrival_time < self.compute_attacker_time(MAX_KITING_RANGE)
        {
            // A triangular function of `arrival_time`, with its peak at `KITING_DISTANCE`.
            let reflected_time =
                (2 * self.compute_attacker_time(KITING_DISTANCE)).saturating_sub(arrival_time);
            return CellScore { safety, time: arrival_time.min(reflected_time) };
        }
        CellScore { safety, time: self.apply_region_penalty(cell, arrival_time) }
    }

    /// The safety of `cell`, which the attackers reach at `arrival_time`.
    #[inline]
    fn classify_cell(&self, cell: Cell, arrival_time: u32) -> CellSafety {
        let attacker_speed = self.attacker_arrivals.top_speed();
        if self.bot.speed < attacker_speed
            || arrival_time < attacker_speed.time_for(self.safe_lead) + Speed::TICK
        {
            return CellSafety::Unsafe;
        }

        let map = self.world.map();
        let safe_loops = map.havens();
        if safe_loops.contains(cell) {
            let degree = map.neighbours(cell).filter(|&neighbour| safe_loops.contains(neighbour)).count();
            return if degree >= MIN_JUNCTION_DEGREE { CellSafety::Junction } else { CellSafety::SafeLoop };
        }

        let is_much_faster = 2 * self.bot.speed.tenths() >= 3 * attacker_speed.tenths();
        if is_much_faster && safe_loops.is_in_open_area(cell) {
            return CellSafety::OpenArea;
        }

        // An approach cell is two steps from `cell`.
        let is_on_attacker_path = |approach_cell| {
            let approach_time = self.attacker_arrivals.at(approach_cell);
            approach_time.saturating_add(attacker_speed.time_for(2 * CELL as u32)) <= arrival_time
        };
        let attacker_count = self.world.bots().team(self.bot.team.opponent()).len();
        if attacker_count == 1 && !safe_loops.winning_pursuer_cells(cell).any(is_on_attacker_path) {
            CellSafety::LoopReachable
        } else {
            CellSafety::Unsafe
        }
    }

    /// Reduces `arrival_time` by a random fraction that depends on the bot and on the region of `cell`.
    /// Otherwise all teammates would select the same goal, and be caught together.
    ///
    /// Only the part above `alert_time` is reduced, so the penalty never moves the bot toward a nearby attacker.
    #[inline(always)]
    fn apply_region_penalty(&self, cell: Cell, arrival_time: u32) -> u32 {
        if !self.has_teammates {
            return arrival_time;
        }
        let region = Cell::new(cell.x / REGION_SIDE_CELLS, cell.y / REGION_SIDE_CELLS);
        let random_value = hash_cell(region, self.bot.id.0) >> (u32::BITS - REGION_PENALTY_BITS);
        let excess_time = arrival_time.saturating_sub(self.alert_time);
        arrival_time - excess_time / REGION_PENALTY_DENOMINATOR * (REGION_PENALTY_STEP * random_value)
    }

    /// The time in which the fastest attacker covers `distance` points.
    #[inline]
    fn compute_attacker_time(&self, distance: u32) -> u32 {
        self.attacker_arrivals.top_speed().time_for(distance)
    }

    pub(super) fn explain_plan(&self, me: &mut Mind<EscapePlan>, intent: Intent) {
        const ARRIVAL_LABEL: &str = "ticks until an attacker could be there";
        let map = self.world.map();
        let current_cell = self.bot.position.cell();
        me.notes.field(ARRIVAL_LABEL, self.world, |cell| match self.attacker_arrivals.at(cell) {
            UNREACHED => None,
            arrival_time => Some(arrival_time as f32 / Speed::TICK as f32),
        });
        if self.attacker_arrivals.at(current_cell) == UNREACHED {
            me.notes.reason(|| "It knows of no attacker that can reach it.");
            return;
        }

        let get_cell_ahead = |direction| self.bot.position.moved(direction, CELL / 2 + 1).cell();
        let directions =
            self.world.open(&self.bot).filter(|direction| map.is_floor(get_cell_ahead(direction)));
        me.notes.scores(ARRIVAL_LABEL, directions, |direction| {
            f64::from(self.attacker_arrivals.at(get_cell_ahead(direction))) / f64::from(Speed::TICK)
        });

        let goal = me.memory.goal.unwrap_or(current_cell);
        let is_moving = intent.is_some();
        if is_moving {
            me.notes.route(goal.centre(), || self.reconstruct_path(goal));
        }
        me.notes.reason(|| describe_goal(self.score_cell(goal).safety, is_moving));
    }

    /// Repeats the search, and returns the waypoints from the bot to `goal`.
    fn reconstruct_path(&self, goal: Cell) -> Vec<Point> {
        let mut field = Field::default();
        self.find_best_cell(&mut field, self.safe_lead);
        if field.at(goal) == UNREACHED {
            self.find_best_cell(&mut field, MIN_LEAD);
        }
        let mut waypoints: Vec<_> = field.walk(self.world.map(), goal).map(Cell::centre).collect();
        waypoints.push(self.bot.position);
        waypoints.reverse();
        waypoints
    }
}

fn describe_goal(safety: CellSafety, is_moving: bool) -> &'static str {
    match safety {
        CellSafety::Unsafe if is_moving => {
            "No loop can save it, so it runs to where it would be caught last."
        }
        CellSafety::Unsafe => "It waits: nowhere that it reaches first would keep it alive much longer.",
        CellSafety::OpenArea if is_moving => {
            "It is faster, so it keeps to open ground, where it can run round them."
        }
        CellSafety::OpenArea => "It waits in open ground, with room to dodge.",
        _ if is_moving => {
            "It runs through ground that it reaches first, to the spot on a loop that the attackers reach last."
        }
        _ => "It waits on a loop: nowhere that it reaches first is much safer.",
    }
}
