//! Adds the workbench to an app.

use bevy::{prelude::*, state::app::StatesPlugin};

use crate::{
    scenario::{LoadedScenario, MatchOptions, ScenarioError},
    sim::{LogFailures, Registry, SimPlugin},
    workbench::{
        Action, ClearErrors, Document, LinkCreated, Notification, ScenarioOpened, dispatch,
        document::{autosave, file_watcher, import, prompt, removed_items::RemovedItems},
        jobs::{analysis, comparison, export},
        playback::{async_decisions, control, match_log::recorder, match_sync, next_round},
        player::{input, score},
        scripts::{editor_buffer, hot_reload},
        share::link_replay,
    },
};

/// Adds [`SimPlugin`] and the workbench to `app`, and starts the `loaded` scenario with `options` applied.
/// The app also needs Bevy's `TimePlugin`.
///
/// Every registry that the workbench uses derives from `registry` by cloning, so all share its solution cache.
pub fn add_to_app(
    app: &mut App,
    loaded: LoadedScenario,
    options: &MatchOptions,
    registry: Registry,
) -> Result<(), ScenarioError> {
    let document = Document::with_options(loaded, options, registry)?;
    app.add_plugins((StatesPlugin, SimPlugin(document.setup().clone())))
        .insert_resource(document)
        .init_resource::<RemovedItems>()
        .add_message::<Action>()
        .add_message::<ClearErrors>()
        .add_message::<Notification>()
        .add_message::<ScenarioOpened>()
        .add_message::<LinkCreated>()
        .add_plugins((
            (prompt::plugin, file_watcher::plugin, autosave::plugin),
            (control::plugin, recorder::plugin, async_decisions::plugin, next_round::plugin),
            (editor_buffer::plugin, hot_reload::plugin),
            (analysis::plugin, comparison::plugin, export::plugin),
            link_replay::plugin,
            score::plugin,
        ))
        .add_systems(PreUpdate, dispatch::apply_actions);

    let world = app.world_mut();
    // The window displays failures itself.
    world.remove_resource::<LogFailures>();
    input::register_player_input(world);
    match_sync::initialize_round(world);
    import::notify_import_summary(world);
    match_sync::pause_if_map_is_huge(world);
    Ok(())
}
