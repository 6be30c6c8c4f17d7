//! The window with a comparison's table of pairings, from which a match can be opened.

use bevy_egui::egui::{self, Context, RichText, Ui, Vec2, vec2};

use super::{
    form::CompareForm,
    result::{NAME_FONT_SIZE, mark_if_stale},
};
use crate::{
    gui::{
        panels::widgets::{show_hint, show_win_rate_cell},
        params::{UiReadParams, UiWriteParams},
        theme,
    },
    map::Team,
    scenario::{Scenario, TeamSettings, shorten_strategy_name},
    tournament::{Table, TableCell, TableHeader},
    workbench::{Action, Edit},
};

const PAIRING_CELL_SIZE: Vec2 = vec2(46.0, 24.0);

/// The maximum number of characters in a header of the table of pairings.
const MAX_HEADER_LENGTH: usize = 28;

/// Shows the table of pairings in a window inside `map_area`. A click on a cell opens one of its matches.
pub(in crate::gui::panels) fn show_pairings_window(
    context: &Context,
    ui_read: &UiReadParams,
    ui_write: &mut UiWriteParams,
    form: &mut CompareForm,
    map_area: egui::Rect,
) {
    let Some(result) = ui_read.comparison.report() else {
        return;
    };
    let leaderboard = &result.leaderboard;
    if !leaderboard.has_opponents || result.sweep.is_some() {
        return;
    }

    let changes = form.list_changes(ui_read, result);
    let defender_count = leaderboard.rankings[Team::Defender].len();
    let width = (230.0 + 48.0 * defender_count as f32).max(340.0).min(map_area.width());
    let window = egui::Window::new("Pairings")
        // egui stores a window's size by id. An id that includes the size lets the window resize.
        .id(egui::Id::new(("pairings", width as u32, map_area.height() as u32)))
        .open(&mut form.is_pairings_window_open)
        .collapsible(false)
        .resizable(false)
        .max_size(map_area.size() - vec2(32.0, 64.0))
        .default_size([width, map_area.height()])
        .default_pos(map_area.min + vec2(8.0, 8.0))
        .constrain_to(map_area);
    let mut clicked_pairing = None;
    window.show(context, |ui| {
        mark_if_stale(ui, &changes);
        let caption = leaderboard.pairings_caption();
        show_hint(ui, format!("The share of matches in which {caption}, on {}.", result.seed_range));
        show_hint(ui, "Click a cell to watch one of its matches.");
        egui::ScrollArea::both().show(ui, |ui| {
            clicked_pairing = show_pairings_table(ui, &Table::from_pairings(leaderboard));
        });
    });

    if let Some(pairing) = clicked_pairing {
        let rows: Vec<_> = result.results.select_pairing_rows(pairing).collect();
        let row = rows[form.pairing_click_count % rows.len()];
        form.pairing_click_count += 1;
        form.is_pairings_window_open = false;
        let scenario = result.results.tournament.scenario_of(row.match_key);
        open_match(ui_read, ui_write, scenario, result.format_match_name(row.match_key));
    }
}

/// Starts playing `scenario`, which is a match of the tournament. If it needs a copy, that is named `copy_name`.
fn open_match(ui_read: &UiReadParams, ui_write: &mut UiWriteParams, scenario: Scenario, copy_name: String) {
    // Unpause before the restart, so that a match with a player still waits for the first key press.
    ui_write.send_action(Action::SetPaused(false));
    if differs_only_in_strategies_and_seed(ui_read.document.scenario(), &scenario) {
        for team in Team::BOTH {
            ui_write.send_edit(Edit::SetStrategy(team, scenario.teams[team].strategy.clone()));
        }
        ui_write.send_action(Action::Restart(scenario.seed));
    } else {
        // The bots, walls or settings differ. Open a copy, so that Save cannot overwrite the original.
        ui_write.send_action(Action::OpenInMemory(copy_name, Box::new(scenario)));
    }
}

