//! A match that runs without a Bevy app.

use std::sync::OnceLock;

use bevy::prelude::*;

use crate::sim::{
    Failure, MatchStatus, Outcome, Roster, Setup, Simulation, Summary, Terrain, Tick,
    bot_iteration::should_parallelize,
};

/// A high estimate of the cost of one bot's decision, since the bot may run a script.
const ASSUMED_COST_PER_BOT: usize = 256;

/// A match in a Bevy [`World`] of its own. It dereferences to that world, so the methods of
/// [`Simulation`] are available too.
#[derive(Deref)]
pub struct Match {
    #[deref]
    world: World,
    /// The cache of [`Match::bots`]. Every mutable access to the world clears it.
    roster: OnceLock<Roster>,
}

impl std::ops::DerefMut for Match {
    fn deref_mut(&mut self) -> &mut World {
        self.roster.take();
        &mut self.world
    }
}

impl Match {
    /// A match at tick 0. To play many matches, reuse one `Match` with [`Simulation::start_match`].
    pub fn new(setup: Setup) -> Self {
        let mut world = World::new();
        world.start_match(setup);
        // Building the schedule takes as long as a short match, so do it here and not in the first tick.
        world
            .schedule_scope(Tick, |world, schedule| schedule.initialize(world))
            .expect("the order of the systems in `Tick` is unambiguous");
        Self { world, roster: OnceLock::new() }
    }

    /// The living bots.
    pub fn bots(&self) -> &Roster {
        self.roster.get_or_init(|| self.world.roster())
    }

    /// The number of ticks that have been played.
    pub fn tick(&self) -> u64 {
        self.resource::<MatchStatus>().tick
    }

    /// Plays until the match ends, and returns [`Match::result`].
    pub fn play(&mut self) -> Result<Summary, Failure> {
        self.advance_while(|| true);
        self.result()
    }

    /// The summary so far, or the failure if the match has failed.
    pub fn result(&self) -> Result<Summary, Failure> {
        let summary = self.summary();
        if summary.outcome == Some(Outcome::Failed)
            && let Some(failure) = &self.resource::<MatchStatus>().failure
        {
            return Err(failure.clone());
        }
        Ok(summary)
    }

    /// Plays until the match ends or `should_continue` returns false. It is called before each tick.
    pub fn advance_while(&mut self, mut should_continue: impl FnMut() -> bool + Send) {
        let tick_cost =
            ASSUMED_COST_PER_BOT * self.starting_bots().len() + self.resource::<Terrain>().floor_cells();
        let mut run_ticks = || {
            self.schedule_scope(Tick, |world, schedule| {
                while world.outcome().is_none() && should_continue() {
                    schedule.run(world);
                }
            });
        };
        if should_parallelize(tick_cost) {
            // Run the tick loop on a rayon worker, so that parallel calls push to its local queue and
            // skip the injector.
            rayon::scope(|_| run_ticks());
        } else {
            run_ticks();
        }
    }
}
