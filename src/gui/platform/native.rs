//! The native backend: a desktop window, with errors reported on standard error.

use std::{
    io::Write,
    panic::PanicHookInfo,
    sync::atomic::{AtomicBool, Ordering},
};

use bevy::prelude::*;
use bevy_egui::EguiClipboard;

pub(crate) fn create_window() -> Window {
    Window { resolution: (1280, 720).into(), ..default() }
}

pub(crate) fn copy_to_clipboard(clipboard: &mut EguiClipboard, text: &str) {
    clipboard.set_text(text);
}

/// Installs a panic hook that, until the first frame, prints a short error and exits the process.
///
/// Bevy and winit report a missing display or graphics adapter only by panicking, sometimes on another thread.
pub(crate) fn configure_app(app: &mut App) {
    static HAS_STARTED: AtomicBool = AtomicBool::new(false);
    app.add_systems(Startup, || HAS_STARTED.store(true, Ordering::Relaxed));
    let default_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic_info| {
        if HAS_STARTED.load(Ordering::Relaxed) {
            default_hook(panic_info);
        } else {
            exit_with_startup_error(panic_info);
        }
    }));
}

fn exit_with_startup_error(panic_info: &PanicHookInfo) -> ! {
    let panic_message = panic_info.payload_as_str().unwrap_or("the window system failed");
    let reason = if panic_message.contains("event loop") {
        "there is no display"
    } else if panic_message.contains("GPU") || panic_message.contains("Surface") {
        "there is no graphics adapter"
    } else {
        panic_message
    };
    writeln!(
        std::io::stderr(),
        "error: cannot open the window: {reason}.\n`chaselab run` plays a match without one."
    )
    .ok();
    std::process::exit(1);
}
