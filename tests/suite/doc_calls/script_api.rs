//! The calls in docs/scripts.md.

use chaselab::prelude::*;

use super::assert_source_covers_docs;
use crate::common::{parse_scenario, start_match};

#[test]
fn every_identifier_in_script_docs_is_used_in_the_test_script() {
    let command_words = ["chaselab", "new", "mine", "rhai", "from", "assets", "scripts", "no"];
    let sample_names =
        ["starter", "keep_heading", "hunter", "sentry", "a_star", "minimax", "patrol", "ghosts"];
    let placeholders = [
        "value",
        "direction",
        "list",
        "name",
        "n",
        "who",
        "move",
        "places",
        "avoided",
        "fade",
        "item",
        "priority",
        "text",
        "number",
    ];
    let rhai_words = ["if", "else", "eval", "parse_json", "sin", "exp"];
    assert_source_covers_docs(
        include_str!("../../scripts/documented_calls.rhai"),
        include_str!("../../../docs/scripts.md"),
        &[&command_words[..], &sample_names, &placeholders, &rhai_words].concat(),
    );
}

#[test]
fn every_documented_script_call_succeeds() {
    let scenario = parse_scenario("A....D\n......\n$....E", "tests/scripts/documented_calls.rhai", "null");
    let explanation = start_match(&scenario).snapshot().explain(BotId(0)).unwrap();
    assert_eq!(explanation.reason, "Every call succeeded.");
    assert_eq!(explanation.intent, Some(Direction::Right));
}
