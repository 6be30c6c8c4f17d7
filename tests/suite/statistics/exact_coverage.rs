//! The exact coverage of each kind of interval, for 1 to 6 matches a seed.

use chaselab::{
    prelude::*,
    tournament::{
        Curve,
        stats::{Estimate, SeedSample},
    },
};

use super::{
    MIN_COVERAGE, contains_value,
    enumeration::{PROBABILITY_GRID, SampleSpace, list_three_point_distributions},
    synthetic_results::{TICK_LIMIT, assign_lengths, play_template},
};

const MATCH_COUNTS: std::ops::RangeInclusive<usize> = 1..=6;

/// Enumerates the win rate's estimates, where a seed has `match_count` matches and one of `win_counts`.
fn enumerate_win_rates(win_counts: &[usize], match_count: usize, seed_count: usize) -> SampleSpace<Estimate> {
    SampleSpace::new(win_counts, seed_count, |seeds| {
        let to_sample = |&win_count: &usize| SeedSample { sum: win_count as f64, count: match_count };
        Estimate::from_proportions(&seeds.iter().map(to_sample).collect::<Vec<_>>())
    })
}

/// The distribution of the number of successes among independent events with `probabilities`.
fn compute_success_distribution(probabilities: &[f64]) -> Vec<f64> {
    let mut distribution = vec![1.0];
    for probability in probabilities {
        let mut next = vec![0.0; distribution.len() + 1];
        for (success_count, mass) in distribution.iter().enumerate() {
            next[success_count] += mass * (1.0 - probability);
            next[success_count + 1] += mass * probability;
        }
        distribution = next;
    }
    distribution
}

#[test]
fn win_rate_interval_covers_independent_correlated_and_stratified_matches() {
    for match_count in MATCH_COUNTS {
        let win_counts: Vec<_> = (0..=match_count).collect();
        let mut distributions = Vec::new();
        for rate in PROBABILITY_GRID {
            let independent = compute_success_distribution(&vec![rate; match_count]);
            // With probability `correlation`, all the matches of a seed have the same result.
            for correlation in [0.0, 0.1, 0.5, 1.0] {
                let mut mixture: Vec<_> = independent.iter().map(|mass| mass * (1.0 - correlation)).collect();
                mixture[0] += correlation * (1.0 - rate);
                mixture[match_count] += correlation * rate;
                distributions.push(mixture);
            }
            // Half of the opponents always lose.
            let mut rates = vec![rate; match_count];
            rates[..match_count / 2].fill(1.0);
            distributions.push(compute_success_distribution(&rates));
        }

        for seed_count in [1, 2, 3, 5, 7] {
            let space = enumerate_win_rates(&win_counts, match_count, seed_count);
            for distribution in &distributions {
                let mean_wins: f64 =
                    distribution.iter().enumerate().map(|(wins, mass)| wins as f64 * mass).sum();
                let true_rate = mean_wins / match_count as f64;
                let coverage =
                    space.compute_probability(distribution, |rate| contains_value(*rate, true_rate));
                assert!(coverage >= MIN_COVERAGE, "{coverage} with {seed_count} seeds of {distribution:?}");
            }
        }
    }
}

