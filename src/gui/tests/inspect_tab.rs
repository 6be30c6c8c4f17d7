//! The Inspect tab.

use super::harness::{ATTACKER_CELL, DEFENDER_CELL, TestWindow};
use crate::{
    map::{Direction, Team},
    sim::Simulation,
    workbench::{Action, Analysis},
};

#[test]
fn clicking_a_bot_shows_the_reason_for_its_next_move() {
    let mut window = TestWindow::with_room();
    let attacker_id = window.world().roster().team(Team::Attacker)[0].id;
    let expected_reason = window.world().snapshot().explain(attacker_id).unwrap().reason;
    assert_ne!(expected_reason, "");
    window.assert_no_text(&expected_reason);

    window.click_cell(ATTACKER_CELL);
    window.assert_text(&format!("Attacker {attacker_id}"));
    window.assert_text("NEXT MOVE: RIGHT");
    window.assert_text(&expected_reason);
}

#[test]
fn selected_bot_is_reported_as_removed_after_its_capture() {
    let mut window = TestWindow::with_room();
    window.click_cell(DEFENDER_CELL);
    window.assert_no_text("has left the map");
    window.run_ticks(100);
    window.assert_text("has left the map");
}

#[test]
fn metric_buttons_change_the_plot() {
    let mut window = TestWindow::with_room();
    window.click("Inspect");
    window.assert_text("Per bot and second");
    window.click("Visited");
    window.assert_text("Cells visited");
}

#[test]
fn clicking_a_mistake_seeks_to_its_tick() {
    // The defender passes the entrance to a safe loop, and runs into a dead end.
    let mut window = TestWindow::from_map(".....###\n.###.###\n.###.###\n.A.D....", "chaser", "player");
    window.send_action(Action::Steer(Some(Direction::Right)));
    window.run_ticks(100);
    window.click("Inspect");
    window.click("Analyse");
    window.wait_until(|window| {
        let analysis = window.world().resource::<Analysis>();
        analysis.progress().is_none() && !analysis.has_pending_ticks()
    });
    let mistake = window.world().resource::<Analysis>().mistakes()[0];
    assert_ne!(window.tick(), mistake.tick);

    window.click(&mistake.to_string());
    assert_eq!(window.tick(), mistake.tick);
    window.assert_text("With the best play from here, the defender");
}

#[test]
fn analysis_of_an_unsolvable_match_shows_the_error() {
    let mut window = TestWindow::from_map("A..D..D", "chaser", "null");
    window.click("Inspect");
    window.click("Analyse");
    window.assert_text("It cannot: ");
}
