//! Reads the document's file again, after an external change or with other [`ImportOptions`], and merges the
//! result with the user's changes.

use std::path::Path;

use crate::{
    formats::ImportOptions,
    map::Team,
    scenario::{LoadedScenario, MatchOptions, Origin, Placements, Scenario, ScenarioError, TeamSettings},
    workbench::{
        Document,
        document::{
            draft::{Draft, MapDiff},
            removed_items::RemovedItems,
            source::DocumentSource,
            state::differ_only_in_spawn,
            undo::UndoGrouping,
        },
    },
};

/// The result of reading the document's file again. It is complete, so it can wait for a save prompt, whose
/// answer may change the document's source.
#[derive(Clone, Debug)]
pub struct Reload {
    scenario: Scenario,
    placements: Placements,
    source: DocumentSource,
    saved_states: Vec<Scenario>,
    /// The user's bots, goals and route stops that the file's new walls cover.
    pub(super) removed_items: RemovedItems,
    /// Whether the reload selects another level of the file.
    pub(super) is_other_level: bool,
    /// Whether the reload discards unsaved changes.
    pub(in crate::workbench) loses_edits: bool,
}

impl Document {
    /// Whether a reload would discard unsaved changes. Reloading a map file keeps all edits except those
    /// to the walls.
    pub(in crate::workbench) fn would_reload_lose_edits(&self) -> bool {
        let has_edited_walls = self.saved_states.last().is_none_or(|saved| saved.map != self.scenario().map);
        self.has_unsaved_changes() && (has_edited_walls || !self.source.is_map_file())
    }

    /// Reads the source file, which is at `path`, with `import_options`. For a map file, the settings are kept.
    pub(in crate::workbench) fn prepare_reload(
        &self,
        path: &Path,
        import_options: ImportOptions,
    ) -> Result<Reload, ScenarioError> {
        let fingerprint_before_read = self.source.read_fingerprint();
        let LoadedScenario { scenario: file_scenario, origin, import } =
            Scenario::open_as(path, &import_options)?;
        let is_other_level = !self.source.selects_same_level(&import_options);
        let options = MatchOptions { import: import_options, ..self.source.options.clone() };

        let mut reloaded = file_scenario.clone().try_with(&options)?;
        if reloaded.teams.iter().any(|team| !team.parameters.is_empty()) {
            // Unlike a commit, `setup` rejects invalid parameters.
            reloaded.setup(self.registry()).map_err(|error| origin.add_error_location(error))?;
        }
        let mut merged = reloaded.clone();
        let is_map_file = matches!(origin, Origin::MapFile(_));
        if is_map_file {
            reloaded = self.merge_settings_into(reloaded, is_other_level);
            merged = self.merge_edits_into(reloaded.clone(), is_other_level);
        }

        let placements = merged.placements()?;
        let mut draft =
            Draft { scenario: merged.clone(), placements: placements.clone(), map_diff: MapDiff::Replaced };
        if is_map_file {
            draft.remove_items_on_walls();
        }

        let mut source = DocumentSource { options, ..self.source.clone() };
        source.record_reload(origin, import, fingerprint_before_read);
        Ok(Reload {
            removed_items: RemovedItems::from_difference(&merged, &placements, &draft),
            scenario: draft.scenario,
            placements: draft.placements,
            source,
            saved_states: vec![file_scenario, reloaded],
            is_other_level,
            loses_edits: self.would_reload_lose_edits() || (is_other_level && self.has_unsaved_changes()),
        })
    }

    /// Commits `reload`, as an edit that can be undone.
    pub(super) fn commit_reload(&mut self, reload: Reload) -> Result<(), ScenarioError> {
        let Reload { scenario, placements, source, saved_states, .. } = reload;
        self.commit_draft(
            Draft { scenario, placements, map_diff: MapDiff::Replaced },
            UndoGrouping::Separate,
        )
        .map_err(|error| source.origin.add_error_location(error))?;
        self.source = source;
        self.saved_states = saved_states;
        self.update_unsaved_flag();
        Ok(())
    }

    /// Gives `reloaded` the document's settings. Another level has its own default strategies and sight, such
    /// as `guard` for routes, so it keeps those of them that the user has not changed.
    fn merge_settings_into(&self, reloaded: Scenario, is_other_level: bool) -> Scenario {
        let Scenario { map, goals, bots, description, teams: level_defaults, .. } = reloaded;
        let mut merged = Scenario { map, goals, bots, description, ..self.scenario().clone() };
        if is_other_level && let Some(imported) = self.saved_states.first() {
            let base = imported.clone().with(&self.source.options);
            for team in Team::BOTH {
                replace_unchanged_settings(&mut merged.teams[team], &base.teams[team], &level_defaults[team]);
            }
        }
        merged
    }

    /// A three-way merge for a reloaded map file. The walls come from `reloaded`. The bots and the goals
    /// come from the document if the user has edited them on the same level, and otherwise from `reloaded`.
    fn merge_edits_into(&self, reloaded: Scenario, is_other_level: bool) -> Scenario {
        let current = self.scenario();
        let mut merged = reloaded;
        if differ_only_in_spawn(&merged.bots, &current.bots) {
            merged.bots = current.bots.clone();
        }
        if is_other_level {
            return merged;
        }

        merged.description = current.description.clone();
        if !self.would_reload_lose_edits()
            && let Some(base) = self.saved_states.last()
        {
            if base.bots != current.bots {
                merged.bots = current.bots.clone();
            }
            if base.goals != current.goals {
                merged.goals = current.goals.clone();
            }
        }
        merged
    }
}

/// Takes the strategy and the sight from `defaults`, each only if `settings` has it as in `base`.
fn replace_unchanged_settings(settings: &mut TeamSettings, base: &TeamSettings, defaults: &TeamSettings) {
    if settings.strategy == base.strategy && settings.parameters == base.parameters {
        settings.strategy = defaults.strategy.clone();
        settings.parameters = defaults.parameters.clone();
    }
    if settings.sight == base.sight {
        settings.sight = defaults.sight;
    }
}
