//! The SVG charts of the HTML report: survival curves, sweep curves and win rate bars.
//!
//! Normalized coordinates go from `(0, 0)` at the bottom left of the plot area to `(1, 1)` at the top
//! right.

use maud::{Html, html};

use crate::tournament::{
    stats::{Curve, Estimate, LeaderboardEntry, SurvivalCurve},
    sweep_axis::SweepAxis,
};

const CURVE_COLOURS: [&str; 6] = ["#ffc83d", "#4fd68a", "#5cb8ff", "#ff7a6b", "#c79bff", "#e8edf5"];

/// The minimum normalized distance between the labelled ticks of a sweep's x axis, which allows about 12.
const MIN_TICK_SPACING: f64 = 0.9 / 12.0;

/// The dimensions of a chart, in SVG user units, which are approximately pixels.
#[derive(Clone, Copy)]
struct ChartLayout {
    /// The width of the plot area.
    width: f64,
    /// The height of the plot area.
    height: f64,
    bottom_margin: f64,
    /// The number of intervals between horizontal grid lines, and between the ticks of a time axis.
    division_count: u32,
    has_axis_label: bool,
}

const LARGE_CHART: ChartLayout =
    ChartLayout { width: 440.0, height: 220.0, bottom_margin: 42.0, division_count: 4, has_axis_label: true };
const SMALL_CHART: ChartLayout =
    ChartLayout { width: 150.0, height: 80.0, bottom_margin: 24.0, division_count: 2, has_axis_label: false };

/// A labelled position on the x axis.
struct AxisTick {
    /// The normalized x coordinate.
    x: f64,
    label: String,
}

/// One entrant's line in a survival chart.
struct SurvivalSeries<'a> {
    name: &'a str,
    curve: &'a SurvivalCurve,
}

impl ChartLayout {
    /// Renders a percentage y axis with grid lines, an x axis with `ticks`, and `content` on top.
    fn render_chart(self, axis_label: &str, ticks: &[AxisTick], content: Html) -> Html {
        let Self { width, height, bottom_margin, division_count, has_axis_label } = self;
        html! {
            svg.chart
                viewBox={ "-40 -10 " (width + 60.0) " " (height + 10.0 + bottom_margin) }
                role="img"
                aria-label=(axis_label)
            {
                @for index in 0..=division_count {
                    @let y = height * f64::from(index) / f64::from(division_count);
                    line.rule x1="0" x2=(width) y1=(y) y2=(y) {}
                    text x="-6" y=(y + 4.0) text-anchor="end" { (100 - 100 * index / division_count) "%" }
                }
                @for tick in ticks {
                    text x=(self.format_x(tick.x)) y=(height + 18.0) text-anchor="middle" { (tick.label) }
                }
                @if has_axis_label {
                    text x=(width / 2.0) y=(height + 36.0) text-anchor="middle" { (axis_label) }
                }
                (content)
            }
        }
    }

    /// Formats a normalized x coordinate in user units.
    fn format_x(self, x: f64) -> String {
        format!("{:.1}", x * self.width)
    }

    /// Formats a normalized y coordinate in user units, which increase downward.
    fn format_y(self, y: f64) -> String {
        format!("{:.1}", (1.0 - y) * self.height)
    }

    /// Formats normalized `points` as the `points` attribute of a polyline or polygon.
    fn format_points(self, points: impl IntoIterator<Item = (f64, f64)>) -> String {
        points.into_iter().map(|(x, y)| format!("{},{} ", self.format_x(x), self.format_y(y))).collect()
    }

    /// Formats the points of `curve` from tick 0 to `last_tick`. Samples one point for each pixel column,
    /// so the size of the output does not depend on the number of matches.
    fn format_survival_points(self, curve: &SurvivalCurve, last_tick: f64) -> String {
        self.format_points((0..=self.width as u32).map(|pixel_column| {
            let x = f64::from(pixel_column) / self.width;
            (x, curve.probability_at((x * last_tick) as u64))
        }))
    }

    fn build_time_ticks(self, last_tick: f64) -> Vec<AxisTick> {
        let build_tick = |index: u32| {
            let x = f64::from(index) / f64::from(self.division_count);
            AxisTick { x, label: format!("{:.0}", x * last_tick) }
        };
        (0..=self.division_count).map(build_tick).collect()
    }
}

/// Renders the survival curve of each ranked entrant in `ranking`: in one chart, or as small multiples
/// if there are more entrants than colours. `element_id` must be unique in the page.
pub(super) fn render_survival_curves(ranking: &[LeaderboardEntry], element_id: &str) -> Html {
    let all_series: Vec<_> = ranking
        .iter()
        .filter_map(|entry| {
            Some(SurvivalSeries { name: &entry.name, curve: &entry.ranked_stats()?.survival })
        })
        .collect();
    let last_tick = all_series.iter().map(|series| series.curve.last_tick).max().unwrap_or(0).max(1) as f64;
    if all_series.len() > CURVE_COLOURS.len() {
        render_small_multiples(&all_series, last_tick, element_id)
    } else {
        render_combined_chart(&all_series, last_tick)
    }
}

