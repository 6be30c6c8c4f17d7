//! Modal dialogs that ask a question, with a button for each answer.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Context},
};

use crate::{
    gui::{markup::show_message, screen::get_max_dialog_size, state::Dialog, theme},
    map::Team,
    scenario::Origin,
    workbench::{Action, Document},
};

/// Draws a button for each pair of label and value in `answers`, and returns the value of the clicked one.
/// Dismissing the dialog, with Escape or a click outside it, chooses the last answer.
fn show_confirmation_dialog<T: Clone>(
    context: &Context,
    title: &str,
    message: &str,
    answers: &[(&str, T)],
) -> Option<T> {
    let mut chosen_answer = None;
    let modal = egui::Modal::new(egui::Id::new(title)).show(context, |ui| {
        ui.set_width(get_max_dialog_size(context).x.min(320.0));
        ui.heading(title);
        show_message(ui, message, theme::TEXT);
        ui.add_space(6.0);
        ui.horizontal_wrapped(|ui| {
            for (label, value) in answers {
                if ui.button(*label).clicked() {
                    chosen_answer = Some(value.clone());
                }
            }
        });
    });
    if modal.should_close() && chosen_answer.is_none() {
        return answers.last().map(|(_, value)| value.clone());
    }
    chosen_answer
}

/// Asks whether to save before an action that would discard unsaved changes.
pub(super) fn show_unsaved_changes_dialog(
    mut contexts: EguiContexts,
    document: Res<Document>,
    mut actions: MessageWriter<Action>,
) -> Result {
    let message = format!("{} has changes that are not saved.", document.origin().short_name());
    let answers = [("Save", Action::Save), ("Don't save", Action::Discard), ("Cancel", Action::Cancel)];
    if let Some(action) =
        show_confirmation_dialog(contexts.ctx_mut()?, "Save your changes first?", &message, &answers)
    {
        actions.write(action);
    }
    Ok(())
}

/// Asks which version to keep when the open file has changed on disk and the document has unsaved changes.
pub(super) fn show_file_changed_dialog(
    mut contexts: EguiContexts,
    document: Res<Document>,
    mut actions: MessageWriter<Action>,
) -> Result {
    let message = format!(
        "Another program has changed {}, and you have changes here. If you load it, Undo brings yours back.",
        document.origin().short_name()
    );
    let mut answers = vec![("Load it", Action::Reload)];
    if matches!(document.origin(), Origin::ScenarioFile(_)) {
        answers.push(("Save mine over it", Action::Overwrite));
    }
    answers.push(("Not now", Action::Cancel));
    if let Some(action) =
        show_confirmation_dialog(contexts.ctx_mut()?, "The file has changed", &message, &answers)
    {
        actions.write(action);
    }
    Ok(())
}

/// Asks which team uses a script that was opened or dropped on the window.
pub(super) fn show_script_team_dialog(
    mut contexts: EguiContexts,
    dialog: Res<State<Dialog>>,
    mut next_dialog: ResMut<NextState<Dialog>>,
    mut actions: MessageWriter<Action>,
) -> Result {
    let Dialog::ScriptTeam(path) = dialog.get() else { return Ok(()) };
    let answers =
        [("Attackers", Some(Team::Attacker)), ("Defenders", Some(Team::Defender)), ("Cancel", None)];
    let message = path.to_string_lossy();
    let Some(chosen_team) =
        show_confirmation_dialog(contexts.ctx_mut()?, "Who plays this script?", &message, &answers)
    else {
        return Ok(());
    };
    next_dialog.set(Dialog::None);
    if let Some(team) = chosen_team {
        actions.write(Action::UseScript(team, path.clone()));
    }
    Ok(())
}
