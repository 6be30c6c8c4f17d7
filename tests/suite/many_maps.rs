//! Generated scenarios, random goals, and directories of maps.

use std::{collections::HashSet, path::Path};

use chaselab::{prelude::*, tournament::SweepAxis};
use proptest::prelude::*;

use crate::{
    cli_helpers::{
        extract_json_column, run_chaselab, run_for_error, run_for_json, run_for_stdout,
        run_tournament_for_json,
    },
    common::{
        any_stealth_scenario, assert_mentions, map_size, match_options, play_match, proptest_config,
        write_file,
    },
};

/// The arguments of a tournament that plays one tick on each map.
const ONE_TICK: &str = "--attackers null --defenders null --seeds 1 --ticks 1";

fn goal_options(exit_count: usize, loot_count: usize, seed: u64) -> MatchOptions {
    MatchOptions { exits: Some(exit_count), loot: Some(loot_count), seed: Some(seed), ..Default::default() }
}

/// Asserts that the command succeeds, and returns its standard error.
fn run_for_stderr(directory: &Path, arguments: &str) -> String {
    String::from_utf8(run_chaselab(directory, arguments).success().get_output().stderr.clone()).unwrap()
}

#[test]
fn generated_scenario_has_the_map_of_its_seed_and_three_bots_a_team() {
    for &generator in Generator::ALL {
        let scenario = Scenario::open(format!("generated:{generator}:15x11")).unwrap();
        assert_eq!(*scenario.map, generator.generate(map_size(15, 11), 0));
        let reseeded = scenario.with(&MatchOptions { seed: Some(9), ..Default::default() });
        assert_eq!(*reseeded.map, generator.generate(map_size(15, 11), 9));
        assert_eq!(reseeded.team_sizes(), [3, 3]);
    }
}

#[test]
fn generated_scenario_plays_as_the_file_that_generate_writes() {
    let directory = tempfile::tempdir().unwrap();
    run_for_stdout(directory.path(), "generate loops --size 13x9 --seed 4 -o level.txt");
    for options in ["", "--spawn 2v1", "--exits 2 --loot 3"] {
        let [generated, from_file] = ["generated:loops:13x9", "level.txt"]
            .map(|name| run_for_json(directory.path(), &format!("{name} --seed 4 --ticks 60 {options}")));
        assert_eq!(generated["state_hash"], from_file["state_hash"], "{options}");
    }
    let solution = run_for_stdout(directory.path(), "solve generated:maze:5x3 --spawn 1v1 --seed 2");
    assert_mentions(&solution, &["attacker"]);
}

#[test]
fn malformed_generated_name_reports_the_cause() {
    for (name, expected_message) in [
        ("generated:", "expected generated:KIND:WxH"),
        ("generated:rooms", "expected generated:KIND:WxH"),
        ("generated:castle:9x9", "unknown kind `castle`; expected one of: empty, pillars"),
        ("generated:rooms:9", "such as 31x21"),
        ("generated:rooms:0x9", "outside the limit"),
        ("generated:rooms:9x99999", "outside the limit"),
    ] {
        assert_mentions(&Scenario::open(name).unwrap_err().to_string(), &[name, expected_message]);
    }
}

#[test]
fn every_match_on_generated_maps_replays_from_its_options_and_from_a_saved_file() {
    let directory = tempfile::tempdir().unwrap();
    let name = "generated:caves:17x11";
    let options =
        MatchOptions { spawn: Some("2v1".parse().unwrap()), ticks: Some(80), ..goal_options(1, 2, 40) };
    let entrants = MatchOptions {
        attackers: Some("chaser,null".into()),
        defenders: Some("thief".into()),
        ..options.clone()
    };
    let results = Tournament::open(&[name], &entrants, 4, &Registry::builtin()).unwrap().play();
    assert_eq!(results.rows.len(), 8);

    for row in &results.rows {
        let key = row.match_key;
        let expected_hash = row.result.as_ref().unwrap().hash_text();
        let scenario = results.tournament.scenario_of(key);
        assert_eq!(*scenario.map, Generator::Caves.generate(map_size(17, 11), key.seed));

        let attackers = ["chaser", "null"][key.pairing[Team::Attacker]];
        let arguments = format!(
            "{name} --spawn 2v1 --ticks 80 --exits 1 --loot 2 --seed {} --attackers {attackers} --defenders thief",
            key.seed
        );
        assert_eq!(run_for_json(directory.path(), &arguments)["state_hash"], expected_hash);

        let path = directory.path().join("saved.toml");
        scenario.save(&path).unwrap();
        assert_eq!(play_match(&Scenario::open(&path).unwrap()).hash_text(), expected_hash);
    }
    assert_mentions(&results.format_repro_command(), &[name, "--exits 1 --loot 2", "--seed 40"]);
}

