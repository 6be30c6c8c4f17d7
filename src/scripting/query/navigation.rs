//! Queries about walls, path distances and shortest paths. Distances are in points.

use super::context::DecisionContext;
use crate::{
    map::{Cell, Directions, Point},
    pathfinding::{DistanceFieldCache, Field, UNREACHED},
    sim::{Bot, Intent, Sighting},
    strategies::{steer_toward, with_scratch_field},
};

impl DecisionContext {
    /// The directions in which no wall blocks the bot.
    pub(in crate::scripting) fn open_directions(&self) -> Directions {
        self.world.open(&self.bot)
    }

    /// Whether the cell of `position` is a wall or is outside the map.
    pub(in crate::scripting) fn is_wall(&self, position: Point) -> bool {
        !self.world.map().is_floor(position.cell())
    }

    /// Returns the danger of the cell of `position`, or 0 outside the map.
    pub(in crate::scripting) fn get_danger(&self, position: Point) -> u32 {
        self.world.danger().get(position.cell()).copied().unwrap_or(0)
    }

    /// Returns the length of a shortest path from `start` to `target`, or `None` if there is no path.
    pub(in crate::scripting) fn compute_path_distance(
        &self,
        field_cache: &mut DistanceFieldCache,
        start: Point,
        target: Point,
    ) -> Option<u32> {
        if !self.has_path(start, target) {
            return None;
        }
        to_finite_distance(field_cache.compute_path_distance(self.world.shared_map(), start, target))
    }

    /// Returns the first move of a shortest path from the deciding bot to `target`, and records the
    /// path in the explanation.
    pub(in crate::scripting) fn step_toward(
        &mut self,
        field_cache: &mut DistanceFieldCache,
        target: Point,
    ) -> Intent {
        let start = self.bot.position;
        if !self.has_path(start, target) {
            return None;
        }
        let map = self.world.shared_map();
        let field = field_cache.get_or_compute(map, start, target);
        if let Some(explanation) = &mut self.explanation {
            explanation.target = Some(target);
            explanation.route = field.route(map, start, target);
        }
        steer_toward(field, map, &self.bot, target)
    }

    /// Returns the first move of a shortest path from `bot`, which may be any bot, to `target`.
    pub(in crate::scripting) fn predict_step_toward(
        &self,
        field_cache: &mut DistanceFieldCache,
        bot: &Bot,
        target: Point,
    ) -> Intent {
        if !self.has_path(bot.position, target) {
            return None;
        }
        let map = self.world.shared_map();
        steer_toward(field_cache.get_or_compute(map, bot.position, target), map, bot, target)
    }

    /// Returns the first move of a shortest path to the cell of `target` that does not enter the cells
    /// of `obstacles`, and records the path in the explanation.
    pub(in crate::scripting) fn find_move_avoiding_obstacles(
        &mut self,
        target: Point,
        obstacles: &[Point],
    ) -> Intent {
        let map = self.world.map();
        let start = self.bot.position;
        let blocked_cells: fnv::FnvHashSet<Cell> = obstacles.iter().map(|obstacle| obstacle.cell()).collect();
        with_scratch_field(|field| {
            let path =
                field.walk_avoiding(map, start, target.cell(), |cell| blocked_cells.contains(&cell))?;
            if let Some(explanation) = &mut self.explanation {
                explanation.target = Some(target);
                explanation.route = path.into_iter().map(Cell::centre).collect();
            }
            // Of the moves that shorten the path, take the one along the axis with the larger offset.
            field
                .downhill(map, start)
                .lowest(|direction| -start.gap(direction, target))
                .prefer(self.bot.heading)
        })
    }

    /// Returns the loot that is nearest by path distance, or the nearest exit if no loot remains.
    pub(in crate::scripting) fn find_nearest_goal(&self) -> Option<Cell> {
        let map = self.world.map();
        let goals = self.world.goals();
        let goal_cells = goals.cells(goals.wanted());
        let nearest = with_scratch_field(|field| {
            field.start_at(map, goal_cells.iter().map(|&cell| (cell, 0)));
            field.reach_bot(map, self.bot.position);
            field.nearest(self.bot.position)
        })?;
        Some(goal_cells[nearest.source as usize])
    }

    /// Returns the opponent that is nearest by path distance, or `None` if none is reachable.
    pub(in crate::scripting) fn find_nearest_opponent(&self) -> Option<Sighting> {
        let nearest = self.opponent_field().nearest(self.bot.position)?;
        let opponents = self.world.bots().team(self.bot.team.opponent());
        Some(self.world.sighting_of(&opponents[nearest.source as usize]))
    }

    /// Returns the path distance from `position` to the nearest opponent, or `None` if none is reachable.
    pub(in crate::scripting) fn get_opponent_distance(&self, position: Point) -> Option<u32> {
        if !self.world.map().fits(position) {
            return None;
        }
        to_finite_distance(self.opponent_field().at_point(position))
    }

    /// The distance field from all opponents, which the bots of a team share.
    fn opponent_field(&self) -> &Field {
        self.world.field_from(self.bot.team.opponent())
    }

    /// Whether a bot fits at `start` and at `target`, and the two are in the same connected region.
    fn has_path(&self, start: Point, target: Point) -> bool {
        let map = self.world.map();
        map.fits(start) && map.fits(target) && map.regions().connected(start.cell(), target.cell())
    }
}

fn to_finite_distance(distance: u32) -> Option<u32> {
    if distance == UNREACHED { None } else { Some(distance) }
}
