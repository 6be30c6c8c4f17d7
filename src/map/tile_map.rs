//! The map: which cells are floor, and the collision of a bot with the walls.

use std::sync::{Arc, OnceLock};

use super::{CELL, Cell, Direction, Directions, Grid, MAX_SIDE, Point, Regions, Size, path_cache::PathCache};

// A tile is a byte of flags, and 0 for a wall. A floor tile has `FLOOR`, and a flag for each of seven
// neighbours that is floor too. The low four bits are laid out as in `Directions`.
const WALL: u8 = 0;
const LEFT: u8 = 1 << Direction::Left as u8;
const RIGHT: u8 = 1 << Direction::Right as u8;
const UP: u8 = 1 << Direction::Up as u8;
const DOWN: u8 = 1 << Direction::Down as u8;
const FLOOR: u8 = 1 << 4;
const UP_RIGHT: u8 = 1 << 5;
const DOWN_RIGHT: u8 = 1 << 6;
const DOWN_LEFT: u8 = 1 << 7;

/// Each neighbour flag, with the offset of that neighbour.
const NEIGHBOUR_FLAGS: [(u8, (i32, i32)); 7] = [
    (LEFT, (-1, 0)),
    (RIGHT, (1, 0)),
    (UP, (0, -1)),
    (DOWN, (0, 1)),
    (UP_RIGHT, (1, -1)),
    (DOWN_RIGHT, (1, 1)),
    (DOWN_LEFT, (-1, 1)),
];

/// [`compute_collision_flags`] for every tile, so that a collision test is one tile read and one lookup.
static COLLISION_FLAGS: [[u8; 4]; 256] = {
    let mut table = [[0; 4]; 256];
    let mut tile = 0;
    while tile < table.len() {
        table[tile] = compute_collision_flags(tile as u8);
        tile += 1;
    }
    table
};

/// A rectangle of cells, each wall or floor. Every cell outside the rectangle is wall.
#[derive(Clone, Debug)]
pub struct Map {
    pub(crate) tiles: Grid<u8>,
    floor_cell_count: usize,
    regions: OnceLock<Arc<Regions>>,
    pub(crate) path_cache: PathCache,
}

impl Map {
    /// A map with floor wherever `is_floor` returns true. It calls `is_floor` in row-major order.
    pub fn from_fn(size: Size, mut is_floor: impl FnMut(Cell) -> bool) -> Self {
        let mut tiles = Grid::from_fn(size, |cell| if is_floor(cell) { FLOOR } else { WALL });
        for y in 0..size.height() {
            for x in 0..size.width() {
                update_neighbour_flags(&mut tiles, Cell::new(x, y));
            }
        }
        let floor_cell_count = tiles.values.iter().filter(|&&tile| tile != WALL).count();
        Self { tiles, floor_cell_count, regions: OnceLock::new(), path_cache: PathCache::default() }
    }

    /// A map with no walls.
    pub fn empty(size: Size) -> Self {
        Self::from_fn(size, |_| true)
    }

    /// The width and height.
    #[inline]
    pub fn size(&self) -> Size {
        self.tiles.size()
    }

    /// The number of floor cells.
    pub fn floor_cells(&self) -> usize {
        self.floor_cell_count
    }

    /// Whether `cell` is floor. It is false for a cell that is out of bounds.
    #[inline]
    pub fn is_floor(&self, cell: Cell) -> bool {
        self.tiles.get(cell).is_some_and(|&tile| tile != WALL)
    }

    /// Makes `cell` floor or wall, and clears the map's caches. A cell that is out of bounds is ignored.
    pub fn set_floor(&mut self, cell: Cell, is_floor: bool) {
        if !self.size().contains(cell) || self.is_floor(cell) == is_floor {
            return;
        }
        if is_floor {
            self.tiles[cell] = FLOOR;
            self.floor_cell_count += 1;
        } else {
            self.tiles[cell] = WALL;
            self.floor_cell_count -= 1;
        }
        for affected_cell in cell.block(1) {
            if self.is_floor(affected_cell) {
                update_neighbour_flags(&mut self.tiles, affected_cell);
            }
        }
        self.regions = OnceLock::new();
        self.path_cache = PathCache::default();
    }

    /// The directions in which the floor cell `cell` has a floor neighbour. Empty for any other cell.
    #[inline]
    pub fn exits(&self, cell: Cell) -> Directions {
        self.tiles.get(cell).map_or(Directions::NONE, |&tile| Directions::from_bits(tile))
    }

    /// The floor cells adjacent to the floor cell `cell`.
    #[inline]
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> + Clone + use<> {
        self.exits(cell).iter().map(move |direction| cell.neighbour(direction))
    }

    /// Whether a bot at `position` overlaps no wall.
    #[inline]
    pub fn fits(&self, position: Point) -> bool {
        self.get_collision_flags(position) != 0
    }

