//! `null`, `easy-random` and `smart-random`: strategies whose move is independent of earlier moves.

use super::sampling::sample_uniform;
use crate::{
    map::Directions,
    sim::{Intent, Mind, Strategy, WorldView},
};

/// `null`: never moves.
#[derive(Clone)]
pub(crate) struct Null;

impl Strategy for Null {
    type Memory = ();

    fn decide(&self, me: &mut Mind<()>, _world: &WorldView) -> Intent {
        me.notes.reason(|| "It always stands still.");
        None
    }
}

/// `easy-random`: samples uniformly from all four directions, including those that a wall blocks.
#[derive(Clone)]
pub(crate) struct EasyRandom;

impl Strategy for EasyRandom {
    type Memory = ();

    #[inline]
    fn decide(&self, me: &mut Mind<()>, _world: &WorldView) -> Intent {
        sample_uniform(me, Directions::ALL, "It draws any direction, without looking for walls.")
    }
}

/// `smart-random`: samples uniformly from the open directions.
#[derive(Clone)]
pub(crate) struct SmartRandom;

impl Strategy for SmartRandom {
    type Memory = ();

    #[inline(always)]
    fn decide(&self, me: &mut Mind<()>, world: &WorldView) -> Intent {
        sample_uniform(me, world.open(&me.bot), "It draws one of the open directions.")
    }
}
