//! [`SimPlugin`], which plays a match inside a Bevy app, and its extension points.

use std::time::Duration;

use bevy::{
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    platform::time::Instant,
    prelude::*,
};
use tracing::debug_span;

use crate::{
    map::{Direction, Sight, Speed, Team},
    sim::{
        AiKind, BotId, Carry, Colour, LastStep, MatchStatus, MoveIntent, Patrol, Position, Setup, Simulation,
        TICKS_PER_SECOND,
    },
};

/// Plays a match inside your own Bevy app, from `FixedUpdate`, at 30 ticks a second for any timestep.
/// The plugin draws nothing: query the bots' components, and observe [`Caught`](crate::sim::Caught).
///
/// ```
/// use std::time::Duration;
///
/// use bevy::{prelude::*, time::{TimePlugin, TimeUpdateStrategy}};
/// use chaselab::prelude::*;
///
/// let setup = Scenario::open("rooms")?.setup(&Registry::builtin())?;
/// let mut app = App::new();
/// app.add_plugins((TimePlugin, SimPlugin(setup)))
///     .add_observer(|caught: On<Caught>| println!("bot {} was caught", caught.bot))
///     .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
/// for _ in 0..5 {
///     app.update();
/// }
/// assert!(app.world().summary().ticks > 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// | to | use |
/// |---|---|
/// | pause, or change the tick rate | [`TickTimer`], or a run condition on [`SimSystems`] |
/// | limit the real time that ticks take in a frame | [`TickBudget`] |
/// | run systems before or after every tick | [`BeforeTick`], [`AfterTick`] |
/// | postpone a tick | [`DeferTick`] |
/// | play a single tick | [`try_play_tick`] |
pub struct SimPlugin(pub Setup);

/// The set in which [`SimPlugin`] plays the ticks that are due. Order your systems against this set.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SimSystems;

/// Finishes whenever a tick is due. Pause the timer, change its duration, or read its fraction to
/// interpolate the bots' positions between ticks.
#[derive(Resource, Deref, DerefMut)]
pub struct TickTimer(pub Timer);

/// The schedule that [`SimPlugin`] runs before each attempt to play a tick. After a [`DeferTick`], the
/// schedule runs again for the same tick.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct BeforeTick;

/// The schedule that [`SimPlugin`] runs after each completed tick. Unlike the systems of
/// [`Tick`](crate::sim::Tick), its systems may take or restore a snapshot, and do not run during
/// [`Simulation::replay_to`].
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct AfterTick;

/// Insert this resource from [`BeforeTick`] to postpone the tick, for example while another thread
/// computes its input. [`SimPlugin`] removes the resource, and tries again when the next tick is due.
///
/// ```
/// use bevy::prelude::*;
/// use chaselab::{prelude::*, sim::{BeforeTick, DeferTick, try_play_tick}};
///
/// #[derive(Resource)]
/// struct InputReceived;
///
/// fn defer_tick(mut commands: Commands) {
///     commands.insert_resource(DeferTick);
/// }
///
/// let mut app = App::new();
/// app.add_plugins(SimPlugin(Scenario::open("rooms")?.setup(&Registry::builtin())?))
///     .add_systems(BeforeTick, defer_tick.run_if(not(resource_exists::<InputReceived>)));
/// assert!(!try_play_tick(app.world_mut()));
/// app.insert_resource(InputReceived);
/// assert!(try_play_tick(app.world_mut()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Resource)]
pub struct DeferTick;

/// While this resource exists, [`SimPlugin`] logs a match's failure as an error. The plugin inserts the
/// resource; remove it if your app displays failures itself.
#[derive(Resource)]
pub struct LogFailures;

