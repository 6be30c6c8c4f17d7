//! Checks the claims of `docs/strategies.md` on a small sample of seeds that were not used for tuning.

use crate::claims::{ClaimResult, SeedRange, pursuit, stealth};

fn sample_seeds(seed_count: u64) -> SeedRange {
    500_000..500_000 + seed_count
}

#[track_caller]
fn assert_satisfied(result: ClaimResult) {
    assert!(result.is_satisfied, "{}: {}", result.claim, result.measurement);
}

#[test]
fn one_chaser_catches_every_defender_in_empty_rooms_and_perfect_mazes() {
    assert_satisfied(pursuit::check_one_chaser_without_loops(sample_seeds(12)));
}

#[test]
fn pack_of_two_catches_every_defender_in_empty_rooms() {
    assert_satisfied(pursuit::check_two_pack_in_empty_rooms(sample_seeds(8)));
}

#[test]
fn pack_of_three_catches_every_defender_on_every_map_type() {
    assert_satisfied(pursuit::check_three_pack_on_all_maps(sample_seeds(42)));
}

#[test]
fn pack_of_two_allows_fewer_escapes_than_two_chasers_on_maps_with_loops() {
    assert_satisfied(pursuit::check_two_pack_on_loops(sample_seeds(30)));
}

#[test]
fn evader_survives_one_attacker_on_a_loop() {
    assert_satisfied(pursuit::check_evader_on_loops(sample_seeds(6)));
}

#[test]
fn evader_survives_when_the_only_reachable_loop_cell_is_a_corner() {
    // On this seed's map, an attacker has a shortcut across that corner.
    assert_satisfied(pursuit::check_evader_on_loops(2_000_058..2_000_059));
}

#[test]
fn evader_survives_five_times_as_long_as_run_away() {
    assert_satisfied(pursuit::check_evader_against_two_path_finders(sample_seeds(100)));
}

#[test]
fn repel_and_safety_map_survive_longer_than_run_away() {
    assert_satisfied(pursuit::check_repel_and_safety_map_survival(sample_seeds(140)));
}

#[test]
fn guards_find_a_stationary_defender_faster_than_random_walks() {
    assert_satisfied(stealth::check_guard_search_time(sample_seeds(140)));
}

#[test]
fn guards_catch_as_often_as_chasers_with_unlimited_sight() {
    assert_satisfied(stealth::check_guard_capture_rate(sample_seeds(70)));
}

#[test]
fn thief_escapes_more_often_than_a_shortest_path_baseline() {
    assert_satisfied(stealth::check_thief_escape_rate(sample_seeds(240)));
}
