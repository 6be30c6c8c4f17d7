//! Runs a program in an X11 window, sends it input with `xdotool`, and reads its pixels with ImageMagick.

use std::{
    path::Path,
    process::{Child, Command},
    sync::{Mutex, MutexGuard, PoisonError},
    thread::sleep,
    time::{Duration, Instant},
};

use tempfile::NamedTempFile;

pub type Rgb = [u8; 3];

pub const ATTACKER_COLOUR: Rgb = [0xff, 0xc8, 0x3d];
pub const DEFENDER_COLOUR: Rgb = [0x4f, 0xd6, 0x8a];
pub const WALL_COLOUR: Rgb = [0x3a, 0x48, 0x6b];

const TIMEOUT: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// The delay after each `xdotool` command, in which the program handles the input.
const INPUT_DELAY: Duration = Duration::from_millis(300);

/// Serializes the tests, which share one pointer and one keyboard.
pub fn lock_display() -> MutexGuard<'static, ()> {
    static DISPLAY: Mutex<()> = Mutex::new(());
    DISPLAY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether every channel of `pixel` is within a small tolerance of `expected`.
pub fn is_similar_colour(pixel: Rgb, expected: Rgb) -> bool {
    (0..3).all(|channel| pixel[channel].abs_diff(expected[channel]) < 20)
}

/// A running program and its window.
///
/// Dropping the value kills the program, and fails the test if the program has already exited or has panicked.
pub struct Window {
    process: Child,
    stderr_file: NamedTempFile,
    id: String,
}

impl Window {
    /// Starts `executable` with `directory` as its working and state directory, and waits for its window.
    pub fn open(executable: &Path, directory: &Path, arguments: &str) -> Self {
        let stderr_file = NamedTempFile::new().unwrap();
        let process = Command::new(executable)
            .current_dir(directory)
            .env("XDG_STATE_HOME", directory)
            .args(arguments.split_whitespace())
            .stderr(stderr_file.reopen().unwrap())
            .spawn()
            .unwrap();
        let mut window = Self { process, stderr_file, id: String::new() };
        window.wait_until("the window is visible", |window| window.find_window_id().is_some());
        window.id = window.find_window_id().expect("the window stays visible");
        window
    }

    fn find_window_id(&self) -> Option<String> {
        let stdout = run_tool("xdotool", &format!("search --onlyvisible --pid {}", self.process.id()));
        String::from_utf8(stdout).unwrap().lines().next().map(str::to_owned)
    }

    /// Polls `condition` until it is true. Fails after [`TIMEOUT`], or as soon as the program exits or panics.
    #[track_caller]
    pub fn wait_until(&mut self, description: &str, mut condition: impl FnMut(&Self) -> bool) {
        let deadline = Instant::now() + TIMEOUT;
        loop {
            let is_satisfied = condition(self);
            if let Some(failure) = self.find_failure() {
                panic!("while waiting until {description}: {failure}");
            }
            if is_satisfied {
                return;
            }
            assert!(Instant::now() < deadline, "timed out waiting until {description}");
            sleep(POLL_INTERVAL);
        }
    }

    /// Returns an error message if the program has exited, or if any of its threads has panicked.
    fn find_failure(&mut self) -> Option<String> {
        let exit_status = self.process.try_wait().unwrap();
        let stderr = std::fs::read(self.stderr_file.path()).unwrap();
        let stderr = String::from_utf8_lossy(&stderr);
        match exit_status {
            Some(exit_status) => Some(format!("the program exited ({exit_status}); stderr:\n{stderr}")),
            None if stderr.contains("panicked") => Some(format!("the program panicked; stderr:\n{stderr}")),
            None => None,
        }
    }

    /// Runs `xdotool` with `arguments`, in which `ID` stands for the window's id, and returns its output.
    pub fn run_xdotool(&self, arguments: &str) -> String {
        let stdout = run_tool("xdotool", &arguments.replace("ID", &self.id));
        sleep(INPUT_DELAY);
        String::from_utf8(stdout).unwrap()
    }

    pub fn read_title(&self) -> String {
        self.run_xdotool("getwindowname ID").trim_end().to_owned()
    }

    /// Drags with X11 button number `button`, moving the pointer from `start` to `end` in a single event.
    pub fn drag(&self, button: u8, start: (i32, i32), end: (i32, i32)) {
        let (start_x, start_y) = start;
        let (end_x, end_y) = end;
        self.run_xdotool(&format!("mousemove --window ID {start_x} {start_y}"));
        self.run_xdotool(&format!(
            "mousedown {button} mousemove --window ID {end_x} {end_y} mouseup {button}"
        ));
    }

    pub fn click(&self, position: (i32, i32)) {
        self.drag(1, position, position);
    }

    /// Returns the pixels in `geometry`, which has ImageMagick's format `WIDTHxHEIGHT+LEFT+TOP`.
    pub fn capture_pixels(&self, geometry: &str) -> Vec<Rgb> {
        let bytes = run_tool("import", &format!("-window {} -crop {geometry} -depth 8 rgb:-", self.id));
        let (pixels, _) = bytes.as_chunks();
        pixels.to_vec()
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        let failure = self.find_failure();
        self.process.kill().and_then(|()| self.process.wait()).ok();
        match failure {
            Some(failure) if std::thread::panicking() => eprintln!("{failure}"),
            Some(failure) => panic!("{failure}"),
            None => {}
        }
    }
}

/// Runs `program` with space-separated `arguments`, and returns its standard output.
fn run_tool(program: &str, arguments: &str) -> Vec<u8> {
    let output = Command::new(program).args(arguments.split(' ')).output();
    output.unwrap_or_else(|error| panic!("cannot run {program}: {error}")).stdout
}
