//! Retrograde analysis: solves a game backwards from its terminal states, one round per iteration.
//!
//! For each attacker state, it keeps the *losing set*: the nodes from which the defender loses. A round has
//! two plies. In the attackers' ply, each set becomes the union of its successors' sets. In the defender's
//! ply, each set is eroded to the nodes from which every move stays in it. The team that moves second has
//! seen the other's move. A move with several possible destinations ends at the worst one for its team. Only
//! the dirty blocks of each set are recomputed.

use super::{
    Solving,
    bitset::{BlockMask, collect_bitset},
    depth_table::DepthTable,
    state_space::StateSpace,
};
use crate::{map::Team, platform};

/// The terminal event whose depth is computed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Objective {
    /// The losing sets start as the captured nodes, and grow.
    Capture,
    /// The losing sets start as every node but the exits, and shrink.
    Escape,
}

/// A turn-based game that bounds the real, simultaneous one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct SequentialGame {
    pub(super) objective: Objective,
    /// The team that reveals its move in each round before the other team chooses.
    pub(super) first_mover: Team,
}

/// Solves `game` over `space`, and reports to `progress`. Returns `None` if it is cancelled.
pub(super) fn solve_game(space: &StateSpace, game: SequentialGame, progress: &Solving) -> Option<DepthTable> {
    let mut state = RetrogradeState::new(space, game.objective);
    loop {
        platform::yield_if_due();
        let decided_count = state.run_round(game.first_mover);
        progress.record_decided_states(decided_count);
        if decided_count == 0 {
            return Some(DepthTable::new(state.depth_planes, state.losing_sets));
        }
        if progress.cancellation.is_cancelled() {
            return None;
        }
    }
}

struct RetrogradeState<'a> {
    space: &'a StateSpace,
    /// The concatenated losing sets at the boundary between two rounds.
    losing_sets: Vec<u64>,
    /// The concatenated losing sets between the two plies of a round.
    mid_round_sets: Vec<u64>,
    /// For each attacker state, the blocks to recompute in the next attackers' ply.
    attacker_dirty_blocks: Vec<BlockMask>,
    /// For each attacker state, the blocks to recompute in the next defender's ply.
    defender_dirty_blocks: Vec<BlockMask>,
    /// The bit planes of the [`DepthTable`] under construction.
    depth_planes: Vec<Vec<u64>>,
    depth: u32,
}

impl<'a> RetrogradeState<'a> {
    fn new(space: &'a StateSpace, objective: Objective) -> Self {
        let losing_sets = build_initial_losing_sets(space, objective);
        let all_blocks = vec![space.defender_adjacency.all_blocks(); space.attacker_state_count()];
        Self {
            space,
            mid_round_sets: vec![0; losing_sets.len()],
            losing_sets,
            attacker_dirty_blocks: all_blocks.clone(),
            defender_dirty_blocks: all_blocks,
            depth_planes: Vec::new(),
            depth: 0,
        }
    }

    /// Extends the analysis one round further back. Returns the number of states that this decides.
    fn run_round(&mut self, first_mover: Team) -> u64 {
        self.depth += 1;
        if self.depth.is_power_of_two() {
            self.depth_planes.push(vec![0; self.losing_sets.len()]);
        }
        // The analysis runs backwards, so the second mover's ply comes first.
        self.begin_ply::<false>().run(first_mover.opponent());
        self.begin_ply::<true>().run(first_mover)
    }

    fn begin_ply<const COMPLETES_ROUND: bool>(&mut self) -> Ply<'_, COMPLETES_ROUND> {
        let (input, output) = if COMPLETES_ROUND {
            (&self.mid_round_sets, &mut self.losing_sets)
        } else {
            (&self.losing_sets, &mut self.mid_round_sets)
        };
        Ply {
            space: self.space,
            input,
            writer: PlyWriter::new(self.space, output, &mut self.depth_planes, self.depth),
            attacker_dirty_blocks: &mut self.attacker_dirty_blocks,
            defender_dirty_blocks: &mut self.defender_dirty_blocks,
        }
    }
}

