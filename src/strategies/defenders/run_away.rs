//! `run-away`: greedy descent of the danger map, which is an influence map of the attackers.
//!
//! The lookahead is one move, so the bot is trapped in local minima such as corners and dead ends.

use crate::{
    map::CELL,
    sim::{Intent, Mind, Strategy, WorldView},
    strategies::shared::NO_OPEN_DIRECTION_REASON,
};

/// [`WorldView::danger_ahead`] is scaled by the area of a cell in square points.
const DANGER_SCALE: f64 = (CELL * CELL) as f64;

#[derive(Clone)]
pub(crate) struct RunAway;

impl Strategy for RunAway {
    type Memory = ();

    #[inline]
    fn decide(&self, me: &mut Mind<()>, world: &WorldView) -> Intent {
        let bot = me.bot;
        let open_directions = world.open(&bot);
        let safest_directions = open_directions.lowest(|direction| world.danger_ahead(&bot, direction));
        me.notes.scores("danger ahead", open_directions, |direction| {
            world.danger_ahead(&bot, direction) as f64 / DANGER_SCALE
        });
        me.notes.field("danger", world, |cell| Some(world.danger()[cell] as f32));

        if safest_directions.contains(bot.heading) {
            me.notes.reason(|| "No direction is safer than its heading, so it keeps going.");
            return Some(bot.heading);
        }
        me.notes.reason(|| match safest_directions.len() {
            0 => NO_OPEN_DIRECTION_REASON,
            1 => "It turns to the least dangerous direction.",
            _ => "It turns to one of the least dangerous directions, at random.",
        });
        safest_directions.choose(me.rng)
    }
}
