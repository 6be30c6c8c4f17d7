//! Places the panels in the window, and leaves the remaining area to the map.

use bevy::prelude::{Local, Res, ResMut, Result, State};
use bevy_egui::{
    EguiContexts,
    egui::{self, LayerId, Panel, Ui, UiBuilder},
};

use super::{
    compare,
    playback_bar::show_playback_bar,
    portrait_layout::show_portrait_panels,
    script::{ScriptEditorState, show_script_editor},
    side_panel::{TabStates, show_side_panel},
    widgets::create_panel_frame,
};
use crate::{
    gui::{
        params::{UiReadParams, UiWriteParams},
        platform::frame_time::FrameTime,
        screen::{ScreenLayout, update_input_device},
        state::{Dialog, MapArea, Tab},
        theme,
    },
    workbench::EditorBuffer,
};

const SIDE_PANEL_WIDTH: f32 = 300.0;
const MIN_EDITOR_WIDTH: f32 = 360.0;

/// The width that resizing the script editor must leave to the map.
const MIN_MAP_WIDTH: f32 = 340.0;

/// In a smaller window there are no panels, and the map takes their area.
const MIN_WINDOW_SIZE_FOR_PANELS: egui::Vec2 = egui::vec2(260.0, 200.0);

/// In a narrower window, the script editor replaces the side panel.
const MIN_WINDOW_WIDTH_FOR_BOTH_PANELS: f32 = 1100.0;

/// The fraction of an upright phone's height that the script editor takes.
const PORTRAIT_EDITOR_HEIGHT_FRACTION: f32 = 0.56;

/// The widget state of the panels, which persists between frames.
#[derive(Default)]
pub(in crate::gui) struct PanelStates {
    tabs: TabStates,
    script_editor: ScriptEditorState,
    is_match_sheet_open: bool,
    /// The layout for which the widgets' spacing was last set.
    layout: Option<ScreenLayout>,
}

/// Draws every panel that fits in the window, and stores the remaining area in `map_area`.
pub(in crate::gui) fn show_panels(
    mut contexts: EguiContexts,
    ui_read: UiReadParams,
    mut ui_write: UiWriteParams,
    frame_cost: Res<FrameTime>,
    dialog: Res<State<Dialog>>,
    mut map_area: ResMut<MapArea>,
    mut editor_buffer: Option<ResMut<EditorBuffer>>,
    mut states: Local<PanelStates>,
) -> Result {
    let context = contexts.ctx_mut()?;
    update_input_device(context);
    let layout = ScreenLayout::from_context(context);
    if states.layout.replace(layout) != Some(layout) {
        theme::apply_spacing(context, layout != ScreenLayout::Desktop);
    }

    let root_builder = UiBuilder::new().layer_id(LayerId::background()).max_rect(context.viewport_rect());
    let ui = &mut Ui::new(context.clone(), "panels".into(), root_builder);
    // The file dialog blocks the pointer, but the Tab and Enter keys would still reach the panels.
    if *dialog.get() != Dialog::None {
        ui.disable();
    }

    let window_size = ui.available_size();
    if window_size.x >= MIN_WINDOW_SIZE_FOR_PANELS.x && window_size.y >= MIN_WINDOW_SIZE_FOR_PANELS.y {
        let is_editor_open = editor_buffer.is_some() || ui_write.view_options.new_script_team.is_some();
        if !is_editor_open || window_size.x >= MIN_WINDOW_WIDTH_FOR_BOTH_PANELS {
            show_tab_panels(ui, &ui_read, &mut ui_write, &mut states, is_editor_open);
        }
        if is_editor_open {
            create_editor_panel(ui).show(ui, |ui| {
                let buffer = editor_buffer.as_deref_mut();
                show_script_editor(ui, &ui_read, &mut ui_write, buffer, &mut states.script_editor);
            });
        }
        Panel::bottom("playback").resizable(false).frame(create_panel_frame(context)).show(ui, |ui| {
            show_playback_bar(ui, &ui_read, &mut ui_write, &frame_cost);
        });
    }

    *map_area = MapArea(ui.available_rect_before_wrap());
    if *ui_write.tab == Tab::Compare && ui.is_enabled() {
        let bounds = if layout == ScreenLayout::Desktop { **map_area } else { context.content_rect() };
        compare::show_pairings_window(context, &ui_read, &mut ui_write, &mut states.tabs.compare, bounds);
    }
    Ok(())
}

/// Draws the header and the tabs: as the side panel, or above and below the map on an upright phone.
fn show_tab_panels(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    states: &mut PanelStates,
    is_editor_open: bool,
) {
    if ScreenLayout::from_context(ui.ctx()) == ScreenLayout::Portrait {
        show_portrait_panels(ui, ui_read, ui_write, &mut states.tabs, &mut states.is_match_sheet_open);
        return;
    }
    let frame = create_panel_frame(ui.ctx());
    Panel::left("side").exact_size(SIDE_PANEL_WIDTH).resizable(false).frame(frame).show(ui, |ui| {
        show_side_panel(ui, ui_read, ui_write, &mut states.tabs, is_editor_open);
    });
}

fn create_editor_panel(ui: &Ui) -> Panel {
    let frame = create_panel_frame(ui.ctx());
    if ScreenLayout::from_context(ui.ctx()) == ScreenLayout::Portrait {
        // The editor is above the map, because an on-screen keyboard covers the bottom of the window.
        let height = (ui.available_height() * PORTRAIT_EDITOR_HEIGHT_FRACTION).round();
        return Panel::top("portrait script").exact_size(height).resizable(false).frame(frame);
    }
    let max_width = (ui.available_width() - MIN_MAP_WIDTH).max(MIN_EDITOR_WIDTH);
    Panel::right("script")
        .default_size(ui.available_width() * 0.53)
        .size_range(MIN_EDITOR_WIDTH..=max_width)
        .frame(frame)
}
