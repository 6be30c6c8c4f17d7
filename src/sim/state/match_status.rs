//! The tick counter, the seed, and the flags from which the outcome is derived.

use std::fmt;

use bevy::prelude::*;

use crate::{
    map::Team,
    platform::terminal_text::{escape_control_characters, escape_lines},
};

/// The number of ticks in one second of game time.
pub const TICKS_PER_SECOND: u32 = 30;

/// Formats `ticks` as seconds of game time, such as `3.1 s`.
pub(crate) fn format_game_time(ticks: impl Into<u64>) -> String {
    format!("{:.1} s", ticks.into() as f64 / f64::from(TICKS_PER_SECOND))
}

/// The progress of the running match. For its result, see [`Simulation::outcome`](crate::sim::Simulation::outcome).
#[derive(Resource, Clone, Debug, Default)]
pub struct MatchStatus {
    /// The number of ticks that have been played.
    pub tick: u64,
    /// The tick at which the match times out.
    pub tick_limit: u64,
    /// The seed of every bot's random number generator.
    pub seed: u64,
    /// The error that prevented the next tick from being played.
    pub failure: Option<Failure>,
    /// True if at least one defender was caught or has escaped, and no defender remains.
    pub(in crate::sim) are_all_defenders_removed: bool,
    pub(in crate::sim) has_any_escaped: bool,
    /// True once the match has had goals, or a bot with a `Sight` or a `Patrol`.
    pub(in crate::sim) has_optional_rules: bool,
    /// True during `replay_to`. Suppresses the `Caught` and `Escaped` events.
    pub(in crate::sim) is_replaying: bool,
}

/// An error that ends a match without a result: a strategy's error or panic, or an invalid bot.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Failure {
    /// The team that caused the failure.
    pub team: Team,
    /// The name of the strategy that failed, or `None` if the cause is an invalid bot.
    pub strategy: Option<String>,
    /// The tick that could not be played, counting from 1.
    pub tick: u64,
    /// The error message.
    pub message: String,
}

/// Escapes control characters, so that printing a failure cannot send commands to a terminal.
impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let tick = self.tick;
        let message = escape_lines(&self.message);
        match self.strategy.as_deref().map(escape_control_characters) {
            Some(name) => write!(formatter, "strategy `{name}` failed on tick {tick}: {message}"),
            None => write!(formatter, "the match failed on tick {tick}: {message}"),
        }
    }
}

impl std::error::Error for Failure {}