/// An optional limit on the real time that [`SimPlugin`] spends on ticks in one frame.
///
/// Ticks that are due after the budget is exhausted are dropped, so the match slows down and the app
/// stays responsive. The budget changes when ticks are played, never their results.
///
/// ```
/// use std::time::Duration;
///
/// use bevy::{prelude::*, time::{TimePlugin, TimeUpdateStrategy}};
/// use chaselab::{prelude::*, sim::TickBudget};
///
/// let setup = Scenario { ticks: 20, ..Scenario::open("wanderers")? }.setup(&Registry::builtin())?;
/// let mut app = App::new();
/// app.add_plugins((TimePlugin, SimPlugin(setup)))
///     .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
///     .insert_resource(TickBudget::new(Duration::ZERO));
/// app.update();
/// app.update();
/// assert_eq!(app.world().summary().ticks, 0);
///
/// // Three ticks are due in the next frame, but an unthrottled budget plays the whole match.
/// let mut budget = TickBudget::new(Duration::from_secs(60));
/// budget.is_unthrottled = true;
/// app.insert_resource(budget).update();
/// assert_eq!(app.world().summary().ticks, 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Resource, Debug)]
pub struct TickBudget {
    /// No tick starts later than this duration after the frame's first tick.
    pub per_frame: Duration,
    /// If true, as soon as one tick is due, ticks are played until the budget is exhausted.
    pub is_unthrottled: bool,
    /// When the first tick of the current frame started.
    first_tick_start: Option<Instant>,
}

impl TickBudget {
    /// A budget of `per_frame`, for the ticks that [`TickTimer`] makes due.
    pub fn new(per_frame: Duration) -> Self {
        Self { per_frame, is_unthrottled: false, first_tick_start: None }
    }

    /// Returns whether another tick may start in this frame. The frame's first call starts the measurement.
    fn try_start_tick(&mut self) -> bool {
        self.first_tick_start.get_or_insert_with(Instant::now).elapsed() < self.per_frame
    }
}

impl SimPlugin {
    /// Plays the ticks from `schedule` instead of `FixedUpdate`.
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> impl Plugin {
        let schedule = schedule.intern();
        move |app: &mut App| self.build_in_schedule(app, schedule)
    }

    fn build_in_schedule(&self, app: &mut App, schedule: impl ScheduleLabel) {
        app.world_mut().start_match(self.0.clone());
        let tick_duration = Duration::from_secs(1) / TICKS_PER_SECOND;
        app.register_type::<(BotId, Team, Position, Direction, Speed, AiKind, MoveIntent, LastStep)>()
            .register_type::<(Carry, Sight, Patrol, Colour)>()
            .insert_resource(TickTimer(Timer::new(tick_duration, TimerMode::Repeating)))
            .insert_resource(LogFailures)
            .add_systems(First, reset_tick_budget.run_if(resource_exists::<TickBudget>))
            .add_systems(schedule, play_due_ticks.in_set(SimSystems));

        // The multi-threaded executor's overhead is larger than a whole tick of a small match.
        for label in [BeforeTick.intern(), AfterTick.intern()] {
            app.edit_schedule(label, |schedule| {
                schedule.set_executor(SingleThreadedExecutor::new());
            });
        }
    }
}

impl Plugin for SimPlugin {
    fn build(&self, app: &mut App) {
        self.build_in_schedule(app, FixedUpdate);
    }
}

fn reset_tick_budget(mut budget: ResMut<TickBudget>) {
    budget.first_tick_start = None;
}

fn play_due_ticks(world: &mut World) {
    let _span = debug_span!("play_due_ticks").entered();
    let delta = world.resource::<Time>().delta();
    let mut due_count = world.resource_mut::<TickTimer>().tick(delta).times_finished_this_tick();
    if due_count > 0 && world.get_resource::<TickBudget>().is_some_and(|budget| budget.is_unthrottled) {
        due_count = u32::MAX;
    }

    for _ in 0..due_count {
        if let Some(mut budget) = world.get_resource_mut::<TickBudget>()
            && !budget.try_start_tick()
        {
            break;
        }
        if !try_play_tick(world) {
            break;
        }
    }
}

/// Plays one tick, with [`BeforeTick`] and [`AfterTick`], in a world that has [`SimPlugin`]. The timer and
/// the budget do not apply.
///
/// Returns false if the match is over, or if the tick was deferred or failed.
pub fn try_play_tick(world: &mut World) -> bool {
    if world.outcome().is_some() {
        return false;
    }
    world.run_schedule(BeforeTick);
    if world.contains_resource::<DeferTick>() {
        world.remove_resource::<DeferTick>();
        return false;
    }

    let previous_tick = world.resource::<MatchStatus>().tick;
    world.play_tick();
    let status = world.resource::<MatchStatus>();
    if let Some(failure) = &status.failure
        && world.contains_resource::<LogFailures>()
    {
        log::error!("{failure}");
    }

    let is_completed = status.tick > previous_tick;
    if is_completed {
        world.run_schedule(AfterTick);
    }
    is_completed
}
