//! The two teams, and the indexing of arrays by team.

use std::ops::{Index, IndexMut};

use bevy::prelude::{Component, Reflect, ReflectComponent};
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr};

/// The team of a bot.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[reflect(Component)]
#[derive(Display, IntoStaticStr, Serialize, Deserialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Team {
    /// A pursuer, drawn in yellow.
    Attacker,
    /// An evader, drawn in green.
    Defender,
}

impl Team {
    /// Attackers, then defenders.
    pub const BOTH: [Self; 2] = [Self::Attacker, Self::Defender];

    /// The opposing team.
    #[inline]
    pub fn opponent(self) -> Self {
        match self {
            Self::Attacker => Self::Defender,
            Self::Defender => Self::Attacker,
        }
    }
}

/// Indexes an array of per-team values, in the order of [`Team::BOTH`].
impl<T> Index<Team> for [T; 2] {
    type Output = T;
    #[inline]
    fn index(&self, team: Team) -> &T {
        &self[team as usize]
    }
}

impl<T> IndexMut<Team> for [T; 2] {
    #[inline]
    fn index_mut(&mut self, team: Team) -> &mut T {
        &mut self[team as usize]
    }
}
