//! The web backend: files in browser storage, and cooperative tasks on the page's single thread.
//!
//! A task is synchronous code on a separate stack, which WebAssembly's JavaScript Promise Integration
//! (JSPI) can suspend in the middle of a call. `web/host.js` implements the imported functions.

#![allow(deprecated, reason = "wasm-bindgen marks JSPI as experimental with this lint")]

use std::{
    cell::Cell,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Arc, atomic::AtomicBool, mpsc},
    time::{Duration, SystemTime},
};

use wasm_bindgen::prelude::*;

use super::storage_error::StorageError;

/// Functions of the web page, which have no native counterpart. Each is named after its JavaScript export.
pub(crate) mod page {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(raw_module = "./host.js")]
    extern "C" {
        /// Opens the browser's file picker, filtered by the HTML `accept` attribute.
        #[wasm_bindgen(js_name = pickFiles)]
        pub(crate) fn pick_files(accept: &str);
        /// The names of the picked files: `None` while the picker is open, and empty if it was cancelled.
        #[wasm_bindgen(js_name = takePicked)]
        pub(crate) fn take_picked_file_names() -> Option<Vec<String>>;
        /// The names of the files dropped on the page since the previous call.
        #[wasm_bindgen(js_name = takeDropped)]
        pub(crate) fn take_dropped_file_names() -> Vec<String>;
        /// The pending warning about picked or dropped files, if any.
        #[wasm_bindgen(js_name = takeWarning)]
        pub(crate) fn take_warning() -> Option<String>;
        /// The shared link in the address bar. Each link is returned once.
        #[wasm_bindgen(js_name = takeLink)]
        pub(crate) fn take_link() -> Option<String>;
        /// Registers `callback`, which the page calls when there is an event to poll.
        #[wasm_bindgen(js_name = onNews)]
        pub(crate) fn register_event_callback(callback: JsValue);
        /// Downloads `contents` as a file called `name`.
        #[wasm_bindgen(js_name = downloadFile)]
        pub(crate) fn download_file(name: &str, contents: &[u8]);
        /// Whether the browser lets the site use storage at all.
        #[wasm_bindgen(js_name = canStore)]
        pub(crate) fn is_storage_available() -> bool;
        /// Whether the browser has exempted the site's storage from automatic eviction.
        #[wasm_bindgen(js_name = isStoragePersistent)]
        pub(crate) fn is_storage_persistent() -> bool;
        /// Sets whether a text field has the keyboard focus, and the position of its cursor in CSS pixels.
        #[wasm_bindgen(js_name = setTextInput)]
        pub(crate) fn set_text_input(is_active: bool, cursor_x: f32, cursor_y: f32);
        /// The text of the oldest paste event that has not been taken.
        #[wasm_bindgen(js_name = takePastedText)]
        pub(crate) fn take_pasted_text() -> Option<String>;
        /// Copies `text` to the clipboard.
        #[wasm_bindgen(js_name = copyToClipboard)]
        pub(crate) fn copy_to_clipboard(text: &str);
        /// Writes `text` to the DOM element for `topic`, for screen readers and tests.
        #[wasm_bindgen(js_name = announce)]
        pub(crate) fn set_status_text(topic: &str, text: &str);
        /// Sets whether leaving the page now would lose unsaved changes.
        #[wasm_bindgen(js_name = setUnstored)]
        pub(crate) fn set_has_unsaved_changes(has_unsaved_changes: bool);
        /// Whether the page was reloaded after a crash.
        #[wasm_bindgen(js_name = takeCrash)]
        pub(crate) fn take_crash_flag() -> bool;
        /// Replaces the loading screen with the app.
        #[wasm_bindgen(js_name = showApp)]
        pub(crate) fn show_app();
        /// Shows the crash screen with `message`.
        #[wasm_bindgen(js_name = showCrash)]
        pub(crate) fn show_crash(message: &str);
    }
}

