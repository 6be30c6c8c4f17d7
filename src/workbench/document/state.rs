//! [`Document`], the scenario being edited. A restart plays the document, and a save writes it.

use std::{path::Path, sync::Arc};

use bevy::prelude::*;

use crate::{
    formats::{ImportOptions, ImportReport},
    map::Team,
    platform::fs::{self, FileFingerprint},
    scenario::{BotPlacement, LoadedScenario, MatchOptions, Origin, Placements, Scenario, ScenarioError},
    scripting::MAX_SOURCE_BYTES,
    sim::{ParameterValues, Registry, Setup},
    workbench::document::{
        draft::Draft,
        source::DocumentSource,
        undo::{UndoEntry, UndoGrouping, UndoHistory},
    },
};

/// Replaces a recovered scenario's script whose file is unreadable. The script fails when it first runs.
const UNREADABLE_SCRIPT_SOURCE: &str = r#"throw "the script's file cannot be read""#;

/// The open scenario, with its undo history and its source file.
#[derive(Resource)]
pub struct Document {
    scenario: Scenario,
    /// The bots' start cells. Spawned bots keep their cells until the next restart, so that painting a wall
    /// does not move them.
    placements: Placements,
    /// Derived from `scenario` and `placements`. Owns the document's registry.
    setup: Setup,
    /// The parameter values that the user last set, by team. They outlive a version of a script that
    /// temporarily lacks the parameter.
    requested_parameters: [ParameterValues; 2],
    pub(super) source: DocumentSource,
    /// The states that need no saving: the file's contents, and then those contents with the options applied.
    pub(super) saved_states: Vec<Scenario>,
    has_unsaved_changes: bool,
    history: UndoHistory,
}

/// Constructors. Each fails if the scenario cannot be played with `registry`.
impl Document {
    pub(super) fn new(scenario: Scenario, origin: Origin, registry: Registry) -> Result<Self, ScenarioError> {
        let placements = scenario.placements()?;
        Self::with_placements(scenario, placements, origin, registry)
    }

    pub(in crate::workbench) fn with_placements(
        mut scenario: Scenario,
        placements: Placements,
        origin: Origin,
        registry: Registry,
    ) -> Result<Self, ScenarioError> {
        let setup = scenario
            .build_setup(&placements, registry)
            .and_then(|setup| scenario.validate_setup(setup))
            .map_err(|error| origin.add_error_location(error))?;
        scenario.clamp_parameters(&setup.registry);
        Ok(Self {
            setup,
            requested_parameters: collect_parameters(&scenario),
            source: DocumentSource::new(origin, MatchOptions::default(), None),
            saved_states: vec![scenario.clone()],
            has_unsaved_changes: false,
            history: UndoHistory::default(),
            scenario,
            placements,
        })
    }

    /// Opens `loaded` with `options` applied. For a scenario file, the options are an edit that can be
    /// undone, but not an unsaved change.
    pub(in crate::workbench) fn with_options(
        loaded: LoadedScenario,
        options: &MatchOptions,
        registry: Registry,
    ) -> Result<Self, ScenarioError> {
        let LoadedScenario { scenario, origin, import } = loaded;
        // The document edits and saves the one map that was generated for its seed.
        let overridden = Scenario { generator: None, ..scenario.clone().try_with(options)? };
        let initial = if matches!(origin, Origin::ScenarioFile(_)) { scenario } else { overridden.clone() };
        let mut document = Self::new(initial, origin.clone(), registry)?;
        document.source = DocumentSource::new(origin, options.clone(), import);
        if overridden != document.scenario {
            // Unlike a commit, `setup` rejects invalid parameters.
            overridden.setup(document.registry())?;
            document.saved_states.push(overridden.clone());
            let placements = overridden.placements()?;
            document.commit_draft(Draft::new(overridden, placements), UndoGrouping::Separate)?;
        }
        Ok(document)
    }

