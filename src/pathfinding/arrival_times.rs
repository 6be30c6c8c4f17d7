//! A team's earliest arrival time at each cell.

use super::{Field, UNREACHED};
use crate::map::{Cell, Map, Point, Speed};

/// The earliest time at which any bot of a team can arrive at each cell, in twelfths of a tick, as for
/// [`Speed::time_for`].
#[derive(Debug, Default)]
pub struct Arrivals {
    /// One group for each distinct speed in the team, slowest first. Most teams have one.
    groups: Vec<SpeedGroup>,
}

/// The distance field from the bots that have one speed.
#[derive(Debug, Default)]
struct SpeedGroup {
    speed: Speed,
    field: Field,
}

impl Arrivals {
    /// Recomputes the times for `bots`, each a position and a speed. It reuses the fields' buffers.
    pub(crate) fn rebuild(&mut self, map: &Map, bots: impl Iterator<Item = (Point, Speed)> + Clone) {
        let speeds = bots.clone().map(|(_, speed)| speed);
        let mut group_count = 0;
        let mut next_speed = speeds.clone().min();
        while let Some(group_speed) = next_speed {
            if group_count == self.groups.len() {
                self.groups.push(SpeedGroup::default());
            }
            let group = &mut self.groups[group_count];
            group.speed = group_speed;
            let members = bots.clone().filter(|&(_, speed)| speed == group_speed);
            group.field.measure(map, members.map(|(position, _)| position));
            group_count += 1;
            next_speed = speeds.clone().filter(|&speed| speed > group_speed).min();
        }
        self.groups.truncate(group_count);
    }

    /// The earliest arrival time at `cell`, or [`UNREACHED`].
    #[inline]
    pub fn at(&self, cell: Cell) -> u32 {
        self.groups.iter().map(|group| group.speed.time_for(group.field.at(cell))).min().unwrap_or(UNREACHED)
    }

    /// The speed of the team's fastest bot, or 1 if the team is empty.
    pub fn top_speed(&self) -> Speed {
        self.groups.last().map_or(Speed::from_tenths(10), |group| group.speed)
    }
}
