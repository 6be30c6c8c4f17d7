//! The lists from which the user opens a script or creates one: the header's menu, and the start page.

use bevy_egui::egui::{self, Button, Ui};

use crate::{
    gui::{
        markup::format_message,
        panels::widgets::{show_hint, show_labelled_row, show_section_heading},
        params::{UiReadParams, UiWriteParams},
        state::FileDialogRequest,
        theme,
    },
    map::Team,
    platform,
    scenario::shorten_strategy_name,
    scripting::{SAMPLES, Sample, parse_summary},
};

/// The strategy name and the label of each script that the editor can open.
fn list_scripts<'a>(ui_read: &'a UiReadParams) -> Vec<(&'a str, String)> {
    let mut scripts = Vec::new();
    for entry in ui_read.document.registry().entries().filter(|entry| entry.is_script()) {
        let name = entry.name.as_str();
        let suffix = if ui_read.scripts.is_recoverable(name) {
            " (deleted)"
        } else if ui_read.scripts.is_file_missing(name) {
            continue;
        } else if platform::get_storage_error(name.as_ref()).is_some() {
            " (not saved)"
        } else {
            ""
        };
        scripts.push((name, format!("{}{suffix}", shorten_strategy_name(name))));
    }
    scripts
}

/// Draws the menu of scripts, across the remaining width. `open_path` is the script in the editor.
pub(super) fn show_script_menu(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    open_path: Option<&str>,
) {
    let menu = egui::ComboBox::from_id_salt("script")
        .width(ui.available_width())
        .height(420.0)
        .truncate()
        .selected_text(open_path.map_or("Scripts".to_owned(), shorten_strategy_name));
    let menu_output = menu.show_ui(ui, |ui| {
        for (name, label) in list_scripts(ui_read) {
            if ui.selectable_label(open_path == Some(name), label).clicked() {
                ui_write.open_script_editor(name);
            }
        }
        if ui.selectable_label(open_path.is_none(), "New script…").clicked() {
            ui_write.view_options.new_script_team = Some(Team::Attacker);
        }
        if ui.selectable_label(false, "Open a script…").clicked() {
            ui_write.open_file_dialog(FileDialogRequest::EditScript);
        }
    });
    if let Some(path) = open_path
        && !platform::IS_BROWSER
    {
        menu_output.response.on_hover_text(path);
    }
}

/// Lists the user's scripts, and the samples from which to create a new one.
pub(super) fn show_start_page(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let scripts = list_scripts(ui_read);
        if !scripts.is_empty() {
            show_section_heading(ui, "Your scripts", theme::SECONDARY_TEXT);
            ui.horizontal_wrapped(|ui| {
                for (name, label) in scripts {
                    if ui.add(Button::new(label).wrap_mode(egui::TextWrapMode::Extend)).clicked() {
                        ui_write.open_script_editor(name);
                    }
                }
            });
            show_section_heading(ui, "New script", theme::SECONDARY_TEXT);
        }
        show_new_script_form(ui, ui_write);
    });
}

/// Lets the user choose the team of a new script, and the sample to copy.
fn show_new_script_form(ui: &mut Ui, ui_write: &mut UiWriteParams) {
    let Some(mut selected_team) = ui_write.view_options.new_script_team else { return };
    show_hint(ui, "A script is a strategy of your own. It plays as you type.");
    show_labelled_row(ui, "For the", |ui| {
        for team in Team::BOTH {
            ui.selectable_value(&mut selected_team, team, format!("{team}s"));
        }
    });
    ui_write.view_options.new_script_team = Some(selected_team);
    show_section_heading(ui, "Start from", theme::SECONDARY_TEXT);
    show_sample_list(ui, ui_write, selected_team);
}

fn show_sample_list(ui: &mut Ui, ui_write: &mut UiWriteParams, team: Team) {
    for (sample_index, &Sample { name, source }) in SAMPLES.iter().enumerate() {
        ui.horizontal_top(|ui| {
            let is_recommended = sample_index == 0;
            if ui
                .add_sized(
                    [104.0, ui.spacing().interact_size.y.max(24.0)],
                    Button::new(name).selected(is_recommended),
                )
                .clicked()
            {
                ui_write.open_file_dialog(FileDialogRequest::NewScript { team, sample_index });
            }
            let summary = format_message(parse_summary(source), 12.5, theme::SECONDARY_TEXT);
            ui.add(egui::Label::new(summary).wrap());
        });
    }
}
