//! Computes the cell overlays: an index into a colour ramp for each cell, a legend, and the text of a cell's value.

use std::cmp::Ordering;

use bevy_egui::egui::Color32;

use super::value_range::{ValueRange, format_significant};
use crate::{
    export::{
        legend::LegendScale,
        palette::{Tint, sample_ramp},
    },
    gui::{
        state::Overlay,
        theme::{TEAM_COLOURS, TEXT},
    },
    map::{Cell, Grid, Size, Speed, Team},
    pathfinding::{DangerModel, UNREACHED},
    platform::pluralize::format_count,
    sim::{DangerMap, Snapshot, WorldView},
    solver::GameValue,
    tournament::HeatMapKind,
};

/// A gradient of five evenly spaced stops. Ramp indices 1 to 255 span the gradient.
type Ramp = [Color32; 5];

/// The ramp index of a cell that the overlay does not colour.
const TRANSPARENT: u8 = 0;

/// The ramp index of each stop of a [`Ramp`].
const STOP_INDICES: [u8; 5] = [1, 65, 128, 192, 255];

// The stops of the ramps, as `0xRRGGBBAA` with straight alpha.
const DANGER_STOPS: [u32; 5] = [0x8a2a5a00, 0xa8305a58, 0xd03c4c88, 0xee5a3cb0, 0xff8436d0];
const FIELD_STOPS: [u32; 5] = [0xf2e86ab8, 0x52c5a0a8, 0x2f8fb0a0, 0x3f4f9f98, 0x40206088];
const BELIEF_STOPS: [u32; 5] = [0x2fa06a10, 0x3fc07a28, 0x4fd68a38, 0x4fd68a48, 0x4fd68a58];
const TEAM_VIEW_STOPS: [u32; 5] = [0x020308d8, 0x020308d8, 0, 0x8fa8e030, 0x8fa8e030];
const SAFETY_STOPS: [u32; 5] = [0xff5a4ab0, 0xe0705070, 0xb0804a38, 0x4fd68a48, 0x4fd68a48];
const VISIT_STOPS: [u32; 5] = [0x3a6fd860, 0x3aa0e888, 0x55d0e8a8, 0xb8f0f0c8, 0xffffffe0];

/// The title, colours and labels of an overlay.
pub(in crate::gui) struct OverlayLegend {
    pub(in crate::gui) title: String,
    pub(in crate::gui) ramp: Ramp,
    pub(in crate::gui) scale: LegendScale,
    /// Whether the shader interpolates between neighbouring cells.
    pub(super) is_interpolated: bool,
}

impl OverlayLegend {
    fn new_continuous(
        title: &str,
        ramp: Ramp,
        min_label: impl Into<String>,
        max_label: impl Into<String>,
    ) -> Self {
        let scale = LegendScale::Continuous { min_label: min_label.into(), max_label: max_label.into() };
        Self { title: title.to_owned(), ramp, scale, is_interpolated: false }
    }

    fn new_categorical(title: &str, ramp: Ramp, categories: &'static [(usize, &'static str)]) -> Self {
        Self {
            title: title.to_owned(),
            ramp,
            scale: LegendScale::Categorical(categories),
            is_interpolated: false,
        }
    }

    /// Returns the colour that the shader draws for `ramp_index`.
    pub(super) fn sample_tint(&self, ramp_index: u8) -> Tint {
        if ramp_index == TRANSPARENT {
            return Tint::default();
        }
        sample_ramp(self.to_tints(), f32::from(ramp_index - 1) / 254.0)
    }

    /// The stops of the ramp, with straight alpha.
    pub(super) fn to_tints(&self) -> [Tint; 5] {
        self.ramp.map(|colour| {
            let [red, green, blue, alpha] = colour.to_srgba_unmultiplied();
            ([red, green, blue], alpha)
        })
    }
}

/// A computed overlay.
pub(super) struct OverlayImage {
    pub(super) legend: OverlayLegend,
    /// The ramp index of each cell, in row-major order.
    pub(super) ramp_indices: Vec<u8>,
}

