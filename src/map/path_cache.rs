//! Storage for the pathfinding results that depend only on the map, and that a [`Map`](super::Map) caches.
//!
//! The algorithms and queries are in `pathfinding`: see `safe_loops.rs` and `all_pairs.rs`.

use std::sync::{Arc, OnceLock};

use super::Grid;

/// Each result is computed on first use. A clone of the map shares the results that exist by then.
#[derive(Clone, Debug, Default)]
pub(crate) struct PathCache {
    pub(crate) safe_loops: OnceLock<Arc<SafeLoops>>,
    pub(crate) all_pairs: OnceLock<Arc<AllPairsDistances>>,
}

/// The cells from which an evader can circle a loop for ever, two cells ahead of one equally fast pursuer.
#[derive(Debug)]
pub struct SafeLoops {
    pub(crate) is_safe: Grid<bool>,
    /// For each cell of the evader, a bit mask of the pursuer offsets from which the pursuer wins.
    pub(crate) winning_pursuers: Grid<u8>,
    pub(crate) is_open_area: Grid<bool>,
    pub(crate) has_safe_cell: bool,
}

/// The shortest path distance between every pair of cells of a small map.
#[derive(Debug)]
pub(crate) struct AllPairsDistances {
    /// The distance in points, by the flat indices of source and target. Each row is computed on first use.
    pub(crate) rows: Vec<OnceLock<Box<[i16]>>>,
    /// The flat indices of the floor cells, in ascending order.
    pub(crate) floor_indices: Vec<u32>,
}
