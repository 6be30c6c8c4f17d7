//! The states, moves and terminal conditions of a discretized game.
//!
//! - A *configuration* is the node of each attacker.
//! - An *attacker state* is a phase and a configuration. Its index is phase-major.
//! - A *state* is an attacker state and the defender's node. A set of states is stored as one bit set of
//!   defender nodes per attacker state.

use std::{ops::Range, sync::Arc};

use super::{
    Problem,
    bitset::{BitsetAdjacency, WORD_BITS, count_nested_bytes},
    game_model::GameModel,
    position_graph::{Node, PositionGraph},
    successor_lists::SuccessorLists,
    terminal_sets::{build_capture_sets, build_exit_set},
};
use crate::{
    map::{Map, Team},
    platform,
    sim::Intent,
};

/// The node of each attacker. With a single attacker, the second node is 0.
pub(super) type Configuration = [Node; 2];

/// One legal move of each attacker.
#[derive(Clone, Copy)]
pub(super) struct JointMove<'a> {
    pub(super) intents: [Intent; 2],
    /// The possible destinations of each attacker.
    destinations: [&'a [Node]; 2],
}

pub(super) struct StateSpace {
    pub(super) model: GameModel,
    /// The graph of each attacker, and then of the defender. Bots with equal models share a graph.
    graphs: Vec<Arc<PositionGraph>>,
    pub(super) configurations: Vec<Configuration>,
    /// Whether there are two attackers with the same model, so that configurations are unordered pairs.
    are_attackers_interchangeable: bool,
    pub(super) successor_lists: SuccessorLists,

    /// The length of a bit set of defender nodes, in words.
    pub(super) word_count: usize,
    pub(super) defender_adjacency: BitsetAdjacency,
    /// The bit set of the defender nodes that are in an exit.
    pub(super) exit_nodes: Vec<u64>,
    /// For each attacker, the concatenated bit sets of the defender nodes that it captures from each node.
    capture_sets: Vec<Vec<u64>>,
}

impl StateSpace {
    pub(super) fn new(problem: &Problem, model: GameModel) -> Self {
        let graphs = build_graphs(&problem.map, &model);
        let (defender_graph, attacker_graphs) =
            graphs.split_last().expect("the last graph is the defender's");
        let are_attackers_interchangeable = attacker_graphs.len() == 2 && model.bots[0] == model.bots[1];

        let mut space = Self {
            configurations: list_configurations(attacker_graphs, are_attackers_interchangeable),
            are_attackers_interchangeable,
            successor_lists: SuccessorLists::new(),
            word_count: defender_graph.node_count().div_ceil(WORD_BITS),
            defender_adjacency: defender_graph.to_bitset_adjacency(),
            exit_nodes: build_exit_set(problem, defender_graph),
            capture_sets: attacker_graphs
                .iter()
                .map(|graph| build_capture_sets(&problem.map, graph, defender_graph, &model.fidelity))
                .collect(),
            model,
            graphs,
        };
        space.successor_lists = space.build_successor_lists();
        space
    }

    fn build_successor_lists(&self) -> SuccessorLists {
        let mut lists = SuccessorLists::new();
        for phase in 0..self.model.phase_count {
            for (configuration_index, &configuration) in self.configurations.iter().enumerate() {
                platform::yield_every_32(configuration_index);
                self.for_each_joint_move(configuration, phase, |joint_move| {
                    lists.push_move(self.iter_outcomes(joint_move));
                });
                lists.end_list();
            }
        }
        lists.finish(self.model.are_attacker_moves_reversible());
        lists
    }

    pub(super) fn attacker_count(&self) -> usize {
        self.graphs.len() - 1
    }

    pub(super) fn attacker_state_count(&self) -> usize {
        self.model.phase_count * self.configurations.len()
    }

    /// The attacker states of `phase`, which wraps around.
    #[inline]
    pub(super) fn get_attacker_states(&self, phase: usize) -> Range<usize> {
        let start = phase % self.model.phase_count * self.configurations.len();
        start..start + self.configurations.len()
    }

    /// The graph of the bot at `bot_index` within `team`.
    pub(super) fn get_bot_graph(&self, team: Team, bot_index: usize) -> &PositionGraph {
        match team {
            Team::Attacker => &self.graphs[bot_index],
            Team::Defender => self.defender_graph(),
        }
    }

