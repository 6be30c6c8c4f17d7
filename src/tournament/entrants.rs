//! Loads a team's entrants: registered strategies, scripts and the scenario's own team.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use super::{
    entrant_list::{ALL_STRATEGIES, EntrantSpec, expand_list},
    file_search::SkippedFile,
    scenario_variant::ScenarioVariant,
    substitute::{Substitute, apply_substitutes},
};
use crate::{
    map::Team,
    scenario::{
        AS_WRITTEN, MatchOptions, Origin, ParameterOverride, Scenario, ScenarioError, resolve_strategy,
    },
    scripting::ScriptPath,
    sim::{Parameter, Registry},
};

/// One competitor of a team.
#[derive(Clone)]
pub(super) struct Entrant {
    /// The list item that enters this entrant: a script's directory or pattern, or else the strategy's name.
    pub(super) list_item: String,
    /// One element for each scenario variant. They differ for a team as written.
    pub(super) setups: Vec<EntrantSetup>,
}

/// What an entrant plays on one scenario variant.
#[derive(Clone)]
pub(super) struct EntrantSetup {
    /// The value of `--attackers` or `--defenders` that selects the entrant.
    pub(super) strategy: String,
    /// The distinct strategies of the entrant's bots. A mixed team has several.
    pub(super) bot_strategies: Vec<String>,
    /// The error message if a strategy failed to load. The entrant then forfeits on this variant.
    pub(super) load_error: Option<String>,
    /// The parameters that the entrant's strategies declare.
    pub(super) parameters: Vec<Parameter>,
    /// The replacements of the strategies that need a keyboard.
    substitutes: Vec<Substitute>,
}

impl Entrant {
    fn load(
        spec: EntrantSpec,
        team: Team,
        variants: &[ScenarioVariant],
        registry: &mut Registry,
    ) -> Result<Self, ScenarioError> {
        let mut setups = Vec::with_capacity(variants.len());
        for variant in variants {
            setups.push(EntrantSetup::load(&spec.strategy, team, variant, registry)?);
        }
        Ok(Self { list_item: spec.list_item, setups })
    }

    /// The strategy that the entrant plays, or its list item if the strategy differs between variants.
    pub(super) fn name(&self) -> &str {
        let first_strategy = &self.setups[0].strategy;
        let is_uniform = self.setups.iter().all(|setup| setup.strategy == *first_strategy);
        if is_uniform { first_strategy } else { &self.list_item }
    }

    /// A key for deduplication, which is equal for different paths to the same script.
    fn to_canonical_key(&self) -> Vec<PathBuf> {
        let canonicalize_strategy = |setup: &EntrantSetup| {
            ScriptPath::new(&setup.strategy)
                .and_then(|script| script.canonicalize().ok())
                .unwrap_or_else(|| PathBuf::from(&setup.strategy))
        };
        self.setups.iter().map(canonicalize_strategy).collect()
    }

    /// The substitutes on all variants, with duplicates.
    pub(super) fn substitutes(&self) -> impl Iterator<Item = &Substitute> {
        self.setups.iter().flat_map(|setup| &setup.substitutes)
    }

    /// The declared parameters on all variants, with duplicates.
    fn parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.setups.iter().flat_map(|setup| &setup.parameters)
    }

    /// Whether the entrant declares the overridden parameter with a range that excludes the value.
    fn rejects_override(&self, parameter_override: &ParameterOverride) -> bool {
        self.parameters().any(|parameter| {
            parameter.has_name(&parameter_override.name)
                && !parameter.is_valid_value(parameter_override.value)
        })
    }
}