#[test]
fn win_rate_interval_covers_rare_outcomes() {
    for match_count in MATCH_COUNTS {
        for usual_wins in 0..match_count {
            let win_counts = [0, usual_wins, match_count];
            for seed_count in [10, 20, 30] {
                let space = enumerate_win_rates(&win_counts, match_count, seed_count);
                for distribution in list_three_point_distributions() {
                    let true_rate =
                        distribution[1] * usual_wins as f64 / match_count as f64 + distribution[2];
                    let coverage =
                        space.compute_probability(&distribution, |rate| contains_value(*rate, true_rate));
                    assert!(
                        coverage >= MIN_COVERAGE,
                        "{coverage} with {seed_count} seeds of {win_counts:?} at {distribution:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn mean_and_median_intervals_cover_short_long_and_timed_out_matches() {
    // The lengths of a seed's matches: all short, mixed, or all timeouts.
    let outcomes = [[30, 31, 30, 33, 30, 32], [37, 900, 40, TICK_LIMIT, 2, 37], [TICK_LIMIT; 6]];
    for match_count in MATCH_COUNTS {
        for seed_count in [1, 5, 6, 10, 20] {
            let mut results = play_template("chaser", match_count, seed_count, &[]);
            let space = SampleSpace::new(&outcomes, seed_count, |seeds| {
                assign_lengths(&mut results, |key| seeds[key.seed as usize][key.variant_index]);
                results.compute_pairing_stats([0, 0]).unwrap()
            });
            for distribution in list_three_point_distributions() {
                let mut masses = Vec::new();
                for (lengths, probability) in outcomes.iter().zip(distribution) {
                    masses.extend(
                        lengths[..match_count].iter().map(|&ticks| (ticks, probability / match_count as f64)),
                    );
                }
                let true_mean: f64 = masses.iter().map(|&(ticks, mass)| ticks as f64 * mass).sum();
                let true_median = find_median(masses);
                let coverages = [
                    space.compute_probability(&distribution, |stats| {
                        contains_value(stats.mean_ticks, true_mean)
                    }),
                    space.compute_probability(&distribution, |stats| {
                        contains_value(stats.median_estimate, true_median)
                    }),
                ];
                assert!(
                    coverages.iter().all(|&coverage| coverage >= MIN_COVERAGE),
                    "{coverages:?} with {seed_count} seeds of {match_count} matches at {distribution:?}"
                );
            }
        }
    }
}

/// The median of a distribution, given each length with its probability.
fn find_median(mut masses: Vec<(u64, f64)>) -> f64 {
    masses.sort_by_key(|&(ticks, _)| ticks);
    let mut cumulative_mass = 0.0;
    for (ticks, mass) in masses {
        cumulative_mass += mass;
        if cumulative_mass >= 0.5 {
            return ticks as f64;
        }
    }
    unreachable!("the probabilities sum to 1");
}

/// Enumerates whether the ranking of two attackers has a significant lead. An outcome gives each attacker's
/// number of wins among the `match_count` matches of a seed, and the length of those wins.
fn enumerate_leads(
    outcomes: &[[(usize, u64); 2]],
    match_count: usize,
    seed_count: usize,
) -> SampleSpace<bool> {
    let mut results = play_template("chaser,path-finder", match_count, seed_count, &[]);
    SampleSpace::new(outcomes, seed_count, |seeds| {
        assign_lengths(&mut results, |key| {
            let (win_count, ticks) = seeds[key.seed as usize][key.pairing[Team::Attacker]];
            if key.variant_index < win_count { ticks } else { TICK_LIMIT }
        });
        !results.compute_ranking(Team::Attacker)[0].is_too_close_to_call
    })
}

#[test]
fn lead_between_equal_win_rates_is_rarely_significant_even_if_one_entrant_rarely_loses_a_whole_seed() {
    for match_count in MATCH_COUNTS {
        for usual_lead in [1, match_count] {
            let outcomes = [[(0, 40), (match_count, 40)], [(1, 40), (1, 40)], [(usual_lead, 40), (0, 40)]];
            for seed_count in [6, 9, 17] {
                let space = enumerate_leads(&outcomes, match_count, seed_count);
                for tie_probability in PROBABILITY_GRID {
                    let scale = (1.0 - tie_probability) / (usual_lead + match_count) as f64;
                    let distribution =
                        [scale * usual_lead as f64, tie_probability, scale * match_count as f64];
                    let coverage =
                        space.compute_probability(&distribution, |&is_significant| !is_significant);
                    assert!(coverage >= MIN_COVERAGE, "{coverage} with {seed_count} seeds of {outcomes:?}");
                }
            }
        }
    }
}

#[test]
fn lead_between_equal_entrants_is_rarely_significant_by_wins_or_by_time() {
    for match_count in MATCH_COUNTS {
        let [winner, faster, slower, loser] = [(match_count, 40), (1, 30), (1, 50), (0, 40)];
        let outcomes = [[winner, loser], [loser, winner], [faster, slower], [slower, faster]];
        for seed_count in [6, 9] {
            let space = enumerate_leads(&outcomes, match_count, seed_count);
            for probability in PROBABILITY_GRID {
                let distribution =
                    [probability, probability, 1.0 - probability, 1.0 - probability].map(|mass| mass / 2.0);
                let coverage = space.compute_probability(&distribution, |&is_significant| !is_significant);
                assert!(coverage >= MIN_COVERAGE, "{coverage} with {seed_count} seeds of {outcomes:?}");
            }
        }
    }
}

/// The true curve can cross 50% anywhere between the second and the third value, so the interval must
/// contain both. A seed's wins at the four values are perfectly correlated, as are its matches.
#[test]
fn crossing_interval_covers_a_curve_of_any_shape() {
    const AXIS_VALUES: [f64; 4] = [1.0, 2.0, 8.0, 9.0];
    // An outcome is the index of the first value at which the seed is won.
    let outcomes = [0, 1, 2, 3, 4];
    for match_count in MATCH_COUNTS {
        for seed_count in [3, 9] {
            let space = SampleSpace::new(&outcomes, seed_count, |seeds| {
                let estimate_rate = |value_index: usize| {
                    let to_sample = |&first_index: &usize| SeedSample {
                        sum: f64::from(first_index <= value_index) * match_count as f64,
                        count: match_count,
                    };
                    Some(Estimate::from_proportions(&seeds.iter().map(to_sample).collect::<Vec<_>>()))
                };
                let curve =
                    Curve { secondary_values: Vec::new(), rates: (0..4).map(estimate_rate).collect() };
                curve.compute_crossing_interval(&AXIS_VALUES)
            });
            for rate_before in [0.0, 0.03, 0.3, 0.49] {
                for rate_after in [0.51, 0.7, 0.97, 1.0] {
                    let [below, above] = [rate_before / 2.0, (1.0 - rate_after) / 2.0];
                    let distribution = [below, below, rate_after - rate_before, above, above];
                    let coverage = space.compute_probability(&distribution, |interval| {
                        interval.is_some_and(|[low, high]| low <= 2.0 && high >= 8.0)
                    });
                    assert!(
                        coverage >= MIN_COVERAGE,
                        "{coverage} with {seed_count} seeds of {distribution:?}"
                    );
                }
            }
        }
    }
}
