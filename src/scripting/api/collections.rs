//! Bindings for grids and priority queues.

use rhai::{Dynamic, Engine, FLOAT, INT};

use crate::scripting::{
    sandbox::script_context::ScriptResult,
    values::{
        convert::{
            cell_to_dynamic, cell_value_to_dynamic, dynamic_to_cell_value, dynamic_to_number,
            dynamic_to_point, dynamic_to_points, intent_to_dynamic,
        },
        grid::{Extremum, ScriptGrid},
        me::Me,
        priority_queue::PriorityQueue,
    },
};

pub(super) fn register_functions(engine: &mut Engine) {
    register_grid_functions(engine);
    register_grid_operators(engine);
    register_queue_functions(engine);
}

fn register_grid_functions(engine: &mut Engine) {
    engine
        .register_fn("grid", create_filled_grid)
        .register_fn("flood", |me: &mut Me, sources: Dynamic| compute_distance_grid(me, &sources, None))
        .register_fn("flood", |me: &mut Me, sources: Dynamic, obstacles: Dynamic| {
            compute_distance_grid(me, &sources, Some(&obstacles))
        })
        .register_fn("downhill", |me: &mut Me, grid: ScriptGrid| {
            follow_gradient(me, &grid, Extremum::Minimum)
        })
        .register_fn("uphill", |me: &mut Me, grid: ScriptGrid| follow_gradient(me, &grid, Extremum::Maximum))
        .register_fn("lowest", |grid: &mut ScriptGrid| {
            grid.find_extremum(Extremum::Minimum).map(cell_to_dynamic)
        })
        .register_fn("highest", |grid: &mut ScriptGrid| {
            grid.find_extremum(Extremum::Maximum).map(cell_to_dynamic)
        })
        .register_fn("spread", |grid: &mut ScriptGrid, decay: Dynamic| {
            grid.spread_influence(dynamic_to_number(&decay)?)
        })
        .register_indexer_get(|grid: &mut ScriptGrid, position: Dynamic| -> ScriptResult<Dynamic> {
            Ok(cell_value_to_dynamic(grid.get_value(dynamic_to_point(&position)?.cell())))
        })
        .register_indexer_set(
            |grid: &mut ScriptGrid, position: Dynamic, value: Dynamic| -> ScriptResult<()> {
                grid.set_value(dynamic_to_point(&position)?.cell(), dynamic_to_cell_value(&value)?)
            },
        );
}

fn create_filled_grid(me: &mut Me, value: Dynamic) -> ScriptResult<ScriptGrid> {
    let value = dynamic_to_cell_value(&value)?;
    ScriptGrid::from_fn(me.lock().world.shared_map(), |_| value)
}

fn compute_distance_grid(
    me: &Me,
    sources: &Dynamic,
    obstacles: Option<&Dynamic>,
) -> ScriptResult<ScriptGrid> {
    let sources = dynamic_to_points(sources)?;
    let obstacles = match obstacles {
        Some(obstacles) => dynamic_to_points(obstacles)?,
        None => Vec::new(),
    };
    ScriptGrid::from_bfs(me.lock().world.shared_map(), &sources, &obstacles)
}

fn follow_gradient(me: &Me, grid: &ScriptGrid, extremum: Extremum) -> Dynamic {
    let decision = me.lock();
    intent_to_dynamic(grid.follow_gradient(decision.world.map(), &decision.bot, extremum))
}

/// Registers element-wise arithmetic. Either operand of a binary operator may be a number.
fn register_grid_operators(engine: &mut Engine) {
    engine.register_fn("-", |grid: ScriptGrid| grid.map_numbers(|_, number| Some(-number)));
    let operators: [(&str, fn(FLOAT, FLOAT) -> FLOAT); 6] = [
        ("+", |left, right| left + right),
        ("-", |left, right| left - right),
        ("*", |left, right| left * right),
        ("/", |left, right| left / right),
        ("min", FLOAT::min),
        ("max", FLOAT::max),
    ];
    for (name, operator) in operators {
        engine.register_fn(name, move |grid: ScriptGrid, operand: Dynamic| {
            apply_operator(&grid, &operand, operator)
        });
        engine.register_fn(name, move |operand: Dynamic, grid: ScriptGrid| {
            apply_operator(&grid, &operand, |right, left| operator(left, right))
        });
    }
}

/// Computes `operator(grid[cell], operand)` for each cell, where `operand` is a number or a grid.
fn apply_operator(
    grid: &ScriptGrid,
    operand: &Dynamic,
    operator: impl Fn(FLOAT, FLOAT) -> FLOAT,
) -> ScriptResult<ScriptGrid> {
    if let Some(operand_grid) = operand.read_lock::<ScriptGrid>() {
        return grid.map_numbers(|cell, number| Some(operator(number, operand_grid.get_number(cell)?)));
    }
    let scalar = dynamic_to_number(operand)?;
    grid.map_numbers(|_, number| Some(operator(number, scalar)))
}

fn register_queue_functions(engine: &mut Engine) {
    let get_length = |queue: &mut PriorityQueue| queue.len() as INT;
    engine
        .register_fn("queue", PriorityQueue::new)
        .register_fn("push", |queue: &mut PriorityQueue, item: Dynamic| {
            queue.push(dynamic_to_cell_value(&item)?, 0.0)
        })
        .register_fn("push", |queue: &mut PriorityQueue, item: Dynamic, priority: Dynamic| {
            let priority = dynamic_to_number(&priority)?;
            queue.push(dynamic_to_cell_value(&item)?, priority)
        })
        .register_fn("pop", |queue: &mut PriorityQueue| queue.pop().map(cell_value_to_dynamic))
        .register_fn("len", get_length)
        .register_get("len", get_length)
        .register_fn("is_empty", |queue: &mut PriorityQueue| queue.is_empty());
}
