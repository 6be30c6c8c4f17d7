//! The buttons that select the map's overlay.

use bevy_egui::egui::Ui;
use strum::{EnumMessage, VariantArray};

use super::widgets::{show_section_heading, show_segmented_control};
use crate::gui::{
    params::{UiReadParams, UiWriteParams},
    state::Overlay,
    theme,
};

/// Draws the "Show" section, with the active overlay and those that apply to the open scenario.
pub(super) fn show_overlay_section(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
    show_section_heading(ui, "Show", theme::SECONDARY_TEXT);
    let active_overlay = ui_write.view_options.overlay;
    show_overlay_buttons(ui, ui_write, |overlay| {
        active_overlay == Some(overlay) || is_applicable(overlay, ui_read)
    });
}

/// Whether the "Show" section lists `overlay`. The Compare tab lists the heat maps.
fn is_applicable(overlay: Overlay, ui_read: &UiReadParams) -> bool {
    if overlay == Overlay::Safety {
        ui_read.analysis.is_some()
    } else if let Some(team) = overlay.observing_team() {
        ui_read.document.scenario().has_limited_sight(team)
    } else {
        overlay.heat_map_kind().is_none()
    }
}

/// Draws a toggle button for each overlay for which `is_listed` returns true.
pub(super) fn show_overlay_buttons(
    ui: &mut Ui,
    ui_write: &mut UiWriteParams,
    is_listed: impl Fn(Overlay) -> bool,
) {
    let overlays: Vec<_> = Overlay::VARIANTS.iter().copied().filter(|&overlay| is_listed(overlay)).collect();
    // Five buttons stay in one row, so that the fifth is not alone in a second row.
    let row_length = if overlays.len() == 5 { 5 } else { 4 };
    for row in overlays.chunks(row_length) {
        let get_tooltip = |overlay: Overlay| overlay.get_documentation();
        if let Some(overlay) = show_segmented_control(ui, row, ui_write.view_options.overlay, get_tooltip) {
            ui_write.view_options.toggle_overlay(overlay);
        }
    }
}
