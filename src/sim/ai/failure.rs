//! Turns a defect in a strategy into a failed match.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::sim::{Intent, Mind, Strategy, WorldView};

/// The placeholder for a strategy that cannot be set up. Every decision fails with `message`.
#[derive(Clone)]
pub(crate) struct FailingStrategy {
    pub(crate) message: String,
}

impl Strategy for FailingStrategy {
    type Memory = ();

    fn decide(&self, mind: &mut Mind<()>, _: &WorldView) -> Intent {
        mind.fail(&self.message)
    }
}

/// Converts a panic in `run_strategy` to an error message, so that a bug in a user's strategy ends
/// only its own match, and not the window or the tournament.
pub(super) fn catch_strategy_panic<T>(run_strategy: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(run_strategy)).map_err(|payload| {
        let formatted_message = payload.downcast_ref::<String>().map(String::as_str);
        let literal_message = payload.downcast_ref::<&str>().copied();
        format!("it panicked: {}", formatted_message.or(literal_message).unwrap_or("no message"))
    })
}
