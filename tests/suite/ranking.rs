//! How a tournament scores and ranks its entrants.

use serde_json::{Value, json};

use crate::{
    cli_helpers::{extract_json_column, run_for_stdout, run_tournament_for_json},
    common::{assert_mentions, write_file},
};

mod reports;

/// Creates a directory with each of `files`, which are pairs of a name and the contents.
fn create_directory(files: &[(&str, &str)]) -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        write_file(directory.path(), name, contents);
    }
    directory
}

fn extract_win_rates(ranking: &Value) -> Value {
    extract_json_column(&extract_json_column(ranking, "win_rate"), "value")
}

#[test]
fn loot_is_shown_and_breaks_a_tie_before_time() {
    // The eater takes two of the four items, and is caught long before the tick limit.
    let directory = create_directory(&[
        ("pellets.txt", "D$$.A$$"),
        ("stay.rhai", r#""stay""#),
        ("eater.rhai", r#""right""#),
    ]);
    let arguments = "pellets.txt --attackers null --defenders stay.rhai,eater.rhai --seeds 1 --ticks 200";
    let (output, _) = run_tournament_for_json(directory.path(), arguments);
    let defenders = &output["defenders"];
    assert_eq!(extract_json_column(defenders, "name"), json!(["eater.rhai", "stay.rhai"]));
    assert_eq!(extract_win_rates(defenders), json!([0.0, 0.0]));
    assert_eq!(extract_json_column(defenders, "loot"), json!([2.0, 0.0]));
    assert_eq!(extract_json_column(defenders, "escaped"), json!([0.0, 0.0]));

    let stdout = run_for_stdout(directory.path(), &format!("tournament {arguments} --out out"));
    assert_mentions(&stdout, &["Loot", "2.00"]);
    for page in ["out/report.html", "out/entrants/defender-eater.html"] {
        let html = std::fs::read_to_string(directory.path().join(page)).unwrap();
        assert_mentions(&html, &[r#"<td data-label="Loot">2.00"#]);
    }
}

#[test]
fn two_escapes_rank_above_one_escape_and_a_sacrifice() {
    let directory = create_directory(&[
        ("line.txt", "E.D..D...A"),
        ("both.rhai", r#""left""#),
        ("sacrifice.rhai", r#"if me.x < 4 * 12 { "left" } else { "right" }"#),
    ]);
    let arguments = "line.txt --attackers null --defenders sacrifice.rhai,both.rhai --seeds 1";
    let (output, _) = run_tournament_for_json(directory.path(), arguments);
    let defenders = &output["defenders"];
    assert_eq!(extract_json_column(defenders, "name"), json!(["both.rhai", "sacrifice.rhai"]));
    assert_eq!(extract_win_rates(defenders), json!([1.0, 1.0]));
    assert_eq!(extract_json_column(defenders, "escaped"), json!([2.0, 1.0]));
}

#[test]
fn equal_escapes_are_ranked_by_the_first_escape_and_not_by_the_end_of_the_match() {
    let directory = create_directory(&[
        ("line.txt", "E.D..D...A"),
        ("early.rhai", r#"if me.x < 4 * 12 { "left" } else { "stay" }"#),
        ("late.rhai", r#"if me.tick < 10 { "stay" } else if me.x < 4 * 12 { "left" } else { "right" }"#),
    ]);
    let arguments = "line.txt --attackers null --defenders late.rhai,early.rhai --seeds 1 --ticks 200";
    let (output, _) = run_tournament_for_json(directory.path(), arguments);
    let defenders = &output["defenders"];
    assert_eq!(extract_json_column(defenders, "name"), json!(["early.rhai", "late.rhai"]));
    assert_eq!(extract_json_column(defenders, "escaped"), json!([1.0, 1.0]));
    assert_eq!(defenders[0]["mean_ticks"]["value"], 200.0);
}

#[test]
fn defender_that_throws_before_its_capture_gives_the_attacker_a_win() {
    let source = r#"let o = me.nearest_opponent(); if me.distance(o) < 24 { throw "no"; } "stay""#;
    let directory = create_directory(&[("line.txt", "A......D"), ("throws.rhai", source)]);
    let arguments = "line.txt --attackers null,chaser --defenders throws.rhai --seeds 8 --ticks 200";
    let (output, exit_code) = run_tournament_for_json(directory.path(), arguments);
    assert_eq!(exit_code, Some(1));

    let attackers = &output["attackers"];
    assert_eq!(extract_json_column(attackers, "name"), json!(["chaser", "null"]));
    assert_eq!(extract_win_rates(attackers), json!([1.0, 0.0]));
    assert_eq!(extract_json_column(attackers, "matches"), json!([8, 8]));
    assert_eq!(extract_json_column(attackers, "failed"), json!([0, 0]));
    assert_eq!(attackers[0]["mean_ticks"]["value"].as_f64(), output["failures"][0]["tick"].as_f64());
    assert_eq!(extract_win_rates(&output["defenders"]), json!([0.5]));
    assert_eq!(output["defenders"][0]["failed"], 8);
}

#[test]
fn attacker_gains_no_rank_by_throwing_before_an_escape() {
    // Both attackers lose to `leaves.rhai`. Only the first lets the match finish, with one escape of two.
    let directory = create_directory(&[
        ("line.txt", "E.D..D...A"),
        ("leaves.rhai", r#"if me.x < 4 * 12 { "left" } else { "stay" }"#),
        ("throws.rhai", r#"if me.tick == 5 { throw "no"; } "stay""#),
    ]);
    let arguments = "line.txt --attackers throws.rhai,null --defenders leaves.rhai --seeds 1 --ticks 100";
    let (output, _) = run_tournament_for_json(directory.path(), arguments);
    assert_eq!(extract_json_column(&output["attackers"], "name"), json!(["null", "throws.rhai"]));
    assert_eq!(extract_win_rates(&output["defenders"]), json!([1.0]));
    // The unfinished match is a win, and adds nothing to the mean of escapes.
    assert_eq!(output["defenders"][0]["matches"], 2);
    assert_eq!(output["defenders"][0]["escaped"], 1.0);
}
