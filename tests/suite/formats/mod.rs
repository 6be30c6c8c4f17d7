//! Reading and writing text maps and scenario files.

mod fuzz;
mod samples;

use std::sync::Arc;

use chaselab::{
    formats::MapFormat,
    prelude::*,
    scenario::{BotPlacement, MAX_FILE_BYTES, Placement},
};
use proptest::{prelude::any, prop_assert_eq, proptest};

use self::samples::{EXPECTED_WALLS, MAPS_WITH_BOTS, MOVING_AI_MAP, SCENARIO_FILE, iter_all_samples};
use crate::common::{
    any_map, any_scenario, assert_mentions, play_match, proptest_config, to_speed, write_file,
};

/// Opens `contents` from a file named `level.map`, whatever its format.
fn open_contents(contents: impl AsRef<[u8]>) -> Result<Scenario, String> {
    let directory = tempfile::tempdir().unwrap();
    Scenario::open(write_file(directory.path(), "level.map", contents)).map_err(|error| error.to_string())
}

/// Encodes `text` as UTF-16 with a byte-order mark.
fn encode_utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn format_is_detected_from_contents() {
    for sample in iter_all_samples() {
        let scenario = open_contents(sample).unwrap();
        assert_eq!(MapFormat::Text.write(&scenario.map, []), EXPECTED_WALLS, "{sample}");
    }
}

#[test]
fn bot_characters_become_fixed_bots() {
    let expected_bots =
        [Placement::new(Team::Attacker, Cell::new(1, 1)), Placement::new(Team::Defender, Cell::new(2, 2))];
    let expected_placement = BotPlacement::Fixed(expected_bots.into_iter().collect());
    for sample in MAPS_WITH_BOTS {
        assert_eq!(open_contents(sample).unwrap().bots, expected_placement, "{sample}");
    }
}

#[test]
fn map_without_bots_gets_default_spawn() {
    assert_eq!(open_contents(MOVING_AI_MAP).unwrap().bots, BotPlacement::Spawned(Spawn::new(3, 3).unwrap()));
}

#[test]
fn encoding_line_endings_whitespace_and_case_do_not_change_the_result() {
    for sample in iter_all_samples() {
        let variants = [
            sample.replace('\n', "\r\n").into_bytes(),
            sample.replace('\n', "\r").into_bytes(),
            format!("\u{feff}{sample}").into_bytes(),
            encode_utf16(&sample.replace('\n', "\r\n"), u16::to_le_bytes),
            encode_utf16(sample, u16::to_be_bytes),
            format!("\n  \n{sample}\n \n\n").into_bytes(),
            sample.replace('\n', "  \n").into_bytes(),
            sample.trim_end_matches('\n').as_bytes().to_vec(),
            sample.to_lowercase().into_bytes(),
        ];
        let expected = Ok(open_contents(sample).unwrap());
        for variant in variants {
            assert_eq!(open_contents(&variant), expected, "{:?}", String::from_utf8_lossy(&variant));
        }
    }
}

