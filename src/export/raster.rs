//! A software rasterizer for the map, the goals and the bots. The shapes match those of the window's shaders.

use std::io;

use bevy::prelude::{Vec2, World};
use tiny_skia::{FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};

use super::{
    font::rasterize_line,
    frame::{Frame, GoalShape, Removal, compute_min_bot_radius, to_unit_vector},
    palette::{BACKGROUND, FLOOR, GOAL_COLOURS, Rgb, TEAM_COLOURS, TEXT, Tint, WALL, lerp_rgb, to_rgb},
    signature::SIGNATURE,
};
use crate::{
    map::{CELL, Cell, Goal, Grid, Map, Point, Team},
    sim::{Bot, Colour, GoalsLeft, Terrain},
};

/// The approximate length of a PNG image's longer side, in pixels. A cell always has at least one pixel.
const TARGET_SIZE: i32 = 1400;

/// The maximum width of a cell, in pixels.
const MAX_CELL_SIZE: i32 = 48;

/// The minimum width of a cell, in pixels, at which the checkerboard, wall edges and bots' eyes are drawn.
const MIN_DETAILED_CELL_SIZE: i32 = 6;

const CONE_OPACITY: f32 = 0.24;

/// The radius of the ring around a capture or an escape, as a multiple of a bot's radius.
const RING_RADIUS: f32 = 1.45;

/// The colour of the lighter squares of the floor's checkerboard.
pub(super) const LIGHT_FLOOR: Rgb = [0x1b, 0x22, 0x32];
pub(super) const WALL_EDGE: Rgb = [0x52, 0x66, 0x98];

/// An image of a map with its goals and bots.
#[derive(Clone)]
pub struct RasterImage {
    pixmap: Pixmap,
    layout: Layout,
}

/// The dimensions of a map's image, in pixels.
#[derive(Clone, Copy)]
struct Layout {
    cell_size: i32,
    /// The width of the border around the map.
    border_width: i32,
    /// The width of a wall's highlighted edge, or 0 if the cells are too small for detail.
    edge_width: i32,
}

impl Layout {
    fn new(map: &Map, target_size: i32) -> Self {
        let cell_size = (target_size / map.size().width().max(map.size().height())).clamp(1, MAX_CELL_SIZE);
        Self {
            cell_size,
            border_width: (cell_size / 3).max(2),
            edge_width: if cell_size < MIN_DETAILED_CELL_SIZE { 0 } else { (cell_size / 14).max(1) },
        }
    }

    fn is_detailed(self) -> bool {
        self.cell_size >= MIN_DETAILED_CELL_SIZE
    }

    fn pixel_to_cell(self, x: i32, y: i32) -> Cell {
        let to_cell_coordinate = |pixel: i32| (pixel - self.border_width).div_euclid(self.cell_size);
        Cell::new(to_cell_coordinate(x), to_cell_coordinate(y))
    }

    /// Returns the transform from local coordinates to pixels. The local origin is at `origin`, in cells; the
    /// local x axis points along `forward`; and one local unit is `scale` cells.
    fn build_transform(self, origin: Vec2, forward: Vec2, scale: f32) -> Transform {
        let translation = origin * self.cell_size as f32 + self.border_width as f32;
        let x_axis = forward * scale * self.cell_size as f32;
        Transform::from_row(x_axis.x, x_axis.y, -x_axis.y, x_axis.x, translation.x, translation.y)
    }

    fn compute_tile_colour(self, map: &Map, tints: Option<&Grid<Tint>>, x: i32, y: i32) -> Rgb {
        let cell = self.pixel_to_cell(x, y);
        if map.is_floor(cell) {
            let (tint, alpha) = tints.and_then(|tints| tints.get(cell)).copied().unwrap_or_default();
            let is_light = self.is_detailed() && (cell.x + cell.y) % 2 == 1;
            return lerp_rgb(if is_light { LIGHT_FLOOR } else { FLOOR }, tint, f32::from(alpha) / 255.0);
        }
        let edge = self.edge_width;
        let offsets = [(-edge, -edge), (edge, -edge), (-edge, edge), (edge, edge)];
        let is_edge = self.is_detailed()
            && offsets.iter().any(|(dx, dy)| map.is_floor(self.pixel_to_cell(x + dx, y + dy)));
        if is_edge { WALL_EDGE } else { WALL }
    }
}

impl RasterImage {
    /// Draws the current state of the match in `world`.
    pub fn from_world(world: &World) -> Self {
        Self::from_world_with_tints(world, None)
    }

    /// Draws the current state of the match in `world`, with `tints` blended over the floor.
    pub(crate) fn from_world_with_tints(world: &World, tints: Option<&Grid<Tint>>) -> Self {
        let mut image = Self::from_map(world.resource::<Terrain>(), TARGET_SIZE, tints);
        for goal in [Goal::Exit, Goal::Loot] {
            image.draw_goals(world.resource(), goal);
        }
        let frame = Frame::from_world(world);
        image.draw_frame(&frame, world.resource::<Terrain>(), Removal::list_from_roster(frame.roster()));
        image
    }

