//! The tile map and its geometry: cells, points, directions, speeds, grids, goals, generators and vision.

mod direction;
mod generators;
mod geometry;
mod goals;
mod grid;
mod path_cache;
mod regions;
mod size;
pub(crate) mod spatial;
mod speed;
mod team;
mod tile_map;
mod vision;

pub use direction::{Direction, Directions};
pub use generators::Generator;
pub use geometry::{CELL, Cell, Point};
pub use goals::{Goal, Goals};
pub use grid::Grid;
pub(crate) use path_cache::AllPairsDistances;
pub use path_cache::SafeLoops;
pub use regions::Regions;
pub use size::{MAX_SIDE, Size};
pub use speed::Speed;
pub use team::Team;
pub use tile_map::Map;
pub use vision::{Cone, Sight, SightRange, Viewpoint, detect_targets};

/// The maximum number of bots in a match.
pub const MAX_BOTS: usize = 2_000_000;

/// The maximum number of waypoints in a bot's route in a file.
pub const MAX_WAYPOINTS: usize = 1000;
