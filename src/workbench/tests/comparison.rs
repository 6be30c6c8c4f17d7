//! Tournaments on the open scenario.

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{
    common::{assert_mentions, limited_sight, map_size, parse_scenario, to_speed, write_file},
    random_edits::generate_edit,
    test_app::TestApp,
};
use crate::{
    prelude::*,
    tournament::HeatMapKind,
    workbench::{Action, CompareOptions, Comparison, ComparisonReport, Edit, MapSource, RandomGoals},
};

fn run_comparison(app: &mut TestApp, options: CompareOptions) -> &ComparisonReport {
    app.send_action(Action::StartComparison(options));
    app.run_until(0, |app| app.resource::<Comparison>().progress().is_none());
    app.resource::<Comparison>().report().unwrap()
}

/// Plays three seeds for each of two values of the guard's reaction time. Only the shorter time catches.
fn run_reaction_sweep() -> TestApp {
    let mut app = TestApp::new(Scenario { ticks: 30, ..parse_scenario("A...D.", "guard", "null") });
    let sweep_axes = vec!["attackers.reaction=5,15".parse().unwrap()];
    run_comparison(
        &mut app,
        CompareOptions {
            seed_count: 3,
            includes_all_strategies: [false; 2],
            randomizes_starts: false,
            sweep_axes,
            ..Default::default()
        },
    );
    app
}

#[test]
fn comparison_keeps_per_bot_overrides_with_fixed_or_random_starts() {
    let map = "A........A\n..........\n....D.....";
    let mut app = TestApp::new(Scenario { ticks: 50, ..parse_scenario(map, "pack", "null") });
    app.override_bot(BotId(0), "null", None).override_bot(BotId(1), "chaser", Some(to_speed(6.0)));
    for randomizes_starts in [false, true] {
        let options = CompareOptions {
            seed_count: 4,
            includes_all_strategies: [false; 2],
            randomizes_starts,
            ..Default::default()
        };
        let report = run_comparison(&mut app, options);
        let attackers = &report.leaderboard.rankings[Team::Attacker][0];
        assert_eq!(attackers.name, "chaser + null");
        assert_eq!(attackers.stats.as_ref().unwrap().is_repeated, !randomizes_starts);

        for result in &report.results.rows {
            let placements = report.results.tournament.scenario_of(result.match_key).placements().unwrap();
            let overrides: Vec<_> =
                placements.iter().filter_map(|bot| Some((bot.strategy.as_deref()?, bot.speed))).collect();
            assert_eq!(overrides, [("null", None), ("chaser", Some(to_speed(6.0)))]);
        }
    }
}

#[test]
fn sweep_reports_a_win_rate_for_each_value() {
    let app = run_reaction_sweep();
    let sweep = app.resource::<Comparison>().report().unwrap().sweep.as_ref().unwrap();
    let (_, attacker_series) = &sweep.entrants[0];
    let win_rates: Vec<_> = attacker_series[0].rates.iter().map(|rate| rate.unwrap().value).collect();
    assert_eq!(win_rates, [1.0, 0.0]);
}

#[test]
fn heat_map_is_available_only_while_the_result_is_current() {
    let mut app = run_reaction_sweep();
    let get_capture_count = |app: &TestApp| {
        let heat_map =
            app.resource::<Comparison>().get_heat_map(HeatMapKind::Captures, &app.scenario().map)?;
        Some(heat_map.values[Cell::new(4, 0)])
    };
    assert_eq!(get_capture_count(&app), Some(Some(3.0)));
    assert_eq!(get_capture_count(app.paint_wall(5, 0)), None);
    assert_eq!(get_capture_count(app.send_action(Action::Undo)), Some(Some(3.0)));
    assert_eq!(get_capture_count(app.apply_edit(Edit::SetTickLimit(31))), None);
}

fn list_changes(app: &TestApp) -> &[String] {
    app.resource::<Comparison>().changes()
}

#[test]
fn stale_result_names_each_change_and_is_current_after_an_undo() {
    let mut app = run_reaction_sweep();
    for (edit, expected_change) in [
        (Edit::PaintWalls(vec![Cell::new(5, 0)]), "the walls"),
        (Edit::SetGoals(Some(Goal::Loot), vec![Cell::new(2, 0)]), "the exits or loot"),
        (Edit::AddBots(Team::Attacker, vec![Cell::new(1, 0)]), "the bots"),
        (Edit::SetStrategy(Team::Defender, "easy-random".into()), "the defenders' strategy (was null)"),
        (Edit::SetSpeed(Team::Attacker, to_speed(3.0)), "the attackers' speed (was 2)"),
        (Edit::SetSight(Team::Defender, limited_sight(3, 360)), "the defenders' sight (was all)"),
        (Edit::SetParameter("attackers.reaction=7".parse().unwrap()), "the attackers' parameters"),
        (Edit::SetDangerModel(DangerModel::Square), "the danger (was smooth)"),
        (Edit::SetTickLimit(31), "the tick limit (was 30)"),
    ] {
        assert_eq!(list_changes(app.apply_edit(edit))[0], expected_change);
        assert!(list_changes(app.send_action(Action::Undo)).is_empty());
    }

    app.send_action(Action::Restart(9)).apply_edit(Edit::SetDescription("Watch the guard".into()));
    assert!(list_changes(&app).is_empty());
    let other_scenario = Box::new(parse_scenario("A.D", "guard", "null"));
    app.send_action(Action::OpenInMemory("other".into(), other_scenario)).send_action(Action::Discard);
    assert_eq!(list_changes(&app), ["the scenario (was test)"]);
}

