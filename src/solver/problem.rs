//! The solver's input: a map and the bots' speeds. One solution covers every starting position.

use std::sync::Arc;

use crate::{
    map::{Goals, Map, Point, Speed, Team},
    platform::pluralize::format_count,
    sim::{Carry, Roster, WorldView},
};

/// A pursuit-evasion game that the solver supports.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The walls and floor.
    pub map: Arc<Map>,
    /// The exits. A problem has no loot.
    pub goals: Goals,
    /// The speeds of the one or two attackers, in order of id.
    pub attacker_speeds: Vec<Speed>,
    /// The speed of the defender.
    pub defender_speed: Speed,
}

/// The positions of the bots of a [`Problem`], and their carries, which matter at fractional speeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BotPositions {
    /// The attackers' positions, in order of id. A single attacker's position is repeated.
    pub attackers: [Point; 2],
    /// The defender's position.
    pub defender: Point,
    /// The attackers' carries, in the order of `attackers`.
    pub attacker_carries: [Carry; 2],
    /// The defender's carry.
    pub defender_carry: Carry,
}

/// The reason that a problem was not solved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SolveError {
    /// The team sizes, which this holds, are neither 1v1 nor 2v1.
    #[error(
        "perfect play is known only for one or two attackers against one defender, and this is {}v{}; spawn 2v1 or 1v1",
        .0[0], .0[1]
    )]
    Teams([usize; 2]),
    /// This team has limited sight.
    #[error("perfect play requires unlimited sight for both teams, and the {0}s' sight is limited")]
    Sight(Team),
    /// The map has loot.
    #[error("perfect play requires a map with no loot; exits are supported")]
    Loot,
    /// Not even bounds fit in the state limit. This holds the map's number of floor cells.
    #[error(
        "the map is too large to solve for these bots: it has {}; use a smaller map, or faster bots at the speeds 3, 4 or 6",
        format_count(*.0, "floor cell", "floor cells")
    )]
    TooLarge(usize),
    /// The solution is not exact, and its bounds are too far apart to identify perfect play.
    #[error(
        "perfect play is undecided from these positions: the game is too large to solve exactly, and its bounds disagree; use a smaller map, or the speeds 2, 3, 4 or 6"
    )]
    Undecided,
    /// The solve was cancelled.
    #[error("solving was cancelled")]
    Cancelled,
}

impl Problem {
    /// The problem that the match in `world` poses, and the current positions of its bots.
    pub fn from_world(world: &WorldView) -> Result<(Self, BotPositions), SolveError> {
        let team_sizes = Team::BOTH.map(|team| world.team_size(team));
        let has_limited_sight = Team::BOTH.map(|team| world.has_limited_sight(team));
        let bots = world.bots().all().iter().map(|bot| (bot.team, bot.speed, bot.position));
        let (problem, positions) =
            Self::new(world.shared_map(), world.goals(), team_sizes, has_limited_sight, bots)?;
        Ok((problem, BotPositions::from_roster(world.bots()).unwrap_or(positions)))
    }

    /// `team_sizes` and `has_limited_sight` are indexed by team. `bots` is in order of id. The carries
    /// of the result are zero.
    pub(crate) fn new(
        map: &Arc<Map>,
        goals: &Goals,
        team_sizes: [usize; 2],
        has_limited_sight: [bool; 2],
        bots: impl Iterator<Item = (Team, Speed, Point)>,
    ) -> Result<(Self, BotPositions), SolveError> {
        if !matches!(team_sizes, [1 | 2, 1]) {
            return Err(SolveError::Teams(team_sizes));
        }
        for team in Team::BOTH {
            if has_limited_sight[team] {
                return Err(SolveError::Sight(team));
            }
        }
        if !goals.loot().is_empty() {
            return Err(SolveError::Loot);
        }

        let mut problem = Self {
            map: map.clone(),
            goals: goals.clone(),
            attacker_speeds: Vec::new(),
            defender_speed: Speed::default(),
        };
        let mut positions = BotPositions::new([Point::default(); 2], Point::default());
        for (team, speed, position) in bots {
            match team {
                Team::Attacker => {
                    positions.attackers[problem.attacker_speeds.len()..].fill(position);
                    problem.attacker_speeds.push(speed);
                }
                Team::Defender => {
                    positions.defender = position;
                    problem.defender_speed = speed;
                }
            }
        }
        Ok((problem, positions))
    }

    /// The speed of each attacker, and then of the defender.
    pub(super) fn iter_speeds(&self) -> impl Iterator<Item = Speed> + Clone {
        self.attacker_speeds.iter().copied().chain([self.defender_speed])
    }

    /// The number of bots in `team`.
    pub(super) fn team_size(&self, team: Team) -> usize {
        match team {
            Team::Attacker => self.attacker_speeds.len(),
            Team::Defender => 1,
        }
    }
}

impl BotPositions {
    /// The positions at the start of a match. A single attacker's position is repeated in `attackers`.
    pub fn new(attackers: [Point; 2], defender: Point) -> Self {
        Self { attackers, defender, attacker_carries: [Carry(0); 2], defender_carry: Carry(0) }
    }

    /// The positions in `roster`, or `None` unless it is 1v1 or 2v1. A defender that was caught or escaped
    /// on the last tick has its final position.
    pub fn from_roster(roster: &Roster) -> Option<Self> {
        let defender_lists = [roster.team(Team::Defender), roster.just_caught(), roster.just_escaped()];
        let [defender] = defender_lists.into_iter().find(|bots| !bots.is_empty())? else { return None };
        let attackers = match roster.team(Team::Attacker) {
            [attacker] => [attacker; 2],
            [first, second] => [first, second],
            _ => return None,
        };
        Some(Self {
            attackers: attackers.map(|attacker| attacker.position),
            defender: defender.position,
            attacker_carries: attackers.map(|attacker| attacker.carry),
            defender_carry: defender.carry,
        })
    }

    /// These positions in a game that has only the attacker at `attacker_index`.
    pub(super) fn keep_only_attacker(&self, attacker_index: usize) -> Self {
        Self {
            attackers: [self.attackers[attacker_index]; 2],
            attacker_carries: [self.attacker_carries[attacker_index]; 2],
            ..*self
        }
    }

    /// The carry of the bot at `bot_index` within `team`.
    pub(super) fn get_carry(&self, team: Team, bot_index: usize) -> Carry {
        match team {
            Team::Attacker => self.attacker_carries[bot_index],
            Team::Defender => self.defender_carry,
        }
    }

    /// The position of the bot at `bot_index` within `team`.
    pub(super) fn get(&self, team: Team, bot_index: usize) -> Point {
        match team {
            Team::Attacker => self.attackers[bot_index],
            Team::Defender => self.defender,
        }
    }
}
