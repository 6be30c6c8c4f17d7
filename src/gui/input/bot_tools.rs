//! The tools that act on one bot: selecting the bot, dragging it to another cell, and editing its patrol route.

use bevy::prelude::DetectChanges;
use bevy_egui::egui::{CursorIcon, Painter, PointerButton, Pos2, Response, Stroke, StrokeKind};

use crate::{
    gui::{
        params::{UiReadParams, UiWriteParams},
        render::MapCamera,
        screen::is_touch_in_use,
        state::{Tab, Tool},
        theme,
    },
    map::{CELL, Cell, MAX_WAYPOINTS, Team},
    scenario::Placement,
    sim::{Bot, BotId, Patrol},
    workbench::Edit,
};

/// While a cell is narrower than this number of pixels, a drag always pans the camera. Otherwise, nearly every
/// drag on a crowded map would start on a bot.
const MIN_CELL_SIZE_FOR_DRAG: f32 = 8.0;

/// The hit radius, in cells, for selecting a bot with the select tool.
const SELECT_HIT_RADIUS: f32 = 1.0;

/// The hit radius, in cells, for dragging a bot and for choosing a bot with the route tool.
const EDIT_HIT_RADIUS: f32 = 0.6;

/// While a cell is narrower than this number of pixels, the hit radius is constant on the screen.
const MIN_HIT_TEST_CELL_SIZE: f32 = 16.0;

#[derive(Default)]
pub(crate) struct BotTools {
    /// The bot on which the primary button was pressed, while that button is down.
    dragged_bot: Option<BotId>,
    drop_target: Option<DropTarget>,
    /// The selected bot as it was at the start of the match.
    selected_starting_bot: Option<Bot>,
}

/// A bot that was just dropped. The edit gives the bot a new id, which is then selected.
#[derive(Clone, Copy)]
struct DropTarget {
    team: Team,
    cell: Cell,
    /// The egui frame of the drop. The workbench applies or rejects the edit before the next frame.
    frame_number: u64,
}

impl BotTools {
    pub(crate) fn is_dragging_bot(&self) -> bool {
        self.dragged_bot.is_some()
    }

    pub(crate) fn cancel_drag(&mut self) {
        self.dragged_bot = None;
    }

    /// Keeps the same bot selected when an edit or a restart reassigns the bots' ids.
    pub(crate) fn update_selection(
        &mut self,
        viewport: &Response,
        ui_read: &UiReadParams,
        ui_write: &mut UiWriteParams,
    ) {
        self.select_dropped_bot(viewport.ctx.cumulative_frame_nr(), ui_read, ui_write);
        self.preserve_selection(ui_read, ui_write);
    }

    pub(crate) fn handle_pointer(
        &mut self,
        viewport: &Response,
        painter: &Painter,
        ui_read: &UiReadParams,
        ui_write: &mut UiWriteParams,
        camera: &MapCamera,
    ) {
        let Some(pointer) = viewport.interact_pointer_pos().or(viewport.hover_pos()) else {
            self.dragged_bot = None;
            return;
        };
        match *ui_write.tool {
            Tool::Select if viewport.clicked() => {
                self.dragged_bot = None;
                select_bot_at(pointer, ui_read, ui_write, camera);
            }
            Tool::Select => self.handle_drag(viewport, painter, pointer, ui_read, ui_write, camera),
            Tool::Route => handle_route_tool(viewport, pointer, ui_read, ui_write, camera),
            _ => self.dragged_bot = None,
        }
    }

    fn select_dropped_bot(
        &mut self,
        frame_number: u64,
        ui_read: &UiReadParams,
        ui_write: &mut UiWriteParams,
    ) {
        let Some(DropTarget { team, cell, .. }) =
            self.drop_target.take_if(|target| target.frame_number < frame_number)
        else {
            return;
        };
        if let Some(bot) =
            ui_read.starting_bots.iter().rfind(|bot| bot.team == team && bot.position.cell() == cell)
        {
            ui_write.selection.0 = Some(bot.id);
        }
    }

    /// An edit or a restart can reassign the bots' ids. Moves the selection to the bot that has the same team and
    /// starting position as the selected bot had.
    fn preserve_selection(&mut self, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
        let starting_bots = &ui_read.starting_bots;
        if let Some(previous) = self.selected_starting_bot
            && ui_write.selection.0 == Some(previous.id)
        {
            if !starting_bots.is_changed() {
                return;
            }
            let candidates = starting_bots
                .iter()
                .filter(|bot| bot.team == previous.team && bot.position == previous.position);
            // If several bots start at that position, the bot with the same id is preferred.
            if let Some(bot) = candidates.min_by_key(|bot| bot.id != previous.id) {
                ui_write.selection.0 = Some(bot.id);
            }
        }
        self.selected_starting_bot =
            ui_write.selection.0.and_then(|id| starting_bots.iter().copied().find(|bot| bot.id == id));
    }

