//! The cache of solutions.

use std::sync::Arc;

use chaselab::{
    prelude::*,
    solver::{Problem, SolutionCache, SolveError, Solving},
};

use crate::common::map_size;

fn parse_problem(map: &str) -> Problem {
    let (problem, _) = Scenario::parse(map).unwrap().problem().unwrap();
    problem
}

#[test]
fn concurrent_requests_share_one_solution() {
    let cache = SolutionCache::default();
    let problem = parse_problem("A....\n.###.\n....D");
    let solutions = std::thread::scope(|scope| {
        let threads = [(); 4].map(|()| scope.spawn(|| cache.solve(&problem, &Solving::default()).unwrap()));
        threads.map(|thread| thread.join().unwrap())
    });
    assert!(solutions.iter().all(|solution| Arc::ptr_eq(solution, &solutions[0])));
}

/// One of `2^bit_count` distinct tiny problems. The bits of `index` select a row of walls.
fn create_numbered_problem(index: usize, bit_count: usize) -> Problem {
    let mut problem = parse_problem("AD");
    let is_floor = |cell: Cell| cell.x % 2 == 0 && (cell.x == 0 || index >> (cell.x / 2 - 1) & 1 == 1);
    problem.map = Map::from_fn(map_size(2 * bit_count + 1, 1), is_floor).into();
    problem
}

#[test]
fn cyclic_requests_for_200_small_problems_solve_each_once() {
    let cache = SolutionCache::default();
    let solve = |index| cache.solve(&create_numbered_problem(index, 8), &Solving::default()).unwrap();
    let first_solutions: Vec<_> = (0..200).map(|index| Arc::downgrade(&solve(index))).collect();
    for (index, first_solution) in first_solutions.iter().enumerate() {
        assert_eq!(Arc::as_ptr(&solve(index)), first_solution.as_ptr(), "problem {index}");
    }
}

#[test]
fn cache_evicts_the_least_recently_used_solutions_that_no_caller_references() {
    let cache = SolutionCache::default();
    let solve = |index| cache.solve(&create_numbered_problem(index, 11), &Solving::default()).unwrap();
    let referenced = solve(0);
    let reused = Arc::downgrade(&solve(1));
    let unreferenced = Arc::downgrade(&solve(2));
    assert!(unreferenced.upgrade().is_some());
    // The cache retains 1,024 solutions.
    for index in 3..1030 {
        solve(index);
        solve(1);
    }
    assert!(unreferenced.upgrade().is_none());
    assert!(reused.upgrade().is_some());
    assert!(Arc::ptr_eq(&solve(0), &referenced));
}

#[test]
fn byte_count_includes_the_move_lists() {
    let solution = parse_problem("AA......D").solve(&Solving::default()).unwrap();
    // The corridor has 49 positions at speed 2, and so 1,225 pairs of attackers. A pair has up to 9 joint
    // moves of 4 bytes, and one word in each of 2 * (6 + 1) bit planes, since the longest chase is 43 ticks.
    let depth_table_bytes = 1225 * 14 * 8;
    let move_list_bytes = 1225 * 8 * 4;
    assert!(solution.byte_count() >= depth_table_bytes + move_list_bytes, "{}", solution.byte_count());
}

#[test]
fn cancelled_solve_returns_an_error() {
    let problem = parse_problem("A...D");
    let progress = Solving::default();
    progress.cancellation.cancel();
    assert_eq!(problem.solve(&progress).err(), Some(SolveError::Cancelled));
    assert_eq!(SolutionCache::default().solve(&problem, &progress).err(), Some(SolveError::Cancelled));
}