#[test]
fn new_seed_of_a_generated_scenario_keeps_the_counts_of_bots_and_goals() {
    let first = Scenario::open("generated:maze:11x9").unwrap().with(&goal_options(2, 5, 1));
    let second = first.with(&MatchOptions { seed: Some(2), ..Default::default() });
    assert_eq!(second, Scenario::open("generated:maze:11x9").unwrap().with(&goal_options(2, 5, 2)));
}

#[test]
fn with_generator_keeps_the_team_settings_and_drops_the_routes() {
    let template = Scenario::open("museum").unwrap();
    let scenario = template.clone().with_generator(Generator::Rooms, map_size(21, 15));
    assert_eq!((&scenario.teams, scenario.team_sizes()), (&template.teams, template.team_sizes()));
    assert!(scenario.placements().unwrap().iter().all(|bot| bot.route.is_none()));
    scenario.setup(&Registry::builtin()).unwrap();
}

/// The floor cells that are connected to `start`, by depth-first search.
fn find_reachable_cells(map: &Map, start: Cell) -> HashSet<Cell> {
    let mut reached = HashSet::from([start]);
    let mut stack = vec![start];
    while let Some(cell) = stack.pop() {
        for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
            let neighbour = Cell::new(cell.x + dx, cell.y + dy);
            if map.is_floor(neighbour) && reached.insert(neighbour) {
                stack.push(neighbour);
            }
        }
    }
    reached
}

proptest! {
    #![proptest_config(proptest_config(200))]

    #[test]
    fn random_goals_are_on_free_cells_that_a_defender_can_reach(
        scenario in any_stealth_scenario(),
        exit_count in 0..4_usize,
        loot_count in 0..6_usize,
        seed in any::<u64>(),
    ) {
        let scenario = match scenario.try_with(&goal_options(exit_count, loot_count, seed)) {
            Ok(scenario) => scenario,
            Err(error) => {
                assert_mentions(&error.to_string(), &["cannot place"]);
                return Ok(());
            }
        };
        prop_assert_eq!([scenario.goals.exits().len(), scenario.goals.loot().len()], [exit_count, loot_count]);
        let bots = scenario.placements().unwrap();
        let defender_regions: Vec<_> = bots
            .iter()
            .filter(|bot| bot.team == Team::Defender)
            .map(|bot| find_reachable_cells(&scenario.map, bot.cell))
            .collect();
        for (cell, _) in scenario.goals.iter() {
            prop_assert!(scenario.map.is_floor(cell) && bots.iter().all(|bot| bot.cell != cell));
            prop_assert!(defender_regions.is_empty() || defender_regions.iter().any(|cells| cells.contains(&cell)));
        }
    }
}

#[test]
fn goal_option_replaces_only_its_own_kind() {
    let scenario = Scenario::parse("D.$..E#......A").unwrap();
    let with_loot = scenario.clone().try_with(&MatchOptions { loot: Some(4), ..Default::default() }).unwrap();
    assert_eq!(with_loot.goals.exits(), [Cell::new(5, 0)]);
    assert_eq!(with_loot.goals.loot(), [1, 2, 3, 4].map(|x| Cell::new(x, 0)));

    let without_exits = scenario.clone().with(&MatchOptions { exits: Some(0), ..Default::default() });
    assert_eq!(Vec::from_iter(without_exits.goals.iter()), [(Cell::new(2, 0), Goal::Loot)]);

    for loot_count in [5, usize::MAX] {
        let options = MatchOptions { loot: Some(loot_count), ..Default::default() };
        let error = scenario.clone().try_with(&options).unwrap_err();
        assert_mentions(&error.to_string(), &["the defenders can reach only 4 free cells"]);
    }
}

#[test]
fn exits_are_six_cells_from_every_bot_and_vary_with_the_seed() {
    let scenario = Scenario::parse("D.............A").unwrap();
    let columns: HashSet<_> =
        (0..40).map(|seed| scenario.clone().with(&goal_options(1, 0, seed)).goals.exits()[0].x).collect();
    assert_eq!(columns, HashSet::from([6, 7, 8]));
}

