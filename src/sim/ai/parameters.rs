//! The numeric parameters of a strategy, which a slider, a scenario file or `--set` can change.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    ops::RangeInclusive,
};

/// The declaration of one numeric parameter of a strategy.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// The name in files and on the command line. It is case-insensitive.
    pub name: String,
    /// A description for users. It may be empty.
    pub help: String,
    /// The value when the user sets none.
    pub default: f64,
    /// The minimum and maximum value.
    pub range: RangeInclusive<f64>,
    /// Whether the value must be an integer.
    pub is_whole: bool,
}

impl Parameter {
    /// Whether `value` is in range, and an integer if the parameter requires that.
    pub fn is_valid_value(&self, value: f64) -> bool {
        self.clamp(value) == value
    }

    /// The valid value that is nearest to `value`.
    pub fn clamp(&self, value: f64) -> f64 {
        let rounded = if self.is_whole { value.round() } else { value };
        rounded.max(*self.range.start()).min(*self.range.end())
    }

    /// Whether the parameter's name equals `name`, ignoring case.
    pub fn has_name(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// The valid values as text, such as `a whole number from 1 to 20`.
    pub fn describe_range(&self) -> String {
        let kind = if self.is_whole { "a whole number" } else { "a number" };
        format!("{kind} from {} to {}", self.range.start(), self.range.end())
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, range, default, .. } = self;
        write!(formatter, "{name} ({} to {}, default {default})", range.start(), range.end())
    }
}

/// The argument of [`Strategy::tune`](crate::sim::Strategy::tune). It collects the strategy's
/// declarations, and returns their values.
pub struct Parameters<'a> {
    values: &'a ParameterValues,
    pub(super) declared: Vec<Parameter>,
}

impl<'a> Parameters<'a> {
    pub(super) fn new(values: &'a ParameterValues) -> Self {
        Self { values, declared: Vec::new() }
    }

    /// Declares a parameter, and returns its value. If `N` is an integer type, the parameter accepts only integers.
    pub fn get<N: Number>(&mut self, name: &str, default: N, range: RangeInclusive<N>, help: &str) -> N {
        N::from_float(self.declare(Parameter {
            name: name.to_owned(),
            help: help.to_owned(),
            default: default.to_float(),
            range: range.start().to_float()..=range.end().to_float(),
            is_whole: N::IS_INTEGER,
        }))
    }

    /// Declares a `parameter` whose type is known only at run time, and returns its value.
    pub fn declare(&mut self, parameter: Parameter) -> f64 {
        let value = self.values.get(&parameter);
        self.declared.push(parameter);
        value
    }
}

/// The numeric types that a parameter can have.
#[allow(missing_docs, reason = "the items are self-explanatory")]
pub trait Number: Copy {
    const IS_INTEGER: bool;
    fn to_float(self) -> f64;
    fn from_float(value: f64) -> Self;
}

macro_rules! impl_number {
    (is_integer = $is_integer:literal: $($type:ty),*) => {$(
        impl Number for $type {
            const IS_INTEGER: bool = $is_integer;
            fn to_float(self) -> f64 { self as f64 }
            fn from_float(value: f64) -> Self { value as Self }
        }
    )*};
}
impl_number!(is_integer = true: u8, u16, u32, u64, usize, i32, i64);
impl_number!(is_integer = false: f64);

impl Number for f32 {
    const IS_INTEGER: bool = false;

    /// Converts through the shortest decimal form. A cast turns `0.1` into `0.10000000149`, and a range that
    /// starts there excludes the `0.1` that a user types.
    fn to_float(self) -> f64 {
        self.to_string().parse().unwrap_or(f64::from(self))
    }

    fn from_float(value: f64) -> Self {
        value as Self
    }
}

/// The parameter values that the user has set for a team. Each value applies to every strategy of
/// the team that has a parameter of that name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ParameterValues {
    /// The keys are lowercase.
    values: BTreeMap<String, f64>,
    /// The names that need not match a parameter, because their strategy may have left the team.
    optional_names: BTreeSet<String>,
}

/// Equality is reflexive because `set` stores no NaN.
impl Eq for ParameterValues {}

impl ParameterValues {
    /// Sets the parameter `name` to `value`. NaN is stored as infinity, which is outside every range.
    pub fn set(&mut self, name: &str, value: f64) {
        let name = name.to_ascii_lowercase();
        self.optional_names.remove(&name);
        self.values.insert(name, if value.is_nan() { f64::INFINITY } else { value });
    }

    /// The value of `parameter`, clamped to its range, or its default if no value is set.
    pub fn get(&self, parameter: &Parameter) -> f64 {
        match self.iter().find(|(name, _)| parameter.has_name(name)) {
            Some((_, value)) => parameter.clamp(value),
            None => parameter.default,
        }
    }

    /// The names and values, in alphabetical order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> {
        self.values.iter().map(|(name, &value)| (name.as_str(), value))
    }

    /// Whether no value is set.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Allows each current value to match no parameter. Call it when a strategy leaves the team.
    pub(crate) fn mark_all_optional(&mut self) {
        self.optional_names = self.values.keys().cloned().collect();
    }

    /// The names and values for which a missing parameter is an error.
    pub(crate) fn required_values(&self) -> impl Iterator<Item = (&str, f64)> {
        self.iter().filter(|(name, _)| !self.optional_names.contains(*name))
    }

    /// A copy with only the values that match a parameter in `declared`, clamped to that parameter's range.
    pub fn clamped_to(&self, declared: &[&Parameter]) -> Self {
        let mut values = BTreeMap::new();
        for (name, mut value) in self.iter() {
            for parameter in declared {
                if parameter.has_name(name) {
                    value = parameter.clamp(value);
                    values.insert(name.to_owned(), value);
                }
            }
        }
        Self { values, optional_names: BTreeSet::new() }
    }
}