    /// Opens the unsaved `scenario` of a recovery file. `fingerprint` and `import_options` describe the
    /// file at `origin` at the time that the recovery file was written.
    pub(super) fn from_recovery(
        mut scenario: Scenario,
        origin: Origin,
        fingerprint: Option<FileFingerprint>,
        import_options: ImportOptions,
        mut registry: Registry,
    ) -> Result<Self, ScenarioError> {
        // A script that has since been broken or deleted must not prevent the recovery.
        for script_name in scenario.scripts() {
            let source = fs::read_text(Path::new(script_name), MAX_SOURCE_BYTES);
            registry = registry
                .with_script_draft(script_name, source.as_deref().unwrap_or(UNREADABLE_SCRIPT_SOURCE));
        }
        let requested_parameters = collect_parameters(&scenario);
        scenario.clamp_parameters(&registry);

        let import = match &origin {
            Origin::MapFile(path) => {
                Scenario::open_for_preview(path, &import_options).ok().and_then(|loaded| loaded.import)
            }
            _ => None,
        };
        let options = MatchOptions { import: import_options, ..default() };
        let source = DocumentSource { fingerprint, ..DocumentSource::new(origin.clone(), options, import) };
        Ok(Self {
            requested_parameters,
            source,
            saved_states: Vec::new(),
            has_unsaved_changes: true,
            ..Self::new(scenario, origin, registry)?
        })
    }
}

/// Accessors.
impl Document {
    /// The scenario, with all edits applied.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The bots' start cells and settings.
    pub fn placements(&self) -> &Placements {
        &self.placements
    }

    /// Where the scenario was loaded from or last saved to.
    pub fn origin(&self) -> &Origin {
        &self.source.origin
    }

    /// How the file was imported, if it is a map or a level from another program.
    pub fn import_report(&self) -> Option<&ImportReport> {
        self.source.import.as_ref()
    }

    /// The options that override the file's settings, including the selected level and walls.
    pub fn options(&self) -> &MatchOptions {
        &self.source.options
    }

    /// The available strategies, including the loaded scripts.
    pub fn registry(&self) -> &Registry {
        &self.setup.registry
    }

    /// Whether closing the document would lose edits. In a scenario file, every change except the seed
    /// counts. In a bundled scenario or a map, changes to strategies, speeds and other settings do not count.
    pub fn has_unsaved_changes(&self) -> bool {
        self.has_unsaved_changes
    }

    pub fn can_undo(&self) -> bool {
        !self.history.undo_stack.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.history.redo_stack.is_empty()
    }

    pub(in crate::workbench) fn setup(&self) -> &Setup {
        &self.setup
    }

    pub(in crate::workbench) fn source(&self) -> &DocumentSource {
        &self.source
    }
}

/// Editing and undo.
impl Document {
    /// Makes `draft` the current state, and records an undo entry. Returns false if `draft` has no changes.
    pub(in crate::workbench) fn commit_draft(
        &mut self,
        draft: Draft,
        grouping: UndoGrouping,
    ) -> Result<bool, ScenarioError> {
        let has_changes = draft.has_toggled_cells() || draft.scenario != self.scenario;
        if has_changes {
            let undo_entry = self.swap_state(draft)?;
            self.history.record_edit(undo_entry, grouping);
        }
        Ok(has_changes)
    }

    pub(in crate::workbench) fn end_stroke(&mut self) {
        self.history.end_stroke();
    }

    /// Returns false if the undo stack is empty. On an error, the document and both stacks are unchanged.
    pub(in crate::workbench) fn undo_edit(&mut self) -> Result<bool, ScenarioError> {
        let Some(undo_entry) = self.history.undo_stack.back() else { return Ok(false) };
        let redo_entry = self.restore_draft(undo_entry.to_draft(&self.scenario.map))?;
        self.history.undo_stack.pop_back();
        self.history.redo_stack.push(redo_entry);
        Ok(true)
    }

    /// Returns false if the redo stack is empty. On an error, the document and both stacks are unchanged.
    pub(in crate::workbench) fn redo_edit(&mut self) -> Result<bool, ScenarioError> {
        let Some(redo_entry) = self.history.redo_stack.last() else { return Ok(false) };
        let undo_entry = self.restore_draft(redo_entry.to_draft(&self.scenario.map))?;
        self.history.redo_stack.pop();
        self.history.undo_stack.push_back(undo_entry);
        Ok(true)
    }

    /// Restores the state in `draft`, except for its seed, and returns the inverse entry.
    fn restore_draft(&mut self, mut draft: Draft) -> Result<UndoEntry, ScenarioError> {
        self.end_stroke();
        // The seed changes with each round, which is not an edit.
        let has_stale_seed = draft.scenario.seed != self.scenario.seed;
        draft.scenario.seed = self.scenario.seed;
        if has_stale_seed && draft.scenario.bots.spawn().is_some() {
            let can_keep_placements = draft.scenario.bots == self.scenario.bots
                && self.placements.iter().all(|bot| draft.scenario.map.is_floor(bot.cell));
            draft.placements =
                if can_keep_placements { self.placements.clone() } else { draft.scenario.placements()? };
        }
        self.swap_state(draft)
    }

