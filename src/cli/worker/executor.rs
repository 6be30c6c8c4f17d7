//! Plays a tournament's scripted matches in worker processes.

use std::{
    collections::BTreeMap,
    sync::{Mutex, OnceLock},
};

use super::{
    supervisor::{JobOutcome, Supervisor},
    tournament_jobs::TournamentJob,
    watchdog::ScriptLimits,
};
use crate::{
    map::Team,
    platform::{self, CancellationToken},
    scenario::Scenario,
    sim::{Failure, Registry},
    tournament::{LocalExecutor, MatchExecutor, MatchRecord},
};

/// The number of timeouts after which a script forfeits its remaining matches without playing them.
const MAX_TIMEOUT_COUNT: usize = 3;

/// The state that the executors of one tournament share.
#[derive(Default)]
pub(in crate::cli) struct SharedWorkerState {
    /// Keyed by team and strategy name.
    timeout_counts: Mutex<BTreeMap<(Team, String), usize>>,
    /// The first error that was not a strategy's. It cancels the tournament.
    pub(in crate::cli) fatal_error: OnceLock<anyhow::Error>,
}

impl SharedWorkerState {
    fn record_timeout(&self, failure: &Failure) {
        let key = (failure.team, failure.strategy.clone().unwrap_or_default());
        *platform::lock_mutex(&self.timeout_counts).entry(key).or_default() += 1;
    }

    /// Returns a failure if a script of `scenario` has reached [`MAX_TIMEOUT_COUNT`].
    fn find_disqualification(&self, scenario: &Scenario) -> Option<Failure> {
        for ((team, name), &timeout_count) in platform::lock_mutex(&self.timeout_counts).iter() {
            if timeout_count >= MAX_TIMEOUT_COUNT && scenario.strategies_of(*team).contains(&name.as_str()) {
                let message =
                    format!("it timed out in {MAX_TIMEOUT_COUNT} matches, so this one was not played");
                return Some(Failure { team: *team, strategy: Some(name.clone()), tick: 1, message });
            }
        }
        None
    }
}

/// Plays scripted matches in a worker process, and other matches in this process.
pub(in crate::cli) struct IsolatedExecutor<'a> {
    local_executor: LocalExecutor,
    supervisor: Supervisor,
    shared_state: &'a SharedWorkerState,
    cancellation: &'a CancellationToken,
}

impl<'a> IsolatedExecutor<'a> {
    pub(in crate::cli) fn new(
        limits: ScriptLimits,
        shared_state: &'a SharedWorkerState,
        cancellation: &'a CancellationToken,
    ) -> Self {
        Self {
            local_executor: LocalExecutor::new(cancellation),
            supervisor: Supervisor::new(limits, cancellation),
            shared_state,
            cancellation,
        }
    }
}

impl MatchExecutor for IsolatedExecutor<'_> {
    fn play_match(
        &mut self,
        scenario: &Scenario,
        registry: &Registry,
        records_heat: bool,
    ) -> Option<MatchRecord> {
        if scenario.scripts().is_empty() {
            return self.local_executor.play_match(scenario, registry, records_heat);
        }
        let create_aborted_record =
            |failure| MatchRecord { is_aborted: true, ..MatchRecord::from_failure(failure) };
        if let Some(failure) = self.shared_state.find_disqualification(scenario) {
            return Some(create_aborted_record(failure));
        }

        match self.supervisor.run_job(scenario, registry, &TournamentJob::PlayMatch { records_heat }) {
            Ok(JobOutcome::Finished(record)) => Some(record),
            Ok(JobOutcome::Cancelled) => None,
            Ok(JobOutcome::Crashed(failure)) => Some(create_aborted_record(failure)),
            Ok(JobOutcome::TimedOut(failure)) => {
                self.shared_state.record_timeout(&failure);
                Some(create_aborted_record(failure))
            }
            Err(error) => {
                _ = self.shared_state.fatal_error.set(error);
                self.cancellation.cancel();
                None
            }
        }
    }
}
