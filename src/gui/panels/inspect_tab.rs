//! The Inspect tab: the selected bot's state and the explanation of its next move, the analysis and the plots.

use bevy_egui::egui::{
    self, Align2, FontId, Painter, Pos2, Rect, RichText, Sense, Ui, text::LayoutJob, vec2,
};

use super::{
    analysis::show_analysis_section,
    overlay_selector::show_overlay_section,
    plots::{PlotMetric, show_plots},
    widgets::{show_hint, show_labelled_row, show_section_heading},
};
use crate::{
    gui::{
        markup::show_message,
        params::{UiReadParams, UiWriteParams},
        screen::is_touch_in_use,
        state::CameraMode,
        theme,
    },
    map::{Direction, Team},
    scenario::shorten_strategy_name,
    sim::{Bot, Explanation},
};

pub(super) fn show_inspect_tab(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    plot_metric: &mut PlotMetric,
) {
    show_selected_bot(ui, ui_read, ui_write);
    show_analysis_section(ui, ui_read, ui_write);
    show_overlay_section(ui, ui_read, ui_write);
    show_plots(ui, ui_read, plot_metric);
}

fn show_selected_bot(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
    let Some(bot_id) = ui_write.selection.0 else {
        let verb = if is_touch_in_use(ui.ctx()) { "Tap" } else { "Click" };
        ui.label(format!("{verb} a bot to see why it does what it does."));
        return;
    };
    let Some(bot) = ui_read.bots.get(bot_id) else {
        ui.label(format!("Bot {bot_id} has left the map. Step back to see how."));
        return;
    };
    ui.horizontal(|ui| show_bot_heading(ui, ui_read, ui_write, bot));
    ui.scope(|ui| show_bot_properties(ui, ui_read, bot));
    if let Some(explanation) = ui_read.inspection.get_explanation(bot_id) {
        show_explanation(ui, explanation, bot.team);
    }
}

fn show_bot_heading(ui: &mut Ui, ui_read: &UiReadParams, ui_write: &mut UiWriteParams, bot: &Bot) {
    let team_name = match bot.team {
        Team::Attacker => "Attacker",
        Team::Defender => "Defender",
    };
    ui.label(RichText::new(format!("{team_name} {}", bot.id)).heading().color(theme::TEAM_COLOURS[bot.team]));
    if let Some(alertness) = ui_read.strategies.get_alertness(bot.id) {
        ui.colored_label(theme::get_alertness_colour(bot.team, alertness), alertness.to_string());
    }
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        let is_following = *ui_write.camera_mode == CameraMode::Follow;
        if ui.add(egui::Button::new("Follow").selected(is_following)).on_hover_text("C").clicked() {
            ui_write.toggle_camera_follow();
        }
    });
}

fn show_bot_properties(ui: &mut Ui, ui_read: &UiReadParams, bot: &Bot) {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().interact_size.y = 17.0;
    let properties = [
        ("Strategy", shorten_strategy_name(&ui_read.document.registry()[bot.kind].name)),
        ("Position", format!("{}, {} in cell {}", bot.position.x, bot.position.y, bot.position.cell())),
        ("Heading", format!("{}, at speed {}", bot.heading, bot.speed)),
    ];
    for (label, value) in properties {
        show_labelled_row(ui, label, |ui| ui.add(egui::Label::new(value).truncate()));
    }
}

fn show_explanation(ui: &mut Ui, explanation: &Explanation, team: Team) {
    let next_move = explanation.intent.map_or("stand still", Into::into);
    show_section_heading(ui, &format!("Next move: {next_move}"), theme::TEAM_COLOURS[team]);
    ui.scope(|ui| {
        // Reserve three lines, so that the widgets below do not move when the text changes.
        ui.set_min_height(50.0);
        if explanation.reason.is_empty() {
            ui.label("This strategy gives no reason.");
        } else {
            show_message(ui, &explanation.reason, theme::TEXT);
        }
    });
    show_direction_scores(ui, explanation, team);
    if !explanation.memory.is_empty() {
        show_hint(ui, format!("Memory: {}", explanation.memory));
    }
}

/// Draws the score of each direction on that side of the scores' label, and highlights the chosen direction.
fn show_direction_scores(ui: &mut Ui, explanation: &Explanation, team: Team) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 78.0), Sense::hover());
    let painter = ui.painter();
    for direction in Direction::ALL {
        let (dx, dy) = direction.delta();
        let centre = rect.center() + vec2(dx as f32 * 100.0, dy as f32 * 28.0);
        let score_rect = Rect::from_center_size(centre, vec2(74.0, 22.0));
        let score = explanation.scores[direction as usize];
        let (fill, text_colour) = if explanation.intent == Some(direction) {
            (theme::TEAM_COLOURS[team], theme::BACKGROUND)
        } else if score.is_some() {
            (theme::WIDGET_FILL, theme::TEXT)
        } else {
            (theme::FLOOR, theme::WALL)
        };
        let score_text =
            score.map_or_default(|score| format!(" {}", (score * 10.0).round() / 10.0).replace("inf", "∞"));
        let text = format!("{}{score_text:.8}", to_arrow(direction));
        painter.rect_filled(score_rect, 4, fill);
        painter.text(
            score_rect.center(),
            Align2::CENTER_CENTER,
            text,
            FontId::proportional(13.0),
            text_colour,
        );
    }
    show_score_label(painter, rect.center(), &explanation.score_label);
}

fn to_arrow(direction: Direction) -> char {
    match direction {
        Direction::Left => '⬅',
        Direction::Right => '➡',
        Direction::Up => '⬆',
        Direction::Down => '⬇',
    }
}

/// Draws `label` around `centre`, wrapped to at most two rows.
fn show_score_label(painter: &Painter, centre: Pos2, label: &str) {
    let mut layout_job =
        LayoutJob::simple(label.to_owned(), FontId::proportional(11.5), theme::SECONDARY_TEXT, 120.0);
    layout_job.halign = egui::Align::Center;
    layout_job.wrap.max_rows = 2;
    let galley = painter.layout_job(layout_job);
    painter.galley(centre - vec2(0.0, galley.size().y / 2.0), galley, theme::SECONDARY_TEXT);
}
