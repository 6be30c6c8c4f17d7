//! Schedules a comparison without playing it, so that its size, warnings and errors show before the start.

use super::{
    directory::DirectoryWatcher,
    inputs::{CompareOptions, ComparisonInputs},
};
use crate::{platform::BackgroundTask, workbench::Document};

/// What a comparison would play.
pub struct ComparisonPlan {
    pub match_count: u64,
    pub warnings: Vec<String>,
}

/// Keeps a [`ComparisonPlan`] up to date with the document and the options.
#[derive(Default)]
pub struct ComparisonPlanner {
    inputs: Option<ComparisonInputs>,
    /// Whether `inputs` has changed since the last task was spawned.
    has_new_inputs: bool,
    task: Option<BackgroundTask<Result<ComparisonPlan, String>>>,
    plan: Option<Result<ComparisonPlan, String>>,
    directory_watcher: DirectoryWatcher,
}

impl ComparisonPlanner {
    /// Starts to plan if the inputs have changed, and receives a finished plan. Call this on every frame.
    pub fn update_plan(&mut self, document: &Document, options: CompareOptions) {
        if let Some(plan) = BackgroundTask::poll_latest(&mut self.task) {
            self.plan = Some(plan);
        }

        if let Some(directory) = options.maps.as_directory() {
            self.has_new_inputs |= self.directory_watcher.poll_directory(directory);
        }
        let inputs = ComparisonInputs::from_document(document, options);
        self.has_new_inputs |= self.inputs.as_ref() != Some(&inputs);
        if self.has_new_inputs && self.task.is_none() {
            self.has_new_inputs = false;
            let task_inputs = inputs.clone();
            self.task = Some(BackgroundTask::spawn(move || compute_plan(&task_inputs)));
        }
        // Equal inputs are stored too. They share the document's allocations, so the next test is fast.
        self.inputs = Some(inputs);
    }

    /// Whether [`Self::plan`] is for earlier inputs.
    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    /// The latest plan, or the reason that the comparison cannot be played.
    pub fn plan(&self) -> Option<&Result<ComparisonPlan, String>> {
        self.plan.as_ref()
    }
}

fn compute_plan(inputs: &ComparisonInputs) -> Result<ComparisonPlan, String> {
    // Scheduling validates the goals of every seed, which would make the count slow to appear.
    let tournament = inputs.build_tournament(1).map_err(|error| error.to_string())?;
    let match_count = (tournament.matches() as u64).saturating_mul(inputs.options.seed_count);
    Ok(ComparisonPlan { match_count, warnings: tournament.warnings().to_vec() })
}
