//! Encodes a match as an animated GIF. Each frame stores only the pixels that differ from the previous frame.

use std::{
    collections::VecDeque,
    io::{self, Write},
    ops::RangeInclusive,
};

use bevy::prelude::World;
use fnv::FnvHashMap;
use strum::VariantArray;

use super::{
    background::Background,
    font::{GLYPH_HEIGHT, measure_line, wrap_text},
    frame::{Frame, Removal},
    headline::ResultHeadline,
    palette::{self, BACKGROUND, FLOOR, GOAL_COLOURS, Rgb, TEXT, WALL, lerp_rgb},
    raster::{LIGHT_FLOOR, RasterImage, WALL_EDGE},
    signature::SIGNATURE,
};
use crate::{
    map::{CELL, Goal, Team},
    sim::{Colour, GoalsLeft, MatchStatus, Metrics, Simulation, TICKS_PER_SECOND, Terrain, format_game_time},
};

const TICKS_PER_FRAME: u64 = 2;

/// How long the last frame is shown, in centiseconds.
const FINAL_FRAME_DELAY: u16 = 150;

/// The number of ticks for which a ring marks a capture or an escape. The last frame shows the rings again.
const RING_LIFETIME_TICKS: u64 = 12;

/// Only the latest removals have a ring, as more would obscure the map.
const MAX_RING_COUNT: usize = 100;

/// The space around the text of the last frame's banner, in pixels.
const BANNER_PADDING: i32 = 4;

/// The palette index of a pixel that keeps its colour from the previous frame.
const TRANSPARENT_INDEX: u8 = u8::MAX;
const PALETTE_SIZE: usize = 256;
const BYTES_PER_PIXEL: usize = 4;

/// Writes the ticks of a match to an animated GIF.
pub struct GifEncoder<W: Write> {
    encoder: gif::Encoder<W>,
    background: Background,
    width: usize,
    height: usize,
    /// The RGBA pixels of the previous frame. Empty before the first frame.
    previous_pixels: Vec<u8>,
    quantizer: ColourQuantizer,
    tick_count: u64,
    /// The latest captures and escapes, each with the value of `tick_count` on its tick.
    removals: VecDeque<(u64, Removal)>,
    /// The number of defenders that the match had removed on the last recorded tick.
    removed_count: usize,
}

impl<W: Write> GifEncoder<W> {
    /// The maximum number of ticks in a GIF: five minutes of game time.
    pub const MAX_TICKS: u64 = 9000;

    /// Writes the header to `writer`, followed by the current state of `world` as the first frame.
    pub fn new(world: &World, writer: W) -> io::Result<Self> {
        let background = Background::from_world(world);
        let (width, height) = background.image.size();
        let quantizer = ColourQuantizer::new();
        let mut colour_table = quantizer.palette.concat();
        colour_table.resize(3 * PALETTE_SIZE, 0);
        let mut encoder = gif::Encoder::new(writer, width as u16, height as u16, &colour_table)
            .map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        encoder
            .write_raw_extension(gif::Extension::Comment.into(), &[SIGNATURE.as_bytes()])
            .map_err(io::Error::other)?;

        let mut gif_encoder = Self {
            encoder,
            background,
            width,
            height,
            previous_pixels: Vec::new(),
            quantizer,
            tick_count: 0,
            removals: VecDeque::new(),
            removed_count: count_removed_defenders(world),
        };
        gif_encoder.write_running_frame(world)?;
        Ok(gif_encoder)
    }

    /// Whether [`Self::MAX_TICKS`] ticks have been recorded, after which [`Self::record_tick`] does nothing.
    pub fn is_full(&self) -> bool {
        self.tick_count == Self::MAX_TICKS
    }

    /// Records the tick that `world` has just played.
    pub fn record_tick(&mut self, world: &World) -> io::Result<()> {
        if self.is_full() {
            return Ok(());
        }
        self.tick_count += 1;
        self.record_removals(world);
        if self.is_full() {
            self.write_final_frame(world)?;
        } else if self.tick_count.is_multiple_of(TICKS_PER_FRAME) {
            self.write_running_frame(world)?;
        }
        Ok(())
    }

    /// Writes the current state of `world` as the last frame, unless the GIF is full, and returns the writer.
    /// That frame marks the captures and escapes, and states the result if the match has ended.
    pub fn finish(mut self, world: &World) -> io::Result<W> {
        if !self.is_full() {
            self.write_final_frame(world)?;
        }
        self.encoder.into_inner().map_err(io::Error::other)
    }

