//! Decisions: each bot's strategy chooses the bot's next move.

use bevy::{ecs::system::SystemParam, prelude::*};
use tracing::debug_span;

use crate::{
    platform::CancellationToken,
    sim::{
        ActiveStrategies, Bot, BotData, BotId, DangerMap, GoalsLeft, IsBot, MatchStatus, Metrics, MoveIntent,
        Perception, Registry, Roster, Terrain, WorldView, bot_iteration::for_each_bot,
    },
};

/// Runs the strategy that each bot's `AiKind` names, and writes the result to the bot's [`MoveIntent`].
/// If a strategy fails, the match fails and no intent is written.
pub(in crate::sim) fn decide_moves(
    mut view_source: WorldViewSource,
    registry: Res<Registry>,
    mut strategies: ResMut<ActiveStrategies>,
    mut status: ResMut<MatchStatus>,
    mut intents: Query<(&BotId, &mut MoveIntent), IsBot>,
) {
    let _span = debug_span!("decide_moves").entered();
    if status.failure.is_some() {
        return;
    }

    let view = view_source.build_view(&status);
    match strategies.decide_tick(&view, &registry) {
        Ok(decisions) => for_each_bot(&mut intents, |(&id, mut intent)| {
            intent.0 = decisions[view.bots().get_index(id)];
        }),
        Err(failure) => status.failure = Some(failure),
    }
}

/// The components and resources from which the strategies' read-only [`WorldView`] is built.
#[derive(SystemParam)]
pub(in crate::sim) struct WorldViewSource<'w, 's> {
    bots: Query<'w, 's, BotData, IsBot>,
    terrain: Res<'w, Terrain>,
    danger: Res<'w, DangerMap>,
    goals: Res<'w, GoalsLeft>,
    perception: Res<'w, Perception>,
    metrics: Res<'w, Metrics>,
    cancellation: Option<Res<'w, CancellationToken>>,
    /// Kept between ticks to reuse its allocations.
    roster: Local<'s, Roster>,
}

impl WorldViewSource<'_, '_> {
    fn build_view(&mut self, status: &MatchStatus) -> WorldView {
        self.roster.replace_bots(self.bots.iter().map(Bot::of), &self.metrics.caught_this_tick);
        let mut view = WorldView::new(
            &self.terrain,
            self.roster.clone(),
            self.danger.clone(),
            &self.goals,
            &self.perception,
            status,
        );
        view.cancellation = self.cancellation.as_deref().cloned();
        view
    }
}