    pub(super) fn defender_graph(&self) -> &PositionGraph {
        &self.graphs[self.attacker_count()]
    }

    pub(super) fn can_defender_move_in(&self, phase: usize) -> bool {
        self.defender_graph().model.can_move_in(phase)
    }

    /// The index of `configuration` in `configurations`.
    #[inline]
    pub(super) fn to_configuration_index(&self, configuration: Configuration) -> usize {
        let [first, second] = configuration.map(|node| node as usize);
        if self.attacker_count() == 1 {
            first
        } else if self.are_attackers_interchangeable {
            // The index in a lower triangular matrix.
            let row = first.max(second);
            row * (row + 1) / 2 + first.min(second)
        } else {
            first * self.graphs[1].node_count() + second
        }
    }

    /// Calls `visit` with every combination of the attackers' legal moves from `configuration` in `phase`.
    #[inline]
    pub(super) fn for_each_joint_move(
        &self,
        configuration: Configuration,
        phase: usize,
        mut visit: impl FnMut(JointMove),
    ) {
        let iter_moves = |attacker_index: usize| {
            let graph = &self.graphs[attacker_index];
            let can_move = attacker_index < self.attacker_count() && graph.model.can_move_in(phase);
            // An attacker that is absent, or skips this phase, has only the first move, which is to stay.
            let move_limit = if can_move { usize::MAX } else { 1 };
            graph.iter_legal_moves(configuration[attacker_index]).take(move_limit)
        };
        let second_moves = iter_moves(1);
        for (first_intent, first_nodes) in iter_moves(0) {
            for (second_intent, second_nodes) in second_moves.clone() {
                visit(JointMove {
                    intents: [first_intent, second_intent],
                    destinations: [first_nodes, second_nodes],
                });
            }
        }
    }

    /// The configuration index of each possible outcome of `joint_move`.
    #[inline]
    pub(super) fn iter_outcomes(&self, joint_move: JointMove) -> impl Iterator<Item = usize> {
        let [first_nodes, second_nodes] = joint_move.destinations;
        first_nodes.iter().flat_map(move |&first| {
            second_nodes.iter().map(move |&second| self.to_configuration_index([first, second]))
        })
    }

    /// One word of the bit set of the defender nodes that attackers at `configuration` capture.
    #[inline(always)]
    pub(super) fn get_captured_nodes(&self, configuration: Configuration, word_index: usize) -> u64 {
        let mut captured = 0;
        for (capture_sets, node) in self.capture_sets.iter().zip(configuration) {
            captured |= capture_sets[node as usize * self.word_count + word_index];
        }
        captured
    }

    pub(super) fn byte_count(&self) -> usize {
        let graph_bytes = self.graphs.iter().map(|graph| graph.byte_count() / Arc::strong_count(graph));
        graph_bytes.sum::<usize>()
            + self.configurations.capacity() * size_of::<Configuration>()
            + self.successor_lists.byte_count()
            + self.defender_adjacency.byte_count()
            + size_of_val(&self.exit_nodes[..])
            + count_nested_bytes(&self.capture_sets)
    }
}

fn build_graphs(map: &Map, model: &GameModel) -> Vec<Arc<PositionGraph>> {
    let mut graphs = Vec::<Arc<PositionGraph>>::new();
    for &bot in &model.bots {
        let graph = match graphs.iter().find(|graph| graph.model == bot) {
            Some(graph) => graph.clone(),
            None => PositionGraph::new(map, bot),
        };
        graphs.push(graph);
    }
    graphs
}

/// Lists the configurations in the order of [`StateSpace::to_configuration_index`].
fn list_configurations(
    attacker_graphs: &[Arc<PositionGraph>],
    are_interchangeable: bool,
) -> Vec<Configuration> {
    let mut configurations = Vec::new();
    for first in attacker_graphs[0].nodes() {
        let second_nodes = match attacker_graphs.get(1) {
            None => 0..1,
            Some(_) if are_interchangeable => 0..first + 1,
            Some(second_graph) => second_graph.nodes(),
        };
        configurations.extend(second_nodes.map(|second| [first, second]));
    }
    configurations.shrink_to_fit();
    configurations
}