/// One team's part of a round. With `COMPLETES_ROUND`, it reads the mid-round sets and writes the losing
/// sets. Otherwise it reads the losing sets and writes the mid-round sets.
struct Ply<'a, const COMPLETES_ROUND: bool> {
    space: &'a StateSpace,
    input: &'a [u64],
    writer: PlyWriter<'a, COMPLETES_ROUND>,
    attacker_dirty_blocks: &'a mut [BlockMask],
    defender_dirty_blocks: &'a mut [BlockMask],
}

impl<const COMPLETES_ROUND: bool> Ply<'_, COMPLETES_ROUND> {
    /// Applies the moves of `team`. Returns the number of states that this decides, which is 0 without
    /// `COMPLETES_ROUND`.
    fn run(self, team: Team) -> u64 {
        match team {
            Team::Attacker if self.space.successor_lists.has_uncertain_moves() => {
                self.move_attackers::<true>()
            }
            Team::Attacker => self.move_attackers::<false>(),
            Team::Defender if self.space.defender_adjacency.has_uncertain_moves() => {
                self.move_defender::<true>()
            }
            Team::Defender => self.move_defender::<false>(),
        }
    }

    /// Replaces each dirty block by its union over the attackers' moves.
    fn move_attackers<const HAS_UNCERTAIN_MOVES: bool>(self) -> u64 {
        let Self { space, input, mut writer, attacker_dirty_blocks, defender_dirty_blocks } = self;
        let adjacency = &space.defender_adjacency;
        let word_count = space.word_count;
        for phase in 0..space.model.phase_count {
            let states = space.get_attacker_states(phase);
            let next_sets = &input[space.get_attacker_states(phase + 1).start * word_count..];
            for (configuration_index, blocks) in take_dirty_blocks(&mut attacker_dirty_blocks[states.clone()])
            {
                platform::yield_every_32(configuration_index);
                let attacker_state = states.start + configuration_index;
                let successors = space.successor_lists.get_successors(attacker_state);
                let mut dependent_blocks = 0;
                adjacency.for_each_word(blocks, |word_index, _| {
                    let union = successors.unite::<HAS_UNCERTAIN_MOVES>(|successor| {
                        next_sets[successor * word_count + word_index]
                    });
                    let changed_bits =
                        writer.write_word(attacker_state, configuration_index, word_index, union);
                    if changed_bits != 0 {
                        dependent_blocks |= adjacency.find_dependent_blocks(word_index, changed_bits);
                    }
                });
                defender_dirty_blocks[attacker_state] |= dependent_blocks;
            }
        }
        writer.decided_count
    }

    /// Replaces each dirty block by its erosion over the defender's moves.
    fn move_defender<const HAS_UNCERTAIN_MOVES: bool>(self) -> u64 {
        let Self { space, input, mut writer, attacker_dirty_blocks, defender_dirty_blocks } = self;
        let adjacency = &space.defender_adjacency;
        let phase_count = space.model.phase_count;
        for phase in 0..phase_count {
            let previous_phase = (phase + phase_count - 1) % phase_count;
            // If the defender moves second, the attackers' move has already advanced the phase.
            let can_move = space.can_defender_move_in(if COMPLETES_ROUND { phase } else { previous_phase });
            let states = space.get_attacker_states(phase);
            let previous_states = space.get_attacker_states(previous_phase);
            let predecessor_dirty_blocks = &mut attacker_dirty_blocks[previous_states.clone()];
            for (configuration_index, blocks) in take_dirty_blocks(&mut defender_dirty_blocks[states.clone()])
            {
                platform::yield_every_32(configuration_index);
                let attacker_state = states.start + configuration_index;
                let set = &input[attacker_state * space.word_count..][..space.word_count];
                let mut changed_blocks = 0;
                adjacency.for_each_word(blocks, |word_index, block| {
                    let eroded = if can_move {
                        adjacency.erode_word::<HAS_UNCERTAIN_MOVES>(set, word_index)
                    } else {
                        set[word_index]
                    };
                    if writer.write_word(attacker_state, configuration_index, word_index, eroded) != 0 {
                        changed_blocks |= block;
                    }
                });
                if changed_blocks != 0 {
                    let lists = &space.successor_lists;
                    for &predecessor in lists.get_predecessors(previous_states.start + configuration_index) {
                        predecessor_dirty_blocks[predecessor as usize] |= changed_blocks;
                    }
                }
            }
        }
        writer.decided_count
    }
}

