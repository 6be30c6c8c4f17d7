//! The modal questions that protect unsaved changes, and the action that waits for the answer.

use bevy::prelude::*;

use crate::workbench::{Action, NextRoundSystems};

pub fn plugin(app: &mut App) {
    app.init_state::<Prompt>()
        .init_resource::<PendingAction>()
        .configure_sets(Update, NextRoundSystems.run_if(in_state(Prompt::None)));
}

/// The modal dialog that is open. The user answers with an [`Action`].
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Prompt {
    #[default]
    None,
    /// Asks whether to save before the pending action. The answers are `Save`, `Discard` and `Cancel`.
    SaveChanges,
    /// Asks for the path to save to. The answers are `SaveAs` and `Cancel`.
    SavePath,
    /// Both the file and the document have changed. The answers are `Reload`, `Overwrite` and `Cancel`.
    FileChanged,
    /// Asks which level to import, and which layers or values are walls. The answers are `Open`,
    /// `PreviewImport` and `Cancel`.
    Import,
}

/// The action to apply once the unsaved changes have been saved or discarded.
#[derive(Resource, Default)]
struct PendingAction(Option<Action>);

pub fn open_prompt(world: &mut World, prompt: Prompt) {
    world.resource_mut::<NextState<Prompt>>().set(prompt);
}

pub fn prompt_to_save_before(world: &mut World, action: Action) {
    world.insert_resource(PendingAction(Some(action)));
    open_prompt(world, Prompt::SaveChanges);
}

/// Closes any open prompt, and returns the pending action.
pub fn close_prompt(world: &mut World) -> Option<Action> {
    open_prompt(world, Prompt::None);
    world.resource_mut::<PendingAction>().0.take()
}