/// The JavaScript functions behind this backend.
mod js {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(raw_module = "./host.js")]
    extern "C" {
        /// Calls `run_pending_task` on a new stack.
        #[wasm_bindgen(js_name = startJob)]
        pub(super) fn start_task();
        /// Suspends the current task until its next time slice.
        #[wasm_bindgen(suspending, js_name = nextTurn)]
        pub(super) fn suspend_task();
        #[wasm_bindgen(js_name = milliseconds)]
        pub(super) fn monotonic_milliseconds() -> f64;
        #[wasm_bindgen(js_name = site)]
        pub(super) fn get_site_url() -> String;
        /// The modification time in Unix milliseconds, then the length in bytes.
        #[wasm_bindgen(js_name = describe)]
        pub(super) fn get_file_metadata(name: &str) -> Option<Vec<f64>>;
        #[wasm_bindgen(js_name = list)]
        pub(super) fn list_files() -> Vec<String>;
        #[wasm_bindgen(js_name = read)]
        pub(super) fn read_file(name: &str) -> Option<Vec<u8>>;
        /// Returns an error message on failure.
        #[wasm_bindgen(js_name = write)]
        pub(super) fn write_file(name: &str, contents: &[u8]) -> Option<String>;
        #[wasm_bindgen(js_name = remove)]
        pub(super) fn remove_file(name: &str);
        /// The lowercase name of a `StorageError`.
        #[wasm_bindgen(js_name = getStorageError)]
        pub(super) fn get_storage_error(name: &str) -> Option<String>;
        #[wasm_bindgen(js_name = discardUnstoredVersion)]
        pub(super) fn discard_unstored_version(name: &str);
        #[wasm_bindgen(js_name = showStartupError)]
        pub(super) fn show_startup_error(message: &str);
        #[wasm_bindgen(js_name = lock)]
        pub(super) fn try_lock_file(name: &str) -> bool;
        #[wasm_bindgen(js_name = unlock)]
        pub(super) fn unlock_file(name: &str);
    }
}

/// How long a task runs before it yields, so that the page can render.
const TIME_SLICE_MILLISECONDS: f64 = 8.0;

thread_local! {
    /// Passes a task from `spawn` to `run_pending_task`.
    static PENDING_TASK: Cell<Option<Box<dyn FnOnce()>>> = const { Cell::new(None) };
    /// The end of the running task's time slice, in monotonic milliseconds. `None` outside a task.
    static TIME_SLICE_DEADLINE: Cell<Option<f64>> = const { Cell::new(None) };
}

pub(super) fn spawn(task: impl FnOnce() + 'static) {
    PENDING_TASK.set(Some(Box::new(task)));
    js::start_task();
}

pub(super) fn spawn_in_pool(task: impl FnOnce() + 'static) {
    spawn(task);
}

/// The entry point of a task. JavaScript calls it on a new stack.
#[wasm_bindgen(jspi, js_name = runJob)]
pub fn run_pending_task() {
    begin_time_slice();
    if let Some(task) = PENDING_TASK.take() {
        task();
    }
    TIME_SLICE_DEADLINE.set(None);
}

fn begin_time_slice() {
    TIME_SLICE_DEADLINE.set(Some(js::monotonic_milliseconds() + TIME_SLICE_MILLISECONDS));
}

/// Ignores the timeout, because the page cannot block. A task runs its first time slice when it is spawned.
pub(super) fn receive_with_timeout<T>(receiver: &mpsc::Receiver<T>, _timeout: Duration) -> Option<T> {
    receiver.try_recv().ok()
}

/// Runs `tasks` sequentially, and returns their results in order.
pub(crate) fn join_all<T>(tasks: impl Iterator<Item = impl FnOnce() -> T>) -> Vec<T> {
    tasks.map(|task| task()).collect()
}

pub(crate) fn run_in_thread_pool<T>(_thread_count: usize, task: impl FnOnce() -> T) -> T {
    task()
}

pub(crate) fn is_time_slice_over() -> bool {
    TIME_SLICE_DEADLINE.get().is_some_and(|deadline| js::monotonic_milliseconds() > deadline)
}

/// Suspends the current task until its next time slice. Returns false, without yielding, outside a task.
pub(crate) fn yield_now() -> bool {
    let is_in_task = TIME_SLICE_DEADLINE.take().is_some();
    if is_in_task {
        js::suspend_task();
        begin_time_slice();
    }
    is_in_task
}

pub(crate) fn now() -> SystemTime {
    to_system_time(js_sys::Date::now())
}

fn to_system_time(unix_milliseconds: f64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_millis(unix_milliseconds as u64)
}

