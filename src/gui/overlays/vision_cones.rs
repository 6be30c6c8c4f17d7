//! Paints patrol routes, vision cones, alertness icons and last sightings.

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::{Query, Res, Vec2},
};
use bevy_egui::egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Shape, Stroke, vec2};

use crate::{
    export::frame::{MAX_CONE_COUNT, VisionCone},
    gui::{
        params::{UiReadParams, UiWriteParams},
        render::{Interpolation, MapCamera},
        state::{Overlay, Tab},
        theme::{self, BACKGROUND, TEAM_COLOURS},
    },
    map::{Cell, Direction, Sight, Team},
    sim::{Alertness, BotId, Colour, LastStep, Patrol, Position, TICKS_PER_SECOND, Terrain},
};

/// If there are more patrol routes than this, only the selected bot's route is drawn.
const MAX_PATROL_COUNT: usize = 300;

/// If there are more last sightings than this, none is drawn.
const MAX_SIGHTING_COUNT: usize = 300;

/// Cones and sightings are hidden while a cell is narrower than this number of pixels.
const MIN_CELL_SIZE: f32 = 3.0;

/// The age of a sighting is hidden while a cell is narrower than this number of pixels.
const MIN_CELL_SIZE_FOR_TEXT: f32 = 14.0;

/// The number of rays per frame, which is divided equally among the visible cones.
const RAY_BUDGET: usize = 12_000;

/// Converts between world coordinates, whose y axis points up, and cell coordinates, whose y axis points down.
const FLIP_Y: Vec2 = Vec2::new(1.0, -1.0);

#[derive(SystemParam)]
pub(crate) struct VisionOverlay<'w, 's> {
    camera: MapCamera<'w, 's>,
    interpolation: Res<'w, Interpolation>,
    map: Res<'w, Terrain>,
    sighted_bots: Query<'w, 's, SightedBot>,
    patrols: Query<'w, 's, (&'static BotId, &'static Team, &'static Patrol, Option<&'static Colour>)>,
}

#[derive(QueryData)]
struct SightedBot {
    id: &'static BotId,
    team: &'static Team,
    position: &'static Position,
    last_step: &'static LastStep,
    heading: &'static Direction,
    sight: &'static Sight,
}

/// A vision cone that may intersect the viewport.
struct VisibleCone {
    cone: VisionCone,
    /// The bot's centre, in world coordinates.
    origin: Vec2,
    heading: Direction,
    range_in_cells: f32,
}

impl VisionOverlay<'_, '_> {
    pub(crate) fn paint_perception(
        &self,
        painter: &Painter,
        ui_read: &UiReadParams,
        ui_write: &UiWriteParams,
    ) {
        self.paint_patrols(painter, ui_write);
        if self.camera.cell_size() >= MIN_CELL_SIZE {
            let cones = self.find_visible_cones(painter, ui_read, ui_write);
            for cone in &cones {
                self.paint_cone(painter, cone, RAY_BUDGET / cones.len());
            }
            self.paint_sightings(painter, ui_read);
        }
    }

    /// Paints the selected bot's patrol route, and in the Edit tab also the other bots' routes.
    fn paint_patrols(&self, painter: &Painter, ui_write: &UiWriteParams) {
        let shows_all_routes = *ui_write.tab == Tab::Edit && self.patrols.count() <= MAX_PATROL_COUNT;
        for (&id, &team, patrol, custom_colour) in &self.patrols {
            let is_selected = ui_write.selection.0 == Some(id);
            if is_selected || shows_all_routes {
                let opacity = if is_selected { 0.9 } else { 0.4 };
                let colour = theme::get_bot_colour(team, custom_colour.copied()).gamma_multiply(opacity);
                self.paint_patrol(painter, patrol, colour, is_selected);
            }
        }
    }

    fn paint_patrol(&self, painter: &Painter, waypoints: &[Cell], colour: Color32, is_numbered: bool) {
        let positions: Vec<_> =
            waypoints.iter().map(|cell| self.camera.point_to_screen(cell.centre())).collect();
        let mut polyline = positions.clone();
        if positions.len() > 2 {
            polyline.push(positions[0]);
        }
        painter.add(Shape::line(polyline, Stroke::new(1.5, colour.gamma_multiply(0.6))));

        for (number, &position) in (1..).zip(&positions) {
            if is_numbered {
                painter.circle(position, 8.0, BACKGROUND, Stroke::new(1.5, colour));
                painter.text(position, Align2::CENTER_CENTER, number, FontId::proportional(11.0), colour);
            } else {
                painter.circle_filled(position, 3.0, colour);
            }
        }
    }

