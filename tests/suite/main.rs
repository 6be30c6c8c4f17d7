//! Every integration test, in one binary so that Bevy is linked once.

mod aisimulator_parity;
mod claims;
mod cli_helpers;
mod command_line;
mod common;
mod danger;
mod determinism;
mod doc_calls;
mod doc_commands;
mod ecs;
mod entrants;
mod exports;
mod formats;
mod goals;
mod golden_hashes;
mod guard_and_thief;
mod interval_coverage;
mod layers;
mod levels;
mod library_errors;
mod many_maps;
mod maps;
mod output_directory;
mod parameters;
mod perception;
mod ranking;
mod rules;
mod scenario_save;
mod scenario_v2_format;
mod script_api;
mod script_directory;
mod script_limits;
mod scripts;
#[cfg(unix)]
mod signals;
mod solver;
mod speeds;
mod statistics;
mod strategies;
mod strategy_guarantees;
mod strategy_regressions;
mod sweeps;
mod tournaments;
#[cfg(feature = "gui")]
mod window;
mod workers;
