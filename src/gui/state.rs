//! The UI's own state: the active tab, dialog, tool and overlay. None of it affects the match.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::egui;
use strum::{Display, EnumMessage, VariantArray};

use crate::{
    formats::MapFormat,
    map::{Goal, Team},
    sim::BotId,
    tournament::HeatMapKind,
    workbench::{Document, NextRoundSystems, Prompt, ScenarioOpened},
};

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Tab>()
        .init_state::<Dialog>()
        .init_state::<CameraMode>()
        .init_resource::<Selection>()
        .init_resource::<Tool>()
        .init_resource::<PaintShape>()
        .insert_resource(MapArea(egui::Rect::ZERO))
        .add_message::<FileDialogRequest>()
        .add_systems(Update, update_default_overlay.run_if(resource_changed::<Document>))
        .configure_sets(
            Update,
            NextRoundSystems.run_if(not(in_state(Tab::Edit))).run_if(in_state(Dialog::None)),
        )
        .add_systems(Update, clear_selection.run_if(on_message::<ScenarioOpened>));
}

/// The system sets of the egui pass, in drawing order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum UiSet {
    Panels,
    Dialogs,
}

/// The active tab of the side panel. A variant's name is its label.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, VariantArray)]
pub(super) enum Tab {
    #[default]
    Match,
    Edit,
    Inspect,
    Compare,
}

/// The modal dialog that the UI has opened. Those that the workbench opens are a [`Prompt`].
#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Dialog {
    #[default]
    None,
    File,
    /// Asks which team uses the script at this path.
    ScriptTeam(PathBuf),
}

/// Run condition: no modal dialog blocks the key bindings and the map.
pub(super) fn no_dialog_is_open(dialog: Res<State<Dialog>>, prompt: Res<State<Prompt>>) -> bool {
    *dialog.get() == Dialog::None && *prompt == Prompt::None
}

/// Opens the file dialog. The variant determines what is done with the chosen path.
#[derive(Message, Clone, Copy)]
pub(super) enum FileDialogRequest {
    /// Opens a scenario, a map or a script.
    Open,
    /// Saves the scenario.
    SaveAs,
    /// Writes only the map, in this format.
    ExportMap(MapFormat),
    /// Assigns an existing script to this team.
    AssignScript(Team),
    /// Opens an existing script in the script editor.
    EditScript,
    /// Copies the sample script at `sample_index`, and assigns the copy to `team`.
    NewScript { team: Team, sample_index: usize },
    /// Saves the map as a PNG image.
    SaveImage,
    /// Saves the round up to the current tick as a GIF.
    SaveGif,
    /// Selects the directory of maps for the Compare tab.
    #[cfg(not(target_family = "wasm"))]
    ChooseMapDirectory,
}

/// What controls the camera.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum CameraMode {
    /// The camera shows the whole map.
    #[default]
    Fit,
    /// The camera is centred on the selected bot.
    Follow,
    /// The user pans and zooms.
    Free,
}

/// The rectangle of the window that no panel covers.
#[derive(Resource, Deref)]
pub(super) struct MapArea(pub(super) egui::Rect);

/// The selected bot, which the Inspect and Edit tabs show.
#[derive(Resource, Default)]
pub(super) struct Selection(pub(super) Option<BotId>);

fn clear_selection(mut selection: ResMut<Selection>) {
    selection.0 = None;
}

/// The active tool, which determines what a click on the map does.
#[derive(Resource, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    Select,
    Wall,
    Bot(Team),
    Goal(Goal),
    Route,
    Remove,
}

/// The shape that a drag paints with the active tool.
#[derive(Resource, Clone, Copy, Default, PartialEq, Eq, Display, VariantArray)]
pub(super) enum PaintShape {
    #[default]
    Brush,
    Line,
    Outline,
    #[strum(to_string = "Patch")]
    FilledRectangle,
}

