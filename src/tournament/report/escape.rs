//! Escapes user-supplied text, so that a spreadsheet cannot read it as a formula, or a program as an
//! option.

/// Prefixes `./` if `path` starts with whitespace or with one of `=+-@`. The result names the same file.
pub(super) fn escape_path(path: &str) -> String {
    let needs_prefix = path.starts_with(|first: char| "=+-@".contains(first) || first.is_whitespace());
    if needs_prefix { format!("./{path}") } else { path.to_owned() }
}

/// Prefixes a space unless `value` starts with a letter or digit. `--walls` and `--level` ignore the
/// space.
pub(super) fn escape_option_value(value: &str) -> String {
    if value.starts_with(char::is_alphanumeric) { value.to_owned() } else { format!(" {value}") }
}
