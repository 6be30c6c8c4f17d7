//! A naive implementation of each edit, written from docs/window.md, that shares no code with the workbench.

use std::collections::{HashMap, HashSet};

use super::test_app::TestApp;
use crate::{
    map::Size,
    prelude::*,
    scenario::{BotPlacement, Placement, TeamSettings},
    workbench::Edit,
};

#[derive(Clone, Debug, PartialEq)]
pub struct ReferenceModel {
    /// Indexed by row, and then by column.
    is_floor: Vec<Vec<bool>>,
    goals: HashMap<Cell, Goal>,
    bots: Vec<Placement>,
    /// By team, the number of additional bots that are expected on random cells.
    random_bot_counts: [usize; 2],
    is_spawned: bool,
    teams: [TeamSettings; 2],
    danger: DangerModel,
    tick_limit: u64,
}

fn collect_floor_rows(map: &Map) -> Vec<Vec<bool>> {
    let collect_row = |y| (0..map.size().width()).map(|x| map.is_floor(Cell::new(x, y))).collect();
    (0..map.size().height()).map(collect_row).collect()
}

/// Whether a bot, which is a square of 12 points, overlaps `cell`.
fn overlaps_cell(bot: &Bot, cell: Cell) -> bool {
    (bot.position.x - 12 * cell.x - 6).abs() < 12 && (bot.position.y - 12 * cell.y - 6).abs() < 12
}

fn get_team_and_cell(bot: &Bot) -> (Team, Cell) {
    (bot.team, bot.position.cell())
}

impl ReferenceModel {
    pub fn from_app(app: &TestApp) -> Self {
        let scenario = app.scenario();
        Self {
            is_floor: collect_floor_rows(&scenario.map),
            goals: scenario.goals.iter().collect(),
            bots: app.document().placements().to_vec(),
            random_bot_counts: [0, 0],
            is_spawned: matches!(scenario.bots, BotPlacement::Spawned(_)),
            teams: scenario.teams.clone(),
            danger: scenario.danger,
            tick_limit: scenario.ticks,
        }
    }

    /// Applies `edit`, and returns whether the edit is valid. An invalid edit changes nothing. `app`
    /// provides the bots of the running match.
    pub fn try_apply_edit(&mut self, edit: &Edit, app: &TestApp) -> bool {
        let original = self.clone();
        match edit.clone() {
            Edit::PaintWalls(cells) => self.paint_walls(&cells, app),
            Edit::PaintFloor(cells) => {
                for cell in cells {
                    self.set_floor(cell, true);
                }
            }
            Edit::AddBots(team, cells) => self.add_bots(team, &cells),
            Edit::RemoveBots(cells) => self.remove_bots(&cells, app),
            Edit::SetGoals(Some(goal), cells) => {
                self.goals.extend(cells.into_iter().map(|cell| (cell, goal)))
            }
            Edit::SetGoals(None, cells) => self.goals.retain(|cell, _| !cells.contains(cell)),
            Edit::SetPlacement(id, placement) => self.set_placement(id, placement, app),
            Edit::AddRandomBots(team, bot_count) => {
                if self.count_free_cells() < bot_count {
                    return false;
                }
                self.random_bot_counts[team] = bot_count;
                self.is_spawned &= bot_count == 0;
            }
            Edit::SetSpawn(spawn) => self.respawn_bots(spawn.counts()),
            Edit::ClearBots => self.respawn_bots([0, 0]),
            Edit::ClearAll => {
                for row in &mut self.is_floor {
                    row.fill(true);
                }
                self.goals.clear();
                self.respawn_bots([0, 0]);
            }
            Edit::Resize(size) => self.resize_map(size),
            Edit::GenerateMap(generator, size, seed) => {
                self.is_floor = collect_floor_rows(&generator.generate(size, seed));
                self.goals.clear();
                self.respawn_bots(if self.bots.is_empty() { [3, 3] } else { self.count_bots() });
            }
            Edit::SetStrategy(team, name) => self.teams[team].strategy = name,
            Edit::SetSpeed(team, speed) => self.teams[team].speed = speed,
            Edit::SetSight(team, sight) => self.teams[team].sight = sight,
            Edit::SetDangerModel(danger) => self.danger = danger,
            Edit::SetTickLimit(tick_limit) => self.tick_limit = tick_limit,
            Edit::SetDescription(_) | Edit::SetParameter(_) => {}
        }
        self.remove_items_on_walls();

        let can_place_bots = self.random_bot_counts == [0, 0] || self.count_floor_cells() > 0;
        if !can_place_bots {
            *self = original;
        }
        can_place_bots
    }

