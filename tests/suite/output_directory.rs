//! The files that `tournament --out` writes, keeps and refuses to overwrite.

use std::{collections::BTreeMap, fs, path::Path, sync::Arc};

use chaselab::{
    prelude::*,
    tournament::{HeatMapKind, Progress, Results},
};

use crate::{
    cli_helpers::{run_for_error, run_for_stdout},
    common::{assert_mentions, match_options},
};

pub const EARLIER_TOURNAMENT: &str =
    "tournament corner --attackers chaser,pack --defenders null --seeds 2 --out out";

/// The contents of every file under `directory`, keyed by relative path.
pub fn read_file_tree(directory: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in walkdir::WalkDir::new(directory).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let relative_path = entry.path().strip_prefix(directory).unwrap().display().to_string();
            files.insert(relative_path, fs::read(entry.path()).unwrap());
        }
    }
    files
}

#[test]
fn pages_of_other_entrants_are_not_deleted_without_force() {
    let directory = tempfile::tempdir().unwrap();
    let output_directory = directory.path().join("out");
    run_for_stdout(directory.path(), EARLIER_TOURNAMENT);
    fs::remove_file(output_directory.join("matches.csv")).unwrap();
    fs::remove_file(output_directory.join("report.html")).unwrap();
    let expected_files = read_file_tree(&output_directory);

    let arguments = "tournament corner --attackers path-finder --defenders repel --seeds 1 --out out";
    assert_mentions(&run_for_error(directory.path(), arguments), &["attacker-chaser.html exists", "--force"]);
    assert_eq!(read_file_tree(&output_directory), expected_files);
}

#[test]
fn read_only_entrant_page_fails_before_any_match() {
    let directory = tempfile::tempdir().unwrap();
    let output_directory = directory.path().join("out");
    run_for_stdout(directory.path(), EARLIER_TOURNAMENT);
    let page_path = output_directory.join("entrants/attacker-pack.html");
    let mut permissions = fs::metadata(&page_path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&page_path, permissions).unwrap();
    let expected_files = read_file_tree(&output_directory);

    let error = run_for_error(directory.path(), &format!("{EARLIER_TOURNAMENT} --force --seed 9"));
    assert_mentions(&error, &["attacker-pack.html", "read-only"]);
    assert_eq!(read_file_tree(&output_directory), expected_files);
}

/// A limit on the size of files stands in for a full disk: the CSV fits, and the pages do not.
#[cfg(unix)]
#[test]
fn earlier_result_is_unchanged_if_a_new_file_cannot_be_written() {
    let directory = tempfile::tempdir().unwrap();
    let output_directory = directory.path().join("out");
    run_for_stdout(directory.path(), EARLIER_TOURNAMENT);
    let expected_files = read_file_tree(&output_directory);

    let shell_command =
        format!(r#"trap "" XFSZ; ulimit -f 8; exec "$0" {EARLIER_TOURNAMENT} --force --seed 9"#);
    let output = std::process::Command::new("sh")
        .args(["-c", &shell_command, env!("CARGO_BIN_EXE_chaselab")])
        .current_dir(directory.path())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_mentions(
        &String::from_utf8_lossy(&output.stderr),
        &["report.html: cannot save it", "the earlier result in out is unchanged"],
    );

    let mut files = read_file_tree(&output_directory);
    assert!(files.remove("partial/matches.csv").is_some());
    assert_eq!(files, expected_files);
}

#[test]
fn heat_maps_of_a_cancelled_tournament_cover_only_its_rows() {
    /// Cancels the tournament on its first tick of the third seed.
    #[derive(Clone)]
    struct Cancelling {
        progress: Arc<Progress>,
    }

    impl Strategy for Cancelling {
        type Memory = ();

        fn decide(&self, _: &mut Mind<()>, _: &WorldView) -> Intent {
            if self.progress.finished_match_count() >= 5 {
                self.progress.cancel();
            }
            None
        }
    }

    let progress = Arc::new(Progress::default());
    let registry =
        Registry::builtin().with("cancelling", Teams::Both, "", Cancelling { progress: progress.clone() });
    let schedule = |seed_count| {
        let options = match_options("chaser", "null,cancelling");
        Tournament::open(&["pillars"], &options, seed_count, &registry).unwrap().with_heat_maps()
    };
    let expected = schedule(2).play();
    let single_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let cancelled = single_thread.install(|| schedule(10).play_watched(&progress));

    assert_eq!(progress.finished_match_count(), 5);
    assert_eq!(cancelled.rows, expected.rows);
    let map = Scenario::open("pillars").unwrap().map;
    for kind in [HeatMapKind::Captures, HeatMapKind::Time(Team::Attacker)] {
        let list_values = |results: &Results| -> Vec<_> {
            results.heat_maps[0].compute_values(kind, &map).unwrap().rows().flatten().copied().collect()
        };
        assert_eq!(list_values(&cancelled), list_values(&expected));
    }
}
