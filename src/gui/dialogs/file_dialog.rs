//! Opens the file dialog, and turns a chosen or dropped file into an [`Action`].

use std::{
    path::{Path, PathBuf},
    task::Poll,
};

use bevy::prelude::*;
use bevy_egui::EguiContexts;

use super::{
    file_dialog_backend::{FileDialog, take_dropped_files},
    file_dialog_options::{FileDialogMode, FileDialogOptions},
};
use crate::{
    formats::MapFormat,
    gui::{
        render::Inspection,
        state::{Dialog, FileDialogRequest, ViewOptions},
    },
    platform::{self, fs},
    scenario::Origin,
    scripting::{SAMPLES, SCRIPT_EXTENSION, ScriptPath},
    workbench::{Action, Document},
};

/// The extensions of files that a scenario or level may refer to, from most to least likely to be the main file.
const DEPENDENCY_EXTENSIONS: [&str; 7] = ["json", "png", "ldtkl", "tsx", "tsj", "tx", SCRIPT_EXTENSION];

#[derive(Resource, Default)]
pub(super) struct FileDialogState {
    /// The open dialog, with the request that opened it.
    active_dialog: Option<(FileDialogRequest, FileDialog)>,
    /// The directory of the most recently chosen file, in which the next dialog starts.
    last_directory: Option<PathBuf>,
}

pub(super) fn request_save_as_dialog(mut requests: MessageWriter<FileDialogRequest>) {
    requests.write(FileDialogRequest::SaveAs);
}

/// Opens a dialog for the last request of this frame.
pub(super) fn open_requested_dialog(
    mut requests: MessageReader<FileDialogRequest>,
    document: Res<Document>,
    mut state: ResMut<FileDialogState>,
    mut next_dialog: ResMut<NextState<Dialog>>,
) {
    let Some(&request) = requests.read().last() else { return };
    let origin = document.origin();
    let scenario_directory = origin.to_absolute().path().and_then(Path::parent).map(Path::to_owned);
    let initial_directory = state
        .last_directory
        .clone()
        .or(scenario_directory)
        .or_else(|| std::env::current_dir().ok())
        .unwrap_or_default();
    let options = FileDialogOptions {
        title: format_title(request),
        mode: choose_mode(request, origin, &initial_directory),
        initial_directory,
    };
    state.active_dialog = Some((request, FileDialog::new(options)));
    next_dialog.set(Dialog::File);
}

fn format_title(request: FileDialogRequest) -> String {
    match request {
        FileDialogRequest::Open => "Open a scenario or a map".into(),
        FileDialogRequest::SaveAs => "Save the scenario".into(),
        FileDialogRequest::ExportMap(format) => format!("Export: {format}"),
        FileDialogRequest::AssignScript(_) | FileDialogRequest::EditScript => "Open a script".into(),
        FileDialogRequest::NewScript { .. } => "Name your script".into(),
        FileDialogRequest::SaveImage => "Save a picture of the map".into(),
        FileDialogRequest::SaveGif => "Save the round so far as a GIF".into(),
        #[cfg(not(target_family = "wasm"))]
        FileDialogRequest::ChooseMapDirectory => "Choose a directory of maps".into(),
    }
}

/// The dialog mode for `request`. A saved file is named after `origin`, and a new script gets a name that is
/// unused in `directory`.
fn choose_mode(request: FileDialogRequest, origin: &Origin, directory: &Path) -> FileDialogMode {
    // A generated scenario's name has colons, which Windows does not allow in a file name.
    let file_name = origin.short_name().replace(':', "-");
    let create_save_mode = |extension: &str| FileDialogMode::Save {
        default_file_name: Path::new(&file_name).with_extension(extension).display().to_string(),
        confirm_label: "Download",
    };
    match request {
        FileDialogRequest::Open => FileDialogMode::OpenAnyFile,
        FileDialogRequest::AssignScript(_) | FileDialogRequest::EditScript => FileDialogMode::OpenScript,
        #[cfg(not(target_family = "wasm"))]
        FileDialogRequest::ChooseMapDirectory => FileDialogMode::OpenDirectory,
        FileDialogRequest::SaveAs => create_save_mode("toml"),
        FileDialogRequest::SaveImage => create_save_mode("png"),
        FileDialogRequest::SaveGif => create_save_mode("gif"),
        FileDialogRequest::ExportMap(MapFormat::Text) => create_save_mode("txt"),
        FileDialogRequest::ExportMap(_) => create_save_mode("map"),
        FileDialogRequest::NewScript { .. } => {
            let unused_name = fs::find_available_path("my_bot.rhai".as_ref(), |name| {
                !platform::exists(&directory.join(name))
            });
            FileDialogMode::Save {
                default_file_name: unused_name.display().to_string(),
                confirm_label: "Create",
            }
        }
    }
}

