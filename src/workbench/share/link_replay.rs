//! Opens a [`Link`]: writes its scripts to files, and replays its round up to the target tick.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, anyhow, ensure};
use bevy::{platform::time::Instant, prelude::*};

use crate::{
    platform::{self, fs},
    scenario::{Origin, Scenario, read_scenario_toml},
    scripting::{MAX_SOURCE_BYTES, ScriptPath},
    sim::{self, MatchStatus, Registry, Simulation, StrategyEntry},
    workbench::{
        Document, EditorBuffer, Notification, PlayState, PlayerRound, ScriptWatcher,
        document::file_actions,
        playback::{
            control::{self, STEPPING_BUDGET},
            match_log::events::ScenarioRevision,
            match_sync,
        },
        scripts::hot_reload::{HotReloadSystems, list_registered_scripts},
        share::link::{Link, LinkEvent, LinkRevision},
    },
};

/// Replaces a script path that is not among the link's files. No strategy has this name, so a link can
/// never cause a local file to be read.
const MISSING_SCRIPT_NAME: &str = "a script that is not in the link";

const DIVERGENCE_MESSAGE: &str =
    "The replay differs from the shared round. The link may be from another version of chaselab.";

pub fn plugin(app: &mut App) {
    app.init_resource::<LinkDirectory>()
        .add_systems(Update, advance_replay.run_if(resource_exists::<LinkReplay>))
        // During a replay, the link's events determine the version of each script.
        .configure_sets(Update, HotReloadSystems.run_if(not(resource_exists::<LinkReplay>)));
}

/// The directory to which the scripts of links are written.
#[derive(Resource, Default)]
pub struct LinkDirectory(pub PathBuf);

/// A replay in progress. The resource is removed when the replay reaches its target tick or is stopped.
#[derive(Resource)]
pub struct LinkReplay {
    link: Link,
    applied_event_count: usize,
    /// The local path of each element of `link.files`.
    script_paths: Vec<ScriptPath>,
    /// The compiled scripts, by index into `link.script_versions`. Reusing an entry in a later revision
    /// preserves the bots' memory.
    compiled_versions: HashMap<usize, Arc<StrategyEntry>>,
}

impl LinkReplay {
    pub fn target_tick(&self) -> u64 {
        self.link.target_tick
    }

    fn next_event_tick(&self) -> Option<u64> {
        self.link.events.get(self.applied_event_count).map(|&(tick, _)| tick)
    }

    /// Parses `revision`, and adds its versions of the scripts to `registry`.
    fn load_revision(&mut self, revision: &LinkRevision, mut registry: Registry) -> Result<ScenarioRevision> {
        let scenario = self.parse_scenario(&revision.scenario_toml)?;
        let placements = match &revision.placements_toml {
            Some(toml) => self.parse_scenario(toml)?.placements()?,
            None => scenario.placements()?,
        };
        ensure!(placements.iter().all(|bot| scenario.map.is_floor(bot.cell)), "a bot is not on the floor");

        for &version_index in &revision.script_version_indices {
            if let Some(entry) = self.compiled_versions.get(&version_index) {
                registry.insert(entry.clone());
                continue;
            }
            let (file_index, source) = &self.link.script_versions[version_index];
            let name = self.script_paths[*file_index].to_string();
            registry = registry.with_script_draft(&name, source);
            if let Some(kind) = registry.named(&name) {
                self.compiled_versions.insert(version_index, registry[kind].clone());
            }
        }
        Ok(ScenarioRevision { scenario, placements, registry })
    }

    fn parse_scenario(&self, toml: &str) -> Result<Scenario> {
        let to_local_path =
            |file_name: &str| match self.link.files.iter().position(|(name, _)| name == file_name) {
                Some(index) => self.script_paths[index].to_string(),
                None => MISSING_SCRIPT_NAME.to_owned(),
            };
        read_scenario_toml(toml, &to_local_path).map_err(|error| anyhow!("its scenario, {error}"))
    }

    /// The document for the link's last revision, with the newest source of any script that it does not use.
    fn build_document(&mut self, mut registry: Registry) -> Result<Document> {
        for (path, (_, source)) in self.script_paths.iter().zip(&self.link.files) {
            registry = registry.with_script_draft(&path.to_string(), source);
        }
        let last_revision = self.link.revisions().next_back().cloned().expect("a valid link has a revision");
        let ScenarioRevision { scenario, placements, registry } =
            self.load_revision(&last_revision, registry)?;
        let origin = Origin::Named(self.link.scenario_name.clone());
        Ok(Document::with_placements(scenario, placements, origin, registry)?)
    }

    /// Applies events and plays ticks until [`STEPPING_BUDGET`] is exhausted or no progress is possible.
    fn advance_within_budget(&mut self, world: &mut World) -> Result<()> {
        let start = Instant::now();
        while start.elapsed() < STEPPING_BUDGET {
            if !self.try_advance(world)? {
                break;
            }
        }
        Ok(())
    }

