//! The graph above the timeline: the solver's game value at each tick, with a marker for each mistake.
//!
//! The curve's height is the number of ticks until the defender is caught under optimal play. The top edge means
//! that the defender is never caught. A grey line marks the ticks on which neither is proven.

use bevy_egui::egui::{Painter, Pos2, Rangef, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

use crate::{
    gui::{
        params::{UiReadParams, UiWriteParams},
        theme,
    },
    map::Team,
    solver::{Mistake, OutcomeBounds},
    workbench::{Action, Analysis},
};

pub(super) const GRAPH_HEIGHT: f32 = 40.0;

/// The distance by which a marker may extend beyond the graph.
const MARKER_OVERFLOW: f32 = 6.0;

/// The horizontal distance within which the pointer selects a marker.
const MARKER_HOVER_DISTANCE: f32 = 10.0;

/// Converts between ticks and screen coordinates.
struct GraphAxes {
    rect: Rect,
    /// The tick at the left edge.
    first_tick: u64,
    /// The tick at the right edge, minus `first_tick`.
    tick_span: u64,
}

impl GraphAxes {
    fn tick_to_x(&self, tick: u64) -> f32 {
        let elapsed_ticks = tick.saturating_sub(self.first_tick);
        self.rect.left() + self.rect.width() * elapsed_ticks as f32 / self.tick_span.max(1) as f32
    }

    /// The tick that is nearest to `column`, which counts points from the left edge.
    fn column_to_tick(&self, column: u32) -> u64 {
        let fraction = f64::from(column) / f64::from(self.rect.width());
        self.first_tick + (fraction * self.tick_span as f64).round() as u64
    }

    /// The centre of the marker for `mistake`: at the bottom for an attacker, and at the top for the defender.
    fn locate_marker(&self, mistake: &Mistake) -> Pos2 {
        let y = match mistake.team {
            Team::Attacker => self.rect.bottom() - 7.0,
            Team::Defender => self.rect.top() + 7.0,
        };
        pos2(self.tick_to_x(mistake.tick), y)
    }
}

/// The outcome bounds in one column of the graph.
struct CurveSample {
    x: f32,
    bounds: OutcomeBounds,
}

impl CurveSample {
    /// The attackers if they can force a capture, and the defender if it can avoid one for ever.
    fn find_winner(&self) -> Option<Team> {
        self.bounds.find_winner(false, u64::MAX)
    }
}

/// Draws the graph in `allocated_rect`, with its x axis aligned to the timeline's `slider_x_range`.
pub(super) fn show_evaluation_graph(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    analysis: &Analysis,
    allocated_rect: Rect,
    slider_x_range: Rangef,
) {
    let (first_tick, last_tick) = ui_read.match_log.seekable_ticks().into_inner();
    let rect = Rect::from_x_y_ranges(slider_x_range, allocated_rect.y_range());
    let axes = GraphAxes { rect, first_tick, tick_span: last_tick - first_tick };

    let painter = ui.painter_at(allocated_rect.expand(MARKER_OVERFLOW));
    painter.rect_filled(rect, 3, theme::BACKGROUND);
    show_curve(&painter, rect, &sample_curve(analysis, &axes));
    painter.vline(
        axes.tick_to_x(ui_read.status.tick),
        rect.y_range(),
        Stroke::new(1.0, theme::SECONDARY_TEXT),
    );

    let mistakes: Vec<_> = analysis.mistakes().iter().filter(|mistake| mistake.tick >= first_tick).collect();
    for mistake in &mistakes {
        let outline = Stroke::new(1.5, theme::TEAM_COLOURS[mistake.team]);
        painter.circle(axes.locate_marker(mistake), 4.5, theme::ERROR, outline);
    }

    let response =
        ui.interact(rect.expand2(vec2(MARKER_OVERFLOW, 0.0)), ui.id().with("graph"), Sense::click());
    let pointer = response.hover_pos().unwrap_or_default();
    if let Some(mistake) = find_hovered_mistake(&mistakes, &axes, pointer) {
        if response.clicked() {
            ui_write.send_action(Action::Seek(mistake.tick));
        }
        response.on_hover_text_at_pointer(format!("The {}, {mistake}", mistake.team));
    } else {
        response.on_hover_text_at_pointer(
            "How long the defender has, with the best play. At the top it is safe, and grey is undecided.",
        );
    }
}

/// A sample for each column of the graph whose tick has been analysed.
fn sample_curve(analysis: &Analysis, axes: &GraphAxes) -> Vec<CurveSample> {
    let mut samples = Vec::new();
    for column in 0..=axes.rect.width() as u32 {
        if let Some(bounds) = find_outcome_bounds(analysis, axes.column_to_tick(column)) {
            samples.push(CurveSample { x: axes.rect.left() + column as f32, bounds });
        }
    }
    samples
}

/// The outcome bounds at `tick`, or `None` if that tick has not been analysed.
pub(super) fn find_outcome_bounds(analysis: &Analysis, tick: u64) -> Option<OutcomeBounds> {
    let (first_tick, evaluations) = analysis.evaluations();
    let &(_, bounds) = evaluations.get(tick.checked_sub(first_tick)? as usize)?;
    Some(bounds)
}

/// Draws `samples` as a filled curve, each segment in the colour of the team that wins under optimal play.
fn show_curve(painter: &Painter, rect: Rect, samples: &[CurveSample]) {
    let max_ticks = samples.iter().filter_map(|sample| sample.bounds.caught_within).fold(1, u32::max);
    let locate_sample = |sample: &CurveSample| {
        // A capture reaches at most three quarters of the height, which separates it from the other results.
        let height_fraction = match sample.bounds.caught_within {
            Some(ticks) => 0.75 * ticks as f32 / max_ticks as f32,
            None if sample.find_winner().is_some() => 1.0,
            None => 0.875,
        };
        pos2(sample.x, rect.bottom() - 2.0 - (rect.height() - 4.0) * height_fraction)
    };
    for segment in samples.chunk_by(|previous, next| previous.find_winner() == next.find_winner()) {
        let colour = segment[0].find_winner().map_or(theme::SECONDARY_TEXT, |team| theme::TEAM_COLOURS[team]);
        let points: Vec<_> = segment.iter().map(locate_sample).collect();
        for point in &points {
            painter.vline(point.x, point.y..=rect.bottom(), Stroke::new(1.0, colour.gamma_multiply(0.16)));
        }
        painter.add(Shape::line(points, Stroke::new(1.5, colour)));
    }
}

/// The mistake whose marker is nearest to `pointer`, if it is within `MARKER_HOVER_DISTANCE`.
fn find_hovered_mistake<'a>(
    mistakes: &[&'a Mistake],
    axes: &GraphAxes,
    pointer: Pos2,
) -> Option<&'a Mistake> {
    let nearest =
        mistakes.iter().min_by_key(|mistake| axes.locate_marker(mistake).distance(pointer) as u32)?;
    let horizontal_distance = (axes.locate_marker(nearest).x - pointer.x).abs();
    (horizontal_distance < MARKER_HOVER_DISTANCE).then_some(nearest)
}
