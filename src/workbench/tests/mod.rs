//! Tests that drive the workbench as the window does: they send actions and run frames.

mod analysis;
#[allow(dead_code, reason = "the integration tests use the remaining helpers")]
#[path = "../../../tests/suite/common.rs"]
mod common;
mod comparison;
mod edit;
mod gif_export;
mod hot_reload;
mod import;
mod large_edits;
mod links;
mod parameters;
mod playback;
mod player;
mod random_edits;
mod recovery;
mod reference_model;
mod reimport;
mod removed_items;
mod save;
mod script_editor;
mod stress;
mod test_app;
mod timeline;
mod upload;
