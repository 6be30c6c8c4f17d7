//! The nodes that `instrument` inserts into a script's AST, and their evaluation.
//!
//! Each is a custom syntax whose keyword is not a valid token, so that no script can write one.

use rhai::{
    CustomExpr, Dynamic, Engine, EvalAltResult, EvalContext, Expr, Expression, ImmutableString, Position,
};

use super::{
    budget::charge_scan,
    script_context::{ScriptContext, ScriptResult},
    stack::{continue_on_large_stack, needs_large_stack},
    value_size::{charge_value, measure_copy},
};

/// The prefix of the variable name under which a function reads a top-level constant.
pub(super) const GLOBAL_PREFIX: &str = "global::";

/// The name that marks a variable whose value is copied. Rhai finds such a variable by its index.
pub(super) const COPIED_VARIABLE: &str = "";

/// A variable of this name is charged as a copy on every access, which is much faster than a node around
/// each of its properties. That costs nothing as long as the variable holds the bot.
const BOT_VARIABLE: &str = "me";

const CHARGE_KEYWORD: &str = "$c";
const FUNCTION_KEYWORD: &str = "$f";
const GLOBAL_KEYWORD: &str = "$g";

pub(super) fn register_hooks(engine: &mut Engine) {
    engine
        .register_custom_syntax_with_state_raw(CHARGE_KEYWORD, |_, _, _| Ok(None), false, evaluate_charged)
        .register_custom_syntax_with_state_raw(FUNCTION_KEYWORD, |_, _, _| Ok(None), false, evaluate_function)
        .register_custom_syntax_with_state_raw(GLOBAL_KEYWORD, |_, _, _| Ok(None), false, define_global)
        .on_var(resolve_variable);
}

/// Returns a node that evaluates `expression` and charges for its value. If the value is a character, the
/// node also evaluates `text_probe`, which charges for the string that the character is read from or
/// written to.
pub(super) fn create_charge_node(expression: Expr, text_probe: Option<Expr>) -> Expr {
    create_node(CHARGE_KEYWORD, expression, text_probe, Dynamic::UNIT)
}

/// Returns a node that evaluates the function body `body` on a stack that is large enough.
pub(super) fn create_function_node(body: Expr) -> Expr {
    create_node(FUNCTION_KEYWORD, body, None, Dynamic::UNIT)
}

/// Returns a node that evaluates `initializer`, and stores a copy as the global constant `name`.
pub(super) fn create_global_node(name: ImmutableString, initializer: Expr) -> Expr {
    create_node(GLOBAL_KEYWORD, initializer, None, name.into())
}

fn create_node(keyword: &str, input: Expr, second_input: Option<Expr>, state: Dynamic) -> Expr {
    let position = input.start_position();
    let node = CustomExpr {
        inputs: std::iter::once(input).chain(second_input).collect(),
        tokens: std::iter::once(keyword.into()).collect(),
        state,
        scope_may_be_changed: false,
        self_terminated: false,
    };
    Expr::Custom(node.into(), position)
}

fn evaluate_charged(context: &mut EvalContext, inputs: &[Expression], _: &Dynamic) -> ScriptResult<Dynamic> {
    let value = context.eval_expression_tree(&inputs[0])?;
    if let Err(mut error) = charge_value(&value) {
        error.set_position(inputs[0].position());
        return Err(error);
    }
    if value.is_char()
        && let Some(text_probe) = inputs.get(1)
    {
        // The script's own access reports an invalid path, and its next operation an exhausted budget.
        context.eval_expression_tree(text_probe).ok();
    }
    Ok(value)
}

fn evaluate_function(context: &mut EvalContext, inputs: &[Expression], _: &Dynamic) -> ScriptResult<Dynamic> {
    if !needs_large_stack(context.call_level()) {
        return context.eval_expression_tree(&inputs[0]);
    }
    continue_on_large_stack(|| {
        let result = context.eval_expression_tree(&inputs[0]);
        if let Some(this) = context.this_ptr_mut() {
            check_modified_value(this)?;
        }
        result
    })
}

/// Checks a value that was modified in place on the large stack, and drops it there if it exceeds a limit.
/// Recursion through `this` can nest a value too deeply for the caller's stack to drop it.
pub(super) fn check_modified_value(value: &mut Dynamic) -> ScriptResult<()> {
    match measure_copy(value) {
        Ok(byte_count) => charge_scan(byte_count),
        Err(error) => {
            *value = Dynamic::UNIT;
            Err(error)
        }
    }
}

fn define_global(context: &mut EvalContext, inputs: &[Expression], name: &Dynamic) -> ScriptResult<Dynamic> {
    let value = context.eval_expression_tree(&inputs[0])?;
    charge_value(&value)?;
    let name = name.clone().into_immutable_string()?;
    ScriptContext::with(|context| context.run.global_constants.borrow_mut().insert(name, value.clone()));
    Ok(value)
}

/// Whether every access to the variable `name` is charged for its whole value, without a node.
pub(super) fn is_charged_on_access(name: &str) -> bool {
    name == BOT_VARIABLE || name.starts_with(GLOBAL_PREFIX)
}

/// Runs before each access to a variable. Returns `None` to let Rhai look the variable up.
#[inline]
fn resolve_variable(name: &str, offset: usize, context: EvalContext) -> ScriptResult<Option<Dynamic>> {
    if name == COPIED_VARIABLE || name == BOT_VARIABLE {
        let scope = context.scope();
        // The offset counts from the end of the scope. It is 0 for a predefined variable.
        let variable = match offset {
            0 => scope.iter_raw().find(|(variable_name, ..)| *variable_name == name),
            _ => scope.iter_raw().nth(scope.len() - offset),
        };
        if let Some((.., value)) = variable {
            charge_value(value)?;
        }
    } else if offset == 0 && name.starts_with(GLOBAL_PREFIX) {
        return read_global(name).map(Some);
    }
    Ok(None)
}

fn read_global(name: &str) -> ScriptResult<Dynamic> {
    let value = ScriptContext::with(|context| context.run.global_constants.borrow().get(name).cloned());
    let Some(value) = value else {
        let message = format!("`{name}` is read before its `const` statement has run");
        return Err(EvalAltResult::ErrorRuntime(message.into(), Position::NONE).into());
    };
    charge_value(&value)?;
    Ok(value)
}
