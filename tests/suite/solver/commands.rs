//! `solve`, and `perfect` in `run` and `tournament`.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    cli_helpers::{
        extract_json_column, read_match_rows, run_for_error, run_for_json, run_for_stdout,
        run_tournament_for_json,
    },
    common::{assert_mentions, write_file},
};

/// A temporary directory with `map` in the file `map.txt`.
fn create_map_directory(map: &str) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "map.txt", map);
    directory
}

/// Runs `chaselab solve` on `map` with `options`, and returns its JSON output and its text output.
fn run_solve_command(map: &str, options: &str) -> (Value, String) {
    let directory = create_map_directory(map);
    let json_text = run_for_stdout(directory.path(), &format!("solve map.txt --json {options}"));
    let text = run_for_stdout(directory.path(), &format!("solve map.txt {options}"));
    (serde_json::from_str(&json_text).unwrap(), text)
}

#[test]
fn solve_reports_the_capture_tick_in_a_corridor() {
    // The defender retreats to the end of the corridor. The attacker is within 11 points after 31 ticks.
    let (output, text) = run_solve_command("A...D..", "");
    assert_eq!(
        json!([output["exact"], output["lasts"], output["caught_within"], output["fewest_attackers"]]),
        json!([true, 31, 31, 1])
    );
    assert_mentions(&text, &["The attackers win", "tick 31 (1.0 s)", "One attacker always wins"]);
}

#[test]
fn solve_reports_that_a_ring_needs_two_attackers() {
    let (output, text) = run_solve_command("A....\n.###.\n.###.\n....D", "");
    assert_eq!(
        json!([output["lasts"], output["caught_within"], output["fewest_attackers"]]),
        json!([null, null, 2])
    );
    assert!(output["safe_cells"].as_array().unwrap().contains(&json!([4, 3])));
    assert_mentions(&text, &["escape for ever", "Two attackers always win", "+###+"]);
}

#[test]
fn solve_reports_on_the_defenders_region_of_a_disconnected_map() {
    let (_, text) = run_solve_command("A..#..D", "");
    assert_mentions(&text, &["escape for ever", "wins in the defender's part"]);
}

#[test]
fn solve_reports_the_escape_tick() {
    // The defender's centre is in the exit after 18 points.
    let (output, text) = run_solve_command("A..D.E", "");
    assert_eq!(json!([output["lasts"], output["escapes_within"]]), json!([null, 9]));
    assert_mentions(&text, &["The defender wins", "gets out on tick 9"]);
}

#[test]
fn solve_reports_a_defender_win_if_capture_is_after_the_tick_limit() {
    let (_, text) = run_solve_command("A...D..", "--ticks 20");
    assert_mentions(&text, &["wins on time"]);
}

#[test]
fn solve_is_exact_at_a_fractional_speed() {
    // The attacker must move 61 points, which takes 25 ticks at 2.5 points per tick.
    let (output, text) = run_solve_command("A...D..", "--attacker-speed 2.5");
    assert_eq!(json!([output["exact"], output["lasts"], output["caught_within"]]), json!([true, 25, 25]));
    assert_mentions(&text, &["on tick 25", "This is exact."]);
}

#[test]
fn defender_outruns_a_slightly_faster_attacker_in_a_corridor() {
    // The defender's centre is in the exit after 282 points, by when the attacker has gained only 14 of 49.
    let directory = create_map_directory("A....D.......................E");
    let text = run_for_stdout(directory.path(), "solve map.txt --json --attacker-speed 2.1");
    let output: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(
        json!([output["winner"], output["escapes_within"], output["exact"]]),
        json!(["defenders", 141, true])
    );
}

#[test]
fn solve_reports_bounds_if_the_game_is_too_large_to_solve_exactly() {
    let (output, text) = run_solve_command("AA..D", "--attacker-speed 2.1 --defender-speed 0.9");
    assert_eq!(json!([output["exact"], output["winner"]]), json!([false, "attackers"]));
    // The nearer attacker must move 25 points, which takes 12 ticks.
    assert!(
        output["lasts"].as_u64().unwrap() <= 12 && output["caught_within"].as_u64().unwrap() >= 12,
        "{output}"
    );
    assert_mentions(&text, &["The attackers win", "proven bounds"]);
}

