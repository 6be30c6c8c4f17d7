//! The native file dialog, which browses the file system.

use std::{path::PathBuf, task::Poll};

use bevy_egui::egui::{Align2, Context, Vec2};
use egui_file_dialog::DialogState;

use super::file_dialog_options::{FileDialogMode, FileDialogOptions};
use crate::{
    gui::screen::{get_max_dialog_size, is_phone_layout},
    scripting::SCRIPT_EXTENSION,
};

const TITLE_BAR_HEIGHT: f32 = 40.0;

/// An open file dialog.
pub(super) struct FileDialog(egui_file_dialog::FileDialog);

impl FileDialog {
    pub(super) fn new(options: FileDialogOptions) -> Self {
        let mut dialog = egui_file_dialog::FileDialog::new()
            .title(&options.title)
            .initial_directory(options.initial_directory)
            .default_file_name("")
            .anchor(Align2::CENTER_CENTER, Vec2::ZERO)
            .default_size([640.0, 380.0]);
        match options.mode {
            FileDialogMode::OpenAnyFile => dialog.pick_file(),
            FileDialogMode::OpenDirectory => dialog.pick_directory(),
            FileDialogMode::OpenScript => {
                dialog = dialog
                    .add_file_filter_extensions("Scripts", vec![SCRIPT_EXTENSION])
                    .default_file_filter("Scripts");
                dialog.pick_file();
            }
            FileDialogMode::Save { default_file_name, .. } => {
                dialog = dialog.default_file_name(&default_file_name);
                dialog.save_file();
            }
        }
        Self(dialog)
    }

    /// Draws the dialog. Once it closes, returns the chosen paths, which are empty if the user cancelled.
    pub(super) fn show(&mut self, context: &Context) -> Poll<Vec<PathBuf>> {
        let Self(dialog) = self;
        if is_phone_layout(context) {
            let config = dialog.config_mut();
            let size = get_max_dialog_size(context) - Vec2::new(0.0, TITLE_BAR_HEIGHT);
            config.min_size = config.min_size.min(size);
            config.max_size = Some(size);
            config.show_left_panel = false;
            config.show_search = false;
        }
        dialog.update(context);
        match dialog.take_picked() {
            Some(path) => Poll::Ready(vec![path]),
            None if matches!(dialog.state(), DialogState::Open) => Poll::Pending,
            None => Poll::Ready(Vec::new()),
        }
    }
}

/// The paths of the files that were dropped on the window in this frame.
pub(super) fn take_dropped_files(context: &Context) -> Vec<PathBuf> {
    context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect())
}
