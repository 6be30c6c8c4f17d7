//! Lists the differences between the inputs of a comparison and the current inputs.
//!
//! A difference is left out only if it cannot change the result. Parts that share an allocation compare in
//! constant time, so a brush stroke does not iterate over the bots.

use super::inputs::{CompareOptions, ComparisonInputs, MapSource};
use crate::{
    map::{Cell, Team},
    scenario::{Placement, Scenario, shorten_strategy_name},
};

impl CompareOptions {
    /// Names each option that differs in `current`.
    pub fn list_changes(&self, current: &Self) -> Vec<String> {
        let mut changes = Vec::new();
        for (has_changed, name) in [
            (self.maps != current.maps, "the maps"),
            (self.random_goals != current.random_goals, "the exits or loot"),
            (self.includes_all_strategies != current.includes_all_strategies, "which strategies play"),
            (self.randomizes_starts != current.randomizes_starts, "the starting places"),
            (self.first_seed != current.first_seed || self.seed_count != current.seed_count, "the seeds"),
            (self.sweep_axes != current.sweep_axes, "what is varied"),
        ] {
            if has_changed {
                changes.push(name.to_owned());
            }
        }
        changes
    }
}

impl ComparisonInputs {
    /// Names each part of the document that differs in `current`, with its former value if that is short.
    pub(super) fn list_changes(&self, current: &Self) -> Vec<String> {
        let (old, new) = (&self.scenario, &current.scenario);
        let mut changes = Vec::new();
        let is_on_open_map = self.options.maps == MapSource::OpenMap;
        if is_on_open_map && old.map != new.map {
            if self.scenario_name != current.scenario_name {
                return vec![format!("the scenario (was {})", self.scenario_name)];
            }
            changes.push("the walls".to_owned());
        }
        if is_on_open_map && old.goals != new.goals {
            changes.push("the exits or loot".to_owned());
        }
        if !self.has_equivalent_bots(new) {
            changes.push("the bots".to_owned());
        }
        for team in Team::BOTH {
            changes.extend(self.list_team_changes(new, team));
        }
        if old.danger != new.danger {
            changes.push(format!("the danger (was {})", old.danger));
        }
        if old.ticks != new.ticks {
            changes.push(format!("the tick limit (was {})", old.ticks));
        }
        changes.extend(self.list_script_changes(current));
        changes
    }

    /// Start cells matter only on the open map with fixed starts, and routes only on the open map.
    fn has_equivalent_bots(&self, new: &Scenario) -> bool {
        let old = &self.scenario;
        if old.bots == new.bots {
            return true;
        }
        let is_on_open_map = self.options.maps == MapSource::OpenMap;
        let has_same_overrides =
            |team| iter_overrides(old, team, is_on_open_map).eq(iter_overrides(new, team, is_on_open_map));
        (self.options.randomizes_starts || !is_on_open_map)
            && old.team_sizes() == new.team_sizes()
            && Team::BOTH.into_iter().all(has_same_overrides)
    }

    fn list_team_changes(&self, scenario: &Scenario, team: Team) -> Vec<String> {
        let (old, new) = (&self.scenario.teams[team], &scenario.teams[team]);
        let mut changes = Vec::new();
        if old.strategy != new.strategy {
            if self.depends_on_strategy(&self.scenario, team) || self.depends_on_strategy(scenario, team) {
                changes.push(format!("the {team}s' strategy (was {})", shorten_strategy_name(&old.strategy)));
            }
        } else if old.parameters != new.parameters {
            changes.push(format!("the {team}s' parameters"));
        }
        if old.speed != new.speed {
            changes.push(format!("the {team}s' speed (was {})", old.speed));
        }
        if old.sight.range != new.sight.range {
            changes.push(format!("the {team}s' sight (was {})", old.sight.range));
        }
        if old.sight.cone != new.sight.cone {
            changes.push(format!("the {team}s' cone (was {})", old.sight.cone));
        }
        changes
    }

    /// If every strategy enters, the selected one matters only through its parameters, or in a mixed team.
    fn depends_on_strategy(&self, scenario: &Scenario, team: Team) -> bool {
        !self.options.includes_all_strategies[team]
            || !scenario.teams[team].parameters.is_empty()
            || scenario.strategies_of(team).len() > 1
    }

    /// Names each script that plays, and whose source differs in `current` or is new there.
    fn list_script_changes(&self, current: &Self) -> Vec<String> {
        let mut changes = Vec::new();
        for script @ (name, _) in current.iter_scripts() {
            if self.iter_scripts().any(|old_script| old_script == script) {
                continue;
            }
            if self.options.includes_all_strategies.contains(&true) || self.scenario.scripts().contains(&name)
            {
                changes.push(format!("the script {}", shorten_strategy_name(name)));
            }
        }
        changes
    }
}

/// Yields the index within `team` and the overrides of each bot that has any, without the bot's cell.
fn iter_overrides(
    scenario: &Scenario,
    team: Team,
    includes_routes: bool,
) -> impl Iterator<Item = (usize, Placement)> {
    let to_overrides = move |bot: &Placement| {
        let route = if includes_routes { bot.route.clone() } else { None };
        Placement { cell: Cell::new(0, 0), route, ..bot.clone() }
    };
    let team_bots = scenario.bots.fixed_bots().iter().filter(move |bot| bot.team == team);
    team_bots.map(to_overrides).enumerate().filter(|(_, bot)| bot.has_overrides())
}
