//! The limits on work, depth and size, and the error message for each.

use rhai::{EvalAltResult, ParseErrorType};

pub(super) const MAX_OPERATIONS: usize = 10_000_000;
pub(super) const MAX_CALL_DEPTH: usize = 512;
pub(super) const MAX_EXPRESSION_DEPTH: usize = 256;
pub(super) const MAX_VARIABLES: usize = 128;

/// The maximum number of array entries, and of map entries, in one value, including nested entries: eight
/// for each cell of a 64×64 map.
pub(in crate::scripting) const MAX_ENTRIES: usize = 32_768;

/// The maximum total length of the strings in one value.
pub(super) const MAX_TEXT_BYTES: usize = 256 << 10;

/// Rhai clones and drops a value recursively, so a much deeper value would overflow the stack.
pub(super) const MAX_VALUE_DEPTH: usize = 1_000;

/// A limit that terminates a script. It is the token of [`EvalAltResult::ErrorTerminated`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Limit {
    Operations,
    ValueSize,
    ValueDepth,
    StackSize,
}

impl Limit {
    fn describe(self) -> String {
        match self {
            Self::Operations => format!(
                "one decision exceeded {} million operations; is there an endless loop? If not: each copy of a \
                 list or a map counts by its size, `me.grid` is much faster than a list of cells, and one \
                 `me.flood` is much faster than many calls of `me.distance`",
                MAX_OPERATIONS / 1_000_000
            ),
            Self::ValueSize => format!(
                "a value is too large: the limit is {MAX_ENTRIES} entries and {} KiB of text. `me.grid` holds a \
                 value for each cell of any map",
                MAX_TEXT_BYTES >> 10
            ),
            Self::ValueDepth => {
                format!("a value is too large: its lists or maps are nested over {MAX_VALUE_DEPTH} deep")
            }
            Self::StackSize => {
                "function calls, and the blocks inside them, are nested too deeply for the stack".to_owned()
            }
        }
    }
}

/// Returns a message that names the limit that `error` exceeded, or `None` for any other error.
pub(in crate::scripting) fn describe_limit_error(error: &EvalAltResult) -> Option<String> {
    let message = match error {
        EvalAltResult::ErrorTerminated(token, _) => token.read_lock::<Limit>()?.describe(),
        EvalAltResult::ErrorStackOverflow(_) => {
            format!("function calls are nested over {MAX_CALL_DEPTH} deep; is there an endless recursion?")
        }
        EvalAltResult::ErrorTooManyVariables(_) => format!("there are over {MAX_VARIABLES} variables"),
        EvalAltResult::ErrorDataTooLarge(..) => Limit::ValueSize.describe(),
        _ => return None,
    };
    Some(message)
}

/// Returns a message that names the limit that `error_type` reports, or `None` for any other error.
pub(in crate::scripting) fn describe_syntax_limit(error_type: &ParseErrorType) -> Option<String> {
    matches!(error_type, ParseErrorType::ExprTooDeep).then(|| {
        format!(
            "the code is nested over {MAX_EXPRESSION_DEPTH} levels deep, counting each block, `else if` and \
             operator. Move a part into a function, or use `switch`"
        )
    })
}
