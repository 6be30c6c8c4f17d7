//! Paints trails, spawn points, capture effects, the selected bot's plan, labels and mistakes over the map.

use std::f32::consts::FRAC_PI_4;

use bevy::{
    ecs::system::SystemParam,
    prelude::{Real, Res, Time},
};
use bevy_egui::egui::{Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, StrokeKind, Vec2, vec2};

use super::bot_labels::BotLabels;
use crate::{
    export::{frame::to_unit_vector, palette},
    gui::{
        params::{UiReadParams, UiWriteParams},
        render::{BotProjector, Bursts, MapCamera, TRAIL_LIFETIME_TICKS, Trails},
        state::{Tab, Tool},
        theme::{self, ACCENT, BACKGROUND, TEAM_COLOURS, TEXT},
    },
    map::Team,
    sim::{Drawing, Explanation, Figure, Intent},
    solver::Mistake,
};

const BURST_DURATION_SECONDS: f64 = 0.6;
const BURST_PARTICLE_COUNT: u8 = 8;

/// If a scenario has more spawn points than this, none is drawn.
const MAX_SPAWN_POINT_COUNT: usize = 2000;

#[derive(SystemParam)]
pub(crate) struct Annotations<'w, 's> {
    camera: MapCamera<'w, 's>,
    bot_projector: BotProjector<'w, 's>,
    bot_labels: BotLabels<'w, 's>,
    trails: Res<'w, Trails>,
    bursts: Res<'w, Bursts>,
    time: Res<'w, Time<Real>>,
}

impl Annotations<'_, '_> {
    pub(crate) fn paint_annotations(
        &self,
        painter: &Painter,
        ui_read: &UiReadParams,
        ui_write: &UiWriteParams,
    ) {
        if ui_write.view_options.are_trails_visible {
            self.paint_trails(painter, ui_read);
        }
        if *ui_write.tab == Tab::Edit {
            self.paint_spawn_points(painter, ui_read);
        }
        self.paint_bursts(painter);
        self.paint_selection(painter, ui_read, ui_write);
        self.bot_labels.paint_labels(painter, ui_read, ui_write.selection.0);
        if !ui_read.is_playing() {
            self.paint_mistakes(painter, ui_read);
        }
    }

    /// Paints each living bot's trail up to the current tick. Older segments are more transparent.
    fn paint_trails(&self, painter: &Painter, ui_read: &UiReadParams) {
        let tick = ui_read.status.tick;
        let line_width = (self.camera.cell_size() / 9.0).clamp(1.0, 5.0);
        for (&id, trail) in self.trails.iter() {
            let Some(bot) = ui_read.bots.get(id) else { continue };
            for segment in trail.iter().take_while(|segment| segment.first_tick <= tick) {
                let age = tick.saturating_sub(segment.last_tick).min(TRAIL_LIFETIME_TICKS);
                let remaining_fraction = 1.0 - age as f32 / TRAIL_LIFETIME_TICKS as f32;
                let colour = TEAM_COLOURS[bot.team].gamma_multiply(0.08 + 0.45 * remaining_fraction);
                let end = if segment.last_tick > tick { bot.position } else { segment.end };
                let end_points = [segment.start, end].map(|point| self.camera.point_to_screen(point));
                painter.line_segment(end_points, Stroke::new(line_width, colour));
            }
        }
    }

    /// Outlines the cells in which the bots start after a restart. Walls cannot be drawn in those cells.
    fn paint_spawn_points(&self, painter: &Painter, ui_read: &UiReadParams) {
        let placements = ui_read.document.placements();
        if ui_read.status.tick == 0 || placements.len() > MAX_SPAWN_POINT_COUNT {
            return;
        }
        for placement in placements.iter() {
            let rect = self.camera.cell_to_screen(placement.cell).shrink(self.camera.cell_size() * 0.2);
            let stroke = Stroke::new(1.5, TEAM_COLOURS[placement.team].gamma_multiply(0.6));
            painter.rect_stroke(rect, 3, stroke, StrokeKind::Middle);
        }
    }

    /// Paints an expanding ring for each recent capture or escape, with particles for a capture.
    fn paint_bursts(&self, painter: &Painter) {
        let cell_size = self.camera.cell_size().max(4.0);
        for burst in self.bursts.iter() {
            let progress =
                ((self.time.elapsed_secs_f64() - burst.start_time) / BURST_DURATION_SECONDS) as f32;
            if progress >= 1.0 {
                continue;
            }
            let opacity = 1.0 - progress;
            let centre = self.camera.point_to_screen(burst.position);
            let radius = cell_size * (0.4 + 1.1 * progress.sqrt());
            let ring_colour = if burst.is_escape { ACCENT } else { TEXT };
            let ring_stroke = Stroke::new(cell_size * 0.12 * opacity, ring_colour.gamma_multiply(opacity));
            painter.circle_stroke(centre, radius * 0.8, ring_stroke);
            if burst.is_escape {
                continue;
            }
            for particle_index in 0..BURST_PARTICLE_COUNT {
                let offset = Vec2::angled(f32::from(particle_index) * FRAC_PI_4) * radius;
                painter.circle_filled(
                    centre + offset,
                    cell_size * 0.16 * opacity,
                    TEAM_COLOURS[Team::Defender],
                );
            }
        }
    }

