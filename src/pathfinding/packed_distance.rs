//! The encoding of a cell's distance in a BFS distance field, and a vectorized scan over all cells.

use crate::map::{
    CELL, Grid,
    spatial::{FILTER_BATCH_SIZE, set_bit_indices},
};

/// The sign bit, with `distance + 1` in the other bits.
///
/// Every reached cell is therefore negative and ordered by distance. Zeroed memory reads as [`UNVISITED`],
/// a step is one addition, and one signed comparison tests whether a new distance improves on any old value.
pub(super) type PackedDistance = i32;

/// Unpacks as unreached. Every real distance improves on it.
pub(super) const UNVISITED: PackedDistance = 0;

/// Unpacks as unreached. No real distance improves on it.
pub(super) const BLOCKED: PackedDistance = PackedDistance::MIN;

/// A search that starts at this distance can cross the largest map without overflow.
const MAX_INITIAL_DISTANCE: u32 = 1 << 30;

#[inline]
pub(super) fn pack_distance(distance: u32) -> PackedDistance {
    PackedDistance::MIN + 1 + distance.min(MAX_INITIAL_DISTANCE) as PackedDistance
}

/// The distance in points, or `u32::MAX` for an unreached cell.
#[inline(always)]
pub(super) fn unpack_distance(packed: PackedDistance) -> u32 {
    (unpack_distance_plus_one(packed) - 1) as u32
}

/// `distance + 1`, or 0 for an unreached cell.
#[inline(always)]
pub(super) fn unpack_distance_plus_one(packed: PackedDistance) -> i32 {
    packed & PackedDistance::MAX
}

/// The BFS level: the distance in cells, rounded down.
#[inline(always)]
pub(super) fn unpack_level(packed: PackedDistance) -> u32 {
    unpack_distance(packed) / CELL as u32
}

/// The flat indices, in ascending order, of the cells that satisfy `predicate`. Its arguments are a cell's
/// value and the values of the four neighbours. If it has no branches, the compiler vectorizes the scan.
#[inline]
pub(super) fn filter_cells(
    distances: &Grid<PackedDistance>,
    predicate: impl Fn(PackedDistance, [PackedDistance; 4]) -> bool,
) -> impl Iterator<Item = usize> {
    let values = &distances.values[..];
    let stride = distances.stride();
    let end = values.len() - stride;
    (stride..end).step_by(FILTER_BATCH_SIZE).flat_map(move |batch_start| {
        let batch_size = (end - batch_start).min(FILTER_BATCH_SIZE);
        let [centre, left, right, above, below] =
            [batch_start, batch_start - 1, batch_start + 1, batch_start - stride, batch_start + stride]
                .map(|start| &values[start..][..batch_size]);
        let mut results = [0; FILTER_BATCH_SIZE];
        for index in 0..batch_size {
            let neighbours = [left[index], right[index], above[index], below[index]];
            results[index] = u8::from(predicate(centre[index], neighbours));
        }
        set_bit_indices(pack_bits(&results)).map(move |index| batch_start + index)
    })
}

/// Packs 64 bytes that are each 0 or 1 into a bit mask, with the first byte as the lowest bit.
#[inline(always)]
fn pack_bits(bytes: &[u8; FILTER_BATCH_SIZE]) -> u64 {
    // Multiplying by this gathers the lowest bit of each of eight bytes into the top byte.
    const GATHER_MULTIPLIER: u64 = 0x0102_0408_1020_4080;
    let (chunks, _) = bytes.as_chunks();
    let mut mask = 0;
    for &chunk in chunks.iter().rev() {
        mask = mask << 8 | u64::from_le_bytes(chunk).wrapping_mul(GATHER_MULTIPLIER) >> 56;
    }
    mask
}
