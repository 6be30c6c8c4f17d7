//! Whether the text in the script editor would survive a restart, and the message that says so.

use crate::platform::IS_BROWSER;

/// The relation between the editor's text and the script's file or browser storage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SaveStatus {
    Saved,
    /// The text has changed, and its autosave is not yet due.
    Pending,
    /// The file has been deleted, so the editor has the only copy.
    Deleted,
    /// Another program or tab has changed the file too.
    Conflict,
    /// The browser denies the site any storage, so the text is only in memory.
    StorageBlocked,
    /// The browser's quota is exhausted, so the text is only in memory.
    StorageFull,
    /// Writing the file failed with this error message.
    Failed(String),
}

impl SaveStatus {
    pub(super) fn format_message(&self, script_name: &str) -> String {
        let cause = match self {
            Self::Saved => return format_saved_message(script_name),
            Self::Pending => return "Typing…".to_owned(),
            Self::Deleted => &format!("{script_name} has been deleted, and this is the only copy."),
            Self::Conflict => &format_conflict(script_name),
            Self::StorageBlocked => "This browser stores nothing for this site.",
            Self::StorageFull => "The browser's storage is full. Delete another script to make room.",
            Self::Failed(error) => error,
        };
        format!("Not saved. {cause}")
    }
}

pub(super) fn format_conflict(script_name: &str) -> String {
    let writer = if IS_BROWSER { "tab" } else { "program" };
    format!("Another {writer} has also changed {script_name}.")
}

#[cfg(not(target_family = "wasm"))]
fn format_saved_message(script_name: &str) -> String {
    format!("Saved to {script_name}.")
}

#[cfg(target_family = "wasm")]
fn format_saved_message(_script_name: &str) -> String {
    let guarantee = if crate::platform::page::is_storage_persistent() {
        "It has granted persistent storage."
    } else {
        "It has not granted persistent storage and may delete scripts, so download a copy."
    };
    format!("Saved in this browser. {guarantee}")
}
