//! The bit sets of the defender's nodes at which a discretized game ends: captures and exits.

use super::{
    Problem,
    bitset::{WORD_BITS, collect_bitset},
    bot_model::Movement,
    game_model::Fidelity,
    position_graph::{Extent, PositionGraph},
};
use crate::{
    map::{CELL, Goal, Map, Point},
    platform,
};

/// The bit set of the defender nodes that can be in an exit. A node is a block only in a bound for the
/// attackers, who must then assume the escape.
pub(super) fn build_exit_set(problem: &Problem, defender_graph: &PositionGraph) -> Vec<u64> {
    let mut exit_nodes = Vec::new();
    for (site, extent) in (0..).zip(defender_graph.list_extents(&problem.map)) {
        let mut cells = extent.min.cell().rectangle(extent.max.cell());
        if cells.any(|cell| problem.goals.at(cell) == Some(Goal::Exit)) {
            exit_nodes.extend(defender_graph.get_site_nodes(site));
        }
    }
    collect_bitset(defender_graph.node_count().div_ceil(WORD_BITS), exit_nodes.into_iter())
}

/// Concatenates, for each node of `attacker_graph`, the bit set of the defender nodes that it captures.
pub(super) fn build_capture_sets(
    map: &Map,
    attacker_graph: &PositionGraph,
    defender_graph: &PositionGraph,
    fidelity: &Fidelity,
) -> Vec<u64> {
    let (is_capture, search_radius): (fn(Extent, Extent) -> bool, _) = match fidelity {
        Fidelity::Estimate { .. } => (is_touching, CELL),
        _ if attacker_graph.model.movement == Movement::Blocks => {
            (can_overlap, CELL + attacker_graph.model.lattice.spacing / 2)
        }
        _ => (must_overlap, CELL),
    };
    let word_count = defender_graph.node_count().div_ceil(WORD_BITS);
    let defender_extents = defender_graph.list_extents(map);
    let mut capture_sets = Vec::with_capacity(attacker_graph.node_count() * word_count);
    for (site, attacker_extent) in attacker_graph.list_extents(map).into_iter().enumerate() {
        platform::yield_every_32(site);
        let captured_nodes = defender_graph
            .lattice
            .find_sites_near(attacker_graph.lattice.positions[site], search_radius)
            .filter(|&defender_site| is_capture(attacker_extent, defender_extents[defender_site as usize]))
            .flat_map(|defender_site| defender_graph.get_site_nodes(defender_site));
        let capture_set = collect_bitset(word_count, captured_nodes);
        for _ in 0..attacker_graph.model.class_count() {
            capture_sets.extend_from_slice(&capture_set);
        }
    }
    capture_sets
}

/// Whether the bots overlap wherever they are within their extents.
fn must_overlap(attacker: Extent, defender: Extent) -> bool {
    attacker.min.overlaps(defender.max) && attacker.max.overlaps(defender.min)
}

/// Whether the bots overlap at some positions within their extents. `defender` must be a single point.
fn can_overlap(attacker: Extent, defender: Extent) -> bool {
    let Point { x, y } = defender.min;
    let nearest =
        Point::new(x.clamp(attacker.min.x, attacker.max.x), y.clamp(attacker.min.y, attacker.max.y));
    nearest.overlaps(defender.min)
}

/// Whether bots at two single points overlap or share part of an edge. An estimate counts that as a capture,
/// because under the real rules they would overlap between two nodes, in passing or in cutting a corner.
fn is_touching(attacker: Extent, defender: Extent) -> bool {
    let (attacker, defender) = (attacker.min, defender.min);
    let chebyshev_distance = attacker.x.abs_diff(defender.x).max(attacker.y.abs_diff(defender.y));
    chebyshev_distance <= CELL as u32 && attacker.manhattan(defender) < 2 * CELL as u32
}
