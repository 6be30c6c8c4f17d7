//! Conversions between Rhai values and the game's types. A failed conversion is an error in the script.

use rhai::{Array, Dynamic, FLOAT, INT};

use super::{cell_value::CellValue, format::format_value, me::Me};
use crate::{
    map::{Cell, Direction, Directions, Point},
    scripting::sandbox::{
        script_context::{ScriptContext, ScriptResult},
        value_size::charge_value,
    },
    sim::{Intent, Sighting},
};

/// The move that keeps a bot stationary. A script must return it explicitly: `()` is an error, so that
/// a missing return value does not silently stop the bot.
pub(in crate::scripting) const STAY: &str = "stay";

pub(in crate::scripting) fn intent_to_dynamic(intent: Intent) -> Dynamic {
    match intent {
        Some(direction) => direction_to_dynamic(direction),
        None => STAY.into(),
    }
}

pub(in crate::scripting) fn direction_to_dynamic(direction: Direction) -> Dynamic {
    ScriptContext::with(|context| context.direction_names[direction as usize].clone())
}

pub(in crate::scripting) fn directions_to_array(directions: Directions) -> Array {
    directions.iter().map(direction_to_dynamic).collect()
}

/// Converts `cell` to the position of its centre, or `None` to `()`.
pub(in crate::scripting) fn cell_to_dynamic(cell: Option<Cell>) -> Dynamic {
    cell.map_or(Dynamic::UNIT, |cell| Dynamic::from(cell.centre()))
}

/// Converts each cell to the position of its centre.
pub(in crate::scripting) fn cells_to_array(cells: impl IntoIterator<Item = Cell>) -> Array {
    cells.into_iter().map(|cell| Dynamic::from(cell.centre())).collect()
}

/// Converts `distance` to an integer, or `None` to `()`.
pub(in crate::scripting) fn distance_to_dynamic(distance: Option<u32>) -> Dynamic {
    distance.map_or(Dynamic::UNIT, |distance| INT::from(distance).into())
}

pub(in crate::scripting) fn cell_value_to_dynamic(value: CellValue) -> Dynamic {
    match value {
        CellValue::Unit => Dynamic::UNIT,
        CellValue::Bool(boolean) => boolean.into(),
        CellValue::Integer(integer) => integer.into(),
        CellValue::Float(float) => float.into(),
        CellValue::Position(position) => Dynamic::from(position),
        CellValue::Move(intent) => intent_to_dynamic(intent),
    }
}

pub(in crate::scripting) fn parse_direction(name: &str) -> ScriptResult<Direction> {
    name.parse()
        .map_err(|_| format!(r#""{name:.60}" is not a direction: "left", "right", "up" or "down""#).into())
}

/// Converts the name of a direction, or `"stay"`, to a move.
pub(in crate::scripting) fn dynamic_to_intent(value: &Dynamic) -> ScriptResult<Intent> {
    if let Ok(name) = value.as_immutable_string_ref() {
        if let Ok(direction) = name.parse() {
            return Ok(Some(direction));
        }
        if name.eq_ignore_ascii_case(STAY) {
            return Ok(None);
        }
    }
    let actual = if value.is_unit() { "nothing".to_owned() } else { format_argument(value) };
    Err(format!(
        r#"the script must return "left", "right", "up", "down" or "stay", but returned {actual:.60}"#
    )
    .into())
}

/// Converts a position, a bot or `me` to a position. It locks `me`.
pub(in crate::scripting) fn dynamic_to_point(value: &Dynamic) -> ScriptResult<Point> {
    if let Some(position) = value.read_lock::<Point>() {
        return Ok(*position);
    }
    if let Some(sighting) = value.read_lock::<Sighting>() {
        return Ok(sighting.bot.position);
    }
    if let Some(me) = value.read_lock::<Me>() {
        return Ok(me.lock().bot.position);
    }
    let hint = if value.is_int() { ". A cell is written `cell(column, row)`" } else { "" };
    // Rhai has copied `value` if it is the receiver of a method call, and the script can catch the error.
    charge_value(value)?;
    Err(format!("expected a bot or a place, but got {:.60}{hint}", format_argument(value)).into())
}

/// Formats `value` for an error message, in which a string is quoted and `()` is visible.
fn format_argument(value: &Dynamic) -> String {
    if value.is_string() || value.is_unit() { format!("{value:?}") } else { format_value(value) }
}

/// Applies [`dynamic_to_point`] to each item of an array, or to a single value.
pub(in crate::scripting) fn dynamic_to_points(value: &Dynamic) -> ScriptResult<Vec<Point>> {
    match value.as_array_ref() {
        Ok(array) => array.iter().map(dynamic_to_point).collect(),
        Err(_) => Ok(vec![dynamic_to_point(value)?]),
    }
}

/// Converts `value` for storage in a grid or a queue. A bot or `me` is stored as its position.
pub(in crate::scripting) fn dynamic_to_cell_value(value: &Dynamic) -> ScriptResult<CellValue> {
    let result = if let Ok(integer) = value.as_int() {
        Ok(CellValue::Integer(integer))
    } else if let Ok(float) = value.as_float() {
        Ok(CellValue::Float(float))
    } else if let Ok(boolean) = value.as_bool() {
        Ok(CellValue::Bool(boolean))
    } else if value.is_unit() {
        Ok(CellValue::Unit)
    } else if value.is_string() {
        dynamic_to_intent(value).map(CellValue::Move)
    } else {
        dynamic_to_point(value).map(CellValue::Position)
    };
    result.map_err(|_| {
        format!(
            "a grid or a queue holds numbers, places, moves, true, false and (), but not {:.60}. Store each \
             further value in a separate grid",
            format_value(value)
        )
        .into()
    })
}

/// Converts an integer, a float other than NaN, or a boolean to a number.
pub(in crate::scripting) fn dynamic_to_number(value: &Dynamic) -> ScriptResult<FLOAT> {
    let number = dynamic_to_cell_value(value).ok().and_then(CellValue::to_number);
    number.ok_or_else(|| format!("expected a number, but got {:.60}", format_value(value)).into())
}
