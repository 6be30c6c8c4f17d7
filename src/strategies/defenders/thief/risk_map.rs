//! An influence map of the guards' perception, and the Dijkstra cost field over it that leads to a goal.
//!
//! A cell's *threat* is added to the cost of a step, which is 1. A cell's *openness* is the number of floor
//! cells in a straight line from it, summed over the four directions.

use std::sync::Arc;

use crate::{
    map::{CELL, Cell, Cone, Direction, Goals, Grid, Map, Sight, SightRange, Viewpoint},
    pathfinding::{Costs, Field, Visit},
    sim::{Bot, Scratch, WorldView},
};

/// The threat of a cell that a guard would see after turning to either side.
const PERIPHERAL_THREAT: u8 = 4;

/// The threat of a cell that a guard will see if it keeps moving.
const PREDICTED_VISION_THREAT: u8 = 5;

/// The threat of a cell that a guard sees now.
const VISION_THREAT: u8 = 15;

/// The threat of a cell within [`HEARING_RISK_DISTANCE`] of a guard.
const HEARING_THREAT: u8 = 50;

/// The threat of a cell that a guard overlaps.
const CONTACT_THREAT: u8 = 200;

/// The total angle that a guard can cover by turning to either side.
const PERIPHERAL_CONE_DEGREES: f64 = 270.0;

/// The path distance, in points, within which a guard may soon hear a thief.
const HEARING_RISK_DISTANCE: u32 = 7 * CELL as u32 / 2;

/// The distance over which a guard's movement is extrapolated.
const PREDICTION_CELLS: usize = 3;

/// The upper bound on a guard's limited sight range when threats are computed.
const MAX_SIGHT_RANGE_CELLS: u16 = 24;

/// The maximum number of cells that each direction contributes to a cell's openness.
const OPENNESS_RADIUS_CELLS: u8 = 5;

const MAX_OPENNESS: u8 = 4 * OPENNESS_RADIUS_CELLS;

/// A step costs 1 more for each multiple of this value by which the openness is below [`MAX_OPENNESS`].
const OPENNESS_PER_STEP_COST: u8 = 4;

/// The weight of a cell's openness in the cost of hiding there.
const HIDING_OPENNESS_WEIGHT: u8 = 6;

/// The weight of a cell's threat in the cost of hiding there.
const HIDING_THREAT_WEIGHT: u8 = 4;

/// The cost of hiding in a cell that is not on a safe loop.
const HIDING_OFF_LOOP_COST: u8 = 30;

#[derive(Clone, Default)]
pub(super) struct RiskMap {
    threats: Scratch<Grid<u8>>,
    /// The cost from each cell to the nearest goal, or to a hiding cell if there are no goals.
    pub(super) costs: Scratch<Costs>,
    guard_distances: Scratch<Field>,
    /// Depends only on the map, so it is computed once.
    openness: Option<Arc<Grid<u8>>>,
}

impl RiskMap {
    /// An estimate of the heap size per map cell: a distance field, and 6 bytes for the other grids.
    pub(super) const BYTES_PER_CELL: usize = Field::BYTES_PER_CELL + 6;

    /// Whether a guard detects a thief in `cell` now, or is predicted to.
    pub(super) fn is_observed(&self, cell: Cell) -> bool {
        self.threats[cell] >= PREDICTED_VISION_THREAT
    }

    pub(super) fn get_threat(&self, cell: Cell) -> u8 {
        self.threats[cell]
    }

    pub(super) fn rebuild(&mut self, guards: &[Bot], world: &WorldView) {
        let map = world.map();
        *self.threats = Grid::new(map.size());
        for guard in guards {
            self.add_vision_threats(world.viewpoint(guard), map);
        }
        self.add_hearing_threats(guards, map);
        self.rebuild_costs(world.goals(), map);
    }

    fn add_vision_threats(&mut self, mut viewpoint: Viewpoint, map: &Map) {
        // A guard with unlimited sight sees every cell, so it does not affect the choice of path.
        let SightRange::Cells(range_cells) = &mut viewpoint.sight.range else { return };
        *range_cells = MAX_SIGHT_RANGE_CELLS.min(*range_cells);

        if let Ok(cone) = Cone::try_from(PERIPHERAL_CONE_DEGREES)
            && cone.degrees() > viewpoint.sight.cone.degrees()
        {
            let peripheral_viewpoint = Viewpoint { sight: Sight { cone, ..viewpoint.sight }, ..viewpoint };
            self.raise_visible_threats(peripheral_viewpoint, PERIPHERAL_THREAT, map);
        }
        for predicted_viewpoint in predict_viewpoints(viewpoint, map) {
            self.raise_visible_threats(predicted_viewpoint, PREDICTED_VISION_THREAT, map);
        }
        self.raise_visible_threats(viewpoint, VISION_THREAT, map);
    }

