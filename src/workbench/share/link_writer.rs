//! Serializes the events of the [`MatchLog`] as a [`Link`] to the current tick.

use std::{path::Path, sync::Arc};

use anyhow::{Result, anyhow, bail};
use bevy::prelude::*;

use crate::{
    platform::{self, fs},
    scenario::{BotPlacement, Scenario, shorten_strategy_name, write_scenario_toml},
    scripting::MAX_SOURCE_BYTES,
    sim::{MatchStatus, Simulation, StrategyEntry},
    workbench::{
        Document, EditorBuffer, MatchLog, ScriptWatcher,
        playback::match_log::events::{MatchEvent, ScenarioRevision, TimedEvent},
        scripts::editor_buffer::check_source_size,
        share::link::{Link, LinkEvent, LinkRevision, sanitize_file_name},
    },
};

/// The URL of a new link, for the window to copy to the clipboard.
#[derive(Message)]
pub struct LinkCreated(pub String);

pub fn create_link_url(world: &World) -> Result<String> {
    let Some(events) = world.resource::<MatchLog>().events().collect_up_to(world.resource::<MatchStatus>())
    else {
        bail!("This round has too many edits for a link. Restart it (R), and share the new round.");
    };

    let document = world.resource::<Document>();
    let summary = world.summary();
    let mut writer = LinkWriter {
        link: Link::new(&document.origin().short_name(), summary.ticks, summary.hash_text()),
        script_names: Vec::new(),
        script_entries: Vec::new(),
    };
    for TimedEvent { tick, event } in events {
        let link_event = match event {
            MatchEvent::Revision(mut revision) => {
                // An edit to the description is not an event, so every revision gets the current description.
                revision.scenario.description = document.scenario().description.clone();
                LinkEvent::Revision(writer.serialize_revision(*revision)?)
            }
            MatchEvent::PlayerInput(intent) => {
                LinkEvent::PlayerInput(intent.map_or("stay", Into::into).to_owned())
            }
            MatchEvent::FailedTick => LinkEvent::FailedTick,
        };
        writer.link.events.push((tick, link_event));
    }
    for (script_name, (_, source)) in writer.script_names.iter().zip(&mut writer.link.files) {
        if let Some(newest_source) = find_newest_source(world, script_name) {
            check_source_size(&newest_source)?;
            *source = newest_source;
        }
    }
    let site_url = platform::get_site_url().unwrap_or_default();
    Ok(format!("{site_url}{}", writer.link.to_url_fragment()?))
}

/// The editor's text if the script `name` is open there, saved or not. Otherwise, the script's file, or the
/// last source that was read from a file that is now unreadable.
fn find_newest_source(world: &World, name: &str) -> Option<String> {
    if let Some(buffer) = world.get_resource::<EditorBuffer>()
        && buffer.strategy_name == name
    {
        return Some(buffer.to_source());
    }
    match fs::read_text(Path::new(name), MAX_SOURCE_BYTES) {
        Ok(source) => Some(source),
        Err(_) => world.resource::<ScriptWatcher>().get_newest_source(name).map(str::to_owned),
    }
}

struct LinkWriter {
    link: Link,
    /// The local strategy name of each element of `link.files`.
    script_names: Vec<String>,
    /// The registry entry of each element of `link.script_versions`.
    script_entries: Vec<Arc<StrategyEntry>>,
}

impl LinkWriter {
    fn serialize_revision(&mut self, revision: ScenarioRevision) -> Result<LinkRevision> {
        let ScenarioRevision { scenario, placements, registry } = revision;
        let mut script_version_indices = Vec::new();
        for kind in scenario.scripts().into_iter().filter_map(|name| registry.named(name)) {
            script_version_indices.push(self.intern_script_version(&registry[kind]));
        }

        let scenario_toml = self.serialize_scenario(&scenario)?;
        let is_placed_by_seed = scenario.placements().is_ok_and(|seeded| seeded == placements);
        let placements_toml = if is_placed_by_seed {
            None
        } else {
            Some(self.serialize_scenario(&Scenario { bots: BotPlacement::Fixed(placements), ..scenario })?)
        };
        Ok(LinkRevision { scenario_toml, placements_toml, script_version_indices })
    }

    /// Script paths are replaced with the link's file names, so that the link reveals no local directories.
    fn serialize_scenario(&self, scenario: &Scenario) -> Result<String> {
        let to_file_name = |script_name: &str| {
            let Some(index) = self.find_file_index(script_name) else { return String::new() };
            let (file_name, _) = &self.link.files[index];
            file_name.clone()
        };
        write_scenario_toml(scenario, &to_file_name, None).map_err(|message| anyhow!(message))
    }

    fn find_file_index(&self, script_name: &str) -> Option<usize> {
        self.script_names.iter().position(|name| name == script_name)
    }

    /// The index of `entry` in `link.script_versions`, where it is added if necessary. Entries are compared
    /// by identity, because a reload resets the bots' memory even if the source is equal.
    fn intern_script_version(&mut self, entry: &Arc<StrategyEntry>) -> usize {
        if let Some(index) = self.script_entries.iter().position(|known| Arc::ptr_eq(known, entry)) {
            return index;
        }
        let source = entry.source.as_deref().unwrap_or_default();
        let file_index = self.intern_file(&entry.name, source);
        self.link.script_versions.push((file_index, source.to_owned()));
        self.script_entries.push(entry.clone());
        self.script_entries.len() - 1
    }

    /// The index of the script `script_name` in `link.files`, where it is added with `source` if necessary.
    fn intern_file(&mut self, script_name: &str, source: &str) -> usize {
        if let Some(index) = self.find_file_index(script_name) {
            return index;
        }
        let is_unused =
            |candidate: &Path| self.link.files.iter().all(|(name, _)| Path::new(name) != candidate);
        let preferred_name = sanitize_file_name(&shorten_strategy_name(script_name));
        let unique_name = fs::find_available_path(Path::new(&preferred_name), is_unused);
        self.link.files.push((sanitize_file_name(&unique_name.to_string_lossy()), source.to_owned()));
        self.script_names.push(script_name.to_owned());
        self.script_names.len() - 1
    }
}
