//! Moves the camera, and converts between map, world and screen coordinates.
//!
//! World coordinates are in cells, with y pointing up. Screen coordinates are egui's, in logical pixels.

use bevy::{
    core_pipeline::tonemapping::Tonemapping,
    ecs::{
        query::QueryData,
        schedule::ScheduleConfigs,
        system::{ScheduleSystem, SystemParam},
    },
    prelude::*,
};
use bevy_egui::egui::{self, Pos2, pos2};

use super::interpolation::{Interpolation, point_to_world};
use crate::{
    gui::{
        screen::ScreenLayout,
        state::{CameraMode, MapArea, Selection},
    },
    map::{CELL, Cell, Point, Size},
    sim::{Bot, BotId, LastStep, Position, Terrain},
    workbench::ScenarioOpened,
};

/// The margin on each side of a fitted map, in pixels. The banner is above the map, and the legend below.
const FIT_MARGIN: Vec2 = Vec2::new(22.0, 40.0);
const PHONE_FIT_MARGIN: Vec2 = Vec2::new(8.0, 34.0);

/// The width of a cell at the maximum zoom, in pixels.
const MAX_CELL_SIZE: f32 = 240.0;

/// When the camera starts to follow a bot, it zooms in until a cell is at least this number of pixels wide.
const MIN_FOLLOW_CELL_SIZE: f32 = 24.0;

/// The pointer's world coordinates are clamped to this magnitude, so that a `Point` cannot overflow.
const MAX_POINTER_COORDINATE: f32 = 20_000.0;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<MoveCamera>()
        .add_systems(Startup, spawn_camera)
        .add_systems(OnEnter(CameraMode::Follow), zoom_in_to_follow);
}

pub(super) fn configure_systems() -> ScheduleConfigs<ScheduleSystem> {
    (
        fit_camera_to_map.run_if(is_map_replaced.or_else(in_state(CameraMode::Fit))),
        apply_camera_moves,
        follow_selected_bot.run_if(in_state(CameraMode::Follow)),
        clamp_camera_to_map,
        centre_camera_in_map_area,
    )
        .chain()
}

/// A camera movement that the pointer or a touch gesture requests.
#[derive(Message, Clone, Copy)]
pub(in crate::gui) enum MoveCamera {
    /// Drags the map by `screen_delta` pixels.
    Pan { screen_delta: egui::Vec2 },
    /// Magnifies the map by `factor`. The world position `anchor` keeps its position on the screen.
    Zoom { factor: f32, anchor: Vec2 },
}

#[derive(QueryData)]
#[query_data(mutable)]
struct CameraRig {
    transform: &'static mut Transform,
    projection: &'static mut Projection,
}

impl CameraRigItem<'_, '_> {
    /// The camera's projection, whose `scale` is in world units per pixel.
    fn orthographic_mut(&mut self) -> &mut OrthographicProjection {
        let Projection::Orthographic(projection) = &mut *self.projection else {
            unreachable!("a 2D camera is orthographic")
        };
        projection
    }
}

fn spawn_camera(mut commands: Commands) {
    // The shaders do their own antialiasing.
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None));
}

fn to_world_size(map_size: Size) -> Vec2 {
    Vec2::new(map_size.width() as f32, map_size.height() as f32)
}

/// Returns the projection scale at which the whole map fits in `map_area`.
fn compute_fit_scale(map_size: Size, map_area: &MapArea, window: &Window) -> f32 {
    let is_desktop = ScreenLayout::from_size(window.width(), window.height()) == ScreenLayout::Desktop;
    let margin = if is_desktop { FIT_MARGIN } else { PHONE_FIT_MARGIN };
    let area_size = Vec2::new(map_area.width(), map_area.height());
    let available_size = (area_size - 2.0 * margin).max(area_size * 0.7);
    (to_world_size(map_size) / available_size).max_element().clamp(2.0 / MAX_CELL_SIZE, 100.0)
}

/// Whether a scenario was opened, or the map was resized, since the previous frame.
fn is_map_replaced(
    mut opened_scenarios: MessageReader<ScenarioOpened>,
    map: Res<Terrain>,
    mut previous_size: Local<Size>,
) -> bool {
    let was_opened = opened_scenarios.read().count() > 0;
    let was_resized = *previous_size != map.size();
    *previous_size = map.size();
    was_opened || was_resized
}

fn fit_camera_to_map(
    mut camera: Single<CameraRig, With<Camera2d>>,
    map: Res<Terrain>,
    map_area: Res<MapArea>,
    window: Single<&Window>,
    mut next_mode: ResMut<NextState<CameraMode>>,
) {
    let map_centre = to_world_size(map.size()) * Vec2::new(0.5, -0.5);
    camera.transform.translation = map_centre.extend(0.0);
    camera.orthographic_mut().scale = compute_fit_scale(map.size(), &map_area, &window);
    next_mode.set_if_different(CameraMode::Fit);
}

fn zoom_in_to_follow(mut camera: Single<CameraRig, With<Camera2d>>) {
    let projection = camera.orthographic_mut();
    projection.scale = projection.scale.min(1.0 / MIN_FOLLOW_CELL_SIZE);
}

