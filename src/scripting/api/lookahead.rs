//! Bindings for hypothetical positions and moves, for a script's own searches.

use rhai::{Array, Dynamic, Engine, INT};

use super::navigation::{charge_bfs, with_field_cache};
use crate::{
    map::Point,
    scripting::{
        query::lookahead::{offset_cell, to_clamped_cell},
        sandbox::{
            budget::charge_operations, limits::MAX_ENTRIES, script_context::ScriptResult,
            value_size::charge_value,
        },
        values::{
            convert::{
                STAY, cells_to_array, directions_to_array, dynamic_to_point, intent_to_dynamic,
                parse_direction,
            },
            me::Me,
        },
    },
    sim::Sighting,
};

pub(super) fn register_functions(engine: &mut Engine) {
    engine
        .register_fn("cell", |column: INT, row: INT| to_clamped_cell(column, row).centre())
        .register_fn("ahead", offset_position)
        .register_fn("touches", is_overlapping)
        .register_fn("after", predict_position)
        .register_fn("after", predict_move)
        .register_fn("step_toward", predict_step_toward)
        .register_fn("open", list_open_directions)
        .register_fn("neighbours", list_neighbours)
        .register_fn("neighbors", list_neighbours)
        .register_fn("cells", list_floor_cells);
}

/// Converts a bot to itself, and a position or `me` to the deciding bot at that position.
fn resolve_bot(me: &Me, bot_or_position: &Dynamic) -> ScriptResult<Sighting> {
    if let Some(sighting) = bot_or_position.read_lock::<Sighting>() {
        return Ok(*sighting);
    }
    let position = dynamic_to_point(bot_or_position)?;
    Ok(me.lock().to_sighting_at(position))
}

fn offset_position(start: Dynamic, direction_name: &str, cell_count: INT) -> ScriptResult<Point> {
    let start = dynamic_to_point(&start)?;
    Ok(offset_cell(start.cell(), parse_direction(direction_name)?, cell_count).centre())
}

fn is_overlapping(first: Dynamic, second: Dynamic) -> ScriptResult<bool> {
    Ok(dynamic_to_point(&first)?.overlaps(dynamic_to_point(&second)?))
}

/// Returns the position of the deciding bot after one move.
fn predict_position(me: &mut Me, direction_name: &str) -> ScriptResult<Point> {
    let direction = parse_direction(direction_name)?;
    let decision = me.lock();
    Ok(decision.predict_move(decision.bot, direction).position)
}

/// Applies one move to `bot_or_position`. Returns a position for a position, and otherwise a bot.
fn predict_move(me: &mut Me, bot_or_position: Dynamic, move_name: &str) -> ScriptResult<Dynamic> {
    let mut sighting = resolve_bot(me, &bot_or_position)?;
    if !move_name.eq_ignore_ascii_case(STAY) {
        let direction = parse_direction(move_name)?;
        sighting.bot = me.lock().predict_move(sighting.bot, direction);
    }
    Ok(if bot_or_position.is::<Point>() {
        Dynamic::from(sighting.bot.position)
    } else {
        Dynamic::from(sighting)
    })
}

fn predict_step_toward(me: &mut Me, bot_or_position: Dynamic, target: Dynamic) -> ScriptResult<Dynamic> {
    let bot = resolve_bot(me, &bot_or_position)?.bot;
    let target = dynamic_to_point(&target)?;
    let decision = me.lock();
    charge_bfs(&decision)?;
    let intent = with_field_cache(|field_cache| decision.predict_step_toward(field_cache, &bot, target));
    Ok(intent_to_dynamic(intent))
}

fn list_open_directions(me: &mut Me, position: Dynamic) -> ScriptResult<Array> {
    let position = dynamic_to_point(&position)?;
    Ok(directions_to_array(me.lock().world.map().open(position)))
}

fn list_neighbours(me: &mut Me, position: Dynamic) -> ScriptResult<Array> {
    let cell = dynamic_to_point(&position)?.cell();
    let decision = me.lock();
    let map = decision.world.map();
    Ok(if map.is_floor(cell) { cells_to_array(map.neighbours(cell)) } else { Array::new() })
}

fn list_floor_cells(me: &mut Me) -> ScriptResult<Dynamic> {
    let decision = me.lock();
    let map = decision.world.map();
    charge_operations(map.size().area())?;
    let floor_cells = map.size().cells().filter(|&cell| map.is_floor(cell));
    // One entry over the limit is enough to raise the size error.
    let cells = cells_to_array(floor_cells.take(MAX_ENTRIES + 1)).into();
    charge_value(&cells)?;
    Ok(cells)
}
