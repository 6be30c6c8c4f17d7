//! The Edit tab: the tools, the selected bot's overrides, and edits of all bots or the whole map.

use std::fmt;

use bevy_egui::egui::{self, Button, DragValue, Ui};
use strum::{EnumMessage, VariantArray};

use super::{
    bot_settings::{StrategyMenuItem, show_sight_row, show_speed_row, show_strategy_menu},
    widgets::{
        set_accessible_label, show_hint, show_integer_input, show_labelled_row, show_section_heading,
        show_segmented_control,
    },
};
use crate::{
    gui::{
        markup::add_tooltip,
        params::{UiReadParams, UiWriteParams},
        screen::is_touch_in_use,
        state::{PaintShape, Tool},
        theme,
    },
    map::{Generator, Goal, MAX_BOTS, MAX_SIDE, Size, Team},
    platform::pluralize::format_count,
    scenario::{BotPlacement, Placement, Spawn},
    sim::{BotId, Colour, StrategyCategory},
    workbench::{Action, Edit},
};

const TOOL_ROWS: [&[Tool]; 3] = [
    &[Tool::Select, Tool::Wall, Tool::Remove],
    &[Tool::Bot(Team::Attacker), Tool::Bot(Team::Defender)],
    &[Tool::Goal(Goal::Exit), Tool::Goal(Goal::Loot), Tool::Route],
];

/// The values of the tab's input fields. They take effect when the user clicks the adjacent button.
pub(super) struct EditTabState {
    /// The map's size when `width` and `height` were last copied from it.
    synced_size: Size,
    width: usize,
    height: usize,
    generator: Generator,
    generator_seed: u64,
    scatter_count: usize,
}

impl Default for EditTabState {
    fn default() -> Self {
        Self {
            synced_size: Size::default(),
            width: 1,
            height: 1,
            generator: Generator::Loops,
            generator_seed: 0,
            scatter_count: 5,
        }
    }
}

/// The label of the tool's button, with its key binding.
impl fmt::Display for Tool {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Select => "Select (S)",
            Self::Wall => "Wall (W)",
            Self::Remove => "Remove (X)",
            Self::Bot(Team::Attacker) => "Attacker (A)",
            Self::Bot(Team::Defender) => "Defender (D)",
            Self::Goal(Goal::Exit) => "Exit (E)",
            Self::Goal(Goal::Loot) => "Loot (M)",
            Self::Route => "Route (U)",
        })
    }
}

pub(super) fn show_edit_tab(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    state: &mut EditTabState,
) {
    show_tool_buttons(ui, ui_write);
    show_shape_buttons(ui, ui_write);
    show_hint(ui, describe_tool(*ui_write.tool, is_touch_in_use(ui.ctx())));
    ui.horizontal(|ui| show_undo_buttons(ui, ui_read, ui_write));
    show_strategy_suggestions(ui, ui_read, ui_write);
    if let Some(bot_id) = ui_write.selection.0
        && ui_read.bots.get(bot_id).is_some()
    {
        show_bot_overrides(ui, ui_read, ui_write, bot_id);
    }
    show_bots_section(ui, ui_read, ui_write, state);
    show_map_section(ui, ui_read, ui_write, state);
    show_description_section(ui, ui_read, ui_write);
}

fn show_tool_buttons(ui: &mut Ui, ui_write: &mut UiWriteParams) {
    for tools in TOOL_ROWS {
        if let Some(tool) = show_segmented_control(ui, tools, Some(*ui_write.tool), |_| None) {
            *ui_write.tool = tool;
        }
    }
}

fn show_shape_buttons(ui: &mut Ui, ui_write: &mut UiWriteParams) {
    let get_tooltip = |shape| match shape {
        PaintShape::Brush => Some("B: paint freehand"),
        PaintShape::Line => Some("L: a straight line"),
        PaintShape::Outline => Some("O: the outline of a rectangle"),
        PaintShape::FilledRectangle => Some("P: a filled rectangle"),
    };
    if let Some(shape) =
        show_segmented_control(ui, PaintShape::VARIANTS, Some(*ui_write.paint_shape), get_tooltip)
    {
        *ui_write.paint_shape = shape;
    }
}

fn describe_tool(tool: Tool, is_touch: bool) -> &'static str {
    match tool {
        Tool::Select if is_touch => {
            "Tap a bot to give it settings of its own, or drag it to start elsewhere."
        }
        Tool::Route if is_touch => {
            "Tap a guard, and then each stop of its route. Tap the last stop to remove it."
        }
        _ if is_touch => {
            "One finger draws, and erases if it starts on what the tool draws. Two fingers move the map."
        }
        Tool::Select => "Click a bot to give it settings of its own, or drag it to start elsewhere.",
        Tool::Route => "Click a guard, and then each stop of its route. The right button removes a stop.",
        _ => "The left button draws and the right erases. Small squares mark where bots start.",
    }
}

