//! Configures a Rhai engine to enforce the limits.

use rhai::{Dynamic, Engine, OptimizationLevel};

use super::{
    budget::{charge_operations, exhaust_budget},
    hooks::register_hooks,
    instrument::globals::restore_string_literal,
    library::create_library,
    limits::{Limit, MAX_CALL_DEPTH, MAX_EXPRESSION_DEPTH, MAX_OPERATIONS, MAX_VARIABLES},
    script_context::{ScriptContext, suspend_script},
    stack::get_stack_address,
};
use crate::platform;

/// The number of operations between tests of the cancellation token, and of the web task's time slice.
const POLL_INTERVAL: usize = 64;

/// The cost of one `print`, in operations, is the base cost plus the cost per byte.
const PRINT_BASE_COST: usize = 20_000;
const PRINT_COST_PER_BYTE: usize = 2;

/// Creates an engine with Rhai's standard library and all limits, but without the script API. The size
/// limits hold only for an AST that has passed through `instrument`.
pub(in crate::scripting) fn create_sandboxed_engine() -> Engine {
    let mut engine = Engine::new_raw();
    engine
        .register_global_module(create_library())
        // The optimiser evaluates constants at compile time, where no limit applies.
        .set_optimization_level(OptimizationLevel::None)
        .set_max_call_levels(MAX_CALL_DEPTH)
        .set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH)
        .set_max_variables(MAX_VARIABLES)
        // The string interner has one lock, for which threads would contend.
        .set_max_strings_interned(0)
        // An undefined variable is then a compile error, and not a runtime error in a rare branch.
        .set_strict_variables(true)
        .disable_symbol("eval")
        // The size limits do not count curried arguments.
        .disable_symbol("curry")
        .on_progress(|_| handle_operation())
        .on_print(handle_print)
        .on_debug(|text, _, _| handle_print(text));
    #[expect(deprecated, reason = "Rhai marks its volatile functions as deprecated")]
    engine.on_parse_token(|token, _, _| restore_string_literal(token));
    register_hooks(&mut engine);
    engine
}

/// Runs before each interpreter operation. Returning `Some` terminates the script.
fn handle_operation() -> Option<Dynamic> {
    ScriptContext::with(|ScriptContext { run, .. }| {
        let operation_count = run.operation_count.get() + 1;
        run.operation_count.set(operation_count);
        if get_stack_address() < run.stack_limit.get() {
            return Some(exhaust_budget(run, Limit::StackSize));
        }
        if operation_count < run.next_poll_count.get() {
            return None;
        }
        poll_run(operation_count)
    })
}

/// Yields if the web task's time slice is over, and terminates the script if it is cancelled or has no
/// budget left.
#[cold]
fn poll_run(operation_count: usize) -> Option<Dynamic> {
    if platform::is_time_slice_over() {
        suspend_script(platform::yield_now);
    }
    ScriptContext::with(|ScriptContext { run, .. }| {
        run.next_poll_count.set((operation_count + POLL_INTERVAL).min(MAX_OPERATIONS + 1));
        (operation_count > MAX_OPERATIONS || run.is_cancelled())
            .then(|| exhaust_budget(run, Limit::Operations))
    })
}

/// This callback cannot return an error. If the charge exceeds the budget, the next operation terminates
/// the script.
fn handle_print(text: &str) {
    if charge_operations(PRINT_BASE_COST + PRINT_COST_PER_BYTE * text.len()).is_ok() {
        ScriptContext::with(|context| context.run.printed_texts.borrow_mut().push(text.to_owned()));
    }
}
