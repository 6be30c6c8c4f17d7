//! The match as a whole: its status and outcome, starting and revising it, and snapshots.

pub(super) mod headless_match;
pub(super) mod map_resource;
pub(super) mod match_status;
mod nearest_floor;
pub(super) mod outcome;
pub(super) mod setup;
pub(super) mod snapshot;
pub(super) mod summary;
pub(super) mod world_ext;
pub(super) mod world_state;
