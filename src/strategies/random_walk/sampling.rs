//! Samples a random direction, and records the probabilities for the inspector.

use rand::RngExt;

use crate::{
    map::Directions,
    sim::{Intent, Mind},
    strategies::shared::NO_OPEN_DIRECTION_REASON,
};

/// Samples uniformly from `directions`, and records `reason` as the explanation. Returns `None` if
/// `directions` is empty.
#[inline(always)]
pub(super) fn sample_uniform<M>(me: &mut Mind<M>, directions: Directions, reason: &'static str) -> Intent {
    me.notes.scores("chance, %", directions, move |_| 100.0 / directions.len() as f64);
    me.notes.reason(move || if directions.is_empty() { NO_OPEN_DIRECTION_REASON } else { reason });
    directions.choose(me.rng)
}

/// Samples a direction by roulette-wheel selection. `weights` is in the order of `Direction::ALL`.
/// Returns `None` if all weights are 0.
#[inline]
pub(super) fn sample_weighted<M>(me: &mut Mind<M>, weights: [u32; 4]) -> Intent {
    let total_weight: u32 = weights.iter().sum();
    let candidates = Directions::ALL.filter(|direction| weights[direction as usize] > 0);
    me.notes.scores("chance, %", candidates, move |direction| {
        f64::from(100 * weights[direction as usize]) / f64::from(total_weight)
    });
    if candidates.len() < 2 {
        return candidates.iter().next();
    }

    let mut remainder = me.rng.random_range(0..total_weight);
    for direction in candidates.iter() {
        let weight = weights[direction as usize];
        if remainder < weight {
            return Some(direction);
        }
        remainder -= weight;
    }
    None
}
