//! A bot's speed in tenths of a point per tick, and its conversion to integer moves.

use std::{fmt, str::FromStr};

use bevy::prelude::{Component, Reflect, ReflectComponent};
use serde::{Deserialize, Serialize, Serializer};

const MIN_TENTHS: u8 = 5;
const MAX_TENTHS: u8 = 60;

/// The maximum unspent movement that a bot carries to the next tick: one cell, in tenths of a point.
const MAX_CARRIED_TENTHS: i32 = 120;

/// The number of fractional bits in [`TIME_PER_POINT`].
const TIME_FRACTION_BITS: u32 = 16;

/// The fixed-point time to move one point, indexed by speed in tenths. It replaces a division.
static TIME_PER_POINT: [u32; 64] = {
    let mut times = [0; 64];
    let mut tenths = MIN_TENTHS as u32;
    while tenths <= MAX_TENTHS as u32 {
        times[tenths as usize] = ((10 * Speed::TICK) << TIME_FRACTION_BITS).div_ceil(tenths);
        tenths += 1;
    }
    times
};

/// The smallest divisor of the cell size that is at least the speed, indexed by speed in tenths.
static STRIDES: [u8; 256] = {
    let mut strides = [6; 256];
    let mut tenths = 0_u8;
    while tenths <= 40 {
        strides[tenths as usize] = tenths.div_ceil(10);
        tenths += 1;
    }
    strides
};

/// A speed in points per tick: from 0.5 to 6, in steps of 0.1.
#[derive(Component, Reflect, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[reflect(opaque, Component, Debug, PartialEq)]
#[serde(try_from = "f64")]
pub struct Speed(u8);

impl Speed {
    /// Every valid speed, in ascending order.
    pub const ALL: [Self; (MAX_TENTHS - MIN_TENTHS + 1) as usize] = {
        let mut speeds = [Self::from_tenths(MIN_TENTHS); _];
        let mut index = 0;
        while index < speeds.len() {
            speeds[index] = Self::from_tenths(MIN_TENTHS + index as u8);
            index += 1;
        }
        speeds
    };

    /// One tick, in the units of [`Speed::time_for`].
    pub const TICK: u32 = 12;

    pub(crate) const fn from_tenths(tenths: u8) -> Self {
        Self(tenths)
    }

    /// The speed in tenths of a point per tick.
    #[inline]
    pub fn tenths(self) -> i32 {
        self.0.into()
    }

    /// The stride: the maximum length of one move, in points. It equals the speed at 1, 2, 3, 4 and 6.
    #[inline]
    pub fn points(self) -> i32 {
        STRIDES[usize::from(self.0)].into()
    }

    /// The time to move `distance` points, in twelfths of a tick.
    #[inline]
    pub fn time_for(self, distance: u32) -> u32 {
        let time_per_point = TIME_PER_POINT[usize::from(self.0 & 63)];
        let time = (u64::from(distance) * u64::from(time_per_point)) >> TIME_FRACTION_BITS;
        time.min(u32::MAX.into()) as u32
    }

    /// Whether the speed equals its stride, so that no movement is ever carried to the next tick.
    #[inline(always)]
    pub(crate) fn has_constant_stride(self) -> bool {
        self.tenths() == 10 * self.points()
    }

    /// The distance to move on this tick, at most `max_distance`. The unspent movement stays in
    /// `carried_tenths` for the next tick, so stopping at each centre line does not reduce the mean speed.
    #[inline(always)]
    pub(super) fn consume_movement(self, carried_tenths: &mut u8, max_distance: i32) -> i32 {
        let available_tenths = i32::from(*carried_tenths) + self.tenths();
        let distance = max_distance.min(available_tenths / 10);
        *carried_tenths = (available_tenths - 10 * distance).min(MAX_CARRIED_TENTHS) as u8;
        distance
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self::from_tenths(20)
    }
}

impl From<Speed> for f64 {
    fn from(speed: Speed) -> Self {
        Self::from(speed.0) / 10.0
    }
}

impl TryFrom<f64> for Speed {
    type Error = &'static str;
    fn try_from(points_per_tick: f64) -> Result<Self, Self::Error> {
        let speed = Self::ALL.into_iter().find(|&speed| (f64::from(speed) - points_per_tick).abs() < 1e-6);
        speed.ok_or("a speed is from 0.5 to 6 points a tick, in tenths, such as 2 or 2.5")
    }
}

impl TryFrom<i64> for Speed {
    type Error = &'static str;
    fn try_from(points_per_tick: i64) -> Result<Self, Self::Error> {
        (points_per_tick as f64).try_into()
    }
}

impl FromStr for Speed {
    type Err = &'static str;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().unwrap_or(0.0).try_into()
    }
}

/// Serializes as an integer if the speed has no fractional part, and otherwise as a float.
impl Serialize for Speed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % 10 {
            0 => serializer.serialize_u8(self.0 / 10),
            _ => serializer.serialize_f64((*self).into()),
        }
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        f64::from(*self).fmt(formatter)
    }
}

impl fmt::Debug for Speed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Speed({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_for_matches_integer_division() {
        for speed in Speed::ALL {
            // Below 2^16 / 60 points, the table's rounding error cannot change the quotient.
            for distance in 0..1000 {
                let expected = distance * 10 * Speed::TICK / speed.tenths() as u32;
                assert_eq!(speed.time_for(distance), expected, "{distance} points at speed {speed}");
            }
        }
    }
}
