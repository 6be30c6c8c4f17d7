//! The simulation: components, resources, a system for each rule, and the [`Strategy`] trait.
//!
//! The systems form one schedule, [`Tick`]. A [`Match`] runs it in a world of its own, and
//! [`SimPlugin`] runs it inside a Bevy app.
//!
//! To read the source, start with `components.rs` and `schedule.rs`, and then the files in `systems/`.

mod ai;
mod bot_id;
mod bot_iteration;
mod components;
mod lazy_cache;
mod optional_components;
mod plugin;
mod schedule;
mod state;
mod systems;

#[cfg(feature = "gui")]
pub(crate) use ai::failure::FailingStrategy;
pub(crate) use ai::{
    active_strategies::{ActiveStrategies, CallObserver, StrategyCall},
    registry::SolverUse,
    runner::DynStrategy,
};
pub use ai::{
    explanation::{Alertness, Badge, Drawing, Explanation, Figure, Notes},
    parameters::{Number, Parameter, ParameterValues, Parameters},
    registry::{Registry, RegistryError, StrategyCategory, StrategyEntry, Teams},
    roster::Roster,
    strategy::{BotRng, Mind, Strategy},
    world_view::WorldView,
};
pub use bot_id::BotId;
pub use components::{AiKind, Bot, BotData, Carry, Intent, IsBot, LastStep, MoveIntent, Position};
pub use lazy_cache::Scratch;
pub use optional_components::{Colour, Patrol};
pub(crate) use optional_components::{OptionalComponentTable, OptionalComponents};
pub use plugin::{
    AfterTick, BeforeTick, DeferTick, LogFailures, SimPlugin, SimSystems, TickBudget, TickTimer,
    try_play_tick,
};
pub use schedule::{Tick, TickSet};
#[cfg(feature = "gui")]
pub(crate) use state::setup::StartingBots;
pub use state::{
    headless_match::Match,
    map_resource::Terrain,
    match_status::{Failure, MatchStatus, TICKS_PER_SECOND},
    outcome::{MatchOutcome, Outcome},
    setup::Setup,
    snapshot::Snapshot,
    summary::Summary,
    world_ext::Simulation,
};
pub(crate) use state::{match_status::format_game_time, world_state::WorldState};
pub use systems::{
    capture::Caught,
    danger::{Danger, DangerMap},
    goals::{Escaped, GoalsLeft},
    metrics::{Metrics, TeamMetrics},
    perception::{Perception, Sighting},
};
