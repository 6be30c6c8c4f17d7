//! The settings of a team, and the starting cell and overrides of each bot.

use std::sync::Arc;

use bevy::prelude::Deref;

use crate::{
    map::{Cell, Cone, Sight, SightRange, Speed, Team},
    sim::{Colour, ParameterValues, Patrol},
};

/// The settings of a team's bots. A bot's [`Placement`] can override them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TeamSettings {
    /// The name of a registered strategy, or the path of a script.
    pub strategy: String,
    /// The speed in points per tick.
    pub speed: Speed,
    /// The sight range and the vision cone.
    pub sight: Sight,
    /// The values that override the defaults of the strategies' parameters.
    pub parameters: ParameterValues,
}

impl TeamSettings {
    /// Creates settings with `strategy`, and defaults for everything else.
    pub(super) fn from_strategy(strategy: &str) -> Self {
        Self {
            strategy: strategy.to_owned(),
            speed: Speed::default(),
            sight: Sight::default(),
            parameters: ParameterValues::default(),
        }
    }
}

/// One bot of a scenario: its starting cell, and its overrides of the [`TeamSettings`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The bot's team.
    pub team: Team,
    /// The starting cell.
    pub cell: Cell,
    /// Overrides the team's strategy.
    pub strategy: Option<Arc<str>>,
    /// Overrides the team's speed.
    pub speed: Option<Speed>,
    /// Overrides the team's sight range.
    pub sight: Option<SightRange>,
    /// Overrides the team's vision cone.
    pub cone: Option<Cone>,
    /// The bot's patrol route.
    pub route: Option<Patrol>,
    /// Overrides the team's colour.
    pub colour: Option<Colour>,
}

impl Placement {
    /// Creates a bot with no overrides and no route.
    pub fn new(team: Team, cell: Cell) -> Self {
        Self { team, cell, strategy: None, speed: None, sight: None, cone: None, route: None, colour: None }
    }

    /// Whether the bot has a route or overrides any team setting.
    pub fn has_overrides(&self) -> bool {
        *self != Self::new(self.team, self.cell)
    }

    /// Returns the sight of `team_settings` with the bot's overrides applied.
    pub fn resolve_sight(&self, team_settings: &TeamSettings) -> Sight {
        Sight {
            range: self.sight.unwrap_or(team_settings.sight.range),
            cone: self.cone.unwrap_or(team_settings.sight.cone),
        }
    }

    /// Returns the bot's speed override, or else the speed of `team_settings`.
    pub(super) fn resolve_speed(&self, team_settings: &TeamSettings) -> Speed {
        self.speed.unwrap_or(team_settings.speed)
    }
}

/// A shared list of bots in id order: row-major by cell, and attackers first within a cell.
#[derive(Clone, Debug, Default, Eq, Deref)]
pub struct Placements(Arc<[Placement]>);

impl Placements {
    /// Whether `self` and `other` share an allocation. This takes constant time, and implies equality.
    pub(crate) fn ptr_eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Copies the list if it is shared. The caller must not change any bot's cell or team.
    pub(super) fn make_mut(&mut self) -> &mut [Placement] {
        Arc::make_mut(&mut self.0)
    }
}

impl PartialEq for Placements {
    fn eq(&self, other: &Self) -> bool {
        self.ptr_eq(other) || self.0 == other.0
    }
}

impl FromIterator<Placement> for Placements {
    fn from_iter<I: IntoIterator<Item = Placement>>(bots: I) -> Self {
        let mut bots = Vec::from_iter(bots);
        bots.sort_by_key(|bot| (bot.cell.y, bot.cell.x, bot.team));
        Self(bots.into())
    }
}
