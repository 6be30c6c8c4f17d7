//! The keys that version 2 of the scenario format adds: goals, sight, routes and colours.

use std::fs;

use chaselab::{formats::MapFormat, prelude::*, scenario::Placement, sim::Colour};
use proptest::{prop_assert_eq, proptest};

use crate::common::{
    any_stealth_scenario, assert_mentions, limited_sight, proptest_config, to_speed, write_file,
};

const VERSION_2_FILE: &str = include_str!("../saved/version-2.toml");

#[test]
fn every_key_of_version_2_file_is_read() {
    let scenario = Scenario::parse(VERSION_2_FILE).unwrap();
    assert_eq!(scenario.seed, 7);
    assert_eq!(scenario.ticks, 500);
    assert_eq!(scenario.danger, DangerModel::Walled);
    assert_eq!(scenario.map.floor_cells(), 14);
    assert_eq!(scenario.goals.exits(), [Cell::new(3, 2)]);
    assert_eq!(scenario.goals.loot(), [Cell::new(4, 0), Cell::new(0, 2)]);

    let teams = scenario.teams.each_ref().map(|team| (team.strategy.as_str(), team.speed, team.sight));
    assert_eq!(
        teams,
        [("guard", to_speed(1.5), limited_sight(4, 90)), ("thief", to_speed(3.0), Sight::default())]
    );

    let expected_bots = [
        Placement::new(Team::Attacker, Cell::new(0, 0)),
        Placement {
            team: Team::Attacker,
            cell: Cell::new(2, 1),
            strategy: Some("chaser".into()),
            speed: Some(to_speed(2.5)),
            sight: Some(SightRange::Cells(6)),
            cone: Some(limited_sight(6, 120).cone),
            route: Patrol::new(vec![Cell::new(2, 0), Cell::new(4, 1)]),
            colour: Some(Colour::Pink),
        },
        Placement::new(Team::Defender, Cell::new(4, 2)),
    ];
    assert_eq!(scenario.placements().unwrap().to_vec(), expected_bots);
}

#[test]
fn invalid_value_error_has_line_and_message() {
    let oversized_route = format!("[{}]", "[2, 0],".repeat(1001));
    for (valid_text, invalid_text, expected_line, expected_message) in [
        ("speed = 1.5", "speed = 1.55", 14, "in tenths"),
        ("sight = 4", "sight = -1", 15, "whole number of cells"),
        ("sight = 4", "sight = 4.5", 15, "whole number of cells"),
        ("sight = 4", "sight = \"far\"", 15, "\"all\""),
        ("cone = 90", "cone = 0", 16, "1 to 360"),
        ("cone = 120", "cone = 361", 31, "1 to 360"),
        ("[4, 1]]", "\n[1, 1]]", 33, "(1, 1) is in a wall"),
        ("[4, 1]]", "[5, 1]]", 32, "outside the map"),
        ("[4, 1]]", "[4, 1, 0]]", 32, "list of [x, y] cells"),
        ("[[2, 0], [4, 1]]", "[2, 0]", 32, "list of [x, y] cells"),
        ("[[2, 0], [4, 1]]", &oversized_route, 32, "limit of 1000"),
        ("\"pink\"", "\"plaid\"", 33, "`red`"),
        ("version = 2", "version = 3", 1, "version 3"),
    ] {
        let error = Scenario::parse(&VERSION_2_FILE.replace(valid_text, invalid_text)).unwrap_err();
        assert_eq!(error.line, expected_line, "{invalid_text}: {error}");
        assert_mentions(&error.message, &[expected_message]);
    }
}

#[test]
fn saving_rewrites_only_the_changed_value() {
    let directory = tempfile::tempdir().unwrap();
    let original_text = VERSION_2_FILE.replace("[4, 1]]", "# comment inside a route\n [4, 1]]");
    let path = write_file(directory.path(), "level.toml", &original_text);
    let mut scenario = Scenario::open(&path).unwrap();
    scenario.teams[Team::Attacker].speed = to_speed(1.6);
    scenario.save(path.as_ref()).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), original_text.replace("1.5", "1.6"));
}

#[test]
fn map_with_goals_defaults_to_thief() {
    let scenario = Scenario::parse("a$e\r\n#.d").unwrap();
    assert_eq!(scenario.teams[Team::Defender].strategy, "thief");
}

#[test]
fn exported_text_grid_has_goals() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("map");
    Scenario::parse("a$e\r\n#.d").unwrap().export(&path, MapFormat::Text).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "A$E\n#.D\n");
}

proptest! {
    #![proptest_config(proptest_config(100))]

    #[test]
    fn stealth_scenario_round_trips_over_existing_file(
        first_scenario in any_stealth_scenario(),
        second_scenario in any_stealth_scenario(),
    ) {
        let directory = tempfile::tempdir().unwrap();
        let path = write_file(directory.path(), "level.toml", VERSION_2_FILE);
        let first_with_second_teams = Scenario { teams: second_scenario.teams.clone(), ..first_scenario.clone() };
        for scenario in [first_scenario, first_with_second_teams, second_scenario] {
            scenario.save(path.as_ref()).unwrap();
            prop_assert_eq!(Scenario::open(&path).unwrap(), scenario);
        }
    }
}
