//! The legend at the bottom of the viewport: the overlay's colour scale, and the value of the hovered cell.

use bevy_egui::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, layers::ShapeIdx, pos2, vec2};

use crate::{
    export::legend::LegendScale,
    gui::{
        render::{Inspection, OverlayLegend},
        theme::{BACKGROUND, FLOOR, SECONDARY_TEXT, TEXT},
    },
    map::{Cell, Goal, Goals, Map},
};

const FONT: FontId = FontId::proportional(12.5);
const ROW_HEIGHT: f32 = 20.0;
const HORIZONTAL_MARGIN: f32 = 12.0;
const TEXT_PADDING: f32 = 8.0;

/// The distance from the bottom of the viewport to the centre of the row.
const BOTTOM_OFFSET: f32 = 15.0;

/// A gradient is drawn as this number of swatches between each two stops of the ramp.
const SWATCHES_PER_INTERVAL: u8 = 8;

pub(crate) fn paint_legend(
    painter: &Painter,
    inspection: &Inspection,
    map: &Map,
    goals: &Goals,
    hovered_cell: Option<Cell>,
) {
    let viewport_rect = painter.clip_rect();
    let row_y = viewport_rect.bottom() - BOTTOM_OFFSET;
    let left = viewport_rect.left() + HORIZONTAL_MARGIN;
    let max_width = viewport_rect.width() - 2.0 * HORIZONTAL_MARGIN;
    let mut scale_row = LegendRow::new(painter, pos2(left, row_y));
    let mut legend_top = row_y - ROW_HEIGHT / 2.0;
    if let Some(legend) = inspection.legend() {
        let title = painter.layout(legend.title.clone(), FONT, TEXT, max_width);
        if title.size().x + measure_colour_scale(painter, legend) <= max_width {
            scale_row.add_text(&legend.title, TEXT);
        } else {
            // The title goes above the scale, wrapped to the viewport.
            let title_rect = Align2::LEFT_BOTTOM.anchor_size(pos2(left, legend_top - 2.0), title.size());
            painter.rect_filled(
                title_rect.expand2(vec2(TEXT_PADDING, 2.0)),
                4,
                BACKGROUND.gamma_multiply(0.9),
            );
            painter.galley(title_rect.min, title, TEXT);
            legend_top = title_rect.top() - 2.0;
        }
        add_colour_scale(&mut scale_row, legend);
    }
    let scale_right = scale_row.finish();

    if let Some(cell) = hovered_cell
        && map.size().contains(cell)
    {
        let text = describe_cell(inspection, map, goals, cell);
        let text_width = painter.layout_no_wrap(text.clone(), FONT, TEXT).size().x;
        let left = viewport_rect.right() - HORIZONTAL_MARGIN - text_width;
        let overlaps_scale = left < scale_right + TEXT_PADDING;
        let mut cell_row = LegendRow::new(
            painter,
            pos2(left, if overlaps_scale { legend_top - ROW_HEIGHT / 2.0 } else { row_y }),
        );
        cell_row.add_text(&text, TEXT);
        cell_row.finish();
    }
}

/// Returns the width of the colour scale of `legend`, by laying it out with an invisible painter.
fn measure_colour_scale(painter: &Painter, legend: &OverlayLegend) -> f32 {
    let mut invisible_painter = painter.clone();
    invisible_painter.set_invisible();
    let mut row = LegendRow::new(&invisible_painter, Pos2::ZERO);
    add_colour_scale(&mut row, legend);
    row.cursor.x
}

fn add_colour_scale(row: &mut LegendRow, legend: &OverlayLegend) {
    match &legend.scale {
        LegendScale::Continuous { min_label, max_label } => {
            row.add_text(min_label, SECONDARY_TEXT);
            for [start_colour, end_colour] in legend.ramp.array_windows() {
                for swatch_index in 0..SWATCHES_PER_INTERVAL {
                    let fraction = f32::from(swatch_index) / f32::from(SWATCHES_PER_INTERVAL - 1);
                    row.add_swatch(start_colour.lerp_to_gamma(*end_colour, fraction), 3.0);
                }
            }
            row.add_space(6.0);
            row.add_text(max_label, SECONDARY_TEXT);
        }
        LegendScale::Categorical(categories) => {
            for &(stop_index, label) in *categories {
                row.add_swatch(legend.ramp[stop_index], 12.0);
                row.add_space(4.0);
                row.add_text(label, SECONDARY_TEXT);
            }
        }
    }
}

fn describe_cell(inspection: &Inspection, map: &Map, goals: &Goals, cell: Cell) -> String {
    let goal_suffix = match goals.at(cell) {
        Some(Goal::Exit) => ", exit",
        Some(Goal::Loot) => ", loot",
        None => "",
    };
    let tile_name = if map.is_floor(cell) { "floor" } else { "wall" };
    let overlay_value = inspection.describe_cell(cell);
    format!("cell {cell}{goal_suffix}: {}", overlay_value.as_deref().unwrap_or(tile_name))
}

/// Lays out text and colour swatches from left to right, on a dark background.
struct LegendRow<'a> {
    painter: &'a Painter,
    /// A placeholder for the background, whose width is known only after the contents have been painted.
    background_index: ShapeIdx,
    left: f32,
    /// The middle of the left edge of the next item.
    cursor: Pos2,
}

impl<'a> LegendRow<'a> {
    fn new(painter: &'a Painter, left_centre: Pos2) -> Self {
        Self { painter, background_index: painter.add(Shape::Noop), left: left_centre.x, cursor: left_centre }
    }

    fn add_text(&mut self, text: &str, colour: Color32) {
        let text_rect = self.painter.text(self.cursor, Align2::LEFT_CENTER, text, FONT, colour);
        self.cursor.x = text_rect.right() + TEXT_PADDING;
    }

    /// Paints `colour` blended over the floor's colour, as it appears on the map.
    fn add_swatch(&mut self, colour: Color32, width: f32) {
        let rect = Rect::from_min_size(pos2(self.cursor.x.round(), self.cursor.y - 5.0), vec2(width, 10.0));
        self.painter.rect_filled(rect, 0, FLOOR.blend(colour));
        self.add_space(width);
    }

    fn add_space(&mut self, width: f32) {
        self.cursor.x += width;
    }

    /// Paints the background unless the row is empty, and returns the x coordinate of the row's right edge.
    fn finish(self) -> f32 {
        if self.cursor.x > self.left {
            let rect = Rect::from_min_max(
                pos2(self.left - TEXT_PADDING, self.cursor.y - ROW_HEIGHT / 2.0),
                pos2(self.cursor.x, self.cursor.y + ROW_HEIGHT / 2.0),
            );
            self.painter
                .set(self.background_index, Shape::rect_filled(rect, 4, BACKGROUND.gamma_multiply(0.9)));
        }
        self.cursor.x
    }
}
