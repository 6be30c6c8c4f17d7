//! Goals: defenders take the loot, and then escape through an exit.

use bevy::prelude::*;
use tracing::debug_span;

use crate::{
    map::{Goal, Goals, Map, Point, Team},
    sim::{Bot, BotData, BotId, IsBot, MatchStatus, Metrics, Position},
};

/// The exits, and the loot that has not been taken.
#[derive(Resource, Clone, Default, Deref)]
pub struct GoalsLeft {
    #[deref]
    remaining: Goals,
    at_start: Goals,
}

impl GoalsLeft {
    /// The goals including the loot that has been taken.
    pub fn at_start(&self) -> &Goals {
        &self.at_start
    }

    /// Replaces the goals by those of `goals` that are on the floor of `map`. Taken loot stays taken.
    pub(in crate::sim) fn replace_goals(&mut self, goals: &Goals, map: &Map) {
        let goals = goals.filter(|cell| map.is_floor(cell));
        let is_taken = |cell| self.remaining.at(cell).is_none() && self.at_start.at(cell) == goals.at(cell);
        self.remaining = goals.filter(|cell| !is_taken(cell));
        self.at_start = goals;
    }
}

/// Triggered for each defender that escapes, immediately before its entity is despawned.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct Escaped {
    /// The defender's entity.
    pub entity: Entity,
    /// The defender's id.
    pub bot: BotId,
    /// The position from which the defender escaped.
    pub position: Point,
}

/// Each defender takes the loot in the cell that contains its centre.
pub(in crate::sim) fn take_loot(
    bots: Query<(&Team, &Position), IsBot>,
    mut goals: ResMut<GoalsLeft>,
    mut metrics: ResMut<Metrics>,
) {
    let _span = debug_span!("take_loot").entered();
    let mut taken_loot = Vec::new();
    for (&team, position) in &bots {
        if team == Team::Defender && goals.at(position.cell()) == Some(Goal::Loot) {
            taken_loot.push((position.cell(), Goal::Loot));
        }
    }
    if taken_loot.is_empty() {
        return;
    }

    // `Goals` holds each cell once, so two defenders in one cell take one item.
    let taken_loot = Goals::from_iter(taken_loot);
    goals.remaining = goals.filter(|cell| taken_loot.at(cell).is_none());
    metrics.loot += taken_loot.loot().len();
}

/// Once no loot is left, triggers [`Escaped`] for each defender in an exit, and despawns the defender.
/// On a map with loot and no exits, every defender escapes.
pub(in crate::sim) fn remove_escaped_defenders(
    bots: Query<(Entity, BotData), IsBot>,
    goals: Res<GoalsLeft>,
    mut status: ResMut<MatchStatus>,
    mut metrics: ResMut<Metrics>,
    mut commands: Commands,
) {
    let _span = debug_span!("remove_escaped_defenders").entered();
    if goals.at_start.is_empty() || !goals.loot().is_empty() {
        return;
    }

    let mut escaping_defenders = Vec::new();
    let mut remaining_defender_count = 0;
    for (entity, components) in &bots {
        let bot = Bot::of(components);
        if bot.team != Team::Defender {
            continue;
        }
        if goals.exits().is_empty() || goals.at(bot.position.cell()) == Some(Goal::Exit) {
            escaping_defenders.push((entity, bot));
        } else {
            remaining_defender_count += 1;
        }
    }

    escaping_defenders.sort_by_key(|(_, defender)| defender.id);
    for &(entity, defender) in &escaping_defenders {
        if !status.is_replaying {
            commands.trigger(Escaped { entity, bot: defender.id, position: defender.position });
        }
        commands.entity(entity).try_despawn();
        metrics.escaped_this_tick.push(defender);
        metrics.escaped += 1;
        metrics.first_escape_tick.get_or_insert(status.tick);
    }

    status.has_any_escaped = metrics.escaped > 0;
    if !escaping_defenders.is_empty() && remaining_defender_count == 0 {
        status.are_all_defenders_removed = true;
    }
}
