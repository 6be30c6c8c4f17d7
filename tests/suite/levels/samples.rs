//! Builders of small Tiled and LDtk files that have the irregularities of real files.

use std::io::Write;

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{
    Compression,
    write::{GzEncoder, ZlibEncoder},
};
use ruzstd::encoding::CompressionLevel;
use serde_json::{Value, json};

/// The walls of every sample, as a text grid.
pub const EXPECTED_WALLS: &str = "####\n#..#\n#...\n";

/// [`EXPECTED_WALLS`] as Tiled GIDs. The fourth GID has a flip flag.
pub const WALL_GIDS: [u32; 12] = [2, 2, 2, 0x8000_0002, 2, 0, 0, 2, 3, 0, 0, 0];

/// [`EXPECTED_WALLS`] as LDtk IntGrid values, where 1 is `stone` and 2 is `ladder`.
pub const INT_GRID_VALUES: [u8; 12] = [1, 1, 1, 1, 1, 0, 2, 1, 1, 0, 2, 0];

/// A player, a guard, the guard's route, a coin, an exit inside a wall, and an object with no role.
const OBJECT_LAYER: &str = "<objectgroup name='Things'>
<object id='1' name='Player' x='24' y='24'><point/></object>
<object id='2' type='GuardSpawn' gid='9' x='48' y='48' width='16' height='16'>\
<properties><property name='path' type='object' value='7'/></properties></object>
<object id='7' x='24' y='40'><polyline points='0,0 16,0 16,-16'/></object>
<object id='3' name='coin_02' x='32' y='16' width='16' height='16'/>
<object id='4' class='Exit' x='0' y='32' width='16' height='16'/>
<object id='5' name='lamp' x='40' y='40'/>
</objectgroup>";

/// Marks GID 2 as colliding by a property, and GID 3 by a collision shape.
const COLLIDING_TILESET: &str = "<tileset firstgid='1'>\
<tile id='1'><properties><property name='collides' type='bool' value='true'/></properties></tile>\
<tile id='2'><objectgroup><object id='1' width='16' height='16'/></objectgroup></tile></tileset>";

/// [`EXPECTED_WALLS`] as a rectangle, a polygon, and a rectangle that contains no cell centre.
const COLLISION_SHAPE_LAYER: &str = "<objectgroup name='Collision'><object x='0' y='0' width='64' height='16'/>\
<object x='0' y='0'><polygon points='0,0 16,0 16,48 0,48'/></object>\
<object x='62' y='16' width='2' height='16'/></objectgroup>";

/// Returns [`WALL_GIDS`] with the floor tile, GID 1, in each empty cell.
pub fn create_filled_gids() -> [u32; 12] {
    WALL_GIDS.map(|gid| gid.max(1))
}

fn format_csv(gids: impl IntoIterator<Item = u32>) -> String {
    gids.into_iter().map(|gid| gid.to_string()).collect::<Vec<_>>().join(",")
}

/// Formats a 4×3 XML map whose root element contains `children`.
pub fn format_tmx_map(children: &str) -> String {
    format!(
        "<?xml version='1.0'?>\n\
         <map orientation='orthogonal' width='4' height='3' tilewidth='16' tileheight='16'>\n{children}</map>\n"
    )
}

pub fn format_csv_layer(name: &str, gids: impl IntoIterator<Item = u32>) -> String {
    let csv = format_csv(gids);
    format!("<layer name='{name}' width='4' height='3'>\n<data encoding='csv'>\n{csv}\n</data>\n</layer>\n")
}

/// Formats a wall layer in base64. An empty `compression` leaves the data uncompressed.
pub fn format_base64_layer(compression: &str, gids: &[u32]) -> String {
    let bytes: Vec<_> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let mut compressed_bytes = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(&mut compressed_bytes, Compression::fast()).write_all(&bytes).unwrap(),
        "gzip" => GzEncoder::new(&mut compressed_bytes, Compression::fast()).write_all(&bytes).unwrap(),
        "zstd" => {
            ruzstd::encoding::compress(bytes.as_slice(), &mut compressed_bytes, CompressionLevel::Fastest)
        }
        _ => compressed_bytes = bytes,
    }
    let base64 = STANDARD.encode(compressed_bytes);
    format!(
        "<layer name='Collisions'><data encoding='base64' compression='{compression}'>\n {base64}\n</data></layer>"
    )
}

/// Formats a wall layer in the oldest encoding, which has a `<tile>` element for each cell.
fn format_tile_element_layer() -> String {
    let format_tile = |gid: u32| if gid == 0 { "<tile/>".to_owned() } else { format!("<tile gid='{gid}'/>") };
    format!("<layer name='walls'><data>{}</data></layer>", WALL_GIDS.map(format_tile).concat())
}

