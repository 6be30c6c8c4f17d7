//! Seeded random placement of bots.

use std::{fmt, str::FromStr};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde::{Deserialize, Serialize};

use super::{Placement, Placements, ScenarioError};
use crate::{
    map::{CELL, Cell, Goal, Goals, MAX_BOTS, Map, Team},
    pathfinding::{Field, Reached, Visit},
};

/// The default minimum path distance between opponents, in cells.
const DEFAULT_GAP_CELLS: u32 = 4;

/// The minimum path distance between a spawned bot and a fixed opponent, in cells.
const FIXED_OPPONENT_GAP_CELLS: u32 = 2 * DEFAULT_GAP_CELLS;

/// The numbers of attackers and defenders to place at random cells, written as `3v1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Spawn {
    attacker_count: usize,
    defender_count: usize,
}

impl Spawn {
    /// A spawn with no bots.
    pub(super) const EMPTY: Self = Self { attacker_count: 0, defender_count: 0 };

    /// Fails if the total of the counts exceeds [`MAX_BOTS`].
    pub fn new(attacker_count: usize, defender_count: usize) -> Result<Self, String> {
        let bot_count = attacker_count.saturating_add(defender_count);
        if bot_count > MAX_BOTS {
            return Err(format!("{bot_count} bots exceed the limit of {MAX_BOTS}"));
        }
        Ok(Self { attacker_count, defender_count })
    }

    /// The number of bots, indexed by [`Team`].
    pub fn counts(self) -> [usize; 2] {
        [self.attacker_count, self.defender_count]
    }

    /// Places the bots in the largest connected region of `map`.
    ///
    /// Each defender is at a path distance of at least 4 cells from every attacker, if the region is
    /// large enough. Bots share a cell only if there are fewer eligible cells than bots.
    pub fn place(self, map: &Map, seed: u64) -> Result<Placements, ScenarioError> {
        self.place_apart(map, seed, DEFAULT_GAP_CELLS)
    }

    /// Places the bots in the largest connected region of `map`, with a path distance of at least
    /// `gap_cells` between opponents if the region is large enough.
    pub fn place_apart(self, map: &Map, seed: u64, gap_cells: u32) -> Result<Placements, ScenarioError> {
        self.place_in_largest_region(map, &Goals::default(), seed, gap_cells)
    }

    /// Places the bots as [`Spawn::place`] does, but not on exits unless the region has no other cell.
    pub(super) fn place_avoiding_exits(
        self,
        map: &Map,
        goals: &Goals,
        seed: u64,
    ) -> Result<Placements, ScenarioError> {
        self.place_in_largest_region(map, goals, seed, DEFAULT_GAP_CELLS)
    }

    /// Returns `opponents` and the spawned bots, which are placed on cells that `opponents` can reach.
    ///
    /// Prefers the greatest path distance from `opponents` up to [`FIXED_OPPONENT_GAP_CELLS`], and then
    /// cells that are not exits. Spawns no bots if no opponent is on floor.
    pub(super) fn place_away_from_opponents(
        self,
        opponents: &Placements,
        map: &Map,
        goals: &Goals,
        seed: u64,
    ) -> Result<Placements, ScenarioError> {
        Self::new(opponents.len(), self.attacker_count + self.defender_count)
            .map_err(ScenarioError::InvalidPlacement)?;
        let mut field = Field::default();
        field.start_at(map, opponents.iter().filter(|bot| map.is_floor(bot.cell)).map(|bot| (bot.cell, 0)));
        field.finish(map);

        let score_cell = |reached: &Reached| {
            let capped_distance = reached.distance.min(FIXED_OPPONENT_GAP_CELLS * CELL as u32);
            (capped_distance, !is_exit(goals, reached.cell))
        };
        let mut bots = opponents.to_vec();
        if let Some(best_score) = field.reached().map(|reached| score_cell(&reached)).max() {
            let best_cells = field.reached().filter(|reached| score_cell(reached) == best_score);
            let mut candidates: Vec<_> = best_cells.map(|reached| reached.cell).collect();
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
            for team in Team::BOTH {
                let cells = sample_cells(&mut candidates, self.counts()[team], &mut rng);
                bots.extend(cells.into_iter().map(|cell| Placement::new(team, cell)));
            }
        }
        Ok(bots.into_iter().collect())
    }

