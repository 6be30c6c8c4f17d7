//! Extends [`TestWindow`] with a touch screen, and with checks that its contents fit the screen.
//!
//! A touch is a Bevy `TouchInput` message, which `bevy_egui`'s own system translates to egui events.

use bevy::{input::touch::TouchPhase, prelude::*, window::PrimaryWindow};
use bevy_egui::{
    EguiContext,
    egui::{self, Pos2, Rect, accesskit::Role},
    input::{EguiInputEvent, ModifierKeysState, WindowToEguiContextMap, write_window_touch_messages_system},
};
use egui_kittest::kittest::{NodeT, Queryable, by};

use super::harness::TestWindow;
use crate::{gui::state::MapArea, map::Cell, scenario::Scenario};

/// The number of move events in a drag or a pinch.
const MOVE_EVENT_COUNT: u8 = 5;

/// The roles of the widgets that respond to a tap.
const CONTROL_ROLES: [Role; 5] =
    [Role::Button, Role::CheckBox, Role::ComboBox, Role::Slider, Role::SpinButton];

impl TestWindow {
    /// Opens `scenario`, paused at tick 0, on a touch screen of `screen_size` pixels.
    pub(super) fn with_touch_screen(scenario: Scenario, screen_size: UVec2) -> Self {
        let mut window = Self::with_size(scenario, screen_size);
        window
            .harness
            .ctx
            .all_styles_mut(|style| style.scroll_animation = egui::style::ScrollAnimation::none());
        let app = window.harness.state_mut();
        app.add_message::<EguiInputEvent>().init_resource::<ModifierKeysState>();
        let world = app.world_mut();
        let window_entity = world.query_filtered::<Entity, With<PrimaryWindow>>().single(world).unwrap();
        let context_entity = world.query_filtered::<Entity, With<EguiContext>>().single(world).unwrap();
        let mut context_map = WindowToEguiContextMap::default();
        context_map.window_to_contexts.entry(window_entity).or_default().insert(context_entity);
        world.insert_resource(context_map);
        window
    }

    /// Queues a touch event of the finger `id` for the next frame.
    pub(super) fn queue_touch(&mut self, id: u64, phase: TouchPhase, position: Pos2) {
        let world = self.harness.state_mut().world_mut();
        let window = world.query_filtered::<Entity, With<PrimaryWindow>>().single(world).unwrap();
        let position = Vec2::new(position.x, position.y);
        world.write_message(TouchInput { phase, position, window, force: None, id });
        world.run_system_cached(write_window_touch_messages_system).unwrap();
        let events: Vec<_> = world.resource_mut::<Messages<EguiInputEvent>>().drain().collect();
        self.harness.input_mut().events.extend(events.into_iter().map(|input| input.event));
    }

    /// Moves one finger from the start to the end of each of `paths`, all at once, and lifts the fingers.
    pub(super) fn drag_fingers(&mut self, paths: &[[Pos2; 2]]) {
        for (id, [start, _]) in (0..).zip(paths) {
            self.queue_touch(id, TouchPhase::Started, *start);
            self.harness.step();
        }
        for step in 1..=MOVE_EVENT_COUNT {
            for (id, [start, end]) in (0..).zip(paths) {
                let fraction = f32::from(step) / f32::from(MOVE_EVENT_COUNT);
                self.queue_touch(id, TouchPhase::Moved, start.lerp(*end, fraction));
            }
            self.harness.step();
        }
        for (id, [_, end]) in (0..).zip(paths) {
            self.queue_touch(id, TouchPhase::Ended, *end);
        }
        self.process_input();
    }

    pub(super) fn tap_at(&mut self, position: Pos2) {
        self.queue_touch(0, TouchPhase::Started, position);
        self.harness.step();
        self.queue_touch(0, TouchPhase::Ended, position);
        self.process_input();
    }

    /// Scrolls to the only button or menu item with `label`, and taps it.
    #[track_caller]
    pub(super) fn tap(&mut self, label: &str) {
        self.find_control(label).scroll_to_me();
        self.process_input();
        self.tap_rect(self.find_control(label).rect());
    }

    /// Taps the only combo box that shows `selected_text`.
    #[track_caller]
    pub(super) fn tap_combo_box(&mut self, selected_text: &str) {
        self.tap_rect(self.harness.get(by().role(Role::ComboBox).value(selected_text)).rect());
    }

    #[track_caller]
    fn tap_rect(&mut self, rect: Rect) {
        assert!(self.get_screen_rect().contains_rect(rect), "the control at {rect} is outside the screen");
        self.tap_at(rect.center());
    }

    pub(super) fn get_map_area(&self) -> Rect {
        self.world().resource::<MapArea>().0
    }

    /// The screen position of the centre of `cell`.
    pub(super) fn locate_cell(&self, cell: Cell) -> Pos2 {
        let mut cameras = self.world().try_query::<(&Camera, &GlobalTransform)>().unwrap();
        let (camera, transform) = cameras.single(self.world()).unwrap();
        // A cell is one world unit, and the world's y axis points up.
        let world_position = Vec3::new(cell.x as f32 + 0.5, -(cell.y as f32 + 0.5), 0.0);
        let screen_position = camera.world_to_viewport(transform, world_position).unwrap();
        egui::pos2(screen_position.x, screen_position.y)
    }

    fn get_screen_rect(&self) -> Rect {
        self.harness.ctx.viewport_rect()
    }

    #[track_caller]
    pub(super) fn assert_popups_fit_screen(&self, description: &str) {
        let screen = self.get_screen_rect().expand(0.5);
        for layer in self.harness.ctx.memory(|memory| memory.areas().visible_layer_ids()) {
            if let Some(rect) = self.harness.ctx.memory(|memory| memory.area_rect(layer.id))
                && layer.order != egui::Order::Background
            {
                assert!(screen.contains_rect(rect), "{description}: a popup at {rect} exceeds {screen}");
            }
        }
    }

    /// Asserts that every popup is within the screen, that no text is cut off at either side, and that every
    /// control is within the screen's width and at least `min_control_height` pixels high.
    #[track_caller]
    pub(super) fn assert_fits_screen(&self, description: &str, min_control_height: f32) {
        let screen = self.get_screen_rect().expand(0.5);
        self.assert_popups_fit_screen(description);
        let mut violations = Vec::new();
        for clipped_shape in &self.harness.output().shapes {
            let egui::Shape::Text(text_shape) = &clipped_shape.shape else { continue };
            let rect = text_shape.visual_bounding_rect();
            let bounds = screen.intersect(clipped_shape.clip_rect.expand(1.0));
            if bounds.intersects(rect) && (rect.left() < bounds.left() || rect.right() > bounds.right()) {
                violations.push(format!("{:?} at {rect} exceeds {bounds}", text_shape.galley.text()));
            }
        }
        for role in CONTROL_ROLES {
            for control in self.harness.query_all_by_role(role) {
                let rect = control.rect();
                if rect.left() < screen.left()
                    || rect.right() > screen.right()
                    || rect.height() < min_control_height
                {
                    violations.push(format!("{role:?} {:?} is at {rect}", control.accesskit_node().label()));
                }
            }
        }
        assert!(violations.is_empty(), "{description} on a screen of {screen}: {violations:#?}");
    }
}
