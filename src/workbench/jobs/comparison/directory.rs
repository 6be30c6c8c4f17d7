//! A directory of maps: combining its files with the open scenario's teams, and detecting changes to them.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::platform::time::Instant;
use walkdir::{DirEntry, WalkDir};

use crate::{
    map::Team,
    platform::{BackgroundTask, fs::FileFingerprint},
    scenario::{BotPlacement, Placement, Placements, Scenario, ScenarioError, Spawn},
};

const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// A tournament rejects a directory with more entries than this.
const MAX_ENTRY_COUNT: usize = 100_000;

/// Returns `open_scenario` with the walls, the goals and the bots of `level`.
///
/// The bots keep their routes and settings, but play the strategies of the open scenario's bots. If `level`
/// has no start cells, the open scenario's bots are placed at random cells, without their routes.
pub(super) fn combine_with_level(
    open_scenario: &Scenario,
    level: &Scenario,
) -> Result<Scenario, ScenarioError> {
    let mut scenario =
        Scenario { map: level.map.clone(), goals: level.goals.clone(), ..open_scenario.clone() };
    match &level.bots {
        BotPlacement::Fixed(bots) => {
            scenario.bots = BotPlacement::Fixed(assign_strategies(open_scenario, bots))
        }
        BotPlacement::Mixed(bots, spawn) => {
            scenario.bots = BotPlacement::Mixed(assign_strategies(open_scenario, bots), *spawn);
        }
        BotPlacement::Spawned(_) => {
            let [attacker_count, defender_count] = open_scenario.team_sizes();
            let spawn =
                Spawn::new(attacker_count, defender_count).map_err(ScenarioError::InvalidPlacement)?;
            let open_bots = open_scenario.bots.fixed_bots().iter();
            scenario.bots =
                BotPlacement::Fixed(open_bots.map(|bot| Placement { route: None, ..bot.clone() }).collect());
            scenario.respawn_bots(spawn, [true; 2])?;
        }
    }
    Ok(scenario)
}

/// Gives `bots` the strategy overrides of their team's bots in `open_scenario`, round-robin.
fn assign_strategies(open_scenario: &Scenario, bots: &Placements) -> Placements {
    let mut assigned_bots = Vec::with_capacity(bots.len());
    for team in Team::BOTH {
        let mut open_bots = open_scenario.bots.fixed_bots().iter().filter(|bot| bot.team == team).cycle();
        for bot in bots.iter().filter(|bot| bot.team == team) {
            let strategy = open_bots.next().and_then(|open_bot| open_bot.strategy.clone());
            assigned_bots.push(Placement { strategy, ..bot.clone() });
        }
    }
    assigned_bots.into_iter().collect()
}

/// The path and the fingerprint of each file in a directory and its subdirectories, except hidden ones.
#[derive(Clone, PartialEq)]
pub(super) struct DirectoryFingerprint(Vec<(PathBuf, FileFingerprint)>);

impl DirectoryFingerprint {
    pub(super) fn from_path(directory: &Path) -> Self {
        let is_visible =
            |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        let walk = WalkDir::new(directory).follow_links(true).sort_by_file_name();
        let mut files = Vec::new();
        for entry in walk.into_iter().filter_entry(is_visible).take(MAX_ENTRY_COUNT).flatten() {
            if entry.file_type().is_file()
                && let Some(fingerprint) = FileFingerprint::from_path(entry.path())
            {
                files.push((entry.into_path(), fingerprint));
            }
        }
        Self(files)
    }
}

/// Reads the fingerprint of a directory in a background task, once per [`POLL_INTERVAL`].
#[derive(Default)]
pub(super) struct DirectoryWatcher {
    task: Option<BackgroundTask<DirectoryFingerprint>>,
    last_poll_time: Option<Instant>,
    pub(super) fingerprint: Option<DirectoryFingerprint>,
}

impl DirectoryWatcher {
    /// Returns whether `fingerprint` has changed. Call this on every frame.
    pub(super) fn poll_directory(&mut self, directory: &Path) -> bool {
        if self.task.is_none() && self.last_poll_time.is_none_or(|time| time.elapsed() >= POLL_INTERVAL) {
            let directory = directory.to_owned();
            self.task = Some(BackgroundTask::spawn(move || DirectoryFingerprint::from_path(&directory)));
            self.last_poll_time = Some(Instant::now());
        }
        let Some(fingerprint) = BackgroundTask::poll_latest(&mut self.task) else { return false };
        let has_changed = self.fingerprint.as_ref() != Some(&fingerprint);
        self.fingerprint = Some(fingerprint);
        has_changed
    }
}