impl OverlayImage {
    fn from_fn(legend: OverlayLegend, size: Size, get_ramp_index: impl Fn(Cell) -> u8) -> Self {
        let mut ramp_indices = Vec::with_capacity(size.area());
        for y in 0..size.height() {
            ramp_indices.extend((0..size.width()).map(|x| get_ramp_index(Cell::new(x, y))));
        }
        Self { legend, ramp_indices }
    }

    /// A transparent overlay whose legend has only `message`, which says why there is no data.
    fn empty(message: &str, ramp: Ramp, size: Size) -> Self {
        Self {
            legend: OverlayLegend::new_categorical(message, ramp, &[]),
            ramp_indices: vec![TRANSPARENT; size.area()],
        }
    }
}

/// The state from which overlays are computed.
pub(super) struct OverlayData {
    pub(super) snapshot: Snapshot,
    pub(super) view: WorldView,
    /// `Some` if the overlay shows the perception of a team that has limited sight.
    pub(super) team_view: Option<TeamView>,
    /// A copy of the match's danger map if that is up to date, or else an empty map.
    pub(super) danger_map: DangerMap,
    /// The values of the field, belief or heat map overlay.
    pub(super) field: Option<NamedField>,
    /// Whether the heat map is missing because the document has changed since the comparison.
    pub(super) is_comparison_stale: bool,
    /// For each floor cell, the result of perfect play if the defender were in that cell.
    pub(super) game_values: Option<Grid<Option<GameValue>>>,
}

/// The match as `team` perceives it.
pub(super) struct TeamView {
    pub(super) team: Team,
    pub(super) view: WorldView,
}

pub(super) struct NamedField {
    pub(super) name: String,
    pub(super) values: Grid<Option<f32>>,
}

impl OverlayData {
    pub(super) fn map_size(&self) -> Size {
        self.view.map().size()
    }

    fn danger_scores(&self) -> &Grid<u32> {
        self.danger_map.peek().unwrap_or_else(|| self.view.danger())
    }

    pub(super) fn render_overlay(&self, overlay: Overlay) -> OverlayImage {
        match overlay {
            Overlay::Danger => self.render_danger(),
            Overlay::Field => self.render_field(FIELD_STOPS, "this bot steers by no field"),
            Overlay::Belief => self.render_field(BELIEF_STOPS, "these attackers keep no beliefs"),
            Overlay::Captures | Overlay::AttackersTime | Overlay::DefendersTime | Overlay::Unseen => {
                self.render_heat_map(overlay.heat_map_kind().unwrap_or(HeatMapKind::Captures))
            }
            Overlay::AttackersView | Overlay::DefendersView => self.render_team_view(),
            Overlay::Safety => self.render_game_values(),
            Overlay::VoronoiRegions => self.render_voronoi_regions(),
            Overlay::Visits => self.render_visit_counts(),
        }
    }

    fn render_danger(&self) -> OverlayImage {
        let ramp = to_ramp(DANGER_STOPS);
        let scores = self.danger_scores();
        if self.view.danger_model() == DangerModel::Smooth {
            let legend = OverlayLegend {
                is_interpolated: true,
                ..OverlayLegend::new_continuous("danger", ramp, "0", "160+")
            };
            return OverlayImage::from_fn(legend, self.map_size(), |cell| {
                to_ramp_index(scores[cell] as f32 / 160.0)
            });
        }
        let categories = &[(1, "warning 10+"), (2, "critical 30+"), (3, "extreme 50+")];
        let legend = OverlayLegend::new_categorical("danger", ramp, categories);
        OverlayImage::from_fn(legend, self.map_size(), |cell| match scores[cell] {
            0..10 => TRANSPARENT,
            10..30 => STOP_INDICES[1],
            30..50 => STOP_INDICES[2],
            50.. => STOP_INDICES[3],
        })
    }