#[test]
fn errors_name_the_file_line_and_cause() {
    let edit_scenario =
        |original: &str, replacement: &str| SCENARIO_FILE.replace(original, replacement).into_bytes();
    let cases: [(Vec<u8>, usize, &str); _] = [
        ("####\n#..\n####".into(), 2, "3 cells, but the map width is 4"),
        ("#####\n#..#\n####".into(), 1, "5 cells, but the map width is 4"),
        ("\n####\n#.x#".into(), 3, "unknown character 'x' in column 3"),
        ("#.x#\n####\n#..#".into(), 1, "'x'"),
        ("1,x,0\n1,0,0".into(), 1, "`x`"),
        ("##x\n####\n####".into(), 1, "'x'"),
        ("%%%%\n%.%\n%%%%".into(), 2, "3 cells"),
        ("%%%%\n%..%P\n%%%%".into(), 2, "5 cells"),
        ("1,0\n1,0,0".into(), 2, "3 cells"),
        ("1;0\n1;0,5".into(), 2, "column 2, found `0,5`"),
        ("1,0,1\n1,,1".into(), 2, "column 2"),
        ("type octile\nheight 3\nwidth 2\nmap\n..\n..".into(), 4, "height of 3, but the file has 2 rows"),
        ("type octile\nheight 1\nwidth 2\nmap\n...".into(), 5, "width of 2"),
        ("type octile-corner\nheight 1\nwidth 1\nmap\n0".into(), 1, "octile-corner"),
        ("height 99999\nwidth 99999\nmap\n.".into(), 3, "4096×4096"),
        (".".repeat(4097).into(), 1, "4096×4096"),
        (".\n".repeat(4097).into(), 4097, "limit of 4096"),
        (("A".repeat(2000) + "\n").repeat(1001).into(), 1001, "limit of 2000000"),
        (" \n".into(), 1, "empty"),
        (b"##\n\x89PNG\0\0".into(), 2, "binary"),
        (edit_scenario("seed", "sede"), 2, "`sede`"),
        (edit_scenario("version = 1", "version = 3\nnovelty = true"), 1, "version 3"),
        (edit_scenario("#.D.", "#.?."), 6, "'?'"),
        (edit_scenario("speed = 3", "speed = 7"), 9, "0.5 to 6"),
        (edit_scenario("x = 2", "x = 3"), 11, "in a wall"),
        (edit_scenario("seed = 4", "spawn = '2v2'"), 2, "`spawn` would replace"),
    ];
    for (contents, expected_line, expected_message) in cases {
        let error = open_contents(contents).unwrap_err();
        assert_mentions(&error, &[&format!("level.map, line {expected_line}:"), expected_message]);
    }
}

#[test]
fn file_over_size_limit_is_rejected() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert_mentions(&Scenario::open(file.path()).unwrap_err().to_string(), &["64 MiB"]);
}

#[test]
fn every_bundled_scenario_opens_and_plays() {
    assert!(Scenario::bundled_names().count() >= 8);
    for name in Scenario::bundled_names() {
        let scenario = Scenario { ticks: 3, ..Scenario::open(name).unwrap() };
        assert_eq!(play_match(&scenario).ticks, 3, "{name}");
    }
}

#[test]
fn every_bundled_scenario_has_a_description() {
    for name in Scenario::bundled_names() {
        assert!(!Scenario::open(name).unwrap().description.is_empty(), "{name}");
    }
}

#[test]
fn every_key_of_version_1_file_is_read() {
    let scenario =
        Scenario::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/saved/version-1.toml")).unwrap();
    assert_eq!(scenario.description, "Every key of \"version 1\".");
    assert_eq!(scenario.seed, 7);
    assert_eq!(scenario.ticks, 500);
    assert_eq!(scenario.danger, DangerModel::Walled);
    assert_eq!(scenario.map.floor_cells(), 14);

    let teams = scenario.teams.each_ref().map(|team| (team.strategy.as_str(), team.speed));
    assert_eq!(teams, [("chaser", to_speed(3.0)), ("run-away", to_speed(4.0))]);

    let expected_bots = [
        Placement::new(Team::Attacker, Cell::new(0, 0)),
        Placement {
            strategy: Some("evader".into()),
            speed: Some(to_speed(6.0)),
            ..Placement::new(Team::Defender, Cell::new(2, 2))
        },
        Placement::new(Team::Defender, Cell::new(4, 2)),
    ];
    assert_eq!(scenario.placements().unwrap().to_vec(), expected_bots);
}

proptest! {
    #![proptest_config(proptest_config(100))]

    #[test]
    fn scenario_round_trips_through_file(
        mut scenario in any_scenario(),
        description in "(?s).{0,30}",
        has_strategy_overrides in any::<bool>(),
    ) {
        scenario.description = description;
        let mut bots = scenario.placements().unwrap().to_vec();
        for bot in &mut bots {
            if has_strategy_overrides && bot.cell.x % 2 == 0 {
                bot.strategy = Some(Arc::from("easy-random"));
            }
        }
        scenario.bots = BotPlacement::Fixed(bots.into_iter().collect());

        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("saved.toml");
        scenario.save(&path).unwrap();
        prop_assert_eq!(Scenario::open(&path).unwrap(), scenario);
    }

    #[test]
    fn map_round_trips_through_every_export_format(map in any_map(9)) {
        for format in [MapFormat::Text, MapFormat::MovingAi, MapFormat::Numbers] {
            prop_assert_eq!(&*Scenario::parse(&format.write(&map, [])).unwrap().map, &map);
        }
    }
}
