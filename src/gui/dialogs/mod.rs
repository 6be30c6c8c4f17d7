//! The windows that are drawn over the panels and the map: file dialogs, confirmations, toasts and the help.

mod confirm;
mod file_dialog;
#[cfg_attr(target_family = "wasm", path = "file_dialog_web.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "file_dialog_native.rs")]
mod file_dialog_backend;
mod file_dialog_options;
mod help;
mod import_dialog;
mod recovery_prompt;
mod toasts;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
pub(super) use toasts::Toasts;

use super::state::{Dialog, UiSet, no_dialog_is_open};
use crate::workbench::Prompt;

pub(super) fn plugin(app: &mut App) {
    let dialog_systems = (
        file_dialog::open_dropped_file.run_if(no_dialog_is_open),
        file_dialog::open_requested_dialog,
        file_dialog::show_file_dialog
            .run_if(in_state(Dialog::File))
            .run_if(in_state(Prompt::None).or_else(in_state(Prompt::SavePath))),
        confirm::show_unsaved_changes_dialog.run_if(in_state(Prompt::SaveChanges)),
        confirm::show_file_changed_dialog.run_if(in_state(Prompt::FileChanged)),
        import_dialog::show_import_dialog.run_if(in_state(Prompt::Import)),
        confirm::show_script_team_dialog,
        recovery_prompt::show_recovery_prompt.run_if(no_dialog_is_open),
        help::show_help_window.run_if(help::is_help_open),
        toasts::receive_notifications,
        toasts::show_toasts,
    );
    app.init_resource::<Toasts>()
        .init_resource::<file_dialog::FileDialogState>()
        .add_systems(OnEnter(Prompt::SavePath), file_dialog::request_save_as_dialog)
        .add_systems(EguiPrimaryContextPass, dialog_systems.chain().in_set(UiSet::Dialogs));
}
