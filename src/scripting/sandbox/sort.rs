//! Sorting with a script's comparator.
//!
//! These functions replace Rhai's, which treat any result other than an integer or a boolean as "equal".

use rhai::{Array, Dynamic, Engine, FnPtr, NativeCallContext};

use super::{
    budget::charge_scan,
    script_context::ScriptResult,
    value_size::{has_variable_size, measure_copy},
};

pub(super) fn register_functions(engine: &mut Engine) {
    for name in ["sort", "sort_by"] {
        engine.register_fn(name, sort_array);
    }
    engine.register_fn("sort", |context: NativeCallContext, array: &mut Array, comparator_name: &str| {
        sort_array(context, array, FnPtr::new(comparator_name)?)
    });
    for name in ["order", "order_by"] {
        engine.register_fn(name, |context: NativeCallContext, array: Array, comparator: FnPtr| {
            to_sorted_array(&context, &array, &comparator)
        });
    }
}

fn sort_array(context: NativeCallContext, array: &mut Array, comparator: FnPtr) -> ScriptResult<()> {
    *array = to_sorted_array(&context, array, &comparator)?;
    Ok(())
}

/// A stable binary insertion sort. The standard library's sorts may panic if `comparator` is not a
/// total order.
fn to_sorted_array(context: &NativeCallContext, array: &Array, comparator: &FnPtr) -> ScriptResult<Array> {
    let mut sorted = Array::with_capacity(array.len());
    for item in array {
        let mut low = 0;
        let mut high = sorted.len();
        // The first probe is the last item, so that sorted input takes one comparison per item.
        let mut probe_index = sorted.len().saturating_sub(1);
        while low < high {
            if is_less(context, comparator, item, &sorted[probe_index])? {
                high = probe_index;
            } else {
                low = probe_index + 1;
            }
            probe_index = low.midpoint(high);
        }
        sorted.insert(low, item.clone());
    }
    Ok(sorted)
}

/// Whether `comparator(left, right)` is negative or true.
fn is_less(
    context: &NativeCallContext,
    comparator: &FnPtr,
    left: &Dynamic,
    right: &Dynamic,
) -> ScriptResult<bool> {
    for item in [left, right] {
        if has_variable_size(item) {
            charge_scan(measure_copy(item)?)?;
        }
    }
    let ordering = comparator.call_raw(context, None, [left.clone(), right.clone()])?;
    if let Ok(integer) = ordering.as_int() {
        return Ok(integer < 0);
    }
    if let Ok(float) = ordering.as_float() {
        return Ok(float < 0.0);
    }
    ordering.as_bool().map_err(|type_name| {
        format!("a comparator must return a number or a boolean, but returned {type_name}").into()
    })
}
