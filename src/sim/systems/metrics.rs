//! The metrics of a match, defined once for the window, `run` and `tournament`.

use bevy::prelude::*;
use tracing::debug_span;

use crate::{
    map::{
        Cell, Grid, Size, Team,
        spatial::{FILTER_BATCH_SIZE, filter_indices},
    },
    sim::{Bot, IsBot, LastStep, MatchStatus, TICKS_PER_SECOND, bot_iteration::chunk_by_team},
};

/// Advances the tick counter, and adds each bot's last step to its team's totals.
pub(in crate::sim) fn measure_moves(
    bots: Query<(&Team, &LastStep), IsBot>,
    mut status: ResMut<MatchStatus>,
    mut metrics: ResMut<Metrics>,
) {
    let _span = debug_span!("measure_moves").entered();
    status.tick += 1;
    for (teams, steps) in bots.contiguous_iter().into_iter().flatten() {
        for (team, rows) in chunk_by_team(teams) {
            metrics.record_steps(team, &steps[rows]);
        }
    }
}

/// The running totals of one team.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct TeamMetrics {
    /// The number of living bots, summed over ticks.
    pub bot_steps: u64,
    /// The number of steps on which a bot changed direction.
    pub turns: u64,
    /// The number of turns by 180 degrees.
    pub reversals: u64,
    /// The number of steps that a wall blocked.
    pub bumps: u64,
    /// The number of cells that have contained a bot's centre, including start cells.
    pub cells_visited: u64,
}

impl TeamMetrics {
    /// Turns, reversals and bumps, each per bot and second of game time.
    pub fn rates(&self) -> [f64; 3] {
        let bot_seconds = self.bot_steps.max(1) as f64 / f64::from(TICKS_PER_SECOND);
        [self.turns, self.reversals, self.bumps].map(|count| count as f64 / bot_seconds)
    }
}

impl std::ops::AddAssign for TeamMetrics {
    fn add_assign(&mut self, other: Self) {
        self.bot_steps += other.bot_steps;
        self.turns += other.turns;
        self.reversals += other.reversals;
        self.bumps += other.bumps;
        self.cells_visited += other.cells_visited;
    }
}

/// The metrics of the running match.
#[derive(Resource, Clone, Default)]
pub struct Metrics {
    /// The totals, indexed by team.
    pub teams: [TeamMetrics; 2],
    /// The number of defenders caught so far.
    pub caught: usize,
    /// The number of defenders that have escaped so far.
    pub escaped: usize,
    /// The tick on which the first defender escaped.
    pub first_escape_tick: Option<u64>,
    /// The number of loot items taken so far.
    pub loot: usize,
    /// For each team, the number of times that a bot has entered each cell, saturating at 255.
    pub visits: [Grid<u8>; 2],
    /// The defenders that were caught on the last tick, sorted by id.
    pub(in crate::sim) caught_this_tick: Vec<Bot>,
    /// The defenders that escaped on the last tick, sorted by id.
    pub(in crate::sim) escaped_this_tick: Vec<Bot>,
    /// The number of times that the attackers newly detected a defender. `None` if their sight has
    /// never been limited.
    pub(in crate::sim) detection_count: Option<u64>,
    /// The number of defenders that the attackers did not detect, summed over ticks.
    pub(in crate::sim) undetected_ticks: u64,
}

impl Metrics {
    /// The number of defenders that were caught or have escaped.
    pub(in crate::sim) fn removed_defender_count(&self) -> usize {
        self.caught + self.escaped
    }

    /// Adds `steps` to the totals of `team`. It works in batches without a branch for each step,
    /// because a random walker's flags are unpredictable.
    fn record_steps(&mut self, team: Team, steps: &[LastStep]) {
        for batch in steps.chunks(FILTER_BATCH_SIZE) {
            let count_steps =
                |predicate: fn(&LastStep) -> bool| batch.iter().filter(|step| predicate(step)).count() as u64;
            self.teams[team] += TeamMetrics {
                bot_steps: batch.len() as u64,
                turns: count_steps(|step| step.turned),
                reversals: count_steps(|step| step.reversed),
                bumps: count_steps(|step| step.bumped),
                cells_visited: 0,
            };
            for index in filter_indices(batch, |step| step.entered_cell) {
                self.record_visit(team, batch[index].to.cell());
            }
        }
    }

    #[inline]
    pub(in crate::sim) fn record_visit(&mut self, team: Team, cell: Cell) {
        let visit_count = &mut self.visits[team][cell];
        let is_first_visit = *visit_count == 0;
        self.teams[team].cells_visited += u64::from(is_first_visit);
        *visit_count = visit_count.saturating_add(1);
    }

    /// Resizes the `visits` grids to `size`, keeping the counts of the cells that remain.
    pub(in crate::sim) fn resize_visit_grids(&mut self, size: Size) {
        for visits in &mut self.visits {
            if visits.size() != size {
                *visits = Grid::from_fn(size, |cell| visits.get(cell).copied().unwrap_or(0));
            }
        }
    }
}
