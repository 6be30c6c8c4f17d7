//! Choosing other walls or another level for the map that is open.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use super::{
    common::{limited_sight, write_file},
    test_app::TestApp,
};
use crate::{
    formats::{ImportOptions, MapFormat},
    prelude::*,
    workbench::{Action, Edit, Prompt},
};

/// A 4×1 level with the layers `Walls` and `Trees`, and one object called `object_name` in its last cell.
fn create_level(name: &str, wall_values: [u8; 4], object_name: &str) -> Value {
    let create_layer = |name: &str, layer_type: &str, values: &[u8], entities: Value| {
        json!({
            "__identifier": name, "__type": layer_type, "__cWid": 4, "__gridSize": 8,
            "intGridCsv": values, "gridTiles": [], "entityInstances": entities,
        })
    };
    let object = json!({
        "__identifier": object_name, "__pivot": [0, 0], "px": [24, 0], "width": 8, "height": 8,
        "fieldInstances": [],
    });
    let layers = [
        create_layer("Entities", "Entities", &[], json!([object])),
        create_layer("Walls", "IntGrid", &wall_values, json!([])),
        create_layer("Trees", "IntGrid", &[0, 1, 0, 0], json!([])),
    ];
    json!({"identifier": name, "pxWid": 32, "pxHei": 8, "layerInstances": layers})
}

/// Opens an LDtk project at its level `One`. Only its level `Two` has an exit.
fn open_project(directory: &TempDir) -> (TestApp, PathBuf) {
    let levels = [create_level("One", [1, 0, 0, 0], "Lamp"), create_level("Two", [1, 1, 0, 0], "Exit")];
    let project = json!({"__header__": {}, "defs": {"layers": []}, "levels": levels});
    let path = PathBuf::from(write_file(directory.path(), "world.ldtk", project.to_string()));
    let mut app = TestApp::from_map("A.D", "null", "null");
    assert_eq!(app.open_file(&path).take_error(), None);
    assert_eq!(format_walls(&app), "#...");
    (app, path)
}

/// Opens the import dialog for `path`, selects `walls` and `level`, and confirms.
fn reimport_file(app: &mut TestApp, path: &Path, walls: &str, level: &str) {
    let import = ImportOptions { walls: Some(walls.into()), level: Some(level.into()) };
    let options = MatchOptions { import, ..Default::default() };
    app.send_action(Action::PreviewImport(path.to_owned(), app.document().options().clone().into()));
    app.send_action(Action::Open(path.to_owned(), options.into()));
}

fn format_walls(app: &TestApp) -> String {
    MapFormat::Text.write(app.world().snapshot().view().map(), []).trim_end().to_owned()
}

fn change_settings(app: &mut TestApp) {
    app.apply_edit(Edit::SetSight(Team::Attacker, limited_sight(3, 90)))
        .apply_edit(Edit::SetDangerModel(DangerModel::Square))
        .apply_edit(Edit::SetStrategy(Team::Attacker, "chaser".into()));
}

#[track_caller]
fn assert_settings_are_changed(app: &TestApp) {
    assert_eq!(app.scenario().teams[Team::Attacker].sight, limited_sight(3, 90));
    assert_eq!(app.scenario().teams[Team::Attacker].strategy, "chaser");
    assert_eq!(app.scenario().danger, DangerModel::Square);
}

#[test]
fn choosing_other_walls_keeps_the_settings_and_goals_and_can_be_undone() {
    let directory = tempdir().unwrap();
    let (mut app, path) = open_project(&directory);
    change_settings(&mut app);
    app.apply_edit(Edit::SetGoals(Some(Goal::Loot), vec![Cell::new(1, 0), Cell::new(2, 0)]));
    let scenario_before = app.scenario().clone();

    reimport_file(&mut app, &path, "Trees", "One");
    assert_eq!(app.prompt(), Prompt::None);
    assert_eq!(format_walls(&app), ".#..");
    assert_settings_are_changed(&app);
    assert_eq!(app.scenario().goals.loot(), [Cell::new(2, 0)]);
    assert_eq!(app.take_messages().last().unwrap(), "Removed 1 piece of loot. Undo reverts this.");
    assert_eq!(app.document().options().import.walls.as_deref(), Some("Trees"));

    assert_eq!(app.send_action(Action::Undo).scenario(), &scenario_before);
}

#[test]
fn choosing_other_walls_prompts_if_walls_were_painted_and_keeps_the_settings_after_a_save() {
    let directory = tempdir().unwrap();
    let saved_path = directory.path().join("saved.toml");
    let (mut app, path) = open_project(&directory);
    change_settings(&mut app);
    let edited_scenario = app.apply_edit(Edit::PaintFloor(vec![Cell::new(0, 0)])).scenario().clone();

    reimport_file(&mut app, &path, "Trees", "One");
    assert_eq!(app.prompt(), Prompt::SaveChanges);
    app.send_action(Action::Save).send_action(Action::SaveAs(saved_path.clone()));
    assert_eq!(Scenario::open(saved_path).unwrap(), edited_scenario);
    assert_eq!(format_walls(&app), ".#..");
    assert_settings_are_changed(&app);
    assert_eq!(app.document().origin().short_name(), "world.ldtk");
}

#[test]
fn choosing_another_level_keeps_changed_settings_and_uses_its_defaults_for_the_rest() {
    let directory = tempdir().unwrap();
    let (mut app, path) = open_project(&directory);
    change_settings(&mut app);
    app.apply_edit(Edit::SetGoals(Some(Goal::Loot), vec![Cell::new(2, 0)]));

    reimport_file(&mut app, &path, "Walls", "Two");
    assert_eq!(app.prompt(), Prompt::SaveChanges, "the loot belongs to the first level");
    app.send_action(Action::Discard);
    assert_eq!(format_walls(&app), "##..");
    assert_settings_are_changed(&app);
    assert_eq!(app.scenario().goals.iter().collect::<Vec<_>>(), [(Cell::new(3, 0), Goal::Exit)]);
    assert_eq!(app.scenario().teams[Team::Defender].strategy, "thief");
    assert!(!app.document().has_unsaved_changes());
}

#[test]
fn reload_moves_the_only_bot_that_the_level_defines() {
    let directory = tempdir().unwrap();
    let write_level = |object_x: i32| {
        let tmx = format!(
            "<map width='12' height='1' tilewidth='8' tileheight='8'><tileset firstgid='1'/>\
             <layer name='Walls'><data encoding='csv'>1,0,0,0,0,0,0,0,0,0,0,0</data></layer>\
             <objectgroup><object name='player' x='{object_x}' y='4'/></objectgroup></map>"
        );
        write_file(directory.path(), "hall.tmx", tmx)
    };
    let mut app = TestApp::from_map("A.D", "null", "null");
    app.open_file(write_level(12));
    write_level(92);
    app.send_action(Action::HandleFileChange);
    assert_eq!(app.roster().team(Team::Defender)[0].position.cell(), Cell::new(11, 0));
}
