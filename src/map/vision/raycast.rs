//! Raycasts against walls: an exact integer test for the rules, and a floating-point one for rendering.

use bevy::math::Vec2;

use super::Sight;
use crate::map::{CELL, Cell, Map, Point};

/// A rotation of every rendered ray, in radians. Without it, a ray at exactly 45° can pass between two
/// walls that meet at a corner.
const RAY_ANGLE_BIAS: f32 = 0.002;

/// How far past a cell border a rendered ray samples the next cell, in cells.
const RAY_EPSILON: f32 = 0.0005;

impl Map {
    /// Whether the segment between the centres of the cells `from` and `to` crosses only floor.
    pub fn line_of_sight(&self, from: Cell, to: Cell) -> bool {
        self.is_clear_between(from.centre(), to.centre())
    }

    /// Whether the segment between the points `from` and `to` crosses only floor. Where it passes exactly
    /// through a corner, the cells on both sides must be floor.
    #[inline]
    pub fn is_clear_between(&self, from: Point, to: Point) -> bool {
        let mut cell = from.cell();
        let end = to.cell();
        let dx = i64::from(to.x) - i64::from(from.x);
        let dy = i64::from(to.y) - i64::from(from.y);
        let (step_x, step_y) = (dx.signum() as i32, dy.signum() as i32);
        // A DDA grid traversal. These are the parameters at which the segment enters the next column and
        // the next row, multiplied by `|dx * dy|` to make them integers.
        let mut column_crossing = compute_distance_to_border(from.x, cell.x, step_x) * dy.abs();
        let mut row_crossing = compute_distance_to_border(from.y, cell.y, step_y) * dx.abs();
        while self.is_floor(cell) {
            if cell == end {
                return true;
            }
            let enters_column = cell.x != end.x && (cell.y == end.y || column_crossing <= row_crossing);
            let enters_row = cell.y != end.y && (cell.x == end.x || row_crossing <= column_crossing);
            let passes_corner = enters_column && enters_row;
            if passes_corner
                && !(self.is_floor(cell.offset(step_x, 0)) && self.is_floor(cell.offset(0, step_y)))
            {
                return false;
            }
            if enters_column {
                cell.x += step_x;
                column_crossing += i64::from(CELL) * dy.abs();
            }
            if enters_row {
                cell.y += step_y;
                row_crossing += i64::from(CELL) * dx.abs();
            }
        }
        false
    }

    /// The outline of a vision cone, for rendering: the end points of `segment_count + 1` rays from `origin`,
    /// evenly spaced about the unit vector `forward`. Coordinates are in cells.
    pub(crate) fn cast_vision_cone(
        &self,
        origin: Vec2,
        forward: Vec2,
        sight: Sight,
        segment_count: usize,
    ) -> impl Iterator<Item = Vec2> {
        let range = sight.range.cells().unwrap_or(0) as f32;
        let cone_radians = (sight.cone.degrees() as f32).to_radians();
        (0..=segment_count).map(move |ray_index| {
            let angle = (ray_index as f32 / segment_count as f32 - 0.5) * cone_radians + RAY_ANGLE_BIAS;
            let direction = Vec2::from_angle(angle).rotate(forward);
            origin + direction * self.cast_ray(origin, direction, range)
        })
    }

    /// The distance from `origin` along `direction` to the first wall, at most `range`.
    fn cast_ray(&self, origin: Vec2, direction: Vec2, range: f32) -> f32 {
        let mut length = 0.0;
        // At large coordinates `RAY_EPSILON` is below the precision of `f32`, so the loop needs a bound.
        let max_step_count = 4 * range as usize + 4;
        for _ in 0..max_step_count {
            if length >= range {
                break;
            }
            let sample = origin + direction * (length + RAY_EPSILON);
            if !self.is_floor(Cell::new(sample.x.floor() as i32, sample.y.floor() as i32)) {
                return length;
            }
            let next_borders = sample.floor() + direction.signum().max(Vec2::ZERO);
            length += RAY_EPSILON + ((next_borders - sample) / direction).abs().min_element();
        }
        length.min(range)
    }
}

/// The distance along one axis from `coordinate` to the border of its cell on the side of `step`.
#[inline]
fn compute_distance_to_border(coordinate: i32, cell_coordinate: i32, step: i32) -> i64 {
    let border = if step > 0 { (cell_coordinate + 1) * CELL } else { cell_coordinate * CELL };
    i64::from(border - coordinate).abs()
}
