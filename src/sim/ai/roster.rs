//! The read-only list of living bots, and the searches that are cached with the list for one tick.

use std::{borrow::Cow, cmp::Reverse, sync::Arc};

use super::sorted_bots::SortedBots;
use crate::{
    map::{
        Map, Point, Team,
        spatial::{KdTree, NO_NEIGHBOUR},
    },
    pathfinding::{Arrivals, Field},
    sim::{Bot, BotId, lazy_cache::LazyCache},
};

/// A read-only list of the living bots on one tick, derived from their components. Cloning it is cheap.
#[derive(Clone, Default)]
pub struct Roster(Arc<RosterData>);

#[derive(Clone, Default)]
struct RosterData {
    bots: SortedBots,
    just_caught: Vec<Bot>,
    just_escaped: Vec<Bot>,
    kd_trees: [LazyCache<KdTree>; 2],
    distance_fields: [LazyCache<Field>; 2],
    arrival_times: [LazyCache<Arrivals>; 2],
}

impl Roster {
    /// Replaces the contents by `bots`, which may be in any order, and reuses the allocations.
    #[inline]
    pub(crate) fn replace_bots(&mut self, bots: impl Iterator<Item = Bot> + Clone, just_caught: &[Bot]) {
        let data = Arc::make_mut(&mut self.0);
        for team in Team::BOTH {
            data.kd_trees[team].invalidate();
            data.distance_fields[team].invalidate();
            data.arrival_times[team].invalidate();
        }
        just_caught.clone_into(&mut data.just_caught);
        data.bots.replace_bots(bots, just_caught);
    }

    /// Every living bot: the attackers and then the defenders, each sorted by id.
    #[inline]
    pub fn all(&self) -> &[Bot] {
        self.0.bots.all()
    }

    /// The living bots of `team`, sorted by id.
    #[inline]
    pub fn team(&self, team: Team) -> &[Bot] {
        self.0.bots.get_team_bots(team)
    }

    /// The bot `id`, if it is alive.
    #[inline]
    pub fn get(&self, id: BotId) -> Option<&Bot> {
        self.0.bots.get(id)
    }

    /// The defenders that were caught on the last tick, with their final positions.
    pub fn just_caught(&self) -> &[Bot] {
        &self.0.just_caught
    }

    /// The defenders that escaped on the last tick, with their final positions. It is empty in a
    /// strategy's view.
    pub fn just_escaped(&self) -> &[Bot] {
        &self.0.just_escaped
    }

    pub(in crate::sim) fn set_just_escaped(&mut self, bots: &[Bot]) {
        bots.clone_into(&mut Arc::make_mut(&mut self.0).just_escaped);
    }

    /// The `N` bots of `team` with the smallest Euclidean distance to `point`, nearest first. On a tie,
    /// the higher id comes first.
    #[inline]
    pub fn nearest<const N: usize>(&self, team: Team, point: Point) -> impl Iterator<Item = &Bot> + Clone {
        let mut neighbours = [NO_NEIGHBOUR; N];
        match self.team(team) {
            [single_bot] => {
                if let Some(neighbour) = neighbours.first_mut() {
                    *neighbour = (0, Reverse(single_bot.id.0));
                }
            }
            bots => {
                let positions = bots.iter().map(|bot| (bot.position, bot.id.0));
                let kd_tree = self.0.kd_trees[team].get_or_compute(|kd_tree| kd_tree.rebuild(positions));
                kd_tree.find_nearest(point, &mut neighbours);
            }
        }
        neighbours
            .into_iter()
            .take_while(|&neighbour| neighbour != NO_NEIGHBOUR)
            .filter_map(|(_, Reverse(id))| self.get(BotId(id)))
    }

    /// The multi-source BFS distance field of `team`, computed on first use.
    pub(super) fn get_distance_field(&self, map: &Map, team: Team) -> &Field {
        self.0.distance_fields[team].get_or_compute(|field| {
            field.start(map, self.team(team).iter().map(|bot| bot.position));
            field.finish(map);
        })
    }

    /// The earliest arrival time of `team` at each cell, computed on first use.
    pub(super) fn get_arrival_times(&self, map: &Map, team: Team) -> &Arrivals {
        self.0.arrival_times[team].get_or_compute(|arrivals| {
            arrivals.rebuild(map, self.team(team).iter().map(|bot| (bot.position, bot.speed)));
        })
    }

    /// Whether [`Roster::sorted_by_strategy`] has the same order as [`Roster::all`].
    #[inline]
    pub(super) fn is_sorted_by_strategy(&self) -> bool {
        self.0.bots.is_sorted_by_strategy()
    }

    /// The bots sorted by team, then kind, then id.
    pub(super) fn sorted_by_strategy(&self) -> Cow<'_, [Bot]> {
        let mut bots = Cow::from(self.all());
        if !self.is_sorted_by_strategy() {
            bots.to_mut().sort_by_key(Bot::strategy_key);
        }
        bots
    }

    /// The index of the living bot `id` in [`Roster::all`].
    #[inline]
    pub(in crate::sim) fn get_index(&self, id: BotId) -> usize {
        self.0.bots.get_index(id)
    }

    /// A number that exceeds the id of every living bot.
    pub(super) fn get_id_limit(&self) -> usize {
        Team::BOTH
            .iter()
            .filter_map(|&team| self.team(team).last())
            .map(|bot| bot.id.index() + 1)
            .max()
            .unwrap_or(0)
    }

    /// The heap size of the list in bytes, without the cached searches.
    pub(in crate::sim) fn heap_bytes(&self) -> usize {
        self.0.bots.heap_bytes()
    }

    /// A deep copy with empty caches, so that searches on the copy do not make this roster grow.
    pub(in crate::sim) fn deep_clone(&self) -> Self {
        Self(Arc::new(RosterData::clone(&self.0)))
    }
}
