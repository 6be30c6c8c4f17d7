//! The bots' positions on each tick of a solvable match. They are recorded even while analysis is
//! disabled, so that a round can be analysed after it has been played.

use crate::solver::{BotPositions, Problem, SolveError};

/// About nine hours of game time.
const MAX_TICK_COUNT: usize = 1 << 20;

pub struct PositionStream {
    problem: Result<Problem, SolveError>,
    first_tick: u64,
    positions: Vec<BotPositions>,
    revision: u64,
}

impl Default for PositionStream {
    fn default() -> Self {
        Self { problem: Err(SolveError::Teams([0; 2])), first_tick: 0, positions: Vec::new(), revision: 0 }
    }
}

impl PositionStream {
    /// The solver's problem for the match, or the reason that the match is not solvable.
    pub fn problem(&self) -> Result<&Problem, &SolveError> {
        self.problem.as_ref()
    }

    /// The tick on which the problem last changed.
    pub fn first_tick(&self) -> u64 {
        self.first_tick
    }

    /// One element for each tick from [`Self::first_tick`].
    pub fn as_slice(&self) -> &[BotPositions] {
        &self.positions
    }

    /// Incremented whenever the problem may have changed or positions may have been discarded.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Sets the problem from `tick` onward. The earlier positions are kept only if the problem is unchanged.
    pub(super) fn set_problem(&mut self, tick: u64, problem: Result<Problem, SolveError>) {
        let is_unchanged = problem.is_ok() && problem == self.problem;
        let kept_count = if is_unchanged { tick.saturating_sub(self.first_tick) } else { 0 };
        self.positions.truncate(kept_count as usize);
        self.first_tick = tick - self.positions.len() as u64;
        self.problem = problem;
        self.revision += 1;
    }

    /// Appends `positions`, unless the match is not solvable or the stream is full.
    pub(super) fn push(&mut self, positions: BotPositions) {
        if self.problem.is_ok() && self.positions.len() < MAX_TICK_COUNT {
            self.positions.push(positions);
        }
    }
}
