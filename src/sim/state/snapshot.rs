//! A copy of the whole match between two ticks.

use std::sync::Arc;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use super::setup::{StartingBots, despawn_bots};
use crate::sim::{
    ActiveStrategies, Alertness, BotId, DangerMap, Explanation, IsBot, Metrics, Registry, WorldState,
    WorldView,
    bot_id::{BotEntities, find_bot_entity},
};

/// The bytes per cell of both teams' visit counts.
const VISIT_BYTES_PER_CELL: usize = 2;

/// The bytes per cell of a map's tiles, regions and safe loops.
const MAP_BYTES_PER_CELL: usize = 7;

/// The whole state of a match. It can be restored later, or inspected on another thread.
#[derive(Clone)]
pub struct Snapshot {
    state: WorldState,
    /// One for each type in [`SavedComponents`].
    component_columns: Vec<Arc<dyn ComponentColumn>>,
    id_count: usize,
    starting_bots: StartingBots,
    registry: Registry,
    strategies: ActiveStrategies,
    metrics: Metrics,
}

impl Snapshot {
    pub(super) fn from_world(world: &World) -> Self {
        let copy_functions = &world.resource::<SavedComponents>().copy_functions;
        Self {
            state: WorldState::from_world(world),
            component_columns: copy_functions.iter().map(|copy_column| copy_column(world)).collect(),
            id_count: world.resource::<BotEntities>().len(),
            starting_bots: world.resource::<StartingBots>().clone(),
            registry: world.resource::<Registry>().clone(),
            strategies: world.resource::<ActiveStrategies>().clone(),
            metrics: world.resource::<Metrics>().clone(),
        }
    }

    /// Overwrites the match in `world`. A bot that is alive in both `world` and the snapshot keeps its entity.
    pub(super) fn restore(&self, world: &mut World) {
        // Restore the id counter first, because a despawn observer may spawn a bot.
        world.resource_mut::<BotEntities>().resize(self.id_count, Entity::PLACEHOLDER);
        despawn_bots(world, |id| self.state.bots.get(id).is_none());
        for bot in self.state.bots.all() {
            if let Some(entity) = find_bot_entity(world, bot.id) {
                world.entity_mut(entity).insert(bot.to_bundle()).remove::<Disabled>();
            } else {
                world.spawn(bot.to_bundle());
            }
        }
        for column in &self.component_columns {
            column.restore(world);
        }

        world.insert_resource(self.starting_bots.clone());
        world.insert_resource(self.state.terrain.clone());
        world.resource_mut::<DangerMap>().reset(self.state.danger_model);
        world.insert_resource(self.state.goals.clone());
        world.insert_resource(self.state.perception.clone());
        world.insert_resource(self.registry.clone());
        world.insert_resource(self.strategies.clone());
        world.insert_resource(self.metrics.clone());
        world.insert_resource(self.state.status.clone());
    }

    /// The number of ticks that had been played.
    pub fn tick(&self) -> u64 {
        self.state.status.tick
    }

    /// The unrestricted view on which the next tick's decisions are based. Each strategy receives only
    /// [its team's part](WorldView::of_team).
    pub fn view(&self) -> WorldView {
        self.state.to_view()
    }

    /// The metrics up to the snapshot's tick.
    pub fn metrics(&self) -> &Metrics {
        &self.metrics
    }

    /// The next decision of `bot` with its explanation, or `None` if the bot is not alive.
    pub fn explain(&self, bot: BotId) -> Option<Explanation> {
        let id_ranges = [Some(bot..=bot), Some(bot..=bot)];
        let (_, explanation) =
            self.strategies.explain_decisions(id_ranges, &self.view(), &self.registry, true).pop()?;
        Some(explanation)
    }

    /// The alert state of `bot` on the last tick, if its strategy reports alert states.
    pub fn alertness(&self, bot: BotId) -> Option<Alertness> {
        self.strategies.get_alertness(bot)
    }

    /// The approximate size in bytes, excluding the allocations that are shared with `previous`.
    pub fn estimate_unshared_bytes(&self, previous: Option<&Self>) -> usize {
        let cell_count = self.state.terrain.size().area();
        let mut byte_count = size_of::<Self>()
            + cell_count * VISIT_BYTES_PER_CELL
            + self.state.bots.heap_bytes()
            + self.component_columns.iter().map(|column| column.heap_bytes()).sum::<usize>()
            + self.state.team_members.as_deref().map_or(0, size_of_val)
            + size_of_val(self.state.goals.loot())
            + self.state.perception.heap_bytes()
            + self.strategies.estimate_bytes();

        if previous.is_none_or(|previous| !Arc::ptr_eq(&previous.state.terrain, &self.state.terrain)) {
            byte_count += cell_count * MAP_BYTES_PER_CELL;
        }
        if previous
            .is_none_or(|previous| !Arc::ptr_eq(&previous.starting_bots.bots, &self.starting_bots.bots))
        {
            byte_count += size_of_val(&*self.starting_bots.bots);
        }
        byte_count
    }
}

/// The component types that snapshots store in addition to the fields of [`Bot`](crate::sim::Bot).
#[derive(Resource, Default)]
pub(super) struct SavedComponents {
    copy_functions: Vec<fn(&World) -> Arc<dyn ComponentColumn>>,
}

impl SavedComponents {
    pub(super) fn register<C: Component + Clone>(&mut self) {
        self.copy_functions.push(copy_column::<C>);
    }
}

fn copy_column<C: Component + Clone>(world: &World) -> Arc<dyn ComponentColumn> {
    let column: Vec<(BotId, C)> = match world.try_query_filtered::<(&BotId, &C), IsBot>() {
        Some(mut query) => query.iter(world).map(|(&id, component)| (id, component.clone())).collect(),
        None => Vec::new(),
    };
    Arc::new(column)
}

/// The type-erased values of one component type, for every bot that has the component.
trait ComponentColumn: Send + Sync {
    /// Inserts the stored values, and removes the component from every other bot.
    fn restore(&self, world: &mut World);

    fn heap_bytes(&self) -> usize;
}

impl<C: Component + Clone> ComponentColumn for Vec<(BotId, C)> {
    fn restore(&self, world: &mut World) {
        let mut is_stored_by_id = vec![false; world.resource::<BotEntities>().len()];
        for (id, _) in self {
            is_stored_by_id[id.index()] = true;
        }

        let mut unstored_entities = Vec::new();
        for (entity, id) in world.query_filtered::<(Entity, &BotId), With<C>>().iter(world) {
            if is_stored_by_id.get(id.index()) == Some(&false) {
                unstored_entities.push(entity);
            }
        }
        for entity in unstored_entities {
            world.entity_mut(entity).remove::<C>();
        }

        let mut insertions = Vec::with_capacity(self.len());
        for (id, component) in self {
            if let Some(entity) = find_bot_entity(world, *id) {
                insertions.push((entity, component.clone()));
            }
        }
        world.insert_batch(insertions);
    }

    fn heap_bytes(&self) -> usize {
        size_of_val(&self[..])
    }
}
