//! Reads one level of an [LDtk](https://ldtk.io) project.

mod model;

use std::{iter, path::Path};

use bevy::math::DVec2;
use fnv::FnvHashMap;
use serde_json::{Value, value::RawValue};

use self::model::{Definitions, Entity, LayerInstance, LevelEntry, Project};
use super::{
    external_files::ExternalFileReader,
    import::{ReadError, format_list},
    layered_level::{Layer, LayeredLevel, WallSelection, WallSelector, check_layer_limits},
    level_objects::{LevelObject, floor_to_cell, truncate_name},
    name_rules::{is_floor_name, is_wall_name},
};
use crate::{
    map::{Cell, Size},
    platform::pluralize::format_count,
};

/// The grid of the imported map. Each LDtk layer may have a different grid, and is resampled to this.
#[derive(Clone, Copy)]
struct MapGrid {
    size: Size,
    /// The side of a map cell, in pixels.
    cell_size: u32,
}

/// Reads the level named `requested_level`, in any letter case, or the first level if that is `None`.
pub(super) fn read_project(
    text: &str,
    base_directory: &Path,
    requested_level: Option<&str>,
) -> Result<LayeredLevel, ReadError> {
    let project: Project = serde_json::from_str(text)?;
    let level_names: Vec<_> = project.iter_levels().map(|entry| entry.identifier.clone()).collect();
    let is_requested = |entry: &&LevelEntry| {
        requested_level.is_none_or(|name| entry.identifier.eq_ignore_ascii_case(name.trim()))
    };
    let Some(entry) = project.iter_levels().find(is_requested) else {
        return Err(ReadError::without_location(format!(
            "unknown level `{:.60}`; pass --level with one of: {}",
            requested_level.unwrap_or_default(),
            format_list(&level_names)
        )));
    };

    let mut file_reader = ExternalFileReader::new(base_directory);
    let (instances, line_number) = match entry.layer_instances {
        Some(layers_json) => {
            let line_number = find_line_number(text, layers_json);
            (parse_embedded_layers(layers_json, line_number)?, line_number)
        }
        None => (read_external_layers(entry, &mut file_reader)?, 1),
    };

    let mut level = build_level(entry, &instances, &project.definitions)
        .map_err(|message| ReadError::new(line_number, message))?;
    level.level_names = level_names;
    level.external_files = file_reader.into_paths();
    Ok(level)
}

/// Returns the line of `text` on which `fragment`, a slice of `text`, starts.
fn find_line_number(text: &str, fragment: &RawValue) -> usize {
    let offset = text.substr_range(fragment.get()).map_or_default(|range| range.start);
    1 + text[..offset].matches('\n').count()
}

/// Parses layers that start on `first_line_number` of the project file.
fn parse_embedded_layers(
    layers_json: &RawValue,
    first_line_number: usize,
) -> Result<Vec<LayerInstance>, ReadError> {
    serde_json::from_str(layers_json.get()).map_err(|json_error| {
        let error = ReadError::from(json_error);
        ReadError::new(first_line_number + error.line - 1, error.message)
    })
}

/// Reads the layers of `entry` from its `.ldtkl` file.
fn read_external_layers(
    entry: &LevelEntry,
    file_reader: &mut ExternalFileReader,
) -> Result<Vec<LayerInstance>, ReadError> {
    let path = entry.external_path.as_deref().unwrap_or_default();
    let text = file_reader.read_text(path).map_err(|error| ReadError::without_location(error.to_string()))?;
    parse_level_file(&text).map_err(|error| ReadError::without_location(format!("{path}, {error}")))
}

fn parse_level_file(text: &str) -> Result<Vec<LayerInstance>, ReadError> {
    let entry: LevelEntry = serde_json::from_str(text)?;
    match entry.layer_instances {
        Some(layers_json) => Ok(serde_json::from_str(layers_json.get())?),
        None => Ok(Vec::new()),
    }
}

