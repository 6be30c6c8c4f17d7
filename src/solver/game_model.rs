//! A discretized game, and its size, which is known before it is solved.
//!
//! A *round* is one move by every bot. It is a tick, except in an estimate. There all bots have the same
//! stride, so rounds cycle through *phases*, and a slower bot skips some of them.

use super::{bitset::WORD_BITS, bot_model::BotModel, lattice::FloorCounts};
use crate::map::Team;

/// The memory estimate for the successor list of one attacker state.
const SUCCESSOR_LIST_BYTES: u64 = 100;

/// The number of states that take about as much memory and time as the successor and predecessor lists of
/// one attacker state.
const ATTACKER_STATE_COST: u64 = 256;

/// What the values of a discretized game mean for the real game.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Fidelity {
    /// The game follows the real rules.
    Exact,
    /// This team is modelled as no stronger than it is, and its opponent as no weaker. So whatever the team
    /// can guarantee in the model, it can guarantee in the real game.
    BoundFor(Team),
    /// A bound for the attackers in a game with only one of the two. It applies to each of these attackers,
    /// given by index.
    BoundForOneAttacker(Vec<usize>),
    /// The values are not guarantees. Only heuristics may use them.
    Estimate { ticks_per_round: f64 },
}

/// A discretized game.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct GameModel {
    /// The model of each attacker, and then of the defender.
    pub(super) bots: Vec<BotModel>,
    pub(super) fidelity: Fidelity,
    pub(super) phase_count: usize,
    attacker_state_count: u64,
    defender_node_count: u64,
}

impl GameModel {
    pub(super) fn new(
        bots: Vec<BotModel>,
        fidelity: Fidelity,
        phase_count: usize,
        floor_counts: FloorCounts,
    ) -> Self {
        let node_counts: Vec<_> = bots.iter().map(|bot| bot.count_nodes(floor_counts)).collect();
        let configuration_count = match node_counts[..] {
            // Two attackers with the same model are interchangeable, so the pairs are unordered.
            [first, _, _] if bots[0] == bots[1] => first.saturating_mul(first + 1) / 2,
            [first, second, _] => first.saturating_mul(second),
            _ => node_counts[0],
        };
        Self {
            attacker_state_count: configuration_count.saturating_mul(phase_count as u64),
            defender_node_count: node_counts[bots.len() - 1],
            bots,
            fidelity,
            phase_count,
        }
    }

    pub(super) fn attacker_count(&self) -> usize {
        self.bots.len() - 1
    }

    /// The teams whose guarantees the game is solved for.
    pub(super) fn teams(&self) -> &[Team] {
        match &self.fidelity {
            Fidelity::Exact | Fidelity::Estimate { .. } => &Team::BOTH,
            Fidelity::BoundFor(team) => std::slice::from_ref(team),
            Fidelity::BoundForOneAttacker(_) => &[Team::Attacker],
        }
    }

    pub(super) fn are_attacker_moves_reversible(&self) -> bool {
        self.bots[..self.attacker_count()].iter().all(|bot| bot.is_reversible())
    }

    /// The number of combinations of the bots' nodes and the phase.
    pub(super) fn state_count(&self) -> u64 {
        self.attacker_state_count.saturating_mul(self.defender_node_count)
    }

    /// The number that a state limit applies to. Attackers with carries can have far more states than the
    /// defender, so that their move lists are a large part of the cost.
    pub(super) fn compute_cost(&self) -> u64 {
        if self.are_attacker_moves_reversible() {
            return self.state_count();
        }
        self.attacker_state_count.saturating_mul(self.defender_node_count + ATTACKER_STATE_COST)
    }

    /// The peak memory use of a solve that has `objective_count` objectives per team.
    pub(super) fn estimate_bytes(&self, objective_count: u64) -> u64 {
        // Each game has a bit plane per bit of depth, two working bit sets, and two dirty masks per list.
        let depth_bit_count = if self.attacker_count() == 1 { 12 } else { 9 };
        let word_count = self.defender_node_count.div_ceil(WORD_BITS as u64);
        let bytes_per_game = size_of::<u64>() as u64 * (word_count * (2 + depth_bit_count) + 2);
        let game_count = self.teams().len() as u64 * objective_count;
        let list_count = if self.are_attacker_moves_reversible() { 1 } else { 2 };
        self.attacker_state_count
            .saturating_mul(bytes_per_game * game_count + list_count * SUCCESSOR_LIST_BYTES)
    }
}
