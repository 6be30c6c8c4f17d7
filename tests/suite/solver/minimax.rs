//! Exact solutions against a reference implementation, and against play.

use std::collections::HashMap;

use chaselab::{prelude::*, solver::Problem};
use proptest::{prop_assert, prop_assert_eq, proptest, test_runner::TestCaseResult};

use super::scenarios::{any_solvable_scenario, compute_bounds};
use crate::common::{list_strategy_names, match_options, play_match, proptest_config};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct BotState {
    position: Point,
    carried_tenths: i32,
}

impl BotState {
    fn new(position: Point) -> Self {
        Self { position, carried_tenths: 0 }
    }

    /// The movement rule of `docs/rules.md`.
    fn step(self, direction: Direction, speed: Speed) -> Self {
        let max_distance = self.position.manhattan(self.position.stepped(direction, speed)) as i32;
        if speed.tenths() == 10 * speed.points() {
            return Self::new(self.position.moved(direction, max_distance));
        }
        let available_tenths = self.carried_tenths + speed.tenths();
        let distance = max_distance.min(available_tenths / 10);
        Self {
            position: self.position.moved(direction, distance),
            carried_tenths: (available_tenths - 10 * distance).min(10 * CELL),
        }
    }
}

/// The reference implementation: a depth-limited, memoized minimax that shares no code with the solver.
struct Minimax<'a> {
    problem: &'a Problem,
    first_mover: Team,
    /// Scores by the attackers' states, the defender's state and the remaining depth.
    memo: HashMap<([BotState; 2], BotState, u32), i32>,
}

impl Minimax<'_> {
    /// The defender's score: negative for a capture within `depth` ticks, positive for an escape, and
    /// otherwise 0. An earlier end has a larger magnitude.
    fn evaluate(&mut self, attackers: [BotState; 2], defender: BotState, depth: u32) -> i32 {
        if depth == 0 {
            return 0;
        }
        if let Some(&score) = self.memo.get(&(attackers, defender, depth)) {
            return score;
        }
        let attacker_moves = self.list_joint_destinations(attackers);
        let defender_moves = self.list_destinations(defender, self.problem.defender_speed);
        let first_mover = self.first_mover;
        let mut score_moves = |attackers, defender| self.evaluate_after_moves(attackers, defender, depth);
        let score = match first_mover {
            Team::Defender => defender_moves
                .iter()
                .filter_map(|&defender| {
                    attacker_moves.iter().map(|&attackers| score_moves(attackers, defender)).min()
                })
                .max(),
            Team::Attacker => attacker_moves
                .iter()
                .filter_map(|&attackers| {
                    defender_moves.iter().map(|&defender| score_moves(attackers, defender)).max()
                })
                .min(),
        };
        let score = score.unwrap();
        self.memo.insert((attackers, defender, depth), score);
        score
    }

    fn evaluate_after_moves(&mut self, attackers: [BotState; 2], defender: BotState, depth: u32) -> i32 {
        let overlaps_defender = |attacker: &BotState| {
            (attacker.position.x - defender.position.x).abs() < CELL
                && (attacker.position.y - defender.position.y).abs() < CELL
        };
        if attackers.iter().any(overlaps_defender) {
            -(depth as i32)
        } else if self.problem.goals.at(defender.position.cell()).is_some() {
            depth as i32
        } else {
            self.evaluate(attackers, defender, depth - 1)
        }
    }

    fn list_destinations(&self, from: BotState, speed: Speed) -> Vec<BotState> {
        let steps = self.problem.map.open(from.position).iter().map(|direction| from.step(direction, speed));
        steps.chain([from]).collect()
    }

    fn list_joint_destinations(&self, attackers: [BotState; 2]) -> Vec<[BotState; 2]> {
        let speeds = &self.problem.attacker_speeds;
        let mut destinations = Vec::new();
        for first in self.list_destinations(attackers[0], speeds[0]) {
            let second_destinations = match speeds.get(1) {
                Some(&speed) => self.list_destinations(attackers[1], speed),
                None => vec![first],
            };
            destinations.extend(second_destinations.into_iter().map(|second| [first, second]));
        }
        destinations
    }

    /// The magnitude of the score of a match that ends on `end_tick`.
    fn to_score_magnitude(end_tick: Option<u32>, max_depth: u32) -> i32 {
        end_tick.map_or(0, |tick| (max_depth + 1).saturating_sub(tick) as i32)
    }
}

