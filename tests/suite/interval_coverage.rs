//! Measures the coverage of a tournament's confidence intervals, and the false positive rate of its
//! paired test, by splitting one large tournament into independent blocks of seeds.

use std::collections::BTreeMap;

use chaselab::{
    prelude::*,
    tournament::{DEFAULT_SCENARIOS, Leaderboard, Results, stats::Estimate},
};

const BLOCK_COUNT: usize = 100;
const SEEDS_PER_BLOCK: usize = 20;

/// The entrant indices of `single-mem-random` and `twin`.
const TWIN_INDICES: [usize; 2] = [0, 1];

/// The tournament to measure.
pub struct Experiment<'a> {
    /// The attackers in addition to `single-mem-random` and `twin`, as a comma-separated list.
    pub other_attackers: &'a str,
    /// The defenders, as a comma-separated list.
    pub defenders: &'a str,
    /// The tick limit of each match.
    pub tick_limit: u64,
    /// The first seed of the first block.
    pub first_seed: u64,
}

/// Counts of blocks, out of 100.
#[derive(Debug)]
pub struct Coverage {
    /// For each statistic, the number of blocks whose interval contains the value over all 2,000 seeds.
    /// Sorted in ascending order.
    pub covering_block_counts: Vec<usize>,
    /// The number of blocks in which `single-mem-random` and `twin` differ significantly: first in the
    /// pooled ranking, and then in each scenario's.
    pub false_positive_counts: Vec<usize>,
}

/// The policy of `single-mem-random`, with different random numbers.
#[derive(Clone)]
struct Twin;

impl Strategy for Twin {
    type Memory = ();

    fn decide(&self, me: &mut Mind<()>, world: &WorldView) -> Intent {
        // The discarded value shifts the random stream relative to that of `single-mem-random`.
        let _discarded: u32 = me.rng.random();
        let open_directions = world.open(&me.bot);
        if open_directions.contains(me.bot.heading) {
            Some(me.bot.heading)
        } else {
            open_directions.choose(me.rng)
        }
    }
}

/// Plays `experiment`, and compares the intervals of each block with the estimates from all blocks.
pub fn measure_coverage(experiment: &Experiment) -> Coverage {
    let results = play_experiment(experiment);
    let reference_estimates: Vec<_> =
        compute_leaderboards(&results).iter().flat_map(list_estimates).collect();

    let mut covering_block_counts = vec![0; reference_estimates.len()];
    let mut false_positive_counts = vec![0; 1 + DEFAULT_SCENARIOS.len()];
    for block_rows in results.rows.chunks(results.rows.len() / BLOCK_COUNT) {
        let block_results = Results {
            tournament: results.tournament.clone(),
            rows: block_rows.to_vec(),
            heat_maps: Vec::new(),
        };
        let leaderboards = compute_leaderboards(&block_results);
        for (index, estimate) in leaderboards.iter().flat_map(list_estimates).enumerate() {
            if (estimate.low..=estimate.high).contains(&reference_estimates[index].value) {
                covering_block_counts[index] += 1;
            }
        }
        for (index, leaderboard) in leaderboards.iter().enumerate() {
            if are_twins_separated(leaderboard) {
                false_positive_counts[index] += 1;
            }
        }
    }
    covering_block_counts.sort_unstable();
    Coverage { covering_block_counts, false_positive_counts }
}

fn play_experiment(experiment: &Experiment) -> Results {
    let registry = Registry::builtin().with("twin", Teams::Both, "", Twin);
    let options = MatchOptions {
        attackers: Some(format!("single-mem-random,twin,{}", experiment.other_attackers)),
        defenders: Some(experiment.defenders.to_owned()),
        ticks: Some(experiment.tick_limit),
        seed: Some(experiment.first_seed),
        ..Default::default()
    };
    let seed_count = (BLOCK_COUNT * SEEDS_PER_BLOCK) as u64;
    Tournament::open(&DEFAULT_SCENARIOS, &options, seed_count, &registry).unwrap().play()
}

/// Returns the pooled leaderboard, followed by each scenario's.
fn compute_leaderboards(results: &Results) -> Vec<Leaderboard> {
    let mut leaderboards = vec![results.compute_leaderboard()];
    leaderboards
        .extend(results.compute_scenario_leaderboards().into_iter().map(|(_, leaderboard)| leaderboard));
    leaderboards
}

/// Lists the capture rate and the mean and median length of every entrant and pairing, in an order that does not
/// depend on the ranks.
fn list_estimates(leaderboard: &Leaderboard) -> Vec<Estimate> {
    let [attackers, defenders] = &leaderboard.rankings;
    let mut stats_by_entrants = BTreeMap::new();
    for attacker in attackers {
        stats_by_entrants.insert([Some(attacker.entrant_index), None], &attacker.stats);
    }
    for defender in defenders {
        stats_by_entrants.insert([None, Some(defender.entrant_index)], &defender.stats);
    }
    for (attacker, row) in attackers.iter().zip(&leaderboard.pairings) {
        for (defender, stats) in defenders.iter().zip(row) {
            stats_by_entrants.insert([Some(attacker.entrant_index), Some(defender.entrant_index)], stats);
        }
    }
    stats_by_entrants
        .into_values()
        .flatten()
        .flat_map(|stats| [stats.capture_rate, stats.mean_ticks, stats.median_estimate])
        .collect()
}

/// Whether the ranking has a significant difference anywhere between the twins. Other entrants can be
/// ranked between them.
fn are_twins_separated(leaderboard: &Leaderboard) -> bool {
    let ranking = &leaderboard.rankings[Team::Attacker];
    let mut ranking_indices = TWIN_INDICES
        .map(|entrant_index| ranking.iter().position(|entry| entry.entrant_index == entrant_index).unwrap());
    ranking_indices.sort_unstable();
    let [upper_index, lower_index] = ranking_indices;
    ranking[upper_index..lower_index].iter().any(|entry| !entry.is_too_close_to_call)
}
