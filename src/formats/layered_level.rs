//! The common model of Tiled maps, LDtk levels, images and numeric grids: layers of integer values,
//! of which a selection is wall.

use std::{cmp::Reverse, path::PathBuf};

use fnv::{FnvHashMap, FnvHashSet};

use super::{
    import::{ImportOptions, ImportReport, ReadError, WallChoice, format_list},
    imported_map::ImportedMap,
    level_objects::{LevelObject, import_objects},
    text_rows::build_map,
};
use crate::map::{MAX_BOTS, Size};

/// The maximum number of cells in all layers of a level: eight layers of the largest map.
pub(super) const MAX_TOTAL_CELL_COUNT: usize = 1 << 27;

const MAX_LAYER_COUNT: usize = 1000;

/// The maximum number of values of a named layer in [`ImportReport::choices`].
const MAX_NAMED_LAYER_CHOICES: usize = 12;

/// The maximum number of values of a numeric grid or an image in [`ImportReport::choices`].
const MAX_UNNAMED_LAYER_CHOICES: usize = 24;

/// A grid of values that covers the whole level.
pub(super) struct Layer {
    /// Empty for the single layer of a numeric grid or an image.
    pub(super) name: String,
    /// In row-major order. In a named layer, 0 is an empty cell.
    pub(super) values: Vec<i32>,
    /// The names that the level editor gives to values.
    pub(super) value_names: Vec<(i32, String)>,
}

/// The number of a layer's cells that have one value.
pub(super) struct HistogramBin {
    pub(super) value: i32,
    pub(super) cell_count: usize,
}

impl Layer {
    pub(super) fn new(name: &str, values: Vec<i32>) -> Self {
        Self { name: name.to_owned(), values, value_names: Vec::new() }
    }

    pub(super) fn new_unnamed(values: Vec<i32>) -> Self {
        Self::new("", values)
    }

    fn is_named(&self) -> bool {
        !self.name.is_empty()
    }

    /// Whether every value is 0.
    pub(super) fn is_empty(&self) -> bool {
        self.values.iter().all(|&value| value == 0)
    }

    /// Returns the histogram of the values, by descending cell count and then by ascending value.
    pub(super) fn count_values(&self) -> Vec<HistogramBin> {
        // Counting by runs needs far fewer hash lookups than counting by cells.
        let mut cell_counts = FnvHashMap::<i32, usize>::default();
        for run in self.values.chunk_by(i32::eq) {
            *cell_counts.entry(run[0]).or_default() += run.len();
        }
        let mut histogram: Vec<_> =
            cell_counts.into_iter().map(|(value, cell_count)| HistogramBin { value, cell_count }).collect();
        histogram.sort_unstable_by_key(|bin| (Reverse(bin.cell_count), bin.value));
        histogram
    }

    pub(super) fn find_value_name(&self, value: i32) -> Option<&str> {
        let (_, name) = self.value_names.iter().find(|(named_value, _)| *named_value == value)?;
        Some(name)
    }

    /// Parses `text` as the name of a value, in any letter case, or else as an integer.
    fn parse_value(&self, text: &str) -> Option<i32> {
        match self.value_names.iter().find(|(_, name)| name.eq_ignore_ascii_case(text)) {
            Some(&(value, _)) => Some(value),
            None => text.parse().ok(),
        }
    }

    /// Returns the name with spaces for commas, since commas separate the entries of `--walls`.
    fn sanitize_name(&self) -> String {
        self.name.replace(',', " ").trim().to_owned()
    }
}

/// Selects cells of one layer as walls.
#[derive(Clone, Copy)]
pub(super) struct WallSelector {
    pub(super) layer_index: usize,
    /// The value of the selected cells. `None` selects every non-empty cell.
    value: Option<i32>,
}

impl WallSelector {
    pub(super) fn from_layer(layer_index: usize) -> Self {
        Self { layer_index, value: None }
    }

    pub(super) fn from_value(layer_index: usize, value: i32) -> Self {
        Self { layer_index, value: Some(value) }
    }
}

/// All the walls of a level: the union of `selectors`.
#[derive(Clone, Default)]
pub(super) struct WallSelection {
    pub(super) selectors: Vec<WallSelector>,
    /// Replaces the list of selectors in the import summary.
    pub(super) description: Option<&'static str>,
}

