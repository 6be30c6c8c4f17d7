//! Plays one match at a time.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    platform::CancellationToken,
    scenario::Scenario,
    sim::{ActiveStrategies, CallObserver, Failure, Match, Registry, Simulation, Summary},
    tournament::heat_recorder::{HeatRecorder, MatchHeat},
};

/// What playing one match produced.
#[derive(Serialize, Deserialize)]
pub(crate) struct MatchRecord {
    pub(crate) result: Result<Summary, Failure>,
    /// `None` unless heat maps were requested and the match was played to its end or to an error.
    pub(crate) heat: Option<MatchHeat>,
    /// Whether a strategy crashed or stalled the process that played the match.
    pub(crate) is_aborted: bool,
}

impl MatchRecord {
    pub(crate) fn from_failure(failure: Failure) -> Self {
        Self { result: Err(failure), heat: None, is_aborted: false }
    }
}

/// Plays matches for one thread of a tournament.
pub(crate) trait MatchExecutor {
    /// Plays `scenario`, whose placements and strategies are valid for `registry`. Returns `None` if the
    /// match was cancelled before it had an outcome.
    fn play_match(
        &mut self,
        scenario: &Scenario,
        registry: &Registry,
        records_heat: bool,
    ) -> Option<MatchRecord>;
}

/// Plays matches in this process.
pub(crate) struct LocalExecutor {
    /// One `Match` is reused, because building its ECS schedule takes as long as a short match.
    game: Option<Match>,
    cancellation: CancellationToken,
    observer: Option<Arc<dyn CallObserver>>,
}

impl LocalExecutor {
    pub(crate) fn new(cancellation: &CancellationToken) -> Self {
        Self { game: None, cancellation: cancellation.clone_for_thread(), observer: None }
    }

    /// Reports each call of a strategy to `observer`.
    pub(crate) fn with_observer(self, observer: Arc<dyn CallObserver>) -> Self {
        Self { observer: Some(observer), ..self }
    }
}

impl MatchExecutor for LocalExecutor {
    fn play_match(
        &mut self,
        scenario: &Scenario,
        registry: &Registry,
        records_heat: bool,
    ) -> Option<MatchRecord> {
        let setup = scenario
            .setup(registry)
            .expect("the placements and strategies were validated when the tournament was scheduled");
        let game = self.game.get_or_insert_with(|| {
            let mut game = Match::new(setup.clone());
            game.insert_resource(self.cancellation.clone());
            if records_heat {
                HeatRecorder::install_recorder(&mut game);
            }
            game
        });

        game.start_match(setup);
        game.resource_mut::<ActiveStrategies>().observer = self.observer.clone();
        if records_heat {
            HeatRecorder::begin_match(game);
        }
        game.advance_while(|| !self.cancellation.is_cancelled());

        let result = game.result();
        let has_outcome = result.as_ref().is_ok_and(|summary| summary.outcome.is_some());
        if !has_outcome && self.cancellation.is_cancelled() {
            return None;
        }
        let mut heat = None;
        if records_heat {
            let winner = result.as_ref().ok().and_then(Summary::winner);
            heat = Some(HeatRecorder::finish_match(game, winner));
        }
        Some(MatchRecord { result, heat, is_aborted: false })
    }
}
