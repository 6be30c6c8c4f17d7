//! The axes of a parameter sweep, and the match options at each sweep point.

use std::{fmt, str::FromStr};

use crate::{
    map::Team,
    scenario::{MatchOptions, ParameterOverride, Spawn},
};

/// The maximum number of combinations of values in one sweep.
const MAX_SWEEP_POINTS: usize = 1000;

/// The maximum number of decimal places in a range.
const MAX_DECIMAL_COUNT: usize = 12;

/// A strategy parameter or a match option, with the values that a sweep assigns to it.
///
/// ```
/// use chaselab::tournament::SweepAxis;
///
/// let axis: SweepAxis = "defenders.range=8,1..3".parse()?;
/// assert_eq!(axis.values(), ["1", "2", "3", "8"]);
///
/// let axis: SweepAxis = "attacker-speed=1..2:0.5".parse()?;
/// assert_eq!(axis.values(), ["1", "1.5", "2"]);
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SweepAxis {
    name: String,
    values: Vec<String>,
}

impl SweepAxis {
    /// The parameter's name, such as `defenders.range`, or the option's name without leading dashes.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The distinct values, in canonical spelling. Numeric values are in ascending order.
    pub fn values(&self) -> &[String] {
        &self.values
    }

    /// Parses the values as numbers. Returns `None` if any value is not numeric.
    pub fn to_numbers(&self) -> Option<Vec<f64>> {
        self.values.iter().map(|value| value.parse().ok()).collect()
    }

    /// The x coordinate of each value in a chart: the value if the axis is numeric, or else its index.
    pub(crate) fn to_coordinates(&self) -> Vec<f64> {
        self.to_numbers().unwrap_or_else(|| (0..self.values.len()).map(|index| index as f64).collect())
    }

    /// Whether the axis is a strategy parameter, as opposed to a match option.
    pub(super) fn is_parameter(&self) -> bool {
        is_parameter_name(&self.name)
    }

    /// The team whose setting the axis varies, if any.
    pub(super) fn team(&self) -> Option<Team> {
        let name = self.name.to_lowercase();
        Team::BOTH.into_iter().find(|team| name.starts_with(&team.to_string()))
    }

    /// Whether one of the two axes would overwrite the setting of the other.
    fn conflicts_with(&self, other: &Self) -> bool {
        let is_same_setting = self.team() == other.team() && self.setting_name() == other.setting_name();
        is_same_setting
            || (self.is_bot_count() && other.name == "spawn")
            || (other.is_bot_count() && self.name == "spawn")
    }

    /// The name in lowercase, without a parameter's team prefix.
    fn setting_name(&self) -> String {
        let name = match self.name.split_once('.') {
            Some((_team, parameter)) => parameter,
            None => &self.name,
        };
        name.trim().to_lowercase()
    }

    fn is_bot_count(&self) -> bool {
        !self.is_parameter() && self.name.ends_with("-count")
    }
}

impl FromStr for SweepAxis {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, value_list) = text.split_once('=').unwrap_or((text, ""));
        let name = normalize_name(name);
        let mut values = Vec::new();
        for item in value_list.split([',', ';', ' ']).filter(|item| !item.is_empty()) {
            for value in expand_range(item)? {
                let canonical_value = apply_value(&mut MatchOptions::default(), &name, &value, [0; 2])?;
                if !values.contains(&canonical_value) {
                    values.push(canonical_value);
                }
            }
            if values.len() > MAX_SWEEP_POINTS {
                return Err(format!("a sweep axis has at most {MAX_SWEEP_POINTS} values"));
            }
        }
        if values.is_empty() {
            return Err("expected a name and its values, such as attacker-speed=2,2.5,3".to_owned());
        }
        if values.iter().all(|value| value.parse::<f64>().is_ok()) {
            let to_number = |value: &String| value.parse::<f64>().unwrap_or(0.0);
            values.sort_by(|left, right| to_number(left).total_cmp(&to_number(right)));
        }
        Ok(Self { name, values })
    }
}

impl fmt::Display for SweepAxis {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}={}", self.name, self.values.join(","))
    }
}

fn is_parameter_name(name: &str) -> bool {
    name.contains('.')
}

/// Strips leading dashes, and converts the name of a match option to kebab case.
fn normalize_name(name: &str) -> String {
    let name = name.trim().trim_start_matches('-');
    if is_parameter_name(name) { name.to_owned() } else { name.to_lowercase().replace('_', "-") }
}

