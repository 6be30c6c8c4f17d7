//! Tests of the HTML replay, PNG and GIF exports. The tests that need Chromium are ignored by default; to run
//! them, use `cargo test -- --ignored`.

use std::{fs::File, io::BufReader, path::Path, process::Command};

use serde_json::{Value, json};

use crate::{
    cli_helpers::{run_chaselab, run_for_error, run_for_stdout},
    common::{assert_mentions, write_file},
};

const ROOM: &str = "A...D\n..#..";
const COLUMN_COUNT: usize = 5;
const ROW_COUNT: usize = 2;

// The dimensions of an image of `ROOM`, in pixels.
const CELL_SIZE: usize = 48;
const BORDER_WIDTH: usize = 16;
const IMAGE_WIDTH: usize = COLUMN_COUNT * CELL_SIZE + 2 * BORDER_WIDTH;
const IMAGE_HEIGHT: usize = ROW_COUNT * CELL_SIZE + 2 * BORDER_WIDTH;

type Rgb = [u8; 3];

const ATTACKER_COLOUR: Rgb = [0xff, 0xc8, 0x3d];
const DEFENDER_COLOUR: Rgb = [0x4f, 0xd6, 0x8a];
const CAPTURE_COLOUR: Rgb = [0xff, 0x55, 0x55];
const LOOT_COLOUR: Rgb = [0xe9, 0xa8, 0xff];
const BANNER_COLOUR: Rgb = [0x0c, 0x0f, 0x18];
const WALL_COLOUR: Rgb = [0x3a, 0x48, 0x6b];

/// A script whose label and explanation contain HTML, which a page must display as text.
const MARKUP_SCRIPT: &str = r#"me.label("<i>"); me.note(`</script><img src=x> at ${me.x}`); "right""#;

/// Returns the cells of `ROOM` in which more than 300 of the image's `pixels` have `colour`.
fn find_cells_with_colour(pixels: &[Rgb], colour: Rgb) -> Vec<(usize, usize)> {
    let mut cells = Vec::new();
    for y in 0..ROW_COUNT {
        for x in 0..COLUMN_COUNT {
            let pixel_rows = pixels.chunks(IMAGE_WIDTH).skip(BORDER_WIDTH + y * CELL_SIZE).take(CELL_SIZE);
            let cell_pixels = pixel_rows.flat_map(|row| &row[BORDER_WIDTH + x * CELL_SIZE..][..CELL_SIZE]);
            if cell_pixels.filter(|&&pixel| pixel == colour).count() > 300 {
                cells.push((x, y));
            }
        }
    }
    cells
}

/// Plays 12 ticks in `ROOM`, in which the attacker moves two cells to the right, with `export_option`.
fn export_room_match(directory: &Path, export_option: &str) {
    write_file(directory, "room.txt", ROOM);
    run_for_stdout(
        directory,
        &format!("run room.txt --attackers chaser --defenders null --ticks 12 {export_option}"),
    );
}

struct DecodedFrame {
    /// In centiseconds from the start of the animation.
    timestamp: u16,
    pixels: Vec<Rgb>,
}

/// Decodes a GIF of `ROOM`, compositing each frame over the previous frame.
fn decode_gif(path: &Path) -> Vec<DecodedFrame> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(BufReader::new(File::open(path).unwrap())).unwrap();

    let mut frames = Vec::new();
    let mut canvas = vec![[0; 3]; IMAGE_WIDTH * IMAGE_HEIGHT];
    let mut timestamp = 0;
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let (frame_pixels, _) = frame.buffer.as_chunks();
        let canvas_pixels = &mut canvas[usize::from(frame.top) * IMAGE_WIDTH..];
        for (canvas_pixel, &[red, green, blue, alpha]) in canvas_pixels.iter_mut().zip(frame_pixels) {
            if alpha > 0 {
                *canvas_pixel = [red, green, blue];
            }
        }
        frames.push(DecodedFrame { timestamp, pixels: canvas.clone() });
        timestamp += frame.delay;
    }
    frames
}

