//! Keeps a script within the stack of the calling thread, which may have only 1 MiB.
//!
//! Rhai's parser and interpreter are recursive. Shallow code runs on the caller's stack, and deep recursion
//! continues on a temporary thread with a large stack. On either stack, a script that passes the limit in
//! [`RunState::stack_limit`] is terminated. The web has no threads, so only that limit applies there.

use std::{panic::resume_unwind, thread};

use super::{
    budget::charge_operations,
    script_context::{RunState, ScriptContext, ScriptResult},
};

/// The part of the caller's stack that the interpreter may use. Cloning the deepest value needs more.
const CALLER_STACK_BYTES: usize = 416 << 10;

const LARGE_STACK_BYTES: usize = 32 << 20;

/// The part of the large stack that is reserved for cloning and dropping values.
const LARGE_STACK_RESERVE_BYTES: usize = 8 << 20;

/// The depth of calls from which a call moves to the large stack. With ordinary functions it is reached
/// before [`MIN_REMAINING_BYTES`], so that the move is charged at the same point on every platform.
const LARGE_STACK_CALL_DEPTH: usize = 24;

/// A call moves to the large stack if less than this remains of [`CALLER_STACK_BYTES`].
const MIN_REMAINING_BYTES: usize = 200 << 10;

/// The cost of starting a thread, in operations.
const THREAD_COST: usize = 1_000;

/// Returns an address in the current stack frame. The stack grows downwards on all supported targets.
#[inline(always)]
pub(super) fn get_stack_address() -> usize {
    let marker = 0_u8;
    (&raw const marker).addr()
}

/// Allows the running script [`CALLER_STACK_BYTES`] of the stack, starting at the current frame.
pub(in crate::scripting) fn set_stack_limit() {
    let stack_limit = get_stack_address().saturating_sub(CALLER_STACK_BYTES);
    ScriptContext::with(|context| context.run.stack_limit.set(stack_limit));
}

/// Whether a call at `call_depth` must use [`continue_on_large_stack`].
#[inline]
pub(super) fn needs_large_stack(call_depth: usize) -> bool {
    ScriptContext::with(|ScriptContext { run, .. }| {
        let is_stack_low = !cfg!(target_family = "wasm")
            && get_stack_address() < run.stack_limit.get() + MIN_REMAINING_BYTES;
        (call_depth >= LARGE_STACK_CALL_DEPTH || is_stack_low) && !run.is_on_large_stack.get()
    })
}

/// Calls `task` on a large stack, as a part of the running script.
#[cold]
pub(super) fn continue_on_large_stack<T: Send>(
    task: impl FnOnce() -> ScriptResult<T> + Send,
) -> ScriptResult<T> {
    charge_operations(THREAD_COST)?;
    let mut state = RunState::default();
    ScriptContext::with(|context| context.run.swap(&state));
    let caller_limit = state.stack_limit.get();
    let caller_thread = thread::current().id();

    let moved_state = &mut state;
    let result = run_on_large_stack(move || {
        if thread::current().id() != caller_thread {
            let usable_bytes = LARGE_STACK_BYTES - LARGE_STACK_RESERVE_BYTES;
            moved_state.stack_limit.set(get_stack_address().saturating_sub(usable_bytes));
        }
        moved_state.is_on_large_stack.set(true);
        ScriptContext::with(|context| context.run.swap(moved_state));
        let result = task();
        ScriptContext::with(|context| context.run.swap(moved_state));
        result
    });

    state.stack_limit.set(caller_limit);
    state.is_on_large_stack.set(false);
    ScriptContext::with(|context| context.run.swap(&state));
    result
}

/// Calls `task` on a temporary thread with a large stack, or on the current thread if none can be started.
pub(in crate::scripting) fn run_on_large_stack<T: Send>(task: impl FnOnce() -> T + Send) -> T {
    if cfg!(target_family = "wasm") {
        return task();
    }
    let mut pending_task = Some(task);
    let mut run_task = || pending_task.take().expect("the task runs only once")();
    let thread_result = thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(LARGE_STACK_BYTES);
        builder.spawn_scoped(scope, &mut run_task).map(|handle| handle.join())
    });
    match thread_result {
        Ok(Ok(result)) => result,
        Ok(Err(panic_payload)) => resume_unwind(panic_payload),
        Err(_) => run_task(),
    }
}
