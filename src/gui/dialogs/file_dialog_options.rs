//! The configuration that the native and the web file dialog share.

use std::path::PathBuf;

/// The configuration of a file dialog.
pub(super) struct FileDialogOptions {
    pub(super) title: String,
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "web storage has no directories"))]
    pub(super) initial_directory: PathBuf,
    pub(super) mode: FileDialogMode,
}

/// Whether a file dialog selects an existing file or names a new one.
pub(super) enum FileDialogMode {
    OpenAnyFile,
    OpenScript,
    #[cfg(not(target_family = "wasm"))]
    OpenDirectory,
    Save {
        default_file_name: String,
        /// The label of the web dialog's confirm button.
        #[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "the native label is fixed"))]
        confirm_label: &'static str,
    },
}
