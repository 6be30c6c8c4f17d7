//! The area beside the panels in which the map is visible.
//!
//! The viewport is a transparent egui widget, so it never receives a click on a panel or a menu.

use bevy::prelude::{Local, MessageWriter, Res, Result, State};
use bevy_egui::{
    EguiContexts,
    egui::{self, PointerButton, Response, Sense},
};

use super::{
    input::{
        bot_tools::BotTools,
        paint_tools::PaintTools,
        touch::{TouchGesture, TouchTracker},
    },
    overlays::{annotations::Annotations, banner, legend, vision_cones::VisionOverlay},
    params::{UiReadParams, UiWriteParams},
    render::{MapCamera, MoveCamera},
    screen::is_touch_in_use,
    state::{CameraMode, Dialog, MapArea, Tab, Tool},
    theme::TOUCH_TARGET_SIZE,
};
use crate::workbench::{Action, EditorBuffer, PlayState};

/// The scroll distance, in pixels, that zooms the map by a factor of e.
const SCROLL_PER_ZOOM_UNIT: f32 = 180.0;

/// The offset of the Fit button from the bottom right corner of the viewport, which leaves room for the legend.
const FIT_BUTTON_OFFSET: egui::Vec2 = egui::vec2(12.0, 32.0);

/// Paints the overlays, and passes pointer and touch input to the active tool and the camera.
pub(super) fn show_viewport(
    mut contexts: EguiContexts,
    ui_read: UiReadParams,
    mut ui_write: UiWriteParams,
    camera: MapCamera,
    annotations: Annotations,
    vision_overlay: VisionOverlay,
    map_area: Res<MapArea>,
    dialog: Res<State<Dialog>>,
    editor_buffer: Option<Res<EditorBuffer>>,
    mut camera_moves: MessageWriter<MoveCamera>,
    mut paint_tools: Local<PaintTools>,
    mut bot_tools: Local<BotTools>,
    mut touch_tracker: Local<TouchTracker>,
) -> Result {
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(map_area.0);
    let mut ui = egui::Ui::new(contexts.ctx_mut()?.clone(), "viewport".into(), builder);
    let viewport = ui.allocate_rect(map_area.0, Sense::CLICK | Sense::DRAG);
    let painter = ui.painter_at(map_area.0);

    vision_overlay.paint_perception(&painter, &ui_read, &ui_write);
    annotations.paint_annotations(&painter, &ui_read, &ui_write);
    paint_tools.paint_preview(&painter, &viewport, &ui_read, &ui_write, &camera);
    let hovered_cell = viewport.hover_pos().map(|pointer| camera.screen_to_cell(pointer));
    legend::paint_legend(
        &painter,
        &ui_read.inspection,
        &ui_read.document.scenario().map,
        &ui_read.goals,
        hovered_cell,
    );

    let gesture = touch_tracker.read_gesture(&viewport);
    let is_touch = is_touch_in_use(&viewport.ctx);
    let is_swipe_mode = is_touch && is_finger_reserved_for_swipes(&ui_read, &ui_write);
    let is_steering = is_swipe_mode && ui_read.player_round.result.is_none();
    if *dialog.get() == Dialog::None {
        let edited_script = editor_buffer.as_ref().map(|buffer| buffer.strategy_name.as_str());
        banner::show_banner(&viewport, &ui_read, &mut ui_write, edited_script);
        bot_tools.update_selection(&viewport, &ui_read, &mut ui_write);
        if gesture.is_pinch || gesture.is_cancelled {
            paint_tools.cancel_drag(&mut ui_write);
            bot_tools.cancel_drag();
        } else if is_steering && let Some(direction) = gesture.swipe_direction {
            ui_write.send_action(Action::Steer(Some(direction)));
        } else if is_steering && gesture.is_tap && ui_read.is_playing() {
            ui_write.send_action(Action::Steer(None));
        } else {
            paint_tools.handle_pointer(&viewport, &ui_read, &mut ui_write, &camera);
            bot_tools.handle_pointer(&viewport, &painter, &ui_read, &mut ui_write, &camera);
        }
        // A finger that pans or steers often starts on a bot, so it moves bots only in the Edit tab.
        if is_touch && *ui_write.tab != Tab::Edit {
            bot_tools.cancel_drag();
        }
    }

    let can_drag_pan = *ui_write.tool == Tool::Select && !bot_tools.is_dragging_bot() && !is_swipe_mode;
    let (zoom, pan_delta) = if is_touch {
        show_fit_button(&viewport, &mut ui_write);
        read_touch_movement(&gesture, can_drag_pan, &ui_write, &camera)
    } else {
        let is_panning = viewport.dragged_by(PointerButton::Middle) || (can_drag_pan && viewport.dragged());
        (read_zoom_input(&viewport, &camera), is_panning.then(|| viewport.drag_delta()))
    };
    if let Some(zoom) = zoom {
        camera_moves.write(zoom);
        if *ui_write.camera_mode == CameraMode::Fit {
            ui_write.next_camera_mode.set(CameraMode::Free);
        }
    }
    if let Some(screen_delta) = pan_delta {
        camera_moves.write(MoveCamera::Pan { screen_delta });
        ui_write.next_camera_mode.set(CameraMode::Free);
    }
    Ok(())
}

