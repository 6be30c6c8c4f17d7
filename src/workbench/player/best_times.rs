//! The player's best time on each level, stored as a JSON object from level hash to tick count.

use std::{collections::BTreeMap, hash::Hasher, path::PathBuf};

use anyhow::{Result, anyhow};
use bevy::prelude::*;
use fnv::FnvHasher;

use crate::{
    map::Team,
    platform::{self, fs},
    workbench::Document,
};

const MAX_FILE_BYTES: u64 = 16 << 20;

/// The best time on each level.
#[derive(Resource, Default)]
pub struct BestTimes {
    ticks_by_level_hash: BTreeMap<String, u64>,
    /// If `None`, the times are kept in memory only.
    path: Option<PathBuf>,
}

impl BestTimes {
    pub fn from_path(path: PathBuf) -> Self {
        Self { path: Some(path), ..default() }
    }

    /// The best time in ticks. A read error is ignored here, and is reported by [`Self::save_time`].
    pub(super) fn load_time(&mut self, level_hash: &str) -> Option<u64> {
        _ = self.reload_file();
        self.ticks_by_level_hash.get(level_hash).copied()
    }

    pub(super) fn save_time(&mut self, level_hash: &str, tick_count: u64) -> Result<()> {
        // Another window may have added times to the file.
        self.reload_file()?;
        self.ticks_by_level_hash.insert(level_hash.to_owned(), tick_count);
        let Some(path) = &self.path else { return Ok(()) };
        if let Some(directory) = path.parent() {
            platform::create_directory(directory)?;
        }
        Ok(fs::save(path, &serde_json::to_vec_pretty(&self.ticks_by_level_hash)?)?)
    }

    fn reload_file(&mut self) -> Result<()> {
        if let Some(path) = &self.path
            && platform::exists(path)
        {
            let json = fs::read_text(path, MAX_FILE_BYTES)?;
            self.ticks_by_level_hash = serde_json::from_str(&json).map_err(|error| {
                anyhow!(
                    "{} is not a valid best-times file; delete it to reset the times: {error}",
                    path.display()
                )
            })?;
        }
        Ok(())
    }
}

/// An FNV-1a hash of every setting that affects the level's difficulty, except the seed, which changes
/// with each round. The hash is a key in users' files, so the hashed bytes must never change.
pub(super) fn compute_level_hash(document: &Document) -> String {
    let scenario = document.scenario();
    let mut hasher = FnvHasher::default();
    for row in scenario.map.rows() {
        hasher.write(row);
    }

    let mut hash_text = |text: &str| hasher.write(text.as_bytes());
    hash_text(&format!("{} {} {};", scenario.map.size(), scenario.ticks, scenario.danger));
    for (cell, goal) in scenario.goals.iter() {
        hash_text(&format!("{cell} {};", goal as u8));
    }
    for (name, value) in scenario.teams.iter().flat_map(|team| team.parameters.iter()) {
        hash_text(&format!("{name}={value};"));
    }
    let registry = document.registry();
    for kind in scenario.scripts().into_iter().filter_map(|name| registry.named(name)) {
        hash_text(registry[kind].source.as_deref().unwrap_or_default());
    }

    let has_fixed_bots = Team::BOTH.map(|team| scenario.bots.fixed_bots().iter().any(|bot| bot.team == team));
    let mut bots: Vec<_> = document.placements().iter().collect();
    bots.sort_by_key(|bot| bot.team);
    for bot in bots {
        let settings = &scenario.teams[bot.team];
        let strategy = bot.strategy.as_deref().unwrap_or(&settings.strategy);
        let speed = bot.speed.unwrap_or(settings.speed);
        let sight = bot.resolve_sight(settings);
        hash_text(&format!("{} {strategy} {speed} {} {};", bot.team, sight.range, sight.cone));
        if has_fixed_bots[bot.team] {
            hash_text(&bot.cell.to_string());
        }
        for waypoint in bot.route.iter().flat_map(|route| route.iter()) {
            hash_text(&waypoint.to_string());
        }
    }
    format!("{:016x}", hasher.finish())
}
