//! The rules of movement and capture hold for every strategy.

use std::cmp::Reverse;

use chaselab::{prelude::*, sim::Roster};
use proptest::{prop_assert_eq, proptest};

use crate::common::{
    any_scenario, list_strategy_names, match_options, parse_scenario, play_match, play_ticks,
    proptest_config, start_match, to_speed,
};

/// Pairings that include every strategy at least once. `defender_offset` rotates the defenders.
fn list_pairings(defender_offset: usize) -> impl Iterator<Item = MatchOptions> {
    let [attackers, defenders] = Team::BOTH.map(list_strategy_names);
    (0..attackers.len().max(defenders.len())).map(move |index| {
        match_options(
            &attackers[index % attackers.len()],
            &defenders[(index + defender_offset) % defenders.len()],
        )
    })
}

/// A brute-force test of whether any attacker in `bots` overlaps `position`.
fn is_overlapped_by_attacker(position: Point, bots: &Roster) -> bool {
    let overlaps = |attacker: &Bot| {
        (attacker.position.x - position.x).abs() < 12 && (attacker.position.y - position.y).abs() < 12
    };
    bots.team(Team::Attacker).iter().any(overlaps)
}

fn assert_move_is_legal(bot: &Bot, from: Point, map: &Map) {
    let to = bot.position;
    for (dx, dy) in [(-6, -6), (5, -6), (-6, 5), (5, 5)] {
        assert!(map.is_floor(Point::new(to.x + dx, to.y + dy).cell()), "{bot:?} overlaps a wall");
    }
    assert!(to.x == from.x || to.y == from.y, "{bot:?} moved diagonally");
    assert!(from.manhattan(to) <= bot.speed.points() as u32, "{bot:?} exceeded its speed");

    let open_interval = |start: i32, end: i32| start.min(end) + 1..start.max(end);
    for coordinate in open_interval(from.x, to.x).chain(open_interval(from.y, to.y)) {
        assert_ne!(coordinate % 12, 6, "{bot:?} skipped the centre line of a cell");
    }
}

fn assert_no_attacker_passed_through(defender: &Bot, bots_before: &Roster, bots_after: &Roster) {
    let defender_before = bots_before.get(defender.id).unwrap().position;
    for attacker in bots_after.team(Team::Attacker) {
        let attacker_before = bots_before.get(attacker.id).unwrap().position;
        let dx = attacker.position.x - defender.position.x;
        let dy = attacker.position.y - defender.position.y;
        let swapped_x = (attacker_before.x - defender_before.x) * dx < 0 && dy.abs() < 12;
        let swapped_y = (attacker_before.y - defender_before.y) * dy < 0 && dx.abs() < 12;
        assert!(!swapped_x && !swapped_y, "{attacker:?} and {defender:?} passed through each other");
    }
}

fn assert_captures_match_brute_force(bots: &Roster) {
    for defender in bots.just_caught() {
        assert_eq!(defender.team, Team::Defender);
        assert!(is_overlapped_by_attacker(defender.position, bots), "{defender:?} was wrongly caught");
    }
    for defender in bots.team(Team::Defender) {
        assert!(!is_overlapped_by_attacker(defender.position, bots), "{defender:?} was not caught");
    }
}

fn assert_tick_obeys_rules(game: &mut Match, map: &Map) {
    let bots_before = game.bots().clone();
    game.play_tick();
    let bots_after = game.bots();

    assert_eq!(bots_after.all().len() + bots_after.just_caught().len(), bots_before.all().len());
    for bot in bots_after.all().iter().chain(bots_after.just_caught()) {
        assert_move_is_legal(bot, bots_before.get(bot.id).unwrap().position, map);
    }
    for defender in bots_after.team(Team::Defender) {
        assert_no_attacker_passed_through(defender, &bots_before, bots_after);
    }
    assert_captures_match_brute_force(bots_after);
}

