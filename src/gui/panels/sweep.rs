//! Parameter sweeps in the Compare tab: the controls that define the axes, and the win rate charts.

use bevy_egui::egui::{self, RichText, Ui, Vec2, vec2};
use egui_plot::{GridInput, GridMark, HLine, Line, LineStyle, Plot, PlotUi, Points, VLine};

use super::{
    plots::configure_static_plot,
    widgets::{
        show_hint, show_labelled_row, show_section_heading, show_win_rate_cell, use_dense_menu_spacing,
    },
};
use crate::{
    gui::{params::UiReadParams, theme},
    map::Team,
    scenario::{AS_WRITTEN, shorten_strategy_name},
    sim::Parameter,
    tournament::{Curve, Sweep, SweepAxis, Table},
};

/// The label of each axis's menu. Its length limits the number of axes.
const AXIS_LABELS: [&str; 2] = ["Vary", "and"];

/// The menu item that removes an axis.
const NO_AXIS_LABEL: &str = "nothing";

/// The team options that can be swept, without their team prefix, and their default values.
const TEAM_OPTION_DEFAULTS: [(&str, &str); 4] = [
    ("count", "1..6"),
    ("speed", "1, 1.5, 2, 2.5, 3, 4"),
    ("sight", "2, 4, 6, 8, 12"),
    ("cone", "45, 90, 180, 270, 360"),
];

/// The number of intervals into which the default values divide a parameter's range.
const DEFAULT_INTERVAL_COUNT: u8 = 6;

const MAX_X_TICK_COUNT: usize = 7;
const GRID_CELL_SIZE: Vec2 = vec2(34.0, 22.0);

/// A sweep axis as editable text.
#[derive(Clone)]
struct AxisInput {
    name: String,
    values: String,
    /// The menu in which the axis was selected, which keeps the order of axes that are unavailable for a time.
    menu_index: usize,
}

/// The item that the user clicked in an axis's menu.
enum AxisSelection {
    Remove,
    Use(AxisInput),
}

/// The state of the controls that define a sweep.
#[derive(Default)]
pub(super) struct SweepForm {
    axes: Vec<AxisInput>,
    /// The axes whose parameter the open scenario lacks. They return with it, as after an undo.
    unavailable_axes: Vec<AxisInput>,
}

impl SweepForm {
    pub(super) fn has_axes(&self) -> bool {
        !self.axes.is_empty()
    }

    pub(super) fn parse_axes(&self) -> Result<Vec<SweepAxis>, String> {
        self.axes.iter().map(|axis| format!("{}={}", axis.name, axis.values).parse()).collect()
    }

    /// Shows a menu and a text field for each axis, and one more menu that adds an axis.
    pub(super) fn show_controls(&mut self, ui: &mut Ui, ui_read: &UiReadParams) {
        let available_axes = list_available_axes(ui_read);
        let is_available =
            |axis: &AxisInput| available_axes.iter().any(|available| available.name == axis.name);
        let mut all_axes: Vec<_> = self.axes.drain(..).chain(self.unavailable_axes.drain(..)).collect();
        all_axes.sort_by_key(|axis| axis.menu_index);
        (self.axes, self.unavailable_axes) = all_axes.into_iter().partition(is_available);

        let menu_count = AXIS_LABELS.len().min(self.axes.len() + 1);
        for axis_index in 0..menu_count {
            // An earlier menu can have removed its axis in this frame.
            if axis_index > self.axes.len() {
                break;
            }
            if let Some(selection) = self.show_axis_menu(ui, axis_index, &available_axes) {
                if axis_index < self.axes.len() {
                    self.axes.remove(axis_index);
                }
                if let AxisSelection::Use(axis) = selection {
                    self.axes.insert(axis_index, axis);
                }
                self.unavailable_axes.clear();
                for (menu_index, axis) in self.axes.iter_mut().enumerate() {
                    axis.menu_index = menu_index;
                }
            }
            if let Some(axis) = self.axes.get_mut(axis_index) {
                show_labelled_row(ui, "over", |ui| {
                    ui.add(egui::TextEdit::singleline(&mut axis.values).desired_width(f32::INFINITY))
                });
            }
        }
        if self.has_axes() {
            show_hint(ui, "List values, or a range with a step: `1..3:0.5`");
        }
    }

