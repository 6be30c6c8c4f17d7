//! `repel`: a potential field, in which each attacker repels the bot by an inverse-square law.
//!
//! Plain gradient descent would stop at the first wall. So the cost of a direction is the mean potential
//! along a short straight rollout. The bot then slides along walls, and avoids directions that end early.

use crate::{
    map::{CELL, Direction, Map, Point},
    sim::{Bot, Intent, Mind, Parameters, Strategy, WorldView},
    strategies::shared::{NO_OPEN_DIRECTION_REASON, is_reachable},
};

/// The number of nearest attackers that contribute to the potential.
const MAX_SOURCE_COUNT: usize = 4;

/// The potential at distance 0 from an attacker of speed 1. It is large, to make integer division precise.
const PEAK_POTENTIAL: u64 = 500_000;

/// Multiplies the cost of reversing. This hysteresis prevents oscillation between two equal potentials.
const REVERSAL_COST_FACTOR: u64 = 2;

/// The overlay shows the square root of the potential, clamped to this value so that the peaks do not
/// dominate the colour scale.
const MAX_OVERLAY_VALUE: f32 = 100.0;

#[derive(Clone, Default)]
pub(crate) struct Repel {
    /// The maximum Euclidean distance, in points, from which an attacker contributes to the potential.
    range: u64,
    /// The length of a rollout.
    lookahead_cells: u64,
}

impl Strategy for Repel {
    type Memory = ();

    fn tune(&mut self, parameters: &mut Parameters) {
        self.range =
            CELL as u64 * parameters.get("range", 8, 1..=40, "Cells from which an attacker pushes it");
        self.lookahead_cells = parameters.get("lookahead", 3, 0..=12, "Cells that it looks along each way");
    }

    fn decide(&self, me: &mut Mind<()>, world: &WorldView) -> Intent {
        let bot = me.bot;
        let map = world.map();
        let attackers =
            world.bots().nearest::<MAX_SOURCE_COUNT>(bot.team.opponent(), bot.position).filter(|attacker| {
                attacker.position.distance_squared(bot.position) <= self.range.pow(2)
                    && is_reachable(map, attacker, &bot)
            });
        let Some(nearest_attacker) = attackers.clone().next() else {
            me.notes.reason(|| "No attacker is near enough to push it.");
            return None;
        };
        let potential_at = |point| compute_potential(point, attackers.clone());
        let cost_of = |direction| self.compute_rollout_cost(&bot, direction, map, potential_at);

        let open_directions = world.open(&bot);
        me.notes.scores("push along that way", open_directions, |direction| cost_of(direction) as f64);
        me.notes.route(nearest_attacker.position, Vec::new);
        me.notes.field("push", world, |cell| {
            Some((potential_at(cell.centre()) as f32).sqrt().min(MAX_OVERLAY_VALUE))
        });

        let increases_potential = |direction| potential_at(bot.after(direction)) > potential_at(bot.position);
        if open_directions.len() == 1 && open_directions.iter().all(increases_potential) {
            me.notes.reason(|| "It is cornered, and the only way out is toward an attacker.");
            return None;
        }
        me.notes.reason(|| match open_directions.len() {
            0 => NO_OPEN_DIRECTION_REASON.to_owned(),
            _ => format!(
                "Attacker {} is nearest. It runs the way along which the push is weakest.",
                nearest_attacker.id
            ),
        });
        open_directions.lowest(cost_of).prefer(bot.heading)
    }
}

impl Repel {
    /// The mean of `potential_at` along a straight rollout of `bot` in `direction`. A rollout that meets a
    /// wall stays at its last position for the remaining samples.
    #[inline]
    fn compute_rollout_cost(
        &self,
        bot: &Bot,
        direction: Direction,
        map: &Map,
        potential_at: impl Fn(Point) -> u64,
    ) -> u64 {
        let mut position = bot.after(direction);
        let mut total_potential = potential_at(position);
        for _ in 0..self.lookahead_cells {
            let next_position = position.moved(direction, CELL);
            if map.fits(next_position) {
                position = next_position;
            }
            total_potential += potential_at(position);
        }
        let mean_potential = total_potential / (self.lookahead_cells + 1);
        if direction == bot.heading.reverse() {
            mean_potential * REVERSAL_COST_FACTOR
        } else {
            mean_potential
        }
    }
}

/// The potential at `point`. Each of `attackers` contributes its speed divided by its squared distance.
#[inline]
fn compute_potential<'a>(point: Point, attackers: impl Iterator<Item = &'a Bot>) -> u64 {
    attackers
        .map(|attacker| {
            let strength = PEAK_POTENTIAL / 10 * attacker.speed.tenths() as u64;
            strength / (1 + point.distance_squared(attacker.position))
        })
        .sum()
}
