//! The "Perfect play" section of the Inspect tab: the solver's progress, the game value and the mistakes.

use bevy_egui::egui::{self, Button, RichText, Ui};

use super::{
    evaluation_graph::find_outcome_bounds,
    widgets::{show_hint, show_section_heading},
};
use crate::{
    gui::{
        params::{UiReadParams, UiWriteParams},
        state::Overlay,
        theme,
    },
    map::Team,
    solver::{Mistake, Solution},
    workbench::{Action, Analysis},
};

/// The maximum number of mistakes in the list. The most recent are shown.
const MAX_LISTED_MISTAKES: usize = 30;

pub(super) fn show_analysis_section(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
    show_section_heading(ui, "Perfect play", theme::SECONDARY_TEXT);
    show_analyse_button(ui, ui_write, ui_read.analysis.is_some());
    let Some(analysis) = &ui_read.analysis else { return };
    if let Some(error) = analysis.error() {
        show_hint(ui, format!("It cannot: {error}."));
        return;
    }
    show_solver_progress(ui, ui_write, analysis);
    let Some(solution) = analysis.solution() else { return };
    show_outcome_bounds(ui, ui_read, analysis, solution);
    show_solution_accuracy(ui, analysis, solution);
    show_mistake_list(ui, ui_write, analysis.mistakes(), ui_read.status.tick);
}

/// Draws the button that toggles the analysis, and the safety overlay with it.
fn show_analyse_button(ui: &mut Ui, ui_write: &mut UiWriteParams, is_enabled: bool) {
    let response = ui
        .add_sized([ui.available_width(), 22.0], Button::new("Analyse").selected(is_enabled))
        .on_hover_text(
            "Solves the map, for one defender against one or two attackers, and marks the mistakes",
        );
    if !response.clicked() {
        return;
    }
    ui_write.send_action(Action::SetAnalysisEnabled(!is_enabled));
    if !is_enabled {
        ui_write.view_options.overlay = Some(Overlay::Safety);
    } else if ui_write.view_options.overlay == Some(Overlay::Safety) {
        ui_write.view_options.overlay = None;
    }
}

fn show_solver_progress(ui: &mut Ui, ui_write: &mut UiWriteParams, analysis: &Analysis) {
    let Some((resolution, completed_fraction)) = analysis.progress() else { return };
    ui.horizontal(|ui| {
        if ui.button("Cancel").clicked() {
            ui_write.send_action(Action::CancelSolving);
        }
        ui.add(egui::ProgressBar::new(completed_fraction).show_percentage());
    });
    show_hint(ui, format!("Solving {}.", resolution.describe_size()));
}

fn show_outcome_bounds(ui: &mut Ui, ui_read: &UiReadParams, analysis: &Analysis, solution: &Solution) {
    let has_defender = !ui_read.bots.team(Team::Defender).is_empty();
    let text = match find_outcome_bounds(analysis, ui_read.status.tick) {
        Some(bounds) if has_defender => bounds.describe_position(!solution.problem().goals.is_empty()),
        _ => "Click a mistake, here or over the timeline, to see the better move.".to_owned(),
    };
    ui.scope(|ui| {
        // Reserve two lines, so that the list below does not move when the text changes.
        ui.set_min_height(34.0);
        ui.label(text);
    });
}

fn show_solution_accuracy(ui: &mut Ui, analysis: &Analysis, solution: &Solution) {
    if analysis.has_finest_solution() {
        show_hint(ui, solution.resolution().describe_accuracy());
    } else {
        show_hint(ui, "These are first bounds, from a coarser solution.");
    }
}

/// Lists the most recent of `mistakes`. A click seeks to the mistake's tick.
fn show_mistake_list(ui: &mut Ui, ui_write: &mut UiWriteParams, mistakes: &[Mistake], current_tick: u64) {
    let first_index = mistakes.len().saturating_sub(MAX_LISTED_MISTAKES);
    for mistake in &mistakes[first_index..] {
        let is_selected = mistake.tick == current_tick;
        let mut text = RichText::new(mistake.to_string()).size(12.5);
        if !is_selected {
            text = text.color(theme::TEAM_COLOURS[mistake.team]);
        }
        if ui.add(Button::selectable(is_selected, text).wrap()).clicked() {
            ui_write.send_action(Action::Seek(mistake.tick));
        }
    }
}
