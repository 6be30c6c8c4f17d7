//! Plays a tournament's matches in parallel.

mod collector;
mod executor;
mod progress;
mod scheduler;

pub(crate) use executor::{LocalExecutor, MatchExecutor, MatchRecord};
pub use progress::Progress;
