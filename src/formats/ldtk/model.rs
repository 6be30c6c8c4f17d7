//! The subset of [LDtk's JSON schema](https://ldtk.io/json) that the reader uses.

use std::num::NonZeroU16;

use serde::Deserialize;
use serde_json::{Value, value::RawValue};

#[derive(Deserialize)]
pub(super) struct Project<'a> {
    #[serde(rename = "defs")]
    pub(super) definitions: Definitions,
    #[serde(default, borrow)]
    levels: Vec<LevelEntry<'a>>,
    /// A multi-world project stores its levels here.
    #[serde(default, borrow)]
    worlds: Vec<World<'a>>,
}

impl<'a> Project<'a> {
    /// Iterates over the top-level levels, then over the levels of each world.
    pub(super) fn iter_levels(&self) -> impl Iterator<Item = &LevelEntry<'a>> {
        self.levels.iter().chain(self.worlds.iter().flat_map(|world| &world.levels))
    }
}

#[derive(Deserialize)]
struct World<'a> {
    #[serde(borrow)]
    levels: Vec<LevelEntry<'a>>,
}

#[derive(Deserialize)]
pub(super) struct Definitions {
    pub(super) layers: Vec<LayerDefinition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    pub(super) identifier: String,
    #[serde(default)]
    pub(super) int_grid_values: Vec<ValueDefinition>,
}

#[derive(Deserialize)]
pub(super) struct ValueDefinition {
    /// If absent, the value is the 1-based position of this definition in its list.
    pub(super) value: Option<i32>,
    pub(super) identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LevelEntry<'a> {
    pub(super) identifier: String,
    #[serde(rename = "pxWid")]
    pub(super) pixel_width: u32,
    #[serde(rename = "pxHei")]
    pub(super) pixel_height: u32,
    /// The relative path of the level's `.ldtkl` file, if the project saves levels separately.
    #[serde(rename = "externalRelPath")]
    pub(super) external_path: Option<String>,
    /// Raw JSON, so that only the layers of the selected level are parsed.
    #[serde(borrow)]
    pub(super) layer_instances: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LayerInstance {
    #[serde(rename = "__identifier")]
    pub(super) name: String,
    #[serde(rename = "__type")]
    layer_type: String,
    #[serde(rename = "__cWid")]
    pub(super) column_count: usize,
    /// The side of this layer's cells, in pixels.
    #[serde(rename = "__gridSize")]
    pub(super) cell_size: NonZeroU16,
    #[serde(rename = "__pxTotalOffsetX", default)]
    pub(super) pixel_offset_x: i16,
    #[serde(rename = "__pxTotalOffsetY", default)]
    pub(super) pixel_offset_y: i16,
    /// The values of an IntGrid layer, in row-major order.
    pub(super) int_grid_csv: Vec<i32>,
    pub(super) grid_tiles: Vec<Tile>,
    pub(super) entity_instances: Vec<Entity>,
}

impl LayerInstance {
    pub(super) fn is_int_grid(&self) -> bool {
        self.layer_type == "IntGrid"
    }

    pub(super) fn is_tile_layer(&self) -> bool {
        self.layer_type == "Tiles"
    }
}

#[derive(Deserialize)]
pub(super) struct Tile {
    #[serde(rename = "px")]
    pub(super) pixel_position: [i32; 2],
    #[serde(rename = "t")]
    pub(super) tile_id: u16,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entity {
    #[serde(rename = "__identifier")]
    pub(super) name: String,
    #[serde(rename = "__tags", default)]
    pub(super) tags: Vec<String>,
    /// The point of the entity that is at `pixel_position`, as fractions of `width` and `height`.
    #[serde(rename = "__pivot", default)]
    pub(super) pivot: [f64; 2],
    #[serde(rename = "px")]
    pub(super) pixel_position: [f64; 2],
    #[serde(default)]
    pub(super) width: f64,
    #[serde(default)]
    pub(super) height: f64,
    pub(super) field_instances: Vec<Value>,
}
