//! The Bevy plugins that the window needs. `DefaultPlugins` would add sprites, tilemaps and lights, which
//! would increase the size of the web build.

use bevy::{
    a11y::AccessibilityPlugin,
    camera::CameraPlugin,
    core_pipeline::CorePipelinePlugin,
    diagnostic::FrameCountPlugin,
    input::InputPlugin,
    log::{Level, LogPlugin},
    mesh::MeshPlugin,
    prelude::*,
    render::RenderPlugin,
    sprite_render::{Materials2dPlugin, Mesh2dRenderPlugin},
    time::{TimePlugin, TimeReceiver},
    winit::WinitPlugin,
};
use bevy_egui::EguiPlugin;

use super::backend;

pub(crate) fn plugin(app: &mut App) {
    let window = Window { title: "chaselab".to_owned(), ..backend::create_window() };
    app.add_plugins((
        LogPlugin { level: Level::ERROR, filter: "wgpu_hal=off".to_owned(), ..default() },
        (TaskPoolPlugin::default(), FrameCountPlugin, TimePlugin, TransformPlugin, InputPlugin),
        WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() },
        (AccessibilityPlugin, AssetPlugin::default(), WinitPlugin::default()),
        // Compiling the three pipelines synchronously ensures that the first frame is complete.
        RenderPlugin { synchronous_pipeline_compilation: true, ..default() },
        (ImagePlugin::default(), MeshPlugin, CameraPlugin),
        #[cfg(not(target_family = "wasm"))]
        bevy::render::pipelined_rendering::PipelinedRenderingPlugin,
        (CorePipelinePlugin, Mesh2dRenderPlugin, Materials2dPlugin, EguiPlugin::default()),
    ));
    // `TimeReceiver` timestamps a frame with the time at which the previous frame was rendered. After an idle
    // period that timestamp is stale, so egui would treat the next click as a long press.
    app.world_mut().remove_resource::<TimeReceiver>();
}
