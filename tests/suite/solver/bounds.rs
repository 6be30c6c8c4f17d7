//! Bounds for games that are too large to solve exactly.

use chaselab::{
    prelude::*,
    sim::Carry,
    solver::{BotPositions, Problem, Solving},
};
use proptest::{prop_assert, proptest};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use super::scenarios::{any_solvable_scenario, create_limited_registry};
use crate::common::{assert_mentions, list_floor_cells, parse_scenario, proptest_config};
use crate::strategies::with_speeds;

/// A position anywhere on the floor and a carry that a bot with `speed` can have.
fn draw_bot_state(problem: &Problem, speed: Speed, rng: &mut Xoshiro256PlusPlus) -> (Point, Carry) {
    let has_carry = speed.tenths() != 10 * speed.points();
    let spacing = if has_carry { 1 } else { speed.points() };
    let mut position = list_floor_cells(&problem.map).choose(rng).unwrap().centre();
    for direction in [Direction::Right, Direction::Down] {
        let moved = position.moved(direction, spacing * rng.random_range(0..CELL / spacing));
        if rng.random() && problem.map.fits(moved) {
            position = moved;
        }
    }
    let max_carry = if speed.points() > 1 && rng.random() { 120 } else { 9 };
    (position, Carry(rng.random_range(0..=max_carry)))
}

fn draw_positions(problem: &Problem, rng: &mut Xoshiro256PlusPlus) -> BotPositions {
    let attackers: Vec<_> =
        problem.attacker_speeds.iter().map(|&speed| draw_bot_state(problem, speed, rng)).collect();
    let attackers = [attackers[0], attackers[attackers.len() - 1]];
    let (defender, defender_carry) = draw_bot_state(problem, problem.defender_speed, rng);
    BotPositions {
        attackers: attackers.map(|(position, _)| position),
        attacker_carries: attackers.map(|(_, carry)| carry),
        defender,
        defender_carry,
    }
}

proptest! {
    #![proptest_config(proptest_config(60))]

    #[test]
    fn bounds_never_exceed_the_exact_value_of_a_move(
        scenario in any_solvable_scenario(4, &[0.5, 0.8, 1.0, 1.5, 2.0, 2.5, 3.0, 3.2, 4.0, 4.7, 5.0, 6.0]),
    ) {
        let (problem, _) = scenario.problem().unwrap();
        let exact_resolution = problem.exact_resolution();
        proptest::prop_assume!((20_000..10_000_000).contains(&exact_resolution.estimated_bytes));
        let exact = problem.solve_at(exact_resolution.clone(), &Solving::default()).unwrap();
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        for divisor in [2, 10, 50] {
            let Ok(resolution) = problem.finest_resolution_within(exact_resolution.state_count / divisor) else { break };
            let bounded = problem.solve_at(resolution, &Solving::default()).unwrap();
            for _ in 0..100 {
                let positions = draw_positions(&problem, rng);
                prop_assert!(exact.verdict(&positions).exact && !bounded.verdict(&positions).exact);
                for team in Team::BOTH {
                    let moves = bounded.evaluate_moves(&positions, team).into_iter();
                    for ((intents, bound), (exact_intents, value)) in moves.zip(exact.evaluate_moves(&positions, team)) {
                        prop_assert!(intents == exact_intents);
                        prop_assert!(
                            bound.score_for(team) <= value.score_for(team),
                            "{team} plays {intents:?} at {positions:?}: {bound:?}, and exactly {value:?}"
                        );
                    }
                }
            }
        }
    }
}

const RING: &str = "A....\n.###.\n.###.\n....D";

#[test]
fn bounds_decide_a_clear_difference_in_speed() {
    for (attacker_speed, defender_speed, expected_winner) in
        [(3.3, 1.7, Team::Attacker), (1.7, 3.3, Team::Defender)]
    {
        let scenario = with_speeds(Scenario::parse(RING).unwrap(), attacker_speed, defender_speed);
        let (problem, start) = scenario.problem().unwrap();
        let cache = create_limited_registry(1_000_000).solution_cache();
        let bounds = cache.solve(&problem, &Solving::default()).unwrap().verdict(&start);
        assert!(!bounds.exact);
        assert_eq!(bounds.find_winner(false, 3000), Some(expected_winner));
    }
}

#[test]
fn disagreeing_bounds_are_undecided_and_perfect_refuses_to_play() {
    for (attackers, defenders) in [("perfect", "null"), ("null", "perfect")] {
        let scenario = with_speeds(parse_scenario(RING, attackers, defenders), 2.1, 2.1);
        let registry = create_limited_registry(1_000_000);
        let (problem, start) = scenario.problem().unwrap();
        let solution = registry.solution_cache().solve(&problem, &Solving::default()).unwrap();
        assert_mentions(&solution.verdict(&start).describe(false, 3000), &["undecided"]);
        assert_mentions(&solution.verdict(&start).describe_position(false), &["undecided"]);
        assert_eq!(solution.prove_defender_at(&start, start.defender.cell()), None);
        assert_eq!(solution.is_always_won(start.defender.cell()), None);

        let failure = Match::new(scenario.setup(&registry).unwrap()).play().unwrap_err();
        assert_eq!(failure.tick, 1);
        assert_mentions(&failure.message, &["undecided"]);
    }
}

#[test]
fn exact_solution_states_nothing_about_a_position_that_it_lacks() {
    let (problem, start) = Scenario::parse("A...D").unwrap().problem().unwrap();
    let solution = problem.solve(&Solving::default()).unwrap();
    // At speed 2, only a change of speed leads to an odd coordinate.
    let positions = BotPositions { defender: start.defender.moved(Direction::Left, 1), ..start };
    let bounds = solution.verdict(&positions);
    assert!(!bounds.exact);
    assert_eq!(bounds.find_winner(false, 3000), None);
}
