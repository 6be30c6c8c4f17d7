//! The cost field: Dijkstra's algorithm with a bucket queue (Dial's algorithm).

use crate::map::{Cell, Direction, Directions, Grid, Map};

/// Exceeds the cost of any goal or step, so that the buckets can form a ring.
const BUCKET_COUNT: usize = 2 << u8::BITS;

/// A cost field, or Dijkstra map: the cost of the cheapest path from each cell to a goal.
///
/// Unlike in a [`Field`](super::Field), each cell can have an extra cost. Here the path to the goal detours
/// around an expensive cell:
///
/// ```
/// use chaselab::prelude::*;
///
/// let map = Map::empty("3x2".parse().unwrap());
/// let (start, expensive, goal) = (Cell::new(0, 0), Cell::new(1, 0), Cell::new(2, 0));
/// let mut extra_costs = Grid::new(map.size());
/// extra_costs[expensive] = 10;
///
/// let mut costs = Costs::default();
/// costs.rebuild(&map, [(goal, 0)], &extra_costs);
/// assert_eq!(costs.at(start), Some(4));
/// assert_eq!(costs.at(expensive), Some(11));
/// assert_eq!(costs.at(Cell::new(1, 1)), Some(2));
/// assert!(costs.walk(&map, start, Direction::Right).all(|cell| cell != expensive));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Costs {
    /// Each cell's cost plus one, or 0 if no goal is reachable. A wrapping decrement makes 0 the maximum.
    biased_costs: Grid<u32>,
}

impl Costs {
    /// Recomputes the field on `map`.
    ///
    /// - `goals` lists floor cells, each with the cost of ending a path there. Cells outside `map` are ignored.
    /// - `extra_costs` has the size of `map`. A step costs 1, plus the extra cost of the cell that it leaves.
    pub fn rebuild(
        &mut self,
        map: &Map,
        goals: impl IntoIterator<Item = (Cell, u8)>,
        extra_costs: &Grid<u8>,
    ) {
        self.biased_costs = Grid::new(map.size());
        // The flat indices of the queued cells, by biased cost modulo `BUCKET_COUNT`.
        let mut buckets = vec![Vec::new(); BUCKET_COUNT];
        let mut queued_count = 0;
        for (goal, goal_cost) in goals {
            if !map.size().contains(goal) {
                continue;
            }
            let biased_cost = &mut self.biased_costs[goal];
            *biased_cost = biased_cost.wrapping_sub(1).min(goal_cost.into()) + 1;
            buckets[*biased_cost as usize].push(map.tiles.to_index(goal) as u32);
            queued_count += 1;
        }

        let biased_costs = &mut self.biased_costs.values[..];
        let stride = map.tiles.stride();
        let mut current_cost = 0;
        while queued_count > 0 {
            current_cost += 1;
            let bucket_index = current_cost as usize % BUCKET_COUNT;
            let mut bucket = std::mem::take(&mut buckets[bucket_index]);
            queued_count -= bucket.len();
            for cell_index in bucket.drain(..) {
                let cell_index = cell_index as usize;
                // Skip a stale entry, whose cell was later queued at a lower cost.
                if biased_costs[cell_index] != current_cost {
                    continue;
                }
                let exits = Directions::from_bits(map.tiles.values[cell_index]);
                let neighbours = [cell_index - 1, cell_index + 1, cell_index - stride, cell_index + stride];
                for (direction, neighbour) in Direction::ALL.into_iter().zip(neighbours) {
                    let new_cost = current_cost.saturating_add(1 + u32::from(extra_costs.values[neighbour]));
                    if exits.contains(direction) && new_cost <= biased_costs[neighbour].wrapping_sub(1) {
                        biased_costs[neighbour] = new_cost;
                        buckets[new_cost as usize % BUCKET_COUNT].push(neighbour as u32);
                        queued_count += 1;
                    }
                }
            }
            // Put the empty bucket back, to reuse its allocation.
            buckets[bucket_index] = bucket;
        }
    }

    /// The cost of the cheapest path from `cell` to a goal, or `None` if no goal is reachable or `cell`
    /// is outside the map.
    #[inline]
    pub fn at(&self, cell: Cell) -> Option<u32> {
        self.biased_costs.get(cell)?.checked_sub(1)
    }

    /// The path of steepest descent from `from`, which is excluded, to a local minimum. On a tie it
    /// continues straight, starting with `heading`.
    pub fn walk(&self, map: &Map, from: Cell, heading: Direction) -> impl Iterator<Item = Cell> + Clone {
        let start = self.biased_costs.size().contains(from).then_some((from, heading));
        let steps = std::iter::successors(start, move |&(cell, heading)| {
            let neighbour_cost = |direction| self.biased_costs[cell.neighbour(direction)];
            let direction = map.exits(cell).lowest(neighbour_cost).prefer(heading)?;
            if neighbour_cost(direction) >= self.biased_costs[cell] {
                return None;
            }
            Some((cell.neighbour(direction), direction))
        });
        steps.skip(1).map(|(cell, _)| cell)
    }
}
