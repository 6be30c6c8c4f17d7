//! The banner at the top of the viewport, which shows the match's result, the player's time and script errors.

use bevy_egui::egui::{self, Align2, Color32, Response, RichText, Ui, vec2};

use crate::{
    export::headline::ResultHeadline,
    gui::{
        markup::show_scrolling_error,
        params::{UiReadParams, UiWriteParams},
        screen::{is_phone_layout, is_touch_in_use},
        state::Tab,
        theme,
    },
    map::Team,
    sim::{Outcome, format_game_time},
    workbench::{Action, PlayState},
};

/// The banner is hidden if the viewport is narrower than this number of pixels.
const MIN_VIEWPORT_WIDTH: f32 = 160.0;
const MAX_BANNER_WIDTH: f32 = 560.0;

/// In a narrower viewport, the buttons are in a row of their own below the headline.
const MIN_VIEWPORT_WIDTH_FOR_ONE_ROW: f32 = 680.0;
const MAX_STACKED_RESULT_WIDTH: f32 = 290.0;

const PHONE_HEADLINE_FONT_SIZE: f32 = 16.0;

struct Headline {
    text: String,
    colour: Color32,
}

/// `edited_script` is the script that is open in the editor. The editor shows that script's errors itself.
pub(crate) fn show_banner(
    viewport: &Response,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    edited_script: Option<&str>,
) {
    let error_messages = collect_error_messages(ui_read, edited_script);
    let is_touch = is_touch_in_use(&viewport.ctx);
    // In the Edit tab a finger edits the map, so the hints must not suggest a swipe.
    let can_swipe = is_touch && *ui_write.tab != Tab::Edit;
    let headline = match ui_read.player_round.team {
        Some(player_team) => Some(build_player_headline(ui_read, player_team, is_touch, can_swipe)),
        None => build_result_headline(ui_read),
    };
    if (headline.is_none() && error_messages.is_empty()) || viewport.rect.width() < MIN_VIEWPORT_WIDTH {
        return;
    }

    // The player's round can end while teammates play on.
    let has_ended = ui_read.outcome.get().is_some() || ui_read.player_round.result.is_some();
    // On a phone, a banner without buttons is low enough for the margin above the fitted map.
    let is_slim = is_phone_layout(&viewport.ctx) && !has_ended && error_messages.is_empty();
    let (top_offset, vertical_margin) = if is_slim { (2.0, 1.0) } else { (6.0, 5.0) };
    let area = egui::Area::new("banner".into())
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(viewport.rect.center_top() + vec2(0.0, top_offset))
        .order(egui::Order::Middle)
        .constrain_to(viewport.rect)
        // A swipe that starts on a banner without controls reaches the map.
        .interactable(has_ended || !error_messages.is_empty())
        .fade_in(false);
    area.show(&viewport.ctx, |ui| {
        egui::Frame::popup(ui.style()).inner_margin(vec2(12.0, vertical_margin)).show(ui, |ui| {
            ui.set_max_width((viewport.rect.width() - 48.0).min(MAX_BANNER_WIDTH));
            if !error_messages.is_empty() {
                show_scrolling_error(ui, &error_messages.join("\n"), viewport.rect.height() * 0.4);
            }
            let Some(headline) = headline else { return };
            let subtitle = build_player_subtitle(ui_read, is_touch, can_swipe);
            let fits_one_row =
                viewport.rect.width() >= MIN_VIEWPORT_WIDTH_FOR_ONE_ROW && !is_phone_layout(ui.ctx());
            if has_ended && !fits_one_row {
                ui.set_width(ui.available_width().min(MAX_STACKED_RESULT_WIDTH));
                ui.vertical_centered(|ui| show_headline(ui, headline, subtitle));
                ui.columns(2, |columns| show_stacked_buttons(columns, ui_read, ui_write));
                ui.add_space(4.0);
                return;
            }
            ui.spacing_mut().interact_size.y = 22.0;
            ui.horizontal(|ui| {
                show_headline(ui, headline, subtitle);
                if has_ended {
                    show_restart_button(ui, 0, ui_read, ui_write);
                    show_restart_button(ui, 1, ui_read, ui_write);
                }
            });
        });
    });
}

fn show_headline(ui: &mut Ui, headline: Headline, subtitle: Option<String>) {
    let mut text = RichText::new(headline.text).heading().color(headline.colour);
    if is_phone_layout(ui.ctx()) {
        text = text.size(PHONE_HEADLINE_FONT_SIZE);
    }
    ui.label(text);
    if let Some(subtitle) = subtitle {
        ui.add(egui::Label::new(RichText::new(subtitle).color(theme::SECONDARY_TEXT)).truncate());
    }
}

/// Fills each of the two `columns` with a restart button.
fn show_stacked_buttons(columns: &mut [Ui], ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
    for (seed_offset, column) in (0..).zip(columns) {
        column.vertical_centered_justified(|ui| show_restart_button(ui, seed_offset, ui_read, ui_write));
    }
}

