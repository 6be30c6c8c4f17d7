//! The tools that paint walls, bots and goals: converts pointer drags to edits, and previews the affected cells.

use bevy_egui::egui::{
    Color32, CursorIcon, Event, Painter, PointerButton, Pos2, Rect, Response, Stroke, StrokeKind,
};

use super::touch::is_on_viewport;
use crate::{
    gui::{
        params::{UiReadParams, UiWriteParams},
        render::MapCamera,
        screen::is_touch_in_use,
        state::{PaintShape, Tool},
        theme,
    },
    map::{Cell, Goal, Size, Team},
    workbench::{Action, Edit},
};

/// A shape with more cells than this is previewed as its bounding box.
const MAX_PREVIEW_CELL_COUNT: usize = 10_000;

/// What a drag does to each cell that it covers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PaintOperation {
    AddWalls,
    RemoveWalls,
    AddBots(Team),
    RemoveBots,
    AddGoals(Goal),
    RemoveGoals,
}

impl PaintOperation {
    /// Returns the default operation of `tool`, or `None` if `tool` is not a paint tool.
    fn from_tool(tool: Tool) -> Option<Self> {
        match tool {
            Tool::Select | Tool::Route => None,
            Tool::Wall => Some(Self::AddWalls),
            Tool::Bot(team) => Some(Self::AddBots(team)),
            Tool::Goal(goal) => Some(Self::AddGoals(goal)),
            Tool::Remove => Some(Self::RemoveBots),
        }
    }

    fn to_edit(self, cells: Vec<Cell>) -> Edit {
        match self {
            Self::AddWalls => Edit::PaintWalls(cells),
            Self::RemoveWalls => Edit::PaintFloor(cells),
            Self::AddBots(team) => Edit::AddBots(team, cells),
            Self::RemoveBots => Edit::RemoveBots(cells),
            Self::AddGoals(goal) => Edit::SetGoals(Some(goal), cells),
            Self::RemoveGoals => Edit::SetGoals(None, cells),
        }
    }

    fn preview_colour(self) -> Color32 {
        match self {
            Self::AddWalls => theme::ACCENT,
            Self::AddBots(team) => theme::TEAM_COLOURS[team],
            Self::AddGoals(goal) => theme::GOAL_COLOURS[goal as usize],
            Self::RemoveWalls | Self::RemoveBots | Self::RemoveGoals => theme::TEXT,
        }
    }
}

#[derive(Clone, Copy)]
struct Drag {
    operation: PaintOperation,
    button: PointerButton,
    /// The cell in which the drag started. For the brush, the last cell that was painted.
    anchor: Cell,
}

#[derive(Default)]
pub(crate) struct PaintTools {
    /// The active tool on the previous frame. A change of tool cancels the drag.
    previous_tool: Tool,
    drag: Option<Drag>,
    /// The cells of the drag that have not been sent as an edit yet.
    pending_cells: Vec<Cell>,
}

impl PaintTools {
    /// Ends the drag, and discards the cells that it has not painted yet.
    pub(crate) fn cancel_drag(&mut self, ui_write: &mut UiWriteParams) {
        self.pending_cells.clear();
        if self.drag.take().is_some() {
            ui_write.send_action(Action::EndStroke);
        }
    }

