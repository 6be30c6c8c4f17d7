//! Snapshots from which any recent tick can be replayed.
//!
//! Every tick with an event has a checkpoint, so replaying from the nearest checkpoint never crosses an event.

use std::{collections::VecDeque, time::Duration};

use crate::sim::{Match, Simulation, Snapshot};

/// The number of ticks between periodic checkpoints.
const CHECKPOINT_INTERVAL: u64 = 30;

/// A checkpoint is saved early if replaying from the previous checkpoint would take longer than this.
const MAX_REPLAY_COST: Duration = Duration::from_millis(100);

/// The oldest checkpoints are evicted when either limit is exceeded. The newest is always kept.
const MAX_CHECKPOINT_COUNT: usize = 2000;
const MAX_TOTAL_BYTES: usize = 256 << 20;

#[derive(Default)]
pub struct CheckpointStream {
    /// In order of tick.
    checkpoints: VecDeque<Checkpoint>,
    total_bytes: usize,
    /// Whether an event has been applied since the last checkpoint. The event's checkpoint is postponed
    /// until the match advances, so that a brush stroke in a paused match costs only one snapshot.
    has_pending_event: bool,
    /// The time that background decisions have taken since the last checkpoint.
    replay_cost: Duration,
}

struct Checkpoint {
    snapshot: Snapshot,
    /// Whether the snapshot includes an event, and so differs from a replay of the previous checkpoint.
    has_event: bool,
    /// The estimated memory that is not shared with the previous checkpoint.
    bytes: usize,
}

impl Checkpoint {
    fn tick(&self) -> u64 {
        self.snapshot.tick()
    }
}

impl CheckpointStream {
    pub(super) fn first_tick(&self) -> Option<u64> {
        self.checkpoints.front().map(Checkpoint::tick)
    }

    #[cfg(test)]
    pub(super) fn total_bytes(&self) -> usize {
        self.total_bytes
    }

    pub(super) fn has_event_after(&self, tick: u64) -> bool {
        self.checkpoints.iter().any(|checkpoint| checkpoint.has_event && checkpoint.tick() > tick)
    }

    pub(super) fn add_replay_cost(&mut self, duration: Duration) {
        self.replay_cost += duration;
    }

    /// Whether a checkpoint must be saved before the match leaves `tick`.
    pub(super) fn is_due(&self, tick: u64) -> bool {
        let interval = if self.replay_cost > MAX_REPLAY_COST { 1 } else { CHECKPOINT_INTERVAL };
        self.has_pending_event || self.checkpoints.back().is_none_or(|last| tick >= last.tick() + interval)
    }

    pub(super) fn push(&mut self, snapshot: Snapshot) {
        let bytes = snapshot.estimate_unshared_bytes(self.checkpoints.back().map(|last| &last.snapshot));
        self.checkpoints.push_back(Checkpoint { snapshot, has_event: self.has_pending_event, bytes });
        self.total_bytes += bytes;
        self.has_pending_event = false;
        self.replay_cost = Duration::ZERO;

        while self.is_over_limit()
            && let Some(oldest) = self.checkpoints.pop_front()
        {
            self.total_bytes -= oldest.bytes;
        }
    }

    fn is_over_limit(&self) -> bool {
        let count = self.checkpoints.len();
        count > MAX_CHECKPOINT_COUNT || (self.total_bytes > MAX_TOTAL_BYTES && count > 1)
    }

    /// Discards the checkpoints at or after `event_tick`, and makes a new checkpoint due.
    pub(super) fn invalidate_from(&mut self, event_tick: u64) {
        while let Some(discarded) = self.checkpoints.pop_back_if(|last| last.tick() >= event_tick) {
            self.total_bytes -= discarded.bytes;
        }
        self.has_pending_event = true;
    }

    /// The latest snapshot at or before `tick`.
    pub(super) fn find_latest_snapshot(&self, tick: u64) -> Option<&Snapshot> {
        self.find_latest_checkpoint(tick).map(|checkpoint| &checkpoint.snapshot)
    }

    /// The state after the events of `tick`, if that tick has any events.
    pub(super) fn find_event_snapshot(&self, tick: u64) -> Option<&Snapshot> {
        let checkpoint = self.find_latest_checkpoint(tick)?;
        (checkpoint.has_event && checkpoint.tick() == tick).then_some(&checkpoint.snapshot)
    }

    fn find_latest_checkpoint(&self, tick: u64) -> Option<&Checkpoint> {
        let end_index = self.checkpoints.partition_point(|checkpoint| checkpoint.tick() <= tick);
        self.checkpoints.get(end_index.checked_sub(1)?)
    }

    /// The replay from the oldest checkpoint to `end_tick`. The stream must not be empty.
    pub(super) fn to_replay(&self, end_tick: u64) -> Replay {
        let event_checkpoints = self.checkpoints.iter().skip(1).filter(|checkpoint| checkpoint.has_event);
        Replay {
            start: self.checkpoints[0].snapshot.clone(),
            event_snapshots: event_checkpoints.map(|checkpoint| checkpoint.snapshot.clone()).collect(),
            end_tick,
        }
    }
}

/// A copy of the seekable part of the round, which can be played in a headless [`Match`] on another thread.
pub struct Replay {
    pub start: Snapshot,
    /// The state after each tick that has events, in order of tick.
    event_snapshots: Vec<Snapshot>,
    pub end_tick: u64,
}

impl Replay {
    /// Plays the next tick of `headless_match`, and applies that tick's events. Returns false, without
    /// playing, at the end of the replay.
    pub fn try_play_tick(&self, headless_match: &mut Match) -> bool {
        if headless_match.tick() >= self.end_tick || headless_match.outcome().is_some() {
            return false;
        }
        headless_match.play_tick();
        if let Ok(index) = self.event_snapshots.binary_search_by_key(&headless_match.tick(), Snapshot::tick) {
            headless_match.restore(&self.event_snapshots[index]);
        }
        true
    }
}
