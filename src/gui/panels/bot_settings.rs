//! The widgets for the settings that both a team and a single bot have: strategy, speed and sight.

use bevy_egui::egui::{self, Ui};
use strum::VariantArray;

use super::widgets::{
    create_drag_value, show_deferred_input, show_labelled_row, show_section_heading, use_dense_menu_spacing,
};
use crate::{
    gui::{markup::add_tooltip, params::UiReadParams, theme},
    map::{Sight, SightRange, Speed, Team},
    scenario::shorten_strategy_name,
    sim::StrategyCategory,
};

/// The sight range that is set when the user first limits the sight.
const DEFAULT_LIMITED_RANGE: SightRange = SightRange::Cells(6);

/// An item of the strategy menu.
#[derive(Clone, Debug, Hash)]
pub(super) enum StrategyMenuItem {
    /// The registered strategy with this name.
    Strategy(String),
    /// Removes a bot's strategy override.
    TeamStrategy,
    NewScript,
    OpenScript,
}

impl StrategyMenuItem {
    pub(super) fn get_label(&self) -> &str {
        match self {
            Self::Strategy(name) => name,
            Self::TeamStrategy => "The team's strategy",
            Self::NewScript => "New script…",
            Self::OpenScript => "Open a script…",
        }
    }
}

/// Draws a menu of the strategies that `team` can use, followed by `extra_items`. Returns the clicked item.
pub(super) fn show_strategy_menu(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    team: Team,
    selected_name: &str,
    extra_items: &[StrategyMenuItem],
) -> Option<StrategyMenuItem> {
    let mut clicked_item = None;
    let menu = egui::ComboBox::from_id_salt((team, extra_items))
        .width(ui.available_width())
        .height(520.0)
        .truncate()
        .selected_text(shorten_strategy_name(selected_name));
    menu.show_ui(ui, |ui| {
        use_dense_menu_spacing(ui);
        for &category in StrategyCategory::VARIANTS {
            if let Some(name) = show_strategy_category(ui, ui_read, team, category, selected_name) {
                clicked_item = Some(StrategyMenuItem::Strategy(name));
            }
        }
        ui.separator();
        for item in extra_items {
            if ui.selectable_label(false, item.get_label()).clicked() {
                clicked_item = Some(item.clone());
            }
        }
    });
    clicked_item
}

/// Lists the strategies of `category` under a heading, unless `team` has none. Returns the clicked name.
fn show_strategy_category(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    team: Team,
    category: StrategyCategory,
    selected_name: &str,
) -> Option<String> {
    let mut entries = ui_read
        .document
        .registry()
        .for_team(team)
        .filter(|entry| entry.category == category && !ui_read.scripts.is_file_missing(&entry.name))
        .peekable();
    if entries.peek().is_some() {
        show_section_heading(ui, &category.to_string(), theme::SECONDARY_TEXT);
    }
    let mut clicked_name = None;
    for entry in entries {
        let response = ui.selectable_label(entry.name == selected_name, shorten_strategy_name(&entry.name));
        if add_tooltip(response, &entry.summary).clicked() {
            clicked_name = Some(entry.name.clone());
        }
    }
    clicked_name
}

/// Draws a slider for `speed`, and returns the new speed if the user changed it.
pub(super) fn show_speed_row(ui: &mut Ui, id_salt: &str, speed: Speed) -> Option<Speed> {
    let points_per_tick = show_labelled_row(ui, "Speed", |ui| {
        ui.spacing_mut().slider_width = ui.available_width() - 56.0;
        show_deferred_input(ui, id_salt, f64::from(speed), |ui, value| {
            let slider = egui::Slider::new(value, 0.5..=6.0).fixed_decimals(1).update_while_editing(false);
            ui.add(slider).on_hover_text("Points per tick; a cell is 12")
        })
    })?;
    let new_speed = Speed::try_from((points_per_tick * 10.0).round() / 10.0).ok()?;
    (new_speed != speed).then_some(new_speed)
}

/// Draws the widgets for `sight`, and returns the new sight if the user changed it.
pub(super) fn show_sight_row(ui: &mut Ui, id_salt: &str, sight: Sight) -> Option<Sight> {
    let mut new_sight = sight;
    show_labelled_row(ui, "Sight", |ui| {
        let mut is_unlimited = !sight.is_limited();
        let checkbox = ui.checkbox(&mut is_unlimited, "all");
        if checkbox.on_hover_text("Untick it for a range and a cone that walls cut off").changed() {
            new_sight.range = if is_unlimited { SightRange::All } else { DEFAULT_LIMITED_RANGE };
        } else {
            show_sight_limits(ui, id_salt, &mut new_sight);
        }
    });
    (new_sight != sight).then_some(new_sight)
}

/// Draws the inputs for the range and the cone angle, if `sight` is limited.
fn show_sight_limits(ui: &mut Ui, id_salt: &str, sight: &mut Sight) {
    let SightRange::Cells(range) = sight.range else { return };
    let new_range = show_deferred_input(ui, &format!("{id_salt} range"), range, |ui, value| {
        let suffix = if *value == 1 { " cell" } else { " cells" };
        ui.add(create_drag_value(value, 0..=SightRange::MOST_CELLS).speed(0.1).suffix(suffix))
    });
    if let Some(range) = new_range {
        sight.range = SightRange::Cells(range);
    }

    ui.colored_label(theme::SECONDARY_TEXT, "Cone");
    let new_degrees =
        show_deferred_input(ui, &format!("{id_salt} cone"), sight.cone.degrees(), |ui, value| {
            ui.add(create_drag_value(value, 1..=360).suffix("°"))
        });
    if let Some(degrees) = new_degrees
        && let Ok(cone) = f64::from(degrees).try_into()
    {
        sight.cone = cone;
    }
}
