//! Overlap tests against a set of bots, with a uniform grid as the broad phase.

use std::ops::Deref;

use super::bitmask::filter_indices;
use crate::map::{CELL, Point, Size};

/// The side of a bucket, in points. It is two bots wide, so every bot that can overlap a query
/// position is in one 2×2 block of buckets.
const BUCKET_SIDE: u32 = 2 * CELL as u32;

/// The index of the sentinel entry, which terminates every list and overlaps nothing on the map.
const SENTINEL: u32 = 0;

/// Below this number of buckets per entry, one `fill` clears faster than a write per entry.
const MAX_BUCKETS_PER_ENTRY_TO_FILL: usize = 32;

/// Bot positions in square buckets, each a singly linked list. Call [`clear`](Self::clear) before use.
#[derive(Default)]
pub(crate) struct SpatialHash {
    column_count: usize,
    /// For each bucket, the index in `entries` of the head of its list.
    heads: Vec<u32>,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    position: Point,
    /// The index of the next entry in the same bucket.
    next: u32,
}

impl SpatialHash {
    /// Removes every position, and resizes the grid for a map of `size`.
    #[inline]
    pub(crate) fn clear(&mut self, size: Size) {
        // Three extra buckets cover rounding, the margin, and the far side of a 2×2 block.
        let bucket_count = |cell_count: i32| (cell_count * CELL) as usize / BUCKET_SIDE as usize + 3;
        let (column_count, row_count) = (bucket_count(size.width()), bucket_count(size.height()));
        if self.column_count != column_count || self.heads.len() != column_count * row_count {
            self.column_count = column_count;
            self.heads = vec![SENTINEL; column_count * row_count];
        } else if self.heads.len() < MAX_BUCKETS_PER_ENTRY_TO_FILL * self.entries.len() {
            self.heads.fill(SENTINEL);
        } else {
            for entry in self.entries.iter().skip(1) {
                let bucket = self.compute_bucket_index(entry.position);
                self.heads[bucket] = SENTINEL;
            }
        }
        self.entries.clear();
        self.entries.push(Entry { position: Point::new(-2 * CELL, -2 * CELL), next: SENTINEL });
    }

    /// Adds a bot at `position`. A position outside the grid is ignored.
    #[inline]
    pub(crate) fn insert(&mut self, position: Point) {
        let bucket = self.compute_bucket_index(position);
        if let Some(head) = self.heads.get_mut(bucket) {
            let next = std::mem::replace(head, self.entries.len() as u32);
            self.entries.push(Entry { position, next });
        }
    }

    /// Adds a bot at each of `positions`.
    #[inline]
    pub(crate) fn extend<T: Deref<Target = Point>>(&mut self, positions: &[T]) {
        for position in positions {
            self.insert(**position);
        }
    }

    /// Whether a bot at `position` overlaps any stored bot.
    #[inline]
    pub(crate) fn overlaps_any(&self, position: Point) -> bool {
        // Traversing the four lists in lockstep takes fewer branches than one after another.
        let mut cursors = self.find_candidate_heads(position);
        let mut overlaps = false;
        while cursors != [SENTINEL; 4] && !overlaps {
            for cursor in &mut cursors {
                let entry = self.entries[*cursor as usize];
                overlaps |= entry.position.overlaps(position);
                *cursor = entry.next;
            }
        }
        overlaps
    }

    /// The indices of the positions in `batch` that satisfy [`overlaps_any`](Self::overlaps_any).
    /// `batch` holds at most [`FILTER_BATCH_SIZE`](super::FILTER_BATCH_SIZE) positions.
    #[inline]
    pub(crate) fn find_overlapping_indices<T: Deref<Target = Point>>(
        &self,
        batch: &[T],
    ) -> impl Iterator<Item = usize> {
        let has_candidates = |position: &T| {
            let [top_left, top_right, bottom_left, bottom_right] = self.find_candidate_heads(**position);
            top_left | top_right | bottom_left | bottom_right != SENTINEL
        };
        filter_indices(batch, has_candidates).filter(|&index| self.overlaps_any(*batch[index]))
    }

    /// The index in `heads` of the bucket that contains `point`. The grid has a margin of one cell.
    #[inline]
    fn compute_bucket_index(&self, point: Point) -> usize {
        let to_bucket = |coordinate: i32| (coordinate.wrapping_add(CELL) as u32 / BUCKET_SIDE) as usize;
        to_bucket(point.y) * self.column_count + to_bucket(point.x)
    }

    /// The list heads of the 2×2 buckets that can contain a bot overlapping one at `position`.
    #[inline]
    fn find_candidate_heads(&self, position: Point) -> [u32; 4] {
        let top_left = Point::new(position.x.wrapping_sub(CELL), position.y.wrapping_sub(CELL));
        let (first, stride) = (self.compute_bucket_index(top_left), self.column_count);
        match self.heads.get(first..first + stride + 2) {
            Some(heads) => [heads[0], heads[1], heads[stride], heads[stride + 1]],
            None => [SENTINEL; 4],
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;
    use crate::map::spatial::FILTER_BATCH_SIZE;

    const MAP_SIDE: i32 = 30;

    fn arbitrary_position() -> impl Strategy<Value = Point> {
        let range = CELL / 2..=MAP_SIDE * CELL - CELL / 2;
        (range.clone(), range).prop_map(|(x, y)| Point::new(x, y))
    }

    proptest! {
        /// Reuses one hash for several rounds, to cover each branch of `clear`.
        #[test]
        fn overlapping_indices_matches_a_test_of_every_pair(
            rounds in vec(vec(arbitrary_position(), 0..40), 1..5),
            queries in vec(arbitrary_position(), FILTER_BATCH_SIZE),
        ) {
            let mut hash = SpatialHash::default();
            let batch: Vec<&Point> = queries.iter().collect();
            for positions in rounds {
                hash.clear(Size::new(MAP_SIDE as usize, MAP_SIDE as usize).unwrap());
                hash.extend(&positions.iter().collect::<Vec<_>>());
                let expected: Vec<_> = (0..queries.len())
                    .filter(|&index| positions.iter().any(|position| position.overlaps(queries[index])))
                    .collect();
                prop_assert_eq!(hash.find_overlapping_indices(&batch).collect::<Vec<_>>(), expected);
            }
        }
    }
}
