//! Flattens a Tiled map's layer groups, and decodes each layer to a grid of GIDs.

use bevy::math::DVec2;

use super::{
    model::{Chunk, TiledLayer},
    tile_data::decode_chunk,
    tilesets::find_collision_flag,
};
use crate::{
    formats::{
        import::ReadError,
        layered_level::{Layer, MAX_TOTAL_CELL_COUNT, check_layer_limits},
        level_objects::floor_to_cell,
        name_rules::is_wall_name,
    },
    map::{Cell, Size},
};

/// A tile layer or an object layer, with the settings that it inherits from its groups.
pub(super) struct LeafLayer {
    pub(super) source: TiledLayer,
    /// The sum of the offsets of the layer and its groups.
    pub(super) pixel_offset: DVec2,
    /// Whether the name, class or properties of the layer or of a group mark the layer as walls.
    pub(super) is_wall: bool,
}

/// Returns the non-empty layers in `layers` and in their groups, in depth-first order.
pub(super) fn flatten_groups(layers: Vec<TiledLayer>) -> Vec<LeafLayer> {
    let mut leaves = Vec::new();
    collect_leaves(layers, DVec2::ZERO, false, &mut leaves);
    leaves
}

fn collect_leaves(
    layers: Vec<TiledLayer>,
    group_offset: DVec2,
    is_wall_group: bool,
    leaves: &mut Vec<LeafLayer>,
) {
    for mut layer in layers {
        let pixel_offset = group_offset + DVec2::new(layer.pixel_offset_x, layer.pixel_offset_y);
        let is_wall_by_default = is_wall_group || is_wall_name(&layer.name) || is_wall_name(&layer.class);
        let is_wall = find_collision_flag(&layer.properties).unwrap_or(is_wall_by_default);
        collect_leaves(std::mem::take(&mut layer.layers), pixel_offset, is_wall, leaves);

        if layer.name.trim().is_empty() {
            layer.name = "unnamed".to_owned();
        }
        if layer.data.is_some() || !layer.chunks.is_empty() || !layer.objects.is_empty() {
            leaves.push(LeafLayer { source: layer, pixel_offset, is_wall });
        }
    }
}

/// The rectangle of Tiled's cell coordinates that is imported.
#[derive(Clone, Copy)]
pub(super) struct MapBounds {
    /// The Tiled coordinates of the map's cell (0, 0).
    pub(super) origin: Cell,
    pub(super) size: Size,
}

impl MapBounds {
    fn new(origin: Cell, width: usize, height: usize) -> Result<Self, ReadError> {
        Ok(Self { origin, size: Size::new(width, height).map_err(ReadError::without_location)? })
    }

    /// Converts a map cell to its index in [`Layer::values`].
    pub(super) fn to_index(self, cell: Cell) -> usize {
        (cell.y * self.size.width() + cell.x) as usize
    }
}

/// Returns the map's bounds, and a layer of GIDs for each of `leaves`.
///
/// A finite map has `declared_width` and `declared_height`. An infinite map is cropped to its tiles.
pub(super) fn decode_layers(
    leaves: &mut [LeafLayer],
    declared_width: u32,
    declared_height: u32,
    tile_size: DVec2,
) -> Result<(MapBounds, Vec<Layer>), ReadError> {
    let is_infinite = iter_chunks(leaves).next().is_some();
    for leaf in leaves.iter_mut() {
        if let Some(data) = leaf.source.data.take() {
            leaf.source.chunks.push(Chunk {
                x: 0,
                y: 0,
                width: declared_width,
                height: declared_height,
                data,
            });
        }
        apply_layer_offset(leaf, tile_size);
    }

    let mut bounds = if is_infinite {
        compute_chunk_bounds(leaves)?
    } else {
        MapBounds::new(Cell::new(0, 0), declared_width as usize, declared_height as usize)?
    };
    check_declared_sizes(leaves, bounds.size).map_err(ReadError::without_location)?;

    let mut layers =
        leaves.iter().map(|leaf| decode_layer(&leaf.source, bounds)).collect::<Result<Vec<_>, _>>()?;
    if is_infinite {
        bounds = crop_to_tiles(&mut layers, bounds);
    }
    Ok((bounds, layers))
}

fn iter_chunks(leaves: &[LeafLayer]) -> impl Iterator<Item = &Chunk> {
    leaves.iter().flat_map(|leaf| &leaf.source.chunks)
}

