//! Bit sets of the defender's nodes, and a bit-parallel defender move for 64 nodes at a time.

use std::collections::BTreeMap;

pub(super) const WORD_BITS: usize = u64::BITS as usize;

/// A bit for each *block* of a bit set. A bit set is divided into at most 64 blocks of consecutive words,
/// so that one mask can record which parts of it are dirty.
pub(super) type BlockMask = u64;

/// The index of the word that contains `node`.
#[inline(always)]
pub(super) fn to_word_index(node: u32) -> usize {
    node as usize / WORD_BITS
}

/// The mask of `node` within its word.
#[inline(always)]
pub(super) fn to_bit_mask(node: u32) -> u64 {
    1 << (node % u64::BITS)
}

/// A bit set of `word_count` words that contains `nodes`.
pub(super) fn collect_bitset(word_count: usize, nodes: impl Iterator<Item = u32>) -> Vec<u64> {
    let mut bitset = vec![0; word_count];
    for node in nodes {
        bitset[to_word_index(node)] |= to_bit_mask(node);
    }
    bitset
}

/// The moves of a graph, compiled into rotations and masks on the words of a bit set.
pub(super) struct BitsetAdjacency {
    /// For each word, the shifts that together cover every move from its nodes that has one destination.
    shifts: Vec<Vec<Shift>>,
    /// For each word, the moves from its nodes that have several possible destinations. Empty if the graph
    /// has no such move.
    uncertain_moves: Vec<Vec<UncertainMove>>,
    /// For each word, the blocks whose result depends on that word.
    dependents: Vec<Vec<Dependent>>,
    words_per_block: usize,
}

/// Rotating the word at `source_word_index` right by `rotation` aligns a neighbour with each node in `mask`.
struct Shift {
    source_word_index: u32,
    rotation: u32,
    mask: u64,
}

/// One move of each node in `mask`. Each of `shifts` covers one possible destination of some of them.
struct UncertainMove {
    mask: u64,
    shifts: Vec<Shift>,
}

/// A `block` that contains, or is adjacent to, the nodes in `mask` of some word.
struct Dependent {
    block: BlockMask,
    mask: u64,
}

/// The masks of the shifts into one word, by source word index and rotation.
#[derive(Clone, Default)]
struct ShiftMasks(BTreeMap<(u32, u32), u64>);

impl ShiftMasks {
    fn insert_edge(&mut self, node: u32, destination: u32) {
        let key = (to_word_index(destination) as u32, destination.wrapping_sub(node) % u64::BITS);
        *self.0.entry(key).or_insert(0) |= to_bit_mask(node);
    }

    fn into_shifts(self) -> Vec<Shift> {
        let to_shift = |((source_word_index, rotation), mask)| Shift { source_word_index, rotation, mask };
        self.0.into_iter().map(to_shift).collect()
    }
}

/// Collects the moves of a [`BitsetAdjacency`].
pub(super) struct AdjacencyBuilder {
    shift_masks: Vec<ShiftMasks>,
    /// For each word, the shifts of its uncertain moves by move index.
    uncertain_shift_masks: Vec<BTreeMap<usize, ShiftMasks>>,
    dependent_masks: Vec<BTreeMap<BlockMask, u64>>,
    words_per_block: usize,
}

impl AdjacencyBuilder {
    pub(super) fn new(node_count: usize) -> Self {
        let word_count = node_count.div_ceil(WORD_BITS);
        let mut builder = Self {
            shift_masks: vec![ShiftMasks::default(); word_count],
            uncertain_shift_masks: vec![BTreeMap::new(); word_count],
            dependent_masks: vec![BTreeMap::new(); word_count],
            words_per_block: word_count.div_ceil(BlockMask::BITS as usize).max(1),
        };
        for node in 0..node_count as u32 {
            builder.add_dependency(node, node);
        }
        builder
    }