/// Renders a small chart for each series, with all the series in grey behind it.
fn render_small_multiples(all_series: &[SurvivalSeries], last_tick: f64, element_id: &str) -> Html {
    let ticks = SMALL_CHART.build_time_ticks(last_tick);
    html! {
        svg.hidden {
            g.others id=(element_id) {
                @for series in all_series {
                    polyline points=(SMALL_CHART.format_survival_points(series.curve, last_tick)) {}
                }
            }
        }
        .multiples {
            @for series in all_series {
                figure {
                    figcaption title=(series.name) { (series.name) }
                    (SMALL_CHART.render_chart("ticks", &ticks, html! {
                        use href={ "#" (element_id) } {}
                        polyline.own points=(SMALL_CHART.format_survival_points(series.curve, last_tick)) {}
                    }))
                }
            }
        }
    }
}

/// Renders one chart with a colour for each series, and a legend. The first series is drawn on top.
fn render_combined_chart(all_series: &[SurvivalSeries], last_tick: f64) -> Html {
    let polylines = html! {
        @for (series, colour) in all_series.iter().zip(CURVE_COLOURS).rev() {
            polyline points=(LARGE_CHART.format_survival_points(series.curve, last_tick)) stroke=(colour) {
                title { (series.name) }
            }
        }
    };
    html! {
        (LARGE_CHART.render_chart("ticks", &LARGE_CHART.build_time_ticks(last_tick), polylines))
        ul.legend {
            @for (series, colour) in all_series.iter().zip(CURVE_COLOURS) {
                li {
                    svg width="24" height="8" { polyline points="0,4 24,4" stroke=(colour) {} }
                    " " (series.name)
                }
            }
        }
    }
}

/// Renders the win rate along `axis`, with its confidence band and its 50% crossings.
pub(super) fn render_sweep_curve(curve: &Curve, axis: &SweepAxis) -> Html {
    let coordinates = axis.to_coordinates();
    let axis_min = coordinates[0];
    let axis_range = coordinates[coordinates.len() - 1] - axis_min;
    // Leaves a margin of 4% on each side. A single value is centred.
    let normalize_x =
        |value: f64| if axis_range > 0.0 { 0.04 + 0.92 * (value - axis_min) / axis_range } else { 0.5 };

    let mut ticks: Vec<_> = coordinates
        .iter()
        .zip(axis.values())
        .map(|(&coordinate, label)| AxisTick { x: normalize_x(coordinate), label: label.clone() })
        .collect();
    ticks.dedup_by(|tick, previous_tick| tick.x - previous_tick.x < MIN_TICK_SPACING);

    let build_line = |get_y: fn(Estimate) -> f64| -> Vec<_> {
        curve.points().map(|(index, rate)| (normalize_x(coordinates[index]), get_y(rate))).collect()
    };
    let mut band_outline = build_line(|rate| rate.high);
    band_outline.extend(build_line(|rate| rate.low).into_iter().rev());

    let layout = LARGE_CHART;
    let content = html! {
        line.half x1="0" x2=(layout.width) y1=(layout.height / 2.0) y2=(layout.height / 2.0) {}
        polygon.band points=(layout.format_points(band_outline)) {}
        polyline.own points=(layout.format_points(build_line(|rate| rate.value))) {}
        @for crossing in curve.find_crossings() {
            @let x = normalize_x(crossing.interpolate_value(&coordinates));
            polyline.half points=(layout.format_points([(x, 0.0), (x, 0.5)])) {}
        }
        @for (index, rate) in curve.points() {
            @let x = normalize_x(coordinates[index]);
            polyline.interval points=(layout.format_points([(x, rate.low), (x, rate.high)])) {}
            circle.own cx=(layout.format_x(x)) cy=(layout.format_y(rate.value)) r="3.5" {
                title { (axis.values()[index]) ": " (rate.format_percent_with_interval()) }
            }
        }
    };
    layout.render_chart(axis.name(), &ticks, content)
}

/// Renders `rate` as a horizontal bar, with its confidence interval as a line.
pub(super) fn render_rate_bar(rate: Estimate) -> Html {
    let format_x = |fraction: f64| format!("{:.1}", 100.0 * fraction);
    html! {
        svg.bar viewBox="0 0 100 10" preserveAspectRatio="none" {
            rect.track width="100" height="10" {}
            rect.own width=(format_x(rate.value)) height="10" {}
            line x1=(format_x(rate.low)) x2=(format_x(rate.high)) y1="5" y2="5" {}
        }
    }
}
