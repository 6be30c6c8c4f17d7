//! Manages the window's title, the clipboard, close requests, and the frame rate while the app is idle.

use std::time::Duration;

use bevy::{
    prelude::*,
    window::{PrimaryWindow, WindowCloseRequested, WindowResized},
    winit::{UpdateMode, WinitSettings},
};
use bevy_egui::{EguiClipboard, EguiContexts, EguiPrimaryContextPass};

use super::backend;
use crate::{
    gui::{dialogs::Toasts, params::UiReadParams},
    map::Team,
    platform,
    scenario::shorten_strategy_name,
    workbench::{Action, Document, EditorBuffer, LinkCreated, NextRoundSystems, Notification, ScriptWatcher},
};

/// How long the app renders continuously after the last activity. Every animation ends within this time.
const IDLE_TIMEOUT: Duration = Duration::from_millis(800);

/// The interval between frames while the app is idle and has nothing to poll.
const IDLE_FRAME_INTERVAL: Duration = Duration::from_secs(60);

pub(crate) fn plugin(app: &mut App) {
    let has_activity = on_message::<Action>.or_else(is_script_save_pending).or_else(is_match_updating);
    app.insert_resource(IdleTimer { deadline: IDLE_TIMEOUT })
        .add_systems(
            Update,
            (
                forward_close_requests,
                copy_shared_links,
                update_title.run_if(resource_changed::<Document>),
                reset_idle_timer.in_set(NextRoundSystems),
                // After a resize, the panels need one frame to update, and the camera needs another.
                reset_idle_timer.run_if(on_message::<WindowResized>),
            ),
        )
        .add_systems(EguiPrimaryContextPass, reset_idle_timer_on_input)
        .add_systems(Last, (reset_idle_timer.run_if(has_activity), select_update_mode).chain());
}

#[derive(Resource)]
pub(super) struct IdleTimer {
    /// The real time since startup at which the app becomes idle.
    deadline: Duration,
}

pub(super) fn reset_idle_timer(time: Res<Time<Real>>, mut idle_timer: ResMut<IdleTimer>) {
    idle_timer.deadline = time.elapsed() + IDLE_TIMEOUT;
}

fn reset_idle_timer_on_input(
    mut contexts: EguiContexts,
    time: Res<Time<Real>>,
    idle_timer: ResMut<IdleTimer>,
) -> Result {
    if contexts.ctx_mut()?.input(|input| !input.events.is_empty()) {
        reset_idle_timer(time, idle_timer);
    }
    Ok(())
}

fn is_script_save_pending(editor_buffer: Option<Res<EditorBuffer>>) -> bool {
    editor_buffer.is_some_and(|buffer| buffer.is_save_pending())
}

/// Whether the match, its overlay or its analysis will change without further input.
fn is_match_updating(ui_read: UiReadParams) -> bool {
    (ui_read.is_playing() && ui_read.outcome.get().is_none())
        || ui_read.link_replay.is_some()
        || ui_read.inspection.is_busy()
        || ui_read.analysis.is_some_and(|analysis| analysis.has_pending_ticks())
}

/// Passes close requests to the workbench, which asks for confirmation if there are unsaved changes.
fn forward_close_requests(
    mut requests: MessageReader<WindowCloseRequested>,
    mut actions: MessageWriter<Action>,
) {
    for _ in requests.read() {
        actions.write(Action::Quit);
    }
}

fn copy_shared_links(
    mut links: MessageReader<LinkCreated>,
    mut clipboard: ResMut<EguiClipboard>,
    mut notifications: MessageWriter<Notification>,
) {
    for LinkCreated(link) in links.read() {
        backend::copy_to_clipboard(&mut clipboard, link);
        notifications.write(Notification::info(match platform::get_site_url() {
            Some(_) => "Copied a link to this moment, with the scenario and its scripts.",
            None => "Copied this moment, with the scenario and its scripts. Ctrl+V opens it in any chaselab.",
        }));
    }
}

fn update_title(document: Res<Document>, mut window: Single<&mut Window, With<PrimaryWindow>>) {
    let unsaved_prefix = if document.has_unsaved_changes() { "* " } else { "" };
    let scenario_name = document.origin().short_name();
    let [attackers, defenders] =
        Team::BOTH.map(|team| shorten_strategy_name(&document.scenario().team_name(team)));
    let title = format!("{unsaved_prefix}{scenario_name} - {attackers} v {defenders} - chaselab");
    // Assigning an equal title would trigger change detection.
    if window.title != title {
        window.title = title;
    }
}

/// Renders continuously until the idle timer expires, and afterwards only on input or to poll.
fn select_update_mode(
    ui_read: UiReadParams,
    time: Res<Time<Real>>,
    idle_timer: Res<IdleTimer>,
    toasts: Res<Toasts>,
    mut settings: ResMut<WinitSettings>,
) {
    let mode = if time.elapsed() < idle_timer.deadline {
        UpdateMode::Continuous
    } else if needs_file_polling(&ui_read) || has_background_task(&ui_read) || toasts.has_expiring_toast() {
        UpdateMode::reactive_low_power(ScriptWatcher::WAKE_INTERVAL)
    } else {
        UpdateMode::reactive_low_power(IDLE_FRAME_INTERVAL)
    };
    // The mode ignores focus, because users watch this window while they edit a script in another window.
    *settings = WinitSettings { focused_mode: mode, unfocused_mode: mode };
}

/// Whether files must be checked for changes, or an autosave is pending.
fn needs_file_polling(ui_read: &UiReadParams) -> bool {
    let has_watched_files = ui_read.scripts.is_watching() || ui_read.document.origin().path().is_some();
    // On the web, a change to a file raises an event.
    (has_watched_files && !platform::IS_BROWSER) || ui_read.recovery.is_stale(&ui_read.document)
}

fn has_background_task(ui_read: &UiReadParams) -> bool {
    ui_read.comparison.progress().is_some()
        || ui_read.gif_exports.is_busy()
        || ui_read.analysis.as_ref().is_some_and(|analysis| analysis.progress().is_some())
}
