//! A test oracle that finds a map's loops by brute force, independently of the code that `evader` uses.
//!
//! A *loop* is a shortest cycle around a wall cell. A cycle encloses a wall cell if it crosses the vertical
//! ray above that cell an odd number of times.

use std::collections::VecDeque;

use chaselab::prelude::*;

/// The lead over the attacker with which the defender must reach a loop.
const MIN_LEAD_CELLS: u32 = 2;

/// Whether the defender of `scenario` reaches a loop at least [`MIN_LEAD_CELLS`] ahead of the attacker.
pub fn can_defender_reach_loop(scenario: &Scenario) -> bool {
    let map = &*scenario.map;
    let placements = scenario.placements().unwrap();
    let [attacker_distances, defender_distances] = Team::BOTH.map(|team| {
        let start = placements.iter().find(|placement| placement.team == team).unwrap().cell;
        // The ray above a cell outside the map is never crossed, so this is a plain BFS.
        let [distances, _] = compute_distances_by_parity(map, start, Cell::new(-1, -1));
        distances
    });
    let has_lead = |cell: Cell| match (defender_distances[cell], attacker_distances[cell]) {
        (Some(defender_distance), Some(attacker_distance)) => {
            defender_distance + MIN_LEAD_CELLS <= attacker_distance
        }
        _ => false,
    };
    map.size()
        .cells()
        .filter(|&cell| is_obstacle_corner(map, cell))
        .flat_map(|wall| find_loop_cells(map, wall))
        .any(has_lead)
}

/// Whether `cell` is a wall, and the four neighbours that precede it in row-major order are floor.
fn is_obstacle_corner(map: &Map, cell: Cell) -> bool {
    !map.is_floor(cell) && cell.block(1).take(4).all(|neighbour| map.is_floor(neighbour))
}

/// The cells that lie on any shortest cycle around `wall`.
fn find_loop_cells(map: &Map, wall: Cell) -> Vec<Cell> {
    let mut cycle_lengths = Vec::new();
    for y in 0..wall.y {
        let start = Cell::new(wall.x, y);
        if !map.is_floor(start) {
            continue;
        }
        // Two paths of opposite parity from `start` to `cell` form a cycle around `wall`.
        let [even_distances, odd_distances] = compute_distances_by_parity(map, start, wall);
        for cell in map.size().cells() {
            if let Some(even_distance) = even_distances[cell]
                && let Some(odd_distance) = odd_distances[cell]
            {
                cycle_lengths.push((cell, even_distance + odd_distance));
            }
        }
    }
    let min_length = cycle_lengths.iter().map(|&(_, length)| length).min();
    cycle_lengths
        .into_iter()
        .filter(|&(_, length)| Some(length) == min_length)
        .map(|(cell, _)| cell)
        .collect()
}

/// Runs a BFS from `start`, and returns the distances in cells by paths that cross the ray above `wall` an
/// even and an odd number of times.
fn compute_distances_by_parity(map: &Map, start: Cell, wall: Cell) -> [Grid<Option<u32>>; 2] {
    let mut distances: [Grid<Option<u32>>; 2] = [Grid::new(map.size()), Grid::new(map.size())];
    let mut queue = VecDeque::from([(start, 0_usize, 0)]);
    while let Some((cell, parity, distance)) = queue.pop_front() {
        if distances[parity][cell].is_some() {
            continue;
        }
        distances[parity][cell] = Some(distance);
        for neighbour in map.neighbours(cell) {
            let crosses_ray = cell.y < wall.y && cell.x != neighbour.x && cell.x.min(neighbour.x) == wall.x;
            let next_parity = if crosses_ray { 1 - parity } else { parity };
            queue.push_back((neighbour, next_parity, distance + 1));
        }
    }
    distances
}