/// Expands an inclusive range: `1..8` for integers, or `1..3:0.5` with a step. Any other `item` is a
/// single value.
fn expand_range(item: &str) -> Result<Vec<String>, String> {
    let Some((first_text, rest)) = item.split_once("..") else {
        return Ok(vec![item.to_owned()]);
    };
    let (last_text, step_text) = rest.split_once(':').unwrap_or((rest, "1"));
    let texts = [first_text, last_text, step_text];

    // Integer arithmetic in units of the smallest decimal place is exact, as repeated addition of 0.1 is not.
    let decimal_count = texts.map(|text| split_decimal(text).1.len()).into_iter().max().unwrap_or(0);
    let [Some(first), Some(last), Some(step)] = texts.map(|text| parse_scaled(text, decimal_count)) else {
        return Err(format!("`{item}` is not a range, such as 1..8, or 1..3:0.5 with a step"));
    };
    if decimal_count > 0 && !rest.contains(':') {
        return Err(format!("`{item}` is not a range of integers, so it needs a step, such as {item}:0.1"));
    }
    if first > last || step <= 0 {
        return Err(format!("`{item}` is not an ascending range with a positive step, such as 1..3:0.5"));
    }

    // One value over the limit is enough for the caller to reject the range.
    let values = std::iter::successors(Some(first), |value| value.checked_add(step));
    let values = values.take_while(|&value| value <= last).take(MAX_SWEEP_POINTS + 1);
    Ok(values.map(|value| format_scaled(value, decimal_count)).collect())
}

/// Splits `text` into the parts before and after its decimal point.
fn split_decimal(text: &str) -> (&str, &str) {
    text.split_once('.').unwrap_or((text, ""))
}

/// Parses the decimal number `text`, multiplied by 10 to the power of `decimal_count`.
fn parse_scaled(text: &str, decimal_count: usize) -> Option<i64> {
    let (integer_part, fraction) = split_decimal(text);
    let is_decimal = text.ends_with(|last: char| last.is_ascii_digit())
        && fraction.bytes().all(|byte| byte.is_ascii_digit());
    if !is_decimal || decimal_count > MAX_DECIMAL_COUNT {
        return None;
    }
    format!("{integer_part}{fraction:0<decimal_count$}").parse().ok()
}

/// Formats `value` divided by 10 to the power of `decimal_count`, without trailing zeros.
fn format_scaled(value: i64, decimal_count: usize) -> String {
    let sign = if value < 0 { "-" } else { "" };
    let digits = format!("{:0width$}", value.unsigned_abs(), width = decimal_count + 1);
    let (integer_part, fraction) = digits.split_at(digits.len() - decimal_count);
    match fraction.trim_end_matches('0') {
        "" => format!("{sign}{integer_part}"),
        fraction => format!("{sign}{integer_part}.{fraction}"),
    }
}

/// Sets the parameter or option `name` to `value` in `options`, and returns the value's canonical
/// spelling. `team_sizes` gives the bot counts to start from if `options` has no spawn.
fn apply_value(
    options: &mut MatchOptions,
    name: &str,
    value: &str,
    team_sizes: [usize; 2],
) -> Result<String, String> {
    if let Some(team) = Team::BOTH.into_iter().find(|team| name == format!("{team}-count")) {
        let mut bot_counts = options.spawn.map_or(team_sizes, Spawn::counts);
        bot_counts[team] = value.parse().map_err(|_| format!("`{value}` is not a number of bots"))?;
        options.spawn = Some(Spawn::new(bot_counts[Team::Attacker], bot_counts[Team::Defender])?);
        return Ok(bot_counts[team].to_string());
    }
    if !is_parameter_name(name) {
        return options.set_by_name(name, value);
    }
    let new_override: ParameterOverride = format!("{name}={value}").parse()?;
    let canonical_value = new_override.value.to_string();
    options.set.retain(|existing| {
        existing.team != new_override.team || !existing.name.eq_ignore_ascii_case(&new_override.name)
    });
    options.set.push(new_override);
    Ok(canonical_value)
}

/// Yields each axis with its value at sweep point `point_index`. The first axis varies fastest.
pub(super) fn decode_sweep_point(
    axes: &[SweepAxis],
    point_index: usize,
) -> impl Iterator<Item = (&SweepAxis, &str)> {
    let mut quotient = point_index;
    axes.iter().map(move |axis| {
        let value_index = quotient % axis.values.len();
        quotient /= axis.values.len();
        (axis, axis.values[value_index].as_str())
    })
}

/// Returns the number of combinations of values, which is 1 if `axes` is empty.
pub(super) fn count_sweep_points(axes: &[SweepAxis]) -> usize {
    axes.iter().map(|axis| axis.values.len()).fold(1, usize::saturating_mul)
}

/// Returns a copy of `base_options` for each sweep point, with the values of that point applied.
/// `team_sizes` are the scenario's bot counts.
pub(super) fn expand_sweep(
    axes: &[SweepAxis],
    base_options: &MatchOptions,
    team_sizes: [usize; 2],
) -> Result<Vec<MatchOptions>, String> {
    for (index, axis) in axes.iter().enumerate() {
        if axes[..index].iter().any(|earlier_axis| earlier_axis.conflicts_with(axis)) {
            return Err(format!("`{}` is varied twice; list all its values in one --vary", axis.name));
        }
    }
    let point_count = count_sweep_points(axes);
    if point_count > MAX_SWEEP_POINTS {
        return Err(format!(
            "a sweep has at most {MAX_SWEEP_POINTS} combinations of values, and this has {point_count}"
        ));
    }

    let mut options_by_point = Vec::with_capacity(point_count);
    for point_index in 0..point_count {
        let mut options = base_options.clone();
        for (axis, value) in decode_sweep_point(axes, point_index) {
            apply_value(&mut options, &axis.name, value, team_sizes)?;
        }
        options_by_point.push(options);
    }
    Ok(options_by_point)
}
