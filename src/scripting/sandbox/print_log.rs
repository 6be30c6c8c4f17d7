//! The output of `print` and `debug` in scripts.

use std::{
    collections::VecDeque,
    io::Write,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use crate::platform::{
    lock_mutex,
    terminal_text::{escape_control_characters, escape_lines},
};

const MAX_LOG_LINES: usize = 100;
const MAX_LOG_LINE_CHARS: usize = 400;

/// The maximum number of lines that one team's script writes to standard error in one match.
const MAX_MATCH_LINES: usize = 1_000;
const MAX_LINE_CHARS: usize = 2_000;

/// The most recent lines of output, oldest first, for the script editor.
pub(crate) static PRINT_LOG: Mutex<VecDeque<String>> = Mutex::new(VecDeque::new());

/// The output of one script in one match.
#[derive(Default)]
pub(in crate::scripting) struct MatchOutput {
    line_count: AtomicUsize,
}

impl Clone for MatchOutput {
    fn clone(&self) -> Self {
        Self { line_count: self.line_count.load(Relaxed).into() }
    }
}

impl MatchOutput {
    /// Writes `text` to the editor's log. Up to the limit for a match, it also writes each line after
    /// `script_path` to standard error, since standard output is for results.
    pub(in crate::scripting) fn write_text(&self, script_path: &str, text: &str) {
        append_to_log(text);
        for line in text.split('\n') {
            let line_index = self.line_count.fetch_add(1, Relaxed);
            let message = if line_index > MAX_MATCH_LINES {
                return;
            } else if line_index == MAX_MATCH_LINES {
                format!("printed {MAX_MATCH_LINES} lines in this match; further output is dropped")
            } else if line.chars().nth(MAX_LINE_CHARS).is_some() {
                format!("{line:.MAX_LINE_CHARS$}…")
            } else {
                line.to_owned()
            };
            // One write for the whole line, so that the lines of parallel matches do not interleave.
            let output = escape_control_characters(&format!("{script_path}: {message}")) + "\n";
            std::io::stderr().write_all(output.as_bytes()).ok();
        }
    }
}

fn append_to_log(text: &str) {
    let mut lines = lock_mutex(&PRINT_LOG);
    if lines.len() == MAX_LOG_LINES {
        lines.pop_front();
    }
    lines.push_back(escape_lines(&format!("{text:.MAX_LOG_LINE_CHARS$}")));
}