/// Draws the open dialog, and sends the action for its request once it closes.
pub(super) fn show_file_dialog(
    mut contexts: EguiContexts,
    mut state: ResMut<FileDialogState>,
    mut next_dialog: ResMut<NextState<Dialog>>,
    inspection: Res<Inspection>,
    mut view_options: ResMut<ViewOptions>,
    mut actions: MessageWriter<Action>,
) -> Result {
    let Some((request, dialog)) = &mut state.active_dialog else { return Ok(()) };
    let request = *request;
    let Poll::Ready(chosen_paths) = dialog.show(contexts.ctx_mut()?) else { return Ok(()) };
    state.active_dialog = None;
    next_dialog.set(Dialog::None);

    let Some(path) = select_main_file(chosen_paths) else {
        actions.write(Action::Cancel);
        return Ok(());
    };
    if let Some(directory) = path.parent() {
        state.last_directory = Some(directory.to_owned());
    }
    let action = match request {
        FileDialogRequest::Open => {
            open_file(path, &mut next_dialog, &mut actions);
            return Ok(());
        }
        #[cfg(not(target_family = "wasm"))]
        FileDialogRequest::ChooseMapDirectory => {
            view_options.map_directory = Some(path);
            return Ok(());
        }
        FileDialogRequest::SaveAs => Action::SaveAs(path),
        FileDialogRequest::ExportMap(format) => Action::ExportMap(path, format),
        FileDialogRequest::SaveImage => Action::SavePng(path, inspection.compute_overlay_layer()),
        FileDialogRequest::SaveGif => Action::SaveGif(path),
        FileDialogRequest::AssignScript(team) => Action::UseScript(team, path),
        FileDialogRequest::EditScript => {
            view_options.new_script_team = None;
            Action::EditScript(Some(path))
        }
        FileDialogRequest::NewScript { team, sample_index } => {
            view_options.new_script_team = None;
            let source = SAMPLES[sample_index].source;
            Action::CreateScript(team, path, source.to_owned())
        }
    };
    actions.write(action);
    Ok(())
}

pub(super) fn open_dropped_file(
    mut contexts: EguiContexts,
    mut next_dialog: ResMut<NextState<Dialog>>,
    mut actions: MessageWriter<Action>,
) -> Result {
    if let Some(path) = select_main_file(take_dropped_files(contexts.ctx_mut()?)) {
        open_file(path, &mut next_dialog, &mut actions);
    }
    Ok(())
}

/// Of `paths` that were chosen or dropped together, the file that most likely refers to the others.
fn select_main_file(paths: Vec<PathBuf>) -> Option<PathBuf> {
    // `None` is the minimum, so a file with any other extension comes first.
    paths.into_iter().min_by_key(|path| {
        let extension = path.extension()?;
        DEPENDENCY_EXTENSIONS.iter().position(|candidate| extension.eq_ignore_ascii_case(candidate))
    })
}

/// Opens the scenario or map at `path`. For a script, opens the dialog that asks for its team.
fn open_file(path: PathBuf, next_dialog: &mut NextState<Dialog>, actions: &mut MessageWriter<Action>) {
    if ScriptPath::new(&path).is_some() {
        next_dialog.set(Dialog::ScriptTeam(path));
    } else if platform::IS_BROWSER {
        actions.write(Action::OpenUpload(path));
    } else {
        actions.write(Action::Open(path, default()));
    }
}
