//! Per-cell statistics over many matches: captures, occupancy, unseen cells and losses.

use std::collections::BTreeMap;

use crate::{
    export::palette::{self, Tint},
    map::{Cell, Grid, Map, Size, Team},
};

const CAPTURES_COLOUR: [u8; 3] = [0xff, 0x6a, 0x55];
const UNSEEN_COLOUR: [u8; 3] = [0xb0, 0x8c, 0xff];

/// The quantity that a heat map shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeatMapKind {
    /// The number of defenders that were caught in the cell.
    Captures,
    /// The percentage of a team's ticks that were spent in the cell.
    Time(Team),
    /// The percentage of matches in which no attacker ever saw or heard the cell.
    Unseen,
}

impl HeatMapKind {
    /// Every kind, in display order.
    pub const ALL: [Self; 4] =
        [Self::Captures, Self::Time(Team::Attacker), Self::Time(Team::Defender), Self::Unseen];

    /// The label of the values in a legend.
    pub fn legend_label(self) -> String {
        match self {
            Self::Captures => "captures".to_owned(),
            Self::Time(team) => format!("% of the {team}s' time"),
            Self::Unseen => "% of matches in which the attackers never saw it".to_owned(),
        }
    }

    /// Formats `value` with about two significant digits.
    pub(crate) fn format_value(value: f32) -> String {
        let decimal_count = if value.fract() == 0.0 { 0.0 } else { (1.0 - value.log10().floor()).max(0.0) };
        format!("{value:.*}", decimal_count as usize)
    }

    /// Returns the value that maps to the end of the colour ramp.
    pub(crate) fn compute_scale_max(self, values: &Grid<Option<f32>>) -> f32 {
        match self {
            Self::Unseen => 100.0,
            Self::Captures | Self::Time(_) => values.rows().flatten().flatten().copied().fold(0.0, f32::max),
        }
    }

    /// Maps `value`, from 0 to `scale_max`, to a position on the colour ramp, from 0 to 1.
    pub(crate) fn normalize_value(self, value: f32, scale_max: f32) -> f32 {
        match self {
            Self::Unseen => value / scale_max,
            // A few cells can have most of the total. The square root keeps the other cells visible.
            Self::Captures | Self::Time(_) => (value / scale_max).sqrt(),
        }
    }

    /// The evenly spaced stops of the colour ramp.
    pub(crate) fn colour_ramp(self) -> [Tint; 5] {
        let colour = match self {
            Self::Captures => CAPTURES_COLOUR,
            Self::Time(team) => palette::TEAM_COLOURS[team],
            // Large areas often have the maximum value, so this ramp has a lower opacity.
            Self::Unseen => return [4, 28, 55, 85, 120].map(|opacity| (UNSEEN_COLOUR, opacity)),
        };
        let highlight = palette::lerp_rgb(colour, palette::TEXT, 0.55);
        [(colour, 4), (colour, 45), (colour, 100), (colour, 165), (highlight, 225)]
    }
}

/// The per-cell counters of one scenario, summed over its matches.
#[derive(Clone, Default)]
pub struct HeatMaps {
    pub(super) capture_counts: Grid<u32>,
    /// For each team, the number of ticks that its bots spent in each cell.
    pub(super) occupancy_ticks: [Grid<u32>; 2],
    /// The number of matches in which the attackers had limited sight.
    pub(super) limited_sight_match_count: u32,
    /// The number of those matches in which an attacker saw or heard each cell.
    pub(super) detection_counts: Grid<u32>,
    /// The loss counts, keyed by team and entrant index, and then by `(y, x)` for row-major order.
    losses: BTreeMap<(Team, usize), BTreeMap<(i32, i32), u32>>,
}

impl HeatMaps {
    pub(super) fn new(size: Size) -> Self {
        Self {
            capture_counts: Grid::new(size),
            occupancy_ticks: [Grid::new(size), Grid::new(size)],
            limited_sight_match_count: 0,
            detection_counts: Grid::new(size),
            losses: BTreeMap::new(),
        }
    }

    /// Computes the heat map of `kind`, in which walls and cells with a zero count are `None`. Returns
    /// `None` if the matches produced no data for `kind`.
    pub fn compute_values(&self, kind: HeatMapKind, map: &Map) -> Option<Grid<Option<f32>>> {
        match kind {
            HeatMapKind::Captures => {
                let has_captures = sum_counts(&self.capture_counts) > 0;
                has_captures.then(|| divide_counts(&self.capture_counts, 1.0, map))
            }
            HeatMapKind::Time(team) => {
                let ticks = &self.occupancy_ticks[team];
                let total_ticks = sum_counts(ticks);
                (total_ticks > 0).then(|| divide_counts(ticks, total_ticks as f32 / 100.0, map))
            }
            HeatMapKind::Unseen => {
                let match_count = self.limited_sight_match_count;
                let unseen_counts = Grid::from_fn(self.detection_counts.size(), |cell| {
                    match_count - self.detection_counts[cell]
                });
                (match_count > 0).then(|| divide_counts(&unseen_counts, match_count as f32 / 100.0, map))
            }
        }
    }

    /// The cells at which defenders ended the matches that an entrant lost, each with a count.
    ///
    /// For a defender entrant, these are the cells where its bots were caught or timed out. For an
    /// attacker entrant, they are the cells where defenders survived or escaped.
    pub fn loss_counts(&self, team: Team, entrant_index: usize) -> impl Iterator<Item = (Cell, u32)> + Clone {
        let counts = self.losses.get(&(team, entrant_index));
        counts.into_iter().flatten().map(|(&(y, x), &count)| (Cell::new(x, y), count))
    }

    pub(super) fn add_loss(&mut self, team: Team, entrant_index: usize, cell: Cell) {
        let counts = self.losses.entry((team, entrant_index)).or_default();
        *counts.entry((cell.y, cell.x)).or_default() += 1;
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.capture_counts = add_counts(&self.capture_counts, &other.capture_counts);
        for team in Team::BOTH {
            self.occupancy_ticks[team] =
                add_counts(&self.occupancy_ticks[team], &other.occupancy_ticks[team]);
        }
        self.limited_sight_match_count += other.limited_sight_match_count;
        self.detection_counts = add_counts(&self.detection_counts, &other.detection_counts);
        for (entrant, other_counts) in other.losses {
            let counts = self.losses.entry(entrant).or_default();
            for (cell, count) in other_counts {
                *counts.entry(cell).or_default() += count;
            }
        }
    }
}

fn add_counts(left: &Grid<u32>, right: &Grid<u32>) -> Grid<u32> {
    left.zip_with(right, |left_count, right_count: &u32| left_count.saturating_add(*right_count))
}

fn sum_counts(counts: &Grid<u32>) -> u64 {
    counts.rows().flatten().map(|&count| u64::from(count)).sum()
}

/// Divides each count by `divisor`. The walls of `map` and cells with a zero count become `None`.
fn divide_counts(counts: &Grid<u32>, divisor: f32, map: &Map) -> Grid<Option<f32>> {
    Grid::from_fn(map.size(), |cell| match counts.get(cell) {
        Some(&count) if count > 0 && map.is_floor(cell) => Some(count as f32 / divisor),
        _ => None,
    })
}
