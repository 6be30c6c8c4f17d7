//! Runs a tournament with the open scenario's teams in the background, for the Compare tab.
//!
//! A result keeps the inputs that it was measured on. It is stale while they differ from the document, so
//! no edit needs a hook, and an undo makes the result current again.

mod changes;
mod directory;
mod inputs;
mod planner;
mod report;
mod state;

pub use inputs::{CompareOptions, MapSource, RandomGoals};
pub use planner::ComparisonPlanner;
pub use report::{ComparisonReport, HeatMap};
pub use state::{Comparison, plugin};
