//! A mesh whose custom shader both positions and colours its triangles.

use bevy::{
    asset::RenderAssetUsages, camera::visibility::NoFrustumCulling, mesh::PrimitiveTopology, prelude::*,
    sprite_render::Material2d,
};

/// Registers `shader` under `shader_handle`, and spawns a mesh of `vertices` with the default material `M`.
/// Frustum culling is disabled, because the vertices are inputs of the shader rather than world positions.
pub(super) fn spawn_mesh_layer<M: Material2d + Default>(
    world: &mut World,
    shader_handle: &Handle<Shader>,
    shader: Shader,
    vertices: Vec<[f32; 3]>,
) {
    let mut shaders = world.resource_mut::<Assets<Shader>>();
    shaders.insert(shader_handle, shader).expect("a UUID handle is always valid");
    let mesh = Mesh2d(world.add_asset(build_triangle_mesh(vertices)));
    let material = MeshMaterial2d::<M>(world.add_asset(M::default()));
    world.spawn((mesh, material, NoFrustumCulling));
}

/// Builds a triangle list, with three `vertices` per triangle.
pub(super) fn build_triangle_mesh(vertices: Vec<[f32; 3]>) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vertices)
}
