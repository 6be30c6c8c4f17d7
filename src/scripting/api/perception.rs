//! Bindings for other bots, goals and visibility.

use rhai::{Array, Dynamic, Engine};

use crate::{
    map::{CELL, Goal, MAX_SIDE, Point, Team, Viewpoint},
    scripting::{
        query::{
            context::DecisionContext,
            perception::{MAX_LIST_LENGTH, MAX_VISIBLE_RADIUS},
        },
        sandbox::{budget::charge_search, script_context::ScriptResult},
        values::{
            convert::{cells_to_array, dynamic_to_point},
            me::Me,
        },
    },
    sim::Sighting,
};

/// The search steps that are charged for each entry that a list may have.
const STEPS_PER_ENTRY: usize = 8;

/// The search steps that are charged for a list of bots or goals.
const STEPS_PER_LIST: usize = STEPS_PER_ENTRY * MAX_LIST_LENGTH;

pub(super) fn register_functions(engine: &mut Engine) {
    engine
        .register_fn("allies", |me: &mut Me| {
            let decision = me.lock();
            list_bots(&decision, decision.bot.team)
        })
        .register_fn("opponents", |me: &mut Me| {
            let decision = me.lock();
            list_bots(&decision, decision.bot.team.opponent())
        })
        .register_fn("sightings", list_sightings)
        .register_fn("loot", |me: &mut Me| list_goals(&me.lock(), Goal::Loot))
        .register_fn("exits", |me: &mut Me| list_goals(&me.lock(), Goal::Exit))
        .register_fn("visible", |me: &mut Me| {
            let decision = me.lock();
            list_visible_cells(&decision, decision.world.viewpoint(&decision.bot))
        })
        .register_fn("visible", |me: &mut Me, observer: Sighting| {
            list_visible_cells(&me.lock(), observer.viewpoint())
        })
        .register_fn("can_see", has_line_of_sight)
        .register_fn("notices", can_detect)
        .register_fn("is_watched", is_watched);
}

fn list_bots(decision: &DecisionContext, team: Team) -> ScriptResult<Array> {
    charge_search(STEPS_PER_LIST)?;
    Ok(decision.list_nearest_bots(team).map(Dynamic::from).collect())
}

fn list_sightings(me: &mut Me) -> ScriptResult<Array> {
    let decision = me.lock();
    charge_search(STEPS_PER_LIST + decision.world.team_size(decision.bot.team.opponent()))?;
    Ok(decision.list_sightings().into_iter().map(Dynamic::from).collect())
}

fn list_goals(decision: &DecisionContext, goal: Goal) -> ScriptResult<Array> {
    charge_search(STEPS_PER_LIST + decision.world.goals().cells(goal).len())?;
    Ok(cells_to_array(decision.list_nearest_goals(goal)))
}

fn list_visible_cells(decision: &DecisionContext, viewpoint: Viewpoint) -> ScriptResult<Array> {
    let tested_cell_count = usize::from(2 * MAX_VISIBLE_RADIUS + 1).pow(2);
    charge_search(STEPS_PER_ENTRY * tested_cell_count)?;
    Ok(cells_to_array(decision.list_visible_cells(viewpoint)))
}

fn has_line_of_sight(me: &mut Me, position: Dynamic) -> ScriptResult<bool> {
    let position = dynamic_to_point(&position)?;
    let decision = me.lock();
    charge_raycast(decision.bot.position, position)?;
    Ok(decision.has_line_of_sight(position))
}

fn can_detect(me: &mut Me, position: Dynamic) -> ScriptResult<bool> {
    let position = dynamic_to_point(&position)?;
    let decision = me.lock();
    charge_raycast(decision.bot.position, position)?;
    Ok(decision.can_detect(position))
}

fn is_watched(me: &mut Me, position: Dynamic) -> ScriptResult<bool> {
    let position = dynamic_to_point(&position)?;
    charge_search(STEPS_PER_LIST)?;
    Ok(me.lock().is_watched(position))
}

/// Charges one search step for each cell between `start` and `end`, up to the longest ray on any map.
fn charge_raycast(start: Point, end: Point) -> ScriptResult<()> {
    let cell_count = (start.manhattan(end) / CELL as u32).min(2 * MAX_SIDE as u32);
    charge_search(cell_count as usize)
}
