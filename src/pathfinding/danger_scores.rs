//! The sum of all attackers' danger at each cell, with each position's contribution memoized.

use std::{
    ops::Range,
    sync::{Arc, Weak},
};

use fnv::FnvHashMap;

use super::{DangerModel, Field};
use crate::map::{Cell, Grid, Map, Point};

/// Contributions are memoized only on a map with at most this number of floor cells.
const MAX_MEMOIZED_FLOOR_CELLS: usize = 1024;

/// The memo is no longer used once it holds more than this number of contributions.
const MAX_MEMOIZED_CONTRIBUTIONS: usize = 1 << 17;

/// The danger at each cell's centre. Use one instance with only one [`DangerModel`].
#[derive(Default)]
pub(crate) struct DangerScores {
    pub(crate) grid: Grid<u32>,
    /// The map of the last rebuild.
    map: Weak<Map>,
    /// The attackers' positions at the last rebuild.
    attackers: Vec<Point>,
    /// The cells of `grid` to reset on the next rebuild.
    dirty_cells: Vec<Cell>,
    scratch_field: Field,
    /// For each attacker position seen so far, its range of `contributions`. A chase revisits positions,
    /// and summing stored scores is much faster than a BFS.
    contribution_ranges: FnvHashMap<Point, Range<usize>>,
    contributions: Vec<(Cell, u32)>,
}

impl DangerScores {
    /// Whether the last rebuild had this `map` and these `attackers`.
    #[inline]
    pub(crate) fn is_up_to_date(&self, map: &Arc<Map>, attackers: impl Iterator<Item = Point>) -> bool {
        self.map.as_ptr() == Arc::as_ptr(map) && attackers.eq(self.attackers.iter().copied())
    }

    /// Recomputes `grid` for attackers at `positions`. An attacker that overlaps a wall is ignored.
    pub(crate) fn rebuild(
        &mut self,
        model: DangerModel,
        map: &Arc<Map>,
        positions: impl Iterator<Item = Point>,
    ) {
        if self.map.as_ptr() != Arc::as_ptr(map) {
            *self = Self { grid: Grid::new(map.size()), map: Arc::downgrade(map), ..Self::default() };
        }
        let Self { grid, attackers, dirty_cells, scratch_field, contribution_ranges, contributions, .. } =
            self;
        for cell in dirty_cells.drain(..) {
            grid[cell] = 0;
        }
        attackers.clear();
        attackers.extend(positions);

        // Chasing attackers often coincide, so each run of equal positions is computed once.
        for run in attackers.chunk_by(Point::eq) {
            let position = run[0];
            if !map.fits(position) {
                continue;
            }
            let mut add_score = |cell: Cell, score: u32| {
                if grid[cell] == 0 {
                    dirty_cells.push(cell);
                }
                grid[cell] += score * run.len() as u32;
            };
            if map.floor_cells() > MAX_MEMOIZED_FLOOR_CELLS
                || contributions.len() > MAX_MEMOIZED_CONTRIBUTIONS
            {
                model.compute_contributions(position, map, scratch_field, add_score);
                continue;
            }
            let range = contribution_ranges.entry(position).or_insert_with(|| {
                let start = contributions.len();
                let record_score = |cell, score| contributions.push((cell, score));
                model.compute_contributions(position, map, scratch_field, record_score);
                start..contributions.len()
            });
            for &(cell, score) in &contributions[range.clone()] {
                add_score(cell, score);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::Generator;

    /// The small map is memoized and the large one is not. Positions repeat within and across rebuilds.
    #[test]
    fn rebuild_matches_a_sum_over_attackers() {
        for &model in DangerModel::ALL {
            let mut scores = DangerScores::default();
            for size in ["11x9", "41x31"] {
                let map = Arc::new(Generator::Pillars.generate(size.parse().unwrap(), 1));
                let floor: Vec<_> = map.regions().largest().map(Cell::centre).collect();
                for step in 0..30 {
                    let attackers = [floor[step], floor[step], floor[step / 2], floor[2 * step]];
                    let mut expected = Grid::<u32>::new(map.size());
                    for attacker in attackers {
                        let add_score = |cell, score| expected[cell] += score;
                        model.compute_contributions(attacker, &map, &mut Field::default(), add_score);
                    }
                    scores.rebuild(model, &map, attackers.into_iter());
                    assert_eq!(scores.grid, expected, "{model} on {size} at step {step}");
                }
            }
        }
    }
}
