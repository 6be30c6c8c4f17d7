//! The side panel: a header with the File menu, the tab bar, and the active tab.

use bevy_egui::egui::{self, Align, Button, Layout, RichText, Ui};
use strum::VariantArray;

use super::{
    compare,
    edit_tab::{EditTabState, show_edit_tab},
    inspect_tab::show_inspect_tab,
    match_tab::show_match_tab,
    plots::PlotMetric,
    touch_scroll::show_touch_scroll_area,
    widgets::{show_scrolling_menu, show_segmented_control},
};
use crate::{
    formats::MapFormat,
    gui::{
        params::{UiReadParams, UiWriteParams},
        screen::is_touch_in_use,
        state::{FileDialogRequest, Tab, Tool},
        theme,
    },
    map::Team,
    platform,
    workbench::Action,
};

/// The widget state of each tab, which persists between frames.
#[derive(Default)]
pub(super) struct TabStates {
    pub(super) compare: compare::CompareForm,
    edit: EditTabState,
    plot_metric: PlotMetric,
}

pub(super) fn show_side_panel(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    states: &mut TabStates,
    is_editor_open: bool,
) {
    ui.horizontal(|ui| {
        show_logo(ui);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            show_header_buttons(ui, ui_read, ui_write, is_editor_open);
        });
    });
    show_tab_bar(ui, ui_write);
    ui.separator();
    show_active_tab(ui, ui_read, ui_write, states);
}

pub(super) fn show_logo(ui: &mut Ui) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.label(RichText::new("chase").size(22.0).color(theme::TEAM_COLOURS[Team::Attacker]));
        ui.label(RichText::new("lab").size(22.0).color(theme::TEAM_COLOURS[Team::Defender]));
    });
}

fn show_header_buttons(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    is_editor_open: bool,
) {
    if ui.button("Help").on_hover_text("F1").clicked() {
        ui_write.view_options.is_help_open.toggle();
    }
    ui.menu_button("File", |ui| show_scrolling_menu(ui, |ui| show_file_menu(ui, ui_write)));
    let script_button = ui.add(Button::new("Script").selected(is_editor_open));
    if script_button.on_hover_text("Write a strategy").clicked() {
        toggle_script_editor(ui_read, ui_write, is_editor_open);
    }
}

pub(super) fn toggle_script_editor(
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    is_editor_open: bool,
) {
    if is_editor_open {
        ui_write.close_script_editor();
    } else if let Some(script_path) = ui_read.document.scenario().scripts().first() {
        ui_write.open_script_editor(script_path);
    } else {
        ui_write.view_options.new_script_team = Some(Team::Attacker);
    }
}

pub(super) fn show_file_menu(ui: &mut Ui, ui_write: &mut UiWriteParams) {
    // Browsers reserve Ctrl+N.
    let new_map_shortcut = if platform::IS_BROWSER { "" } else { "Ctrl+N" };
    if show_menu_item(ui, "New map", new_map_shortcut).clicked() {
        ui_write.open_empty_map();
    }
    if show_menu_item(ui, "Open…", "Ctrl+O").clicked() {
        ui_write.open_file_dialog(FileDialogRequest::Open);
    }
    if show_menu_item(ui, "Save", "Ctrl+S").clicked() {
        ui_write.send_action(Action::Save);
    }
    if show_menu_item(ui, "Save as…", "Ctrl+Shift+S").clicked() {
        ui_write.open_file_dialog(FileDialogRequest::SaveAs);
    }
    ui.separator();
    for format in [MapFormat::Text, MapFormat::MovingAi, MapFormat::Numbers] {
        if show_menu_item(ui, &format!("Export {format}…"), "").clicked() {
            ui_write.open_file_dialog(FileDialogRequest::ExportMap(format));
        }
    }
    ui.separator();
    for (label, request) in [
        ("Save a picture of the map…", FileDialogRequest::SaveImage),
        ("Save the round as a GIF…", FileDialogRequest::SaveGif),
    ] {
        if show_menu_item(ui, label, "").clicked() {
            // Pause, so that the export shows the current tick and not the one at which the dialog closes.
            ui_write.send_action(Action::SetPaused(true));
            ui_write.open_file_dialog(request);
        }
    }
    if !platform::IS_BROWSER {
        ui.separator();
        if show_menu_item(ui, "Quit", "").clicked() {
            ui_write.send_action(Action::Quit);
        }
    }
}

fn show_menu_item(ui: &mut Ui, label: &str, shortcut: &str) -> egui::Response {
    if shortcut.is_empty() || is_touch_in_use(ui.ctx()) {
        return ui.button(label);
    }
    ui.add(Button::new(label).shortcut_text(shortcut))
}

fn show_tab_bar(ui: &mut Ui, ui_write: &mut UiWriteParams) {
    if let Some(tab) = show_segmented_control(ui, Tab::VARIANTS, Some(**ui_write.tab), |_| None) {
        select_tab(ui_write, tab);
    }
}

/// Activates `tab`, with its default tool.
pub(super) fn select_tab(ui_write: &mut UiWriteParams, tab: Tab) {
    ui_write.next_tab.set(tab);
    *ui_write.tool = if tab == Tab::Edit { Tool::Wall } else { Tool::Select };
}

pub(super) fn show_active_tab(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    states: &mut TabStates,
) {
    // Extend the scroll area into the panel's margin, so that the scroll bar does not overlap the widgets.
    let margin = egui::Margin { right: 10, ..egui::Margin::ZERO };
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(ui.available_rect_before_wrap() + margin));
    let tab = **ui_write.tab;
    let scroll_area = egui::ScrollArea::vertical().content_margin(margin).auto_shrink(false);
    show_touch_scroll_area(ui, scroll_area, egui::Id::new(tab), |ui| match tab {
        Tab::Match => show_match_tab(ui, ui_read, ui_write),
        Tab::Edit => show_edit_tab(ui, ui_read, ui_write, &mut states.edit),
        Tab::Inspect => show_inspect_tab(ui, ui_read, ui_write, &mut states.plot_metric),
        Tab::Compare => compare::show_compare_tab(ui, ui_read, ui_write, &mut states.compare),
    });
}
