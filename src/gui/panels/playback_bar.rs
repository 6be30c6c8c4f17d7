//! The playback bar under the map: the timeline, the playback buttons and the speed selector.

use bevy_egui::egui::{self, Align, Button, Layout, Rangef, Response, RichText, Ui, vec2};

use super::{
    evaluation_graph::{GRAPH_HEIGHT, show_evaluation_graph},
    widgets::{set_accessible_label, show_segmented_control},
};
use crate::{
    gui::{
        params::{UiReadParams, UiWriteParams},
        platform::frame_time::FrameTime,
        screen::is_phone_layout,
        theme::{self, TOUCH_TARGET_SIZE},
    },
    platform::pluralize::format_count,
    sim::format_game_time,
    workbench::{Action, PlaybackSpeed},
};

/// The widths reserved for the tick label. They are fixed, so that the slider does not resize with the text.
const TICK_LABEL_WIDTH: f32 = 130.0;
const LONG_TICK_LABEL_WIDTH: f32 = 210.0;

/// The same widths in the phone layouts, where the label has two lines.
const PHONE_TICK_LABEL_WIDTH: f32 = 58.0;
const LONG_PHONE_TICK_LABEL_WIDTH: f32 = 112.0;

const BUTTON_SPACING: f32 = 4.0;

const SLIDER_HANDLE_RADIUS: f32 = 7.0;

/// The width of the speed selector as a row of buttons, and as the menu that replaces it in a narrow window.
const SPEED_BUTTONS_WIDTH: f32 = 290.0;
const SPEED_MENU_WIDTH: f32 = 78.0;

/// An icon made of polygons, because the web build's fonts lack these symbols.
struct Icon {
    accessible_label: &'static str,
    /// The vertices of each convex polygon, relative to the centre of the button.
    polygons: &'static [&'static [[i8; 2]]],
}

const PLAY_ICON: Icon = Icon { accessible_label: "Play", polygons: &[&[[-4, -6], [6, 0], [-4, 6]]] };
const PAUSE_ICON: Icon = Icon {
    accessible_label: "Pause",
    polygons: &[&[[-5, -5], [-1, -5], [-1, 5], [-5, 5]], &[[1, -5], [5, -5], [5, 5], [1, 5]]],
};
const STEP_BACK_ICON: Icon = Icon {
    accessible_label: "Step back",
    polygons: &[&[[-5, -5], [-3, -5], [-3, 5], [-5, 5]], &[[-3, 0], [5, -5], [5, 5]]],
};
const STEP_FORWARD_ICON: Icon = Icon {
    accessible_label: "Step forward",
    polygons: &[&[[3, -5], [5, -5], [5, 5], [3, 5]], &[[3, 0], [-5, 5], [-5, -5]]],
};

pub(super) fn show_playback_bar(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    frame_cost: &FrameTime,
) {
    if let Some(analysis) = &ui_read.analysis
        && analysis.error().is_none()
    {
        // The graph is above the timeline, but is drawn after it, because it aligns with the slider.
        let (_, graph_rect) = ui.allocate_space(vec2(ui.available_width(), GRAPH_HEIGHT));
        let slider_x_range = show_timeline(ui, ui_read, ui_write, frame_cost);
        show_evaluation_graph(ui, ui_read, ui_write, analysis, graph_rect, slider_x_range);
    } else {
        show_timeline(ui, ui_read, ui_write, frame_cost);
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = BUTTON_SPACING;
        show_playback_buttons(ui, ui_read, ui_write);
        show_round_buttons(ui, ui_write);
        if !is_phone_layout(ui.ctx()) {
            show_speed_selector(ui, ui_read, ui_write);
        }
    });
}

