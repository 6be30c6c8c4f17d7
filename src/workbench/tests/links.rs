//! Creating a link in one window, and opening it in another window.

use std::{fs, io::Write, path::Path};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use bevy::prelude::Messages;
use flate2::{Compression, write::ZlibEncoder};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use serde_json::{Value, json};
use tempfile::tempdir;

use super::{
    common::{assert_mentions, play_match, write_file},
    random_edits::generate_edit,
    test_app::TestApp,
};
use crate::{
    prelude::*,
    sim::MatchStatus,
    workbench::{
        Action, Edit, EditorBuffer, Link, LinkCreated, LinkDirectory, LinkReplay, PlaybackSpeed, Prompt,
    },
};

const LINK_PREFIX: &str = "#play=";

/// Scripts that draw random numbers, use memory, fail at run time, and do not compile.
const SCRIPT_VERSIONS: [&str; 4] = [
    "me.pick(me.open())",
    r#"memory.n = (memory.n ?? 0) + 1; if memory.n % 20 < 10 { "up" } else { "left" }"#,
    r#"if me.tick % 7 == 6 { me.fly() } "down""#,
    "not a script",
];

impl TestApp {
    fn create_link(&mut self) -> String {
        self.send_action(Action::CreateLink);
        let message = self.bevy_app.world_mut().resource_mut::<Messages<LinkCreated>>().drain().last();
        let Some(LinkCreated(url)) = message else { panic!("no link was created: {:?}", self.take_error()) };
        url
    }

    fn open_link(&mut self, url: &str) -> &mut Self {
        self.send_action(Action::OpenLink(url.to_owned())).run_frame(0).wait_for_replay()
    }

    fn wait_for_replay(&mut self) -> &mut Self {
        self.run_until(0, |app| !app.world().contains_resource::<LinkReplay>())
    }
}

fn create_recipient(link_directory: &Path) -> TestApp {
    let mut app = TestApp::from_map("A.D", "null", "null");
    app.bevy_app.insert_resource(LinkDirectory(link_directory.to_owned()));
    app
}

fn encode_bytes(bytes: &[u8]) -> String {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    format!("{LINK_PREFIX}{}", BASE64_URL_SAFE_NO_PAD.encode(encoder.finish().unwrap()))
}

fn encode_json(json: &Value) -> String {
    encode_bytes(json.to_string().as_bytes())
}

/// A link to tick 5, as docs/formats.md specifies. Its one file is `bot.rhai`, which contains `source`.
fn build_link_json(attacker_strategy: &str, source: &str) -> Value {
    let scenario = format!(
        "version = 2\nmap = 'A.......D'\nattackers.strategy = '{attacker_strategy}'\ndefenders.strategy = 'null'"
    );
    json!({
        "version": 1,
        "name": "shared",
        "files": [["bot.rhai", source]],
        "scripts": [[0, source]],
        "changes": [[0, {"version": {"scenario": scenario, "scripts": [0]}}]],
        "tick": 5,
        "hash": "",
    })
}

fn apply_random_action(
    app: &mut TestApp,
    rng: &mut Xoshiro256PlusPlus,
    script_path: &str,
    action_index: usize,
) {
    match rng.random_range(0..12) {
        0..=2 => app.apply_edit(generate_edit(rng)).send_action(Action::Discard),
        3..=6 => app.step_ticks(rng.random_range(1..30)),
        7 => app.send_action(Action::Seek(app.tick().saturating_sub(rng.random_range(0..20)))),
        8 => app.send_action(Action::UseScript(Team::Attacker, script_path.into())),
        9 => app
            .apply_edit(Edit::SetStrategy(Team::Defender, "player".into()))
            .press_key(Direction::ALL[action_index % 4]),
        10 => app.send_action(Action::Undo),
        _ => {
            // The padding changes the file's length, so the change is detected even with an equal timestamp.
            let source = SCRIPT_VERSIONS[rng.random_range(0..4)];
            fs::write(script_path, format!("{source}{}", " ".repeat(action_index))).unwrap();
            app.run_frame(200)
        }
    };
}

#[test]
fn link_and_saved_file_keep_the_map_and_goals_of_a_generated_scenario() {
    let options =
        MatchOptions { seed: Some(5), exits: Some(1), loot: Some(2), ticks: Some(50), ..Default::default() };
    let loaded = Scenario::open_as("generated:rooms:15x11", &options.import).unwrap();
    let expected_summary = play_match(&loaded.scenario.clone().with(&options));
    let mut sender = TestApp::with_options(loaded, &options, Registry::builtin());
    sender.send_action(Action::SetAutoNextRound(false)).send_action(Action::SetPaused(true)).step_ticks(50);
    assert_eq!(sender.world().summary(), expected_summary);

    let mut receiver = TestApp::from_map("AD", "null", "null");
    assert_eq!(receiver.open_link(&sender.create_link()).scenario(), sender.scenario());

    let directory = tempdir().unwrap();
    let path = directory.path().join("saved.toml");
    sender.send_action(Action::SaveAs(path.clone()));
    assert_eq!(play_match(&Scenario::open(path).unwrap()), expected_summary);
}

