//! The native backend: the operating system's files, threads and signals.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::{Arc, atomic::AtomicBool, mpsc},
    time::{Duration, SystemTime},
};

use signal_hook::consts::signal;
use tempfile::NamedTempFile;

use super::storage_error::StorageError;

pub(super) fn spawn(task: impl FnOnce() + Send + 'static) {
    std::thread::spawn(task);
}

pub(super) fn spawn_in_pool(task: impl FnOnce() + Send + 'static) {
    rayon::spawn(task);
}

pub(super) fn receive_with_timeout<T>(receiver: &mpsc::Receiver<T>, timeout: Duration) -> Option<T> {
    receiver.recv_timeout(timeout).ok()
}

/// Runs each of `tasks` on a separate thread, and returns their results in order.
pub(crate) fn join_all<T: Send>(tasks: impl Iterator<Item = impl FnOnce() -> T + Send>) -> Vec<T> {
    std::thread::scope(|scope| {
        let threads: Vec<_> = tasks.map(|task| scope.spawn(task)).collect();
        let results = threads.into_iter().map(|thread| thread.join());
        results.map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    })
}

/// Runs `task` in a new rayon pool of `thread_count` threads, or directly if that cannot be built.
pub(crate) fn run_in_thread_pool<T: Send>(thread_count: usize, task: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new().num_threads(thread_count).build() {
        Ok(pool) => pool.install(task),
        Err(_) => task(),
    }
}

/// Whether the current task should yield. Always false, because native threads are preemptive.
#[inline(always)]
pub(crate) fn is_time_slice_over() -> bool {
    false
}

/// Sleeps briefly so that other tasks can run. Returns whether it yielded, which is always true here.
pub(crate) fn yield_now() -> bool {
    std::thread::sleep(Duration::from_millis(2));
    true
}

pub(crate) fn now() -> SystemTime {
    SystemTime::now()
}

/// The directory for the GUI's persistent state.
#[cfg(feature = "gui")]
pub(crate) fn get_state_directory() -> Option<PathBuf> {
    let directories = directories::ProjectDirs::from("", "", "chaselab")?;
    Some(directories.state_dir().unwrap_or(directories.data_local_dir()).to_owned())
}

/// The base URL of shared links: `CHASELAB_SITE` at run time, or else at compile time.
pub(crate) fn get_site_url() -> Option<String> {
    std::env::var("CHASELAB_SITE")
        .ok()
        .or(option_env!("CHASELAB_SITE").map(str::to_owned))
        .filter(|url| !url.is_empty())
}

/// Resolves `relative_path`, which a file in `directory` refers to.
pub(crate) fn resolve_path(directory: &Path, relative_path: &str) -> PathBuf {
    directory.join(relative_path)
}

pub(crate) fn exists(path: &Path) -> bool {
    path.exists()
}

/// The modification time and length in bytes, or `None` unless `path` is a regular file.
pub(crate) fn get_file_metadata(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Whether both paths exist and have the same canonical path.
pub(crate) fn is_same_file(first: &Path, second: &Path) -> bool {
    match (first.canonicalize(), second.canonicalize()) {
        (Ok(first), Ok(second)) => first == second,
        _ => false,
    }
}

/// The readable paths that match the glob `pattern`, in alphabetical order. Empty if it is malformed.
pub(crate) fn expand_glob(pattern: &str) -> Vec<PathBuf> {
    let options = glob::MatchOptions { case_sensitive: !cfg!(windows), ..glob::MatchOptions::new() };
    glob::glob_with(pattern, options).into_iter().flatten().flatten().collect()
}

/// The paths of the readable entries of `directory`.
pub(crate) fn list_directory(directory: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(directory) else { return Vec::new() };
    entries.flatten().map(|entry| entry.path()).collect()
}

pub(crate) fn create_directory(directory: &Path) -> io::Result<()> {
    fs::create_dir_all(directory)
}

/// Removes the file at `path`, ignoring any error.
pub(crate) fn remove_file(path: &Path) {
    fs::remove_file(path).ok();
}

/// Always `None`, because a native save either reaches the disk or fails.
pub(crate) fn get_storage_error(_path: &Path) -> Option<StorageError> {
    None
}

/// Does nothing, because no version of a file is kept only in memory.
pub(crate) fn discard_unstored_version(_path: &Path) {}

/// Prints `message`, the reason why the window did not open.
pub(crate) fn show_startup_error(message: &str) {
    writeln!(io::stderr(), "error: {message}").ok();
}

/// The contents of the file, or `None` if it is larger than `max_bytes`.
pub(super) fn read_file(path: &Path, max_bytes: u64) -> io::Result<Option<Vec<u8>>> {
    let file = File::open(path)?;
    if file.metadata()?.len() > max_bytes {
        return Ok(None);
    }
    // A pipe reports no length, so the read is limited too.
    let mut bytes = Vec::new();
    file.take(max_bytes + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= max_bytes).then_some(bytes))
}

