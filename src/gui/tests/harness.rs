//! Runs the window's real plugin in a Bevy app without a renderer, with `egui_kittest` as the egui backend.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use bevy::{
    camera::{CameraPlugin, CameraUpdateSystems},
    input::InputPlugin,
    mesh::MeshPlugin,
    prelude::*,
    render::{camera::camera_system, texture::ManualTextureViews},
    time::{TimePlugin, TimeUpdateStrategy},
    window::WindowResolution,
    winit::WinitSettings,
};
use bevy_egui::{
    EguiClipboard, EguiContext, EguiGlobalSettings, EguiPostUpdateSet, EguiPrimaryContextPass,
    EguiUserTextures, PrimaryEguiContext,
    egui::{self, Key, Modifiers, accesskit::Role},
};
use egui_kittest::{
    Harness, Node,
    kittest::{NodeT, Queryable, by},
};

use crate::{
    gui::{plugin::plugin, state::ViewOptions},
    map::{Cell, Team},
    scenario::{LoadedScenario, MatchOptions, Origin, Scenario},
    sim::{MatchStatus, Registry, Simulation},
    workbench::{self, Action, Document},
};

/// An open room with one bot of each team.
pub(super) const ROOM_MAP: &str = ".......\n.A...D.\n.......";
pub(super) const ATTACKER_CELL: Cell = Cell::new(1, 1);
pub(super) const DEFENDER_CELL: Cell = Cell::new(5, 1);

/// The window is high enough that no tab has to scroll.
const DEFAULT_WINDOW_SIZE: UVec2 = UVec2::new(1280, 1000);

/// The frames that an input needs to reach the workbench, and for the result to be laid out and drawn.
const FRAMES_PER_INPUT: usize = 4;

const WAIT_TIMEOUT: Duration = Duration::from_secs(120);

/// The window under test. Its time advances only in [`Self::advance_time`] and [`Self::wait_until`].
pub(super) struct TestWindow {
    pub(super) harness: Harness<'static, App>,
}

impl TestWindow {
    /// Opens `scenario` with playback paused at tick 0.
    pub(super) fn new(scenario: Scenario) -> Self {
        Self::with_size(scenario, DEFAULT_WINDOW_SIZE)
    }

    /// Opens the text grid `map`, with the named strategies.
    pub(super) fn from_map(map: &str, attacker_strategy: &str, defender_strategy: &str) -> Self {
        let mut scenario = Scenario::parse(map).unwrap();
        scenario.teams[Team::Attacker].strategy = attacker_strategy.into();
        scenario.teams[Team::Defender].strategy = defender_strategy.into();
        Self::new(scenario)
    }

    /// Opens [`ROOM_MAP`] with a chasing attacker and a stationary defender.
    pub(super) fn with_room() -> Self {
        Self::from_map(ROOM_MAP, "chaser", "null")
    }

    pub(super) fn with_size(scenario: Scenario, window_size: UVec2) -> Self {
        let harness = Harness::builder()
            .with_size(egui::vec2(window_size.x as f32, window_size.y as f32))
            .with_step_dt(1.0 / 60.0)
            .build_ui_state(update_app, create_app(scenario, window_size));
        let mut window = Self { harness };
        window.process_input();
        window
    }

    pub(super) fn world(&self) -> &World {
        self.harness.state().world()
    }

    pub(super) fn scenario(&self) -> &Scenario {
        self.world().resource::<Document>().scenario()
    }

    pub(super) fn tick(&self) -> u64 {
        self.world().resource::<MatchStatus>().tick
    }

    /// The name of the strategy that controls the first bot of `team` in the running match.
    pub(super) fn find_running_strategy(&self, team: Team) -> String {
        let kind = self.world().roster().team(team)[0].kind;
        self.world().resource::<Registry>()[kind].name.clone()
    }

    /// Sends `action` directly to the workbench, to set up a test.
    pub(super) fn send_action(&mut self, action: Action) {
        self.harness.state_mut().world_mut().write_message(action);
        self.process_input();
    }

    /// Runs `tick_count` ticks, or until the match ends.
    pub(super) fn run_ticks(&mut self, tick_count: u64) {
        let target_tick = self.tick() + tick_count;
        self.send_action(Action::Step(tick_count));
        self.wait_until(|window| window.tick() == target_tick || window.world().outcome().is_some());
    }

