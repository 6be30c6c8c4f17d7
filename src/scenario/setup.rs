//! Converts a scenario to the input of the simulation or of the solver.

use super::{Placement, Placements, Scenario, ScenarioError};
use crate::{
    map::{Direction, Team},
    scripting::StrategyRef,
    sim::{AiKind, Bot, BotId, Carry, OptionalComponents, Registry, Setup},
    solver::{BotPositions, Problem},
};

impl Scenario {
    /// Builds the initial state of the match: places the bots, resolves their strategies, and validates
    /// the parameters. Scripts that are not in `registry` are loaded into the result's copy of it.
    pub fn setup(&self, registry: &Registry) -> Result<Setup, ScenarioError> {
        let placements = self.placements()?;
        if let Some(bot) = placements.iter().find(|bot| !self.map.is_floor(bot.cell)) {
            return Err(ScenarioError::InvalidPlacement(format!(
                "the {} at {} is not on a floor cell",
                bot.team, bot.cell
            )));
        }
        self.validate_setup(self.build_setup(&placements, registry.clone())?)
    }

    /// Builds the solver's problem for this scenario, and the bots' starting positions in that problem.
    pub fn problem(&self) -> Result<(Problem, BotPositions), ScenarioError> {
        let placements = self.placements()?;
        let has_limited_sight = Team::BOTH.map(|team| self.has_limited_sight(team));
        let bots = placements
            .iter()
            .map(|bot| (bot.team, bot.resolve_speed(&self.teams[bot.team]), bot.cell.centre()));
        Ok(Problem::new(&self.map, &self.goals, self.team_sizes(), has_limited_sight, bots)?)
    }

    /// Whether any bot plays the solver's optimal moves.
    pub(crate) fn has_perfect_strategy(&self, registry: &Registry) -> bool {
        let mut names = Team::BOTH.into_iter().flat_map(|team| self.strategies_of(team));
        names.any(|name| registry.is_perfect(name))
    }

    /// Returns `setup` if the parameter values of both teams are valid for its registry.
    pub(crate) fn validate_setup(&self, setup: Setup) -> Result<Setup, ScenarioError> {
        for team in Team::BOTH {
            self.check_parameters(team, &setup.registry)?;
        }
        Ok(setup)
    }

    /// Builds the initial state of a match with `placements`, without validating cells or parameters.
    pub(crate) fn build_setup(
        &self,
        placements: &Placements,
        mut registry: Registry,
    ) -> Result<Setup, ScenarioError> {
        let attacker_kind =
            resolve_strategy(&mut registry, &self.teams[Team::Attacker].strategy, Team::Attacker)?;
        let defender_kind =
            resolve_strategy(&mut registry, &self.teams[Team::Defender].strategy, Team::Defender)?;

        let mut bots = Vec::with_capacity(placements.len());
        let mut optional_components = Vec::new();
        for (id, placement) in (0..).map(BotId).zip(placements.iter()) {
            let team = placement.team;
            let kind = match (&placement.strategy, team) {
                (Some(strategy_name), _) => resolve_strategy(&mut registry, strategy_name, team)?,
                (None, Team::Attacker) => attacker_kind,
                (None, Team::Defender) => defender_kind,
            };
            let speed = placement.resolve_speed(&self.teams[team]);
            bots.push(Bot {
                id,
                team,
                position: placement.cell.centre(),
                heading: Direction::Right,
                speed,
                carry: Carry::default(),
                kind,
            });
            if let Some(components) = self.build_optional_components(placement) {
                optional_components.push((id, team, components));
            }
        }

        Ok(Setup {
            map: self.map.clone(),
            bots: bots.into(),
            optional_components: optional_components.into_iter().collect(),
            goals: self.goals.clone(),
            registry,
            parameters: self.teams.each_ref().map(|settings| settings.parameters.clone()),
            danger: self.danger,
            seed: self.seed,
            tick_limit: self.ticks,
        })
    }

    /// Returns `None` for a bot with unlimited sight, no route and no colour.
    fn build_optional_components(&self, placement: &Placement) -> Option<OptionalComponents> {
        let sight = placement.resolve_sight(&self.teams[placement.team]);
        let limited_sight = sight.is_limited().then_some(sight);
        if limited_sight.is_none() && placement.route.is_none() && placement.colour.is_none() {
            return None;
        }
        Some(OptionalComponents {
            sight: limited_sight,
            patrol: placement.route.clone(),
            colour: placement.colour,
        })
    }
}

/// Finds the strategy named `name` for `team`. A script is compiled and added to `registry` on first use.
pub(crate) fn resolve_strategy(
    registry: &mut Registry,
    name: &str,
    team: Team,
) -> Result<AiKind, ScenarioError> {
    if let StrategyRef::Script(_) = StrategyRef::parse(name)
        && registry.named(name).is_none()
    {
        *registry = registry.clone().with_script(name)?;
    }
    Ok(registry.find(name, team)?)
}
