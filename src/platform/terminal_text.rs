//! Escapes user-supplied text, so that printing it cannot send commands to a terminal.

/// Replaces each control character of `text`, including newlines, with an escape such as `\u001b`.
///
/// The escape is also valid in a JSON string, so escaping compact JSON does not change its value.
pub(crate) fn escape_control_characters(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        let is_bidi_control = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || is_bidi_control {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Applies [`escape_control_characters`] to each line of `text`, and keeps the line breaks.
pub(crate) fn escape_lines(text: &str) -> String {
    let lines: Vec<_> = text.split('\n').map(escape_control_characters).collect();
    lines.join("\n")
}