fn build_level(
    entry: &LevelEntry,
    instances: &[LayerInstance],
    definitions: &Definitions,
) -> Result<LayeredLevel, String> {
    let grid = choose_map_grid(entry, instances)?;
    let cell_instances: Vec<_> =
        instances.iter().filter(|instance| instance.is_int_grid() || instance.is_tile_layer()).collect();
    check_layer_limits(cell_instances.len(), grid.size)?;

    let mut layers = Vec::new();
    for instance in &cell_instances {
        check_int_grid_length(instance, entry.pixel_height)?;
        layers.push(Layer {
            name: instance.name.clone(),
            values: resample_values(instance, grid),
            value_names: list_value_names(definitions, &instance.name),
        });
    }
    let default_walls = infer_walls(&layers, &cell_instances);

    let mut level =
        LayeredLevel::new(format!("LDtk level {}", entry.identifier), grid.size, layers, default_walls);
    for instance in instances {
        for entity in &instance.entity_instances {
            level.objects.push(convert_entity(entity, instance, grid));
        }
    }
    Ok(level)
}

/// Uses the grid of the layer that most likely contains the walls. An IntGrid layer takes precedence,
/// then a layer that is named as walls, then the first layer.
fn choose_map_grid(entry: &LevelEntry, instances: &[LayerInstance]) -> Result<MapGrid, String> {
    let wall_instance = instances
        .iter()
        .min_by_key(|instance| (!instance.is_int_grid(), !is_wall_name(&instance.name)))
        .ok_or("the level has no layers")?;
    let cell_size = u32::from(wall_instance.cell_size.get());
    let width = entry.pixel_width.div_ceil(cell_size) as usize;
    let height = entry.pixel_height.div_ceil(cell_size) as usize;
    Ok(MapGrid { size: Size::new(width, height)?, cell_size })
}

/// Checks that an IntGrid layer has a value for each of its cells.
fn check_int_grid_length(instance: &LayerInstance, level_pixel_height: u32) -> Result<(), String> {
    let column_count = instance.column_count;
    let row_count = level_pixel_height.div_ceil(instance.cell_size.get().into()) as usize;
    let value_count = instance.int_grid_csv.len();
    if instance.is_int_grid() && column_count.checked_mul(row_count) != Some(value_count) {
        return Err(format!(
            "layer `{:.60}` has {} in `intGridCsv`; expected {column_count}×{row_count}",
            instance.name,
            format_count(value_count, "value", "values")
        ));
    }
    Ok(())
}

/// Samples `instance` at the centre of each cell of `grid`. A tile's value is its id plus 1.
fn resample_values(instance: &LayerInstance, grid: MapGrid) -> Vec<i32> {
    let layer_cell_size = u32::from(instance.cell_size.get());
    let mut tile_values = FnvHashMap::default();
    for tile in &instance.grid_tiles {
        let layer_cell = tile.pixel_position.map(|pixel| (pixel as u32 / layer_cell_size) as usize);
        tile_values.insert(layer_cell, 1 + i32::from(tile.tile_id));
    }

    let to_layer_coordinate = |map_coordinate: i32, pixel_offset: i16| {
        let centre_pixel =
            i64::from(map_coordinate) * i64::from(grid.cell_size) + i64::from(grid.cell_size / 2);
        let layer_pixel = centre_pixel - i64::from(pixel_offset);
        usize::try_from(layer_pixel.div_euclid(layer_cell_size.into())).ok()
    };
    let sample_value = |cell: Cell| {
        let column = to_layer_coordinate(cell.x, instance.pixel_offset_x)?;
        let row = to_layer_coordinate(cell.y, instance.pixel_offset_y)?;
        if column >= instance.column_count {
            return None;
        }
        let index = row.checked_mul(instance.column_count)? + column;
        instance.int_grid_csv.get(index).or_else(|| tile_values.get(&[column, row])).copied()
    };
    grid.size.cells().map(|cell| sample_value(cell).unwrap_or(0)).collect()
}

fn list_value_names(definitions: &Definitions, layer_name: &str) -> Vec<(i32, String)> {
    let mut value_names = Vec::new();
    for layer_definition in definitions.layers.iter().filter(|definition| definition.identifier == layer_name)
    {
        for (default_value, definition) in (1..).zip(&layer_definition.int_grid_values) {
            if let Some(name) = &definition.identifier {
                value_names.push((definition.value.unwrap_or(default_value), name.clone()));
            }
        }
    }
    value_names
}

