//! The panels around the map: the side panel with its four tabs, the script editor and the playback bar.
//!
//! `layout.rs` places them in the window, with `portrait_layout.rs` on an upright phone.

mod analysis;
mod bot_settings;
mod compare;
mod edit_tab;
mod evaluation_graph;
mod inspect_tab;
mod layout;
mod match_tab;
mod overlay_selector;
mod playback_bar;
mod plots;
mod portrait_layout;
mod script;
mod side_panel;
mod sweep;
mod touch_scroll;
mod widgets;

pub(super) use layout::show_panels;
