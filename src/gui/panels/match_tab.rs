//! The Match tab: the scenario, each team's settings, the round's settings and the view options.

use bevy_egui::egui::{self, Ui};
use strum::EnumMessage;

use super::{
    bot_settings::{StrategyMenuItem, show_sight_row, show_speed_row, show_strategy_menu},
    overlay_selector::show_overlay_section,
    touch_scroll::{TouchIntent, get_touch_intent},
    widgets::{
        show_hint, show_integer_input, show_labelled_row, show_section_heading, show_segmented_control,
    },
};
use crate::{
    gui::{
        markup::add_tooltip,
        params::{UiReadParams, UiWriteParams},
        screen::ScreenLayout,
        state::{CameraMode, FileDialogRequest},
        theme,
    },
    map::Team,
    pathfinding::DangerModel,
    scenario::{ParameterOverride, Scenario, shorten_strategy_name},
    sim::{Metrics, Parameter},
    workbench::{Action, Edit},
};

const MAX_TICK_LIMIT: u64 = 1_000_000_000;

/// A longer parameter name is truncated, with an ellipsis.
const MAX_PARAMETER_LABEL_CHARS: usize = 14;

pub(super) fn show_match_tab(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
    // On an upright phone, the scenario menu is in the header.
    if ScreenLayout::from_context(ui.ctx()) != ScreenLayout::Portrait {
        show_labelled_row(ui, "Scenario", |ui| show_scenario_menu(ui, ui_read, ui_write));
    }
    show_scenario_description(ui, ui_read, ui_write);
    for team in Team::BOTH {
        show_team_section(ui, ui_read, ui_write, team);
    }
    show_round_section(ui, ui_read, ui_write);
    show_overlay_section(ui, ui_read, ui_write);
    ui.horizontal(|ui| show_view_options(ui, ui_write));
}

pub(super) fn show_scenario_menu(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
    let current_name = ui_read.document.origin().short_name();
    let menu = egui::ComboBox::from_id_salt("scenario")
        .width(ui.available_width())
        .height(440.0)
        .truncate()
        .selected_text(&current_name);
    menu.show_ui(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for name in Scenario::bundled_names() {
            if ui.selectable_label(name == current_name, name).clicked() {
                ui_write.send_action(Action::OpenInMemory(
                    name.to_owned(),
                    Box::new(Scenario::from_bundled(name)),
                ));
            }
        }
        ui.separator();
        if ui.selectable_label(false, "Open a file…").clicked() {
            ui_write.open_file_dialog(FileDialogRequest::Open);
        }
    });
}

/// Shows the import summary and the scenario's description, or the map's size if there is neither.
fn show_scenario_description(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
    let document = &ui_read.document;
    let scenario = document.scenario();
    if let Some(report) = document.import_report()
        && let Some(path) = document.origin().path()
    {
        show_hint(ui, format!("{:.400}", report.summary));
        let label =
            if report.levels.len() > 1 { "Choose the level and walls…" } else { "Choose the walls…" };
        if !report.choices.is_empty() && ui.button(label).clicked() {
            ui_write.send_action(Action::PreviewImport(path.to_owned(), document.options().clone().into()));
        }
    } else if scenario.description.is_empty() {
        show_hint(
            ui,
            format!("{} cells, {} of them floor.", scenario.map.size(), scenario.map.floor_cells()),
        );
    }
    if !scenario.description.is_empty() {
        show_hint(ui, format!("{:.400}", scenario.description));
    }
}

fn show_team_section(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams, team: Team) {
    show_section_heading(ui, &format_team_heading(ui_read, team), theme::TEAM_COLOURS[team]);
    show_team_strategy_menu(ui, ui_read, ui_write, team);
    show_strategy_summary(ui, ui_read, team);

    let scenario = ui_read.document.scenario();
    let settings = &scenario.teams[team];
    if let Some(speed) = show_speed_row(ui, team.into(), settings.speed) {
        ui_write.send_edit(Edit::SetSpeed(team, speed));
    }
    if let Some(sight) = show_sight_row(ui, team.into(), settings.sight) {
        ui_write.send_edit(Edit::SetSight(team, sight));
    }
    let parameters = scenario.parameters_of(team, ui_read.document.registry());
    for (index, parameter) in parameters.iter().enumerate() {
        // Several strategies of one team can declare a parameter with the same name.
        let is_duplicate = parameters[..index].iter().any(|earlier| earlier.has_name(&parameter.name));
        if !is_duplicate {
            show_parameter_row(ui, ui_write, team, parameter, settings.parameters.get(parameter));
        }
    }
}

fn format_team_heading(ui_read: &UiReadParams, team: Team) -> String {
    let bot_count = ui_read.bots.team(team).len();
    let Metrics { caught, escaped, .. } = &*ui_read.metrics;
    let has_goals = !ui_read.goals.at_start().is_empty();
    match team {
        Team::Attacker => format!("Attackers   {bot_count}"),
        Team::Defender if has_goals => {
            format!("Defenders   {bot_count} left, {caught} caught, {escaped} out")
        }
        Team::Defender => format!("Defenders   {bot_count} left, {caught} caught"),
    }
}