    /// Returns the current frame's duration in centiseconds. The duration is the difference of two rounded
    /// timestamps, so rounding errors do not accumulate.
    fn compute_frame_delay(&self) -> u16 {
        let to_centiseconds = |tick: u64| 100 * tick / u64::from(TICKS_PER_SECOND);
        (to_centiseconds(self.tick_count + TICKS_PER_FRAME) - to_centiseconds(self.tick_count)) as u16
    }

    fn record_removals(&mut self, world: &World) {
        // Building a roster takes time proportional to the number of bots, so most ticks skip it.
        let removed_count = count_removed_defenders(world);
        if removed_count == self.removed_count {
            return;
        }
        self.removed_count = removed_count;
        for removal in Removal::list_from_roster(&world.roster()) {
            if self.removals.len() == MAX_RING_COUNT {
                self.removals.pop_front();
            }
            self.removals.push_back((self.tick_count, removal));
        }
    }

    fn write_running_frame(&mut self, world: &World) -> io::Result<()> {
        let image = self.render_image(world, &Frame::from_world(world), RING_LIFETIME_TICKS);
        self.write_image(&image, self.compute_frame_delay())
    }

    fn write_final_frame(&mut self, world: &World) -> io::Result<()> {
        let frame = Frame::from_world(world);
        let mut image = self.render_image(world, &frame, u64::MAX);
        if let Some(headline) = self.build_headline(world, &frame) {
            // The banner goes in the half of the image that does not have the last removal.
            let map_height = world.resource::<Terrain>().size().height() * CELL;
            let is_at_top =
                self.removals.back().is_none_or(|(_, last)| 2 * last.bot.position.y >= map_height);
            draw_banner(&mut image, &headline, is_at_top);
        }
        self.write_image(&image, FINAL_FRAME_DELAY)
    }

    /// Returns `None` if the match is unfinished and the GIF has every tick that was recorded.
    fn build_headline(&self, world: &World, frame: &Frame) -> Option<ResultHeadline> {
        let tick = world.resource::<MatchStatus>().tick;
        let time = format_game_time(tick);
        let Some(outcome) = world.outcome() else {
            let text = format!("Still playing after {time}");
            return self.is_full().then_some(ResultHeadline { text, colour: TEXT });
        };
        let survivor_count = frame.roster().team(Team::Defender).len();
        let has_goals = !world.resource::<GoalsLeft>().at_start().is_empty();
        ResultHeadline::new(outcome, tick, survivor_count, world.resource(), has_goals).or_else(|| {
            let text = format!("An error stopped the match after {time}");
            Some(ResultHeadline { text, colour: palette::to_rgb(Colour::Red) })
        })
    }

    /// Draws `frame`, with a ring at each removal of the last `ring_lifetime` ticks.
    fn render_image(&mut self, world: &World, frame: &Frame, ring_lifetime: u64) -> RasterImage {
        self.background.update_image(world);
        let mut image = self.background.image.clone();
        let recent_removals = self.removals.iter().filter(|(tick, _)| self.tick_count - tick < ring_lifetime);
        image.draw_frame(frame, world.resource::<Terrain>(), recent_removals.map(|&(_, removal)| removal));
        image
    }

