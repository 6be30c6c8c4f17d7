//! The result of a comparison: what it was measured on, whether it is stale, and the rankings.

use bevy_egui::egui::{self, RichText, Ui};

use super::form::CompareForm;
use crate::{
    export::palette,
    gui::{
        markup::{show_error, show_message},
        panels::{
            overlay_selector::show_overlay_buttons,
            sweep::show_sweep,
            widgets::{show_hint, show_section_heading},
        },
        params::{UiReadParams, UiWriteParams},
        theme,
    },
    map::Team,
    platform::pluralize::format_count,
    scenario::shorten_strategy_name,
    sim::Colour,
    tournament::{CLOSE_CALL_LEGEND, Leaderboard},
    workbench::ComparisonReport,
};

pub(super) const NAME_FONT_SIZE: f32 = 12.5;

const MAX_FAILURE_MESSAGE_COUNT: usize = 20;
const MAX_LISTED_CHANGE_COUNT: usize = 4;
const STALE_OPACITY: f32 = 0.45;

pub(super) fn show_result(
    ui: &mut Ui,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    report: &ComparisonReport,
    form: &mut CompareForm,
) {
    let changes = form.list_changes(ui_read, report);
    ui.scope(|ui| {
        mark_if_stale(ui, &changes);
        for message in report.failure_messages.iter().take(MAX_FAILURE_MESSAGE_COUNT) {
            show_error(ui, message);
        }
        show_inputs(ui, report);
        if ui_read.comparison.changes().is_empty() {
            show_overlay_buttons(ui, ui_write, |overlay| {
                report.heat_map_kinds().any(|kind| overlay.heat_map_kind() == Some(kind))
            });
        }
        match &report.sweep {
            Some(sweep) => show_sweep(ui, sweep),
            None => show_leaderboard(ui, &report.leaderboard, form),
        }
    });
}

/// Unless `changes` is empty, lists them in a notice, and dims everything that `ui` draws afterwards.
pub(super) fn mark_if_stale(ui: &mut Ui, changes: &[String]) {
    if changes.is_empty() {
        return;
    }
    let listed_count = changes.len().min(MAX_LISTED_CHANGE_COUNT);
    let mut list = changes[..listed_count].join(", ");
    if listed_count < changes.len() {
        list += &format!(" and {} more", changes.len() - listed_count);
    }

    let colour = theme::to_color32(palette::to_rgb(Colour::Orange));
    let frame = egui::Frame::new().fill(colour.gamma_multiply(0.12)).corner_radius(4).inner_margin(6);
    frame.show(ui, |ui| {
        ui.take_available_width();
        show_message(ui, &format!("Out of date. Changed since: {list}."), colour);
    });
    ui.multiply_opacity(STALE_OPACITY);
}

/// Shows what `report` was measured on. The settings are collapsed at first.
fn show_inputs(ui: &mut Ui, report: &ComparisonReport) {
    show_hint(ui, &report.headline);
    for warning in report.warnings() {
        show_hint(ui, warning);
    }
    let title = RichText::new(format!("Measured on {}", report.seed_range)).size(NAME_FONT_SIZE);
    egui::CollapsingHeader::new(title).id_salt("comparison inputs").show(ui, |ui| {
        for line in &report.setting_lines {
            show_hint(ui, line);
        }
    });
}

fn show_leaderboard(ui: &mut Ui, leaderboard: &Leaderboard, form: &mut CompareForm) {
    if leaderboard.has_opponents {
        ui.checkbox(&mut form.is_pairings_window_open, "Show the table of pairings");
    }
    for team in leaderboard.teams() {
        show_ranking(ui, leaderboard, team);
    }
    show_detection_stats(ui, leaderboard);
    show_hint(ui, leaderboard.get_interval_legend());
    if leaderboard.has_close_call() {
        show_hint(ui, CLOSE_CALL_LEGEND);
    }
}

fn show_ranking(ui: &mut Ui, leaderboard: &Leaderboard, team: Team) {
    show_section_heading(
        ui,
        &format!("{team}s: % {}", leaderboard.get_result_heading(team)),
        theme::TEAM_COLOURS[team],
    );
    let grid = egui::Grid::new(team)
        .spacing([6.0, 0.0])
        .min_col_width(10.0)
        .min_row_height(17.0)
        .max_col_width(160.0);
    grid.show(ui, |ui| {
        for entry in &leaderboard.rankings[team] {
            ui.add(
                egui::Label::new(RichText::new(shorten_strategy_name(&entry.name)).size(NAME_FONT_SIZE))
                    .wrap(),
            );
            show_hint(ui, entry.format_result(team));
            show_hint(ui, if entry.is_too_close_to_call { "≈" } else { "" });
            ui.end_row();
            if team == Team::Defender
                && let Some(goal_means) = entry.format_goals(leaderboard)
            {
                ui.label("");
                show_hint(ui, goal_means);
                ui.end_row();
            }
        }
    });
}

/// Shows how often the defenders were seen, if there is one pairing and the attackers' sight is limited.
fn show_detection_stats(ui: &mut Ui, leaderboard: &Leaderboard) {
    if leaderboard.has_limited_attacker_sight
        && let [[_attacker], [defender]] = leaderboard.rankings.each_ref().map(Vec::as_slice)
        && let Some(stats) = defender.ranked_stats()
    {
        let text = format!(
            "In a match, a defender is seen {:.1} times, for {} in all.",
            stats.mean_times_seen,
            format_count(stats.mean_ticks_seen.round() as u64, "tick", "ticks")
        );
        show_hint(ui, text);
    }
}
