//! Builds the variants of a tournament from its scenarios and sweep axes.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use super::{
    error::TournamentError,
    file_search::SkippedFile,
    scenario_list::{ListedScenario, ScenarioList},
    scenario_variant::ScenarioVariant,
    sweep_axis::{SweepAxis, expand_sweep},
};
use crate::{
    formats::ImportOptions,
    scenario::{MatchOptions, Scenario},
};

/// The maximum number of scenarios whose maps keep their distance tables between rounds. The tables of one
/// map can take 3 MB.
const MAX_CACHED_MAP_COUNT: usize = 256;

/// Builds a variant for each scenario and sweep point. Also returns the skipped files, which include
/// each duplicate scenario, and each map of a directory or pattern on which the bots or goals do not fit.
pub(super) fn build_variants(
    scenarios: ScenarioList,
    options: &MatchOptions,
    axes: &[SweepAxis],
) -> Result<(Vec<ScenarioVariant>, Vec<SkippedFile>), TournamentError> {
    let ScenarioList { entries, mut skipped_files } = scenarios;
    let has_import_reports = entries.iter().any(|entry| entry.import.is_some());
    let mut variants = Vec::new();
    let mut duplicate_detector = DuplicateDetector::default();
    let mut first_error = None;
    for (entry_index, entry) in entries.iter().enumerate() {
        let mut entry_options = options.clone();
        if has_import_reports {
            remove_unused_import_options(&mut entry_options.import, entry);
        }
        let options_by_point = expand_sweep(axes, &entry_options, entry.scenario.team_sizes())
            .map_err(TournamentError::Sweep)?;
        let copies_map = entry_index >= MAX_CACHED_MAP_COUNT;
        let entry_variants: Result<Vec<_>, _> = options_by_point
            .into_iter()
            .map(|options| ScenarioVariant::new(entry, options, copies_map))
            .collect();
        match entry_variants {
            Ok(entry_variants) => match duplicate_detector.find_duplicate(&entry_variants[0]) {
                Some(duplicate) => skipped_files.push(duplicate),
                None => variants.extend(entry_variants),
            },
            Err(error) if entry.list_item == entry.name => {
                return Err(TournamentError::Placement(entry.name.clone(), error));
            }
            Err(error) => {
                skipped_files.push(SkippedFile::new(&entry.name, &error));
                first_error.get_or_insert(TournamentError::Placement(entry.name.clone(), error));
            }
        }
    }
    if variants.is_empty() {
        return Err(first_error.unwrap_or(TournamentError::Size(0)));
    }
    Ok((variants, skipped_files))
}

/// Clears the `options` that do not apply to `entry`, which the command that replays a match would reject.
fn remove_unused_import_options(options: &mut ImportOptions, entry: &ListedScenario) {
    if entry.import.as_ref().is_none_or(|report| report.choices.is_empty()) {
        options.walls = None;
    }
    if entry.import.as_ref().is_none_or(|report| report.levels.is_empty()) {
        options.level = None;
    }
}

/// Finds the scenarios that play the same matches as an earlier one, and would count twice in the results.
#[derive(Default)]
struct DuplicateDetector {
    /// The name and the first match of each distinct scenario, by the hash of its layout.
    scenarios_by_hash: HashMap<u64, Vec<(String, Scenario)>>,
}

impl DuplicateDetector {
    /// Records `variant`, or returns the reason to skip it if an equal one was recorded.
    fn find_duplicate(&mut self, variant: &ScenarioVariant) -> Option<SkippedFile> {
        let first_match = variant.build_scenario(variant.scenario.seed);
        let scenario = Scenario { map: variant.scenario.map.clone(), ..first_match };
        let candidates = self.scenarios_by_hash.entry(hash_layout(&scenario)).or_default();
        if let Some((earlier_name, _)) = candidates.iter().find(|(_, candidate)| *candidate == scenario) {
            return Some(SkippedFile::new(&variant.name, format!("it plays the same as {earlier_name}")));
        }
        candidates.push((variant.name.clone(), scenario));
        None
    }
}

/// Hashes the seed, the walls, the goals and the fixed start cells of `scenario`.
fn hash_layout(scenario: &Scenario) -> u64 {
    let mut hasher = DefaultHasher::new();
    scenario.seed.hash(&mut hasher);
    for row in scenario.map.tiles.rows() {
        row.hash(&mut hasher);
    }
    for (cell, _) in scenario.goals.iter() {
        cell.hash(&mut hasher);
    }
    for bot in scenario.bots.fixed_bots() {
        bot.cell.hash(&mut hasher);
    }
    hasher.finish()
}
