//! Edits of a running match with 100,000 bots. Work for each bot that grows with the map takes minutes here.

use super::{
    common::{map_size, match_options},
    test_app::TestApp,
};
use crate::{
    prelude::*,
    sim::Terrain,
    workbench::{Action, Edit},
};

const SWARM_BOT_COUNT: usize = 100_000;

#[track_caller]
fn assert_bots_fit_the_map(app: &TestApp) {
    let terrain = app.resource::<Terrain>();
    assert!(app.roster().all().iter().all(|bot| terrain.fits(bot.position)));
}

#[test]
fn swarm_is_cropped_and_restored_during_the_match() {
    let mut app = TestApp::new(Scenario::open("swarm").unwrap());
    let original_size = app.scenario().map.size();
    app.step_ticks(1).apply_edit(Edit::Resize(map_size(40, 30)));
    assert_eq!(app.resource::<Terrain>().size(), map_size(40, 30));
    assert_eq!(app.document().placements().len(), SWARM_BOT_COUNT);
    assert_bots_fit_the_map(&app);

    assert_eq!(app.send_action(Action::Undo).resource::<Terrain>().size(), original_size);
    assert_bots_fit_the_map(&app);
}

#[test]
fn bots_move_out_of_a_large_wall_to_the_nearest_floor() {
    let size = map_size(500, 500);
    let options =
        MatchOptions { spawn: Spawn::new(0, SWARM_BOT_COUNT).ok(), ..match_options("null", "null") };
    let mut app = TestApp::new(Scenario::new(Map::empty(size)).with(&options));
    let expected_cells: Vec<_> =
        app.roster().all().iter().map(|bot| Cell::new(0, bot.position.cell().y)).collect();
    app.bevy_app.world_mut().set_map(Map::from_fn(size, |cell| cell.x == 0));
    assert!(app.roster().all().iter().map(|bot| bot.position.cell()).eq(expected_cells));
}
