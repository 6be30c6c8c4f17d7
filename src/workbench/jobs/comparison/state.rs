//! [`Comparison`], which plays the tournament and tracks whether its result is current.

use std::sync::{Arc, OnceLock};

use bevy::prelude::*;

use super::{
    directory::{DirectoryFingerprint, DirectoryWatcher},
    inputs::{CompareOptions, ComparisonInputs},
    report::{ComparisonReport, HeatMap},
};
use crate::{
    map::Map,
    platform::{self, BackgroundTask},
    sim::Terrain,
    tournament::{HeatMapKind, Progress, Results},
    workbench::{Document, Notification, scripts::hot_reload::HotReloadSystems},
};

pub fn plugin(app: &mut App) {
    app.init_resource::<Comparison>().add_systems(
        Update,
        (poll_comparison, poll_map_directory, update_staleness).chain().after(HotReloadSystems),
    );
}

/// The running comparison, or the last one.
#[derive(Resource, Default)]
pub struct Comparison {
    task: Option<BackgroundTask<anyhow::Result<ComparisonReport>>>,
    progress: Arc<Progress>,
    /// Set by the task once it has scheduled the matches.
    total_match_count: Arc<OnceLock<usize>>,
    report: Option<ComparisonReport>,
    /// Set by the task before it reads a directory of maps.
    measured_fingerprint: Arc<OnceLock<DirectoryFingerprint>>,
    directory_watcher: DirectoryWatcher,
    /// The differences between the document and the inputs of `report`.
    changes: Vec<String>,
    /// Whether the running match has the map of `report`. After a rewind, its map can differ from the document's.
    is_on_measured_map: bool,
}

impl Comparison {
    pub(in crate::workbench) fn start(document: &Document, options: CompareOptions) -> Self {
        let inputs = Arc::new(ComparisonInputs::from_document(document, options));
        let progress = Arc::new(Progress::default());
        let total_match_count = Arc::new(OnceLock::new());
        let (task_progress, task_match_count) = (progress.clone(), total_match_count.clone());
        let measured_fingerprint = Arc::new(OnceLock::new());
        let task_fingerprint = measured_fingerprint.clone();

        let task = BackgroundTask::spawn_streaming(move |send_report| {
            if let Some(directory) = inputs.options.maps.as_directory() {
                task_fingerprint.get_or_init(|| DirectoryFingerprint::from_path(directory));
            }
            let tournament = match inputs.build_tournament(inputs.options.seed_count) {
                Ok(tournament) => tournament,
                Err(error) => return send_report(Err(error)),
            };
            task_match_count.get_or_init(|| tournament.matches());
            let send_partial_report = |results: &Results| {
                send_report(Ok(ComparisonReport::new(inputs.clone(), results.clone(), true)))
            };
            // A separate thread pool keeps the tournament from delaying the window's match.
            let results = platform::run_in_thread_pool(choose_thread_count(), || {
                tournament.play_showing(&task_progress, send_partial_report)
            });
            send_report(Ok(ComparisonReport::new(inputs, results, false)));
        });
        Self { task: Some(task), progress, total_match_count, measured_fingerprint, ..default() }
    }

    pub(in crate::workbench) fn cancel(&self) {
        self.progress.cancel();
    }

    /// The numbers of finished and total matches, or `None` if no tournament is running. The total is 0 until
    /// the matches have been scheduled.
    pub fn progress(&self) -> Option<(usize, usize)> {
        let total_match_count = self.total_match_count.get().copied().unwrap_or(0);
        self.task.is_some().then(|| (self.progress.finished_match_count(), total_match_count))
    }

    pub fn report(&self) -> Option<&ComparisonReport> {
        self.report.as_ref()
    }

    /// Names what has changed in the document since the report was measured. Empty if the report is current.
    pub fn changes(&self) -> &[String] {
        &self.changes
    }

    /// The report's heat map of `kind`, unless the report is stale. `map` is the running match's map.
    pub fn get_heat_map(&self, kind: HeatMapKind, map: &Map) -> Option<&Arc<HeatMap>> {
        if !self.changes.is_empty() || !self.is_on_measured_map {
            return None;
        }
        // The match can get another map between `update_staleness` and this call.
        let mut heat_maps = self.report.as_ref()?.heat_maps.iter();
        heat_maps.find(|heat_map| heat_map.kind == kind && heat_map.values.size() == map.size())
    }
}

/// With more than two cores, one core is left for the window.
fn choose_thread_count() -> usize {
    let core_count = std::thread::available_parallelism().map_or(1, usize::from);
    if core_count > 2 { core_count - 1 } else { core_count }
}

fn poll_comparison(mut comparison: ResMut<Comparison>, mut notifications: MessageWriter<Notification>) {
    // A poll that receives nothing must not trigger `update_staleness`.
    let was_running = comparison.task.is_some();
    match BackgroundTask::poll_latest(&mut comparison.bypass_change_detection().task) {
        Some(Ok(report)) => {
            comparison.report = if report.results.rows.is_empty() { None } else { Some(report) }
        }
        Some(Err(error)) => _ = notifications.write(Notification::error(error)),
        None => {}
    }
    if was_running && comparison.task.is_none() {
        comparison.set_changed();
    }
}

fn poll_map_directory(mut comparison: ResMut<Comparison>) {
    let Comparison { report, directory_watcher, .. } = comparison.bypass_change_detection();
    if let Some(directory) = report.as_ref().and_then(|report| report.options().maps.as_directory())
        && directory_watcher.poll_directory(directory)
    {
        comparison.set_changed();
    }
}

/// Compares the report's inputs with the document, on a frame on which either has changed.
fn update_staleness(document: Res<Document>, terrain: Res<Terrain>, mut comparison: ResMut<Comparison>) {
    if !document.is_changed() && !terrain.is_changed() && !comparison.is_changed() {
        return;
    }
    let Some(inputs) = comparison.report.as_ref().map(|report| report.inputs.clone()) else {
        comparison.changes.clear();
        return;
    };
    comparison.changes =
        inputs.list_changes(&ComparisonInputs::from_document(&document, inputs.options.clone()));
    if let Some(fingerprint) = &comparison.directory_watcher.fingerprint
        && comparison.measured_fingerprint.get() != Some(fingerprint)
    {
        comparison.changes.push("the directory's files".to_owned());
    }
    comparison.is_on_measured_map = inputs.scenario.map == **terrain;
}
