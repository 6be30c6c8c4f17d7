//! The validated dimensions of a map.

use std::{fmt, str::FromStr};

use super::Cell;

/// The maximum width and height of a map, in cells.
pub const MAX_SIDE: i32 = 4096;

/// The width and height of a map, each from 1 to [`MAX_SIDE`] cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: i32,
    height: i32,
}

impl Size {
    /// Fails if `width` or `height` is outside `1..=MAX_SIDE`.
    pub fn new(width: usize, height: usize) -> Result<Self, String> {
        let valid_range = 1..=MAX_SIDE as usize;
        if !valid_range.contains(&width) || !valid_range.contains(&height) {
            return Err(format!(
                "a map of {width}×{height} cells is outside the limit of 1×1 to {MAX_SIDE}×{MAX_SIDE}"
            ));
        }
        Ok(Self { width: width as i32, height: height as i32 })
    }

    /// The number of columns.
    #[inline]
    pub fn width(self) -> i32 {
        self.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(self) -> i32 {
        self.height
    }

    /// The number of cells.
    pub fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Whether `cell` is in bounds.
    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        (0..self.width).contains(&cell.x) && (0..self.height).contains(&cell.y)
    }

    /// Every cell, in row-major order.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Cell::new(x, y)))
    }

    /// The in-bounds cell that is nearest to `cell`.
    pub(super) fn clamp_cell(self, cell: Cell) -> Cell {
        Cell::new(cell.x.clamp(0, self.width - 1), cell.y.clamp(0, self.height - 1))
    }
}

impl Default for Size {
    fn default() -> Self {
        Self { width: 1, height: 1 }
    }
}

impl FromStr for Size {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((width, height)) = text.split_once(['x', 'X', '×'])
            && let (Ok(width), Ok(height)) = (width.trim().parse(), height.trim().parse())
        {
            return Self::new(width, height);
        }
        Err("a size is written as width x height, such as 31x21".to_owned())
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}×{}", self.width, self.height)
    }
}
