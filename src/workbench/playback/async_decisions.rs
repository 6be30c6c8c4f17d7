//! Computes the decisions of a potentially slow tick on another thread, so that the window stays responsive.
//!
//! The tick is deferred, and the match is not modified, until the decisions are complete. Neither the
//! task's duration nor its cancellation, on a pause or an edit, can change the result of the match.

use std::time::Duration;

use bevy::{platform::time::Instant, prelude::*};

use crate::{
    platform::{BackgroundTask, CancellationToken},
    sim::{ActiveStrategies, AfterTick, BeforeTick, DeferTick, Registry, Simulation, WorldState},
    workbench::{MatchLog, playback::match_log::recorder::RecordSystems},
};

/// After a tick that takes longer than this duration, the next tick is decided on another thread.
const SLOW_TICK_THRESHOLD: Duration = Duration::from_millis(100);

/// How long the main thread waits for the decisions before it defers the tick.
const POLL_TIMEOUT: Duration = Duration::from_millis(14);

pub fn plugin(app: &mut App) {
    app.init_resource::<AsyncDecisions>()
        .add_systems(BeforeTick, await_decisions.after(RecordSystems))
        .add_systems(AfterTick, measure_tick_duration.before(RecordSystems));
}

/// The task that is deciding the next tick, and the timing that determines whether a task is needed.
#[derive(Resource, Default)]
pub struct AsyncDecisions {
    task: Option<DecisionTask>,
    /// Set from [`BeforeTick`] to [`AfterTick`].
    timing: Option<TickTiming>,
    was_last_tick_slow: bool,
}

/// Dropping the task cancels it.
struct DecisionTask {
    start: Instant,
    cancellation: CancellationToken,
    /// The value is `None` if the task was cancelled before it started.
    result: BackgroundTask<Option<Decisions>>,
}

struct Decisions {
    /// The strategies after deciding, with their precomputed result.
    strategies: ActiveStrategies,
    duration: Duration,
}

struct TickTiming {
    background_duration: Duration,
    main_thread_start: Instant,
}

impl Drop for DecisionTask {
    fn drop(&mut self) {
        self.cancellation.cancel();
    }
}

impl AsyncDecisions {
    /// The time since the task started, or `None` if no task is running.
    pub fn task_duration(&self) -> Option<Duration> {
        self.task.as_ref().map(|task| task.start.elapsed())
    }

    pub(in crate::workbench) fn cancel_task(&mut self) {
        self.task = None;
    }
}

/// Starts a task if the next tick may be slow, and defers the tick until the task is complete.
fn await_decisions(world: &mut World) {
    let mut state = world.resource_mut::<AsyncDecisions>();
    // A failed tick skips `AfterTick`, so its duration is unknown. Assume that it was slow.
    if state.timing.take().is_some() {
        state.was_last_tick_slow = true;
    }
    if state.task.is_none() && (state.was_last_tick_slow || has_slow_strategy(world)) {
        let task = spawn_decision_task(world);
        world.resource_mut::<AsyncDecisions>().task = Some(task);
    }

    let mut background_duration = Duration::ZERO;
    if let Some(task) = &world.resource::<AsyncDecisions>().task {
        let Some(decisions) = task.result.receive_with_timeout(POLL_TIMEOUT).flatten() else {
            world.insert_resource(DeferTick);
            return;
        };
        background_duration = decisions.duration;
        world.insert_resource(decisions.strategies);
        world.resource_mut::<MatchLog>().add_replay_cost(background_duration);
    }

    let mut state = world.resource_mut::<AsyncDecisions>();
    state.task = None;
    state.timing = Some(TickTiming { background_duration, main_thread_start: Instant::now() });
}

fn measure_tick_duration(mut state: ResMut<AsyncDecisions>) {
    if let Some(timing) = state.timing.take() {
        let duration = timing.background_duration + timing.main_thread_start.elapsed();
        state.was_last_tick_slow = duration > SLOW_TICK_THRESHOLD;
    }
}

/// Whether any bot has a strategy that may be slow on any tick, however fast the previous tick was.
fn has_slow_strategy(world: &World) -> bool {
    let registry = world.resource::<Registry>();
    let is_solvable = world.resource::<MatchLog>().positions().problem().is_ok();
    let slow_kinds: Vec<_> = registry
        .entries()
        .filter(|entry| entry.may_be_slow(is_solvable))
        .filter_map(|entry| registry.named(&entry.name))
        .collect();
    !slow_kinds.is_empty() && world.starting_bots().iter().any(|bot| slow_kinds.contains(&bot.kind))
}

fn spawn_decision_task(world: &mut World) -> DecisionTask {
    // A clone has empty scratch buffers, so the world keeps the clone and the task takes the original.
    let clone = world.resource::<ActiveStrategies>().clone();
    let mut strategies = std::mem::replace(&mut *world.resource_mut(), clone);
    let registry = world.resource::<Registry>().clone();
    let cancellation = CancellationToken::default();
    let mut view = WorldState::from_world(world).to_view();
    view.cancellation = Some(cancellation.clone());

    let start = Instant::now();
    let result = BackgroundTask::spawn_in_pool(move || {
        // A brush stroke cancels a task in every frame. Those tasks must not delay the last one in the queue.
        if view.cancellation.as_ref().is_some_and(CancellationToken::is_cancelled) {
            return None;
        }
        *strategies.precomputed_result = Some(strategies.decide(&view, &registry));
        Some(Decisions { strategies, duration: start.elapsed() })
    });
    DecisionTask { start, cancellation, result }
}