/// Draws the slider and the tick label, and on a phone the speed menu. Returns the range of x coordinates of the
/// centre of the slider's handle.
fn show_timeline(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    frame_cost: &FrameTime,
) -> Rangef {
    let row = ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if is_phone_layout(ui.ctx()) {
                let size = vec2(SPEED_MENU_WIDTH, TOUCH_TARGET_SIZE);
                ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                    show_speed_menu(ui, ui_read, ui_write);
                });
            }
            show_tick_label(ui, ui_read, frame_cost);
            show_tick_slider(ui, ui_read, ui_write)
        })
        .inner
    });
    row.inner.rect.x_range().shrink(SLIDER_HANDLE_RADIUS)
}

fn show_tick_label(ui: &mut Ui, ui_read: &UiReadParams, frame_cost: &FrameTime) {
    let tick = ui_read.status.tick;
    let (detail, colour, is_long) = if let Some(delay) = describe_delay(ui_read) {
        (delay, theme::TEAM_COLOURS[0], true)
    } else if ui_read.playback.speed == PlaybackSpeed::Fastest
        && let Some(tick_rate) = ui_read.playback.tick_rate
    {
        (format_tick_rate(tick_rate), theme::TEXT, true)
    } else {
        (format_game_time(tick), theme::TEXT, false)
    };
    let tooltip = format!(
        "30 ticks are a second of game time.\nPreparing a frame takes {:.1?}, ticks aside.",
        frame_cost.mean
    );
    let (text, reserved_width) = if is_phone_layout(ui.ctx()) {
        let text = RichText::new(format!("tick {tick}\n{detail}")).small();
        (text, if is_long { LONG_PHONE_TICK_LABEL_WIDTH } else { PHONE_TICK_LABEL_WIDTH })
    } else {
        let text = RichText::new(format!("tick {tick}, {detail}"));
        (text, if is_long { LONG_TICK_LABEL_WIDTH } else { TICK_LABEL_WIDTH })
    };
    let label = ui.colored_label(colour, text).on_hover_text(tooltip);
    ui.add_space((reserved_width - label.rect.width()).max(0.0));
}

fn format_tick_rate(ticks_per_second: f32) -> String {
    format_count(ticks_per_second.round() as u64, "tick/s", "ticks/s")
}

/// The reason why playback is not at the requested tick or speed, if there is one.
fn describe_delay(ui_read: &UiReadParams) -> Option<String> {
    let decision_seconds = ui_read.async_decisions.task_duration().unwrap_or_default().as_secs();
    if let Some(link_replay) = &ui_read.link_replay {
        Some(format!("going to {}", link_replay.target_tick()))
    } else if decision_seconds > 0 {
        Some(format!("deciding for {decision_seconds} s"))
    } else if ui_read.playback.is_lagging() {
        Some(format!("slowed to {}", format_tick_rate(ui_read.playback.tick_rate.unwrap_or_default())))
    } else {
        None
    }
}

fn show_tick_slider(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) -> Response {
    ui.spacing_mut().slider_width = ui.available_width().max(10.0);
    let (first_tick, last_tick) = ui_read.match_log.seekable_ticks().into_inner();
    let mut tick = ui_read.status.tick;
    let slider = egui::Slider::new(&mut tick, first_tick..=last_tick.max(first_tick + 1))
        .show_value(false)
        .smart_aim(false)
        .clamping(egui::SliderClamping::Edits);
    let response = ui.add(slider).on_hover_text("Drag to rewind");
    if response.changed() || response.drag_started() {
        ui_write.send_action(Action::Seek(tick));
    }
    response
}

