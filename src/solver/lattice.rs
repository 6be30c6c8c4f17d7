//! The positions that a bot can occupy in a discretized game, and which of them are adjacent.

use fnv::FnvHashMap;

use super::bitset::BitsetAdjacency;
use crate::map::{CELL, Direction, Map, Point};

/// The index of a position in a [`Lattice`].
pub(super) type Site = u32;

/// Selects the positions of a [`Lattice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LatticeShape {
    /// The distance between adjacent positions, in points. It divides [`CELL`].
    pub(super) spacing: i32,
    /// Whether only the positions on a horizontal or vertical centre line of a cell are included.
    pub(super) is_on_centre_lines: bool,
}

impl LatticeShape {
    /// The shape that has every position at `spacing`.
    pub(super) fn new(spacing: i32) -> Self {
        Self { spacing, is_on_centre_lines: false }
    }
}

/// The counts from which the size of any lattice on a map follows, without building the lattice.
#[derive(Clone, Copy, Default)]
pub(super) struct FloorCounts {
    cell_count: u64,
    /// The number of pairs of adjacent floor cells.
    edge_count: u64,
    /// The number of 2 by 2 squares of floor cells.
    square_count: u64,
}

impl FloorCounts {
    pub(super) fn new(map: &Map) -> Self {
        let mut counts = Self::default();
        for cell in map.size().cells().filter(|&cell| map.is_floor(cell)) {
            let has_right_exit = map.exits(cell).contains(Direction::Right);
            let has_down_exit = map.exits(cell).contains(Direction::Down);
            counts.cell_count += 1;
            counts.edge_count += u64::from(has_right_exit) + u64::from(has_down_exit);
            if has_right_exit && has_down_exit && map.is_floor(cell.offset(1, 1)) {
                counts.square_count += 1;
            }
        }
        counts
    }

    pub(super) fn count_sites(self, shape: LatticeShape) -> u64 {
        let sites_per_edge = (CELL / shape.spacing - 1) as u64;
        let sites_per_square = if shape.is_on_centre_lines { 0 } else { sites_per_edge * sites_per_edge };
        self.cell_count + self.edge_count * sites_per_edge + self.square_count * sites_per_square
    }
}

/// The positions where a bot fits that are a multiple of the spacing from the centre of a cell.
pub(super) struct Lattice {
    spacing: i32,
    /// The position of each site.
    pub(super) positions: Vec<Point>,
    sites_by_position: FnvHashMap<Point, Site>,
    /// For each site, its neighbour in each of [`Direction::ALL`]. A blocked direction is a self-loop.
    pub(super) neighbours: Vec<[Site; 4]>,
}

impl Lattice {
    pub(super) fn new(map: &Map, shape: LatticeShape) -> Self {
        // Bit set operations are fastest when neighbours have nearby indices. Row-major order achieves that
        // in open space, and depth-first order in corridors.
        let row_major = Self::from_positions(shape.spacing, list_positions(map, shape));
        let depth_first = Self::from_positions(shape.spacing, row_major.list_positions_depth_first());
        std::cmp::min_by_key(row_major, depth_first, |lattice| {
            BitsetAdjacency::count_shifts(&lattice.neighbours)
        })
    }

    /// A bot that fits at two adjacent positions also fits between them, so walls need no further test.
    fn from_positions(spacing: i32, positions: Vec<Point>) -> Self {
        let sites_by_position: FnvHashMap<_, _> = positions.iter().copied().zip(0..).collect();
        let mut neighbours = Vec::with_capacity(positions.len());
        for (site, position) in (0..).zip(&positions) {
            neighbours.push(Direction::ALL.map(|direction| {
                sites_by_position.get(&position.moved(direction, spacing)).copied().unwrap_or(site)
            }));
        }
        Self { spacing, positions, sites_by_position, neighbours }
    }

    fn list_positions_depth_first(&self) -> Vec<Point> {
        let mut is_visited = vec![false; self.positions.len()];
        let mut positions = Vec::with_capacity(self.positions.len());
        let mut stack: Vec<_> = (0..self.positions.len() as Site).rev().collect();
        while let Some(site) = stack.pop() {
            let site = site as usize;
            if !is_visited[site] {
                is_visited[site] = true;
                positions.push(self.positions[site]);
                stack.extend(self.neighbours[site]);
            }
        }
        positions
    }