impl From<Vec<WallSelector>> for WallSelection {
    fn from(selectors: Vec<WallSelector>) -> Self {
        Self { selectors, description: None }
    }
}

/// A parsed level, before its walls are selected.
pub(super) struct LayeredLevel {
    format_name: String,
    size: Size,
    layers: Vec<Layer>,
    /// The walls to use without `--walls`, or the reason that they cannot be inferred.
    default_walls: Result<WallSelection, String>,
    /// A sentence for the summary that names a likely alternative to `default_walls`. May be empty.
    pub(super) default_walls_hint: String,
    pub(super) objects: Vec<LevelObject>,
    /// The names of all levels in the file.
    pub(super) level_names: Vec<String>,
    pub(super) external_files: Vec<PathBuf>,
}

impl LayeredLevel {
    /// Creates a level with no objects and no external files.
    pub(super) fn new(
        format_name: String,
        size: Size,
        layers: Vec<Layer>,
        default_walls: Result<WallSelection, String>,
    ) -> Self {
        Self {
            format_name,
            size,
            layers,
            default_walls,
            default_walls_hint: String::new(),
            objects: Vec::new(),
            level_names: Vec::new(),
            external_files: Vec::new(),
        }
    }

    /// Selects the walls, from `options.walls` or by default, and imports the objects.
    ///
    /// Walls that cannot be inferred are not an error here: see [`ImportReport::ambiguity`].
    pub(super) fn into_map(self, options: &ImportOptions) -> Result<(ImportedMap, ImportReport), ReadError> {
        if self.objects.len() > MAX_BOTS {
            let message =
                format!("the level has {} objects, over the limit of {MAX_BOTS}", self.objects.len());
            return Err(ReadError::without_location(message));
        }
        let choices = self.list_wall_choices();
        let uses_default_walls = options.walls.is_none();
        let (walls, mut ambiguity) = match (&options.walls, &self.default_walls) {
            (Some(walls_option), _) => (self.parse_walls_option(walls_option, &choices)?, None),
            (None, Ok(default_walls)) => (default_walls.clone(), None),
            (None, Err(reason)) => (WallSelection::default(), Some(reason.clone())),
        };

        let floor_mask = self.compute_floor_mask(&walls.selectors);
        if uses_default_walls && !floor_mask.contains(&true) && self.layers.iter().any(Layer::is_named) {
            ambiguity = Some("the inferred walls leave no floor cells".to_owned());
        }
        let (imported_map, object_counts) = import_objects(build_map(self.size, floor_mask), &self.objects);

        let mut wall_names: Vec<_> =
            walls.selectors.iter().map(|&selector| self.format_selector(selector)).collect();
        wall_names.dedup();
        let wall_description = match walls.description {
            Some(description) => description.to_owned(),
            None => format_list(wall_names.iter().map(|name| format!("`{name}`"))),
        };
        let mut summary = imported_map.format_summary(&self.format_name, &wall_description);
        if uses_default_walls {
            summary += &self.default_walls_hint;
        }
        summary += &object_counts.format_summary();

        let report = ImportReport {
            summary,
            ambiguity,
            choices,
            walls: wall_names,
            levels: self.level_names,
            external_files: self.external_files,
        };
        Ok((imported_map, report))
    }

    /// Returns, in row-major order, whether each cell is selected by none of `selectors`.
    fn compute_floor_mask(&self, selectors: &[WallSelector]) -> Vec<bool> {
        let mut floor_mask = vec![true; self.size.area()];
        for (layer_index, layer) in self.layers.iter().enumerate() {
            let layer_selectors = selectors.iter().filter(|selector| selector.layer_index == layer_index);
            let wall_values: FnvHashSet<_> = layer_selectors.map(|selector| selector.value).collect();
            if wall_values.is_empty() {
                continue;
            }
            let is_whole_layer_selected = wall_values.contains(&None);
            for (is_floor, &value) in floor_mask.iter_mut().zip(&layer.values) {
                let is_wall =
                    if is_whole_layer_selected { value != 0 } else { wall_values.contains(&Some(value)) };
                *is_floor &= !is_wall;
            }
        }
        floor_mask
    }

