//! The schedule of a tournament: its scenarios, entrants and seeds, and the order of its matches.

use std::{collections::BTreeSet, path::Path};

use super::{
    entrant_list::split_list,
    entrants::{Entrant, EntrantSetup, load_entrants},
    error::{MAX_MATCH_COUNT, TournamentError},
    file_search::{SkippedFile, format_skipped_notes},
    scenario_list::ScenarioList,
    scenario_variant::ScenarioVariant,
    solver_baseline::SolverBaseline,
    substitute::format_substitute_notes,
    sweep_axis::{SweepAxis, count_sweep_points, decode_sweep_point},
    variant_list::build_variants,
};
use crate::{
    map::Team,
    scenario::{MatchOptions, ParameterOverride, Scenario, ScenarioError, format_unused_cone_warning},
    sim::Registry,
};

/// The scenarios that `chaselab tournament` plays if none is given.
pub const DEFAULT_SCENARIOS: [&str; 3] = ["pillars", "rooms", "maze"];

/// A round robin: every attacker entrant plays every defender entrant, on every scenario and seed.
#[derive(Clone)]
pub struct Tournament {
    /// Ordered by scenario, and then by sweep point.
    pub(super) variants: Vec<ScenarioVariant>,
    pub(super) axes: Vec<SweepAxis>,
    pub(super) entrants: [Vec<Entrant>; 2],
    entrant_names: [Vec<String>; 2],
    seed_count: u64,
    /// The match options without the lists of entrants.
    pub(super) options: MatchOptions,
    pub(super) registry: Registry,
    /// Whether each seed gives the scenario's bots new start cells. The bots keep their settings.
    pub(super) randomizes_starts: bool,
    pub(super) records_heat_maps: bool,
    pub(super) baseline: Option<SolverBaseline>,
    /// Every file of the lists of scenarios and entrants that is not played. `warnings` summarises them.
    pub(crate) skipped_files: Vec<SkippedFile>,
    /// Messages to show to the user before the first match.
    pub(crate) warnings: Vec<String>,
}

/// Identifies one match of a tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MatchKey {
    /// The index of the scenario variant: `scenario_index * sweep_point_count + sweep_point_index`.
    pub variant_index: usize,
    /// For each team, the index of its entrant in [`Tournament::strategies`].
    pub pairing: [usize; 2],
    /// The match's random seed.
    pub seed: u64,
}

impl Tournament {
    /// Loads each of `scenario_names`, and schedules them as [`Tournament::new`] does.
    ///
    /// A name is anything that [`Scenario::open`] accepts, a directory of maps, or a glob pattern.
    pub fn open(
        scenario_names: &[impl AsRef<Path>],
        options: &MatchOptions,
        seed_count: u64,
        registry: &Registry,
    ) -> Result<Self, TournamentError> {
        let scenarios = Self::load_scenarios(scenario_names, options)?;
        Self::from_entrant_lists(
            Self::parse_entrant_lists(options),
            scenarios,
            options,
            &[],
            seed_count,
            registry,
        )
    }

    /// Schedules `seed_count` consecutive seeds on each of the named `scenarios`, starting at the
    /// scenario's own seed.
    ///
    /// `options.attackers` and `options.defenders` are comma-separated lists of entrants:
    ///
    /// | list item | enters |
    /// |---|---|
    /// | a strategy name or a script path | that strategy |
    /// | `all` | every strategy in `registry` except `player`, `perfect` and scripts |
    /// | a directory or a glob pattern | every script in it |
    /// | `as-written` | the team as the scenario defines it |
    ///
    /// A list that is `None` means `all`. It also includes `as-written` if the scenario's team has
    /// several strategies, a script, or per-bot settings that a spawn would drop.
    pub fn new(
        scenarios: Vec<(String, Scenario)>,
        options: &MatchOptions,
        seed_count: u64,
        registry: &Registry,
    ) -> Result<Self, TournamentError> {
        Self::sweeping(&[], scenarios, options, seed_count, registry)
    }

    /// Schedules a parameter sweep: the matches of [`Tournament::new`] at every combination of the
    /// values of `axes`, with the same seeds.
    pub fn sweeping(
        axes: &[SweepAxis],
        scenarios: Vec<(String, Scenario)>,
        options: &MatchOptions,
        seed_count: u64,
        registry: &Registry,
    ) -> Result<Self, TournamentError> {
        Self::from_entrant_lists(
            Self::parse_entrant_lists(options),
            scenarios,
            options,
            axes,
            seed_count,
            registry,
        )
    }

    /// Enables the recording of [`HeatMaps`](super::HeatMaps) for each scenario.
    pub fn with_heat_maps(self) -> Self {
        Self { records_heat_maps: true, ..self }
    }

