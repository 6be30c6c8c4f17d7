//! Recognizes taps, drags, swipes and pinches on the map.
//!
//! The tracker processes each touch event in order, so that a gesture within one slow frame is not lost.

use bevy_egui::egui::{Event, Pos2, Response, TouchId, TouchPhase, Vec2};

use crate::map::Direction;

/// The distance, in pixels, that a finger must travel for a swipe.
const MIN_SWIPE_DISTANCE: f32 = 18.0;

/// The movement of the fingers on the map during one frame.
pub(crate) struct TouchGesture {
    /// A single finger was lifted without having moved.
    pub(crate) is_tap: bool,
    /// Two fingers have been down at once, and they were not all lifted before this frame.
    pub(crate) is_pinch: bool,
    /// The system took over a touch, which will therefore have no release.
    pub(crate) is_cancelled: bool,
    /// The latest new direction in which a single finger moved.
    pub(crate) swipe_direction: Option<Direction>,
    /// The centroid of the fingers before `translation`.
    pub(crate) anchor: Pos2,
    pub(crate) translation: Vec2,
    /// The factor by which the distance between the fingers grew.
    pub(crate) zoom_factor: f32,
}

/// The state of a gesture, from its first touch until all fingers are lifted.
#[derive(Clone, Copy, Default)]
enum GestureState {
    #[default]
    Idle,
    /// One finger is down, within the tolerance of a tap.
    Pressed,
    /// One finger moves. The next swipe is measured from `swipe_origin`.
    Dragging {
        swipe_origin: Pos2,
        previous_direction: Option<Direction>,
    },
    Pinching,
}

#[derive(Default)]
pub(crate) struct TouchTracker {
    /// The id and position of each finger whose touch began on the map.
    fingers: Vec<(TouchId, Pos2)>,
    state: GestureState,
}

impl TouchTracker {
    /// Processes this frame's touch events. Touches that begin outside `viewport` are ignored.
    pub(crate) fn read_gesture(&mut self, viewport: &Response) -> TouchGesture {
        let mut gesture = TouchGesture {
            is_tap: false,
            is_pinch: matches!(self.state, GestureState::Pinching),
            is_cancelled: false,
            swipe_direction: None,
            anchor: Pos2::ZERO,
            translation: Vec2::ZERO,
            zoom_factor: 1.0,
        };
        let tap_tolerance = viewport.ctx.options(|options| options.input_options.max_click_dist);
        for event in viewport.ctx.input(|input| input.events.clone()) {
            let Event::Touch { id, phase, pos, .. } = event else { continue };
            let finger_index = self.fingers.iter().position(|&(finger_id, _)| finger_id == id);
            match (phase, finger_index) {
                (TouchPhase::Start, None) if is_on_viewport(viewport, pos) => {
                    self.add_finger(id, pos, &mut gesture)
                }
                (TouchPhase::Move, Some(index)) => self.move_finger(index, pos, tap_tolerance, &mut gesture),
                (TouchPhase::End | TouchPhase::Cancel, Some(index)) => {
                    self.remove_finger(index, phase, &mut gesture)
                }
                _ => {}
            }
        }
        gesture
    }

    fn add_finger(&mut self, id: TouchId, position: Pos2, gesture: &mut TouchGesture) {
        if self.fingers.is_empty() {
            self.state = GestureState::Pressed;
        } else {
            self.state = GestureState::Pinching;
            gesture.is_pinch = true;
        }
        self.fingers.push((id, position));
    }

    fn remove_finger(&mut self, index: usize, phase: TouchPhase, gesture: &mut TouchGesture) {
        gesture.is_tap |= phase == TouchPhase::End && matches!(self.state, GestureState::Pressed);
        gesture.is_cancelled |= phase == TouchPhase::Cancel;
        self.fingers.remove(index);
        if self.fingers.is_empty() {
            self.state = GestureState::Idle;
        }
    }

    fn move_finger(&mut self, index: usize, position: Pos2, tap_tolerance: f32, gesture: &mut TouchGesture) {
        let (_, previous_position) = self.fingers[index];
        if matches!(self.state, GestureState::Pressed) {
            if previous_position.distance(position) <= tap_tolerance {
                return;
            }
            self.state = GestureState::Dragging { swipe_origin: previous_position, previous_direction: None };
        }

        let (previous_centroid, previous_radius) = self.measure_fingers();
        self.fingers[index].1 = position;
        let (centroid, radius) = self.measure_fingers();
        gesture.translation += centroid - previous_centroid;
        gesture.anchor = centroid - gesture.translation;
        gesture.zoom_factor *= radius / previous_radius;

        if let GestureState::Dragging { swipe_origin, previous_direction } = self.state
            && swipe_origin.distance(position) >= MIN_SWIPE_DISTANCE
        {
            let direction = Some(find_nearest_direction(position - swipe_origin));
            if direction != previous_direction {
                gesture.swipe_direction = direction;
            }
            self.state = GestureState::Dragging { swipe_origin: position, previous_direction: direction };
        }
    }

    /// Returns the centroid of the fingers, and their mean distance from it, which is at least one pixel.
    fn measure_fingers(&self) -> (Pos2, f32) {
        let finger_count = self.fingers.len() as f32;
        let mut centroid = Pos2::ZERO;
        for (_, position) in &self.fingers {
            centroid += position.to_vec2() / finger_count;
        }
        let total_distance: f32 = self.fingers.iter().map(|(_, position)| position.distance(centroid)).sum();
        (centroid, (total_distance / finger_count).max(1.0))
    }
}

/// Whether `position` is on `viewport`, and not on a window above it, while no popup is open.
pub(super) fn is_on_viewport(viewport: &Response, position: Pos2) -> bool {
    viewport.rect.contains(position)
        && viewport.ctx.layer_id_at(position).is_none_or(|layer| layer == viewport.layer_id)
        && !viewport.ctx.any_popup_open()
}

fn find_nearest_direction(screen_delta: Vec2) -> Direction {
    let is_horizontal = screen_delta.x.abs() >= screen_delta.y.abs();
    match is_horizontal {
        true if screen_delta.x < 0.0 => Direction::Left,
        true => Direction::Right,
        false if screen_delta.y < 0.0 => Direction::Up,
        false => Direction::Down,
    }
}
