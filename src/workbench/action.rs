//! The commands that the workbench accepts.

use std::path::PathBuf;

use bevy::prelude::*;

use crate::{
    export::legend::OverlayLayer,
    formats::MapFormat,
    map::Team,
    scenario::{MatchOptions, Scenario},
    sim::Intent,
    workbench::{
        CompareOptions, Edit, Link, PlaybackSpeed,
        document::{reload::Reload, upload::UploadedScenario},
    },
};

/// A user command. Commands are applied in order, at the start of the next frame.
#[derive(Message, Clone, Debug)]
pub enum Action {
    /// Pauses or resumes the match. Pausing also cancels a tick that is being decided on another thread.
    SetPaused(bool),
    /// Sets the playback speed.
    SetSpeed(PlaybackSpeed),
    /// Sets whether a finished round restarts with the next seed.
    SetAutoNextRound(bool),
    /// Pauses, and plays the given number of ticks.
    Step(u64),
    /// Pauses, and rewinds one tick.
    StepBack,
    /// Pauses, and moves to the given tick, clamped to the ticks in the match log.
    Seek(u64),
    /// Restarts the scenario with the given seed.
    Restart(u64),
    /// Sets the direction of the player's bot. `None` stops the bot.
    Steer(Intent),

    /// Edits the scenario, as one undo entry.
    Edit(Edit),
    /// Edits the scenario. All strokes until the next [`Action::EndStroke`] form one undo entry.
    Stroke(Edit),
    /// Closes the undo entry of the current brush stroke or slider drag.
    EndStroke,
    /// Undoes the last edit.
    Undo,
    /// Redoes the last edit that was undone.
    Redo,

    /// Loads the script at the path, and makes it the team's strategy.
    UseScript(Team, PathBuf),
    /// Creates a script file with the given source, makes it the team's strategy, and opens it in the editor.
    CreateScript(Team, PathBuf, String),
    /// Opens the script at the path in the editor. `None` closes the editor.
    EditScript(Option<PathBuf>),
    /// Resolves a failed save of the editor's buffer.
    ResolveScriptConflict {
        /// If true, the buffer overwrites the file. If false, the file replaces the buffer.
        keep_buffer: bool,
    },
    /// Deletes the file of the script that is open in the editor.
    DeleteScript,

    /// Creates a link to the current tick of the round.
    CreateLink,
    /// Parses the text of a link, and sends [`Action::ReplayLink`] if the link is valid.
    OpenLink(String),
    /// Opens a link's scenario, and replays the round up to the link's tick.
    ReplayLink(Box<Link>),

    /// Starts a tournament on the open scenario.
    StartComparison(CompareOptions),
    /// Stops the tournament, and keeps the results of the finished seeds.
    CancelComparison,
    /// Enables or disables the analysis of the round.
    SetAnalysisEnabled(bool),
    /// Stops the analysis's solver, and keeps any coarser solution.
    CancelSolving,

    /// Opens a scenario file or a map. If the map's walls are ambiguous, opens the import dialog instead.
    Open(PathBuf, Box<MatchOptions>),
    /// Opens a file that was uploaded to the web page, where it may have replaced a file of the same name.
    OpenUpload(PathBuf),
    /// The form that [`Action::OpenUpload`] takes once a scenario file has been read.
    OpenUploadedScenario(Box<UploadedScenario>),
    /// The form that [`Action::Open`] takes when it answers the import dialog for the open map. It keeps the
    /// settings, and is one undo entry.
    Reimport(Box<Reload>),
    /// Opens the import dialog, with a preview of the map under the given options.
    PreviewImport(PathBuf, Box<MatchOptions>),
    /// Opens an in-memory scenario under the given name.
    OpenInMemory(String, Box<Scenario>),
    /// Closes the window.
    Quit,
    /// Answers the save prompt: applies the pending action without saving.
    Discard,
    /// Closes the prompt, and drops the pending action.
    Cancel,
    /// Saves to the scenario's file, or prompts for a path if the scenario has no file.
    Save,
    /// Saves to the path, which becomes the scenario's file.
    SaveAs(PathBuf),
    /// Reloads the open file after an external change, or prompts if reloading would lose edits.
    HandleFileChange,
    /// Answers the file-changed prompt: reloads the file, as one undo entry.
    Reload,
    /// Answers the file-changed prompt: overwrites the file.
    Overwrite,
    /// Opens the recovery file of an earlier window.
    Recover,
    /// Dismisses the recovery prompt.
    DeclineRecovery {
        /// If true, the recovery file is deleted. If false, it is offered again on the next start.
        should_delete: bool,
    },

    /// Writes the map, without the scenario's settings, to the path.
    ExportMap(PathBuf, MapFormat),
    /// Saves a PNG image of the current tick, with an optional overlay.
    SavePng(PathBuf, Option<OverlayLayer>),
    /// Saves the round, up to the latest tick that has been played, as a GIF.
    SaveGif(PathBuf),
}

impl Action {
    /// Whether the action closes or replaces the scenario, and so must prompt about unsaved changes.
    pub(super) fn replaces_scenario(&self) -> bool {
        matches!(
            self,
            Self::Open(..)
                | Self::OpenUploadedScenario(_)
                | Self::OpenInMemory(..)
                | Self::ReplayLink(_)
                | Self::Quit
                | Self::Recover
                | Self::Edit(Edit::ClearAll | Edit::GenerateMap(..))
        )
    }

    /// Whether the action may change the match, and so must stop a link replay that is in progress.
    pub(super) fn stops_link_replay(&self) -> bool {
        !matches!(
            self,
            Self::SetSpeed(_)
                | Self::SetAutoNextRound(_)
                | Self::EndStroke
                | Self::EditScript(_)
                | Self::ResolveScriptConflict { .. }
                | Self::OpenLink(_)
                | Self::StartComparison(_)
                | Self::CancelComparison
                | Self::SetAnalysisEnabled(_)
                | Self::CancelSolving
                | Self::PreviewImport(..)
                | Self::Cancel
                | Self::Save
                | Self::SaveAs(_)
                | Self::DeclineRecovery { .. }
                | Self::ExportMap(..)
                | Self::SavePng(..)
                | Self::SaveGif(_)
        )
    }

    /// Whether the action may close the script editor.
    pub(super) fn requires_saved_script(&self) -> bool {
        matches!(self, Self::CreateScript(..) | Self::EditScript(_) | Self::ReplayLink(_) | Self::Quit)
    }
}
