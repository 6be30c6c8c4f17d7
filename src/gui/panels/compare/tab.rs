//! Lays out the Compare tab: the form, the start button or the progress, and the result.

use bevy_egui::egui::{self, Button, Ui, vec2};

use super::{form::CompareForm, result::show_result};
use crate::{
    gui::{
        markup::show_error,
        panels::widgets::show_hint,
        params::{UiReadParams, UiWriteParams},
    },
    platform::pluralize::format_count,
    workbench::{Action, CompareOptions},
};

/// The minimum height of the start button, and of the progress bar that replaces it.
const START_BUTTON_HEIGHT: f32 = 26.0;

pub(in crate::gui::panels) fn show_compare_tab(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    form: &mut CompareForm,
) {
    form.show_controls(ui, ui_read, ui_write);
    let valid_options = show_plan(ui, ui_read, form);
    match ui_read.comparison.progress() {
        Some((finished_count, match_count)) => show_progress(ui, ui_write, finished_count, match_count),
        None => show_start_button(ui, ui_write, form, valid_options),
    }
    if let Some(report) = ui_read.comparison.report() {
        show_result(ui, ui_read, ui_write, report, form);
    }
}

/// Shows the warnings and the number of matches of the form's comparison, or the reason that it cannot be
/// played. Returns the options unless they are known to be invalid.
fn show_plan(ui: &mut Ui, ui_read: &UiReadParams, form: &mut CompareForm) -> Option<CompareOptions> {
    let options = match form.to_options(ui_read) {
        Ok(options) => options,
        Err(message) => {
            show_error(ui, &message);
            return None;
        }
    };
    let planner = &mut form.planner;
    planner.update_plan(ui_read.document.as_ref(), options.clone());

    if let Some(Ok(plan)) = planner.plan() {
        // The result shows its own warnings.
        let shown_warnings = ui_read.comparison.report().map_or_default(|report| report.warnings());
        for warning in plan.warnings.iter().filter(|warning| !shown_warnings.contains(warning)) {
            show_hint(ui, warning);
        }
    }
    match planner.plan() {
        Some(Ok(plan)) if !planner.is_busy() => {
            show_hint(ui, format!("{} to play", format_count(plan.match_count, "match", "matches")));
        }
        Some(Err(message)) if !planner.is_busy() => {
            show_error(ui, message);
            return None;
        }
        _ => {
            show_hint(ui, "Counting the matches…");
            ui.ctx().request_repaint();
        }
    }
    Some(options)
}

fn show_progress(ui: &mut Ui, ui_write: &mut UiWriteParams, finished_count: usize, match_count: usize) {
    ui.horizontal(|ui| {
        ui.set_min_height(START_BUTTON_HEIGHT);
        if ui.button("Cancel").clicked() {
            ui_write.send_action(Action::CancelComparison);
        }
        let text = match match_count {
            0 => "Preparing…".to_owned(),
            _ => format!("{finished_count} of {}", format_count(match_count, "match", "matches")),
        };
        ui.add(egui::ProgressBar::new(finished_count as f32 / match_count.max(1) as f32).text(text));
    });
}

/// Shows the button that starts the tournament, which is disabled if there are no `valid_options`.
fn show_start_button(
    ui: &mut Ui,
    ui_write: &mut UiWriteParams,
    form: &mut CompareForm,
    valid_options: Option<CompareOptions>,
) {
    let size = vec2(ui.available_width(), START_BUTTON_HEIGHT.max(ui.spacing().interact_size.y));
    let button = Button::new(form.get_start_label()).selected(true);
    let response = ui.add_enabled_ui(valid_options.is_some(), |ui| ui.add_sized(size, button)).inner;
    if response.clicked()
        && let Some(options) = valid_options
    {
        form.is_pairings_window_open =
            options.includes_all_strategies.contains(&true) && options.sweep_axes.is_empty();
        form.keep_options(&options);
        ui_write.send_action(Action::StartComparison(options));
    }
}
