//! What a tournament asks of its workers, and how a worker does it.

use anyhow::{Context, Result};
use maud::Html;
use serde::{Deserialize, Serialize};

use super::{protocol::WorkerMode, server::serve_jobs};
use crate::{
    platform::CancellationToken,
    sim::Registry,
    tournament::{LocalExecutor, MatchExecutor, MatchRecord, ReplayRequest},
};

#[derive(Serialize, Deserialize)]
pub(super) enum TournamentJob {
    /// The reply is a [`MatchRecord`].
    PlayMatch { records_heat: bool },
    /// The reply is the HTML of the replay's player, as an `Option<String>`.
    RecordReplay { title: String },
}

#[derive(Serialize)]
#[serde(untagged)]
enum Reply {
    Match(Box<MatchRecord>),
    Replay(Option<String>),
}

/// Runs a tournament's worker until the main process closes the pipe.
pub(in crate::cli) fn serve_tournament_jobs(mode: WorkerMode, registry: Registry) -> Result<()> {
    // The main process kills a worker to cancel its job, so this token is never cancelled.
    let cancellation = CancellationToken::default();
    let mut executor = None;
    serve_jobs(mode, registry, |scenario, registry, job, observer| match job {
        TournamentJob::PlayMatch { records_heat } => {
            let executor =
                executor.get_or_insert_with(|| LocalExecutor::new(&cancellation).with_observer(observer));
            let record =
                executor.play_match(scenario, registry, records_heat).context("the match was cancelled")?;
            Ok(Reply::Match(Box::new(record)))
        }
        TournamentJob::RecordReplay { title } => {
            let request = ReplayRequest { scenario, registry, title: &title, solution: None };
            Ok(Reply::Replay(request.record(&cancellation, Some(observer)).map(Html::into_string)))
        }
    })
}