    /// Shows the menu of axis `axis_index`, which lists the `available_axes` that no other menu selects.
    fn show_axis_menu(
        &self,
        ui: &mut Ui,
        axis_index: usize,
        available_axes: &[AxisInput],
    ) -> Option<AxisSelection> {
        let label = AXIS_LABELS[axis_index];
        let selected_name = self.axes.get(axis_index).map_or(NO_AXIS_LABEL, |axis| &axis.name);
        let menu = egui::ComboBox::from_id_salt(label).height(440.0).truncate().selected_text(selected_name);
        let mut selection = None;
        show_labelled_row(ui, label, |ui| {
            menu.width(ui.available_width()).show_ui(ui, |ui| {
                use_dense_menu_spacing(ui);
                if ui.selectable_label(selected_name == NO_AXIS_LABEL, NO_AXIS_LABEL).clicked() {
                    selection = Some(AxisSelection::Remove);
                }
                for candidate in available_axes {
                    let is_selected = candidate.name == selected_name;
                    if !is_selected && self.axes.iter().any(|axis| axis.name == candidate.name) {
                        continue;
                    }
                    if ui.selectable_label(is_selected, &candidate.name).clicked() {
                        selection = Some(AxisSelection::Use(candidate.clone()));
                    }
                }
            });
        });
        selection
    }
}

/// Lists the parameters and options that can be swept in the open scenario, with default values.
fn list_available_axes(ui_read: &UiReadParams) -> Vec<AxisInput> {
    let scenario = ui_read.document.scenario();
    let mut axes = Vec::new();
    for team in Team::BOTH {
        for parameter in scenario.parameters_of(team, ui_read.document.registry()) {
            let name = format!("{team}s.{}", parameter.name);
            axes.push(AxisInput { name, values: format_default_values(parameter), menu_index: 0 });
        }
    }
    for (option, values) in TEAM_OPTION_DEFAULTS {
        for team in Team::BOTH {
            // A vision cone has no effect if the sight range is unlimited.
            if option != "cone" || scenario.has_limited_sight(team) {
                axes.push(AxisInput {
                    name: format!("{team}-{option}"),
                    values: values.to_owned(),
                    menu_index: 0,
                });
            }
        }
    }
    axes
}

/// Formats a list of rounded values that are about evenly spaced over the range of `parameter`.
fn format_default_values(parameter: &Parameter) -> String {
    let (min, max) = parameter.range.clone().into_inner();
    let interval_count = f64::from(DEFAULT_INTERVAL_COUNT);
    let exponent = ((max - min) / interval_count).max(1e-9).log10().floor() as i32;
    let rounding_unit = 10_f64.powi(exponent) / 2.0;
    let precision = (1 - exponent).max(0) as usize;

    let mut values = Vec::new();
    for index in 0..=DEFAULT_INTERVAL_COUNT {
        let exact_value = min + (max - min) * f64::from(index) / interval_count;
        let rounded_value = (exact_value / rounding_unit).round() * rounding_unit;
        // The round trip through decimal text removes error such as that in 0.30000000000000004.
        let value = format!("{rounded_value:.precision$}").parse().unwrap_or(min);
        values.push(parameter.clamp(value).to_string());
    }
    values.dedup();
    values.join(", ")
}

/// Shows a plot for each entrant of `sweep`, or a grid for each entrant if `sweep` has several axes.
pub(super) fn show_sweep(ui: &mut Ui, sweep: &Sweep) {
    let axis = sweep.primary_axis();
    for (entrant_position, (name, curves)) in sweep.entrants.iter().enumerate() {
        let display_name =
            if name == AS_WRITTEN { format!("{}s", sweep.team) } else { shorten_strategy_name(name) };
        show_section_heading(ui, &format!("{display_name}: matches won"), theme::TEAM_COLOURS[sweep.team]);
        if sweep.secondary_axes().is_empty() {
            show_curve_plot(ui, name, &curves[0], axis, sweep.team);
            ui.label(format!("It {}.", curves[0].describe_crossings(axis)));
        } else {
            show_sweep_table(ui, name, &Table::from_sweep_curves(sweep, curves));
        }
        ui.label(format!("It {}.", sweep.describe_best_point(entrant_position)));
    }
}

