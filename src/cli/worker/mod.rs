//! Worker processes, in which the command line plays scripted matches, so that a script that crashes,
//! stalls or exhausts memory costs only its own matches.
//!
//! A worker is the same command line, started again with an environment variable. It reads no scenario or
//! script from disk: each job contains them, so a file that changes during a tournament has no effect.

mod executor;
mod protocol;
mod replays;
mod server;
mod supervisor;
mod tournament_jobs;
mod watchdog;

pub(super) use executor::{IsolatedExecutor, SharedWorkerState};
pub(super) use protocol::WorkerMode;
pub(super) use replays::IsolatedReplayRecorder;
pub(super) use server::serve_jobs;
pub(super) use supervisor::{JobOutcome, Supervisor};
pub(super) use tournament_jobs::serve_tournament_jobs;
pub(super) use watchdog::ScriptLimits;
