//! The initial conditions of a match: [`Scenario`], its TOML file format, and the bundled scenarios.

mod bundled;
mod definition;
mod error;
mod generated;
mod io;
mod options;
mod origin;
mod parameter_override;
mod parameters;
mod placement;
mod random_goals;
mod setup;
mod spawn;
mod substitution;
mod teams;
mod toml_format;
mod toml_merge;

pub use self::{
    definition::{BotPlacement, DEFAULT_TICK_LIMIT, Scenario},
    error::ScenarioError,
    io::LoadedScenario,
    options::MatchOptions,
    origin::Origin,
    parameter_override::ParameterOverride,
    placement::{Placement, Placements, TeamSettings},
    spawn::Spawn,
    teams::AS_WRITTEN,
};
#[cfg(feature = "gui")]
pub(crate) use self::{generated::format_generated_name, io::LINK_FRAGMENT_PREFIX};
pub(crate) use self::{
    io::{is_builtin_scenario_name, is_link_text},
    setup::resolve_strategy,
    substitution::format_substitution,
    teams::{STRATEGY_SEPARATOR, format_unused_cone_warning, shorten_strategy_name},
    toml_format::{read_scenario_toml, write_scenario_toml},
};
pub use crate::platform::fs::MAX_FILE_BYTES;
