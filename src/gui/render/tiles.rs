//! Uploads the map and the cell overlay as textures for `assets/art/tiles.wesl`.

use std::sync::Arc;

use bevy::{
    asset::{RenderAssetUsages, uuid_handle},
    prelude::*,
    render::render_resource::{AsBindGroup, Extent3d, ShaderType, TextureDimension, TextureFormat},
    shader::ShaderRef,
    sprite_render::{Material2d, Material2dPlugin},
};

use super::{
    cell_overlay::{OverlayLegend, to_row_major_index},
    inspector::Inspection,
    mesh_layer::spawn_mesh_layer,
};
use crate::{
    export::frame::GoalShape,
    gui::{state::ViewOptions, theme},
    map::{Goals, Map, Size},
    sim::{GoalsLeft, Terrain},
};

const SHADER: Handle<Shader> = uuid_handle!("6f0d1c52-8b0e-4a57-9f43-2c1e7a9d4b10");

/// A triangle in clip space that covers the whole window.
const FULLSCREEN_TRIANGLE: [[f32; 3]; 3] = [[-1.0, -1.0, 0.0], [3.0, -1.0, 0.0], [-1.0, 3.0, 0.0]];

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(Material2dPlugin::<TileMaterial>::default());
    let shader = Shader::from_wesl(include_str!("../../../assets/art/tiles.wesl"), "tiles.wesl");
    spawn_mesh_layer::<TileMaterial>(app.world_mut(), &SHADER, shader, FULLSCREEN_TRIANGLE.into());
}

#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
pub(super) struct TileMaterial {
    #[uniform(0)]
    style: TileStyle,
    #[texture(1)]
    tile_texture: Option<Handle<Image>>,
    #[texture(2)]
    overlay_texture: Option<Handle<Image>>,
}

/// Has the same layout as `TileStyle` in the shader.
#[derive(ShaderType, Clone, Default)]
struct TileStyle {
    show_grid: u32,
    /// An [`OverlayStyle`].
    overlay_style: u32,
    background: Vec4,
    floor: Vec4,
    wall: Vec4,
    goals: [Vec4; 2],
    ramp: [Vec4; 5],
}

/// How the shader samples the overlay texture.
enum OverlayStyle {
    Hidden = 0,
    Nearest = 1,
    Interpolated = 2,
}

impl TileStyle {
    fn new(is_grid_visible: bool, legend: Option<&OverlayLegend>) -> Self {
        let overlay_style = match legend {
            None => OverlayStyle::Hidden,
            Some(legend) if legend.is_interpolated => OverlayStyle::Interpolated,
            Some(_) => OverlayStyle::Nearest,
        };
        Self {
            show_grid: is_grid_visible.into(),
            overlay_style: overlay_style as u32,
            background: theme::to_shader_colour(theme::BACKGROUND),
            floor: theme::to_shader_colour(theme::FLOOR),
            wall: theme::to_shader_colour(theme::WALL),
            goals: theme::GOAL_COLOURS.map(theme::to_shader_colour),
            ramp: legend.map_or_default(|legend| legend.ramp.map(theme::to_shader_colour)),
        }
    }
}

impl Material2d for TileMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }
}

/// The map and goals from which the tile texture was built.
pub(super) struct UploadedTiles {
    map: Arc<Map>,
    goals: Goals,
}

/// Updates the uniforms, and uploads each texture whose contents have changed.
pub(super) fn update_tile_material(
    view_options: Res<ViewOptions>,
    map: Res<Terrain>,
    goals: Res<GoalsLeft>,
    mut inspection: ResMut<Inspection>,
    material_handle: Single<&MeshMaterial2d<TileMaterial>>,
    mut materials: ResMut<Assets<TileMaterial>>,
    mut images: ResMut<Assets<Image>>,
    mut uploaded: Local<Option<UploadedTiles>>,
) {
    let Some(mut material) = materials.get_mut(*material_handle) else { return };
    let is_up_to_date =
        uploaded.as_ref().is_some_and(|tiles| Arc::ptr_eq(&tiles.map, &map) && tiles.goals == **goals);
    if !is_up_to_date {
        *uploaded = Some(UploadedTiles { map: Arc::clone(&map), goals: Goals::clone(&goals) });
        material.tile_texture = Some(images.add(build_r8_texture(map.size(), encode_tiles(&map, &goals))));
    }
    if let Some((size, ramp_indices)) = inspection.take_ramp_indices() {
        material.overlay_texture = Some(images.add(build_r8_texture(size, ramp_indices)));
    }
    material.style = TileStyle::new(view_options.is_grid_visible, inspection.legend());
}

/// Returns a code for each cell: 0 for a wall, a [`GoalShape`] for a goal, and a higher value for empty floor.
fn encode_tiles(map: &Map, goals: &GoalsLeft) -> Vec<u8> {
    let mut codes = map.rows().collect::<Vec<_>>().concat();
    for (cell, goal) in goals.iter() {
        codes[to_row_major_index(cell, map.size())] = GoalShape::new(goal, goals) as u8;
    }
    codes
}

/// Builds a single-channel texture with one texel per cell.
fn build_r8_texture(size: Size, texels: Vec<u8>) -> Image {
    let extent =
        Extent3d { width: size.width() as u32, height: size.height() as u32, depth_or_array_layers: 1 };
    Image::new(extent, TextureDimension::D2, texels, TextureFormat::R8Unorm, RenderAssetUsages::RENDER_WORLD)
}
