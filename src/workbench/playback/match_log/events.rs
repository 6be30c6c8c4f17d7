//! The external inputs of a round, from which another process can reproduce the round.

use crate::{
    scenario::{Placements, Scenario},
    sim::{Intent, MatchStatus, Registry},
};

/// The limit on the sum of [`MatchEvent::estimate_size`] over the events after the start.
const MAX_TOTAL_SIZE: usize = 16 << 20;

/// A state of the document that was applied to the match.
#[derive(Clone)]
pub struct ScenarioRevision {
    pub scenario: Scenario,
    /// The bots' start cells. After an edit, these may differ from the cells that the seed would give.
    pub placements: Placements,
    /// Contains the versions of the scripts that were loaded at the time.
    pub registry: Registry,
}

/// A change to the match that the rules do not produce from the previous state.
#[derive(Clone)]
pub enum MatchEvent {
    Revision(Box<ScenarioRevision>),
    PlayerInput(Intent),
    /// A strategy failed to decide the tick. A replay must repeat the attempt, because the other
    /// strategies may have drawn random numbers.
    FailedTick,
}

impl MatchEvent {
    /// The approximate memory use, in units of one map cell or one bot.
    fn estimate_size(&self) -> usize {
        match self {
            Self::Revision(revision) => 100 + revision.scenario.map.size().area() + revision.placements.len(),
            Self::PlayerInput(_) | Self::FailedTick => 10,
        }
    }
}

#[derive(Clone)]
pub struct TimedEvent {
    pub tick: u64,
    pub event: MatchEvent,
}

#[derive(Default)]
pub struct EventStream {
    /// In order of tick, starting with the initial revision. Empty once [`MAX_TOTAL_SIZE`] is exceeded.
    events: Vec<TimedEvent>,
    total_size: usize,
}

impl EventStream {
    pub(super) fn new(initial_revision: ScenarioRevision) -> Self {
        let event = MatchEvent::Revision(Box::new(initial_revision));
        Self { events: vec![TimedEvent { tick: 0, event }], total_size: 0 }
    }

    /// The events that reproduce the match up to `status`, or `None` if the stream has overflowed.
    pub fn collect_up_to(&self, status: &MatchStatus) -> Option<Vec<TimedEvent>> {
        if self.events.is_empty() {
            return None;
        }
        let mut events: Vec<_> =
            self.events.iter().take_while(|timed| timed.tick <= status.tick).cloned().collect();
        if status.failure.is_some() {
            events.push(TimedEvent { tick: status.tick, event: MatchEvent::FailedTick });
        }
        Some(events)
    }

    /// The ticks on which an edit or a script reload was applied, in order.
    pub(super) fn revision_ticks(&self) -> impl Iterator<Item = u64> {
        let revisions =
            self.events.iter().skip(1).filter(|timed| matches!(timed.event, MatchEvent::Revision(_)));
        revisions.map(|timed| timed.tick)
    }

    /// Appends `event`, and discards the events of later ticks. `status` is the status before the event.
    pub(super) fn push(&mut self, status: &MatchStatus, event: MatchEvent) {
        while let Some(discarded) = self.events.pop_if(|last| last.tick > status.tick) {
            self.total_size -= discarded.event.estimate_size();
        }
        if status.failure.is_some() {
            self.push_within_limit(status.tick, MatchEvent::FailedTick);
        }
        self.push_within_limit(status.tick, event);
    }

    fn push_within_limit(&mut self, tick: u64, event: MatchEvent) {
        self.total_size += event.estimate_size();
        if self.total_size > MAX_TOTAL_SIZE {
            self.events.clear();
        } else if !self.events.is_empty() {
            self.events.push(TimedEvent { tick, event });
        }
    }
}
