//! The length and the encoding of a tournament's reports.

use std::{collections::BTreeMap, path::Path};

use chaselab::{prelude::*, tournament::Results};

use crate::common::{REGISTRY, assert_mentions, match_options, run_tournament, write_file};

/// Renders every page, keyed by its relative path.
fn render_pages(results: &Results) -> BTreeMap<String, String> {
    let save_page = |path: &Path, page: String| (path.to_str().unwrap().to_owned(), page);
    results.write_pages(&Default::default(), save_page).into_iter().collect()
}

/// Plays one seed on `map_count` maps. A wall separates the teams on maps 7 and 8 only.
fn play_many_maps(map_count: usize, defenders: &str) -> Results {
    let mut scenarios = Vec::new();
    for map_index in 0..map_count {
        let gap = if [7, 8].contains(&map_index) { '#' } else { '.' };
        let padding = format!("{map_index:08b}").replace('0', "#").replace('1', ".");
        let scenario = Scenario::parse(&format!("A{gap}D#{padding}")).unwrap();
        scenarios.push((format!("level-{map_index:03}"), scenario));
    }
    let options = MatchOptions { ticks: Some(40), ..match_options("chaser,null", defenders) };
    Tournament::new(scenarios, &options, 1, &REGISTRY).unwrap().with_heat_maps().play()
}

/// SciPy's exact `binomtest` gives 96.4% to 99.9% for 198 of 200, and 0% to 1.8% for 0 of 200.
#[test]
fn many_maps_with_one_seed_are_independent_trials() {
    let results = play_many_maps(200, "null");
    let text = results.to_string();
    assert_mentions(&text, &["1 seed on 200 maps", "99% (96–100)", "0% (0–2)", "over maps like these"]);
    assert!(!text.contains("could be chance"), "{text}");

    let output = results.to_json();
    assert_eq!(output["sampling_unit"], "map");
    assert_eq!(output["attackers"][0]["too_close_to_call"], false);
    assert_eq!(output["maps"].as_array().unwrap().len(), 200);
}

#[test]
fn few_maps_with_one_seed_are_one_trial() {
    let results = play_many_maps(6, "null");
    assert_mentions(&results.to_string(), &["100% (2–100)", "over seeds", "could be chance", "level-005"]);
    assert_eq!(results.to_json()["sampling_unit"], "seed");
}

#[test]
fn reports_of_200_maps_show_only_the_most_unusual_ones() {
    let results = play_many_maps(200, "null,missing.rhai");
    let text = results.to_string();
    assert!(text.lines().count() < 50, "{text}");
    assert!(text.lines().all(|line| line.chars().count() < 160), "{text}");
    assert_mentions(&text, &["4 of 200 maps", "level-007", "level-008", "and on 197 more maps"]);

    let pages = render_pages(&results);
    for (path, page) in &pages {
        assert!(page.len() < 100_000, "{path} has {} bytes", page.len());
        assert!(page.matches("data-match=").count() <= 4, "{path}");
    }
    assert_mentions(&pages["report.html"], &["Map: level-007", "Map: level-008"]);
    assert_mentions(
        &pages["entrants/attacker-chaser.html"],
        &["worst 4 of 200 maps", "level-007", "level-008"],
    );
}

#[test]
fn equal_win_rates_on_many_maps_are_stated_in_one_sentence() {
    let create_level = |length: usize| {
        (format!("level-{length}"), Scenario::parse(&format!("A{}D", ".".repeat(length))).unwrap())
    };
    let scenarios = (1..=12).map(create_level).collect();
    let results = Tournament::new(scenarios, &match_options("chaser", "null"), 1, &REGISTRY).unwrap().play();
    for report in [results.to_string(), results.to_html()] {
        assert_mentions(&report, &["the same win rate on all 12 maps"]);
        assert!(!report.contains("differ most"), "{report}");
    }
}

#[test]
fn table_of_pairings_is_shown_only_if_there_are_several() {
    for (attackers, expected) in [("chaser", false), ("chaser,null", true)] {
        let options = MatchOptions { ticks: Some(5), ..match_options(attackers, "null") };
        let results = run_tournament("corner", &options, 1);
        for report in [results.to_string(), results.to_html()] {
            assert_eq!(report.contains("the attackers (rows)"), expected, "{report}");
        }
    }
}

#[test]
fn generated_scenario_shows_the_maps_of_three_seeds_and_no_heat_map() {
    let options = MatchOptions { ticks: Some(60), ..match_options("chaser", "null") };
    let tournament = Tournament::open(&["generated:maze:15x11"], &options, 5, &REGISTRY).unwrap();
    let pages = render_pages(&tournament.with_heat_maps().play());
    let report = &pages["report.html"];
    assert_mentions(report, &["Seed 0", "Seed 2", "the maps that they generate"]);
    assert_eq!(report.matches(r#"<svg class="map""#).count(), 3);
    assert!(!pages["entrants/defender-null.html"].contains("Where it lost"));
}

#[test]
fn skipped_file_is_listed_in_the_json_and_the_report() {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "ada.rhai", r#""stay""#);
    let skipped_path = write_file(directory.path(), "ben.rahi", r#""stay""#);
    let options =
        MatchOptions { ticks: Some(5), ..match_options("chaser", directory.path().to_str().unwrap()) };
    let results = run_tournament("corner", &options, 1);
    assert_eq!(results.to_json()["skipped"][0]["path"], skipped_path);
    assert_mentions(&results.to_html(), &["ben.rahi"]);
}

#[test]
fn csv_has_a_byte_order_mark_only_if_it_is_not_ascii() {
    let ascii_csv = run_tournament("corner", &match_options("chaser", "null"), 1).to_csv().unwrap();
    assert!(ascii_csv.starts_with(b"scenario,"));

    let scenarios = vec![("café".to_owned(), Scenario::parse("A.D").unwrap())];
    let results = Tournament::new(scenarios, &match_options("chaser", "null"), 1, &REGISTRY).unwrap().play();
    let accented_csv = results.to_csv().unwrap();
    assert!(accented_csv.starts_with(b"\xef\xbb\xbfscenario,"));
    let mut reader = csv::Reader::from_reader(accented_csv.as_slice());
    assert_eq!(&reader.headers().unwrap()[0], "scenario");
    assert_eq!(&reader.records().next().unwrap().unwrap()[0], "café");
}

#[test]
fn control_characters_in_names_and_errors_are_escaped_in_the_tables() {
    let directory = tempfile::tempdir().unwrap();
    // Windows allows U+009B, the one-character form of `ESC [`, in a file name.
    let script_path =
        write_file(directory.path(), "bot\u{9b}2J.rhai", r#"if me.tick > 3 { throw "\x1b[2J\r"; } "stay""#);
    let scenarios = [("first\x1b[2J\n", "AD"), ("second\x07", "A....D")]
        .map(|(name, map)| (name.to_owned(), Scenario::parse(map).unwrap()))
        .to_vec();
    for axis_texts in [&["defender-speed=2,3"][..], &["defender-speed=2,3", "attacker-speed=2,3"]] {
        let axes: Vec<_> = axis_texts.iter().map(|text| text.parse().unwrap()).collect();
        let options = match_options("chaser", &script_path);
        let results = Tournament::sweeping(&axes, scenarios.clone(), &options, 1, &REGISTRY).unwrap().play();
        let text = results.to_string();
        assert!(!text.contains(|character: char| character.is_control() && character != '\n'), "{text:?}");
        assert_mentions(&text, &[r"first\u001b[2J\u000a", r"second\u0007", r"bot\u009b2J.rhai"]);
    }
}
