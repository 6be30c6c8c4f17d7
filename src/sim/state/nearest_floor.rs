//! Finds the nearest floor cell for many cells, in time that is linear in their count and the map's area.

use crate::map::{Cell, Grid, Map};

/// Gives the results of [`Map::floor_near`], whose cost is quadratic in the distance to the floor. Once those
/// searches have cost as much as a distance transform of the whole map, it uses the transform instead.
pub(super) struct NearestFloorFinder<'a> {
    map: &'a Map,
    searched_cell_count: usize,
    transform: Option<Grid<Option<Cell>>>,
}

impl<'a> NearestFloorFinder<'a> {
    pub(super) fn new(map: &'a Map) -> Self {
        Self { map, searched_cell_count: 0, transform: None }
    }

    /// The floor cell nearest to `cell`, which may be outside the map. `None` if the map has no floor.
    pub(super) fn find_floor(&mut self, cell: Cell) -> Option<Cell> {
        // Clamping reduces the Manhattan distance to every cell of the map by the same amount.
        let size = self.map.size();
        let cell = Cell::new(cell.x.clamp(0, size.width() - 1), cell.y.clamp(0, size.height() - 1));
        if self.searched_cell_count > size.area() {
            return self.transform.get_or_insert_with(|| compute_transform(self.map))[cell];
        }
        let floor_cell = self.map.floor_near(cell)?;
        self.searched_cell_count += 2 * (compute_distance(cell, floor_cell) as usize).pow(2);
        Some(floor_cell)
    }
}

fn compute_distance(first: Cell, second: Cell) -> u32 {
    first.x.abs_diff(second.x) + first.y.abs_diff(second.y)
}

/// The nearest floor cell of every cell, by the two-pass Manhattan distance transform.
fn compute_transform(map: &Map) -> Grid<Option<Cell>> {
    let size = map.size();
    let mut transform = Grid::from_fn(size, |cell| map.is_floor(cell).then_some(cell));
    for cell in size.cells() {
        relax_cell(&mut transform, cell, [cell.offset(-1, 0), cell.offset(0, -1)]);
    }
    for y in (0..size.height()).rev() {
        for x in (0..size.width()).rev() {
            let cell = Cell::new(x, y);
            relax_cell(&mut transform, cell, [cell.offset(1, 0), cell.offset(0, 1)]);
        }
    }
    transform
}

/// Gives `cell` the floor cell of one of `neighbours` if that is nearer. Ties go to the least x, then y.
fn relax_cell(transform: &mut Grid<Option<Cell>>, cell: Cell, neighbours: [Cell; 2]) {
    let sort_key = |floor_cell: Cell| (compute_distance(cell, floor_cell), floor_cell.x, floor_cell.y);
    for neighbour in neighbours {
        if let Some(&Some(candidate)) = transform.get(neighbour)
            && transform[cell].is_none_or(|current| sort_key(candidate) < sort_key(current))
        {
            transform[cell] = Some(candidate);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::*;
    use crate::map::Size;

    #[test]
    fn results_equal_those_of_the_direct_search() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        for _ in 0..200 {
            let size = Size::new(rng.random_range(1..14), rng.random_range(1..14)).unwrap();
            let floor_percent = rng.random_range(0..30);
            let is_floor = Grid::from_fn(size, |_| rng.random_ratio(floor_percent, 100));
            let map = Map::from_fn(size, |cell| is_floor[cell]);
            let mut finder = NearestFloorFinder::new(&map);
            for cell in Cell::new(-2, -2).rectangle(Cell::new(16, 16)) {
                assert_eq!(finder.find_floor(cell), map.floor_near(cell), "{cell} on {size}");
            }
        }
    }
}
