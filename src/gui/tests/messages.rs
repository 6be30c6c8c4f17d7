//! How messages and the bots' labels are drawn.

use bevy_egui::egui::{Color32, Shape};

use super::harness::{ROOM_MAP, TestWindow};
use crate::{
    export::palette,
    map::Team,
    scenario::{Placement, Scenario},
    sim::{Colour, Simulation},
    workbench::{Action, Edit, Notification},
};

/// The colour of the only drawn text that equals `text`.
fn find_text_colour(window: &TestWindow, text: &str) -> Option<Color32> {
    for clipped_shape in &window.harness.output().shapes {
        if let Shape::Text(text_shape) = &clipped_shape.shape
            && text_shape.galley.text() == text
        {
            return Some(text_shape.galley.job.sections[0].format.color);
        }
    }
    None
}

#[test]
fn descriptions_and_toasts_do_not_show_backticks() {
    let mut scenario = Scenario::parse(ROOM_MAP).unwrap();
    scenario.description = "Try `pack` here.".to_owned();
    let mut window = TestWindow::new(scenario);
    let notifications = [Notification::info("Loaded `a.rhai`."), Notification::error("No layer `walls`.")];
    window.harness.state_mut().world_mut().write_message_batch(notifications);
    window.process_input();
    for expected_text in ["Try pack here.", "Loaded a.rhai.", "No layer walls."] {
        window.assert_text(expected_text);
    }
    window.assert_no_text("`");
}

#[test]
fn script_error_shows_no_backticks_in_the_banner_or_the_editor() {
    let directory = tempfile::tempdir().unwrap();
    let script_path = directory.path().join("bot.rhai");
    std::fs::write(&script_path, r#"me.builtin("player")"#).unwrap();
    let mut window = TestWindow::with_room();
    window.send_action(Action::UseScript(Team::Attacker, script_path));
    window.send_action(Action::Step(1));
    window.wait_until(|window| window.has_text("me.builtin cannot use player"));
    window.assert_no_text("`");
    window.click("Script");
    window.assert_text("me.builtin cannot use player");
    window.assert_no_text("`");
}

#[test]
fn label_has_the_colour_of_its_bot() {
    let mut window = TestWindow::from_map(ROOM_MAP, "null", "player");
    let bot_id = window.world().roster().team(Team::Defender)[0].id;
    let original = window.scenario().bots.fixed_bots().iter().find(|bot| bot.team == Team::Defender).unwrap();
    let placement = Placement { colour: Some(Colour::Pink), ..original.clone() };
    window.send_action(Action::Edit(Edit::SetPlacement(bot_id, placement)));

    let [red, green, blue] = palette::get_bot_colour(Team::Defender, Some(Colour::Pink));
    assert_eq!(find_text_colour(&window, "you"), Some(Color32::from_rgb(red, green, blue)));
}
