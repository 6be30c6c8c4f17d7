//! A copy of the ECS data from which a [`WorldView`] can be built between two ticks.

use bevy::prelude::*;

use super::setup::build_roster;
use crate::{
    pathfinding::DangerModel,
    sim::{
        DangerMap, GoalsLeft, IsBot, MatchStatus, Perception, Roster, Terrain, WorldView,
        systems::perception::{TeamMember, TeamMemberData},
    },
};

#[derive(Clone)]
pub(crate) struct WorldState {
    pub(super) terrain: Terrain,
    pub(super) bots: Roster,
    /// The bots with their sight and patrol. `None` unless the perception system is enabled.
    pub(super) team_members: Option<Vec<TeamMember>>,
    pub(super) goals: GoalsLeft,
    pub(super) perception: Perception,
    pub(super) danger_model: DangerModel,
    pub(super) status: MatchStatus,
}

impl WorldState {
    pub(crate) fn from_world(world: &World) -> Self {
        let status = world.resource::<MatchStatus>();
        let mut members = None;
        if status.has_optional_rules
            && let Some(mut query) = world.try_query_filtered::<TeamMemberData, IsBot>()
        {
            members = Some(query.iter(world).map(TeamMember::from_query).collect());
        }
        Self {
            terrain: world.resource::<Terrain>().clone(),
            bots: build_roster(world),
            team_members: members,
            goals: world.resource::<GoalsLeft>().clone(),
            perception: world.resource::<Perception>().clone(),
            danger_model: world.resource::<DangerMap>().model,
            status: MatchStatus { is_replaying: false, ..status.clone() },
        }
    }

    /// The view that the decision system will build on the next tick, after the perception system has run.
    pub(crate) fn to_view(&self) -> WorldView {
        let perception = match &self.team_members {
            Some(members) => {
                self.perception.compute_next(&self.terrain, self.status.tick, members.iter().cloned())
            }
            None => Perception::default(),
        };
        WorldView::new(
            &self.terrain,
            self.bots.deep_clone(),
            DangerMap::new(self.danger_model),
            &self.goals,
            &perception,
            &self.status,
        )
    }
}
