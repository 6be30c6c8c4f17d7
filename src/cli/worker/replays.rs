//! Records a report's scripted replays in worker processes. A replay also asks each script to explain its
//! moves, so a match that was safe to play is not known to be safe to replay.

use std::sync::Mutex;

use maud::Html;

use super::{
    supervisor::{JobOutcome, Supervisor},
    tournament_jobs::TournamentJob,
    watchdog::ScriptLimits,
};
use crate::{
    platform::{self, CancellationToken},
    tournament::ReplayRequest,
};

/// A pool of workers, which grows to the number of pages that are rendered at once.
pub(in crate::cli) struct IsolatedReplayRecorder<'a> {
    limits: ScriptLimits,
    cancellation: &'a CancellationToken,
    idle_supervisors: Mutex<Vec<Supervisor>>,
    /// Held while `perfect` plays in a worker, which solves the map for itself and can take gigabytes.
    solver_lock: Mutex<()>,
}

impl<'a> IsolatedReplayRecorder<'a> {
    pub(in crate::cli) fn new(limits: ScriptLimits, cancellation: &'a CancellationToken) -> Self {
        Self { limits, cancellation, idle_supervisors: Mutex::default(), solver_lock: Mutex::default() }
    }

    /// Works like [`ReplayRequest::record`], and also returns `None` if a script crashes or stalls.
    pub(in crate::cli) fn record_replay(&self, request: ReplayRequest) -> Option<Html> {
        if request.scenario.scripts().is_empty() {
            return request.record(self.cancellation, None);
        }
        let player_html = self.record_in_worker(request)?;
        // A solution can take gigabytes, so it stays in this process. The worker has just run the same
        // deterministic scripts to the end.
        if request.solution.is_some() {
            return request.record(self.cancellation, None);
        }
        Some(Html::from_already_escaped(player_html))
    }

    fn record_in_worker(&self, request: ReplayRequest) -> Option<String> {
        let mut _solver_guard = None;
        if request.scenario.has_perfect_strategy(request.registry) {
            _solver_guard = Some(platform::lock_mutex(&self.solver_lock));
        }
        let idle_supervisor = platform::lock_mutex(&self.idle_supervisors).pop();
        let mut supervisor = idle_supervisor
            .unwrap_or_else(|| Supervisor::new(self.limits, self.cancellation).with_muted_workers());
        let job = TournamentJob::RecordReplay { title: request.title.to_owned() };
        let outcome = supervisor.run_job(request.scenario, request.registry, &job);
        platform::lock_mutex(&self.idle_supervisors).push(supervisor);
        match outcome {
            Ok(JobOutcome::Finished(player_html)) => player_html,
            _ => None,
        }
    }
}