/// Formats an infinite map's wall layer, whose chunk has an empty first column.
fn format_chunk_layer() -> String {
    let csv = format_csv(WALL_GIDS.chunks(4).flat_map(|row| [&[0], row].concat()));
    format!(
        "<layer name='walls'><data encoding='csv'><chunk x='-16' y='-3' width='5' height='3'>{csv}</chunk></data></layer>"
    )
}

/// Formats a 4×3 JSON map.
fn format_tmj_map(layers: Value, tilesets: Value) -> String {
    let map = json!({
        "orientation": "orthogonal",
        "width": 4,
        "height": 3,
        "tilewidth": 16,
        "tileheight": 16,
        "layers": layers,
        "tilesets": tilesets,
    });
    serde_json::to_string_pretty(&map).unwrap()
}

/// Creates an entity that fills the cell (`x`, `y`), with its pivot at the bottom centre and one field.
fn create_ldtk_entity(name: &str, [x, y]: [i32; 2], field_value: Value) -> Value {
    json!({
        "__identifier": name,
        "__pivot": [0.5, 1],
        "px": [8 * x + 4, 8 * y + 8],
        "width": 8,
        "height": 8,
        "fieldInstances": [{"__value": field_value}],
    })
}

fn create_ldtk_layer(name: &str, layer_type: &str, values: &[u8], entities: &[Value]) -> Value {
    json!({
        "__identifier": name,
        "__type": layer_type,
        "__cWid": 4,
        "__gridSize": 8,
        "intGridCsv": values,
        "gridTiles": [],
        "entityInstances": entities,
    })
}

/// Creates a 4×3 level with a player, an enemy with a route, and the IntGrid layer `Collisions`.
pub fn create_ldtk_level(name: &str, values: [u8; 12]) -> Value {
    let entities = [
        create_ldtk_entity("PlayerStart", [1, 1], json!(3)),
        create_ldtk_entity("Enemy", [3, 2], json!([{"cx": 1, "cy": 2}])),
    ];
    let layers = [
        create_ldtk_layer("Entities", "Entities", &[], &entities),
        create_ldtk_layer("Collisions", "IntGrid", &values, &[]),
    ];
    json!({"identifier": name, "pxWid": 32, "pxHei": 24, "layerInstances": layers})
}

pub fn format_ldtk_project(levels: &[Value]) -> String {
    let values = json!([{"value": 1, "identifier": "stone"}, {"value": 2, "identifier": "ladder"}]);
    let project = json!({
        "__header__": {},
        "defs": {"layers": [{"identifier": "Collisions", "intGridValues": values}]},
        "levels": levels,
    });
    serde_json::to_string_pretty(&project).unwrap()
}

/// Creates a Tiled map with ground, wall and decoration layers, and [`OBJECT_LAYER`].
pub fn create_tmx_sample_with_objects() -> String {
    let tile_layers = [
        format_csv_layer("Ground", [1; 12]),
        format_csv_layer("Walls", WALL_GIDS),
        format_csv_layer("Wall decor", [1; 12]),
    ];
    format_tmx_map(&(tile_layers.concat() + OBJECT_LAYER))
}

/// Creates an LDtk project whose first level has [`INT_GRID_VALUES`].
pub fn create_ldtk_sample() -> String {
    format_ldtk_project(&[create_ldtk_level("One", INT_GRID_VALUES), create_ldtk_level("Two", [0; 12])])
}

/// Creates levels that each define [`EXPECTED_WALLS`] differently, and need no external file.
pub fn create_level_samples() -> Vec<String> {
    let nested_layer = format_csv_layer("a", WALL_GIDS);
    let legacy_tileset =
        json!({"firstgid": 1, "tileproperties": {"1": {"solid": "true"}, "2": {"walkable": false}}});
    let mut samples = vec![
        create_tmx_sample_with_objects(),
        format_tmx_map(&format!(
            "<tileset firstgid='1' source='missing.tsx'/><group name='solid'><group name='x'>{nested_layer}</group></group>"
        )),
        format_tmx_map(
            &(COLLIDING_TILESET.to_owned() + format_csv_layer("Tile Layer 1", create_filled_gids()).as_str()),
        ),
        format_tmx_map(&(format_csv_layer("Ground", [1; 12]) + COLLISION_SHAPE_LAYER)),
        format_tmx_map(&format_tile_element_layer()),
        format_tmx_map(&format_chunk_layer()),
        format_tmj_map(
            json!([{"name": "g", "layers": [{"name": "Obstacles", "data": WALL_GIDS}]}]),
            json!([]),
        ),
        format_tmj_map(json!([{"name": "World", "data": create_filled_gids()}]), json!([legacy_tileset])),
        create_ldtk_sample(),
    ];
    for compression in ["", "zlib", "gzip", "zstd"] {
        samples.push(format_tmx_map(&format_base64_layer(compression, &WALL_GIDS)));
    }
    samples
}
