//! The extension trait that adds match operations to Bevy's `World`.

use bevy::prelude::*;

use super::{
    outcome::{compute_outcome, is_invalid_bot},
    setup::{self, StartingBots},
    snapshot::SavedComponents,
};
use crate::{
    map::{Map, Sight, Team},
    sim::{
        Bot, Colour, LastStep, MatchStatus, MoveIntent, Outcome, Patrol, Registry, Roster, Setup, Snapshot,
        Summary, Terrain, Tick, schedule::add_tick_schedule,
    },
};

/// Operations on the match in a [`World`]. Call them between ticks.
///
/// Bots need no special methods: spawn, change and despawn them like any other entity.
///
/// ```
/// use chaselab::prelude::*;
///
/// let mut game = Match::new(Scenario::open("pack-hunt")?.setup(&Registry::builtin())?);
/// let start = game.snapshot();
/// let first_result = game.play()?;
///
/// game.restore(&start);
/// assert_eq!(game.outcome(), None);
/// assert_eq!(game.play()?, first_result);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Simulation {
    /// Starts a match from `setup`, replacing any current match and its bots.
    fn start_match(&mut self, setup: Setup);

    /// Applies `setup` without restarting: its walls, goals, bots and their settings. A bot whose start
    /// position has changed is replaced by a new bot.
    fn revise_match(&mut self, setup: Setup);

    /// Replaces the map. A bot that overlaps a new wall moves to the nearest floor cell, and a goal on a
    /// new wall is removed.
    fn set_map(&mut self, map: Map);

    /// Plays one tick, unless the match has ended.
    fn play_tick(&mut self);

    /// Plays up to `tick`, or until the match ends, without triggering events. Use it to repeat ticks after
    /// a `restore`, if no observer changes the match.
    fn replay_to(&mut self, tick: u64);

    /// How the match ended, or `None` while it is running. Spawning a defender, or moving a bot out of a
    /// wall, reopens a match.
    fn outcome(&self) -> Option<Outcome>;

    /// The result and metrics so far.
    fn summary(&self) -> Summary;

    /// Builds a list of the living bots.
    fn roster(&self) -> Roster;

    /// The bots of the current setup at their start positions, including bots that are no longer alive.
    fn starting_bots(&self) -> &[Bot];

    /// Copies the whole state of the match.
    fn snapshot(&self) -> Snapshot;

    /// Replaces the state of the match by `snapshot`, which may be of an earlier or a later tick.
    fn restore(&mut self, snapshot: &Snapshot);

    /// Includes the bots' component `C` in every later snapshot.
    ///
    /// ```
    /// use bevy::prelude::*;
    /// use chaselab::prelude::*;
    ///
    /// #[derive(Component, Clone)]
    /// struct Stamina(u32);
    ///
    /// let mut game = Match::new(Scenario::parse("A...D")?.setup(&Registry::builtin())?);
    /// game.save_in_snapshots::<Stamina>();
    /// let bot = game.query_filtered::<Entity, With<BotId>>().iter(&game).next().unwrap();
    /// game.entity_mut(bot).insert(Stamina(10));
    ///
    /// let snapshot = game.snapshot();
    /// game.entity_mut(bot).insert(Stamina(3));
    /// game.restore(&snapshot);
    /// assert_eq!(game.get::<Stamina>(bot).unwrap().0, 10);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn save_in_snapshots<C: Component + Clone>(&mut self);
}

impl Simulation for World {
    fn start_match(&mut self, setup: Setup) {
        let is_first_match = !self.contains_resource::<MatchStatus>();
        if is_first_match {
            add_tick_schedule(self);
            // The remaining components are fields of `Bot`, which every snapshot stores.
            self.save_in_snapshots::<MoveIntent>();
            self.save_in_snapshots::<LastStep>();
            self.save_in_snapshots::<Sight>();
            self.save_in_snapshots::<Patrol>();
            self.save_in_snapshots::<Colour>();
        }
        setup::start_match(self, setup);
    }

    fn revise_match(&mut self, setup: Setup) {
        setup::revise_match(self, setup);
    }

    fn set_map(&mut self, map: Map) {
        setup::set_map(self, &map.into());
    }

    fn play_tick(&mut self) {
        if self.outcome().is_none() {
            self.run_schedule(Tick);
        }
    }

    fn replay_to(&mut self, tick: u64) {
        self.resource_mut::<MatchStatus>().is_replaying = true;
        for _ in self.resource::<MatchStatus>().tick..tick {
            if self.outcome().is_some() {
                break;
            }
            self.run_schedule(Tick);
        }
        self.resource_mut::<MatchStatus>().is_replaying = false;
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        compute_outcome(self.resource::<MatchStatus>(), || has_defender(self), || has_invalid_bot(self))
    }

    fn summary(&self) -> Summary {
        Summary::from_world(self, self.outcome())
    }

    fn roster(&self) -> Roster {
        setup::build_roster(self)
    }

    fn starting_bots(&self) -> &[Bot] {
        &self.resource::<StartingBots>().bots
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::from_world(self)
    }

    fn restore(&mut self, snapshot: &Snapshot) {
        snapshot.restore(self);
    }

    fn save_in_snapshots<C: Component + Clone>(&mut self) {
        self.register_component::<C>();
        self.get_resource_or_init::<SavedComponents>().register::<C>();
    }
}

fn has_defender(world: &World) -> bool {
    !world.roster().team(Team::Defender).is_empty()
}

fn has_invalid_bot(world: &World) -> bool {
    let map = world.resource::<Terrain>();
    let registry = world.resource::<Registry>();
    world.roster().all().iter().any(|bot| is_invalid_bot(bot, map, registry))
}