#[test]
fn link_reproduces_the_state_after_any_sequence_of_actions() {
    for seed in 0..60 {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let directory = tempdir().unwrap();
        let script_path = write_file(directory.path(), "bot.rhai", SCRIPT_VERSIONS[0]);
        let mut sender = TestApp::new(Scenario::open("pack-hunt").unwrap());
        let defenders = if seed % 2 == 0 { "smart-random" } else { "evader" };
        sender.apply_edit(Edit::SetStrategy(Team::Defender, defenders.into()));
        for action_index in 0..25 {
            apply_random_action(&mut sender, &mut rng, &script_path, action_index);
        }

        let mut recipient = create_recipient(&directory.path().join("first"));
        recipient.open_link(&sender.create_link());
        assert_eq!(recipient.take_error(), None, "seed {seed}");
        assert_eq!(recipient.tick(), sender.tick(), "seed {seed}");
        assert_eq!(recipient.state_hash(), sender.state_hash(), "seed {seed}");
        assert_eq!(recipient.roster().all().len(), sender.roster().all().len(), "seed {seed}");

        let mut second_recipient = create_recipient(&directory.path().join("second"));
        second_recipient.open_link(&recipient.create_link());
        assert_eq!(second_recipient.state_hash(), sender.state_hash(), "forwarded link, seed {seed}");
    }
}

