//! `path-finder` and `smart-path-finder`: select a defender, and follow a BFS shortest path to it.
//!
//! Ties between shortest paths go to the first direction, which is always horizontal. So the attacker
//! aligns with the column of a cornered defender, then mirrors each horizontal move and never gets closer.

use crate::{
    map::Point,
    pathfinding::Field,
    sim::{Bot, Intent, Mind, Scratch, Strategy, WorldView},
    strategies::shared::{explain_shortest_path, is_reachable, start_bfs_from},
};

/// The rule by which an attacker selects its target.
#[derive(Clone, Copy)]
pub(crate) enum TargetRule {
    /// The rule of `path-finder`.
    HighestId,
    /// The rule of `smart-path-finder`.
    NearestEuclidean,
}

impl TargetRule {
    fn select_target<'a>(self, attacker: &Bot, world: &'a WorldView) -> Option<&'a Bot> {
        match self {
            Self::HighestId => world.bots().team(attacker.team.opponent()).last(),
            Self::NearestEuclidean => world.nearest_opponent(attacker),
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::HighestId => "has the highest id",
            Self::NearestEuclidean => "is nearest in a straight line",
        }
    }
}

#[derive(Clone)]
pub(crate) struct PathFinder {
    target_rule: TargetRule,
    target_distances: Scratch<Field>,
    /// The move of each attacker, indexed by [`Mind::index`].
    intents: Scratch<Vec<Intent>>,
    /// One assignment for each attacker that can reach its target, sorted by target.
    assignments: Scratch<Vec<TargetAssignment>>,
}

struct TargetAssignment {
    target: Point,
    attacker_index: usize,
}

impl PathFinder {
    pub(crate) fn new(target_rule: TargetRule) -> Self {
        Self {
            target_rule,
            target_distances: Scratch::default(),
            intents: Scratch::default(),
            assignments: Scratch::default(),
        }
    }

    fn assign_targets(&mut self, attackers: &[Bot], world: &WorldView) {
        self.assignments.clear();
        for (attacker_index, attacker) in attackers.iter().enumerate() {
            if let Some(target) = self.target_rule.select_target(attacker, world)
                && is_reachable(world.map(), attacker, target)
            {
                self.assignments.push(TargetAssignment { target: target.position, attacker_index });
            }
        }
        self.assignments.sort_unstable_by_key(|assignment| (assignment.target.y, assignment.target.x));
    }

    fn explain_move(&self, me: &mut Mind<()>, world: &WorldView, intent: Intent) {
        let Some(target) = self.target_rule.select_target(&me.bot, world) else {
            me.notes.reason(|| "It knows of no defender to hunt.");
            return;
        };
        let target_reason = format!("Defender {} {}", target.id, self.target_rule.description());
        if intent.is_some() {
            me.notes.reason(|| {
                format!("{target_reason}. It takes the first direction on a shortest route there.")
            });
            explain_shortest_path(
                me,
                world,
                || start_bfs_from(world.map(), target.position),
                target.position,
            );
        } else {
            me.notes.reason(|| format!("{target_reason}, but there is no route to it."));
            me.notes.route(target.position, Vec::new);
        }
    }
}

impl Strategy for PathFinder {
    type Memory = ();

    /// Runs one BFS per distinct target, which stops when it has reached all attackers of that target.
    fn plan(&mut self, attackers: &[Bot], world: &WorldView) {
        let map = world.map();
        self.assign_targets(attackers, world);
        self.intents.clear();
        self.intents.resize(attackers.len(), None);

        for group in self.assignments.chunk_by(|first, second| first.target == second.target) {
            self.target_distances.start(map, [group[0].target]);
            for &TargetAssignment { target, attacker_index } in group {
                let position = attackers[attacker_index].position;
                self.target_distances.reach_bot(map, position);
                self.intents[attacker_index] =
                    self.target_distances.toward(map, position, target).iter().next();
            }
        }
    }

    #[inline]
    fn decide(&self, me: &mut Mind<()>, world: &WorldView) -> Intent {
        let intent = self.intents[me.index];
        if me.notes.are_wanted() {
            self.explain_move(me, world, intent);
        }
        intent
    }
}
