//! PNG and PNM images. A cell is one pixel or a square block of pixels, and a dark cell is a wall.

use std::io::Cursor;

use image::{ImageError, ImageFormat, ImageReader, Pixel, Rgba, RgbaImage};

use super::{
    import::{ImportOptions, ImportReport},
    imported_map::ImportedMap,
    layered_level::{Layer, LayeredLevel, WallSelection, WallSelector},
};
use crate::map::Size;

/// A pixel is dark if its grey level is below this value.
const DARK_THRESHOLD: u8 = 128;

/// The minimum percentage of near-black pixels at which saturated colours count as light.
const MIN_NEAR_BLACK_PERCENT: usize = 2;

/// The minimum side, in pixels, of a block that may have grid lines or antialiased edges.
const MIN_BORDERED_BLOCK_SIZE: usize = 8;

/// The minimum number of bordered blocks along each axis of an image.
const MIN_BORDERED_BLOCK_COUNT: usize = 4;

/// The minimum percentage of bordered blocks that must be dark.
const MIN_DARK_BLOCK_PERCENT: usize = 20;

/// Whether `bytes` is an image in any format, supported or not.
///
/// Some magic numbers are so short that a text map's title could match, so this also requires a
/// zero byte in the header or, for PNM, whitespace after the magic number.
pub(crate) fn is_image(bytes: &[u8]) -> bool {
    match image::guess_format(bytes) {
        Ok(ImageFormat::Pnm) => bytes.get(2).is_some_and(u8::is_ascii_whitespace),
        Ok(_) => bytes.iter().take(64).any(|&byte| byte == 0),
        Err(_) => false,
    }
}

/// Reads an image as a map whose cell values are grey levels.
pub(crate) fn read_image(
    bytes: &[u8],
    options: &ImportOptions,
) -> Result<(ImportedMap, ImportReport), String> {
    let (image_size, rgba_image) = decode_image(bytes)?;
    let image = GreyImage::from_rgba(&rgba_image);

    let exact_block_size = image.find_exact_block_size();
    let block_size = image.find_bordered_block_size(exact_block_size + 1).unwrap_or(exact_block_size);
    let map_size = Size::new(image.width / block_size, image.height / block_size)?;

    let to_centre_pixel = |coordinate: i32| coordinate as usize * block_size + block_size / 2;
    let grey_levels = map_size
        .cells()
        .map(|cell| image.compute_grey_level(to_centre_pixel(cell.x), to_centre_pixel(cell.y)));
    let layer = Layer::new_unnamed(grey_levels.map(i32::from).collect());
    let default_walls = infer_walls(&layer);

    let format_name = if block_size > 1 {
        format!("picture of {image_size} in blocks of {block_size}")
    } else {
        "picture".to_owned()
    };
    let level = LayeredLevel::new(format_name, map_size, vec![layer], default_walls);
    level.into_map(options).map_err(|error| error.message)
}

/// Returns the size in pixels and the pixels. Validates the declared size before decoding.
fn decode_image(bytes: &[u8]) -> Result<(Size, RgbaImage), String> {
    let format = image::guess_format(bytes).map_err(|error| error.to_string())?;
    if !matches!(format, ImageFormat::Png | ImageFormat::Pnm) {
        let format_name = format!("{format:?}").to_uppercase();
        return Err(format!("unsupported image format {format_name}; convert the file to PNG"));
    }
    let create_reader = || ImageReader::with_format(Cursor::new(bytes), format);
    let format_error = |error: ImageError| format!("cannot decode the image: {error}");

    let (width, height) = create_reader().into_dimensions().map_err(format_error)?;
    let size = Size::new(width as usize, height as usize)?;
    Ok((size, create_reader().decode().map_err(format_error)?.into_rgba8()))
}

/// Selects the dark grey levels. A map that is a single light grey has no walls.
fn infer_walls(layer: &Layer) -> Result<WallSelection, String> {
    let histogram = layer.count_values();
    let dark_bins = histogram.iter().filter(|bin| bin.value < i32::from(DARK_THRESHOLD));
    let selectors: Vec<_> = dark_bins.map(|bin| WallSelector::from_value(0, bin.value)).collect();

    if selectors.is_empty() && histogram.len() > 1 {
        Err(format!("cannot infer the walls: no cell has a grey level below {DARK_THRESHOLD}"))
    } else if selectors.len() == histogram.len() {
        Err(format!("cannot infer the floor: every cell has a grey level below {DARK_THRESHOLD}"))
    } else {
        Ok(WallSelection { selectors, description: Some("dark pixels") })
    }
}

/// An 8-bit greyscale image.
struct GreyImage {
    width: usize,
    height: usize,
    /// In row-major order.
    grey_levels: Vec<u8>,
}

