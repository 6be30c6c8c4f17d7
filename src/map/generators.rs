//! Seeded procedural map generators. The floor of every generated map is connected.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use strum::{Display, EnumMessage, VariantArray};

use super::{Cell, Direction, Directions, Grid, Map, Size};

type GeneratorRng = Xoshiro256PlusPlus;

// The variants' doc comments are shown in `--help` and as tooltips.
/// An algorithm that generates a map from a size and a seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumMessage, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Generator {
    /// An empty room
    Empty,
    /// A hall with pillars to run round
    Pillars,
    /// A perfect maze: one route between any two cells
    Maze,
    /// A maze with loops
    Loops,
    /// Rooms and doors
    Rooms,
    /// Caves
    Caves,
    /// Open ground with 3% of it wall
    Rubble,
}

impl Generator {
    /// Every generator.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Generates a map of `size`. The same `size` and `seed` always give the same map.
    pub fn generate(self, size: Size, seed: u64) -> Map {
        let rng = &mut GeneratorRng::seed_from_u64(seed);
        let is_floor = match self {
            Self::Empty => return Map::empty(size),
            Self::Pillars => generate_pillars(size, rng),
            Self::Maze => generate_maze(size, rng),
            Self::Loops => generate_braided_maze(size, rng),
            Self::Rooms => generate_rooms(size, rng),
            Self::Caves => generate_caves(size, rng),
            Self::Rubble => Grid::from_fn(size, |_| !rng.random_ratio(3, 100)),
        };
        keep_largest_region(&is_floor)
    }
}

/// A map whose floor is the largest connected component of `is_floor`.
fn keep_largest_region(is_floor: &Grid<bool>) -> Map {
    let size = is_floor.size();
    let mut is_in_largest_region = Grid::new(size);
    for cell in Map::from_fn(size, |cell| is_floor[cell]).regions().largest() {
        is_in_largest_region[cell] = true;
    }
    let map = Map::from_fn(size, |cell| is_in_largest_region[cell]);
    // Smoothing can leave a small cave map with no floor.
    if map.floor_cells() == 0 { Map::empty(size) } else { map }
}

/// Puts a pillar of up to 2×2 cells in each 4×4 block, with probability 5/6. Pillars never touch.
fn generate_pillars(size: Size, rng: &mut GeneratorRng) -> Grid<bool> {
    let mut is_floor = Grid::from_fn(size, |_| true);
    for block_origin in size.cells().filter(|cell| cell.x % 4 == 1 && cell.y % 4 == 1) {
        let x_extent = rng.random_range(0..2);
        let y_extent = rng.random_range(0..2);
        let top_left =
            block_origin.offset(rng.random_range(0..3 - x_extent), rng.random_range(0..3 - y_extent));
        let bottom_right = top_left.offset(x_extent, y_extent);
        if rng.random_ratio(5, 6) && size.contains(bottom_right.offset(1, 1)) {
            for cell in top_left.rectangle(bottom_right) {
                is_floor[cell] = false;
            }
        }
    }
    is_floor
}

/// Carves a perfect maze by randomized depth-first search over the cells whose coordinates are both even.
fn generate_maze(size: Size, rng: &mut GeneratorRng) -> Grid<bool> {
    let mut is_floor = Grid::new(size);
    let mut stack = vec![Cell::new(0, 0)];
    while let Some(&cell) = stack.last() {
        is_floor[cell] = true;
        let next_node = |direction: Direction| cell.neighbour(direction).neighbour(direction);
        let unvisited =
            Directions::ALL.filter(|direction| is_floor.get(next_node(direction)) == Some(&false));
        if let Some(direction) = unvisited.choose(rng) {
            is_floor[cell.neighbour(direction)] = true;
            stack.push(next_node(direction));
        } else {
            stack.pop();
        }
    }
    is_floor
}

/// Carves a perfect maze, then removes a fifth of the walls between its corridors. Many dead ends remain.
fn generate_braided_maze(size: Size, rng: &mut GeneratorRng) -> Grid<bool> {
    let mut is_floor = generate_maze(size, rng);
    let is_between_nodes =
        |cell: Cell| (cell.x + cell.y) % 2 == 1 && size.contains(cell.offset(cell.x % 2, cell.y % 2));
    let mut walls: Vec<_> = size.cells().filter(|&cell| is_between_nodes(cell) && !is_floor[cell]).collect();
    for _ in 0..walls.len().div_ceil(5) {
        let wall_index = rng.random_range(0..walls.len() as u32) as usize;
        is_floor[walls.swap_remove(wall_index)] = true;
    }
    is_floor
}

/// Splits the map into rooms by recursive division. Walls have odd coordinates and doors even ones, so
/// that no later wall blocks a door.
fn generate_rooms(size: Size, rng: &mut GeneratorRng) -> Grid<bool> {
    const MAX_ROOM_SIDE: i32 = 8;
    let mut is_floor = Grid::from_fn(size, |_| true);
    // The inclusive minimum and maximum corners of each room, indexed by axis.
    let mut pending_rooms = vec![([0, 0], [size.width() - 1, size.height() - 1])];
    while let Some((min, max)) = pending_rooms.pop() {
        let is_tall = max[1] - min[1] > max[0] - min[0];
        let (split_axis, wall_axis) = if is_tall { (1, 0) } else { (0, 1) };
        let split_extent = max[split_axis] - min[split_axis];
        let wall_extent = max[wall_axis] - min[wall_axis];
        if split_extent < MAX_ROOM_SIDE {
            continue;
        }

        let split = min[split_axis] + 3 + 2 * rng.random_range(0..=(split_extent - 6) / 2);
        let wall_cell = |offset: i32| {
            let coordinate = min[wall_axis] + offset;
            if is_tall { Cell::new(coordinate, split) } else { Cell::new(split, coordinate) }
        };
        for offset in 0..=wall_extent {
            is_floor[wall_cell(offset)] = false;
        }
        let door_count = 1 + (wall_extent + 2) / MAX_ROOM_SIDE;
        for _ in 0..door_count {
            is_floor[wall_cell(2 * rng.random_range(0..=wall_extent / 2))] = true;
        }

        let mut first_max = max;
        first_max[split_axis] = split - 1;
        let mut second_min = min;
        second_min[split_axis] = split + 1;
        pending_rooms.extend([(min, first_max), (second_min, max)]);
    }
    is_floor
}

/// Smooths random noise with a cellular automaton: each cell takes the majority value of its 3×3 block.
fn generate_caves(size: Size, rng: &mut GeneratorRng) -> Grid<bool> {
    const SMOOTHING_PASS_COUNT: usize = 3;
    let mut is_floor = Grid::from_fn(size, |_| rng.random_ratio(59, 100));
    for _ in 0..SMOOTHING_PASS_COUNT {
        is_floor = Grid::from_fn(size, |cell| {
            let mut floor_count = 0;
            for dy in [-1, 0, 1] {
                for dx in [-1, 0, 1] {
                    floor_count += u8::from(is_floor[cell.offset(dx, dy)]);
                }
            }
            floor_count >= 5
        });
    }
    is_floor
}
