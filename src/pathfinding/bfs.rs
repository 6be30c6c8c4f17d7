//! The distance field: a multi-source breadth-first search (BFS) that can be paused and resumed.
//!
//! A source can be between the centres of cells, so distances are not multiples of a step. The search
//! still needs no priority queue. *Level* `n` is the cells whose distance is `n` steps plus a fraction of
//! a step. A step always leads into the next level, so the cells of a level can be expanded in any order,
//! and their distances are final when the level begins.

use std::cmp::Reverse;

use super::packed_distance::{
    BLOCKED, PackedDistance, UNVISITED, pack_distance, unpack_distance, unpack_level,
};
use crate::map::{CELL, Cell, Direction, Directions, Grid, Map, Point};

/// The distance of a cell that a [`Field`] has not reached.
pub const UNREACHED: u32 = u32::MAX;

/// A cell that a BFS has reached.
#[derive(Clone, Copy, Debug)]
pub struct Reached {
    /// The cell.
    pub cell: Cell,
    /// The path distance from the nearest source to the centre of `cell`, in points.
    pub distance: u32,
    /// The index of the nearest source, in the order that the sources were given.
    pub source: u32,
}

/// The action that a BFS visitor returns for a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visit {
    /// Expands the cell: queues its neighbours.
    Spread,
    /// Treats the cell as a wall.
    Avoid,
    /// Pauses the search. The next call resumes at this cell.
    Pause,
}

/// A BFS distance field: the path distance, in points, from the nearest source to the centre of each cell.
///
/// [`start`](Field::start) sets the sources. [`finish`](Field::finish), [`reach`](Field::reach) and
/// [`flood`](Field::flood) then run the search as far as it is needed. Reuse one field for many searches:
/// it keeps its buffers, so a search costs time in proportion to the cells that it visits.
///
/// ```
/// use chaselab::prelude::*;
///
/// let map = Map::empty("5x5".parse().unwrap());
/// let mut field = Field::default();
/// field.start(&map, [Cell::new(0, 0).centre()]);
/// field.finish(&map);
/// assert_eq!(field.at(Cell::new(2, 1)), 3 * 12);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Field {
    pub(super) distances: Grid<PackedDistance>,
    /// The index of each reached cell's nearest source, by flat index. Valid only if `tracks_sources`.
    source_indices: Vec<u32>,
    pub(super) tracks_sources: bool,
    /// `queue[..tail]` is the flat indices of the reached cells, level by level. The rest is spare capacity.
    queue: Vec<u32>,
    tail: usize,
    /// `queue[head..level_end]` is the frontier: the cells of `level` that are not expanded yet.
    head: usize,
    level_end: usize,
    level: u32,
    /// The starting cells whose level has not begun, in descending order of level.
    seeds: Vec<Seed>,
    /// The distances by flat index if they came from the all-pairs table, and otherwise empty. With the
    /// table, `queue` is in row-major order.
    pub(super) table_distances: Vec<i16>,
}

/// A cell at which the search starts.
#[derive(Clone, Copy, Debug)]
struct Seed {
    distance: PackedDistance,
    cell_index: u32,
    source_index: u32,
}

impl Field {
    /// The maximum memory that a field uses per cell of the map.
    pub const BYTES_PER_CELL: usize = 16;

    /// Clears the field, and starts a search on `map` from bots at the positions `sources`.
    #[inline]
    pub fn start(&mut self, map: &Map, sources: impl IntoIterator<Item = Point>) {
        self.clear(map);
        for (source_index, position) in (0..).zip(sources) {
            for cell in position.covered() {
                self.add_seed(cell, position.manhattan(cell.centre()), source_index);
            }
        }
        self.sort_seeds();
    }

    /// Clears the field, and starts a search on `map`. Each of `sources` is a floor cell and its initial
    /// distance in points.
    pub fn start_at(&mut self, map: &Map, sources: impl IntoIterator<Item = (Cell, u32)>) {
        self.clear(map);
        for (source_index, (cell, distance)) in (0..).zip(sources) {
            self.add_seed(cell, distance, source_index);
        }
        self.sort_seeds();
    }

    /// Makes the search treat `cell` as a wall. Call it after starting the search, and before running it.
    #[inline]
    pub fn avoid(&mut self, cell: Cell) {
        if !self.distances.size().contains(cell) {
            return;
        }
        self.distances[cell] = BLOCKED;
        // The cell is queued so that `clear` resets it, but it is never part of the frontier.
        self.reserve_queue(1);
        self.queue[self.tail] = self.distances.to_index(cell) as u32;
        self.tail += 1;
        self.clear_frontier();
    }

