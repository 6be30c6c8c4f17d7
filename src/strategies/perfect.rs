//! `perfect`: minimax play from the highest-resolution tablebase that the [solver](crate::solver) can compute.
//!
//! The tablebase assumes that this team reveals each move first, so its values hold against any opponent.
//! If the solution has only bounds, and they do not identify perfect play from the start, the match fails.

use std::sync::Arc;

use crate::{
    map::Team,
    sim::{Bot, Intent, Mind, Strategy, WorldView},
    solver::{Problem, SolutionCache, SolveError},
    strategies::shared::TablebasePolicy,
};

#[derive(Clone)]
pub(super) struct Perfect {
    cache: Arc<SolutionCache>,
    tablebase: TablebasePolicy,
    /// The last problem whose bounds identified perfect play. Play then keeps that guarantee, so the later
    /// positions are not tested.
    accepted_problem: Option<Problem>,
    /// The reason that the match could not be solved on this tick.
    error: Option<SolveError>,
}

impl Perfect {
    pub(super) fn new(cache: &Arc<SolutionCache>) -> Self {
        Self {
            cache: cache.clone(),
            tablebase: TablebasePolicy::new(cache),
            accepted_problem: None,
            error: None,
        }
    }

    fn select_move(&mut self, team: Team, world: &WorldView) -> Result<(), SolveError> {
        self.tablebase.plan(team, world, |problem| self.cache.find_finest_resolution(problem))?;
        let Some(solution) = self.tablebase.solution() else { return Ok(()) };
        if solution.resolution().is_exact() || self.accepted_problem.as_ref() == Some(solution.problem()) {
            return Ok(());
        }
        let (problem, positions) = Problem::from_world(world)?;
        if !solution.verdict(&positions).identifies_perfect_play(team, !problem.goals.is_empty()) {
            return Err(SolveError::Undecided);
        }
        self.accepted_problem = Some(problem);
        Ok(())
    }
}

impl Strategy for Perfect {
    type Memory = ();

    fn plan(&mut self, bots: &[Bot], world: &WorldView) {
        self.error = self.select_move(bots[0].team, world).err();
    }

    fn decide(&self, me: &mut Mind<()>, world: &WorldView) -> Intent {
        match &self.error {
            Some(error) => me.fail(error.to_string()),
            None => self.tablebase.decide(me, world),
        }
    }

    fn map_changed<'a>(&mut self, _memories: impl Iterator<Item = &'a mut ()>) {
        self.tablebase.clear_pending_move();
    }
}
