//! The components that only some bots have, so that the other bots do not pay for them.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::BotId;
use crate::map::{Cell, Sight, Team};

/// The waypoints of a bot's patrol route, in order. The bot's strategy decides whether to follow them.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Eq, Deref)]
#[reflect(opaque, Component, Debug, PartialEq)]
pub struct Patrol(Arc<Vec<Cell>>);

impl Patrol {
    /// A patrol through `cells`, or `None` if `cells` is empty.
    pub fn new(cells: Vec<Cell>) -> Option<Self> {
        if cells.is_empty() { None } else { Some(Self(Arc::new(cells))) }
    }
}

/// Overrides the team colour in which a bot is drawn. It has no effect on the match.
#[derive(
    Component,
    Reflect,
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Display,
    EnumString,
    VariantArray,
    Serialize,
    Deserialize,
)]
#[reflect(Component)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the variants are self-explanatory")]
pub enum Colour {
    Red,
    Pink,
    Cyan,
    Orange,
    Violet,
    White,
    Blue,
    Green,
    Yellow,
}

/// A copy of one bot's optional components.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct OptionalComponents {
    pub(crate) sight: Option<Sight>,
    pub(crate) patrol: Option<Patrol>,
    pub(crate) colour: Option<Colour>,
}

impl OptionalComponents {
    const EMPTY: &Self = &Self { sight: None, patrol: None, colour: None };

    /// Inserts or removes each component of `entity` whose value differs between `previous` and `self`.
    pub(super) fn apply_changes(&self, previous: &Self, entity: &mut EntityWorldMut) {
        apply_change(entity, &previous.sight, &self.sight);
        apply_change(entity, &previous.patrol, &self.patrol);
        apply_change(entity, &previous.colour, &self.colour);
    }
}

fn apply_change<C: Component + Clone + PartialEq>(
    entity: &mut EntityWorldMut,
    previous: &Option<C>,
    current: &Option<C>,
) {
    if current == previous {
        return;
    }
    match current {
        Some(component) => entity.insert(component.clone()),
        None => entity.remove::<C>(),
    };
}

/// A row for each bot that has any [`OptionalComponents`], sorted by id. Cloning it is cheap.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct OptionalComponentTable(Option<Arc<[(BotId, Team, OptionalComponents)]>>);

impl OptionalComponentTable {
    pub(super) fn rows(&self) -> &[(BotId, Team, OptionalComponents)] {
        self.0.as_deref().unwrap_or_default()
    }

    /// The optional components of a bot. All are `None` if the bot has no row.
    pub(super) fn get(&self, id: BotId, team: Team) -> &OptionalComponents {
        match self.rows().binary_search_by_key(&(id, team), |&(id, team, _)| (id, team)) {
            Ok(index) => {
                let (_, _, components) = &self.rows()[index];
                components
            }
            Err(_) => OptionalComponents::EMPTY,
        }
    }
}

impl FromIterator<(BotId, Team, OptionalComponents)> for OptionalComponentTable {
    fn from_iter<I: IntoIterator<Item = (BotId, Team, OptionalComponents)>>(rows: I) -> Self {
        let mut rows = Vec::from_iter(rows);
        if rows.is_empty() {
            return Self(None);
        }
        rows.sort_by_key(|&(id, ..)| id);
        Self(Some(rows.into()))
    }
}
