//! Queries about other bots, goals and visibility.

use std::cmp::Reverse;

use super::context::DecisionContext;
use crate::{
    map::{Cell, Goal, Point, Team, Viewpoint},
    sim::Sighting,
};

/// The maximum number of bots or goals that a query returns.
pub(in crate::scripting) const MAX_LIST_LENGTH: usize = 64;

/// The maximum number of cells that `list_visible_cells` returns.
const MAX_VISIBLE_CELLS: usize = 900;

/// The distance in cells, along each axis, within which `list_visible_cells` tests cells.
pub(in crate::scripting) const MAX_VISIBLE_RADIUS: u16 = 32;

impl DecisionContext {
    /// Lists the bots of `team` other than the deciding bot, nearest by Euclidean distance first.
    pub(in crate::scripting) fn list_nearest_bots(&self, team: Team) -> impl Iterator<Item = Sighting> {
        let nearest_bots = self.world.bots().nearest::<{ MAX_LIST_LENGTH + 1 }>(team, self.bot.position);
        nearest_bots
            .filter(|bot| bot.id != self.bot.id)
            .take(MAX_LIST_LENGTH)
            .map(|bot| self.world.sighting_of(bot))
    }

    /// Lists the last sighting of each opponent that the team has detected, most recent first.
    pub(in crate::scripting) fn list_sightings(&self) -> Vec<Sighting> {
        let sightings = self.world.sightings(self.bot.team).collect();
        select_smallest_by_key(sightings, MAX_LIST_LENGTH, |sighting| {
            (
                Reverse(sighting.tick),
                sighting.bot.position.distance_squared(self.bot.position),
                sighting.bot.id,
            )
        })
    }

    /// Lists the cells that hold a goal of kind `goal`, nearest by Euclidean distance first.
    pub(in crate::scripting) fn list_nearest_goals(&self, goal: Goal) -> Vec<Cell> {
        select_nearest_cells(self.world.goals().cells(goal).to_vec(), self.bot.position, MAX_LIST_LENGTH)
    }

    /// Lists the cells in which an observer at `viewpoint` would detect a bot, nearest first.
    pub(in crate::scripting) fn list_visible_cells(&self, viewpoint: Viewpoint) -> Vec<Cell> {
        let map = self.world.map();
        let cells_in_range = viewpoint.position.cell().block(MAX_VISIBLE_RADIUS.into());
        let visible_cells =
            cells_in_range.filter(|&cell| map.is_floor(cell) && viewpoint.notices(map, cell.centre()));
        select_nearest_cells(visible_cells.collect(), viewpoint.position, MAX_VISIBLE_CELLS)
    }

    /// Whether no wall lies between the bot's cell and the cell of `position`.
    pub(in crate::scripting) fn has_line_of_sight(&self, position: Point) -> bool {
        self.world.map().line_of_sight(self.bot.position.cell(), position.cell())
    }

    /// Whether the deciding bot would see or hear a bot at `position`.
    pub(in crate::scripting) fn can_detect(&self, position: Point) -> bool {
        let map = self.world.map();
        map.fits(position) && self.world.viewpoint(&self.bot).notices(map, position)
    }

    /// Whether a known opponent would detect a bot at `position`. Only the [`MAX_LIST_LENGTH`]
    /// opponents nearest to `position` are tested.
    pub(in crate::scripting) fn is_watched(&self, position: Point) -> bool {
        let map = self.world.map();
        let mut opponents = self.world.bots().nearest::<MAX_LIST_LENGTH>(self.bot.team.opponent(), position);
        map.fits(position) && opponents.any(|opponent| self.world.viewpoint(opponent).notices(map, position))
    }
}

/// Returns the `max_count` cells nearest to `origin`, in order. Ties are in row-major order.
fn select_nearest_cells(cells: Vec<Cell>, origin: Point, max_count: usize) -> Vec<Cell> {
    select_smallest_by_key(cells, max_count, |cell| (cell.centre().distance_squared(origin), cell.y, cell.x))
}

/// Returns the `max_count` items with the smallest `sort_key`, in ascending order.
fn select_smallest_by_key<T, K: Ord>(
    mut items: Vec<T>,
    max_count: usize,
    sort_key: impl Fn(&T) -> K,
) -> Vec<T> {
    if items.len() > max_count {
        items.select_nth_unstable_by_key(max_count, &sort_key);
        items.truncate(max_count);
    }
    items.sort_unstable_by_key(sort_key);
    items
}
