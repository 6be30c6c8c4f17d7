//! The error type for scheduling a tournament.

use crate::scenario::ScenarioError;

/// The maximum number of matches in a tournament. Each result takes about 250 bytes, and briefly
/// twice that.
pub(super) const MAX_MATCH_COUNT: u128 = 10_000_000;

/// An error in the definition of a tournament.
#[derive(Debug, thiserror::Error)]
pub enum TournamentError {
    /// A scenario is invalid, or a strategy is unknown.
    #[error(transparent)]
    Scenario(#[from] ScenarioError),
    /// The bots or the goals do not fit on the map of the scenario with this name.
    #[error("{0}: {1}")]
    Placement(String, ScenarioError),
    /// The number of matches, which is the variant's field, is zero or over the limit.
    #[error("a tournament plays from 1 to {MAX_MATCH_COUNT} matches, and this one would play {0}")]
    Size(u128),
    /// The sweep axes conflict, have too many combinations, or have an invalid value.
    #[error("{0}")]
    Sweep(String),
    /// Comparison with perfect play was requested, but the solver cannot solve the scenarios.
    #[error("{0}")]
    Unsolvable(String),
}