#[test]
fn perfect_defender_survives_as_often_as_evader_at_a_fractional_speed() {
    let directory = create_map_directory(".....##\n.###...\n.#...#.\n...#...");
    let (results, _) = run_tournament_for_json(
        directory.path(),
        "map.txt --spawn 1v1 --attackers chaser --defenders perfect,evader --defender-speed 2.5 --seeds 10 --ticks 300 --out out",
    );
    assert_eq!(extract_json_column(&results["defenders"], "failed"), json!([0, 0]));
    let rows = read_match_rows(&directory.path().join("out"));
    let count_survivals = |name: &str| {
        rows.iter().filter(|row| row["defenders"] == name && row["outcome"] == "timeout").count()
    };
    assert!(count_survivals("perfect") >= count_survivals("evader").max(1));
}

#[test]
fn unsupported_problems_fail_with_the_reason() {
    let directory = tempfile::tempdir().unwrap();
    let cases = [
        ("solve pack-hunt", "this is 3v5"),
        ("solve maze --attacker-sight 5", "sight is limited"),
        ("solve pellets --spawn 2v1", "no loot"),
        ("solve swarm --spawn 2v1", "too large"),
        ("run pack-hunt --attackers perfect", "this is 3v5"),
        ("tournament rooms --defenders perfect", "rooms: perfect play"),
    ];
    for (command, expected_message) in cases {
        assert_mentions(&run_for_error(directory.path(), command), &[expected_message]);
    }
}

#[test]
fn tournament_reports_times_as_a_fraction_of_perfect_play() {
    let directory = create_map_directory("A...D..");
    let (results, _) = run_tournament_for_json(
        directory.path(),
        "map.txt --attackers perfect,null --defenders null,perfect --seeds 1 --ticks 62 --out out",
    );
    assert_eq!(extract_json_column(&results["attackers"], "share_of_perfect"), json!([1.0, 2.0]));
    assert_eq!(extract_json_column(&results["defenders"], "share_of_perfect"), json!([1.0, 19.0 / 31.0]));
    let rows = read_match_rows(&directory.path().join("out"));
    assert_eq!(rows.len(), 4);
    assert!(rows.iter().all(|row| row["lasts"] == "31"));
}

#[test]
fn baseline_solves_the_map_and_exits_of_each_seed() {
    let directory = tempfile::tempdir().unwrap();
    let options = "generated:maze:7x5 --spawn 1v1 --exits 1 --attacker-speed 6 --defender-speed 4";
    run_tournament_for_json(
        directory.path(),
        &format!("{options} --attackers perfect --defenders perfect --seeds 6 --out out"),
    );
    let rows = read_match_rows(&directory.path().join("out"));
    assert_eq!(rows.len(), 6);
    for row in rows {
        let text =
            run_for_stdout(directory.path(), &format!("solve {options} --seed {} --json", row["seed"]));
        let expected: Value = serde_json::from_str(&text).unwrap();
        assert_eq!(row["lasts"].parse().ok(), expected["lasts"].as_u64(), "seed {}", row["seed"]);
    }
}

#[test]
fn default_tournament_excludes_perfect() {
    let directory = create_map_directory("A...D..");
    let (results, _) = run_tournament_for_json(directory.path(), "map.txt --seeds 1 --ticks 9");
    let json_text = results.to_string();
    assert!(json_text.contains(r#""name":"chaser""#));
    assert!(!json_text.contains(r#""name":"perfect""#));
}

#[test]
fn perfect_plays_at_a_fractional_speed() {
    let directory = create_map_directory("A...D..");
    let summary = run_for_json(
        directory.path(),
        "map.txt --attackers perfect --defenders perfect --defender-speed 2.5",
    );
    assert_eq!(summary["outcome"], "caught");
}

#[test]
fn refusal_by_perfect_is_not_a_win_for_its_opponent() {
    let directory = tempfile::tempdir().unwrap();
    let arguments = "pillars --spawn 2v1 --attackers perfect,pack --defenders null --seeds 2";
    let (result, exit_code) = run_tournament_for_json(directory.path(), arguments);
    assert_eq!(exit_code, Some(1));
    assert_eq!(extract_json_column(&result["failures"], "name"), json!(["perfect", "perfect"]));
    assert_eq!(result["defenders"][0]["matches"], 2);
    assert_eq!(result["defenders"][0]["win_rate"]["value"], 0.0);
}
