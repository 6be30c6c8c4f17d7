//! Finds the cells that a thief reaches before the guards, and selects an evasive step among them.
//!
//! Costs are in the unit of the risk map, in which one step costs 1.

use super::risk_map::RiskMap;
use crate::{
    map::{CELL, Cell, Goal},
    pathfinding::{Arrivals, Reached, Visit},
    sim::{Bot, WorldView},
    strategies::shared::with_scratch_field,
};

/// The lead over the guards that a thief requires at every cell of its path, in points.
pub(super) const SAFE_LEAD: u32 = 2 * CELL as u32;

/// The reduced lead that a thief accepts when it has no safe step, in points.
pub(super) const MIN_LEAD: u32 = CELL as u32 + 2;

/// The maximum number of cells that one search evaluates.
const NODE_BUDGET: usize = 120;

/// The cost of ending a detour in a cell that is not on a safe loop.
const OFF_LOOP_COST: u32 = 25;

/// The cost of each cell by which a detour ends closer to the guards than [`SAFE_DISTANCE_CELLS`].
const PROXIMITY_COST_PER_CELL: u32 = 2;

/// The path distance from the guards at which the proximity cost reaches 0.
const SAFE_DISTANCE_CELLS: u32 = 15;

/// The cost of each step on a path to cover.
const COVER_STEP_COST: u32 = 3;

/// The inputs of one thief's searches on one tick.
pub(super) struct ThiefPlanner<'a> {
    pub(super) bot: &'a Bot,
    pub(super) risk_map: &'a RiskMap,
    pub(super) world: &'a WorldView,
}

impl ThiefPlanner<'_> {
    fn guard_arrivals(&self) -> &Arrivals {
        self.world.arrivals(self.bot.team.opponent())
    }

    /// Whether the thief reaches `cell`, at a path distance of `distance`, at least `lead` ahead of every
    /// guard. Both values are in points.
    fn is_cell_safe(&self, cell: Cell, distance: u32, lead: u32) -> bool {
        let arrivals = self.guard_arrivals();
        self.bot.speed.time_for(distance) + arrivals.top_speed().time_for(lead) <= arrivals.at(cell)
    }

    /// Whether the thief reaches every cell of `path` at least `lead` points ahead of every guard.
    pub(super) fn is_path_safe(&self, path: impl Iterator<Item = Cell>, lead: u32) -> bool {
        (1..).zip(path).all(|(step_count, cell)| self.is_cell_safe(cell, step_count * CELL as u32, lead))
    }

    /// The first step toward an unobserved cell that is close to both the thief and its goal. The path
    /// enters no cell with a higher threat than the current cell.
    pub(super) fn find_cover_step(&self) -> Option<Cell> {
        let max_threat = self.risk_map.get_threat(self.bot.position.cell());
        self.find_step_to_cheapest_cell(max_threat, |Reached { cell, distance, .. }| {
            if self.risk_map.is_observed(cell) {
                return None;
            }
            let goal_cost = self.risk_map.costs.at(cell).unwrap_or(0);
            Some(goal_cost.saturating_add(COVER_STEP_COST * distance / CELL as u32))
        })
    }

    /// The first step of a path that trades distance from the guards against progress toward the goal.
    pub(super) fn find_detour_step(&self) -> Option<Cell> {
        let goals = self.world.goals();
        let safe_loops = self.world.map().havens();
        let guard_time_per_cell = self.guard_arrivals().top_speed().time_for(CELL as u32);
        self.find_step_to_cheapest_cell(u8::MAX, |Reached { cell, .. }| {
            if goals.wanted() == Goal::Exit && goals.at(cell).is_some() {
                return Some(0);
            }
            let guard_distance_cells = self.guard_arrivals().at(cell) / guard_time_per_cell;
            let mut danger_cost =
                PROXIMITY_COST_PER_CELL * SAFE_DISTANCE_CELLS.saturating_sub(guard_distance_cells);
            if !safe_loops.contains(cell) {
                danger_cost += OFF_LOOP_COST;
            }
            Some(self.risk_map.costs.at(cell)?.saturating_add(danger_cost))
        })
    }

    /// Runs a BFS over the safe cells whose threat is at most `max_threat`, and returns the first step
    /// toward the cell that minimises `compute_cost`. A cell whose cost is `None` cannot be the destination.
    fn find_step_to_cheapest_cell(
        &self,
        max_threat: u8,
        compute_cost: impl Fn(Reached) -> Option<u32>,
    ) -> Option<Cell> {
        let map = self.world.map();
        let start_cell = self.bot.position.cell();
        let mut node_budget = NODE_BUDGET;
        let mut best_cost = None;
        let mut best_cell = None;
        with_scratch_field(|distances| {
            distances.start(map, [start_cell.centre()]);
            distances.flood(map, |reached| {
                let cell = reached.cell;
                if cell == start_cell {
                    return Visit::Spread;
                }
                if self.risk_map.get_threat(cell) > max_threat
                    || !self.is_cell_safe(cell, reached.distance, SAFE_LEAD)
                {
                    return Visit::Avoid;
                }
                if let Some(cost) = compute_cost(reached)
                    && best_cost.is_none_or(|best_cost| cost < best_cost)
                {
                    best_cost = Some(cost);
                    best_cell = Some(cell);
                }
                node_budget -= 1;
                if node_budget == 0 { Visit::Pause } else { Visit::Spread }
            });
            let reversed_path = distances.walk(map, best_cell?);
            reversed_path.filter(|&cell| cell != start_cell).last()
        })
    }
}