    /// Enables the solver baseline. The tournament then solves each map, reports each entrant's ticks
    /// as a fraction of those of perfect play, and marks the mistakes in replays.
    ///
    /// The baseline is always enabled if `perfect` is an entrant.
    pub fn with_perfect_play(mut self) -> Result<Self, TournamentError> {
        if self.baseline.is_none() {
            let baseline = SolverBaseline::new(&self.variants, &self.registry, &mut self.warnings);
            self.baseline = Some(baseline.map_err(TournamentError::Unsolvable)?);
        }
        Ok(self)
    }

    /// Gives the bots new start cells for each seed. The bots keep their settings.
    #[cfg_attr(not(feature = "gui"), allow(dead_code, reason = "only the window offers this option"))]
    pub(crate) fn with_random_starts(self) -> Result<Self, TournamentError> {
        for variant in &self.variants {
            variant
                .check_random_starts()
                .map_err(|error| TournamentError::Placement(variant.name.clone(), error))?;
        }
        let tournament = Self { randomizes_starts: true, ..self };
        tournament.check_goals()?;
        Ok(tournament)
    }

    /// Fails if any seed of any variant has too few free cells for its random goals.
    fn check_goals(&self) -> Result<(), TournamentError> {
        for variant in &self.variants {
            variant
                .check_goals(self.seed_count, self.randomizes_starts)
                .map_err(|error| TournamentError::Placement(variant.name.clone(), error))?;
        }
        Ok(())
    }

    /// The notes to show before the first match, such as skipped files and substitutes for `player`.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Loads each of `scenario_names` with the import options in `options`, and expands each directory
    /// and glob pattern.
    pub(crate) fn load_scenarios(
        scenario_names: &[impl AsRef<Path>],
        options: &MatchOptions,
    ) -> Result<ScenarioList, ScenarioError> {
        ScenarioList::load(scenario_names, &options.import)
    }

    /// Splits `options.attackers` and `options.defenders` into list items.
    pub(crate) fn parse_entrant_lists(options: &MatchOptions) -> [Option<Vec<String>>; 2] {
        [&options.attackers, &options.defenders].map(|list| list.as_deref().map(split_list))
    }

    /// Schedules a tournament from `entrant_lists` that are already split into items, so an item can
    /// be any path that contains a comma. Ignores the lists in `options`.
    pub(crate) fn from_entrant_lists(
        entrant_lists: [Option<Vec<String>>; 2],
        scenarios: impl Into<ScenarioList>,
        options: &MatchOptions,
        axes: &[SweepAxis],
        seed_count: u64,
        registry: &Registry,
    ) -> Result<Self, TournamentError> {
        let options = MatchOptions { attackers: None, defenders: None, ..options.clone() };
        let mut warnings = Vec::new();
        let (variants, mut skipped_files) = build_variants(scenarios.into(), &options, axes)?;

        let mut registry = registry.clone();
        let mut entrants = [Vec::new(), Vec::new()];
        for team in Team::BOTH {
            let list = entrant_lists[team].as_deref();
            entrants[team] =
                load_entrants(list, team, &variants, &mut registry, &mut warnings, &mut skipped_files)?;
            warnings
                .extend(format_substitute_notes(entrants[team].iter().flat_map(Entrant::substitutes), team));
        }
        warnings.extend(format_skipped_notes(&skipped_files));
        let entrant_names =
            Team::BOTH.map(|team| entrants[team].iter().map(|entrant| entrant.name().to_owned()).collect());
        warn_about_unused_cones(&variants, &mut warnings);

        let tournament = Self {
            variants,
            axes: axes.to_vec(),
            entrants,
            entrant_names,
            seed_count,
            options,
            registry,
            randomizes_starts: false,
            records_heat_maps: false,
            baseline: None,
            skipped_files,
            warnings,
        };
        let match_count = tournament.matches_per_seed() as u128 * u128::from(seed_count);
        if !(1..=MAX_MATCH_COUNT).contains(&match_count) {
            return Err(TournamentError::Size(match_count));
        }
        tournament.check_goals()?;
        let has_perfect_entrant =
            Team::BOTH.into_iter().any(|team| tournament.find_perfect_entrant(team).is_some());
        if has_perfect_entrant { tournament.with_perfect_play() } else { Ok(tournament) }
    }

    /// The names of the entrants of `team`.
    pub fn strategies(&self, team: Team) -> &[String] {
        &self.entrant_names[team]
    }

    /// The match count: the number of matches in the schedule.
    pub fn matches(&self) -> usize {
        self.matches_per_seed() * self.seed_count as usize
    }

