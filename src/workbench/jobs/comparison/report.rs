//! The result of a comparison, with a description of what it was measured on.

use std::{path::Path, sync::Arc};

use super::inputs::{CompareOptions, ComparisonInputs, MapSource, RandomGoals};
use crate::{
    map::{Grid, Team},
    platform::pluralize::format_count,
    scenario::shorten_strategy_name,
    tournament::{HeatMapKind, Leaderboard, MatchKey, Results, Sweep},
};

/// The results and statistics of the seeds that have finished.
pub struct ComparisonReport {
    pub(super) inputs: Arc<ComparisonInputs>,
    pub results: Results,
    pub leaderboard: Leaderboard,
    pub headline: String,
    /// The seeds that were played, such as `seeds 0 to 19`.
    pub seed_range: String,
    /// A line for each team's settings, and one for the other settings.
    pub setting_lines: Vec<String>,
    pub failure_messages: Vec<String>,
    pub sweep: Option<Sweep>,
    pub(super) heat_maps: Vec<Arc<HeatMap>>,
}

/// A statistic of each cell of the scenario's map.
pub struct HeatMap {
    pub kind: HeatMapKind,
    /// Names the statistic, and the matches that it counts.
    pub title: String,
    pub values: Grid<Option<f32>>,
}

impl ComparisonReport {
    /// `is_partial` is true while the tournament is still running.
    pub(super) fn new(inputs: Arc<ComparisonInputs>, results: Results, is_partial: bool) -> Self {
        let seed_range = describe_seeds(&results);
        let match_count = format_count(results.rows.len(), "match", "matches");
        let compute_heat_map = |kind: HeatMapKind| {
            let values = results.heat_maps.first()?.compute_values(kind, &inputs.scenario.map)?;
            let title = format!("{} ({match_count}, {seed_range})", kind.legend_label());
            Some(Arc::new(HeatMap { kind, title, values }))
        };
        let heat_maps = HeatMapKind::ALL.into_iter().filter_map(compute_heat_map).collect();

        let mut setting_lines = Vec::from(Team::BOTH.map(|team| describe_team(&inputs, &results, team)));
        setting_lines.push(describe_rules(&inputs));
        Self {
            heat_maps,
            seed_range,
            setting_lines,
            sweep: results.compute_sweep(),
            leaderboard: results.compute_leaderboard(),
            headline: results.format_headline(is_partial),
            failure_messages: results.format_failure_messages(),
            results,
            inputs,
        }
    }

    pub fn options(&self) -> &CompareOptions {
        &self.inputs.options
    }

    /// The name under which the match `key` opens as a scenario of its own.
    pub fn format_match_name(&self, key: MatchKey) -> String {
        match &self.options().maps {
            MapSource::OpenMap => format!("{} (copy)", self.inputs.scenario_name.trim_end_matches(" (copy)")),
            MapSource::Generated(generator, _) => format!("{generator}, seed {}", key.seed),
            MapSource::Directory(_) => {
                let path = Path::new(self.results.tournament.get_scenario_name(key));
                format!("{} (copy)", path.file_stem().unwrap_or_default().display())
            }
        }
    }

    /// The tournament's warnings, which name any substitute and any skipped file.
    pub fn warnings(&self) -> &[String] {
        self.results.tournament.warnings()
    }

    /// The kinds of heat map for which the matches produced data.
    pub fn heat_map_kinds(&self) -> impl Iterator<Item = HeatMapKind> {
        self.heat_maps.iter().map(|heat_map| heat_map.kind)
    }
}

fn describe_seeds(results: &Results) -> String {
    let seeds = results.rows.iter().map(|row| row.match_key.seed);
    match (seeds.clone().min(), seeds.max()) {
        (Some(first_seed), Some(last_seed)) if first_seed < last_seed => {
            format!("seeds {first_seed} to {last_seed}")
        }
        (first_seed, _) => format!("seed {}", first_seed.unwrap_or_default()),
    }
}

/// Lists the settings of `team`. A setting that the sweep varies is described by the chart instead.
fn describe_team(inputs: &ComparisonInputs, results: &Results, team: Team) -> String {
    let scenario = &inputs.scenario;
    let settings = &scenario.teams[team];
    let is_varied =
        |name: &str| inputs.options.sweep_axes.iter().any(|axis| axis.name().eq_ignore_ascii_case(name));

    let mut parts = Vec::new();
    if inputs.options.includes_all_strategies[team] {
        parts.push("every strategy".to_owned());
    } else {
        parts.push(shorten_strategy_name(&results.tournament.strategies(team)[0]));
    }
    for (option, description) in [
        ("count", format_count(scenario.team_sizes()[team], "bot", "bots")),
        ("speed", format!("speed {}", settings.speed)),
        ("sight", format!("sight {}", settings.sight.range)),
        ("cone", format!("cone {}", settings.sight.cone)),
    ] {
        let has_effect = match option {
            "count" => inputs.options.maps.as_directory().is_none(),
            "cone" => settings.sight.is_limited(),
            _ => true,
        };
        if has_effect && !is_varied(&format!("{team}-{option}")) {
            parts.push(description);
        }
    }
    for (name, value) in settings.parameters.iter() {
        if !is_varied(&format!("{team}s.{name}")) {
            parts.push(format!("{name} {value}"));
        }
    }
    if scenario.has_gameplay_overrides(team) {
        parts.push("with each bot's own settings".to_owned());
    }
    format!("The {team}s: {}.", parts.join(", "))
}

fn describe_rules(inputs: &ComparisonInputs) -> String {
    let ComparisonInputs { scenario, options, .. } = inputs;
    let starts = match &options.maps {
        MapSource::Generated(..) => "A new map for each seed",
        _ if options.randomizes_starts => "New starting places for each seed",
        MapSource::Directory(_) => "Each map's own starting places",
        MapSource::OpenMap if scenario.bots.fixed_bots().is_empty() => "New starting places for each seed",
        MapSource::OpenMap => "The scenario's starting places",
    };
    let mut parts = vec![starts.to_owned()];
    if let Some(RandomGoals { exit_count, loot_count }) = options.random_goals {
        parts.push(format!(
            "{} and {loot_count} loot placed by the seed",
            format_count(exit_count, "exit", "exits")
        ));
    }
    parts.push(format!("{} danger", scenario.danger));
    parts.push(format!("at most {}", format_count(scenario.ticks, "tick", "ticks")));
    parts.join(", ") + "."
}
