//! Chooses the text beside each bot, and lays the labels out so that they do not overlap.

use bevy::{ecs::system::SystemParam, prelude::Query};
use bevy_egui::egui::{Align2, FontId, Painter, Pos2, Rect, Vec2, vec2};

use crate::{
    export::frame::Appearances,
    gui::{
        params::UiReadParams,
        render::{BotProjector, MapCamera},
        theme::{self, BACKGROUND, TEXT},
    },
    map::Team,
    scenario::shorten_strategy_name,
    sim::{Bot, BotId, Colour, Roster},
};

/// If there are more bots than this, only the labels that strategies set are shown.
const MAX_BOTS_WITH_DEFAULT_LABELS: usize = 16;

/// If strategies set more labels than this, only the selected bot's label is shown.
const MAX_STRATEGY_LABEL_COUNT: usize = 60;

/// The number of rows on each side of a bot that are searched for a free position.
const SEARCHED_ROW_COUNT: i32 = 16;

const FONT: FontId = FontId::proportional(12.5);

#[derive(SystemParam)]
pub(super) struct BotLabels<'w, 's> {
    camera: MapCamera<'w, 's>,
    bot_projector: BotProjector<'w, 's>,
    coloured_bots: Query<'w, 's, (&'static BotId, &'static Colour)>,
}

impl BotLabels<'_, '_> {
    /// Paints the label that each bot's strategy sets, or else the bot's default label.
    pub(super) fn paint_labels(
        &self,
        painter: &Painter,
        ui_read: &UiReadParams,
        selected_bot: Option<BotId>,
    ) {
        let appearances = Appearances::new(&ui_read.strategies);
        let mut layout = LabelLayout::new(painter.clip_rect().shrink(6.0), self.camera.cell_size());
        let mut is_player_labelled = [false; 2];
        for bot in select_candidate_bots(&ui_read.bots, &appearances, selected_bot) {
            if ui_read.inspection.is_hidden(bot.id, bot.team) {
                continue;
            }
            let is_player = ui_read.document.registry()[bot.kind].needs_keyboard;
            let label = if let Some(label) = appearances.find_label(bot.id) {
                label.to_owned()
            } else if is_player && !is_player_labelled[bot.team] {
                is_player_labelled[bot.team] = true;
                "you".to_owned()
            } else if let Some(label) = self.find_default_label(bot, ui_read) {
                label
            } else {
                continue;
            };
            let custom_colour = appearances.find_custom_colour(bot.id, self.find_colour_component(bot.id));
            let galley = painter.layout_no_wrap(label, FONT, theme::get_bot_colour(bot.team, custom_colour));
            let rect = layout.allocate_rect(self.bot_projector.bot_to_screen(bot), bot.team, galley.size());
            painter.rect_filled(rect.expand2(vec2(4.0, 1.0)), 4, BACKGROUND.gamma_multiply(0.8));
            painter.galley(rect.min, galley, TEXT);
        }
    }

    fn find_colour_component(&self, bot_id: BotId) -> Option<Colour> {
        self.coloured_bots.iter().find(|&(&id, _)| id == bot_id).map(|(_, &colour)| colour)
    }

    /// Returns the number of teammates at the bot's position, if `bot` is the last of several. Otherwise returns
    /// the name of the bot's strategy, if nothing else distinguishes that strategy from the team's.
    fn find_default_label(&self, bot: &Bot, ui_read: &UiReadParams) -> Option<String> {
        let teammates = ui_read.bots.team(bot.team).iter();
        let mut coincident_bots = teammates.filter(|teammate| teammate.position == bot.position);
        let coincident_count = coincident_bots.clone().count();
        if coincident_count > 1 && coincident_bots.next_back() == Some(bot) {
            return Some(format!("×{coincident_count}"));
        }

        let strategy_name = &ui_read.document.registry()[bot.kind].name;
        let team_strategy_name = &ui_read.document.scenario().teams[bot.team].strategy;
        let has_custom_colour = self.find_colour_component(bot.id).is_some();
        if has_custom_colour || strategy_name.eq_ignore_ascii_case(team_strategy_name) {
            return None;
        }
        Some(shorten_strategy_name(strategy_name))
    }
}

/// Returns the bots that may have a label, in the order in which their labels are laid out.
fn select_candidate_bots<'a>(
    bots: &'a Roster,
    appearances: &Appearances,
    selected_bot: Option<BotId>,
) -> Vec<&'a Bot> {
    if bots.all().len() <= MAX_BOTS_WITH_DEFAULT_LABELS {
        return bots.all().iter().collect();
    }
    let mut labelled_ids: Vec<_> = appearances.labelled_ids().collect();
    if labelled_ids.len() > MAX_STRATEGY_LABEL_COUNT {
        labelled_ids.retain(|&id| Some(id) == selected_bot);
    }
    labelled_ids.into_iter().filter_map(|id| bots.get(id)).collect()
}

/// Greedy label placement: each label takes the first row near its bot that no earlier label occupies.
struct LabelLayout {
    bounds: Rect,
    cell_size: f32,
    occupied_rects: Vec<Rect>,
}

impl LabelLayout {
    fn new(bounds: Rect, cell_size: f32) -> Self {
        Self { bounds, cell_size, occupied_rects: Vec::new() }
    }

    fn allocate_rect(&mut self, bot_centre: Pos2, team: Team, label_size: Vec2) -> Rect {
        // The teams' labels go on opposite sides, so that they do not overlap during a chase.
        let (y_sign, alignment) = match team {
            Team::Attacker => (-1.0, Align2::CENTER_BOTTOM),
            Team::Defender => (1.0, Align2::CENTER_TOP),
        };
        let anchor = bot_centre + vec2(0.0, y_sign * (self.cell_size / 2.0 + 4.0));
        let mut rect = self.shift_into_bounds(alignment.anchor_size(anchor, label_size));
        if self.bounds.contains(bot_centre) {
            rect = self.find_free_rect(rect, y_sign).unwrap_or(rect);
        }
        self.occupied_rects.push(rect);
        rect
    }

    /// Moves `rect` horizontally into the bounds, by at most half its width.
    fn shift_into_bounds(&self, rect: Rect) -> Rect {
        let shift =
            (self.bounds.left() - rect.left()).max(0.0) + (self.bounds.right() - rect.right()).min(0.0);
        rect.translate(vec2(shift.clamp(-rect.width() / 2.0, rect.width() / 2.0), 0.0))
    }

    /// Searches the rows from `preferred_rect` away from the bot, and then the rows on the bot's opposite side.
    fn find_free_rect(&self, preferred_rect: Rect, y_sign: f32) -> Option<Rect> {
        let row_height = preferred_rect.height() + 3.0;
        let first_opposite_row = 1 + (self.cell_size / row_height).ceil() as i32;
        let opposite_rows = (first_opposite_row..first_opposite_row + SEARCHED_ROW_COUNT).map(|row| -row);
        (0..SEARCHED_ROW_COUNT)
            .chain(opposite_rows)
            .map(|row| preferred_rect.translate(vec2(0.0, y_sign * row as f32 * row_height)))
            .find(|&rect| self.is_free(rect))
    }

    fn is_free(&self, rect: Rect) -> bool {
        self.bounds.y_range().contains(rect.center().y)
            && !self.occupied_rects.iter().any(|occupied| occupied.expand2(vec2(8.0, 1.0)).intersects(rect))
    }
}