/// Selects the walls by the first of these rules that selects anything:
///
/// 1. IntGrid values that are named as walls, or are in a layer named as walls and not named as floor.
/// 2. Layers of any type that are named as walls.
/// 3. The only IntGrid value in the level, unless the value or its layer is named as floor.
///
/// `instances` has the source of each of `layers`.
fn infer_walls(layers: &[Layer], instances: &[&LayerInstance]) -> Result<WallSelection, String> {
    let mut selectors = Vec::new();
    let mut used_values = Vec::new();
    for (layer_index, layer) in layers.iter().enumerate() {
        if instances[layer_index].is_int_grid() {
            let values: Vec<_> =
                layer.count_values().iter().map(|bin| bin.value).filter(|&value| value != 0).collect();
            selectors.extend(select_named_wall_values(layer, layer_index, &values));
            used_values.extend(values.into_iter().map(|value| (layer_index, value)));
        }
    }

    if selectors.is_empty() {
        let wall_layers = (0..layers.len()).filter(|&index| is_wall_name(&layers[index].name));
        selectors.extend(wall_layers.map(WallSelector::from_layer));
    }

    if selectors.is_empty()
        && let [(layer_index, value)] = used_values[..]
        && !is_floor_name(&layers[layer_index].name)
        && !layers[layer_index].find_value_name(value).is_some_and(is_floor_name)
    {
        selectors.push(WallSelector::from_layer(layer_index));
    }

    if selectors.is_empty() {
        return Err("cannot infer the walls: no layer or IntGrid value has a name such as `wall`".to_owned());
    }
    Ok(selectors.into())
}

/// Applies rule 1 of [`infer_walls`] to the `values` that occur in an IntGrid layer.
fn select_named_wall_values(layer: &Layer, layer_index: usize, values: &[i32]) -> Vec<WallSelector> {
    let is_wall_layer = is_wall_name(&layer.name);
    let is_wall_value = |value: i32| {
        let value_name = layer.find_value_name(value).unwrap_or_default();
        is_wall_name(value_name) || (is_wall_layer && !is_floor_name(value_name))
    };
    if is_wall_layer && values.iter().all(|&value| is_wall_value(value)) {
        return vec![WallSelector::from_layer(layer_index)];
    }
    let wall_values = values.iter().filter(|&&value| is_wall_value(value));
    wall_values.map(|&value| WallSelector::from_value(layer_index, value)).collect()
}

/// Converts `entity` to an object at its centre. The entity's first field that has points gives the
/// waypoints, which start at the entity's cell.
fn convert_entity(entity: &Entity, instance: &LayerInstance, grid: MapGrid) -> LevelObject {
    let layer_offset = DVec2::new(instance.pixel_offset_x.into(), instance.pixel_offset_y.into());
    let to_map_cell = |pixel: DVec2| floor_to_cell((pixel + layer_offset) / f64::from(grid.cell_size));

    let pivot_to_centre = (0.5 - DVec2::from(entity.pivot)) * DVec2::new(entity.width, entity.height);
    let cell = to_map_cell(DVec2::from(entity.pixel_position) + pivot_to_centre);

    let mut waypoints = Vec::new();
    if let Some(points) =
        entity.field_instances.iter().map(parse_field_points).find(|points| !points.is_empty())
    {
        waypoints.push(cell);
        for point in points {
            waypoints.push(to_map_cell((point + 0.5) * f64::from(instance.cell_size.get())));
        }
    }

    let names = iter::once(&entity.name).chain(&entity.tags).chain([&instance.name]);
    LevelObject {
        names: names.map(|name| truncate_name(name).to_owned()).collect(),
        cell,
        waypoints,
        ids: Vec::new(),
        route_references: Vec::new(),
    }
}

/// Returns the points of a field of type `Point` or `Array<Point>`, in the cells of the entity's layer.
fn parse_field_points(field: &Value) -> Vec<DVec2> {
    let parse_point = |point: &Value| Some(DVec2::new(point["cx"].as_f64()?, point["cy"].as_f64()?));
    match &field["__value"] {
        Value::Array(elements) => elements.iter().filter_map(parse_point).collect(),
        value => Vec::from_iter(parse_point(value)),
    }
}