    /// Adds a move from `node` that ends at any one of `destinations`. `move_index` must differ between
    /// the moves of a node. Every node already has the move that stays.
    pub(super) fn add_move(&mut self, node: u32, move_index: usize, destinations: &[u32]) {
        let word_index = to_word_index(node);
        match *destinations {
            [destination] if destination == node => return,
            [destination] => self.shift_masks[word_index].insert_edge(node, destination),
            _ => {
                let masks = self.uncertain_shift_masks[word_index].entry(move_index).or_default();
                for &destination in destinations {
                    masks.insert_edge(node, destination);
                }
            }
        }
        for &destination in destinations {
            self.add_dependency(node, destination);
        }
    }

    fn add_dependency(&mut self, node: u32, destination: u32) {
        let block = 1 << (to_word_index(node) / self.words_per_block);
        *self.dependent_masks[to_word_index(destination)].entry(block).or_insert(0) |=
            to_bit_mask(destination);
    }

    pub(super) fn build(self) -> BitsetAdjacency {
        let to_uncertain_move = |masks: ShiftMasks| {
            let mask = masks.0.values().fold(0, |union, mask| union | mask);
            UncertainMove { mask, shifts: masks.into_shifts() }
        };
        let mut uncertain_moves = Vec::new();
        if self.uncertain_shift_masks.iter().any(|moves| !moves.is_empty()) {
            for moves in self.uncertain_shift_masks {
                uncertain_moves.push(moves.into_values().map(to_uncertain_move).collect());
            }
        }
        let mut dependents = Vec::new();
        for masks in self.dependent_masks {
            dependents.push(masks.into_iter().map(|(block, mask)| Dependent { block, mask }).collect());
        }
        BitsetAdjacency {
            shifts: self.shift_masks.into_iter().map(ShiftMasks::into_shifts).collect(),
            uncertain_moves,
            dependents,
            words_per_block: self.words_per_block,
        }
    }
}

impl BitsetAdjacency {
    /// The number of shifts for a graph with four `neighbours` per node, in which self-loops are ignored.
    /// It is proportional to the cost of eroding an entire bit set.
    pub(super) fn count_shifts(neighbours: &[[u32; 4]]) -> usize {
        let mut shift_masks = vec![ShiftMasks::default(); neighbours.len().div_ceil(WORD_BITS)];
        for (node, node_neighbours) in (0..).zip(neighbours) {
            for &neighbour in node_neighbours {
                if neighbour != node {
                    shift_masks[to_word_index(node)].insert_edge(node, neighbour);
                }
            }
        }
        shift_masks.iter().map(|masks| masks.0.len()).sum()
    }

    pub(super) fn has_uncertain_moves(&self) -> bool {
        !self.uncertain_moves.is_empty()
    }

    /// One word of the erosion of `bitset`: the members from which every move can end at a member.
    /// `HAS_UNCERTAIN_MOVES` must be the result of [`Self::has_uncertain_moves`].
    #[inline(always)]
    pub(super) fn erode_word<const HAS_UNCERTAIN_MOVES: bool>(
        &self,
        bitset: &[u64],
        word_index: usize,
    ) -> u64 {
        let align = |shift: &Shift| bitset[shift.source_word_index as usize].rotate_right(shift.rotation);
        let mut eroded = bitset[word_index];
        for shift in &self.shifts[word_index] {
            eroded &= align(shift) | !shift.mask;
        }
        if HAS_UNCERTAIN_MOVES {
            for uncertain_move in &self.uncertain_moves[word_index] {
                let mut kept = !uncertain_move.mask;
                for shift in &uncertain_move.shifts {
                    kept |= align(shift) & shift.mask;
                }
                eroded &= kept;
            }
        }
        eroded
    }

    pub(super) fn byte_count(&self) -> usize {
        let uncertain_moves = self.uncertain_moves.iter().flatten();
        count_nested_bytes(&self.shifts)
            + count_nested_bytes(&self.dependents)
            + count_nested_bytes(&self.uncertain_moves)
            + uncertain_moves.map(|uncertain_move| size_of_val(&uncertain_move.shifts[..])).sum::<usize>()
    }

    /// The blocks whose erosion can change when `changed_bits` change in the word at `word_index`.
    #[inline(always)]
    pub(super) fn find_dependent_blocks(&self, word_index: usize, changed_bits: u64) -> BlockMask {
        let mut blocks = 0;
        for dependent in &self.dependents[word_index] {
            blocks |= if changed_bits & dependent.mask != 0 { dependent.block } else { 0 };
        }
        blocks
    }

