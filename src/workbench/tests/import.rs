//! Importing a level from another program, and reloading it when its files change.

use std::{fs, path::PathBuf};

use tempfile::{TempDir, tempdir};

use super::{common::write_file, test_app::TestApp};
use crate::{
    formats::{ImportOptions, MapFormat},
    prelude::*,
    workbench::{Action, Edit, ImportPreview, Prompt},
};

/// A 5×1 Tiled map with one layer, `Trees`, whose name does not identify it as walls.
fn format_tmx(tiles_csv: &str) -> String {
    format!(
        "<map width='5' height='1' tilewidth='8' tileheight='8'><tileset firstgid='1' source='art.tsx'/>\
         <layer name='Trees'><data encoding='csv'>{tiles_csv}</data></layer></map>"
    )
}

fn write_tmx(directory: &TempDir, tiles_csv: &str) -> PathBuf {
    write_file(directory.path(), "wood.tmx", format_tmx(tiles_csv)).into()
}

fn create_app() -> TestApp {
    TestApp::from_map("A.D", "null", "null")
}

fn build_tree_wall_options() -> Box<MatchOptions> {
    let import = ImportOptions { walls: Some("Trees".into()), level: None };
    Box::new(MatchOptions { import, ..Default::default() })
}

/// Runs for one second, so that the file watcher can react, and returns the match's walls as a text grid.
fn wait_and_format_walls(app: &mut TestApp) -> String {
    app.run_frames(8, 125);
    MapFormat::Text.write(app.world().snapshot().view().map(), [])
}

#[test]
fn ambiguous_level_is_previewed_before_it_replaces_the_scenario() {
    let directory = tempdir().unwrap();
    let path = write_tmx(&directory, "1,0,0,0,0");
    let mut app = create_app();
    assert_eq!(app.open_file(&path).prompt(), Prompt::Import);

    app.send_action(Action::PreviewImport(path.clone(), build_tree_wall_options()));
    let previewed = app.resource::<ImportPreview>().result.as_ref().unwrap();
    assert_eq!(previewed.scenario.map.floor_cells(), 4);
    assert_eq!(wait_and_format_walls(&mut app), "...\n");

    app.send_action(Action::Open(path, build_tree_wall_options()));
    assert_eq!(app.prompt(), Prompt::None);
    assert_eq!(wait_and_format_walls(&mut app), "#....\n");
}

#[test]
fn reloading_a_level_keeps_edits_except_bots_under_new_walls() {
    let directory = tempdir().unwrap();
    let mut app = create_app();
    app.send_action(Action::Open(write_tmx(&directory, "1,0,0,0,0"), build_tree_wall_options()))
        .apply_edit(Edit::SetStrategy(Team::Attacker, "chaser".into()))
        .apply_edit(Edit::ClearBots)
        .apply_edit(Edit::AddBots(Team::Attacker, vec![Cell::new(1, 0), Cell::new(2, 0)]))
        .apply_edit(Edit::SetGoals(Some(Goal::Exit), vec![Cell::new(4, 0)]));

    // The space changes the file's length, so the change is detected even with an equal timestamp.
    write_tmx(&directory, "0, 1,0,0,0");
    assert_eq!(wait_and_format_walls(&mut app), ".#...\n");
    assert_eq!(app.prompt(), Prompt::None);
    assert_eq!(app.scenario().teams[Team::Attacker].strategy, "chaser");
    assert_eq!(app.scenario().team_sizes(), [1, 0]);
    assert_eq!(app.scenario().goals.exits().len(), 1);
    assert!(app.document().has_unsaved_changes());
}

#[test]
fn imported_level_is_never_overwritten() {
    let directory = tempdir().unwrap();
    let path = write_tmx(&directory, "1,0,0,0,0");
    let mut app = create_app();
    app.send_action(Action::Open(path.clone(), build_tree_wall_options()));
    for action in [Action::SaveAs(path.clone()), Action::ExportMap(path.clone(), MapFormat::Text)] {
        assert!(app.send_action(action).take_error().is_some());
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), format_tmx("1,0,0,0,0"));
}

#[test]
fn tileset_change_reloads_the_walls() {
    let directory = tempdir().unwrap();
    let write_tileset = |wall_attribute: &str| {
        write_file(
            directory.path(),
            "art.tsx",
            format!("<tileset><tile {wall_attribute} type='wall'/></tileset>"),
        );
    };
    let mut app = create_app();
    write_tileset("id='0'");
    app.open_file(write_tmx(&directory, "1,0,0,0,2"));
    assert_eq!(wait_and_format_walls(&mut app), "#....\n");

    write_tileset(" id='1'");
    assert_eq!(wait_and_format_walls(&mut app), "....#\n");
    assert!(!app.document().has_unsaved_changes());
}

#[test]
fn ambiguous_level_prompts_to_save_only_after_the_preview_and_keeps_its_options() {
    let directory = tempdir().unwrap();
    let path = write_tmx(&directory, "1,0,0,0,0");
    let initial_options = MatchOptions { attackers: Some("chaser".into()), ..Default::default() };
    let mut app = create_app();
    app.paint_wall(1, 0).send_action(Action::Open(path.clone(), initial_options.into()));
    assert_eq!(app.prompt(), Prompt::Import);

    let mut options = app.resource::<ImportPreview>().options.clone();
    options.import.walls = Some("Trees".into());
    assert_eq!(app.send_action(Action::Open(path, options.into())).prompt(), Prompt::SaveChanges);
    assert_eq!(app.send_action(Action::Discard).scenario().teams[Team::Attacker].strategy, "chaser");
}

#[test]
fn export_over_the_open_map_is_not_an_external_change() {
    let directory = tempdir().unwrap();
    let path = write_file(directory.path(), "hall.txt", "A..D");
    let mut app = create_app();
    app.open_file(&path).paint_wall(1, 0).send_action(Action::ExportMap(path.into(), MapFormat::Text));
    assert_eq!(wait_and_format_walls(&mut app), ".#..\n");
    assert_eq!(app.prompt(), Prompt::None);
}
