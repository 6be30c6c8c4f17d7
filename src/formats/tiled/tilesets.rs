//! Extracts the collision flag and the class of each tile from a map's tilesets.

use fnv::{FnvHashMap, FnvHashSet};
use serde_json::Value;

use super::{
    model::{Tileset, format_property_value, iter_properties},
    tmx,
};
use crate::formats::{external_files::ExternalFileReader, name_rules::is_wall_name};

/// The tile metadata of all of a map's tilesets, keyed by GID.
#[derive(Default)]
pub(super) struct TilesetInfo {
    pub(super) colliding_gids: FnvHashSet<u32>,
    pub(super) classes: FnvHashMap<u32, String>,
    /// In file order, which Tiled sorts by GID.
    pub(super) missing_tilesets: Vec<MissingTileset>,
}

/// An external tileset that could not be read or parsed.
pub(super) struct MissingTileset {
    first_gid: u32,
    last_gid: u32,
    pub(super) error_message: String,
}

impl TilesetInfo {
    /// Reads `tilesets`. A missing tileset is only recorded, since the walls may not depend on its tiles.
    pub(super) fn from_tilesets(tilesets: &[Tileset], file_reader: &mut ExternalFileReader) -> Self {
        let mut info = Self::default();
        for (index, entry) in tilesets.iter().enumerate() {
            let first_gid = entry.first_gid;
            if entry.source.is_empty() {
                info.add_tileset(first_gid, entry);
                continue;
            }
            match read_external_tileset(&entry.source, file_reader) {
                Ok(tileset) => info.add_tileset(first_gid, &tileset),
                Err(error_message) => {
                    let last_gid = match tilesets.get(index + 1) {
                        Some(next_entry) => next_entry.first_gid.saturating_sub(1),
                        None => u32::MAX,
                    };
                    info.missing_tilesets.push(MissingTileset { first_gid, last_gid, error_message });
                }
            }
        }
        info
    }

    fn add_tileset(&mut self, first_gid: u32, tileset: &Tileset) {
        for tile in tileset.tiles.as_array().into_iter().flatten() {
            if let Some(local_id) = tile["id"].as_u64() {
                self.add_tile(first_gid.saturating_add(local_id as u32), tile);
            }
        }
        for (local_id, tile) in iter_legacy_entries(&tileset.tiles) {
            self.add_tile(first_gid.saturating_add(local_id), tile);
        }
        for (local_id, properties) in iter_legacy_entries(&tileset.legacy_tile_properties) {
            if find_collision_flag(properties) == Some(true) {
                self.colliding_gids.insert(first_gid.saturating_add(local_id));
            }
        }
    }

    /// A collision property takes precedence over the tile's collision shapes and class.
    fn add_tile(&mut self, gid: u32, tile: &Value) {
        let class = tile["type"].as_str().or(tile["class"].as_str()).unwrap_or_default();
        let has_collision_shape =
            tile["objectgroup"]["objects"].as_array().is_some_and(|shapes| !shapes.is_empty());
        if find_collision_flag(&tile["properties"]).unwrap_or(has_collision_shape || is_wall_name(class)) {
            self.colliding_gids.insert(gid);
        }
        if !class.is_empty() {
            self.classes.insert(gid, class.to_owned());
        }
    }

    /// Returns the missing tileset that contains `gid`, by binary search. GID 0 is in no tileset.
    pub(super) fn find_missing_tileset(&self, gid: u32) -> Option<&MissingTileset> {
        let index = self.missing_tilesets.partition_point(|tileset| tileset.last_gid < gid);
        self.missing_tilesets.get(index).filter(|tileset| gid >= tileset.first_gid.max(1))
    }
}

fn read_external_tileset(path: &str, file_reader: &mut ExternalFileReader) -> Result<Tileset, String> {
    let text = file_reader.read_text(path).map_err(|error| error.to_string())?;
    tmx::parse_json_or_xml(&text, "tileset", tmx::convert_tileset).map_err(|error| format!("{path}, {error}"))
}

/// Iterates over a JSON object that is keyed by local tile id, as written before Tiled 1.2.
fn iter_legacy_entries(entries: &Value) -> impl Iterator<Item = (u32, &Value)> {
    iter_properties(entries).filter_map(|(key, value)| Some((key.parse().ok()?, value)))
}

/// Returns whether the owner of `properties` collides, according to the first boolean property such as
/// `collides` or `walkable`. Returns `None` if there is no such property.
pub(super) fn find_collision_flag(properties: &Value) -> Option<bool> {
    for (name, value) in iter_properties(properties) {
        let Some(flag) = parse_boolean(value) else { continue };
        if is_wall_name(name) {
            return Some(flag);
        }
        if is_walkable_property(name) {
            return Some(!flag);
        }
    }
    None
}

fn parse_boolean(value: &Value) -> Option<bool> {
    match format_property_value(value).to_lowercase().as_str() {
        "true" | "1" | "yes" => Some(true),
        "false" | "0" | "no" => Some(false),
        _ => None,
    }
}

/// Whether `name` is `walkable` or `passable`, in any letter case, with an optional `is` or `is_` prefix.
fn is_walkable_property(name: &str) -> bool {
    matches!(name.to_lowercase().trim_start_matches("is").trim_start_matches('_'), "walkable" | "passable")
}
