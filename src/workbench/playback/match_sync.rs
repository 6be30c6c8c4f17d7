//! Every change to the running match other than a tick: restarts, edits, player input and seeking.
//!
//! These functions keep the match, the [`Document`] and the [`MatchLog`] consistent.

use bevy::prelude::*;

use crate::{
    scenario::ScenarioError,
    sim::{Intent, MatchStatus, Setup, Simulation},
    workbench::{
        AsyncDecisions, Document, Edit, MatchLog, Notification, PlayState, PlayerRound,
        document::{
            removed_items::{self, RemovedItems},
            undo::UndoGrouping,
        },
        playback::{
            control,
            match_log::{
                events::{MatchEvent, ScenarioRevision},
                recorder,
            },
        },
        player::input,
    },
};

/// A map with more cells opens paused, because its first tick can take seconds.
const MAX_AUTOPLAY_CELL_COUNT: usize = 2048 * 2048;

/// Starts the document's match from tick 0.
pub fn restart_round(world: &mut World) {
    world.start_match(world.resource::<Document>().setup().clone());
    initialize_round(world);
}

/// Resets the per-round resources, after the document's match has been started.
pub fn initialize_round(world: &mut World) {
    world.insert_resource(PlayerRound::default());
    let play_state = if has_player(world) { PlayState::AwaitingPlayer } else { PlayState::Playing };
    control::set_play_state_unless_paused(world, play_state);

    cancel_decisions(world);
    recorder::record_start(world, capture_revision(world.resource()));
}

fn has_player(world: &World) -> bool {
    let player_kind = input::find_player_kind(world.resource());
    world.starting_bots().iter().any(|bot| Some(bot.kind) == player_kind)
}

/// Starts a match from `revision`, which may differ from the document. `setup` is the revision's setup.
pub fn start_revision(world: &mut World, revision: ScenarioRevision, setup: Setup) {
    cancel_decisions(world);
    world.start_match(setup);
    recorder::record_start(world, revision);
}

/// Applies `revision` to the running match, without a restart. `setup` is the revision's setup.
pub fn apply_revision(world: &mut World, revision: ScenarioRevision, setup: Setup) {
    cancel_decisions(world);
    recorder::record_event(world, MatchEvent::Revision(Box::new(revision)), |world| {
        world.revise_match(setup)
    });
}

/// Applies the document's current state to the running match.
pub fn sync_with_document(world: &mut World) {
    // At tick 0 there is no progress to keep, and a restart assigns the same bot ids as a saved file would.
    if world.resource::<MatchStatus>().tick == 0 {
        restart_round(world);
        return;
    }
    let document = world.resource::<Document>();
    apply_revision(world, capture_revision(document), document.setup().clone());
    world.resource_mut::<PlayerRound>().is_practice = true;
}

/// If the match was rewound to before an edit, applies the document at the current tick. Call this before
/// a change that discards the later ticks, so that the match loses none of the edits made on those ticks.
fn sync_if_rewound(world: &mut World) {
    let tick = world.resource::<MatchStatus>().tick;
    if world.resource::<MatchLog>().has_event_after(tick) {
        sync_with_document(world);
    }
}

/// Applies `edit` to the document and to the running match. On an error, neither is modified.
pub fn apply_edit(world: &mut World, edit: Edit, grouping: UndoGrouping) -> Result<(), ScenarioError> {
    let requires_restart = edit.requires_restart();
    let affects_match = edit.affects_match();
    let reports_removed_items = edit.reports_removed_items();
    let document = world.resource::<Document>();
    let draft = edit.into_draft(document, &world.roster(), world.starting_bots())?;
    let removed_items = RemovedItems::from_difference(document.scenario(), document.placements(), &draft);
    let has_changed = world.resource_mut::<Document>().commit_draft(draft, grouping)?;

    if reports_removed_items {
        world.resource_mut::<RemovedItems>().add_counts(removed_items);
    }
    if grouping == UndoGrouping::Separate {
        removed_items::notify_removed_items(world);
    }
    if requires_restart {
        restart_round(world);
    } else if affects_match && has_changed {
        sync_with_document(world);
    } else if affects_match {
        // The document already contains the edit, but a rewound match may not.
        sync_if_rewound(world);
    }
    Ok(())
}

/// Handles a steering key. The first key press of a round also starts the round, even if it is paused.
/// A round that is paused later stays paused, so that the player can steer and then step.
pub fn handle_key_press(world: &mut World, intent: Intent) {
    if input::would_change_input(world, intent) {
        sync_if_rewound(world);
        apply_player_input(world, intent);
    }
    if world.resource::<MatchStatus>().tick == 0 && has_player(world) {
        control::set_play_state(world, PlayState::Playing);
    } else {
        control::set_play_state_unless_paused(world, PlayState::Playing);
    }
}

/// Sets the input of every player bot to `intent`, and records the event.
pub fn apply_player_input(world: &mut World, intent: Intent) {
    cancel_decisions(world);
    recorder::record_event(world, MatchEvent::PlayerInput(intent), |world| input::set_input(world, intent));
}

/// Moves the match to `tick`, clamped to [`MatchLog::seekable_ticks`].
pub fn seek_to_tick(world: &mut World, tick: u64) {
    cancel_decisions(world);
    recorder::restore_tick(world, tick);
}

pub fn pause_if_map_is_huge(world: &mut World) {
    if world.resource::<Document>().scenario().map.size().area() > MAX_AUTOPLAY_CELL_COUNT {
        control::set_play_state(world, PlayState::Paused);
        world.write_message(Notification::info("This map is very large, so it opens paused."));
    }
}

/// Decisions that are in progress are stale after any change to the match.
fn cancel_decisions(world: &mut World) {
    world.resource_mut::<AsyncDecisions>().cancel_task();
}

fn capture_revision(document: &Document) -> ScenarioRevision {
    ScenarioRevision {
        scenario: document.scenario().clone(),
        placements: document.placements().clone(),
        registry: document.registry().clone(),
    }
}
