//! Solves the match in the background, evaluates each tick in the [`MatchLog`], and detects mistakes.

use std::sync::Arc;

use bevy::prelude::*;

use crate::{
    platform::BackgroundTask,
    solver::{
        BotPositions, Mistake, MistakeDetector, OutcomeBounds, Problem, Resolution, Solution, SolutionCache,
        SolveError, Solving,
    },
    workbench::{Document, MatchLog, NextRoundSystems, playback::match_log::positions::PositionStream},
};

/// The limit on the positions of the coarse solution, whose bounds are displayed until the finest one is ready.
const MAX_COARSE_POSITION_COUNT: u64 = 30_000_000;

const MAX_EVALUATIONS_PER_FRAME: usize = 200;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (update_solution, evaluate_ticks).chain().run_if(resource_exists::<Analysis>))
        // A restart would discard the round that is being analysed.
        .configure_sets(Update, NextRoundSystems.run_if(not(resource_exists::<Analysis>)));
}

/// The analysis of the current round. The resource exists only while analysis is enabled.
#[derive(Resource, Default)]
pub struct Analysis {
    /// What is being solved, or why the match is not solvable. `None` before the first update.
    request: Option<Result<SolveRequest, SolveError>>,
    solver_task: Option<BackgroundTask<Arc<Solution>>>,
    solver_progress: Arc<Solving>,
    solution: Option<Arc<Solution>>,
    /// The [`PositionStream::revision`] to which the following fields correspond.
    revision: Option<u64>,
    first_tick: u64,
    /// The positions and the outcome bounds on each tick from `first_tick`.
    evaluations: Vec<(BotPositions, OutcomeBounds)>,
    mistake_detector: MistakeDetector,
    has_pending_ticks: bool,
}

#[derive(Clone)]
struct SolveRequest {
    problem: Problem,
    finest_resolution: Resolution,
}

impl SolveRequest {
    fn from_positions(positions: &PositionStream, cache: &SolutionCache) -> Result<Self, SolveError> {
        let problem = positions.problem().map_err(SolveError::clone)?;
        Ok(Self { problem: problem.clone(), finest_resolution: cache.find_finest_resolution(problem)? })
    }
}

impl Drop for Analysis {
    fn drop(&mut self) {
        self.cancel_solver();
    }
}

impl Analysis {
    /// Why the round cannot be analysed.
    pub fn error(&self) -> Option<&SolveError> {
        self.request.as_ref()?.as_ref().err()
    }

    /// The finest resolution and the solver's progress from 0 to 1, or `None` if the solver is not running.
    pub fn progress(&self) -> Option<(&Resolution, f32)> {
        match &self.request {
            Some(Ok(request)) if self.solver_task.is_some() => {
                Some((&request.finest_resolution, self.solver_progress.progress()))
            }
            _ => None,
        }
    }

    /// Whether [`Self::solution`] has the finest resolution.
    pub fn has_finest_solution(&self) -> bool {
        match (&self.request, &self.solution) {
            (Some(Ok(request)), Some(solution)) => *solution.resolution() == request.finest_resolution,
            _ => false,
        }
    }

    /// Whether the log has ticks that have not been evaluated yet.
    pub fn has_pending_ticks(&self) -> bool {
        self.has_pending_ticks
    }

    /// The finest solution that has been computed.
    pub fn solution(&self) -> Option<&Arc<Solution>> {
        self.solution.as_ref()
    }

    /// The first evaluated tick, and the positions and the outcome bounds on each tick from there.
    pub fn evaluations(&self) -> (u64, &[(BotPositions, OutcomeBounds)]) {
        (self.first_tick, &self.evaluations)
    }

    pub fn mistakes(&self) -> &[Mistake] {
        &self.mistake_detector.mistakes
    }

    /// Stops the solver. A coarse solution that is already complete is kept.
    pub(in crate::workbench) fn cancel_solver(&mut self) {
        self.solver_progress.cancellation.cancel();
        self.solver_task = None;
    }

    fn is_for_problem(&self, positions: &PositionStream) -> bool {
        matches!(&self.request, Some(Ok(request)) if positions.problem() == Ok(&request.problem))
    }

    /// Discards the evaluations and mistakes of the ticks that no longer match `positions`. Every key press
    /// creates a revision, so the common prefix is kept.
    fn discard_stale_evaluations(&mut self, positions: &PositionStream) {
        let kept_count = if self.first_tick == positions.first_tick() {
            let pairs = self.evaluations.iter().zip(positions.as_slice());
            pairs.take_while(|((evaluated, _), logged)| evaluated == *logged).count()
        } else {
            0
        };
        self.evaluations.truncate(kept_count);
        self.mistake_detector.discard_from(self.first_tick + kept_count as u64);
        self.first_tick = positions.first_tick();
    }
}

/// Restarts the solver if the problem has changed, and receives the solver's results.
fn update_solution(log: Res<MatchLog>, document: Res<Document>, mut analysis: ResMut<Analysis>) {
    let positions = log.positions();
    if analysis.revision != Some(positions.revision()) && !analysis.is_for_problem(positions) {
        *analysis = Analysis::default();
        let cache = document.registry().solution_cache();
        let request = SolveRequest::from_positions(positions, &cache);
        if let Ok(request) = &request {
            analysis.solver_task =
                Some(spawn_solver_task(request.clone(), cache, analysis.solver_progress.clone()));
        }
        analysis.request = Some(request);
    }

    if let Some(solution) = BackgroundTask::poll_latest(&mut analysis.solver_task) {
        analysis.solution = Some(solution);
        analysis.evaluations.clear();
        analysis.mistake_detector = MistakeDetector::default();
    }
}

/// Reports a coarse solution first, if the problem is large, and then the finest solution. `cache` shares
/// the solutions with the strategies, and keeps them across rounds and undo.
fn spawn_solver_task(
    request: SolveRequest,
    cache: Arc<SolutionCache>,
    progress: Arc<Solving>,
) -> BackgroundTask<Arc<Solution>> {
    BackgroundTask::spawn_streaming(move |report| {
        let SolveRequest { problem, finest_resolution } = request;
        let coarse_resolution = problem
            .finest_resolution_within(MAX_COARSE_POSITION_COUNT)
            .ok()
            .filter(|coarse| coarse.state_count < finest_resolution.state_count);
        for resolution in coarse_resolution.into_iter().chain([finest_resolution]) {
            let Ok(solution) = cache.solve_at(&problem, resolution, &progress) else { return };
            report(solution);
        }
    })
}

fn evaluate_ticks(log: Res<MatchLog>, analysis: ResMut<Analysis>) {
    let analysis = analysis.into_inner();
    let positions = log.positions();
    if analysis.revision != Some(positions.revision()) {
        analysis.revision = Some(positions.revision());
        analysis.discard_stale_evaluations(positions);
    }

    let Some(solution) = &analysis.solution else { return };
    let pending_positions = positions.as_slice().iter().skip(analysis.evaluations.len());
    for current in pending_positions.take(MAX_EVALUATIONS_PER_FRAME) {
        let bounds = match analysis.evaluations.last() {
            Some((previous, _)) => {
                let previous_tick = analysis.first_tick + analysis.evaluations.len() as u64 - 1;
                analysis.mistake_detector.record_tick(solution, previous_tick, previous, current);
                solution.evaluate_after_tick(current)
            }
            None => solution.verdict(current),
        };
        analysis.evaluations.push((*current, bounds));
    }
    analysis.has_pending_ticks = analysis.evaluations.len() < positions.as_slice().len();
}
