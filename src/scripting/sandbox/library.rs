//! Rhai's standard library, with a charge around each function that handles a value of variable size.
//!
//! A function is charged for its receiver, which is its first argument, and for its result. The other
//! arguments were charged when the script produced them.

use std::any::TypeId;

use rhai::{
    Array, Blob, Caches, Dynamic, Engine, EvalContext, FLOAT, FnPtr, FuncMetadata, FuncRegistration, INT,
    ImmutableString, Map, Module, NativeCallContext, RhaiFunc, Scope, Shared,
    packages::{Package, StandardPackage},
};

use super::{
    budget::{charge_bytes, charge_operations, charge_scan, terminate_script},
    hooks::check_modified_value,
    limits::{Limit, MAX_ENTRIES, MAX_TEXT_BYTES},
    script_context::{ScriptResult, suspend_script},
    sort,
    stack::{continue_on_large_stack, needs_large_stack},
    std_overrides,
    value_size::{charge_value, has_variable_size, measure_copy},
};

/// The number of entries that a function may shift within an array for the cost of one operation.
const SHIFTED_ENTRIES_PER_OPERATION: usize = 256;

/// Rhai counts one operation for comparing an entry, but resolves `==` anew each time, which takes longer.
const SEARCH_COST_PER_ENTRY: usize = 2;

/// How the work of a function grows with its receiver.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cost {
    /// It reads no nested value, and at most shifts the receiver's entries.
    Shallow,
    /// It may read or copy the whole receiver, and may run callbacks.
    Linear,
    /// As `Linear`, with several comparisons for each entry.
    Sort,
    /// It copies its second argument for each entry of the receiver, to compare the two.
    Search,
    /// It extends the receiver to the length in its second argument, with copies of its third.
    Padding,
}

impl Cost {
    fn from_signature(function: &FuncMetadata) -> Self {
        let is_array_method = function.param_types.first() == Some(&TypeId::of::<Array>());
        let has_callback = function.param_types.contains(&TypeId::of::<FnPtr>());
        match function.name.as_str() {
            "contains" | "index_of" if is_array_method && !has_callback => Self::Search,
            "sort" | "sort_desc" | "order" | "order_desc" if !has_callback => Self::Sort,
            "pad" => Self::Padding,
            "len" | "get$len" | "is_empty" | "get$is_empty" | "contains" | "get" | "set" | "push" | "pop"
            | "shift" | "insert" | "remove" | "append" | "clear" | "truncate" | "chop" | "extract"
            | "mixin" | "+" | "+=" | "take" | "tag" | "get$tag" => Self::Shallow,
            _ => Self::Linear,
        }
    }
}

/// Returns the standard library, including the replacements in `std_overrides` and `sort`.
pub(super) fn create_library() -> Shared<Module> {
    let mut library = Module::clone(&StandardPackage::new().as_shared_module());
    library.register_lazy_functions();

    let mut plain_engine = Engine::new_raw();
    plain_engine.register_global_module(library.clone().into());
    std_overrides::register_functions(&mut plain_engine);
    sort::register_functions(&mut plain_engine);

    let mut signatures = plain_engine.collect_fn_metadata(None, |info| Some(info.metadata.clone()), true);
    signatures.retain(needs_charge);
    signatures.extend(plain_engine.collect_fn_metadata(None, |info| Some(info.metadata.clone()), false));
    let empty_values = create_empty_values();
    for signature in signatures {
        let original = suspend_script(|| resolve_function(&plain_engine, &signature, &empty_values));
        let charged = wrap_function(original, Cost::from_signature(&signature));
        FuncRegistration::new(signature.name).set_into_module_raw(
            &mut library,
            signature.param_types,
            charged,
        );
    }
    library.into()
}

fn needs_charge(function: &FuncMetadata) -> bool {
    let receiver_types = [
        TypeId::of::<Array>(),
        TypeId::of::<Map>(),
        TypeId::of::<Blob>(),
        TypeId::of::<ImmutableString>(),
        TypeId::of::<Dynamic>(),
    ];
    function.param_types.first().is_some_and(|receiver_type| receiver_types.contains(receiver_type))
}

/// Returns the implementation of the function with `signature`. Rhai exposes it only in its resolution
/// cache, so this calls the function with empty arguments and reads the cache.
fn resolve_function(engine: &Engine, signature: &FuncMetadata, empty_values: &[Dynamic]) -> RhaiFunc {
    /// The argument for a parameter of type `Dynamic`. No overload is specific to it.
    #[derive(Clone)]
    struct AnyValue;

    let create_argument =
        |type_id: &TypeId| match empty_values.iter().find(|value| value.type_id() == *type_id) {
            Some(value) => value.clone(),
            None => Dynamic::from(AnyValue),
        };
    let mut caches = Caches::new();
    let mut runtime_state = engine.new_global_runtime_state();
    let mut scope = Scope::new();
    // Rhai caches a function on its second use.
    for _ in 0..2 {
        let mut arguments: Vec<_> = signature.param_types.iter().map(create_argument).collect();
        let mut references: Vec<_> = arguments.iter_mut().collect();
        let mut context = EvalContext::new(engine, &mut runtime_state, &mut caches, &mut scope, None);
        context.call_native_fn_raw(&signature.name, false, &mut references).ok();
    }
    let entry = caches.fn_resolution_cache_mut().dict.drain().find_map(|(_, entry)| entry);
    entry.unwrap_or_else(|| panic!("cannot resolve the standard function `{}`", signature.name)).func
}

