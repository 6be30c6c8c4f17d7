//! The class of the screen and of the input device, to which the panels, dialogs and hints adapt.

use bevy_egui::egui::{Context, Event, Id, Vec2};

/// A narrower window has no room for the map beside a panel.
const MIN_WIDTH_FOR_SIDE_PANEL: f32 = 520.0;

/// The smallest window that has the desktop layout.
const MIN_DESKTOP_SIZE: Vec2 = Vec2::new(720.0, 480.0);

/// The space around the contents of a dialog in a small window, for its frame and a margin, on both sides together.
const DIALOG_MARGIN: Vec2 = Vec2::splat(40.0);

/// The arrangement of the panels, which depends only on the window's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ScreenLayout {
    Desktop,
    /// An upright phone: the panels are above and below the map.
    Portrait,
    /// A phone on its side: the desktop's panels, with touch-sized widgets.
    Landscape,
}

impl ScreenLayout {
    pub(super) fn from_size(width: f32, height: f32) -> Self {
        if width >= MIN_DESKTOP_SIZE.x && height >= MIN_DESKTOP_SIZE.y {
            Self::Desktop
        } else if width >= MIN_WIDTH_FOR_SIDE_PANEL && height < MIN_DESKTOP_SIZE.y {
            Self::Landscape
        } else {
            Self::Portrait
        }
    }

    pub(super) fn from_context(context: &Context) -> Self {
        let window_size = context.viewport_rect().size();
        Self::from_size(window_size.x, window_size.y)
    }
}

/// Whether the window has one of the two phone layouts, in which widgets are touch-sized.
pub(super) fn is_phone_layout(context: &Context) -> bool {
    ScreenLayout::from_context(context) != ScreenLayout::Desktop
}

/// The size of the largest contents with which a dialog fits in the window.
pub(super) fn get_max_dialog_size(context: &Context) -> Vec2 {
    (context.content_rect().size() - DIALOG_MARGIN).max(Vec2::ZERO)
}

/// Whether the latest input was a touch. Before any input, a phone layout implies a touch screen.
pub(super) fn is_touch_in_use(context: &Context) -> bool {
    context.data(|data| data.get_temp(get_input_device_id())).unwrap_or_else(|| is_phone_layout(context))
}

/// Records the device of this frame's input, for [`is_touch_in_use`].
pub(super) fn update_input_device(context: &Context) {
    let mut has_touch_event = false;
    let mut has_mouse_or_key_event = false;
    context.input(|input| {
        for event in &input.events {
            has_touch_event |= matches!(event, Event::Touch { .. });
            has_mouse_or_key_event |= matches!(event, Event::PointerMoved(_) | Event::Key { .. });
        }
    });
    // A touch also emits pointer events, so it takes precedence.
    if has_touch_event || has_mouse_or_key_event {
        context.data_mut(|data| data.insert_temp(get_input_device_id(), has_touch_event));
    }
}

fn get_input_device_id() -> Id {
    Id::new("is touch in use")
}
