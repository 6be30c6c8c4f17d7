//! Loot, exits, and the winner. At the default speed a bot crosses a cell in 6 ticks, and goes from a
//! cell's centre to its border in 3.

use chaselab::prelude::*;
use serde_json::json;

use crate::{
    cli_helpers::run_for_json,
    common::{
        REGISTRY, assert_mentions, match_options, parse_scenario, play_match, play_ticks, run_tournament,
        start_match, to_speed, write_file,
    },
};

#[test]
fn outcome_and_winner_follow_the_goal_rules() {
    use Outcome::{Caught, Escaped, Timeout};
    use Team::{Attacker, Defender};

    // The counts are the defenders caught, the defenders that escaped, and the loot taken.
    for (map, attackers, outcome, winner, ticks, counts) in [
        ("D..E", "null", Escaped, Defender, 15, [0, 1, 0]),
        // The exit is closed on the outward path, and the return path is 3 cells and 7 points long.
        ("DE.$", "null", Escaped, Defender, 28, [0, 1, 1]),
        ("D$.$\n####\nD###", "null", Escaped, Defender, 15, [0, 2, 2]),
        ("D.E#$", "null", Timeout, Attacker, 100, [0, 0, 0]),
        ("D..#A", "null", Timeout, Defender, 100, [0, 0, 0]),
        ("D.E#D", "null", Escaped, Defender, 100, [0, 1, 0]),
        ("D.E#D.A", "null", Escaped, Defender, 9, [1, 1, 0]),
        ("D.A.E", "null", Caught, Attacker, 7, [1, 0, 0]),
        ("A$.E#D", "single-mem-random", Timeout, Attacker, 100, [0, 0, 0]),
    ] {
        let summary =
            play_match(&Scenario { ticks: 100, ..parse_scenario(map, attackers, "single-mem-random") });
        assert_eq!(summary.outcome, Some(outcome), "{map}");
        assert_eq!(summary.winner(), Some(winner), "{map}");
        assert_eq!(summary.ticks, ticks, "{map}");
        assert_eq!([summary.caught, summary.escaped, summary.loot], counts, "{map}");
    }
}

#[test]
fn capture_precedes_goals_within_a_tick() {
    // On the third tick the defender's centre enters the goal, 6 points from the attacker's centre.
    for map in ["DE.A", "D$.A"] {
        let mut scenario = parse_scenario(map, "chaser", "single-mem-random");
        scenario.teams[Team::Attacker].speed = to_speed(6.0);
        let mut game = start_match(&scenario);
        for (&team, mut position) in game.query::<(&Team, &mut Position)>().iter_mut(&mut game) {
            if team == Team::Attacker {
                position.x = 36;
            }
        }
        let summary = game.play().unwrap();
        assert_eq!((summary.outcome, summary.ticks, summary.loot), (Some(Outcome::Caught), 3, 0), "{map}");
    }
}

#[test]
fn editing_a_running_match_does_not_restore_taken_loot() {
    let mut game = start_match(&parse_scenario("D$...$..E", "null", "single-mem-random"));
    play_ticks(&mut game, 8);
    game.revise_match(parse_scenario("D$.$.$..E", "null", "single-mem-random").setup(&REGISTRY).unwrap());
    assert_eq!(game.snapshot().view().goals().loot(), [Cell::new(3, 0), Cell::new(5, 0)]);
    game.set_map(Map::from_fn("9x1".parse().unwrap(), |cell| cell.x != 5));
    assert_eq!(game.snapshot().view().goals().loot(), [Cell::new(3, 0)]);
}

#[test]
fn seeded_spawns_avoid_exits() {
    let scenarios = ["EEE.EEE\nEEEEEE.", "E..", "E.E"].map(|map| Scenario::parse(map).unwrap());
    for (seed, scenario) in (0..30).zip(scenarios.iter().cycle()) {
        let placements = Scenario { seed, ..scenario.clone() }.placements().unwrap();
        assert!(!placements.is_empty());
        for placement in placements.iter() {
            assert_eq!(scenario.goals.at(placement.cell), None, "seed {seed}");
        }
    }
}

#[test]
fn run_json_reports_goals_and_sightings() {
    let directory = tempfile::tempdir().unwrap();
    // The attacker faces right, and sees the defender until the defender has moved 24 points.
    write_file(directory.path(), "level.txt", "A.D$...E");
    let arguments = "level.txt --attackers null --attacker-sight 4 --attacker-cone 90 \
        --defenders single-mem-random --defender-speed 1.5 --trace trace.csv";
    let result = run_for_json(directory.path(), arguments);

    let match_values = ["outcome", "winner", "ticks"].map(|key| &result[key]);
    assert_eq!(json!(match_values), json!(["escaped", "defenders", 36]));
    let defender_values = ["escaped", "loot", "speed", "sight", "times_seen", "ticks_seen"]
        .map(|key| &result["defenders"][key]);
    assert_eq!(json!(defender_values), json!([1, 1, 1.5, "all", 1, 17]));
    let trace = std::fs::read_to_string(directory.path().join("trace.csv")).unwrap();
    assert!(trace.ends_with("36,1,defender,84,6,right\n"));
}

#[test]
fn tournament_counts_wins_by_the_goal_rules() {
    let directory = tempfile::tempdir().unwrap();
    let level_path = write_file(directory.path(), "level.txt", "D........E\n.........A");
    let options = MatchOptions {
        ticks: Some(700),
        attacker_sight: "20".parse().ok(),
        ..match_options("null,chaser", "null,thief")
    };
    let results = run_tournament(&level_path, &options, 3);
    let leaderboard = results.compute_leaderboard();

    // A stationary defender loses even if it is not caught, and the thief passes only a stationary attacker.
    let list_win_rates = |team: Team| {
        let entries = leaderboard.rankings[team].iter();
        entries.map(|entry| (entry.name.as_str(), entry.win_rate(team).unwrap().value)).collect::<Vec<_>>()
    };
    assert_eq!(list_win_rates(Team::Attacker), [("chaser", 1.0), ("null", 0.5)]);
    assert_eq!(list_win_rates(Team::Defender), [("thief", 0.5), ("null", 0.0)]);
    assert_eq!(
        leaderboard.rankings[Team::Defender][0].stats.as_ref().unwrap().survival.probability_at(700),
        0.5
    );

    assert_eq!(results.to_json()["defenders"][1]["times_seen"], 1.0);
    assert_mentions(&results.to_string(), &["Won", "Times seen"]);
    assert_mentions(&results.format_repro_command(), &["--attacker-sight 20"]);
    assert_mentions(
        &String::from_utf8(results.to_csv().unwrap()).unwrap(),
        &[",escaped,", ",defenders,1,0,"],
    );
}
