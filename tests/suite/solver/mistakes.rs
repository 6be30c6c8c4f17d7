//! Mistake detection.

use chaselab::{
    prelude::*,
    solver::{BotPositions, GameValue, Mistake, MistakeDetector, Solution, Solving},
};

use super::scenarios::solve_cached;
use crate::common::{assert_mentions, parse_scenario, start_match};
use crate::strategies::with_speeds;

/// A loop, with a dead end to the right of the defender.
const LOOP_WITH_DEAD_END: &str = ".....###\n.###.###\n.###.###\n.A.D....";

/// The positions on each of the first 200 ticks of `scenario`.
fn record_positions(scenario: &Scenario) -> Vec<BotPositions> {
    let mut game = start_match(scenario);
    let mut positions = vec![BotPositions::from_roster(game.bots()).unwrap()];
    while game.outcome().is_none() && game.tick() < 200 {
        game.play_tick();
        positions.push(BotPositions::from_roster(game.bots()).unwrap());
    }
    positions
}

/// Records the moves between `positions` from `first_tick` on.
fn record_ticks(
    detector: &mut MistakeDetector,
    solution: &Solution,
    positions: &[BotPositions],
    first_tick: u64,
) {
    for (tick, [before, after]) in (0..).zip(positions.array_windows()).skip(first_tick as usize) {
        detector.record_tick(solution, tick, before, after);
    }
}

fn detect_mistakes(scenario: &Scenario) -> Vec<Mistake> {
    let (problem, _) = scenario.problem().unwrap();
    let mut detector = MistakeDetector::default();
    record_ticks(&mut detector, &solve_cached(&problem), &record_positions(scenario), 0);
    detector.mistakes
}

fn detect_mistakes_near_dead_end(defenders: &str) -> Vec<Mistake> {
    detect_mistakes(&parse_scenario(LOOP_WITH_DEAD_END, "perfect", defenders))
}

#[test]
fn perfect_play_has_no_mistakes() {
    assert_eq!(detect_mistakes_near_dead_end("perfect"), []);
}

#[test]
fn entering_a_dead_end_is_a_mistake() {
    let mistakes = detect_mistakes_near_dead_end("single-mem-random");
    let [mistake] = mistakes[..] else { panic!("expected one mistake, found {mistakes:?}") };
    // The defender reaches the junction on tick 6, and can overshoot it by at most one step.
    assert!((6..=7).contains(&mistake.tick), "{mistake}");
    assert_eq!(mistake.team, Team::Defender);
    std::assert_matches!(mistake.played, (Some(Direction::Right), GameValue::Caught(_)));
    std::assert_matches!(mistake.best, (_, GameValue::Draw));
    assert_mentions(&mistake.to_string(), &["right loses in 0.", "escapes for ever"]);
}

#[test]
fn perfect_play_has_no_mistakes_at_fractional_speeds() {
    for (attacker_speed, defender_speed) in [(2.0, 2.5), (3.5, 2.0), (0.8, 0.5)] {
        let scenario = parse_scenario(LOOP_WITH_DEAD_END, "perfect", "perfect");
        assert_eq!(detect_mistakes(&with_speeds(scenario, attacker_speed, defender_speed)), []);
    }
}

/// The bundled `corner`, in which `run-away` flees into the dead end, with a defender at speed 3.2.
fn create_corner_scenario() -> Scenario {
    with_speeds(Scenario::open("corner").unwrap(), 2.0, 3.2)
}

#[test]
fn losing_move_is_marked_at_a_fractional_speed() {
    let mistakes = detect_mistakes(&create_corner_scenario());
    let mistake = mistakes.iter().find(|mistake| mistake.team == Team::Defender).unwrap();
    assert!(mistake.is_exact);
    std::assert_matches!((mistake.played, mistake.best), ((_, GameValue::Caught(_)), (_, GameValue::Draw)));
    // The defender has passed the junction in column 10.
    assert!(mistake.position.cell().x >= 10, "{mistake:?}");
}

#[test]
fn bounds_mark_a_range_of_ticks_that_contains_the_losing_move() {
    let scenario = create_corner_scenario();
    let exact_mistakes = detect_mistakes(&scenario);
    let losing_tick = exact_mistakes.iter().find(|mistake| mistake.team == Team::Defender).unwrap().tick;

    let (problem, _) = scenario.problem().unwrap();
    let solution =
        problem.solve_at(problem.finest_resolution_within(1_000_000).unwrap(), &Solving::default()).unwrap();
    let positions = record_positions(&scenario);
    let mut detector = MistakeDetector::default();
    record_ticks(&mut detector, &solution, &positions, 0);
    let mistakes = detector.mistakes.clone();
    let mistake = mistakes.iter().find(|mistake| mistake.team == Team::Defender).unwrap();
    assert!(
        (mistake.tick..mistake.proven_tick).contains(&losing_tick),
        "{mistake}, expected tick {losing_tick}"
    );
    assert_mentions(&mistake.to_string(), &["or a later move before tick", "escapes for ever (bounds)"]);

    // A rewind into the range discards the mistake, and the same moves prove it again.
    detector.discard_from(mistake.proven_tick);
    assert!(!detector.mistakes.contains(mistake));
    record_ticks(&mut detector, &solution, &positions, mistake.proven_tick - 1);
    assert_eq!(detector.mistakes, mistakes);
}
