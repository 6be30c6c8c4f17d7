//! Queries about hypothetical positions and moves, for a script's own searches.

use super::context::DecisionContext;
use crate::{
    map::{Cell, Direction, Point},
    sim::{Bot, Sighting},
};

/// The bound on the column and row of a cell, which keeps its coordinates in points from overflowing.
const MAX_CELL_COORDINATE: i64 = 10_000_000;

/// Returns the cell at `column` and `row`, each clamped to ±[`MAX_CELL_COORDINATE`].
pub(in crate::scripting) fn to_clamped_cell(column: i64, row: i64) -> Cell {
    let clamp = |coordinate: i64| coordinate.clamp(-MAX_CELL_COORDINATE, MAX_CELL_COORDINATE) as i32;
    Cell::new(clamp(column), clamp(row))
}

/// Returns the cell that is `cell_count` cells from `start` in `direction`, ignoring walls.
pub(in crate::scripting) fn offset_cell(start: Cell, direction: Direction, cell_count: i64) -> Cell {
    let (delta_x, delta_y) = direction.delta();
    let offset_coordinate = |coordinate: i32, delta: i32| {
        cell_count.saturating_mul(delta.into()).saturating_add(coordinate.into())
    };
    to_clamped_cell(offset_coordinate(start.x, delta_x), offset_coordinate(start.y, delta_y))
}

impl DecisionContext {
    /// The deciding bot as if it were at `position`.
    pub(in crate::scripting) fn to_sighting_at(&self, position: Point) -> Sighting {
        let mut sighting = self.to_sighting();
        sighting.bot.position = position;
        sighting
    }

    /// Returns `bot` after one tick in which it turns to `direction`, and moves unless a wall blocks it.
    pub(in crate::scripting) fn predict_move(&self, bot: Bot, direction: Direction) -> Bot {
        let is_open = self.world.open(&bot).contains(direction);
        let position = if is_open { bot.after(direction) } else { bot.position };
        Bot { heading: direction, position, ..bot }
    }
}
