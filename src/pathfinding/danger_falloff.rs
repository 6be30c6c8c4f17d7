//! The danger models: how one attacker's danger falls off with distance and walls.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumMessage, EnumString, VariantArray};

use super::{Field, Visit};
use crate::map::{CELL, Cell, Map, Point};

/// The danger at Chebyshev distances 0, 1 and 2 from an attacker's cell, in the square and walled models.
const RING_SCORES: [u32; 3] = [160, 60, 10];

/// The distance at which the smooth model's danger reaches 0, in points.
const SMOOTH_RADIUS: u32 = 4 * CELL as u32;

/// The integer square root of each squared distance within [`SMOOTH_RADIUS`].
static SQUARE_ROOTS: [u8; (SMOOTH_RADIUS * SMOOTH_RADIUS) as usize] = {
    let mut roots = [0; _];
    let mut square = 0_usize;
    while square < roots.len() {
        roots[square] = square.isqrt() as u8;
        square += 1;
    }
    roots
};

// The variants' doc comments are shown in `--help` and as tooltips.
/// The falloff of an attacker's danger. A cell's danger is the sum over all attackers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = String, parse_err_fn = format_parse_error)]
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DangerModel {
    /// The classic square rings, which leak through walls
    Square,
    /// The classic rings, stopped by walls
    Walled,
    /// Round, fading with distance, and stopped by walls
    #[default]
    Smooth,
}

fn format_parse_error(_text: &str) -> String {
    "the danger models are square, walled and smooth".to_owned()
}

impl DangerModel {
    /// Every model.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Calls `add_score` with each cell that an attacker at `attacker` endangers, and that cell's score.
    /// `scratch_field` is a reusable buffer.
    #[inline]
    pub(super) fn compute_contributions(
        self,
        attacker: Point,
        map: &Map,
        scratch_field: &mut Field,
        mut add_score: impl FnMut(Cell, u32),
    ) {
        let attacker_cell = attacker.cell();
        match self {
            Self::Square => {
                for cell in attacker_cell.block(2) {
                    if map.size().contains(cell) {
                        add_score(cell, compute_ring_score(attacker_cell, cell));
                    }
                }
            }
            Self::Walled => {
                let compute_score = |cell, distance| compute_walled_score(attacker_cell, cell, distance);
                propagate_danger(scratch_field, map, attacker_cell.centre(), compute_score, add_score);
            }
            Self::Smooth => {
                let compute_score = |cell, distance| compute_smooth_score(attacker, cell, distance);
                propagate_danger(scratch_field, map, attacker, compute_score, add_score);
            }
        }
    }
}

/// Runs a BFS from `source`, and calls `add_score` with `compute_score(cell, path_distance)` for each cell.
/// The search does not expand a cell whose score is 0.
#[inline]
fn propagate_danger(
    field: &mut Field,
    map: &Map,
    source: Point,
    compute_score: impl Fn(Cell, u32) -> u32,
    mut add_score: impl FnMut(Cell, u32),
) {
    field.start(map, [source]);
    field.flood(map, |reached| {
        let score = compute_score(reached.cell, reached.distance);
        if score == 0 {
            return Visit::Avoid;
        }
        add_score(reached.cell, score);
        Visit::Spread
    });
}

#[inline]
fn compute_ring_score(attacker_cell: Cell, cell: Cell) -> u32 {
    let chebyshev_distance = attacker_cell.x.abs_diff(cell.x).max(attacker_cell.y.abs_diff(cell.y));
    RING_SCORES.get(chebyshev_distance as usize).copied().unwrap_or(0)
}

/// The ring score if the path to `cell` needs no detour, and otherwise 0.
#[inline]
fn compute_walled_score(attacker_cell: Cell, cell: Cell, path_distance: u32) -> u32 {
    let has_detour = path_distance != attacker_cell.centre().manhattan(cell.centre());
    if has_detour { 0 } else { compute_ring_score(attacker_cell, cell) }
}

/// A quadratic falloff in the Euclidean distance plus the detour that walls force. That distance is
/// isotropic in open space, bends around corners, and does not cross walls.
#[inline]
fn compute_smooth_score(attacker: Point, cell: Cell, path_distance: u32) -> u32 {
    let detour = path_distance - attacker.manhattan(cell.centre());
    let distance_squared = attacker.distance_squared(cell.centre());
    let euclidean_distance = SQUARE_ROOTS.get(distance_squared as usize).copied().unwrap_or(u8::MAX);
    let proximity = SMOOTH_RADIUS.saturating_sub(u32::from(euclidean_distance) + detour);
    (RING_SCORES[0] * proximity * proximity).div_ceil(SMOOTH_RADIUS * SMOOTH_RADIUS)
}