    /// Processes each pointer event of the frame in order, so that a fast drag follows the pointer's actual path.
    pub(crate) fn handle_pointer(
        &mut self,
        viewport: &Response,
        ui_read: &UiReadParams,
        ui_write: &mut UiWriteParams,
        camera: &MapCamera,
    ) {
        let tool = *ui_write.tool;
        if tool != self.previous_tool {
            self.previous_tool = tool;
            self.cancel_drag(ui_write);
        }
        let Some(tool_operation) = PaintOperation::from_tool(tool) else { return };
        let shape = *ui_write.paint_shape;
        let map_size = ui_read.document.scenario().map.size();

        let is_touch = is_touch_in_use(&viewport.ctx);

        for event in viewport.ctx.input(|input| input.events.clone()) {
            match (event, self.drag) {
                (Event::PointerButton { pos, button, pressed: true, .. }, None)
                    if can_start_drag(viewport, pos, button) =>
                {
                    let anchor = camera.screen_to_cell(pos);
                    // A touch screen has no secondary button, so a stroke that starts on the tool's item erases.
                    let is_erasing = button == PointerButton::Secondary
                        || tool == Tool::Remove
                        || (is_touch && has_tool_item(anchor, tool, ui_read));
                    let operation = if is_erasing {
                        choose_erase_operation(anchor, tool, ui_read)
                    } else {
                        tool_operation
                    };
                    self.drag = Some(Drag { operation, button, anchor });
                    ui_write.send_action(Action::EndStroke);
                    if shape == PaintShape::Brush {
                        self.pending_cells.push(anchor);
                    }
                }
                (Event::PointerMoved(pos), Some(drag)) if shape == PaintShape::Brush => {
                    let cell = camera.screen_to_cell(viewport.rect.clamp(pos));
                    self.pending_cells.extend(drag.anchor.line(cell).skip(1));
                    self.drag = Some(Drag { anchor: cell, ..drag });
                }
                (Event::PointerButton { pos, button, pressed: false, .. }, Some(drag))
                    if button == drag.button =>
                {
                    if shape != PaintShape::Brush {
                        let end = camera.screen_to_cell(viewport.rect.clamp(pos));
                        self.pending_cells.extend(rasterize_shape(shape, drag.anchor, end, map_size));
                    }
                    ui_write.send_action(Action::Stroke(
                        drag.operation.to_edit(std::mem::take(&mut self.pending_cells)),
                    ));
                    ui_write.send_action(Action::EndStroke);
                    self.drag = None;
                }
                _ => {}
            }
        }
        // A finger that has not moved yet may be the first finger of a pinch, which must not paint.
        let may_become_pinch = is_touch && !viewport.ctx.input(|input| input.pointer.is_decidedly_dragging());
        if let Some(drag) = self.drag
            && !self.pending_cells.is_empty()
            && !may_become_pinch
        {
            let cells = std::mem::take(&mut self.pending_cells);
            ui_write.send_action(Action::Stroke(drag.operation.to_edit(cells)));
        }
    }

    /// Highlights the cells that a click, or the end of the current drag, would change.
    pub(crate) fn paint_preview(
        &self,
        painter: &Painter,
        viewport: &Response,
        ui_read: &UiReadParams,
        ui_write: &UiWriteParams,
        camera: &MapCamera,
    ) {
        let (operation, pointer) = match self.drag {
            Some(drag) => (Some(drag.operation), viewport.hover_pos().or(viewport.ctx.pointer_latest_pos())),
            None => (PaintOperation::from_tool(*ui_write.tool), viewport.hover_pos()),
        };
        let (Some(operation), Some(pointer)) = (operation, pointer) else { return };
        viewport.ctx.set_cursor_icon(CursorIcon::Crosshair);

        let end = camera.screen_to_cell(viewport.rect.clamp(pointer));
        let start = self.drag.map_or(end, |drag| drag.anchor);
        let map_size = ui_read.document.scenario().map.size();
        let cells: Vec<_> = rasterize_shape(*ui_write.paint_shape, start, end, map_size)
            .take(MAX_PREVIEW_CELL_COUNT + 1)
            .collect();
        if cells.len() > MAX_PREVIEW_CELL_COUNT {
            let bounding_box = camera.cell_to_screen(start).union(camera.cell_to_screen(end));
            paint_outline(painter, bounding_box, operation.preview_colour());
        } else {
            paint_preview_cells(painter, &cells, operation, ui_read, camera);
        }
    }
}

/// Whether a press of `button` at `position` is on the viewport, and not on a window or popup above it.
fn can_start_drag(viewport: &Response, position: Pos2, button: PointerButton) -> bool {
    matches!(button, PointerButton::Primary | PointerButton::Secondary) && is_on_viewport(viewport, position)
}

/// Whether `cell` contains the kind of item that `tool` adds.
fn has_tool_item(cell: Cell, tool: Tool, ui_read: &UiReadParams) -> bool {
    let scenario = ui_read.document.scenario();
    match tool {
        Tool::Wall => scenario.map.size().contains(cell) && !scenario.map.is_floor(cell),
        Tool::Goal(goal) => scenario.goals.at(cell) == Some(goal),
        Tool::Bot(_) => !ui_read.document.find_occupied_cells(&ui_read.bots, &[cell]).is_empty(),
        Tool::Select | Tool::Route | Tool::Remove => false,
    }
}

