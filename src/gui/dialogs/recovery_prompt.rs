//! A non-modal prompt to restore the unsaved changes of an earlier run from its autosave file.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, Ui, vec2},
};

use crate::{
    gui::{state::MapArea, theme},
    platform,
    workbench::{Action, Recovery},
};

pub(super) fn show_recovery_prompt(
    mut contexts: EguiContexts,
    recovery: Res<Recovery>,
    map_area: Res<MapArea>,
    mut actions: MessageWriter<Action>,
) -> Result {
    let Some(autosave) = recovery.offer() else { return Ok(()) };
    let age = format_age(platform::now().duration_since(autosave.saved_at).unwrap_or_default());
    let area = egui::Area::new("recovery".into())
        .order(egui::Order::Foreground)
        .pivot(Align2::RIGHT_TOP)
        .fixed_pos(map_area.right_top() + vec2(-10.0, 8.0));
    area.show(contexts.ctx_mut()?, |ui| {
        egui::Frame::popup(ui.style()).stroke((1.0, theme::ACCENT)).inner_margin(10).show(ui, |ui| {
            ui.set_width(270.0);
            ui.label(format!("Changes to {} from {age} ago were never saved.", autosave.origin.short_name()));
            ui.horizontal(|ui| show_answer_buttons(ui, &mut actions));
        });
    });
    Ok(())
}

fn show_answer_buttons(ui: &mut Ui, actions: &mut MessageWriter<Action>) {
    if ui.button("Restore").clicked() {
        actions.write(Action::Recover);
    }
    if ui.button("Delete them").clicked() {
        actions.write(Action::DeclineRecovery { should_delete: true });
    }
    if ui.button("Not now").clicked() {
        actions.write(Action::DeclineRecovery { should_delete: false });
    }
}

/// Formats `age` in the largest of days, hours and minutes of which it has at least two.
fn format_age(age: Duration) -> String {
    let minutes = age.as_secs() / 60;
    let hours = minutes / 60;
    let days = hours / 24;
    if days >= 2 {
        format!("{days} days")
    } else if hours >= 2 {
        format!("{hours} hours")
    } else if minutes >= 2 {
        format!("{minutes} minutes")
    } else {
        "a moment".to_owned()
    }
}
