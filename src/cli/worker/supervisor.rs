//! The main process's side: starts a worker, sends it jobs, and replaces it after a fault.

use std::{
    collections::HashSet,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow, bail};
use serde::{Serialize, de::DeserializeOwned};

use super::{
    protocol::{Job, MODE_VARIABLE, ScriptSource, WorkerMessage, WorkerMode},
    watchdog::{ScriptLimits, Violation, Watchdog},
};
use crate::{
    platform::{
        CancellationToken,
        process::{ProcessEvent, SupervisedProcess},
    },
    scenario::{Scenario, write_scenario_toml},
    sim::{Failure, Registry, StrategyCall},
};

/// The interval between measurements of a worker.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);

/// The number of sample intervals without a heartbeat after which a worker counts as frozen: 30 seconds.
/// Intervals are counted, so that time in which this process was suspended does not count.
const MAX_SILENT_INTERVALS: u32 = 3000;

/// How a job ended.
pub(in crate::cli) enum JobOutcome<R> {
    Finished(R),
    Cancelled,
    /// A strategy crashed the worker, or exceeded the memory limit.
    Crashed(Failure),
    TimedOut(Failure),
}

/// Runs jobs in one worker at a time.
pub(in crate::cli) struct Supervisor {
    limits: ScriptLimits,
    cancellation: CancellationToken,
    /// Whether a cancellation interrupts the worker and waits for its result, instead of killing it.
    waits_after_cancellation: bool,
    /// Whether the workers' standard error, which has the scripts' `print` output, is discarded.
    is_muted: bool,
    /// `None` before the first job, and after a fault.
    worker: Option<Worker>,
}

impl Supervisor {
    pub(in crate::cli) fn new(limits: ScriptLimits, cancellation: &CancellationToken) -> Self {
        Self {
            limits,
            cancellation: cancellation.clone(),
            waits_after_cancellation: false,
            is_muted: false,
            worker: None,
        }
    }

    /// Makes a cancellation interrupt the worker and wait for it, so that it can save partial files.
    pub(in crate::cli) fn with_graceful_cancellation(self) -> Self {
        Self { waits_after_cancellation: true, ..self }
    }

    /// Discards the workers' standard error.
    pub(in crate::cli) fn with_muted_workers(self) -> Self {
        Self { is_muted: true, ..self }
    }

    /// Plays `scenario`, whose scripts are in `registry`, in a worker. Fails if no worker can play it for
    /// a reason that is not a strategy's.
    pub(in crate::cli) fn run_job<R: DeserializeOwned>(
        &mut self,
        scenario: &Scenario,
        registry: &Registry,
        options: &impl Serialize,
    ) -> Result<JobOutcome<R>> {
        let mut worker = match self.worker.take() {
            Some(worker) => worker,
            None => Worker::spawn(WorkerMode::Sampled, self.limits, self.is_muted)?,
        };
        worker.send_job(scenario, registry, options)?;
        if let Attempt::Ended(outcome) = self.monitor_worker(&mut worker)? {
            if matches!(outcome, JobOutcome::Finished(_)) {
                self.worker = Some(worker);
            }
            return Ok(outcome);
        }
        drop(worker);

        // The last heartbeat may be older than the fault, and the cause may be an earlier match or another
        // program. A match is deterministic, so a traced replay in a new worker finds the true cause.
        let mut worker = Worker::spawn(WorkerMode::Traced, self.limits, self.is_muted)?;
        worker.send_job(scenario, registry, options)?;
        match self.monitor_worker(&mut worker)? {
            Attempt::Ended(outcome) => Ok(outcome),
            Attempt::Faulted(Fault { call: Some(call), message }) => {
                Ok(JobOutcome::Crashed(create_failure(call, message)))
            }
            Attempt::Faulted(Fault { call: None, message }) => {
                bail!("a worker process failed before any script ran: {message}")
            }
        }
    }

