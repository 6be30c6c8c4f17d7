//! Detection of bots by sight and by hearing.

use super::Sight;
use crate::map::{CELL, Cell, Direction, Map, Point};

/// The path distance within which an opponent is heard, in cells.
const HEARING_RANGE_CELLS: i32 = 2;

/// The height of the horizontal bands that `detect_targets` sorts its targets into, in points.
const BAND_HEIGHT: i32 = 8 * CELL;

/// An observer's position, heading and sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewpoint {
    /// The observer's position.
    pub position: Point,
    /// The direction that the observer faces.
    pub heading: Direction,
    /// The observer's view distance and field of view.
    pub sight: Sight,
}

impl Viewpoint {
    /// Whether the observer detects a bot at `target`, by sight or by hearing.
    #[inline]
    pub fn notices(&self, map: &Map, target: Point) -> bool {
        self.can_see(map, target) || self.can_hear(map, target)
    }

    /// The floor cells at whose centre the observer would detect a bot, in row-major order.
    pub fn cells(self, map: &Map) -> impl Iterator<Item = Cell> {
        self.iter_cells_in_range(map).filter(move |cell| self.notices(map, cell.centre()))
    }

    /// The floor cells in the bounding square of the detection range, in row-major order.
    pub(crate) fn iter_cells_in_range(self, map: &Map) -> impl Iterator<Item = Cell> {
        let centre = self.position.cell();
        let radius = self.detection_range() / CELL;
        let top_left = map.size().clamp_cell(centre.offset(-radius, -radius));
        let bottom_right = map.size().clamp_cell(centre.offset(radius, radius));
        top_left.rectangle(bottom_right).filter(move |&cell| map.is_floor(cell))
    }

    /// The distance beyond which the observer detects nothing, in points.
    fn detection_range(&self) -> i32 {
        match self.sight.range.cells() {
            Some(sight_range) => CELL * sight_range.max(HEARING_RANGE_CELLS),
            None => CELL * i32::from(u16::MAX),
        }
    }

    #[inline]
    fn can_see(&self, map: &Map, target: Point) -> bool {
        let Some(range_cells) = self.sight.range.cells() else { return true };
        let origin = self.position;
        if origin.distance_squared(target) > ((range_cells * CELL) as u64).pow(2) {
            return false;
        }
        let (dx, dy) = self.heading.delta();
        let forward = origin.gap(self.heading, target);
        let lateral = dy * (target.x - origin.x) - dx * (target.y - origin.y);
        self.sight.cone.contains(forward, lateral) && map.is_clear_between(origin, target)
    }

    /// Whether the path distance to `target` is within the hearing range. The range is short enough to
    /// enumerate the paths without a search.
    #[inline]
    fn can_hear(&self, map: &Map, target: Point) -> bool {
        const RANGE: u32 = (HEARING_RANGE_CELLS * CELL) as u32;
        let origin = self.position;
        if origin.manhattan(target) > RANGE || !map.fits(origin) || !map.fits(target) {
            return false;
        }
        // Outside a clear lane, a shortest path passes through the centre of a cell that each bot covers.
        let is_in_range_via = |start: Cell, end: Cell| {
            let centre_distance = start.centre().manhattan(end.centre());
            let length = origin.manhattan(start.centre()) + centre_distance + end.centre().manhattan(target);
            length <= RANGE && (centre_distance < RANGE || has_two_step_path(map, start, end))
        };
        map.is_bounding_box_clear(origin, target)
            || origin.covered().any(|start| target.covered().any(|end| is_in_range_via(start, end)))
    }
}

fn has_two_step_path(map: &Map, start: Cell, end: Cell) -> bool {
    map.neighbours(start).any(|middle| map.neighbours(middle).any(|cell| cell == end))
}

/// A position to detect, and its index in the caller's sequence.
#[derive(Clone, Copy)]
struct Target {
    position: Point,
    index: usize,
}

impl Target {
    #[inline]
    fn band_index(self) -> i32 {
        self.position.y / BAND_HEIGHT
    }
}

/// For each of `targets`, whether any of `observers` detects it.
///
/// As a broad phase, the targets are grouped into horizontal bands and sorted by x. Each observer tests
/// only the targets in the bounding box of its detection range.
pub fn detect_targets(
    map: &Map,
    observers: impl Iterator<Item = Viewpoint>,
    targets: impl Iterator<Item = Point>,
) -> Vec<bool> {
    let mut targets: Vec<_> =
        targets.enumerate().map(|(index, position)| Target { position, index }).collect();
    targets
        .sort_unstable_by_key(|target| i64::from(target.band_index()) << 32 | i64::from(target.position.x));
    let bands: Vec<_> = targets.chunk_by(|left, right| left.band_index() == right.band_index()).collect();

    let mut is_detected = vec![false; targets.len()];
    for observer in observers {
        if !observer.sight.is_limited() {
            return vec![true; targets.len()];
        }
        let Point { x, y } = observer.position;
        let range = observer.detection_range();
        let first_band = bands.partition_point(|band| band[0].band_index() < (y - range) / BAND_HEIGHT);
        for band in &bands[first_band..] {
            if band[0].band_index() > (y + range) / BAND_HEIGHT {
                break;
            }
            let first_target = band.partition_point(|target| target.position.x < x - range);
            for target in &band[first_target..] {
                if target.position.x > x + range {
                    break;
                }
                if !is_detected[target.index] {
                    is_detected[target.index] = observer.notices(map, target.position);
                }
            }
        }
    }
    is_detected
}
