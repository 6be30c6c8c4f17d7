//! Applies each [`Action`], in the order in which the actions were sent.

use anyhow::{Result, anyhow};
use bevy::prelude::*;

use crate::{
    scenario::{Origin, Scenario},
    sim::MatchStatus,
    workbench::{
        Action, Analysis, AsyncDecisions, Comparison, Document, EditorBuffer, GifExports, Link, LinkCreated,
        Notification, PlayState, Playback, PlayerRound, Prompt, Recovery,
        document::{file_actions, import, prompt, removed_items, undo::UndoGrouping, upload},
        jobs::export,
        playback::{control, match_sync},
        scripts::script_actions,
        share::{link_replay, link_writer},
    },
};

/// This system is exclusive because an action may replace the whole match before the next action runs.
pub fn apply_actions(world: &mut World) {
    let actions: Vec<_> = world.resource_mut::<Messages<Action>>().drain().collect();
    for action in actions {
        if let Err(error) = apply_or_prompt(world, action) {
            world.write_message(Notification::error(error));
        }
    }
}

/// Applies `action`, or first prompts to save if `action` would discard unsaved changes.
fn apply_or_prompt(world: &mut World, action: Action) -> Result<()> {
    let action = read_file_for_action(world, action)?;
    if world.resource::<Document>().has_unsaved_changes() && would_replace_scenario(&action) {
        prompt::prompt_to_save_before(world, action);
        return Ok(());
    }
    apply_action(world, action)
}

/// Reads the file of an action whose result must not depend on a save that precedes it. Returns any other
/// `action` unchanged.
fn read_file_for_action(world: &mut World, action: Action) -> Result<Action> {
    match action {
        Action::OpenUpload(path) => match upload::read_uploaded_scenario(world, &path) {
            Some(scenario) => Ok(Action::OpenUploadedScenario(Box::new(scenario))),
            None => Ok(Action::Open(path, default())),
        },
        Action::Open(path, options) if import::is_reimport(world, &path) => {
            let reload = world.resource::<Document>().prepare_reload(&path, options.import)?;
            Ok(Action::Reimport(Box::new(reload)))
        }
        action => Ok(action),
    }
}

/// Opening a file that is unreadable or has ambiguous walls does not replace the scenario.
fn would_replace_scenario(action: &Action) -> bool {
    match action {
        Action::Open(path, options) => Scenario::open_as(path, &options.import).is_ok(),
        Action::Reimport(reload) => reload.loses_edits,
        _ => action.replaces_scenario(),
    }
}