impl GreyImage {
    /// Converts `image` to greyscale over a white background.
    ///
    /// If [`MIN_NEAR_BLACK_PERCENT`] of the pixels are dark in every channel, the grey level is the
    /// maximum channel, so that a red solution line through a black maze is floor. Otherwise the grey
    /// level is the luma, so that blue walls are dark.
    fn from_rgba(image: &RgbaImage) -> Self {
        let mut grey_levels = convert_to_grey(image, |&Rgba([red, green, blue, _])| red.max(green).max(blue));
        let near_black_count = grey_levels.iter().filter(|&&level| level < DARK_THRESHOLD).count();
        if 100 * near_black_count < MIN_NEAR_BLACK_PERCENT * grey_levels.len() {
            grey_levels = convert_to_grey(image, |pixel| pixel.to_luma()[0]);
        }
        Self { width: image.width() as usize, height: image.height() as usize, grey_levels }
    }

    fn compute_grey_level(&self, x: usize, y: usize) -> u8 {
        self.grey_levels[y * self.width + x]
    }

    fn is_dark(&self, x: usize, y: usize) -> bool {
        self.compute_grey_level(x, y) < DARK_THRESHOLD
    }

    /// Returns the greatest common divisor of the image's dimensions and the coordinates of every
    /// edge between dark and light pixels. Returns 1 if there is no edge.
    fn find_exact_block_size(&self) -> usize {
        let mut block_size = compute_gcd(self.width, self.height);
        let mut has_edge = false;
        for y in 0..self.height {
            for x in 0..self.width {
                if x > 0 && self.is_dark(x, y) != self.is_dark(x - 1, y) {
                    block_size = compute_gcd(block_size, x);
                    has_edge = true;
                }
                if y > 0 && self.is_dark(x, y) != self.is_dark(x, y - 1) {
                    block_size = compute_gcd(block_size, y);
                    has_edge = true;
                }
                if block_size == 1 {
                    return 1;
                }
            }
        }
        if has_edge { block_size } else { 1 }
    }

    /// Returns the largest block size, from `min_size` up, at which each block is uniform except for
    /// its border. This finds the cells of an image with grid lines or antialiased edges.
    fn find_bordered_block_size(&self, min_size: usize) -> Option<usize> {
        let min_size = min_size.max(MIN_BORDERED_BLOCK_SIZE);
        let max_size = self.width.min(self.height) / MIN_BORDERED_BLOCK_COUNT;
        (min_size..=max_size).rev().find(|&block_size| {
            self.width.is_multiple_of(block_size)
                && self.height.is_multiple_of(block_size)
                && self.has_uniform_block_interiors(block_size)
                && self.has_enough_dark_blocks(block_size)
        })
    }

    /// Whether each block is all dark or all light, ignoring a border of an eighth of `block_size`.
    fn has_uniform_block_interiors(&self, block_size: usize) -> bool {
        let border_width = block_size / 8;
        let interior = border_width..block_size - border_width;
        let is_interior = |coordinate: &usize| interior.contains(&(coordinate % block_size));
        let to_block_centre = |coordinate: usize| coordinate / block_size * block_size + block_size / 2;

        for y in (0..self.height).filter(is_interior) {
            for x in (0..self.width).filter(is_interior) {
                if self.is_dark(x, y) != self.is_dark(to_block_centre(x), to_block_centre(y)) {
                    return false;
                }
            }
        }
        true
    }

    /// Whether at least [`MIN_DARK_BLOCK_PERCENT`] of the blocks are dark at their centres.
    ///
    /// The walls of a thin-line maze lie entirely in block borders. Without this test, such a maze
    /// would be read as an empty map.
    fn has_enough_dark_blocks(&self, block_size: usize) -> bool {
        let mut dark_block_count = 0;
        for y in (block_size / 2..self.height).step_by(block_size) {
            for x in (block_size / 2..self.width).step_by(block_size) {
                if self.is_dark(x, y) {
                    dark_block_count += 1;
                }
            }
        }
        let block_count = (self.width / block_size) * (self.height / block_size);
        100 * dark_block_count >= MIN_DARK_BLOCK_PERCENT * block_count
    }
}

/// Applies `to_grey_level` to each pixel, and alpha-composites the result over white.
fn convert_to_grey(image: &RgbaImage, to_grey_level: impl Fn(&Rgba<u8>) -> u8) -> Vec<u8> {
    let convert_pixel = |pixel: &Rgba<u8>| {
        let darkness = u32::from(255 - to_grey_level(pixel));
        let alpha = u32::from(pixel[3]);
        255 - (darkness * alpha / 255) as u8
    };
    image.pixels().map(convert_pixel).collect()
}

/// Computes the greatest common divisor with Euclid's algorithm.
fn compute_gcd(dividend: usize, divisor: usize) -> usize {
    if divisor == 0 { dividend } else { compute_gcd(divisor, dividend % divisor) }
}
