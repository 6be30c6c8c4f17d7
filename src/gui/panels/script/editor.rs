//! The script editor's layout: the header, the toolbar, the drawer and the status line.

use bevy_egui::egui::{self, Align, Button, Layout, RichText, Ui};

use super::{
    api_reference::show_api_reference,
    highlight::CODE_FONT,
    script_list::{show_script_menu, show_start_page},
    text_area::{TextArea, insert_at_cursor},
};
use crate::{
    gui::{
        markup::{format_message, show_error},
        panels::widgets::show_hint,
        params::{UiReadParams, UiWriteParams},
        theme,
    },
    map::Team,
    platform,
    scripting::PRINT_LOG,
    workbench::{Action, Edit, EditorBuffer, SaveStatus},
};

/// In a narrower editor, the toolbar has no room for the label of the team buttons.
const MIN_WIDTH_FOR_TEAM_LABEL: f32 = 380.0;

/// The content of the collapsible panel below the text area.
#[derive(Clone, Copy, PartialEq)]
enum Drawer {
    ApiReference,
    Output,
}

/// The editor's widget state, which persists between frames.
#[derive(Default)]
pub(in crate::gui::panels) struct ScriptEditorState {
    open_drawer: Option<Drawer>,
    api_search_query: String,
    text_area: TextArea,
    /// The download waits until the text area has applied the keys that preceded the click.
    is_download_requested: bool,
}

/// A script's error message, split into its location and the rest.
#[derive(Clone, Copy)]
struct Diagnostic<'a> {
    line_number: Option<usize>,
    message: &'a str,
}

impl<'a> Diagnostic<'a> {
    /// Parses an `error` of the form `{script_path}, line {line_number}: {message}`. Any other is kept whole.
    fn parse(error: &'a str, script_path: &str) -> Self {
        if let Some(after_path) = error.strip_prefix(script_path)
            && let Some(after_prefix) = after_path.strip_prefix(", line ")
            && let Some((line_number, message)) = after_prefix.split_once(": ")
        {
            Self { line_number: line_number.parse().ok(), message }
        } else {
            Self { line_number: None, message: error }
        }
    }
}

/// Draws the editor for `buffer`, or the start page while the user is choosing or creating a script.
pub(in crate::gui::panels) fn show_script_editor(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    buffer: Option<&mut EditorBuffer>,
    state: &mut ScriptEditorState,
) {
    let buffer = if ui_write.view_options.new_script_team.is_some() { None } else { buffer };
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let open_path = buffer.as_ref().map(|buffer| buffer.strategy_name.as_str());
            show_header(ui, ui_read, ui_write, open_path, state);
        });
    });
    let Some(buffer) = buffer else {
        show_start_page(ui, ui_read, ui_write);
        return;
    };
    show_open_script(ui, ui_read, ui_write, buffer, state);

    #[cfg(target_family = "wasm")]
    if state.is_download_requested && !state.text_area.has_deferred_keys() {
        state.is_download_requested = false;
        platform::page::download_file(&buffer.strategy_name, buffer.to_source().as_bytes());
    }
}

fn show_header(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    open_path: Option<&str>,
    state: &mut ScriptEditorState,
) {
    if ui.button("Close").clicked() {
        ui_write.close_script_editor();
    }
    // No file manager has access to the browser's storage.
    if platform::IS_BROWSER
        && let Some(path) = open_path
    {
        ui.menu_button("Delete", |ui| {
            if ui.button(format!("Delete {path} for good")).clicked() {
                ui_write.send_action(Action::DeleteScript);
            }
        });
        state.is_download_requested |= ui.button("Download").clicked();
    }
    show_script_menu(ui, ui_read, ui_write, open_path);
}

