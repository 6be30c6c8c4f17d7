//! `chaser`: greedy pursuit of the defender with the smallest path distance.
//!
//! One multi-source breadth-first search (BFS) from all defenders gives every attacker both its nearest
//! defender and a shortest path to that defender.

use crate::{
    pathfinding::Field,
    sim::{Bot, Intent, Mind, Scratch, Strategy, WorldView},
    strategies::shared::{explain_shortest_path, steer_toward},
};

#[derive(Clone, Default)]
pub(crate) struct Chaser {
    defender_distances: Scratch<Field>,
}

impl Strategy for Chaser {
    type Memory = ();

    /// Runs the BFS until it has reached all `attackers`.
    fn plan(&mut self, attackers: &[Bot], world: &WorldView) {
        let defenders = world.bots().team(attackers[0].team.opponent());
        self.defender_distances.start(world.map(), defenders.iter().map(|defender| defender.position));
        for attacker in attackers {
            self.defender_distances.reach_bot(world.map(), attacker.position);
        }
    }

    #[inline]
    fn decide(&self, me: &mut Mind<()>, world: &WorldView) -> Intent {
        let Some(nearest) = self.defender_distances.nearest(me.bot.position) else {
            me.notes.reason(|| "It can reach no defender.");
            return None;
        };
        let target = &world.bots().team(me.bot.team.opponent())[nearest.source as usize];
        me.notes.reason(|| {
            format!(
                "Defender {} is nearest by walking. Of the shortest routes, it takes the one that closes the larger gap.",
                target.id
            )
        });
        explain_shortest_path(me, world, || Field::clone(&self.defender_distances), target.position);
        steer_toward(&self.defender_distances, world.map(), &me.bot, target.position)
    }
}