#[test]
fn png_shows_final_positions() {
    let directory = tempfile::tempdir().unwrap();
    export_room_match(directory.path(), "--picture end.png");
    let image = image::open(directory.path().join("end.png")).unwrap().into_rgb8();
    let (pixels, _) = image.as_raw().as_chunks();
    assert_eq!(find_cells_with_colour(pixels, ATTACKER_COLOUR), [(2, 0)]);
    assert_eq!(find_cells_with_colour(pixels, DEFENDER_COLOUR), [(4, 0)]);
    assert_eq!(find_cells_with_colour(pixels, WALL_COLOUR), [(2, 1)]);
}

#[test]
fn gif_plays_match_in_real_time() {
    let directory = tempfile::tempdir().unwrap();
    export_room_match(directory.path(), "--gif match.gif");
    let frames = decode_gif(&directory.path().join("match.gif"));
    // The attacker crosses a cell in six ticks, which are three frames or 20 centiseconds.
    for (frame_index, expected_timestamp, expected_cell) in [(0, 0, (0, 0)), (3, 20, (1, 0)), (6, 40, (2, 0))]
    {
        assert_eq!(frames[frame_index].timestamp, expected_timestamp);
        assert_eq!(find_cells_with_colour(&frames[frame_index].pixels, ATTACKER_COLOUR), [expected_cell]);
    }
}

/// Returns the frames of a match on `map`, which has the size of `ROOM`.
fn record_gif(map: &str, options: &str) -> Vec<DecodedFrame> {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "room.txt", map);
    write_file(directory.path(), "right.rhai", r#""right""#);
    run_for_stdout(directory.path(), &format!("run room.txt {options} --gif match.gif"));
    decode_gif(&directory.path().join("match.gif"))
}

/// Reads the text of `colour` in the last line of a banner at the bottom of `pixels`, by matching each
/// character against the font's atlas.
fn read_bottom_banner(pixels: &[Rgb], colour: Rgb) -> String {
    let atlas =
        image::load_from_memory(include_bytes!("../../assets/art/font-10x20.png")).unwrap().into_luma8();
    let top = IMAGE_HEIGHT - 24;
    let last_row = &pixels[(IMAGE_HEIGHT - 1) * IMAGE_WIDTH..];
    let banner_left = last_row.iter().position(|&pixel| pixel == BANNER_COLOUR).unwrap();
    let matches_glyph = |left: usize, glyph_index: usize| {
        (0..200).map(|index| (index % 10, index / 10)).all(|(x, y)| {
            let atlas_pixel =
                atlas.get_pixel((glyph_index % 16 * 10 + x) as u32, (glyph_index / 16 * 20 + y) as u32);
            (atlas_pixel.0 != [0]) == (pixels[(top + y) * IMAGE_WIDTH + left + x] == colour)
        })
    };
    let mut text = String::new();
    for left in (banner_left + 12..IMAGE_WIDTH - banner_left - 12).step_by(10) {
        text.extend((' '..='~').find(|&character| matches_glyph(left, character as usize - 32)));
    }
    text
}

#[test]
fn last_gif_frame_shows_the_capture_and_the_result() {
    let frames = record_gif(ROOM, "--attackers chaser --defenders null");
    let last_pixels = &frames.last().unwrap().pixels;
    assert_eq!(find_cells_with_colour(last_pixels, DEFENDER_COLOUR), [(4, 0)]);
    assert!(last_pixels.contains(&CAPTURE_COLOUR));
    assert!(!frames[frames.len() - 2].pixels.contains(&CAPTURE_COLOUR));
    // The capture is on tick 19, and a second has 30 ticks.
    assert_eq!(read_bottom_banner(last_pixels, ATTACKER_COLOUR), "Attackers win in 0.6 s");
}

#[test]
fn gif_erases_taken_loot_completely() {
    let options = "--attackers null --defenders right.rhai --ticks 26";
    let frames = record_gif("D$$..\nA#.$$", options);
    let expected_frames = record_gif("D....\nA#.$$", options);
    assert_eq!(find_cells_with_colour(&frames[0].pixels, LOOT_COLOUR), [(1, 0), (2, 0), (3, 1), (4, 1)]);
    assert!(frames[12].pixels == expected_frames[12].pixels);
}

#[test]
fn export_does_not_overwrite_unrelated_file() {
    let directory = tempfile::tempdir().unwrap();
    let path = write_file(directory.path(), "index.html", "<p>unrelated</p>");
    assert_mentions(&run_for_error(directory.path(), "run --replay index.html"), &["index.html exists"]);
    assert_mentions(&run_for_error(directory.path(), "run --gif index.html"), &["must end in .gif"]);
    assert_eq!(std::fs::read_to_string(path).unwrap(), "<p>unrelated</p>");
}

