//! The two system parameters that panels, overlays and input handlers share: one to read, and one to write.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    render::{FrameBots, Inspection},
    state::{CameraMode, FileDialogRequest, PaintShape, Selection, Tab, Tool, ViewOptions},
};
use crate::{
    map::{Map, Size},
    scenario::{BotPlacement, Placement, Scenario},
    sim::{ActiveStrategies, BotId, GoalsLeft, MatchOutcome, MatchStatus, Metrics, StartingBots},
    workbench::{
        Action, Analysis, AsyncDecisions, Comparison, Document, Edit, GifExports, LinkReplay, MatchLog,
        PlayState, Playback, PlayerRound, Recovery, ScriptWatcher,
    },
};

/// Read-only access to the match and the workbench.
#[derive(SystemParam)]
pub(super) struct UiReadParams<'w, 's> {
    pub(super) bots: Res<'w, FrameBots>,
    pub(super) starting_bots: Res<'w, StartingBots>,
    pub(super) status: Res<'w, MatchStatus>,
    pub(super) outcome: MatchOutcome<'w, 's>,
    pub(super) metrics: Res<'w, Metrics>,
    pub(super) strategies: Res<'w, ActiveStrategies>,
    pub(super) goals: Res<'w, GoalsLeft>,
    pub(super) player_round: Res<'w, PlayerRound>,
    pub(super) document: Res<'w, Document>,
    pub(super) playback: Res<'w, Playback>,
    pub(super) play_state: Res<'w, State<PlayState>>,
    pub(super) async_decisions: Res<'w, AsyncDecisions>,
    pub(super) recovery: Res<'w, Recovery>,
    pub(super) match_log: Res<'w, MatchLog>,
    pub(super) scripts: Res<'w, ScriptWatcher>,
    pub(super) comparison: Res<'w, Comparison>,
    pub(super) analysis: Option<Res<'w, Analysis>>,
    pub(super) gif_exports: Res<'w, GifExports>,
    pub(super) link_replay: Option<Res<'w, LinkReplay>>,
    pub(super) inspection: Res<'w, Inspection>,
}

impl UiReadParams<'_, '_> {
    /// The scenario's entry for the bot with `bot_id` in the running match.
    pub(super) fn find_placement(&self, bot_id: BotId) -> Option<&Placement> {
        let index = self.document.find_placement_index(&self.starting_bots, bot_id)?;
        Some(&self.document.placements()[index])
    }

    /// The load error of the script's latest version, or else the runtime error with which it stopped the match.
    pub(super) fn find_script_error(&self, script_name: &str) -> Option<&str> {
        if let Some(load_error) = self.scripts.get_error(script_name) {
            return Some(load_error);
        }
        let failure = self.status.failure.as_ref()?;
        (failure.strategy.as_deref() == Some(script_name)).then_some(&failure.message)
    }

    /// Whether the round has a player, and starts on the first steering input.
    pub(super) fn is_awaiting_player(&self) -> bool {
        match self.play_state.get() {
            PlayState::AwaitingPlayer => true,
            PlayState::Paused => self.player_round.team.is_some() && self.status.tick == 0,
            PlayState::Playing => false,
        }
    }

    /// Whether playback is running, or single steps are still queued.
    pub(super) fn is_playing(&self) -> bool {
        *self.play_state == PlayState::Playing || self.playback.pending_step_count > 0
    }
}

/// Write access to the UI's state, and the means to send an [`Action`] to the workbench.
#[derive(SystemParam)]
pub(super) struct UiWriteParams<'w> {
    pub(super) selection: ResMut<'w, Selection>,
    pub(super) view_options: ResMut<'w, ViewOptions>,
    pub(super) tool: ResMut<'w, Tool>,
    pub(super) paint_shape: ResMut<'w, PaintShape>,
    pub(super) tab: Res<'w, State<Tab>>,
    pub(super) next_tab: ResMut<'w, NextState<Tab>>,
    pub(super) camera_mode: Res<'w, State<CameraMode>>,
    pub(super) next_camera_mode: ResMut<'w, NextState<CameraMode>>,
    document: Res<'w, Document>,
    actions: MessageWriter<'w, Action>,
    file_dialog_requests: MessageWriter<'w, FileDialogRequest>,
}

impl UiWriteParams<'_> {
    /// Queues `action`. The workbench applies it at the start of the next frame.
    pub(super) fn send_action(&mut self, action: Action) {
        self.actions.write(action);
    }

    /// Queues `edit` as one undo step.
    pub(super) fn send_edit(&mut self, edit: Edit) {
        self.send_action(Action::Edit(edit));
    }

    /// Restarts the match with the current seed plus `seed_offset`.
    pub(super) fn restart_match(&mut self, seed_offset: u64) {
        let seed = self.document.scenario().seed.wrapping_add(seed_offset);
        self.send_action(Action::Restart(seed));
    }

    /// Opens an empty map without bots, pauses playback and selects the wall tool.
    pub(super) fn open_empty_map(&mut self) {
        let map = Map::empty(Size::new(31, 21).unwrap_or_default());
        let scenario = Scenario { bots: BotPlacement::Fixed(default()), ..Scenario::new(map) };
        self.send_action(Action::SetPaused(true));
        self.send_action(Action::OpenInMemory("untitled".to_owned(), Box::new(scenario)));
        self.next_tab.set(Tab::Edit);
        *self.tool = Tool::Wall;
    }

    /// Opens the script at `path` in the script editor.
    pub(super) fn open_script_editor(&mut self, path: &str) {
        self.view_options.new_script_team = None;
        self.send_action(Action::EditScript(Some(path.into())));
    }

    pub(super) fn close_script_editor(&mut self) {
        self.view_options.new_script_team = None;
        self.send_action(Action::EditScript(None));
    }

    pub(super) fn open_file_dialog(&mut self, request: FileDialogRequest) {
        self.file_dialog_requests.write(request);
    }

    /// Switches the camera between following the selected bot and free movement.
    pub(super) fn toggle_camera_follow(&mut self) {
        let is_following = *self.camera_mode == CameraMode::Follow;
        self.next_camera_mode.set(if is_following { CameraMode::Free } else { CameraMode::Follow });
    }
}
