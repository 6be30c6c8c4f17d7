//! Keyboard control. The arrow keys overwrite the `MoveIntent` of each team's player bot with the lowest id.

use bevy::prelude::*;

use crate::{
    map::{Direction, Map, Team},
    sim::{
        AiKind, Bot, BotData, BotId, Explanation, Intent, MoveIntent, Registry, Simulation, Terrain, Tick,
        TickSet,
    },
};

/// The direction of the last key press. `None` means that the player pressed the key to stand still.
#[derive(Component, Reflect, Clone, Copy, PartialEq, Eq)]
struct PlayerInput(Intent);

/// The move that results from a [`PlayerInput`], with its explanation for the inspector.
struct SteeringDecision {
    intent: Intent,
    reason: &'static str,
}

/// Adds the steering system to the tick schedule of `world`, and includes the input in snapshots.
pub fn register_player_input(world: &mut World) {
    let system = steer_players.in_set(TickSet::Steer).run_if(any_with_component::<PlayerInput>);
    world.get_resource_or_init::<Schedules>().add_systems(Tick, system);
    world.save_in_snapshots::<PlayerInput>();
}

/// The kind of the strategy that the keyboard controls, if `registry` has such a strategy.
pub fn find_player_kind(registry: &Registry) -> Option<AiKind> {
    let entry = registry.entries().find(|entry| entry.needs_keyboard)?;
    registry.named(&entry.name)
}

/// Whether [`set_input`] with `intent` would modify any bot.
pub fn would_change_input(world: &mut World, intent: Intent) -> bool {
    !find_players_with_different_input(world, intent).is_empty()
}

/// Sets the input of every player bot to `intent`.
pub fn set_input(world: &mut World, intent: Intent) {
    let players = find_players_with_different_input(world, intent);
    world.insert_batch(players.into_iter().map(|entity| (entity, PlayerInput(intent))));
}

fn find_players_with_different_input(world: &mut World, intent: Intent) -> Vec<Entity> {
    let player_kind = find_player_kind(world.resource());
    world
        .query::<(Entity, &AiKind, Option<&PlayerInput>)>()
        .iter(world)
        .filter(|&(_, &kind, input)| Some(kind) == player_kind && input != Some(&PlayerInput(intent)))
        .map(|(entity, ..)| entity)
        .collect()
}

fn steer_players(
    terrain: Res<Terrain>,
    registry: Res<Registry>,
    mut bots: Query<(BotData, Option<&PlayerInput>, &mut MoveIntent)>,
) {
    for team in Team::BOTH {
        let candidates = bots.iter_mut().map(|(bot, input, intent)| (Bot::of(bot), (input, intent)));
        if let Some((bot, (Some(input), mut intent))) = find_controlled_bot(candidates, team, &registry) {
            intent.0 = resolve_input(&bot, input.0, &terrain).intent;
        }
    }
}

/// The player bot of `team` with the lowest id, and the data that `candidates` pairs with that bot.
fn find_controlled_bot<T>(
    candidates: impl Iterator<Item = (Bot, T)>,
    team: Team,
    registry: &Registry,
) -> Option<(Bot, T)> {
    let player_kind = find_player_kind(registry);
    candidates
        .filter(|(bot, _)| bot.team == team && Some(bot.kind) == player_kind)
        .min_by_key(|(bot, _)| bot.id)
}

/// Explains the next move of the bot `id`. Returns `None` unless the keyboard is steering that bot.
pub fn explain_steering(world: &World, id: BotId) -> Option<Explanation> {
    let mut bots = world.try_query::<(BotData, Option<&PlayerInput>)>()?;
    let (bot, input) = Team::BOTH.into_iter().find_map(|team| {
        let candidates = bots.iter(world).map(|(bot, input)| (Bot::of(bot), input));
        find_controlled_bot(candidates, team, world.resource()).filter(|(bot, _)| bot.id == id)
    })?;
    let &PlayerInput(requested) = input?;

    let terrain = world.resource::<Terrain>();
    let decision = resolve_input(&bot, requested, terrain);
    let open_directions = terrain.open(bot.position);
    let scores = Direction::ALL.map(|direction| {
        let score = if Some(direction) == requested { 1.0 } else { 0.0 };
        open_directions.contains(direction).then_some(score)
    });
    Some(Explanation {
        intent: decision.intent,
        reason: decision.reason.to_owned(),
        score_label: "wanted".to_owned(),
        scores,
        ..default()
    })
}

/// Input buffering and corner correction: a blocked `requested` turn is taken as soon as it is possible.
fn resolve_input(bot: &Bot, requested: Intent, map: &Map) -> SteeringDecision {
    let Some(requested) = requested else {
        return SteeringDecision { intent: None, reason: "You told it to stand still." };
    };
    let open_directions = map.open(bot.position);
    if open_directions.contains(requested) {
        return SteeringDecision {
            intent: Some(requested),
            reason: "It goes the way that you last pressed.",
        };
    }

    // The cell has an opening in the requested direction, but the bot is not aligned with the opening.
    let cell = bot.position.cell();
    if map.exits(cell).contains(requested) {
        let corrections = map.straight_toward(bot.position, cell) & requested.sides();
        return SteeringDecision {
            intent: corrections.iter().next(),
            reason: "It lines up with the doorway that you asked for.",
        };
    }

    let can_continue = open_directions.contains(bot.heading) && bot.heading != requested.reverse();
    SteeringDecision {
        intent: can_continue.then_some(bot.heading),
        reason: "The way that you pressed is shut. It carries on, and will turn when it can.",
    }
}
