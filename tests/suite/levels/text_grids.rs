//! Importing hand-typed grids, array literals, search exercises and Pac-Man layouts.

use chaselab::prelude::*;

use super::{
    helpers::{open_level, open_with_walls, render_scenario, render_walls},
    samples::EXPECTED_WALLS,
};
use crate::common::assert_mentions;

#[track_caller]
fn assert_expected_walls(samples: &[&str]) {
    for sample in samples {
        assert_eq!(render_walls(open_level(sample)), EXPECTED_WALLS, "{sample}");
    }
}

fn open_and_render(text: &str) -> String {
    render_scenario(&open_level(text).unwrap().scenario)
}

/// Opens a Pac-Man layout with one corridor, Pac-Man in column 1, and no ghosts.
fn open_layout_without_ghosts() -> Scenario {
    let wall_row = "%".repeat(30);
    open_level(format!("{wall_row}\n%P{}o%\n{wall_row}", " ".repeat(26))).unwrap().scenario
}

#[test]
fn numeric_grids_are_read() {
    assert_expected_walls(&[
        "1111\n1001\n1000",
        "1 1 1 1\n1 0  0 1\n 1 0 0 0",
        "3 4\n1111\n1001\n1000",
        "0,0,0,7\n0,-1,-1,0\n0,-1,-1,-1",
    ]);
}

#[test]
fn array_literals_are_read() {
    assert_expected_walls(&[
        "[[1,1,1,1],[1,0,0,1],[1,0,0,0]]",
        "{1,1,1,1},\n{1,0,0,1}, // the hall\n{1,0,0,0},",
        "int map[3][4] = {\n {1, 1, 1, 1},\n {1, 0, 0, 1},\n {1, 0, 0, 0}\n};",
        "map = [\n 1, 1, 1, 1,\n 1, 0, 0, 1,\n 1, 0, 0, 0,\n]",
        "level = [\n  \"1111\",\n  \"1001\",\n  \"1000\",\n]",
        "// 0 = floor, 1 = wall\nm = { /* top\nrow */ {1,1,1,1},\n/* door */ {1,0,0,1}, # was = [0]\n{1,0,0,0}};",
    ]);
}

#[test]
fn title_lines_are_skipped() {
    assert_expected_walls(&[
        "Level 1,,,\n,,,\n1,1,1,1\n1,0,0,1\n1,0,0,0",
        "My first maze\n\n####\n#..#\n#...",
        "Small maze\n%%%%\n%  %\n%  .",
        "Dead end\ntype octile\nheight 3\nwidth 4\nmap\n@@@@\n@..@\n@...",
    ]);
}

#[test]
fn first_row_with_typos_is_an_error_not_a_title() {
    for sample in ["XXXXXX\n#A..D#\n######", "AxxD\n.##.\n....", "OOO\n010\n000", "Ax D \n.....\n....."] {
        assert_mentions(&open_level(sample).unwrap_err(), &["line 1"]);
    }
}

#[test]
fn indentation_of_scenario_map_is_removed() {
    assert_expected_walls(&[
        "'version' = 1\n'map' = '''\n    ####\n    #..#\n    #...\n    '''",
        "version = 1\nmap = '''\n\t####\n\t#..#\n\t#...\n'''",
    ]);
    assert_eq!(
        render_walls(open_level("version = 1\nmap = '''\n  .A.\n  ###\n  .D.\n'''")),
        "...\n###\n...\n"
    );
}

#[test]
fn bot_column_includes_indentation_only_in_version_1() {
    for (version, x) in [(1, 3), (2, 1)] {
        let text =
            format!("version = {version}\nmap = '  #..'\nbots = [{{ team = 'defender', x = {x}, y = 0 }}]");
        assert_eq!(open_and_render(&text), "#D.\n", "version {version}");
    }
}

#[test]
fn numeric_grid_with_few_zeros_requires_walls_option() {
    // 30×30 cells: even columns are 10, each odd column has a distinct value, and only one cell is 0.
    let mut text = String::new();
    for y in 0..30 {
        let get_value = |x: i32| match (x, y) {
            (7, 0) => 0,
            _ if x % 2 == 0 => 10,
            _ => 10 + x,
        };
        text += &(0..30).map(|x| get_value(x).to_string()).collect::<Vec<_>>().join(",");
        text.push('\n');
    }
    assert_mentions(&open_level(&text).unwrap_err(), &["--walls", "`10` (450 cells)"]);
    assert_eq!(open_with_walls(&text, "10").unwrap().scenario.map.floor_cells(), 450);
}

#[test]
fn capture_the_flag_layout_assigns_teams_by_digit_parity() {
    assert_eq!(open_and_render("%%%%%%%\n%13.24%\n%%%%%%%"), "#######\n#AA$DD#\n#######\n");
}

#[test]
fn search_exercise_has_defender_at_a_and_exit_at_b() {
    assert_eq!(open_and_render("#####\n#A B#\n##\n#####"), "#####\n#D.E#\n##...\n#####\n");
}

#[test]
fn missing_team_spawns_at_least_eight_cells_from_fixed_bots() {
    let scenario = open_layout_without_ghosts();
    assert_eq!(scenario.team_sizes(), [3, 1]);

    let list_bot_columns = |seed| -> Vec<i32> {
        let placements = Scenario { seed, ..scenario.clone() }.placements().unwrap();
        placements.iter().map(|bot| bot.cell.x).collect()
    };
    assert_ne!(list_bot_columns(0), list_bot_columns(1));
    for seed in 0..9 {
        let columns = list_bot_columns(seed);
        assert_eq!(columns[0], 1, "seed {seed}");
        assert!(columns[1] >= 9, "seed {seed}: {columns:?}");
    }
}

#[test]
fn scenario_with_fixed_and_spawned_teams_round_trips_through_file() {
    let scenario = open_layout_without_ghosts();
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("saved.toml");
    scenario.save(&path).unwrap();
    assert_eq!(Scenario::open(&path).unwrap(), scenario);
}