#[test]
fn goals_make_thief_the_default_defender() {
    let scenario = Scenario::open("generated:rooms:15x11").unwrap();
    assert_eq!(scenario.clone().with(&goal_options(1, 0, 0)).team_name(Team::Defender), "thief");
    let options = MatchOptions { exits: Some(1), ..match_options("pack", "evader") };
    assert_eq!(scenario.with(&options).team_name(Team::Defender), "evader");
}

#[test]
fn sweep_of_exits_keeps_the_start_cells_of_each_seed() {
    let axis: SweepAxis = "exits=0..2".parse().unwrap();
    let options = MatchOptions { ticks: Some(1), ..match_options("null", "null") };
    let scenarios = vec![("rooms".to_owned(), Scenario::open("generated:rooms:15x11").unwrap())];
    let results = Tournament::sweeping(&[axis], scenarios, &options, 3, &Registry::builtin()).unwrap().play();
    for rows in results.rows.chunks(3) {
        let scenarios: Vec<_> =
            rows.iter().map(|row| results.tournament.scenario_of(row.match_key)).collect();
        for (exit_count, scenario) in scenarios.iter().enumerate() {
            assert_eq!(scenario.goals.exits().len(), exit_count);
            assert_eq!(scenario.placements().unwrap(), scenarios[0].placements().unwrap());
        }
    }
}

#[test]
fn later_seed_without_room_for_the_goals_fails_before_the_first_match() {
    let count_floor_cells = |seed| Generator::Caves.generate(map_size(9, 9), seed).floor_cells();
    let loot_count = count_floor_cells(0) - 2;
    let failing_seed = (1..100).find(|&seed| count_floor_cells(seed) < count_floor_cells(0)).unwrap();
    let arguments = format!("tournament generated:caves:9x9 --spawn 1v1 --loot {loot_count} --seeds 100");
    let error = run_for_error(Path::new("."), &arguments);
    assert_mentions(&error, &["generated:caves:9x9: cannot place", &format!("with seed {failing_seed}:")]);
}

#[test]
fn range_with_a_step_is_exact_in_decimals() {
    for (text, expected_values) in [
        ("attacker-speed=1..3:0.5", "1,1.5,2,2.5,3"),
        ("attacker-speed=0.7..1.1:0.1,4", "0.7,0.8,0.9,1,1.1,4"),
        ("ticks=100..350:100", "100,200,300"),
        ("attackers.bias=-0.3..0.3:0.15", "-0.3,-0.15,0,0.15,0.3"),
        ("attackers.bias=.1...3:.1", "0.1,0.2,0.3"),
        ("loot=2..2:5", "2"),
    ] {
        assert_eq!(text.parse::<SweepAxis>().unwrap().values().join(","), expected_values);
    }
    for (text, expected_message) in [
        ("attacker-speed=1.5..3", "needs a step, such as 1.5..3:0.1"),
        ("attacker-speed=1..3:0", "positive step"),
        ("attacker-speed=3..1:1", "ascending"),
        ("attacker-speed=1..3:", "not a range"),
        ("attacker-speed=1..2:0.25", "invalid value `1.25`"),
        ("attackers.bias=0..1:0.0001", "at most 1000 values"),
        ("attackers.bias=0..9223372036854775807:0.5", "not a range"),
    ] {
        assert_mentions(&text.parse::<SweepAxis>().unwrap_err(), &[expected_message]);
    }
}