    fn place_in_largest_region(
        self,
        map: &Map,
        goals: &Goals,
        seed: u64,
        gap_cells: u32,
    ) -> Result<Placements, ScenarioError> {
        let mut region = SpawnRegion::new(map, goals);
        if region.cells.is_empty() && self != Self::EMPTY {
            return Err(ScenarioError::InvalidPlacement(
                "cannot place bots: the map has no floor cells".to_owned(),
            ));
        }
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut gap = gap_cells * CELL as u32;

        let mut attacker_cells = sample_cells(&mut region.cells, self.attacker_count, &mut rng);
        let mut defender_candidates = region.find_distant_cells(&attacker_cells, gap);
        if defender_candidates.is_empty() && self.defender_count > 0 {
            // Every cell is near an attacker. Reserve an extreme cell of the region for the defenders,
            // reduce the gap if the region is shorter than that, and sample the attackers again.
            let (reserved_cell, _) = region.find_farthest_cell(region.cells[0]);
            let (_, region_length) = region.find_farthest_cell(reserved_cell);
            gap = gap.min(region_length);
            let mut attacker_candidates = region.find_distant_cells(&[reserved_cell], gap);
            attacker_cells = sample_cells(&mut attacker_candidates, self.attacker_count, &mut rng);
            defender_candidates = region.find_distant_cells(&attacker_cells, gap);
        }
        let defender_cells = sample_cells(&mut defender_candidates, self.defender_count, &mut rng);

        let mut bots = Vec::with_capacity(self.attacker_count + self.defender_count);
        for (team, mut cells) in [(Team::Attacker, attacker_cells), (Team::Defender, defender_cells)] {
            // Cells sort faster than placements, and leave `Placements` only two sorted runs to merge.
            cells.sort_unstable_by_key(|cell| cell.y << 16 | cell.x);
            bots.extend(cells.into_iter().map(|cell| Placement::new(team, cell)));
        }
        Ok(bots.into_iter().collect())
    }
}

/// The cells on which bots may spawn, with a reusable BFS distance field.
struct SpawnRegion<'a> {
    map: &'a Map,
    goals: &'a Goals,
    /// The map's largest connected region, without its exits if `excludes_exits` is set.
    cells: Vec<Cell>,
    excludes_exits: bool,
    field: Field,
}

impl<'a> SpawnRegion<'a> {
    fn new(map: &'a Map, goals: &'a Goals) -> Self {
        let mut cells: Vec<Cell> = map.regions().largest().collect();
        let excludes_exits = !goals.exits().is_empty() && cells.iter().any(|&cell| !is_exit(goals, cell));
        if excludes_exits {
            cells.retain(|&cell| !is_exit(goals, cell));
        }
        Self { map, goals, cells, excludes_exits, field: Field::default() }
    }

    /// Returns the cells whose path distance from every one of `sources` is at least `min_distance` points.
    fn find_distant_cells(&mut self, sources: &[Cell], min_distance: u32) -> Vec<Cell> {
        self.field.start_at(self.map, sources.iter().map(|&cell| (cell, 0)));
        self.field.flood(self.map, |reached| {
            let neighbour_distance = reached.distance + CELL as u32;
            if neighbour_distance < min_distance { Visit::Spread } else { Visit::Pause }
        });
        self.cells.iter().copied().filter(|&cell| self.field.at(cell) >= min_distance).collect()
    }

    /// Returns the cell with the greatest path distance from `source`, and that distance in points.
    fn find_farthest_cell(&mut self, source: Cell) -> (Cell, u32) {
        self.field.start(self.map, [source.centre()]);
        self.field.finish(self.map);
        match self
            .field
            .reached()
            .rfind(|reached| !(self.excludes_exits && is_exit(self.goals, reached.cell)))
        {
            Some(farthest) => (farthest.cell, farthest.distance),
            None => (source, 0),
        }
    }
}

fn is_exit(goals: &Goals, cell: Cell) -> bool {
    goals.at(cell) == Some(Goal::Exit)
}

/// Samples `sample_count` of `cells` with a partial Fisher–Yates shuffle, which reorders `cells`.
/// A cell repeats only after every cell has been sampled.
pub(super) fn sample_cells(
    cells: &mut [Cell],
    sample_count: usize,
    rng: &mut Xoshiro256PlusPlus,
) -> Vec<Cell> {
    let mut samples = Vec::with_capacity(sample_count);
    for sample_index in 0..sample_count {
        let slot = sample_index % cells.len();
        cells.swap(slot, rng.random_range(slot as u32..cells.len() as u32) as usize);
        samples.push(cells[slot]);
    }
    samples
}

impl Default for Spawn {
    fn default() -> Self {
        Self { attacker_count: 3, defender_count: 3 }
    }
}

impl FromStr for Spawn {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((attacker_text, defender_text)) = text.split_once(['v', 'V'])
            && let Ok(attacker_count) = attacker_text.trim().parse()
            && let Ok(defender_count) = defender_text.trim().parse()
        {
            Self::new(attacker_count, defender_count)
        } else {
            Err(format!("expected attacker and defender counts such as 3v1, found `{text:.40}`"))
        }
    }
}

impl fmt::Display for Spawn {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}v{}", self.attacker_count, self.defender_count)
    }
}

impl TryFrom<String> for Spawn {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Spawn> for String {
    fn from(spawn: Spawn) -> Self {
        spawn.to_string()
    }
}