    fn render_field(&self, stops: [u32; 5], missing_message: &str) -> OverlayImage {
        let ramp = to_ramp(stops);
        let Some(field) = &self.field else {
            return OverlayImage::empty(missing_message, ramp, self.map_size());
        };
        let range = ValueRange::from_values(self.map_size().cells().filter_map(|cell| field.values[cell]));
        let [min_label, max_label] = range.format_bounds();
        let legend = OverlayLegend::new_continuous(&field.name, ramp, min_label, max_label);
        OverlayImage::from_fn(legend, self.map_size(), |cell| {
            field.values[cell].map_or(TRANSPARENT, |value| to_ramp_index(range.normalize_value(value)))
        })
    }

    fn render_heat_map(&self, kind: HeatMapKind) -> OverlayImage {
        let ramp = kind
            .colour_ramp()
            .map(|([red, green, blue], alpha)| Color32::from_rgba_unmultiplied(red, green, blue, alpha));
        let Some(field) = &self.field else {
            let message = if self.is_comparison_stale {
                "the heat map is out of date: compare again"
            } else {
                "compare on this map to fill it"
            };
            return OverlayImage::empty(message, ramp, self.map_size());
        };
        let max_value = kind.compute_scale_max(&field.values);
        let legend =
            OverlayLegend::new_continuous(&field.name, ramp, "0", HeatMapKind::format_value(max_value));
        OverlayImage::from_fn(legend, self.map_size(), |cell| {
            field.values[cell]
                .map_or(TRANSPARENT, |value| to_ramp_index(kind.normalize_value(value, max_value)))
        })
    }

    fn render_team_view(&self) -> OverlayImage {
        let ramp = to_ramp(TEAM_VIEW_STOPS);
        let size = self.map_size();
        let Some(TeamView { team, view }) = &self.team_view else {
            return OverlayImage::empty("this team sees everything", ramp, size);
        };
        let mut ramp_indices = vec![STOP_INDICES[0]; size.area()];
        for bot in view.bots().team(*team) {
            for cell in view.viewpoint(bot).cells(self.view.map()) {
                ramp_indices[to_row_major_index(cell, size)] = STOP_INDICES[4];
            }
        }
        let title = format!("the {team}s' view; a ring is a last sighting");
        let legend = OverlayLegend::new_categorical(&title, ramp, &[(4, "seen or heard"), (0, "not")]);
        OverlayImage { legend, ramp_indices }
    }

    /// The first half of the ramp shows the number of ticks until capture, and the last stop shows safe cells.
    fn render_game_values(&self) -> OverlayImage {
        let ramp = to_ramp(SAFETY_STOPS);
        let Some(game_values) = &self.game_values else {
            return OverlayImage::empty("not solved", ramp, self.map_size());
        };
        let capture_times = self.map_size().cells().filter_map(|cell| match game_values[cell] {
            Some(GameValue::Caught(tick_count)) => Some(tick_count),
            _ => None,
        });
        let max_capture_time = capture_times.max().unwrap_or(1) as f32;
        let categories = &[(0, "is caught soon"), (2, "later"), (4, "is safe")];
        let legend = OverlayLegend::new_categorical("a defender there", ramp, categories);
        OverlayImage::from_fn(legend, self.map_size(), |cell| match game_values[cell] {
            Some(GameValue::Caught(tick_count)) => to_ramp_index(0.5 * tick_count as f32 / max_capture_time),
            Some(_) => STOP_INDICES[4],
            None => TRANSPARENT,
        })
    }

