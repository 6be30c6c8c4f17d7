//! The result of a match in a few words, for the window's banner and the last frame of a GIF.

use super::palette::{Rgb, TEAM_COLOURS, TEXT};
use crate::sim::{Metrics, Outcome, format_game_time};

/// The text of a result, in the winner's colour.
pub(crate) struct ResultHeadline {
    pub(crate) text: String,
    pub(crate) colour: Rgb,
}

impl ResultHeadline {
    /// Describes a match that ended on `tick` with `survivor_count` defenders on the map. Returns `None` if
    /// the match failed.
    pub(crate) fn new(
        outcome: Outcome,
        tick: u64,
        survivor_count: usize,
        metrics: &Metrics,
        has_goals: bool,
    ) -> Option<Self> {
        let winner = outcome.winner(has_goals)?;
        let defender_count = survivor_count + metrics.escaped + metrics.caught;
        if defender_count == 0 {
            return Some(Self { text: "Time is up".to_owned(), colour: TEXT });
        }

        let time = format_game_time(tick);
        let text = match outcome {
            Outcome::Caught => format!("Attackers win in {time}"),
            Outcome::Escaped if defender_count == 1 => format!("The defender got out in {time}"),
            Outcome::Escaped => format!("{} of {defender_count} got out", metrics.escaped),
            _ if has_goals => format!("Attackers win: nobody got out in {time}"),
            _ => format!("{survivor_count} of {defender_count} survived {time}"),
        };
        Some(Self { text, colour: TEAM_COLOURS[winner] })
    }
}
