//! The members of a squad, which is the group of attackers that pursues one defender.

use crate::{
    map::Grid,
    pathfinding::Field,
    sim::{Bot, BotId, Intent, WorldView},
    strategies::shared::PathFollower,
};

/// The number of attackers with which a cordon always succeeds.
pub(super) const FULL_SQUAD_SIZE: usize = 3;

/// The buffers that pursuits reuse for their searches.
#[derive(Default)]
pub(super) struct SearchBuffers {
    /// Path distances from the target.
    pub(super) target_distances: Field,
    /// The BFS of the member whose path is being planned.
    pub(super) member_distances: Field,
    /// Path distances from the members that already have a role. A cordon also uses this field.
    pub(super) teammate_distances: Field,
    /// Subtree sizes in the target's BFS tree. All values are 0 between searches.
    pub(super) subtree_sizes: Grid<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Follows a shortest path to the target.
    Chaser,
    /// Moves to a cell that removes `cut_cell_count` cells from the target's Voronoi region.
    Interceptor { cut_cell_count: u32 },
    /// Approaches the target by a path that is disjoint from its teammates' paths.
    Flanker,
    /// Guards one path of the cordon.
    PathGuard,
}

#[derive(Clone)]
pub(super) struct SquadMember {
    pub(super) id: BotId,
    pub(super) role: Role,
    pub(super) path: PathFollower,
    /// The move for this tick.
    pub(super) intent: Intent,
}

impl SquadMember {
    pub(super) fn new(id: BotId) -> Self {
        Self { id, role: Role::Chaser, path: PathFollower::default(), intent: None }
    }

    pub(super) fn get_bot<'a>(&self, world: &'a WorldView) -> &'a Bot {
        world.bots().get(self.id).expect("a pursuit is removed when a squad member no longer exists")
    }
}