    fn handle_drag(
        &mut self,
        viewport: &Response,
        painter: &Painter,
        pointer: Pos2,
        ui_read: &UiReadParams,
        ui_write: &mut UiWriteParams,
        camera: &MapCamera,
    ) {
        if viewport.ctx.input(|input| input.pointer.primary_pressed())
            && let Some(press_origin) = viewport.ctx.input(|input| input.pointer.press_origin())
        {
            self.dragged_bot = if camera.cell_size() >= MIN_CELL_SIZE_FOR_DRAG {
                find_bot_at(press_origin, EDIT_HIT_RADIUS, ui_read, camera)
            } else {
                None
            };
        }
        let Some(bot_id) = self.dragged_bot else { return };
        let Some(placement) = ui_read.find_placement(bot_id) else {
            self.dragged_bot = None;
            return;
        };

        let cell = camera.screen_to_cell(pointer);
        let can_drop = ui_read.document.scenario().map.is_floor(cell) && viewport.rect.contains(pointer);
        if viewport.dragged() {
            viewport.ctx.set_cursor_icon(CursorIcon::Grabbing);
            let colour =
                if can_drop { theme::get_bot_colour(placement.team, placement.colour) } else { theme::ERROR };
            let stroke = Stroke::new(1.5, colour);
            painter.rect(
                camera.cell_to_screen(cell),
                3,
                colour.gamma_multiply(0.35),
                stroke,
                StrokeKind::Inside,
            );
        } else if viewport.drag_stopped() && can_drop {
            ui_write.send_edit(Edit::SetPlacement(bot_id, Placement { cell, ..placement.clone() }));
            let frame_number = viewport.ctx.cumulative_frame_nr();
            self.drop_target = Some(DropTarget { team: placement.team, cell, frame_number });
        }
        if !viewport.ctx.input(|input| input.pointer.primary_down()) {
            self.dragged_bot = None;
        }
    }
}

/// Selects the bot at `pointer`, or clears the selection. Opens the Inspect tab unless the Edit tab is open.
fn select_bot_at(pointer: Pos2, ui_read: &UiReadParams, ui_write: &mut UiWriteParams, camera: &MapCamera) {
    ui_write.selection.0 = find_bot_at(pointer, SELECT_HIT_RADIUS, ui_read, camera);
    if ui_write.selection.0.is_some() && *ui_write.tab != Tab::Edit {
        ui_write.next_tab.set(Tab::Inspect);
    }
}

/// A primary click selects a bot, or appends a waypoint to the selected bot's route. A secondary click removes
/// the waypoint under the pointer, or else the last waypoint. A tap on the last waypoint removes it.
fn handle_route_tool(
    viewport: &Response,
    pointer: Pos2,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    camera: &MapCamera,
) {
    viewport.ctx.set_cursor_icon(CursorIcon::Crosshair);
    let is_removal = viewport.clicked_by(PointerButton::Secondary);
    if !viewport.clicked() && !is_removal {
        return;
    }
    if !is_removal
        && let Some(clicked_bot) = find_bot_at(pointer, EDIT_HIT_RADIUS, ui_read, camera)
        && ui_write.selection.0 != Some(clicked_bot)
    {
        ui_write.selection.0 = Some(clicked_bot);
        return;
    }
    let Some(bot_id) = ui_write.selection.0 else { return };
    let Some(placement) = ui_read.find_placement(bot_id) else {
        ui_write.selection.0 = None;
        return;
    };

    let cell = camera.screen_to_cell(pointer);
    let mut waypoints = placement.route.as_ref().map_or_default(|route| route.to_vec());
    let is_tap_on_last_waypoint = is_touch_in_use(&viewport.ctx) && waypoints.last() == Some(&cell);
    if is_removal || is_tap_on_last_waypoint {
        remove_waypoint(&mut waypoints, cell);
    } else if ui_read.document.scenario().map.is_floor(cell)
        && waypoints.last() != Some(&cell)
        && waypoints.len() < MAX_WAYPOINTS
    {
        waypoints.push(cell);
    }
    ui_write.send_edit(Edit::SetPlacement(
        bot_id,
        Placement { route: Patrol::new(waypoints), ..placement.clone() },
    ));
}

/// Removes the last occurrence of `cell`, or the last waypoint if `cell` is not a waypoint.
fn remove_waypoint(waypoints: &mut Vec<Cell>, cell: Cell) {
    if let Some(index) = waypoints.iter().rposition(|&waypoint| waypoint == cell) {
        waypoints.remove(index);
    } else {
        waypoints.pop();
    }
}

/// Returns the bot nearest to `pointer`, if that bot is within `radius_in_cells`.
fn find_bot_at(
    pointer: Pos2,
    radius_in_cells: f32,
    ui_read: &UiReadParams,
    camera: &MapCamera,
) -> Option<BotId> {
    let point = camera.screen_to_point(pointer);
    let radius = radius_in_cells * CELL as f32 * (MIN_HIT_TEST_CELL_SIZE / camera.cell_size()).max(1.0);
    let nearest_bot = ui_read.bots.all().iter().min_by_key(|bot| bot.position.distance_squared(point))?;
    let is_hit = nearest_bot.position.distance_squared(point) as f32 <= radius * radius;
    is_hit.then_some(nearest_bot.id)
}
