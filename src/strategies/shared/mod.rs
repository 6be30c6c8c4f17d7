//! The building blocks that several strategies use.

mod explanation;
mod opponent_tracker;
mod path_follower;
mod steering;
mod tablebase_fallback;
mod tablebase_policy;

pub(super) use explanation::{
    NO_OPEN_DIRECTION_REASON, distance_to_cells, explain_shortest_path, start_bfs_from,
};
pub(super) use opponent_tracker::{OpponentTracker, WithTracking};
pub(super) use path_follower::PathFollower;
pub(super) use steering::{hash_cell, is_adjacent_pair, is_reachable};
pub(crate) use steering::{steer_toward, with_scratch_field};
pub(super) use tablebase_fallback::WithTablebase;
pub(crate) use tablebase_fallback::choose_endgame_resolution;
pub(super) use tablebase_policy::TablebasePolicy;
