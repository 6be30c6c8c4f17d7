//! Adds opponent tracking and search to a pursuit strategy, for a team with limited sight.

use super::team_search::{DEFAULT_SEARCH_TIMEOUT_TICKS, SearchMemory, TeamSearch};
use crate::{
    pathfinding::UNREACHED,
    sim::{Alertness, Bot, Intent, Mind, Parameters, Strategy, WorldView},
    strategies::shared::{OpponentTracker, is_reachable},
};

/// A decorator that runs the strategy `S` while the bot can reach its nearest detected or estimated
/// defender, and otherwise searches.
#[derive(Clone, Default)]
pub(crate) struct WithSearch<S> {
    inner: S,
    tracker: OpponentTracker,
    search: TeamSearch,
}

impl<S: Strategy<Memory = ()>> Strategy for WithSearch<S> {
    type Memory = SearchMemory;

    fn tune(&mut self, parameters: &mut Parameters) {
        self.inner.tune(parameters);
    }

    fn plan(&mut self, attackers: &[Bot], world: &WorldView) {
        let team = attackers[0].team;
        self.search.update(team, DEFAULT_SEARCH_TIMEOUT_TICKS, world);
        self.tracker.update(team, world);
        self.inner.plan(attackers, self.tracker.get_estimated_view(world));
    }

    #[inline]
    fn decide(&self, me: &mut Mind<SearchMemory>, world: &WorldView) -> Intent {
        let estimated_world = self.tracker.get_estimated_view(world);
        self.search.explain_belief(me, world);
        if world.has_limited_sight(me.bot.team) {
            let nearest_defender = estimated_world.nearest_opponent(&me.bot);
            let has_target =
                nearest_defender.is_some_and(|defender| is_reachable(world.map(), &me.bot, defender));
            if !has_target {
                if let Some(direction) = self.search.search_lost_defender(me, world, UNREACHED) {
                    return Some(direction);
                }
                return self.search.explore_map(me, world);
            }
            me.memory.set_alertness(Alertness::Alerted);
        }
        let intent = me.ask(&self.inner, |memory| &mut memory.pursuit_memory, estimated_world);
        self.tracker.explain_estimate(me, world);
        intent
    }

    fn effort(&self, world: &WorldView) -> usize {
        self.inner.effort(world)
    }

    fn map_changed<'a>(&mut self, memories: impl Iterator<Item = &'a mut SearchMemory>) {
        for memory in memories {
            *memory = SearchMemory::default();
        }
        self.search = TeamSearch::default();
        self.tracker.discard_estimates();
        self.inner.map_changed(std::iter::empty());
    }

    fn heap_bytes<'a>(&self, memories: impl Iterator<Item = &'a SearchMemory>) -> usize {
        self.inner.heap_bytes(std::iter::empty()) + self.search.heap_bytes(memories)
    }
}
