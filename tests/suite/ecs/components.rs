//! Changing bots through their components, and through systems in the `Tick` schedule.

use std::sync::Arc;

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use chaselab::{
    prelude::*,
    sim::{Danger, DangerMap, MatchStatus},
};

use super::get_bot_mut;
use crate::common::{REGISTRY, assert_mentions, parse_scenario, start_match, to_speed};

fn find_kind(name: &str) -> AiKind {
    REGISTRY.named(name).unwrap()
}

fn cell_to_position(column: i32, row: i32) -> Position {
    Position(Cell::new(column, row).centre())
}

/// Plays one tick, and returns each living bot's id and x coordinate.
fn play_tick_and_list_bots(game: &mut Match) -> Vec<(u32, i32)> {
    game.play_tick();
    game.bots().all().iter().map(|bot| (bot.id.0, bot.position.x)).collect()
}

/// Attacker 0 starts at x = 6, and the stationary defender 1 at x = 114.
fn start_corridor_match(attackers: &str) -> Match {
    start_match(&parse_scenario("A........D\n#########.", attackers, "null"))
}

/// Applies `change` after one tick. Asserts the ids and x coordinates after the next tick, and that
/// snapshots from before and after the change both replay exactly.
#[track_caller]
fn assert_change_applies_and_rewinds(change: impl FnOnce(&mut World), expected_bots: &[(u32, i32)]) {
    let mut game = start_corridor_match("chaser");
    game.play_tick();
    let snapshot_before = game.snapshot();
    change(&mut game);
    let snapshot_after = game.snapshot();
    assert_eq!(play_tick_and_list_bots(&mut game), expected_bots);
    let changed_summary = game.play().unwrap();

    game.restore(&snapshot_before);
    assert_eq!(game.play().unwrap(), start_corridor_match("chaser").play().unwrap());
    game.restore(&snapshot_after);
    assert_eq!(game.play().unwrap(), changed_summary);
}

fn insert_into_bot(id: u32, bundle: impl Bundle) -> impl FnOnce(&mut World) {
    move |world| {
        get_bot_mut(world, id).insert(bundle);
    }
}

#[test]
fn inserted_component_takes_effect_on_the_next_tick() {
    assert_change_applies_and_rewinds(insert_into_bot(0, find_kind("null")), &[(0, 8), (1, 114)]);
    assert_change_applies_and_rewinds(insert_into_bot(0, cell_to_position(5, 0)), &[(0, 68), (1, 114)]);
    assert_change_applies_and_rewinds(insert_into_bot(0, to_speed(3.0)), &[(0, 11), (1, 114)]);
    assert_change_applies_and_rewinds(insert_into_bot(1, Team::Attacker), &[(0, 8), (1, 114)]);
    let walk_left = (find_kind("single-mem-random"), Direction::Left);
    assert_change_applies_and_rewinds(insert_into_bot(1, walk_left), &[(0, 10), (1, 112)]);
}

#[test]
fn spawn_and_despawn_take_effect_on_the_next_tick() {
    assert_change_applies_and_rewinds(|world| get_bot_mut(world, 1).despawn(), &[(0, 8)]);

    let spawn_attacker = |world: &mut World| {
        world.spawn((Team::Attacker, cell_to_position(4, 0), find_kind("chaser")));
    };
    assert_change_applies_and_rewinds(spawn_attacker, &[(0, 10), (2, 56), (1, 114)]);

    let clone_attacker = |world: &mut World| {
        get_bot_mut(world, 0).clone_and_spawn();
    };
    assert_change_applies_and_rewinds(clone_attacker, &[(0, 10), (2, 10), (1, 114)]);
}

