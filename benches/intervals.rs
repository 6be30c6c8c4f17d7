//! Measures the coverage of the confidence intervals on real matches, for `docs/statistics.md`.
//!
//! `cargo bench --no-default-features --bench intervals`

#[path = "../tests/suite/interval_coverage.rs"]
mod interval_coverage;

use interval_coverage::{Experiment, measure_coverage};

fn main() {
    let coverage = measure_coverage(&Experiment {
        other_attackers: "pack,chaser,path-finder",
        defenders: "evader,safety-map,run-away,null",
        tick_limit: 3000,
        first_seed: 2_000_000,
    });
    let covering_counts = &coverage.covering_block_counts;
    println!(
        "Of {} intervals, the worst held {} times in 100, and the median {}.",
        covering_counts.len(),
        covering_counts[0],
        covering_counts[covering_counts.len() / 2]
    );
    println!("Twins were called apart {:?} times: pooled, then on each map.", coverage.false_positive_counts);
}
