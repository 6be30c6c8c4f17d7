//! Importing PNG and PGM images.

use std::io::Cursor;

use chaselab::{formats::ImportOptions, prelude::RngExt};
use image::{ImageFormat, Rgba, RgbaImage};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{
    helpers::{open_in_directory, open_level, open_with_walls, render_walls},
    samples::{EXPECTED_WALLS, WALL_GIDS},
};
use crate::common::assert_mentions;

const NEAR_BLACK: Rgba<u8> = Rgba([9, 9, 9, 255]);
const WHITE: Rgba<u8> = Rgba([255; 4]);
const RED: Rgba<u8> = Rgba([255, 0, 0, 255]);
const BLUE: Rgba<u8> = Rgba([0, 0, 255, 255]);
const TRANSPARENT: Rgba<u8> = Rgba([0; 4]);

/// Encodes a PNG of [`EXPECTED_WALLS`] repeated 2×2 times, with cells of `block_size` pixels.
/// `get_floor_colour` receives the coordinates of each floor pixel.
fn encode_png(
    block_size: u32,
    wall_colour: Rgba<u8>,
    get_floor_colour: impl Fn(u32, u32) -> Rgba<u8>,
) -> Vec<u8> {
    let image = RgbaImage::from_fn(8 * block_size, 6 * block_size, |x, y| {
        let column = x / block_size % 4;
        let row = y / block_size % 3;
        let is_wall = WALL_GIDS[(row * 4 + column) as usize] != 0;
        if is_wall { wall_colour } else { get_floor_colour(x, y) }
    });
    let mut bytes = Vec::new();
    image.write_to(&mut Cursor::new(&mut bytes), ImageFormat::Png).unwrap();
    bytes
}

/// Encodes [`EXPECTED_WALLS`] as a ROS map: 0 is occupied and 254 is free. The bottom left wall is 205,
/// which means unknown.
fn encode_ros_map() -> Vec<u8> {
    let grey_levels = [0, 0, 0, 0, 0, 254, 254, 0, 205, 254, 254, 254];
    [b"P5\n# a robot's map\n4 3\n255\n".as_slice(), &grey_levels].concat()
}

#[test]
fn png_cells_are_pixels_or_square_blocks() {
    let expected_walls: String =
        EXPECTED_WALLS.repeat(2).lines().map(|row| format!("{row}{row}\n")).collect();
    let is_grid_line = |x: u32, y: u32| x % 20 < 2 || y % 20 == 19;
    for (description, png) in [
        ("one pixel per cell", encode_png(1, NEAR_BLACK, |_, _| WHITE)),
        ("transparent floor", encode_png(7, NEAR_BLACK, |_, _| TRANSPARENT)),
        ("blue walls", encode_png(3, BLUE, |_, _| WHITE)),
        ("partly red floor", encode_png(5, NEAR_BLACK, |x, _| if x < 10 { RED } else { WHITE })),
        (
            "grid lines",
            encode_png(20, NEAR_BLACK, |x, y| if is_grid_line(x, y) { NEAR_BLACK } else { WHITE }),
        ),
    ] {
        assert_eq!(render_walls(open_level(png)), expected_walls, "{description}");
    }
}

#[test]
fn dark_pgm_pixels_are_walls() {
    assert_eq!(render_walls(open_level(encode_ros_map())), "####\n#..#\n....\n");
    assert_eq!(render_walls(open_level("P2 2 1 15\n0 15\n")), "#.\n");
}

#[test]
fn walls_option_selects_grey_levels() {
    assert_eq!(render_walls(open_with_walls(encode_ros_map(), "0,205")), EXPECTED_WALLS);
}

#[test]
fn image_without_dark_pixels_is_ambiguous() {
    assert_mentions(&open_level("P2 2 1 255\n200 255\n").unwrap_err(), &["--walls", "`200`"]);
}

#[test]
fn truncated_png_is_an_error() {
    let png = encode_png(7, NEAR_BLACK, |_, _| TRANSPARENT);
    assert_mentions(&open_level(&png[..90]).unwrap_err(), &["cannot decode the image"]);
}

#[test]
fn image_reader_does_not_panic_on_mutated_bytes() {
    const ROUND_COUNT: usize = 3000;
    let directory = tempfile::tempdir().unwrap();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let corpus = [
        encode_png(2, NEAR_BLACK, |_, _| WHITE),
        b"P2 3 2 15\n0 15 15\n9 0 15\n".into(),
        b"P5\n2 2\n255\n\0\xff\xcd\xfe".into(),
    ];

    let mut accepted_count = 0;
    for round in 0..ROUND_COUNT {
        let mut bytes = corpus[round % corpus.len()].clone();
        let offset = rng.random_range(0..bytes.len());
        bytes[offset] = match round / corpus.len() % 3 {
            0 => rng.random(),
            1 => rng.random_range(b'0'..=b'9'),
            _ => b' ',
        };
        if open_in_directory(directory.path(), bytes, &ImportOptions::default()).is_ok() {
            accepted_count += 1;
        }
    }
    assert!(
        0 < accepted_count && accepted_count < ROUND_COUNT,
        "{accepted_count} of {ROUND_COUNT} were accepted"
    );
}
