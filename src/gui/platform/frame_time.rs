//! Measures the CPU time per frame of the rendering and UI systems, excluding the simulation's ticks.

use std::time::Duration;

use bevy::{platform::time::Instant, prelude::*};
use bevy_egui::EguiPrimaryContextPass;

use crate::gui::{render::RenderSet, state::UiSet};

const FRAMES_PER_BATCH: u32 = 30;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<FrameTime>()
        .add_systems(Update, (start_timer.before(RenderSet), stop_timer.after(RenderSet)))
        .add_systems(
            EguiPrimaryContextPass,
            (start_timer.before(UiSet::Panels), stop_timer.after(UiSet::Dialogs)),
        )
        .add_systems(Last, update_mean);
}

#[derive(Resource, Default)]
pub(crate) struct FrameTime {
    /// The mean time per frame over the last complete batch of [`FRAMES_PER_BATCH`] frames.
    pub(crate) mean: Duration,
    timer_start: Option<Instant>,
    batch_duration: Duration,
    batch_frame_count: u32,
}

fn start_timer(mut frame_time: ResMut<FrameTime>) {
    frame_time.timer_start = Some(Instant::now());
}

fn stop_timer(mut frame_time: ResMut<FrameTime>) {
    if let Some(timer_start) = frame_time.timer_start.take() {
        frame_time.batch_duration += timer_start.elapsed();
    }
}

fn update_mean(mut frame_time: ResMut<FrameTime>) {
    frame_time.batch_frame_count += 1;
    if frame_time.batch_frame_count == FRAMES_PER_BATCH {
        *frame_time = FrameTime { mean: frame_time.batch_duration / FRAMES_PER_BATCH, ..default() };
    }
}
