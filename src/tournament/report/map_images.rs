//! The map images of the HTML report: start positions, heat maps and loss locations.
//!
//! Each image is an SVG element in cell units, with the terrain as an embedded PNG.

use std::cmp::Reverse;

use base64::{Engine, engine::general_purpose::STANDARD};
use maud::{Html, html};

use crate::{
    export::{
        encode_png,
        palette::{FLOOR, Tint, WALL, lerp_rgb, sample_ramp, to_css},
    },
    map::{Cell, Goal, Goals, Map, Team},
    scenario::Scenario,
    tournament::{
        heat_map::{HeatMapKind, HeatMaps},
        scenario_variant::ScenarioVariant,
    },
};

/// The maximum number of markers of one kind in an image: bots, exits, loot or loss rings.
const MAX_MARKER_COUNT: usize = 500;

/// The maximum width and height of the terrain PNG, in pixels. A larger map is downsampled.
const MAX_IMAGE_SIDE: i32 = 512;

/// A percentage above this is 100%, allowing for rounding error.
const FULL_PERCENTAGE_THRESHOLD: f32 = 99.9999;

/// The minimum count that the largest loss ring represents, so that rare losses have small rings.
const MIN_RING_SCALE_COUNT: u32 = 9;

/// Renders the map with its goals, and with the bots at their start cells for the scenario's seed.
pub(super) fn render_start_positions(scenario: &Scenario) -> Html {
    let bots = scenario.placements().unwrap_or_default();
    let radius = compute_marker_radius(&scenario.map);
    let markers = html! {
        @for bot in subsample_markers(&bots) {
            @let (x, y) = to_cell_centre(bot.cell);
            @if bot.team == Team::Attacker {
                path.attacker d={
                    "M" (x + radius) " " (y) "L" (x - radius) " " (y - radius) "v" (2.0 * radius) "z"
                } {}
            } @else {
                circle.defender cx=(x) cy=(y) r=(radius) {}
            }
        }
    };
    render_map(scenario, |_| None, markers)
}

/// Returns the scenario to draw under data from all seeds. It has no goals if each seed places its own.
pub(super) fn build_background_scenario(variant: &ScenarioVariant) -> Scenario {
    let mut scenario = variant.scenario.clone();
    if variant.has_random_goals() {
        scenario.goals = Goals::default();
    }
    scenario
}

/// Renders the heat map of `kind` with a legend. Returns `None` if `heat_maps` has no data for `kind`.
pub(super) fn render_heat_map(scenario: &Scenario, heat_maps: &HeatMaps, kind: HeatMapKind) -> Option<Html> {
    let values = heat_maps.compute_values(kind, &scenario.map)?;
    let scale_max = kind.compute_scale_max(&values);
    let ramp = kind.colour_ramp();
    let get_tint = |cell: Cell| Some(sample_ramp(ramp, kind.normalize_value(values[cell]?, scale_max)));
    let gradient_stops = ramp.map(|tint| to_css(apply_tint(FLOOR, tint)));
    let caption = match kind {
        HeatMapKind::Captures => "Where captures happen".to_owned(),
        HeatMapKind::Time(team) => format!("Where the {team}s spend their time"),
        HeatMapKind::Unseen => "What the attackers never see".to_owned(),
    };
    Some(html! {
        figure {
            figcaption { (caption) }
            (render_map(scenario, get_tint, html! {}))
            small {
                "0 "
                span.ramp style={ "background:linear-gradient(to right," (gradient_stops.join(",")) ")" } {}
                " " (HeatMapKind::format_value(scale_max)) " " (kind.legend_label())
                @if kind == HeatMapKind::Unseen {
                    @let percentages = values.rows().flatten().flatten();
                    ". Cells unseen in every match: "
                    (percentages.filter(|&&percentage| percentage > FULL_PERCENTAGE_THRESHOLD).count())
                }
            }
        }
    })
}

