//! The workbench's messages to the user.

use bevy::prelude::*;

/// A status message or an error, for the window to display.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
pub struct Notification {
    pub text: String,
    pub is_error: bool,
    /// Whether [`ClearErrors`] leaves the error on the screen.
    pub is_persistent: bool,
}

/// Sent when a scenario has been opened, reloaded or saved, which makes the earlier errors obsolete.
#[derive(Message)]
pub struct ClearErrors;

impl Notification {
    pub fn info(text: impl ToString) -> Self {
        Self { text: text.to_string(), is_error: false, is_persistent: false }
    }

    pub fn error(error: impl ToString) -> Self {
        Self { text: error.to_string(), is_error: true, is_persistent: false }
    }

    /// An error that is not about the open scenario, and so stays until the user dismisses it.
    pub fn persistent_error(error: impl ToString) -> Self {
        Self { is_persistent: true, ..Self::error(error) }
    }
}
