//! Analysis: its evaluations, and how it follows changes to the round.

use std::{assert_matches, sync::Arc};

use super::{common::parse_scenario, test_app::TestApp};
use crate::{
    prelude::*,
    scenario::{LoadedScenario, Origin},
    solver::{GameValue, SolveError, Solving},
    workbench::{Action, Analysis, Edit},
};

/// A loop, with a dead end to the right of the defender.
const LOOP_WITH_DEAD_END: &str = ".....###\n.###.###\n.###.###\n.A.D....";

fn wait_for_analysis(app: &mut TestApp) -> &Analysis {
    let is_complete = |app: &TestApp| {
        let analysis = app.resource::<Analysis>();
        analysis.progress().is_none() && !analysis.has_pending_ticks()
    };
    app.run_frame(0).run_until(0, is_complete).resource()
}

fn wait_for_last_value(app: &mut TestApp) -> Option<GameValue> {
    let (_, evaluations) = wait_for_analysis(app).evaluations();
    evaluations.last().map(|(_, bounds)| bounds.get_guaranteed_value(Team::Defender))
}

#[test]
fn mistake_is_detected_after_the_round_and_cleared_by_a_replay_that_avoids_it() {
    let mut app = TestApp::from_map(LOOP_WITH_DEAD_END, "chaser", "player");
    app.press_key(Direction::Right).step_ticks(100).send_action(Action::SetAnalysisEnabled(true));
    let [mistake] = wait_for_analysis(&mut app).mistakes()[..] else {
        panic!("expected exactly one mistake")
    };
    let (played_move, _) = mistake.played;
    assert_eq!(mistake.tick, 6);
    assert_eq!(played_move, Some(Direction::Right));
    assert_eq!(mistake.best, (Some(Direction::Up), GameValue::Draw));

    app.send_action(Action::Seek(6)).press_key(Direction::Up).step_ticks(10);
    let analysis = wait_for_analysis(&mut app);
    let (_, evaluations) = analysis.evaluations();
    assert_eq!(evaluations.len(), 17);
    assert!(evaluations.iter().all(|(_, bounds)| bounds.lasts.is_none()));
    assert_eq!(analysis.mistakes(), []);
}

#[test]
fn evaluation_at_a_fractional_speed_is_exact_and_includes_the_carry() {
    let mut scenario = parse_scenario("A...D..", "chaser", "null");
    scenario.teams[Team::Attacker].speed = 2.1.try_into().unwrap();
    let loaded = LoadedScenario { scenario, origin: Origin::Named("test".into()), import: None };
    let mut app = TestApp::with_options(loaded, &MatchOptions::default(), Registry::builtin());
    app.send_action(Action::SetAnalysisEnabled(true)).step_ticks(9);
    let (_, evaluations) = wait_for_analysis(&mut app).evaluations();
    // The attacker must move 61 points, which takes 30 ticks at 2.1 points per tick.
    let capture_ticks: Vec<_> = evaluations.iter().map(|(_, bounds)| bounds.caught_within.unwrap()).collect();
    assert_eq!(capture_ticks, Vec::from_iter((21..=30).rev()));
    assert!(evaluations.iter().all(|(_, bounds)| bounds.exact));
}

#[test]
fn evaluation_follows_a_wall_edit_and_its_undo() {
    let mut app = TestApp::from_map(LOOP_WITH_DEAD_END, "null", "null");
    app.send_action(Action::SetAnalysisEnabled(true)).step_ticks(3);
    assert_eq!(wait_for_last_value(&mut app), Some(GameValue::Draw));
    assert_matches!(wait_for_last_value(app.paint_wall(2, 0)), Some(GameValue::Caught(_)));
    assert_eq!(wait_for_last_value(app.send_action(Action::Undo)), Some(GameValue::Draw));
}

#[test]
fn second_defender_makes_the_round_unsolvable() {
    let mut app = TestApp::from_map(LOOP_WITH_DEAD_END, "null", "null");
    app.send_action(Action::SetAnalysisEnabled(true)).step_ticks(3);
    assert_eq!(wait_for_analysis(&mut app).error(), None);
    app.apply_edit(Edit::AddBots(Team::Defender, vec![Cell::new(7, 3)]));
    assert_eq!(wait_for_analysis(&mut app).error(), Some(&SolveError::Teams([1, 2])));
}

#[test]
fn analysis_uses_the_cache_of_the_initial_registry_after_undo_and_open() {
    let scenario = parse_scenario(LOOP_WITH_DEAD_END, "null", "null");
    let registry = Registry::builtin();
    let (problem, _) = scenario.problem().unwrap();
    let cached_solution = registry.solution_cache().solve(&problem, &Solving::default()).unwrap();
    let uses_cached_solution =
        |app: &mut TestApp| Arc::ptr_eq(wait_for_analysis(app).solution().unwrap(), &cached_solution);

    let loaded =
        LoadedScenario { scenario: scenario.clone(), origin: Origin::Named("test".into()), import: None };
    let mut app = TestApp::with_options(loaded, &MatchOptions::default(), registry);
    assert!(uses_cached_solution(app.send_action(Action::SetAnalysisEnabled(true))));
    assert!(!uses_cached_solution(app.paint_wall(2, 0)));
    assert!(uses_cached_solution(app.send_action(Action::Undo)));

    app.send_action(Action::SetAnalysisEnabled(false))
        .send_action(Action::OpenInMemory("copy".into(), Box::new(scenario)));
    assert!(uses_cached_solution(app.send_action(Action::SetAnalysisEnabled(true))));
}