fn show_undo_buttons(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
    let can_undo = ui_read.document.can_undo();
    let can_redo = ui_read.document.can_redo();
    if ui.add_enabled(can_undo, Button::new("Undo")).on_hover_text("Ctrl+Z").clicked() {
        ui_write.send_action(Action::Undo);
    }
    if ui.add_enabled(can_redo, Button::new("Redo")).on_hover_text("Ctrl+Y").clicked() {
        ui_write.send_action(Action::Redo);
    }
}

/// Suggests strategies that use the scenario's routes and goals. Most built-in strategies ignore both, which
/// a user could mistake for a bug.
fn show_strategy_suggestions(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
    let scenario = ui_read.document.scenario();
    let has_routes = ui_read.document.placements().iter().any(|placement| {
        placement.team == Team::Attacker && placement.strategy.is_none() && placement.route.is_some()
    });
    if has_routes {
        show_strategy_suggestion(ui, ui_read, ui_write, Team::Attacker, "guard", "routes");
    }
    if !scenario.goals.is_empty() {
        show_strategy_suggestion(ui, ui_read, ui_write, Team::Defender, "thief", "goals");
    }
    if has_routes && !scenario.has_limited_sight(Team::Attacker) {
        show_hint(
            ui,
            "Guards that see all chase at once. Limit their sight in the Match tab, and they will patrol.",
        );
    }
}

/// Suggests `suggested_name` for `team`, if the team uses another built-in strategy, which ignores `feature_name`.
fn show_strategy_suggestion(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    team: Team,
    suggested_name: &str,
    feature_name: &str,
) {
    let registry = ui_read.document.registry();
    let Ok(kind) = registry.find(&ui_read.document.scenario().teams[team].strategy, team) else { return };
    let current_entry = &registry[kind];
    if current_entry.category == StrategyCategory::Custom || current_entry.name == suggested_name {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.colored_label(
            theme::TEAM_COLOURS[team],
            format!("{} ignores {feature_name}.", current_entry.name),
        );
        if ui.button(format!("Use {suggested_name}")).clicked() {
            ui_write.send_edit(Edit::SetStrategy(team, suggested_name.to_owned()));
        }
    });
}

/// Draws the settings of the bot with `bot_id`. Setting a speed or sight to the team's value removes the override.
fn show_bot_overrides(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams, bot_id: BotId) {
    let Some(original) = ui_read.find_placement(bot_id) else { return };
    let team = original.team;
    let team_settings = &ui_read.document.scenario().teams[team];
    let mut edited = original.clone();
    show_section_heading(ui, &format!("{team} {bot_id}"), theme::TEAM_COLOURS[team]);

    let selected_name = original.strategy.as_deref().unwrap_or(StrategyMenuItem::TeamStrategy.get_label());
    match show_strategy_menu(ui, ui_read, team, selected_name, &[StrategyMenuItem::TeamStrategy]) {
        Some(StrategyMenuItem::Strategy(name)) => edited.strategy = Some(name.into()),
        Some(StrategyMenuItem::TeamStrategy) => edited.strategy = None,
        Some(StrategyMenuItem::NewScript | StrategyMenuItem::OpenScript) | None => {}
    }
    if let Some(speed) = show_speed_row(ui, "bot", original.speed.unwrap_or(team_settings.speed)) {
        edited.speed = (speed != team_settings.speed).then_some(speed);
    }
    if let Some(sight) = show_sight_row(ui, "bot", original.resolve_sight(team_settings)) {
        edited.sight = (sight.range != team_settings.sight.range).then_some(sight.range);
        edited.cone = (sight.cone != team_settings.sight.cone).then_some(sight.cone);
    }
    show_labelled_row(ui, "Colour", |ui| show_colour_swatches(ui, &mut edited));
    if let Some(route) = &original.route {
        show_labelled_row(ui, "Route", |ui| {
            ui.label(format_count(route.len(), "stop", "stops"));
            if ui.button("Clear").clicked() {
                edited.route = None;
            }
        });
    }

    if edited != *original {
        ui_write.send_edit(Edit::SetPlacement(bot_id, edited));
    }
}

/// Draws a button for the team's colour, and one for each colour that differs from it.
fn show_colour_swatches(ui: &mut Ui, placement: &mut Placement) {
    ui.spacing_mut().item_spacing.x = 1.0;
    ui.spacing_mut().button_padding.x = 0.0;
    let selected_colour = placement.colour;
    let team_fill = theme::get_bot_colour(placement.team, None);
    for colour in std::iter::once(None).chain(Colour::VARIANTS.iter().copied().map(Some)) {
        let fill = theme::get_bot_colour(placement.team, colour);
        if colour.is_some() && fill == team_fill {
            continue;
        }
        let outline_colour = if colour == selected_colour { theme::ACCENT } else { theme::PANEL };
        let swatch = Button::new("").fill(fill).stroke((2.0, outline_colour)).min_size([19.0, 22.0].into());
        let response = ui.add(swatch);
        match colour {
            Some(colour) => set_accessible_label(&response, &colour.to_string()),
            None => set_accessible_label(&response, "Team colour"),
        }
        if response.clicked() {
            placement.colour = colour;
        }
    }
}

