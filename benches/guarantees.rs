//! Checks the strategies' guarantees on many maps, and prints the table for `docs/strategies.md`.
//!
//! `cargo bench --no-default-features --bench guarantees [FIRST_SEED [MAPS]]`

#[path = "../tests/suite/claims/mod.rs"]
mod claims;

use std::process::ExitCode;

use claims::{pursuit, stealth};

/// The strategies were tuned only on lower seeds.
const DEFAULT_FIRST_SEED: u64 = 5_000_000;

const DEFAULT_MAP_COUNT: u64 = 700;

fn main() -> ExitCode {
    let mut numeric_arguments = std::env::args().filter_map(|argument| argument.parse::<u64>().ok());
    let first_seed = numeric_arguments.next().unwrap_or(DEFAULT_FIRST_SEED);
    let map_count = numeric_arguments.next().unwrap_or(DEFAULT_MAP_COUNT);
    let checks = [
        pursuit::check_one_chaser_without_loops,
        pursuit::check_two_pack_in_empty_rooms,
        pursuit::check_three_pack_on_all_maps,
        pursuit::check_two_pack_on_loops,
        pursuit::check_evader_on_loops,
        pursuit::check_evader_against_two_path_finders,
        pursuit::check_repel_and_safety_map_survival,
        stealth::check_guard_search_time,
        stealth::check_guard_capture_rate,
        stealth::check_thief_escape_rate,
    ];

    let mut exit_code = ExitCode::SUCCESS;
    println!("| claim | measured |\n|---|---|");
    for check_claim in checks {
        let result = check_claim(first_seed..first_seed + map_count);
        if result.is_satisfied {
            println!("| {} | {} |", result.claim, result.measurement);
        } else {
            println!("| {} | **broken**: {} |", result.claim, result.measurement);
            exit_code = ExitCode::FAILURE;
        }
    }
    exit_code
}
