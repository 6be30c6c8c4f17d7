//! Mutation fuzzing of the text readers. Set `CHASELAB_FUZZ_ROUNDS` for a long run.

use chaselab::prelude::*;
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

use super::samples::{SCENARIO_FILE, iter_map_samples};
use crate::levels::create_level_samples;

const DEFAULT_ROUND_COUNT: u64 = 20_000;

/// The fuzzing dictionary: tokens that are significant to at least one reader.
const DICTIONARY: [&str; 24] = [
    "\n",
    "\r\n",
    " ",
    "\t",
    ",",
    ";",
    "\"",
    "'''",
    "#",
    "%",
    "=",
    "[",
    "]]",
    "{",
    "-",
    "é",
    "\u{2003}",
    "\\",
    "0",
    "4096",
    "99999999999999999999",
    "map\n",
    "spawn = '9v9'\n",
    "[[bots]]\n",
];

/// Replaces a short random range of `text` with nothing, a random character, a prefix of `text`, or a
/// dictionary token.
fn mutate_text(text: &mut String, rng: &mut Xoshiro256PlusPlus) {
    let start = text.floor_char_boundary(rng.random_range(0..=text.len()));
    let end = text.floor_char_boundary(start + rng.random_range(0..4) * rng.random_range(0..4));
    let replacement = match rng.random_range(0..4) {
        0 => String::new(),
        1 => char::from(rng.random::<u8>()).to_string(),
        2 => text[..text.floor_char_boundary(rng.random_range(0..40))].to_owned(),
        _ => DICTIONARY[rng.random_range(0..DICTIONARY.len())].to_owned(),
    };
    text.replace_range(start..end, &replacement);
}

/// Parses mutations of `corpus`. Each must give a scenario whose bots are on floor, or an error with a
/// line and a message. Both outcomes must occur.
fn fuzz_parser(corpus: &[impl AsRef<str>]) {
    let round_count =
        std::env::var("CHASELAB_FUZZ_ROUNDS").map_or(DEFAULT_ROUND_COUNT, |value| value.parse().unwrap());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(round_count);
    let mut accepted_count = 0;
    for _ in 0..round_count {
        let mut text = corpus[rng.random_range(0..corpus.len())].as_ref().to_owned();
        for _ in 0..rng.random_range(1..6) {
            mutate_text(&mut text, &mut rng);
        }
        match Scenario::parse(&text) {
            Ok(scenario) => {
                if let Ok(bots) = scenario.placements() {
                    assert!(bots.iter().all(|bot| scenario.map.is_floor(bot.cell)), "{text:?}");
                }
                accepted_count += 1;
            }
            Err(error) => assert!(error.line >= 1 && !error.message.is_empty(), "{text:?}"),
        }
    }
    assert!(
        0 < accepted_count && accepted_count < round_count,
        "{accepted_count} of {round_count} were accepted"
    );
}

#[test]
fn map_readers_do_not_panic() {
    fuzz_parser(&iter_map_samples().collect::<Vec<_>>());
}

#[test]
fn level_readers_do_not_panic() {
    let mut corpus = create_level_samples();
    corpus.extend(
        ["grid = [[0, 1], // top\n[0, 0]]", "Title\n0110\n0000", "####\n#A B\n##", "%%%%\n%P.%"]
            .map(String::from),
    );
    fuzz_parser(&corpus);
}

#[test]
fn scenario_reader_does_not_panic() {
    fuzz_parser(&[
        SCENARIO_FILE,
        include_str!("../../saved/version-1.toml"),
        include_str!("../../saved/version-2.toml"),
    ]);
}
