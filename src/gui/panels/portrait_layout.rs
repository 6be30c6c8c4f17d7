//! The panels on an upright phone: a header above the map, and the playback bar and the tabs below it.
//!
//! The active tab is a sheet that opens above the tab bar. While the sheet is closed, the header has the two
//! strategy menus.

use bevy_egui::egui::{self, Align, Button, Layout, Panel, Response, Ui, vec2};
use strum::VariantArray;

use super::{
    match_tab::{show_scenario_menu, show_team_strategy_menu},
    side_panel::{TabStates, select_tab, show_active_tab, show_file_menu, show_logo, toggle_script_editor},
    widgets::{create_panel_frame, set_accessible_label, show_scrolling_menu, show_segmented_control},
};
use crate::{
    gui::{
        params::{UiReadParams, UiWriteParams},
        state::Tab,
        theme::{self, TOUCH_TARGET_SIZE},
    },
    map::Team,
};

/// The fraction of the height between the header and the tab bar that the sheet takes.
const SHEET_HEIGHT_FRACTION: f32 = 0.45;

/// The width of the "v" between the two strategy menus.
const VERSUS_LABEL_WIDTH: f32 = 10.0;

/// Draws the header, the tab bar and the sheet.
///
/// The sheet is open whenever a tab other than Match is active, so that selecting a bot or a tool opens it.
/// `is_match_sheet_open` is whether it is also open on the Match tab.
pub(super) fn show_portrait_panels(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    tab_states: &mut TabStates,
    is_match_sheet_open: &mut bool,
) {
    let active_tab = **ui_write.tab;
    let open_tab = (active_tab != Tab::Match || *is_match_sheet_open).then_some(active_tab);
    let frame = create_panel_frame(ui.ctx());

    Panel::top("header").resizable(false).frame(frame).show(ui, |ui| {
        ui.horizontal(|ui| show_header(ui, ui_read, ui_write));
        if open_tab.is_none() {
            ui.horizontal(|ui| show_strategy_menus(ui, ui_read, ui_write));
        }
    });
    Panel::bottom("tab bar").resizable(false).frame(frame).show(ui, |ui| {
        let Some(clicked_tab) = show_segmented_control(ui, Tab::VARIANTS, open_tab, |_| None) else { return };
        let closes_sheet = open_tab == Some(clicked_tab);
        *is_match_sheet_open = !closes_sheet;
        select_tab(ui_write, if closes_sheet { Tab::Match } else { clicked_tab });
    });
    if open_tab.is_some() {
        let sheet_height = (ui.available_height() * SHEET_HEIGHT_FRACTION).round();
        Panel::bottom("sheet").exact_size(sheet_height).resizable(false).frame(frame).show(ui, |ui| {
            show_active_tab(ui, ui_read, ui_write, tab_states);
        });
    }
}

fn show_header(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
    show_logo(ui);
    ui.add_space(6.0);
    let menu_width = ui.available_width() - TOUCH_TARGET_SIZE - ui.spacing().item_spacing.x;
    show_with_width(ui, menu_width, |ui| show_scenario_menu(ui, ui_read, ui_write));

    egui::Popup::menu(&show_menu_button(ui)).show(|ui| {
        show_scrolling_menu(ui, |ui| {
            if ui.button("Help").clicked() {
                ui_write.view_options.is_help_open = true;
            }
            if ui.button("Script").clicked() {
                toggle_script_editor(ui_read, ui_write, false);
            }
            ui.separator();
            show_file_menu(ui, ui_write);
        });
    });
}

/// Draws a button with three horizontal lines, because the web build's fonts lack that symbol.
fn show_menu_button(ui: &mut Ui) -> Response {
    let button = ui.add(Button::new("").min_size(egui::Vec2::splat(TOUCH_TARGET_SIZE)));
    set_accessible_label(&button, "Menu");
    for y_offset in [-6.0, 0.0, 6.0] {
        let centre = button.rect.center().round() + vec2(0.0, y_offset);
        ui.painter().rect_filled(egui::Rect::from_center_size(centre, vec2(18.0, 2.0)), 1, theme::TEXT);
    }
    button
}

/// Draws the strategy menu of each team, in the team's colour.
fn show_strategy_menus(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
    let menu_width = (ui.available_width() - VERSUS_LABEL_WIDTH) / 2.0 - ui.spacing().item_spacing.x;
    for team in Team::BOTH {
        if team == Team::Defender {
            let label = egui::Label::new(egui::RichText::new("v").color(theme::SECONDARY_TEXT));
            ui.add_sized([VERSUS_LABEL_WIDTH, TOUCH_TARGET_SIZE], label);
        }
        show_with_width(ui, menu_width, |ui| {
            ui.visuals_mut().override_text_color = Some(theme::TEAM_COLOURS[team]);
            show_team_strategy_menu(ui, ui_read, ui_write, team);
        });
    }
}

/// Limits the widgets of `add_contents` to `width` pixels of the current row.
fn show_with_width(ui: &mut Ui, width: f32, add_contents: impl FnOnce(&mut Ui)) {
    let size = vec2(width.max(0.0), TOUCH_TARGET_SIZE);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), add_contents);
}
