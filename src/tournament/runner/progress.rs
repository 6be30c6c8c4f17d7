//! The state that a running tournament shares with the thread that started it.

use std::sync::{
    Mutex,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use crate::platform::{self, CancellationToken};

/// A handle through which another thread monitors or cancels a running tournament.
#[derive(Debug, Default)]
pub struct Progress {
    finished_count: AtomicUsize,
    /// The position in the order of play and a description of each match that the cancellation interrupted.
    interrupted_matches: Mutex<Vec<(usize, String)>>,
    pub(crate) cancellation: CancellationToken,
}

impl Progress {
    /// The number of matches that have finished.
    pub fn finished_match_count(&self) -> usize {
        self.finished_count.load(Relaxed)
    }

    /// Stops the tournament after the current tick. A running script is stopped in mid-tick.
    pub fn cancel(&self) {
        self.cancellation.cancel();
    }

    /// Describes the matches that were in play at the cancellation, starting with the longest running.
    pub(crate) fn describe_interrupted_matches(&self) -> Vec<String> {
        let mut matches = platform::lock_mutex(&self.interrupted_matches).clone();
        matches.sort();
        matches.into_iter().map(|(_, description)| description).collect()
    }

    pub(super) fn record_finished_match(&self) {
        self.finished_count.fetch_add(1, Relaxed);
    }

    pub(super) fn record_interrupted_match(&self, position: usize, description: String) {
        platform::lock_mutex(&self.interrupted_matches).push((position, description));
    }
}
