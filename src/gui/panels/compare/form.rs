//! The controls that define a comparison.

use bevy_egui::egui::{DragValue, Ui};

use super::map_form::MapForm;
use crate::{
    gui::{
        panels::{
            sweep::SweepForm,
            widgets::{show_hint, show_labelled_row},
        },
        params::{UiReadParams, UiWriteParams},
    },
    map::Team,
    scenario::shorten_strategy_name,
    workbench::{CompareOptions, ComparisonPlanner, ComparisonReport, MapSource},
};

const MAX_SEED_COUNT: u64 = 10_000;

/// The state of the Compare tab's controls. An option is `None` until the user sets it, and has a default
/// that suits the scenario until then.
#[derive(Default)]
pub(in crate::gui::panels) struct CompareForm {
    map_form: MapForm,
    first_seed: u32,
    seed_count: Option<u64>,
    includes_all_strategies: [Option<bool>; 2],
    randomizes_starts: Option<bool>,
    sweep_form: SweepForm,
    pub(super) planner: ComparisonPlanner,
    pub(super) is_pairings_window_open: bool,
    /// The number of clicks on the table of pairings. Each click opens the pairing's next match.
    pub(super) pairing_click_count: usize,
}

impl CompareForm {
    /// The options that the controls show, or the error message if the maps or the sweep are invalid.
    pub(super) fn to_options(&self, ui_read: &UiReadParams) -> Result<CompareOptions, String> {
        Ok(CompareOptions {
            maps: self.map_form.to_source()?,
            sweep_axes: self.sweep_form.parse_axes()?,
            ..self.resolve_defaults(ui_read)
        })
    }

    pub(super) fn get_start_label(&self) -> &'static str {
        if self.map_form.is_open_map() { "Compare on this map" } else { "Compare on these maps" }
    }

    /// Stops the defaults from following the open scenario, if `options` do not use its map. Watching a match
    /// of the result opens another map, which must not change the form.
    pub(super) fn keep_options(&mut self, options: &CompareOptions) {
        if options.maps != MapSource::OpenMap {
            self.seed_count = Some(options.seed_count);
            self.includes_all_strategies = options.includes_all_strategies.map(Some);
            self.map_form.set_random_goals(options.random_goals);
        }
        if matches!(options.maps, MapSource::Directory(_)) {
            self.randomizes_starts = Some(options.randomizes_starts);
        }
    }

    /// Returns the options, except the maps and the sweep.
    ///
    /// With goals, the defaults measure the level's difficulty, with its teams and start cells unchanged.
    /// Without goals, they rank all strategies from random start cells. A sweep measures the current teams.
    fn resolve_defaults(&self, ui_read: &UiReadParams) -> CompareOptions {
        let has_goals = !ui_read.document.scenario().goals.is_empty();
        let ranks_strategies = !has_goals && !self.sweep_form.has_axes();
        CompareOptions {
            first_seed: self.first_seed.into(),
            seed_count: self.seed_count.unwrap_or(if has_goals { 200 } else { 20 }),
            includes_all_strategies: self
                .includes_all_strategies
                .map(|choice| choice.unwrap_or(ranks_strategies)),
            randomizes_starts: !self.map_form.is_generated() && self.randomizes_starts.unwrap_or(!has_goals),
            random_goals: self.map_form.to_random_goals(ui_read.document.scenario()),
            ..CompareOptions::default()
        }
    }

    /// Names what differs from the inputs of `report`: in the document, or else in the controls.
    pub(super) fn list_changes(&self, ui_read: &UiReadParams, report: &ComparisonReport) -> Vec<String> {
        // Defaults follow the document, so listing both would name options that the user has not changed.
        if !ui_read.comparison.changes().is_empty() {
            return ui_read.comparison.changes().to_vec();
        }
        match self.to_options(ui_read) {
            Ok(options) => report.options().list_changes(&options),
            Err(_) => vec!["the options above".to_owned()],
        }
    }

    pub(super) fn show_controls(
        &mut self,
        ui: &mut Ui,
        ui_read: &UiReadParams,
        ui_write: &mut UiWriteParams,
    ) {
        let scenario = ui_read.document.scenario();
        self.map_form.show_controls(ui, ui_write, scenario);
        let mut options = self.resolve_defaults(ui_read);
        for team in Team::BOTH {
            let includes_all = &mut options.includes_all_strategies[team];
            if ui.checkbox(includes_all, format!("Every {team} strategy")).changed() {
                self.includes_all_strategies[team] = Some(*includes_all);
            }
        }
        for team in Team::BOTH {
            if !options.includes_all_strategies[team] {
                let team_name = shorten_strategy_name(&scenario.team_name(team));
                show_hint(ui, format!("The {team}s play as they are: {team_name}"));
            }
        }
        let has_fixed_starts = if self.map_form.is_open_map() {
            !scenario.bots.fixed_bots().is_empty()
        } else {
            !self.map_form.is_generated()
        };
        if has_fixed_starts
            && ui.checkbox(&mut options.randomizes_starts, "New starting places for each seed").changed()
        {
            self.randomizes_starts = Some(options.randomizes_starts);
        }
        show_labelled_row(ui, "Seeds", |ui| {
            if ui.add(DragValue::new(&mut options.seed_count).range(1..=MAX_SEED_COUNT)).changed() {
                self.seed_count = Some(options.seed_count);
            }
            show_hint(ui, "from seed");
            ui.add(DragValue::new(&mut self.first_seed));
        });
        self.sweep_form.show_controls(ui, ui_read);
    }
}
