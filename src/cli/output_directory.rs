//! The output directory of a tournament: its checks before the first match, and its files.
//!
//! An earlier result is replaced only by a complete one, and only once every new file has been written.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

use super::console::print_to_stderr;
use crate::{
    export::PageKind,
    platform::{
        self, CancellationToken, FileError,
        fs::{self, StagedFile},
        pluralize::format_count,
    },
    tournament::{ENTRANTS_DIRECTORY, REPORT_FILE_NAME, ReplayRecorder, Results, Tournament},
};

const CSV_FILE_NAME: &str = "matches.csv";

/// The subdirectory for a result that cannot replace the earlier one.
const FALLBACK_DIRECTORY: &str = "partial";

/// The estimated size of one CSV row, for the check of free disk space before the matches.
const BYTES_PER_MATCH: usize = 150;

/// The maximum size of the test write in that check.
const MAX_TEST_WRITE_BYTES: usize = 16 << 20;

pub(super) struct OutputDirectory {
    path: PathBuf,
    has_earlier_result: bool,
}

impl OutputDirectory {
    /// Creates the directory `path`. Fails if the result of `tournament` cannot be written there, or if
    /// there is an earlier result and `allows_overwrite` is false.
    pub(super) fn prepare(path: &Path, tournament: &Tournament, allows_overwrite: bool) -> Result<Self> {
        let mut existing_files = list_result_paths(path, tournament);
        existing_files.retain(|file| file.exists());
        existing_files.extend(list_entrant_pages(path));
        if !allows_overwrite && let Some(file) = existing_files.first() {
            bail!("{} exists; choose another --out, or add --force to replace it", file.display());
        }

        create_directory(path)?;
        let test_write_bytes = (BYTES_PER_MATCH * tournament.matches()).min(MAX_TEST_WRITE_BYTES);
        for file_name in [CSV_FILE_NAME, REPORT_FILE_NAME] {
            fs::check_writable(&path.join(file_name), test_write_bytes)?;
        }
        for file in &existing_files {
            fs::check_writable(file, 0)?;
        }
        create_directory(&path.join(ENTRANTS_DIRECTORY))?;
        Ok(Self { path: path.to_owned(), has_earlier_result: !existing_files.is_empty() })
    }

    /// Writes the CSV, the report and the entrants' pages. Returns a message for each problem.
    pub(super) fn write_results(
        &self,
        results: &Results,
        cancellation: &CancellationToken,
        replay_recorder: &ReplayRecorder,
    ) -> Result<Vec<String>> {
        if !self.has_earlier_result {
            return Ok(StagedResult::new(&self.path, results, cancellation, replay_recorder)?.commit());
        }

        let mut errors = Vec::new();
        if !cancellation.is_cancelled() {
            let staged_result = StagedResult::new(&self.path, results, cancellation, replay_recorder)?;
            errors = staged_result.list_errors();
            // A cancellation during the rendering leaves pages without their replays.
            if errors.is_empty() && !cancellation.is_cancelled() {
                errors = staged_result.commit();
                errors.extend(remove_stale_pages(&self.path, &results.tournament));
                return Ok(errors);
            }
        }

        let fallback_path =
            fs::find_available_path(&self.path.join(FALLBACK_DIRECTORY), |path| !path.exists());
        errors.push(format!("the earlier result in {} is unchanged", self.path.display()));
        match create_directory(&fallback_path.join(ENTRANTS_DIRECTORY)) {
            Ok(()) => errors
                .extend(StagedResult::new(&fallback_path, results, cancellation, replay_recorder)?.commit()),
            Err(error) => errors.push(format!("{error:#}")),
        }
        Ok(errors)
    }
}

/// The files of a result, written under temporary names.
struct StagedResult<'a> {
    directory: &'a Path,
    /// The CSV and the report.
    main_files: Vec<Result<StagedFile, FileError>>,
    entrant_pages: Vec<Result<StagedFile, FileError>>,
}

