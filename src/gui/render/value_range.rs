//! The range of a field's values, which the colour ramp spans and the legend states.

/// The number of significant digits that distinguishes any two `f32` values.
const MAX_DIGIT_COUNT: usize = 9;

/// The minimum and maximum of a set of finite values.
#[derive(Clone, Copy)]
pub(super) struct ValueRange {
    min: f32,
    max: f32,
}

impl ValueRange {
    /// Ignores infinities and NaN. With no other values, both bounds are 0.
    pub(super) fn from_values(values: impl Iterator<Item = f32> + Clone) -> Self {
        let finite_values = values.filter(|value| value.is_finite());
        Self {
            min: finite_values.clone().reduce(f32::min).unwrap_or(0.0),
            max: finite_values.reduce(f32::max).unwrap_or(0.0),
        }
    }

    /// Maps the minimum to 0, and the maximum to 1 unless it equals the minimum.
    pub(super) fn normalize_value(self, value: f32) -> f32 {
        // The difference of two `f32` values can overflow an `f32`.
        let span = (f64::from(self.max) - f64::from(self.min)).max(f64::MIN_POSITIVE);
        ((f64::from(value) - f64::from(self.min)) / span) as f32
    }

    /// Formats both bounds with three significant digits, or with as many as it takes to tell them apart.
    pub(super) fn format_bounds(self) -> [String; 2] {
        let format_both =
            |digit_count| [self.min, self.max].map(|bound| format_significant(bound, digit_count));
        for digit_count in 3..=MAX_DIGIT_COUNT {
            let labels = format_both(digit_count);
            if labels[0] != labels[1] {
                return labels;
            }
        }
        format_both(3)
    }
}

/// Formats `value` with `digit_count` significant digits, without trailing zeros. A very small or very large
/// value has an exponent. Any other value keeps all its integer digits.
pub(super) fn format_significant(value: f32, digit_count: usize) -> String {
    if value == 0.0 {
        return "0".to_owned();
    }
    let rounded_value: f32 = format!("{value:.*e}", digit_count - 1).parse().unwrap_or(value);
    if !(1e-4..1e9).contains(&value.abs()) {
        format!("{rounded_value:e}")
    } else if value.abs() >= 10_f32.powi(digit_count as i32) {
        format!("{value:.0}")
    } else {
        rounded_value.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_are_legible_at_any_scale() {
        for (values, expected_labels) in [
            (&[0.0, 0.4][..], ["0", "0.4"]),
            (&[-0.012_345, 0.3], ["-0.0123", "0.3"]),
            (&[12.0, 12_345.0], ["12", "12345"]),
            (&[1000.1, 1000.4], ["1000.1", "1000.4"]),
            (&[2e-7, 3e12], ["2e-7", "3e12"]),
            (&[0.25, f32::INFINITY, f32::NAN], ["0.25", "0.25"]),
            (&[], ["0", "0"]),
        ] {
            assert_eq!(ValueRange::from_values(values.iter().copied()).format_bounds(), expected_labels);
        }
    }

    #[test]
    fn small_range_spans_the_whole_ramp() {
        let range = ValueRange::from_values([0.125, 0.375].into_iter());
        assert_eq!([0.125, 0.25, 0.375].map(|value| range.normalize_value(value)), [0.0, 0.5, 1.0]);
    }
}