pub(crate) fn get_state_directory() -> Option<PathBuf> {
    Some("state".into())
}

pub(crate) fn get_site_url() -> Option<String> {
    Some(js::get_site_url())
}

/// Keeps only the file name, because a browser does not reveal the directory of a user's file.
pub(crate) fn resolve_path(_directory: &Path, relative_path: &str) -> PathBuf {
    Path::new(relative_path).file_name().unwrap_or_default().into()
}

pub(crate) fn exists(path: &Path) -> bool {
    js::get_file_metadata(&path.to_string_lossy()).is_some()
}

pub(crate) fn get_file_metadata(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = js::get_file_metadata(&path.to_string_lossy())?;
    Some((to_system_time(metadata[0]), metadata[1] as u64))
}

pub(crate) fn is_same_file(first: &Path, second: &Path) -> bool {
    first == second
}

pub(crate) fn expand_glob(_pattern: &str) -> Vec<PathBuf> {
    Vec::new()
}

pub(crate) fn list_directory(directory: &Path) -> Vec<PathBuf> {
    js::list_files().into_iter().map(PathBuf::from).filter(|path| path.parent() == Some(directory)).collect()
}

pub(crate) fn create_directory(_directory: &Path) -> io::Result<()> {
    Ok(())
}

pub(crate) fn remove_file(path: &Path) {
    js::remove_file(&path.to_string_lossy());
}

pub(super) fn read_file(path: &Path, max_bytes: u64) -> io::Result<Option<Vec<u8>>> {
    let name = path.to_string_lossy();
    let Some(metadata) = js::get_file_metadata(&name) else {
        return Err(io::Error::other(
            "it is not loaded in the page; open it together with the file that refers to it",
        ));
    };
    let length = metadata[1] as u64;
    if length > max_bytes {
        return Ok(None);
    }
    Ok(js::read_file(&name))
}

/// Why the script at `path` is only in the page's memory, or `None` if its newest version is stored.
pub(crate) fn get_storage_error(path: &Path) -> Option<StorageError> {
    js::get_storage_error(&path.to_string_lossy())?.parse().ok()
}

/// Drops the version of the script at `path` that is only in memory, so that reads return the stored version.
pub(crate) fn discard_unstored_version(path: &Path) {
    js::discard_unstored_version(&path.to_string_lossy());
}

/// Replaces the loading screen with `message`, the reason why the window did not open.
pub(crate) fn show_startup_error(message: &str) {
    js::show_startup_error(message);
}

/// Puts scripts and files of the state directory in browser storage. Any other file is downloaded.
///
/// A script that the storage refuses is kept in memory without an error: see [`get_storage_error`].
pub(super) fn save_file<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> io::Result<T> {
    let mut contents = Vec::new();
    let output = write(&mut contents)?;
    match js::write_file(&path.to_string_lossy(), &contents) {
        Some(message) => Err(io::Error::other(message)),
        None => Ok(output),
    }
}

/// The contents of a file that has been staged, and not yet committed.
pub(super) type StagedContents = Vec<u8>;

pub(super) fn stage_file(_path: &Path, contents: &[u8]) -> io::Result<StagedContents> {
    Ok(contents.to_owned())
}

pub(super) fn commit_file(path: &Path, contents: StagedContents) -> io::Result<()> {
    save_file(path, |file| file.write_all(&contents))
}

pub(super) fn save_new_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    if exists(path) {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    save_file(path, |file| file.write_all(contents))
}

pub(super) fn check_file_writable(_path: &Path, _byte_count: usize) -> io::Result<()> {
    Ok(())
}

/// An advisory lock that tells other tabs that a file is in use. Dropping it releases the lock.
pub(crate) struct FileLock {
    file_name: String,
}

impl FileLock {
    pub(crate) fn try_acquire(path: &Path) -> io::Result<Self> {
        let file_name = path.to_string_lossy().into_owned();
        if !js::try_lock_file(&file_name) {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        Ok(Self { file_name })
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        js::unlock_file(&self.file_name);
    }
}

/// Does nothing, because a page receives no signals.
pub(super) fn set_flag_on_signals(_flag: &Arc<AtomicBool>) -> io::Result<()> {
    Ok(())
}
