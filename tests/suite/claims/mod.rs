//! The claims of `docs/strategies.md`, measured on seeded maps. The tests check a small sample of seeds,
//! and `cargo bench --bench guarantees` checks a large sample.

mod loop_oracle;
pub mod pursuit;
pub mod stealth;

use std::{ops::Range, sync::LazyLock};

use chaselab::{map::Size, prelude::*, scenario::BotPlacement};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use rayon::prelude::*;

/// The result of checking one claim.
pub struct ClaimResult {
    pub claim: &'static str,
    /// The measured values, as text for the table in the docs.
    pub measurement: String,
    pub is_satisfied: bool,
}

/// The seeds of the maps on which a claim is checked.
pub type SeedRange = Range<u64>;

/// Shared by all matches, so that they share its solution cache.
static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::builtin);

/// Generates a map from 10×10 to 40×40 with `attacker_count` attackers and one defender, at a path distance
/// of at least 6 cells. Consecutive seeds cycle through `generators`.
fn generate_scenario(generators: &[Generator], seed: u64, attacker_count: usize) -> Scenario {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let width = rng.random_range(10..=40_u32) as usize;
    let height = rng.random_range(10..=40_u32) as usize;
    let generator = generators[seed as usize % generators.len()];
    let map = generator.generate(Size::new(width, height).unwrap(), seed);
    let bots = Spawn::new(attacker_count, 1).unwrap().place_apart(&map, seed, 6).unwrap();
    Scenario { bots: BotPlacement::Fixed(bots), seed, ..Scenario::new(map) }
}

/// The mean over `seeds` of `measure_ticks`, which runs in parallel.
fn compute_mean_ticks(seeds: &SeedRange, measure_ticks: impl Fn(u64) -> u64 + Send + Sync) -> f64 {
    let total_ticks: u64 = seeds.clone().into_par_iter().map(measure_ticks).sum();
    total_ticks as f64 / seeds.clone().count() as f64
}
