//! The Edit tab, and its tools on the map.

use std::collections::HashSet;

use bevy::prelude::Messages;
use bevy_egui::egui::{Event, Key, Modifiers, PointerButton, accesskit::Role};

use super::harness::{ATTACKER_CELL, DEFENDER_CELL, TestWindow};
use crate::{
    gui::state::Selection,
    map::{Cell, Team},
    sim::{Colour, Simulation, Terrain},
    workbench::{Action, Edit},
};

const EMPTY_CELL: Cell = Cell::new(3, 0);

fn open_edit_tab() -> TestWindow {
    let mut window = TestWindow::with_room();
    window.click("Edit");
    window
}

fn is_floor(window: &TestWindow, cell: Cell) -> bool {
    window.world().resource::<Terrain>().is_floor(cell)
}

/// Drags the attacker to [`EMPTY_CELL`]. Returns after the frame of the drop, before the edit is applied.
fn drag_attacker(window: &mut TestWindow) {
    let start = window.locate_cell(ATTACKER_CELL);
    let end = window.locate_cell(EMPTY_CELL);
    window.harness.hover_at(start);
    window.harness.drag_at(start);
    window.harness.hover_at(end);
    window.process_input();
    window.harness.input_mut().events.push(Event::PointerButton {
        pos: end,
        button: PointerButton::Primary,
        pressed: false,
        modifiers: Modifiers::NONE,
    });
    window.harness.step();
}

fn find_selected_cell(window: &TestWindow) -> Option<Cell> {
    let bot_id = window.world().resource::<Selection>().0?;
    Some(window.world().roster().get(bot_id)?.position.cell())
}

#[test]
fn dragged_bot_is_selected() {
    let mut window = TestWindow::with_room();
    drag_attacker(&mut window);
    window.process_input();
    assert_eq!(find_selected_cell(&window), Some(EMPTY_CELL));
}

#[test]
fn rejected_drag_does_not_select_a_bot_that_is_added_later() {
    let mut window = TestWindow::with_room();
    drag_attacker(&mut window);
    // A wall that is painted just before the drop makes the workbench reject the drop.
    let mut actions = window.harness.state_mut().world_mut().resource_mut::<Messages<Action>>();
    let drop_action = actions.drain().last().expect("the drop sends an action");
    actions.write_batch([Action::Edit(Edit::PaintWalls(vec![EMPTY_CELL])), drop_action]);
    window.process_input();

    window.send_action(Action::Undo);
    window.send_action(Action::Edit(Edit::AddBots(Team::Attacker, vec![EMPTY_CELL])));
    assert_eq!(window.world().roster().team(Team::Attacker).len(), 2);
    assert_eq!(find_selected_cell(&window), None);
}

#[test]
fn by_seed_says_that_it_removed_the_routes() {
    let mut window = TestWindow::with_room();
    window.select_menu_item("test", "heist");
    window.click("Edit");
    window.click("Use");
    window.assert_text("Removed 4 routes, 16 route stops and 5 fixed starts.");
}

#[test]
fn opening_the_tab_selects_the_wall_tool() {
    let mut window = open_edit_tab();
    assert!(is_floor(&window, EMPTY_CELL));
    window.click_cell(EMPTY_CELL);
    assert!(!is_floor(&window, EMPTY_CELL));
}

#[test]
fn defender_tool_adds_a_defender_in_the_clicked_cell() {
    let mut window = open_edit_tab();
    window.click("Defender (D)");
    window.click_cell(EMPTY_CELL);
    let roster = window.world().roster();
    let defender_cells: HashSet<_> =
        roster.team(Team::Defender).iter().map(|bot| bot.position.cell()).collect();
    assert_eq!(defender_cells, HashSet::from([DEFENDER_CELL, EMPTY_CELL]));
}

#[test]
fn undo_reverts_an_edit_and_redo_reapplies_it() {
    let mut window = open_edit_tab();
    assert!(!window.is_control_enabled("Undo"));
    window.click_cell(EMPTY_CELL);
    assert!(!window.is_control_enabled("Redo"));
    window.click("Undo");
    assert!(is_floor(&window, EMPTY_CELL));
    window.click("Redo");
    assert!(!is_floor(&window, EMPTY_CELL));
}

#[test]
fn adding_loot_suggests_the_thief_strategy() {
    let mut window = open_edit_tab();
    window.click("Loot (M)");
    window.click_cell(EMPTY_CELL);
    window.assert_text("null ignores goals.");
    window.click("Use thief");
    assert_eq!(window.find_running_strategy(Team::Defender), "thief");
    window.assert_no_text("ignores goals.");
}

#[test]
fn bot_strategy_menu_sets_and_removes_an_override() {
    let mut window = open_edit_tab();
    window.click("Select (S)");
    window.click_cell(ATTACKER_CELL);
    window.select_menu_item("The team's strategy", "null");
    assert_eq!(window.find_running_strategy(Team::Attacker), "null");
    assert_eq!(window.scenario().teams[Team::Attacker].strategy, "chaser");
    window.select_menu_item("null", "The team's strategy");
    assert_eq!(window.find_running_strategy(Team::Attacker), "chaser");
}

#[test]
fn colour_swatch_sets_the_colour_of_the_selected_bot() {
    let mut window = open_edit_tab();
    window.click("Select (S)");
    window.click_cell(ATTACKER_CELL);
    window.click("pink");
    assert_eq!(window.scenario().bots.fixed_bots()[0].colour, Some(Colour::Pink));
}

#[test]
fn clearing_the_sight_checkbox_limits_the_sight_of_the_selected_bot() {
    let mut window = open_edit_tab();
    window.click("Select (S)");
    window.click_cell(ATTACKER_CELL);
    window.click("all");
    assert!(window.scenario().has_limited_sight(Team::Attacker));
    window.assert_text("Cone");
}

#[test]
fn scatter_adds_five_bots_by_default() {
    let mut window = open_edit_tab();
    window.click("attackers");
    assert_eq!(window.world().roster().team(Team::Attacker).len(), 6);
}

#[test]
fn resize_applies_the_typed_width() {
    let mut window = open_edit_tab();
    assert!(!window.is_control_enabled("Resize"));
    window.focus_row_input("Size", Role::SpinButton);
    window.replace_text("12");
    window.press_key(Key::Enter);
    window.click("Resize");
    assert_eq!(window.world().resource::<Terrain>().size().width(), 12);
}
