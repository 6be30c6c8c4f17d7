//! The overlay buttons with their legends, and the banner.

use std::collections::HashSet;

use super::harness::{ROOM_MAP, TestWindow};
use crate::{
    gui::render::Inspection,
    map::{Sight, SightRange, Team},
    scenario::Scenario,
    workbench::{Action, Edit},
};

/// The upper end of the danger overlay's scale.
const DANGER_LEGEND: &str = "160+";

#[test]
fn each_overlay_button_shows_its_legend() {
    let mut window = TestWindow::from_map(ROOM_MAP, "null", "null");
    let limited_sight = Sight { range: SightRange::Cells(2), ..Sight::default() };
    for team in Team::BOTH {
        window.send_action(Action::Edit(Edit::SetSight(team, limited_sight)));
    }
    for (button_label, legend_text) in [
        ("Danger", DANGER_LEGEND),
        ("Field", "this bot steers by no field"),
        ("Ground", "first there"),
        ("Visits", "visits"),
        ("Belief", "these attackers keep no beliefs"),
        ("Att. view", "the attackers' view"),
        ("Def. view", "the defenders' view"),
    ] {
        window.assert_no_text(legend_text);
        window.click(button_label);
        window.assert_text(legend_text);
    }
}

#[test]
fn clicking_the_active_overlay_hides_it() {
    let mut window = TestWindow::with_room();
    window.assert_text(DANGER_LEGEND);
    window.click("Danger");
    window.assert_no_text(DANGER_LEGEND);
}

#[test]
fn team_view_is_listed_only_for_a_team_with_limited_sight() {
    assert!(!TestWindow::with_room().has_control("Att. view"));
    assert!(TestWindow::new(Scenario::from_bundled("museum")).has_control("Att. view"));
}

#[test]
fn analyse_button_toggles_the_safety_overlay() {
    let mut window = TestWindow::with_room();
    window.click("Inspect");
    assert!(!window.has_control("Safety"));
    window.click("Analyse");
    window.wait_until(|window| window.has_text("a defender there"));
    assert!(window.has_control("Safety"));
    window.click("Analyse");
    window.assert_no_text("a defender there");
}

#[test]
fn banner_reports_a_win_for_the_attackers() {
    let mut window = TestWindow::with_room();
    window.assert_no_text("Attackers win");
    window.run_ticks(100);
    window.assert_text("Attackers win in ");
}

#[test]
fn banner_reports_the_survivors_at_the_tick_limit() {
    let mut window = TestWindow::with_room();
    window.send_action(Action::Edit(Edit::SetTickLimit(3)));
    window.run_ticks(3);
    window.assert_text("1 of 1 survived");
}

#[test]
fn next_seed_button_of_the_banner_starts_the_next_round() {
    let mut window = TestWindow::with_room();
    let seed = window.scenario().seed;
    window.run_ticks(100);
    window.click("Next seed");
    assert_eq!(window.scenario().seed, seed + 1);
    window.assert_no_text("Attackers win");
}

#[test]
fn field_legend_has_the_range_of_small_values() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("show.rhai");
    std::fs::write(&path, r#"me.show(me.grid(0.125), "scent"); "stay""#).unwrap();
    let mut window = TestWindow::from_map(ROOM_MAP, path.to_str().unwrap(), "null");
    window.click("Field");
    window.wait_until(|window| window.has_text("scent"));
    window.assert_text("0.125");
}

#[test]
fn saved_picture_has_the_legend_below_the_map() {
    let directory = tempfile::tempdir().unwrap();
    let mut window = TestWindow::with_room();
    let layer = window.world().resource::<Inspection>().compute_overlay_layer();
    let [plain_image, image] = [None, layer].map(|layer| {
        let path = directory.path().join("map.png");
        window.send_action(Action::SavePng(path.clone(), layer));
        image::open(path).unwrap().into_rgb8()
    });
    let legend_pixels = image.rows().skip(plain_image.height() as usize).flatten();
    let legend_colours: HashSet<_> = legend_pixels.map(|pixel| pixel.0).collect();
    assert!(legend_colours.contains(&[0xe8, 0xed, 0xf5]), "the legend has no text");
    assert!(legend_colours.len() > 100, "the legend has no gradient");
}

#[test]
fn plots_name_the_seed_and_the_last_edit() {
    let mut window = TestWindow::with_room();
    window.send_action(Action::Restart(7));
    window.click("Inspect");
    window.run_ticks(4);
    window.assert_text("This round, with seed 7.");
    window.assert_no_text("edit;");
    window.send_action(Action::Edit(Edit::SetTickLimit(50)));
    window.assert_text("the last was on tick 4");
}
