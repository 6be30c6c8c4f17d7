//! The open scenario: edits, undo, opening and saving, and crash recovery. Start with `state.rs`.

pub mod autosave;
mod draft;
pub mod edit;
pub mod file_actions;
pub mod file_watcher;
pub mod import;
pub mod prompt;
pub mod reload;
pub mod removed_items;
mod source;
pub mod state;
pub mod undo;
pub mod upload;
