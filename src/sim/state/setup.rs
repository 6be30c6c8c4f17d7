//! Starts a match from a [`Setup`], and applies a changed `Setup` to a running match.

use std::sync::Arc;

use bevy::prelude::*;

use super::nearest_floor::NearestFloorFinder;
use crate::{
    map::{Goals, Map, Team},
    pathfinding::DangerModel,
    sim::{
        ActiveStrategies, Bot, BotData, BotId, DangerMap, GoalsLeft, IsBot, MatchStatus, Metrics,
        OptionalComponentTable, OptionalComponents, ParameterValues, Perception, Position, Registry, Roster,
        Terrain,
        bot_id::{BotEntities, find_bot_entity},
    },
};

/// A scenario that is ready to play, with its bots placed and its strategy names resolved.
/// [`Scenario::setup`](crate::scenario::Scenario::setup) creates it.
#[derive(Clone)]
pub struct Setup {
    pub(crate) map: Arc<Map>,
    /// In row-major order, with attackers first within a cell. Each bot's id is its index.
    pub(crate) bots: Arc<[Bot]>,
    pub(crate) optional_components: OptionalComponentTable,
    pub(crate) goals: Goals,
    pub(crate) registry: Registry,
    pub(crate) parameters: [ParameterValues; 2],
    pub(crate) danger: DangerModel,
    pub(crate) seed: u64,
    pub(crate) tick_limit: u64,
}

/// The bots of the current [`Setup`] at their start positions, with the ids that they have in the match.
#[derive(Resource, Clone, Default, Deref)]
pub(crate) struct StartingBots {
    #[deref]
    pub(super) bots: Arc<[Bot]>,
    optional_components: OptionalComponentTable,
}

/// Lists the living bots of `world`.
pub(super) fn build_roster(world: &World) -> Roster {
    let mut roster = Roster::default();
    if let Some(mut query) = world.try_query_filtered::<BotData, IsBot>() {
        // An `On<Add>` observer runs before a new bot has its id, so bots with unassigned ids are skipped.
        let id_count = world.resource::<BotEntities>().len();
        let bots = query.iter(world).map(Bot::of).filter(|bot| bot.id.index() < id_count);
        let metrics = world.resource::<Metrics>();
        roster.replace_bots(bots, &metrics.caught_this_tick);
        roster.set_just_escaped(&metrics.escaped_this_tick);
    }
    roster
}

pub(super) fn start_match(world: &mut World, setup: Setup) {
    despawn_bots(world, |_| true);
    world.insert_resource(MatchStatus { seed: setup.seed, ..default() });
    world.insert_resource(BotEntities::default());
    world.insert_resource(StartingBots::default());
    world.insert_resource(ActiveStrategies::default());
    world.insert_resource(Metrics::default());
    world.insert_resource(GoalsLeft::default());
    world.insert_resource(Perception::default());
    revise_match(world, setup);
}

pub(super) fn revise_match(world: &mut World, setup: Setup) {
    world.get_resource_or_init::<DangerMap>().reset(setup.danger);
    world.insert_resource(setup.registry);
    world.resource_mut::<ActiveStrategies>().set_parameters(setup.parameters);
    set_map(world, &setup.map);
    world.resource_mut::<GoalsLeft>().replace_goals(&setup.goals, &setup.map);
    update_bots(world, &setup.bots, &setup.optional_components);

    let has_defender = world.query_filtered::<&Team, IsBot>().iter(world).any(|&team| team == Team::Defender);
    let removed_defender_count = world.resource::<Metrics>().removed_defender_count();
    let mut status = world.resource_mut::<MatchStatus>();
    status.tick_limit = setup.tick_limit;
    status.failure = None;
    status.are_all_defenders_removed = !has_defender && removed_defender_count > 0;
    status.has_optional_rules |= !setup.goals.is_empty();
}

pub(super) fn set_map(world: &mut World, map: &Arc<Map>) {
    // Strategies detect a map change by pointer and discard their plans, so an equal map keeps its pointer.
    if world.get_resource::<Terrain>().is_none_or(|terrain| **terrain != *map) {
        world.insert_resource(Terrain::new(map));
    }
    world.resource_mut::<Metrics>().resize_visit_grids(map.size());

    let mut goals = world.resource_mut::<GoalsLeft>();
    let starting_goals = goals.at_start().clone();
    goals.replace_goals(&starting_goals, map);

    let mut floor_finder = NearestFloorFinder::new(map);
    for mut position in world.query_filtered::<&mut Position, IsBot>().iter_mut(world) {
        if !map.fits(position.0)
            && let Some(floor_cell) = floor_finder.find_floor(position.cell())
        {
            position.0 = floor_cell.centre();
        }
    }
}

