//! The Inspect tab's plots of the round's metrics against ticks.

use bevy_egui::egui::Ui;
use egui_plot::{AxisHints, GridInput, GridMark, Line, LineStyle, Plot, VLine};
use strum::{Display, VariantArray};

use super::widgets::{show_hint, show_section_heading, show_segmented_control};
use crate::{
    gui::{params::UiReadParams, theme},
    map::Team,
    sim::TeamMetrics,
    workbench::Sample,
};

/// Rates are not plotted before this tick, because their early variance would dominate the y axis.
const WARM_UP_TICKS: u64 = 30;

/// A brush stroke in a running match is an edit on every tick, so only the latest edits are marked.
const MAX_REVISION_MARKER_COUNT: usize = 200;

/// The metric of the second plot. A variant's name is its label.
#[derive(Clone, Copy, Default, PartialEq, Eq, Display, VariantArray)]
pub(super) enum PlotMetric {
    #[default]
    Turns,
    Reversals,
    Bumps,
    Visited,
}

impl PlotMetric {
    fn extract_value(self, team_metrics: TeamMetrics) -> f64 {
        let [turn_rate, reversal_rate, bump_rate] = team_metrics.rates();
        match self {
            Self::Turns => turn_rate,
            Self::Reversals => reversal_rate,
            Self::Bumps => bump_rate,
            Self::Visited => team_metrics.cells_visited as f64,
        }
    }

    fn is_rate(self) -> bool {
        self != Self::Visited
    }
}

/// The ticks that a plot marks.
struct TickMarkers {
    current_tick: u64,
    /// The ticks on which the scenario or a script changed. Earlier samples were measured with other settings.
    revision_ticks: Vec<u64>,
}

pub(super) fn show_plots(ui: &mut Ui, ui_read: &UiReadParams, metric: &mut PlotMetric) {
    let samples = ui_read.match_log.samples();
    let mut revision_ticks: Vec<_> = ui_read.match_log.revision_ticks().collect();
    revision_ticks.dedup();
    let markers = TickMarkers { current_tick: ui_read.status.tick, revision_ticks };
    show_section_heading(ui, "Defenders left", theme::SECONDARY_TEXT);
    let defender_line = create_team_line(Team::Defender, samples, |sample| sample.defender_count as f64);
    show_time_plot(ui, "defenders", &markers, [defender_line]);

    if let Some(clicked_metric) = show_segmented_control(ui, PlotMetric::VARIANTS, Some(*metric), |_| None) {
        *metric = clicked_metric;
    }
    show_metric_plot(ui, *metric, samples, &markers);

    let mut caption = format!("This round, with seed {}.", ui_read.status.seed);
    if let Some(last_tick) = markers.revision_ticks.last() {
        caption += &format!(" A dashed line marks each edit; the last was on tick {last_tick}.");
    }
    show_hint(ui, caption);
}

fn show_metric_plot(ui: &mut Ui, metric: PlotMetric, samples: &[Sample], markers: &TickMarkers) {
    let first_tick = if metric.is_rate() { WARM_UP_TICKS } else { 0 };
    let plotted_samples = &samples[samples.partition_point(|sample| sample.tick < first_tick)..];
    let lines = Team::BOTH.map(|team| {
        create_team_line(team, plotted_samples, |sample| metric.extract_value(sample.teams[team]))
    });
    show_time_plot(ui, "metric", markers, lines);
    if metric.is_rate() {
        show_hint(ui, "Per bot and second so far, against ticks.");
    } else {
        show_hint(ui, "Cells visited, against ticks.");
    }
}

/// A line in the colour of `team`, with a point for each of `samples`.
fn create_team_line(team: Team, samples: &[Sample], get_value: impl Fn(&Sample) -> f64) -> Line<'static> {
    let points: Vec<_> = samples.iter().map(|sample| [sample.tick as f64, get_value(sample)]).collect();
    Line::new("", points).color(theme::TEAM_COLOURS[team]).width(1.8)
}

/// Plots `lines` against ticks, with a vertical line at each of `markers`.
fn show_time_plot(
    ui: &mut Ui,
    id_salt: &str,
    markers: &TickMarkers,
    lines: impl IntoIterator<Item = Line<'static>>,
) {
    let plot = Plot::new(id_salt).height(92.0).include_x(0.0).include_x(30.0).include_y(0.0).include_y(1.0);
    let plot =
        configure_static_plot(ui, plot).x_grid_spacer(compute_grid_marks).y_grid_spacer(compute_grid_marks);
    plot.show(ui, |plot_ui| {
        plot_ui.vline(VLine::new("", markers.current_tick as f64).color(theme::WALL));
        for &tick in markers.revision_ticks.iter().rev().take(MAX_REVISION_MARKER_COUNT) {
            plot_ui.vline(
                VLine::new("", tick as f64).color(theme::SECONDARY_TEXT).style(LineStyle::dashed_dense()),
            );
        }
        for line in lines {
            plot_ui.line(line);
        }
    });
}

/// About three grid lines for `axis`, starting at 0. The step is 1, 2 or 5 times a power of ten, and at least 1.
fn compute_grid_marks(axis: GridInput) -> Vec<GridMark> {
    let (axis_min, axis_max) = axis.bounds;
    let min_step = ((axis_max - axis_min) / 4.0).max(1.0);
    let power_of_ten = 10_f64.powf(min_step.log10().floor());
    let step_size = [1.0, 2.0, 5.0]
        .into_iter()
        .map(|factor| factor * power_of_ten)
        .find(|&step_size| step_size >= min_step)
        .unwrap_or(10.0 * power_of_ten);
    (0..6)
        .map(|index| GridMark { value: f64::from(index) * step_size, step_size })
        .filter(|grid_mark| grid_mark.value <= axis_max)
        .collect()
}

/// Makes `plot` as wide as the panel, and disables panning and zooming.
pub(super) fn configure_static_plot<'a>(ui: &Ui, plot: Plot<'a>) -> Plot<'a> {
    plot.width(ui.available_width() - 12.0)
        .custom_x_axes(vec![AxisHints::new_x().label_spacing(4.0..=8.0)])
        .custom_y_axes(vec![AxisHints::new_y().label_spacing(4.0..=8.0).min_thickness(26.0)])
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .grid_color(theme::WIDGET_FILL)
}
