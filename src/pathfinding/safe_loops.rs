//! Finds the cells from which an evader can stay ahead of one equally fast pursuer for ever.
//!
//! A state is the evader's cell, with the pursuer exactly two steps away at one of eight offsets. The
//! pursuer wins a state if every step of the evader either reduces the distance, or lets the pursuer follow
//! into another state that it wins. Iterating this rule to a fixed point eliminates dead ends, corners and
//! open floor, where the pursuer can cut corners. The remaining cells are on loops around walls.

use std::sync::Arc;

use crate::map::{Cell, Direction, Grid, Map, SafeLoops};

/// The offsets from the evader of a pursuer that is two steps away.
const PURSUER_OFFSETS: [(i32, i32); 8] =
    [(-2, 0), (2, 0), (0, -2), (0, 2), (-1, -1), (1, -1), (-1, 1), (1, 1)];

/// A cell is in an open area if there is no wall within this Chebyshev distance.
const OPEN_AREA_RADIUS: u8 = 3;

/// A bit mask over the indices of [`PURSUER_OFFSETS`].
type OffsetMask = u8;

/// The offset after a step by each bot, indexed by offset, evader's direction and pursuer's direction.
/// The mask is empty if the bots are no longer two steps apart.
type TransitionTable = [[[OffsetMask; 4]; 4]; 8];

impl Map {
    /// The safe loops of this map, computed on first use.
    pub fn havens(&self) -> &SafeLoops {
        self.path_cache.safe_loops.get_or_init(|| Arc::new(find_safe_loops(self)))
    }
}

impl SafeLoops {
    /// Whether the map has no safe loop.
    pub fn is_empty(&self) -> bool {
        !self.has_safe_cell
    }

    /// Whether an evader at `cell` is safe from a pursuer at any offset.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.is_safe.get(cell) == Some(&true)
    }

    /// Whether `cell` is in an open area, where a faster evader can pass a pursuer without a loop.
    #[inline]
    pub fn is_in_open_area(&self, cell: Cell) -> bool {
        self.is_open_area.get(cell) == Some(&true)
    }

    /// The cells two steps from `evader` from which a pursuer wins.
    #[inline]
    pub fn winning_pursuer_cells(&self, evader: Cell) -> impl Iterator<Item = Cell> + use<> {
        to_offset_indices(self.winning_pursuers.get(evader).copied().unwrap_or(0)).map(move |offset_index| {
            let (dx, dy) = PURSUER_OFFSETS[offset_index];
            evader.offset(dx, dy)
        })
    }
}

fn find_safe_loops(map: &Map) -> SafeLoops {
    let possible_pursuers = Grid::from_fn(map.size(), |cell| find_possible_pursuers(map, cell));
    let winning_pursuers = find_winning_pursuers(map, &possible_pursuers);
    let is_safe =
        Grid::from_fn(map.size(), |cell| possible_pursuers[cell] != 0 && winning_pursuers[cell] == 0);
    SafeLoops {
        has_safe_cell: is_safe.values.contains(&true),
        is_safe,
        winning_pursuers,
        is_open_area: find_open_areas(map),
    }
}

/// The offsets that are reachable from `evader` by a path of two steps.
fn find_possible_pursuers(map: &Map, evader: Cell) -> OffsetMask {
    let mut mask = 0;
    for neighbour in map.neighbours(evader) {
        for pursuer in map.neighbours(neighbour) {
            mask |= to_offset_mask(pursuer.x - evader.x, pursuer.y - evader.y);
        }
    }
    mask
}

/// Computes the fixed point with one row-major sweep, and a worklist for the cells behind the sweep.
fn find_winning_pursuers(map: &Map, possible_pursuers: &Grid<OffsetMask>) -> Grid<OffsetMask> {
    let transitions = build_transition_table();
    let mut winning_pursuers = Grid::<OffsetMask>::new(map.size());
    let mut worklist = Vec::new();
    for sweep_cell in map.size().cells().filter(|&cell| possible_pursuers[cell] != 0) {
        worklist.push(sweep_cell);
        while let Some(evader) = worklist.pop() {
            let mut newly_winning = 0;
            for offset_index in to_offset_indices(possible_pursuers[evader] & !winning_pursuers[evader]) {
                if !has_safe_step(map, &transitions, &winning_pursuers, evader, offset_index) {
                    newly_winning |= 1 << offset_index;
                }
            }
            if newly_winning != 0 {
                winning_pursuers[evader] |= newly_winning;
                // The sweep visits the later neighbours anyway.
                let is_swept = |cell: &Cell| cell.row_major_key() <= sweep_cell.row_major_key();
                worklist.extend(map.neighbours(evader).filter(is_swept));
            }
        }
    }
    winning_pursuers
}