/// Replaces the file at `path` atomically, by renaming a temporary file over it.
pub(super) fn save_file<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> io::Result<T> {
    // A pipe or a terminal has no contents to preserve, and must not be replaced by a regular file.
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return write(&mut File::options().write(true).open(path)?);
    }
    let target = resolve_symlinks(path);
    let (temporary_file, output) = write_temporary_file(&target, write)?;
    temporary_file.persist(target)?;
    Ok(output)
}

/// A closed temporary file, so that thousands of staged files need no file descriptors.
pub(super) type StagedContents = tempfile::TempPath;

pub(super) fn stage_file(path: &Path, contents: &[u8]) -> io::Result<StagedContents> {
    let (temporary_file, ()) =
        write_temporary_file(&resolve_symlinks(path), |file| file.write_all(contents))?;
    Ok(temporary_file.into_temp_path())
}

pub(super) fn commit_file(path: &Path, contents: StagedContents) -> io::Result<()> {
    Ok(contents.persist(resolve_symlinks(path))?)
}

pub(super) fn save_new_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let target = resolve_symlinks(path);
    let (temporary_file, ()) = write_temporary_file(&target, |file| file.write_all(contents))?;
    temporary_file.persist_noclobber(target)?;
    Ok(())
}

/// Writes a temporary file of `byte_count` bytes beside `path`, and deletes it.
pub(super) fn check_file_writable(path: &Path, byte_count: usize) -> io::Result<()> {
    let mut padding = io::repeat(b' ').take(byte_count as u64);
    write_temporary_file(&resolve_symlinks(path), |file| io::copy(&mut padding, file))?;
    Ok(())
}

/// The canonical form of `path` if it exists, so that a save replaces a symlink's target and not the symlink.
fn resolve_symlinks(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// Writes and syncs a temporary file that has the directory and permissions of `target`.
fn write_temporary_file<T>(
    target: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> io::Result<(NamedTempFile, T)> {
    let target_metadata = fs::metadata(target).ok();
    if let Some(metadata) = &target_metadata {
        if !metadata.is_file() || metadata.permissions().readonly() {
            return Err(io::Error::other("the path is read-only, or is not a regular file"));
        }
        // Windows cannot replace a file that another program, such as Excel, holds open. Opening it for
        // writing then fails too, and does not change it.
        if cfg!(windows) {
            File::options().write(true).open(target)?;
        }
    }
    let directory = target.parent().unwrap_or(Path::new(""));
    let mut temporary_file = tempfile::Builder::new().make_in(directory, |path| File::create_new(path))?;
    let output = write(temporary_file.as_file_mut())?;
    if let Some(metadata) = target_metadata {
        temporary_file.as_file().set_permissions(metadata.permissions())?;
    }
    temporary_file.as_file().sync_all()?;
    Ok((temporary_file, output))
}

/// An advisory lock that tells other processes that a file is in use. Dropping it releases the lock.
pub(crate) struct FileLock {
    _file: File,
}

impl FileLock {
    /// Locks the `.lock` file beside `path`. Fails if another process holds the lock.
    pub(crate) fn try_acquire(path: &Path) -> io::Result<Self> {
        let file = File::options().create(true).append(true).read(true).open(path.with_extension("lock"))?;
        file.try_lock()?;
        Ok(Self { _file: file })
    }
}

/// Registers handlers that set `flag` on SIGINT, SIGTERM and SIGBREAK, and on SIGHUP unless that is ignored.
pub(super) fn set_flag_on_signals(flag: &Arc<AtomicBool>) -> io::Result<()> {
    #[cfg(unix)]
    if !is_signal_ignored(signal::SIGHUP) {
        signal_hook::flag::register(signal::SIGHUP, flag.clone())?;
    }
    #[cfg(windows)]
    signal_hook::flag::register(signal::SIGBREAK, flag.clone())?;
    signal_hook::flag::register(signal::SIGINT, flag.clone())?;
    signal_hook::flag::register(signal::SIGTERM, flag.clone())?;
    Ok(())
}

/// Whether the process was started with `signal` ignored, as by `nohup`. Only Linux reports this.
#[cfg(unix)]
fn is_signal_ignored(signal: i32) -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored_mask =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored_mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}
