//! The two coordinate systems: cells for the map, and points for the positions of bots.

use std::fmt;

use bevy::prelude::Reflect;

use super::{Direction, Speed};

/// The side of a cell, and of a bot, in points.
pub const CELL: i32 = 12;

/// A column and a row of the map, counted from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Cell {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Cell {
    /// The cell in column `x` and row `y`.
    #[inline]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The point at the centre of the cell.
    #[inline]
    pub fn centre(self) -> Point {
        Point::new(self.x * CELL + CELL / 2, self.y * CELL + CELL / 2)
    }

    /// The adjacent cell in `direction`.
    #[inline]
    pub fn neighbour(self, direction: Direction) -> Self {
        let (dx, dy) = direction.delta();
        self.offset(dx, dy)
    }

    /// This cell translated by `dx` columns and `dy` rows.
    #[inline]
    pub fn offset(self, dx: i32, dy: i32) -> Self {
        Self::new(self.x + dx, self.y + dy)
    }

    /// The cells of the rectangle with the inclusive corners `self` and `opposite`, in row-major order.
    pub fn rectangle(self, opposite: Self) -> impl Iterator<Item = Self> + Clone {
        let columns = self.x.min(opposite.x)..self.x.max(opposite.x) + 1;
        let rows = self.y.min(opposite.y)..self.y.max(opposite.y) + 1;
        rows.flat_map(move |y| columns.clone().map(move |x| Self::new(x, y)))
    }

    /// The cells within Chebyshev distance `radius` of this cell, in row-major order.
    pub fn block(self, radius: i32) -> impl Iterator<Item = Self> + Clone {
        self.offset(-radius, -radius).rectangle(self.offset(radius, radius))
    }

    /// The cells along the segment to `end`, both ends included. The line is 4-connected, so a wall drawn
    /// through it has no diagonal gap.
    pub fn line(self, end: Self) -> impl Iterator<Item = Self> {
        let (dx, dy) = (end.x - self.x, end.y - self.y);
        std::iter::successors(Some(self), move |&cell| {
            if cell == end {
                return None;
            }
            // The parameters at which the segment enters the next column and the next row, scaled to integers.
            let column_crossing = (2 * i64::from((cell.x - self.x).abs()) + 1) * i64::from(dy.abs());
            let row_crossing = (2 * i64::from((cell.y - self.y).abs()) + 1) * i64::from(dx.abs());
            if column_crossing < row_crossing {
                Some(cell.offset(dx.signum(), 0))
            } else {
                Some(cell.offset(0, dy.signum()))
            }
        })
    }

    /// A key that sorts cells by row, then by column.
    #[inline]
    pub(crate) fn row_major_key(self) -> (i32, i32) {
        (self.y, self.x)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "({}, {})", self.x, self.y)
    }
}

/// A position in points, with [`CELL`] points per cell. A bot's position is its centre.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    /// The distance from the left edge of the map.
    pub x: i32,
    /// The distance from the top edge of the map.
    pub y: i32,
}

impl Point {
    /// The point at `x`, `y`.
    #[inline]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The cell that contains this point.
    #[inline]
    pub fn cell(self) -> Cell {
        Cell::new(to_cell_coordinate(self.x), to_cell_coordinate(self.y))
    }

    /// This point translated by `distance` in `direction`, ignoring walls.
    #[inline]
    pub fn moved(self, direction: Direction, distance: i32) -> Self {
        let (dx, dy) = direction.delta();
        Self::new(self.x + dx * distance, self.y + dy * distance)
    }

    /// The farthest point that one tick's move in `direction` can reach, ignoring walls. The move ends
    /// after [`Speed::points`], or on the next centre line of a cell if that is nearer.
    #[inline]
    pub fn stepped(self, direction: Direction, speed: Speed) -> Self {
        let distance_to_centre_line = CELL - self.compute_distance_past_centre_line(direction);
        self.moved(direction, speed.points().min(distance_to_centre_line))
    }

