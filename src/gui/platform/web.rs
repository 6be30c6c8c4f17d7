//! The web backend: a canvas that fills the page, with links in the URL and text for screen readers.

use bevy::{
    diagnostic::FrameCount,
    prelude::*,
    winit::{EventLoopProxyWrapper, WinitUserEvent},
};
use bevy_egui::{
    EguiClipboard, EguiContexts, EguiFullOutput, EguiOutput, EguiPostUpdateSet, EguiPrimaryContextPass,
    egui::{FontData, FontDefinitions, FontFamily, OutputCommand, Pos2},
};
use epaint_default_fonts::{HACK_REGULAR, UBUNTU_LIGHT};
use wasm_bindgen::closure::Closure;

use crate::{
    gui::params::UiReadParams,
    platform::page,
    sim::{MatchOutcome, MatchStatus, Simulation},
    workbench::{
        Action, Comparison, Document, EditorBuffer, Notification, PlayState, Recovery, SaveStatus,
        ScriptWatcher,
    },
};

/// The page hides its loading screen on this frame, by which the canvas has been drawn.
const FIRST_VISIBLE_FRAME: u32 = 3;

pub(crate) fn create_window() -> Window {
    Window { canvas: Some("#app".to_owned()), fit_canvas_to_parent: true, ..default() }
}

pub(crate) fn copy_to_clipboard(_clipboard: &mut EguiClipboard, text: &str) {
    page::copy_to_clipboard(text);
}

/// Installs a panic hook that shows the message on the page, and adds the systems that communicate with the page.
pub(crate) fn configure_app(app: &mut App) {
    std::panic::set_hook(Box::new(|panic_info| page::show_crash(&panic_info.to_string())));
    app.add_systems(Startup, (restore_autosave, wake_on_page_events))
        .add_systems(EguiPrimaryContextPass, load_fonts.run_if(run_once))
        .add_systems(Update, (open_first_script.run_if(run_once), poll_page_events).chain())
        .add_systems(
            PostUpdate,
            copy_egui_text.after(EguiPostUpdateSet::EndPass).before(EguiPostUpdateSet::ProcessOutput),
        )
        .add_systems(
            Last,
            (
                update_text_input,
                page::show_app.run_if(is_first_visible_frame),
                (update_accessible_text, update_unsaved_flag).chain(),
                announce_match_state.run_if(is_match_stopped),
                report_exit_as_crash,
            ),
        );
}

fn is_first_visible_frame(frame_count: Res<FrameCount>) -> bool {
    frame_count.0 == FIRST_VISIBLE_FRAME
}

fn is_match_stopped(play_state: Res<State<PlayState>>, outcome: MatchOutcome) -> bool {
    *play_state != PlayState::Playing || outcome.get().is_some()
}

/// Loads egui's default fonts without the emoji fonts, which would be a sixteenth of the download.
fn load_fonts(mut contexts: EguiContexts) -> Result {
    let mut fonts = FontDefinitions::empty();
    for (name, font) in [("text", UBUNTU_LIGHT), ("code", HACK_REGULAR)] {
        fonts.font_data.insert(name.to_owned(), FontData::from_static(font).into());
    }
    fonts.families.insert(FontFamily::Proportional, vec!["text".to_owned(), "code".to_owned()]);
    fonts.families.insert(FontFamily::Monospace, vec!["code".to_owned(), "text".to_owned()]);
    contexts.ctx_mut()?.set_fonts(fonts);
    Ok(())
}

/// Wakes the idle event loop when the page receives a file, a link, or another tab's change to a script.
fn wake_on_page_events(event_loop: Res<EventLoopProxyWrapper>) {
    let proxy = (**event_loop).clone();
    let wake_event_loop = Closure::<dyn Fn()>::new(move || {
        proxy.send_event(WinitUserEvent::WakeUp).ok();
    });
    page::register_event_callback(wake_event_loop.into_js_value());
}

/// Restores the autosaved scenario, unless the previous page load crashed.
fn restore_autosave(recovery: Res<Recovery>, mut actions: MessageWriter<Action>) {
    if recovery.offer().is_some() && !page::take_crash_flag() {
        actions.write(Action::Recover);
    }
}