    /// Draws only the walls and the floor, in an image whose longer side is about `target_size` pixels.
    pub(super) fn from_map(map: &Map, target_size: i32, tints: Option<&Grid<Tint>>) -> Self {
        let layout = Layout::new(map, target_size);
        let width = map.size().width() * layout.cell_size + 2 * layout.border_width;
        let height = map.size().height() * layout.cell_size + 2 * layout.border_width;
        let mut pixmap = Pixmap::new(width as u32, height as u32).expect("width and height are positive");
        let (pixels, _) = pixmap.data_mut().as_chunks_mut();
        for (index, pixel) in (0..).zip(pixels) {
            let [red, green, blue] = layout.compute_tile_colour(map, tints, index % width, index / width);
            *pixel = [red, green, blue, u8::MAX];
        }
        Self { pixmap, layout }
    }

    /// Draws the vision cones and the bots of `frame`, including the defenders that its tick removed, and a
    /// ring at each of `removals`.
    pub(super) fn draw_frame(&mut self, frame: &Frame, map: &Map, removals: impl Iterator<Item = Removal>) {
        self.draw_cones(frame, map);

        let min_radius = compute_min_bot_radius(frame.roster().all().len());
        let radius_in_cells = (min_radius / self.layout.cell_size as f32).max(0.5);
        for removal in Removal::list_from_roster(frame.roster()) {
            self.draw_bot(&removal.bot, TEAM_COLOURS[Team::Defender], radius_in_cells);
        }
        // The reverse order puts the attackers on top.
        for sprite in frame.sprites().rev() {
            self.draw_bot(&sprite.bot, sprite.colour, radius_in_cells);
        }
        for Removal { bot, is_capture } in removals {
            let transform =
                self.layout.build_transform(to_cell_units(bot.position), Vec2::X, radius_in_cells);
            let colour = to_rgb(if is_capture { Colour::Red } else { Colour::White });
            self.stroke_path(PathBuilder::from_circle(0.0, 0.0, RING_RADIUS), transform, colour, 0.24);
        }
    }

    /// Draws the remaining goals of the kind `goal`. Loot covers no pixel outside its cell.
    pub(super) fn draw_goals(&mut self, goals: &GoalsLeft, goal: Goal) {
        for &cell in goals.cells(goal) {
            let centre = Vec2::new(cell.x as f32, cell.y as f32) + 0.5;
            let transform = self.layout.build_transform(centre, Vec2::X, 0.5);
            let colour = GOAL_COLOURS[goal as usize];
            match GoalShape::new(goal, goals) {
                GoalShape::Pellet => {
                    self.fill_path(PathBuilder::from_circle(0.0, 0.0, 0.24), transform, colour, 1.0);
                }
                GoalShape::Gem => {
                    let diamond = build_polygon([(0.6, 0.0), (0.0, 0.76), (-0.6, 0.0), (0.0, -0.76)]);
                    self.fill_path(diamond, transform, colour, 1.0);
                }
                GoalShape::ClosedExit => self.draw_exit(transform, colour, 0.15),
                GoalShape::OpenExit => self.draw_exit(transform, colour, 0.7),
            }
        }
    }

    fn draw_exit(&mut self, transform: Transform, colour: Rgb, fill_opacity: f32) {
        let square = Rect::from_ltrb(-0.8, -0.8, 0.8, 0.8).map(PathBuilder::from_rect);
        self.fill_path(square.clone(), transform, colour, fill_opacity);
        self.stroke_path(square, transform, colour, 0.14);
    }

    fn draw_cones(&mut self, frame: &Frame, map: &Map) {
        let transform = self.layout.build_transform(Vec2::ZERO, Vec2::X, 1.0);
        for sprite in frame.sprites() {
            let Some(cone) = sprite.cone else { continue };
            let origin = to_cell_units(sprite.bot.position);
            let ray_ends = cone.cast_rays(map, origin, sprite.bot.heading, usize::MAX);
            let vertices = std::iter::once(origin).chain(ray_ends).map(|vertex| (vertex.x, vertex.y));
            self.fill_path(build_polygon(vertices), transform, cone.colour(), CONE_OPACITY);
        }
    }

    /// In local coordinates, a bot spans -1 to 1 on both axes and faces along the x axis.
    fn draw_bot(&mut self, bot: &Bot, colour: Rgb, radius_in_cells: f32) {
        let transform = self.layout.build_transform(
            to_cell_units(bot.position),
            to_unit_vector(bot.heading),
            radius_in_cells,
        );
        let body = match bot.team {
            Team::Attacker => build_polygon([(1.05, 0.0), (-0.9, 0.92), (-0.58, 0.0), (-0.9, -0.92)]),
            Team::Defender => PathBuilder::from_circle(0.0, 0.0, 0.9),
        };
        self.fill_path(body.clone(), transform, colour, 1.0);
        if self.layout.is_detailed() {
            self.stroke_path(body, transform, BACKGROUND, 0.08);
            self.draw_eyes(bot.team, transform);
        }
    }

