//! The coverage of intervals over many maps with one seed, and of a sweep's best point, by simulation.

use chaselab::{prelude::*, tournament::stats::SamplingUnit};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{
    MIN_COVERAGE, contains_value,
    synthetic_results::{TICK_LIMIT, assign_lengths, play_template},
};

const REPETITION_COUNT: u32 = 400;

#[track_caller]
fn assert_coverage(covering_count: u32, description: &str) {
    let coverage = f64::from(covering_count) / f64::from(REPETITION_COUNT);
    assert!(coverage >= MIN_COVERAGE, "{description}: {coverage}");
}

/// Two equal attackers play each map. A map is easy with probability `easy_rate`, and an attacker then
/// wins with probability 0.98, at a uniform tick from 100 to 299. On any other map both time out.
#[test]
fn intervals_over_many_maps_with_one_seed_cover_the_population_of_maps() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2027);
    for (map_count, easy_rate) in [(10, 0.8), (40, 0.6), (200, 0.99)] {
        let true_rate = 0.98 * easy_rate;
        let true_mean = true_rate * 199.5 + (1.0 - true_rate) * TICK_LIMIT as f64;
        let true_median = 99.0 + f64::ceil(200.0 * 0.5 / true_rate);
        let mut results = play_template("chaser,path-finder", map_count, 1, &[]);
        assert_eq!(results.compute_leaderboard().sampling_unit, SamplingUnit::Map);

        let mut covering_counts = [0; 5];
        for _ in 0..REPETITION_COUNT {
            let is_easy: Vec<_> = (0..map_count).map(|_| rng.random_bool(easy_rate)).collect();
            assign_lengths(&mut results, |key| {
                let is_win = is_easy[key.variant_index] && rng.random_bool(0.98);
                if is_win { rng.random_range(100..300) } else { TICK_LIMIT }
            });
            let attackers = results.compute_ranking(Team::Attacker);
            let first_attacker = attackers.iter().find(|entry| entry.entrant_index == 0).unwrap();
            // The defender has two correlated matches on each map.
            let defender_stats = results.compute_ranking(Team::Defender).remove(0).stats.unwrap();
            let checks = [
                contains_value(first_attacker.win_rate(Team::Attacker).unwrap(), true_rate),
                contains_value(defender_stats.attackers_win_rate, true_rate),
                contains_value(defender_stats.mean_ticks, true_mean),
                contains_value(defender_stats.median_estimate, true_median),
                attackers[0].is_too_close_to_call,
            ];
            for (count, is_covered) in covering_counts.iter_mut().zip(checks) {
                *count += u32::from(is_covered);
            }
        }
        for (check_index, count) in covering_counts.into_iter().enumerate() {
            assert_coverage(count, &format!("check {check_index} on {map_count} maps"));
        }
    }
}

#[test]
fn sweep_of_equal_points_rarely_rules_out_a_given_point() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2027);
    let mut results = play_template("chaser", 1, 30, &["attacker-speed=1..6".parse().unwrap()]);
    let mut covering_count = 0;
    for _ in 0..REPETITION_COUNT {
        assign_lengths(&mut results, |_| if rng.random() { rng.random_range(100..300) } else { TICK_LIMIT });
        let best = results.compute_sweep().unwrap().best_points.remove(0).unwrap();
        covering_count += u32::from(best.point_index == 0 || best.close_point_indices.contains(&0));
    }
    assert_coverage(covering_count, "the first of 6 equal points");
}