    /// Clicks the only button, checkbox, link or menu item with `label`.
    #[track_caller]
    pub(super) fn click(&mut self, label: &str) {
        self.find_control(label).click();
        self.process_input();
    }

    /// Clicks the only widget whose label contains `text`.
    #[track_caller]
    pub(super) fn click_text(&mut self, text: &str) {
        self.harness.get_by_label_contains(text).click();
        self.process_input();
    }

    /// Opens the only combo box that shows `selected_text`, and clicks its item with `item_label`.
    #[track_caller]
    pub(super) fn select_menu_item(&mut self, selected_text: &str, item_label: &str) {
        self.harness.get(by().role(Role::ComboBox).value(selected_text)).click();
        self.process_input();
        self.click(item_label);
    }

    /// Clicks the centre of `cell` on the map.
    pub(super) fn click_cell(&mut self, cell: Cell) {
        let world = self.harness.state_mut().world_mut();
        let (camera, transform) = world.query::<(&Camera, &GlobalTransform)>().single(world).unwrap();
        // A cell is one world unit, and the world's y axis points up.
        let world_position = Vec3::new(cell.x as f32 + 0.5, -(cell.y as f32 + 0.5), 0.0);
        let screen_position = camera.world_to_viewport(transform, world_position).unwrap();
        let pointer = egui::pos2(screen_position.x, screen_position.y);
        self.harness.hover_at(pointer);
        self.harness.drag_at(pointer);
        self.harness.drop_at(pointer);
        self.process_input();
    }

    /// Gives the keyboard focus to the first widget with `role` to the right of the label `row_label`.
    #[track_caller]
    pub(super) fn focus_row_input(&mut self, row_label: &str, role: Role) {
        let label_rect = self.harness.get_by_role_and_label(Role::Label, row_label).rect();
        let is_in_row = |input: &Node| {
            input.rect().y_range().contains(label_rect.center().y)
                && input.rect().left() >= label_rect.right()
        };
        self.harness.get_all_by_role(role).find(is_in_row).expect("the row has no such input").focus();
        self.process_input();
    }

    /// Gives the keyboard focus to the only widget with `role`.
    #[track_caller]
    pub(super) fn focus_input(&mut self, role: Role) {
        self.harness.get_by_role(role).focus();
        self.process_input();
    }

    /// Types `text` into the focused widget.
    pub(super) fn type_text(&mut self, text: &str) {
        self.harness.event(egui::Event::Text(text.to_owned()));
        self.process_input();
    }

    /// Replaces the text of the focused widget with `text`.
    pub(super) fn replace_text(&mut self, text: &str) {
        self.press_shortcut(Modifiers::COMMAND, Key::A);
        self.type_text(text);
    }

    pub(super) fn press_key(&mut self, key: Key) {
        self.press_shortcut(Modifiers::NONE, key);
    }

    pub(super) fn press_shortcut(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.process_input();
    }

    /// Drops the files at `paths` on the window.
    pub(super) fn drop_files(&mut self, paths: &[&Path]) {
        for path in paths {
            self.harness.input_mut().dropped_files.push(Arc::new(DroppedFile(path.to_path_buf())));
        }
        self.process_input();
    }

    /// Advances the app's clocks by `duration`, in frames of 100 ms.
    pub(super) fn advance_time(&mut self, duration: Duration) {
        const FRAME_TIME: Duration = Duration::from_millis(100);
        for _ in 0..duration.as_millis().div_ceil(FRAME_TIME.as_millis()) {
            self.harness.state_mut().insert_resource(TimeUpdateStrategy::ManualDuration(FRAME_TIME));
            self.harness.step();
        }
        self.harness.state_mut().insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        self.process_input();
    }

    /// Runs frames until `condition` holds, for a result that a background task computes.
    #[track_caller]
    pub(super) fn wait_until(&mut self, condition: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + WAIT_TIMEOUT;
        while !condition(self) {
            assert!(Instant::now() < deadline, "timed out, showing {:?}", self.collect_visible_texts());
            self.advance_time(Duration::from_millis(100));
        }
        self.process_input();
    }

    pub(super) fn has_control(&self, label: &str) -> bool {
        self.harness.query_all_by_label(label).any(|node| is_control(&node))
    }