#[test]
fn image_export_does_not_overwrite_another_programs_image() {
    let directory = tempfile::tempdir().unwrap();
    image::RgbImage::new(4, 4).save(directory.path().join("photo.png")).unwrap();
    let mut encoder = gif::Encoder::new(Vec::new(), 1, 1, &[0; 6]).unwrap();
    encoder.write_frame(&gif::Frame::from_indexed_pixels(1, 1, [0], None)).unwrap();
    write_file(directory.path(), "cat.gif", encoder.into_inner().unwrap());

    for (option, file_name) in [("--picture", "photo.png"), ("--gif", "cat.gif")] {
        let original_bytes = std::fs::read(directory.path().join(file_name)).unwrap();
        let error = run_for_error(directory.path(), &format!("run corner --ticks 5 {option} {file_name}"));
        assert_mentions(&error, &[&format!("{file_name} exists")]);
        assert_eq!(std::fs::read(directory.path().join(file_name)).unwrap(), original_bytes);
    }
}

#[test]
fn export_overwrites_previous_export() {
    let directory = tempfile::tempdir().unwrap();
    for _ in 0..2 {
        run_for_stdout(directory.path(), "run corner --ticks 5 --replay match.html --picture match.png");
        run_for_stdout(directory.path(), "run corner --ticks 5 --gif match.gif");
    }
}

#[test]
fn export_does_not_overwrite_input_map() {
    let directory = tempfile::tempdir().unwrap();
    run_for_stdout(directory.path(), "run corner --ticks 5 --picture map.png");
    assert_mentions(&run_for_error(directory.path(), "run map.png --picture map.png"), &["map.png"]);
}

#[test]
fn replay_in_missing_directory_is_an_error() {
    let directory = tempfile::tempdir().unwrap();
    assert_mentions(&run_for_error(directory.path(), "run --replay missing/match.html"), &["cannot save"]);
}

#[test]
fn replay_with_too_many_bots_is_an_error() {
    let directory = tempfile::tempdir().unwrap();
    let error = run_for_error(directory.path(), "run --spawn 1v10000 --replay match.html");
    assert_mentions(&error, &["at most 10000 bots"]);
}

/// Opens the page `file_name` in Chromium, runs `function_body` as an async function once a replay has loaded,
/// and returns the function's result. The function can call `find(selector)` and `sleep(milliseconds)`.
fn evaluate_in_chromium(directory: &Path, file_name: &str, function_body: &str) -> Value {
    let script = format!(
        "<script>
        const find = (selector) => document.querySelector(selector);
        const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
        (async () => {{ while (!find('canvas')) await sleep(20); {function_body} }})().catch(String)
            .then((result) => {{ document.title = 'RESULT' + encodeURIComponent(JSON.stringify(result)); }});
        </script>"
    );
    let html = std::fs::read_to_string(directory.join(file_name)).unwrap();
    let instrumented_path = write_file(directory, "instrumented.html", html + script.as_str());

    let dom = dump_dom(&instrumented_path, &directory.join("profile"));
    let (_, title_and_body) = dom.split_once("<title>RESULT").expect("the script sets the title");
    let (encoded_result, _) = title_and_body.split_once("</title>").unwrap();
    serde_json::from_slice(&percent_decode(encoded_result)).unwrap()
}

/// Loads the page at `path` in headless Chromium, and returns the HTML after the page's scripts have run.
fn dump_dom(path: &str, profile_directory: &Path) -> String {
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync --virtual-time-budget=60000 --dump-dom";
    let mut command = Command::new(std::env::var("CHROMIUM").unwrap_or("chromium".into()));
    command.args(flags.split_whitespace());
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout == b"0\n");
    if is_root {
        command.arg("--no-sandbox");
    }
    command.args([format!("--user-data-dir={}", profile_directory.display()), format!("file://{path}")]);
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}