    /// Makes `draft` the current state, and returns the entry that restores the previous state.
    fn swap_state(&mut self, draft: Draft) -> Result<UndoEntry, ScenarioError> {
        let Draft { scenario, placements, map_diff } = draft;
        let previous =
            Draft { scenario: self.scenario.clone(), placements: self.placements.clone(), map_diff };
        let inverse_entry = UndoEntry::new(previous, &placements);
        self.set_state(scenario, placements)?;
        Ok(inverse_entry)
    }

    /// Replaces the current state. If the new state cannot be played, the document is not modified.
    fn set_state(&mut self, mut scenario: Scenario, placements: Placements) -> Result<(), ScenarioError> {
        if scenario.teams == self.scenario.teams && placements.ptr_eq(&self.placements) {
            // The bots are reused, so that painting a wall does not iterate over up to a million bots.
            self.setup = Setup {
                map: scenario.map.clone(),
                goals: scenario.goals.clone(),
                danger: scenario.danger,
                seed: scenario.seed,
                tick_limit: scenario.ticks,
                ..self.setup.clone()
            };
        } else {
            self.setup = scenario.build_setup(&placements, self.registry().clone())?;
            for team in Team::BOTH {
                let new_settings = &scenario.teams[team];
                let old_settings = &self.scenario.teams[team];
                if new_settings.strategy != old_settings.strategy
                    || new_settings.parameters != old_settings.parameters
                {
                    self.requested_parameters[team] = new_settings.parameters.clone();
                }
            }
            // A script may have lost a parameter since an undo entry was recorded.
            scenario.clamp_parameters(self.registry());
        }
        self.scenario = scenario;
        self.placements = placements;
        self.update_unsaved_flag();
        Ok(())
    }

    /// Sets the seed, and places any spawned bots from the new seed.
    pub(in crate::workbench) fn set_seed(&mut self, seed: u64) -> Result<(), ScenarioError> {
        let scenario = Scenario { seed, ..self.scenario.clone() };
        let placements = scenario.placements()?;
        self.set_state(scenario, placements)
    }

    /// Replaces the registry. `registry` must derive from a clone of the current registry, so that every
    /// `AiKind` keeps its meaning and the solution cache stays shared.
    pub(in crate::workbench) fn set_registry(&mut self, registry: Registry) {
        for team in Team::BOTH {
            self.scenario.teams[team].parameters = self.requested_parameters[team].clone();
        }
        self.scenario.clamp_parameters(&registry);
        self.setup.parameters = collect_parameters(&self.scenario);
        self.setup.registry = registry;
    }
}

/// Saving.
impl Document {
    pub(super) fn mark_saved(&mut self, origin: Origin) {
        self.source.record_save(origin);
        self.saved_states = vec![self.scenario.clone()];
        self.has_unsaved_changes = false;
    }

    /// Marks the document as unsaved, because it may now be the only copy of the scenario.
    pub(super) fn mark_file_deleted(&mut self) {
        self.source.fingerprint = None;
        self.saved_states.clear();
        self.has_unsaved_changes = true;
    }

    /// Call this after writing to the source file, so that the write does not count as an external change.
    pub(super) fn refresh_fingerprint(&mut self) {
        self.source.refresh_fingerprint();
    }

    pub(super) fn update_unsaved_flag(&mut self) {
        self.has_unsaved_changes = !self.saved_states.iter().any(|saved| self.matches_saved(saved));
    }

    fn matches_saved(&self, saved: &Scenario) -> bool {
        let current = &self.scenario;
        let has_same_layout = (Arc::ptr_eq(&current.map, &saved.map) || current.map == saved.map)
            && current.goals == saved.goals
            && current.description == saved.description
            && (differ_only_in_spawn(&current.bots, &saved.bots) || current.bots == saved.bots);
        if !has_same_layout || !self.source.is_scenario_file() {
            return has_same_layout;
        }
        current.bots == saved.bots
            && current.teams == saved.teams
            && current.danger == saved.danger
            && current.ticks == saved.ticks
    }
}

/// Whether both place some bots by seed, and have the same fixed bots.
pub(super) fn differ_only_in_spawn(first: &BotPlacement, second: &BotPlacement) -> bool {
    first.spawn().is_some() && second.spawn().is_some() && first.fixed_bots() == second.fixed_bots()
}

fn collect_parameters(scenario: &Scenario) -> [ParameterValues; 2] {
    scenario.teams.each_ref().map(|team| team.parameters.clone())
}
