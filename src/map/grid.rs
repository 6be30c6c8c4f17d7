//! A dense 2D array with a value for each cell of a map.

use std::ops::{Index, IndexMut};

use super::{Cell, Size};

/// The precision that divides any flat index (25 bits) by any stride (13 bits) exactly.
const RECIPROCAL_BITS: u32 = 38;

/// A value for each cell of a map, indexed by [`Cell`].
///
/// The grid has a margin of one cell on each side, so the neighbours of any cell of the map can be
/// indexed without a bounds test. Use [`Grid::get`] for a cell that may be out of bounds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    size: Size,
    /// `1 / stride` in fixed point, rounded up. It replaces a division for each cell that a BFS visits.
    stride_reciprocal: u64,
    /// The values in row-major order, including the margin. A *flat index* is an index into this.
    pub(crate) values: Vec<T>,
}

impl<T: Clone + Default> Grid<T> {
    /// A grid of default values.
    pub fn new(size: Size) -> Self {
        let stride = size.width() as usize + 2;
        let row_count = size.height() as usize + 2;
        Self {
            size,
            stride_reciprocal: (1_u64 << RECIPROCAL_BITS).div_ceil(stride as u64),
            values: vec![T::default(); stride * row_count],
        }
    }

    /// A grid with `value_at(cell)` at each cell. It calls `value_at` in row-major order.
    pub fn from_fn(size: Size, mut value_at: impl FnMut(Cell) -> T) -> Self {
        let mut grid = Self::new(size);
        for y in 0..size.height() {
            for x in 0..size.width() {
                let cell = Cell::new(x, y);
                grid[cell] = value_at(cell);
            }
        }
        grid
    }
}

impl<T: Clone + Default> Default for Grid<T> {
    fn default() -> Self {
        Self::new(Size::default())
    }
}

impl<T> Grid<T> {
    /// The size of the map that the grid covers.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// The value at `cell`, or `None` if `cell` is out of bounds.
    #[inline]
    pub fn get(&self, cell: Cell) -> Option<&T> {
        self.size.contains(cell).then(|| &self[cell])
    }

    /// Applies `combine` elementwise to this grid and `other`, which must have the same size.
    pub fn zip_with<U, V>(&self, other: &Grid<U>, combine: impl Fn(&T, &U) -> V) -> Grid<V> {
        let values =
            self.values.iter().zip(&other.values).map(|(left, right)| combine(left, right)).collect();
        Grid { size: self.size, stride_reciprocal: self.stride_reciprocal, values }
    }

    /// The rows from top to bottom, without the margin.
    pub fn rows(&self) -> impl Iterator<Item = &[T]> {
        let padded_rows = self.values.chunks(self.stride()).skip(1).take(self.size.height() as usize);
        padded_rows.map(|row| &row[1..row.len() - 1])
    }

    /// The length of a row, including the margin.
    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.size.width() as usize + 2
    }

    /// The flat index of `cell`.
    #[inline]
    pub(crate) fn to_index(&self, cell: Cell) -> usize {
        (cell.y + 1) as usize * self.stride() + (cell.x + 1) as usize
    }

    /// The cell at the flat `index`.
    #[inline]
    pub(crate) fn to_cell(&self, index: usize) -> Cell {
        let row = ((index as u64 * self.stride_reciprocal) >> RECIPROCAL_BITS) as usize;
        let column = index - row * self.stride();
        Cell::new(column as i32 - 1, row as i32 - 1)
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;
    #[inline]
    fn index(&self, cell: Cell) -> &T {
        &self.values[self.to_index(cell)]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        let index = self.to_index(cell);
        &mut self.values[index]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::MAX_SIDE;

    /// The reciprocal's error is largest at the ends of the last row.
    #[test]
    fn to_cell_inverts_to_index_at_every_width() {
        for width in 1..=MAX_SIDE {
            let size = Size::new(width as usize, MAX_SIDE as usize).unwrap();
            let grid = Grid { size, ..Grid::<u8>::new(Size::new(width as usize, 1).unwrap()) };
            for cell in [Cell::new(-1, -1), Cell::new(-1, MAX_SIDE), Cell::new(width, MAX_SIDE)] {
                assert_eq!(grid.to_cell(grid.to_index(cell)), cell);
            }
        }
    }
}
