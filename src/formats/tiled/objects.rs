//! Classifies Tiled objects as walls or level objects, and rasterizes their shapes into layers.

use bevy::math::DVec2;

use super::{
    layers::{LeafLayer, MapBounds},
    model::{GID_MASK, TiledObject, format_property_value, iter_properties},
    shapes::{LayerTransform, Outline, Rasterizer},
    templates::TemplateCache,
    tilesets::{TilesetInfo, find_collision_flag},
};
use crate::formats::{
    external_files::ExternalFileReader,
    import::ReadError,
    layered_level::Layer,
    level_objects::{LevelObject, floor_to_cell, truncate_name},
    name_rules,
};

/// The name by which `--walls` selects the objects, in any layer, that are marked as walls.
const COLLIDING_OBJECTS_LAYER: &str = "colliding objects";

/// The meaning of an object according to its names and properties, ignoring its layer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ObjectKind {
    /// Named as a bot, a goal or a route. Never a wall.
    Gameplay,
    /// Marked as a wall by a property or a name.
    Collider,
    /// A wall in a wall layer. In any other layer, the layer's name may give the object a role.
    Unclassified,
}

/// The objects of all layers of a map.
pub(super) struct ImportedObjects {
    pub(super) level_objects: Vec<LevelObject>,
    /// A synthetic layer that is 1 in each cell that a collider covers.
    pub(super) collider_layer: Layer,
}

/// Imports the objects of `leaves`, and sets the cells that they cover to 1 in the matching `layers`.
///
/// Clears [`LeafLayer::is_wall`] on a layer that has colliders: where some objects are marked as walls,
/// the unmarked objects are not walls.
pub(super) fn apply_objects(
    leaves: &mut [LeafLayer],
    layers: &mut [Layer],
    bounds: MapBounds,
    tile_size: DVec2,
    tileset_info: &TilesetInfo,
    file_reader: &mut ExternalFileReader,
) -> Result<ImportedObjects, ReadError> {
    let mut level_objects = Vec::new();
    let mut collider_layer = Layer::new(COLLIDING_OBJECTS_LAYER, vec![0; bounds.size.area()]);
    let mut template_cache = TemplateCache::default();
    let mut rasterizer = Rasterizer::new(bounds.size);
    let map_pixel_origin = DVec2::new(bounds.origin.x.into(), bounds.origin.y.into()) * tile_size;

    for (leaf, layer) in leaves.iter_mut().zip(layers) {
        let error_line = leaf.source.error_line();
        let create_error = |message| ReadError::new(error_line, message);
        for object in &mut leaf.source.objects {
            template_cache.apply_template(object, file_reader).map_err(create_error)?;
        }
        let kinds: Vec<_> =
            leaf.source.objects.iter().map(|object| classify_object(object, tileset_info)).collect();
        if kinds.contains(&ObjectKind::Collider) {
            leaf.is_wall = false;
        }

        let transform = LayerTransform { pixel_offset: leaf.pixel_offset - map_pixel_origin, tile_size };
        for (object, kind) in leaf.source.objects.iter().zip(kinds) {
            let outline = Outline::from_object(object, transform);
            if kind != ObjectKind::Gameplay {
                let fill_cell = |cell| {
                    layer.values[bounds.to_index(cell)] = 1;
                    if kind == ObjectKind::Collider {
                        collider_layer.values[bounds.to_index(cell)] = 1;
                    }
                };
                rasterizer.rasterize_outline(&outline, fill_cell).map_err(create_error)?;
            }

            let is_wall = match kind {
                ObjectKind::Gameplay => false,
                ObjectKind::Collider => true,
                ObjectKind::Unclassified => leaf.is_wall,
            };
            if !is_wall {
                level_objects.push(create_level_object(object, &outline, &leaf.source.name, tileset_info));
            }
        }
    }
    Ok(ImportedObjects { level_objects, collider_layer })
}

fn classify_object(object: &TiledObject, tileset_info: &TilesetInfo) -> ObjectKind {
    let is_gameplay_name = |name| name_rules::infer_role(name).is_some() || name_rules::is_route_name(name);
    if iter_names(object, tileset_info).any(is_gameplay_name) {
        return ObjectKind::Gameplay;
    }
    let is_collider = find_collision_flag(&object.properties)
        .unwrap_or_else(|| iter_names(object, tileset_info).any(name_rules::is_wall_name));
    if is_collider { ObjectKind::Collider } else { ObjectKind::Unclassified }
}

/// Iterates over the non-empty names of `object` in order of precedence: its name, its class, its
/// tile's class, and its template's file name.
fn iter_names<'a>(object: &'a TiledObject, tileset_info: &'a TilesetInfo) -> impl Iterator<Item = &'a str> {
    let tile_class = tileset_info.classes.get(&(object.gid & GID_MASK)).map_or("", String::as_str);
    let template_file_name = object.template_path.rsplit('/').next().unwrap_or_default();
    [&object.name, &object.type_name, &object.class, tile_class, template_file_name]
        .into_iter()
        .filter(|name| !name.is_empty())
        .map(truncate_name)
}

fn create_level_object(
    object: &TiledObject,
    outline: &Outline,
    layer_name: &str,
    tileset_info: &TilesetInfo,
) -> LevelObject {
    let names = iter_names(object, tileset_info).chain([truncate_name(layer_name)]);
    let waypoints = if object.has_vertices() {
        outline.vertices.iter().copied().map(floor_to_cell).collect()
    } else {
        Vec::new()
    };
    let route_references = iter_properties(&object.properties)
        .filter(|(name, _)| name_rules::is_route_property(name))
        .map(|(_, value)| format_property_value(value))
        .filter(|reference| !reference.is_empty());
    LevelObject {
        names: names.map(str::to_owned).collect(),
        cell: floor_to_cell(outline.compute_position()),
        waypoints,
        ids: vec![object.id.to_string(), object.name.clone()],
        route_references: route_references.collect(),
    }
}
