//! The controls that select the maps of a comparison, and the exits and loot that each seed places.

use bevy_egui::egui::{ComboBox, DragValue, Ui};
use strum::{Display, EnumMessage, VariantArray};

use crate::{
    gui::{
        markup::add_tooltip,
        panels::widgets::{show_hint, show_labelled_row},
        params::UiWriteParams,
    },
    map::{Generator, MAX_SIDE, Size},
    scenario::Scenario,
    workbench::{MapSource, RandomGoals},
};

const MIN_GENERATED_SIDE: usize = 5;
const MAX_GOAL_COUNT: usize = 10_000;

/// The limit on a default count of goals, which would not fit a small map if it copied a map full of pellets.
const MAX_DEFAULT_GOAL_COUNT: usize = 10;

/// An item of the Maps menu. A variant's doc comment is the hint below the menu.
#[derive(Clone, Copy, PartialEq, Eq, Display, EnumMessage, VariantArray)]
enum MapChoice {
    /// Plays strategies against each other on this map, with these bots and settings.
    #[strum(to_string = "this map")]
    OpenMap,
    /// Each seed makes a new map. These teams play on it with their settings, but no routes.
    #[strum(to_string = "generated maps")]
    Generated,
    /// Plays every map in it with these teams' strategies and settings. A map keeps its own bots, if it has any.
    #[cfg(not(target_family = "wasm"))]
    #[strum(to_string = "a directory")]
    Directory,
}

pub(super) struct MapForm {
    choice: MapChoice,
    generator: Generator,
    width: usize,
    height: usize,
    /// The directory that the file dialog last returned.
    #[cfg(not(target_family = "wasm"))]
    directory: Option<std::path::PathBuf>,
    /// These two are `None` until the user sets them. Their defaults follow the open scenario's goals.
    has_random_goals: Option<bool>,
    goal_counts: Option<RandomGoals>,
}

impl Default for MapForm {
    fn default() -> Self {
        Self {
            choice: MapChoice::OpenMap,
            generator: Generator::Rooms,
            width: 31,
            height: 21,
            #[cfg(not(target_family = "wasm"))]
            directory: None,
            has_random_goals: None,
            goal_counts: None,
        }
    }
}

impl MapForm {
    pub(super) fn is_open_map(&self) -> bool {
        self.choice == MapChoice::OpenMap
    }

    pub(super) fn is_generated(&self) -> bool {
        self.choice == MapChoice::Generated
    }

    /// Fails with the text to show if the maps are not fully specified.
    pub(super) fn to_source(&self) -> Result<MapSource, String> {
        match self.choice {
            MapChoice::OpenMap => Ok(MapSource::OpenMap),
            MapChoice::Generated => {
                let size = Size::new(self.width, self.height).map_err(|error| error.to_string())?;
                Ok(MapSource::Generated(self.generator, size))
            }
            #[cfg(not(target_family = "wasm"))]
            MapChoice::Directory => self
                .directory
                .clone()
                .map(MapSource::Directory)
                .ok_or("Choose a directory of maps.".to_owned()),
        }
    }

    /// By default, generated maps get as many goals as `scenario` has, and other maps keep their own.
    pub(super) fn to_random_goals(&self, scenario: &Scenario) -> Option<RandomGoals> {
        let goals = &scenario.goals;
        if self.is_open_map() || !self.has_random_goals.unwrap_or(self.is_generated() && !goals.is_empty()) {
            return None;
        }
        Some(self.goal_counts.unwrap_or(RandomGoals {
            exit_count: if goals.is_empty() { 1 } else { goals.exits().len().min(MAX_DEFAULT_GOAL_COUNT) },
            loot_count: goals.loot().len().min(MAX_DEFAULT_GOAL_COUNT),
        }))
    }

    /// Stops the goals from following the open scenario.
    pub(super) fn set_random_goals(&mut self, random_goals: Option<RandomGoals>) {
        self.has_random_goals = Some(random_goals.is_some());
        self.goal_counts = random_goals.or(self.goal_counts);
    }

