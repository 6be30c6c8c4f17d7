//! Small widgets that several panels use.

use std::{fmt::Display, ops::RangeInclusive};

use bevy_egui::egui::{self, Button, Color32, DragValue, Response, RichText, Ui, emath::Numeric, vec2};

use super::touch_scroll::{TouchIntent, get_touch_intent};
use crate::{
    gui::{
        markup::{add_tooltip, format_message},
        screen::{get_max_dialog_size, is_phone_layout},
        theme,
    },
    map::Team,
    tournament::stats::Estimate,
};

/// The minimum width of a row's label, which aligns the widgets of consecutive rows.
const LABEL_COLUMN_WIDTH: f32 = 58.0;

const SEGMENT_SPACING: f32 = 3.0;

pub(super) fn create_panel_frame(context: &egui::Context) -> egui::Frame {
    let vertical_margin = if is_phone_layout(context) { 6.0 } else { 8.0 };
    egui::Frame::new().fill(theme::PANEL).inner_margin(vec2(12.0, vertical_margin))
}

pub(super) fn show_section_heading(ui: &mut Ui, title: &str, colour: Color32) {
    ui.add_space(5.0);
    ui.label(RichText::new(title.to_uppercase()).size(11.5).extra_letter_spacing(1.2).color(colour));
}

/// Draws `text` in a small, dim font. Backticks delimit code.
pub(super) fn show_hint(ui: &mut Ui, text: impl Into<String>) {
    ui.label(format_message(&text.into(), 12.5, theme::SECONDARY_TEXT));
}

/// Reduces the height of the items of a long menu, unless they must be touch-sized.
pub(super) fn use_dense_menu_spacing(ui: &mut Ui) {
    ui.spacing_mut().item_spacing.y = 1.0;
    if !is_phone_layout(ui.ctx()) {
        ui.spacing_mut().button_padding.y = 1.0;
        ui.spacing_mut().interact_size.y = 19.0;
    }
}

/// Draws the items of a popup menu, which scroll if the window is too low for them.
pub(super) fn show_scrolling_menu(ui: &mut Ui, add_items: impl FnOnce(&mut Ui)) {
    if is_phone_layout(ui.ctx()) {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().button_padding.x = 10.0;
    }
    // The header, which has the menu's button, stays uncovered.
    let max_height = get_max_dialog_size(ui.ctx()).y - ui.spacing().interact_size.y;
    egui::ScrollArea::vertical().max_height(max_height).min_scrolled_height(max_height).show(ui, add_items);
}

/// Draws a row with `label` and then the widgets of `add_contents`, and returns the result of `add_contents`.
pub(super) fn show_labelled_row<R>(ui: &mut Ui, label: &str, add_contents: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.horizontal(|ui| {
        let label_width = ui.colored_label(theme::SECONDARY_TEXT, label).rect.width();
        ui.add_space((LABEL_COLUMN_WIDTH - label_width).max(0.0));
        add_contents(ui)
    });
    row.inner
}

/// Fills the available width with a button for each of `options`, and returns the option that was clicked.
pub(super) fn show_segmented_control<T: Copy + PartialEq + Display>(
    ui: &mut Ui,
    options: &[T],
    selected: Option<T>,
    get_tooltip: impl Fn(T) -> Option<&'static str>,
) -> Option<T> {
    let button_width =
        ((ui.available_width() + SEGMENT_SPACING) / options.len() as f32 - SEGMENT_SPACING).floor();
    let mut clicked_option = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = SEGMENT_SPACING;
        ui.spacing_mut().button_padding.x = 2.0;
        for &option in options {
            let button = Button::new(option.to_string()).selected(selected == Some(option));
            let mut response = ui.add_sized(vec2(button_width, ui.spacing().interact_size.y), button);
            if let Some(tooltip) = get_tooltip(option) {
                response = add_tooltip(response, tooltip);
            }
            if response.clicked() {
                clicked_option = Some(option);
            }
        }
    });
    clicked_option
}

/// Draws the number widget of `add_widget`, and returns its new value once the user finishes dragging or typing.
///
/// Until then the pending value is kept in egui's memory under `id_salt`.
pub(super) fn show_deferred_input<T: Numeric + Default + Send + Sync>(
    ui: &mut Ui,
    id_salt: &str,
    current_value: T,
    add_widget: impl FnOnce(&mut Ui, &mut T) -> Response,
) -> Option<T> {
    let id = ui.id().with(id_salt);
    let mut pending_value = ui.data(|data| data.get_temp(id)).unwrap_or(current_value);
    let response = add_widget(ui, &mut pending_value);
    if response.is_pointer_button_down_on() || response.dragged() || response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, pending_value));
        return None;
    }
    ui.data_mut(|data| data.remove::<T>(id));
    // Compare as `f64`, because the widget stores one and so rounds very large integers.
    let has_changed = pending_value.to_f64() != current_value.to_f64();
    let is_scrolling = get_touch_intent(ui.ctx()) == TouchIntent::Scroll;
    (has_changed && !is_scrolling).then_some(pending_value)
}

/// [`show_deferred_input`] with a drag value for an integer in `range`.
pub(super) fn show_integer_input(
    ui: &mut Ui,
    id_salt: &str,
    current_value: u64,
    range: RangeInclusive<u64>,
) -> Option<u64> {
    show_deferred_input(ui, id_salt, current_value, |ui, value| ui.add(create_drag_value(value, range)))
}

/// A drag value that limits edits to `range`, but does not clamp a `value` that is already outside it.
pub(super) fn create_drag_value<T: Numeric>(value: &mut T, range: RangeInclusive<T>) -> DragValue<'_> {
    DragValue::new(value).range(range).clamp_existing_to_range(false).update_while_editing(false)
}

/// Gives a button without text a `label` for screen readers and tests. The label is not drawn.
pub(super) fn set_accessible_label(button: &Response, label: &str) {
    button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, button.enabled(), label));
}

/// Draws a table cell with a win rate.
///
/// `rates` is the rate to show and the attackers' win rate, which sets the colour between the two teams' colours.
/// `None` means that the matches failed.
pub(super) fn show_win_rate_cell(ui: &mut Ui, size: egui::Vec2, rates: Option<(Estimate, f64)>) -> Response {
    let (text, fill) = match rates {
        Some((shown_rate, attacker_win_rate)) => {
            let defender_colour = theme::TEAM_COLOURS[Team::Defender].gamma_multiply(0.75).to_opaque();
            let fill =
                defender_colour.lerp_to_gamma(theme::TEAM_COLOURS[Team::Attacker], attacker_win_rate as f32);
            (shown_rate.format_percent(), fill)
        }
        None => ("failed".to_owned(), theme::ERROR),
    };
    ui.spacing_mut().button_padding.x = 0.0;
    ui.add_sized(size, Button::new(RichText::new(text).size(12.0).color(theme::BACKGROUND)).fill(fill))
}
