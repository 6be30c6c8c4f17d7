//! The window. It has read-only access to the match, and changes it by sending an `Action` to the workbench.
//!
//! `render` draws the map and the bots with shaders. `overlays`, `panels` and `dialogs` draw over them with egui.

mod dialogs;
mod input;
mod markup;
mod overlays;
mod panels;
mod params;
mod platform;
mod plugin;
mod render;
mod screen;
mod state;
#[cfg(test)]
mod tests;
mod theme;
mod viewer;
mod viewport;

pub use viewer::{Viewer, ViewerError};
