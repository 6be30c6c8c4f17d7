//! The window's application logic, without rendering: editing, undo, files, playback and rewinding.
//!
//! Buttons, keys and tools send [`Action`]s, which `dispatch` applies between ticks. No code here needs a
//! renderer, so the tests run in a headless Bevy app.

mod action;
mod dispatch;
mod document;
mod jobs;
mod notification;
mod playback;
mod player;
mod plugin;
mod scripts;
mod share;
#[cfg(test)]
mod tests;

pub use action::Action;
pub use document::{
    autosave::Recovery, edit::Edit, file_actions::ScenarioOpened, import::ImportPreview, prompt::Prompt,
    state::Document,
};
pub use jobs::{
    analysis::Analysis,
    comparison::{
        CompareOptions, Comparison, ComparisonPlanner, ComparisonReport, HeatMap, MapSource, RandomGoals,
    },
    export::GifExports,
};
pub use notification::{ClearErrors, Notification};
pub use playback::{
    async_decisions::AsyncDecisions,
    control::{PlayState, Playback},
    match_log::{MatchLog, samples::Sample},
    next_round::NextRoundSystems,
    speed::PlaybackSpeed,
};
pub use player::{best_times::BestTimes, input::explain_steering, score::PlayerRound};
pub use plugin::add_to_app;
pub use scripts::{editor_buffer::EditorBuffer, hot_reload::ScriptWatcher, save_status::SaveStatus};
pub use share::{
    link::Link,
    link_replay::{LinkDirectory, LinkReplay},
    link_writer::LinkCreated,
};