impl<'a> StagedResult<'a> {
    fn new(
        directory: &'a Path,
        results: &Results,
        cancellation: &CancellationToken,
        replay_recorder: &ReplayRecorder,
    ) -> Result<Self> {
        let csv_file = StagedFile::new(&directory.join(CSV_FILE_NAME), &results.to_csv()?);
        let mut pages =
            results.write_pages_with_recorder(cancellation, replay_recorder, |file_name, page| {
                StagedFile::new(&directory.join(file_name), page.as_bytes())
            });
        // The report is the first page.
        let report_file = pages.remove(0);
        Ok(Self { directory, main_files: vec![csv_file, report_file], entrant_pages: pages })
    }

    fn list_errors(&self) -> Vec<String> {
        let files = self.main_files.iter().chain(&self.entrant_pages);
        summarize_errors(files.filter_map(|file| file.as_ref().err()))
    }

    /// Gives each written file its final name, even if others failed. Returns the error messages.
    fn commit(self) -> Vec<String> {
        let mut errors = Vec::new();
        for file in self.main_files {
            match file.and_then(StagedFile::commit) {
                Ok(path) => print_to_stderr(format_args!("Wrote {}.", path.display())),
                Err(error) => errors.push(error),
            }
        }
        let mut page_count = 0_usize;
        for file in self.entrant_pages {
            match file.and_then(StagedFile::commit) {
                Ok(_) => page_count += 1,
                Err(error) => errors.push(error),
            }
        }
        print_to_stderr(format_args!(
            "Wrote {} in {}.",
            format_count(page_count, "entrant's page", "entrants' pages"),
            self.directory.join(ENTRANTS_DIRECTORY).display()
        ));
        summarize_errors(errors.iter())
    }
}

/// Returns the first few messages and a count of the rest, since a full disk fails every page.
fn summarize_errors<'a>(mut errors: impl Iterator<Item = &'a FileError>) -> Vec<String> {
    const MAX_MESSAGE_COUNT: usize = 3;
    let mut messages: Vec<_> = errors.by_ref().take(MAX_MESSAGE_COUNT).map(FileError::to_string).collect();
    let remaining_count = errors.count();
    if remaining_count > 0 {
        messages.push(format!(
            "cannot save {} either",
            format_count(remaining_count, "other file", "other files")
        ));
    }
    messages
}

fn create_directory(directory: &Path) -> Result<()> {
    platform::create_directory(directory)
        .with_context(|| format!("cannot write into {}", directory.display()))
}

/// The path of each file that `tournament` writes into `directory`.
fn list_result_paths(directory: &Path, tournament: &Tournament) -> Vec<PathBuf> {
    let mut paths = vec![directory.join(CSV_FILE_NAME), directory.join(REPORT_FILE_NAME)];
    paths.extend(tournament.build_page_paths().concat().iter().map(|page_path| directory.join(page_path)));
    paths
}

/// The entrants' pages that any tournament has written into `directory`.
fn list_entrant_pages(directory: &Path) -> Vec<PathBuf> {
    let mut paths = platform::list_directory(&directory.join(ENTRANTS_DIRECTORY));
    paths.retain(|path| PageKind::Entrant.matches_file(path));
    paths.sort();
    paths
}

/// Deletes the pages of former entrants, so that they are not mistaken for current ones. Returns a message
/// for each page that could not be deleted.
fn remove_stale_pages(directory: &Path, tournament: &Tournament) -> Vec<String> {
    // Canonical paths are equal where the file system ignores letter case.
    let current_paths: HashSet<_> =
        list_result_paths(directory, tournament).iter().filter_map(|path| path.canonicalize().ok()).collect();
    let mut errors = Vec::new();
    for path in list_entrant_pages(directory) {
        if path.canonicalize().is_ok_and(|path| !current_paths.contains(&path))
            && let Err(error) = std::fs::remove_file(&path)
        {
            errors.push(format!("cannot delete the outdated page {}: {error}", path.display()));
        }
    }
    errors
}
