//! Tilesets, templates and LDtk levels that are stored in separate files.

use chaselab::formats::ImportOptions;
use serde_json::json;

use super::{
    helpers::{open_in_directory, open_level, open_with_walls, render_walls, select_level},
    objects::format_map_with_objects,
    samples::{
        EXPECTED_WALLS, INT_GRID_VALUES, WALL_GIDS, create_ldtk_level, format_csv_layer, format_ldtk_project,
        format_tmx_map,
    },
};
use crate::common::{assert_mentions, write_file};

/// Creates a Tiled map whose walls only the tileset `art.tsx` can identify.
fn create_map_with_external_tileset() -> String {
    format_tmx_map(&format!(
        "<tileset firstgid='2' source='art.tsx'/>{}",
        format_csv_layer("World", WALL_GIDS)
    ))
}

/// Creates an LDtk project whose level `Two` is stored in `two.ldtkl`.
fn create_project_with_external_level() -> String {
    let external_level = json!({
        "identifier": "Two",
        "pxWid": 32,
        "pxHei": 24,
        "externalRelPath": "two.ldtkl",
        "layerInstances": null,
    });
    format_ldtk_project(&[create_ldtk_level("One", [0; 12]), external_level])
}

#[test]
fn external_tileset_marks_walls() {
    let directory = tempfile::tempdir().unwrap();
    write_file(
        directory.path(),
        "art.tsx",
        "<tileset><tile id='0' type='Wall'/><tile id='1' class='wall'/></tileset>",
    );
    let result =
        open_in_directory(directory.path(), create_map_with_external_tileset(), &ImportOptions::default());
    assert_eq!(render_walls(result), EXPECTED_WALLS);
}

#[test]
fn missing_tileset_is_an_error_only_without_walls_option() {
    let map = create_map_with_external_tileset();
    assert_mentions(&open_level(&map).unwrap_err(), &["art.tsx", "--walls"]);
    assert_eq!(render_walls(open_with_walls(&map, "World")), EXPECTED_WALLS);
}

#[test]
fn tileset_must_be_a_regular_file() {
    let directory = tempfile::tempdir().unwrap();
    std::fs::create_dir(directory.path().join("art.tsx")).unwrap();
    let result =
        open_in_directory(directory.path(), create_map_with_external_tileset(), &ImportOptions::default());
    assert_mentions(&result.unwrap_err(), &["not a regular file"]);
}

#[test]
fn external_ldtk_level_is_read_from_its_file() {
    let directory = tempfile::tempdir().unwrap();
    let open_second_level =
        || open_in_directory(directory.path(), create_project_with_external_level(), &select_level("two"));
    assert_mentions(&open_second_level().unwrap_err(), &["two.ldtkl"]);

    write_file(directory.path(), "two.ldtkl", create_ldtk_level("Two", INT_GRID_VALUES).to_string());
    assert_eq!(render_walls(open_second_level()), EXPECTED_WALLS);
}

#[test]
fn unknown_level_error_lists_levels() {
    let directory = tempfile::tempdir().unwrap();
    let result =
        open_in_directory(directory.path(), create_project_with_external_level(), &select_level("Three"));
    assert_mentions(&result.unwrap_err(), &["--level", "One, Two"]);
}

#[test]
fn object_inherits_template_properties_unless_overridden() {
    let directory = tempfile::tempdir().unwrap();
    let format_properties =
        |collides: bool| format!("<properties><property name='collides' value='{collides}'/></properties>");
    let template =
        format!("<template><object width='20' height='10'>{}</object></template>", format_properties(true));
    write_file(directory.path(), "shape.tx", template);

    let map = format_map_with_objects(&format!(
        "<object template='shape.tx' x='10'/><object template='shape.tx' x='50'>{}</object>",
        format_properties(false)
    ));
    let result = open_in_directory(directory.path(), map, &ImportOptions::default());
    assert_eq!(render_walls(result), ".##.........\n...........#\n");
}
