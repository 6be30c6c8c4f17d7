//! The Compare tab.

use bevy_egui::egui::{Key, accesskit::Role};

use super::harness::TestWindow;
use crate::{
    map::{Cell, Goal},
    scenario::Scenario,
    workbench::{Action, Comparison, Edit},
};

fn set_seed_count(window: &mut TestWindow, seed_count: &str) {
    window.focus_row_input("Seeds", Role::SpinButton);
    window.replace_text(seed_count);
    window.press_key(Key::Enter);
}

/// Compares every attacker strategy against the stationary defender, on two seeds.
fn run_comparison() -> TestWindow {
    let mut window = TestWindow::with_room();
    window.send_action(Action::Edit(Edit::SetTickLimit(100)));
    window.click("Compare");
    window.click("Every defender strategy");
    set_seed_count(&mut window, "2");
    window.assert_no_text("ATTACKERS: %");
    window.click("Compare on this map");
    window.wait_until(|window| window.has_text("ATTACKERS: %") && window.has_control("Compare on this map"));
    window
}

#[test]
fn comparison_shows_a_ranking_of_the_strategies() {
    let window = run_comparison();
    for strategy_name in ["chaser", "pack", "random"] {
        window.assert_text(strategy_name);
    }
}

#[test]
fn heat_map_buttons_show_their_legends() {
    let mut window = run_comparison();
    for (button_label, legend_title) in [
        ("Captures", "captures"),
        ("Att. time", "% of the attackers' time"),
        ("Def. time", "% of the defenders' time"),
    ] {
        window.assert_no_text(legend_title);
        window.click(button_label);
        window.assert_text(legend_title);
    }
}

#[test]
fn result_names_its_seeds_and_settings() {
    let mut window = run_comparison();
    window.click("Measured on seeds 0 to 1");
    window.assert_text("The attackers: every strategy, 1 bot, speed 2, sight all.");
    window.assert_text("The defenders: null, 1 bot");
    window.assert_text("at most 100 ticks");
}

#[test]
fn edit_marks_the_result_and_its_heat_map_as_stale_until_an_undo() {
    let mut window = run_comparison();
    window.click("Captures");
    window.assert_no_text("Out of date");

    // An exit also changes the defaults of the form.
    window.send_action(Action::Edit(Edit::SetGoals(Some(Goal::Exit), vec![Cell::new(0, 0)])));
    window.assert_text("Out of date. Changed since: the exits or loot.");
    window.assert_text("the heat map is out of date");
    window.assert_no_text("captures (");

    window.send_action(Action::Undo);
    window.assert_no_text("Out of date");
    window.assert_text("captures (");
}

#[test]
fn changing_the_form_marks_the_result_as_stale() {
    let mut window = run_comparison();
    set_seed_count(&mut window, "3");
    window.assert_text("Out of date. Changed since: the seeds.");
}

#[test]
fn watching_a_pairing_keeps_the_result_current() {
    let mut window = run_comparison();
    let results = &window.world().resource::<Comparison>().report().unwrap().results;
    let scenario = results.tournament.scenario_of(results.rows.last().unwrap().match_key);
    window.send_action(Action::OpenInMemory("test (copy)".into(), Box::new(scenario)));
    window.send_action(Action::Discard);
    assert_eq!(window.scenario().seed, 1);
    window.assert_no_text("Out of date");
}

#[test]
fn choosing_an_axis_keeps_the_seeds_and_shows_the_match_count() {
    let mut window = TestWindow::with_room();
    window.click("Compare");
    window.select_menu_item("nothing", "attacker-speed");
    // The axis has six values by default, and there are 20 seeds.
    window.wait_until(|window| window.has_text("matches to play"));
    window.assert_text("120 matches to play");
}

#[test]
fn substitute_for_the_player_is_stated_before_the_start() {
    let mut window = TestWindow::new(Scenario::from_bundled("heist"));
    window.click("Compare");
    window.wait_until(|window| window.has_text("200 matches to play"));
    window.assert_text("thief stands in for the defenders' player");
}

#[test]
fn sweep_on_generated_maps_takes_a_step_and_names_its_best_point() {
    let mut window = TestWindow::with_room();
    window.send_action(Action::Edit(Edit::SetTickLimit(100)));
    window.click("Compare");
    window.select_menu_item("this map", "generated maps");
    set_seed_count(&mut window, "3");
    window.select_menu_item("nothing", "attacker-speed");
    window.focus_row_input("over", Role::TextInput);
    window.replace_text("1..2:0.5");
    window.wait_until(|window| window.has_text("matches to play"));
    window.assert_text("9 matches to play");

    window.click("Compare on these maps");
    window.wait_until(|window| window.has_text("Measured on seeds 0 to 2"));
    window.assert_text("generated:rooms:31x21");
    window.assert_text("best");
    window.assert_no_text("Out of date");
}