    /// Paints a ring around the selected bot, and the bot's plan unless the route tool is active.
    fn paint_selection(&self, painter: &Painter, ui_read: &UiReadParams, ui_write: &UiWriteParams) {
        let Some(bot) = ui_write.selection.0.and_then(|id| ui_read.bots.get(id)) else { return };
        let ring_radius = (self.camera.cell_size() * 0.72).max(7.0);
        if *ui_write.tool != Tool::Route
            && let Some(explanation) = ui_read.inspection.get_explanation(bot.id)
        {
            self.paint_plan(painter, explanation, ring_radius);
        }
        painter.circle_stroke(
            self.bot_projector.bot_to_screen(bot),
            ring_radius,
            Stroke::new(2.0, Color32::WHITE),
        );
    }

    /// Paints the route, the debug drawings and the target of `explanation`.
    fn paint_plan(&self, painter: &Painter, explanation: &Explanation, marker_radius: f32) {
        let mut waypoints: Vec<_> =
            explanation.route.iter().map(|&point| self.camera.point_to_screen(point)).collect();
        waypoints.dedup();
        let line_width = (self.camera.cell_size() / 10.0).clamp(1.5, 5.0);
        painter.add(Shape::line(waypoints, Stroke::new(line_width, ACCENT.gamma_multiply(0.85))));

        for drawing in &explanation.drawings {
            self.paint_drawing(painter, drawing, marker_radius);
        }
        if let Some(target) = explanation.target {
            self.paint_drawing(
                painter,
                &Drawing { figure: Figure::Mark(target), colour: None },
                marker_radius,
            );
        }
    }

    fn paint_drawing(&self, painter: &Painter, drawing: &Drawing, marker_radius: f32) {
        let colour = theme::to_color32(drawing.colour.map_or(palette::ACCENT, palette::to_rgb));
        let stroke = Stroke::new(2.0, colour);
        match drawing.figure {
            Figure::Cell(cell) => {
                painter.rect_filled(
                    self.camera.cell_to_screen(cell).shrink(0.5),
                    0,
                    colour.gamma_multiply(0.25),
                );
            }
            Figure::Line(start, end) => {
                painter.line_segment([start, end].map(|point| self.camera.point_to_screen(point)), stroke);
            }
            Figure::Mark(position) => {
                paint_crosshair(painter, self.camera.point_to_screen(position), marker_radius, stroke);
            }
        }
    }

    /// For each mistake on the current tick, paints the played move in red, the best move in white, and a caption.
    fn paint_mistakes(&self, painter: &Painter, ui_read: &UiReadParams) {
        let Some(analysis) = &ui_read.analysis else { return };
        let cell_size = self.camera.cell_size().max(14.0);
        let current_mistakes =
            analysis.mistakes().iter().filter(|mistake| mistake.tick == ui_read.status.tick);
        for (line_index, mistake) in current_mistakes.enumerate() {
            let centre = self.camera.point_to_screen(mistake.position);
            let (played_intent, _) = mistake.played;
            let (best_intent, _) = mistake.best;
            paint_intent(painter, centre, cell_size, played_intent, theme::ERROR);
            paint_intent(painter, centre, cell_size, best_intent, Color32::WHITE);
            paint_mistake_caption(painter, mistake, line_index);
        }
    }
}

fn paint_crosshair(painter: &Painter, centre: Pos2, radius: f32, stroke: Stroke) {
    painter.circle_stroke(centre, radius, stroke);
    for direction in [vec2(1.0, 0.0), vec2(-1.0, 0.0), vec2(0.0, 1.0), vec2(0.0, -1.0)] {
        let offset = direction * radius;
        painter.line_segment([centre + offset * 0.75, centre + offset * 1.3], stroke);
    }
}

/// Paints an arrow for a move, or a circle for standing still.
fn paint_intent(painter: &Painter, centre: Pos2, cell_size: f32, intent: Intent, colour: Color32) {
    let stroke = Stroke::new((cell_size / 8.0).min(6.0), colour);
    let Some(direction) = intent.map(to_unit_vector) else {
        painter.circle_stroke(centre, 0.85 * cell_size, stroke);
        return;
    };
    let forward = vec2(direction.x, direction.y) * cell_size;
    let tip = centre + 1.5 * forward;
    painter.line_segment([centre + 0.65 * forward, tip], stroke);
    let head_base = tip - 0.35 * forward;
    let head_half_width = 0.3 * forward.rot90();
    painter.line(vec![head_base - head_half_width, tip, head_base + head_half_width], stroke);
}

/// Paints the description of `mistake` on line `line_index`, counted from the top of the viewport.
fn paint_mistake_caption(painter: &Painter, mistake: &Mistake, line_index: usize) {
    let bounds = painter.clip_rect().shrink(12.0);
    let caption = format!("The {}, {mistake}", mistake.team);
    let galley =
        painter.layout(caption, FontId::proportional(15.0), TEAM_COLOURS[mistake.team], bounds.width());
    let anchor = bounds.center_top() + vec2(0.0, line_index as f32 * (galley.size().y + 12.0));
    let rect = Align2::CENTER_TOP.anchor_size(anchor, galley.size());
    painter.rect_filled(rect.expand2(vec2(8.0, 4.0)), 4, BACKGROUND.gamma_multiply(0.92));
    painter.galley(rect.min, galley, TEXT);
}