#[test]
fn directory_plays_each_map_and_lists_every_other_file() {
    let directory = tempfile::tempdir().unwrap();
    let maps = directory.path().join("maps");
    std::fs::create_dir_all(maps.join("more")).unwrap();
    write_file(&maps, "b.txt", "A....D");
    write_file(&maps, "a.toml", "version = 2\nmap = 'A.....D'");
    write_file(&maps, "more/c.txt", "A......D");
    write_file(&maps, "copy.txt", "A....D");
    write_file(&maps, "broken.txt", "A..D\n.?.\n");
    write_file(&maps, "solid.txt", "###\n###\n");
    write_file(&maps, "README.txt", "A...D");
    write_file(&maps, "tiles.tsx", r#"<tileset><image source="art/tiles.png"/></tileset>"#);
    write_file(&maps, ".DS_Store", "\0");
    run_for_stdout(directory.path(), "run corner --ticks 1 --picture maps/tiles.png");
    run_for_stdout(directory.path(), &format!("tournament corner {ONE_TICK} --out maps/results"));

    let (json, exit_code) = run_tournament_for_json(directory.path(), &format!("maps {ONE_TICK}"));
    let names = extract_json_column(&json["maps"], "name").to_string().replace("\\\\", "/");
    assert_eq!(names, r#"["maps/a.toml","maps/b.txt","maps/more/c.txt"]"#);
    assert_eq!(exit_code, Some(0));

    let notes = run_for_stderr(directory.path(), &format!("tournament maps {ONE_TICK}"));
    let expected_notes = [
        "copy.txt: it plays the same as",
        "broken.txt: line 2",
        "solid.txt: ",
        "README.txt: not a map",
        "tiles.tsx: a tileset",
        "tiles.png: an image that a tileset or a level uses",
        "matches.csv: the result of a tournament",
        "report.html",
    ];
    assert_mentions(&notes, &expected_notes);
}

#[test]
fn directory_without_a_readable_map_is_an_error() {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "broken.toml", "map = 3");
    write_file(directory.path(), "bot.rhai", "\"stay\"");
    let error = run_for_error(directory.path(), "tournament .");
    assert_mentions(&error, &["found no map or scenario", "--defenders", "broken.toml: line 1"]);
}

#[test]
fn notes_and_repro_command_stay_short_for_hundreds_of_maps() {
    let directory = tempfile::tempdir().unwrap();
    for index in 0..300 {
        let map = format!("A{}D", ".".repeat(3 + index));
        write_file(directory.path(), &format!("{index:03}.txt"), map);
        write_file(directory.path(), &format!("{index:03}.scen"), "version 1");
        write_file(directory.path(), &format!("{index:03}.toml"), format!("unknown_key_{index} = 1"));
    }
    write_file(directory.path(), "zebra.tsx", "<tileset/>");
    let notes = run_for_stderr(directory.path(), &format!("tournament . {ONE_TICK}"));
    assert!(notes.lines().count() < 20 && notes.len() < 4000, "{notes}");
    assert_mentions(&notes, &["Imported 297 more maps", "zebra.tsx"]);

    let options = MatchOptions { ticks: Some(1), ..match_options("null", "null") };
    let results = Tournament::open(&[directory.path()], &options, 1, &Registry::builtin()).unwrap().play();
    assert!(results.format_repro_command().len() < 300);
    assert_eq!(results.rows.len(), 300);
    for (index, row) in results.rows.iter().enumerate() {
        assert_eq!(results.tournament.scenario_of(row.match_key).map.floor_cells(), 5 + index);
    }
}

#[test]
fn tiled_chunk_at_the_integer_limit_does_not_overflow() {
    let parse_layers = |layers: String| {
        Scenario::parse(&format!(r#"<map width="2" height="2" tilewidth="8" tileheight="8">{layers}</map>"#))
    };
    let format_chunk_layer = |x: i32, y: i32| {
        let chunk = format!(r#"<chunk x="{x}" y="{y}" width="2" height="2">1,0,0,1</chunk>"#);
        format!(r#"<layer name="walls"><data encoding="csv">{chunk}</data></layer>"#)
    };
    for (x, y) in [(i32::MAX, 0), (0, i32::MAX), (i32::MIN, i32::MIN)] {
        assert_eq!(parse_layers(format_chunk_layer(x, y)).unwrap().map.floor_cells(), 2);
        let error = parse_layers([format_chunk_layer(x, y), format_chunk_layer(0, 0)].concat()).unwrap_err();
        assert_mentions(&error.to_string(), &["outside the limit"]);
    }

    // A layer's offset moves its tiles off the map.
    let format_offset_layer = |offset: &str| {
        let attributes =
            format!(r#"name="walls" width="2" height="2" offsetx="{offset}" offsety="{offset}""#);
        format!(r#"<layer {attributes}><data encoding="csv">1,0,0,1</data></layer>"#)
    };
    for offset in ["1e12", "-1e12"] {
        let scenario =
            parse_layers([format_offset_layer("0"), format_offset_layer(offset)].concat()).unwrap();
        assert_eq!(scenario.map.floor_cells(), 2);
    }
}
