//! Edits and undo, and their effects on a running match.

use std::ops::Range;

use proptest::{prelude::any, prop_assert_eq, proptest};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{
    common::{
        any_scenario, assert_mentions, limited_sight, map_size, parse_scenario, play_match, proptest_config,
        to_speed, write_file,
    },
    random_edits::generate_edit,
    test_app::TestApp,
};
use crate::{
    formats::MapFormat,
    prelude::*,
    scenario::{BotPlacement, Placement},
    sim::Terrain,
    workbench::{Action, Document, Edit},
};

fn list_top_row_cells(columns: Range<i32>) -> Vec<Cell> {
    columns.map(|x| Cell::new(x, 0)).collect()
}

/// The document's map and start cells as a text grid.
fn format_document(app: &TestApp) -> String {
    let spawn_points = app.document().placements().iter().map(|bot| (bot.team, bot.cell));
    MapFormat::Text.write(&app.scenario().map, spawn_points).trim_end().to_owned()
}

#[test]
fn walls_and_bots_are_never_placed_on_each_other() {
    let mut app = TestApp::from_map("A........D", "chaser", "null");
    app.step_ticks(21).apply_edit(Edit::PaintWalls(list_top_row_cells(-2..12)));
    assert_eq!(format_document(&app), "A##..####D", "the attacker overlaps cells 3 and 4");
    assert_eq!(**app.resource::<Terrain>(), app.scenario().map);

    app.apply_edit(Edit::AddBots(Team::Defender, list_top_row_cells(0..4)));
    assert_eq!(format_document(&app), "A##D.####D");
}

#[test]
fn stroke_is_one_undo_entry() {
    let mut app = TestApp::from_map("A......D", "null", "null");
    for stroke_columns in [1..3, 4..7] {
        for cell in list_top_row_cells(stroke_columns) {
            app.send_action(Action::Stroke(Edit::PaintWalls(vec![cell])));
        }
        app.send_action(Action::EndStroke);
    }
    assert_eq!(format_document(app.send_action(Action::Undo)), "A##....D");
    assert_eq!(format_document(app.send_action(Action::Undo)), "A......D");
    assert!(!app.document().has_unsaved_changes());

    app.send_action(Action::Redo).send_action(Action::Redo);
    assert_eq!(format_document(&app), "A##.###D");
    assert!(app.document().has_unsaved_changes());
}

#[test]
fn undo_that_restores_a_wall_under_a_bot_moves_the_bot() {
    let mut app = TestApp::from_map("A.#....D", "chaser", "null");
    app.apply_edit(Edit::PaintFloor(list_top_row_cells(2..3))).step_ticks(12).send_action(Action::Undo);
    assert_eq!(app.first_bot().position, Cell::new(1, 0).centre());
}

#[test]
fn restart_plays_the_edited_scenario_including_caught_defenders() {
    let mut app = TestApp::from_map("A..D......D", "chaser", "null");
    app.step_ticks(20)
        .apply_edit(Edit::AddBots(Team::Defender, list_top_row_cells(8..9)))
        .apply_edit(Edit::RemoveBots(list_top_row_cells(10..11)));
    let living_ids: Vec<_> = app.roster().all().iter().map(|bot| bot.id).collect();
    assert_eq!(living_ids, [BotId(0), BotId(3)]);
    assert_eq!(format_document(&app), "A..D....D..");

    app.send_action(Action::Restart(0)).step_ticks(3000);
    assert_eq!(app.world().summary(), play_match(&parse_scenario("A..D....D..", "chaser", "null")));
}

#[test]
fn strategy_change_applies_immediately_and_resets_only_that_teams_memory() {
    let mut app = TestApp::from_map("A..#D..", "accumulating-random", "accumulating-random");
    let read_memory = |app: &TestApp, id| app.world().snapshot().explain(BotId(id)).unwrap().memory;
    let initial_attacker_memory = read_memory(&app, 0);
    app.step_ticks(9);
    let attacker_position = app.first_bot().position;
    let defender_memory = read_memory(&app, 1);

    app.apply_edit(Edit::SetStrategy(Team::Attacker, "null".into()));
    assert_eq!(read_memory(&app, 1), defender_memory);
    assert_eq!(app.step_ticks(9).first_bot().position, attacker_position);

    app.apply_edit(Edit::SetStrategy(Team::Attacker, "accumulating-random".into()));
    assert_eq!(read_memory(&app, 0), initial_attacker_memory);
}

#[test]
fn strategy_for_the_opposing_team_is_rejected() {
    let mut app = TestApp::from_map("A..#D..", "accumulating-random", "null");
    app.step_ticks(9).apply_edit(Edit::SetStrategy(Team::Attacker, "evader".into()));
    assert_mentions(&app.take_error().unwrap(), &["only for defenders"]);
    assert_eq!(app.scenario().teams[Team::Attacker].strategy, "accumulating-random");
}

#[test]
fn bot_can_override_its_teams_strategy_and_speed() {
    let mut app = TestApp::from_map("A.......\nA.......", "null", "null");
    app.override_bot(BotId(1), "single-mem-random", Some(to_speed(6.0))).step_ticks(4);
    assert_eq!(app.bot_x_positions(), [6, 30]);
}

#[test]
fn painting_walls_neither_moves_nor_fixes_spawned_bots() {
    let mut app = TestApp::new(Scenario::open("rooms").unwrap());
    let list_positions =
        |app: &TestApp| app.roster().all().iter().map(|bot| bot.position).collect::<Vec<_>>();
    let initial_positions = list_positions(&app);
    app.apply_edit(Edit::PaintWalls(list_top_row_cells(0..20)));
    assert_eq!(list_positions(&app), initial_positions);
    std::assert_matches!(app.scenario().bots, BotPlacement::Spawned(_));
}