#[test]
fn commands_and_queries_change_bots() {
    fn change_bots(mut bots: Query<(&mut Position, &mut AiKind, &Team)>, mut commands: Commands) {
        for (mut position, mut kind, &team) in &mut bots {
            if team == Team::Attacker {
                *position = cell_to_position(3, 0);
                *kind = find_kind("chaser");
            }
        }
        commands.spawn((Team::Defender, cell_to_position(0, 0), find_kind("null")));
    }

    let mut game = start_corridor_match("null");
    game.run_system_once(change_bots).unwrap();
    assert_eq!(play_tick_and_list_bots(&mut game), [(0, 40), (1, 114), (2, 6)]);
    let summary = game.play().unwrap();
    assert_eq!((summary.bots, summary.caught), ([1, 2], 2));
    assert_eq!(summary.teams[Team::Defender].cells_visited, 2);
}

#[test]
fn defender_that_joins_the_attackers_can_capture() {
    let mut game = start_match(&parse_scenario("D...D", "null", "null"));
    get_bot_mut(&mut game, 0).insert((Team::Attacker, find_kind("chaser")));
    assert_eq!(game.play().unwrap().outcome, Some(Outcome::Caught));
}

#[test]
fn spawning_a_defender_reopens_a_finished_match() {
    let read_outcome = |outcome: chaselab::sim::MatchOutcome| outcome.get();
    let mut game = start_match(&parse_scenario("A...D", "chaser", "null"));
    game.play().unwrap();
    assert_eq!(game.run_system_once(read_outcome).unwrap(), Some(Outcome::Caught));

    game.spawn((Team::Defender, cell_to_position(0, 0), find_kind("null")));
    assert_eq!(game.outcome(), None);
    assert_eq!(game.run_system_once(read_outcome).unwrap(), None);
    assert_eq!(game.play().unwrap().caught, 2);
}

#[test]
fn bot_in_a_wall_fails_the_match_until_it_is_moved() {
    let cases = [
        (cell_to_position(2, 1), "attacker 0 overlaps a wall, at point (30, 18) in cell (2, 1)"),
        (Position(Point::new(30, 7)), "attacker 0 overlaps a wall"),
        (cell_to_position(-3, 0), "is outside the map"),
        (Position(Point::new(i32::MAX, i32::MIN)), "is outside the map"),
    ];
    for (position, expected_message) in cases {
        let mut game = start_match(&parse_scenario("A........D\n#########.", "chaser", "run-away"));
        game.play_tick();
        get_bot_mut(&mut game, 0).insert(position);
        assert_mentions(&game.play().unwrap_err().to_string(), &["failed on tick 2", expected_message]);
        get_bot_mut(&mut game, 0).insert(cell_to_position(1, 0));
        assert_eq!(game.play().unwrap().caught, 1);
    }
}

#[test]
fn bot_moved_off_the_map_during_a_tick_fails_the_match() {
    fn move_off_the_map(mut positions: Query<&mut Position>) {
        for mut position in &mut positions {
            *position = cell_to_position(-5, 40);
        }
    }

    let mut game = start_corridor_match("chaser");
    game.resource_mut::<Schedules>().add_systems(Tick, move_off_the_map.in_set(TickSet::Steer));
    assert_mentions(&game.play().unwrap_err().to_string(), &["attacker 0 is outside the map"]);
}

#[derive(Component, Clone, Debug, PartialEq)]
struct Fuel(u32);

#[test]
fn system_in_the_steer_set_overrides_the_strategy() {
    fn steer_left_while_fuelled(mut bots: Query<(&mut MoveIntent, &mut Fuel)>) {
        for (mut intent, mut fuel) in &mut bots {
            if fuel.0 > 0 {
                intent.0 = Some(Direction::Left);
                fuel.0 -= 1;
            }
        }
    }

    let mut game = start_corridor_match("null");
    game.resource_mut::<Schedules>().add_systems(Tick, steer_left_while_fuelled.in_set(TickSet::Steer));
    get_bot_mut(&mut game, 1).insert(Fuel(2));
    for expected_x in [112, 110, 110] {
        assert_eq!(play_tick_and_list_bots(&mut game)[1], (1, expected_x));
    }
}

