//! The actions on script files: assign, create, edit and delete.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use bevy::prelude::*;

use crate::{
    map::Team,
    platform::{self, fs},
    scripting::{SCRIPT_EXTENSION, ScriptPath},
    workbench::{
        Document, Edit, EditorBuffer, Notification, PlayState, ScriptWatcher,
        document::undo::UndoGrouping,
        playback::{control, match_sync},
        scripts::hot_reload::{register_unchecked, resolve_script_path},
    },
};

/// Validates a path from the user, and returns the path under which the script is or will be registered.
fn parse_script_path(world: &World, path: &Path) -> Result<ScriptPath> {
    let Some(script_path) = ScriptPath::new(path) else {
        bail!("{} is not a script: its name does not end in .{SCRIPT_EXTENSION}", path.display());
    };
    Ok(resolve_script_path(&script_path, world.resource::<Document>().registry()))
}

fn set_team_script(world: &mut World, team: Team, path: &ScriptPath) -> Result<()> {
    Ok(match_sync::apply_edit(world, Edit::SetStrategy(team, path.to_string()), UndoGrouping::Separate)?)
}

/// Makes the script at `path` the strategy of `team`. Fails if a script that is not yet registered does
/// not compile.
pub fn assign_script(world: &mut World, team: Team, path: &Path) -> Result<()> {
    let script_path = parse_script_path(world, path)?;
    let name = script_path.to_string();
    let mut document = world.resource_mut::<Document>();
    if document.registry().named(&name).is_none() {
        let registry = document.registry().clone().with_script(&name)?;
        document.set_registry(registry);
    }
    set_team_script(world, team, &script_path)
}

/// Writes `source` to a new file, opens the file in the editor, and restarts with the script playing `team`.
pub fn create_script(world: &mut World, team: Team, path: &Path, source: &str) -> Result<()> {
    let new_path = ScriptPath::with_default_extension(path);
    ensure!(
        !platform::exists(&new_path),
        "There is a script called {new_path} already. Choose another name."
    );
    fs::save_new(&new_path, source.as_bytes())?;

    let script_path = resolve_script_path(&new_path, world.resource::<Document>().registry());
    world.resource_mut::<ScriptWatcher>().reset_script(&script_path);
    register_unchecked(&mut world.resource_mut(), &script_path, source);
    world.insert_resource(EditorBuffer::open(&script_path)?);
    set_team_script(world, team, &script_path)?;
    control::set_play_state(world, PlayState::Playing);
    match_sync::restart_round(world);
    Ok(())
}

/// Opens the script at `path` in the editor, and registers the script even if it does not compile.
pub fn open_editor(world: &mut World, path: &Path) -> Result<()> {
    let script_path = parse_script_path(world, path)?;
    let buffer = match find_deleted_source(world, &script_path) {
        Some(source) => EditorBuffer::from_deleted_file(&script_path, source),
        None => EditorBuffer::open(&script_path)?,
    };
    let mut document = world.resource_mut::<Document>();
    if document.registry().named(&buffer.strategy_name).is_none() {
        register_unchecked(&mut document, &script_path, &buffer.text);
    }
    world.insert_resource(buffer);
    Ok(())
}

/// The last known source of the script at `path`, if the script is registered and its file no longer exists.
fn find_deleted_source<'a>(world: &'a World, path: &ScriptPath) -> Option<&'a str> {
    if platform::exists(path) {
        return None;
    }
    let name = path.to_string();
    let registry = world.resource::<Document>().registry();
    let registered_source = registry[registry.named(&name)?].source.as_deref();
    world.resource::<ScriptWatcher>().get_newest_source(&name).or(registered_source)
}

pub fn close_editor(world: &mut World) {
    world.remove_resource::<EditorBuffer>();
}

/// Overwrites the file with the editor's buffer if `keep_buffer` is true, and otherwise reloads the file.
/// If there is no file to reload, closes the editor.
pub fn resolve_conflict(world: &mut World, keep_buffer: bool) -> Result<()> {
    let Some(mut buffer) = world.get_resource_mut::<EditorBuffer>() else { return Ok(()) };
    platform::discard_unstored_version(buffer.script_path());
    if keep_buffer {
        return buffer.overwrite_file();
    }
    if platform::exists(buffer.script_path()) {
        return buffer.reload_file();
    }
    close_editor(world);
    Ok(())
}

/// Deletes the file that is open in the editor. Fails if the scenario uses the script.
pub fn delete_edited_script(world: &mut World) -> Result<()> {
    let Some(buffer) = world.get_resource::<EditorBuffer>() else { return Ok(()) };
    let path = buffer.script_path().clone();
    let is_in_use =
        world.resource::<Document>().scenario().scripts().contains(&buffer.strategy_name.as_str());
    ensure!(!is_in_use, "The scenario uses {path}. Select another strategy, and then delete the script.");
    platform::remove_file(&path);
    world.resource_mut::<ScriptWatcher>().mark_deleted_by_user(&path);
    close_editor(world);
    world.write_message(Notification::info(format!("Deleted {path}")));
    Ok(())
}
