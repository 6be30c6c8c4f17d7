//! The Match tab.

use bevy_egui::egui::{Key, accesskit::Role};

use super::harness::{ROOM_MAP, TestWindow};
use crate::{
    gui::state::ViewOptions, map::Team, pathfinding::DangerModel, scenario::Scenario, sim::Simulation,
};

#[test]
fn selecting_a_strategy_changes_the_running_match_without_a_restart() {
    let mut window = TestWindow::with_room();
    window.run_ticks(3);
    window.select_menu_item("null", "run-away");
    assert_eq!(window.find_running_strategy(Team::Defender), "run-away");
    assert_eq!(window.find_running_strategy(Team::Attacker), "chaser");
    assert_eq!(window.tick(), 3);
}

#[test]
fn selecting_a_bundled_scenario_opens_it() {
    let mut window = TestWindow::with_room();
    window.select_menu_item("test", "corner");
    assert_eq!(window.scenario().map, Scenario::from_bundled("corner").map);
}

#[test]
fn defender_heading_counts_captures() {
    let mut window = TestWindow::with_room();
    window.assert_text("1 LEFT, 0 CAUGHT");
    window.run_ticks(100);
    window.assert_text("0 LEFT, 1 CAUGHT");
}

#[test]
fn typed_seed_is_applied_only_after_enter() {
    let mut window = TestWindow::with_room();
    window.run_ticks(3);
    window.focus_row_input("Seed", Role::SpinButton);
    window.replace_text("77");
    assert_ne!(window.scenario().seed, 77);
    window.press_key(Key::Enter);
    assert_eq!(window.scenario().seed, 77);
    assert_eq!(window.tick(), 0);
}

#[test]
fn parameter_input_sets_the_parameter_of_its_team() {
    let mut window = TestWindow::from_map(ROOM_MAP, "chaser", "repel");
    let registry = window.world().resource();
    let parameter = window.scenario().parameters_of(Team::Defender, registry)[0].clone();
    let new_value = *parameter.range.end();
    assert_ne!(new_value, parameter.default);
    window.focus_row_input(&parameter.name, Role::SpinButton);
    window.replace_text(&new_value.to_string());
    window.press_key(Key::Enter);
    assert_eq!(window.scenario().teams[Team::Defender].parameters.get(&parameter), new_value);
}

#[test]
fn danger_buttons_set_the_danger_model() {
    let mut window = TestWindow::with_room();
    for &model in DangerModel::ALL.iter().rev() {
        window.click(&model.to_string());
        assert_eq!(window.world().snapshot().view().danger_model(), model);
    }
}

#[test]
fn grid_checkbox_shows_the_grid() {
    let mut window = TestWindow::with_room();
    assert!(!window.world().resource::<ViewOptions>().is_grid_visible);
    window.click("Grid");
    assert!(window.world().resource::<ViewOptions>().is_grid_visible);
}