/// Whether selecting the strategies and the seed of `target` converts `current` to `target`.
fn differs_only_in_strategies_and_seed(current: &Scenario, target: &Scenario) -> bool {
    Team::BOTH.into_iter().all(|team| differs_only_in_strategy(&current.teams[team], &target.teams[team]))
        && *target == Scenario { teams: target.teams.clone(), seed: target.seed, ..current.clone() }
}

fn differs_only_in_strategy(current: &TeamSettings, target: &TeamSettings) -> bool {
    // Selecting the current strategy keeps the parameter values, and selecting another clears them.
    let has_matching_parameters = if current.strategy == target.strategy {
        current.parameters == target.parameters
    } else {
        target.parameters.is_empty()
    };
    has_matching_parameters && current.speed == target.speed && current.sight == target.sight
}

/// Renders a table from [`Table::from_pairings`], and returns the pairing whose cell was clicked.
fn show_pairings_table(ui: &mut Ui, table: &Table) -> Option<[usize; 2]> {
    let mut clicked_pairing = None;
    egui::Grid::new("pairings").spacing([2.0, 2.0]).min_col_width(PAIRING_CELL_SIZE.x).show(ui, |ui| {
        ui.label("");
        show_rotated_headers(ui, &table.column_headers);
        ui.end_row();

        for row in &table.rows {
            let attacker = &row.header;
            let name = RichText::new(abbreviate_header(attacker)).size(NAME_FONT_SIZE);
            ui.label(name.color(theme::TEAM_COLOURS[Team::Attacker]));
            for (defender, cell) in table.column_headers.iter().zip(&row.cells) {
                let response = show_win_rate_cell(ui, PAIRING_CELL_SIZE, cell.blended_value());
                if response.on_hover_text(format_pairing_tooltip(cell, attacker, defender)).clicked()
                    && let Some(attacker_index) = attacker.entrant_index
                    && let Some(defender_index) = defender.entrant_index
                {
                    clicked_pairing = Some([attacker_index, defender_index]);
                }
            }
            ui.end_row();
        }
    });
    clicked_pairing
}

/// Draws the defenders' names rotated by 90°, so that the columns can be narrow.
fn show_rotated_headers(ui: &mut Ui, headers: &[TableHeader]) {
    let layout_header = |header: &TableHeader| {
        let font = egui::FontId::proportional(NAME_FONT_SIZE);
        ui.painter().layout_no_wrap(abbreviate_header(header), font, theme::TEAM_COLOURS[Team::Defender])
    };
    let galleys: Vec<_> = headers.iter().map(layout_header).collect();
    let max_text_width = galleys.iter().map(|galley| galley.size().x).fold(0.0, f32::max);
    for galley in galleys {
        let cell_size = vec2(PAIRING_CELL_SIZE.x, max_text_width + 4.0);
        let (rect, _) = ui.allocate_exact_size(cell_size, egui::Sense::hover());
        let text_origin = rect.center_bottom() - vec2(galley.size().y / 2.0, 2.0);
        let shape = egui::epaint::TextShape::new(text_origin, galley, theme::TEXT);
        ui.painter().add(shape.with_angle(-std::f32::consts::FRAC_PI_2));
    }
}

/// Shortens an entrant's name to [`MAX_HEADER_LENGTH`] characters. The cells' tooltips have the full name.
fn abbreviate_header(header: &TableHeader) -> String {
    let name = shorten_strategy_name(&header.text);
    if name.chars().count() > MAX_HEADER_LENGTH {
        format!("{name:.length$}…", length = MAX_HEADER_LENGTH - 1)
    } else {
        name
    }
}

fn format_pairing_tooltip(cell: &TableCell, attacker: &TableHeader, defender: &TableHeader) -> String {
    let statistics = cell.details.as_ref().map_or_default(|details| {
        format!("{}\nMatches: {}\nMedian ticks: {}", cell.text, details.match_count, details.median_ticks)
    });
    format!("{} v {}\n{statistics}", attacker.text, defender.text)
}
