//! The messages between the main process and a worker.

use serde::{Deserialize, Serialize};

use crate::sim::StrategyCall;

/// Set in a worker's environment, to the name of its [`WorkerMode`].
pub(super) const MODE_VARIABLE: &str = "CHASELAB_WORKER";

/// How a worker reports which strategies are running.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(in crate::cli) enum WorkerMode {
    /// In periodic heartbeats, which cost the match almost nothing.
    Sampled,
    /// Also at the start and the end of every call, on one thread. After a crash, the last report then
    /// names the strategy that caused it.
    Traced,
}

impl WorkerMode {
    /// The mode of this process, or `None` if it is not a worker.
    pub(in crate::cli) fn from_environment() -> Option<Self> {
        std::env::var(MODE_VARIABLE).ok()?.parse().ok()
    }
}

/// One match for a worker to play.
#[derive(Serialize, Deserialize)]
pub(super) struct Job<O> {
    pub(super) scenario_toml: String,
    /// The scripts of the scenario that this worker has not yet received.
    pub(super) new_scripts: Vec<ScriptSource>,
    /// Their type depends on the subcommand.
    pub(super) options: O,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ScriptSource {
    pub(super) name: String,
    pub(super) source: String,
}

#[derive(Serialize, Deserialize)]
pub(super) enum WorkerMessage<R> {
    /// The calls that are in progress. There are none between ticks.
    ActiveCalls(Vec<StrategyCall>),
    /// The result of the job, or the message of an error that is not a strategy's.
    Finished(Result<R, String>),
}
