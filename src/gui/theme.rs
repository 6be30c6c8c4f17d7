//! The palette as egui colours, and the style of egui's widgets.

use bevy::math::Vec4;
use bevy_egui::egui::{self, Color32, CornerRadius, FontId, Stroke, Style, TextStyle, Visuals, vec2};

use crate::{
    export::palette::{self, Rgb},
    map::Team,
    sim::{Alertness, Colour},
};

pub(super) const BACKGROUND: Color32 = to_color32(palette::BACKGROUND);
pub(super) const PANEL: Color32 = Color32::from_rgb(0x14, 0x19, 0x26);
pub(super) const FLOOR: Color32 = to_color32(palette::FLOOR);
pub(super) const WALL: Color32 = to_color32(palette::WALL);
pub(super) const WIDGET_FILL: Color32 = Color32::from_rgb(0x25, 0x2e, 0x45);
pub(super) const TEXT: Color32 = to_color32(palette::TEXT);
pub(super) const SECONDARY_TEXT: Color32 = Color32::from_rgb(0x9d, 0xa9, 0xc0);
pub(super) const ACCENT: Color32 = to_color32(palette::ACCENT);
pub(super) const ERROR: Color32 = Color32::from_rgb(0xff, 0x7a, 0x6b);
const SELECTION_FILL: Color32 = Color32::from_rgb(0x27, 0x5c, 0x94);

pub(super) const BODY_FONT_SIZE: f32 = 14.0;

/// The minimum width and height of a button in the phone layouts, in pixels.
pub(super) const TOUCH_TARGET_SIZE: f32 = 40.0;

/// Indexed by `Team`.
pub(super) const TEAM_COLOURS: [Color32; 2] =
    [to_color32(palette::TEAM_COLOURS[0]), to_color32(palette::TEAM_COLOURS[1])];

/// Indexed by `Goal`.
pub(super) const GOAL_COLOURS: [Color32; 2] =
    [to_color32(palette::GOAL_COLOURS[0]), to_color32(palette::GOAL_COLOURS[1])];

pub(super) const fn to_color32([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Returns `custom_colour`, or the colour of `team` if that is `None`.
pub(super) fn get_bot_colour(team: Team, custom_colour: Option<Colour>) -> Color32 {
    to_color32(palette::get_bot_colour(team, custom_colour))
}

pub(super) fn get_alertness_colour(team: Team, alertness: Alertness) -> Color32 {
    to_color32(palette::get_alertness_colour(team, alertness))
}

/// Converts `colour` to the tile shader's format: sRGB channels from 0 to 1, with straight alpha.
pub(super) fn to_shader_colour(colour: Color32) -> Vec4 {
    Vec4::from(colour.to_srgba_unmultiplied().map(f32::from)) / 255.0
}

pub(super) fn apply_theme(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    // egui's zoom is disabled, because `MapCamera` assumes that an egui point is one logical pixel.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.global_style_mut(|style| {
        configure_text(style);
        configure_visuals(&mut style.visuals);
    });
}

fn configure_text(style: &mut Style) {
    let font_sizes = [
        (TextStyle::Small, 12.0),
        (TextStyle::Body, BODY_FONT_SIZE),
        (TextStyle::Button, BODY_FONT_SIZE),
        (TextStyle::Heading, 19.0),
    ];
    for (text_style, font_size) in font_sizes {
        style.text_styles.insert(text_style, FontId::proportional(font_size));
    }
    style.interaction.selectable_labels = false;
}

/// Sizes the widgets for a finger if `is_touch_sized`, and otherwise for a mouse.
pub(super) fn apply_spacing(context: &egui::Context, is_touch_sized: bool) {
    let mut spacing = egui::style::Spacing { item_spacing: vec2(6.0, 6.0), ..Default::default() };
    // A scroll bar stays visible without hovering, to show that a panel has more content.
    spacing.scroll.floating_width = 2.0;
    if is_touch_sized {
        spacing.button_padding = vec2(8.0, 11.0);
        spacing.interact_size = egui::Vec2::splat(TOUCH_TARGET_SIZE);
        spacing.icon_width = 18.0;
        spacing.icon_width_inner = 10.0;
        spacing.icon_spacing = 6.0;
        spacing.scroll.dormant_handle_opacity = 0.5;
        spacing.tooltip_width = 280.0;
    } else {
        spacing.button_padding = vec2(7.0, 3.0);
        spacing.interact_size.y = 22.0;
        spacing.scroll.dormant_handle_opacity = 0.25;
    }
    context.global_style_mut(|style| {
        style.spacing = spacing;
        // A slider's handle is as high as its row, so a touch-sized handle is made narrower.
        let aspect_ratio = if is_touch_sized { 0.45 } else { 0.75 };
        style.visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio };
    });

    let mut input_options = egui::InputOptions::default();
    if is_touch_sized {
        // A finger moves farther during a tap than a mouse does during a click.
        input_options.max_click_dist = 10.0;
        // No widget responds to a long press, and a slow frame must not turn a tap into one.
        input_options.max_click_duration = f64::INFINITY;
    }
    context.options_mut(|options| options.input_options = input_options);
}

fn configure_visuals(visuals: &mut Visuals) {
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.extreme_bg_color = BACKGROUND;
    visuals.faint_bg_color = FLOOR;
    visuals.weak_text_color = Some(SECONDARY_TEXT);
    visuals.error_fg_color = ERROR;
    visuals.warn_fg_color = TEAM_COLOURS[Team::Attacker];
    visuals.window_stroke = Stroke::new(1.0, WALL);
    visuals.selection.bg_fill = SELECTION_FILL;
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    visuals.slider_trailing_fill = true;

    let widgets = &mut visuals.widgets;
    widgets.noninteractive.fg_stroke.color = TEXT;
    widgets.noninteractive.bg_stroke.color = WIDGET_FILL;
    for (widget, fill) in [
        (&mut widgets.inactive, WIDGET_FILL),
        (&mut widgets.hovered, WALL),
        (&mut widgets.active, WALL),
        (&mut widgets.open, WALL),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.fg_stroke.color = TEXT;
        widget.corner_radius = CornerRadius::same(4);
    }
}
