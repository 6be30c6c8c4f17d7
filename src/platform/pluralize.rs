//! Formats a count with a singular or plural noun.

use std::fmt::Display;

/// Formats `number` followed by `singular` or `plural`, such as `1 match` or `3 matches`.
pub(crate) fn format_count<N: Display + PartialEq + From<u8>>(
    number: N,
    singular: &str,
    plural: &str,
) -> String {
    let noun = if number == N::from(1) { singular } else { plural };
    format!("{number} {noun}")
}
