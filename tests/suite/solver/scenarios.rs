//! The scenarios and helpers that the solver's tests share.

use std::sync::Arc;

use chaselab::{
    prelude::*,
    scenario::{BotPlacement, Placement},
    solver::{OutcomeBounds, Problem, Solution, Solving},
};
use proptest::{prelude::any, strategy::Strategy as Arbitrary};

use crate::common::{REGISTRY, any_map, list_floor_cells, to_speed};

/// A defender and one or two attackers, each at one of `speeds`, on a map of up to `max_side` by `max_side`
/// cells. About 40% of the scenarios have an exit.
pub fn any_solvable_scenario(max_side: usize, speeds: &'static [f64]) -> impl Arbitrary<Value = Scenario> {
    (any_map(max_side), 1..=2_usize, any::<[(u8, u8); 4]>()).prop_map(|(map, attacker_count, rolls)| {
        let floor_cells = list_floor_cells(&map);
        let choose_cell = |roll: u8| floor_cells[usize::from(roll) % floor_cells.len()];
        let [bot_rolls @ .., (exit_cell_roll, exit_roll)] = rolls;

        let teams = [Team::Defender, Team::Attacker, Team::Attacker].into_iter().take(1 + attacker_count);
        let bots = teams.zip(bot_rolls).map(|(team, (cell_roll, speed_roll))| Placement {
            speed: Some(to_speed(speeds[usize::from(speed_roll) % speeds.len()])),
            ..Placement::new(team, choose_cell(cell_roll))
        });
        let exit = (exit_roll < 100).then_some((choose_cell(exit_cell_roll), Goal::Exit));
        Scenario {
            bots: BotPlacement::Fixed(bots.collect()),
            goals: Goals::from_iter(exit),
            ticks: 400,
            ..Scenario::new(map)
        }
    })
}

/// Solves `problem` through the cache that `perfect` uses in the tests' matches.
pub fn solve_cached(problem: &Problem) -> Arc<Solution> {
    REGISTRY.solution_cache().solve(problem, &Solving::default()).unwrap()
}

pub fn compute_bounds(scenario: &Scenario) -> OutcomeBounds {
    let (problem, start) = scenario.problem().unwrap();
    solve_cached(&problem).verdict(&start)
}

/// The built-in strategies, with a solution cache of their own that is limited to `max_state_count` states.
pub fn create_limited_registry(max_state_count: u64) -> Registry {
    let registry = Registry::builtin();
    registry.solution_cache().set_max_state_count(max_state_count);
    registry
}