impl EntrantSetup {
    /// Loads `strategy` for `team` on `variant`, and registers any scripts in `registry`.
    fn load(
        strategy: &str,
        team: Team,
        variant: &ScenarioVariant,
        registry: &mut Registry,
    ) -> Result<Self, ScenarioError> {
        let mut scenario = select_team(strategy, team, variant);
        let mut replay_strategy = select_replay_strategy(&scenario, team, variant);
        let substitutes = apply_substitutes(&mut replay_strategy, &scenario, team, registry);
        if !substitutes.is_empty() {
            scenario = select_team(&replay_strategy, team, variant);
        }
        let origin = Origin::ScenarioFile((&variant.name).into());

        // A broken script or team as written forfeits. Any other unknown name is a usage error.
        let is_as_written = strategy.eq_ignore_ascii_case(AS_WRITTEN);
        let team_default_strategy = scenario.teams[team].strategy.as_str();
        let mut load_error = None;
        for name in scenario.strategies_of(team).into_iter().chain([team_default_strategy]) {
            match resolve_strategy(registry, name, team) {
                Ok(_) => {}
                Err(error) if is_as_written || matches!(error, ScenarioError::Script(_)) => {
                    load_error.get_or_insert_with(|| origin.add_error_location(error).to_string());
                }
                Err(error) => return Err(error),
            }
        }

        let parameters: Vec<_> = scenario.parameters_of(team, registry).into_iter().cloned().collect();
        if load_error.is_none() {
            // A valid override replaces the scenario file's value, even if that value is invalid.
            let set = select_valid_overrides(&variant.options.set, team, &parameters);
            let overridden = scenario.clone().with(&MatchOptions { set, ..Default::default() });
            overridden.check_parameters(team, registry).map_err(|error| origin.add_error_location(error))?;
        }

        let strategy = find_registered_spelling(replay_strategy, team, registry);
        let bot_strategies = scenario.strategies_of(team).into_iter().map(str::to_owned).collect();
        Ok(Self { strategy, bot_strategies, load_error, parameters, substitutes })
    }
}

/// Returns the scenario of `variant`, with the variant's spawn and with `strategy` for `team`.
fn select_team(strategy: &str, team: Team, variant: &ScenarioVariant) -> Scenario {
    let mut options = MatchOptions { spawn: variant.options.spawn, ..Default::default() };
    match team {
        Team::Attacker => options.attackers = Some(strategy.to_owned()),
        Team::Defender => options.defenders = Some(strategy.to_owned()),
    }
    variant.scenario.clone().with(&options)
}

/// Returns the `overrides` for `team` that name one of `parameters` and are within its range.
fn select_valid_overrides(
    overrides: &[ParameterOverride],
    team: Team,
    parameters: &[Parameter],
) -> Vec<ParameterOverride> {
    let is_valid = |candidate: &&ParameterOverride| {
        candidate.team == team
            && parameters.iter().any(|parameter| {
                parameter.has_name(&candidate.name) && parameter.is_valid_value(candidate.value)
            })
    };
    overrides.iter().filter(is_valid).cloned().collect()
}

/// Returns the value of `--attackers` or `--defenders` that reproduces `team` of `scenario`.
fn select_replay_strategy(scenario: &Scenario, team: Team, variant: &ScenarioVariant) -> String {
    // With a spawn, a single strategy name would reproduce the team without its per-bot settings.
    let needs_bot_settings = variant.options.spawn.is_some()
        && scenario.strategies_of(team).len() == 1
        && scenario.has_gameplay_overrides(team);
    if needs_bot_settings { AS_WRITTEN.to_owned() } else { scenario.team_name(team) }
}

/// Returns the name under which `name` is registered, which may differ in letter case, or else `name`.
fn find_registered_spelling(name: String, team: Team, registry: &Registry) -> String {
    match registry.find(&name, team) {
        Ok(kind) => registry[kind].name.clone(),
        Err(_) => name,
    }
}

/// Loads the entrants in `list`, without duplicates. A script that fails to load is still an entrant,
/// and forfeits its matches.
///
/// If `list` is `None`, the entrants are `all`, plus the team as written if `all` does not cover it.
pub(super) fn load_entrants(
    list: Option<&[String]>,
    team: Team,
    variants: &[ScenarioVariant],
    registry: &mut Registry,
    warnings: &mut Vec<String>,
    skipped_files: &mut Vec<SkippedFile>,
) -> Result<Vec<Entrant>, ScenarioError> {
    let mut specs = expand_list(list.unwrap_or(&[ALL_STRATEGIES.to_owned()]), team, registry, skipped_files)?;

    // A spawn replaces the bots. Only the team as written keeps their routes and other settings.
    let spawn_drops_settings = variants
        .iter()
        .any(|variant| variant.options.spawn.is_some() && variant.scenario.has_gameplay_overrides(team));
    if list.is_none() && (spawn_drops_settings || is_mixed_or_scripted(team, variants)) {
        specs.push(EntrantSpec::new(AS_WRITTEN));
    }
    if spawn_drops_settings {
        warnings.push(format!(
            "the seed places new {team}s, and only `{AS_WRITTEN}` gives them the routes and other \
             settings of the old"
        ));
    }

    let mut entrants = Vec::new();
    for spec in specs {
        entrants.push(Entrant::load(spec, team, variants, registry)?);
    }
    let mut entrants = remove_duplicates(entrants, skipped_files);

    // If the team has no bots, all its entrants play identical matches. Keep the first that loads.
    if !variants.iter().any(|variant| variant.has_bots(team)) {
        entrants.sort_by_key(|entrant| entrant.setups[0].load_error.is_some());
        entrants.truncate(1);
    }

    validate_overrides(&entrants, team, variants)?;
    Ok(entrants)
}

