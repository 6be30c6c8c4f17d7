//! The danger map: an influence map of the attackers' threat to each cell.
//!
//! The resource [`DangerMap`] caches the scores, and the system parameter [`Danger`] recomputes them from
//! the attackers' components. The formula for one attacker is [`DangerModel`], in `pathfinding`.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use bevy::{ecs::system::SystemParam, prelude::*};
use tracing::debug_span;

use crate::{
    map::{Grid, Map, Point, Team},
    pathfinding::{DangerModel, DangerScores},
    sim::{IsBot, Position, Scratch, Terrain, lazy_cache::LazyCache},
};

/// Recomputes the danger map from the attackers' positions, if it was read since the previous refresh.
/// Otherwise it only invalidates the scores, so a match that never reads danger does not compute it.
pub(in crate::sim) fn refresh_danger(mut danger: Danger) {
    let _span = debug_span!("refresh_danger").entered();
    if danger.danger_map.take_read_flag() {
        danger.update_scores();
    } else {
        danger.danger_map.invalidate();
    }
}

/// A system parameter that gives the up-to-date [`DangerMap`].
///
/// ```
/// use bevy::ecs::system::RunSystemOnce;
/// use chaselab::{prelude::*, sim::Danger};
///
/// fn read_danger_at_origin(mut danger: Danger) -> u32 {
///     danger.scores()[Cell::new(0, 0)]
/// }
///
/// let mut game = Match::new(Scenario::parse("A.......D")?.setup(&Registry::builtin())?);
/// // 160 is the danger in an attacker's own cell.
/// assert_eq!(game.run_system_once(read_danger_at_origin).unwrap(), 160);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(SystemParam)]
pub struct Danger<'w, 's> {
    danger_map: ResMut<'w, DangerMap>,
    terrain: Res<'w, Terrain>,
    bots: Query<'w, 's, (&'static Team, &'static Position), IsBot>,
}

impl Danger<'_, '_> {
    /// The danger at each cell's centre, for the attackers' current positions.
    pub fn scores(&mut self) -> &Grid<u32> {
        self.update_scores();
        self.danger_map.set_read_flag();
        self.danger_map.peek().expect("`update_scores` caches the scores")
    }

    /// Recomputes the scores, unless the walls and the attackers' positions are unchanged.
    fn update_scores(&mut self) {
        let attackers = self.bots.iter().filter(|&(&team, _)| team == Team::Attacker);
        let attacker_positions = attackers.map(|(_, position)| position.0);

        let DangerMap { model, cache } = &mut *self.danger_map;
        if let Some(scores) = cache.scores.get()
            && scores.is_up_to_date(&self.terrain, attacker_positions.clone())
        {
            return;
        }
        Arc::make_mut(cache)
            .scores
            .recompute(|scores| scores.rebuild(*model, &self.terrain, attacker_positions));
    }
}

/// The danger at each cell's centre. Reading it requests a refresh on the next tick. Cloning it is cheap.
#[derive(Resource, Clone, Default)]
pub struct DangerMap {
    pub(crate) model: DangerModel,
    cache: Arc<DangerCache>,
}

#[derive(Clone, Default)]
struct DangerCache {
    scores: LazyCache<DangerScores>,
    /// Whether the scores were read since the last refresh. `Scratch` resets the flag in a clone.
    was_read: Scratch<AtomicBool>,
}

impl DangerMap {
    pub(crate) fn new(model: DangerModel) -> Self {
        Self { model, ..default() }
    }

    /// The scores of the last refresh, or `None` if it was skipped. This does not request a refresh.
    pub fn peek(&self) -> Option<&Grid<u32>> {
        self.cache.scores.get().map(|scores| &scores.grid)
    }

    /// Invalidates the scores, and uses `model` for later refreshes.
    pub(in crate::sim) fn reset(&mut self, model: DangerModel) {
        if model == self.model {
            self.invalidate();
        } else {
            *self = Self::new(model);
        }
    }

    /// Returns the scores, and requests a refresh on the next tick. If this tick's refresh was skipped,
    /// the scores are computed here from `attacker_positions`.
    #[inline]
    pub(in crate::sim) fn get_or_compute<I: Iterator<Item = Point>>(
        &self,
        attacker_positions: impl Fn() -> I,
        map: &Arc<Map>,
    ) -> &Grid<u32> {
        self.set_read_flag();
        &self.cache.scores.get_or_compute(|scores| scores.rebuild(self.model, map, attacker_positions())).grid
    }

    #[inline]
    fn set_read_flag(&self) {
        // Load before storing, so that parallel readers do not contend for the flag's cache line.
        if !self.cache.was_read.load(Relaxed) {
            self.cache.was_read.store(true, Relaxed);
        }
    }

    fn take_read_flag(&mut self) -> bool {
        let was_read = self.cache.was_read.load(Relaxed);
        self.cache.was_read.store(false, Relaxed);
        was_read
    }

    fn invalidate(&mut self) {
        if self.cache.scores.get().is_some() {
            Arc::make_mut(&mut self.cache).scores.invalidate();
        }
    }
}