/// A value for each cell, drawn in colour over the map. A variant's doc comment is its tooltip.
#[derive(Clone, Copy, PartialEq, Eq, Display, EnumMessage, VariantArray)]
pub(super) enum Overlay {
    /// The danger map, which run-away steers by
    Danger,
    /// The field that the selected bot's strategy steers by
    Field,
    /// The ground that each team reaches first
    #[strum(to_string = "Ground")]
    VoronoiRegions,
    /// How often each cell has been entered
    Visits,
    /// Where the attackers believe that unseen defenders are
    Belief,
    /// What the attackers see and know, with the rest dimmed
    #[strum(to_string = "Att. view")]
    AttackersView,
    /// What the defenders see and know, with the rest dimmed
    #[strum(to_string = "Def. view")]
    DefendersView,
    /// Where defenders were caught, over the last comparison
    Captures,
    /// Where the attackers spent their time, over the last comparison
    #[strum(to_string = "Att. time")]
    AttackersTime,
    /// Where the defenders spent their time, over the last comparison
    #[strum(to_string = "Def. time")]
    DefendersTime,
    /// What the attackers never saw, over the last comparison
    Unseen,
    /// Where the defender would be safe and where lost, with the best play
    Safety,
}

impl Overlay {
    /// The heat map of the last comparison that this overlay shows, if any.
    pub(super) fn heat_map_kind(self) -> Option<HeatMapKind> {
        match self {
            Self::Captures => Some(HeatMapKind::Captures),
            Self::AttackersTime => Some(HeatMapKind::Time(Team::Attacker)),
            Self::DefendersTime => Some(HeatMapKind::Time(Team::Defender)),
            Self::Unseen => Some(HeatMapKind::Unseen),
            _ => None,
        }
    }

    /// The team whose perception this overlay shows, if any.
    pub(super) fn observing_team(self) -> Option<Team> {
        match self {
            Self::Belief | Self::AttackersView => Some(Team::Attacker),
            Self::DefendersView => Some(Team::Defender),
            _ => None,
        }
    }
}

/// Which optional parts of the UI are visible.
#[derive(Resource)]
pub(super) struct ViewOptions {
    pub(super) overlay: Option<Overlay>,
    pub(super) is_grid_visible: bool,
    pub(super) are_trails_visible: bool,
    pub(super) is_help_open: bool,
    /// The team that a new script is for. It is `Some` while the script editor lists the sample scripts.
    pub(super) new_script_team: Option<Team>,
    /// The directory of maps that the Compare tab shows.
    #[cfg(not(target_family = "wasm"))]
    pub(super) map_directory: Option<PathBuf>,
}

impl Default for ViewOptions {
    fn default() -> Self {
        Self {
            overlay: Some(Overlay::Danger),
            is_grid_visible: false,
            are_trails_visible: false,
            is_help_open: false,
            new_script_team: None,
            #[cfg(not(target_family = "wasm"))]
            map_directory: None,
        }
    }
}

impl ViewOptions {
    /// Shows `overlay`, or hides it if it is already shown.
    pub(super) fn toggle_overlay(&mut self, overlay: Overlay) {
        self.overlay = if self.overlay == Some(overlay) { None } else { Some(overlay) };
    }
}

/// Changes the overlay when the scenario becomes, or stops being, a stealth scenario.
///
/// The danger overlay would obscure vision cones and loot, and the attackers' view is empty without vision cones.
fn update_default_overlay(
    document: Res<Document>,
    mut view_options: ResMut<ViewOptions>,
    mut was_stealth: Local<bool>,
) {
    let scenario = document.scenario();
    let is_stealth = scenario.has_limited_sight(Team::Attacker) || !scenario.goals.is_empty();
    if is_stealth == *was_stealth {
        return;
    }
    *was_stealth = is_stealth;
    view_options.overlay = match view_options.overlay {
        Some(Overlay::Danger) if is_stealth => None,
        None | Some(Overlay::Belief | Overlay::AttackersView) if !is_stealth => Some(Overlay::Danger),
        unchanged => unchanged,
    };
}