/// Renders the map with a ring at each cell of `loss_counts`. A ring's area is proportional to its count.
pub(super) fn render_losses(scenario: &Scenario, loss_counts: impl Iterator<Item = (Cell, u32)>) -> Html {
    let mut loss_counts: Vec<_> = loss_counts.collect();
    loss_counts.sort_by_key(|&(_, count)| Reverse(count));
    let max_count = loss_counts.first().map_or(0, |&(_, count)| count).max(MIN_RING_SCALE_COUNT);
    let max_radius = 2.4 * compute_marker_radius(&scenario.map);
    let rings = html! {
        @for &(cell, count) in loss_counts.iter().take(MAX_MARKER_COUNT) {
            @let (x, y) = to_cell_centre(cell);
            @let radius = max_radius * (f64::from(count) / f64::from(max_count)).sqrt();
            circle.loss cx=(x) cy=(y) r=(format!("{radius:.2}")) {
                title { (count) " in cell " (cell) }
            }
        }
    };
    render_map(scenario, |_| None, rings)
}

/// Renders the terrain tinted by `get_tint`, then the goals, and then `markers`.
fn render_map(scenario: &Scenario, get_tint: impl Fn(Cell) -> Option<Tint>, markers: Html) -> Html {
    let size = scenario.map.size();
    html! {
        svg.map viewBox={ "0 0 " (size.width()) " " (size.height()) } role="img" aria-label="The map" {
            (render_terrain(&scenario.map, get_tint))
            (render_goals(scenario, Goal::Exit, "exit", 2.0))
            (render_goals(scenario, Goal::Loot, "loot", 0.9))
            (markers)
        }
    }
}

/// Renders `map` as an embedded PNG, with one pixel for each square block of cells. A pixel has the mean
/// terrain colour of its block, under the block's most opaque tint.
fn render_terrain(map: &Map, get_tint: impl Fn(Cell) -> Option<Tint>) -> Html {
    let size = map.size();
    let block_side = (size.width().max(size.height()) + MAX_IMAGE_SIDE - 1) / MAX_IMAGE_SIDE;
    let column_count = (size.width() + block_side - 1) / block_side;
    let row_count = (size.height() + block_side - 1) / block_side;

    let compute_pixel = |index: i32| {
        let top_left = Cell::new(index % column_count * block_side, index / column_count * block_side);
        let bottom_right = top_left.offset(block_side - 1, block_side - 1);
        let floor_cells = top_left.rectangle(bottom_right).filter(|&cell| map.is_floor(cell));
        let floor_fraction = floor_cells.clone().count() as f32 / (block_side * block_side) as f32;
        let tint = floor_cells.filter_map(&get_tint).max_by_key(|&(_, opacity)| opacity).unwrap_or_default();
        apply_tint(lerp_rgb(WALL, FLOOR, floor_fraction), tint)
    };
    let pixels = (0..column_count * row_count).map(compute_pixel);
    let png = encode_png((column_count as usize, row_count as usize), pixels).unwrap_or_default();
    html! {
        image
            width=(column_count * block_side)
            height=(row_count * block_side)
            href={ "data:image/png;base64," (STANDARD.encode(png)) }
        {}
    }
}

/// Renders each goal of one kind as a square whose side is `scale` times the marker radius.
fn render_goals(scenario: &Scenario, goal: Goal, css_class: &str, scale: f64) -> Html {
    let side = scale * compute_marker_radius(&scenario.map);
    html! {
        @for &cell in subsample_markers(scenario.goals.cells(goal)) {
            @let (x, y) = to_cell_centre(cell);
            rect class=(css_class) x=(x - side / 2.0) y=(y - side / 2.0) width=(side) height=(side) {}
        }
    }
}

/// Yields at most [`MAX_MARKER_COUNT`] evenly spaced elements of `items`.
fn subsample_markers<T>(items: &[T]) -> impl Iterator<Item = &T> {
    items.iter().step_by(items.len() / MAX_MARKER_COUNT + 1)
}

fn apply_tint(background: [u8; 3], (colour, opacity): Tint) -> [u8; 3] {
    lerp_rgb(background, colour, f32::from(opacity) / 255.0)
}

fn to_cell_centre(cell: Cell) -> (f64, f64) {
    (f64::from(cell.x) + 0.5, f64::from(cell.y) + 0.5)
}

/// The radius of a bot's marker, in cells. It grows with the map's size, so that markers stay visible.
fn compute_marker_radius(map: &Map) -> f64 {
    (f64::from(map.size().width().max(map.size().height())) / 90.0).max(0.42)
}
