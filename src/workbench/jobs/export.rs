//! Exports the current tick as a PNG image, or the round as a GIF.

use std::{
    collections::VecDeque,
    io::{self, BufWriter, Write},
    ops::RangeInclusive,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, ensure};
use bevy::prelude::*;

use crate::{
    export::{GifEncoder, RasterImage, legend::OverlayLayer},
    platform::{BackgroundTask, fs, pluralize::format_count},
    sim::{Match, MatchStatus, Simulation},
    workbench::{
        Document, MatchLog, Notification,
        playback::match_log::{
            checkpoints::Replay,
            events::{MatchEvent, TimedEvent},
            recorder,
        },
        player::input,
    },
};

pub fn plugin(app: &mut App) {
    app.init_resource::<GifExports>().add_systems(Update, poll_gif_exports);
}

/// The GIFs that are being encoded in the background.
#[derive(Resource, Default)]
pub struct GifExports {
    /// `BackgroundTask::poll_latest` sets an element to `None` when its task has ended.
    tasks: Vec<Option<BackgroundTask<Notification>>>,
}

impl GifExports {
    pub fn is_busy(&self) -> bool {
        !self.tasks.is_empty()
    }

    /// Blocks until every GIF has been written.
    pub(in crate::workbench) fn wait_for_all(&mut self) {
        for task in self.tasks.drain(..).flatten() {
            task.receive_with_timeout(Duration::MAX);
        }
    }
}

/// Fails if `path` lacks `extension`, or is one of the document's source files.
fn validate_export_path(world: &World, path: &Path, extension: &str) -> Result<()> {
    Ok(fs::check_export_path(path, extension, world.resource::<Document>().source().paths())?)
}

pub fn save_png(world: &mut World, path: &Path, overlay: Option<&OverlayLayer>) -> Result<()> {
    validate_export_path(world, path, "png")?;
    let mut image = RasterImage::from_world_with_tints(world, overlay.map(|overlay| &overlay.tints));
    if let Some(overlay) = overlay {
        image = overlay.append_legend(&image);
    }
    fs::save(path, &image.to_png()?)?;
    world.write_message(Notification::info(format!("Saved {}", path.display())));
    Ok(())
}

pub fn start_gif_export(world: &mut World, path: PathBuf) -> Result<()> {
    validate_export_path(world, &path, "gif")?;
    let replay = RoundReplay::from_world(world);
    let end_tick = replay.checkpoints.end_tick;
    ensure!(end_tick > 0, "The round has no ticks to export. Play at least one tick, and then save the GIF.");

    let mut headless_match = Match::new(world.resource::<Document>().setup().clone());
    input::register_player_input(&mut headless_match);
    world.write_message(Notification::info(format!("Making {}…", path.display())));
    let task = BackgroundTask::spawn(move || {
        match fs::save_with(&path, |file| encode_gif(replay, headless_match, file)) {
            Ok(ticks) => {
                Notification::info(format!("Saved {}: {}", path.display(), describe_ticks(ticks, end_tick)))
            }
            Err(error) => Notification::error(error),
        }
    });
    world.resource_mut::<GifExports>().tasks.push(Some(task));
    Ok(())
}

/// Says which of a round's `end_tick` ticks are among the `encoded_ticks`, and why any are missing.
fn describe_ticks(encoded_ticks: RangeInclusive<u64>, end_tick: u64) -> String {
    const MAX_TICKS: u64 = GifEncoder::<Vec<u8>>::MAX_TICKS;
    let (first_tick, last_tick) = encoded_ticks.into_inner();
    if first_tick == 0 && last_tick == end_tick {
        return format_count(end_tick, "tick", "ticks");
    }
    let mut description = format!("ticks {first_tick} to {last_tick} of {end_tick}.");
    if first_tick > 0 {
        description += " The earlier ticks are no longer in memory.";
    }
    if last_tick - first_tick == MAX_TICKS {
        description += &format!(" A GIF has at most {MAX_TICKS} ticks.");
    }
    description
}

