//! The web file dialog: the browser's file picker to open a file, and a prompt for a name to save one.

use std::{path::PathBuf, task::Poll};

use bevy_egui::egui::{
    self, Context, Key, Ui,
    text::{CCursor, CCursorRange},
};

use super::file_dialog_options::{FileDialogMode, FileDialogOptions};
use crate::{gui::screen::get_max_dialog_size, platform::page, scripting::SCRIPT_EXTENSION};

const MAX_FILE_NAME_CHARS: usize = 60;

/// An open file dialog.
pub(super) enum FileDialog {
    BrowserPicker,
    NamePrompt(FileNamePrompt),
}

impl FileDialog {
    pub(super) fn new(options: FileDialogOptions) -> Self {
        match options.mode {
            FileDialogMode::OpenAnyFile => Self::open_browser_picker(""),
            FileDialogMode::OpenScript => Self::open_browser_picker(&format!(".{SCRIPT_EXTENSION}")),
            FileDialogMode::Save { default_file_name, confirm_label } => {
                Self::NamePrompt(FileNamePrompt::new(options.title, default_file_name, confirm_label))
            }
        }
    }

    /// `accept` is the attribute of that name of an HTML file input. An empty string accepts every file.
    fn open_browser_picker(accept: &str) -> Self {
        page::pick_files(accept);
        Self::BrowserPicker
    }

    /// Draws the dialog. Once it closes, returns the chosen paths, which are empty if the user cancelled.
    pub(super) fn show(&mut self, context: &Context) -> Poll<Vec<PathBuf>> {
        match self {
            Self::BrowserPicker => match page::take_picked_file_names() {
                Some(file_names) => Poll::Ready(to_paths(file_names)),
                None => Poll::Pending,
            },
            Self::NamePrompt(prompt) => prompt.show(context),
        }
    }
}

/// A modal dialog with a text field for a file name.
pub(super) struct FileNamePrompt {
    title: String,
    confirm_label: &'static str,
    file_name: String,
    /// The extension with its dot. It is enforced, since a name with another could overwrite a stored script.
    required_suffix: String,
    is_first_frame: bool,
}

impl FileNamePrompt {
    fn new(title: String, file_name: String, confirm_label: &'static str) -> Self {
        let required_suffix =
            file_name.rfind('.').map_or_default(|dot_index| file_name[dot_index..].to_owned());
        Self { title, confirm_label, file_name, required_suffix, is_first_frame: true }
    }

    fn show(&mut self, context: &Context) -> Poll<Vec<PathBuf>> {
        let mut is_confirmed = false;
        let mut is_cancelled = false;
        let modal = egui::Modal::new("name".into()).show(context, |ui| {
            ui.set_width(get_max_dialog_size(context).x.min(320.0));
            ui.heading(&self.title);
            self.show_name_field(ui);
            ui.horizontal(|ui| {
                is_confirmed = ui.button(self.confirm_label).clicked()
                    || ui.input(|input| input.key_pressed(Key::Enter));
                is_cancelled = ui.button("Cancel").clicked();
            });
        });
        let file_name = self.file_name.trim();
        if is_confirmed && !file_name.is_empty() {
            let stem = file_name.trim_end_matches(&self.required_suffix);
            Poll::Ready(vec![format!("{stem}{}", self.required_suffix).into()])
        } else if is_cancelled || modal.should_close() {
            Poll::Ready(Vec::new())
        } else {
            Poll::Pending
        }
    }

    /// Draws the text field. On the first frame it selects the file stem, so that typing replaces the stem.
    fn show_name_field(&mut self, ui: &mut Ui) {
        let mut output = egui::TextEdit::singleline(&mut self.file_name)
            .char_limit(MAX_FILE_NAME_CHARS)
            .desired_width(f32::INFINITY)
            .show(ui);
        if self.is_first_frame {
            self.is_first_frame = false;
            let stem_length = self.file_name.rsplit_once('.').map_or(0, |(stem, _)| stem.chars().count());
            let stem_range = CCursorRange::two(CCursor::new(0), CCursor::new(stem_length));
            output.state.cursor.set_char_range(Some(stem_range));
            output.state.store(ui.ctx(), output.response.id);
        }
        output.response.request_focus();
        self.file_name.retain(|character| !matches!(character, '/' | '\\'));
    }
}

/// The paths of the files that were dropped on the page since the last call.
pub(super) fn take_dropped_files(_context: &Context) -> Vec<PathBuf> {
    to_paths(page::take_dropped_file_names())
}

fn to_paths(file_names: Vec<String>) -> Vec<PathBuf> {
    file_names.into_iter().map(PathBuf::from).collect()
}