/// The ticks of a match's capture and escape. An event that never occurs has `u64::MAX`.
struct EndTicks {
    capture: u64,
    escape: u64,
}

fn play_to_end(scenario: &Scenario, attackers: &str, defenders: &str) -> EndTicks {
    let summary = play_match(&scenario.clone().with(&match_options(attackers, defenders)));
    let get_tick = |outcome| if summary.outcome == Some(outcome) { summary.ticks } else { u64::MAX };
    EndTicks { capture: get_tick(Outcome::Caught), escape: get_tick(Outcome::Escaped) }
}

fn check_against_minimax(scenario: &Scenario, max_depth: u32) -> TestCaseResult {
    let (problem, start) = scenario.problem().unwrap();
    let bounds = compute_bounds(scenario);
    prop_assert!(bounds.exact);
    for first_mover in Team::BOTH {
        let end_ticks = match first_mover {
            Team::Attacker => [bounds.caught_within, bounds.held_until],
            Team::Defender => [bounds.lasts, bounds.escapes_within],
        };
        let [capture_score, escape_score] =
            end_ticks.map(|tick| Minimax::to_score_magnitude(tick, max_depth));
        let mut minimax = Minimax { problem: &problem, first_mover, memo: HashMap::new() };
        let expected =
            minimax.evaluate(start.attackers.map(BotState::new), BotState::new(start.defender), max_depth);
        prop_assert_eq!(escape_score - capture_score, expected, "{}s move first", first_mover);
    }
    Ok(())
}

proptest! {
    #![proptest_config(proptest_config(60))]

    #[test]
    fn solver_matches_minimax(scenario in any_solvable_scenario(4, &[4.0, 6.0, 6.0, 3.0])) {
        check_against_minimax(&scenario, 14)?;
    }

    #[test]
    fn solver_matches_minimax_at_fractional_speeds(
        scenario in any_solvable_scenario(3, &[0.5, 0.8, 3.5, 4.4, 5.0, 5.9, 6.0, 6.0, 4.0]),
    ) {
        let (problem, _) = scenario.problem().unwrap();
        proptest::prop_assume!(problem.exact_resolution().estimated_bytes < 3_000_000);
        check_against_minimax(&scenario, 9)?;
    }

    #[test]
    fn perfect_meets_its_bounds_against_every_builtin(
        scenario in any_solvable_scenario(5, &[2.0, 3.0, 4.0, 6.0]),
    ) {
        let bounds = compute_bounds(&scenario);
        let to_tick = |bound: Option<u32>| bound.map_or(u64::MAX, u64::from);
        for attackers in list_strategy_names(Team::Attacker).iter().map(String::as_str).chain(["perfect"]) {
            let end = play_to_end(&scenario, attackers, "perfect");
            prop_assert!(end.capture >= to_tick(bounds.lasts), "against {attackers}");
            prop_assert!(end.escape <= to_tick(bounds.escapes_within), "against {attackers}");
        }
        for defenders in list_strategy_names(Team::Defender).iter().map(String::as_str).chain(["perfect"]) {
            let end = play_to_end(&scenario, "perfect", defenders);
            prop_assert!(end.capture <= to_tick(bounds.caught_within), "against {defenders}");
            prop_assert!(end.escape >= to_tick(bounds.held_until), "against {defenders}");
        }
    }
}
