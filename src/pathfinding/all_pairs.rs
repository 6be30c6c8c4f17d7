//! The all-pairs distance table of a small map, which replaces a BFS by a vectorized minimum of table rows.

use std::sync::{Arc, OnceLock};

use super::{
    Field,
    packed_distance::{UNVISITED, pack_distance, unpack_distance},
};
use crate::map::{AllPairsDistances, Cell, Map, Point};

/// The maximum area of a map that has a table. At this area the table takes up to 5 MB.
const MAX_MAP_AREA: usize = 1100;

/// With more sources than this, a BFS is faster than the table.
const MAX_SOURCE_COUNT: usize = 12;

/// The table's distance between disconnected cells. Adding an offset within a cell does not overflow it.
pub(super) const NO_PATH: i16 = 30_000;

impl Field {
    /// Computes the distances from `sources`, as [`start`](Field::start) and [`finish`](Field::finish) do,
    /// but not the nearest source of each cell or the order of the cells. On a small map it uses a cached
    /// all-pairs table, and is several times faster.
    pub fn measure(&mut self, map: &Map, sources: impl IntoIterator<Item = Point, IntoIter: Clone>) {
        self.start_measuring(map, sources);
        self.finish(map);
    }

    /// The lazy form of [`measure`](Field::measure): where that would run a BFS, this only starts it.
    pub fn start_measuring(&mut self, map: &Map, sources: impl IntoIterator<Item = Point, IntoIter: Clone>) {
        let sources = sources.into_iter();
        if let Some(table) = map.all_pairs_distances()
            && sources.clone().nth(MAX_SOURCE_COUNT).is_none()
        {
            self.fill_from_table(map, table, sources);
        } else {
            self.start(map, sources);
            self.tracks_sources = false;
        }
    }

    fn fill_from_table(
        &mut self,
        map: &Map,
        table: &AllPairsDistances,
        sources: impl Iterator<Item = Point>,
    ) {
        self.reset_as_finished(map, &table.floor_indices);
        self.table_distances.resize(self.distances.values.len(), NO_PATH);
        for position in sources {
            for cell in position.covered() {
                if !map.size().contains(cell) {
                    continue;
                }
                let row = table.get_or_compute_row(map, cell);
                let distance_to_centre = position.manhattan(cell.centre()) as i16;
                for (min_distance, distance) in self.table_distances.iter_mut().zip(row) {
                    *min_distance = distance.wrapping_add(distance_to_centre).min(*min_distance);
                }
            }
        }
        for (packed, &distance) in self.distances.values.iter_mut().zip(&self.table_distances) {
            *packed = if distance < NO_PATH { pack_distance((distance as u16).into()) } else { UNVISITED };
        }
    }
}

impl Map {
    /// The table that every match on this map shares. `None` if the map is too large, or is one cell thick.
    #[inline]
    fn all_pairs_distances(&self) -> Option<&AllPairsDistances> {
        let size = self.size();
        if size.area() > MAX_MAP_AREA || size.width().min(size.height()) == 1 {
            return None;
        }
        Some(self.path_cache.all_pairs.get_or_init(|| Arc::new(AllPairsDistances::new(self))))
    }
}

impl AllPairsDistances {
    fn new(map: &Map) -> Self {
        let floor_cells = map.size().cells().filter(|&cell| map.is_floor(cell));
        Self {
            rows: map.tiles.values.iter().map(|_| OnceLock::new()).collect(),
            floor_indices: floor_cells.map(|cell| map.tiles.to_index(cell) as u32).collect(),
        }
    }

    /// The distances from the centre of `source`, by flat index.
    #[inline]
    fn get_or_compute_row(&self, map: &Map, source: Cell) -> &[i16] {
        self.rows[map.tiles.to_index(source)].get_or_init(|| compute_row(map, source))
    }
}

fn compute_row(map: &Map, source: Cell) -> Box<[i16]> {
    let mut field = Field::default();
    field.start(map, [source.centre()]);
    field.finish(map);
    field.distances.values.iter().map(|&packed| unpack_distance(packed).min(NO_PATH as u32) as i16).collect()
}
