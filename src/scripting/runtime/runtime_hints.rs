//! Rewrites Rhai's runtime errors for common mistakes, with a hint on how to fix each.

use rhai::EvalAltResult;

use super::{
    spelling::{NameKind, suggest_name},
    syntax_hints::describe_scope_error,
};
use crate::scripting::values::format::format_value;

/// Substrings of Rhai's messages that indicate an operand or an argument of `()`.
const UNIT_VALUE_PATTERNS: [&str; 6] =
    ["((),", ", ())", "(())", "for type '()'", "unavailable: ()", "unavailable for ()"];

const UNIT_VALUE_HINT: &str = "() is the value of a key of `memory` that was never set, or of a query with no \
    result. Test for it with `== ()`, or give a default, as in `memory.n = (memory.n ?? 0) + 1`";

const MAP_KEY_HINT: &str = "a map's keys must be strings, not places or bots. Use a grid, as in \
    `let seen = me.grid(false); seen[place] = true`";

/// The maximum length of Rhai's message, which may quote a script's text.
const MAX_MESSAGE_CHARS: usize = 400;

pub(super) fn describe_runtime_error(error: &EvalAltResult) -> String {
    match error {
        EvalAltResult::ErrorRuntime(message, _) => format_value(message),
        EvalAltResult::ErrorVariableNotFound(name, _) => describe_scope_error(name),
        // Rhai reports a custom type by its Rust path.
        EvalAltResult::ErrorMismatchDataType(expected_type, actual_type, _)
            if expected_type == "string" && actual_type.contains("::") =>
        {
            MAP_KEY_HINT.to_owned()
        }
        _ => {
            let mut message = format!("{:.MAX_MESSAGE_CHARS$}", error.to_string());
            let has_unit_value = UNIT_VALUE_PATTERNS.iter().any(|pattern| message.contains(pattern));
            if let Some(hint) = create_spelling_hint(error) {
                message += &format!(". {hint}");
            } else if has_unit_value {
                message += &format!(". {UNIT_VALUE_HINT}");
            }
            message
        }
    }
}

fn create_spelling_hint(error: &EvalAltResult) -> Option<String> {
    match error {
        // The signature reads `name (types)`.
        EvalAltResult::ErrorFunctionNotFound(signature, _) => {
            let (name, _) = signature.split_once(' ')?;
            suggest_name(name, NameKind::Function)
        }
        EvalAltResult::ErrorDotExpr(message, _) => {
            let (name, _) = message.strip_prefix("Unknown property '")?.split_once('\'')?;
            suggest_name(name, NameKind::Property)
        }
        _ => None,
    }
}
