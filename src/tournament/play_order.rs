//! The order in which a tournament's matches are played, which affects only its speed.
//!
//! The schedule is ordered by seed, so that a cancelled tournament has complete seeds. That order visits the
//! maps cyclically, so if their tablebases do not all fit in the cache, every seed would build them again.

use std::ops::Range;

use super::{scenario_variant::ScenarioVariant, schedule::Tournament};
use crate::{
    scenario::{MatchOptions, Spawn},
    sim::StrategyEntry,
    solver::SolutionCache,
    strategies::choose_endgame_resolution,
};

/// The number of seeds that are played on one variant before the next, if the tablebases do not fit in the
/// cache. A cancellation loses the matches of at most this number of seeds.
const SEEDS_PER_BLOCK: usize = 32;

/// A permutation of a range of match indices.
pub(super) struct PlayOrder {
    match_indices: Range<usize>,
    pairing_count: usize,
    variant_count: usize,
    /// With 1, the order is that of the schedule.
    seeds_per_block: usize,
}

impl PlayOrder {
    /// `match_indices` must consist of complete seeds of `tournament`.
    pub(super) fn new(tournament: &Tournament, match_indices: Range<usize>) -> Self {
        let revisits_maps =
            tournament.variants.len() > 1 && match_indices.len() > tournament.matches_per_seed();
        let seeds_per_block =
            if revisits_maps && !can_cache_tablebases(tournament) { SEEDS_PER_BLOCK } else { 1 };
        Self {
            match_indices,
            pairing_count: tournament.pairing_count(),
            variant_count: tournament.variants.len(),
            seeds_per_block,
        }
    }

    /// The index of the match to play at `position`. Both are in the range of match indices.
    pub(super) fn get_match_index(&self, position: usize) -> usize {
        let matches_per_seed = self.pairing_count * self.variant_count;
        let offset = (position - self.match_indices.start) % (self.seeds_per_block * matches_per_seed);
        let block_start = position - offset;
        let seed_count = self.seeds_per_block.min((self.match_indices.end - block_start) / matches_per_seed);

        let round_index = offset / self.pairing_count;
        let variant_index = round_index / seed_count;
        let seed_index = round_index % seed_count;
        block_start
            + seed_index * matches_per_seed
            + variant_index * self.pairing_count
            + offset % self.pairing_count
    }
}

impl Tournament {
    /// Whether `perfect` may meet a script. Those matches are played in worker processes, each of which
    /// solves the map in its own cache.
    pub(super) fn solves_in_workers(&self) -> bool {
        self.has_entrant(StrategyEntry::is_perfect) && self.has_entrant(StrategyEntry::is_script)
    }

    /// Whether any bot of any entrant has a strategy that satisfies `predicate`.
    fn has_entrant(&self, predicate: fn(&StrategyEntry) -> bool) -> bool {
        let setups = self.entrants.iter().flatten().flat_map(|entrant| &entrant.setups);
        let mut names = setups.flat_map(|setup| &setup.bot_strategies);
        names.any(|name| self.registry.find_entry(name).is_some_and(predicate))
    }
}

/// Whether a cache can keep the tablebases that several seeds of `tournament` use.
fn can_cache_tablebases(tournament: &Tournament) -> bool {
    let mut byte_counts = Vec::new();
    if tournament.has_entrant(StrategyEntry::uses_endgame_tablebase) {
        byte_counts.extend(tournament.variants.iter().filter_map(estimate_endgame_bytes));
    }
    if let Some(baseline) = &tournament.baseline {
        let solves_in_workers = tournament.solves_in_workers();
        for problem in baseline.fixed_problems() {
            if solves_in_workers || !problem.is_retained {
                byte_counts.push(problem.estimated_bytes);
            }
        }
    }
    SolutionCache::can_retain(byte_counts.len(), byte_counts.iter().sum())
}