    /// Raises the threat of each cell that is visible from `viewpoint` to at least `threat`.
    fn raise_visible_threats(&mut self, viewpoint: Viewpoint, threat: u8, map: &Map) {
        for cell in viewpoint.cells(map) {
            self.threats[cell] = self.threats[cell].max(threat);
        }
    }

    fn add_hearing_threats(&mut self, guards: &[Bot], map: &Map) {
        self.guard_distances.start(map, guards.iter().map(|guard| guard.position));
        self.guard_distances.flood(map, |reached| {
            if reached.distance > HEARING_RISK_DISTANCE { Visit::Avoid } else { Visit::Spread }
        });
        for reached in self.guard_distances.reached() {
            self.threats[reached.cell] =
                if reached.distance < CELL as u32 { CONTACT_THREAT } else { HEARING_THREAT };
        }
    }

    fn rebuild_costs(&mut self, goals: &Goals, map: &Map) {
        let openness = self
            .openness
            .get_or_insert_with(|| Arc::new(Grid::from_fn(map.size(), |cell| compute_openness(cell, map))));
        // A moving thief prefers open cells, because a cell beside a wall has fewer escape directions.
        let step_costs = self.threats.zip_with(openness, |threat, openness| {
            threat + (MAX_OPENNESS - openness) / OPENNESS_PER_STEP_COST
        });

        if goals.is_empty() {
            let floor_cells = map.size().cells().filter(|&cell| map.is_floor(cell));
            let hiding_cells = floor_cells.map(|cell| {
                (cell, compute_hiding_cost(openness[cell], self.threats[cell], map.havens().contains(cell)))
            });
            self.costs.rebuild(map, hiding_cells, &step_costs);
        } else {
            let goal_cells = goals.cells(goals.wanted()).iter().map(|&cell| (cell, 0));
            self.costs.rebuild(map, goal_cells, &step_costs);
        }
    }
}

/// The cost of hiding in a cell. It increases with `openness`, because more cells have a line of sight to
/// an open cell.
fn compute_hiding_cost(openness: u8, threat: u8, is_on_safe_loop: bool) -> u8 {
    let mut cost = HIDING_OPENNESS_WEIGHT * openness;
    if !is_on_safe_loop {
        cost += HIDING_OFF_LOOP_COST;
    }
    cost.saturating_add(threat.saturating_mul(HIDING_THREAT_WEIGHT))
}

/// The possible viewpoints of a guard that moves up to [`PREDICTION_CELLS`] straight ahead from `viewpoint`.
/// A guard that reaches a wall may turn to either side.
fn predict_viewpoints(viewpoint: Viewpoint, map: &Map) -> impl Iterator<Item = Viewpoint> {
    let start_cell = viewpoint.position.cell();
    let end_cell =
        cast_ray(start_cell, viewpoint.heading, map).take(PREDICTION_CELLS).last().unwrap_or(start_cell);
    let open_directions = map.exits(end_cell);
    let headings = if open_directions.contains(viewpoint.heading) {
        viewpoint.heading.into()
    } else {
        open_directions - viewpoint.heading.reverse()
    };
    headings.iter().map(move |heading| Viewpoint { position: end_cell.centre(), heading, ..viewpoint })
}

/// The floor cells from `start_cell`, exclusive, in `direction` up to the first wall.
fn cast_ray(start_cell: Cell, direction: Direction, map: &Map) -> impl Iterator<Item = Cell> {
    std::iter::successors(Some(start_cell.neighbour(direction)), move |cell| Some(cell.neighbour(direction)))
        .take_while(|&cell| map.is_floor(cell))
}

fn compute_openness(cell: Cell, map: &Map) -> u8 {
    let count_floor_cells =
        |direction| cast_ray(cell, direction, map).take(OPENNESS_RADIUS_CELLS.into()).count() as u8;
    Direction::ALL.into_iter().map(count_floor_cells).sum()
}
