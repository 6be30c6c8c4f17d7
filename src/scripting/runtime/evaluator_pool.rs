//! Evaluates a script repeatedly, without the setup that Rhai's `eval` repeats on each call.
//!
//! Each thread has a separate copy of the AST, with a cache of resolved functions. Threads that shared
//! one AST would contend for the reference counts of its identifiers and strings.

use std::sync::Mutex;

use rhai::{Caches, Dynamic, EvalAltResult, EvalContext, Expr, GlobalRuntimeState, Scope};

use crate::platform::lock_mutex;
use crate::scripting::{
    api::engine::ENGINE,
    sandbox::{
        instrument::InstrumentedScript,
        script_context::{ScriptContext, ScriptResult},
        stack::set_stack_limit,
    },
};

const SLOT_COUNT: usize = 32;

/// The idle evaluators of one script, indexed by thread index modulo [`SLOT_COUNT`].
#[derive(Default)]
pub(super) struct EvaluatorPool {
    slots: [EvaluatorSlot; SLOT_COUNT],
}

/// Aligned to a cache line, to prevent false sharing.
#[derive(Default)]
#[repr(align(128))]
struct EvaluatorSlot {
    idle_evaluator: Mutex<Option<Box<Evaluator>>>,
}

impl EvaluatorPool {
    /// Evaluates the script in `scope`. Calls `parse_script` if this thread's slot has no idle evaluator.
    pub(super) fn evaluate(
        &self,
        scope: &mut Scope,
        parse_script: impl FnOnce() -> InstrumentedScript,
    ) -> ScriptResult<Dynamic> {
        let slot = &self.slots[ScriptContext::with(|context| context.thread_index) % SLOT_COUNT];
        // The slot is unlocked during evaluation, since another thread or a web task may need it.
        let idle_evaluator = lock_mutex(&slot.idle_evaluator).take();
        let mut evaluator = idle_evaluator.unwrap_or_else(|| Box::new(Evaluator::new(parse_script())));
        // An evaluator is returned to its slot only after a successful run.
        let return_value = evaluator.evaluate(scope)?;
        *lock_mutex(&slot.idle_evaluator) = Some(evaluator);
        Ok(return_value)
    }
}

struct Evaluator {
    /// The script's statements, as one block expression.
    body: Expr,
    runtime_state: GlobalRuntimeState,
    caches: Caches,
}

impl Evaluator {
    fn new(script: InstrumentedScript) -> Self {
        let mut runtime_state = ENGINE.new_global_runtime_state();
        runtime_state.lib.push(script.functions);
        Self { body: script.body, runtime_state, caches: Caches::new() }
    }

    fn evaluate(&mut self, scope: &mut Scope) -> ScriptResult<Dynamic> {
        set_stack_limit();
        let mut context = EvalContext::new(&ENGINE, &mut self.runtime_state, &mut self.caches, scope, None);
        // Rhai implements `return` and `exit` as errors.
        context.eval_expression_tree(&(&self.body).into()).or_else(|error| match *error {
            EvalAltResult::Return(return_value, _) | EvalAltResult::Exit(return_value, _) => Ok(return_value),
            _ => Err(error),
        })
    }
}