/// Makes the match's bots correspond to `setup_bots`. A bot with the same start position and team as
/// before is kept, even if it has moved or been caught. All other bots are spawned or despawned.
fn update_bots(world: &mut World, setup_bots: &Arc<[Bot]>, setup_components: &OptionalComponentTable) {
    let previous = world.resource::<StartingBots>().clone();
    let first_new_id = BotId(world.resource::<BotEntities>().len() as u32);

    let mut bots = setup_bots.to_vec();
    let removed_ids = match_previous_bots(world, &mut bots, &previous.bots, first_new_id);
    // Under limited sight, ids in row-major order would reveal how many unseen opponents start above a bot.
    if setup_components.rows().iter().any(|(.., components)| components.sight.is_some()) {
        renumber_new_bots_by_team(&mut bots, first_new_id);
    }
    for id in removed_ids {
        if let Some(entity) = find_bot_entity(world, id) {
            world.despawn(entity);
        }
    }
    spawn_new_bots(world, &bots, first_new_id);

    let renumbered_components = setup_components
        .rows()
        .iter()
        .map(|(setup_id, team, components)| (bots[setup_id.index()].id, *team, components.clone()))
        .collect();
    let optional_components =
        update_optional_components(world, previous.optional_components, renumbered_components);

    // Reuse an equal list, so that snapshots share one allocation.
    let bots = if previous.bots[..] == bots[..] {
        previous.bots
    } else if setup_bots[..] == bots[..] {
        setup_bots.clone()
    } else {
        bots.into()
    };
    world.insert_resource(StartingBots { bots, optional_components });
}

/// Merges two lists that are sorted by start position and team. Each of `bots` gets the id of its match
/// in `previous_bots`, or else a new id from `first_new_id` on. Returns the ids of the unmatched `previous_bots`.
fn match_previous_bots(
    world: &mut World,
    bots: &mut [Bot],
    previous_bots: &[Bot],
    first_new_id: BotId,
) -> Vec<BotId> {
    let sort_key = |bot: &Bot| (bot.position.y, bot.position.x, bot.team);
    let mut previous_bots = previous_bots.iter().peekable();
    let mut removed_ids = Vec::new();
    let mut next_id = first_new_id;
    for bot in bots {
        while let Some(removed_bot) = previous_bots.next_if(|previous| sort_key(previous) < sort_key(bot)) {
            removed_ids.push(removed_bot.id);
        }
        if let Some(previous_bot) = previous_bots.next_if(|previous| sort_key(previous) == sort_key(bot)) {
            bot.id = previous_bot.id;
            update_kept_bot(world, previous_bot, bot);
        } else {
            bot.id = next_id;
            next_id.0 += 1;
        }
    }
    removed_ids.extend(previous_bots.map(|removed_bot| removed_bot.id));
    removed_ids
}

/// Updates the bot's `AiKind` and `Speed` components, each only if it differs between `previous` and `current`.
fn update_kept_bot(world: &mut World, previous: &Bot, current: &Bot) {
    if current == previous {
        return;
    }
    let Some(entity) = find_bot_entity(world, current.id) else {
        return;
    };
    let mut entity = world.entity_mut(entity);
    if current.kind != previous.kind {
        entity.insert(current.kind);
    }
    if current.speed != previous.speed {
        entity.insert(current.speed);
    }
}

/// Reassigns the ids from `first_new_id` on, so that the new attackers precede the new defenders.
fn renumber_new_bots_by_team(bots: &mut [Bot], first_new_id: BotId) {
    let mut new_bots: Vec<_> = bots.iter_mut().filter(|bot| bot.id >= first_new_id).collect();
    new_bots.sort_by_key(|bot| bot.team);
    for (bot, id) in new_bots.into_iter().zip(first_new_id.0..) {
        bot.id = BotId(id);
    }
}

/// Spawns those of `bots` whose id is at least `first_new_id`.
fn spawn_new_bots(world: &mut World, bots: &[Bot], first_new_id: BotId) {
    let mut new_bots: Vec<_> = bots.iter().filter(|bot| bot.id >= first_new_id).collect();
    let metrics = world.resource_mut::<Metrics>().into_inner();
    for bot in &new_bots {
        metrics.record_visit(bot.team, bot.position.cell());
    }
    world.resource_mut::<BotEntities>().resize(first_new_id.index() + new_bots.len(), Entity::PLACEHOLDER);
    // Teammates in adjacent table rows give `chunk_by_team` long runs.
    new_bots.sort_by_key(|bot| bot.team);
    world.spawn_batch(new_bots.into_iter().map(|bot| bot.to_bundle()));
}

/// Applies the differences between `previous` and `current` to the living bots. Returns `current`, or
/// `previous` if the two are equal, so that snapshots share one allocation.
fn update_optional_components(
    world: &mut World,
    previous: OptionalComponentTable,
    current: OptionalComponentTable,
) -> OptionalComponentTable {
    if current == previous {
        return previous;
    }
    let removed_rows = previous
        .rows()
        .iter()
        .filter(|&&(id, team, _)| *current.get(id, team) == OptionalComponents::default());
    for &(id, team, _) in current.rows().iter().chain(removed_rows) {
        if let Some(entity) = find_bot_entity(world, id) {
            current.get(id, team).apply_changes(previous.get(id, team), &mut world.entity_mut(entity));
        }
    }
    current
}

/// Despawns each bot whose id satisfies `should_despawn`. An entity with such an id that lacks another
/// bot component is kept, and loses only its [`BotId`].
pub(super) fn despawn_bots(world: &mut World, should_despawn: impl Fn(BotId) -> bool) {
    let mut entities = Vec::new();
    for (entity, &id) in world.query::<(Entity, &BotId)>().iter(world) {
        if should_despawn(id) {
            entities.push(entity);
        }
    }

    let mut bots = world.query_filtered::<(), IsBot>();
    for entity in entities {
        if bots.get(world, entity).is_ok() {
            world.despawn(entity);
        } else if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.remove::<BotId>();
        }
    }
}
