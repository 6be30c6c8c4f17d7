//! Collision detection between the teams, tuned for large bot counts.
//!
//! The attackers are inserted into a spatial hash, and the defenders are tested against it in batches,
//! directly from the ECS table columns.

use bevy::{ecs::system::SystemParam, prelude::*};
use rayon::prelude::*;

use crate::{
    map::{
        Team,
        spatial::{FILTER_BATCH_SIZE, SpatialHash},
    },
    sim::{
        Bot, BotData, IsBot, Position, Terrain,
        bot_iteration::{BATCH_SIZE, chunk_by_team, should_parallelize},
    },
};

type PositionQuery<'w, 's> = Query<'w, 's, (&'static Team, Entity, &'static Position), IsBot>;

#[derive(SystemParam)]
pub(in crate::sim) struct OverlapQuery<'w, 's> {
    terrain: Res<'w, Terrain>,
    positions: PositionQuery<'w, 's>,
    bots: Query<'w, 's, BotData>,
    attacker_hash: Local<'s, SpatialHash>,
}

pub(super) struct Overlaps {
    /// The defenders that at least one attacker overlaps, sorted by id.
    pub(super) defenders: Vec<(Entity, Bot)>,
    /// The number of defenders that no attacker overlaps.
    pub(super) other_defender_count: usize,
}

impl OverlapQuery<'_, '_> {
    pub(super) fn find_overlapped_defenders(&mut self) -> Overlaps {
        self.attacker_hash.clear(self.terrain.size());
        for_each_team_slice(&self.positions, Team::Attacker, |_, positions| {
            self.attacker_hash.extend(positions);
        });

        let mut overlapped_entities = Vec::new();
        let mut defender_count = 0;
        for_each_team_slice(&self.positions, Team::Defender, |entities, positions| {
            collect_overlapped(&self.attacker_hash, entities, positions, &mut overlapped_entities);
            defender_count += entities.len();
        });

        let mut defenders = Vec::new();
        for entity in overlapped_entities {
            if let Ok(components) = self.bots.get(entity) {
                defenders.push((entity, Bot::of(components)));
            }
        }
        defenders.sort_by_key(|(_, defender)| defender.id);
        Overlaps { other_defender_count: defender_count - defenders.len(), defenders }
    }
}

/// Calls `visit` with the entities and positions of each contiguous run of `team` in the ECS tables.
#[inline]
fn for_each_team_slice(query: &PositionQuery, team: Team, mut visit: impl FnMut(&[Entity], &[Position])) {
    for (teams, entities, positions) in query.contiguous_iter().into_iter().flatten() {
        for (run_team, rows) in chunk_by_team(teams) {
            if run_team == team {
                visit(&entities[rows.clone()], &positions[rows]);
            }
        }
    }
}

/// Appends to `overlapped` each of `entities` whose position overlaps a position in `attacker_hash`.
#[inline]
fn collect_overlapped(
    attacker_hash: &SpatialHash,
    entities: &[Entity],
    positions: &[Position],
    overlapped: &mut Vec<Entity>,
) {
    let find_in_batch = |(batch_index, batch)| {
        let offset = batch_index * FILTER_BATCH_SIZE;
        attacker_hash.find_overlapping_indices(batch).map(move |index| entities[offset + index])
    };
    if should_parallelize(entities.len()) {
        let batches =
            positions.par_chunks(FILTER_BATCH_SIZE).enumerate().with_min_len(BATCH_SIZE / FILTER_BATCH_SIZE);
        overlapped.par_extend(batches.flat_map_iter(find_in_batch));
    } else {
        for batch in positions.chunks(FILTER_BATCH_SIZE).enumerate() {
            for entity in find_in_batch(batch) {
                overlapped.push(entity);
            }
        }
    }
}
