//! The edits that can be made to a scenario, whether or not its match is running.

use std::collections::HashSet;

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use crate::{
    map::{Cell, Generator, Goal, Goals, Grid, Map, Sight, Size, Speed, Team},
    pathfinding::DangerModel,
    platform::pluralize::format_count,
    scenario::{BotPlacement, ParameterOverride, Placement, ScenarioError, Spawn},
    sim::{Bot, BotId, ParameterValues, Roster},
    workbench::{Document, document::draft::Draft},
};

/// A change to the scenario. Every edit can be undone.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Makes the cells wall, except cells that a bot overlaps or starts on. Goals and patrol waypoints on
    /// the new walls are removed.
    PaintWalls(Vec<Cell>),
    /// Makes the cells floor.
    PaintFloor(Vec<Cell>),
    /// Sets the goal of each floor cell in the list. `None` removes the goals.
    SetGoals(Option<Goal>, Vec<Cell>),
    /// Adds a bot on each floor cell in the list that is not already a start cell.
    AddBots(Team, Vec<Cell>),
    /// Removes the bots whose current cell or start cell is in the list.
    RemoveBots(Vec<Cell>),
    /// Replaces a bot's start cell and settings.
    SetPlacement(BotId, Placement),
    /// Adds the given number of bots on random unoccupied floor cells.
    AddRandomBots(Team, usize),
    /// Replaces the bots with bots that each round's seed places.
    SetSpawn(Spawn),
    /// Removes every bot.
    ClearBots,
    /// Removes every bot, goal and wall.
    ClearAll,
    /// Crops the map, or extends it with floor, at the right and bottom edges.
    Resize(Size),
    /// Replaces the map with a map generated from the given seed, and restarts.
    GenerateMap(Generator, Size, u64),
    /// Sets a team's strategy, by name or by script path.
    SetStrategy(Team, String),
    /// Sets a team's speed.
    SetSpeed(Team, Speed),
    /// Sets a team's sight.
    SetSight(Team, Sight),
    /// Sets a parameter of a team's strategy.
    SetParameter(ParameterOverride),
    /// Sets the danger model.
    SetDangerModel(DangerModel),
    /// Sets the tick limit.
    SetTickLimit(u64),
    /// Sets the scenario's description.
    SetDescription(String),
}

impl Edit {
    pub(in crate::workbench) fn requires_restart(&self) -> bool {
        matches!(self, Self::GenerateMap(..) | Self::SetSpawn(_) | Self::ClearAll | Self::ClearBots)
    }

    pub(in crate::workbench) fn affects_match(&self) -> bool {
        !matches!(self, Self::SetDescription(_))
    }

    /// Whether to tell the user what the edit removed. The other edits set one value, whose widget shows
    /// the result.
    pub(in crate::workbench) fn reports_removed_items(&self) -> bool {
        !matches!(self, Self::SetPlacement(..) | Self::SetDescription(_))
    }