    /// Builds the scenario that reproduces the match `key`.
    pub fn scenario_of(&self, key: MatchKey) -> Scenario {
        let variant = &self.variants[key.variant_index];
        let match_options = MatchOptions {
            attackers: Some(self.get_entrant_setup(key, Team::Attacker).strategy.clone()),
            defenders: Some(self.get_entrant_setup(key, Team::Defender).strategy.clone()),
            seed: Some(key.seed),
            set: self.select_overrides(key).cloned().collect(),
            ..variant.options.clone()
        };
        variant.build_match(&match_options, self.randomizes_starts)
    }

    /// The name or path of the scenario of the match `key`.
    #[cfg(feature = "gui")]
    pub(crate) fn get_scenario_name(&self, key: MatchKey) -> &str {
        &self.variants[key.variant_index].name
    }

    /// What the entrant of `team` plays in the match `key`.
    pub(super) fn get_entrant_setup(&self, key: MatchKey, team: Team) -> &EntrantSetup {
        &self.entrants[team][key.pairing[team]].setups[key.variant_index]
    }

    /// Yields the parameter overrides that apply to the match `key`: those whose parameter the team's
    /// entrant declares.
    pub(super) fn select_overrides(&self, key: MatchKey) -> impl Iterator<Item = &ParameterOverride> {
        self.variants[key.variant_index].options.set.iter().filter(move |parameter_override| {
            let parameters = &self.get_entrant_setup(key, parameter_override.team).parameters;
            parameters.iter().any(|parameter| parameter.has_name(&parameter_override.name))
        })
    }

    /// Returns the index of the entrant of `team` that plays the solver's optimal moves, if any.
    pub(super) fn find_perfect_entrant(&self, team: Team) -> Option<usize> {
        self.strategies(team).iter().position(|name| self.registry.is_perfect(name))
    }

    pub(super) fn sweep_point_count(&self) -> usize {
        count_sweep_points(&self.axes)
    }

    pub(super) fn pairing_count(&self) -> usize {
        self.entrants[Team::Attacker].len() * self.entrants[Team::Defender].len()
    }

    pub(super) fn matches_per_seed(&self) -> usize {
        self.pairing_count() * self.variants.len()
    }

    /// The first variant of each scenario.
    pub(super) fn first_variants(&self) -> impl Iterator<Item = &ScenarioVariant> + Clone {
        self.variants.iter().step_by(self.sweep_point_count())
    }

    /// The index of the scenario that the variant `variant_index` is derived from.
    pub(super) fn get_scenario_index(&self, variant_index: usize) -> usize {
        variant_index / self.sweep_point_count()
    }

    /// The index of the sweep point of the variant `variant_index`.
    pub(super) fn get_sweep_point_index(&self, variant_index: usize) -> usize {
        variant_index % self.sweep_point_count()
    }

    /// Each sweep axis with its value in the match `key`.
    pub(super) fn get_sweep_values(&self, key: MatchKey) -> impl Iterator<Item = (&SweepAxis, &str)> {
        decode_sweep_point(&self.axes, self.get_sweep_point_index(key.variant_index))
    }

    /// The index of `pairing` within a round.
    pub(super) fn compute_pairing_index(&self, pairing: [usize; 2]) -> usize {
        pairing[Team::Attacker] * self.entrants[Team::Defender].len() + pairing[Team::Defender]
    }

    /// The offset of `key.seed` from the scenario's first seed.
    pub(super) fn get_seed_index(&self, key: MatchKey) -> u64 {
        key.seed.wrapping_sub(self.variants[key.variant_index].scenario.seed)
    }

    /// Returns the key of the match at `match_index`. The schedule is ordered by seed, then by variant,
    /// then by pairing.
    pub(super) fn decode_match_index(&self, match_index: usize) -> MatchKey {
        let round_index = match_index / self.pairing_count();
        let pairing_index = match_index % self.pairing_count();
        let seed_index = round_index / self.variants.len();
        let variant_index = round_index % self.variants.len();
        let defender_count = self.entrants[Team::Defender].len();
        MatchKey {
            variant_index,
            pairing: [pairing_index / defender_count, pairing_index % defender_count],
            seed: self.variants[variant_index].scenario.seed.wrapping_add(seed_index as u64),
        }
    }
}

/// Adds a warning for each team whose vision cone has no effect, because the team's sight range is
/// unlimited in every variant.
fn warn_about_unused_cones(variants: &[ScenarioVariant], warnings: &mut Vec<String>) {
    let teams: BTreeSet<_> =
        variants.iter().flat_map(|variant| variant.scenario.find_teams_with_unused_cones()).collect();
    for team in teams {
        if !variants.iter().any(|variant| variant.scenario.has_limited_sight(team)) {
            warnings.push(format_unused_cone_warning(team));
        }
    }
}
