//! The Compare tab, which runs a tournament in the background, and the window with its table of pairings.

mod form;
mod map_form;
mod pairings;
mod result;
mod tab;

pub(super) use form::CompareForm;
pub(super) use pairings::show_pairings_window;
pub(super) use tab::show_compare_tab;