fn open_first_script(document: Res<Document>, mut actions: MessageWriter<Action>) {
    if let Some(path) = document.scenario().scripts().first() {
        actions.write(Action::EditScript(Some(path.into())));
    }
}

fn poll_page_events(mut actions: MessageWriter<Action>, mut notifications: MessageWriter<Notification>) {
    if let Some(link) = page::take_link() {
        actions.write(Action::OpenLink(link));
    }
    if let Some(warning) = page::take_warning() {
        notifications.write(Notification::persistent_error(warning));
    }
}

/// Takes over egui's copy commands, because bevy_egui's clipboard does not work on plain http.
fn copy_egui_text(mut full_output: Single<&mut EguiFullOutput>) {
    let Some(output) = &mut full_output.0 else { return };
    for command in std::mem::take(&mut output.platform_output.commands) {
        match command {
            OutputCommand::CopyText(text) => page::copy_to_clipboard(&text),
            other_command => output.platform_output.commands.push(other_command),
        }
    }
}

/// Tells the page where text is being edited, so that the browser composes dead keys there.
fn update_text_input(output: Single<&EguiOutput>, mut reported_position: Local<Option<Pos2>>) {
    let cursor_position = output.platform_output.ime.map(|ime| ime.cursor_rect.left_top());
    if cursor_position != *reported_position {
        *reported_position = cursor_position;
        let Pos2 { x, y } = cursor_position.unwrap_or_default();
        page::set_text_input(cursor_position.is_some(), x, y);
    }
}

/// Copies the UI's main text to the page, because a screen reader cannot read a canvas.
fn update_accessible_text(
    window: Single<&Window>,
    ui_read: UiReadParams,
    editor_buffer: Option<Res<EditorBuffer>>,
    mut notifications: MessageReader<Notification>,
) {
    page::set_status_text("title", &window.title);
    for notification in notifications.read() {
        page::set_status_text("notice", &notification.text);
    }
    let script_error =
        editor_buffer.as_ref().and_then(|buffer| ui_read.find_script_error(&buffer.strategy_name));
    page::set_status_text("mistake", script_error.unwrap_or_default());
    let save_status =
        editor_buffer.map(|buffer| format!("{}: {}", buffer.strategy_name, buffer.format_save_status()));
    page::set_status_text("save-status", &save_status.unwrap_or_default());
    if ui_read.comparison.is_changed() {
        page::set_status_text("ranking", &format_ranking(&ui_read.comparison));
    }
}

/// Lists the entrants in order of rank. Returns an empty string unless a comparison has finished.
fn format_ranking(comparison: &Comparison) -> String {
    match comparison.report() {
        Some(finished) if comparison.progress().is_none() => {
            let entries = finished.leaderboard.rankings.iter().flatten();
            entries.map(|entry| entry.name.as_str()).collect::<Vec<_>>().join(", ")
        }
        _ => String::new(),
    }
}

/// Tells the page whether closing the tab would lose changes.
fn update_unsaved_flag(
    document: Res<Document>,
    recovery: Res<Recovery>,
    watcher: Res<ScriptWatcher>,
    editor_buffer: Option<Res<EditorBuffer>>,
) {
    let is_scenario_unsaved =
        document.has_unsaved_changes() && (recovery.is_stale(&document) || !page::is_storage_available());
    let is_buffer_unsaved = editor_buffer.is_some_and(|buffer| buffer.get_save_status() != SaveStatus::Saved);
    let has_deleted_script = document.scenario().scripts().iter().any(|name| watcher.is_file_missing(name));
    page::set_has_unsaved_changes(is_scenario_unsaved || is_buffer_unsaved || has_deleted_script);
}

fn announce_match_state(world: &World, status: Res<MatchStatus>) {
    if status.is_changed() || world.is_resource_changed::<State<PlayState>>() {
        page::set_status_text(
            "state",
            &format!("tick {}, state hash {}", status.tick, world.summary().hash_text()),
        );
    }
}

/// On the web, the app exits only when Bevy's renderer fails.
fn report_exit_as_crash(mut exits: MessageReader<AppExit>) {
    for _ in exits.read() {
        page::show_crash("drawing failed");
    }
}
