//! Replaces the strategies that a person steers, since nobody is at the keyboard in a tournament.

use std::collections::BTreeSet;

use crate::{
    map::Team,
    scenario::{STRATEGY_SEPARATOR, Scenario, format_substitution},
    sim::Registry,
};

/// A strategy that needs the keyboard, and the strategy that replaces it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Substitute {
    replaced_name: String,
    substitute_name: &'static str,
}

/// `option_value` is the strategy option that selects `team` of `scenario`. Rewrites it to select a substitute
/// for each strategy that needs the keyboard, and returns the substitutes.
pub(super) fn apply_substitutes(
    option_value: &mut String,
    scenario: &Scenario,
    team: Team,
    registry: &Registry,
) -> Vec<Substitute> {
    let mut substitutes = Vec::new();
    let mut parts = Vec::new();
    for name in scenario.strategies_of(team) {
        if let Some(entry) = registry.find_entry(name)
            && let Some(select_substitute) = entry.select_substitute
        {
            let substitute_name = select_substitute(team, !scenario.goals.is_empty());
            substitutes.push(Substitute { replaced_name: entry.name.clone(), substitute_name });
            parts.push(format_substitution(&entry.name, substitute_name));
        } else {
            parts.push(name.to_owned());
        }
    }

    match substitutes.as_slice() {
        [] => {}
        // The plain name is enough, unless the team is mixed or must keep its bots' settings in a spawn.
        [substitute] if option_value.eq_ignore_ascii_case(&substitute.replaced_name) => {
            *option_value = substitute.substitute_name.to_owned();
        }
        _ => *option_value = parts.join(STRATEGY_SEPARATOR),
    }
    substitutes
}

/// Formats a note for each distinct one of `substitutes`, which belong to `team`.
pub(super) fn format_substitute_notes<'a>(
    substitutes: impl Iterator<Item = &'a Substitute>,
    team: Team,
) -> Vec<String> {
    let mut notes = Vec::new();
    for Substitute { replaced_name, substitute_name } in BTreeSet::from_iter(substitutes) {
        notes.push(format!(
            "`{substitute_name}` stands in for the {team}s' `{replaced_name}`, which nobody steers here"
        ));
    }
    notes
}
