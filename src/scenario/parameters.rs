//! Validates a team's parameter values against the parameters that its strategies declare.

use super::{ParameterOverride, Scenario, ScenarioError};
use crate::{
    map::Team,
    sim::{Parameter, Registry},
};

impl ParameterOverride {
    /// Checks that `declared_parameters` has this name, and that each parameter of that name allows the
    /// value. `strategy_names` appears in the error message.
    pub(crate) fn validate_against(
        &self,
        strategy_names: &str,
        declared_parameters: &[&Parameter],
    ) -> Result<(), ScenarioError> {
        let Self { team, name, value } = self;
        let create_error = |message| ScenarioError::Parameter(self.clone(), message);
        if declared_parameters.is_empty() {
            return Err(create_error(format!(
                "cannot set `{team}s.{name}`: there are no parameters in {strategy_names}"
            )));
        }
        if !declared_parameters.iter().any(|parameter| parameter.has_name(name)) {
            return Err(create_error(format!(
                "unknown parameter `{team}s.{name}` for {strategy_names}; expected one of: {}",
                format_parameter_list(declared_parameters)
            )));
        }
        for parameter in declared_parameters {
            if parameter.has_name(name) && !parameter.is_valid_value(*value) {
                return Err(create_error(format!(
                    "`{team}s.{name}` of {strategy_names} cannot be {value}; expected {}",
                    parameter.describe_range()
                )));
            }
        }
        Ok(())
    }
}

/// Lists `parameters` with their ranges and defaults, sorted and without duplicates.
fn format_parameter_list(parameters: &[&Parameter]) -> String {
    let mut descriptions: Vec<_> = parameters.iter().map(ToString::to_string).collect();
    descriptions.sort();
    descriptions.dedup();
    descriptions.join(", ")
}

impl Scenario {
    /// Lists the parameters that the strategies of `team` declare. Skips strategies that are not in
    /// `registry`.
    pub fn parameters_of<'a>(&self, team: Team, registry: &'a Registry) -> Vec<&'a Parameter> {
        let mut parameters = Vec::new();
        for strategy_name in self.strategies_of(team) {
            if let Ok(kind) = registry.find(strategy_name, team) {
                parameters.extend(&registry[kind].parameters);
            }
        }
        parameters
    }

    /// Checks that each parameter value of `team` has a declared name and is within range.
    pub(crate) fn check_parameters(&self, team: Team, registry: &Registry) -> Result<(), ScenarioError> {
        for (name, value) in self.teams[team].parameters.required_values() {
            let parameter_override = ParameterOverride { team, name: name.to_owned(), value };
            let strategy_names = format!("`{}`", self.team_name(team));
            parameter_override.validate_against(&strategy_names, &self.parameters_of(team, registry))?;
        }
        Ok(())
    }

    /// Removes the parameter values that no strategy declares, and clamps the others to their ranges.
    #[cfg(feature = "gui")]
    pub(crate) fn clamp_parameters(&mut self, registry: &Registry) {
        for team in Team::BOTH {
            if !self.teams[team].parameters.is_empty() {
                let declared_parameters = self.parameters_of(team, registry);
                self.teams[team].parameters = self.teams[team].parameters.clamped_to(&declared_parameters);
            }
        }
    }
}
