//! The components that every bot has. [`Team`], [`Direction`] and [`Speed`] are defined in `map`.

use bevy::{ecs::query::QueryItem, prelude::*};

use super::BotId;
use crate::map::{Direction, Point, Speed, Team};

/// The centre of a bot, in points.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, Deref, DerefMut)]
#[reflect(Component)]
pub struct Position(pub Point);

/// The strategy that controls a bot, as returned by [`Registry::find`](super::Registry::find).
///
/// An entity with an `AiKind`, a [`Team`] and a [`Position`] is a bot. Its other components are
/// required components, so Bevy adds them.
///
/// ```
/// use chaselab::prelude::*;
///
/// let registry = Registry::builtin();
/// let mut game = Match::new(Scenario::parse("A.......D")?.setup(&registry)?);
/// let evader = registry.find("evader", Team::Defender)?;
/// game.spawn((Team::Defender, Position(Cell::new(5, 0).centre()), evader));
/// assert_eq!(game.bots().team(Team::Defender).len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[reflect(Component)]
#[require(BotId = BotId(u32::MAX), Direction = Direction::Right, Speed, Carry, MoveIntent, LastStep)]
pub struct AiKind(pub(super) u16);

/// The direction in which a bot tries to move on this tick, or `None` to stand still.
pub type Intent = Option<Direction>;

/// A bot's [`Intent`]. The decision system writes it, and the movement system reads it. Between the
/// two, your own systems in [`TickSet::Steer`](super::TickSet::Steer) may overwrite it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component)]
pub struct MoveIntent(pub Intent);

/// The fractional remainder of a bot's movement, in tenths of a point. It is added to the next move.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component)]
pub struct Carry(pub u8);

/// The result of a bot's move on the last tick.
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component)]
pub struct LastStep {
    /// The position before the move.
    pub from: Point,
    /// The position after the move. It differs from [`Position`] if other code has moved the bot since.
    pub to: Point,
    /// Whether the bot's direction changed.
    pub turned: bool,
    /// Whether the bot turned by 180 degrees.
    pub reversed: bool,
    /// Whether a wall blocked the move.
    pub bumped: bool,
    /// Whether the bot's centre entered another cell.
    pub entered_cell: bool,
}

impl LastStep {
    /// The step of a bot that stood still at `position`.
    pub(super) fn new_stationary(position: Point) -> Self {
        Self {
            from: position,
            to: position,
            turned: false,
            reversed: false,
            bumped: false,
            entered_cell: false,
        }
    }
}

/// Ends outside every map, so that `check_placed_bots` validates the position of a new bot.
impl Default for LastStep {
    fn default() -> Self {
        Self::new_stationary(Point::new(i32::MIN, i32::MIN))
    }
}

/// A query filter for the entities that are bots.
pub type IsBot = (
    (With<BotId>, With<Team>, With<Position>, With<Direction>),
    (With<Speed>, With<Carry>, With<AiKind>, With<MoveIntent>, With<LastStep>),
);

/// The query data from which [`Bot::of`] builds a [`Bot`].
pub type BotData = (
    &'static BotId,
    &'static Team,
    &'static Position,
    &'static Direction,
    &'static Speed,
    &'static AiKind,
    &'static Carry,
);

/// A copy of the components of one bot that strategies may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bot {
    /// The bot's id.
    pub id: BotId,
    /// The bot's team.
    pub team: Team,
    /// The bot's centre, in points.
    pub position: Point,
    /// The direction that the bot faces, which is the last direction in which it tried to move.
    pub heading: Direction,
    /// The bot's speed, in points per tick.
    pub speed: Speed,
    /// The bot's unspent movement. It is always 0 at the speeds 1, 2, 3, 4 and 6.
    pub carry: Carry,
    /// The bot's strategy.
    pub kind: AiKind,
}

impl Bot {
    /// Constructs a bot from an item of a query for [`BotData`].
    #[inline]
    pub fn of((&id, &team, position, &heading, &speed, &kind, &carry): QueryItem<BotData>) -> Self {
        Self { id, team, position: position.0, heading, speed, carry, kind }
    }

    /// The farthest position that the bot can have after one tick in `direction`, which must be open.
    #[inline]
    pub fn after(&self, direction: Direction) -> Point {
        self.position.stepped(direction, self.speed)
    }

    /// Bots with equal keys share one instance of their strategy.
    #[inline]
    pub(super) fn strategy_key(&self) -> (Team, AiKind) {
        (self.team, self.kind)
    }

    pub(super) fn to_bundle(self) -> (BotId, Team, Position, Direction, Speed, Carry, AiKind, LastStep) {
        let last_step = LastStep::new_stationary(self.position);
        (
            self.id,
            self.team,
            Position(self.position),
            self.heading,
            self.speed,
            self.carry,
            self.kind,
            last_step,
        )
    }
}
