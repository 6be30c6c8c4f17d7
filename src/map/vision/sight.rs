//! The range and the field of view of a bot's sight.

use std::{fmt, str::FromStr};

use bevy::prelude::{Component, Reflect, ReflectComponent};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

/// The limits of a bot's sight. A bot without this component sees everything.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(opaque, Component, Debug, PartialEq)]
pub struct Sight {
    /// The view distance.
    pub range: SightRange,
    /// The field of view. It is ignored if `range` is [`SightRange::All`].
    pub cone: Cone,
}

impl Sight {
    /// Whether the range is finite.
    pub fn is_limited(self) -> bool {
        self.range != SightRange::All
    }
}

/// A bot's view distance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SightRange {
    /// The whole map, regardless of walls.
    #[default]
    All,
    /// This Euclidean distance in cells, with occlusion by walls.
    Cells(u16),
}

impl SightRange {
    /// The maximum range in cells, which exceeds the diagonal of any map.
    pub const MOST_CELLS: u16 = 10_000;

    /// The range in cells, or `None` if it is unlimited.
    pub fn cells(self) -> Option<i32> {
        match self {
            Self::All => None,
            Self::Cells(cells) => Some(cells.into()),
        }
    }
}

impl FromStr for SightRange {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse() {
            Ok(cells @ ..=Self::MOST_CELLS) => Ok(Self::Cells(cells)),
            _ if text.eq_ignore_ascii_case("all") => Ok(Self::All),
            _ => {
                Err(format!("a sight is a whole number of cells from 0 to {}, or \"all\"", Self::MOST_CELLS))
            }
        }
    }
}

impl fmt::Display for SightRange {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::All => "all".fmt(formatter),
            Self::Cells(cells) => cells.fmt(formatter),
        }
    }
}

impl Serialize for SightRange {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::All => serializer.collect_str(self),
            Self::Cells(cells) => serializer.serialize_u16(cells),
        }
    }
}

impl<'de> Deserialize<'de> for SightRange {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => text,
            toml::Value::Float(number) => number.to_string(),
            value => value.to_string(),
        };
        text.parse().map_err(D::Error::custom)
    }
}

/// A bot's field of view, centred on its heading: from 1 to 360 degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Cone(u16);

impl Cone {
    /// The full angle, in degrees.
    pub fn degrees(self) -> i32 {
        self.0.into()
    }

    /// Whether the cone contains the point at `forward` along its axis and `lateral` across it.
    #[inline]
    pub(super) fn contains(self, forward: i32, lateral: i32) -> bool {
        let degrees = i64::from(self.0);
        let (sine_numerator, sine_denominator) = approximate_half_angle_sine(degrees);
        let (cosine_numerator, cosine_denominator) = approximate_half_angle_sine(180 - degrees);
        // `forward * sine >= |lateral| * cosine`, multiplied by both denominators.
        i64::from(forward) * sine_numerator * cosine_denominator
            >= i64::from(lateral.abs()) * cosine_numerator * sine_denominator
    }
}

/// The numerator and denominator of Bhaskara I's approximation of `sin(degrees / 2)`. It is accurate to a
/// tenth of a degree and, unlike `f64::sin`, identical on every platform.
#[inline]
fn approximate_half_angle_sine(degrees: i64) -> (i64, i64) {
    let product = degrees.abs() * (360 - degrees.abs());
    (4 * product * degrees.signum(), 162_000 - product)
}

impl Default for Cone {
    fn default() -> Self {
        Self(360)
    }
}

impl TryFrom<f64> for Cone {
    type Error = &'static str;
    fn try_from(degrees: f64) -> Result<Self, Self::Error> {
        if !(1.0..=360.0).contains(&degrees) || degrees.fract() != 0.0 {
            return Err("a cone is a whole number of degrees from 1 to 360");
        }
        Ok(Self(degrees as u16))
    }
}

impl FromStr for Cone {
    type Err = &'static str;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().unwrap_or(0.0).try_into()
    }
}

impl fmt::Display for Cone {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
