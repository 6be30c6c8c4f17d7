//! The Rhai engine that runs all scripts.

use std::sync::LazyLock;

use rhai::{Array, Dynamic, Engine, INT};

use super::{collections, debug_draw, lookahead, navigation, parameters, perception, properties};
use crate::scripting::{
    sandbox::{
        engine::create_sandboxed_engine,
        script_context::{ScriptResult, suspend_script},
    },
    values::{convert::intent_to_dynamic, format, me::Me},
};

/// A sandboxed engine with the whole script API. All threads share it.
pub(in crate::scripting) static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let mut engine = create_sandboxed_engine();
    format::register_types(&mut engine);
    properties::register_properties(&mut engine);
    navigation::register_functions(&mut engine);
    perception::register_functions(&mut engine);
    lookahead::register_functions(&mut engine);
    collections::register_functions(&mut engine);
    debug_draw::register_functions(&mut engine);
    parameters::register_functions(&mut engine);
    engine
        .register_fn("random", sample_integer)
        .register_fn("pick", choose_item)
        .register_fn("builtin", query_builtin);
    engine
});

fn sample_integer(me: &mut Me, upper_bound: INT) -> ScriptResult<INT> {
    if upper_bound < 1 {
        return Err(format!("random({upper_bound}): the upper bound must be above 0").into());
    }
    Ok(me.lock().sample_integer(upper_bound))
}

/// Returns a random item of `items`, or `"stay"` if it is empty.
fn choose_item(me: &mut Me, items: Array) -> Dynamic {
    match me.lock().choose_item(&items) {
        Some(item) => item.clone(),
        None => intent_to_dynamic(None),
    }
}

fn query_builtin(me: &mut Me, name: &str) -> ScriptResult<Dynamic> {
    // On the web, the built-in strategy may yield to other tasks.
    let intent = suspend_script(|| me.lock().query_builtin(name))?;
    Ok(intent_to_dynamic(intent))
}
