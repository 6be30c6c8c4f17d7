//! `accumulating-random`: a reinforced random walk. Each move increases the probability of its direction.

use std::fmt;

use super::sampling::sample_weighted;
use crate::{
    map::{Direction, Directions},
    sim::{Intent, Mind, Strategy, WorldView},
    strategies::shared::NO_OPEN_DIRECTION_REASON,
};

/// The lower bound on a direction's weight, so that every direction stays possible.
const MIN_WEIGHT: u32 = 5;

#[derive(Clone)]
pub(crate) struct AccumulatingRandom;

/// The weight of each direction, in the order of [`Direction::ALL`]. The sum is always 100.
#[derive(Clone)]
pub(crate) struct DirectionWeights([u32; 4]);

impl DirectionWeights {
    /// Transfers one unit of weight to `chosen_direction` from each other direction that is above [`MIN_WEIGHT`].
    #[inline]
    fn reinforce_direction(&mut self, chosen_direction: Direction) {
        for direction in (Directions::ALL - chosen_direction).iter() {
            if self.0[direction as usize] > MIN_WEIGHT {
                self.0[direction as usize] -= 1;
                self.0[chosen_direction as usize] += 1;
            }
        }
    }
}

impl Default for DirectionWeights {
    fn default() -> Self {
        Self([25; 4])
    }
}

impl fmt::Debug for DirectionWeights {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [left, right, up, down] = self.0;
        write!(formatter, "weights: left {left}, right {right}, up {up}, down {down}")
    }
}

impl Strategy for AccumulatingRandom {
    type Memory = DirectionWeights;

    /// Keeps the weights, which do not depend on the map.
    fn map_changed<'a>(&mut self, _memories: impl Iterator<Item = &'a mut DirectionWeights>) {}

    #[inline]
    fn decide(&self, me: &mut Mind<DirectionWeights>, world: &WorldView) -> Intent {
        let open_directions = world.open(&me.bot);
        me.notes.reason(|| {
            if open_directions.is_empty() {
                NO_OPEN_DIRECTION_REASON
            } else {
                "It draws an open direction in proportion to its weights."
            }
        });
        let weights = me.memory.0;
        let open_weights = Direction::ALL.map(|direction| {
            if open_directions.contains(direction) { weights[direction as usize] } else { 0 }
        });
        let direction = sample_weighted(me, open_weights)?;
        me.memory.reinforce_direction(direction);
        Some(direction)
    }
}
