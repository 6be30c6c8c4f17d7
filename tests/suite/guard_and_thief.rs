//! The behaviour of `guard` and `thief` on small stealth levels.

use bevy::prelude::Entity;
use chaselab::{prelude::*, scenario::BotPlacement};

use crate::common::{limited_sight, parse_scenario, play_match, play_ticks, start_match, to_speed};

/// Creates a level in which `guard` plays against the strategy `defenders`, and both teams have limited
/// sight. The first guard patrols the cells `waypoints`, given as `(x, y)`.
fn create_level(map: &str, waypoints: &[(i32, i32)], defenders: &str) -> Scenario {
    let mut scenario = parse_scenario(map, "guard", defenders);
    let mut placements = scenario.placements().unwrap().to_vec();
    let guard = placements.iter_mut().find(|placement| placement.team == Team::Attacker).unwrap();
    guard.route = Patrol::new(waypoints.iter().map(|&(x, y)| Cell::new(x, y)).collect());
    scenario.bots = BotPlacement::Fixed(placements.into_iter().collect());
    scenario.teams[Team::Attacker].sight = limited_sight(4, 90);
    scenario.teams[Team::Defender].sight = limited_sight(9, 360);
    scenario
}

fn teleport_bot(game: &mut Match, bot_id: BotId, cell: Cell) {
    let (entity, _) = game.query::<(Entity, &BotId)>().iter(game).find(|&(_, &id)| id == bot_id).unwrap();
    game.entity_mut(entity).insert(Position(cell.centre()));
}

/// Plays `tick_count` ticks, and returns the values of `read_value` after each, without `None` and without
/// consecutive duplicates.
fn record_changes<T: PartialEq>(
    game: &mut Match,
    tick_count: u32,
    read_value: impl Fn(&Match) -> Option<T>,
) -> Vec<T> {
    let mut values = Vec::new();
    for _ in 0..tick_count {
        game.play_tick();
        values.extend(read_value(game));
    }
    values.dedup();
    values
}

#[test]
fn guard_visits_its_reachable_waypoints_in_cyclic_order() {
    let map = "A....#.\n.###.#.\n.....#D";
    let mut game = start_match(&create_level(map, &[(4, 0), (6, 0), (4, 2), (0, 1)], "null"));
    let reachable_waypoints = [Cell::new(4, 0), Cell::new(4, 2), Cell::new(0, 1)];
    let visited_indices = record_changes(&mut game, 400, |game| {
        reachable_waypoints.iter().position(|waypoint| waypoint.centre() == game.bots().all()[0].position)
    });
    assert_eq!(visited_indices[..6], [0, 1, 2, 0, 1, 2]);
}

/// Plays until just after the reaction delay of guard 0, which sees defender 2. A wall hides that defender
/// from guard 1. Cell (26, 0) is unreachable.
fn start_alerted_match() -> Match {
    let corridor = ".".repeat(20);
    let wall = "#".repeat(24);
    let map = format!("A...D{corridor}#.\n{wall}.#.\nA....{corridor}#.");
    let mut game = start_match(&create_level(&map, &[(0, 0)], "null"));
    play_ticks(&mut game, 14);
    game
}

#[test]
fn guard_that_sees_a_defender_alerts_its_teammate() {
    let game = start_alerted_match();
    for id in [BotId(0), BotId(1)] {
        assert_eq!(game.snapshot().alertness(id), Some(Alertness::Alerted), "guard {id}");
    }
}

#[test]
fn guard_that_loses_a_defender_searches_and_then_returns_to_its_waypoint() {
    let mut game = start_alerted_match();
    teleport_bot(&mut game, BotId(2), Cell::new(26, 0));
    let states = record_changes(&mut game, 700, |game| game.snapshot().alertness(BotId(0)));
    assert_eq!(states, [Alertness::Searching, Alertness::Calm]);
    assert_eq!(game.bots().all()[0].position.cell(), Cell::new(0, 0));
}