/// Returns the operation that removes the contents of `cell`, or if `cell` is empty, the kind of item that `tool` adds. The
/// remove tool never removes walls.
fn choose_erase_operation(cell: Cell, tool: Tool, ui_read: &UiReadParams) -> PaintOperation {
    let scenario = ui_read.document.scenario();
    if !ui_read.document.find_occupied_cells(&ui_read.bots, &[cell]).is_empty() {
        return PaintOperation::RemoveBots;
    }
    if scenario.goals.at(cell).is_some() {
        return PaintOperation::RemoveGoals;
    }
    if tool != Tool::Remove && !scenario.map.is_floor(cell) {
        return PaintOperation::RemoveWalls;
    }
    match tool {
        Tool::Wall => PaintOperation::RemoveWalls,
        Tool::Goal(_) => PaintOperation::RemoveGoals,
        _ => PaintOperation::RemoveBots,
    }
}

/// Returns the cells of the `shape` that spans `start` to `end`, clipped to a map of `map_size`.
fn rasterize_shape(shape: PaintShape, start: Cell, end: Cell, map_size: Size) -> impl Iterator<Item = Cell> {
    let cells: Box<dyn Iterator<Item = Cell>> = match shape {
        PaintShape::Brush | PaintShape::Line => Box::new(start.line(end)),
        PaintShape::Outline => {
            let row_corner = Cell::new(end.x, start.y);
            let column_corner = Cell::new(start.x, end.y);
            let edges =
                [(start, row_corner), (row_corner, end), (start, column_corner), (column_corner, end)];
            Box::new(edges.into_iter().flat_map(|(edge_start, edge_end)| edge_start.line(edge_end)))
        }
        PaintShape::FilledRectangle => {
            // Clamping the corners avoids iterating over a large area outside the map.
            let clamp_corner = |cell: Cell| {
                Cell::new(cell.x.clamp(-1, map_size.width()), cell.y.clamp(-1, map_size.height()))
            };
            Box::new(clamp_corner(start).rectangle(clamp_corner(end)))
        }
    };
    cells.filter(move |&cell| map_size.contains(cell))
}

/// Fills `cells`, and crosses out each cell to which `operation` cannot be applied.
fn paint_preview_cells(
    painter: &Painter,
    cells: &[Cell],
    operation: PaintOperation,
    ui_read: &UiReadParams,
    camera: &MapCamera,
) {
    let colour = operation.preview_colour();
    let occupied_cells = match operation {
        PaintOperation::AddWalls => ui_read.document.find_occupied_cells(&ui_read.bots, cells),
        _ => Default::default(),
    };
    for &cell in cells {
        let rect = camera.cell_to_screen(cell);
        let is_blocked = match operation {
            PaintOperation::AddWalls => occupied_cells.contains(&cell),
            PaintOperation::AddBots(_) | PaintOperation::AddGoals(_) => {
                !ui_read.document.scenario().map.is_floor(cell)
            }
            PaintOperation::RemoveWalls | PaintOperation::RemoveBots | PaintOperation::RemoveGoals => false,
        };
        if is_blocked {
            paint_blocked_cell(painter, rect);
            continue;
        }
        painter.rect_filled(rect, 0, colour.gamma_multiply(0.35));
        if cells.len() == 1 {
            paint_outline(painter, rect, colour);
        }
    }
}

fn paint_blocked_cell(painter: &Painter, rect: Rect) {
    painter.rect_filled(rect, 0, theme::ERROR.gamma_multiply(0.35));
    let cross_rect = rect.shrink(rect.width() * 0.2);
    let stroke = Stroke::new(2.5, theme::ERROR);
    painter.line_segment([cross_rect.left_top(), cross_rect.right_bottom()], stroke);
    painter.line_segment([cross_rect.left_bottom(), cross_rect.right_top()], stroke);
}

fn paint_outline(painter: &Painter, rect: Rect, colour: Color32) {
    painter.rect_stroke(rect, 0, Stroke::new(1.5, colour), StrokeKind::Inside);
}