/// Plots `curve` against `axis`, with a tooltip for the point nearest to the pointer.
fn show_curve_plot(ui: &mut Ui, entrant_name: &str, curve: &Curve, axis: &SweepAxis, team: Team) {
    let coordinates = axis.to_coordinates();
    let x_ticks = coordinates.iter().copied().step_by(coordinates.len().div_ceil(MAX_X_TICK_COUNT)).collect();
    let plot = Plot::new(("sweep", entrant_name)).height(150.0).include_y(0.0).include_y(100.0);
    let plot = configure_static_plot(ui, plot)
        .x_axis_label(axis.name())
        .x_grid_spacer(create_fixed_grid_spacer(x_ticks))
        .y_grid_spacer(create_fixed_grid_spacer(vec![0.0, 25.0, 50.0, 75.0, 100.0]))
        .x_axis_formatter(|tick, _| {
            find_nearest_index(&coordinates, tick.value).map_or_default(|index| axis.values()[index].clone())
        })
        .y_axis_formatter(|tick, _| format!("{}%", tick.value))
        .show_x(false)
        .show_y(false);
    let plot_response = plot.show(ui, |plot_ui| {
        draw_curve(plot_ui, curve, &coordinates, team);
        plot_ui.pointer_coordinate()
    });

    if let Some(pointer) = plot_response.inner
        && let Some(index) = find_nearest_index(&coordinates, pointer.x)
        && let Some(rate) = curve.rates[index]
    {
        let tooltip = format!("{}: {}", axis.values()[index], rate.format_percent_with_interval());
        plot_response.response.on_hover_text_at_pointer(tooltip);
    }
}

/// Draws the 50% line, the crossings, the confidence intervals and the win rates of `curve`, in percent.
/// `coordinates` has the x coordinate of each axis value.
fn draw_curve(plot_ui: &mut PlotUi, curve: &Curve, coordinates: &[f64], team: Team) {
    let colour = theme::TEAM_COLOURS[team];
    plot_ui.hline(HLine::new("", 50.0).color(theme::SECONDARY_TEXT).style(LineStyle::dashed_dense()));
    for crossing in curve.find_crossings() {
        let x = crossing.interpolate_value(coordinates);
        plot_ui.vline(VLine::new("", x).color(theme::SECONDARY_TEXT).style(LineStyle::dashed_dense()));
    }

    let mut points = Vec::new();
    for (index, rate) in curve.points() {
        let x = coordinates[index];
        let error_bar = Line::new("", vec![[x, 100.0 * rate.low], [x, 100.0 * rate.high]]);
        plot_ui.line(error_bar.color(colour.gamma_multiply(0.6)));
        points.push([x, 100.0 * rate.value]);
    }
    plot_ui.line(Line::new("", points.clone()).color(colour).width(1.8));
    plot_ui.points(Points::new("", points).color(colour).radius(3.0));
}

/// Returns a grid spacer that puts a grid line at each of `values`, at any zoom level.
fn create_fixed_grid_spacer(values: Vec<f64>) -> impl Fn(GridInput) -> Vec<GridMark> {
    move |_| values.iter().map(|&value| GridMark { value, step_size: f64::MAX }).collect()
}

fn find_nearest_index(coordinates: &[f64], x: f64) -> Option<usize> {
    let compute_distance = |index: usize| (coordinates[index] - x).abs();
    (0..coordinates.len()).min_by(|&left, &right| compute_distance(left).total_cmp(&compute_distance(right)))
}

/// Renders a table from [`Table::from_sweep_curves`], with its row summaries below it.
fn show_sweep_table(ui: &mut Ui, entrant_name: &str, table: &Table) {
    show_hint(ui, format!("{} across, {} down", table.column_title, table.row_title));
    egui::ScrollArea::horizontal().id_salt(entrant_name).show(ui, |ui| {
        let grid = egui::Grid::new(("sweep", entrant_name)).spacing([1.0, 1.0]).min_col_width(10.0);
        grid.show(ui, |ui| show_grid_cells(ui, table));
    });
    for row in &table.rows {
        show_hint(ui, format!("At {} it {}.", row.header.text, row.summary));
    }
}

fn show_grid_cells(ui: &mut Ui, table: &Table) {
    let create_header_label =
        |text: &str| egui::Label::new(RichText::new(text).size(12.0).color(theme::SECONDARY_TEXT));
    ui.label("");
    for header in &table.column_headers {
        ui.add_sized(GRID_CELL_SIZE, create_header_label(&header.text));
    }
    ui.end_row();

    for row in &table.rows {
        ui.add(create_header_label(&format!("{} ", row.header.text)));
        for cell in &row.cells {
            show_win_rate_cell(ui, GRID_CELL_SIZE, cell.blended_value()).on_hover_text(&cell.text);
        }
        ui.end_row();
    }
}
