//! Importing levels from third-party formats.

mod external_files;
mod helpers;
mod images;
mod objects;
mod samples;
mod text_grids;

pub use self::samples::create_level_samples;
use self::{
    helpers::{open_level, open_with_walls, render_walls},
    samples::{
        EXPECTED_WALLS, INT_GRID_VALUES, WALL_GIDS, create_filled_gids, create_ldtk_level,
        create_ldtk_sample, format_base64_layer, format_csv_layer, format_ldtk_project, format_tmx_map,
    },
};
use crate::{
    cli_helpers::{run_chaselab, run_for_error, run_for_json, run_for_stdout},
    common::{assert_mentions, write_file},
};

/// Creates a Tiled map in which no layer is named as walls.
fn create_ambiguous_map() -> String {
    format_tmx_map(
        &[format_csv_layer("Ground", create_filled_gids()), format_csv_layer("Trees", WALL_GIDS)].concat(),
    )
}

/// Creates a directory with `world.ldtk`, whose level `Two` contains only `ladder` cells.
fn create_project_directory() -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    let levels = [create_ldtk_level("One", INT_GRID_VALUES), create_ldtk_level("Two", [2; 12])];
    write_file(directory.path(), "world.ldtk", format_ldtk_project(&levels));
    directory
}

#[test]
fn walls_are_inferred_in_every_level_sample() {
    for sample in create_level_samples() {
        assert_eq!(render_walls(open_level(&sample)), EXPECTED_WALLS, "{sample}");
    }
}

#[test]
fn byte_order_mark_and_crlf_are_accepted() {
    for sample in create_level_samples() {
        let windows_text = format!("\u{feff}{}", sample.replace('\n', "\r\n"));
        assert_eq!(render_walls(open_level(windows_text)), EXPECTED_WALLS, "{sample}");
    }
}

#[test]
fn ambiguous_walls_error_lists_layers_and_values() {
    assert_mentions(
        &open_level(create_ambiguous_map()).unwrap_err(),
        &["--walls", "`Ground` (12 cells)", "`Trees` (7 cells)", "`Ground:1` (5 cells)"],
    );
}

#[test]
fn walls_option_selects_layers_or_values() {
    for walls in ["trees", "Ground:2, Ground:3", "2,3"] {
        assert_eq!(render_walls(open_with_walls(create_ambiguous_map(), walls)), EXPECTED_WALLS, "{walls}");
    }
}

#[test]
fn walls_option_selects_ldtk_values_by_name() {
    assert_eq!(render_walls(open_with_walls(create_ldtk_sample(), "stone,ladder")), "####\n#.##\n#.#.\n");
}

#[test]
fn unknown_walls_entry_error_lists_layers() {
    assert_mentions(&open_with_walls(create_ambiguous_map(), "Tres").unwrap_err(), &["`Tres`", "`Trees`"]);
}

#[test]
fn inferred_walls_that_leave_no_floor_are_ambiguous() {
    let map = format_tmx_map(&format_csv_layer("Collision", [1; 12]));
    assert_mentions(&open_level(map).unwrap_err(), &["no floor", "--walls"]);
}

#[test]
fn malformed_level_error_names_the_cause() {
    let valid_map = format_tmx_map(&format_csv_layer("Walls", WALL_GIDS));
    for (contents, expected_message) in [
        (valid_map.replace(",3,", ","), "line 3: layer `Walls`: expected 12 tiles, found 11"),
        (valid_map.replace("</map>", ""), "unexpected end of file"),
        ("{\"layers\": [\n}".to_owned(), "line 2"),
    ] {
        assert_mentions(&open_level(contents).unwrap_err(), &[expected_message]);
    }
}

#[test]
fn unsupported_format_error_names_the_format() {
    let isometric_map =
        format_tmx_map(&format_csv_layer("Walls", WALL_GIDS)).replace("orthogonal", "isometric");
    let cases: [(&[u8], &str); _] = [
        (isometric_map.as_bytes(), "isometric"),
        (b"<tileset name='art'/>", "a Tiled tileset"),
        (b"{\n\"ogmoVersion\": \"3.4\"}", "Ogmo"),
        (b"{\"name\": 1}", "neither a Tiled map nor an LDtk project"),
        (b"[gd_scene format=3]\nname = 1", "Godot"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "JPEG"),
    ];
    for (contents, expected_message) in cases {
        assert_mentions(&open_level(contents).unwrap_err(), &[expected_message]);
    }
}

#[test]
fn size_limits_are_checked_before_decoding() {
    let valid_map = format_tmx_map(&format_csv_layer("Walls", WALL_GIDS));
    let nine_layer_map = format_tmx_map(&format_csv_layer("x", [1]).repeat(9));
    for (contents, expected_message) in [
        (valid_map.replace("width='4'", "width='50000'"), "4096×4096"),
        (format_tmx_map(&format_base64_layer("zlib", &vec![0; 3_000_000])), "expected 12 tiles, found more"),
        (nine_layer_map.replace("'4' height='3'", "'4096' height='4096'"), "9 layers"),
        (format_tmx_map(&"<group>".repeat(9999)), "nested"),
        ("P5 70000 70000 255 ".to_owned(), "4096×4096"),
    ] {
        assert_mentions(&open_level(contents).unwrap_err(), &[expected_message]);
    }
}

#[test]
fn run_command_applies_map_options() {
    let directory = create_project_directory();
    let result = run_for_json(directory.path(), "world.ldtk --level Two --walls stone");
    assert_eq!(result["map"]["floor_cells"], 12);
}

#[test]
fn run_command_prints_import_summary() {
    let directory = create_project_directory();
    let stderr = run_chaselab(directory.path(), "run world.ldtk").get_output().stderr.clone();
    assert_mentions(
        &String::from_utf8(stderr).unwrap(),
        &["level One", "`Collisions:stone` (7 cells)", "--level"],
    );
}

#[test]
fn tournament_report_command_includes_map_options() {
    let directory = create_project_directory();
    run_for_stdout(
        directory.path(),
        "tournament world.ldtk --level Two --walls stone --attackers pack --defenders null --seeds 1 --out out",
    );
    let report = std::fs::read_to_string(directory.path().join("out/report.html")).unwrap();
    assert_mentions(&report, &["--walls stone --level Two"]);
}

#[test]
fn walls_option_is_rejected_for_bundled_scenario() {
    let directory = tempfile::tempdir().unwrap();
    assert_mentions(&run_for_error(directory.path(), "run maze --walls 1"), &["--walls is for"]);
}
