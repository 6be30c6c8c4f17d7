//! The operation budget of one decision.
//!
//! All of a script's work is charged in operations and not in time, so that the limit is the same on
//! every machine.

use rhai::{Dynamic, EvalAltResult, Position};

use super::{
    limits::{Limit, MAX_OPERATIONS},
    script_context::{RunState, ScriptContext, ScriptResult},
};

/// The number of cells or bots that a search visits for the cost of one operation.
const SEARCH_STEPS_PER_OPERATION: usize = 4;

/// The maximum cost of one search, in operations, on a map of any size.
const MAX_SEARCH_COST: usize = 40_000;

/// The number of bytes allocated for the cost of one operation. This bounds the memory of a decision.
const BYTES_PER_OPERATION: usize = 32;

/// The number of bytes that are read, or copied temporarily, for the cost of one operation.
const SCANNED_BYTES_PER_OPERATION: usize = 64;

/// Exhausts the budget of `run`, and returns the first limit that it exceeded.
///
/// A script can catch an error that passes through a callback, and some of Rhai's functions ignore
/// errors. With no budget left, the next operation terminates the script regardless.
#[cold]
pub(super) fn exhaust_budget(run: &RunState, limit: Limit) -> Dynamic {
    let first_limit = run.exceeded_limit.get().unwrap_or(limit);
    run.exceeded_limit.set(Some(first_limit));
    run.operation_count.set(MAX_OPERATIONS + 1);
    Dynamic::from(first_limit)
}

/// Returns the error that terminates the running script for exceeding `limit`.
#[cold]
pub(super) fn terminate_script(limit: Limit) -> Box<EvalAltResult> {
    let token = ScriptContext::with(|context| exhaust_budget(&context.run, limit));
    EvalAltResult::ErrorTerminated(token, Position::NONE).into()
}

/// Charges `cost` operations. Terminates the script if that exceeds the budget, or if it is cancelled.
#[inline]
pub(in crate::scripting) fn charge_operations(cost: usize) -> ScriptResult<()> {
    let may_continue = cost == 0
        || ScriptContext::with(|ScriptContext { run, .. }| {
            run.operation_count.update(|count| count.saturating_add(cost));
            run.operation_count.get() <= MAX_OPERATIONS && !run.is_cancelled()
        });
    if may_continue { Ok(()) } else { Err(terminate_script(Limit::Operations)) }
}

/// Charges for a query that may visit `step_count` cells or bots.
pub(in crate::scripting) fn charge_search(step_count: usize) -> ScriptResult<()> {
    charge_operations((step_count / SEARCH_STEPS_PER_OPERATION).min(MAX_SEARCH_COST))
}

/// Charges for allocating `byte_count` bytes that the script may keep.
#[inline]
pub(in crate::scripting) fn charge_bytes(byte_count: usize) -> ScriptResult<()> {
    charge_operations(byte_count / BYTES_PER_OPERATION)
}

/// Charges for reading `byte_count` bytes, or for a copy of them that the script cannot keep.
#[inline]
pub(super) fn charge_scan(byte_count: usize) -> ScriptResult<()> {
    charge_operations(byte_count / SCANNED_BYTES_PER_OPERATION)
}
