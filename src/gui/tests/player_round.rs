//! Starting and retrying a round that has a player.

use std::time::Duration;

use bevy_egui::egui::Key;

use super::harness::TestWindow;
use crate::{scenario::Scenario, sim::Simulation};

const START_HINT: &str = "Press an arrow key to start";

#[test]
fn arrow_key_starts_a_round_that_was_selected_while_paused() {
    let mut window = TestWindow::with_room();
    window.select_menu_item("test", "heist");
    window.assert_text(START_HINT);
    window.press_key(Key::ArrowRight);
    window.advance_time(Duration::from_millis(300));
    assert!(window.tick() > 0);
    window.assert_no_text(START_HINT);
}

#[test]
fn try_again_is_offered_while_a_teammate_is_alive() {
    let scenario_text = "version = 1\nmap = 'A..#D'\nattackers.strategy = 'chaser'\ndefenders.strategy = 'null'\n\
                         [[bots]]\nteam = 'defender'\nx = 2\ny = 0\nstrategy = 'player'\n";
    let mut window = TestWindow::new(Scenario::parse(scenario_text).unwrap());
    assert!(!window.has_control("Try again"));
    window.run_ticks(30);
    window.assert_text("You were caught");
    assert_eq!(window.world().outcome(), None);

    window.click("Try again");
    assert_eq!(window.tick(), 0);
    window.assert_text(START_HINT);
}
