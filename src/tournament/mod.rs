//! Tournaments: every attacker strategy against every defender strategy, with statistics and reports.
//!
//! A [`Tournament`] is a schedule of matches. Playing it produces [`Results`], from which the module
//! [`stats`] computes leaderboards. `Results` formats them as text, JSON, CSV or HTML.
//!
//! ```
//! use chaselab::prelude::*;
//!
//! let options = MatchOptions {
//!     attackers: Some("pack,chaser".into()),
//!     defenders: Some("evader".into()),
//!     ..Default::default()
//! };
//! let results = Tournament::open(&["pillars"], &options, 4, &Registry::builtin())?.play();
//! assert_eq!(results.rows.len(), 8);
//! println!("{results}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Terms
//!
//! | term | meaning |
//! |---|---|
//! | entrant | a strategy, a script or a scenario's own team, entered for one team |
//! | pairing | one attacker entrant and one defender entrant |
//! | sweep point | one combination of the values of the [`SweepAxis`] list |
//! | variant | one scenario at one sweep point |
//! | round | the matches of all pairings on one variant with one seed |

mod entrant_list;
mod entrants;
mod error;
mod file_search;
mod heat_map;
mod heat_recorder;
mod play_order;
mod report;
mod results;
mod runner;
mod scenario_list;
mod scenario_variant;
mod schedule;
mod solver_baseline;
pub mod stats;
mod substitute;
mod sweep_axis;
mod variant_list;

#[cfg(feature = "gui")]
pub(crate) use entrant_list::ALL_STRATEGIES;
pub use error::TournamentError;
pub use heat_map::{HeatMapKind, HeatMaps};
#[cfg(feature = "gui")]
pub(crate) use report::{CLOSE_CALL_LEGEND, Table, TableCell, TableHeader};
pub(crate) use report::{ENTRANTS_DIRECTORY, REPORT_FILE_NAME, ReplayRecorder, ReplayRequest};
pub use results::{FailureGroup, MatchResult, Results};
pub use runner::Progress;
pub(crate) use runner::{LocalExecutor, MatchExecutor, MatchRecord};
pub(crate) use scenario_list::{ListedScenario, ScenarioList};
pub use schedule::{DEFAULT_SCENARIOS, MatchKey, Tournament};
pub use stats::{Crossing, Curve, Leaderboard, LeaderboardEntry, MatchStats, Sweep};
pub use sweep_axis::SweepAxis;