fn show_playback_buttons(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
    let size = if is_phone_layout(ui.ctx()) {
        // The round buttons need the remaining five eighths of a narrow bar.
        vec2((ui.available_width() / 7.8).min(1.2 * TOUCH_TARGET_SIZE).floor(), TOUCH_TARGET_SIZE)
    } else {
        vec2(28.0, 22.0)
    };
    if show_icon_button(ui, &STEP_BACK_ICON, size).on_hover_text("Step back (comma)").clicked() {
        ui_write.send_action(Action::StepBack);
    }
    let is_playing = ui_read.is_playing();
    let toggle_icon = if is_playing { &PAUSE_ICON } else { &PLAY_ICON };
    if show_icon_button(ui, toggle_icon, size).on_hover_text("Play or pause (Space)").clicked() {
        ui_write.send_action(Action::SetPaused(is_playing));
    }
    if show_icon_button(ui, &STEP_FORWARD_ICON, size).on_hover_text("Step forward (period)").clicked() {
        ui_write.send_action(Action::Step(1));
    }
}

fn show_icon_button(ui: &mut Ui, icon: &Icon, size: egui::Vec2) -> Response {
    let button = ui.add(Button::new("").min_size(size));
    let scale = if is_phone_layout(ui.ctx()) { 1.4 } else { 1.0 };
    set_accessible_label(&button, icon.accessible_label);
    let centre = button.rect.center().round();
    for polygon in icon.polygons {
        let vertices = polygon.iter().map(|&[x, y]| centre + vec2(x.into(), y.into()) * scale).collect();
        ui.painter().add(egui::Shape::convex_polygon(vertices, theme::TEXT, egui::Stroke::NONE));
    }
    button
}

fn show_round_buttons(ui: &mut Ui, ui_write: &mut UiWriteParams) {
    // On a phone the buttons fill the row, in proportion to the widths of their labels.
    let mut total_width = 0.0;
    if is_phone_layout(ui.ctx()) {
        total_width = ui.available_width() - 2.0 * BUTTON_SPACING;
        ui.spacing_mut().button_padding.x = 1.0;
    }
    let mut show_button = |label: &str, width_fraction: f32| {
        if total_width > 0.0 {
            ui.add_sized([(total_width * width_fraction).floor(), TOUCH_TARGET_SIZE], Button::new(label))
        } else {
            ui.button(label)
        }
    };
    if show_button("Restart", 0.32).on_hover_text("The same seed again (R)").clicked() {
        ui_write.restart_match(0);
    }
    if show_button("New seed", 0.4).on_hover_text("Restart with the next seed (N)").clicked() {
        ui_write.restart_match(1);
    }
    if show_button("Share", 0.28).on_hover_text("Copies a link to this moment").clicked() {
        ui_write.send_action(Action::CreateLink);
    }
}

/// Draws the playback speeds at the right edge: as buttons, as a menu or not at all, by the available width.
fn show_speed_selector(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
    ui.add_space((ui.available_width() - SPEED_BUTTONS_WIDTH).max(0.0));
    if ui.available_width() > SPEED_BUTTONS_WIDTH * 0.8 {
        show_speed_buttons(ui, ui_read, ui_write);
    } else if ui.available_width() > SPEED_MENU_WIDTH {
        ui.add_space(ui.available_width() - SPEED_MENU_WIDTH);
        show_speed_menu(ui, ui_read, ui_write);
    }
}

fn show_speed_buttons(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
    let get_tooltip = |option| match option {
        PlaybackSpeed::Fastest => Some("As fast as possible (6)"),
        _ => Some("Keys 1 to 6"),
    };
    let current_speed = Some(ui_read.playback.speed);
    if let Some(speed) = show_segmented_control(ui, PlaybackSpeed::ALL, current_speed, get_tooltip) {
        ui_write.send_action(Action::SetSpeed(speed));
    }
}

fn show_speed_menu(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
    let current_speed = ui_read.playback.speed;
    let menu = egui::ComboBox::from_id_salt("playback speed")
        .width(SPEED_MENU_WIDTH - 2.0)
        .height(300.0)
        .selected_text(current_speed.to_string());
    menu.show_ui(ui, |ui| {
        for &speed in PlaybackSpeed::ALL {
            if ui.selectable_label(speed == current_speed, speed.to_string()).clicked() {
                ui_write.send_action(Action::SetSpeed(speed));
            }
        }
    });
}