#[test]
fn undo_in_a_later_round_keeps_that_rounds_seed_and_bots() {
    let scenario = Scenario::open("rooms").unwrap();
    let mut app = TestApp::new(scenario.clone());
    app.apply_edit(Edit::SetDangerModel(DangerModel::Square)).send_action(Action::Restart(5)).step_ticks(20);
    app.send_action(Action::Undo).step_ticks(3000);
    assert_eq!(app.world().summary(), play_match(&Scenario { seed: 5, ..scenario }));
}

#[test]
fn evader_does_not_fail_when_its_target_is_unreachable_or_cropped() {
    let row = "A.........D..........";
    let column: String = row.chars().map(|cell| format!("{cell}\n")).collect();
    let cases =
        [(row, Edit::PaintWalls(list_top_row_cells(15..16))), (&column, Edit::Resize(map_size(1, 13)))];
    for (map, edit) in cases {
        let mut app = TestApp::from_map(map, "chaser", "evader");
        app.step_ticks(1).apply_edit(edit).step_ticks(3000);
        assert_eq!(app.outcome(), Some(Outcome::Caught));
    }
}

#[test]
fn attackers_replan_after_a_wall_edit_during_the_match() {
    for attackers in ["chaser", "pack"] {
        let mut app = TestApp::from_map("A......\n.#####.\n.#####.\n......D", attackers, "evader");
        assert_eq!(app.step_ticks(700).outcome(), None);

        // One wall on an unoccupied cell breaks the loop.
        let free_cell = [Cell::new(3, 0), Cell::new(3, 3), Cell::new(0, 2)]
            .into_iter()
            .find(|&cell| app.document().find_occupied_cells(&app.roster(), &[cell]).is_empty())
            .unwrap();
        app.apply_edit(Edit::PaintWalls(vec![free_cell])).step_ticks(300);
        let summary = app.world().summary();
        assert_eq!(summary.caught, 1);
        assert_eq!(summary.teams[Team::Attacker].bumps, 0);
        assert_eq!(summary.teams[Team::Defender].bumps, 0);
    }
}

#[test]
fn sight_route_and_start_cell_edits_apply_to_the_running_match_and_can_be_undone() {
    let mut app = TestApp::from_map("A....\n.....\n####.\nD#...", "guard", "null");
    app.step_ticks(3).apply_edit(Edit::SetSight(Team::Attacker, limited_sight(1, 90)));
    let waypoint = Cell::new(0, 1);
    let guard =
        Placement { route: Patrol::new(vec![waypoint]), ..Placement::new(Team::Attacker, Cell::new(0, 0)) };
    app.apply_edit(Edit::SetPlacement(BotId(0), guard.clone())).step_ticks(60);
    assert_eq!(app.first_bot().position.cell(), waypoint);

    app.apply_edit(Edit::SetPlacement(BotId(0), Placement { cell: Cell::new(2, 3), ..guard }));
    assert_eq!(app.first_bot().position.cell(), Cell::new(2, 3));
    assert_eq!(app.step_ticks(200).first_bot().position.cell(), waypoint);

    app.send_action(Action::Undo).send_action(Action::Undo).send_action(Action::Undo);
    let view = app.world().snapshot().view();
    assert!(view.patrol_of(&view.bots().all()[0]).is_empty());
    assert!(!view.has_limited_sight(Team::Attacker));
}

#[test]
fn failed_undo_or_redo_keeps_its_entry() {
    let directory = tempfile::tempdir().unwrap();
    let write_script = || write_file(directory.path(), "bot.rhai", r#""stay""#);
    let script_path = write_script();
    let mut app = TestApp::from_map("A..D", "null", "null");
    app.apply_edit(Edit::SetStrategy(Team::Attacker, script_path.clone()))
        .apply_edit(Edit::SetStrategy(Team::Attacker, "chaser".into()));

    for (action, next_strategy) in [(Action::Undo, "null"), (Action::Redo, "chaser")] {
        // The entry's script is now neither in the registry nor on disk.
        app.bevy_app.world_mut().resource_mut::<Document>().set_registry(Registry::builtin());
        std::fs::remove_file(&script_path).unwrap();
        assert_mentions(&app.send_action(action.clone()).take_error().unwrap(), &["bot.rhai"]);

        write_script();
        assert_eq!(app.send_action(action.clone()).scenario().teams[Team::Attacker].strategy, script_path);
        assert_eq!(app.send_action(action).scenario().teams[Team::Attacker].strategy, next_strategy);
    }
}

proptest! {
    #![proptest_config(proptest_config(80))]

    #[test]
    fn undo_and_redo_are_inverses(scenario in any_scenario(), seed in any::<u64>(), edit_count in 1..25) {
        let mut app = TestApp::new(scenario.clone());
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        for _ in 0..edit_count {
            app.apply_edit(generate_edit(rng)).send_action(Action::Discard).step_ticks(rng.random_range(0..10));
        }
        let edited_scenario = app.scenario().clone();

        for _ in 0..edit_count {
            app.send_action(Action::Undo);
        }
        prop_assert_eq!(app.scenario(), &scenario);

        for _ in 0..edit_count {
            app.send_action(Action::Redo);
        }
        prop_assert_eq!(app.scenario(), &edited_scenario);
    }
}
