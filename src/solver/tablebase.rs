//! One solved discretized game, and the lookup of its states and moves.

use super::{
    BotPositions, GameValue,
    bitset::{to_bit_mask, to_word_index},
    depth_table::DepthTable,
    game_model::Fidelity,
    position_graph::{Node, PositionGraph},
    retrograde::{Objective, SequentialGame},
    state_space::{Configuration, StateSpace},
};
use crate::{
    map::{Cell, Map, Point, Team},
    sim::{Carry, Intent},
};

/// A move of a team, as the intents of its bots in order of id, with the value that the move guarantees.
pub type EvaluatedMove = ([Intent; 2], GameValue);

/// The attackers' configuration and the defender's node.
pub(super) type State = (Configuration, Node);

pub(super) struct Tablebase {
    pub(super) space: StateSpace,
    /// For each team of the model, the depth to capture and, if there are exits, the depth to escape.
    pub(super) depth_tables: Vec<(SequentialGame, DepthTable)>,
}

impl Tablebase {
    pub(super) fn byte_count(&self) -> usize {
        self.space.byte_count() + self.depth_tables.iter().map(|(_, table)| table.byte_count()).sum::<usize>()
    }

    /// The state that represents `positions`, if the model has one.
    pub(super) fn find_state(&self, positions: &BotPositions) -> Option<State> {
        self.find_state_by(positions, PositionGraph::find_node)
    }

    /// The state that is nearest to `positions`, or `None` if a bot is in a wall.
    pub(super) fn find_nearest_state(&self, positions: &BotPositions) -> Option<State> {
        self.find_state_by(positions, PositionGraph::find_nearest_node)
    }

    fn find_state_by(
        &self,
        positions: &BotPositions,
        find_node: impl Fn(&PositionGraph, Point, Carry) -> Option<Node>,
    ) -> Option<State> {
        let find_bot_node = |team, bot_index| {
            let graph = self.space.get_bot_graph(team, bot_index);
            find_node(graph, positions.get(team, bot_index), positions.get_carry(team, bot_index))
        };
        let first = find_bot_node(Team::Attacker, 0)?;
        let second = if self.space.attacker_count() == 2 { find_bot_node(Team::Attacker, 1)? } else { 0 };
        Some(([first, second], find_bot_node(Team::Defender, 0)?))
    }

    /// Each move that the model allows `team` from `state` in phase 0. Staying comes first.
    pub(super) fn evaluate_moves(&self, state: State, team: Team) -> Vec<EvaluatedMove> {
        let (configuration, defender_node) = state;
        let space = &self.space;
        let evaluator = self.create_evaluator(team);
        let defender_moves = space.defender_graph().iter_legal_moves(defender_node);
        let mut moves = Vec::new();
        match team {
            Team::Attacker => {
                let replies: Vec<_> = defender_moves.flat_map(|(_, nodes)| nodes).copied().collect();
                space.for_each_joint_move(configuration, 0, |joint_move| {
                    let value = evaluator.evaluate_worst_case(space.iter_outcomes(joint_move), &replies);
                    moves.push((joint_move.intents, value));
                });
            }
            Team::Defender => {
                let replies =
                    space.successor_lists.get_successors(space.to_configuration_index(configuration));
                for (intent, nodes) in defender_moves {
                    moves.push(([intent; 2], evaluator.evaluate_worst_case(replies.iter(), nodes)));
                }
            }
        }
        moves
    }

    /// Whether attackers at the centre of `cell`, with any carries, can force the capture of a defender in
    /// any state in the same region of `map`. The model must have the attackers' guarantees.
    pub(super) fn is_region_won_from(&self, map: &Map, cell: Cell) -> bool {
        let space = &self.space;
        let list_nodes = |attacker_index| {
            let graph = space.get_bot_graph(Team::Attacker, attacker_index);
            graph.lattice.find_site(cell.centre()).map(|site| graph.get_site_nodes(site))
        };
        let second_nodes = if space.attacker_count() == 2 { list_nodes(1) } else { Some(0..1) };
        let (Some(first_nodes), Some(second_nodes)) = (list_nodes(0), second_nodes) else { return false };
        let defender_graph = space.defender_graph();
        let regions = map.regions();
        let is_in_region =
            |&node: &Node| regions.connected(defender_graph.get_node_position(node).cell(), cell);
        let defender_nodes: Vec<_> = defender_graph.nodes().filter(is_in_region).collect();

        let evaluator = self.create_evaluator(Team::Attacker);
        for first in first_nodes {
            let configurations =
                second_nodes.clone().map(|second| space.to_configuration_index([first, second]));
            if evaluator.evaluate_worst_case(configurations, &defender_nodes).ticks_to_capture().is_none() {
                return false;
            }
        }
        true
    }

    #[inline]
    fn create_evaluator(&self, first_mover: Team) -> MoveEvaluator<'_> {
        let find_table = |objective| {
            let game = SequentialGame { objective, first_mover };
            self.depth_tables.iter().find(|(table_game, _)| *table_game == game).map(|(_, table)| table)
        };
        MoveEvaluator {
            space: &self.space,
            first_mover,
            capture_depths: find_table(Objective::Capture),
            escape_depths: find_table(Objective::Escape),
            phase_offset: self.space.get_attacker_states(1).start,
        }
    }
}

/// Evaluates the moves of `first_mover` in phase 0, by the states in which that round can end.
struct MoveEvaluator<'a> {
    space: &'a StateSpace,
    first_mover: Team,
    capture_depths: Option<&'a DepthTable>,
    escape_depths: Option<&'a DepthTable>,
    /// The index of the first attacker state of the next phase.
    phase_offset: usize,
}

impl MoveEvaluator<'_> {
    /// The value, in ticks, of a move after which the round can end in any combination of
    /// `configuration_indices` and `defender_nodes`.
    #[inline]
    fn evaluate_worst_case(
        &self,
        configuration_indices: impl Iterator<Item = usize>,
        defender_nodes: &[Node],
    ) -> GameValue {
        let mut worst_value = GameValue::Draw;
        let mut worst_score = i64::MAX;
        for configuration_index in configuration_indices {
            for &node in defender_nodes {
                let value = self.evaluate_state(configuration_index, node);
                let score = value.score_for(self.first_mover);
                if score < worst_score {
                    worst_value = value;
                    worst_score = score;
                }
            }
        }
        worst_value.map_duration(|depth| match self.space.model.fidelity {
            Fidelity::Estimate { ticks_per_round } => (f64::from(depth + 1) * ticks_per_round).round() as u32,
            _ => depth + 1,
        })
    }

    /// The value, in further rounds, of the state at the end of the round.
    #[inline]
    fn evaluate_state(&self, configuration_index: usize, defender_node: Node) -> GameValue {
        let space = self.space;
        let word_index = to_word_index(defender_node);
        let node_mask = to_bit_mask(defender_node);
        let get_depth = |table: Option<&DepthTable>| {
            table?.get(space, self.phase_offset + configuration_index, defender_node)
        };
        if space.get_captured_nodes(space.configurations[configuration_index], word_index) & node_mask != 0 {
            GameValue::Caught(0)
        } else if space.exit_nodes[word_index] & node_mask != 0 {
            GameValue::Escaped(0)
        } else if let Some(depth) = get_depth(self.capture_depths) {
            GameValue::Caught(depth)
        } else if let Some(depth) = get_depth(self.escape_depths) {
            GameValue::Escaped(depth)
        } else {
            GameValue::Draw
        }
    }
}
