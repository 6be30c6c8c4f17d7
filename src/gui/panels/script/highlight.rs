//! Syntax highlighting for Rhai. It has its own tokenizer, because Rhai's parser rejects incomplete source.

use std::ops::Range;

use bevy_egui::egui::{Color32, FontId, TextFormat, text::LayoutJob};

use super::find_bar::SearchMatches;
use crate::gui::theme;

pub(super) const CODE_FONT: FontId = FontId::monospace(12.5);

const COMMENT_COLOUR: Color32 = Color32::from_rgb(0x80, 0x8d, 0xa8);
const KEYWORD_COLOUR: Color32 = Color32::from_rgb(0xc7, 0x9b, 0xff);
/// The colour of numbers and booleans.
const LITERAL_COLOUR: Color32 = Color32::from_rgb(0xff, 0xa8, 0x6b);
const STRING_COLOUR: Color32 = theme::TEAM_COLOURS[1];
const BUILTIN_VARIABLE_COLOUR: Color32 = theme::TEAM_COLOURS[0];
pub(super) const FUNCTION_COLOUR: Color32 = theme::ACCENT;

const MATCH_BACKGROUND: Color32 = Color32::from_rgb(0x33, 0x3f, 0x5e);
const CURRENT_MATCH_BACKGROUND: Color32 = Color32::from_rgb(0x6b, 0x4e, 0x0a);

pub(super) struct Token {
    /// The bytes of the source that the token covers.
    pub(super) range: Range<usize>,
    colour: Color32,
}

impl Token {
    /// Whether the token is punctuation or an ordinary identifier, as opposed to a string or a comment.
    pub(super) fn is_plain_code(&self) -> bool {
        self.colour == theme::TEXT
    }
}

/// Splits all of `source` into tokens.
pub(super) fn scan_tokens(source: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut start = 0;
    while start < source.len() {
        let (length, colour) = scan_token(&source[start..]);
        tokens.push(Token { range: start..start + length, colour });
        start += length;
    }
    tokens
}

/// Lays out `source` with a coloured section for each token, and a background behind each of `matches`.
pub(super) fn highlight_source(source: &str, matches: &SearchMatches, wrap_width: f32) -> LayoutJob {
    let mut layout_job = LayoutJob::simple(String::new(), CODE_FONT, theme::TEXT, wrap_width);
    for Token { range, colour } in scan_tokens(source) {
        let mut start = range.start;
        while start < range.end {
            let (background, background_end) = find_background(matches, start);
            let end = background_end.min(range.end);
            let format = TextFormat { background, ..TextFormat::simple(CODE_FONT, colour) };
            layout_job.append(&source[start..end], 0.0, format);
            start = end;
        }
    }
    layout_job
}

/// The background at `byte_index`, and the byte index at which that background ends.
fn find_background(matches: &SearchMatches, byte_index: usize) -> (Color32, usize) {
    let match_index = matches.ranges.partition_point(|range| range.end <= byte_index);
    match matches.ranges.get(match_index) {
        None => (Color32::TRANSPARENT, usize::MAX),
        Some(range) if byte_index < range.start => (Color32::TRANSPARENT, range.start),
        Some(range) if match_index == matches.current_index => (CURRENT_MATCH_BACKGROUND, range.end),
        Some(range) => (MATCH_BACKGROUND, range.end),
    }
}

/// The length in bytes and the colour of the first token of `text`.
fn scan_token(text: &str) -> (usize, Color32) {
    if text.starts_with("//") {
        return (find_token_end(text, |character| character == '\n'), COMMENT_COLOUR);
    }
    if let Some(comment_body) = text.strip_prefix("/*") {
        let length = comment_body.find("*/").map_or(text.len(), |body_length| body_length + "/**/".len());
        return (length, COMMENT_COLOUR);
    }
    match text.chars().next().unwrap_or_default() {
        quote @ ('"' | '\'' | '`') => (find_string_end(text, quote), STRING_COLOUR),
        '0'..='9' => {
            let length = find_token_end(text, |character| !is_identifier_char(character) && character != '.');
            (length, LITERAL_COLOUR)
        }
        first_character if is_identifier_char(first_character) => {
            let length = find_token_end(text, |character| !is_identifier_char(character));
            let (identifier, following_text) = text.split_at(length);
            (length, choose_identifier_colour(identifier, following_text))
        }
        _ => {
            let can_start_token = |character| is_identifier_char(character) || "/\"'`".contains(character);
            (find_token_end(text, can_start_token), theme::TEXT)
        }
    }
}

fn is_identifier_char(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The byte index of the first terminator after the first character of `text`, or else the length of `text`.
fn find_token_end(text: &str, is_terminator: impl Fn(char) -> bool) -> usize {
    let terminator = text.char_indices().skip(1).find(|&(_, character)| is_terminator(character));
    terminator.map_or(text.len(), |(index, _)| index)
}

/// The byte index after the string literal that starts `text` with `quote`.
///
/// Only a backtick string can span lines, and it has no escape sequences.
fn find_string_end(text: &str, quote: char) -> usize {
    let is_backtick_string = quote == '`';
    let mut is_escaped = false;
    for (index, character) in text.char_indices().skip(1) {
        if is_escaped {
            is_escaped = false;
        } else if character == quote || (character == '\n' && !is_backtick_string) {
            return index + 1;
        } else {
            is_escaped = character == '\\' && !is_backtick_string;
        }
    }
    text.len()
}

fn choose_identifier_colour(identifier: &str, following_text: &str) -> Color32 {
    match identifier {
        "let" | "const" | "fn" | "if" | "else" | "switch" | "for" | "in" | "while" | "loop" | "do"
        | "until" | "break" | "continue" | "return" | "throw" | "try" | "catch" | "this" => KEYWORD_COLOUR,
        "true" | "false" => LITERAL_COLOUR,
        "me" | "memory" | "team" => BUILTIN_VARIABLE_COLOUR,
        _ if following_text.starts_with('(') => FUNCTION_COLOUR,
        _ => theme::TEXT,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_token_kind_has_its_colour() {
        let layout_job =
            highlight_source("let x = me.open(\"a\\\"// é\", 1.5); // if", &SearchMatches::default(), 100.0);
        for (substring, expected_colour) in [
            ("let", KEYWORD_COLOUR),
            ("x", theme::TEXT),
            ("me", BUILTIN_VARIABLE_COLOUR),
            ("open", FUNCTION_COLOUR),
            ("é", STRING_COLOUR),
            ("5", LITERAL_COLOUR),
            (");", theme::TEXT),
            ("if", COMMENT_COLOUR),
        ] {
            let byte_index = layout_job.text.find(substring).unwrap().into();
            let section = layout_job.sections.iter().find(|section| section.byte_range.contains(&byte_index));
            assert_eq!(section.unwrap().format.color, expected_colour, "colour of `{substring}`");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn highlighting_preserves_the_text(source in "[a1é✓ \n\"'`/*\\\\.(]{0,30}") {
            prop_assert_eq!(highlight_source(&source, &SearchMatches::default(), 100.0).text, source);
        }
    }
}