fn show_bots_section(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    state: &mut EditTabState,
) {
    show_section_heading(ui, "Bots", theme::SECONDARY_TEXT);
    show_labelled_row(ui, "By seed", |ui| show_spawn_inputs(ui, ui_read, ui_write));
    show_labelled_row(ui, "Scatter", |ui| {
        ui.add(DragValue::new(&mut state.scatter_count).range(1..=MAX_BOTS));
        for team in Team::BOTH {
            if ui.button(format!("{team}s")).clicked() {
                ui_write.send_edit(Edit::AddRandomBots(team, state.scatter_count));
            }
        }
    });
    show_labelled_row(ui, "Clear", |ui| {
        if ui.button("the bots").clicked() {
            ui_write.send_edit(Edit::ClearBots);
        }
        if ui.button("everything").clicked() {
            ui_write.send_edit(Edit::ClearAll);
        }
    });
}

/// Draws each team's bot count. Changing a count, or clicking "Use", makes the seed place the bots.
fn show_spawn_inputs(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
    let placements = ui_read.document.placements();
    let attacker_count = placements.iter().filter(|placement| placement.team == Team::Attacker).count();
    let mut bot_counts = [attacker_count, placements.len() - attacker_count];
    let mut has_count_changed = false;
    for (team, unit_label) in [(Team::Attacker, "att."), (Team::Defender, "def.")] {
        let max_count = (MAX_BOTS - bot_counts[team.opponent()]) as u64;
        if let Some(new_count) = show_integer_input(ui, team.into(), bot_counts[team] as u64, 0..=max_count) {
            bot_counts[team] = new_count as usize;
            has_count_changed = true;
        }
        ui.colored_label(theme::TEAM_COLOURS[team], unit_label);
    }

    let is_spawned = matches!(ui_read.document.scenario().bots, BotPlacement::Spawned(_));
    let use_button = ui
        .add_enabled(!is_spawned, Button::new("Use"))
        .on_hover_text("Replace the fixed bots by ones that each seed places afresh");
    if (has_count_changed || use_button.clicked())
        && let Ok(spawn) = Spawn::new(bot_counts[Team::Attacker], bot_counts[Team::Defender])
    {
        ui_write.send_edit(Edit::SetSpawn(spawn));
    }
}

fn show_map_section(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    state: &mut EditTabState,
) {
    show_section_heading(ui, "Map", theme::SECONDARY_TEXT);
    let map_size = ui_read.document.scenario().map.size();
    if state.synced_size != map_size {
        state.synced_size = map_size;
        state.width = map_size.width() as usize;
        state.height = map_size.height() as usize;
    }
    let requested_size = show_labelled_row(ui, "Size", |ui| show_size_inputs(ui, ui_write, state, map_size));
    show_labelled_row(ui, "Kind", |ui| {
        show_generator_menu(ui, &mut state.generator);
        let button =
            ui.button("Generate").on_hover_text("A new map of this kind and size, from the seed below");
        if button.clicked() {
            ui_write.send_edit(Edit::GenerateMap(state.generator, requested_size, state.generator_seed));
            state.generator_seed = state.generator_seed.wrapping_add(1);
        }
    });
    show_labelled_row(ui, "Map seed", |ui| ui.add(DragValue::new(&mut state.generator_seed)));
}

/// Draws the width, the height and the Resize button. Returns the entered size, or `map_size` if that is invalid.
fn show_size_inputs(
    ui: &mut Ui,
    ui_write: &mut UiWriteParams,
    state: &mut EditTabState,
    map_size: Size,
) -> Size {
    ui.add(DragValue::new(&mut state.width).range(1..=MAX_SIDE));
    ui.label("×");
    ui.add(DragValue::new(&mut state.height).range(1..=MAX_SIDE));
    let requested_size = Size::new(state.width, state.height).unwrap_or(map_size);
    if ui.add_enabled(requested_size != map_size, Button::new("Resize")).clicked() {
        ui_write.send_edit(Edit::Resize(requested_size));
    }
    requested_size
}

fn show_generator_menu(ui: &mut Ui, selected_generator: &mut Generator) {
    let menu = egui::ComboBox::from_id_salt("generator")
        .width(96.0)
        .height(300.0)
        .selected_text(selected_generator.to_string());
    menu.show_ui(ui, |ui| {
        for &generator in Generator::ALL {
            let response = ui.selectable_value(selected_generator, generator, generator.to_string());
            add_tooltip(response, generator.get_documentation().unwrap_or_default());
        }
    });
}

/// Draws the text field for the scenario's description. All typing while the field has focus is one undo step.
fn show_description_section(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
    show_section_heading(ui, "What to watch for", theme::SECONDARY_TEXT);
    let mut description = ui_read.document.scenario().description.clone();
    let response =
        ui.add(egui::TextEdit::multiline(&mut description).desired_rows(2).desired_width(f32::INFINITY));
    if response.gained_focus() || response.lost_focus() {
        ui_write.send_action(Action::EndStroke);
    }
    if response.changed() {
        ui_write.send_action(Action::Stroke(Edit::SetDescription(description)));
    }
}