#[test]
fn result_is_stale_while_a_script_has_another_source() {
    let directory = tempfile::tempdir().unwrap();
    let path = write_file(directory.path(), "bot.rhai", r#""right""#);
    let mut app = TestApp::new(Scenario { ticks: 30, ..parse_scenario("A...D.", &path, "null") });
    run_comparison(&mut app, CompareOptions { seed_count: 1, ..Default::default() });

    write_file(directory.path(), "bot.rhai", r#""up""#);
    assert_eq!(list_changes(app.run_frames(10, 50)), ["the script bot.rhai"]);
    write_file(directory.path(), "bot.rhai", r#""right""#);
    assert!(list_changes(app.run_frames(10, 50)).is_empty());
}

/// The seed and the final state hash of each match.
fn collect_hashes(report: &ComparisonReport) -> Vec<(u64, u64)> {
    let rows = report.results.rows.iter();
    rows.map(|row| (row.match_key.seed, row.result.as_ref().unwrap().state_hash)).collect()
}

#[test]
fn result_that_is_current_equals_a_new_comparison() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let scenario =
        Scenario { ticks: 8, ..parse_scenario("A.A.A.\n.#..#.\n......\n.D..D.", "chaser", "easy-random") };
    for ranks_strategies in [false, true] {
        let options = CompareOptions {
            seed_count: 1,
            includes_all_strategies: [false, ranks_strategies],
            randomizes_starts: ranks_strategies,
            ..Default::default()
        };
        let mut app = TestApp::new(scenario.clone());
        let expected_hashes = collect_hashes(run_comparison(&mut app, options.clone()));
        for round_seed in 0..60 {
            let edit = generate_edit(&mut rng);
            app.send_action(Action::Restart(round_seed)).apply_edit(edit.clone());
            if list_changes(&app).is_empty() {
                assert_eq!(
                    collect_hashes(run_comparison(&mut app, options.clone())),
                    expected_hashes,
                    "{edit:?}"
                );
            }
            while app.document().can_undo() {
                app.send_action(Action::Undo);
            }
        }
    }
}

#[test]
fn generated_maps_are_played_by_the_open_teams_with_goals_from_the_seed() {
    let mut app = TestApp::new(Scenario { ticks: 5, ..parse_scenario("AAA..DD", "chaser", "evader") });
    app.apply_edit(Edit::SetSpeed(Team::Defender, to_speed(3.0)));
    let size = map_size(15, 11);
    let options = CompareOptions {
        maps: MapSource::Generated(Generator::Loops, size),
        random_goals: Some(RandomGoals { exit_count: 2, loot_count: 3 }),
        first_seed: 4,
        seed_count: 3,
        ..Default::default()
    };
    let results = &run_comparison(&mut app, options).results;
    let matches: Vec<_> =
        results.rows.iter().map(|row| results.tournament.scenario_of(row.match_key)).collect();
    assert_eq!(matches.len(), 3);
    for (seed, scenario) in (4..).zip(&matches) {
        assert!(*scenario.map == Generator::Loops.generate(size, seed));
        assert_eq!((scenario.goals.exits().len(), scenario.goals.loot().len()), (2, 3));
        assert_eq!(scenario.team_sizes(), [3, 2]);
        assert_eq!(scenario.teams, app.scenario().teams);
    }

    assert!(list_changes(app.paint_wall(3, 0)).is_empty());
    assert_eq!(list_changes(app.apply_edit(Edit::SetTickLimit(6))), ["the tick limit (was 5)"]);
}

#[test]
fn directory_is_played_by_the_open_teams_and_is_stale_after_a_file_changes() {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "a.txt", "A.#.\n...D");
    write_file(directory.path(), "b.txt", "..#..\n.....");
    write_file(directory.path(), "notes.md", "Two maps");
    let mut app = TestApp::new(Scenario { ticks: 5, ..parse_scenario("AAA..DD", "chaser", "null") });
    let options = CompareOptions {
        maps: MapSource::Directory(directory.path().into()),
        seed_count: 1,
        ..Default::default()
    };
    let report = run_comparison(&mut app, options);
    assert_mentions(&report.warnings().join("\n"), &["skipped", "notes.md"]);

    let results = &report.results;
    let matches: Vec<_> =
        results.rows.iter().map(|row| results.tournament.scenario_of(row.match_key)).collect();
    let layouts: Vec<_> =
        matches.iter().map(|scenario| (scenario.map.size(), scenario.team_sizes())).collect();
    assert_eq!(layouts, [(map_size(4, 2), [1, 1]), (map_size(5, 2), [3, 2])]);
    assert!(matches.iter().all(|scenario| scenario.teams == app.scenario().teams && scenario.ticks == 5));
    assert!(list_changes(&app).is_empty());

    write_file(directory.path(), "c.txt", "A#D");
    app.run_until(0, |app| !list_changes(app).is_empty());
    assert_eq!(list_changes(&app), ["the directory's files"]);
}

#[test]
fn comparison_that_cannot_be_scheduled_is_an_error() {
    let mut app = TestApp::from_map("A...D", "chaser", "null");
    let options = CompareOptions {
        random_goals: Some(RandomGoals { exit_count: 1, loot_count: 9 }),
        seed_count: 1,
        ..Default::default()
    };
    app.send_action(Action::StartComparison(options));
    app.run_until(0, |app| app.resource::<Comparison>().progress().is_none());
    assert_mentions(&app.take_error().unwrap(), &["cannot place 1 exit and 9 loot"]);
}