    /// The directions in which a bot at `position` can move by one point. Empty if the bot overlaps a wall.
    #[inline(always)]
    pub fn open(&self, position: Point) -> Directions {
        Directions::from_bits(self.get_collision_flags(position))
    }

    /// The entry of [`COLLISION_FLAGS`] for a bot at `position`.
    #[inline(always)]
    fn get_collision_flags(&self, position: Point) -> u8 {
        // A negative edge wraps to a large value, which the bounds tests below reject.
        let left_edge = position.x.wrapping_sub(CELL / 2) as u32;
        let top_edge = position.y.wrapping_sub(CELL / 2) as u32;
        let column = (left_edge / CELL as u32) as usize;
        let row = (top_edge / CELL as u32) as usize;
        let covers_two_columns = !left_edge.is_multiple_of(CELL as u32);
        let covers_two_rows = !top_edge.is_multiple_of(CELL as u32);
        let footprint_index = usize::from(covers_two_columns) + 2 * usize::from(covers_two_rows);

        let stride = self.tiles.stride();
        match self.tiles.values.get((row + 1) * stride + column + 1) {
            Some(&tile) if column < stride => COLLISION_FLAGS[usize::from(tile)][footprint_index],
            _ => 0,
        }
    }

    /// The open directions that reduce the straight-line distance from `position` to the centre of `cell`.
    #[inline]
    pub fn straight_toward(&self, position: Point, cell: Cell) -> Directions {
        self.open(position).filter(|direction| position.gap(direction, cell.centre()) > 0)
    }

    /// Whether bots at `from` and `to` cover the same columns, or the same rows, with only floor between
    /// them. Their shortest path distance is then their Manhattan distance.
    #[inline]
    pub(crate) fn is_bounding_box_clear(&self, from: Point, to: Point) -> bool {
        let (from_min, from_max) = from.corners();
        let (to_min, to_max) = to.corners();
        let has_same_columns = from_min.x == to_min.x && from_max.x == to_max.x;
        let has_same_rows = from_min.y == to_min.y && from_max.y == to_max.y;
        (has_same_columns || has_same_rows)
            && from_min.rectangle(to_max).chain(from_max.rectangle(to_min)).all(|cell| self.is_floor(cell))
    }

    /// The floor cell nearest to `cell` by Manhattan distance, ignoring walls.
    pub fn floor_near(&self, cell: Cell) -> Option<Cell> {
        if self.floor_cell_count == 0 {
            return None;
        }
        for distance in 0..2 * MAX_SIDE {
            for dx in -distance..=distance {
                let dy = distance - dx.abs();
                for candidate in [cell.offset(dx, -dy), cell.offset(dx, dy)] {
                    if self.is_floor(candidate) {
                        return Some(candidate);
                    }
                }
            }
        }
        None
    }

    /// The connected components of the floor, computed on first use.
    pub fn regions(&self) -> &Regions {
        self.regions.get_or_init(|| Arc::new(Regions::from_tiles(&self.tiles)))
    }

    /// The rows of tiles from top to bottom. A wall is 0, and floor is any other value.
    pub(crate) fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.tiles.rows()
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.tiles == other.tiles
    }
}

impl Eq for Map {}

/// Recomputes the neighbour flags of `cell`. A wall stays [`WALL`].
#[inline]
fn update_neighbour_flags(tiles: &mut Grid<u8>, cell: Cell) {
    let mut flags = FLOOR;
    for (flag, (dx, dy)) in NEIGHBOUR_FLAGS {
        flags |= if tiles[cell.offset(dx, dy)] == WALL { 0 } else { flag };
    }
    tiles[cell] = if tiles[cell] == WALL { WALL } else { flags };
}

/// The collision flags of a bot whose top left corner is on `tile`: [`FLOOR`] and the open directions, or 0
/// if the bot overlaps a wall. There is an entry for each footprint: 1×1, 2×1, 1×2 and 2×2 cells.
const fn compute_collision_flags(tile: u8) -> [u8; 4] {
    /// `flags` if `tile` has all of `required`, and otherwise 0.
    const fn select_flags(tile: u8, required: u8, flags: u8) -> u8 {
        if tile & required == required { flags } else { 0 }
    }

    // A bot that covers two columns can always move horizontally, and one that covers two rows vertically.
    let wide_directions =
        LEFT | RIGHT | select_flags(tile, UP | UP_RIGHT, UP) | select_flags(tile, DOWN | DOWN_RIGHT, DOWN);
    let tall_directions = UP
        | DOWN
        | select_flags(tile, LEFT | DOWN_LEFT, LEFT)
        | select_flags(tile, RIGHT | DOWN_RIGHT, RIGHT);
    let all_directions = LEFT | RIGHT | UP | DOWN;
    [
        tile & (FLOOR | all_directions),
        select_flags(tile, RIGHT, FLOOR | wide_directions),
        select_flags(tile, DOWN, FLOOR | tall_directions),
        select_flags(tile, RIGHT | DOWN | DOWN_RIGHT, FLOOR | all_directions),
    ]
}
