//! The [`Strategy`](strategy::Strategy) trait, what a strategy sees, and the code that runs strategies.

pub(super) mod active_strategies;
pub(super) mod explanation;
pub(super) mod failure;
pub(super) mod parameters;
pub(super) mod registry;
pub(super) mod roster;
pub(super) mod runner;
mod sorted_bots;
pub(super) mod strategy;
pub(super) mod world_view;