#[test]
fn snapshots_restore_a_registered_user_component() {
    let mut game = start_corridor_match("null");
    game.save_in_snapshots::<Fuel>();
    let snapshot_without_fuel = game.snapshot();
    get_bot_mut(&mut game, 1).insert(Fuel(2));
    let snapshot_with_fuel = game.snapshot();

    get_bot_mut(&mut game, 1).despawn();
    game.restore(&snapshot_with_fuel);
    assert_eq!(get_bot_mut(&mut game, 1).get(), Some(&Fuel(2)));
    game.restore(&snapshot_without_fuel);
    assert_eq!(get_bot_mut(&mut game, 1).get::<Fuel>(), None);
}

#[test]
fn danger_is_refreshed_only_if_it_was_read() {
    #[derive(Resource, Default)]
    struct DangerSamples(Vec<Option<u32>>);

    fn sample_danger(danger: Res<DangerMap>, status: Res<MatchStatus>, mut samples: ResMut<DangerSamples>) {
        if status.tick >= 2 {
            samples.0.push(danger.peek().map(|scores| scores[Cell::new(2, 0)]));
        }
    }

    for (defenders, expected) in [("null", [None; 2]), ("run-away", [Some(55), Some(63)])] {
        let mut game =
            start_match(&Scenario { ticks: 4, ..parse_scenario("A.........D", "chaser", defenders) });
        game.init_resource::<DangerSamples>();
        game.resource_mut::<Schedules>()
            .add_systems(Tick, sample_danger.after(TickSet::Danger).before(TickSet::Decide));
        game.play().unwrap();
        assert_eq!(game.resource::<DangerSamples>().0, expected);
    }
}

#[test]
fn danger_parameter_reflects_the_current_positions() {
    let read_danger = |mut danger: Danger| danger.scores()[Cell::new(2, 0)];
    let mut game = start_corridor_match("chaser");
    let start = game.snapshot();
    assert_eq!(game.run_system_once(read_danger).unwrap(), 40);
    game.replay_to(3);
    assert_eq!(game.run_system_once(read_danger).unwrap(), 63);
    game.restore(&start);
    assert_eq!(game.run_system_once(read_danger).unwrap(), 40);
}

#[test]
fn new_wall_moves_only_the_bot_under_it() {
    let scenario = Scenario::open("pack-hunt").unwrap();
    let mut game = start_match(&scenario);
    let bots_before = game.bots().clone();
    let wall_cell = bots_before.all()[0].position.cell();

    let mut map = Map::clone(&scenario.map);
    map.set_floor(wall_cell, false);
    game.set_map(map);
    assert_eq!(game.bots().all()[1..], bots_before.all()[1..]);
    assert_eq!(game.bots().all()[0].position.manhattan(wall_cell.centre()), 12);
}

#[test]
fn restore_keeps_an_entity_that_is_no_longer_a_bot() {
    let mut game = start_corridor_match("chaser");
    let former_bot = get_bot_mut(&mut game, 0).remove::<AiKind>().id();
    let snapshot = game.snapshot();
    game.restore(&snapshot);
    assert!(game.get::<Position>(former_bot).is_some());
    assert!(game.bots().get(BotId(0)).is_none());
}

#[test]
fn memory_is_reset_by_a_map_edit_but_not_by_a_speed_edit() {
    #[derive(Clone)]
    struct TickCounter;

    impl Strategy for TickCounter {
        type Memory = u32;

        fn decide(&self, me: &mut Mind<u32>, _: &WorldView) -> Intent {
            *me.memory += 1;
            None
        }
    }

    let registry = Registry::builtin().with("counter", Teams::Both, "Counts ticks", TickCounter);
    let mut scenario = parse_scenario("A..", "counter", "null");
    let mut game = Match::new(scenario.setup(&registry).unwrap());
    let mut read_memory_after_edit = |scenario: &Scenario| {
        game.play_tick();
        game.revise_match(scenario.setup(&registry).unwrap());
        game.snapshot().explain(BotId(0)).unwrap().memory
    };

    scenario.teams[Team::Attacker].speed = to_speed(1.0);
    assert_eq!(read_memory_after_edit(&scenario), "1");
    Arc::make_mut(&mut scenario.map).set_floor(Cell::new(2, 0), false);
    assert_eq!(read_memory_after_edit(&scenario), "0");
}