    /// The site at exactly `position`.
    pub(super) fn find_site(&self, position: Point) -> Option<Site> {
        self.sites_by_position.get(&position).copied()
    }

    /// The site nearest to `position`, or `None` if `position` is in a wall.
    pub(super) fn find_nearest_site(&self, position: Point) -> Option<Site> {
        let round = |coordinate: i32| self.round_down(coordinate + self.spacing / 2);
        self.find_site(Point::new(round(position.x), round(position.y)))
            .or_else(|| self.find_site(position.cell().centre()))
    }

    /// The points whose nearest site is at `position`, including those that are in walls.
    pub(super) fn iter_block_points(&self, position: Point) -> impl Iterator<Item = Point> {
        let offsets = -(self.spacing / 2)..self.spacing - self.spacing / 2;
        offsets
            .clone()
            .flat_map(move |dy| offsets.clone().map(move |dx| Point::new(position.x + dx, position.y + dy)))
    }

    /// A superset of the sites within `radius` points of `position` on both axes.
    pub(super) fn find_sites_near(&self, position: Point, radius: i32) -> impl Iterator<Item = Site> {
        let coordinates_near = move |coordinate: i32| {
            (self.round_down(coordinate - radius)..=coordinate + radius).step_by(self.spacing as usize)
        };
        coordinates_near(position.y).flat_map(move |y| {
            coordinates_near(position.x).filter_map(move |x| self.find_site(Point::new(x, y)))
        })
    }

    /// Rounds down to a multiple of the spacing from the centre of a cell.
    fn round_down(&self, coordinate: i32) -> i32 {
        (coordinate - CELL / 2).div_euclid(self.spacing) * self.spacing + CELL / 2
    }

    pub(super) fn byte_count(&self) -> usize {
        size_of_val(&self.positions[..])
            + size_of_val(&self.neighbours[..])
            + self.sites_by_position.capacity() * size_of::<(Point, Site)>()
    }
}

/// The positions of the lattice of `shape` on `map`, in row-major order.
fn list_positions(map: &Map, shape: LatticeShape) -> Vec<Point> {
    let mut positions = Vec::new();
    for cell in map.size().cells().filter(|&cell| map.is_floor(cell)) {
        let centre = cell.centre();
        for dy in (0..CELL).step_by(shape.spacing as usize) {
            for dx in (0..CELL).step_by(shape.spacing as usize) {
                let position = Point::new(centre.x + dx, centre.y + dy);
                let is_in_shape = !shape.is_on_centre_lines || dx == 0 || dy == 0;
                if is_in_shape && map.fits(position) {
                    positions.push(position);
                }
            }
        }
    }
    positions.sort_by_key(|position| (position.y, position.x));
    positions
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::Generator;

    #[test]
    fn count_sites_matches_the_built_lattice() {
        for generator in Generator::ALL {
            let map = generator.generate("9x7".parse().unwrap(), 1);
            for spacing in [2, 3, 4, 6, CELL] {
                for is_on_centre_lines in [false, true] {
                    let shape = LatticeShape { spacing, is_on_centre_lines };
                    let expected = Lattice::new(&map, shape).positions.len() as u64;
                    assert_eq!(FloorCounts::new(&map).count_sites(shape), expected, "{generator}, {shape:?}");
                }
            }
        }
    }

    #[test]
    fn neighbours_are_the_open_directions() {
        for generator in Generator::ALL {
            let map = generator.generate("9x7".parse().unwrap(), 1);
            for spacing in [1, 4, 6, CELL] {
                let lattice = Lattice::new(&map, LatticeShape::new(spacing));
                for (site, &position) in lattice.positions.iter().enumerate() {
                    for (direction, neighbour) in Direction::ALL.into_iter().zip(lattice.neighbours[site]) {
                        assert_eq!(neighbour as usize != site, map.open(position).contains(direction));
                    }
                }
            }
        }
    }
}