    /// Runs the BFS on `map`, which must be the map that it was started on. It calls `visit` for each cell,
    /// level by level, until `visit` returns [`Visit::Pause`] or no cell is left.
    ///
    /// This search stops at the first cell in column 3:
    ///
    /// ```
    /// use chaselab::prelude::*;
    ///
    /// let map = Map::empty("9x9".parse().unwrap());
    /// let mut field = Field::default();
    /// field.start(&map, [Cell::new(0, 4).centre()]);
    ///
    /// let mut nearest = None;
    /// field.flood(&map, |reached| {
    ///     if reached.cell.x < 3 {
    ///         return Visit::Spread;
    ///     }
    ///     nearest = Some(reached.cell);
    ///     Visit::Pause
    /// });
    /// assert_eq!(nearest, Some(Cell::new(3, 4)));
    /// assert_eq!(field.at(Cell::new(8, 8)), UNREACHED);
    /// ```
    #[inline]
    pub fn flood(&mut self, map: &Map, mut visit: impl FnMut(Reached) -> Visit) {
        while self.advance_level(map, &mut visit) {}
    }

    /// Runs the BFS on `map` until every reachable cell has its distance.
    pub fn finish(&mut self, map: &Map) {
        while self.advance_level(map, &mut |_| Visit::Spread) {}
    }

    /// Runs the BFS on `map` until the distance of `cell` is final, and returns that distance.
    #[inline]
    pub fn reach(&mut self, map: &Map, cell: Cell) -> u32 {
        if !self.distances.size().contains(cell) {
            return UNREACHED;
        }
        let cell_index = self.distances.to_index(cell);
        while unpack_level(self.distances.values[cell_index]) > self.level {
            if !self.advance_level(map, &mut |_| Visit::Spread) {
                break;
            }
        }
        self.get_distance_unchecked(cell)
    }

    /// The distance of `cell` in points, or [`UNREACHED`], which is also the distance outside the map.
    #[inline]
    pub fn at(&self, cell: Cell) -> u32 {
        self.distances.get(cell).map_or(UNREACHED, |&packed| unpack_distance(packed))
    }

    /// As [`Field::at`], without the bounds test, for a `cell` that is in the map or adjacent to it.
    #[inline(always)]
    pub(super) fn get_distance_unchecked(&self, cell: Cell) -> u32 {
        unpack_distance(self.distances[cell])
    }

    /// The cells that the search has reached, level by level.
    #[inline]
    pub fn reached(&self) -> impl DoubleEndedIterator<Item = Reached> + Clone {
        let queued =
            self.queue[..self.tail].iter().map(|&cell_index| self.describe_cell(cell_index as usize));
        queued.filter(|reached| reached.distance != UNREACHED)
    }

    /// The coordinates, distance and nearest source of the cell at the flat `cell_index`.
    #[inline(always)]
    pub(super) fn describe_cell(&self, cell_index: usize) -> Reached {
        let source = match self.source_indices.get(cell_index) {
            Some(&source_index) if self.tracks_sources => source_index,
            _ => 0,
        };
        let distance = unpack_distance(self.distances.values[cell_index]);
        Reached { cell: self.distances.to_cell(cell_index), distance, source }
    }

    /// Resets the field to a finished search that reached `cell_indices`. The caller must then overwrite
    /// every value of `distances`.
    pub(super) fn reset_as_finished(&mut self, map: &Map, cell_indices: &[u32]) {
        // With an empty queue, `clear` skips resetting the distances.
        self.tail = 0;
        self.clear(map);
        self.reserve_queue(cell_indices.len());
        self.queue[..cell_indices.len()].copy_from_slice(cell_indices);
        self.tail = cell_indices.len();
        self.clear_frontier();
    }

    /// Resets the field for `map`. After a small search, it resets only the cells in the queue.
    #[inline]
    fn clear(&mut self, map: &Map) {
        if self.distances.size() != map.size() {
            self.distances = Grid::new(map.size());
        } else if self.tail > map.size().area() / 16 {
            self.distances.values.fill(UNVISITED);
        } else {
            for &cell_index in &self.queue[..self.tail] {
                self.distances.values[cell_index as usize] = UNVISITED;
            }
        }
        self.table_distances.clear();
        self.seeds.clear();
        self.tracks_sources = false;
        self.level = 0;
        self.tail = 0;
        self.clear_frontier();
    }

    /// Marks every queued cell as expanded.
    #[inline(always)]
    fn clear_frontier(&mut self) {
        self.head = self.tail;
        self.level_end = self.tail;
    }

    /// Ensures space for `additional` cells after `tail`, so that the inner loop needs no capacity check
    /// and can keep the queue's length in a register.
    #[inline(always)]
    fn reserve_queue(&mut self, additional: usize) {
        if self.queue.len() < self.tail + additional {
            std::hint::cold_path();
            self.queue.resize(self.tail + additional + 256, 0);
        }
    }