    /// The state of `document` after this edit. `roster` and `starting_bots` are those of the running match.
    pub(in crate::workbench) fn into_draft(
        self,
        document: &Document,
        roster: &Roster,
        starting_bots: &[Bot],
    ) -> Result<Draft, ScenarioError> {
        let mut draft = Draft::new(document.scenario().clone(), document.placements().clone());
        match self {
            Self::PaintWalls(cells) => {
                let occupied_cells = document.find_occupied_cells(roster, &cells);
                draft.set_floor(cells.into_iter().filter(|cell| !occupied_cells.contains(cell)), false);
                draft.remove_items_on_walls();
            }
            Self::PaintFloor(cells) => draft.set_floor(cells, true),
            Self::SetGoals(goal, cells) => set_goals(&mut draft, goal, &cells),
            Self::AddBots(team, cells) => add_bots_on_free_cells(&mut draft, team, cells)?,
            Self::RemoveBots(cells) => remove_bots(&mut draft, &cells, roster, starting_bots),
            Self::SetPlacement(id, placement) => {
                if let Some(index) = document.find_placement_index(starting_bots, id) {
                    set_placement(&mut draft, index, placement);
                }
            }
            Self::AddRandomBots(team, bot_count) => add_random_bots(&mut draft, team, bot_count)?,
            Self::SetSpawn(spawn) => draft.set_spawn(spawn)?,
            Self::ClearBots => draft.set_fixed_bots([]),
            Self::ClearAll => {
                let empty_map = Map::empty(draft.scenario.map.size());
                reset_level(&mut draft, empty_map);
                draft.set_fixed_bots([]);
            }
            Self::Resize(size) => resize_map(&mut draft, size)?,
            Self::GenerateMap(generator, size, seed) => {
                reset_level(&mut draft, generator.generate(size, seed));
                respawn_bots(&mut draft)?;
            }
            Self::SetStrategy(team, name) => {
                let settings = &mut draft.scenario.teams[team];
                if settings.strategy != name {
                    settings.strategy = name;
                    settings.parameters = ParameterValues::default();
                }
            }
            Self::SetParameter(ParameterOverride { team, name, value }) => {
                draft.scenario.teams[team].parameters.set(&name, value);
            }
            Self::SetSpeed(team, speed) => draft.scenario.teams[team].speed = speed,
            Self::SetSight(team, sight) => draft.scenario.teams[team].sight = sight,
            Self::SetDangerModel(model) => draft.scenario.danger = model,
            Self::SetTickLimit(tick_limit) => draft.scenario.ticks = tick_limit,
            Self::SetDescription(description) => draft.scenario.description = description,
        }
        Ok(draft)
    }
}

impl Document {
    /// The subset of `cells` that a bot overlaps or starts on. These cells cannot become walls.
    pub fn find_occupied_cells(&self, roster: &Roster, cells: &[Cell]) -> HashSet<Cell> {
        let selection = CellMask::new(self.scenario().map.size(), cells);
        let overlapped_cells = roster.all().iter().flat_map(|bot| bot.position.covered());
        let start_cells = self.placements().iter().map(|bot| bot.cell);
        overlapped_cells.chain(start_cells).filter(|&cell| selection.contains(cell)).collect()
    }

    /// The index in [`Self::placements`] of the bot `id`. `starting_bots` are those of the running match.
    pub fn find_placement_index(&self, starting_bots: &[Bot], id: BotId) -> Option<usize> {
        let start = starting_bots.iter().find(|bot| bot.id == id)?;
        // Bots of one team that start on the same cell are in the same order in both lists.
        let index_in_cell = starting_bots
            .iter()
            .filter(|bot| bot.position == start.position && bot.team == start.team)
            .position(|bot| bot.id == id)?;
        let (index, _) = self
            .placements()
            .iter()
            .enumerate()
            .filter(|(_, placement)| placement.cell == start.position.cell() && placement.team == start.team)
            .nth(index_in_cell)?;
        Some(index)
    }
}

/// A set of cells stored as a grid of flags, which is fast enough to query once for each of a million bots.
struct CellMask(Grid<bool>);

impl CellMask {
    /// Cells outside `size` are ignored.
    fn new(size: Size, cells: &[Cell]) -> Self {
        // The allocation is zeroed lazily, so its cost does not depend on `size`.
        let mut flags = Grid::new(size);
        for &cell in cells {
            if size.contains(cell) {
                flags[cell] = true;
            }
        }
        Self(flags)
    }

    fn contains(&self, cell: Cell) -> bool {
        self.0.get(cell) == Some(&true)
    }
}

fn set_goals(draft: &mut Draft, goal: Option<Goal>, cells: &[Cell]) {
    let map = &draft.scenario.map;
    let selection = CellMask::new(map.size(), cells);
    let mut goals: Vec<_> =
        draft.scenario.goals.iter().filter(|&(cell, _)| !selection.contains(cell)).collect();
    if let Some(goal) = goal {
        goals.extend(cells.iter().filter(|&&cell| map.is_floor(cell)).map(|&cell| (cell, goal)));
    }
    draft.scenario.goals = goals.into_iter().collect();
}

