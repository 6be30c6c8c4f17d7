//! Implements `--screenshot`: plays a number of ticks, saves the window's contents as a PNG file, and exits.

use std::path::{Path, PathBuf};

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};

use super::window::reset_idle_timer;
use crate::{
    export::encode_png,
    gui::render::Inspection,
    platform::fs,
    workbench::{Action, LinkReplay, Playback},
};

/// The number of idle frames before the screenshot, in which the layout converges and textures are uploaded.
const WARM_UP_FRAME_COUNT: u32 = 8;

/// Makes `app` play `tick_count` ticks, save a screenshot to `path`, and exit.
pub(crate) fn schedule_screenshot(app: &mut App, path: PathBuf, tick_count: u64) {
    let save_and_exit = move |screenshot: On<ScreenshotCaptured>, mut exits: MessageWriter<AppExit>| {
        let exit = match save_png(&screenshot.image, &path) {
            Ok(()) => AppExit::Success,
            Err(error) => {
                error!("{error}");
                AppExit::error()
            }
        };
        exits.write(exit);
    };
    app.add_observer(save_and_exit)
        .add_systems(Update, (reset_idle_timer, request_screenshot.run_if(is_screenshot_due)));
    app.world_mut().write_message(Action::Step(tick_count));
}

fn is_screenshot_due(
    inspection: Res<Inspection>,
    playback: Res<Playback>,
    link_replay: Option<Res<LinkReplay>>,
    mut idle_frame_count: Local<u32>,
) -> bool {
    if inspection.is_busy() || playback.pending_step_count > 0 || link_replay.is_some() {
        *idle_frame_count = 0;
    } else {
        *idle_frame_count += 1;
    }
    *idle_frame_count == WARM_UP_FRAME_COUNT
}

fn request_screenshot(mut commands: Commands) {
    commands.spawn(Screenshot::primary_window());
}

fn save_png(image: &Image, path: &Path) -> anyhow::Result<()> {
    let rgb_image = image.clone().try_into_dynamic()?.to_rgb8();
    let size = (rgb_image.width() as usize, rgb_image.height() as usize);
    let png = encode_png(size, rgb_image.pixels().map(|pixel| pixel.0))?;
    Ok(fs::save(path, &png)?)
}