fn apply_camera_moves(
    mut camera_moves: MessageReader<MoveCamera>,
    mut camera: Single<CameraRig, With<Camera2d>>,
    map: Res<Terrain>,
    map_area: Res<MapArea>,
    window: Single<&Window>,
) {
    for &camera_move in camera_moves.read() {
        let scale = camera.orthographic_mut().scale;
        match camera_move {
            MoveCamera::Pan { screen_delta } => {
                camera.transform.translation += Vec3::new(-screen_delta.x, screen_delta.y, 0.0) * scale;
            }
            MoveCamera::Zoom { factor, anchor } => {
                let max_scale = 2.0 * compute_fit_scale(map.size(), &map_area, &window);
                let new_scale = (scale / factor).clamp(1.0 / MAX_CELL_SIZE, max_scale);
                camera.transform.translation =
                    anchor.extend(0.0).lerp(camera.transform.translation, new_scale / scale);
                camera.orthographic_mut().scale = new_scale;
            }
        }
    }
}

fn follow_selected_bot(
    mut camera: Single<CameraRig, With<Camera2d>>,
    selection: Res<Selection>,
    interpolation: Res<Interpolation>,
    bots: Query<(&BotId, &Position, &LastStep)>,
) {
    if let Some((_, position, last_step)) = bots.iter().find(|&(&id, ..)| Some(id) == selection.0) {
        camera.transform.translation = interpolation.interpolate_position(position, last_step).extend(0.0);
    }
}

fn clamp_camera_to_map(mut transform: Single<&mut Transform, With<Camera2d>>, map: Res<Terrain>) {
    let map_size = to_world_size(map.size());
    let bottom_left = Vec2::new(0.0, -map_size.y);
    let top_right = Vec2::new(map_size.x, 0.0);
    transform.translation = transform.translation.xy().clamp(bottom_left, top_right).extend(0.0);
}

/// Projects the camera's position to the centre of the area beside the panels, instead of the window's centre.
fn centre_camera_in_map_area(
    mut camera: Single<CameraRig, With<Camera2d>>,
    map_area: Res<MapArea>,
    window: Single<&Window>,
) {
    let normalized_centre =
        Vec2::new(map_area.center().x, map_area.center().y) / window.size().max(Vec2::ONE);
    camera.orthographic_mut().viewport_origin = Vec2::new(normalized_centre.x, 1.0 - normalized_centre.y);
}

/// Converts coordinates through the camera, for drawing with egui and for pointer input.
#[derive(SystemParam)]
pub(in crate::gui) struct MapCamera<'w, 's> {
    camera: Single<'w, 's, (&'static Camera, &'static GlobalTransform)>,
}

impl MapCamera<'_, '_> {
    pub(in crate::gui) fn world_to_screen(&self, world_position: Vec2) -> Pos2 {
        let (camera, transform) = *self.camera;
        let screen_position =
            camera.world_to_viewport(transform, world_position.extend(0.0)).unwrap_or_default();
        pos2(screen_position.x, screen_position.y)
    }

    pub(in crate::gui) fn point_to_screen(&self, point: Point) -> Pos2 {
        self.world_to_screen(point_to_world(point))
    }

    pub(in crate::gui) fn cell_to_screen(&self, cell: Cell) -> egui::Rect {
        egui::Rect::from_center_size(self.point_to_screen(cell.centre()), egui::Vec2::splat(self.cell_size()))
    }

    /// The width of a cell on the screen, in pixels.
    pub(in crate::gui) fn cell_size(&self) -> f32 {
        let (camera, _) = *self.camera;
        camera.clip_from_view().x_axis.x * camera.logical_viewport_size().unwrap_or(Vec2::ONE).x / 2.0
    }

    pub(in crate::gui) fn screen_to_world(&self, screen_position: Pos2) -> Vec2 {
        let (camera, transform) = *self.camera;
        camera
            .viewport_to_world_2d(transform, Vec2::new(screen_position.x, screen_position.y))
            .unwrap_or_default()
            .clamp(Vec2::splat(-MAX_POINTER_COORDINATE), Vec2::splat(MAX_POINTER_COORDINATE))
    }

    pub(in crate::gui) fn screen_to_point(&self, screen_position: Pos2) -> Point {
        let position = self.screen_to_world(screen_position) * CELL as f32;
        Point::new(position.x.floor() as i32, (-position.y).floor() as i32)
    }

    pub(in crate::gui) fn screen_to_cell(&self, screen_position: Pos2) -> Cell {
        self.screen_to_point(screen_position).cell()
    }
}

/// Finds where on the screen a bot is drawn on this frame.
#[derive(SystemParam)]
pub(in crate::gui) struct BotProjector<'w, 's> {
    camera: MapCamera<'w, 's>,
    interpolation: Res<'w, Interpolation>,
    bots: Query<'w, 's, (&'static BotId, &'static Position, &'static LastStep)>,
}

impl BotProjector<'_, '_> {
    /// Returns the interpolated centre of `bot`. The search is linear in the number of bots.
    pub(in crate::gui) fn bot_to_screen(&self, bot: &Bot) -> Pos2 {
        let world_position = match self.bots.iter().find(|&(&id, ..)| id == bot.id) {
            Some((_, position, last_step)) => self.interpolation.interpolate_position(position, last_step),
            None => point_to_world(bot.position),
        };
        self.camera.world_to_screen(world_position)
    }
}