fn add_bots_on_free_cells(draft: &mut Draft, team: Team, mut cells: Vec<Cell>) -> Result<(), ScenarioError> {
    let map = &draft.scenario.map;
    let selection = CellMask::new(map.size(), &cells);
    let mut start_cells: HashSet<_> =
        draft.placements.iter().map(|bot| bot.cell).filter(|&cell| selection.contains(cell)).collect();
    cells.retain(|&cell| map.is_floor(cell) && start_cells.insert(cell));
    draft.add_bots(team, cells)
}

fn add_random_bots(draft: &mut Draft, team: Team, bot_count: usize) -> Result<(), ScenarioError> {
    let map = &draft.scenario.map;
    let mut is_free = Grid::from_fn(map.size(), |cell| map.is_floor(cell));
    for bot in draft.placements.iter() {
        is_free[bot.cell] = false;
    }
    let mut free_cells: Vec<_> = map.size().cells().filter(|&cell| is_free[cell]).collect();
    if free_cells.len() < bot_count {
        let message = format!(
            "the map has only {} for {}",
            format_count(free_cells.len(), "free cell", "free cells"),
            format_count(bot_count, "bot", "bots")
        );
        return Err(ScenarioError::InvalidPlacement(message));
    }

    let mut rng = Xoshiro256PlusPlus::seed_from_u64(draft.scenario.seed ^ draft.placements.len() as u64);
    let (chosen_cells, _) = free_cells.partial_shuffle(&mut rng, bot_count);
    draft.add_bots(team, chosen_cells.to_vec())
}

fn remove_bots(draft: &mut Draft, cells: &[Cell], roster: &Roster, starting_bots: &[Bot]) {
    let selection = CellMask::new(draft.scenario.map.size(), cells);
    let is_currently_selected =
        |id| roster.get(id).is_some_and(|bot| selection.contains(bot.position.cell()));
    let selected_starts: HashSet<(Team, Cell)> = starting_bots
        .iter()
        .filter(|bot| is_currently_selected(bot.id))
        .map(|bot| (bot.team, bot.position.cell()))
        .collect();
    let is_removed =
        |bot: &Placement| selection.contains(bot.cell) || selected_starts.contains(&(bot.team, bot.cell));

    let placements = draft.placements.clone();
    if placements.iter().any(is_removed) {
        draft.set_fixed_bots(placements.iter().filter(|bot| !is_removed(bot)).cloned());
    }
}

/// Replaces the placement at `index`, unless the new start cell is not floor.
fn set_placement(draft: &mut Draft, index: usize, placement: Placement) {
    if draft.placements[index] == placement || !draft.scenario.map.is_floor(placement.cell) {
        return;
    }
    let mut placements = draft.placements.to_vec();
    placements[index] = placement;
    draft.set_fixed_bots(placements);
    draft.remove_items_on_walls();
}

fn resize_map(draft: &mut Draft, size: Size) -> Result<(), ScenarioError> {
    let old_map = draft.scenario.map.clone();
    draft.replace_map(Map::from_fn(size, |cell| old_map.is_floor(cell) || !old_map.size().contains(cell)));
    if let BotPlacement::Spawned(spawn) = draft.scenario.bots
        && !draft.placements.iter().all(|bot| size.contains(bot.cell))
    {
        draft.set_spawn(spawn)?;
    }
    draft.remove_items_on_walls();
    Ok(())
}

/// Replaces the map, and clears the goals and the description, which referred to the old map.
fn reset_level(draft: &mut Draft, map: Map) {
    draft.replace_map(map);
    draft.scenario.goals = Goals::default();
    draft.scenario.description.clear();
}

/// Places teams of the current sizes from the seed. A scenario without bots gets the default spawn.
fn respawn_bots(draft: &mut Draft) -> Result<(), ScenarioError> {
    let count_bots = |team| draft.placements.iter().filter(|bot| bot.team == team).count();
    let spawn = if draft.placements.is_empty() {
        Spawn::default()
    } else {
        Spawn::new(count_bots(Team::Attacker), count_bots(Team::Defender)).unwrap_or_default()
    };
    draft.set_spawn(spawn)
}
