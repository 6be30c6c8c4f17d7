//! Toasts at the bottom of the map: the workbench's latest information message and its latest error.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, vec2},
};

use crate::{
    gui::{
        markup::{show_message, show_scrolling_error},
        screen::get_max_dialog_size,
        state::MapArea,
        theme,
    },
    workbench::{ClearErrors, Notification},
};

/// An information toast is visible for `BASE_DURATION`, plus `DURATION_PER_BYTE` for each byte of its text.
const BASE_DURATION: Duration = Duration::from_millis(2500);
const DURATION_PER_BYTE: Duration = Duration::from_millis(40);

/// The visible toasts.
#[derive(Resource, Default)]
pub(in crate::gui) struct Toasts {
    info: Option<InfoToast>,
    /// An error is visible until the user dismisses it, or until [`ClearErrors`].
    error: Option<Notification>,
}

struct InfoToast {
    text: String,
    /// The elapsed real time at which the toast is removed.
    expires_at: Duration,
}

impl Toasts {
    /// Whether a visible toast has a timeout.
    pub(in crate::gui) fn has_expiring_toast(&self) -> bool {
        self.info.is_some()
    }
}

/// Replaces the toasts with this frame's notifications, and removes an expired toast.
pub(super) fn receive_notifications(
    time: Res<Time<Real>>,
    mut notifications: MessageReader<Notification>,
    mut clear_requests: MessageReader<ClearErrors>,
    mut toasts: ResMut<Toasts>,
) {
    // This comes first, so that an error about the new scenario stays.
    if clear_requests.read().count() > 0 {
        toasts.error.take_if(|error| !error.is_persistent);
    }
    let mut info_lines = Vec::new();
    for notification in notifications.read() {
        if notification.is_error {
            toasts.error = Some(notification.clone());
        } else {
            info_lines.push(notification.text.as_str());
        }
    }
    if !info_lines.is_empty() {
        let text = info_lines.join("\n");
        let expires_at = time.elapsed() + BASE_DURATION + DURATION_PER_BYTE * text.len() as u32;
        toasts.info = Some(InfoToast { text, expires_at });
    }
    toasts.info.take_if(|toast| time.elapsed() >= toast.expires_at);
}

pub(super) fn show_toasts(
    mut contexts: EguiContexts,
    map_area: Res<MapArea>,
    mut toasts: ResMut<Toasts>,
) -> Result {
    if toasts.info.is_none() && toasts.error.is_none() {
        return Ok(());
    }
    let area = egui::Area::new("toasts".into())
        .order(egui::Order::Foreground)
        .pivot(Align2::CENTER_BOTTOM)
        .fixed_pos(map_area.center_bottom() - vec2(0.0, 36.0));
    let context = contexts.ctx_mut()?;
    let max_size = get_max_dialog_size(context);
    // A toast without an OK button passes touches and clicks to the map.
    area.interactable(toasts.error.is_some()).show(context, |ui| {
        egui::Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| {
            ui.set_max_width((map_area.width() - 48.0).clamp(260.0, 560.0).min(max_size.x));
            if let Some(info) = &toasts.info {
                show_message(ui, &info.text, theme::TEXT);
            }
            if let Some(error) = &toasts.error {
                show_scrolling_error(ui, &error.text, max_size.y * 0.4);
                if ui.add(egui::Button::new("OK").min_size(vec2(ui.spacing().interact_size.y, 0.0))).clicked()
                {
                    toasts.error = None;
                }
            }
        });
    });
    Ok(())
}
