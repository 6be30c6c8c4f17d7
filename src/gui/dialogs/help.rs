//! The help window: a glossary, and a table of the mouse and keyboard controls, or of the touch gestures.

use bevy::prelude::{Res, ResMut, Result};
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, Ui, Vec2},
};

use crate::gui::{
    input::key_bindings::KEY_BINDINGS,
    screen::{get_max_dialog_size, is_phone_layout, is_touch_in_use},
    state::ViewOptions,
    theme,
};

/// If the application window is lower than this, the help has a vertical scroll bar.
const MIN_HEIGHT_WITHOUT_SCROLLING: f32 = 560.0;

/// Each term with its definition.
#[rustfmt::skip]
const GLOSSARY: [(&str, &str); 6] = [
    ("The game", "Yellow attackers hunt green defenders, and catch one by touching it."),
    ("The red glow", "The danger map: how near each cell is to attackers."),
    ("A tick", "One step: every bot decides, then every bot moves. 30 ticks are a second."),
    ("A seed", "The number that fixes all chance in a round. The same seed gives the same round."),
    ("Loot and exits", "Defenders win by taking every lilac gem, and then reaching a blue exit."),
    ("A cone", "What a bot sees. It also hears two cells' walk. A guard shows ! in a chase, ? in a search."),
];

/// The controls that are not in the table of key bindings, each with its description.
const EXTRA_CONTROLS: [(&str, &str); 5] = [
    ("Wheel", "zoom at the pointer"),
    ("Drag", "move a bot, or pan (middle button too)"),
    ("Click a bot", "inspect it"),
    ("Right button", "erase, with any drawing tool"),
    ("Ctrl+V", "open a copied link"),
];

/// Each touch gesture with its description.
const TOUCH_CONTROLS: [(&str, &str); 6] = [
    ("Pinch", "zoom and pan"),
    ("Drag", "pan; in Edit, draw or move a bot"),
    ("Tap a bot", "inspect it"),
    ("Swipe", "steer the player strategy"),
    ("Tap", "make the moving player stand still"),
    ("Draw on a wall", "erase; so too for bots and goals"),
];

/// The maximum width of the single-column help, and the width of the names of the controls in it.
const MAX_COLUMN_WIDTH: f32 = 460.0;
const CONTROL_NAME_WIDTH: f32 = 96.0;

pub(super) fn is_help_open(view_options: Res<ViewOptions>) -> bool {
    view_options.is_help_open
}

pub(super) fn show_help_window(mut contexts: EguiContexts, mut view_options: ResMut<ViewOptions>) -> Result {
    let context = contexts.ctx_mut()?;
    if is_phone_layout(context) || is_touch_in_use(context) {
        show_single_column_help(context, &mut view_options.is_help_open);
        return Ok(());
    }
    egui::Window::new("Help")
        .open(&mut view_options.is_help_open)
        .collapsible(false)
        .resizable(false)
        .vscroll(context.content_rect().height() < MIN_HEIGHT_WITHOUT_SCROLLING)
        .order(egui::Order::Foreground)
        .anchor(Align2::CENTER_CENTER, Vec2::ZERO)
        .show(context, |ui| {
            show_glossary(ui);
            ui.separator();
            show_controls_table(ui);
        });
    Ok(())
}

fn show_single_column_help(context: &egui::Context, is_open: &mut bool) {
    let max_size = get_max_dialog_size(context);
    let modal = egui::Modal::new("help".into()).show(context, |ui| {
        ui.set_width(max_size.x.min(MAX_COLUMN_WIDTH));
        egui::Sides::new().show(ui, |ui| ui.heading("Help"), |ui| *is_open = !ui.button("Close").clicked());
        let max_height = max_size.y - ui.min_rect().height() - ui.spacing().item_spacing.y;
        egui::ScrollArea::vertical().max_height(max_height).min_scrolled_height(max_height).show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 0.0;
            show_controls_list(ui);
            ui.separator();
            for (term, definition) in GLOSSARY {
                ui.colored_label(theme::TEAM_COLOURS[0], term);
                ui.add_space(-4.0);
                ui.label(definition);
            }
        });
    });
    if modal.should_close() {
        *is_open = false;
    }
}

/// Lists the controls of the input device that is in use, in one column.
fn show_controls_list(ui: &mut Ui) {
    let controls = if is_touch_in_use(ui.ctx()) { TOUCH_CONTROLS.to_vec() } else { list_desktop_controls() };
    for (input, description) in controls {
        ui.horizontal_top(|ui| {
            let name_width = ui.colored_label(theme::ACCENT, input).rect.width();
            ui.add_space((CONTROL_NAME_WIDTH - name_width).max(0.0));
            ui.add(egui::Label::new(description).wrap());
        });
    }
}

/// The mouse and keyboard controls, each with its description.
fn list_desktop_controls() -> Vec<(&'static str, &'static str)> {
    let key_bindings = KEY_BINDINGS.iter().map(|binding| (binding.label, binding.description));
    EXTRA_CONTROLS.into_iter().chain(key_bindings).collect()
}

fn show_glossary(ui: &mut Ui) {
    egui::Grid::new("glossary").spacing([14.0, 0.0]).show(ui, |ui| {
        for (term, definition) in GLOSSARY {
            ui.colored_label(theme::TEAM_COLOURS[0], term);
            ui.label(definition);
            ui.end_row();
        }
    });
}

/// Lists the controls in two columns.
fn show_controls_table(ui: &mut Ui) {
    let controls = list_desktop_controls();
    let (left_column, right_column) = controls.split_at(controls.len().div_ceil(2));
    egui::Grid::new("controls").striped(true).spacing([14.0, 2.0]).show(ui, |ui| {
        for (row_index, &(input, description)) in left_column.iter().enumerate() {
            show_control(ui, input, description);
            if let Some(&(input, description)) = right_column.get(row_index) {
                show_control(ui, input, description);
            }
            ui.end_row();
        }
    });
}

fn show_control(ui: &mut Ui, input: &str, description: &str) {
    ui.colored_label(theme::ACCENT, input);
    ui.label(description);
}
