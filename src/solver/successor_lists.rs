//! The attackers' joint moves between configurations, in compressed sparse row form.

/// Marks a successor that is followed by another possible outcome of the same joint move.
const CONTINUATION_FLAG: u32 = 1 << 31;

/// A list of configuration indices for each attacker state.
struct IndexLists {
    indices: Vec<u32>,
    /// The start of each list in `indices`, and then the end of the last list.
    offsets: Vec<usize>,
}

impl IndexLists {
    #[inline(always)]
    fn get(&self, attacker_state: usize) -> &[u32] {
        &self.indices[self.offsets[attacker_state]..self.offsets[attacker_state + 1]]
    }

    /// The lists with every edge reversed. There must be only one phase.
    fn transpose(&self) -> Self {
        let list_count = self.offsets.len() - 1;
        let mut offsets = vec![0; list_count + 1];
        for &successor in &self.indices {
            offsets[(successor & !CONTINUATION_FLAG) as usize] += 1;
        }
        // Each offset first becomes the end of its list, and then counts down to the start.
        for index in 1..offsets.len() {
            offsets[index] += offsets[index - 1];
        }
        let mut indices = vec![0; self.indices.len()];
        for attacker_state in 0..list_count {
            for &successor in self.get(attacker_state) {
                let offset = &mut offsets[(successor & !CONTINUATION_FLAG) as usize];
                *offset -= 1;
                indices[*offset] = attacker_state as u32;
            }
        }
        Self { indices, offsets }
    }

    fn byte_count(&self) -> usize {
        size_of_val(&self.indices[..]) + size_of_val(&self.offsets[..])
    }
}

/// The configurations that one joint move leads to, and comes from, for every attacker state.
pub(super) struct SuccessorLists {
    successors: IndexLists,
    /// `None` if the moves are reversible, so that the successors are also the predecessors.
    predecessors: Option<IndexLists>,
    has_uncertain_moves: bool,
}

impl SuccessorLists {
    pub(super) fn new() -> Self {
        let successors = IndexLists { indices: Vec::new(), offsets: vec![0] };
        Self { successors, predecessors: None, has_uncertain_moves: false }
    }

    /// Appends a joint move to the current list, given as the configuration index of each possible outcome.
    #[inline]
    pub(super) fn push_move(&mut self, outcomes: impl Iterator<Item = usize>) {
        let indices = &mut self.successors.indices;
        for (outcome_index, configuration_index) in outcomes.enumerate() {
            if outcome_index > 0
                && let Some(previous) = indices.last_mut()
            {
                *previous |= CONTINUATION_FLAG;
                self.has_uncertain_moves = true;
            }
            indices.push(configuration_index as u32);
        }
    }

    /// Ends the list of one attacker state.
    pub(super) fn end_list(&mut self) {
        self.successors.offsets.push(self.successors.indices.len());
    }

    /// Must be called after the last list. Irreversible moves require a single phase.
    pub(super) fn finish(&mut self, are_moves_reversible: bool) {
        self.successors.indices.shrink_to_fit();
        self.successors.offsets.shrink_to_fit();
        if !are_moves_reversible {
            self.predecessors = Some(self.successors.transpose());
        }
    }

    /// Whether some joint move has several possible outcomes.
    pub(super) fn has_uncertain_moves(&self) -> bool {
        self.has_uncertain_moves
    }

    #[inline(always)]
    pub(super) fn get_successors(&self, attacker_state: usize) -> Successors<'_> {
        Successors(self.successors.get(attacker_state))
    }

    /// The configurations from which a joint move in the phase of `attacker_state` can lead to its
    /// configuration.
    #[inline(always)]
    pub(super) fn get_predecessors(&self, attacker_state: usize) -> &[u32] {
        self.predecessors.as_ref().unwrap_or(&self.successors).get(attacker_state)
    }

    pub(super) fn byte_count(&self) -> usize {
        self.successors.byte_count() + self.predecessors.as_ref().map_or(0, IndexLists::byte_count)
    }
}

/// The possible outcomes of the joint moves from one attacker state.
#[derive(Clone, Copy)]
pub(super) struct Successors<'a>(&'a [u32]);

impl Successors<'_> {
    /// The configuration index of every outcome.
    pub(super) fn iter(self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&successor| (successor & !CONTINUATION_FLAG) as usize)
    }

    /// The union, over the joint moves, of the intersection of `get_word` over each move's outcomes.
    /// `HAS_UNCERTAIN_MOVES` must be the result of [`SuccessorLists::has_uncertain_moves`].
    #[inline(always)]
    pub(super) fn unite<const HAS_UNCERTAIN_MOVES: bool>(self, get_word: impl Fn(usize) -> u64) -> u64 {
        let mut union = 0;
        if !HAS_UNCERTAIN_MOVES {
            for &successor in self.0 {
                union |= get_word(successor as usize);
            }
            return union;
        }
        let mut intersection = u64::MAX;
        for &successor in self.0 {
            intersection &= get_word((successor & !CONTINUATION_FLAG) as usize);
            if successor & CONTINUATION_FLAG == 0 {
                union |= intersection;
                intersection = u64::MAX;
            }
        }
        union
    }
}
