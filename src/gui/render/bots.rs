//! Batches all visible bots into one mesh, with one triangle per bot, for `assets/art/sprites.wesl`.

use bevy::{
    asset::uuid_handle,
    prelude::*,
    render::render_resource::{AsBindGroup, ShaderType},
    shader::ShaderRef,
    sprite_render::{AlphaMode2d, Material2d, Material2dPlugin},
    window::PrimaryWindow,
};
use strum::VariantArray;

use super::{
    inspector::Inspection,
    interpolation::Interpolation,
    mesh_layer::{build_triangle_mesh, spawn_mesh_layer},
};
use crate::{
    export::{
        frame::{Appearances, compute_min_bot_radius},
        palette,
    },
    gui::state::MapArea,
    map::{Direction, Team},
    sim::{ActiveStrategies, BotId, Colour, LastStep, Position},
};

const SHADER: Handle<Shader> = uuid_handle!("b3a7e9c4-51d2-4f86-8a0b-7d64c2e5f921");

/// If more bots than this are visible, each is under a pixel wide, and only a uniform sample is drawn.
const MAX_DRAWN_BOT_COUNT: usize = 200_000;

/// Bevy does not accept an empty mesh, so the mesh always includes this triangle.
const DEGENERATE_TRIANGLE: [[f32; 3]; 3] = [[0.0; 3]; 3];

/// The shader's colour table holds the outline colour, then the two teams' colours, then each [`Colour`].
const COLOUR_TABLE_SIZE: usize = 12;
const FIRST_TEAM_COLOUR_INDEX: u16 = 1;
const FIRST_CUSTOM_COLOUR_INDEX: u16 = 3;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(Material2dPlugin::<SpriteMaterial>::default());
    let shader = Shader::from_wesl(include_str!("../../../assets/art/sprites.wesl"), "sprites.wesl");
    spawn_mesh_layer::<SpriteMaterial>(app.world_mut(), &SHADER, shader, DEGENERATE_TRIANGLE.into());
}

#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
pub(super) struct SpriteMaterial {
    #[uniform(0)]
    style: SpriteStyle,
}

/// Has the same layout as `SpriteStyle` in the shader.
#[derive(ShaderType, Clone, Default)]
struct SpriteStyle {
    min_radius: f32,
    colours: [Vec4; COLOUR_TABLE_SIZE],
}

impl Material2d for SpriteMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }
}

/// Rebuilds the mesh from the bots that are inside the viewport.
pub(super) fn update_bot_mesh(
    map_area: Res<MapArea>,
    inspection: Res<Inspection>,
    interpolation: Res<Interpolation>,
    strategies: Res<ActiveStrategies>,
    camera: Single<(&Transform, &Projection)>,
    window: Single<&Window, With<PrimaryWindow>>,
    layer: Single<(&Mesh2d, &MeshMaterial2d<SpriteMaterial>)>,
    bots: Query<(&BotId, &Team, &Direction, &Position, &LastStep, Option<&Colour>)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<SpriteMaterial>>,
    mut previous_visible_count: Local<usize>,
) -> Result {
    let (camera_transform, Projection::Orthographic(projection)) = *camera else { return Ok(()) };
    let visible_size = Vec2::new(map_area.width(), map_area.height()) * projection.scale;
    let visible_rect = Rect::from_center_size(camera_transform.translation.xy(), visible_size).inflate(1.0);
    // The stride is a power of two, so that a bit mask can replace a division per bot.
    let sample_stride = previous_visible_count.div_ceil(MAX_DRAWN_BOT_COUNT).next_power_of_two();

    let appearances = Appearances::new(&strategies);
    let mut attacker_vertices = Vec::new();
    let mut defender_vertices = Vec::with_capacity(3 * (*previous_visible_count / sample_stride + 2));
    let mut visible_count = 0;
    for (&id, &team, &heading, position, last_step, colour_component) in &bots {
        let centre = interpolation.interpolate_position(position, last_step);
        if !visible_rect.contains(centre) {
            continue;
        }
        visible_count += 1;
        if id.index() & (sample_stride - 1) != 0 {
            continue;
        }
        let custom_colour = appearances.find_custom_colour(id, colour_component.copied());
        let attributes = pack_attributes(team, heading, custom_colour, inspection.is_hidden(id, team));
        let triangle = [0.0, 1.0, 2.0].map(|vertex_index| [centre.x, centre.y, attributes + vertex_index]);
        match team {
            Team::Attacker => attacker_vertices.extend(triangle),
            Team::Defender => defender_vertices.extend(triangle),
        }
    }
    *previous_visible_count = visible_count;

    // Attackers are drawn last, on top, because in large matches they are the minority.
    let mut vertices = defender_vertices;
    vertices.extend(attacker_vertices.into_iter().chain(DEGENERATE_TRIANGLE));
    let (mesh_handle, material_handle) = *layer;
    meshes.insert(mesh_handle, build_triangle_mesh(vertices))?;

    let min_radius = compute_min_bot_radius(visible_count) * window.scale_factor();
    let style = SpriteStyle { min_radius, colours: build_colour_table() };
    materials.insert(material_handle, SpriteMaterial { style })?;
    Ok(())
}

/// Packs a bot's attributes into the bit fields that the shader reads from a vertex's z coordinate. The lowest
/// two bits are left for the index of the vertex.
#[inline]
fn pack_attributes(team: Team, heading: Direction, custom_colour: Option<Colour>, is_dimmed: bool) -> f32 {
    let colour_index = match custom_colour {
        Some(colour) => FIRST_CUSTOM_COLOUR_INDEX + colour as u16,
        None => FIRST_TEAM_COLOUR_INDEX + team as u16,
    };
    f32::from(
        (colour_index << 6) | (u16::from(is_dimmed) << 5) | ((team as u16) << 4) | ((heading as u16) << 2),
    )
}

/// Returns the shader's colour table, in linear RGB.
fn build_colour_table() -> [Vec4; COLOUR_TABLE_SIZE] {
    let custom_colours = Colour::VARIANTS.iter().copied().map(palette::to_rgb);
    let colours = [palette::BACKGROUND].into_iter().chain(palette::TEAM_COLOURS).chain(custom_colours);
    let mut table = [Vec4::ZERO; COLOUR_TABLE_SIZE];
    for (entry, [red, green, blue]) in table.iter_mut().zip(colours) {
        *entry = Color::srgb_u8(red, green, blue).to_linear().to_vec4();
    }
    table
}