    /// Appends `image` as a frame that is shown for `delay` centiseconds.
    fn write_image(&mut self, image: &RasterImage, delay: u16) -> io::Result<()> {
        if image.size() != (self.width, self.height) {
            return Err(io::Error::other("the map was resized during the match; restart the round first"));
        }

        self.previous_pixels.resize(image.rgba().len(), 0);
        let changed_rows = self.find_changed_rows(image.rgba());
        let frame = gif::Frame {
            top: *changed_rows.start() as u16,
            width: self.width as u16,
            height: (changed_rows.end() + 1 - changed_rows.start()) as u16,
            delay,
            transparent: Some(TRANSPARENT_INDEX),
            dispose: gif::DisposalMethod::Keep,
            buffer: self.encode_rows(image.rgba(), changed_rows).into(),
            ..Default::default()
        };
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    /// Returns the range from the first to the last row in which `pixels` differs from the previous frame. If
    /// nothing differs, returns row 0, because a GIF frame cannot be empty.
    fn find_changed_rows(&self, pixels: &[u8]) -> RangeInclusive<usize> {
        let stride = BYTES_PER_PIXEL * self.width;
        let row_pairs = || pixels.chunks_exact(stride).zip(self.previous_pixels.chunks_exact(stride));
        let first_row = row_pairs().position(|(row, previous_row)| row != previous_row).unwrap_or(0);
        let last_row = row_pairs().rposition(|(row, previous_row)| row != previous_row).unwrap_or(0);
        first_row..=last_row
    }

    /// Converts `rows` of `pixels` to palette indices, and copies those rows to `previous_pixels`.
    fn encode_rows(&mut self, pixels: &[u8], rows: RangeInclusive<usize>) -> Vec<u8> {
        let stride = BYTES_PER_PIXEL * self.width;
        let byte_range = stride * rows.start()..stride * (rows.end() + 1);
        let (pixels, _) = pixels[byte_range.clone()].as_chunks::<BYTES_PER_PIXEL>();
        let (previous_pixels, _) = self.previous_pixels[byte_range].as_chunks_mut::<BYTES_PER_PIXEL>();

        let mut indices = vec![TRANSPARENT_INDEX; pixels.len()];
        for ((pixel, previous_pixel), index) in pixels.iter().zip(previous_pixels).zip(&mut indices) {
            if pixel != previous_pixel {
                *previous_pixel = *pixel;
                let [red, green, blue, _] = *pixel;
                *index = self.quantizer.find_nearest_index([red, green, blue]);
            }
        }
        indices
    }
}

fn count_removed_defenders(world: &World) -> usize {
    let metrics = world.resource::<Metrics>();
    metrics.caught + metrics.escaped
}

/// Draws `headline` on a dark rectangle, centred at the top or the bottom edge of `image`.
fn draw_banner(image: &mut RasterImage, headline: &ResultHeadline, is_at_top: bool) {
    let (image_width, image_height) = (image.size().0 as i32, image.size().1 as i32);
    let lines = wrap_text(&headline.text, image_width - 2 * BANNER_PADDING);
    let width = lines.iter().map(|line| measure_line(line)).max().unwrap_or(0) + 6 * BANNER_PADDING;
    let height = lines.len() as i32 * GLYPH_HEIGHT + 2 * BANNER_PADDING;
    let top = if is_at_top { 0 } else { (image_height - height).max(0) };

    image.fill_rectangle((image_width - width) / 2, top, width, height, BACKGROUND);
    for (line_index, line) in (0..).zip(&lines) {
        let line_top = top + BANNER_PADDING + line_index * GLYPH_HEIGHT;
        image.draw_text(line, (image_width - measure_line(line)) / 2, line_top, headline.colour);
    }
}

/// Maps colours to the nearest entries of a fixed palette.
struct ColourQuantizer {
    palette: Vec<Rgb>,
    index_cache: FnvHashMap<Rgb, u8>,
}

impl ColourQuantizer {
    /// Builds a palette of every colour that is drawn, with a gradient from the floor's colour to each, for
    /// antialiased edges and translucent cones.
    fn new() -> Self {
        const WALL_STEP_COUNT: u8 = 4;
        const GRADIENT_STEP_COUNT: u8 = 17;

        let mut palette = vec![FLOOR, LIGHT_FLOOR, WALL, WALL_EDGE];
        for step in 1..WALL_STEP_COUNT {
            palette.push(lerp_rgb(FLOOR, WALL, f32::from(step) / f32::from(WALL_STEP_COUNT)));
        }
        let bot_colours = Colour::VARIANTS.iter().copied().map(palette::to_rgb);
        for colour in bot_colours.chain([GOAL_COLOURS[Goal::Loot as usize], BACKGROUND]) {
            for step in 1..=GRADIENT_STEP_COUNT {
                palette.push(lerp_rgb(FLOOR, colour, f32::from(step) / f32::from(GRADIENT_STEP_COUNT)));
            }
        }
        Self { palette, index_cache: FnvHashMap::default() }
    }

    fn find_nearest_index(&mut self, colour: Rgb) -> u8 {
        *self.index_cache.entry(colour).or_insert_with(|| {
            let entries = (0..=u8::MAX).zip(&self.palette);
            let nearest_entry = entries.min_by_key(|&(_, &entry)| compute_squared_distance(entry, colour));
            nearest_entry.map_or(0, |(index, _)| index)
        })
    }
}

fn compute_squared_distance(first: Rgb, second: Rgb) -> u32 {
    (0..3).map(|channel| u32::from(first[channel].abs_diff(second[channel])).pow(2)).sum()
}
