//! Records the history that the window draws: the bots' trails, and recent captures and escapes.

use std::collections::{BTreeMap, VecDeque};

use bevy::prelude::*;

use crate::{
    gui::state::Selection,
    map::{Direction, Point},
    sim::{BotId, Caught, Escaped, LastStep, MatchStatus, Tick, TickSet},
};

/// The number of ticks after which a trail segment is removed.
pub(in crate::gui) const TRAIL_LIFETIME_TICKS: u64 = 900;

/// Only the bots whose ids are below this limit, and the selected bot, have trails.
const MAX_TRAIL_COUNT: usize = 256;

/// The maximum number of segments, summed over all trails.
const MAX_SEGMENT_COUNT: usize = 12_000;

/// A new segment starts at this interval even on a straight path, so that the trail fades along its length.
const SEGMENT_INTERVAL_TICKS: u64 = 30;

const MAX_BURST_COUNT: usize = 100;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Trails>()
        .init_resource::<Bursts>()
        .add_systems(Tick, record_trails.in_set(TickSet::Watch))
        .add_observer(record_capture)
        .add_observer(record_escape);
}

/// The bots' recent paths, which are recorded even while they are hidden.
#[derive(Resource, Default, Deref)]
pub(in crate::gui) struct Trails(BTreeMap<BotId, Trail>);

/// One bot's path, oldest segment first. After a rewind, it can include ticks later than the current tick.
#[derive(Default, Deref)]
pub(in crate::gui) struct Trail(VecDeque<TrailSegment>);

/// A straight part of a trail.
pub(in crate::gui) struct TrailSegment {
    pub(in crate::gui) start: Point,
    pub(in crate::gui) end: Point,
    pub(in crate::gui) first_tick: u64,
    pub(in crate::gui) last_tick: u64,
    heading: Direction,
}

impl Trail {
    /// Removes the data recorded for `tick` and later ticks. `position` is the bot's position before `tick`.
    fn truncate_at(&mut self, tick: u64, position: Point) {
        while self.0.back().is_some_and(|segment| segment.first_tick >= tick) {
            self.0.pop_back();
        }
        if let Some(segment) = self.0.back_mut()
            && segment.last_tick >= tick
        {
            segment.end = position;
            segment.last_tick = tick - 1;
        }
    }

    /// Extends the last segment if `step` continues it, and otherwise starts a new segment.
    fn append_step(&mut self, tick: u64, step: &LastStep, heading: Direction) {
        if let Some(segment) = self.0.back_mut()
            && segment.end == step.from
            && segment.heading == heading
            && !tick.is_multiple_of(SEGMENT_INTERVAL_TICKS)
        {
            segment.end = step.to;
            segment.last_tick = tick;
        } else {
            let segment =
                TrailSegment { start: step.from, end: step.to, first_tick: tick, last_tick: tick, heading };
            self.0.push_back(segment);
        }
    }

    fn remove_old_segments(&mut self, tick: u64, max_segment_count: usize) {
        while self.0.len() > max_segment_count || self.0[0].last_tick + TRAIL_LIFETIME_TICKS < tick {
            self.0.pop_front();
        }
    }
}

fn record_trails(
    selection: Res<Selection>,
    status: Res<MatchStatus>,
    bots: Query<(&BotId, &LastStep, &Direction)>,
    mut trails: ResMut<Trails>,
) {
    let has_trail = |id: BotId| id.index() < MAX_TRAIL_COUNT || Some(id) == selection.0;
    let is_first_tick = status.tick <= 1;
    if is_first_tick {
        trails.0.clear();
    }
    trails.0.retain(|&id, _| has_trail(id));

    let max_segments_per_trail = MAX_SEGMENT_COUNT / bots.count().clamp(1, MAX_TRAIL_COUNT);
    for (&id, last_step, &heading) in &bots {
        if has_trail(id) {
            let trail = trails.0.entry(id).or_default();
            trail.truncate_at(status.tick, last_step.from);
            trail.append_step(status.tick, last_step, heading);
            trail.remove_old_segments(status.tick, max_segments_per_trail);
        }
    }
}

/// The most recent [`Burst`] effects, oldest first.
#[derive(Resource, Default, Deref)]
pub(in crate::gui) struct Bursts(VecDeque<Burst>);

/// The particle effect that plays where a defender is caught or escapes.
pub(in crate::gui) struct Burst {
    pub(in crate::gui) position: Point,
    /// In seconds of real time since startup.
    pub(in crate::gui) start_time: f64,
    pub(in crate::gui) is_escape: bool,
}

impl Bursts {
    fn push(&mut self, burst: Burst) {
        if self.0.len() == MAX_BURST_COUNT {
            self.0.pop_front();
        }
        self.0.push_back(burst);
    }
}

fn record_capture(caught: On<Caught>, time: Res<Time<Real>>, mut bursts: ResMut<Bursts>) {
    bursts.push(Burst { position: caught.position, start_time: time.elapsed_secs_f64(), is_escape: false });
}

fn record_escape(escaped: On<Escaped>, time: Res<Time<Real>>, mut bursts: ResMut<Bursts>) {
    bursts.push(Burst { position: escaped.position, start_time: time.elapsed_secs_f64(), is_escape: true });
}
