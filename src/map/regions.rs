//! Connected-component labelling of a map's floor.

use super::{Cell, Grid};

/// The id of a wall, and of a floor cell that is not labelled yet.
const NO_REGION: u32 = 0;

/// The connected components of a map's floor. Their ids count from 1, in row-major order of first cell.
#[derive(Debug)]
pub struct Regions {
    ids: Grid<u32>,
    /// The number of cells in each region, indexed by id. [`NO_REGION`] has 0.
    areas: Vec<usize>,
}

impl Regions {
    /// Labels the non-zero cells of `tiles`.
    pub(super) fn from_tiles(tiles: &Grid<u8>) -> Self {
        let mut ids = Grid::new(tiles.size());
        let mut areas = vec![0];
        let mut stack = Vec::new();
        for cell in tiles.size().cells() {
            if is_unlabelled_floor(tiles, &ids, cell) {
                stack.push(cell);
                let area = fill_region(tiles, &mut ids, &mut stack, areas.len() as u32);
                areas.push(area);
            }
        }
        Self { ids, areas }
    }

    /// The id of the region that contains `cell`, or 0 for a wall.
    #[inline]
    pub fn region_id(&self, cell: Cell) -> u32 {
        self.ids.get(cell).copied().unwrap_or(NO_REGION)
    }

    /// Whether a path exists between the cells `from` and `to`.
    #[inline]
    pub fn connected(&self, from: Cell, to: Cell) -> bool {
        let region_id = self.region_id(from);
        region_id != NO_REGION && region_id == self.region_id(to)
    }

    /// The number of cells in the region `region_id`.
    pub fn area(&self, region_id: u32) -> usize {
        self.areas[region_id as usize]
    }

    /// The cells of the largest region, in row-major order. The lowest id wins a tie.
    pub fn largest(&self) -> impl Iterator<Item = Cell> {
        let largest_id = (1..self.areas.len() as u32).rev().max_by_key(|&region_id| self.area(region_id));
        self.ids.size().cells().filter(move |&cell| Some(self.ids[cell]) == largest_id)
    }
}

#[inline]
fn is_unlabelled_floor(tiles: &Grid<u8>, ids: &Grid<u32>, cell: Cell) -> bool {
    tiles[cell] != 0 && ids[cell] == NO_REGION
}

/// Labels the floor that is connected to the cells on `stack` with `region_id`, and returns its area.
/// This is a scanline fill, which labels a horizontal span at a time and so reads memory sequentially.
fn fill_region(tiles: &Grid<u8>, ids: &mut Grid<u32>, stack: &mut Vec<Cell>, region_id: u32) -> usize {
    let mut area = 0;
    while let Some(mut cell) = stack.pop() {
        while is_unlabelled_floor(tiles, ids, cell.offset(-1, 0)) {
            cell.x -= 1;
        }
        // Push the first cell of each unlabelled span in the rows above and below.
        let mut is_in_adjacent_span = [false; 2];
        while is_unlabelled_floor(tiles, ids, cell) {
            ids[cell] = region_id;
            area += 1;
            for (is_in_span, dy) in is_in_adjacent_span.iter_mut().zip([-1, 1]) {
                let neighbour = cell.offset(0, dy);
                let is_unlabelled = is_unlabelled_floor(tiles, ids, neighbour);
                if is_unlabelled && !*is_in_span {
                    stack.push(neighbour);
                }
                *is_in_span = is_unlabelled;
            }
            cell.x += 1;
        }
    }
    area
}
