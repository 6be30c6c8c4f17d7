//! The [`Scenario`] type.

use std::sync::Arc;

use super::{Placement, Placements, ScenarioError, Spawn, TeamSettings};
use crate::{
    map::{Generator, Goals, Map, Team},
    pathfinding::DangerModel,
};

/// The default tick limit: 100 seconds of game time.
pub const DEFAULT_TICK_LIMIT: u64 = 3000;

/// The default strategy of attackers if any bot has a patrol route.
pub(super) const PATROL_STRATEGY: &str = "guard";

/// The default strategy of defenders on a map without goals.
pub(super) const SURVIVAL_STRATEGY: &str = "evader";

/// The default strategy of defenders on a map with goals.
pub(super) const GOAL_STRATEGY: &str = "thief";

/// Everything that determines a match: the map, the bots, their strategies and the seed.
///
/// Cloning is cheap, as the map and the bot list are shared.
///
/// ```
/// use chaselab::prelude::*;
///
/// let options = MatchOptions { defenders: Some("null".into()), ticks: Some(100), ..Default::default() };
/// let scenario = Scenario::parse("A...D")?.with(&options);
/// assert_eq!(scenario.team_sizes(), [1, 1]);
///
/// let summary = Match::new(scenario.setup(&Registry::builtin())?).play()?;
/// assert!(summary.ticks < 100);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scenario {
    /// A one-line description of what the scenario demonstrates.
    pub description: String,
    /// The walls and the floor.
    pub map: Arc<Map>,
    /// The generator with which [`Scenario::with`] replaces `map` when the options have a seed.
    /// A saved file has `map`, and no generator.
    pub generator: Option<Generator>,
    /// The exits and the loot.
    pub goals: Goals,
    /// The starting cells of the bots.
    pub bots: BotPlacement,
    /// The strategy, speed, sight and parameters of each team, indexed by [`Team`].
    pub teams: [TeamSettings; 2],
    /// The model by which danger spreads from attackers.
    pub danger: DangerModel,
    /// Seeds the bots' random number generators, and the cells that a [`Spawn`] chooses.
    pub seed: u64,
    /// The tick limit, at which the match times out.
    pub ticks: u64,
}

impl Scenario {
    /// Creates a scenario on `map` with three randomly placed bots per team and the default settings.
    pub fn new(map: Map) -> Self {
        Self {
            description: String::new(),
            map: Arc::new(map),
            generator: None,
            goals: Goals::default(),
            bots: BotPlacement::Spawned(Spawn::default()),
            teams: [TeamSettings::from_strategy("pack"), TeamSettings::from_strategy(SURVIVAL_STRATEGY)],
            danger: DangerModel::default(),
            seed: 0,
            ticks: DEFAULT_TICK_LIMIT,
        }
    }

    /// Replaces the goals. Unless `goals` is empty, also sets the defenders' strategy to `thief`.
    pub fn with_goals(mut self, goals: Goals) -> Self {
        if !goals.is_empty() {
            self.teams[Team::Defender].strategy = GOAL_STRATEGY.to_owned();
        }
        self.goals = goals;
        self
    }

    /// Returns every bot with its starting cell. [`Scenario::seed`] determines the cells of spawned bots.
    pub fn placements(&self) -> Result<Placements, ScenarioError> {
        match &self.bots {
            BotPlacement::Fixed(fixed_bots) => Ok(fixed_bots.clone()),
            BotPlacement::Spawned(spawn) => spawn.place_avoiding_exits(&self.map, &self.goals, self.seed),
            BotPlacement::Mixed(fixed_bots, spawn) => {
                spawn.place_away_from_opponents(fixed_bots, &self.map, &self.goals, self.seed)
            }
        }
    }
}

/// How the starting cells of a scenario's bots are chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BotPlacement {
    /// Every bot starts at a given cell, for any seed.
    Fixed(Placements),
    /// Every bot starts at a random cell, which the seed determines.
    Spawned(Spawn),
    /// One team starts at given cells, and the other team at random cells.
    Mixed(Placements, Spawn),
}

impl BotPlacement {
    /// Combines `fixed_bots` with `spawn`, which must have no bots of a team that is in `fixed_bots`.
    pub fn new(fixed_bots: Placements, spawn: Spawn) -> Self {
        if spawn.counts() == [0, 0] {
            Self::Fixed(fixed_bots)
        } else if fixed_bots.is_empty() {
            Self::Spawned(spawn)
        } else {
            Self::Mixed(fixed_bots, spawn)
        }
    }

    /// The bots whose starting cells do not depend on the seed.
    pub fn fixed_bots(&self) -> &[Placement] {
        match self {
            Self::Fixed(fixed_bots) | Self::Mixed(fixed_bots, _) => fixed_bots,
            Self::Spawned(_) => &[],
        }
    }

    /// Copies the list of fixed bots first if the list is shared.
    pub(super) fn fixed_bots_mut(&mut self) -> &mut [Placement] {
        match self {
            Self::Fixed(fixed_bots) | Self::Mixed(fixed_bots, _) => fixed_bots.make_mut(),
            Self::Spawned(_) => &mut [],
        }
    }

    /// The counts of randomly placed bots, or `None` if every bot is fixed.
    pub fn spawn(&self) -> Option<Spawn> {
        match *self {
            Self::Spawned(spawn) | Self::Mixed(_, spawn) => Some(spawn),
            Self::Fixed(_) => None,
        }
    }
}