#[test]
fn guard_belief_covers_only_cells_that_the_defender_could_have_reached() {
    let mut scenario = create_level(&format!("A...D{}", ".".repeat(40)), &[], "single-mem-random");
    scenario.teams[Team::Attacker].speed = to_speed(0.5);
    let mut game = start_match(&scenario);
    play_ticks(&mut game, 31);

    let (_, belief) = game.snapshot().explain(BotId(0)).unwrap().belief.unwrap();
    let possible_columns: Vec<_> = (0..45).filter(|&x| belief[Cell::new(x, 0)].is_some()).collect();
    let actual_column = game.bots().all()[1].position.cell().x;
    assert!(possible_columns.contains(&actual_column), "{actual_column} is not in {possible_columns:?}");
    let expected_range = 5..=actual_column + 2;
    assert!(
        possible_columns.iter().all(|column| expected_range.contains(column)),
        "{possible_columns:?} is not within {expected_range:?}"
    );
}

#[test]
fn thief_collects_all_loot_and_escapes() {
    let summary = play_match(&parse_scenario("$..#..$\n.#.D.#.\nE..#..$", "null", "thief"));
    assert_eq!(summary.loot, 3);
    assert_eq!(summary.escaped, 1);
}

/// Asserts that `thief` escapes without detection from a level in which a random walk is detected.
#[track_caller]
fn assert_thief_escapes_undetected(map: &str, waypoints: &[(i32, i32)]) {
    let thief_summary = play_match(&create_level(map, waypoints, "thief"));
    assert_eq!(thief_summary.escaped, 1);
    assert_eq!(thief_summary.times_seen, 0);
    let baseline_summary = play_match(&create_level(map, waypoints, "single-mem-random"));
    assert!(baseline_summary.times_seen > 0);
}

#[test]
fn thief_avoids_the_vision_cone_of_a_stationary_guard() {
    let map = "...............\n".repeat(5) + "D....A........E";
    assert_thief_escapes_undetected(&map, &[(5, 5)]);
}

#[test]
fn thief_crosses_a_patrol_path_undetected() {
    let empty_row = "............#...\n";
    let map = [
        "..........A.#...\n",
        &empty_row.repeat(5),
        "....D..........$\n",
        &empty_row.repeat(18),
        "............#..E",
    ]
    .concat();
    assert_thief_escapes_undetected(&map, &[(10, 25), (10, 0)]);
}

#[test]
fn thief_without_goals_hides_beside_a_wall() {
    let map = "A#.............\n\
               ##.............\n\
               .........###...\n\
               ....D....#.#...\n\
               ...............\n\
               ...............";
    let mut game = start_match(&create_level(map, &[], "thief"));
    play_ticks(&mut game, 200);
    let thief = game.bots().all()[1];
    let open_directions = game.snapshot().view().map().exits(thief.position.cell());
    assert!(open_directions.len() < 4, "{thief:?}");
    assert!(game.snapshot().explain(thief.id).unwrap().reason.contains("hides"));
}

#[track_caller]
fn assert_thief_usually_escapes(map: &str, waypoints: &[(i32, i32)]) {
    let level = create_level(map, waypoints, "thief");
    let escape_count =
        (0..10).filter(|&seed| play_match(&Scenario { seed, ..level.clone() }).escaped == 1).count();
    assert!(escape_count >= 9, "the thief escaped on {escape_count} of 10 seeds on this map:\n{map}");
}

/// A map of width 25: a corridor around a solid block, whose bottom side is `bottom_rows`.
fn create_ring_map(bottom_rows: &str) -> String {
    let top_row = ".".repeat(25);
    let middle_rows = format!(".{}.\n", "#".repeat(23)).repeat(11);
    format!("{top_row}\n{middle_rows}{bottom_rows}")
}

#[test]
fn thief_escapes_when_a_guard_is_behind_a_corner_of_the_shortest_path() {
    let map =
        create_ring_map("D...........#...........E\n.##########.#.##########.\n.##########.A.##########.");
    assert_thief_usually_escapes(&map, &[(12, 14)]);
}

#[test]
fn thief_escapes_when_a_visible_guard_blocks_the_shortest_path() {
    assert_thief_usually_escapes(&create_ring_map("D...........A...........E"), &[(12, 12)]);
}

#[test]
fn thief_escapes_when_the_exit_is_beside_a_patrol_path() {
    let wall = "#".repeat(20);
    let middle_rows = format!(".{}.\n", "#".repeat(19)).repeat(3);
    let corridor = ".".repeat(21);
    let map = format!("D{wall}\n..........A..........\n{middle_rows}{corridor}\n{wall}E");
    assert_thief_usually_escapes(&map, &[(20, 1), (20, 5), (0, 5), (0, 1)]);
}