fn percent_decode(text: &str) -> Vec<u8> {
    let mut segments = text.split('%');
    let mut bytes = segments.next().unwrap().as_bytes().to_vec();
    for segment in segments {
        let (hex_digits, literal) = segment.split_at(2);
        bytes.push(u8::from_str_radix(hex_digits, 16).unwrap());
        bytes.extend(literal.as_bytes());
    }
    bytes
}

/// Writes `match.html`, a replay of `ROOM` whose attacker has HTML in its name, label and explanation.
fn export_markup_replay(directory: &Path) {
    write_file(directory, "room.txt", ROOM);
    write_file(directory, "<img src=y>.rhai", MARKUP_SCRIPT);
    run_for_stdout(
        directory,
        "run room.txt --attackers '<img src=y>.rhai' --defenders null --replay match.html",
    );
}

#[test]
#[ignore = "needs Chromium"]
fn replay_player_seeks_and_steps_back() {
    let directory = tempfile::tempdir().unwrap();
    export_markup_replay(directory.path());
    let function_body = "
        const slider = find('input'), canvas = find('canvas'), states = [];
        const recordState = () => {
            const row = canvas.getContext('2d').getImageData(0, canvas.height / 4, canvas.width, 1).data;
            const isAttackerPixel = (x) => row[4 * x] === 0xff && row[4 * x + 1] === 0xc8;
            const attackerPixels = [...Array(canvas.width).keys()].filter(isAttackerPixel);
            const column = Math.floor((attackerPixels[0] + attackerPixels.at(-1)) / 2 / canvas.width * 5);
            const explanations = [...document.querySelectorAll('.notes p')].map((element) => element.textContent);
            states.push([find('output').textContent, column, ...explanations]);
        };
        const seekTo = (tick) => { slider.value = tick; slider.dispatchEvent(new Event('input')); };
        seekTo(12);
        recordState();
        find('[title=\"Step back\"]').click();
        recordState();
        seekTo(999);
        recordState();
        return states;";
    let expected = json!([
        ["tick 12", 2, "</script><img src=x> at 30", "It always stands still."],
        ["tick 11", 2, "</script><img src=x> at 28", "It always stands still."],
        ["tick 19", 3, "Every defender was caught, the last on tick 19.", "It was caught on tick 19."],
    ]);
    assert_eq!(evaluate_in_chromium(directory.path(), "match.html", function_body), expected);
}

#[test]
#[ignore = "needs Chromium"]
fn replay_player_escapes_markup() {
    let directory = tempfile::tempdir().unwrap();
    export_markup_replay(directory.path());
    let function_body = "
        const slider = find('input');
        slider.value = 12;
        slider.dispatchEvent(new Event('input'));
        return [find('.notes small').textContent, document.querySelectorAll('img, i').length];";
    let result = evaluate_in_chromium(directory.path(), "match.html", function_body);
    assert_eq!(result, json!([" <img src=y>.rhai", 0]));
}

#[test]
#[ignore = "needs Chromium"]
fn tournament_pages_load_replays_and_escape_markup() {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "<img src=y>.rhai", MARKUP_SCRIPT);
    let arguments = "tournament maze --attackers chaser --defenders '<img src=y>.rhai' --seeds 4 --out .";
    run_chaselab(directory.path(), arguments).success();
    for (file_name, replay_count) in [("report.html", 1), ("entrants/defender--img-src-y-.html", 3)] {
        let function_body = format!(
            "while (document.querySelectorAll('canvas').length < {replay_count}) await sleep(20);
            const hasExplanationText = document.body.textContent.includes('</scr' + 'ipt><img src=x> at');
            return [document.querySelectorAll('img, i').length, hasExplanationText];"
        );
        assert_eq!(evaluate_in_chromium(directory.path(), file_name, &function_body), json!([0, true]));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn clicking_mistake_marker_seeks_to_its_tick() {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "fork.txt", ".....###\n.###.###\n.###.###\n.A.D....");
    run_for_stdout(
        directory.path(),
        "run fork.txt --attackers chaser --defenders single-mem-random --solve --replay match.html",
    );
    let function_body = "
        find('.track button').click();
        return [find('output').textContent, find('.mistakes button').textContent];";
    let result = evaluate_in_chromium(directory.path(), "match.html", function_body);
    assert_eq!(result[0], "tick 6");
    assert_mentions(result[1].as_str().unwrap(), &["tick 6: right loses in", "up escapes for ever"]);
}
