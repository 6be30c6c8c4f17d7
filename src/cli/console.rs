//! Messages and progress bars on standard error.

use std::{
    fmt::Display,
    io::{self, Write},
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};

use crate::platform::terminal_text::{escape_control_characters, escape_lines};

const PROGRESS_POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Writes `message` to standard error, with its control characters escaped. Unlike `eprintln!`, it does
/// not panic if the stream is closed.
pub(super) fn print_to_stderr(message: impl Display) {
    writeln!(io::stderr(), "{}", escape_lines(&message.to_string())).ok();
}

/// Writes `value` on one line, and also escapes the control characters that JSON allows in a string.
pub(super) fn print_json(value: &serde_json::Value, stdout: &mut impl Write) -> io::Result<()> {
    writeln!(stdout, "{}", escape_control_characters(&value.to_string()))
}

/// Runs `task`, and meanwhile shows a bar of `get_progress()` out of `total` if standard error is a
/// terminal. `label_template` is an indicatif template.
pub(super) fn run_with_progress_bar<T>(
    total: u64,
    label_template: &str,
    get_progress: impl Fn() -> u64 + Send,
    task: impl FnOnce() -> T,
) -> T {
    let style = ProgressStyle::with_template(&format!("{{wide_bar}} {label_template}"))
        .expect("`label_template` is a valid indicatif template");
    let progress_bar = ProgressBar::new(total).with_style(style);
    let (sender, receiver) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while receiver.recv_timeout(PROGRESS_POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                progress_bar.set_position(get_progress());
            }
            progress_bar.finish_and_clear();
        });
        // Dropping the sender stops the polling thread, even if `task` panics.
        let _sender = sender;
        task()
    })
}
