//! Seeded random placement of exits and loot: `--exits N` and `--loot N`.

use std::collections::{BTreeMap, HashSet};

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{
    BotPlacement, Placements, Scenario, ScenarioError,
    definition::{GOAL_STRATEGY, SURVIVAL_STRATEGY},
    spawn::sample_cells,
};
use crate::{
    map::{CELL, Cell, Goal, Goals, Map, Team},
    pathfinding::Field,
    platform::pluralize::format_count,
};

/// The preferred minimum path distance from an exit to every bot's start, in cells.
const EXIT_GAP_CELLS: u32 = 6;

/// These are XORed with the seed, so that the goals are independent of the map and the start cells.
const EXIT_SEED_MASK: u64 = 0x9e37_79b9_7f4a_7c15;
const LOOT_SEED_MASK: u64 = 0xc2b2_ae3d_27d4_eb4f;

/// The numbers of goals to place. `None` keeps the scenario's goals of that kind.
#[derive(Clone, Copy)]
pub(super) struct GoalCounts {
    pub(super) exit_count: Option<usize>,
    pub(super) loot_count: Option<usize>,
}

impl GoalCounts {
    /// Replaces each `None` with the number of that kind in `goals`.
    pub(super) fn fill_from(self, goals: &Goals) -> Self {
        Self {
            exit_count: self.exit_count.or(Some(goals.exits().len())),
            loot_count: self.loot_count.or(Some(goals.loot().len())),
        }
    }

    fn get_count(self, goal: Goal) -> Option<usize> {
        match goal {
            Goal::Exit => self.exit_count,
            Goal::Loot => self.loot_count,
        }
    }

    pub(super) fn total_count(self) -> usize {
        self.exit_count.unwrap_or(0).saturating_add(self.loot_count.unwrap_or(0))
    }
}

impl Scenario {
    /// Removes the goals of each kind that has a count in `counts`.
    pub(super) fn remove_replaced_goals(&mut self, counts: GoalCounts) {
        if counts.exit_count.is_some() || counts.loot_count.is_some() {
            self.goals = self.goals.iter().filter(|&(_, goal)| counts.get_count(goal).is_none()).collect();
        }
    }

    /// Replaces the defenders' default strategy, which ignores goals, unless it has parameter values.
    pub(super) fn select_goal_strategy(&mut self) {
        let defenders = &mut self.teams[Team::Defender];
        if defenders.strategy.eq_ignore_ascii_case(SURVIVAL_STRATEGY) && defenders.parameters.is_empty() {
            defenders.strategy = GOAL_STRATEGY.to_owned();
        }
    }

    /// Adds `counts` goals on free cells that the defenders can reach, or as many as fit.
    ///
    /// Also fixes the bots at their start cells, since new exits would change where a spawn places them.
    pub(super) fn add_random_goals(&mut self, counts: GoalCounts) {
        if counts.total_count() == 0 {
            return;
        }
        // `Scenario::placements` reports the error again when the match is set up.
        let Ok(bots) = self.placements() else { return };
        let mut free_cells = find_free_cells(&self.map, &self.goals, &bots);
        let exit_count = counts.exit_count.unwrap_or(0).min(free_cells.len());
        let loot_count = counts.loot_count.unwrap_or(0).min(free_cells.len() - exit_count);

        let mut exit_candidates = find_exit_candidates(&self.map, &free_cells, &bots, exit_count);
        let exit_rng = &mut Xoshiro256PlusPlus::seed_from_u64(self.seed ^ EXIT_SEED_MASK);
        let exits = sample_cells(&mut exit_candidates, exit_count, exit_rng);
        let exit_goals: Goals = exits.into_iter().map(|cell| (cell, Goal::Exit)).collect();

        // The sample includes spares for the exits' cells, so that `exit_count` rarely moves the loot.
        let loot_rng = &mut Xoshiro256PlusPlus::seed_from_u64(self.seed ^ LOOT_SEED_MASK);
        let mut loot = sample_cells(&mut free_cells, loot_count + exit_count, loot_rng);
        loot.retain(|&cell| exit_goals.at(cell).is_none());
        loot.truncate(loot_count);

        let loot_goals = loot.into_iter().map(|cell| (cell, Goal::Loot));
        self.goals = self.goals.iter().chain(exit_goals.iter()).chain(loot_goals).collect();
        self.bots = BotPlacement::Fixed(bots);
    }

    /// Fails if [`Scenario::add_random_goals`] placed fewer goals than `counts`.
    pub(super) fn check_goal_counts(&self, counts: GoalCounts) -> Result<(), ScenarioError> {
        let placed_count = self.goals.iter().filter(|&(_, goal)| counts.get_count(goal).is_some()).count();
        if placed_count >= counts.total_count() {
            return Ok(());
        }
        self.placements()?;
        let mut requested_goals = Vec::new();
        if let Some(exit_count @ 1..) = counts.exit_count {
            requested_goals.push(format_count(exit_count, "exit", "exits"));
        }
        if let Some(loot_count @ 1..) = counts.loot_count {
            requested_goals.push(format!("{loot_count} loot"));
        }
        Err(ScenarioError::InvalidPlacement(format!(
            "cannot place {} with seed {}: the defenders can reach only {}",
            requested_goals.join(" and "),
            self.seed,
            format_count(placed_count, "free cell", "free cells"),
        )))
    }
}

/// Lists the cells without a bot or a goal in the region that has the most defenders. The larger region
/// wins a tie. If there are no defenders, uses the largest region.
fn find_free_cells(map: &Map, goals: &Goals, bots: &Placements) -> Vec<Cell> {
    let regions = map.regions();
    let mut defender_counts: BTreeMap<u32, usize> = BTreeMap::new();
    for bot in bots.iter() {
        if bot.team == Team::Defender && map.is_floor(bot.cell) {
            *defender_counts.entry(regions.region_id(bot.cell)).or_default() += 1;
        }
    }
    let defender_region =
        defender_counts.into_iter().max_by_key(|&(region_id, count)| (count, regions.area(region_id)));
    let mut cells: Vec<_> = match defender_region {
        Some((region_id, _)) => {
            map.size().cells().filter(|&cell| regions.region_id(cell) == region_id).collect()
        }
        None => regions.largest().collect(),
    };
    let start_cells: HashSet<_> = bots.iter().map(|bot| bot.cell).collect();
    cells.retain(|&cell| !start_cells.contains(&cell) && goals.at(cell).is_none());
    cells
}

/// Returns the `free_cells` that are at least [`EXIT_GAP_CELLS`] from all `bots`. Reduces that distance
/// until there are `exit_count` cells.
fn find_exit_candidates(map: &Map, free_cells: &[Cell], bots: &Placements, exit_count: usize) -> Vec<Cell> {
    let mut field = Field::default();
    field.start_at(map, bots.iter().filter(|bot| map.is_floor(bot.cell)).map(|bot| (bot.cell, 0)));
    field.finish(map);
    for gap_cells in (2..=EXIT_GAP_CELLS).rev() {
        let is_distant = |cell: &Cell| field.at(*cell) >= gap_cells * CELL as u32;
        let candidates: Vec<_> = free_cells.iter().copied().filter(is_distant).collect();
        if candidates.len() >= exit_count {
            return candidates;
        }
    }
    free_cells.to_vec()
}
