//! The sRGB colours of the map and the bots, shared by the window and the exports.

use crate::{
    map::Team,
    sim::{Alertness, Colour},
};

pub(crate) type Rgb = [u8; 3];

/// A colour that is blended over a floor cell, and its alpha.
pub(crate) type Tint = (Rgb, u8);

pub(crate) const BACKGROUND: Rgb = [0x0c, 0x0f, 0x18];
pub(crate) const FLOOR: Rgb = [0x19, 0x1f, 0x2e];
pub(crate) const WALL: Rgb = [0x3a, 0x48, 0x6b];
pub(crate) const TEXT: Rgb = [0xe8, 0xed, 0xf5];
pub(crate) const ACCENT: Rgb = [0x5c, 0xb8, 0xff];

/// Indexed by `Team`: yellow for attackers and green for defenders.
pub(crate) const TEAM_COLOURS: [Rgb; 2] = [[0xff, 0xc8, 0x3d], [0x4f, 0xd6, 0x8a]];

/// Indexed by `Goal`: blue for exits and lilac for loot.
pub(crate) const GOAL_COLOURS: [Rgb; 2] = [ACCENT, [0xe9, 0xa8, 0xff]];

pub(crate) fn to_rgb(colour: Colour) -> Rgb {
    match colour {
        Colour::Red => [0xff, 0x55, 0x55],
        Colour::Pink => [0xff, 0x9a, 0xc8],
        Colour::Cyan => [0x4d, 0xe1, 0xf0],
        Colour::Orange => [0xff, 0x9b, 0x3d],
        Colour::Violet => [0x9d, 0x80, 0xff],
        Colour::White => TEXT,
        Colour::Blue => ACCENT,
        Colour::Green => TEAM_COLOURS[Team::Defender],
        Colour::Yellow => TEAM_COLOURS[Team::Attacker],
    }
}

/// Returns `custom_colour`, or the colour of `team` if that is `None`.
pub(crate) fn get_bot_colour(team: Team, custom_colour: Option<Colour>) -> Rgb {
    custom_colour.map_or(TEAM_COLOURS[team], to_rgb)
}

/// Returns the colour of a vision cone. A calm guard's cone has the colour of `team`.
pub(crate) fn get_alertness_colour(team: Team, alertness: Alertness) -> Rgb {
    match alertness {
        Alertness::Calm => TEAM_COLOURS[team],
        Alertness::Alerted => to_rgb(Colour::Red),
        Alertness::Searching => to_rgb(Colour::Orange),
    }
}

/// Interpolates linearly between `start`, at `fraction` 0, and `end`, at `fraction` 1.
pub(crate) fn lerp_rgb(start: Rgb, end: Rgb, fraction: f32) -> Rgb {
    std::array::from_fn(|channel| lerp_channel(start[channel], end[channel], fraction))
}

fn lerp_channel(start: u8, end: u8, fraction: f32) -> u8 {
    (f32::from(start) * (1.0 - fraction) + f32::from(end) * fraction).round() as u8
}

/// Samples a gradient of five evenly spaced stops at `fraction`, which is clamped to the range 0 to 1.
pub(crate) fn sample_ramp(ramp: [Tint; 5], fraction: f32) -> Tint {
    let position = 4.0 * fraction.clamp(0.0, 0.9999);
    let (start_colour, start_alpha) = ramp[position as usize];
    let (end_colour, end_alpha) = ramp[position as usize + 1];
    let colour = lerp_rgb(start_colour, end_colour, position.fract());
    (colour, lerp_channel(start_alpha, end_alpha, position.fract()))
}

/// Formats a colour as `#rrggbb`.
pub(crate) fn to_css([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