    #[inline]
    fn add_seed(&mut self, cell: Cell, distance: u32, source_index: u32) {
        self.tracks_sources = source_index > 0;
        if self.distances.size().contains(cell) {
            let cell_index = self.distances.to_index(cell) as u32;
            self.seeds.push(Seed { distance: pack_distance(distance), cell_index, source_index });
        }
    }

    #[inline]
    fn sort_seeds(&mut self) {
        // A stable sort, so that ties between sources break identically on every platform.
        self.seeds.sort_by_key(|seed| Reverse(unpack_level(seed.distance)));
    }

    /// Expands the frontier and begins the next level. Returns false if the search is paused or finished.
    #[inline(always)]
    fn advance_level(&mut self, map: &Map, visit: &mut impl FnMut(Reached) -> Visit) -> bool {
        self.expand_frontier(map, visit) && self.begin_next_level()
    }

    /// Makes the next non-empty level the frontier, and queues its seeds. Returns false if there is none.
    #[inline(always)]
    fn begin_next_level(&mut self) -> bool {
        if self.head < self.tail {
            self.level += 1;
        } else if let Some(seed) = self.seeds.last() {
            self.level = unpack_level(seed.distance);
        } else {
            return false;
        }
        while let Some(seed) = self.seeds.pop_if(|seed| unpack_level(seed.distance) <= self.level) {
            self.enqueue_seed(seed);
        }
        self.level_end = self.tail;
        true
    }

    #[inline(always)]
    fn enqueue_seed(&mut self, seed: Seed) {
        self.reserve_queue(1);
        let cell_index = seed.cell_index as usize;
        let distances = &mut self.distances.values;
        let is_improved =
            relax_cell(distances, &mut self.queue, &mut self.tail, cell_index, seed.distance, true);
        if is_improved && self.tracks_sources {
            if self.source_indices.len() != distances.len() {
                self.source_indices = vec![0; distances.len()];
            }
            self.source_indices[cell_index] = seed.source_index;
        }
    }

    /// Visits each cell of the frontier, and relaxes its neighbours. Returns false if `visit` paused.
    /// This is the hottest loop in the program.
    #[inline(always)]
    fn expand_frontier(&mut self, map: &Map, visit: &mut impl FnMut(Reached) -> Visit) -> bool {
        self.reserve_queue(4 * (self.level_end - self.head));
        let tiles = &map.tiles.values[..];
        let stride = map.tiles.stride();
        // Slices of equal length share one bounds check.
        let distances = &mut self.distances.values[..tiles.len()];
        let source_indices = if self.tracks_sources { &mut self.source_indices[..] } else { &mut [] };
        let (queued, spare) = self.queue.split_at_mut(self.tail);

        let mut added_count = 0;
        let mut paused_at = None;
        for (&cell_index, queue_index) in queued[self.head..self.level_end].iter().zip(self.head..) {
            let cell_index = cell_index as usize;
            let distance = distances[cell_index];
            let source = source_indices.get(cell_index).copied().unwrap_or(0);
            let cell = map.tiles.to_cell(cell_index);
            match visit(Reached { cell, distance: unpack_distance(distance), source }) {
                Visit::Spread => {
                    let exits = Directions::from_bits(tiles[cell_index]);
                    let neighbours =
                        [cell_index - 1, cell_index + 1, cell_index - stride, cell_index + stride];
                    for direction in Direction::ALL {
                        let neighbour = neighbours[direction as usize];
                        let is_floor = exits.contains(direction);
                        if relax_cell(
                            distances,
                            spare,
                            &mut added_count,
                            neighbour,
                            distance + CELL,
                            is_floor,
                        ) && let Some(neighbour_source) = source_indices.get_mut(neighbour)
                        {
                            *neighbour_source = source;
                        }
                    }
                }
                Visit::Avoid => distances[cell_index] = BLOCKED,
                Visit::Pause => {
                    paused_at = Some(queue_index);
                    break;
                }
            }
        }
        self.head = paused_at.unwrap_or(self.level_end);
        self.tail += added_count;
        paused_at.is_none()
    }
}

/// Sets the distance of the floor cell `cell_index` to `distance` if that is an improvement, and appends the
/// cell to `queue` on its first visit. Returns whether the distance improved.
#[inline(always)]
fn relax_cell(
    distances: &mut [PackedDistance],
    queue: &mut [u32],
    queue_length: &mut usize,
    cell_index: usize,
    distance: PackedDistance,
    is_floor: bool,
) -> bool {
    let previous = distances[cell_index];
    let is_improved = distance < previous && is_floor;
    if is_improved {
        distances[cell_index] = distance;
        // A branch-free push: the slot is always written, and kept only on the first visit.
        queue[*queue_length] = cell_index as u32;
        *queue_length += usize::from(previous == UNVISITED);
    }
    is_improved
}
