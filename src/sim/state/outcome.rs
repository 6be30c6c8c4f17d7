//! The rule for whether a match has ended, and how.

use bevy::{ecs::system::SystemParam, prelude::*};
use strum::Display;

use crate::{
    map::{Map, Team},
    sim::{Bot, BotData, IsBot, MatchStatus, Registry, Terrain},
};

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, serde::Serialize, serde::Deserialize)]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    /// Every defender was caught.
    Caught,
    /// At least one defender escaped.
    Escaped,
    /// The match reached its tick limit, and no defender had escaped.
    Timeout,
    /// An error stopped the match. See [`MatchStatus::failure`].
    Failed,
}

impl Outcome {
    /// The winning team. If the map `has_goals`, a timeout is a win for the attackers.
    pub fn winner(self, has_goals: bool) -> Option<Team> {
        match self {
            Self::Caught => Some(Team::Attacker),
            Self::Escaped => Some(Team::Defender),
            Self::Timeout if has_goals => Some(Team::Attacker),
            Self::Timeout => Some(Team::Defender),
            Self::Failed => None,
        }
    }
}

/// A system parameter that gives [`Simulation::outcome`](crate::sim::Simulation::outcome) to a system
/// that does not take the whole world.
#[derive(SystemParam)]
pub struct MatchOutcome<'w, 's> {
    status: Res<'w, MatchStatus>,
    terrain: Res<'w, Terrain>,
    registry: Res<'w, Registry>,
    teams: Query<'w, 's, &'static Team, IsBot>,
    bots: Query<'w, 's, BotData, IsBot>,
}

impl MatchOutcome<'_, '_> {
    /// How the match ended, or `None` while the match is running.
    pub fn get(&self) -> Option<Outcome> {
        // The window asks several times per frame, so this scans only the `Team` columns.
        let has_defender = || {
            self.teams.contiguous_iter().into_iter().flatten().any(|teams| teams.contains(&Team::Defender))
        };
        let has_invalid_bot =
            || self.bots.iter().any(|bot| is_invalid_bot(&Bot::of(bot), &self.terrain, &self.registry));
        compute_outcome(&self.status, has_defender, has_invalid_bot)
    }
}

/// Whether `bot` overlaps a wall, or has a strategy that is not in `registry`.
pub(super) fn is_invalid_bot(bot: &Bot, map: &Map, registry: &Registry) -> bool {
    !map.fits(bot.position) || registry.get(bot.kind).is_none()
}

/// The outcome of the match, or `None` while the match is running.
///
/// Other code may have spawned a defender or repaired an invalid bot since the last tick, which reopens
/// the match. Each closure is called only if `status` records an ending that such a change can undo.
#[inline]
pub(super) fn compute_outcome(
    status: &MatchStatus,
    has_defender: impl FnOnce() -> bool,
    has_invalid_bot: impl FnOnce() -> bool,
) -> Option<Outcome> {
    if let Some(failure) = &status.failure
        && (failure.strategy.is_some() || has_invalid_bot())
    {
        return Some(Outcome::Failed);
    }

    let are_all_defenders_out = status.are_all_defenders_removed && !has_defender();
    if !are_all_defenders_out && status.tick < status.tick_limit {
        None
    } else if status.has_any_escaped {
        Some(Outcome::Escaped)
    } else if are_all_defenders_out {
        Some(Outcome::Caught)
    } else {
        Some(Outcome::Timeout)
    }
}
