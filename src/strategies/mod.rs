//! The built-in strategies. Each implements the public [`Strategy`] trait, as your own would.
//!
//! | module | contents |
//! |---|---|
//! | `random_walk` | random walks that ignore the opponents |
//! | `attackers` | pursuit, and the search for undetected defenders |
//! | `defenders` | evasion and stealth |
//! | `perfect` | optimal play from a tablebase |
//! | `player` | keyboard control |
//! | `shared` | steering, path following, opponent tracking and tablebase lookup |
//!
//! [`Strategy`]: crate::sim::Strategy

mod attackers;
mod defenders;
mod perfect;
mod player;
mod random_walk;
mod shared;

use std::sync::Arc;

pub(crate) use self::shared::{choose_endgame_resolution, steer_toward, with_scratch_field};
use self::{
    attackers::{Chaser, Guard, Pack, PathFinder, TargetRule, WithSearch},
    defenders::{Evader, Repel, RunAway, SafetyMap, Thief},
    perfect::Perfect,
    player::Player,
    random_walk::{AccumulatingRandom, EasyRandom, Explorer, KeepHeading, Null, SmartRandom},
    shared::{WithTablebase, WithTracking},
};
use crate::{
    map::Team,
    sim::{Registry, SolverUse, Strategy, StrategyCategory, StrategyEntry, Teams},
    solver::SolutionCache,
};

impl Registry {
    /// A registry of every built-in strategy.
    pub fn builtin() -> Self {
        let mut registry = Self::default();
        let cache = registry.solution_cache();
        // The registration order is the order in menus and reports, and determines each `AiKind`.
        let entry_groups = [
            create_attacker_entries(&cache),
            create_defender_entries(&cache),
            create_random_walk_entries(),
            vec![create_player_entry()],
        ];
        for entry in entry_groups.into_iter().flatten() {
            registry = registry.with_entry(entry);
        }
        registry
    }
}

fn create_attacker_entries(cache: &Arc<SolutionCache>) -> Vec<StrategyEntry> {
    vec![
        StrategyEntry::new(
            StrategyCategory::Planning,
            "pack",
            Teams::Attackers,
            "Hunts as a team: flanks, then cordons off",
            WithTablebase::new(WithSearch::<Pack>::default(), cache),
        )
        .with_solver_use(SolverUse::Endgame),
        StrategyEntry::new(
            StrategyCategory::Planning,
            "chaser",
            Teams::Attackers,
            "Runs at the defender nearest by walking",
            WithSearch::<Chaser>::default(),
        ),
        StrategyEntry::new(
            StrategyCategory::Planning,
            "guard",
            Teams::Attackers,
            "Patrols, chases on sight, then searches",
            Guard::default(),
        ),
        StrategyEntry::new(
            StrategyCategory::Classic,
            "smart-path-finder",
            Teams::Attackers,
            "Routes to the nearest in a straight line",
            PathFinder::new(TargetRule::NearestEuclidean),
        ),
        StrategyEntry::new(
            StrategyCategory::Classic,
            "path-finder",
            Teams::Attackers,
            "Routes to the defender with the highest id",
            PathFinder::new(TargetRule::HighestId),
        ),
    ]
}

/// The entries of the evasion strategies, including `perfect`, which can play either team.
fn create_defender_entries(cache: &Arc<SolutionCache>) -> Vec<StrategyEntry> {
    vec![
        StrategyEntry::new(
            StrategyCategory::Planning,
            "evader",
            Teams::Defenders,
            "Runs to loops, over ground it reaches first",
            WithTablebase::new(WithTracking::<Evader>::default(), cache),
        )
        .with_solver_use(SolverUse::Endgame),
        StrategyEntry::new(
            StrategyCategory::Planning,
            "safety-map",
            Teams::Defenders,
            "Follows a flee field that prefers exits",
            WithTracking::<SafetyMap>::default(),
        ),
        StrategyEntry::new(
            StrategyCategory::Planning,
            "repel",
            Teams::Defenders,
            "Is pushed from attackers as by a magnet",
            WithTracking::<Repel>::default(),
        ),
        StrategyEntry::new(
            StrategyCategory::Planning,
            "thief",
            Teams::Defenders,
            "Sneaks to the loot, and then to an exit",
            Thief::default(),
        ),
        StrategyEntry::new(
            StrategyCategory::Planning,
            "perfect",
            Teams::Both,
            "Solves the map; for 1v1 and 2v1",
            Perfect::new(cache),
        )
        .with_solver_use(SolverUse::Always),
        StrategyEntry::new(
            StrategyCategory::Classic,
            "run-away",
            Teams::Defenders,
            "Steps wherever the danger map is lowest",
            RunAway,
        ),
    ]
}

fn create_random_walk_entries() -> Vec<StrategyEntry> {
    fn create_entry(name: &str, summary: &str, strategy: impl Strategy) -> StrategyEntry {
        StrategyEntry::new(StrategyCategory::RandomWalk, name, Teams::Both, summary, strategy)
    }

    vec![
        create_entry(
            "foresight-random",
            "May take an opening just before it closes",
            Explorer { has_lookahead: true },
        ),
        create_entry(
            "smart-single-mem-random",
            "Keeps going, but may take a new opening",
            Explorer { has_lookahead: false },
        ),
        create_entry("single-mem-random", "Keeps its heading until a wall stops it", KeepHeading),
        create_entry("accumulating-random", "Grows a habit for the ways it has gone", AccumulatingRandom),
        create_entry("smart-random", "Any open direction, at random", SmartRandom),
        create_entry("easy-random", "Any direction at random, walls or not", EasyRandom),
        create_entry("null", "Stands still", Null),
    ]
}

fn create_player_entry() -> StrategyEntry {
    let summary = "You steer one bot with the arrow keys, or by swiping";
    let select_substitute = |team, has_goals| match team {
        Team::Attacker => "pack",
        Team::Defender if has_goals => "thief",
        Team::Defender => "evader",
    };
    StrategyEntry::new(StrategyCategory::Custom, "player", Teams::Both, summary, Player)
        .with_keyboard(select_substitute)
}
