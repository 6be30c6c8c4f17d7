//! The solver, its cache, the `perfect` strategy, and mistake detection.

mod bounds;
mod cache;
mod commands;
mod minimax;
mod mistakes;
mod random_games;
mod scenarios;

pub use scenarios::create_limited_registry;
