//! Copy-on-write storage whose copies are charged to the operation budget deterministically.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use super::{
    budget::charge_bytes,
    script_context::{ScriptContext, ScriptResult},
};

/// A large value that is free to clone, and is copied only when it is mutated.
///
/// A copy is charged at the first mutation in a run, and at a mutation while a clone from the same run
/// is alive. The first charge applies even if the value is not shared: whether it is shared depends on
/// which snapshots exist, and snapshots must not affect the result of a match.
#[derive(Clone)]
pub(in crate::scripting) struct CopyOnWrite<T> {
    value: Arc<T>,
    /// The id of the last run that was charged. The reference count includes only clones made since then.
    charged_run_id: Arc<u64>,
}

impl<T: Clone> CopyOnWrite<T> {
    pub(in crate::scripting) fn new(value: T) -> Self {
        Self { value: Arc::new(value), charged_run_id: Arc::new(get_or_assign_run_id()) }
    }

    /// Returns the value for mutation. `byte_count` is the size that a copy is charged for.
    pub(in crate::scripting) fn to_mut(&mut self, byte_count: usize) -> ScriptResult<&mut T> {
        let run_id = get_or_assign_run_id();
        if *self.charged_run_id != run_id || Arc::strong_count(&self.charged_run_id) > 1 {
            self.charged_run_id = Arc::new(run_id);
            charge_bytes(byte_count)?;
        }
        Ok(Arc::make_mut(&mut self.value))
    }
}

impl<T> std::ops::Deref for CopyOnWrite<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// Returns the id of the current run. Runs that never need one do not touch the global counter.
fn get_or_assign_run_id() -> u64 {
    static NEXT_RUN_ID: AtomicU64 = AtomicU64::new(0);
    ScriptContext::with(|ScriptContext { run, .. }| {
        let run_id = run.run_id.get().unwrap_or_else(|| NEXT_RUN_ID.fetch_add(1, Relaxed));
        run.run_id.set(Some(run_id));
        run_id
    })
}
