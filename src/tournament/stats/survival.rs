//! The Kaplan–Meier estimator of a survival curve.

/// The tolerance for rounding error when a survival probability is compared with 0.5.
const MEDIAN_TOLERANCE: f64 = 1e-9;

/// One match, as input to a [`SurvivalCurve`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Observation {
    /// The length of the match.
    pub ticks: u64,
    /// True if the match ended without the event of interest, for example at the tick limit.
    pub is_censored: bool,
}

/// The probability that an event, such as the last capture, has not occurred by each tick. A censored
/// match is at risk for its whole length, and never counts as an event.
#[derive(Clone, Debug, PartialEq)]
pub struct SurvivalCurve {
    /// One step for each tick that has an event, in ascending order.
    steps: Vec<SurvivalStep>,
    /// The length of the longest match.
    pub last_tick: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct SurvivalStep {
    tick: u64,
    /// The survival probability from `tick` until the next step.
    probability: f64,
}

impl SurvivalCurve {
    /// Estimates the curve from `observations`, in any order.
    pub fn new(mut observations: Vec<Observation>) -> Self {
        observations.sort_unstable_by_key(|observation| observation.ticks);
        let mut at_risk_count = observations.len();
        let mut probability = 1.0;
        let mut steps = Vec::new();
        for tied in observations.chunk_by(|left, right| left.ticks == right.ticks) {
            let event_count = tied.iter().filter(|observation| !observation.is_censored).count();
            if event_count > 0 {
                probability *= 1.0 - event_count as f64 / at_risk_count as f64;
                steps.push(SurvivalStep { tick: tied[0].ticks, probability });
            }
            at_risk_count -= tied.len();
        }
        Self { steps, last_tick: observations.last().map_or(0, |longest| longest.ticks) }
    }

    /// The first tick at which the survival probability is at most 0.5, if there is such a tick.
    pub fn median(&self) -> Option<u64> {
        let step = self.steps.iter().find(|step| step.probability <= 0.5 + MEDIAN_TOLERANCE)?;
        Some(step.tick)
    }

    /// The probability that the event has not occurred by the end of `tick`.
    pub fn probability_at(&self, tick: u64) -> f64 {
        let past_step_count = self.steps.partition_point(|step| step.tick <= tick);
        self.steps[..past_step_count].last().map_or(1.0, |step| step.probability)
    }
}
