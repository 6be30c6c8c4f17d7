//! The four directions, and a bit set of them.

use std::{
    fmt,
    ops::{BitAnd, BitOr, Sub},
};

use bevy::prelude::{Component, Reflect, ReflectComponent};
use rand::Rng;
use strum::{Display, EnumString, IntoStaticStr};

/// A direction of movement. Iteration and tie-breaking follow the order of the variants.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, IntoStaticStr)]
#[reflect(Component)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Direction {
    /// Toward smaller x.
    Left,
    /// Toward larger x.
    Right,
    /// Toward smaller y.
    Up,
    /// Toward larger y.
    Down,
}

impl Direction {
    /// Left, right, up, down.
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Up, Self::Down];

    /// The opposite direction.
    #[inline]
    pub fn reverse(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
            Self::Up => Self::Down,
            Self::Down => Self::Up,
        }
    }

    /// The two perpendicular directions.
    #[inline]
    pub fn sides(self) -> Directions {
        Directions::ALL - self - self.reverse()
    }

    /// The unit vector `(dx, dy)` of this direction.
    #[inline]
    pub fn delta(self) -> (i32, i32) {
        static DELTAS: [(i32, i32); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];
        DELTAS[self as usize]
    }
}

/// The members of each of the 16 sets, in order and padded to four, so that a random choice needs no loop.
static MEMBERS_BY_BITS: [[Direction; 4]; 16] = {
    let mut table = [Direction::ALL; 16];
    let mut bits = 0;
    while bits < table.len() {
        let mut member_count = 0;
        let mut bit_index = 0;
        while bit_index < 4 {
            if bits >> bit_index & 1 == 1 {
                table[bits][member_count] = Direction::ALL[bit_index];
                member_count += 1;
            }
            bit_index += 1;
        }
        bits += 1;
    }
    table
};

/// A set of directions. It iterates in the order of [`Direction::ALL`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Directions(pub(crate) u8);

impl Directions {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// All four directions.
    pub const ALL: Self = Self(0b1111);

    /// The set whose members are the low four `bits`, in the order of [`Direction::ALL`].
    #[inline(always)]
    pub(crate) fn from_bits(bits: u8) -> Self {
        Self(bits & Self::ALL.0)
    }

    /// Whether `direction` is in the set.
    #[inline]
    pub fn contains(self, direction: Direction) -> bool {
        self.0 >> direction as u8 & 1 == 1
    }

    /// The number of members.
    #[inline]
    pub fn len(self) -> usize {
        // One hex digit per set. This replaces `count_ones`, since baseline x86-64 has no `popcnt`.
        const POPULATION_COUNTS: u64 = 0x4332_3221_3221_2110;
        (POPULATION_COUNTS >> (4 * (self.0 & 0b1111)) & 0b111) as usize
    }

    /// Whether the set has no members.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The members, in the order of [`Direction::ALL`].
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Direction> + Clone {
        self.as_slice().iter().copied()
    }

    /// The members that satisfy `predicate`.
    #[inline]
    pub fn filter(self, mut predicate: impl FnMut(Direction) -> bool) -> Self {
        let mut filtered = Self::NONE;
        for direction in self.iter() {
            filtered.insert_if(direction, predicate(direction));
        }
        filtered
    }

    /// The members with the minimum `cost` (the argmin set).
    #[inline]
    pub fn lowest<C: Ord>(self, mut cost: impl FnMut(Direction) -> C) -> Self {
        let [first, rest @ ..] = self.as_slice() else { return self };
        if rest.is_empty() {
            return self;
        }
        let mut cheapest = Self::from(*first);
        let mut min_cost = cost(*first);
        for &direction in rest {
            let direction_cost = cost(direction);
            if direction_cost < min_cost {
                cheapest = direction.into();
                min_cost = direction_cost;
            } else if direction_cost == min_cost {
                cheapest = cheapest | direction;
            }
        }
        cheapest
    }

    /// `preferred` if it is a member, and otherwise the first member.
    #[inline]
    pub fn prefer(self, preferred: Direction) -> Option<Direction> {
        if self.contains(preferred) { Some(preferred) } else { self.iter().next() }
    }

    /// A random member. It draws from `rng` only if there are at least two.
    #[inline(always)]
    pub fn choose(self, rng: &mut impl Rng) -> Option<Direction> {
        match self.as_slice() {
            [] => None,
            [only] => Some(*only),
            // Multiply-shift range reduction: biased by under 1e-9, and much faster than `random_range`.
            members => Some(members[((u64::from(rng.next_u32()) * members.len() as u64) >> 32) as usize]),
        }
    }

    /// Adds `direction` if `condition` holds, without a branch.
    #[inline(always)]
    pub(crate) fn insert_if(&mut self, direction: Direction, condition: bool) {
        self.0 |= u8::from(condition) << direction as u8;
    }

    #[inline]
    fn as_slice(self) -> &'static [Direction] {
        &MEMBERS_BY_BITS[usize::from(self.0 & 0b1111)][..self.len()]
    }
}

impl fmt::Debug for Directions {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}

impl From<Direction> for Directions {
    #[inline]
    fn from(direction: Direction) -> Self {
        Self(1 << direction as u8)
    }
}

impl FromIterator<Direction> for Directions {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Direction>>(directions: I) -> Self {
        directions.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}

impl<T: Into<Self>> BitOr<T> for Directions {
    type Output = Self;
    #[inline]
    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<T: Into<Self>> BitAnd<T> for Directions {
    type Output = Self;
    #[inline]
    fn bitand(self, other: T) -> Self {
        Self(self.0 & other.into().0)
    }
}

impl<T: Into<Self>> Sub<T> for Directions {
    type Output = Self;
    #[inline]
    fn sub(self, other: T) -> Self {
        Self(self.0 & !other.into().0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lookup_tables_match_a_test_of_each_bit() {
        for bits in 0..16 {
            let set = Directions::from_bits(bits);
            let expected: Vec<_> =
                Direction::ALL.into_iter().filter(|&member| set.contains(member)).collect();
            assert_eq!(set.iter().collect::<Vec<_>>(), expected);
            assert_eq!(set.len(), bits.count_ones() as usize);
        }
    }
}