/// A copy of the round, which can be played in a headless [`Match`] on another thread.
struct RoundReplay {
    checkpoints: Replay,
    /// The events that have not been applied yet. They replace `checkpoints` if the checkpoint of tick 0 has
    /// been evicted, unless the event stream has overflowed.
    pending_events: Option<VecDeque<TimedEvent>>,
}

impl RoundReplay {
    fn from_world(world: &mut World) -> Self {
        let checkpoints = recorder::capture_replay(world);
        let mut pending_events = None;
        if checkpoints.start.tick() > 0 {
            let mut end_status = MatchStatus::default();
            end_status.tick = checkpoints.end_tick;
            pending_events = world.resource::<MatchLog>().events().collect_up_to(&end_status).map(Into::into);
        }
        Self { checkpoints, pending_events }
    }

    /// Sets `headless_match` to the earliest tick that can be reproduced.
    fn restore_start(&mut self, headless_match: &mut Match) -> io::Result<()> {
        let Some(events) = &mut self.pending_events else {
            headless_match.restore(&self.checkpoints.start);
            return Ok(());
        };
        if let Some(TimedEvent { event: MatchEvent::Revision(initial), .. }) = events.pop_front() {
            let setup = initial.scenario.build_setup(&initial.placements, initial.registry);
            headless_match.start_match(setup.map_err(io::Error::other)?);
        }
        apply_due_events(events, headless_match)
    }

    /// Plays the next tick, and applies that tick's events. Returns false at the end of the round.
    fn try_play_tick(&mut self, headless_match: &mut Match) -> io::Result<bool> {
        let Some(events) = &mut self.pending_events else {
            return Ok(self.checkpoints.try_play_tick(headless_match));
        };
        if headless_match.tick() >= self.checkpoints.end_tick || headless_match.outcome().is_some() {
            return Ok(false);
        }
        headless_match.play_tick();
        apply_due_events(events, headless_match)?;
        Ok(true)
    }
}

/// Removes the events of the current tick of `headless_match` from the front of `events`, and applies them.
fn apply_due_events(events: &mut VecDeque<TimedEvent>, headless_match: &mut Match) -> io::Result<()> {
    while let Some(timed) = events.pop_front_if(|timed| timed.tick <= headless_match.tick()) {
        match timed.event {
            MatchEvent::Revision(revision) => {
                let setup = revision.scenario.build_setup(&revision.placements, revision.registry);
                headless_match.revise_match(setup.map_err(io::Error::other)?);
            }
            MatchEvent::PlayerInput(intent) => input::set_input(headless_match, intent),
            MatchEvent::FailedTick => headless_match.play_tick(),
        }
    }
    Ok(())
}

/// Plays `replay` in `headless_match`, and writes the GIF to `output`. Returns the ticks that were encoded.
fn encode_gif(
    mut replay: RoundReplay,
    mut headless_match: Match,
    output: impl Write,
) -> io::Result<RangeInclusive<u64>> {
    replay.restore_start(&mut headless_match)?;
    let first_tick = headless_match.tick();
    let mut encoder = GifEncoder::new(&headless_match, BufWriter::new(output))?;
    while !encoder.is_full() && replay.try_play_tick(&mut headless_match)? {
        encoder.record_tick(&headless_match)?;
    }
    encoder.finish(&headless_match)?.flush()?;
    Ok(first_tick..=headless_match.tick())
}

fn poll_gif_exports(mut exports: ResMut<GifExports>, mut notifications: MessageWriter<Notification>) {
    notifications.write_batch(exports.tasks.iter_mut().filter_map(BackgroundTask::poll_latest));
    exports.tasks.retain(Option::is_some);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn message_names_the_ticks_of_a_partial_gif() {
        assert_eq!(describe_ticks(0..=1, 1), "1 tick");
        assert_eq!(describe_ticks(0..=9000, 9500), "ticks 0 to 9000 of 9500. A GIF has at most 9000 ticks.");
        assert_eq!(
            describe_ticks(60..=90, 90),
            "ticks 60 to 90 of 90. The earlier ticks are no longer in memory."
        );
    }
}
