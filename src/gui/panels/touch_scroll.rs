//! A vertical scroll area that a finger can scroll from any point, including a slider.
//!
//! egui gives a drag to the widget on which it starts, so an attempt to scroll would change that widget's value.

use bevy_egui::egui::{Context, Event, Id, IdSalt, Pos2, ScrollArea, TouchPhase, Ui};

use crate::gui::screen::is_touch_in_use;

/// The purpose of the latest touch, which the direction of its first movement determines.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum TouchIntent {
    /// The touch started in the scroll area at `origin`, and has not moved or ended yet.
    Undecided { origin: Pos2 },
    /// The touch scrolls, so a widget must discard the changes that the touch has made.
    Scroll,
    /// The input is for the widget under it.
    #[default]
    Widget,
}

pub(super) fn get_touch_intent(context: &Context) -> TouchIntent {
    context.data(|data| data.get_temp(get_intent_id())).unwrap_or_default()
}

fn get_intent_id() -> Id {
    Id::new("touch intent")
}

/// Draws `scroll_area` in the available area of `ui`, and gives it every touch that moves vertically.
pub(super) fn show_touch_scroll_area(
    ui: &mut Ui,
    scroll_area: ScrollArea,
    id_salt: Id,
    add_contents: impl FnOnce(&mut Ui),
) {
    let previous_intent = get_touch_intent(ui.ctx());
    let intent =
        if is_touch_in_use(ui.ctx()) { update_intent(ui, previous_intent) } else { TouchIntent::Widget };
    ui.data_mut(|data| data.insert_temp(get_intent_id(), intent));
    if intent == TouchIntent::Scroll && ui.input(|input| input.pointer.primary_down()) {
        // This is the id with which `ScrollArea` senses drags.
        ui.ctx().set_dragged_id(ui.make_persistent_id(IdSalt::new(id_salt)).with("area"));
    }
    scroll_area.id_salt(id_salt).show(ui, add_contents);
}

/// Returns `intent` after this frame's touch events.
fn update_intent(ui: &Ui, mut intent: TouchIntent) -> TouchIntent {
    let tap_tolerance = ui.ctx().options(|options| options.input_options.max_click_dist);
    for event in ui.input(|input| input.events.clone()) {
        let Event::Touch { phase, pos, .. } = event else { continue };
        intent = match (phase, intent) {
            (TouchPhase::Start, _) if is_on_content(ui, pos) => TouchIntent::Undecided { origin: pos },
            (TouchPhase::Move, TouchIntent::Undecided { origin }) if origin.distance(pos) > tap_tolerance => {
                let distance = (pos - origin).abs();
                if distance.y > distance.x { TouchIntent::Scroll } else { TouchIntent::Widget }
            }
            (TouchPhase::Start, _) | (TouchPhase::End, TouchIntent::Undecided { .. }) => TouchIntent::Widget,
            _ => intent,
        };
    }
    intent
}

/// Whether `position` is in the area of `ui`, and not on a popup above it or on the scroll bar at its right edge.
fn is_on_content(ui: &Ui, position: Pos2) -> bool {
    let rect = ui.available_rect_before_wrap();
    rect.with_max_x(rect.right() - ui.spacing().scroll.bar_width).contains(position)
        && ui.ctx().layer_id_at(position).is_none_or(|layer| layer == ui.layer_id())
}
