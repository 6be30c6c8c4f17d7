//! Read-only queries on a BFS distance field: distances at points, gradient descent, and local maxima.

use super::{
    Field, Reached, UNREACHED,
    all_pairs::NO_PATH,
    packed_distance::{BLOCKED, PackedDistance, filter_cells, pack_distance, unpack_distance_plus_one},
};
use crate::map::{CELL, Cell, Direction, Directions, Map, Point};

impl Field {
    /// The distance of a bot at `position`, via the centre of a cell that it covers, or [`UNREACHED`].
    #[inline]
    pub fn at_point(&self, position: Point) -> u32 {
        if !self.distances.size().contains(position.cell()) {
            return UNREACHED;
        }
        // Reading all four corners, duplicates included, is faster than branching on the cell count.
        let (min, max) = position.corners();
        let distance_via = |x, y| self.compute_distance_via(Cell::new(x, y), position);
        let via_top = distance_via(min.x, min.y).min(distance_via(max.x, min.y));
        let via_bottom = distance_via(min.x, max.y).min(distance_via(max.x, max.y));
        via_top.min(via_bottom)
    }

    /// The covered cell through which a bot at `position` is nearest to a source. Its `distance` is that
    /// of `position`, not of the cell's centre.
    #[inline]
    pub fn nearest(&self, position: Point) -> Option<Reached> {
        let distance = self.at_point(position);
        if distance == UNREACHED {
            return None;
        }
        let cell = position.covered().find(|&cell| self.compute_distance_via(cell, position) == distance)?;
        Some(Reached { distance, ..self.describe_cell(self.distances.to_index(cell)) })
    }

    /// Gradient descent: the open directions that reduce the distance of a bot at `position`.
    #[inline]
    pub fn downhill(&self, map: &Map, position: Point) -> Directions {
        let distance = self.at_point(position);
        if distance == UNREACHED {
            return Directions::NONE;
        }
        let mut directions = Directions::NONE;
        for cell in position.covered() {
            if self.compute_distance_via(cell, position) != distance {
                continue;
            }
            // Move toward the centre of `cell` or, once aligned with it, toward a nearer neighbour.
            for direction in Direction::ALL {
                let gap_to_centre = position.gap(direction, cell.centre());
                let is_neighbour_nearer =
                    self.get_distance_unchecked(cell.neighbour(direction)).saturating_add(CELL as u32)
                        <= self.get_distance_unchecked(cell);
                directions
                    .insert_if(direction, (gap_to_centre > 0) | (gap_to_centre == 0) & is_neighbour_nearer);
            }
        }
        directions & map.open(position)
    }

    /// A shortest path from `from` to a source, both ends included. On a tie it continues straight.
    pub fn walk(&self, map: &Map, from: Cell) -> impl Iterator<Item = Cell> {
        let start = (self.at(from) != UNREACHED).then_some((from, Direction::Left));
        let steps = std::iter::successors(start, move |&(cell, heading)| {
            let next_distance = self.get_distance_unchecked(cell).checked_sub(CELL as u32)?;
            let candidates = map
                .exits(cell)
                .filter(|direction| self.get_distance_unchecked(cell.neighbour(direction)) == next_distance);
            let direction = candidates.prefer(heading)?;
            Some((cell.neighbour(direction), direction))
        });
        steps.map(|(cell, _)| cell)
    }

    /// The direction of the reached `cell`'s BFS predecessor: its first neighbour that is one step nearer.
    #[inline]
    pub fn step_back(&self, cell: Cell) -> Option<Direction> {
        let predecessor = self.distances.get(cell)?.checked_sub(CELL).filter(|&packed| packed != BLOCKED)?;
        Direction::ALL.into_iter().find(|&direction| self.distances[cell.neighbour(direction)] == predecessor)
    }

    /// The reached cells whose distance is less than `step_count` cells.
    pub fn within(&self, step_count: u32) -> impl Iterator<Item = Cell> {
        let limit = pack_distance(step_count.saturating_mul(CELL as u32));
        // After a BFS these cells are a prefix of the queue. After a table lookup they need a scan.
        // Exactly one of the two iterators exists, and chaining them gives both cases one type.
        let (queued_cells, scanned_cells) = if self.table_distances.is_empty() {
            let cells = self.reached().map(|reached| reached.cell);
            (Some(cells.take_while(move |&cell| self.distances[cell] < limit)), None)
        } else {
            let is_within = move |packed, _| (unpack_distance_plus_one(packed) > 0) & (packed < limit);
            (None, Some(filter_cells(&self.distances, is_within).map(|index| self.distances.to_cell(index))))
        };
        scanned_cells.into_iter().flatten().chain(queued_cells.into_iter().flatten())
    }

    /// An upper bound on the distance of any reached cell. It exceeds the maximum by less than two cells.
    pub fn bound(&self) -> u32 {
        let table_distances =
            self.table_distances.iter().map(|&distance| if distance < NO_PATH { distance } else { 0 });
        match table_distances.max() {
            Some(max_distance) => max_distance as u32,
            None => self.reached().next_back().map_or(0, |last| last.distance + CELL as u32),
        }
    }

    /// The local maxima: the reached cells with no neighbour at a greater distance, in row-major order.
    pub fn peaks(&self) -> impl Iterator<Item = Reached> {
        filter_cells(&self.distances, is_local_maximum).map(|index| self.describe_cell(index))
    }

    /// The distance of `position` on a path through the centre of `cell`.
    #[inline(always)]
    fn compute_distance_via(&self, cell: Cell, position: Point) -> u32 {
        self.get_distance_unchecked(cell).saturating_add(position.manhattan(cell.centre()))
    }
}

/// Has no branches, so that [`filter_cells`] is vectorized.
#[inline(always)]
fn is_local_maximum(centre: PackedDistance, neighbours: [PackedDistance; 4]) -> bool {
    let centre = unpack_distance_plus_one(centre);
    let mut is_maximum = centre > 0;
    for neighbour in neighbours {
        is_maximum &= unpack_distance_plus_one(neighbour) <= centre;
    }
    is_maximum
}
