//! The state that Rhai's callbacks need while a script runs.
//!
//! One `Engine` serves all threads, and its `on_progress` and `on_print` callbacks receive no user
//! data. So the state is in a thread-local, which is the only one in `scripting`.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use rhai::{Dynamic, EvalAltResult, ImmutableString};

use super::limits::Limit;
use crate::{map::Direction, pathfinding::DistanceFieldCache, platform::CancellationToken, sim::Parameter};

/// The result of code that can raise an error in the running script.
pub(in crate::scripting) type ScriptResult<T> = Result<T, Box<EvalAltResult>>;

thread_local! {
    static SCRIPT_CONTEXT: ScriptContext = ScriptContext::new();
}

/// One thread's state for running scripts.
pub(in crate::scripting) struct ScriptContext {
    /// The state of the script that is running. [`run_with_limits`] replaces and restores it.
    pub(in crate::scripting) run: RunState,
    /// The most recent BFS results, which all scripts on this thread share.
    pub(in crate::scripting) field_cache: RefCell<DistanceFieldCache>,
    /// The name of each direction, in the order of [`Direction::ALL`]. A clone of one allocates
    /// nothing, and no other thread contends for its reference count.
    pub(in crate::scripting) direction_names: [Dynamic; 4],
    /// Consecutive from 0, in the order in which threads first use their context.
    pub(in crate::scripting) thread_index: usize,
}

impl ScriptContext {
    fn new() -> Self {
        static THREAD_COUNT: AtomicUsize = AtomicUsize::new(0);
        Self {
            run: RunState::default(),
            field_cache: RefCell::default(),
            direction_names: Direction::ALL.map(|direction| <&str>::from(direction).into()),
            thread_index: THREAD_COUNT.fetch_add(1, Relaxed),
        }
    }

    /// Calls `access` with the current thread's context.
    #[inline]
    pub(in crate::scripting) fn with<T>(access: impl FnOnce(&Self) -> T) -> T {
        SCRIPT_CONTEXT.with(access)
    }
}

/// The state of one run of a script. The counters are separate `Cell`s, so that the per-operation
/// callback needs no borrow check.
#[derive(Default)]
pub(in crate::scripting) struct RunState {
    /// The operations charged so far. Rhai's own count restarts in each callback of `map` or `for_each`.
    pub(super) operation_count: Cell<usize>,
    /// The operation count at which the budget and the cancellation token are next tested.
    pub(super) next_poll_count: Cell<usize>,
    /// The first limit that the script exceeded.
    pub(super) exceeded_limit: Cell<Option<Limit>>,
    /// The lowest stack address at which the script may start an operation.
    pub(super) stack_limit: Cell<usize>,
    pub(super) is_on_large_stack: Cell<bool>,
    /// The top-level constants that functions read, under names such as `global::RANGE`.
    pub(super) global_constants: RefCell<BTreeMap<ImmutableString, Dynamic>>,
    /// The text of each `print` and `debug` so far.
    pub(in crate::scripting) printed_texts: RefCell<Vec<String>>,
    /// Unique among all runs. It is assigned on first use.
    pub(super) run_id: Cell<Option<u64>>,
    pub(in crate::scripting) options: RefCell<RunOptions>,
}

impl RunState {
    pub(super) fn swap(&self, other: &Self) {
        self.operation_count.swap(&other.operation_count);
        self.next_poll_count.swap(&other.next_poll_count);
        self.exceeded_limit.swap(&other.exceeded_limit);
        self.stack_limit.swap(&other.stack_limit);
        self.is_on_large_stack.swap(&other.is_on_large_stack);
        self.global_constants.swap(&other.global_constants);
        self.printed_texts.swap(&other.printed_texts);
        self.run_id.swap(&other.run_id);
        self.options.swap(&other.options);
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.options.borrow().cancellation.as_ref().is_some_and(CancellationToken::is_cancelled)
    }
}

/// The inputs of one run of a script.
#[derive(Default)]
pub(in crate::scripting) struct RunOptions {
    /// Terminates the script when it is cancelled.
    pub(in crate::scripting) cancellation: Option<CancellationToken>,
    /// The values that `param` returns. They cannot be in `me`, since a script's functions can call
    /// `param` but cannot access `me`.
    pub(in crate::scripting) parameters: Option<Arc<[TunedParameter]>>,
}

/// A script's parameter and its current value.
pub(in crate::scripting) struct TunedParameter {
    pub(in crate::scripting) declaration: Parameter,
    pub(in crate::scripting) value: f64,
}

/// Calls `evaluate` with `options` and a full operation budget, and then restores the previous run's state.
pub(in crate::scripting) fn run_with_limits<T>(options: RunOptions, evaluate: impl FnOnce() -> T) -> T {
    let swapped_state = RunState { options: RefCell::new(options), ..RunState::default() };
    ScriptContext::with(|context| context.run.swap(&swapped_state));
    let result = evaluate();
    ScriptContext::with(|context| context.run.swap(&swapped_state));
    result
}

/// Saves the running script's state, calls `task`, and restores the state.
///
/// Use it around any code that may yield. On the web, other tasks and their scripts then run on the
/// same thread, and may themselves be suspended when this script resumes.
pub(in crate::scripting) fn suspend_script<T>(task: impl FnOnce() -> T) -> T {
    run_with_limits(RunOptions::default(), task)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn get_operation_count() -> usize {
        ScriptContext::with(|context| context.run.operation_count.get())
    }

    #[test]
    fn suspended_script_resumes_with_its_own_state() {
        run_with_limits(RunOptions::default(), || {
            ScriptContext::with(|context| context.run.operation_count.set(7));
            suspend_script(|| {
                assert_eq!(get_operation_count(), 0);
                // On the web, another script may start here and be suspended in mid-run.
                let cancellation = CancellationToken::default();
                cancellation.cancel();
                ScriptContext::with(|context| {
                    context.run.operation_count.set(1000);
                    context.run.options.borrow_mut().cancellation = Some(cancellation);
                });
            });
            assert_eq!(get_operation_count(), 7);
            ScriptContext::with(|context| {
                assert!(!context.run.is_cancelled());
            });
        });
    }
}
