//! Polls the document's file for external changes and for deletion.

use std::time::Duration;

use bevy::{prelude::*, time::common_conditions::on_real_timer};

use crate::{
    platform::fs::FileFingerprint,
    workbench::{Action, Document, Notification, Prompt},
};

const POLL_INTERVAL: Duration = Duration::from_millis(125);

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (detect_changed_file, detect_deleted_file)
            .run_if(on_real_timer(POLL_INTERVAL))
            .run_if(in_state(Prompt::None)),
    );
}

/// The results of `detect_external_change` in the last two polls.
#[derive(Default)]
struct RecentPolls {
    last: Option<FileFingerprint>,
    second_last: Option<FileFingerprint>,
}

/// Reports each external change once, when two consecutive polls return the same fingerprint. At the
/// first of those polls, the other program may still be writing.
fn detect_changed_file(
    document: Res<Document>,
    mut actions: MessageWriter<Action>,
    mut polls: Local<RecentPolls>,
) {
    let current = document.source().detect_external_change();
    let is_stable = current.is_some() && current == polls.last;
    let is_already_reported = polls.last == polls.second_last;
    if is_stable && !is_already_reported {
        actions.write(Action::HandleFileChange);
    }
    *polls = RecentPolls { last: current, second_last: polls.last };
}

/// The file must be missing in two consecutive polls, because an editor may save by deleting and recreating.
fn detect_deleted_file(
    mut document: ResMut<Document>,
    mut notifications: MessageWriter<Notification>,
    mut was_missing: Local<bool>,
) {
    let is_missing = document.source().is_file_missing();
    if is_missing && *was_missing {
        document.mark_file_deleted();
        let name = document.origin().short_name();
        notifications.write(Notification::info(format!("{name} is no longer on the disk. Save to keep it.")));
    }
    *was_missing = is_missing;
}