    /// Asserts that the document of `app` equals the model. `context` is included in a failure's message.
    #[track_caller]
    pub fn assert_matches_app(mut self, app: &TestApp, context: &str) {
        let mut actual = Self::from_app(app);
        for expected_bot in self.bots.drain(..) {
            let Some(index) = actual.bots.iter().position(|bot| *bot == expected_bot) else {
                panic!("{expected_bot:?} is missing after {context}");
            };
            actual.bots.remove(index);
        }
        actual.random_bot_counts = actual.count_bots();
        actual.bots.clear();
        assert_eq!(actual, self, "{context}");
    }

    fn contains_cell(&self, cell: Cell) -> bool {
        (0..self.is_floor.len() as i32).contains(&cell.y)
            && (0..self.is_floor[0].len() as i32).contains(&cell.x)
    }

    fn is_floor(&self, cell: Cell) -> bool {
        self.contains_cell(cell) && self.is_floor[cell.y as usize][cell.x as usize]
    }

    fn set_floor(&mut self, cell: Cell, is_floor: bool) {
        if self.contains_cell(cell) {
            self.is_floor[cell.y as usize][cell.x as usize] = is_floor;
        }
    }

    fn is_start_cell(&self, cell: Cell) -> bool {
        self.bots.iter().any(|bot| bot.cell == cell)
    }

    fn count_floor_cells(&self) -> usize {
        self.is_floor.iter().flatten().filter(|&&is_floor| is_floor).count()
    }

    fn count_free_cells(&self) -> usize {
        let start_cells: HashSet<_> = self.bots.iter().map(|bot| bot.cell).collect();
        self.count_floor_cells() - start_cells.len()
    }

    fn count_bots(&self) -> [usize; 2] {
        Team::BOTH.map(|team| self.bots.iter().filter(|bot| bot.team == team).count())
    }

    fn respawn_bots(&mut self, bot_counts: [usize; 2]) {
        self.bots.clear();
        self.random_bot_counts = bot_counts;
        self.is_spawned = bot_counts != [0, 0];
    }

    fn paint_walls(&mut self, cells: &[Cell], app: &TestApp) {
        let roster = app.roster();
        for &cell in cells {
            if !roster.all().iter().any(|bot| overlaps_cell(bot, cell)) && !self.is_start_cell(cell) {
                self.set_floor(cell, false);
            }
        }
    }

    fn add_bots(&mut self, team: Team, cells: &[Cell]) {
        for &cell in cells {
            if self.is_floor(cell) && !self.is_start_cell(cell) {
                self.bots.push(Placement::new(team, cell));
                self.is_spawned = false;
            }
        }
    }

    fn remove_bots(&mut self, cells: &[Cell], app: &TestApp) {
        let roster = app.roster();
        let is_on_cells =
            |start: &&Bot| roster.get(start.id).is_some_and(|bot| cells.contains(&bot.position.cell()));
        let removed_starts: Vec<_> =
            app.world().starting_bots().iter().filter(is_on_cells).map(get_team_and_cell).collect();
        let original_count = self.bots.len();
        self.bots.retain(|bot| !cells.contains(&bot.cell) && !removed_starts.contains(&(bot.team, bot.cell)));
        self.is_spawned &= self.bots.len() == original_count;
    }

    fn set_placement(&mut self, id: BotId, placement: Placement, app: &TestApp) {
        let starting_bots = app.world().starting_bots();
        let Some(index) = starting_bots.iter().position(|bot| bot.id == id) else { return };
        if !self.is_floor(placement.cell) {
            return;
        }
        let start = get_team_and_cell(&starting_bots[index]);
        let index_in_cell =
            starting_bots[..index].iter().filter(|bot| get_team_and_cell(bot) == start).count();
        if let Some(bot) = self.bots.iter_mut().filter(|bot| (bot.team, bot.cell) == start).nth(index_in_cell)
        {
            self.is_spawned &= *bot == placement;
            *bot = placement;
        }
    }

    fn resize_map(&mut self, size: Size) {
        self.is_floor.resize(size.height() as usize, Vec::new());
        for row in &mut self.is_floor {
            row.resize(size.width() as usize, true);
        }
        let original_counts = self.count_bots();
        self.bots.retain(|bot| bot.cell.x < size.width() && bot.cell.y < size.height());
        if self.is_spawned && self.count_bots() != original_counts {
            self.respawn_bots(original_counts);
        }
    }

    fn remove_items_on_walls(&mut self) {
        let model = self.clone();
        self.goals.retain(|&cell, _| model.is_floor(cell));
        for bot in &mut self.bots {
            let waypoints = bot.route.iter().flat_map(|route| route.to_vec());
            bot.route = Patrol::new(waypoints.filter(|&cell| model.is_floor(cell)).collect());
        }
    }
}
