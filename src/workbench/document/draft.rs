//! A candidate state of the document, which an edit modifies before the document commits it.

use std::sync::Arc;

use crate::{
    map::{Cell, Map, Team},
    scenario::{BotPlacement, Placement, Placements, Scenario, ScenarioError, Spawn},
    sim::Patrol,
};

/// A state of the document, and how its map differs from the map of the adjacent state in the history.
#[derive(Clone)]
pub struct Draft {
    pub scenario: Scenario,
    pub placements: Placements,
    pub map_diff: MapDiff,
}

#[derive(Clone)]
pub enum MapDiff {
    /// The maps are equal, except that these cells were toggled between wall and floor.
    ToggledCells(Vec<Cell>),
    /// The maps are unrelated.
    Replaced,
}

impl Draft {
    /// A draft whose map equals the document's current map.
    pub fn new(scenario: Scenario, placements: Placements) -> Self {
        Self { scenario, placements, map_diff: MapDiff::ToggledCells(Vec::new()) }
    }

    pub fn has_toggled_cells(&self) -> bool {
        matches!(&self.map_diff, MapDiff::ToggledCells(cells) if !cells.is_empty())
    }

    /// Makes `cells` floor or wall. Cells outside the map are ignored.
    pub fn set_floor(&mut self, cells: impl IntoIterator<Item = Cell>, is_floor: bool) {
        // The filter reads the original, so that a map without changes is not copied and stays shared.
        let original_map = self.scenario.map.clone();
        let needs_change =
            |cell: &Cell| original_map.size().contains(*cell) && original_map.is_floor(*cell) != is_floor;
        let mut changed_cells = cells.into_iter().filter(needs_change).peekable();
        if changed_cells.peek().is_none() {
            return;
        }

        let map = Arc::make_mut(&mut self.scenario.map);
        for cell in changed_cells {
            // `cells` may contain duplicates.
            if map.is_floor(cell) == is_floor {
                continue;
            }
            map.set_floor(cell, is_floor);
            if let MapDiff::ToggledCells(toggled_cells) = &mut self.map_diff {
                toggled_cells.push(cell);
            }
        }
    }

    pub fn replace_map(&mut self, map: Map) {
        self.scenario.map = Arc::new(map);
        self.map_diff = MapDiff::Replaced;
    }

    /// Removes the bots, goals and patrol waypoints that are not on a floor cell.
    pub fn remove_items_on_walls(&mut self) {
        let map = self.scenario.map.clone();
        self.scenario.goals = self.scenario.goals.filter(|cell| map.is_floor(cell));

        let is_floor = |cell: &Cell| map.is_floor(*cell);
        let is_valid = |bot: &Placement| {
            is_floor(&bot.cell) && bot.route.as_ref().is_none_or(|route| route.iter().all(is_floor))
        };
        if self.placements.iter().all(is_valid) {
            return;
        }

        let filter_route = |route: &Patrol| Patrol::new(route.iter().copied().filter(is_floor).collect());
        let placements = self.placements.clone();
        let remaining_bots = placements
            .iter()
            .filter(|bot| is_floor(&bot.cell))
            .map(|bot| Placement { route: bot.route.as_ref().and_then(filter_route), ..bot.clone() });
        self.set_fixed_bots(remaining_bots);
    }

    /// Replaces the bots with `bots`, at fixed cells. The seed no longer places any bot.
    pub fn set_fixed_bots(&mut self, bots: impl IntoIterator<Item = Placement>) {
        self.placements = bots.into_iter().collect();
        self.scenario.bots = BotPlacement::Fixed(self.placements.clone());
    }

    /// Replaces the bots with bots that the seed places.
    pub fn set_spawn(&mut self, spawn: Spawn) -> Result<(), ScenarioError> {
        if spawn.counts() == [0, 0] {
            self.set_fixed_bots([]);
        } else {
            self.scenario.bots = BotPlacement::Spawned(spawn);
            self.placements = self.scenario.placements()?;
        }
        Ok(())
    }

    /// Adds a bot of `team` on each of `cells`. Fails if the total would exceed the limit on bots.
    pub fn add_bots(&mut self, team: Team, cells: Vec<Cell>) -> Result<(), ScenarioError> {
        let existing_bots = self.placements.clone();
        Spawn::new(existing_bots.len(), cells.len()).map_err(ScenarioError::InvalidPlacement)?;
        if !cells.is_empty() {
            let new_bots = cells.into_iter().map(|cell| Placement::new(team, cell));
            self.set_fixed_bots(existing_bots.iter().cloned().chain(new_bots));
        }
        Ok(())
    }
}
