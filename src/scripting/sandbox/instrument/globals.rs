//! `global::NAME`, by which a function reads a top-level constant.
//!
//! Rhai offers this syntax only together with imports, which are compiled out. So the source is rewritten to
//! read a property of a variable `global`, and the instrumenter turns that property into a hook.

use std::collections::BTreeSet;

use rhai::{ASTFlags, ImmutableString, ParseError, ParseErrorType, Position, Stmt, Token};

use crate::scripting::sandbox::hooks::{GLOBAL_PREFIX, create_global_node};

/// The variable that must be defined when a script is parsed, since `global::NAME` parses as a property of it.
pub(in crate::scripting) const GLOBAL_VARIABLE: &str = "global";

/// Replaces [`GLOBAL_PREFIX`] at equal length, so that positions are unchanged. The form feed is whitespace in
/// code, and marks the replacement inside a string literal.
const PROPERTY_PREFIX: &str = "global\x0c.";

/// Returns `source` in a form that Rhai can parse.
pub(in crate::scripting) fn rewrite_global_syntax(source: &str) -> String {
    source.replace(GLOBAL_PREFIX, PROPERTY_PREFIX)
}

/// Undoes [`rewrite_global_syntax`] if `token` is a string literal.
pub(in crate::scripting::sandbox) fn restore_string_literal(mut token: Token) -> Token {
    if let Token::StringConstant(text) | Token::InterpolatedString(text) = &mut token {
        **text = text.replace(PROPERTY_PREFIX, GLOBAL_PREFIX).into();
    }
    token
}

/// Makes each top-level `const` of `statements` that is named in `global_reads` store its value.
pub(super) fn define_globals(
    statements: &mut [Stmt],
    global_reads: &[(ImmutableString, Position)],
) -> Result<(), ParseError> {
    let mut undeclared_names: BTreeSet<_> = global_reads.iter().map(|(name, _)| name).collect();
    let read_names = undeclared_names.clone();
    for statement in statements {
        if let Stmt::Var(declaration, flags, _) = statement
            && flags.contains(ASTFlags::CONSTANT)
        {
            let (identifier, initializer, _) = &mut **declaration;
            let name = ImmutableString::from(format!("{GLOBAL_PREFIX}{}", identifier.name));
            if read_names.contains(&name) {
                undeclared_names.remove(&name);
                *initializer = create_global_node(name, initializer.take());
            }
        }
    }
    match global_reads.iter().find(|(name, _)| undeclared_names.contains(name)) {
        Some((name, position)) => {
            Err(ParseError(ParseErrorType::VariableUndefined(name.to_string()).into(), *position))
        }
        None => Ok(()),
    }
}
