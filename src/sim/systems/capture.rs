//! Capture: a defender that an attacker overlaps leaves the match.

use bevy::prelude::*;
use tracing::debug_span;

use super::overlaps::OverlapQuery;
use crate::{
    map::Point,
    sim::{BotId, MatchStatus, Metrics},
};

/// Triggered for each caught defender, immediately before its entity is despawned.
///
/// ```
/// use bevy::prelude::*;
/// use chaselab::prelude::*;
///
/// let mut game = Match::new(Scenario::parse("A...D")?.setup(&Registry::builtin())?);
/// game.add_observer(|caught: On<Caught>| println!("defender {} was caught", caught.bot));
/// game.play()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct Caught {
    /// The defender's entity.
    pub entity: Entity,
    /// The defender's id.
    pub bot: BotId,
    /// The position at which the defender was caught.
    pub position: Point,
}

/// Triggers [`Caught`] for each defender that an attacker overlaps, and despawns the defender.
pub(in crate::sim) fn capture_defenders(
    mut overlap_query: OverlapQuery,
    mut status: ResMut<MatchStatus>,
    mut metrics: ResMut<Metrics>,
    mut commands: Commands,
) {
    let _span = debug_span!("capture_defenders").entered();
    // This is the first system of a tick that removes defenders, so it resets both lists.
    metrics.caught_this_tick.clear();
    metrics.escaped_this_tick.clear();

    let overlaps = overlap_query.find_overlapped_defenders();
    for &(entity, defender) in &overlaps.defenders {
        if !status.is_replaying {
            commands.trigger(Caught { entity, bot: defender.id, position: defender.position });
        }
        commands.entity(entity).try_despawn();
        metrics.caught_this_tick.push(defender);
        metrics.caught += 1;
    }

    status.are_all_defenders_removed =
        overlaps.other_defender_count == 0 && metrics.removed_defender_count() > 0;
}
