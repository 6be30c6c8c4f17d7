//! Restarts a finished round with the next seed, after a delay.

use std::time::Duration;

use bevy::prelude::*;

use crate::{
    sim::{MatchOutcome, MatchStatus, Outcome},
    workbench::{Action, Document, PlayState, Playback, PlaybackSpeed},
};

/// How long a round's result is displayed before the next round starts.
const RESTART_DELAY: Duration = Duration::from_millis(2500);

/// The delay at [`PlaybackSpeed::Fastest`].
const FASTEST_RESTART_DELAY: Duration = Duration::from_millis(500);

/// The most that one frame adds to the countdown, so that a system suspend does not skip the delay.
const MAX_COUNTDOWN_DELTA: Duration = Duration::from_millis(250);

pub fn plugin(app: &mut App) {
    app.init_resource::<RestartCountdown>()
        .configure_sets(
            Update,
            NextRoundSystems.run_if(in_state(PlayState::Playing)).run_if(should_auto_restart),
        )
        .add_systems(Update, advance_countdown.in_set(NextRoundSystems))
        .add_systems(Last, reset_countdown);
}

/// The set that counts down to the next round. Add a run condition to keep a finished round on screen.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NextRoundSystems;

#[derive(Resource, Default)]
struct RestartCountdown {
    elapsed: Duration,
}

fn should_auto_restart(playback: Res<Playback>, status: Res<MatchStatus>, outcome: MatchOutcome) -> bool {
    playback.auto_next_round
        && status.tick > 0
        && outcome.get().is_some_and(|outcome| outcome != Outcome::Failed)
}

fn advance_countdown(
    mut countdown: ResMut<RestartCountdown>,
    playback: Res<Playback>,
    document: Res<Document>,
    real_time: Res<Time<Real>>,
    mut actions: MessageWriter<Action>,
) {
    countdown.elapsed += real_time.delta().min(MAX_COUNTDOWN_DELTA);
    let delay = if playback.speed == PlaybackSpeed::Fastest { FASTEST_RESTART_DELAY } else { RESTART_DELAY };
    if countdown.elapsed >= delay {
        countdown.elapsed = Duration::ZERO;
        actions.write(Action::Restart(document.scenario().seed.wrapping_add(1)));
    }
}

fn reset_countdown(mut countdown: ResMut<RestartCountdown>, outcome: MatchOutcome) {
    if outcome.get().is_none() {
        countdown.elapsed = Duration::ZERO;
    }
}