    /// Returns the cones of the attackers and the selected defender, or no cones if more than
    /// [`MAX_CONE_COUNT`] are visible. The overlay of the defenders' view replaces the selected defender's cone.
    fn find_visible_cones(
        &self,
        painter: &Painter,
        ui_read: &UiReadParams,
        ui_write: &UiWriteParams,
    ) -> Vec<VisibleCone> {
        let mut cones = Vec::new();
        if self.sighted_bots.is_empty() {
            return cones;
        }
        let shows_defenders_view = ui_write.view_options.overlay == Some(Overlay::DefendersView);
        for bot in &self.sighted_bots {
            let is_selected = ui_write.selection.0 == Some(*bot.id);
            let shows_cone = *bot.team == Team::Attacker || (is_selected && !shows_defenders_view);
            if !shows_cone || ui_read.inspection.is_hidden(*bot.id, *bot.team) {
                continue;
            }
            let Some(range_in_cells) = bot.sight.range.cells().map(|range| range as f32) else { continue };
            let origin = self.interpolation.interpolate_position(bot.position, bot.last_step);
            let culling_rect = painter.clip_rect().expand(range_in_cells * self.camera.cell_size());
            if culling_rect.contains(self.camera.world_to_screen(origin))
                && let Some(cone) = VisionCone::new(*bot.id, *bot.team, *bot.sight, &ui_read.strategies)
            {
                cones.push(VisibleCone { cone, origin, heading: *bot.heading, range_in_cells });
            }
            if cones.len() > MAX_CONE_COUNT {
                return Vec::new();
            }
        }
        cones
    }

    /// Paints a triangle fan that fades with the distance from the bot, and the bot's alertness icon.
    fn paint_cone(&self, painter: &Painter, visible_cone: &VisibleCone, max_ray_count: usize) {
        let &VisibleCone { cone, origin, heading, range_in_cells } = visible_cone;
        let colour = theme::to_color32(cone.colour());
        let bot_centre = self.camera.world_to_screen(origin);

        let mut fan = Mesh::default();
        fan.colored_vertex(bot_centre, colour.gamma_multiply(0.42));
        for (vertex_index, ray_end) in
            (1..).zip(cone.cast_rays(&self.map, origin * FLIP_Y, heading, max_ray_count))
        {
            let world_end = ray_end * FLIP_Y;
            let range_fraction = origin.distance(world_end) / range_in_cells.max(1.0);
            let vertex_colour = colour.gamma_multiply(0.42 - 0.26 * range_fraction);
            fan.colored_vertex(self.camera.world_to_screen(world_end), vertex_colour);
            if vertex_index > 1 {
                fan.add_triangle(0, vertex_index - 1, vertex_index);
            }
        }
        painter.add(fan);

        match cone.alertness {
            Alertness::Calm => {}
            Alertness::Alerted => self.paint_alertness_icon(painter, bot_centre, "!", colour),
            Alertness::Searching => self.paint_alertness_icon(painter, bot_centre, "?", colour),
        }
    }

    fn paint_alertness_icon(&self, painter: &Painter, bot_centre: Pos2, symbol: &str, colour: Color32) {
        let radius = (self.camera.cell_size() * 0.3).clamp(6.0, 11.0);
        let centre = bot_centre + vec2(0.7, -0.7) * (self.camera.cell_size() * 0.4 + radius);
        painter.circle(centre, radius, colour, Stroke::new(1.5, BACKGROUND));
        painter.text(centre, Align2::CENTER_CENTER, symbol, FontId::monospace(1.6 * radius), BACKGROUND);
    }

    /// In the overlay of a team's view, paints a ring at the last known position of each unseen opponent.
    fn paint_sightings(&self, painter: &Painter, ui_read: &UiReadParams) {
        let sightings: Vec<_> = ui_read.inspection.stale_sightings().take(MAX_SIGHTING_COUNT + 1).collect();
        if sightings.len() > MAX_SIGHTING_COUNT {
            return;
        }
        let cell_size = self.camera.cell_size();
        for sighting in sightings {
            let centre = self.camera.point_to_screen(sighting.bot.position);
            let colour = TEAM_COLOURS[sighting.bot.team].gamma_multiply(0.8);
            painter.circle_stroke(centre, cell_size * 0.42, Stroke::new(1.5, colour));
            if cell_size >= MIN_CELL_SIZE_FOR_TEXT {
                let age_in_seconds =
                    ui_read.status.tick.saturating_sub(sighting.tick) / u64::from(TICKS_PER_SECOND);
                let font = FontId::proportional((cell_size * 0.42).clamp(9.0, 14.0));
                painter.text(centre, Align2::CENTER_CENTER, format!("{age_in_seconds}s"), font, colour);
            }
        }
    }
}
