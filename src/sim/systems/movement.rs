//! Movement and wall collision.

use bevy::{ecs::query::QueryData, prelude::*};
use tracing::debug_span;

use crate::{
    map::{Direction, Map, Point, Speed, Team},
    sim::{
        BotId, Carry, Failure, IsBot, LastStep, MatchStatus, Metrics, MoveIntent, Position, Terrain,
        bot_iteration::{for_each_bot, par_for_each_bot},
    },
};

/// The components that movement reads and writes.
#[derive(QueryData)]
#[query_data(mutable)]
pub(in crate::sim) struct MovingBot {
    intent: &'static MoveIntent,
    speed: &'static Speed,
    carry: &'static mut Carry,
    position: &'static mut Position,
    heading: &'static mut Direction,
    last_step: &'static mut LastStep,
}

/// Each bot turns to the direction of its [`MoveIntent`], and moves unless a wall blocks it.
pub(in crate::sim) fn move_bots(terrain: Res<Terrain>, mut bots: Query<MovingBot, IsBot>) {
    let _span = debug_span!("move_bots").entered();
    let map: &Map = &terrain;
    par_for_each_bot(
        &mut bots,
        #[inline(always)]
        |bot| move_bot(bot, map),
    );
}

#[inline(always)]
fn move_bot(mut bot: MovingBotItem, map: &Map) {
    let from = bot.position.0;
    if from != bot.last_step.to {
        // Another system moved the bot after `check_placed_bots`. It waits for the next check.
        *bot.last_step = LastStep::default();
        return;
    }
    let Some(direction) = bot.intent.0 else {
        *bot.last_step = LastStep::new_stationary(from);
        return;
    };

    let is_blocked = !map.open(from).contains(direction);
    let (to, entered_cell) = if is_blocked {
        (from, false)
    } else {
        // No system reacts to `Carry`, so its change tick need not be written on every move.
        from.advance(direction, *bot.speed, &mut bot.carry.bypass_change_detection().0)
    };

    *bot.last_step = LastStep {
        from,
        to,
        turned: direction != *bot.heading,
        reversed: direction == bot.heading.reverse(),
        bumped: is_blocked,
        entered_cell,
    };
    bot.position.0 = to;
    *bot.heading = direction;
}

/// Validates the position of each bot that other code has spawned or moved since its last step.
/// A bot that overlaps a wall fails the match.
pub(in crate::sim) fn check_placed_bots(
    terrain: Res<Terrain>,
    mut status: ResMut<MatchStatus>,
    mut metrics: ResMut<Metrics>,
    mut bots: Query<(&BotId, &Team, &Position, &mut LastStep), IsBot>,
) {
    let _span = debug_span!("check_placed_bots").entered();
    let mut misplaced_bots = Vec::new();
    for_each_bot(&mut bots, |(&id, &team, position, mut last_step)| {
        if position.0 == last_step.to {
            return;
        }
        if terrain.fits(position.0) {
            metrics.record_visit(team, position.cell());
            *last_step = LastStep::new_stationary(position.0);
        } else {
            misplaced_bots.push((id, team, position.0));
        }
    });

    // Clears the failure of an earlier tick, so that a repaired match continues.
    status.failure = None;
    if let Some((id, team, position)) = misplaced_bots.into_iter().min_by_key(|&(id, ..)| id) {
        let message = format!("{team} {id} {}", describe_invalid_position(position, &terrain));
        status.failure = Some(Failure { team, strategy: None, tick: status.tick + 1, message });
    }
}

fn describe_invalid_position(position: Point, map: &Map) -> String {
    let cell = position.cell();
    let problem = if map.size().contains(cell) { "overlaps a wall" } else { "is outside the map" };
    format!("{problem}, at point ({}, {}) in cell {cell}", position.x, position.y)
}