/// Whether `evader` has a step that does not approach the pursuer at `offset_index`, and after which the
/// pursuer has no reply into `winning_pursuers`.
#[inline]
fn has_safe_step(
    map: &Map,
    transitions: &TransitionTable,
    winning_pursuers: &Grid<OffsetMask>,
    evader: Cell,
    offset_index: usize,
) -> bool {
    let (dx, dy) = PURSUER_OFFSETS[offset_index];
    for step in map.exits(evader).iter() {
        let (step_x, step_y) = step.delta();
        let approaches_pursuer = dx * step_x + dy * step_y > 0;
        if approaches_pursuer {
            continue;
        }
        let mut next_offsets = 0;
        for reply in map.exits(evader.offset(dx, dy)).iter() {
            next_offsets |= transitions[offset_index][step as usize][reply as usize];
        }
        if next_offsets & winning_pursuers[evader.neighbour(step)] == 0 {
            return true;
        }
    }
    false
}

fn build_transition_table() -> TransitionTable {
    let steps = Direction::ALL.map(Direction::delta);
    PURSUER_OFFSETS.map(|(dx, dy)| {
        steps.map(|(evader_dx, evader_dy)| {
            steps.map(|(pursuer_dx, pursuer_dy)| {
                to_offset_mask(dx - evader_dx + pursuer_dx, dy - evader_dy + pursuer_dy)
            })
        })
    })
}

/// Finds the cells with no wall within [`OPEN_AREA_RADIUS`], by the maximal-square dynamic program.
fn find_open_areas(map: &Map) -> Grid<bool> {
    // The side of the largest square of floor whose bottom right corner is each cell.
    let mut square_sides = Grid::<u8>::new(map.size());
    for cell in map.size().cells().filter(|&cell| !map.exits(cell).is_empty()) {
        let left = square_sides[cell.offset(-1, 0)];
        let above = square_sides[cell.offset(0, -1)];
        let above_left = square_sides[cell.offset(-1, -1)];
        square_sides[cell] = left.min(above).min(above_left).saturating_add(1);
    }
    Grid::from_fn(map.size(), |cell| {
        let bottom_right = cell.offset(OPEN_AREA_RADIUS.into(), OPEN_AREA_RADIUS.into());
        square_sides.get(bottom_right).is_some_and(|&side| side > 2 * OPEN_AREA_RADIUS)
    })
}

/// The mask of the offset `(dx, dy)`, which is empty if that is not in [`PURSUER_OFFSETS`].
fn to_offset_mask(dx: i32, dy: i32) -> OffsetMask {
    PURSUER_OFFSETS.iter().position(|&offset| offset == (dx, dy)).map_or(0, |index| 1 << index)
}

#[inline]
fn to_offset_indices(mask: OffsetMask) -> impl Iterator<Item = usize> {
    (0..PURSUER_OFFSETS.len()).filter(move |index| mask >> index & 1 == 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::Generator;

    fn generate_maps() -> impl Iterator<Item = Map> {
        Generator::ALL
            .iter()
            .flat_map(|generator| (0..4).map(|seed| generator.generate("19x15".parse().unwrap(), seed)))
    }

    #[test]
    fn worklist_matches_repeated_full_sweeps() {
        let transitions = build_transition_table();
        for map in generate_maps() {
            let mut expected = Grid::<OffsetMask>::new(map.size());
            loop {
                let previous = expected.clone();
                for cell in map.size().cells() {
                    for offset_index in to_offset_indices(find_possible_pursuers(&map, cell)) {
                        if !has_safe_step(&map, &transitions, &previous, cell, offset_index) {
                            expected[cell] |= 1 << offset_index;
                        }
                    }
                }
                if expected == previous {
                    break;
                }
            }
            assert_eq!(map.havens().winning_pursuers, expected);
        }
    }

    #[test]
    fn open_areas_match_a_scan_of_each_block() {
        for map in generate_maps() {
            let is_open = |cell: Cell| cell.block(OPEN_AREA_RADIUS.into()).all(|cell| map.is_floor(cell));
            assert_eq!(find_open_areas(&map), Grid::from_fn(map.size(), is_open));
        }
    }
}