    #[cfg_attr(target_family = "wasm", expect(unused_variables, reason = "the web build has no directories"))]
    pub(super) fn show_controls(&mut self, ui: &mut Ui, ui_write: &mut UiWriteParams, scenario: &Scenario) {
        let previous_choice = self.choice;
        show_labelled_row(ui, "Maps", |ui| {
            let menu = ComboBox::from_id_salt("maps").width(ui.available_width());
            menu.selected_text(self.choice.to_string()).show_ui(ui, |ui| {
                for &choice in MapChoice::VARIANTS {
                    ui.selectable_value(&mut self.choice, choice, choice.to_string());
                }
            });
        });
        match self.choice {
            MapChoice::OpenMap => {}
            MapChoice::Generated => self.show_generator_rows(ui),
            #[cfg(not(target_family = "wasm"))]
            MapChoice::Directory => self.show_directory_row(ui, ui_write, previous_choice != self.choice),
        }
        show_hint(ui, self.choice.get_documentation().unwrap_or_default());
        if !self.is_open_map() {
            self.show_goal_controls(ui, scenario);
        }
    }

    fn show_generator_rows(&mut self, ui: &mut Ui) {
        show_labelled_row(ui, "Kind", |ui| {
            let menu = ComboBox::from_id_salt("map kind").width(ui.available_width()).height(320.0);
            menu.selected_text(self.generator.to_string()).show_ui(ui, |ui| {
                for &generator in Generator::ALL {
                    let response = ui.selectable_value(&mut self.generator, generator, generator.to_string());
                    add_tooltip(response, generator.get_documentation().unwrap_or_default());
                }
            });
        });
        show_labelled_row(ui, "Size", |ui| {
            let side_range = MIN_GENERATED_SIDE..=MAX_SIDE as usize;
            ui.add(DragValue::new(&mut self.width).range(side_range.clone()).update_while_editing(false));
            show_hint(ui, "×");
            ui.add(DragValue::new(&mut self.height).range(side_range).update_while_editing(false));
        });
    }

    /// Shows the button that opens the file dialog. If the item `was_just_selected` and there is no directory
    /// yet, the dialog opens without a click.
    #[cfg(not(target_family = "wasm"))]
    fn show_directory_row(&mut self, ui: &mut Ui, ui_write: &mut UiWriteParams, was_just_selected: bool) {
        self.directory.clone_from(&ui_write.view_options.map_directory);
        let label = match &self.directory {
            Some(directory) => directory.file_name().unwrap_or(directory.as_os_str()).display().to_string(),
            None => "Choose…".to_owned(),
        };
        let mut response = show_labelled_row(ui, "In", |ui| {
            let size = [ui.available_width(), ui.spacing().interact_size.y];
            ui.add_sized(size, bevy_egui::egui::Button::new(label).truncate())
        });
        if let Some(directory) = &self.directory {
            response = response.on_hover_text(directory.display().to_string());
        }
        if response.clicked() || (was_just_selected && self.directory.is_none()) {
            ui_write.open_file_dialog(crate::gui::state::FileDialogRequest::ChooseMapDirectory);
        }
    }

    fn show_goal_controls(&mut self, ui: &mut Ui, scenario: &Scenario) {
        let mut has_random_goals = self.to_random_goals(scenario).is_some();
        if ui.checkbox(&mut has_random_goals, "New exits and loot for each seed").changed() {
            self.has_random_goals = Some(has_random_goals);
        }
        let Some(mut counts) = self.to_random_goals(scenario) else { return };
        show_labelled_row(ui, "Exits", |ui| {
            let exit_input = ui.add(DragValue::new(&mut counts.exit_count).range(0..=MAX_GOAL_COUNT));
            show_hint(ui, "and loot");
            let loot_input = ui.add(DragValue::new(&mut counts.loot_count).range(0..=MAX_GOAL_COUNT));
            if exit_input.changed() || loot_input.changed() {
                self.goal_counts = Some(counts);
            }
        });
    }
}