/// Whether one finger steers the player, and so does not pan the map. This stays true after the player's round
/// ends, because the end interrupts a swipe.
fn is_finger_reserved_for_swipes(ui_read: &UiReadParams, ui_write: &UiWriteParams) -> bool {
    let is_running = *ui_read.play_state == PlayState::Playing || ui_read.is_awaiting_player();
    ui_read.player_round.team.is_some() && is_running && *ui_write.tab != Tab::Edit
}

/// Returns the zoom and the pan distance that `gesture` requests. One finger pans only if `can_drag_pan`.
fn read_touch_movement(
    gesture: &TouchGesture,
    can_drag_pan: bool,
    ui_write: &UiWriteParams,
    camera: &MapCamera,
) -> (Option<MoveCamera>, Option<egui::Vec2>) {
    let zoom = (gesture.zoom_factor != 1.0).then(|| MoveCamera::Zoom {
        factor: gesture.zoom_factor,
        anchor: camera.screen_to_world(gesture.anchor),
    });
    // Like the wheel, a pinch does not stop the camera from following a bot.
    let can_pan = if gesture.is_pinch { *ui_write.camera_mode != CameraMode::Follow } else { can_drag_pan };
    let is_panning = can_pan && gesture.translation != egui::Vec2::ZERO;
    (zoom, is_panning.then_some(gesture.translation))
}

/// Draws a button that fits the map again, unless it is fitted. A touch screen has no key for that.
fn show_fit_button(viewport: &Response, ui_write: &mut UiWriteParams) {
    if *ui_write.camera_mode == CameraMode::Fit {
        return;
    }
    let area = egui::Area::new("fit button".into())
        .pivot(egui::Align2::RIGHT_BOTTOM)
        .fixed_pos(viewport.rect.right_bottom() - FIT_BUTTON_OFFSET);
    area.show(&viewport.ctx, |ui| {
        let button = egui::Button::new("Fit").stroke(ui.visuals().window_stroke);
        if ui.add_sized([48.0, TOUCH_TARGET_SIZE], button).clicked() {
            ui_write.next_camera_mode.set(CameraMode::Fit);
        }
    });
}

/// Returns the zoom that this frame's scrolling or pinching requests, if the pointer is over the viewport.
fn read_zoom_input(viewport: &Response, camera: &MapCamera) -> Option<MoveCamera> {
    let pointer = viewport.hover_pos()?;
    let factor = viewport
        .ctx
        .input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / SCROLL_PER_ZOOM_UNIT).exp());
    (factor != 1.0).then(|| MoveCamera::Zoom { factor, anchor: camera.screen_to_world(pointer) })
}
