//! The `walled` and `smooth` danger models.

use crate::common::{parse_scenario, start_match};
use chaselab::prelude::*;

/// A 9×7 room with an attacker at (4, 3).
const OPEN_ROOM: &str = "\
.........
.........
.........
....A....
.........
.........
.........";

/// The danger grid after `tick_count` ticks of `single-mem-random` attackers on the text grid `map`.
fn compute_danger(map: &str, model: DangerModel, tick_count: u64) -> Grid<u32> {
    let scenario =
        Scenario { danger: model, ticks: tick_count, ..parse_scenario(map, "single-mem-random", "null") };
    let mut game = start_match(&scenario);
    game.play().unwrap();
    game.snapshot().view().danger().clone()
}

#[test]
fn walled_model_equals_square_model_without_walls() {
    let map = "A.......\n...AA...\n........\n........\n.......A";
    for tick_count in [0, 4, 50] {
        assert_eq!(
            compute_danger(map, DangerModel::Walled, tick_count),
            compute_danger(map, DangerModel::Square, tick_count)
        );
    }
}

#[test]
fn only_square_model_crosses_walls() {
    let map = "..#..\n.A#..\n..#..";
    let cell_behind_wall = Cell::new(3, 1);
    for (model, expected) in [(DangerModel::Square, 10), (DangerModel::Walled, 0), (DangerModel::Smooth, 0)] {
        assert_eq!(compute_danger(map, model, 0)[cell_behind_wall], expected, "{model}");
    }
}

#[test]
fn smooth_model_falls_off_with_euclidean_distance() {
    let danger = compute_danger(OPEN_ROOM, DangerModel::Smooth, 0);
    assert_eq!(danger.rows().nth(3).unwrap(), [0, 10, 40, 90, 160, 90, 40, 10, 0]);
    // Two cells along the diagonal is 34 points, which is between two and three cells along a row.
    assert_eq!(danger[Cell::new(6, 5)], 16);
}

#[test]
fn smooth_model_changes_with_movement_within_a_cell() {
    let cell_ahead = Cell::new(6, 3);
    let scores =
        [0, 1, 2, 3].map(|tick_count| compute_danger(OPEN_ROOM, DangerModel::Smooth, tick_count)[cell_ahead]);
    assert_eq!(scores, [40, 47, 55, 63]);
}

#[test]
fn run_away_moves_directly_away_from_a_nearby_attacker() {
    let cases = [(".......\n...D.A.\n.......", Direction::Left), ("...\n...\n.D.\n.A.", Direction::Up)];
    for (map, expected_heading) in cases {
        for seed in 0..20 {
            let mut game = start_match(&Scenario { seed, ..parse_scenario(map, "null", "run-away") });
            game.play_tick();
            assert_eq!(game.bots().team(Team::Defender)[0].heading, expected_heading);
        }
    }
}
