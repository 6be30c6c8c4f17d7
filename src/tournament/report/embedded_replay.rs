//! Records the replays that the pages embed.

use std::sync::Arc;

use maud::Html;

use crate::{
    export::Replay,
    platform::CancellationToken,
    scenario::Scenario,
    sim::{ActiveStrategies, CallObserver, Match, Registry, Simulation},
    solver::Solution,
};

/// An embedded replay is truncated after this number of bot moves, summed over all bots.
const MAX_REPLAY_MOVE_COUNT: usize = 300_000;

/// A match to simulate again for a page.
#[derive(Clone, Copy)]
pub(crate) struct ReplayRequest<'a> {
    pub(crate) scenario: &'a Scenario,
    pub(crate) registry: &'a Registry,
    pub(crate) title: &'a str,
    /// The solution with which the replay marks mistakes.
    pub(crate) solution: Option<&'a Arc<Solution>>,
}

/// A function that has the result of [`ReplayRequest::record`], and may compute it in another process.
pub(crate) type ReplayRecorder<'a> = dyn Fn(ReplayRequest) -> Option<Html> + Sync + 'a;

impl ReplayRequest<'_> {
    /// Simulates the match in this process, and returns the replay's player element. Returns `None` if
    /// the match cannot be set up or recorded, or if it is cancelled.
    pub(crate) fn record(
        self,
        cancellation: &CancellationToken,
        observer: Option<Arc<dyn CallObserver>>,
    ) -> Option<Html> {
        let mut game = Match::new(self.scenario.setup(self.registry).ok()?);
        game.insert_resource(cancellation.clone());
        game.resource_mut::<ActiveStrategies>().observer = observer;
        let mut replay = Replay::starting_from(&game, self.title)
            .ok()?
            .with_max_move_count(MAX_REPLAY_MOVE_COUNT)
            .with_solution(self.solution.cloned());
        while game.outcome().is_none() && !replay.is_full() && !cancellation.is_cancelled() {
            game.play_tick();
            replay.record(&game);
        }
        if cancellation.is_cancelled() { None } else { Some(replay.render_player()) }
    }
}
