//! K-nearest-neighbour search by Euclidean distance, with a 2-d tree.

use std::cmp::Reverse;

use crate::map::Point;

/// A subtree with at most this number of nodes is scanned linearly.
const MAX_LEAF_SIZE: usize = 8;

/// A search result: the squared distance and the id. Sorts nearest first, then highest id first.
pub(crate) type Neighbour = (u64, Reverse<u32>);

/// An empty slot of a search result. Sorts after every real neighbour.
pub(crate) const NO_NEIGHBOUR: Neighbour = (u64::MAX, Reverse(0));

/// An implicit k-d tree over `(position, id)` entries.
///
/// Entries at the same position share a node. Chasing bots often coincide, and this keeps the
/// tree shallow when they do.
#[derive(Debug, Default)]
pub(crate) struct KdTree {
    /// Sorted by position, then by descending id.
    entries: Vec<(Point, u32)>,
    /// The median of any subtree's slice splits the rest of it, by x and y alternately.
    nodes: Vec<Node>,
    bounds: BoundingBox,
}

/// A distinct position.
#[derive(Clone, Copy, Debug)]
struct Node {
    position: Point,
    /// The index in `KdTree::entries` of the first entry at `position`.
    first_entry: u32,
}

/// Inclusive bounds, indexed by axis.
#[derive(Clone, Copy, Debug, Default)]
struct BoundingBox {
    min: [i32; 2],
    max: [i32; 2],
}

impl KdTree {
    /// Replaces the contents with `entries`. Each coordinate must be in `0..65536`.
    pub(crate) fn rebuild(&mut self, entries: impl Iterator<Item = (Point, u32)>) {
        self.entries.clear();
        self.entries.extend(entries);
        // `(y, x, Reverse(id))` packed into one integer, which sorts faster than the tuple.
        self.entries.sort_unstable_by_key(|&(position, id)| {
            (position.y as u64) << 48 | (position.x as u64) << 32 | u64::from(!id)
        });

        self.nodes.clear();
        let indexed_entries = self.entries.iter().zip(0..);
        self.nodes
            .extend(indexed_entries.map(|(&(position, _), first_entry)| Node { position, first_entry }));
        self.nodes.dedup_by_key(|node| node.position);
        self.bounds = BoundingBox::from_nodes(&self.nodes);
        build_subtree(&mut self.nodes, 0);
    }

    /// Writes the entries nearest to `query` into `nearest`, in ascending order.
    /// `nearest` must initially be filled with [`NO_NEIGHBOUR`].
    #[inline]
    pub(crate) fn find_nearest(&self, query: Point, nearest: &mut [Neighbour]) {
        self.search_subtree(&self.nodes, 0, self.bounds, query, nearest);
    }

    fn search_subtree(
        &self,
        nodes: &[Node],
        axis: usize,
        bounds: BoundingBox,
        query: Point,
        nearest: &mut [Neighbour],
    ) {
        let Some(&(max_distance, _)) = nearest.last() else { return };
        if bounds.distance_squared(query) > max_distance {
            return;
        }
        if nodes.len() <= MAX_LEAF_SIZE {
            for &node in nodes {
                self.insert_candidates(node, query, nearest);
            }
            return;
        }

        let median = nodes.len() / 2;
        let split = get_coordinate(nodes[median].position, axis);
        let (lower_bounds, upper_bounds) = bounds.split_at(axis, split);
        let mut subtrees = [(&nodes[..median], lower_bounds), (&nodes[median + 1..], upper_bounds)];
        // Search the side that contains `query` first, so that the other is usually pruned.
        if get_coordinate(query, axis) > split {
            subtrees.reverse();
        }
        self.insert_candidates(nodes[median], query, nearest);
        for (subtree, bounds) in subtrees {
            self.search_subtree(subtree, axis ^ 1, bounds, query, nearest);
        }
    }

    /// Inserts the entries of `node` into the sorted, non-empty `nearest`, evicting the farthest.
    #[inline]
    fn insert_candidates(&self, node: Node, query: Point, nearest: &mut [Neighbour]) {
        let distance = query.distance_squared(node.position);
        let (max_distance, _) = nearest[nearest.len() - 1];
        if distance > max_distance {
            return;
        }
        for &(position, id) in &self.entries[node.first_entry as usize..] {
            if position != node.position {
                return;
            }
            let candidate = (distance, Reverse(id));
            let Some(rank) = nearest.iter().position(|&neighbour| candidate < neighbour) else { return };
            nearest[rank..].rotate_right(1);
            nearest[rank] = candidate;
        }
    }
}

impl BoundingBox {
    fn from_nodes(nodes: &[Node]) -> Self {
        let coordinates = |axis| nodes.iter().map(move |node| get_coordinate(node.position, axis));
        Self {
            min: [0, 1].map(|axis| coordinates(axis).min().unwrap_or(0)),
            max: [0, 1].map(|axis| coordinates(axis).max().unwrap_or(0)),
        }
    }

    /// The squared distance from `point` to the nearest point of the box.
    #[inline]
    fn distance_squared(self, point: Point) -> u64 {
        let clamp = |axis: usize| get_coordinate(point, axis).max(self.min[axis]).min(self.max[axis]);
        point.distance_squared(Point::new(clamp(0), clamp(1)))
    }

    /// The parts below and above the coordinate `split` on `axis`. Both include `split`.
    #[inline]
    fn split_at(self, axis: usize, split: i32) -> (Self, Self) {
        let (mut lower, mut upper) = (self, self);
        lower.max[axis] = split;
        upper.min[axis] = split;
        (lower, upper)
    }
}

/// `point.x` for `axis` 0, and `point.y` for `axis` 1.
#[inline]
fn get_coordinate(point: Point, axis: usize) -> i32 {
    [point.x, point.y][axis]
}

/// Partitions `nodes` around its median on `axis`, and then each half on the other axis.
fn build_subtree(nodes: &mut [Node], axis: usize) {
    if nodes.len() <= MAX_LEAF_SIZE {
        return;
    }
    let median = nodes.len() / 2;
    let (lower, _, upper) =
        nodes.select_nth_unstable_by_key(median, |node| get_coordinate(node.position, axis));
    build_subtree(lower, axis ^ 1);
    build_subtree(upper, axis ^ 1);
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;

    /// The range is small, so that coincident positions and equal distances are common.
    fn arbitrary_point() -> impl Strategy<Value = Point> {
        (0..16, 0..16).prop_map(|(x, y)| Point::new(x, y))
    }

    proptest! {
        #[test]
        fn find_matches_a_full_sort(
            positions in vec(arbitrary_point(), 0..200),
            query in arbitrary_point(),
            neighbour_count in 0..10_usize,
        ) {
            let entries = positions.into_iter().zip(0..);
            let mut expected: Vec<_> =
                entries.clone().map(|(position, id)| (query.distance_squared(position), Reverse(id))).collect();
            expected.sort();
            expected.resize(neighbour_count, NO_NEIGHBOUR);

            let mut tree = KdTree::default();
            tree.rebuild(entries);
            let mut nearest = vec![NO_NEIGHBOUR; neighbour_count];
            tree.find_nearest(query, &mut nearest);
            prop_assert_eq!(nearest, expected);
        }
    }
}
