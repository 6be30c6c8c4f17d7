//! `param(name, default, min, max)`. At compile time each call declares a parameter, and at run time it
//! returns the parameter's current value.

use rhai::{Dynamic, Engine, Expr, FLOAT, INT};

use crate::{
    scripting::sandbox::script_context::{ScriptContext, ScriptResult},
    sim::Parameter,
};

pub(in crate::scripting) const PARAM_FUNCTION: &str = "param";

const MAX_PARAMETERS: usize = 64;
const MAX_NAME_CHARS: usize = 40;

/// The bound on a parameter's range. Far beyond it, an `f64` cannot represent consecutive integers.
const MAX_MAGNITUDE: FLOAT = 1e15;

const USAGE: &str =
    r#"`param` takes four literals, as in param("range", 6, 1, 12): name, default, minimum and maximum"#;

pub(super) fn register_functions(engine: &mut Engine) {
    engine.register_fn(PARAM_FUNCTION, |name: &str, _: Dynamic, _: Dynamic, _: Dynamic| {
        get_parameter_value(name)
    });
}

fn get_parameter_value(name: &str) -> ScriptResult<Dynamic> {
    ScriptContext::with(|context| {
        let options = context.run.options.borrow();
        let parameters = options.parameters.as_deref().unwrap_or_default();
        let parameter =
            parameters.iter().find(|parameter| parameter.declaration.name == name).ok_or(USAGE)?;
        Ok(if parameter.declaration.is_whole {
            (parameter.value as INT).into()
        } else {
            parameter.value.into()
        })
    })
}

/// Adds the parameter that a call of `param` with `arguments` declares to `parameters`. A parameter may
/// be declared repeatedly, if all its declarations are equal.
pub(in crate::scripting) fn declare_parameter(
    parameters: &mut Vec<Parameter>,
    arguments: &[Expr],
) -> Result<(), String> {
    let parameter = parse_declaration(arguments)?;
    if let Some(previous) = parameters.iter().find(|previous| previous.has_name(&parameter.name)) {
        if *previous != parameter {
            return Err(format!("this declaration differs from the earlier parameter {previous}"));
        }
        return Ok(());
    }
    if parameters.len() == MAX_PARAMETERS {
        return Err(format!("a script can have at most {MAX_PARAMETERS} parameters"));
    }
    parameters.push(parameter);
    Ok(())
}

fn parse_declaration(arguments: &[Expr]) -> Result<Parameter, String> {
    let [Expr::StringConstant(name, _), default, min, max] = arguments else {
        return Err(USAGE.to_owned());
    };
    let is_integer = [default, min, max].iter().all(|literal| matches!(literal, Expr::IntegerConstant(..)));
    let default = parse_number_literal(default)?;
    let min = parse_number_literal(min)?;
    let max = parse_number_literal(max)?;

    if !is_valid_name(name) {
        return Err(format!("a parameter's name must be 1 to {MAX_NAME_CHARS} letters, digits, `_` and `-`"));
    }
    if !(min..=max).contains(&default) {
        return Err(format!("the default of `{name}`, {default}, is not from {min} to {max}; {USAGE}"));
    }
    if min < -MAX_MAGNITUDE || max > MAX_MAGNITUDE {
        return Err(format!("the range of `{name}` must be within ±{MAX_MAGNITUDE:e}"));
    }
    Ok(Parameter {
        name: name.to_string(),
        help: String::new(),
        default,
        range: min..=max,
        is_whole: is_integer,
    })
}

fn parse_number_literal(expression: &Expr) -> Result<FLOAT, String> {
    match expression {
        Expr::IntegerConstant(integer, _) => Ok(*integer as FLOAT),
        Expr::FloatConstant(float, _) => Ok(**float),
        _ => Err(USAGE.to_owned()),
    }
}

fn is_valid_name(name: &str) -> bool {
    (1..=MAX_NAME_CHARS).contains(&name.chars().count())
        && name.chars().all(|character| character.is_alphanumeric() || matches!(character, '_' | '-'))
}