    /// Colours each cell by the team that can reach the cell first.
    fn render_voronoi_regions(&self) -> OverlayImage {
        let [attacker_colour, defender_colour] = TEAM_COLOURS;
        let ramp = [attacker_colour, attacker_colour, TEXT, defender_colour, defender_colour]
            .map(|colour| colour.gamma_multiply(0.3));
        let legend = OverlayLegend::new_categorical(
            "first there",
            ramp,
            &[(0, "attackers"), (2, "level"), (4, "defenders")],
        );
        let attacker_times = self.view.arrivals(Team::Attacker);
        let defender_times = self.view.arrivals(Team::Defender);
        OverlayImage::from_fn(legend, self.map_size(), |cell| {
            let attacker_time = attacker_times.at(cell);
            match attacker_time.cmp(&defender_times.at(cell)) {
                Ordering::Equal if attacker_time == UNREACHED => TRANSPARENT,
                Ordering::Less => STOP_INDICES[0],
                Ordering::Equal => STOP_INDICES[2],
                Ordering::Greater => STOP_INDICES[4],
            }
        })
    }

    /// Colours each cell by its number of visits, on a logarithmic scale.
    fn render_visit_counts(&self) -> OverlayImage {
        let [attacker_visits, defender_visits] = &self.snapshot.metrics().visits;
        let count_visits = |cell| attacker_visits[cell].saturating_add(defender_visits[cell]);
        let max_count = self.map_size().cells().map(count_visits).max().unwrap_or(0).max(4);
        // A lookup table avoids computing a logarithm per cell.
        let mut ramp_index_by_count = vec![TRANSPARENT];
        for count in 1..=max_count {
            ramp_index_by_count.push(to_ramp_index(f32::from(count).ln() / f32::from(max_count).ln()));
        }
        let legend =
            OverlayLegend::new_continuous("visits", to_ramp(VISIT_STOPS), "1", max_count.to_string());
        OverlayImage::from_fn(legend, self.map_size(), |cell| {
            ramp_index_by_count[usize::from(count_visits(cell))]
        })
    }

    /// Formats the value of `overlay` at `cell`, which must be a floor cell. Returns `None` if there is no value.
    pub(super) fn describe_cell(&self, overlay: Overlay, cell: Cell) -> Option<String> {
        let description = match overlay {
            Overlay::AttackersView | Overlay::DefendersView => return None,
            Overlay::Danger => format!("danger {}", self.danger_scores().get(cell)?),
            Overlay::Field | Overlay::Belief => {
                let value = self.field.as_ref()?.values.get(cell)?.as_ref()?;
                format_significant(*value, 5)
            }
            Overlay::Captures | Overlay::AttackersTime | Overlay::DefendersTime | Overlay::Unseen => {
                HeatMapKind::format_value(self.field.as_ref()?.values.get(cell)?.unwrap_or(0.0))
            }
            Overlay::Safety => {
                let game_value = self.game_values.as_ref()?.get(cell)?.as_ref()?;
                format!("a defender here {}", game_value.describe_for(Team::Defender))
            }
            Overlay::VoronoiRegions => format_per_team(|team| match self.view.arrivals(team).at(cell) {
                UNREACHED => "never".to_owned(),
                arrival_time => {
                    format!("in {}", format_count(arrival_time.div_ceil(Speed::TICK), "tick", "ticks"))
                }
            }),
            Overlay::Visits => format_per_team(|team| self.snapshot.metrics().visits[team][cell].to_string()),
        };
        Some(description)
    }
}

fn format_per_team(format_value: impl Fn(Team) -> String) -> String {
    format!("attackers {}, defenders {}", format_value(Team::Attacker), format_value(Team::Defender))
}

fn to_ramp(stops: [u32; 5]) -> Ramp {
    stops.map(|stop| {
        let [red, green, blue, alpha] = stop.to_be_bytes();
        Color32::from_rgba_unmultiplied(red, green, blue, alpha)
    })
}

/// Maps `fraction`, which is clamped to the range 0 to 1, to a ramp index from 1 to 255.
fn to_ramp_index(fraction: f32) -> u8 {
    1 + (254.0 * fraction.clamp(0.0, 1.0)) as u8
}

/// Returns the index of `cell` in a texture with one texel per cell of a map of `size`.
pub(super) fn to_row_major_index(cell: Cell, size: Size) -> usize {
    (cell.y * size.width() + cell.x) as usize
}
