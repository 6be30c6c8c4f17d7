//! Counts what an edit removes from the scenario, and tells the user.

use bevy::prelude::*;

use crate::{
    map::Team,
    platform::pluralize::format_count,
    scenario::{Placement, Placements, Scenario},
    workbench::{Notification, document::draft::Draft},
};

/// The number of items of each kind that were removed. As a resource, it holds the total of the stroke that is
/// in progress.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct RemovedItems([usize; ITEM_NOUNS.len()]);

/// A kind of item. It is an index into [`ITEM_NOUNS`].
#[derive(Clone, Copy)]
enum Item {
    Attacker,
    Defender,
    Exit,
    Loot,
    Route,
    RouteStop,
    FixedStart,
    BotOverrides,
    ParameterValue,
    Description,
}

/// The singular and the plural noun of each [`Item`].
const ITEM_NOUNS: [(&str, &str); 10] = [
    ("attacker", "attackers"),
    ("defender", "defenders"),
    ("exit", "exits"),
    ("piece of loot", "pieces of loot"),
    ("route", "routes"),
    ("route stop", "route stops"),
    ("fixed start", "fixed starts"),
    ("bot's own settings", "bots' own settings"),
    ("parameter value", "parameter values"),
    ("description", "descriptions"),
];

impl RemovedItems {
    /// The items that `scenario` and its `placements` have, and that `draft` lacks.
    pub fn from_difference(scenario: &Scenario, placements: &Placements, draft: &Draft) -> Self {
        let mut old_counts = count_scenario_items(scenario);
        let mut new_counts = count_scenario_items(&draft.scenario);
        // Painting a wall must not iterate over up to a million bots.
        if !placements.ptr_eq(&draft.placements) {
            add_bot_items(&mut old_counts, placements);
            add_bot_items(&mut new_counts, &draft.placements);
        }
        // If the draft's bots are fixed, the count of removed bots already includes every lost start.
        if draft.scenario.bots.spawn().is_some() {
            old_counts[Item::FixedStart as usize] = scenario.bots.fixed_bots().len();
            new_counts[Item::FixedStart as usize] = draft.scenario.bots.fixed_bots().len();
        }
        Self(std::array::from_fn(|index| old_counts[index].saturating_sub(new_counts[index])))
    }

    pub fn add_counts(&mut self, other: Self) {
        for (count, other_count) in self.0.iter_mut().zip(other.0) {
            *count += other_count;
        }
    }

    /// A message that lists the items, or `None` if there are none.
    pub fn to_notification(self) -> Option<Notification> {
        let mut phrases = Vec::new();
        for (count, (singular, plural)) in self.0.into_iter().zip(ITEM_NOUNS) {
            if count > 0 {
                phrases.push(format_count(count, singular, plural));
            }
        }
        let list = match phrases.split_last()? {
            (only_phrase, []) => only_phrase.clone(),
            (last_phrase, other_phrases) => format!("{} and {last_phrase}", other_phrases.join(", ")),
        };
        Some(Notification::info(format!("Removed {list}. Undo reverts this.")))
    }
}

/// Reports the items in the [`RemovedItems`] resource, and resets the resource.
pub fn notify_removed_items(world: &mut World) {
    let removed_items = std::mem::take(&mut *world.resource_mut::<RemovedItems>());
    world.write_message_batch(removed_items.to_notification());
}

fn count_scenario_items(scenario: &Scenario) -> [usize; ITEM_NOUNS.len()] {
    let mut counts = [0; ITEM_NOUNS.len()];
    counts[Item::Exit as usize] = scenario.goals.exits().len();
    counts[Item::Loot as usize] = scenario.goals.loot().len();
    counts[Item::Description as usize] = usize::from(!scenario.description.is_empty());
    for team in &scenario.teams {
        counts[Item::ParameterValue as usize] += team.parameters.iter().count();
    }
    counts
}

fn add_bot_items(counts: &mut [usize; ITEM_NOUNS.len()], placements: &[Placement]) {
    for bot in placements {
        match bot.team {
            Team::Attacker => counts[Item::Attacker as usize] += 1,
            Team::Defender => counts[Item::Defender as usize] += 1,
        }
        if let Some(route) = &bot.route {
            counts[Item::Route as usize] += 1;
            counts[Item::RouteStop as usize] += route.len();
        }
        let bot_without_route = Placement { route: None, ..bot.clone() };
        if bot_without_route.has_overrides() {
            counts[Item::BotOverrides as usize] += 1;
        }
    }
}
