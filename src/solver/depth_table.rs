//! The result of one retrograde analysis: the number of rounds from each state to the end of the game.

use super::{
    bitset::{to_bit_mask, to_word_index},
    position_graph::Node,
    state_space::StateSpace,
};

/// The depth of each state: the iteration in which retrograde analysis decided it, or 0 if none did.
///
/// Each bit of the depth is stored in a separate bit plane, so that one write updates 64 states.
pub(super) struct DepthTable {
    /// Least significant bit first.
    bit_planes: Vec<Vec<u64>>,
    /// The states with a non-zero depth. For any other state, a lookup reads no bit plane.
    decided_states: Vec<u64>,
}

impl DepthTable {
    /// `buffer` has the length of a bit plane. Its allocation is reused, and its contents are ignored.
    pub(super) fn new(bit_planes: Vec<Vec<u64>>, mut buffer: Vec<u64>) -> Self {
        for (index, decided) in buffer.iter_mut().enumerate() {
            *decided = bit_planes.iter().fold(0, |union, plane| union | plane[index]);
        }
        Self { bit_planes, decided_states: buffer }
    }

    /// The depth of the state with `attacker_state` and `defender_node`, or `None` if it is undecided.
    #[inline]
    pub(super) fn get(&self, space: &StateSpace, attacker_state: usize, defender_node: Node) -> Option<u32> {
        let index = attacker_state * space.word_count + to_word_index(defender_node);
        let is_set = |plane: &[u64]| plane[index] & to_bit_mask(defender_node) != 0;
        if !is_set(&self.decided_states) {
            return None;
        }
        Some(self.bit_planes.iter().rev().fold(0, |depth, plane| depth << 1 | u32::from(is_set(plane))))
    }

    pub(super) fn byte_count(&self) -> usize {
        (self.bit_planes.len() + 1) * size_of_val(&self.decided_states[..])
    }
}
