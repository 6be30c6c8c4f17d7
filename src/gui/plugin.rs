//! The GUI's top-level plugin, and the order of its egui systems.

use bevy::{asset::AssetEventSystems, camera::CameraUpdateSystems, prelude::*};
use bevy_egui::{EguiContexts, EguiPostUpdateSet, EguiPrimaryContextPass};

use super::{
    dialogs,
    input::{egui_keyboard, key_bindings},
    panels,
    platform::{frame_time, window},
    render,
    state::{self, UiSet, no_dialog_is_open},
    theme, viewport,
};

pub(super) fn plugin(app: &mut App) {
    let egui_systems = (
        initialize_theme.run_if(run_once),
        panels::show_panels,
        viewport::show_viewport,
        key_bindings::handle_shortcuts.run_if(no_dialog_is_open),
    );
    app.add_plugins((
        state::plugin,
        render::plugin,
        dialogs::plugin,
        window::plugin,
        frame_time::plugin,
        egui_keyboard::plugin,
    ))
    // The overlays project positions through the camera, so the camera must be updated before the egui pass.
    .configure_sets(
        PostUpdate,
        EguiPostUpdateSet::EndPass.after(CameraUpdateSystems).after(TransformSystems::Propagate),
    )
    // Without this ordering, a glyph that is added to the font atlas reaches the renderer one frame late.
    .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems))
    .configure_sets(EguiPrimaryContextPass, (UiSet::Panels, UiSet::Dialogs).chain())
    .add_systems(EguiPrimaryContextPass, egui_systems.chain().in_set(UiSet::Panels));
}

fn initialize_theme(mut contexts: EguiContexts) -> Result {
    theme::apply_theme(contexts.ctx_mut()?);
    Ok(())
}
