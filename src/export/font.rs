//! The bitmap font of exported images: X11's public-domain `10x20`, which covers Latin-1.

use std::sync::LazyLock;

use image::{GrayImage, ImageFormat};

/// The dimensions of every glyph, in pixels.
pub(super) const GLYPH_WIDTH: i32 = 10;
pub(super) const GLYPH_HEIGHT: i32 = 20;

const ATLAS_COLUMN_COUNT: u32 = 16;

/// The glyphs of U+0020 to U+00FF, in row-major order.
static ATLAS: LazyLock<GrayImage> = LazyLock::new(|| {
    let bytes = include_bytes!("../../assets/art/font-10x20.png");
    image::load_from_memory_with_format(bytes, ImageFormat::Png)
        .expect("the atlas is a valid PNG")
        .into_luma8()
});

/// Lists the pixels that `line` covers, relative to its top left corner. A character without a glyph is
/// drawn as `?`.
pub(super) fn rasterize_line(line: &str) -> Vec<(i32, i32)> {
    let mut pixels = Vec::new();
    for (column, character) in (0..).zip(line.chars()) {
        let has_glyph = matches!(character, ' '..='~' | '\u{a0}'..='\u{ff}');
        let glyph_index = u32::from(if has_glyph { character } else { '?' }) - u32::from(' ');
        let atlas_left = glyph_index % ATLAS_COLUMN_COUNT * GLYPH_WIDTH as u32;
        let atlas_top = glyph_index / ATLAS_COLUMN_COUNT * GLYPH_HEIGHT as u32;
        for y in 0..GLYPH_HEIGHT {
            for x in 0..GLYPH_WIDTH {
                if ATLAS.get_pixel(atlas_left + x as u32, atlas_top + y as u32).0 != [0] {
                    pixels.push((column * GLYPH_WIDTH + x, y));
                }
            }
        }
    }
    pixels
}

/// Returns the width of `line` in pixels.
pub(super) fn measure_line(line: &str) -> i32 {
    line.chars().count() as i32 * GLYPH_WIDTH
}

/// Splits `text` into lines of at most `max_width` pixels, between words where possible.
pub(super) fn wrap_text(text: &str, max_width: i32) -> Vec<String> {
    let max_length = (max_width / GLYPH_WIDTH).max(1) as usize;
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        let characters: Vec<char> = word.chars().collect();
        for chunk in characters.chunks(max_length) {
            match lines.last_mut() {
                Some(line) if line.chars().count() + 1 + chunk.len() <= max_length => {
                    line.push(' ');
                    line.extend(chunk);
                }
                _ => lines.push(chunk.iter().collect()),
            }
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_wraps_between_words_and_splits_only_overlong_words() {
        assert_eq!(wrap_text("Attackers win in 1.0 s", 130), ["Attackers win", "in 1.0 s"]);
        assert_eq!(wrap_text("Attackers win", 60), ["Attack", "ers", "win"]);
    }

    #[test]
    fn character_outside_latin_1_is_drawn_as_a_question_mark() {
        assert_eq!(rasterize_line("猫"), rasterize_line("?"));
        assert_ne!(rasterize_line("é"), rasterize_line("?"));
    }
}
