//! Loads scenarios for the subcommands, and reports how foreign map formats were imported.

use std::path::Path;

use anyhow::{Result, ensure};

use super::console::print_to_stderr;
use crate::{
    formats::{ImportOptions, ImportReport},
    platform::pluralize::format_count,
    scenario::{LoadedScenario, Scenario},
    tournament::{ListedScenario, ScenarioList},
};

/// The maximum number of imported maps whose summaries are all printed.
const MAX_SUMMARY_COUNT: usize = 8;

/// The number of summaries that are printed if there are more than [`MAX_SUMMARY_COUNT`].
const SAMPLE_SUMMARY_COUNT: usize = 3;

/// Loads the scenario at `path`, and prints its import summary if it has one.
pub(super) fn load_scenario(path: &Path, options: &ImportOptions) -> Result<LoadedScenario> {
    let loaded_scenario = Scenario::open_as(path, options)?;
    check_import_options(loaded_scenario.import.iter(), options)?;
    if let Some(report) = &loaded_scenario.import {
        print_summary(&loaded_scenario.origin.to_string(), report);
    }
    Ok(loaded_scenario)
}

/// Validates `options` against `scenarios`, and prints the summaries of the imported maps, or a sample.
pub(super) fn report_imports(scenarios: &ScenarioList, options: &ImportOptions) -> Result<()> {
    let mut imports = Vec::new();
    for ListedScenario { name, import, .. } in &scenarios.entries {
        if let Some(report) = import {
            imports.push((name, report));
        }
    }
    check_import_options(imports.iter().map(|&(_, report)| report), options)?;

    let printed_count = if imports.len() > MAX_SUMMARY_COUNT { SAMPLE_SUMMARY_COUNT } else { imports.len() };
    let (printed_imports, other_imports) = imports.split_at(printed_count);
    for (name, report) in printed_imports {
        print_summary(name, report);
    }
    if !other_imports.is_empty() {
        print_to_stderr(format_args!(
            "Imported {} more maps; `chaselab run FILE` shows how one is read.",
            other_imports.len()
        ));
    }
    let multi_level_count = other_imports.iter().filter(|(_, report)| report.levels.len() > 1).count();
    if multi_level_count > 0 {
        let file_count = format_count(multi_level_count, "file has", "files have");
        print_to_stderr(format_args!("Of these, {file_count} several levels, of which only one is played."));
    }
    Ok(())
}

fn print_summary(name: &str, report: &ImportReport) {
    print_to_stderr(format_args!("{name}: {}{}", report.summary, report.format_level_hint()));
}

/// Fails if `--walls` or `--level` is given but applies to none of the maps in `reports`.
pub(super) fn check_import_options<'a>(
    mut reports: impl Iterator<Item = &'a ImportReport> + Clone,
    options: &ImportOptions,
) -> Result<()> {
    ensure!(
        options.walls.is_none() || reports.clone().any(|report| !report.choices.is_empty()),
        "--walls is for Tiled and LDtk levels, images and numeric grids"
    );
    ensure!(
        options.level.is_none() || reports.any(|report| !report.levels.is_empty()),
        "--level is for LDtk projects"
    );
    Ok(())
}