/// Moves the chunks of `leaf` by its pixel offset, rounded to the nearest cell.
fn apply_layer_offset(leaf: &mut LeafLayer, tile_size: DVec2) {
    let cell_offset = floor_to_cell(leaf.pixel_offset / tile_size + 0.5);
    for chunk in &mut leaf.source.chunks {
        chunk.x = chunk.x.saturating_add(cell_offset.x);
        chunk.y = chunk.y.saturating_add(cell_offset.y);
    }
}

/// Returns the bounding box of the chunks in `leaves`, which must have at least one chunk.
fn compute_chunk_bounds(leaves: &[LeafLayer]) -> Result<MapBounds, ReadError> {
    let mut origin = Cell::new(i32::MAX, i32::MAX);
    let mut right = i64::MIN;
    let mut bottom = i64::MIN;
    for chunk in iter_chunks(leaves) {
        origin = Cell::new(origin.x.min(chunk.x), origin.y.min(chunk.y));
        right = right.max(i64::from(chunk.x) + i64::from(chunk.width));
        bottom = bottom.max(i64::from(chunk.y) + i64::from(chunk.height));
    }
    // On a 32-bit target, a cast could wrap a huge extent to a valid one.
    let to_extent = |start: i32, end: i64| usize::try_from(end - i64::from(start)).unwrap_or(usize::MAX);
    MapBounds::new(origin, to_extent(origin.x, right), to_extent(origin.y, bottom))
}

/// Checks the sizes that the file declares against the limits, so that an oversized map is never decoded.
fn check_declared_sizes(leaves: &[LeafLayer], map_size: Size) -> Result<(), String> {
    check_layer_limits(leaves.len(), map_size)?;
    let tile_count = iter_chunks(leaves).map(Chunk::tile_count).fold(0, usize::saturating_add);
    if tile_count > MAX_TOTAL_CELL_COUNT {
        return Err(format!(
            "the layers declare {tile_count} tiles, over the limit of {MAX_TOTAL_CELL_COUNT}"
        ));
    }
    Ok(())
}

/// Decodes the chunks of `layer` into one grid. Tiles outside `bounds` are dropped.
fn decode_layer(layer: &TiledLayer, bounds: MapBounds) -> Result<Layer, ReadError> {
    let mut values = vec![0; bounds.size.area()];
    for chunk in &layer.chunks {
        let gids = decode_chunk(chunk, layer).map_err(|message| {
            ReadError::new(layer.error_line(), format!("layer `{:.60}`: {message}", layer.name))
        })?;
        let chunk_origin = Cell::new(chunk.x - bounds.origin.x, chunk.y - bounds.origin.y);
        for (y, row) in (0..).zip(gids.chunks(chunk.width.max(1) as usize)) {
            for (x, &gid) in (0..).zip(row) {
                let cell = chunk_origin.offset(x, y);
                if bounds.size.contains(cell) {
                    values[bounds.to_index(cell)] = gid as i32;
                }
            }
        }
    }
    Ok(Layer::new(&layer.name, values))
}

/// Crops `layers` to the bounding box of their tiles, since Tiled pads chunks with empty cells.
/// Returns the new bounds, or `bounds` if there are no tiles.
fn crop_to_tiles(layers: &mut [Layer], bounds: MapBounds) -> MapBounds {
    let has_tile = |cell: &Cell| layers.iter().any(|layer| layer.values[bounds.to_index(*cell)] != 0);
    let mut tile_cells = bounds.size.cells().filter(has_tile);
    let Some(first_cell) = tile_cells.next() else { return bounds };
    let mut min_cell = first_cell;
    let mut max_cell = first_cell;
    for cell in tile_cells {
        min_cell = Cell::new(min_cell.x.min(cell.x), min_cell.y.min(cell.y));
        max_cell = Cell::new(max_cell.x.max(cell.x), max_cell.y.max(cell.y));
    }

    for layer in layers {
        layer.values = min_cell.rectangle(max_cell).map(|cell| layer.values[bounds.to_index(cell)]).collect();
    }
    let width = (max_cell.x - min_cell.x + 1) as usize;
    let height = (max_cell.y - min_cell.y + 1) as usize;
    MapBounds {
        origin: Cell::new(
            bounds.origin.x.saturating_add(min_cell.x),
            bounds.origin.y.saturating_add(min_cell.y),
        ),
        size: Size::new(width, height).unwrap_or(bounds.size),
    }
}
