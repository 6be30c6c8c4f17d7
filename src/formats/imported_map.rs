//! The output of every reader: a map with its spawn points and goals.

use super::import::ImportReport;
use crate::{
    map::{Cell, Goals, Map, Team},
    platform::pluralize::format_count,
};

/// The starting cell of a bot that a map file defines.
pub(crate) struct SpawnPoint {
    pub(crate) team: Team,
    pub(crate) cell: Cell,
    /// The waypoints of the bot's patrol route. Empty if the bot has no route.
    pub(crate) route: Vec<Cell>,
}

/// A map, with the spawn points and goals that its file defines.
pub(crate) struct ImportedMap {
    pub(crate) map: Map,
    pub(crate) spawn_points: Vec<SpawnPoint>,
    pub(crate) goals: Goals,
    /// Whether a team that has no spawn points gets bots at random cells.
    pub(crate) should_spawn_missing_team: bool,
}

impl From<Map> for ImportedMap {
    fn from(map: Map) -> Self {
        Self { map, spawn_points: Vec::new(), goals: Goals::default(), should_spawn_missing_team: false }
    }
}

impl ImportedMap {
    pub(crate) fn count_spawn_points(&self, team: Team) -> usize {
        self.spawn_points.iter().filter(|spawn_point| spawn_point.team == team).count()
    }

    /// Pairs the map with a report that contains only a summary.
    pub(super) fn with_report(self, format_name: &str, wall_description: &str) -> (Self, ImportReport) {
        let summary = self.format_summary(format_name, wall_description);
        (self, ImportReport { summary, ..ImportReport::default() })
    }

    /// Formats the start of [`ImportReport::summary`].
    pub(super) fn format_summary(&self, format_name: &str, wall_description: &str) -> String {
        let size = self.map.size();
        let wall_cells = format_count(size.area() - self.map.floor_cells(), "cell", "cells");
        let contents = self.describe_contents();
        let spawn_hint = self.describe_random_spawns();
        format!(
            "{format_name}, {size}; walls: {wall_description} ({wall_cells}); found {contents}.{spawn_hint}"
        )
    }

    /// Lists the non-zero counts of bots, routes and goals.
    fn describe_contents(&self) -> String {
        let route_count =
            self.spawn_points.iter().filter(|spawn_point| !spawn_point.route.is_empty()).count();
        let mut phrases = Vec::new();
        for (item_count, singular, plural) in [
            (self.count_spawn_points(Team::Attacker), "attacker", "attackers"),
            (route_count, "route", "routes"),
            (self.count_spawn_points(Team::Defender), "defender", "defenders"),
            (self.goals.exits().len(), "exit", "exits"),
            (self.goals.loot().len(), "piece of loot", "pieces of loot"),
        ] {
            if item_count > 0 {
                phrases.push(format_count(item_count, singular, plural));
            }
        }
        if phrases.is_empty() { "no bots or goals".to_owned() } else { phrases.join(", ") }
    }

    /// Returns a sentence that names the bots that spawn at random cells, or an empty string.
    fn describe_random_spawns(&self) -> &'static str {
        match Team::BOTH.map(|team| self.count_spawn_points(team)) {
            [0, 0] => " The seed places the bots.",
            [0, _] if self.should_spawn_missing_team => " The seed places the attackers.",
            [_, 0] if self.should_spawn_missing_team => " The seed places the defender.",
            _ => "",
        }
    }
}
