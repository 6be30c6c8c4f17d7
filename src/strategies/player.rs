//! `player`: the user steers one bot with the arrow keys.

use crate::sim::{Intent, Mind, Strategy, WorldView};

/// Returns no move. A system of the window overwrites the bot's [`MoveIntent`](crate::sim::MoveIntent)
/// after the decision step.
#[derive(Clone)]
pub(super) struct Player;

impl Strategy for Player {
    type Memory = ();

    fn decide(&self, me: &mut Mind<()>, _world: &WorldView) -> Intent {
        if me.index == 0 {
            me.notes.reason(|| "It waits for an arrow key or a swipe.");
        } else {
            me.notes.reason(|| "It stands by: you steer the team's first player.");
        }
        None
    }
}
