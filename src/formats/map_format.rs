//! The formats in which a map can be exported.

use strum::Display;

use super::{ascii_grid, moving_ai, numeric_grid};
use crate::map::{Cell, Goals, Map, Team};

/// A text format in which a map can be exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
pub enum MapFormat {
    /// `#` for wall, `.` for floor, `A` and `D` for bots, `E` for an exit and `$` for loot.
    #[strum(to_string = "text grid")]
    Text,
    /// The `.map` format of the Moving AI benchmarks. Stores no bots or goals.
    #[strum(to_string = "Moving AI map")]
    MovingAi,
    /// AISimulator's `.map` format, a CSV of 1 for wall and 0 for floor. Stores no bots or goals.
    #[strum(to_string = "AISimulator map")]
    Numbers,
}

impl MapFormat {
    /// Serializes `map`, with `spawn_points` if the format can store bots.
    pub fn write(self, map: &Map, spawn_points: impl IntoIterator<Item = (Team, Cell)>) -> String {
        self.write_with_goals(map, spawn_points, &Goals::default())
    }

    /// Serializes `map`, with `spawn_points` and `goals` if the format can store them.
    ///
    /// A goal overwrites a spawn point in the same cell.
    pub fn write_with_goals(
        self,
        map: &Map,
        spawn_points: impl IntoIterator<Item = (Team, Cell)>,
        goals: &Goals,
    ) -> String {
        match self {
            Self::Text => ascii_grid::write_text_grid(map, spawn_points, goals),
            Self::MovingAi => moving_ai::write_map(map),
            Self::Numbers => numeric_grid::write_csv(map),
        }
    }
}
