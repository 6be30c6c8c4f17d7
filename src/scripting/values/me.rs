//! The type of the script variable `me`.

use std::sync::{Arc, Mutex, MutexGuard};

use crate::{platform::lock_mutex, scripting::query::context::DecisionContext};

/// A shared handle to the context of the current decision.
#[derive(Clone)]
pub(in crate::scripting) struct Me(Arc<Mutex<DecisionContext>>);

impl Me {
    pub(in crate::scripting) fn new(decision: DecisionContext) -> Self {
        Self(Arc::new(Mutex::new(decision)))
    }

    /// Locks the context. Convert a function's arguments before calling this: an argument may be `me`
    /// itself, whose conversion to a position takes the same lock.
    pub(in crate::scripting) fn lock(&self) -> MutexGuard<'_, DecisionContext> {
        lock_mutex(&self.0)
    }
}