/// Draws the button that restarts the match with the current seed plus `seed_offset`, which is 0 or 1.
fn show_restart_button(ui: &mut Ui, seed_offset: u64, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
    let label = match seed_offset {
        0 if ui_read.player_round.team.is_some() => "Try again",
        0 => "Watch again",
        _ => "Next seed",
    };
    if ui.button(label).clicked() {
        // Resuming comes before restarting, so that a round with a player still waits for a key press.
        ui_write.send_action(Action::SetPaused(false));
        ui_write.restart_match(seed_offset);
    }
}

/// Returns the failure that stopped the match, or else the load errors of the scenario's scripts.
fn collect_error_messages(ui_read: &UiReadParams, edited_script: Option<&str>) -> Vec<String> {
    if let Some(failure) = &ui_read.status.failure
        && (edited_script.is_none() || failure.strategy.as_deref() != edited_script)
    {
        return vec![failure.to_string()];
    }
    let mut messages = Vec::new();
    for (script, error) in ui_read.scripts.errors() {
        if Some(script) != edited_script && ui_read.document.scenario().scripts().contains(&script) {
            messages.push(format!("{error}\nThe last good version plays on."));
        }
    }
    messages
}

/// Describes the outcome of a match without a player. Returns `None` until the match has a result.
fn build_result_headline(ui_read: &UiReadParams) -> Option<Headline> {
    let outcome = ui_read.outcome.get()?;
    let survivor_count = ui_read.bots.team(Team::Defender).len();
    let has_goals = !ui_read.goals.at_start().is_empty();
    let result =
        ResultHeadline::new(outcome, ui_read.status.tick, survivor_count, &ui_read.metrics, has_goals)?;
    Some(Headline { text: result.text, colour: theme::to_color32(result.colour) })
}

/// Returns the prompt to start, the elapsed time, or the outcome from the point of view of `player_team`.
fn build_player_headline(
    ui_read: &UiReadParams,
    player_team: Team,
    is_touch: bool,
    can_swipe: bool,
) -> Headline {
    let Some((outcome, tick_count)) = ui_read.player_round.result else {
        let text = if !ui_read.is_awaiting_player() {
            format_game_time(ui_read.status.tick)
        } else if can_swipe {
            "Swipe to start".to_owned()
        } else if is_touch {
            "Press Play to start".to_owned()
        } else {
            "Press an arrow key to start".to_owned()
        };
        return Headline { text, colour: theme::TEXT };
    };

    let time = format_game_time(tick_count);
    let has_goals = !ui_read.goals.at_start().is_empty();
    let has_exits = !ui_read.goals.at_start().exits().is_empty();
    let text = match (player_team, outcome) {
        (Team::Defender, Outcome::Escaped) if !has_exits => format!("You took it all in {time}"),
        (Team::Defender, Outcome::Escaped) => format!("You got out in {time}"),
        (Team::Defender, Outcome::Caught) => format!("You were caught after {time}"),
        (Team::Defender, _) if !has_goals => format!("You lasted the whole {time}"),
        (Team::Attacker, Outcome::Caught) => format!("You caught them all in {time}"),
        (Team::Attacker, Outcome::Escaped) => "You let a defender get away".to_owned(),
        (Team::Attacker, _) if has_goals => format!("You kept them in for {time}"),
        _ => "You ran out of time".to_owned(),
    };
    Headline {
        text,
        colour: outcome.winner(has_goals).map_or(theme::TEXT, |winner| theme::TEAM_COLOURS[winner]),
    }
}

/// Returns a hint, the player's remaining objective, or the player's best time. Returns `None` if there is no player.
fn build_player_subtitle(ui_read: &UiReadParams, is_touch: bool, can_swipe: bool) -> Option<String> {
    let round = &ui_read.player_round;
    let player_team = round.team?;
    let has_ended = round.result.is_some();
    let is_in_progress = !has_ended && !ui_read.is_awaiting_player();

    let subtitle = if is_in_progress && *ui_read.play_state == PlayState::Paused {
        format!("Paused: press {} to go on", if is_touch { "Play" } else { "Space" })
    } else if can_swipe && ui_read.is_awaiting_player() {
        "Tap to stand still".to_owned()
    } else if player_team == Team::Defender && is_in_progress && !ui_read.goals.is_empty() {
        match ui_read.goals.loot().len() {
            0 => "Now for the exit!".to_owned(),
            loot_count => format!("{loot_count} loot to go"),
        }
    } else if round.is_new_best {
        "Your best yet!".to_owned()
    } else if has_ended && round.is_practice {
        "Practice: no record".to_owned()
    } else {
        format!("Your best: {}", format_game_time(round.previous_best_ticks?))
    };
    Some(subtitle)
}