    /// Monitors `worker` until its job ends.
    fn monitor_worker<R: DeserializeOwned>(&self, worker: &mut Worker) -> Result<Attempt<R>> {
        let mut calls = CallTracker::default();
        let mut silent_interval_count = 0;
        let mut is_interrupted = false;
        let fault = loop {
            if self.cancellation.is_cancelled() && !is_interrupted {
                if !self.waits_after_cancellation {
                    return Ok(Attempt::Ended(JobOutcome::Cancelled));
                }
                worker.process.interrupt();
                is_interrupted = true;
            }

            match worker.process.poll_event(SAMPLE_INTERVAL)? {
                ProcessEvent::Message(WorkerMessage::Finished(result)) => {
                    return Ok(Attempt::Ended(JobOutcome::Finished(
                        result.map_err(|message| anyhow!(message))?,
                    )));
                }
                ProcessEvent::Message(WorkerMessage::ActiveCalls(active_calls)) => {
                    calls.update(active_calls);
                    silent_interval_count = 0;
                }
                ProcessEvent::Output => {}
                ProcessEvent::Timeout => silent_interval_count += 1,
                ProcessEvent::Exited(status) => {
                    break calls.into_fault(format!("it crashed its process ({status})"));
                }
            }
            if silent_interval_count > MAX_SILENT_INTERVALS {
                break calls.into_fault("its process stopped responding".to_owned());
            }

            match worker.sample_if_due(&calls.active) {
                Some(Violation::Time { call, message }) => {
                    return Ok(Attempt::Ended(JobOutcome::TimedOut(create_failure(call, message))));
                }
                Some(Violation::Memory(call)) => {
                    let limit_mib = self.limits.memory_mib;
                    let message =
                        format!("it used over {limit_mib} MiB of memory; --script-memory sets the limit");
                    break Fault { call, message };
                }
                None => {}
            }
        };
        // Ctrl-C reaches the worker too, which is not a fault.
        if self.cancellation.is_cancelled() {
            return Ok(Attempt::Ended(JobOutcome::Cancelled));
        }
        Ok(Attempt::Faulted(fault))
    }
}

/// The result of a job in one worker.
enum Attempt<R> {
    Ended(JobOutcome<R>),
    Faulted(Fault),
}

/// A worker exited, froze or exceeded the memory limit.
struct Fault {
    call: Option<StrategyCall>,
    message: String,
}

/// The calls that a worker has reported during one job.
#[derive(Default)]
struct CallTracker {
    active: Vec<StrategyCall>,
    last_script_call: Option<StrategyCall>,
}

impl CallTracker {
    fn update(&mut self, active_calls: Vec<StrategyCall>) {
        let previous_calls = std::mem::replace(&mut self.active, active_calls);
        if let Some(call) = previous_calls.into_iter().rfind(|call| call.is_script) {
            self.last_script_call = Some(call);
        }
    }

    /// Attributes a fault to the active call. Between calls, only a script's values can cause a fault, as when
    /// they are dropped.
    fn into_fault(mut self, message: String) -> Fault {
        Fault { call: self.active.pop().or(self.last_script_call), message }
    }
}

fn create_failure(call: StrategyCall, message: String) -> Failure {
    Failure { team: call.team, strategy: Some(call.strategy), tick: call.tick, message }
}

/// A running worker process.
struct Worker {
    process: SupervisedProcess,
    watchdog: Watchdog,
    last_sample_time: Instant,
    sent_script_names: HashSet<String>,
}

impl Worker {
    /// Starts this program again with the same arguments, and as many threads as rayon's current pool has.
    fn spawn(mode: WorkerMode, limits: ScriptLimits, is_muted: bool) -> Result<Self> {
        let thread_count = match mode {
            WorkerMode::Sampled => rayon::current_num_threads(),
            WorkerMode::Traced => 1,
        };
        let mut command = Command::new(std::env::current_exe()?);
        command
            .args(std::env::args_os().skip(1))
            .env(MODE_VARIABLE, mode.to_string())
            .env("RAYON_NUM_THREADS", thread_count.to_string());
        if is_muted {
            command.stderr(Stdio::null());
        }
        Ok(Self {
            process: SupervisedProcess::spawn(&mut command).context("cannot start a worker process")?,
            watchdog: Watchdog::new(limits),
            last_sample_time: Instant::now(),
            sent_script_names: HashSet::new(),
        })
    }

    fn send_job(&mut self, scenario: &Scenario, registry: &Registry, options: &impl Serialize) -> Result<()> {
        let scenario_toml = write_scenario_toml(scenario, &str::to_owned, None)
            .map_err(|message| anyhow!("cannot send the scenario to a worker process: {message}"))?;
        let mut new_scripts = Vec::new();
        for name in scenario.scripts() {
            if let Some(source) = registry.find_entry(name).and_then(|entry| entry.source.as_deref())
                && self.sent_script_names.insert(name.to_owned())
            {
                new_scripts.push(ScriptSource { name: name.to_owned(), source: source.to_owned() });
            }
        }
        self.watchdog.begin_match();
        Ok(self.process.send_message(&Job { scenario_toml, new_scripts, options })?)
    }

    fn sample_if_due(&mut self, active_calls: &[StrategyCall]) -> Option<Violation> {
        if self.last_sample_time.elapsed() < SAMPLE_INTERVAL {
            return None;
        }
        self.last_sample_time = Instant::now();
        self.watchdog.record_sample(self.process.measure_usage()?, active_calls)
    }
}
