//! `single-mem-random`, `smart-single-mem-random` and `foresight-random`: persistent random walks, in
//! which a bot keeps its heading until it meets a wall or an opening.

use super::sampling::{sample_uniform, sample_weighted};
use crate::{
    map::{Direction, Directions},
    sim::{Intent, Mind, Strategy, WorldView},
};

const BLOCKED_REASON: &str = "Its heading is blocked, so it draws an open direction.";

/// `single-mem-random`: turns only at walls, so the bot often enters a cycle that it never leaves.
#[derive(Clone)]
pub(crate) struct KeepHeading;

impl Strategy for KeepHeading {
    type Memory = ();

    #[inline]
    fn decide(&self, me: &mut Mind<()>, world: &WorldView) -> Intent {
        let open_directions = world.open(&me.bot);
        if open_directions.contains(me.bot.heading) {
            sample_uniform(me, me.bot.heading.into(), "Its heading is open, so it keeps going.")
        } else {
            sample_uniform(me, open_directions, BLOCKED_REASON)
        }
    }
}

/// `smart-single-mem-random` and `foresight-random`: may also turn into a direction that has just opened.
#[derive(Clone)]
pub(crate) struct Explorer {
    /// Whether a side direction that the next move would close is also a candidate, as in `foresight-random`.
    pub(crate) has_lookahead: bool,
}

/// The directions that were open on the previous tick, and the reverse of the previous move.
#[derive(Clone, Debug, Default)]
pub(crate) struct KnownDirections(Directions);

impl Strategy for Explorer {
    type Memory = KnownDirections;

    /// Keeps the memories: they describe the previous tick, which a map edit does not change.
    fn map_changed<'a>(&mut self, _memories: impl Iterator<Item = &'a mut KnownDirections>) {}

    #[inline]
    fn decide(&self, me: &mut Mind<KnownDirections>, world: &WorldView) -> Intent {
        let open_directions = world.open(&me.bot);
        let intent = if open_directions.contains(me.bot.heading) {
            self.sample_heading_or_opening(me, open_directions, world)
        } else {
            sample_uniform(me, open_directions, BLOCKED_REASON)
        };
        *me.memory = match intent {
            Some(direction) => KnownDirections(open_directions | direction.reverse()),
            None => KnownDirections(open_directions),
        };
        intent
    }
}

impl Explorer {
    /// Samples from the bot's heading, the newly opened directions and the directions that are about to close.
    #[inline]
    fn sample_heading_or_opening(
        &self,
        me: &mut Mind<KnownDirections>,
        open_directions: Directions,
        world: &WorldView,
    ) -> Intent {
        let bot = me.bot;
        let new_directions = open_directions - me.memory.0;
        let closing_directions = if self.has_lookahead {
            (open_directions & bot.heading.sides()) - world.map().open(bot.after(bot.heading))
        } else {
            Directions::NONE
        };
        me.notes.reason(|| {
            if (new_directions | closing_directions).is_empty() {
                "Nothing new has opened, so it keeps going."
            } else if closing_directions.is_empty() {
                "It draws between its heading and the ways that have just opened."
            } else {
                "It draws between its heading, any new opening, and those it is about to pass."
            }
        });

        // The weight of a direction is the number of candidate sets that contain it.
        let candidate_sets = [new_directions, closing_directions, bot.heading.into()];
        let weights = Direction::ALL
            .map(|direction| candidate_sets.iter().filter(|set| set.contains(direction)).count() as u32);
        sample_weighted(me, weights)
    }
}
