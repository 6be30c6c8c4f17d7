//! Chooses how to solve a problem: exactly if the state limit allows, and otherwise by bounds.

use super::{
    Problem, SolveError,
    bot_model::BotModel,
    bounding_models::choose_bounding_models,
    game_model::{Fidelity, GameModel},
    lattice::FloorCounts,
};
use crate::{map::Speed, platform};

/// The default state limit. The web build has less memory.
pub(super) const MAX_STATE_COUNT: u64 = if platform::IS_BROWSER { 200_000_000 } else { 1_000_000_000 };

/// A problem has up to this number of bounding games, which share the state limit equally.
const MAX_BOUNDING_GAME_COUNT: u64 = 4;

/// The games by which a [`Problem`] is solved, and their cost, which are known before solving.
#[derive(Clone, Debug, PartialEq)]
pub struct Resolution {
    /// The number of states of all the games.
    pub state_count: u64,
    /// The estimated memory use of the solve, in bytes.
    pub estimated_bytes: u64,
    /// One exact game, one estimate, or at least one bounding game.
    pub(super) models: Vec<GameModel>,
}

impl Resolution {
    pub(super) fn new(problem: &Problem, models: Vec<GameModel>) -> Self {
        let mut state_count = 0_u64;
        let mut estimated_bytes = 0_u64;
        for model in &models {
            state_count = state_count.saturating_add(model.state_count());
            estimated_bytes = estimated_bytes.saturating_add(model.estimate_bytes(problem.objective_count()));
        }
        Self { state_count, estimated_bytes, models }
    }

    /// Whether the solution follows the real rules. Otherwise its values are bounds, which hold in real play
    /// but may be loose.
    pub fn is_exact(&self) -> bool {
        self.models[0].fidelity == Fidelity::Exact
    }

    /// The distance between the positions of an estimate, in points. `None` if this is not an estimate.
    pub(crate) fn estimate_spacing(&self) -> Option<i32> {
        let model = &self.models[0];
        matches!(model.fidelity, Fidelity::Estimate { .. }).then_some(model.bots[0].lattice.spacing)
    }
}

impl Problem {
    /// The finest resolution within the platform's state limit.
    pub fn finest_resolution(&self) -> Result<Resolution, SolveError> {
        self.finest_resolution_within(MAX_STATE_COUNT)
    }

    /// The finest resolution with at most `max_state_count` states, or half as many if there are exits.
    pub fn finest_resolution_within(&self, max_state_count: u64) -> Result<Resolution, SolveError> {
        let max_cost = max_state_count / self.objective_count();
        let exact = self.exact_resolution();
        if exact.models[0].compute_cost() <= max_cost {
            return Ok(exact);
        }
        let models = choose_bounding_models(self, max_cost / MAX_BOUNDING_GAME_COUNT);
        if models.is_empty() {
            return Err(SolveError::TooLarge(self.map.floor_cells()));
        }
        Ok(Resolution::new(self, models))
    }

    /// The resolution of the real rules, with no state limit.
    pub fn exact_resolution(&self) -> Resolution {
        let bots = self.iter_speeds().map(BotModel::new_exact).collect();
        Resolution::new(self, vec![GameModel::new(bots, Fidelity::Exact, 1, FloorCounts::new(&self.map))])
    }

    /// Whether no bot carries fractional movement between ticks, so that positions are the entire state.
    pub(crate) fn has_constant_strides(&self) -> bool {
        self.iter_speeds().all(Speed::has_constant_stride)
    }

    /// Capture is always an objective. With exits, escape is a second one.
    fn objective_count(&self) -> u64 {
        if self.goals.is_empty() { 1 } else { 2 }
    }
}
