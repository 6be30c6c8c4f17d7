//! Rewrites Rhai's compile errors for common mistakes, with a hint on how to fix each.

use rhai::{ParseError, ParseErrorType, Position};

use crate::scripting::sandbox::limits::describe_syntax_limit;

/// Words of other languages, and what to write in their place.
const FOREIGN_WORDS: &[(&[&str], &str)] = &[
    (&["None", "null", "nil", "undefined", "NULL"], "`()`"),
    (&["True"], "`true`"),
    (&["False"], "`false`"),
    (&["and"], "`&&`"),
    (&["or"], "`||`"),
    (&["not"], "`!`"),
    (&["is"], "`==`"),
    (&["elif", "elsif", "elseif"], "`else if`"),
    (&["def", "function", "func"], "`fn`"),
    (&["var", "int", "float"], "`let`"),
    (&["lambda"], "a closure, such as `|x| x + 1`"),
    (&["match"], "`switch`"),
    (&["pass"], "an empty block, `{}`"),
    (&["self"], "`me`"),
    (&["console"], "`print(…)`"),
];

const MOVES: [&str; 5] = ["left", "right", "up", "down", "stay"];

pub(super) fn describe_syntax_error(error: &ParseError, source: &str) -> String {
    let error_type = error.err_type();
    if let Some(message) = describe_syntax_limit(error_type) {
        return message;
    }
    let (text_before, text_after) = split_line(source, error.position());
    // The position of a missing token is the end of the previous token.
    let text_after = text_after.trim_start();
    let word = text_after.split(is_word_boundary).next().unwrap_or_default();
    let previous_word = text_before.trim_end().rsplit(is_word_boundary).next().unwrap_or_default();
    let is_name_expected =
        matches!(error_type, ParseErrorType::PropertyExpected | ParseErrorType::VariableExpected)
            || matches!(previous_word, "let" | "const" | "fn" | "for")
            || text_before.ends_with('.');

    if !is_name_expected && let Some(hint) = describe_foreign_word(word) {
        return hint;
    }
    if let Some(hint) = describe_foreign_symbol(text_after) {
        return hint.to_owned();
    }
    match error_type {
        ParseErrorType::VariableUndefined(name) => describe_undefined_variable(name, source),
        ParseErrorType::PropertyExpected | ParseErrorType::Reserved(_) | ParseErrorType::VariableExpected
            if word.starts_with(char::is_alphabetic) =>
        {
            format!("`{word}` is a reserved word in Rhai; choose another name, such as `my_{word}`")
        }
        // In `not(x) y` or `elif (x) {`, the word parses as a call, and the error comes later in the line.
        _ => match describe_foreign_word(find_first_word(text_before)) {
            Some(hint) => hint,
            None => error_type.to_string(),
        },
    }
}

fn describe_foreign_word(word: &str) -> Option<String> {
    let (_, replacement) = FOREIGN_WORDS.iter().find(|(words, _)| words.contains(&word))?;
    Some(format!("Rhai has no `{word}`: write {replacement}"))
}

/// `text` is the rest of the line, from the position of the error.
fn describe_foreign_symbol(text: &str) -> Option<&'static str> {
    if text.starts_with('#')
        && !text.starts_with("#{")
        && !text.trim_start_matches(['#', ' ']).starts_with('{')
    {
        Some("a comment starts with `//` in Rhai, not with `#`")
    } else if text.starts_with("++") {
        Some("Rhai has no `++`: write `+= 1`")
    } else if text.starts_with("--") {
        Some("Rhai has no `--`: write `-= 1`")
    } else if text.trim_end() == ":" {
        Some("a block is enclosed in `{` and `}` in Rhai, and does not start with `:`")
    } else if text
        .strip_prefix('\'')
        .is_some_and(|rest| rest.starts_with(char::is_alphabetic) && rest.find('\'') > Some(1))
    {
        Some(r#"a string has double quotes, as in "left". Single quotes enclose one character"#)
    } else {
        None
    }
}

fn describe_undefined_variable(name: &str, source: &str) -> String {
    if let Some(constant_name) = name.strip_prefix("global::") {
        format!("`{name}` needs `const {constant_name} = …;` outside of all functions and blocks")
    } else if has_declaration(source, "const", name) {
        format!(
            "`{name}` is not in scope. A function or a closure reads a top-level constant as `global::{name}`"
        )
    } else if has_declaration(source, "let", name) {
        describe_scope_error(name)
    } else if MOVES.contains(&name) {
        format!(r#"Undefined variable: {name}. A move is a string: write "{name}""#)
    } else {
        format!("Undefined variable: {name}. Is it misspelt, or is its `let` missing?")
    }
}

pub(super) fn describe_scope_error(variable_name: &str) -> String {
    format!(
        "`{variable_name}` is not in scope. A function or a closure can access only its own arguments: pass \
         `{variable_name}` to a function, and write a `for` loop instead of a closure"
    )
}

/// Returns the parts of the line of `source` that are before and after `position`.
fn split_line(source: &str, position: Position) -> (&str, &str) {
    let line =
        position.line().and_then(|line_number| source.lines().nth(line_number - 1)).unwrap_or_default();
    let column_index = position.position().unwrap_or(1) - 1;
    line.split_at(line.char_indices().nth(column_index).map_or(line.len(), |(byte_index, _)| byte_index))
}

fn is_word_boundary(character: char) -> bool {
    !character.is_alphanumeric() && character != '_'
}

fn find_first_word(text: &str) -> &str {
    text.split(is_word_boundary).find(|word| !word.is_empty()).unwrap_or_default()
}

/// Whether `source` has `keyword` followed by `variable_name`, outside of line comments.
fn has_declaration(source: &str, keyword: &str, variable_name: &str) -> bool {
    source.lines().filter_map(|line| line.split("//").next()).any(|code| {
        let words: Vec<_> = code.split(is_word_boundary).filter(|word| !word.is_empty()).collect();
        words.array_windows().any(|pair| *pair == [keyword, variable_name])
    })
}
