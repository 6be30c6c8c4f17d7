//! Converts bots' positions to Bevy's world coordinates, and interpolates them between ticks.

use bevy::prelude::*;

use crate::{
    map::{CELL, Point},
    sim::{LastStep, MatchOutcome, Position},
    workbench::{PlayState, Playback, PlaybackSpeed},
};

/// Where the current frame lies between the last two ticks.
#[derive(Resource, Default)]
pub(in crate::gui) struct Interpolation {
    /// 0 draws each bot at the start of its last step, and 1 at the end.
    fraction: f32,
}

impl Interpolation {
    /// Returns the world coordinates at which a bot is drawn on this frame.
    #[inline]
    pub(in crate::gui) fn interpolate_position(&self, position: &Position, last_step: &LastStep) -> Vec2 {
        let was_teleported = last_step.to != position.0;
        let start = if was_teleported { position.0 } else { last_step.from };
        point_to_world(start).lerp(point_to_world(position.0), self.fraction)
    }
}

/// Converts a point of the map to world coordinates, in which a cell is one unit wide and y points up.
#[inline]
pub(super) fn point_to_world(point: Point) -> Vec2 {
    Vec2::new(point.x as f32, -point.y as f32) / CELL as f32
}

/// Interpolates only while ticks are played at a fixed rate. Otherwise, bots are drawn at their exact positions.
pub(super) fn update_interpolation(
    playback: Res<Playback>,
    play_state: Res<State<PlayState>>,
    outcome: MatchOutcome,
    fixed_time: Res<Time<Fixed>>,
    mut interpolation: ResMut<Interpolation>,
) {
    let is_running = *play_state == PlayState::Playing && outcome.get().is_none();
    let has_fixed_rate = is_running && playback.speed != PlaybackSpeed::Fastest && !playback.is_lagging();
    interpolation.fraction = if has_fixed_rate { fixed_time.overstep_fraction() } else { 1.0 };
}