#[test]
fn link_prompts_before_replacing_unsaved_changes() {
    let directory = tempdir().unwrap();
    let url = encode_json(&build_link_json("bot.rhai", r#""right""#));
    let mut app = create_recipient(directory.path());
    let edited_scenario = app.paint_wall(1, 0).scenario().clone();
    assert_eq!(app.open_link(&url).run_frame(0).prompt(), Prompt::SaveChanges);
    assert_eq!(app.send_action(Action::Cancel).scenario(), &edited_scenario);
    assert_eq!(app.open_link(&url).send_action(Action::Discard).wait_for_replay().tick(), 5);
}

#[test]
fn link_does_not_overwrite_a_script_with_the_same_name() {
    let directory = tempdir().unwrap();
    let existing_path = write_file(directory.path(), "bot.rhai", r#""up""#);
    let url = encode_json(&build_link_json("bot.rhai", r#""right""#));
    let mut app = create_recipient(directory.path());
    app.open_link(&url).open_link(&url);

    // Five ticks at speed 2, from the centre of the first cell.
    assert_eq!(app.first_bot().position, Point::new(16, 6));
    assert_eq!(fs::read_to_string(existing_path).unwrap(), r#""up""#);
    assert_eq!(Path::new(&app.resource::<EditorBuffer>().strategy_name), directory.path().join("bot_2.rhai"));
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 2, "reopening the link reuses its file");
}

#[test]
fn invalid_link_reports_an_error_and_changes_nothing() {
    let directory = tempdir().unwrap();
    let local_script = write_file(directory.path(), "private.rhai", r#""up""#);
    let encode_with_field = |key: &str, value: Value| {
        let mut json = build_link_json("bot.rhai", r#""up""#);
        json[key] = value;
        encode_json(&json)
    };
    let mut cases = vec![
        ("#top".to_owned(), "not a link"),
        (format!("{LINK_PREFIX}{}", "A".repeat(500_001)), "longer than the limit"),
        (encode_bytes(&vec![b' '; 17 << 20]), "more than the limit"),
        (encode_with_field("version", json!(2)), "newer"),
        (encode_with_field("files", json!([["../bot.rhai", ""]])), "damaged"),
        (encode_with_field("files", json!([["bot.sh", ""]])), "damaged"),
        (encode_with_field("scripts", json!([])), "damaged"),
        (encode_with_field("changes", json!([])), "damaged"),
        (encode_json(&build_link_json(&local_script, "")), "a script that is not in the link"),
    ];
    let valid_url = encode_with_field("tick", json!(5));
    for index in LINK_PREFIX.len()..valid_url.len() - 1 {
        let truncated_url = &valid_url[..index];
        let replacement = if &valid_url[index..=index] == "A" { "B" } else { "A" };
        cases.push((truncated_url.to_owned(), "damaged"));
        cases.push((format!("{truncated_url}{replacement}{}", &valid_url[index + 1..]), "damaged"));
    }

    let link_directory = directory.path().join("links");
    let mut app = create_recipient(&link_directory);
    let original_scenario = app.scenario().clone();
    for (url, expected_error) in cases {
        let error = app.open_link(&url).take_error().unwrap_or_else(|| panic!("no error for {url}"));
        assert_mentions(&error, &[expected_error]);
        assert_eq!(app.scenario(), &original_scenario);
    }
    assert!(!link_directory.exists());
}

#[test]
fn link_is_parsed_despite_line_wrapping_and_trailing_punctuation() {
    let directory = tempdir().unwrap();
    let url = encode_json(&build_link_json("bot.rhai", r#""up""#));
    let email_text = format!("See (https://example.org/lab/{}\r\n{}).", &url[..40], &url[40..]);
    assert_eq!(create_recipient(directory.path()).open_link(&email_text).tick(), 5);
}

#[test]
fn script_limits_apply_to_a_links_script() {
    let directory = tempdir().unwrap();
    let mut app = create_recipient(directory.path());
    app.open_link(&encode_json(&build_link_json("bot.rhai", "\nloop {}")));
    let failure = app.resource::<MatchStatus>().failure.as_ref().unwrap();
    assert_mentions(&failure.message, &["bot.rhai, line 2", "endless loop"]);
}

#[test]
fn stored_version_1_link_opens() {
    let directory = tempdir().unwrap();
    let mut app = create_recipient(directory.path());
    app.open_link(include_str!("../../../tests/saved/link-1.txt"));
    // A different state hash would be reported as an error.
    assert_eq!(app.take_error(), None);
    assert_eq!(app.tick(), 30);
    assert_eq!(app.scenario().teams[Team::Defender].strategy, "player");
    assert_eq!(app.resource::<EditorBuffer>().text, r#""down""#);
}

#[test]
fn speed_change_does_not_stop_a_link_replay() {
    let directory = tempdir().unwrap();
    let mut json = build_link_json("null", r#""stay""#);
    json["changes"][0][1]["version"]["scripts"] = json!([]);
    let link = Link::parse(&encode_json(&json)).unwrap();
    let mut app = create_recipient(directory.path());
    app.bevy_app.world_mut().write_message(Action::ReplayLink(Box::new(link)));
    assert_eq!(app.send_action(Action::SetSpeed(PlaybackSpeed::Normal)).wait_for_replay().tick(), 5);
}

#[test]
fn link_reuses_a_loaded_script_with_the_same_name_and_source() {
    let script_directory = tempdir().unwrap();
    let link_directory = tempdir().unwrap();
    let script_path = write_file(script_directory.path(), "bot.rhai", r#""stay""#);
    let mut app = create_recipient(link_directory.path());
    app.send_action(Action::UseScript(Team::Attacker, script_path.clone().into()));
    app.open_link(&encode_json(&build_link_json("bot.rhai", r#""stay""#)));
    assert_eq!(app.resource::<EditorBuffer>().strategy_name, script_path);
}

#[test]
fn link_has_the_editors_text_whatever_happens_to_the_file() {
    const TYPED_TEXT: &str = r#""up" // typed"#;
    let file_changes: [fn(&Path); 3] = [
        |_| {},
        |path| fs::write(path, r#""left" // another program"#).unwrap(),
        |path| fs::remove_dir_all(path.parent().unwrap()).unwrap(),
    ];
    for change_file in file_changes {
        for frame_count in [0, 20] {
            let directory = tempdir().unwrap();
            let path = directory.path().join("bot.rhai");
            let mut sender = TestApp::from_map("A...D", "null", "null");
            sender.send_action(Action::CreateScript(Team::Attacker, path.clone(), r#""stay""#.into()));
            sender.type_text(TYPED_TEXT);
            change_file(&path);
            let url = sender.run_frames(frame_count, 50).create_link();

            let link_directory = tempdir().unwrap();
            let mut recipient = create_recipient(link_directory.path());
            assert_eq!(recipient.open_link(&url).take_error(), None);
            assert_eq!(recipient.resource::<EditorBuffer>().text, TYPED_TEXT);
        }
    }
}

#[test]
fn link_does_not_replace_the_only_copy_of_a_deleted_script() {
    let directory = tempdir().unwrap();
    let path = write_file(directory.path(), "bot.rhai", r#""up""#);
    let mut app = create_recipient(directory.path());
    app.send_action(Action::EditScript(Some(path.clone().into()))).run_frames(10, 50);
    fs::remove_file(&path).unwrap();
    app.run_frames(10, 50).open_link(&encode_json(&build_link_json("bot.rhai", r#""stay""#)));

    app.send_action(Action::EditScript(Some(path.into())));
    assert_eq!(app.resource::<EditorBuffer>().text, r#""up""#);
}
