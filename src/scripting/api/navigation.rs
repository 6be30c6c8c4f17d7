//! Bindings for walls, path distances and shortest paths.

use rhai::{Array, Dynamic, Engine, INT};

use crate::{
    map::Point,
    pathfinding::DistanceFieldCache,
    scripting::{
        query::context::DecisionContext,
        sandbox::{
            budget::charge_search,
            script_context::{ScriptContext, ScriptResult},
            value_size::charge_value,
        },
        values::{
            convert::{
                cell_to_dynamic, cells_to_array, direction_to_dynamic, directions_to_array,
                distance_to_dynamic, dynamic_to_point, intent_to_dynamic, parse_direction,
            },
            me::Me,
        },
    },
};

pub(super) fn register_functions(engine: &mut Engine) {
    engine
        .register_fn("reverse", reverse_direction)
        .register_fn("open", |me: &mut Me| directions_to_array(me.lock().open_directions()))
        .register_fn("is_open", is_open)
        .register_fn("is_wall", is_wall)
        .register_fn("danger", get_danger)
        .register_fn("distance", compute_distance_from_bot)
        .register_fn("distance", compute_distance_between)
        .register_fn("step_toward", step_toward)
        .register_fn("step_toward", step_avoiding_obstacles)
        .register_fn("nearest_goal", find_nearest_goal)
        .register_fn("nearest_opponent", find_nearest_opponent)
        .register_fn("opponent_distance", get_opponent_distance)
        .register_fn("route", list_patrol_waypoints);
}

/// Charges for a BFS over the whole map. The cost must not depend on whether the result is cached.
pub(super) fn charge_bfs(decision: &DecisionContext) -> ScriptResult<()> {
    charge_search(decision.world.map().floor_cells())
}

pub(super) fn with_field_cache<T>(query: impl FnOnce(&mut DistanceFieldCache) -> T) -> T {
    ScriptContext::with(|context| query(&mut context.field_cache.borrow_mut()))
}

fn reverse_direction(direction_name: &str) -> ScriptResult<Dynamic> {
    Ok(direction_to_dynamic(parse_direction(direction_name)?.reverse()))
}

fn is_open(me: &mut Me, direction_name: &str) -> ScriptResult<bool> {
    let direction = parse_direction(direction_name)?;
    Ok(me.lock().open_directions().contains(direction))
}

fn is_wall(me: &mut Me, position: Dynamic) -> ScriptResult<bool> {
    let position = dynamic_to_point(&position)?;
    Ok(me.lock().is_wall(position))
}

fn get_danger(me: &mut Me, position: Dynamic) -> ScriptResult<INT> {
    let position = dynamic_to_point(&position)?;
    Ok(me.lock().get_danger(position).into())
}

fn compute_distance_from_bot(me: &mut Me, target: Dynamic) -> ScriptResult<Dynamic> {
    let target = dynamic_to_point(&target)?;
    let decision = me.lock();
    compute_distance(&decision, decision.bot.position, target)
}

fn compute_distance_between(me: &mut Me, start: Dynamic, target: Dynamic) -> ScriptResult<Dynamic> {
    let start = dynamic_to_point(&start)?;
    let target = dynamic_to_point(&target)?;
    compute_distance(&me.lock(), start, target)
}

fn compute_distance(decision: &DecisionContext, start: Point, target: Point) -> ScriptResult<Dynamic> {
    charge_bfs(decision)?;
    let distance = with_field_cache(|field_cache| decision.compute_path_distance(field_cache, start, target));
    Ok(distance_to_dynamic(distance))
}

fn step_toward(me: &mut Me, target: Dynamic) -> ScriptResult<Dynamic> {
    let target = dynamic_to_point(&target)?;
    let mut decision = me.lock();
    charge_bfs(&decision)?;
    let intent = with_field_cache(|field_cache| decision.step_toward(field_cache, target));
    Ok(intent_to_dynamic(intent))
}

fn step_avoiding_obstacles(me: &mut Me, target: Dynamic, obstacles: Array) -> ScriptResult<Dynamic> {
    let target = dynamic_to_point(&target)?;
    let obstacles = obstacles.iter().map(dynamic_to_point).collect::<ScriptResult<Vec<_>>>()?;
    let mut decision = me.lock();
    charge_bfs(&decision)?;
    Ok(intent_to_dynamic(decision.find_move_avoiding_obstacles(target, &obstacles)))
}

fn find_nearest_goal(me: &mut Me) -> ScriptResult<Dynamic> {
    let decision = me.lock();
    charge_bfs(&decision)?;
    Ok(cell_to_dynamic(decision.find_nearest_goal()))
}

fn find_nearest_opponent(me: &mut Me) -> Dynamic {
    me.lock().find_nearest_opponent().map_or(Dynamic::UNIT, Dynamic::from)
}

fn get_opponent_distance(me: &mut Me, position: Dynamic) -> ScriptResult<Dynamic> {
    let position = dynamic_to_point(&position)?;
    Ok(distance_to_dynamic(me.lock().get_opponent_distance(position)))
}

fn list_patrol_waypoints(me: &mut Me) -> ScriptResult<Dynamic> {
    let decision = me.lock();
    let waypoints = cells_to_array(decision.world.patrol_of(&decision.bot).iter().copied()).into();
    charge_value(&waypoints)?;
    Ok(waypoints)
}
