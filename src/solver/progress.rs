//! Progress reporting and cancellation for a running solve.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::platform::CancellationToken;

/// A progress handle, through which another thread can monitor and cancel a solve.
#[derive(Debug, Default)]
pub struct Solving {
    /// Cancelling this token stops the solve.
    pub cancellation: CancellationToken,
    decided_state_count: AtomicU64,
    total_state_count: AtomicU64,
}

impl Solving {
    /// A handle whose solve stops when `cancellation` is cancelled.
    pub fn with_cancellation(cancellation: CancellationToken) -> Self {
        Self { cancellation, ..Self::default() }
    }

    /// The fraction of the states that are decided. A solve finishes below 1 if the rest are draws.
    pub fn progress(&self) -> f32 {
        let decided_count = self.decided_state_count.load(Relaxed);
        let total_count = self.total_state_count.load(Relaxed).max(1);
        (decided_count as f32 / total_count as f32).min(1.0)
    }

    pub(super) fn reset(&self, total_state_count: u64) {
        self.decided_state_count.store(0, Relaxed);
        self.total_state_count.store(total_state_count, Relaxed);
    }

    pub(super) fn record_decided_states(&self, state_count: u64) {
        self.decided_state_count.fetch_add(state_count, Relaxed);
    }
}