fn apply_action(world: &mut World, action: Action) -> Result<()> {
    prepare_for_action(world, &action)?;
    match action {
        Action::SetPaused(true) => {
            control::set_play_state(world, PlayState::Paused);
            world.resource_mut::<AsyncDecisions>().cancel_task();
        }
        Action::SetPaused(false) => control::set_play_state(world, PlayState::Playing),
        Action::SetSpeed(speed) => world.resource_mut::<Playback>().speed = speed,
        Action::SetAutoNextRound(is_enabled) => world.resource_mut::<Playback>().auto_next_round = is_enabled,
        Action::Step(step_count) => control::request_steps(world, step_count),
        Action::StepBack => {
            let previous_tick = world.resource::<MatchStatus>().tick.saturating_sub(1);
            match_sync::seek_to_tick(world, previous_tick);
        }
        Action::Seek(tick) => match_sync::seek_to_tick(world, tick),
        Action::Restart(seed) => {
            world.resource_mut::<Document>().set_seed(seed)?;
            match_sync::restart_round(world);
        }
        Action::Steer(intent) => match_sync::handle_key_press(world, intent),

        Action::Edit(edit) => match_sync::apply_edit(world, edit, UndoGrouping::Separate)?,
        Action::Stroke(edit) => match_sync::apply_edit(world, edit, UndoGrouping::Stroke)?,
        Action::EndStroke => {
            world.resource_mut::<Document>().end_stroke();
            removed_items::notify_removed_items(world);
        }
        Action::Undo => {
            if world.resource_mut::<Document>().undo_edit()? {
                match_sync::sync_with_document(world);
            }
        }
        Action::Redo => {
            if world.resource_mut::<Document>().redo_edit()? {
                match_sync::sync_with_document(world);
            }
        }

        Action::UseScript(team, path) => script_actions::assign_script(world, team, &path)?,
        Action::CreateScript(team, path, source) => {
            script_actions::create_script(world, team, &path, &source)?
        }
        Action::EditScript(Some(path)) => script_actions::open_editor(world, &path)?,
        Action::EditScript(None) => script_actions::close_editor(world),
        Action::ResolveScriptConflict { keep_buffer } => {
            script_actions::resolve_conflict(world, keep_buffer)?
        }
        Action::DeleteScript => script_actions::delete_edited_script(world)?,

        Action::CreateLink => {
            let url = link_writer::create_link_url(world)?;
            world.write_message(LinkCreated(url));
        }
        Action::OpenLink(text) => {
            let link = Link::parse(&text)?;
            world.write_message(Action::ReplayLink(Box::new(link)));
        }
        Action::ReplayLink(link) => link_replay::start_replay(world, *link)?,

        Action::StartComparison(options) => {
            let comparison = Comparison::start(world.resource(), options);
            world.insert_resource(comparison);
        }
        Action::CancelComparison => world.resource::<Comparison>().cancel(),
        Action::SetAnalysisEnabled(true) => {
            world.init_resource::<Analysis>();
        }
        Action::SetAnalysisEnabled(false) => {
            world.remove_resource::<Analysis>();
        }
        Action::CancelSolving => {
            if let Some(mut analysis) = world.get_resource_mut::<Analysis>() {
                analysis.cancel_solver();
            }
        }

        Action::Open(path, options) => import::open_file(world, path, *options)?,
        Action::OpenUpload(_) => apply_or_prompt(world, action)?,
        Action::OpenUploadedScenario(scenario) => upload::open_uploaded_scenario(world, *scenario)?,
        Action::Reimport(reload) => {
            prompt::close_prompt(world);
            file_actions::apply_reload(world, *reload)?;
        }
        Action::PreviewImport(path, options) => import::preview_file(world, path, *options),
        Action::OpenInMemory(name, scenario) => {
            file_actions::open_scenario(world, *scenario, Origin::Named(name))?
        }
        Action::Quit => quit_app(world),
        Action::Discard => {
            if let Some(pending_action) = prompt::close_prompt(world) {
                apply_action(world, pending_action)?;
            }
        }
        Action::Cancel => {
            prompt::close_prompt(world);
        }
        Action::Save | Action::Overwrite => {
            let may_overwrite = matches!(action, Action::Overwrite);
            match file_actions::resolve_save_path(world.resource(), may_overwrite) {
                Ok(path) => apply_action(world, Action::SaveAs(path))?,
                Err(required_prompt) => prompt::open_prompt(world, required_prompt),
            }
        }
        Action::SaveAs(path) => {
            // If the save fails, the pending action is dropped and the document stays open.
            let pending_action = prompt::close_prompt(world);
            file_actions::save_scenario(world, path)?;
            if let Some(pending_action) = pending_action {
                apply_action(world, pending_action)?;
            }
        }
        Action::HandleFileChange if world.resource::<Document>().would_reload_lose_edits() => {
            prompt::open_prompt(world, Prompt::FileChanged);
        }
        Action::HandleFileChange | Action::Reload => {
            prompt::close_prompt(world);
            file_actions::reload_file(world)?;
        }
        Action::Recover => recover_document(world)?,
        Action::DeclineRecovery { should_delete: true } => world.resource_mut::<Recovery>().delete_offer(),
        Action::DeclineRecovery { should_delete: false } => world.resource_mut::<Recovery>().dismiss_offer(),

        Action::ExportMap(path, format) => file_actions::export_map(world, &path, format)?,
        Action::SavePng(path, overlay) => export::save_png(world, &path, overlay.as_ref())?,
        Action::SaveGif(path) => export::start_gif_export(world, path)?,
    }
    Ok(())
}

/// Applies the side effects that several kinds of action have in common.
fn prepare_for_action(world: &mut World, action: &Action) -> Result<()> {
    if action.requires_saved_script()
        && let Some(mut buffer) = world.get_resource_mut::<EditorBuffer>()
    {
        buffer.save().map_err(|error| anyhow!("The script in the editor is not saved. {error}"))?;
    }
    if action.stops_link_replay() {
        link_replay::stop_replay(world);
    }
    if matches!(action, Action::Step(_) | Action::StepBack | Action::Seek(_)) {
        control::set_play_state(world, PlayState::Paused);
        world.resource_mut::<PlayerRound>().is_practice = true;
    }
    if matches!(action, Action::SetPaused(_) | Action::StepBack | Action::Seek(_) | Action::Restart(_)) {
        control::cancel_pending_steps(world);
    }
    Ok(())
}

fn quit_app(world: &mut World) {
    world.resource_mut::<GifExports>().wait_for_all();
    world.resource_mut::<Recovery>().stop_and_delete();
    world.write_message(AppExit::Success);
}

fn recover_document(world: &mut World) -> Result<()> {
    let registry = world.resource::<Document>().registry().clone();
    let document = world.resource_mut::<Recovery>().restore_recovery_file(registry)?;
    file_actions::replace_document(world, document);
    Ok(())
}
