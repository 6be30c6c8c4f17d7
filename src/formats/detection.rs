//! Detects the format of a text map from its contents, and calls that format's reader.

use std::path::Path;

use serde::{Deserialize, de::IgnoredAny};

use super::{
    ascii_grid,
    import::{ImportOptions, ImportReport, ReadError},
    imported_map::ImportedMap,
    layered_level::LayeredLevel,
    ldtk, moving_ai, numeric_grid,
    text_rows::is_csv_padding,
    tiled,
    title::strip_title,
};

/// The prefix and the description of each format that is recognised but not supported.
const UNSUPPORTED_FORMATS: [(&str, &str); 6] = [
    ("[gd_scene", "a Godot scene"),
    ("[gd_resource", "a Godot resource"),
    ("%YAML", "a Unity file or other YAML"),
    ("return {", "a Tiled level exported as Lua; open the .tmx file"),
    ("(function(name,data)", "a Tiled level exported as JavaScript; open the .tmx file"),
    ("image:", "ROS map metadata; open the file named by its `image` key"),
];

/// The top-level keys that identify a JSON format. Their values are not parsed.
#[derive(Deserialize)]
struct FormatProbe {
    #[serde(rename = "__header__", alias = "__header")]
    ldtk_header: Option<IgnoredAny>,
    #[serde(rename = "defs")]
    ldtk_definitions: Option<IgnoredAny>,
    #[serde(rename = "ogmoVersion")]
    ogmo_version: Option<IgnoredAny>,
    #[serde(rename = "tilewidth")]
    tiled_tile_width: Option<IgnoredAny>,
    #[serde(rename = "layers")]
    tiled_layers: Option<IgnoredAny>,
}

/// Whether `text` is XML, JSON, an array literal or a recognised unsupported format.
///
/// These can contain `key = value` lines, and must not be mistaken for a scenario file.
pub(crate) fn is_third_party_format(text: &str) -> bool {
    is_xml(text)
        || is_json_object(text)
        || numeric_grid::extract_array_literal(text.trim_start()).is_some()
        || detect_unsupported_format(text).is_some()
}

/// Reads a map in any text format. Paths in `text` are relative to `base_directory`.
pub(crate) fn read_map(
    text: &str,
    base_directory: &Path,
    options: &ImportOptions,
) -> Result<(ImportedMap, ImportReport), ReadError> {
    if let Some(description) = detect_unsupported_format(text) {
        Err(ReadError::new_unsupported_format(1, description))
    } else if is_xml(text) {
        tiled::read_xml_map(text, base_directory)?.into_map(options)
    } else if is_json_object(text) {
        read_json_level(text, base_directory, options)?.into_map(options)
    } else if let Some(array_literal) = numeric_grid::extract_array_literal(text) {
        numeric_grid::read_array_literal(&array_literal)?.into_map(options)
    } else {
        let (body, title) = strip_title(text);
        let (imported_map, mut report) = read_row_based_map(&body, options)?;
        if let Some(title) = title {
            report.summary += &format!(" `{title:.40}` was taken for a title.");
        }
        Ok((imported_map, report))
    }
}

/// Reads any of the formats that have a line of text for each row of the map.
fn read_row_based_map(text: &str, options: &ImportOptions) -> Result<(ImportedMap, ImportReport), ReadError> {
    let first_line = text.trim_start().lines().next().unwrap_or_default();
    let last_line = text.trim_end_matches(is_csv_padding).lines().next_back().unwrap_or_default();

    if moving_ai::is_header_line(first_line) {
        Ok(ImportedMap::from(moving_ai::read_map(text)?).with_report("Moving AI map", "@ O T W"))
    } else if last_line.contains('%') && !text.contains('#') {
        Ok(ascii_grid::read_pac_man_layout(text)?.with_report("Pac-Man layout", "%"))
    } else if numeric_grid::starts_with_number(last_line) || numeric_grid::starts_with_number(first_line) {
        numeric_grid::read_delimited_grid(text)?.into_map(options)
    } else if ascii_grid::is_search_exercise(text) {
        Ok(ascii_grid::read_search_exercise(text)?.with_report("search exercise, from A to B", "#"))
    } else {
        Ok(ascii_grid::read_text_grid(text)?.with_report("text grid", "#"))
    }
}

fn read_json_level(
    text: &str,
    base_directory: &Path,
    options: &ImportOptions,
) -> Result<LayeredLevel, ReadError> {
    let unsupported_format = match serde_json::from_str(text)? {
        FormatProbe { ogmo_version: Some(_), .. } => "an Ogmo level",
        FormatProbe { ldtk_definitions: Some(_), .. } => {
            return ldtk::read_project(text, base_directory, options.level.as_deref());
        }
        FormatProbe { ldtk_header: Some(_), .. } => "a part of an LDtk project; open the .ldtk file",
        FormatProbe { tiled_tile_width: Some(_), tiled_layers: Some(_), .. } => {
            return tiled::read_json_map(text, base_directory);
        }
        FormatProbe { tiled_tile_width: Some(_), .. } => "a Tiled tileset; open a map that uses the tileset",
        _ => "JSON that is neither a Tiled map nor an LDtk project",
    };
    Err(ReadError::new_unsupported_format(1, unsupported_format))
}

fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

/// Requires a quoted key after the brace, which rules out a C array such as `{0, 1}`.
fn is_json_object(text: &str) -> bool {
    text.trim_start().strip_prefix('{').is_some_and(|members| members.trim_start().starts_with('"'))
}

/// Returns the description from [`UNSUPPORTED_FORMATS`] whose prefix `text` has.
fn detect_unsupported_format(text: &str) -> Option<&'static str> {
    let text = text.trim_start();
    let (_, description) = UNSUPPORTED_FORMATS.into_iter().find(|(prefix, _)| text.starts_with(prefix))?;
    Some(description)
}