fn build_initial_losing_sets(space: &StateSpace, objective: Objective) -> Vec<u64> {
    // The nodes that start as losing wherever the attackers are.
    let base_set = match objective {
        Objective::Capture => vec![0; space.word_count],
        Objective::Escape => {
            let all_nodes = collect_bitset(space.word_count, space.defender_graph().nodes());
            all_nodes.iter().zip(&space.exit_nodes).map(|(nodes, exits)| nodes & !exits).collect()
        }
    };
    let mut losing_sets = Vec::with_capacity(space.attacker_state_count() * space.word_count);
    for _ in 0..space.model.phase_count {
        for (configuration_index, &configuration) in space.configurations.iter().enumerate() {
            platform::yield_every_32(configuration_index);
            let words = base_set.iter().enumerate();
            losing_sets.extend(
                words.map(|(word_index, base)| base | space.get_captured_nodes(configuration, word_index)),
            );
        }
    }
    losing_sets
}

/// Yields each non-empty mask of `dirty_blocks` with its index, and clears that mask.
#[inline(always)]
fn take_dirty_blocks(dirty_blocks: &mut [BlockMask]) -> impl Iterator<Item = (usize, BlockMask)> {
    let non_empty = dirty_blocks.iter_mut().enumerate().filter(|(_, blocks)| **blocks != 0);
    non_empty.map(|(index, blocks)| (index, std::mem::take(blocks)))
}

/// Writes the output of one ply. With `COMPLETES_ROUND`, it also applies the terminal conditions, and records
/// the depth of each state that changes.
struct PlyWriter<'a, const COMPLETES_ROUND: bool> {
    space: &'a StateSpace,
    output: &'a mut [u64],
    /// The bit planes in which the current depth has a 1.
    active_planes: Vec<&'a mut [u64]>,
    decided_count: u64,
}

impl<'a, const COMPLETES_ROUND: bool> PlyWriter<'a, COMPLETES_ROUND> {
    fn new(
        space: &'a StateSpace,
        output: &'a mut [u64],
        depth_planes: &'a mut [Vec<u64>],
        depth: u32,
    ) -> Self {
        let mut active_planes = Vec::new();
        for (bit_index, plane) in depth_planes.iter_mut().enumerate() {
            if depth >> bit_index & 1 == 1 {
                active_planes.push(&mut plane[..]);
            }
        }
        Self { space, output, active_planes, decided_count: 0 }
    }

    /// Stores `losing_nodes` as one word of the set of `attacker_state`. Returns the bits that changed.
    #[inline(always)]
    fn write_word(
        &mut self,
        attacker_state: usize,
        configuration_index: usize,
        word_index: usize,
        mut losing_nodes: u64,
    ) -> u64 {
        let space = self.space;
        if COMPLETES_ROUND {
            // An exit is an escape, unless the defender is captured there.
            losing_nodes &= !space.exit_nodes[word_index];
            losing_nodes |= space.get_captured_nodes(space.configurations[configuration_index], word_index);
        }
        let index = attacker_state * space.word_count + word_index;
        let changed_bits = self.output[index] ^ losing_nodes;
        self.output[index] = losing_nodes;
        if COMPLETES_ROUND && changed_bits != 0 {
            for plane in &mut self.active_planes {
                plane[index] |= changed_bits;
            }
            self.decided_count += u64::from(changed_bits.count_ones());
        }
        changed_bits
    }
}