pub(super) fn show_team_strategy_menu(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    team: Team,
) {
    let displayed_name = ui_read.document.scenario().team_name(team);
    let extra_items = [StrategyMenuItem::NewScript, StrategyMenuItem::OpenScript];
    match show_strategy_menu(ui, ui_read, team, &displayed_name, &extra_items) {
        Some(StrategyMenuItem::Strategy(name)) => ui_write.send_edit(Edit::SetStrategy(team, name)),
        Some(StrategyMenuItem::NewScript) => ui_write.view_options.new_script_team = Some(team),
        Some(StrategyMenuItem::OpenScript) => {
            ui_write.open_file_dialog(FileDialogRequest::AssignScript(team))
        }
        Some(StrategyMenuItem::TeamStrategy) | None => {}
    }
}

fn show_strategy_summary(ui: &mut Ui, ui_read: &UiReadParams, team: Team) {
    let scenario = ui_read.document.scenario();
    let registry = ui_read.document.registry();
    let team_strategy = &scenario.teams[team].strategy;
    // The two names differ if a bot overrides the team's strategy.
    if scenario.team_name(team) == *team_strategy
        && let Ok(kind) = registry.find(team_strategy, team)
    {
        show_hint(ui, &registry[kind].summary);
    } else {
        let name = shorten_strategy_name(team_strategy);
        show_hint(
            ui,
            format!(
                "Select a bot to change a strategy of its own. This menu is for those with none, now {name}."
            ),
        );
    }
}

/// Draws a slider for `parameter`. The match is updated during a drag, and the whole drag is one undo step.
fn show_parameter_row(
    ui: &mut Ui,
    ui_write: &mut UiWriteParams,
    team: Team,
    parameter: &Parameter,
    current_value: f64,
) {
    let label = if parameter.name.chars().count() > MAX_PARAMETER_LABEL_CHARS {
        format!("{:.*}…", MAX_PARAMETER_LABEL_CHARS - 1, parameter.name)
    } else {
        parameter.name.clone()
    };
    let mut value = current_value;
    let response = show_labelled_row(ui, &label, |ui| {
        ui.spacing_mut().slider_width = (ui.available_width() - estimate_value_width(parameter)).max(30.0);
        let mut slider = egui::Slider::new(&mut value, parameter.range.clone())
            .update_while_editing(false)
            .clamping(egui::SliderClamping::Edits);
        if parameter.is_whole {
            slider = slider.integer();
        }
        ui.push_id((team, &parameter.name), |ui| ui.add(slider)).inner
    });

    let has_changed = value != current_value && get_touch_intent(ui.ctx()) == TouchIntent::Widget;
    if has_changed {
        let parameter_override = ParameterOverride { team, name: parameter.name.clone(), value };
        ui_write.send_action(Action::Stroke(Edit::SetParameter(parameter_override)));
    }
    if response.drag_stopped() || (has_changed && !response.is_pointer_button_down_on()) {
        ui_write.send_action(Action::EndStroke);
    }
    add_tooltip(response, format!("{}\n{parameter}", parameter.help).trim());
}

/// The width to reserve for the longest value of `parameter`, so that the panel does not widen during a drag.
fn estimate_value_width(parameter: &Parameter) -> f32 {
    // The factor of 10 adds a character for the minimum's sign.
    let magnitude = parameter.range.end().abs().max(parameter.range.start().abs() * 10.0).max(1.0);
    let digit_count = magnitude.log10() as usize + 1;
    let char_count = if parameter.is_whole { digit_count } else { digit_count.max(5) };
    (22.0 + 8.5 * char_count as f32).max(56.0)
}

fn show_round_section(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
    let scenario = ui_read.document.scenario();
    show_section_heading(ui, "Round", theme::SECONDARY_TEXT);
    show_labelled_row(ui, "Seed", |ui| {
        if let Some(seed) = show_integer_input(ui, "seed", scenario.seed, 0..=u64::MAX) {
            ui_write.send_action(Action::Restart(seed));
        }
        ui.colored_label(theme::SECONDARY_TEXT, "  Tick limit");
        if let Some(tick_limit) = show_integer_input(ui, "limit", scenario.ticks, 1..=MAX_TICK_LIMIT) {
            ui_write.send_edit(Edit::SetTickLimit(tick_limit));
        }
    });
    show_labelled_row(ui, "Danger", |ui| {
        let get_tooltip = |model: DangerModel| model.get_documentation();
        if let Some(model) = show_segmented_control(ui, DangerModel::ALL, Some(scenario.danger), get_tooltip)
        {
            ui_write.send_edit(Edit::SetDangerModel(model));
        }
    });
    let mut is_auto_advancing = ui_read.playback.auto_next_round;
    if ui.checkbox(&mut is_auto_advancing, "Play the next seed when it ends").changed() {
        ui_write.send_action(Action::SetAutoNextRound(is_auto_advancing));
    }
}

fn show_view_options(ui: &mut Ui, ui_write: &mut UiWriteParams) {
    ui.checkbox(&mut ui_write.view_options.is_grid_visible, "Grid").on_hover_text("G");
    ui.checkbox(&mut ui_write.view_options.are_trails_visible, "Trails").on_hover_text("T");
    if ui.button("Fit map").on_hover_text("F").clicked() {
        ui_write.next_camera_mode.set(CameraMode::Fit);
    }
}
