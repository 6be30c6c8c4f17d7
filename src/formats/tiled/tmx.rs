//! Converts Tiled's XML formats to the JSON model: maps (`.tmx`), tilesets (`.tsx`) and templates (`.tx`).

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{
    model::{Chunk, EncodedTiles, TiledLayer, TiledMap, TiledObject, Tileset, Vertex},
    xml::{Element, parse_document},
};
use crate::formats::import::ReadError;

/// Converts a `<map>` element.
pub(super) fn convert_map(element: &Element) -> Result<TiledMap, ReadError> {
    Ok(TiledMap {
        orientation: element.read_string("orientation"),
        width: element.read_number("width")?,
        height: element.read_number("height")?,
        tile_width: element.read_number("tilewidth")?,
        tile_height: element.read_number("tileheight")?,
        layers: convert_child_layers(element)?,
        tilesets: element.find_children("tileset").map(convert_tileset).collect::<Result<_, _>>()?,
    })
}

fn convert_child_layers(parent: &Element) -> Result<Vec<TiledLayer>, ReadError> {
    let is_layer = |child: &&Element| matches!(child.name.as_str(), "layer" | "objectgroup" | "group");
    parent.children.iter().filter(is_layer).map(convert_layer).collect()
}

fn convert_layer(element: &Element) -> Result<TiledLayer, ReadError> {
    let mut layer = TiledLayer {
        name: element.read_string("name"),
        class: element.read_string("class"),
        properties: convert_properties(element),
        pixel_offset_x: element.read_number("offsetx")?,
        pixel_offset_y: element.read_number("offsety")?,
        line_number: Some(element.line_number),
        ..TiledLayer::default()
    };
    if let Some(data) = element.find_children("data").next() {
        layer.encoding = data.read_string("encoding");
        layer.compression = data.read_string("compression");
        if !data.text.trim().is_empty() {
            layer.data = Some(EncodedTiles(data.text.clone()));
        }
        layer.chunks = data.find_children("chunk").map(convert_chunk).collect::<Result<_, _>>()?;
    }
    layer.objects = convert_child_objects(element)?;
    layer.layers = convert_child_layers(element)?;
    Ok(layer)
}

fn convert_chunk(element: &Element) -> Result<Chunk, ReadError> {
    Ok(Chunk {
        x: element.read_number("x")?,
        y: element.read_number("y")?,
        width: element.read_number("width")?,
        height: element.read_number("height")?,
        data: EncodedTiles(element.text.clone()),
    })
}

/// Converts the `<object>` children of an object layer or a template.
pub(super) fn convert_child_objects(parent: &Element) -> Result<Vec<TiledObject>, ReadError> {
    parent.find_children("object").map(convert_object).collect()
}

fn convert_object(element: &Element) -> Result<TiledObject, ReadError> {
    Ok(TiledObject {
        id: element.read_number("id")?,
        name: element.read_string("name"),
        type_name: element.read_string("type"),
        class: element.read_string("class"),
        template_path: element.read_string("template"),
        properties: convert_properties(element),
        gid: element.read_number("gid")?,
        x: element.read_number("x")?,
        y: element.read_number("y")?,
        width: element.read_number("width")?,
        height: element.read_number("height")?,
        rotation: element.read_number("rotation")?,
        is_ellipse: element.find_children("ellipse").next().is_some(),
        polygon: parse_vertices(element, "polygon")?,
        polyline: parse_vertices(element, "polyline")?,
    })
}

/// Parses `points="x,y x,y …"` in each child of `object` that is named `shape_name`.
fn parse_vertices(object: &Element, shape_name: &str) -> Result<Vec<Vertex>, ReadError> {
    let mut vertices = Vec::new();
    for shape in object.find_children(shape_name) {
        for point in shape.find_attribute("points").unwrap_or_default().split_whitespace() {
            let (x, y) = point.split_once(',').unwrap_or((point, ""));
            vertices
                .push(Vertex { x: object.parse_number("points", x)?, y: object.parse_number("points", y)? });
        }
    }
    Ok(vertices)
}

/// Converts a `<tileset>` element, which is either embedded in a map or the root of a file.
pub(super) fn convert_tileset(element: &Element) -> Result<Tileset, ReadError> {
    let tiles = element.find_children("tile").map(convert_tile).collect::<Result<Value, _>>()?;
    Ok(Tileset {
        first_gid: element.read_number("firstgid")?,
        source: element.read_string("source"),
        tiles,
        legacy_tile_properties: Value::Null,
    })
}

fn convert_tile(element: &Element) -> Result<Value, ReadError> {
    // Only the presence of collision shapes is used, so their geometry is not converted.
    let shapes = element.find_children("objectgroup").flat_map(|group| group.find_children("object"));
    let shape_placeholders: Vec<_> = shapes.map(|_| json!({})).collect();
    Ok(json!({
        "id": element.read_number::<u32>("id")?,
        "type": element.find_attribute("type").or(element.find_attribute("class")),
        "properties": convert_properties(element),
        "objectgroup": { "objects": shape_placeholders },
    }))
}

/// Converts the custom properties of `element` to an array of `{name, value}` objects.
fn convert_properties(element: &Element) -> Value {
    element
        .find_children("properties")
        .flat_map(|list| list.find_children("property"))
        .map(|property| json!({ "name": property.find_attribute("name"), "value": property.find_attribute("value") }))
        .collect()
}

/// Parses an external tileset or template, which is either JSON, or XML with the root `root_name`.
pub(super) fn parse_json_or_xml<T: DeserializeOwned>(
    text: &str,
    root_name: &str,
    convert_root: impl Fn(&Element) -> Result<T, ReadError>,
) -> Result<T, ReadError> {
    if text.trim_start().starts_with('<') {
        convert_root(&parse_document(text, root_name)?)
    } else {
        Ok(serde_json::from_str(text)?)
    }
}