/// The size of the tablebase for the last defender in `variant`, if it has one that every seed shares.
fn estimate_endgame_bytes(variant: &ScenarioVariant) -> Option<u64> {
    if variant.is_generated() || !variant.scenario.goals.is_empty() {
        return None;
    }
    let mut scenario = variant.build_scenario(variant.scenario.seed);
    let [attacker_count, defender_count] = scenario.team_sizes();
    if defender_count > 1 {
        scenario =
            scenario.with(&MatchOptions { spawn: Spawn::new(attacker_count, 1).ok(), ..Default::default() });
    }
    let (problem, _start) = scenario.problem().ok()?;
    Some(choose_endgame_resolution(&problem)?.estimated_bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        map::{Generator, Team},
        scenario::{AS_WRITTEN, BotPlacement, Scenario},
        sim::Registry,
    };

    /// Two entrants against one, in 2v1 matches on 20 maps of `size`.
    fn create_tournament(size: &str, attackers: &str, seed_count: u64) -> Tournament {
        let create_scenario = |seed: u64| {
            (seed.to_string(), Scenario::new(Generator::Loops.generate(size.parse().unwrap(), seed)))
        };
        let options = MatchOptions {
            attackers: Some(attackers.into()),
            defenders: Some("null".into()),
            spawn: Spawn::new(2, 1).ok(),
            ..Default::default()
        };
        Tournament::new((0..20).map(create_scenario).collect(), &options, seed_count, &Registry::builtin())
            .unwrap()
    }

    fn list_match_indices(tournament: &Tournament, match_indices: Range<usize>) -> Vec<usize> {
        let order = PlayOrder::new(tournament, match_indices.clone());
        match_indices.map(|position| order.get_match_index(position)).collect()
    }

    #[test]
    fn order_is_the_schedule_if_the_tablebases_fit_or_are_unused() {
        for tournament in
            [create_tournament("5x5", "pack,chaser", 3), create_tournament("21x15", "null,chaser", 3)]
        {
            let match_indices = 0..tournament.matches();
            assert_eq!(list_match_indices(&tournament, match_indices.clone()), Vec::from_iter(match_indices));
        }
    }

    #[test]
    fn strategies_within_a_mixed_team_are_found() {
        let directory = tempfile::tempdir().unwrap();
        let script_path = directory.path().join("still.rhai");
        std::fs::write(&script_path, r#""stay""#).unwrap();
        let mut scenario = Scenario::parse("AA...D").unwrap();
        scenario.teams[Team::Attacker].strategy = script_path.display().to_string();
        let mut placements = scenario.placements().unwrap().to_vec();
        for (bot_strategy, expected) in [("chaser", false), ("perfect", true)] {
            placements[0].strategy = Some(bot_strategy.into());
            scenario.bots = BotPlacement::Fixed(placements.iter().cloned().collect());
            let scenarios = vec![("line".to_owned(), scenario.clone())];
            let options = MatchOptions {
                attackers: Some(AS_WRITTEN.into()),
                defenders: Some("null".into()),
                ..Default::default()
            };
            let tournament = Tournament::new(scenarios, &options, 1, &Registry::builtin()).unwrap();
            assert_eq!(tournament.solves_in_workers(), expected, "{bot_strategy}");
        }
    }

    #[test]
    fn large_tablebases_are_visited_once_per_block_of_seeds() {
        let tournament = create_tournament("21x15", "pack,chaser", 41);
        let expected_indices = tournament.matches_per_seed()..tournament.matches();
        let mut match_indices = list_match_indices(&tournament, expected_indices.clone());

        let mut variant_indices: Vec<_> =
            match_indices.iter().map(|&index| tournament.decode_match_index(index).variant_index).collect();
        variant_indices.dedup();
        assert_eq!(variant_indices, Vec::from_iter((0..20).chain(0..20)));
        match_indices.sort_unstable();
        assert_eq!(match_indices, Vec::from_iter(expected_indices));
    }
}