    /// Applies the next event of the current tick, or else plays the tick. Returns false if neither happened.
    fn try_advance(&mut self, world: &mut World) -> Result<bool> {
        let status = world.resource::<MatchStatus>();
        if self.next_event_tick() != Some(status.tick) {
            return Ok(status.tick < self.link.target_tick && sim::try_play_tick(world));
        }

        let (_, event) = self.link.events[self.applied_event_count].clone();
        match event {
            LinkEvent::FailedTick => {
                // The event stays pending until the attempt to play the tick has failed here too.
                if status.failure.is_none() && world.outcome().is_none() {
                    return Ok(sim::try_play_tick(world));
                }
            }
            LinkEvent::PlayerInput(direction) => {
                match_sync::apply_player_input(world, direction.parse().ok())
            }
            LinkEvent::Revision(link_revision) => {
                let registry = world.resource::<Document>().registry().clone();
                let revision = self.load_revision(&link_revision, registry)?;
                let setup = revision.scenario.build_setup(&revision.placements, revision.registry.clone())?;
                if self.applied_event_count == 0 {
                    match_sync::start_revision(world, revision, setup);
                } else {
                    match_sync::apply_revision(world, revision, setup);
                }
            }
        }
        self.applied_event_count += 1;
        Ok(true)
    }

    /// The notification for a replay that has finished or diverged, or `None` if the replay can continue.
    fn check_completion(&self, world: &World) -> Option<Notification> {
        let tick = world.resource::<MatchStatus>().tick;
        let next_event_tick = self.next_event_tick();
        if next_event_tick.is_none() && tick == self.link.target_tick {
            return Some(if world.summary().hash_text() == self.link.state_hash {
                Notification::info(format!("This is the shared moment, tick {tick}. Press Play to go on."))
            } else {
                Notification::error(DIVERGENCE_MESSAGE)
            });
        }

        let has_ended_early = world.outcome().is_some() && next_event_tick != Some(tick);
        let has_missed_event = next_event_tick.is_some_and(|event_tick| event_tick < tick);
        (has_ended_early || has_missed_event).then(|| Notification::error(DIVERGENCE_MESSAGE))
    }
}

/// Replaces the document with the link's scenario, and starts the replay. If the scenario is invalid, no
/// file is written and the document is not modified.
pub fn start_replay(world: &mut World, link: Link) -> Result<()> {
    let registry = world.resource::<Document>().registry().clone();
    let directory = world.resource::<LinkDirectory>().0.clone();
    let script_paths = choose_script_paths(&link, &registry, world.resource(), &directory);
    let mut replay =
        LinkReplay { link, applied_event_count: 0, script_paths, compiled_versions: HashMap::new() };
    let document = replay.build_document(registry).map_err(to_replay_error)?;

    for (path, (_, source)) in replay.script_paths.iter().zip(&replay.link.files) {
        if !platform::exists(path) {
            platform::create_directory(&directory)?;
            fs::save_new(path, source.as_bytes())?;
        }
        world.resource_mut::<ScriptWatcher>().reset_script(path);
    }

    let first_script = document.scenario().scripts().first().and_then(ScriptPath::new);
    let editor_buffer = first_script.as_ref().map(EditorBuffer::open).transpose()?;
    file_actions::replace_document(world, document);
    if let Some(buffer) = editor_buffer {
        world.insert_resource(buffer);
    }
    control::set_play_state(world, PlayState::Paused);
    world.insert_resource(replay);
    Ok(())
}

/// Chooses a local path for each of the link's files. An existing file is reused only if its source is
/// identical. Otherwise, the link's script gets an unused name in `directory`. A deleted script of which
/// `watcher` has the only copy keeps its name.
fn choose_script_paths(
    link: &Link,
    registry: &Registry,
    watcher: &ScriptWatcher,
    directory: &Path,
) -> Vec<ScriptPath> {
    let mut chosen_paths: Vec<ScriptPath> = Vec::new();
    for (file_name, source) in &link.files {
        let is_usable = |path: &Path| {
            let is_chosen = chosen_paths.iter().any(|chosen| **chosen == *path);
            let has_same_source = || fs::read_text(path, MAX_SOURCE_BYTES).is_ok_and(|text| text == *source);
            let is_unused = !platform::exists(path) && !watcher.is_recoverable(&path.to_string_lossy());
            !is_chosen && (is_unused || has_same_source())
        };
        let registered_path = list_registered_scripts(registry)
            .find(|path| path.ends_with(file_name) && platform::exists(path) && is_usable(path));
        let path = registered_path.unwrap_or_else(|| {
            ScriptPath::with_default_extension(&fs::find_available_path(
                &directory.join(file_name),
                is_usable,
            ))
        });
        chosen_paths.push(path);
    }
    chosen_paths
}

/// The message is truncated, because it may quote the link's contents.
fn to_replay_error(error: anyhow::Error) -> anyhow::Error {
    anyhow!("This link cannot be played: {:.400}", error.to_string())
}

fn advance_replay(world: &mut World) {
    let final_notification = world.resource_scope(|world, mut replay: Mut<LinkReplay>| {
        let result = replay.advance_within_budget(world);
        world.resource_mut::<PlayerRound>().is_practice = world.resource::<MatchStatus>().tick > 0;
        match result {
            Ok(()) => replay.check_completion(world),
            Err(error) => Some(Notification::error(to_replay_error(error))),
        }
    });
    if let Some(notification) = final_notification {
        world.write_message(notification);
        stop_replay(world);
    }
}

/// Ends any replay at the current tick. If events remain, the match is updated to the document, which
/// already has the link's last revision.
pub fn stop_replay(world: &mut World) {
    if let Some(replay) = world.remove_resource::<LinkReplay>()
        && replay.next_event_tick().is_some()
    {
        match_sync::sync_with_document(world);
    }
}