/// Returns one value of each parameter type of the standard library.
fn create_empty_values() -> Vec<Dynamic> {
    vec![
        Dynamic::from_array(Array::new()),
        Dynamic::from_map(Map::new()),
        Dynamic::from_blob(Blob::new()),
        "".into(),
        ' '.into(),
        false.into(),
        (0 as INT).into(),
        (0 as FLOAT).into(),
        Dynamic::UNIT,
        (0..0 as INT).into(),
        (0..=0 as INT).into(),
        FnPtr::new("unused").expect("the name is valid").into(),
    ]
}

/// Returns a function that charges for a call of `original`, and has the same calling convention.
fn wrap_function(original: RhaiFunc, cost: Cost) -> RhaiFunc {
    let is_method = original.is_method();
    let is_pure = original.is_pure();
    let is_volatile = original.is_volatile();
    let const_compat = matches!(original, RhaiFunc::Method { const_compat: true, .. });
    let has_context = original.has_context();
    let func = Shared::new(move |context: Option<NativeCallContext>, arguments: &mut [&mut Dynamic]| {
        call_with_charges(&original, cost, context, arguments)
    });
    if is_method {
        RhaiFunc::Method { func, has_context, is_pure, const_compat, is_volatile }
    } else {
        RhaiFunc::Pure { func, has_context, is_pure, const_compat, is_volatile }
    }
}

fn call_with_charges(
    original: &RhaiFunc,
    cost: Cost,
    context: Option<NativeCallContext>,
    arguments: &mut [&mut Dynamic],
) -> ScriptResult<Dynamic> {
    charge_arguments(cost, arguments)?;
    // A function that has a context can recurse: into a callback, or into the items of a nested value.
    let result = if context.as_ref().is_some_and(|context| needs_large_stack(context.call_level())) {
        continue_on_large_stack(|| {
            let result = call_function(original, context, arguments);
            if let Some(receiver) = arguments.first_mut() {
                check_modified_value(receiver)?;
            }
            result
        })?
    } else {
        call_function(original, context, arguments)?
    };
    charge_value(&result)?;
    Ok(result)
}

fn call_function(
    function: &RhaiFunc,
    context: Option<NativeCallContext>,
    arguments: &mut [&mut Dynamic],
) -> ScriptResult<Dynamic> {
    match function {
        RhaiFunc::StaticPlugin { func } => func.call(context, arguments),
        RhaiFunc::Plugin { func } => func.call(context, arguments),
        RhaiFunc::Pure { func, .. } | RhaiFunc::Method { func, .. } => func(context, arguments),
        _ => unreachable!("the standard library has only native functions"),
    }
}

fn charge_arguments(cost: Cost, arguments: &[&mut Dynamic]) -> ScriptResult<()> {
    let Some(receiver) = arguments.first().filter(|receiver| has_variable_size(receiver)) else {
        return Ok(());
    };
    let (length, max_length) = get_length_and_limit(receiver);
    if length > max_length {
        return Err(terminate_script(Limit::ValueSize));
    }
    match cost {
        // Most operations on UTF-8 read it from the start.
        Cost::Shallow if receiver.is_string() => charge_scan(length),
        Cost::Shallow => charge_operations(length / SHIFTED_ENTRIES_PER_OPERATION),
        Cost::Linear => charge_scan(measure_copy(receiver)?),
        Cost::Sort => charge_operations(length).and(charge_scan(measure_copy(receiver)?)),
        Cost::Search => {
            charge_operations(length * SEARCH_COST_PER_ENTRY)?;
            let copied_bytes = if has_variable_size(arguments[1]) { measure_copy(arguments[1])? } else { 0 };
            charge_scan(length.saturating_mul(copied_bytes))
        }
        Cost::Padding => {
            let padded_length = arguments[1].as_int()?.max(0);
            if padded_length > max_length as INT {
                return Err(terminate_script(Limit::ValueSize));
            }
            let added_count = (padded_length as usize).saturating_sub(length);
            charge_scan(length)?;
            charge_bytes(added_count.saturating_mul(measure_copy(arguments[2])?))
        }
    }
}

/// Returns the number of top-level entries or bytes of `value`, and the limit on that number.
fn get_length_and_limit(value: &Dynamic) -> (usize, usize) {
    if value.is_array() {
        (value.as_array_ref().map_or(0, |array| array.len()), MAX_ENTRIES)
    } else if value.is_map() {
        (value.as_map_ref().map_or(0, |map| map.len()), MAX_ENTRIES)
    } else if value.is_string() {
        (value.as_immutable_string_ref().map_or(0, |text| text.len()), MAX_TEXT_BYTES)
    } else {
        (value.as_blob_ref().map_or(0, |blob| blob.len()), MAX_ENTRIES)
    }
}