    /// Makes one tick's move in `direction`, ignoring walls. `carried_tenths` is the unspent movement
    /// of a fractional `speed`, and is updated. Returns the new position, and whether it is in another cell.
    #[inline(always)]
    pub(crate) fn advance(self, direction: Direction, speed: Speed, carried_tenths: &mut u8) -> (Self, bool) {
        let start_offset = self.compute_distance_past_centre_line(direction);
        let mut distance = speed.points().min(CELL - start_offset);
        if !speed.has_constant_stride() {
            std::hint::cold_path();
            distance = speed.consume_movement(carried_tenths, distance);
        }
        // The border between two cells belongs to the right or lower cell.
        let border_offset = match direction {
            Direction::Left | Direction::Up => CELL / 2 + 1,
            Direction::Right | Direction::Down => CELL / 2,
        };
        let crosses_border = (start_offset < border_offset) & (start_offset + distance >= border_offset);
        (self.moved(direction, distance), crosses_border)
    }

    /// The distance, in `0..CELL`, from the last centre line that a bot moving in `direction` crossed.
    #[inline(always)]
    fn compute_distance_past_centre_line(self, direction: Direction) -> i32 {
        let (dx, dy) = direction.delta();
        let distance_from_first_line = dx * self.x + dy * self.y - CELL / 2;
        distance_from_first_line - to_cell_coordinate(distance_from_first_line) * CELL
    }

    /// The top left and the bottom right cell that a bot at this position covers.
    #[inline]
    pub fn corners(self) -> (Cell, Cell) {
        let top_left = Self::new(self.x - CELL / 2, self.y - CELL / 2);
        let bottom_right = Self::new(self.x + (CELL / 2 - 1), self.y + (CELL / 2 - 1));
        (top_left.cell(), bottom_right.cell())
    }

    /// The one, two or four cells that a bot at this position covers, in row-major order.
    #[inline]
    pub fn covered(self) -> impl Iterator<Item = Cell> + Clone {
        let (top_left, bottom_right) = self.corners();
        // Each extent is 0 or 1, so the bits of `index` are the column and row offsets.
        let x_extent = bottom_right.x - top_left.x;
        let y_extent = bottom_right.y - top_left.y;
        let cell_count = 1 << (x_extent + y_extent);
        (0..cell_count).map(move |index| top_left.offset(index & x_extent, index >> x_extent))
    }

    /// The Manhattan distance to `other`.
    #[inline]
    pub fn manhattan(self, other: Self) -> u32 {
        self.x.abs_diff(other.x) + self.y.abs_diff(other.y)
    }

    /// The squared Euclidean distance to `other`.
    #[inline]
    pub fn distance_squared(self, other: Self) -> u64 {
        u64::from(self.x.abs_diff(other.x)).pow(2) + u64::from(self.y.abs_diff(other.y)).pow(2)
    }

    /// The signed distance to `other` along `direction`. It is negative if `other` is behind.
    #[inline]
    pub fn gap(self, direction: Direction, other: Self) -> i32 {
        let (dx, dy) = direction.delta();
        dx * (other.x - self.x) + dy * (other.y - self.y)
    }

    /// Whether a bot at this position overlaps a bot at `other`.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (self.x - other.x).abs().max((self.y - other.y).abs()) < CELL
    }
}

/// Computes `coordinate.div_euclid(CELL)`. A bias makes the division unsigned, so that it compiles to one
/// multiplication.
#[inline(always)]
fn to_cell_coordinate(coordinate: i32) -> i32 {
    const BIAS_CELLS: i32 = 1 << 24;
    (coordinate.wrapping_add(BIAS_CELLS * CELL) as u32 / CELL as u32) as i32 - BIAS_CELLS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn to_cell_coordinate_matches_div_euclid() {
        for coordinate in -100_000..100_000 {
            assert_eq!(to_cell_coordinate(coordinate), coordinate.div_euclid(CELL));
        }
    }

    #[test]
    fn covered_cells_are_the_rectangle_between_the_corners() {
        for Cell { x, y } in Cell::new(0, 0).block(CELL) {
            let position = Point::new(x, y);
            let (top_left, bottom_right) = position.corners();
            assert!(position.covered().eq(top_left.rectangle(bottom_right)), "{position:?}");
        }
    }

    #[test]
    fn border_flag_matches_a_comparison_of_cells() {
        for speed in Speed::ALL {
            for direction in Direction::ALL {
                let mut position = Cell::new(50, 50).centre();
                let mut carried_tenths = 0;
                for _ in 0..60 {
                    let (next, crosses_border) = position.advance(direction, speed, &mut carried_tenths);
                    assert_eq!(crosses_border, next.cell() != position.cell(), "{speed} {direction}");
                    position = next;
                }
            }
        }
    }
}