fn show_open_script(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    buffer: &mut EditorBuffer,
    state: &mut ScriptEditorState,
) {
    ui.horizontal(|ui| {
        show_team_buttons(ui, ui_read, ui_write, &buffer.strategy_name);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| show_drawer_buttons(ui, state));
    });
    if let Some(drawer) = state.open_drawer {
        let panel = create_bottom_panel("drawer").exact_size(ui.available_height() * 0.4);
        panel.show(ui, |ui| match drawer {
            Drawer::Output => show_output(ui),
            Drawer::ApiReference => {
                if let Some(snippet) = show_api_reference(ui, &mut state.api_search_query) {
                    insert_at_cursor(ui.ctx(), buffer, snippet);
                }
            }
        });
    }

    let diagnostic = ui_read
        .find_script_error(&buffer.strategy_name)
        .map(|error| Diagnostic::parse(error, &buffer.strategy_name));
    let mut should_scroll_to_error = false;
    create_bottom_panel("script status").show_separator_line(false).show(ui, |ui| {
        if let Some(diagnostic) = diagnostic {
            should_scroll_to_error =
                show_diagnostic(ui, diagnostic, ui_read.status.failure.is_some()).clicked();
        }
        let save_status = buffer.get_save_status();
        if !matches!(save_status, SaveStatus::Saved | SaveStatus::Pending) {
            show_error(ui, &buffer.format_save_status());
            ui.horizontal_wrapped(|ui| show_recovery_buttons(ui, ui_write, &save_status, state));
        } else if diagnostic.is_none() {
            show_hint(ui, buffer.format_save_status());
        }
    });
    let error_line_number = diagnostic.and_then(|diagnostic| diagnostic.line_number);
    state.text_area.show(ui, buffer, error_line_number, should_scroll_to_error);
}

fn create_bottom_panel(id: &'static str) -> egui::Panel {
    let frame = egui::Frame::new().inner_margin(egui::Margin { top: 6, ..egui::Margin::ZERO });
    egui::Panel::bottom(id).frame(frame).resizable(false)
}

/// Draws a button for each team that assigns the script at `script_path` to that team.
fn show_team_buttons(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams, script_path: &str) {
    if ui.available_width() >= MIN_WIDTH_FOR_TEAM_LABEL {
        ui.colored_label(theme::SECONDARY_TEXT, "Plays the");
    }
    for team in Team::BOTH {
        let is_assigned = ui_read.document.scenario().strategies_of(team).contains(&script_path);
        if ui.add(Button::new(format!("{team}s")).selected(is_assigned)).clicked() {
            ui_write.send_edit(Edit::SetStrategy(team, script_path.to_owned()));
        }
    }
}

fn show_drawer_buttons(ui: &mut Ui, state: &mut ScriptEditorState) {
    for (drawer, label, tooltip) in [
        (Drawer::Output, "Output", "What scripts have written with print(…)"),
        (Drawer::ApiReference, "API", "All that a script can ask"),
    ] {
        let is_open = state.open_drawer == Some(drawer);
        if ui.add(Button::new(label).selected(is_open)).on_hover_text(tooltip).clicked() {
            state.open_drawer = if is_open { None } else { Some(drawer) };
        }
    }
}

/// Lists the lines that scripts have printed.
fn show_output(ui: &mut Ui) {
    let Ok(mut lines) = PRINT_LOG.lock() else { return };
    if lines.is_empty() {
        show_hint(ui, "Nothing yet. print(me.tick) writes a line here.");
    } else if ui.button("Clear").clicked() {
        lines.clear();
    }
    egui::ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for line in lines.iter() {
            ui.label(RichText::new(line).font(CODE_FONT));
        }
    });
}

/// Draws the buttons with which the user keeps or drops a text that is not saved.
fn show_recovery_buttons(
    ui: &mut Ui,
    ui_write: &mut UiWriteParams,
    save_status: &SaveStatus,
    state: &mut ScriptEditorState,
) {
    let choices: &[(&str, bool)] = match save_status {
        SaveStatus::Deleted => &[("Save it again", true)],
        SaveStatus::Conflict | SaveStatus::Failed(_) => {
            &[("Save mine", true), ("Load the file, and drop mine", false)]
        }
        SaveStatus::StorageBlocked | SaveStatus::StorageFull => {
            state.is_download_requested |= ui.button("Download it to keep it").clicked();
            &[]
        }
        SaveStatus::Saved | SaveStatus::Pending => &[],
    };
    for &(label, keep_buffer) in choices {
        if ui.button(label).clicked() {
            ui_write.send_action(Action::ResolveScriptConflict { keep_buffer });
        }
    }
}

/// Shows `diagnostic` as a clickable label, and returns the label's response.
fn show_diagnostic(ui: &mut Ui, diagnostic: Diagnostic, has_match_failed: bool) -> egui::Response {
    let Diagnostic { line_number, message } = diagnostic;
    let text = match line_number {
        Some(line_number) => format!("Line {line_number}: {message:.400}"),
        None => format!("{message:.400}"),
    };
    let label = egui::Label::new(format_message(&text, theme::BODY_FONT_SIZE, theme::ERROR))
        .sense(egui::Sense::click());
    let response = ui.add(label).on_hover_cursor(egui::CursorIcon::PointingHand);
    if has_match_failed {
        show_hint(ui, "The round waits until that is mended.");
    } else {
        show_hint(ui, "The last good version plays on.");
    }
    response
}