    #[track_caller]
    pub(super) fn is_control_enabled(&self, label: &str) -> bool {
        !self.find_control(label).accesskit_node().is_disabled()
    }

    /// Whether any drawn text contains `text`. This includes text that is not a widget, such as the legend.
    pub(super) fn has_text(&self, text: &str) -> bool {
        self.collect_visible_texts().iter().any(|visible_text| visible_text.contains(text))
    }

    #[track_caller]
    pub(super) fn assert_text(&self, text: &str) {
        assert!(self.has_text(text), "expected `{text}` in {:?}", self.collect_visible_texts());
    }

    #[track_caller]
    pub(super) fn assert_no_text(&self, text: &str) {
        assert!(!self.has_text(text), "unexpected `{text}` in {:?}", self.collect_visible_texts());
    }

    #[track_caller]
    pub(super) fn find_control<'a>(&'a self, label: &'a str) -> Node<'a> {
        let controls: Vec<_> = self.harness.query_all_by_label(label).filter(is_control).collect();
        let [control] = controls[..] else {
            panic!(
                "{} controls are labelled `{label}` in {:?}",
                controls.len(),
                self.collect_visible_texts()
            );
        };
        control
    }

    fn collect_visible_texts(&self) -> Vec<&str> {
        let mut texts = Vec::new();
        for clipped_shape in &self.harness.output().shapes {
            collect_texts(&clipped_shape.shape, &mut texts);
        }
        texts
    }

    pub(super) fn process_input(&mut self) {
        self.harness.run_steps(FRAMES_PER_INPUT);
    }
}

fn is_control(node: &Node) -> bool {
    matches!(node.accesskit_node().role(), Role::Button | Role::CheckBox | Role::Link)
}

fn collect_texts<'a>(shape: &'a egui::Shape, texts: &mut Vec<&'a str>) {
    match shape {
        egui::Shape::Text(text_shape) => texts.push(text_shape.galley.text()),
        egui::Shape::Vec(children) => {
            for child in children {
                collect_texts(child, texts);
            }
        }
        _ => {}
    }
}

fn create_app(scenario: Scenario, window_size: UVec2) -> App {
    let mut app = App::new();
    let loaded = LoadedScenario { scenario, origin: Origin::Named("test".into()), import: None };
    workbench::add_to_app(&mut app, loaded, &MatchOptions::default(), Registry::builtin()).unwrap();
    add_headless_backend(&mut app, window_size);
    app.add_plugins(plugin).init_resource::<ViewOptions>();
    app.world_mut().write_message_batch([Action::SetAutoNextRound(false), Action::SetPaused(true)]);
    app
}

/// Adds what the window's plugin needs of Bevy and `bevy_egui`, without a display or a renderer.
fn add_headless_backend(app: &mut App, window_size: UVec2) {
    let window = Window { resolution: WindowResolution::new(window_size.x, window_size.y), ..default() };
    app.add_plugins((
        (TaskPoolPlugin::default(), TimePlugin, TransformPlugin, InputPlugin),
        WindowPlugin { primary_window: Some(window), ..default() },
        (AssetPlugin::default(), ImagePlugin::default(), MeshPlugin, CameraPlugin),
    ))
    .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO))
    .init_asset::<Shader>()
    .init_resource::<ManualTextureViews>()
    .init_resource::<WinitSettings>()
    .init_resource::<EguiGlobalSettings>()
    .init_resource::<EguiUserTextures>()
    .init_resource::<EguiClipboard>()
    .add_systems(
        PostUpdate,
        (camera_system.in_set(CameraUpdateSystems), run_egui_pass.in_set(EguiPostUpdateSet::EndPass)),
    );
    app.world_mut().spawn((EguiContext::default(), PrimaryEguiContext));
}

fn run_egui_pass(world: &mut World) {
    world.run_schedule(EguiPrimaryContextPass);
}

/// Runs one frame of `app`, whose systems draw into the egui context of `ui`.
fn update_app(ui: &mut egui::Ui, app: &mut App) {
    let world = app.world_mut();
    let mut egui_context = world.query::<&mut EguiContext>().single_mut(world).unwrap();
    *egui_context.get_mut() = ui.ctx().clone();
    app.update();
}

#[derive(Debug)]
struct DroppedFile(PathBuf);

impl egui::DroppedFile for DroppedFile {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}