    /// Lists the non-empty named layers, followed by the most frequent values of each layer.
    fn list_wall_choices(&self) -> Vec<WallChoice> {
        let create_choice =
            |selector, cell_count| WallChoice { name: self.format_selector(selector), cell_count };
        let mut layer_choices = Vec::new();
        let mut value_choices = Vec::new();
        for (layer_index, layer) in self.layers.iter().enumerate() {
            let mut histogram = layer.count_values();
            if layer.is_named() {
                histogram.retain(|bin| bin.value != 0);
                let filled_cell_count: usize = histogram.iter().map(|bin| bin.cell_count).sum();
                if filled_cell_count > 0 {
                    layer_choices
                        .push(create_choice(WallSelector::from_layer(layer_index), filled_cell_count));
                }

                // A layer that fills over three quarters of the map must contain floor tiles too.
                let is_mostly_filled = 4 * filled_cell_count > 3 * self.size.area();
                let may_mix_walls_and_floor =
                    histogram.len() > 1 && (is_mostly_filled || !layer.value_names.is_empty());
                if !may_mix_walls_and_floor {
                    continue;
                }
                histogram.truncate(MAX_NAMED_LAYER_CHOICES);
            } else {
                histogram.truncate(MAX_UNNAMED_LAYER_CHOICES);
            }
            for bin in histogram {
                value_choices
                    .push(create_choice(WallSelector::from_value(layer_index, bin.value), bin.cell_count));
            }
        }
        layer_choices.append(&mut value_choices);
        layer_choices
    }

    /// Formats `selector` as an entry of `--walls`: `layer`, `value` or `layer:value`.
    fn format_selector(&self, selector: WallSelector) -> String {
        let layer = &self.layers[selector.layer_index];
        let Some(value) = selector.value else { return layer.sanitize_name() };
        let value_name = layer.find_value_name(value).map_or_else(|| value.to_string(), str::to_owned);
        if layer.is_named() { format!("{}:{value_name}", layer.sanitize_name()) } else { value_name }
    }

    /// Parses the comma-separated value of `--walls`. `choices` is listed in the error message.
    fn parse_walls_option(
        &self,
        walls_option: &str,
        choices: &[WallChoice],
    ) -> Result<WallSelection, ReadError> {
        let mut selectors = Vec::new();
        for entry in walls_option.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
            let entry_selectors = self.parse_walls_entry(entry);
            if entry_selectors.is_empty() {
                return Err(ReadError::without_location(format!(
                    "unknown layer or value `{entry:.60}` in --walls; expected one of: {}",
                    format_list(choices)
                )));
            }
            selectors.extend(entry_selectors);
        }
        Ok(selectors.into())
    }

    /// Parses `entry` as a layer name, or else as `layer:value`, or else as a value in any layer.
    ///
    /// An integer that no cell has is valid, so that one `--walls` list can serve several levels.
    fn parse_walls_entry(&self, entry: &str) -> Vec<WallSelector> {
        let matching_layers = self.find_layers(entry);
        if !matching_layers.is_empty() {
            return matching_layers.into_iter().map(WallSelector::from_layer).collect();
        }

        let (layer_indices, value_text) = match entry.rsplit_once(':') {
            Some((layer_name, value_text)) => (self.find_layers(layer_name), value_text.trim()),
            None => ((0..self.layers.len()).collect(), entry),
        };
        let mut selectors = Vec::new();
        for layer_index in layer_indices {
            if let Some(value) = self.layers[layer_index].parse_value(value_text) {
                selectors.push(WallSelector::from_value(layer_index, value));
            }
        }
        selectors
    }

    /// Returns the indices of the layers whose name is `name`, in any letter case.
    fn find_layers(&self, name: &str) -> Vec<usize> {
        let name = name.trim().to_lowercase();
        (0..self.layers.len())
            .filter(|&index| self.layers[index].sanitize_name().to_lowercase() == name)
            .collect()
    }
}

/// Checks `layer_count` layers of `size` against the limits. Call this before decoding any layer.
pub(super) fn check_layer_limits(layer_count: usize, size: Size) -> Result<(), String> {
    if layer_count > MAX_LAYER_COUNT || layer_count * size.area() > MAX_TOTAL_CELL_COUNT {
        return Err(format!(
            "{layer_count} layers of {size} cells exceed the limit of {MAX_LAYER_COUNT} layers or \
             {MAX_TOTAL_CELL_COUNT} cells in total"
        ));
    }
    Ok(())
}
