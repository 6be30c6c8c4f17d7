//! Replaces one strategy of a team and keeps the rest of the team: `--defenders player=thief`.

use super::{STRATEGY_SEPARATOR, Scenario, teams::is_same_strategy};
use crate::map::Team;

/// Formats the strategy option that replaces `old_name` with `new_name`.
pub(crate) fn format_substitution(old_name: &str, new_name: &str) -> String {
    format!("{old_name}={new_name}")
}

impl Scenario {
    /// Applies each `OLD=NEW` in the strategy option `value` to the bots of `team`, and returns true.
    ///
    /// `value` is a list like the team's name, such as `evader + player=thief`. Returns false and changes
    /// nothing if it has no substitution, or names a strategy that the team does not use.
    pub(super) fn apply_substitutions(&mut self, value: &str, team: Team) -> bool {
        let strategies = self.strategies_of(team);
        let is_in_team = |name: &str| strategies.iter().any(|strategy| is_same_strategy(strategy, name));
        let mut substitutions = Vec::new();
        for part in value.split(STRATEGY_SEPARATOR) {
            match part.split_once('=') {
                _ if is_in_team(part) => {}
                Some((old_name, new_name)) if is_in_team(old_name) => {
                    substitutions.push((old_name, new_name))
                }
                _ => return false,
            }
        }

        let find_new_name = |name: &str| {
            let substitution = substitutions.iter().find(|(old_name, _)| is_same_strategy(old_name, name));
            substitution.map(|&(_, new_name)| new_name)
        };
        if let Some(new_name) = find_new_name(&self.teams[team].strategy) {
            self.teams[team].strategy = new_name.to_owned();
        }
        for bot in self.bots.fixed_bots_mut().iter_mut().filter(|bot| bot.team == team) {
            if let Some(new_name) = bot.strategy.as_deref().and_then(find_new_name) {
                bot.strategy = Some(new_name.into());
            }
        }
        !substitutions.is_empty()
    }
}
