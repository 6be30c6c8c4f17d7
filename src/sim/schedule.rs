//! The order of the systems in a tick.

use bevy::{
    ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};

use super::{
    MatchStatus, Patrol,
    systems::{capture, danger, decision, goals, metrics, movement, perception},
};
use crate::map::Sight;

/// The schedule that plays one tick. An ambiguous order between two of its systems is an error.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tick;

/// The system sets of a [`Tick`], in order.
///
/// This system overrides the strategies, and moves every bot to the right:
///
/// ```
/// use bevy::prelude::*;
/// use chaselab::prelude::*;
///
/// fn steer_right(mut intents: Query<&mut MoveIntent>) {
///     for mut intent in &mut intents {
///         intent.0 = Some(Direction::Right);
///     }
/// }
///
/// let mut game = Match::new(Scenario::parse("D.......A..")?.setup(&Registry::builtin())?);
/// game.resource_mut::<Schedules>().add_systems(Tick, steer_right.in_set(TickSet::Steer));
/// game.play_tick();
/// assert!(game.bots().all().iter().all(|bot| bot.heading == Direction::Right));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TickSet {
    /// Checks the bots that other code has spawned or moved against the walls.
    Check,
    /// Each team detects the opponents that it can see or hear.
    Perceive,
    /// Updates the danger map from the attackers' positions.
    Danger,
    /// Every bot decides its move. All bots see the same state.
    Decide,
    /// Empty. For your own systems that write a bot's [`MoveIntent`](super::MoveIntent).
    Steer,
    /// Every bot moves.
    Move,
    /// Counts the tick and its moves. It precedes `Capture`, so that a defender's last move is counted.
    Measure,
    /// Despawns the caught defenders.
    Capture,
    /// The remaining defenders take loot, and escape through the exits.
    Goals,
    /// Empty. For your own systems that read the finished tick.
    Watch,
}

/// The systems for perception and goals. A match with neither pays for one run condition per tick.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct OptionalRules;

/// Adds the [`Tick`] schedule to `world`.
pub(super) fn add_tick_schedule(world: &mut World) {
    world.add_observer(enable_optional_rules);

    let mut schedules = world.get_resource_or_init::<Schedules>();
    let schedule = schedules.entry(Tick);
    // Each set depends on the previous set, so a multi-threaded executor could run nothing in parallel.
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.set_build_settings(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() });

    // A tick that fails moves no bot, and is not counted.
    let sets_after_decision =
        (TickSet::Steer, TickSet::Move, TickSet::Measure, TickSet::Capture, TickSet::Goals, TickSet::Watch)
            .chain()
            .run_if(has_not_failed);
    schedule.configure_sets((
        (TickSet::Check, TickSet::Perceive, TickSet::Danger, TickSet::Decide, sets_after_decision).chain(),
        OptionalRules.run_if(has_optional_rules),
    ));
    schedule.add_systems((
        movement::check_placed_bots.in_set(TickSet::Check),
        perception::update_perception.in_set(TickSet::Perceive).in_set(OptionalRules),
        danger::refresh_danger.in_set(TickSet::Danger),
        decision::decide_moves.in_set(TickSet::Decide),
        movement::move_bots.in_set(TickSet::Move),
        metrics::measure_moves.in_set(TickSet::Measure),
        capture::capture_defenders.in_set(TickSet::Capture),
        (goals::take_loot, goals::remove_escaped_defenders)
            .chain()
            .in_set(TickSet::Goals)
            .in_set(OptionalRules),
    ));
}

fn enable_optional_rules(_: On<Add<(Sight, Patrol)>>, mut status: ResMut<MatchStatus>) {
    status.has_optional_rules = true;
}

fn has_optional_rules(status: Res<MatchStatus>) -> bool {
    status.has_optional_rules
}

fn has_not_failed(status: Res<MatchStatus>) -> bool {
    status.failure.is_none()
}
