//! The worker's side: receives jobs, and reports which strategies are running.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
    time::Duration,
};

use anyhow::Result;
use serde::{Serialize, de::DeserializeOwned};

use super::protocol::{Job, WorkerMessage, WorkerMode};
use crate::{
    map::{Map, Team},
    platform::{self, process},
    scenario::{Scenario, read_scenario_toml},
    sim::{CallObserver, Registry, StrategyCall},
};

const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(20);

/// The number of maps that are kept between jobs, with the path tables that each map caches.
const MAX_RECENT_MAPS: usize = 16;

/// Passes each job to `play_job` until the main process closes the pipe. `play_job` receives the scenario,
/// `registry` with the scenario's scripts, the job's options, and an observer to install in the match.
pub(in crate::cli) fn serve_jobs<O: DeserializeOwned, R: Serialize>(
    mode: WorkerMode,
    mut registry: Registry,
    mut play_job: impl FnMut(&Scenario, &Registry, O, Arc<dyn CallObserver>) -> Result<R> + Send,
) -> Result<()> {
    let reporter = Arc::new(CallReporter { mode, active_calls: Mutex::default() });
    let heartbeat_reporter = reporter.clone();
    std::thread::Builder::new().spawn(move || heartbeat_reporter.send_heartbeats())?;

    let mut recent_maps = VecDeque::new();
    while let Some(job) = process::receive_from_parent::<Job<O>>()? {
        for script in &job.new_scripts {
            registry = registry.with_script_source(&script.name, &script.source)?;
        }
        let mut scenario = read_scenario_toml(&job.scenario_toml, &str::to_owned)?;
        // The main process has validated the parameters, and the TOML does not say which are optional.
        for settings in &mut scenario.teams {
            settings.parameters.mark_all_optional();
        }
        scenario.map = intern_map(scenario.map, &mut recent_maps);

        let result = play_job(&scenario, &registry, job.options, reporter.clone());
        process::send_to_parent(&WorkerMessage::Finished(result.map_err(|error| format!("{error:#}"))))?;
    }
    Ok(())
}

/// Returns the element of `recent_maps` that equals `map`, or else adds `map`.
fn intern_map(map: Arc<Map>, recent_maps: &mut VecDeque<Arc<Map>>) -> Arc<Map> {
    if let Some(equal_map) = recent_maps.iter().find(|recent_map| **recent_map == map) {
        return equal_map.clone();
    }
    recent_maps.truncate(MAX_RECENT_MAPS - 1);
    recent_maps.push_front(map.clone());
    map
}

/// Tracks the calls that are in progress, and reports them to the main process.
struct CallReporter {
    mode: WorkerMode,
    /// Locked while a report is written, so that no report arrives after a later one.
    active_calls: Mutex<Vec<StrategyCall>>,
}

impl CallReporter {
    fn send_heartbeats(&self) {
        loop {
            std::thread::sleep(HEARTBEAT_INTERVAL);
            report_calls(&platform::lock_mutex(&self.active_calls));
        }
    }

    fn update_calls(&self, update: impl FnOnce(&mut Vec<StrategyCall>)) {
        let mut active_calls = platform::lock_mutex(&self.active_calls);
        update(&mut active_calls);
        if self.mode == WorkerMode::Traced {
            report_calls(&active_calls);
        }
    }
}

impl CallObserver for CallReporter {
    fn begin_call(&self, call: StrategyCall) {
        self.update_calls(|calls| calls.push(call));
    }

    fn end_call(&self, team: Team, strategy: &str) {
        self.update_calls(|calls| calls.retain(|call| call.team != team || call.strategy != strategy));
    }
}

/// Exits if the main process has exited, so that a stalled script does not outlive it.
fn report_calls(calls: &[StrategyCall]) {
    if process::send_to_parent(&WorkerMessage::<()>::ActiveCalls(calls.to_vec())).is_err() {
        std::process::exit(1);
    }
}
