//! Exact shortest paths between points, derived from a distance field over cells.
//!
//! A shortest path between two bots passes through the centre of a cell that each covers, unless both are
//! in one clear lane. A search over cells is therefore exact, at 1/144 of the cost of a search over points.

use super::{Field, UNREACHED, Visit};
use crate::map::{CELL, Cell, Direction, Directions, Map, Point, Speed};

impl Field {
    /// Runs the BFS until every cell that a bot at `position` covers has its final distance.
    #[inline]
    pub fn reach_bot(&mut self, map: &Map, position: Point) {
        for cell in position.covered() {
            self.reach(map, cell);
        }
    }

    /// The exact shortest path distance from `position` to `target`, or [`UNREACHED`]. `target` must be a
    /// source of this field.
    #[inline]
    pub fn route_length(&self, map: &Map, position: Point, target: Point) -> u32 {
        if map.is_bounding_box_clear(position, target) {
            position.manhattan(target)
        } else {
            self.at_point(position)
        }
    }

    /// The directions from `position` that are on a shortest path to `target`, a source of this field.
    #[inline]
    pub fn toward(&self, map: &Map, position: Point, target: Point) -> Directions {
        if map.is_bounding_box_clear(position, target) {
            return Directions::ALL.filter(|direction| position.gap(direction, target) > 0);
        }
        if !can_step_into_lane(position, target) {
            return self.downhill(map, position);
        }
        let distance = self.at_point(position);
        map.open(position)
            .filter(|direction| self.route_length(map, position.moved(direction, 1), target) < distance)
    }

    /// Restarts the search, and finds a shortest path from a bot at `from` to `goal`. The path excludes the
    /// cells that satisfy `is_avoided`, except those that the bot covers. Afterwards [`Field::downhill`]
    /// gives the first move.
    pub fn walk_avoiding(
        &mut self,
        map: &Map,
        from: Point,
        goal: Cell,
        is_avoided: impl Fn(Cell) -> bool,
    ) -> Option<Vec<Cell>> {
        self.start_at(map, map.is_floor(goal).then_some((goal, 0)));
        let mut bot_distance = UNREACHED;
        self.flood(map, |reached| {
            if from.covered().any(|cell| cell == reached.cell) {
                bot_distance = bot_distance.min(reached.distance);
            } else if is_avoided(reached.cell) {
                return Visit::Avoid;
            }
            if reached.distance > bot_distance { Visit::Pause } else { Visit::Spread }
        });
        let start = self.nearest(from)?;
        Some(self.walk(map, start.cell).collect())
    }

    /// A shortest path from `position` to `target` as a polyline, for rendering.
    pub fn route(&self, map: &Map, position: Point, target: Point) -> Vec<Point> {
        const ONE_POINT_PER_STEP: Speed = Speed::from_tenths(10);
        const HALF_CELL_PER_STEP: Speed = Speed::from_tenths(60);
        let mut vertices = vec![position];
        let mut current = position;
        let mut heading = Direction::Left;
        while let Some(direction) = self.toward(map, current, target).prefer(heading) {
            if direction != heading {
                vertices.push(current);
            }
            let could_overshoot = (1..CELL / 2).contains(&current.gap(direction, target));
            let speed = if could_overshoot { ONE_POINT_PER_STEP } else { HALF_CELL_PER_STEP };
            current = current.stepped(direction, speed);
            heading = direction;
        }
        vertices.push(current);
        vertices
    }
}

/// Whether a one-point step can make a bot at `position` cover the same two columns, or the same two rows,
/// as a bot at `target`. Otherwise the distance field alone gives the exact directions.
#[inline]
fn can_step_into_lane(position: Point, target: Point) -> bool {
    let (min, max) = position.corners();
    let (lane_min, lane_max) = target.corners();
    let is_in_two_column_lane =
        lane_min.x != lane_max.x && min.x == max.x && (lane_min.x..=lane_max.x).contains(&min.x);
    let is_in_two_row_lane =
        lane_min.y != lane_max.y && min.y == max.y && (lane_min.y..=lane_max.y).contains(&min.y);
    is_in_two_column_lane || is_in_two_row_lane
}
