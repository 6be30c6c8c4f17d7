//! Builds and runs each program in `examples/`.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;

use super::driver::{
    ATTACKER_COLOUR, DEFENDER_COLOUR, Rgb, WALL_COLOUR, Window, is_similar_colour, lock_display,
};
use crate::common::assert_mentions;

/// What an example is expected to draw.
struct ExpectedScene {
    /// The part of the window that shows only the map, as an ImageMagick geometry.
    map_geometry: &'static str,
    tile_colour: Rgb,
    bot_colours: [Rgb; 2],
}

const VIEWER_SCENE: ExpectedScene = ExpectedScene {
    map_geometry: "960x560+310+50",
    tile_colour: WALL_COLOUR,
    bot_colours: [ATTACKER_COLOUR, DEFENDER_COLOUR],
};

const OWN_APP_SCENE: ExpectedScene = ExpectedScene {
    map_geometry: "1280x720+0+0",
    tile_colour: [230, 219, 199],
    bot_colours: [[217, 140, 0], [26, 140, 64]],
};

const MIN_TILE_PIXEL_COUNT: usize = 10_000;
const MIN_BOT_PIXEL_COUNT: usize = 50;

/// The number of distinct arrangements of the bots that show that the match is playing. A change of layout at
/// startup accounts for at most two.
const MIN_DISTINCT_FRAME_COUNT: usize = 4;

/// Builds the example with this test's profile and target directory, and returns the executable's path.
/// `cargo test --test suite` does not build the examples, so an existing executable could be stale.
fn build_example(name: &str) -> PathBuf {
    let profile_directory = Path::new(env!("CARGO_BIN_EXE_chaselab")).parent().unwrap();
    let profile = match profile_directory.file_name().unwrap().to_str().unwrap() {
        "debug" => "dev",
        profile => profile,
    };
    let output = Command::new(env!("CARGO"))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["build", "--offline", "--message-format=json-render-diagnostics"])
        .args(["--example", name, "--profile", profile, "--target-dir"])
        .arg(profile_directory.parent().unwrap())
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "cannot build example {name}:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );

    for line in String::from_utf8(output.stdout).unwrap().lines() {
        let message: Value = serde_json::from_str(line).unwrap();
        if message["target"]["name"] == name
            && let Some(executable) = message["executable"].as_str()
        {
            return executable.into();
        }
    }
    panic!("cargo reported no executable for example {name}");
}

/// Runs an example that has no window, checks that it succeeds, and returns its standard output.
fn run_headless_example(name: &str, arguments: &[&str]) -> String {
    let output = Command::new(build_example(name)).args(arguments).output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !stderr.contains("panicked"), "{}; stderr:\n{stderr}", output.status);
    String::from_utf8(output.stdout).unwrap()
}

/// Returns the indices of the pixels that belong to bots, or `None` if the map or the bots are not drawn.
fn find_bot_pixels(window: &Window, scene: &ExpectedScene) -> Option<Vec<usize>> {
    let pixels = window.capture_pixels(scene.map_geometry);
    let tile_pixel_count =
        pixels.iter().filter(|&&pixel| is_similar_colour(pixel, scene.tile_colour)).count();
    let is_bot_pixel = |pixel| scene.bot_colours.iter().any(|&colour| is_similar_colour(pixel, colour));
    let bot_pixels: Vec<_> = (0..pixels.len()).filter(|&index| is_bot_pixel(pixels[index])).collect();
    (tile_pixel_count >= MIN_TILE_PIXEL_COUNT && bot_pixels.len() >= MIN_BOT_PIXEL_COUNT)
        .then_some(bot_pixels)
}

#[track_caller]
fn assert_example_draws_moving_bots(name: &str, scene: &ExpectedScene) {
    let _display_lock = lock_display();
    let directory = tempfile::tempdir().unwrap();
    let mut window = Window::open(&build_example(name), directory.path(), "");
    window.wait_until("the map and the bots are drawn", |window| find_bot_pixels(window, scene).is_some());

    let mut distinct_frames = std::collections::HashSet::new();
    window.wait_until("the bots move", |window| {
        distinct_frames.extend(find_bot_pixels(window, scene));
        distinct_frames.len() >= MIN_DISTINCT_FRAME_COUNT
    });
}

#[test]
#[ignore = "needs an X display"]
fn chase_example_draws_moving_bots() {
    assert_example_draws_moving_bots("chase", &VIEWER_SCENE);
}

#[test]
#[ignore = "needs an X display"]
fn endless_chase_example_draws_moving_bots() {
    assert_example_draws_moving_bots("endless_chase", &VIEWER_SCENE);
}

#[test]
#[ignore = "needs an X display"]
fn wanderers_example_draws_moving_bots() {
    assert_example_draws_moving_bots("wanderers", &VIEWER_SCENE);
}

#[test]
#[ignore = "needs an X display"]
fn own_app_example_draws_moving_bots() {
    assert_example_draws_moving_bots("own_app", &OWN_APP_SCENE);
}

#[test]
fn headless_example_prints_captures_and_summary() {
    assert_mentions(&run_headless_example("headless", &[]), &["is caught in cell", " caught in ", " ticks"]);
}

#[test]
fn own_strategy_example_plays_its_strategy() {
    let arguments = ["run", "corner", "--attackers", "ambush", "--defenders", "null", "--ticks", "20"];
    assert_mentions(&run_headless_example("own_strategy", &arguments), &["ambush"]);
}
