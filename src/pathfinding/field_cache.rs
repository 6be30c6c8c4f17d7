//! An LRU cache of single-source distance fields, so that bots with the same target share one BFS.

use std::sync::{Arc, Weak};

use super::Field;
use crate::map::{Map, Point};

/// The memory budget for the cached fields. The cache always holds at least one.
const MAX_BYTES: usize = 128 << 20;
const MAX_FIELD_COUNT: usize = 16;

/// Distance fields by source position, for one map at a time.
#[derive(Default)]
pub(crate) struct DistanceFieldCache {
    map: Weak<Map>,
    /// Least recently used first.
    entries: Vec<CacheEntry>,
    /// The `from` argument of the previous path distance query.
    previous_start: Point,
}

struct CacheEntry {
    source: Point,
    field: Box<Field>,
}

impl DistanceFieldCache {
    /// The field whose source is `target`, expanded far enough to steer a bot at `position`. A bot must fit
    /// at both points.
    pub(crate) fn get_or_compute(&mut self, map: &Arc<Map>, position: Point, target: Point) -> &Field {
        if self.map.as_ptr() != Arc::as_ptr(map) {
            *self = Self { map: Arc::downgrade(map), ..Self::default() };
        }
        let mut field = match self.find_entry_index(target) {
            Some(index) => self.entries.remove(index).field,
            None => {
                let mut field = self.evict_or_allocate(map);
                field.start_measuring(map, [target]);
                field
            }
        };
        field.reach_bot(map, position);
        &self.entries.push_mut(CacheEntry { source: target, field }).field
    }

    /// The exact shortest path distance between bots at `from` and `to`. A bot must fit at both points.
    ///
    /// Distance is symmetric. When `from` repeats, it becomes the source, so that one BFS answers a bot's
    /// queries about many targets.
    pub(crate) fn compute_path_distance(&mut self, map: &Arc<Map>, from: Point, to: Point) -> u32 {
        let is_repeated_start = self.previous_start == from || self.find_entry_index(from).is_some();
        self.previous_start = from;
        let should_swap = is_repeated_start && self.find_entry_index(to).is_none();
        let (position, source) = if should_swap { (to, from) } else { (from, to) };
        self.get_or_compute(map, position, source).route_length(map, position, source)
    }

    fn find_entry_index(&self, source: Point) -> Option<usize> {
        self.entries.iter().rposition(|entry| entry.source == source)
    }

    /// Takes the least recently used field for reuse if the cache is full, and otherwise allocates one.
    fn evict_or_allocate(&mut self, map: &Map) -> Box<Field> {
        let capacity = (MAX_BYTES / Field::BYTES_PER_CELL / map.size().area()).clamp(1, MAX_FIELD_COUNT);
        if self.entries.len() == capacity { self.entries.remove(0).field } else { Box::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::{Cell, Generator};

    /// The small map uses the all-pairs table, and the large one a lazy BFS. Both overflow the cache.
    #[test]
    fn cached_distances_match_a_new_search() {
        let mut cache = DistanceFieldCache::default();
        for size in ["15x11", "41x31"] {
            let map = Arc::new(Generator::Loops.generate(size.parse().unwrap(), 1));
            let floor: Vec<_> = map.regions().largest().map(Cell::centre).collect();
            let points = floor.iter().copied().step_by(floor.len() / (MAX_FIELD_COUNT + 4));
            for from in points.clone() {
                let mut field = Field::default();
                field.start(&map, [from]);
                field.finish(&map);
                for to in points.clone() {
                    assert_eq!(
                        cache.compute_path_distance(&map, from, to),
                        field.at(to.cell()),
                        "{from:?} to {to:?}"
                    );
                }
            }
        }
    }
}
