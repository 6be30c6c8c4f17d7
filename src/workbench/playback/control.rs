//! Configures `SimPlugin` for the window: pausing, the playback speed, the frame budget, and stepping.

use std::time::Duration;

use bevy::{platform::time::Instant, prelude::*};

use crate::{
    sim::{self, AfterTick, MatchOutcome, SimSystems, Simulation, TICKS_PER_SECOND, TickBudget, TickTimer},
    workbench::PlaybackSpeed,
};

/// The bounds of the [`TickBudget`]. The budget is half the frame time, so that slow rendering does not
/// slow the match.
const MIN_TICK_BUDGET: Duration = Duration::from_millis(14);
const MAX_TICK_BUDGET: Duration = Duration::from_millis(250);

/// The bounds of `Time<Virtual>`'s `max_delta`, which is twice the previous frame time. Game time is then
/// accurate at any steady frame rate, and a single stall or a system suspend makes few ticks due.
const MIN_DELTA_LIMIT: Duration = Duration::from_millis(125);
const MAX_DELTA_LIMIT: Duration = Duration::from_secs(2);

/// The real time per frame for playing toward a target tick, which ignores the playback speed.
pub const STEPPING_BUDGET: Duration = Duration::from_millis(80);

/// The period over which [`Playback::tick_rate`] is averaged.
const TICK_RATE_PERIOD: Duration = Duration::from_secs(1);

/// Requires `SimPlugin`.
pub fn plugin(app: &mut App) {
    // One fixed step is exactly one tick, so the renderer can interpolate by `Time<Fixed>`'s overstep.
    let tick_duration = app.world().resource::<TickTimer>().duration();
    app.init_state::<PlayState>()
        .insert_resource(Playback { auto_next_round: true, ..default() })
        .init_resource::<TickRateMeter>()
        .insert_resource(Time::<Fixed>::from_duration(tick_duration))
        .insert_resource(TickBudget::new(MIN_TICK_BUDGET))
        .configure_sets(FixedUpdate, SimSystems.run_if(in_state(PlayState::Playing)))
        .add_systems(FixedUpdate, update_tick_budget.before(SimSystems))
        .add_systems(AfterTick, count_tick)
        .add_systems(Update, (play_pending_steps.run_if(has_pending_steps), measure_tick_rate))
        .add_systems(Last, update_virtual_time);
}

/// Whether an unfinished match advances in real time.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum PlayState {
    #[default]
    Playing,
    Paused,
    /// The round has a player, and starts on the first key press.
    AwaitingPlayer,
}

/// The playback settings, and the measured tick rate.
#[derive(Resource, Default)]
pub struct Playback {
    /// The requested speed.
    pub speed: PlaybackSpeed,
    /// Whether a finished round restarts with the next seed.
    pub auto_next_round: bool,
    /// The number of ticks that `Action::Step` requested and that have not been played yet.
    pub pending_step_count: u64,
    /// Ticks per second. `None` until the match has played for a whole [`TICK_RATE_PERIOD`].
    pub tick_rate: Option<f32>,
}

impl Playback {
    /// Whether the measured tick rate is clearly below the requested rate.
    pub fn is_lagging(&self) -> bool {
        let requested_rate = self.speed.time_scale() * TICKS_PER_SECOND as f32;
        let min_rate = 0.85 * requested_rate - 1.0;
        self.speed != PlaybackSpeed::Fastest && self.tick_rate.is_some_and(|rate| rate < min_rate)
    }
}

/// The totals of the current [`TICK_RATE_PERIOD`].
#[derive(Resource, Default)]
struct TickRateMeter {
    tick_count: u32,
    elapsed: Duration,
}

pub fn set_play_state(world: &mut World, state: PlayState) {
    world.resource_mut::<NextState<PlayState>>().set(state);
}

/// Sets `state`, unless the match is paused or a pause is pending.
pub fn set_play_state_unless_paused(world: &mut World, state: PlayState) {
    let next_state = match world.resource::<NextState<PlayState>>() {
        NextState::Pending(pending) | NextState::PendingIfDifferent(pending) => *pending,
        NextState::Unchanged => *world.resource::<State<PlayState>>().get(),
    };
    if next_state != PlayState::Paused {
        set_play_state(world, state);
    }
}

/// Plays `step_count` ticks, starting in this frame. A larger number of pending steps is not reduced.
pub fn request_steps(world: &mut World, step_count: u64) {
    let mut playback = world.resource_mut::<Playback>();
    playback.pending_step_count = playback.pending_step_count.max(step_count);
    play_pending_steps(world);
}

pub fn cancel_pending_steps(world: &mut World) {
    world.resource_mut::<Playback>().pending_step_count = 0;
}

fn has_pending_steps(playback: Res<Playback>) -> bool {
    playback.pending_step_count > 0
}

/// Plays pending steps until [`STEPPING_BUDGET`] is exhausted or a tick is deferred.
fn play_pending_steps(world: &mut World) {
    let start = Instant::now();
    while world.resource::<Playback>().pending_step_count > 0 && start.elapsed() < STEPPING_BUDGET {
        if !sim::try_play_tick(world) {
            break;
        }
        world.resource_mut::<Playback>().pending_step_count -= 1;
    }
    if world.outcome().is_some() {
        cancel_pending_steps(world);
    }
}

fn update_tick_budget(playback: Res<Playback>, real_time: Res<Time<Real>>, mut budget: ResMut<TickBudget>) {
    budget.per_frame = (real_time.delta() / 2).clamp(MIN_TICK_BUDGET, MAX_TICK_BUDGET);
    budget.is_unthrottled = playback.speed == PlaybackSpeed::Fastest;
}

fn update_virtual_time(
    playback: Res<Playback>,
    real_time: Res<Time<Real>>,
    mut virtual_time: ResMut<Time<Virtual>>,
) {
    virtual_time.set_relative_speed(playback.speed.time_scale());
    virtual_time.set_max_delta((2 * real_time.delta()).clamp(MIN_DELTA_LIMIT, MAX_DELTA_LIMIT));
}

fn count_tick(mut meter: ResMut<TickRateMeter>) {
    meter.tick_count += 1;
}

fn measure_tick_rate(
    mut playback: ResMut<Playback>,
    mut meter: ResMut<TickRateMeter>,
    play_state: Res<State<PlayState>>,
    outcome: MatchOutcome,
    real_time: Res<Time<Real>>,
) {
    meter.elapsed += real_time.delta();
    if *play_state != PlayState::Playing || outcome.get().is_some() {
        playback.tick_rate = None;
        *meter = TickRateMeter::default();
    } else if meter.elapsed >= TICK_RATE_PERIOD {
        playback.tick_rate = Some(meter.tick_count as f32 / meter.elapsed.as_secs_f32());
        *meter = TickRateMeter::default();
    }
}
