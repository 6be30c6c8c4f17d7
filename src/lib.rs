//! A game-AI testbed on Bevy: attackers hunt defenders through a tile maze.
//!
//! The `chaselab` program is a thin layer over this library. For the program, see `README.md` and `docs/`.
//!
//! # Play a match
//!
//! A [`Scenario`](scenario::Scenario) holds the map, the bots and the seed. A [`Registry`](sim::Registry)
//! maps strategy names to strategies. A [`Match`](sim::Match) plays without a window.
//!
//! ```
//! use chaselab::prelude::*;
//!
//! let scenario = Scenario::open("pack-hunt")?;
//! let summary = Match::new(scenario.setup(&Registry::builtin())?).play()?;
//! assert_eq!(summary.winner(), Some(Team::Attacker));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Query the bots
//!
//! A match is a Bevy `World`, and each bot is an entity with a [`Position`](sim::Position), a
//! [`Direction`](map::Direction), a [`Team`](map::Team) and an [`AiKind`](sim::AiKind). Each tick runs the
//! systems of [`TickSet`](sim::TickSet) in order.
//!
//! ```
//! # use chaselab::prelude::*;
//! let mut game = Match::new(Scenario::parse("A.......D")?.setup(&Registry::builtin())?);
//! game.play_tick();
//! for (team, position) in game.query::<(&Team, &Position)>().iter(&game) {
//!     println!("{team} in cell {}", position.cell());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Write a strategy, and measure it
//!
//! Implement [`Strategy`](sim::Strategy), register it under a name, and enter that name in a
//! [`Tournament`](tournament::Tournament).
//!
//! ```
//! # use chaselab::prelude::*;
//! #[derive(Clone)]
//! struct Seeker;
//!
//! impl Strategy for Seeker {
//!     type Memory = ();
//!
//!     fn decide(&self, me: &mut Mind<()>, world: &WorldView) -> Intent {
//!         // A breadth-first search from all defenders, shared by every bot on this tick.
//!         let distances = world.field_from(Team::Defender);
//!         distances.downhill(world.map(), me.bot.position).choose(me.rng)
//!     }
//! }
//!
//! let registry = Registry::builtin().with("seeker", Teams::Attackers, "Takes a shortest path", Seeker);
//! let options = MatchOptions {
//!     attackers: Some("seeker,chaser".into()),
//!     defenders: Some("run-away".into()),
//!     ..Default::default()
//! };
//! let seed_count = 5;
//! let results = Tournament::open(&["rooms"], &options, seed_count, &registry)?.play();
//! println!("{results}");
//! # assert_eq!(results.rows.len(), 10);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Extension points
//!
//! | to | see |
//! |---|---|
//! | run the whole program with your strategies | [`main`] |
//! | show a strategy's reasoning in the inspector | [`Notes`](sim::Notes) |
//! | play a match inside your own Bevy app | [`SimPlugin`](sim::SimPlugin) |
//! | add a system to the tick | [`TickSet`](sim::TickSet) |
//! | react to a capture | [`Caught`](sim::Caught) |
//! | rewind, with your own components | [`Simulation`](sim::Simulation) |
//! | compute perfect play | [`solver`] |
//! | write replays, images and GIFs | [`export`] |
//!
//! Each system and each strategy runs inside a [`tracing`] span of level `DEBUG`.

// The workbench's tests share `tests/suite/common.rs`, which refers to this crate by name.
#[cfg(test)]
extern crate self as chaselab;

/// Compiles the example in the README as a doc test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeDocTest;

mod cli;
pub mod export;
pub mod formats;
#[cfg(feature = "gui")]
pub mod gui;
pub mod map;
pub mod pathfinding;
mod platform;
pub mod scenario;
pub mod scripting;
pub mod sim;
pub mod solver;
mod strategies;
pub mod tournament;
#[cfg(feature = "gui")]
mod workbench;

pub use cli::main;
pub use platform::{CancellationToken, FileError};

/// The items that are needed to write a strategy or to play a match.
pub mod prelude {
    pub use rand::RngExt;

    pub use crate::{
        map::{
            CELL, Cell, Cone, Direction, Directions, Generator, Goal, Goals, Grid, Map, Point, Sight,
            SightRange, Speed, Team, Viewpoint,
        },
        pathfinding::{Arrivals, Costs, DangerModel, Field, Reached, UNREACHED, Visit},
        scenario::{MatchOptions, Scenario, Spawn},
        sim::{
            AiKind, Alertness, Bot, BotId, BotRng, Caught, Escaped, Explanation, Intent, Match, Mind,
            MoveIntent, Outcome, Parameters, Patrol, Position, Registry, Scratch, Sighting, SimPlugin,
            SimSystems, Simulation, Strategy, Teams, Tick, TickSet, WorldView,
        },
        tournament::Tournament,
    };
}