    pub(super) fn all_blocks(&self) -> BlockMask {
        let block_count = self.shifts.len().div_ceil(self.words_per_block).max(1);
        BlockMask::MAX >> (BlockMask::BITS as usize - block_count)
    }

    /// Calls `visit` with the index of each word in `blocks`, and with the mask of that word's block.
    #[inline(always)]
    pub(super) fn for_each_word(&self, mut blocks: BlockMask, mut visit: impl FnMut(usize, BlockMask)) {
        while blocks != 0 {
            let block = blocks.isolate_lowest_one();
            let start = blocks.trailing_zeros() as usize * self.words_per_block;
            let end = (start + self.words_per_block).min(self.shifts.len());
            for word_index in start..end {
                visit(word_index, block);
            }
            blocks ^= block;
        }
    }
}

/// The heap memory of `lists`, apart from any that their elements own.
pub(super) fn count_nested_bytes<T>(lists: &[Vec<T>]) -> usize {
    size_of_val(lists) + lists.iter().map(|list| list.capacity() * size_of::<T>()).sum::<usize>()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::*;

    /// The larger graph has more than 64 words, and so several words per block.
    const NODE_COUNTS: [u32; 3] = [1, 200, 5000];

    /// For each node, the possible destinations of each of its four moves.
    type Graph = Vec<[Vec<u32>; 4]>;

    fn generate_graph(node_count: u32, rng: &mut Xoshiro256PlusPlus) -> Graph {
        let mut generate_move = |_| {
            let destination_count = rng.random_range(1..=3);
            (0..destination_count).map(|_| rng.random_range(0..node_count)).collect()
        };
        (0..node_count).map(|_| std::array::from_fn(&mut generate_move)).collect()
    }

    fn build_adjacency(graph: &Graph) -> BitsetAdjacency {
        let mut builder = AdjacencyBuilder::new(graph.len());
        for (node, moves) in (0..).zip(graph) {
            for (move_index, destinations) in moves.iter().enumerate() {
                builder.add_move(node, move_index, destinations);
            }
        }
        builder.build()
    }

    #[test]
    fn erode_word_matches_a_test_of_each_node() {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        for node_count in NODE_COUNTS {
            let graph = generate_graph(node_count, rng);
            let is_member: Vec<_> = (0..node_count).map(|_| rng.random_ratio(3, 4)).collect();
            let word_count = graph.len().div_ceil(WORD_BITS);
            let members = (0..node_count).filter(|&node| is_member[node as usize]);
            let bitset = collect_bitset(word_count, members.clone());
            let can_end_at_member =
                |destinations: &Vec<u32>| destinations.iter().any(|&next| is_member[next as usize]);
            let is_interior = |&node: &u32| graph[node as usize].iter().all(can_end_at_member);

            let adjacency = build_adjacency(&graph);
            let mut eroded = vec![0; word_count];
            adjacency.for_each_word(adjacency.all_blocks(), |word_index, _| {
                eroded[word_index] = adjacency.erode_word::<true>(&bitset, word_index);
            });
            assert_eq!(eroded, collect_bitset(word_count, members.filter(is_interior)));
        }
    }

    #[test]
    fn dependent_blocks_are_those_that_contain_a_node_or_an_edge_to_it() {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(2);
        for node_count in NODE_COUNTS {
            let graph = generate_graph(node_count, rng);
            let adjacency = build_adjacency(&graph);
            for changed_node in (0..node_count).step_by(97) {
                let mut expected = 0;
                for node in 0..node_count {
                    let mut destinations = graph[node as usize].iter().flatten();
                    if node == changed_node || destinations.any(|&next| next == changed_node) {
                        expected |= 1 << (to_word_index(node) / adjacency.words_per_block);
                    }
                }
                let blocks =
                    adjacency.find_dependent_blocks(to_word_index(changed_node), to_bit_mask(changed_node));
                assert_eq!(blocks, expected);
            }
        }
    }
}
