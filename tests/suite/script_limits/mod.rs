//! The limits of scripts, and the hints for common mistakes.

mod capacity;
mod exhaustion;
mod hints;
pub mod hostile;
mod output;

use chaselab::prelude::*;

use crate::common::{REGISTRY, match_options, write_file};

/// The size of the main thread's stack on Windows.
const SMALL_STACK_BYTES: usize = 1 << 20;

/// Runs `source` in this process, on a 1 MiB stack, for one tick of the attacker in the scenario `maze`.
/// Returns the script's note, or the compile error or failure.
fn run_script(source: &str) -> Result<String, String> {
    let directory = tempfile::tempdir().unwrap();
    let script_path = write_file(directory.path(), "test.rhai", source);
    let play_tick = || {
        let options = MatchOptions { spawn: Spawn::new(1, 1).ok(), ..match_options(&script_path, "null") };
        let scenario = Scenario { ticks: 1, ..Scenario::open("maze").unwrap().with(&options) };
        let mut game = Match::new(scenario.setup(&REGISTRY).map_err(|error| error.to_string())?);
        let start = game.snapshot();
        let result = game.play();
        // A snapshot copies whatever the script has left in `memory`.
        game.snapshot();
        result.map_err(|failure| failure.to_string())?;
        Ok(start.explain(BotId(0)).unwrap().reason)
    };
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(SMALL_STACK_BYTES);
        builder.spawn_scoped(scope, play_tick).unwrap().join().unwrap()
    })
}
