//! The subset of Tiled's JSON schema that the reader uses. XML files are converted to these types too.

use serde::Deserialize;
use serde_json::{Value, value::RawValue};

/// Clears the top four bits of a global tile id (GID), which are flip and rotation flags.
pub(super) const GID_MASK: u32 = u32::MAX >> 4;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TiledMap {
    pub(super) orientation: String,
    pub(super) width: u32,
    pub(super) height: u32,
    #[serde(rename = "tilewidth")]
    pub(super) tile_width: f64,
    #[serde(rename = "tileheight")]
    pub(super) tile_height: f64,
    pub(super) layers: Vec<TiledLayer>,
    pub(super) tilesets: Vec<Tileset>,
}

/// A tile layer, an object layer or a group.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TiledLayer {
    pub(super) name: String,
    pub(super) class: String,
    pub(super) properties: Value,
    #[serde(rename = "offsetx")]
    pub(super) pixel_offset_x: f64,
    #[serde(rename = "offsety")]
    pub(super) pixel_offset_y: f64,
    pub(super) encoding: String,
    pub(super) compression: String,
    /// The tiles of a finite map's layer.
    pub(super) data: Option<EncodedTiles>,
    /// The tiles of an infinite map's layer.
    pub(super) chunks: Vec<Chunk>,
    pub(super) objects: Vec<TiledObject>,
    /// The children of a group.
    pub(super) layers: Vec<TiledLayer>,
    /// The 1-based line of the layer's XML element. `None` for a JSON map.
    #[serde(skip)]
    pub(super) line_number: Option<usize>,
}

impl TiledLayer {
    /// The line on which errors in the layer are reported.
    pub(super) fn error_line(&self) -> usize {
        self.line_number.unwrap_or(1)
    }
}

/// A rectangle of tiles. The position and the size are in cells.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Chunk {
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) data: EncodedTiles,
}

impl Chunk {
    pub(super) fn tile_count(&self) -> usize {
        (self.width as usize).saturating_mul(self.height as usize)
    }
}

/// The undecoded GIDs of a layer or a chunk: comma-separated integers, or base64.
#[derive(Default, Deserialize)]
#[serde(from = "Box<RawValue>")]
pub(super) struct EncodedTiles(pub(super) String);

/// Takes the contents of a JSON string, or the text between the brackets of a JSON array.
impl From<Box<RawValue>> for EncodedTiles {
    fn from(json: Box<RawValue>) -> Self {
        match serde_json::from_str(json.get()) {
            Ok(text) => Self(text),
            Err(_) => Self(json.get().trim_matches(['[', ']']).to_owned()),
        }
    }
}

/// A shape or a tile in an object layer. The position and the size are in pixels.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct TiledObject {
    pub(super) id: u32,
    pub(super) name: String,
    /// The object's class. Some versions of Tiled store the class in `class` instead.
    #[serde(rename = "type")]
    pub(super) type_name: String,
    pub(super) class: String,
    #[serde(rename = "template")]
    pub(super) template_path: String,
    pub(super) properties: Value,
    /// The GID of a tile object, or 0 for a shape.
    pub(super) gid: u32,
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) width: f64,
    pub(super) height: f64,
    /// Clockwise about (`x`, `y`), in degrees.
    pub(super) rotation: f64,
    #[serde(rename = "ellipse")]
    pub(super) is_ellipse: bool,
    pub(super) polygon: Vec<Vertex>,
    pub(super) polyline: Vec<Vertex>,
}

impl TiledObject {
    /// Whether the object is a polygon or a polyline.
    pub(super) fn has_vertices(&self) -> bool {
        !self.polygon.is_empty() || !self.polyline.is_empty()
    }

    pub(super) fn is_polyline(&self) -> bool {
        !self.polyline.is_empty()
    }

    pub(super) fn is_tile(&self) -> bool {
        self.gid != 0
    }
}

/// A vertex of a polygon or a polyline, in pixels relative to the object's position.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct Vertex {
    pub(super) x: f64,
    pub(super) y: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    /// The GID of the tile whose local id is 0.
    #[serde(rename = "firstgid")]
    pub(super) first_gid: u32,
    /// The path of an external tileset. Empty if the tileset is embedded in the map.
    pub(super) source: String,
    /// An array of tiles or, before Tiled 1.2, an object keyed by local id.
    pub(super) tiles: Value,
    /// Before Tiled 1.2, the properties of each tile, keyed by local id.
    #[serde(rename = "tileproperties")]
    pub(super) legacy_tile_properties: Value,
}

/// Iterates over the names and values in `properties`, which is an array of `{name, value}` objects
/// or, in older files, one object keyed by name.
pub(super) fn iter_properties(properties: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let array_elements = properties.as_array().into_iter().flatten();
    let object_entries = properties.as_object().into_iter().flatten();
    array_elements
        .filter_map(|property| Some((property["name"].as_str()?, &property["value"])))
        .chain(object_entries.map(|(name, value)| (name.as_str(), value)))
}

/// Formats a property's value as text. A string is not quoted.
pub(super) fn format_property_value(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        _ => value.to_string(),
    }
}
