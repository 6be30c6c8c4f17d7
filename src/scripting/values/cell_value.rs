//! The element type of a script's grids and queues.

use rhai::{FLOAT, INT};

use crate::{map::Point, sim::Intent};

/// A fixed-size value. Unlike a Rhai `Dynamic`, it owns no heap memory, so the size of a grid depends
/// only on the size of the map.
#[derive(Clone, Copy, Default)]
pub(in crate::scripting) enum CellValue {
    /// Rhai's `()`.
    #[default]
    Unit,
    Bool(bool),
    Integer(INT),
    Float(FLOAT),
    Position(Point),
    Move(Intent),
}

impl CellValue {
    /// The numeric value, where true is 1 and false is 0. `None` for NaN and for non-numeric values.
    pub(in crate::scripting) fn to_number(self) -> Option<FLOAT> {
        match self {
            Self::Bool(boolean) => Some(boolean.into()),
            Self::Integer(integer) => Some(integer as FLOAT),
            Self::Float(float) if !float.is_nan() => Some(float),
            _ => None,
        }
    }
}
