//! The playback speeds.

use strum::{Display, VariantArray};

/// The ratio of game time to real time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, VariantArray)]
pub enum PlaybackSpeed {
    #[strum(to_string = "×0.25")]
    Quarter,
    #[strum(to_string = "×0.5")]
    Half,
    #[default]
    #[strum(to_string = "×1")]
    Normal,
    #[strum(to_string = "×2")]
    Double,
    #[strum(to_string = "×5")]
    Fivefold,
    #[strum(to_string = "max")]
    Fastest,
}

impl PlaybackSpeed {
    /// Every speed, in ascending order.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The relative speed of `Time<Virtual>`.
    pub(in crate::workbench) fn time_scale(self) -> f32 {
        match self {
            Self::Quarter => 0.25,
            Self::Half => 0.5,
            Self::Normal => 1.0,
            Self::Double => 2.0,
            Self::Fivefold => 5.0,
            // High enough that a tick is due in every frame. Ticks then fill the `TickBudget`.
            Self::Fastest => 20.0,
        }
    }
}
