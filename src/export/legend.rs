//! The legend of a cell overlay, which an exported picture has below the map.

use super::{
    font::{GLYPH_HEIGHT, GLYPH_WIDTH, measure_line, wrap_text},
    palette::{FLOOR, Rgb, TEXT, Tint, WALL, lerp_rgb, sample_ramp},
    raster::RasterImage,
};
use crate::map::Grid;

/// The width, in pixels, that fits the longest scale. A narrower picture is padded.
const MIN_WIDTH: i32 = 520;
const MARGIN: i32 = 12;
const GRADIENT_WIDTH: i32 = 200;
const SWATCH_HEIGHT: i32 = 14;

/// A cell overlay, for export as a picture.
#[derive(Clone, Debug)]
pub(crate) struct OverlayLayer {
    pub(crate) tints: Grid<Tint>,
    pub(crate) title: String,
    pub(crate) ramp: [Tint; 5],
    pub(crate) scale: LegendScale,
}

/// The labels of a colour ramp.
#[derive(Clone, Debug)]
pub(crate) enum LegendScale {
    /// The labels of the two ends of the ramp.
    Continuous { min_label: String, max_label: String },
    /// For each category, the position of its stop in the ramp, and its label.
    Categorical(&'static [(usize, &'static str)]),
}

impl OverlayLayer {
    /// Returns `map_image` with the title and the colour scale below it.
    pub(crate) fn append_legend(&self, map_image: &RasterImage) -> RasterImage {
        let (map_width, map_height) = map_image.size();
        let width = (map_width as i32).max(MIN_WIDTH);
        let title_lines = wrap_text(&self.title, width - 2 * MARGIN);
        let title_top = map_height as i32 + MARGIN;
        let scale_top = title_top + title_lines.len() as i32 * GLYPH_HEIGHT + MARGIN / 2;

        let mut image = map_image.pad_to_size(width, scale_top + GLYPH_HEIGHT + MARGIN);
        for (line_index, line) in (0..).zip(&title_lines) {
            image.draw_text(line, MARGIN, title_top + line_index * GLYPH_HEIGHT, TEXT);
        }
        self.draw_scale(&mut ScaleRow { image: &mut image, left: MARGIN, top: scale_top });
        image
    }

    fn draw_scale(&self, row: &mut ScaleRow) {
        match &self.scale {
            LegendScale::Continuous { min_label, max_label } => {
                row.add_label(min_label);
                for x in 0..GRADIENT_WIDTH {
                    row.add_swatch(sample_ramp(self.ramp, x as f32 / (GRADIENT_WIDTH - 1) as f32), 1);
                }
                row.left += GLYPH_WIDTH;
                row.add_label(max_label);
            }
            LegendScale::Categorical(categories) => {
                for &(stop_index, label) in *categories {
                    row.add_swatch(self.ramp[stop_index], 2 * GLYPH_WIDTH);
                    row.left += GLYPH_WIDTH / 2;
                    row.add_label(label);
                }
            }
        }
    }
}

/// Lays out labels and colour swatches from left to right.
struct ScaleRow<'a> {
    image: &'a mut RasterImage,
    /// The top left corner of the next item, in pixels.
    left: i32,
    top: i32,
}

impl ScaleRow<'_> {
    fn add_label(&mut self, label: &str) {
        self.image.draw_text(label, self.left, self.top, TEXT);
        self.left += measure_line(label) + GLYPH_WIDTH;
    }

    /// Draws `tint` blended over the floor's colour, as it appears on the map, with a line above and below.
    fn add_swatch(&mut self, (colour, alpha): Tint, width: i32) {
        let blended_colour: Rgb = lerp_rgb(FLOOR, colour, f32::from(alpha) / 255.0);
        let top = self.top + (GLYPH_HEIGHT - SWATCH_HEIGHT) / 2;
        self.image.fill_rectangle(self.left, top - 1, width, SWATCH_HEIGHT + 2, WALL);
        self.image.fill_rectangle(self.left, top, width, SWATCH_HEIGHT, blended_colour);
        self.left += width;
    }
}
