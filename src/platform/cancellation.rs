//! Cooperative cancellation, requested by another thread or by a signal.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use bevy::prelude::Resource;

use super::backend;

/// A cancellation flag, shared by all of its clones.
///
/// As a resource of a match, a cancelled token aborts running scripts in the middle of a tick.
/// That tick fails, so a cancelled match never has a result.
#[derive(Resource, Clone, Debug, Default)]
#[allow(clippy::redundant_allocation, reason = "see `clone_for_thread`")]
pub struct CancellationToken(Arc<Arc<AtomicBool>>);

impl CancellationToken {
    /// Requests that every holder of a clone stop.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether cancellation was requested.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// A token for the same flag with a separate reference count. Every tick clones its token, and
    /// threads would otherwise contend for one count.
    pub(crate) fn clone_for_thread(&self) -> Self {
        Self(Arc::new(Arc::clone(&self.0)))
    }

    /// Makes SIGINT, SIGTERM and SIGHUP cancel this token instead of terminating the process.
    pub(crate) fn cancel_on_signals(&self) -> io::Result<()> {
        backend::set_flag_on_signals(&self.0)
    }
}
