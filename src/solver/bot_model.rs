//! How a discretized game represents one bot: exactly, as weaker than it is, or as stronger than it is.

use super::lattice::{FloorCounts, LatticeShape};
use crate::{
    map::{CELL, Cell, Direction, Speed},
    sim::Carry,
};

/// The states and moves of one bot in a discretized game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct BotModel {
    pub(super) lattice: LatticeShape,
    pub(super) movement: Movement,
}

/// How a bot moves between the sites of its lattice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Movement {
    /// The bot is on a site, and moves to an adjacent site in each round.
    Steps,
    /// The bot moves to an adjacent site in `move_count` of every `phase_count` rounds. This only
    /// approximates a speed.
    PhasedSteps { move_count: usize, phase_count: usize },
    /// A site represents the block of points that are nearest to it. A real move is no longer than the
    /// spacing, so it ends in the same or an adjacent block, and the model has every real move.
    Blocks,
    /// The bot moves by the real rules on a lattice of all points, and its state includes a carry class.
    Carried(CarryClasses),
}

impl BotModel {
    /// The model that follows the real rules at `speed`.
    pub(super) fn new_exact(speed: Speed) -> Self {
        if speed.has_constant_stride() {
            return Self { lattice: LatticeShape::new(speed.points()), movement: Movement::Steps };
        }
        // Each tick adds the speed and removes whole points, so carries within one multiple of the greatest
        // common divisor of those two amounts behave identically.
        let width = [10, 5, 2].into_iter().find(|divisor| speed.tenths() % divisor == 0).unwrap_or(1);
        Self::new_carried(speed, width, get_max_carry(speed) / width + 1)
    }

    /// A model with `class_count` carry classes. All but the last have `class_width` consecutive carries.
    pub(super) fn new_carried(speed: Speed, class_width: i32, class_count: i32) -> Self {
        let classes = CarryClasses { speed, width: class_width, count: class_count };
        Self { lattice: LatticeShape::new(1), movement: Movement::Carried(classes) }
    }

    /// A model that has every move of any bot whose stride is at most `spacing`.
    pub(super) fn new_blocks(spacing: i32) -> Self {
        Self { lattice: LatticeShape::new(spacing), movement: Movement::Blocks }
    }

    /// This model without the moves that leave the centre lines of the cells.
    pub(super) fn restrict_to_centre_lines(self) -> Self {
        Self { lattice: LatticeShape { is_on_centre_lines: true, ..self.lattice }, ..self }
    }

    /// The number of nodes per site.
    pub(super) fn class_count(self) -> u32 {
        match self.movement {
            Movement::Carried(classes) => classes.count as u32,
            _ => 1,
        }
    }

    pub(super) fn count_nodes(self, floor_counts: FloorCounts) -> u64 {
        floor_counts.count_sites(self.lattice) * u64::from(self.class_count())
    }

    /// Whether each move can be undone by another move.
    pub(super) fn is_reversible(self) -> bool {
        !matches!(self.movement, Movement::Carried(_))
    }

    /// Whether the bot can move in `phase`. Every bot moves in phase 0, and skips evenly spaced phases.
    pub(super) fn can_move_in(self, phase: usize) -> bool {
        match self.movement {
            Movement::PhasedSteps { move_count, phase_count } => {
                phase * move_count % phase_count < move_count
            }
            _ => true,
        }
    }
}

/// A partition of the carries of a bot with `speed` into `count` ranges. A move from a class whose carries
/// behave differently has several possible outcomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct CarryClasses {
    speed: Speed,
    /// The number of carries in each class but the last, which has all the remaining ones.
    width: i32,
    count: i32,
}

/// A possible outcome of a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct MoveOutcome {
    /// The length of the move, in points.
    pub(super) distance: i32,
    /// The carry class after the move.
    pub(super) class: u32,
}

impl CarryClasses {
    /// Whether a bot can reach `carry` at this speed. It may have any carry after a change of speed.
    pub(super) fn contains(self, carry: Carry) -> bool {
        i32::from(carry.0) <= get_max_carry(self.speed)
    }

    pub(super) fn to_class(self, carry: Carry) -> u32 {
        (i32::from(carry.0) / self.width).min(self.count - 1) as u32
    }

    /// For each class, the possible outcomes of a move that starts `offset` points past a centre line. They
    /// come from the simulation's own movement rule.
    pub(super) fn list_outcomes(self, offset: i32) -> Vec<Vec<MoveOutcome>> {
        let start = Cell::new(0, 0).centre().moved(Direction::Right, offset);
        let mut outcomes_by_class = vec![Vec::new(); self.count as usize];
        for initial_tenths in 0..=get_max_carry(self.speed) as u8 {
            let mut carried_tenths = initial_tenths;
            let (end, _) = start.advance(Direction::Right, self.speed, &mut carried_tenths);
            let outcome =
                MoveOutcome { distance: end.x - start.x, class: self.to_class(Carry(carried_tenths)) };
            let outcomes = &mut outcomes_by_class[self.to_class(Carry(initial_tenths)) as usize];
            if !outcomes.contains(&outcome) {
                outcomes.push(outcome);
            }
        }
        outcomes_by_class
    }
}

/// The largest carry that a bot can reach at `speed`, in tenths of a point. Movement accumulates only when a
/// centre line shortens a move, which cannot happen at a stride of one point.
fn get_max_carry(speed: Speed) -> i32 {
    if speed.points() == 1 { 9 } else { 10 * CELL }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exact_models_are_deterministic_and_contain_every_reachable_carry() {
        for speed in Speed::ALL {
            let Movement::Carried(classes) = BotModel::new_exact(speed).movement else { continue };
            for offset in 0..CELL {
                assert!(classes.list_outcomes(offset).iter().all(|outcomes| outcomes.len() == 1), "{speed}");
                let start = Cell::new(0, 0).centre().moved(Direction::Right, offset);
                let mut carried_tenths = 0;
                for _ in 0..200 {
                    start.advance(Direction::Right, speed, &mut carried_tenths);
                    assert!(classes.contains(Carry(carried_tenths)), "{speed}");
                }
            }
        }
    }
}
