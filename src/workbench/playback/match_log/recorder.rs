//! Writes the [`MatchLog`] around each tick and event, and restores the match from the log.

use bevy::prelude::*;

use crate::{
    map::Team,
    sim::{AfterTick, BeforeTick, MatchStatus, Metrics, Simulation, WorldState},
    solver::{BotPositions, Problem},
    workbench::playback::match_log::{
        MatchLog,
        checkpoints::Replay,
        events::{EventStream, MatchEvent, ScenarioRevision},
        samples::Sample,
    },
};

/// The solver accepts at most two attackers and one defender.
const MAX_SOLVABLE_BOT_COUNT: usize = 3;

pub fn plugin(app: &mut App) {
    app.init_resource::<MatchLog>()
        .add_systems(BeforeTick, save_checkpoint_if_due.in_set(RecordSystems))
        .add_systems(AfterTick, record_tick.in_set(RecordSystems));
}

/// The systems in [`BeforeTick`] and [`AfterTick`] that write the log.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RecordSystems;

/// Starts a new log, for a match that has just been started from `revision`.
pub fn record_start(world: &mut World, revision: ScenarioRevision) {
    world.resource_mut::<MatchLog>().events = EventStream::new(revision);
    branch_at_current_tick(world);
}

/// Records `event`, and calls `apply_event` to make the corresponding change to the match.
pub fn record_event(world: &mut World, event: MatchEvent, apply_event: impl FnOnce(&mut World)) {
    // Applying the event may clear a failure, which the log must contain.
    let status = world.resource::<MatchStatus>().clone();
    world.resource_mut::<MatchLog>().events.push(&status, event);
    apply_event(world);
    branch_at_current_tick(world);
}

/// Makes the current state the end of the log, and discards the records of later ticks.
fn branch_at_current_tick(world: &mut World) {
    let tick = world.resource::<MatchStatus>().tick;
    let mut log = world.resource_mut::<MatchLog>();
    log.checkpoints.invalidate_from(tick);
    log.samples.invalidate_from(tick);
    log.end_tick = tick;
    log.discontinuity_count += 1;

    record_sample_if_due(world);
    record_problem(world);
    if has_solvable_bot_count(world) {
        record_positions(world);
    }
}

fn save_checkpoint_if_due(world: &mut World) {
    let tick = world.resource::<MatchStatus>().tick;
    if world.resource::<MatchLog>().checkpoints.is_due(tick) {
        let snapshot = world.snapshot();
        world.resource_mut::<MatchLog>().checkpoints.push(snapshot);
    }
}

/// Records a tick that was played for the first time. If the tick was played again after a rewind,
/// applies the tick's recorded events instead.
fn record_tick(world: &mut World) {
    let tick = world.resource::<MatchStatus>().tick;
    let mut log = world.resource_mut::<MatchLog>();
    if tick <= log.end_tick {
        if let Some(snapshot) = log.checkpoints.find_event_snapshot(tick).cloned() {
            world.restore(&snapshot);
        }
        return;
    }

    log.end_tick = tick;
    record_sample_if_due(world);
    if has_solvable_bot_count(world) {
        // A capture or an escape may have made the match solvable.
        if world.resource::<MatchLog>().positions.problem().is_err() {
            record_problem(world);
        }
        record_positions(world);
    }
}

/// The last tick of a match is always sampled.
fn record_sample_if_due(world: &mut World) {
    let tick = world.resource::<MatchStatus>().tick;
    if !world.resource::<MatchLog>().samples.is_due(tick) && world.outcome().is_none() {
        return;
    }
    let defender_count = world.query::<&Team>().iter(world).filter(|&&team| team == Team::Defender).count();
    let sample = Sample { tick, defender_count, teams: world.resource::<Metrics>().teams };
    world.resource_mut::<MatchLog>().samples.push(sample);
}

/// A constant-time test, which avoids building a roster on every tick of a large match.
fn has_solvable_bot_count(world: &World) -> bool {
    let metrics = world.resource::<Metrics>();
    world.starting_bots().len().saturating_sub(metrics.caught + metrics.escaped) <= MAX_SOLVABLE_BOT_COUNT
}

fn record_problem(world: &mut World) {
    let tick = world.resource::<MatchStatus>().tick;
    let problem = Problem::from_world(&WorldState::from_world(world).to_view()).map(|(problem, _)| problem);
    world.resource_mut::<MatchLog>().positions.set_problem(tick, problem);
}

fn record_positions(world: &mut World) {
    if let Some(positions) = BotPositions::from_roster(&world.roster()) {
        world.resource_mut::<MatchLog>().positions.push(positions);
    }
}

/// Restores the match to `requested_tick`, clamped to [`MatchLog::seekable_ticks`].
pub fn restore_tick(world: &mut World, requested_tick: u64) {
    save_checkpoint_if_due(world);
    world.resource_scope(|world, mut log: Mut<MatchLog>| {
        let seekable_ticks = log.seekable_ticks();
        let target_tick = requested_tick.clamp(*seekable_ticks.start(), *seekable_ticks.end());
        let current_tick = world.resource::<MatchStatus>().tick;
        log.discontinuity_count += 1;
        // A match that is between the checkpoint and the target replays from its current state.
        if let Some(snapshot) = log.checkpoints.find_latest_snapshot(target_tick)
            && !(snapshot.tick()..=target_tick).contains(&current_tick)
        {
            world.restore(snapshot);
        }
        world.replay_to(target_tick);
    });
}

/// Copies the seekable part of the round, including the events of the current tick.
pub fn capture_replay(world: &mut World) -> Replay {
    save_checkpoint_if_due(world);
    world.resource::<MatchLog>().to_replay()
}