    fn draw_eyes(&mut self, team: Team, transform: Transform) {
        for y_sign in [-1.0, 1.0] {
            match team {
                Team::Attacker => {
                    let eye = build_polygon([(0.16, 0.15 * y_sign), (-0.12, 0.29 * y_sign)]);
                    self.stroke_path(eye, transform, BACKGROUND, 0.17);
                }
                Team::Defender => {
                    let eye = PathBuilder::from_circle(0.3, 0.33 * y_sign, 0.28);
                    let pupil = PathBuilder::from_circle(0.41, 0.31 * y_sign, 0.15);
                    self.fill_path(eye, transform, TEXT, 1.0);
                    self.fill_path(pupil, transform, BACKGROUND, 1.0);
                }
            }
        }
    }

    /// `path` is `None` for a degenerate shape, which is skipped.
    fn fill_path(&mut self, path: Option<Path>, transform: Transform, colour: Rgb, opacity: f32) {
        if let Some(path) = path {
            self.pixmap.fill_path(&path, &build_paint(colour, opacity), FillRule::Winding, transform, None);
        }
    }

    /// `path` is `None` for a degenerate shape, which is skipped.
    fn stroke_path(&mut self, path: Option<Path>, transform: Transform, colour: Rgb, width: f32) {
        if let Some(path) = path {
            let stroke = Stroke { width, line_join: LineJoin::Round, ..Stroke::default() };
            self.pixmap.stroke_path(&path, &build_paint(colour, 1.0), &stroke, transform, None);
        }
    }

    /// Draws one `line` of text, with its top left corner at the pixel (`left`, `top`).
    pub(super) fn draw_text(&mut self, line: &str, left: i32, top: i32, colour: Rgb) {
        for (x, y) in rasterize_line(line) {
            self.fill_rectangle(left + x, top + y, 1, 1, colour);
        }
    }

    /// Fills a rectangle whose dimensions are in pixels. The part outside the image is clipped.
    pub(super) fn fill_rectangle(&mut self, left: i32, top: i32, width: i32, height: i32, colour: Rgb) {
        if let Some(rect) = Rect::from_xywh(left as f32, top as f32, width as f32, height as f32) {
            let paint = Paint { anti_alias: false, ..build_paint(colour, 1.0) };
            self.pixmap.fill_rect(rect, &paint, Transform::identity(), None);
        }
    }

    /// Copies the pixels of `cell` from `source`, which is an image of the same map.
    pub(super) fn copy_cell_from(&mut self, source: &Self, cell: Cell) {
        let Layout { cell_size, border_width, .. } = self.layout;
        let (left, top) = (border_width + cell.x * cell_size, border_width + cell.y * cell_size);
        for y in top..top + cell_size {
            let start = y as usize * self.size().0 + left as usize;
            let range = start..start + cell_size as usize;
            self.pixmap.pixels_mut()[range.clone()].copy_from_slice(&source.pixmap.pixels()[range]);
        }
    }

    /// Returns a copy that is extended to the right and downward, to `width` by `height` pixels.
    #[cfg(feature = "gui")]
    pub(super) fn pad_to_size(&self, width: i32, height: i32) -> Self {
        let mut pixmap = Pixmap::new(width as u32, height as u32).expect("width and height are positive");
        let [red, green, blue] = BACKGROUND;
        pixmap.fill(tiny_skia::Color::from_rgba8(red, green, blue, u8::MAX));
        let padded_rows = pixmap.pixels_mut().chunks_mut(width as usize);
        for (padded_row, row) in padded_rows.zip(self.pixmap.pixels().chunks(self.size().0)) {
            padded_row[..row.len()].copy_from_slice(row);
        }
        Self { pixmap, layout: self.layout }
    }

    /// The width and height in pixels.
    pub(super) fn size(&self) -> (usize, usize) {
        (self.pixmap.width() as usize, self.pixmap.height() as usize)
    }

    /// The pixels in row-major order, four bytes each.
    pub(super) fn rgba(&self) -> &[u8] {
        self.pixmap.data()
    }

    /// Encodes the image as a PNG file.
    pub fn to_png(&self) -> io::Result<Vec<u8>> {
        let (pixels, _) = self.rgba().as_chunks();
        encode_png(self.size(), pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]))
    }
}

/// Encodes `pixels`, which are in row-major order, as a PNG file.
pub(crate) fn encode_png(
    (width, height): (usize, usize),
    pixels: impl Iterator<Item = Rgb>,
) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.add_text_chunk("Comment".to_owned(), SIGNATURE.to_owned())?;
    encoder.write_header()?.write_image_data(&pixels.flatten().collect::<Vec<_>>())?;
    Ok(bytes)
}

fn to_cell_units(point: Point) -> Vec2 {
    Vec2::new(point.x as f32, point.y as f32) / CELL as f32
}

fn build_polygon(vertices: impl IntoIterator<Item = (f32, f32)>) -> Option<Path> {
    let mut builder = PathBuilder::new();
    for (x, y) in vertices {
        if builder.is_empty() {
            builder.move_to(x, y);
        } else {
            builder.line_to(x, y);
        }
    }
    builder.close();
    builder.finish()
}

fn build_paint([red, green, blue]: Rgb, opacity: f32) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (255.0 * opacity) as u8);
    paint
}
