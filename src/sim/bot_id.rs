//! Assigns each bot a unique id when it is spawned.

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

/// A bot's id, assigned in spawn order. The rules break ties by id, never by entity or query order.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[component(immutable, on_insert = assign_unique_id)]
#[reflect(Component)]
pub struct BotId(pub u32);

impl BotId {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl std::fmt::Display for BotId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

/// For each assigned id, the last entity that had the id. That entity may have been despawned since.
#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct BotEntities(Vec<Entity>);

/// The entity of the bot `id`, if the bot is alive.
pub(super) fn find_bot_entity(world: &World, id: BotId) -> Option<Entity> {
    let entity = *world.resource::<BotEntities>().get(id.index())?;
    (world.get(entity) == Some(&id)).then_some(entity)
}

/// Replaces an inserted id by the next unassigned id. The exception is an id that was assigned
/// earlier and has no living owner, which lets a snapshot respawn a bot with its original id.
fn assign_unique_id(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if !world.contains_resource::<BotEntities>() {
        return;
    }
    let Some(&id) = world.get::<BotId>(entity) else {
        return;
    };

    let is_available = find_bot_entity(&world, id).is_none_or(|owner| owner == entity);
    let mut entities = world.resource_mut::<BotEntities>();
    if is_available && id.index() < entities.len() {
        entities[id.index()] = entity;
    } else {
        let next_id = BotId(entities.len() as u32);
        entities.push(entity);
        world.commands().entity(entity).try_insert(next_id);
    }
}
