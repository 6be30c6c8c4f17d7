//! The graph of one bot's states and moves under a [`BotModel`].

use std::{ops::Range, sync::Arc};

use super::{
    bitset::{AdjacencyBuilder, BitsetAdjacency},
    bot_model::{BotModel, MoveOutcome, Movement},
    lattice::{Lattice, Site},
};
use crate::{
    map::{CELL, Cell, Direction, Map, Point},
    platform,
    sim::{Carry, Intent},
};

/// The index of a state in a [`PositionGraph`]: `site * class_count + carry_class`.
pub(super) type Node = u32;

/// A legal move. Its possible destinations are a range of [`PositionGraph::destinations`].
struct Move {
    intent: Intent,
    destination_count: u8,
    first_destination: u32,
}

/// The inclusive bounding box of the real positions that a site represents.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) min: Point,
    pub(super) max: Point,
}

/// The states in which a bot can be between two rounds, and the moves between them.
pub(super) struct PositionGraph {
    pub(super) model: BotModel,
    pub(super) lattice: Lattice,
    class_count: u32,
    moves: Vec<Move>,
    /// The start of each node's list in `moves`, and then the end of the last list.
    move_offsets: Vec<u32>,
    destinations: Vec<Node>,
}

impl PositionGraph {
    pub(super) fn new(map: &Map, model: BotModel) -> Arc<Self> {
        let mut graph = Self {
            model,
            lattice: Lattice::new(map, model.lattice),
            class_count: model.class_count(),
            moves: Vec::new(),
            move_offsets: vec![0],
            destinations: Vec::new(),
        };
        let list_outcomes = |offset| match model.movement {
            Movement::Carried(classes) => classes.list_outcomes(offset),
            _ => vec![vec![MoveOutcome { distance: model.lattice.spacing, class: 0 }]],
        };
        let outcomes_by_offset: Vec<_> = (0..CELL).map(list_outcomes).collect();
        for node in graph.nodes() {
            platform::yield_every_32(node as usize);
            graph.add_moves(node, &outcomes_by_offset);
        }
        graph.moves.shrink_to_fit();
        graph.destinations.shrink_to_fit();
        graph.move_offsets.shrink_to_fit();
        Arc::new(graph)
    }

    /// Appends the moves of `node`. `outcomes_by_offset` is indexed by the distance past the last centre
    /// line, and then by carry class.
    fn add_moves(&mut self, node: Node, outcomes_by_offset: &[Vec<Vec<MoveOutcome>>]) {
        let site = node / self.class_count;
        let class = node % self.class_count;
        let position = self.get_node_position(node);
        self.begin_move(None, 1);
        self.destinations.push(node);
        for (direction_index, direction) in Direction::ALL.into_iter().enumerate() {
            if self.lattice.neighbours[site as usize][direction_index] == site {
                continue;
            }
            let offset = Cell::new(0, 0).centre().gap(direction, position).rem_euclid(CELL);
            let outcomes = &outcomes_by_offset[offset as usize][class as usize];
            self.begin_move(Some(direction), outcomes.len());
            for outcome in outcomes {
                let mut destination_site = site;
                for _ in 0..outcome.distance / self.model.lattice.spacing {
                    destination_site = self.lattice.neighbours[destination_site as usize][direction_index];
                }
                self.destinations.push(destination_site * self.class_count + outcome.class);
            }
        }
        self.move_offsets.push(self.moves.len() as u32);
    }

    fn begin_move(&mut self, intent: Intent, destination_count: usize) {
        let first_destination = self.destinations.len() as u32;
        self.moves.push(Move { intent, destination_count: destination_count as u8, first_destination });
    }

    pub(super) fn node_count(&self) -> usize {
        self.lattice.positions.len() * self.class_count as usize
    }

    pub(super) fn nodes(&self) -> Range<Node> {
        0..self.node_count() as Node
    }

    /// The nodes at `site`, one per carry class.
    pub(super) fn get_site_nodes(&self, site: Site) -> Range<Node> {
        site * self.class_count..(site + 1) * self.class_count
    }

    pub(super) fn get_node_position(&self, node: Node) -> Point {
        self.lattice.positions[(node / self.class_count) as usize]
    }

    /// The extent of each site. It is a single point unless the model has blocks.
    pub(super) fn list_extents(&self, map: &Map) -> Vec<Extent> {
        let mut extents = Vec::new();
        for &position in &self.lattice.positions {
            let (mut min, mut max) = (position, position);
            if self.model.movement == Movement::Blocks {
                for point in self.lattice.iter_block_points(position).filter(|&point| map.fits(point)) {
                    min = Point::new(min.x.min(point.x), min.y.min(point.y));
                    max = Point::new(max.x.max(point.x), max.y.max(point.y));
                }
            }
            extents.push(Extent { min, max });
        }
        extents
    }

    pub(super) fn to_bitset_adjacency(&self) -> BitsetAdjacency {
        let mut builder = AdjacencyBuilder::new(self.node_count());
        for node in self.nodes() {
            platform::yield_every_32(node as usize);
            for (move_index, (_, destinations)) in self.iter_legal_moves(node).enumerate() {
                builder.add_move(node, move_index, destinations);
            }
        }
        builder.build()
    }

    /// The legal moves from `node`, each with its possible destinations: staying first, then each open
    /// direction.
    #[inline]
    pub(super) fn iter_legal_moves(&self, node: Node) -> impl Iterator<Item = (Intent, &[Node])> + Clone {
        let range = self.move_offsets[node as usize] as usize..self.move_offsets[node as usize + 1] as usize;
        self.moves[range].iter().map(|legal_move| {
            let destinations = &self.destinations[legal_move.first_destination as usize..];
            (legal_move.intent, &destinations[..legal_move.destination_count.into()])
        })
    }

    /// The node that represents a bot with `position` and `carry`, if the model has one.
    pub(super) fn find_node(&self, position: Point, carry: Carry) -> Option<Node> {
        let site = match self.model.movement {
            Movement::Blocks => self.lattice.find_nearest_site(position)?,
            Movement::Carried(classes) if !classes.contains(carry) => return None,
            _ => self.lattice.find_site(position)?,
        };
        Some(self.to_node(site, carry))
    }

    /// The node nearest to a bot with `position` and `carry`, or `None` if `position` is in a wall.
    pub(super) fn find_nearest_node(&self, position: Point, carry: Carry) -> Option<Node> {
        Some(self.to_node(self.lattice.find_nearest_site(position)?, carry))
    }

    fn to_node(&self, site: Site, carry: Carry) -> Node {
        match self.model.movement {
            Movement::Carried(classes) => site * self.class_count + classes.to_class(carry),
            _ => site,
        }
    }

    pub(super) fn byte_count(&self) -> usize {
        self.lattice.byte_count()
            + size_of_val(&self.moves[..])
            + size_of_val(&self.move_offsets[..])
            + size_of_val(&self.destinations[..])
    }
}
