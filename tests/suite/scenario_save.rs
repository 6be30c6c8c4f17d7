//! Saving preserves a file's comments, and a failed save leaves the existing file unchanged.

use std::fs;

use chaselab::{prelude::*, scenario::BotPlacement};
use proptest::{prop_assert_eq, proptest};

use crate::{
    cli_helpers::run_for_error,
    common::{any_scenario, assert_mentions, proptest_config, to_speed, write_file},
};

const COMMENTED_SCENARIO: &str = r#"# My level
version = 1 # the only one
description = "Not a # comment"
danger = 'Square'

# The ring
map = """
A....
.###.
....D
"""

attackers = { strategy = "chaser" } # inline

[defenders] # the prey
# Quick!
speed = 3 # was 2

# The decoy
[[bots]]
team = "Defender"
x = 2 # top row
y = 0

# The rearguard
[[bots]]
team = "attacker"
x = 0
y = 2
speed = 1 # slow
# The end
"#;

/// Lists the comments of [`COMMENTED_SCENARIO`], each with its `#`.
fn list_comments() -> Vec<&'static str> {
    let lines = COMMENTED_SCENARIO.lines().filter(|line| !line.starts_with("description"));
    lines.filter_map(|line| Some(&line[line.find("# ")?..])).collect()
}

#[test]
fn saving_edited_scenario_preserves_comment_positions() {
    let directory = tempfile::tempdir().unwrap();
    for line_ending in ["\n", "\r\n"] {
        let path = write_file(directory.path(), "level.toml", COMMENTED_SCENARIO.replace('\n', line_ending));
        let mut scenario = Scenario::open(&path).unwrap();
        scenario.teams[Team::Defender].speed = to_speed(4.0);
        let mut bots = scenario.placements().unwrap().to_vec();
        bots.retain(|bot| bot.speed.is_none());
        scenario.bots = BotPlacement::Fixed(bots.into_iter().collect());
        scenario.save(path.as_ref()).unwrap();

        let saved_text = fs::read_to_string(&path).unwrap();
        let comments_with_context = [
            "# My level\nversion = 2 # the only one\n",
            "# The ring\nmap",
            "# Quick!\nspeed = 4 # was 2\n",
            "# The decoy\n[[bots]]",
            "x = 2 # top row",
        ];
        let removed_bot_comments = ["# The rearguard", "# slow"];
        assert_mentions(&saved_text, &comments_with_context);
        assert_mentions(&saved_text, &removed_bot_comments);
        assert_eq!(Scenario::open(&path).unwrap(), scenario);

        scenario.save(path.as_ref()).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), saved_text, "saving should be idempotent");
    }
}

proptest! {
    #![proptest_config(proptest_config(100))]

    #[test]
    fn overwriting_round_trips_and_keeps_each_comment_once(
        first_scenario in any_scenario(),
        second_scenario in any_scenario(),
    ) {
        let directory = tempfile::tempdir().unwrap();
        let path = write_file(directory.path(), "level.toml", COMMENTED_SCENARIO);
        for scenario in [first_scenario, second_scenario] {
            scenario.save(path.as_ref()).unwrap();
            prop_assert_eq!(Scenario::open(&path).unwrap(), scenario);
            let saved_text = fs::read_to_string(&path).unwrap();
            for comment in list_comments() {
                prop_assert_eq!(saved_text.matches(comment).count(), 1, "{}", saved_text);
            }
        }
    }
}

#[test]
fn read_only_output_file_fails_before_any_match_and_is_unchanged() {
    const ORIGINAL_CONTENTS: &str = "tick,bot";
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "logging.rhai", r#"print("playing"); "stay""#);
    let cases = [
        ("matches.csv", "tournament maze --attackers logging.rhai --out . --force"),
        ("report.html", "tournament maze --attackers logging.rhai --out . --force"),
        ("trace.csv", "run --attackers logging.rhai --trace trace.csv"),
        ("map.txt", "generate maze -o map.txt --force"),
        ("mine.rhai", "new mine.rhai"),
        #[cfg(feature = "gui")]
        ("old.gif", "--screenshot old.gif"),
    ];
    for (file_name, command) in cases {
        let path = write_file(directory.path(), file_name, ORIGINAL_CONTENTS);
        let original_permissions = fs::metadata(&path).unwrap().permissions();
        let mut read_only_permissions = original_permissions.clone();
        read_only_permissions.set_readonly(true);
        fs::set_permissions(&path, read_only_permissions).unwrap();

        let error = run_for_error(directory.path(), command);
        assert!(error.contains(file_name) && !error.contains("playing"), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), ORIGINAL_CONTENTS);

        fs::set_permissions(&path, original_permissions).unwrap();
        fs::remove_file(&path).unwrap();
    }
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1, "no temporary file should remain");
}