/// Keeps one of each group of `entrants` that play the same strategies or script file.
///
/// If the paths of one script differ by a symbolic link, keeps the path with the fewest links, and adds the
/// others to `skipped_files`.
fn remove_duplicates(entrants: Vec<Entrant>, skipped_files: &mut Vec<SkippedFile>) -> Vec<Entrant> {
    let count_links =
        |entrant: &Entrant| Path::new(entrant.name()).ancestors().filter(|path| path.is_symlink()).count();
    let make_absolute = |entrant: &Entrant| std::path::absolute(entrant.name()).ok();

    let mut distinct_entrants: Vec<Entrant> = Vec::new();
    let mut index_by_key = HashMap::new();
    for mut entrant in entrants {
        let index = *index_by_key.entry(entrant.to_canonical_key()).or_insert(distinct_entrants.len());
        let Some(kept_entrant) = distinct_entrants.get_mut(index) else {
            distinct_entrants.push(entrant);
            continue;
        };
        if count_links(&entrant) < count_links(kept_entrant) {
            std::mem::swap(&mut entrant, kept_entrant);
        }
        if count_links(&entrant) > 0 && make_absolute(&entrant) != make_absolute(kept_entrant) {
            let reason = format!("a link to the same file as {}", kept_entrant.name());
            skipped_files.push(SkippedFile::new(entrant.name(), reason));
        }
    }
    distinct_entrants
}

/// Whether any scenario gives `team` several strategies, or a script.
fn is_mixed_or_scripted(team: Team, variants: &[ScenarioVariant]) -> bool {
    variants.iter().any(|variant| {
        let strategies = variant.scenario.strategies_of(team);
        strategies.len() > 1 || ScriptPath::new(strategies[0]).is_some()
    })
}

/// Checks that each parameter override for `team` names a parameter of at least one entrant, and that
/// its value is in range for every entrant that declares the parameter.
fn validate_overrides(
    entrants: &[Entrant],
    team: Team,
    variants: &[ScenarioVariant],
) -> Result<(), ScenarioError> {
    let mut parameters: Vec<_> = entrants.iter().flat_map(Entrant::parameters).collect();
    parameters.sort_by_key(|parameter| &parameter.name);
    parameters.dedup();

    // The scenarios have the same overrides, and each check visits every variant.
    let mut overrides = Vec::new();
    for parameter_override in variants.iter().flat_map(|variant| &variant.options.set) {
        if parameter_override.team == team && !overrides.contains(&parameter_override) {
            overrides.push(parameter_override);
        }
    }
    for parameter_override in overrides {
        let rejecting_entrant = entrants.iter().find(|entrant| entrant.rejects_override(parameter_override));
        let owner_description = match (rejecting_entrant, entrants) {
            (Some(entrant), _) | (None, [entrant]) => format!("`{}`", entrant.name()),
            (None, _) => format!("any of the {team}s"),
        };
        let Err(error) = parameter_override.validate_against(&owner_description, &parameters) else {
            continue;
        };
        // The parameter may belong to a script that failed to load, so include that error too.
        let mut setups = entrants.iter().flat_map(|entrant| &entrant.setups);
        return Err(match setups.find_map(|setup| setup.load_error.as_ref()) {
            Some(load_error) => {
                ScenarioError::Parameter(parameter_override.clone(), format!("{error}\n{load_error}"))
            }
            None => error,
        });
    }
    Ok(())
}