proptest! {
    #![proptest_config(proptest_config(150))]

    #[test]
    fn every_strategy_obeys_walls_speeds_and_capture(scenario in any_scenario(), offset in 0..12_usize) {
        for pairing in list_pairings(offset) {
            let mut game = start_match(&Scenario { ticks: 150, ..scenario.clone().with(&pairing) });
            while game.outcome().is_none() {
                assert_tick_obeys_rules(&mut game, &scenario.map);
            }

            let summary = game.result().unwrap();
            for (team, name) in [(Team::Attacker, &pairing.attackers), (Team::Defender, &pairing.defenders)] {
                if name.as_deref() != Some("easy-random") {
                    prop_assert_eq!(summary.teams[team].bumps, 0, "{:?} bumped into a wall", name);
                }
            }
        }
    }

    #[test]
    fn captures_among_many_bots_match_brute_force(seed in 0..1000_u64, attacker_count in 24..90_usize) {
        let map = Generator::Rubble.generate("41x29".parse().unwrap(), seed);
        let options = MatchOptions {
            spawn: Spawn::new(attacker_count, 150).ok(),
            seed: Some(seed),
            ticks: Some(40),
            attacker_speed: Some(to_speed(6.0)),
            defender_speed: Some(to_speed(1.0)),
            ..match_options("smart-single-mem-random", "foresight-random")
        };
        let mut game = start_match(&Scenario::new(map).with(&options));
        while game.outcome().is_none() {
            game.play_tick();
            assert_captures_match_brute_force(game.bots());
        }
        assert!(game.summary().caught > 0);
    }

    #[test]
    fn nearest_bots_match_a_full_sort(seed in 0..1000_u64, x in 0..200, y in 0..200) {
        let options = MatchOptions {
            spawn: Spawn::new(200, 0).ok(),
            seed: Some(seed),
            ticks: Some(seed % 5),
            ..match_options("smart-random", "null")
        };
        let mut game = start_match(&Scenario::new(Map::empty("12x12".parse().unwrap())).with(&options));
        game.play().unwrap();

        let point = Point::new(x, y);
        let mut sorted_bots = game.bots().all().to_vec();
        sorted_bots.sort_by_key(|bot| (bot.position.distance_squared(point), Reverse(bot.id)));
        let nearest_bots: Vec<_> = game.bots().nearest::<7>(Team::Attacker, point).copied().collect();
        prop_assert_eq!(nearest_bots, &sorted_bots[..7]);
    }
}

#[test]
fn match_with_no_reachable_opponent_times_out() {
    let walled_in = "#A#D#";
    let disconnected = "A..#...\n...#..D";
    for map in [walled_in, disconnected, "A", "D", "A..", "..D"] {
        for pairing in list_pairings(0) {
            let summary =
                play_match(&Scenario { ticks: 400, ..Scenario::parse(map).unwrap().with(&pairing) });
            assert_eq!(summary.outcome, Some(Outcome::Timeout), "{map} {pairing:?}");
            assert_eq!((summary.ticks, summary.caught), (400, 0), "{map} {pairing:?}");
        }
    }
}

#[test]
fn defenders_on_a_single_cell_map_are_caught_on_the_first_tick() {
    for pairing in list_pairings(0) {
        let summary = play_match(&Scenario::parse(".").unwrap().with(&pairing));
        assert_eq!((summary.ticks, summary.caught), (1, 3));
    }
}

#[test]
fn bots_are_entities_with_the_four_core_components() {
    let mut game = start_match(&parse_scenario("A...D\n....D", "chaser", "null"));
    play_ticks(&mut game, 19);
    let mut query = game.query::<(&BotId, &Position, &Direction, &Team, &AiKind)>();
    let mut bots: Vec<_> = query
        .iter(&game)
        .map(|(id, position, &direction, &team, _)| (id.0, position.0, direction, team))
        .collect();
    bots.sort_by_key(|&(id, ..)| id);
    let expected = [
        (0, Point::new(44, 6), Direction::Right, Team::Attacker),
        (2, Point::new(54, 18), Direction::Right, Team::Defender),
    ];
    assert_eq!(bots, expected);
}
