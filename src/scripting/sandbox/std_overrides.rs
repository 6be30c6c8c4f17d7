//! Replacements for the functions of Rhai's standard library that a charge around the call cannot bound,
//! or whose result would differ between processes.

use rhai::{Array, Blob, Dynamic, Engine, FLOAT, INT, ImmutableString, Map, NativeCallContext};

use super::{
    budget::{charge_bytes, terminate_script},
    limits::{Limit, MAX_ENTRIES, MAX_TEXT_BYTES},
    script_context::ScriptResult,
};

pub(super) fn register_functions(engine: &mut Engine) {
    engine
        .register_fn("sleep", |_: INT| reject_sleep())
        .register_fn("sleep", |_: FLOAT| reject_sleep())
        .register_fn("parse_json", |_: &str| reject_parse_json())
        .register_fn("blob", |length: INT| create_blob(length, 0))
        .register_fn("blob", create_blob)
        .register_fn("get_fn_metadata_list", list_script_functions)
        .register_fn("replace", replace_text)
        .register_fn("replace", |text: &mut ImmutableString, pattern: char, replacement: &str| {
            replace_text(text, &pattern.to_string(), replacement)
        });
}

fn reject_sleep() -> ScriptResult<()> {
    Err("`sleep` is not available: a script has no clock".into())
}

/// Rhai's `parse_json` evaluates its argument as code, which would not be instrumented.
fn reject_parse_json() -> ScriptResult<()> {
    Err("`parse_json` is not available: write a map literal, as in #{ key: 1 }".into())
}

/// Checks the size before allocating.
fn create_blob(length: INT, fill_byte: INT) -> ScriptResult<Blob> {
    if length > MAX_ENTRIES as INT {
        return Err(terminate_script(Limit::ValueSize));
    }
    Ok(vec![fill_byte as u8; length.max(0) as usize])
}

/// Lists the name and the parameters of each script function, in sorted order. Rhai lists them in the
/// order of their hashes, whose seed is random and belongs to the host program.
fn list_script_functions(context: NativeCallContext) -> Array {
    let mut functions: Vec<_> = context
        .iter_namespaces()
        .flat_map(|module| module.iter_script_fn_info())
        .map(|(.., function)| (&function.name, &function.params))
        .collect();
    functions.sort();
    let mut descriptions = Array::new();
    for (name, parameters) in functions {
        let parameters: Array = parameters.iter().cloned().map(Dynamic::from).collect();
        let description = Map::from([("name".into(), name.into()), ("params".into(), parameters.into())]);
        descriptions.push(description.into());
    }
    descriptions
}

/// Checks the size before allocating. Rhai's `replace` builds the result first, which can take gigabytes.
fn replace_text(text: &mut ImmutableString, pattern: &str, replacement: &str) -> ScriptResult<()> {
    if text.is_empty() {
        return Ok(());
    }
    let inserted_bytes = text.matches(pattern).count().saturating_mul(replacement.len());
    if inserted_bytes > MAX_TEXT_BYTES {
        return Err(terminate_script(Limit::ValueSize));
    }
    charge_bytes(inserted_bytes)?;
    *text = text.replace(pattern, replacement).into();
    Ok(())
}
