//! The order of the systems that prepare the map and the bots for rendering.

use bevy::prelude::*;

use super::{bots, camera, inspector, interpolation, tiles, trails};
use crate::{
    export::frame::{FrameBots, update_frame_bots},
    sim::MatchStatus,
};

/// The systems in `Update` that prepare the map and the bots for rendering.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::gui) struct RenderSet;

pub(in crate::gui) fn plugin(app: &mut App) {
    let systems = (
        interpolation::update_interpolation,
        camera::configure_systems(),
        update_frame_bots.run_if(resource_changed::<MatchStatus>),
        inspector::configure_systems(),
        tiles::update_tile_material,
        bots::update_bot_mesh,
    );
    app.add_plugins((camera::plugin, inspector::plugin, tiles::plugin, bots::plugin, trails::plugin))
        .init_resource::<FrameBots>()
        .init_resource::<interpolation::Interpolation>()
        .add_systems(Update, systems.chain().in_set(RenderSet));
}
