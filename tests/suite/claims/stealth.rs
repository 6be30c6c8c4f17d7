//! The claims about `guard` and `thief`, which play with limited sight.

use chaselab::{
    map::Size,
    prelude::*,
    scenario::{BotPlacement, Placement},
    sim::Summary,
};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};
use rayon::prelude::*;

use super::{ClaimResult, REGISTRY, SeedRange, compute_mean_ticks, generate_scenario};

/// Every generator except `Maze`. A perfect maze has one path between two cells, so no thief can avoid a guard.
const GENERATORS_WITH_DETOURS: [Generator; 6] = [
    Generator::Empty,
    Generator::Pillars,
    Generator::Loops,
    Generator::Rooms,
    Generator::Caves,
    Generator::Rubble,
];

#[derive(Clone, Copy)]
struct TeamConfig<'a> {
    strategy: &'a str,
    sight_range: SightRange,
}

impl<'a> TeamConfig<'a> {
    /// `sight_range` has the syntax of the command line: a number of cells, or `all`.
    fn new(strategy: &'a str, sight_range: &str) -> Self {
        Self { strategy, sight_range: sight_range.parse().unwrap() }
    }
}

/// Returns a registry of the built-in strategies and the script `source`, and the script's strategy name.
fn register_script(source: &str) -> (Registry, String) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("baseline.rhai").to_str().unwrap().to_owned();
    std::fs::write(&path, source).unwrap();
    (Registry::builtin().with_script(&path).unwrap(), path)
}

fn play_match(
    mut scenario: Scenario,
    attackers: TeamConfig,
    defenders: TeamConfig,
    registry: &Registry,
) -> Summary {
    for (settings, config) in scenario.teams.iter_mut().zip([attackers, defenders]) {
        settings.strategy = config.strategy.to_owned();
        settings.sight.range = config.sight_range;
    }
    Match::new(scenario.setup(registry).unwrap()).play().unwrap()
}

pub fn check_guard_search_time(seeds: SeedRange) -> ClaimResult {
    let measure_search_time = |strategy: &str, registry: &Registry| {
        compute_mean_ticks(&seeds, |seed| {
            let scenario = Scenario { ticks: 30_000, ..generate_scenario(Generator::ALL, seed, 3) };
            play_match(scenario, TeamConfig::new(strategy, "6"), TeamConfig::new("null", "all"), registry)
                .ticks
        })
    };
    let measure_baseline = |random_walk: &str| {
        let source =
            format!(r#"me.builtin(if me.opponents().is_empty() {{ "{random_walk}" }} else {{ "chaser" }})"#);
        let (registry, script_name) = register_script(&source);
        measure_search_time(&script_name, &registry)
    };
    let guard_ticks = measure_search_time("guard", &REGISTRY);
    let foresight_ticks = measure_baseline("foresight-random");
    let single_mem_ticks = measure_baseline("smart-single-mem-random");
    ClaimResult {
        claim: "With sight 6, 3 `guard` catch a still defender 3 times as fast as hunters that wander until they see it",
        measurement: format!(
            "{guard_ticks:.0} ticks against {foresight_ticks:.0} (`foresight-random`) and {single_mem_ticks:.0} (`smart-single-mem-random`)"
        ),
        is_satisfied: 3.0 * guard_ticks <= foresight_ticks.min(single_mem_ticks),
    }
}

struct CaptureCounts {
    by_guards: usize,
    by_chasers: usize,
}

pub fn check_guard_capture_rate(seeds: SeedRange) -> ClaimResult {
    let count_captures = |attackers, defenders| {
        let play_seed = |seed| {
            play_match(generate_scenario(Generator::ALL, seed, 3), attackers, defenders, &REGISTRY).caught
        };
        seeds.clone().into_par_iter().map(play_seed).sum()
    };
    let [limited_sight, unlimited_sight] = ["6", "all"].map(|sight_range| {
        let defenders = TeamConfig::new("evader", sight_range);
        CaptureCounts {
            by_guards: count_captures(TeamConfig::new("guard", "6"), defenders),
            by_chasers: count_captures(TeamConfig::new("chaser", "all"), defenders),
        }
    });
    ClaimResult {
        claim: "With sight 6, 3 `guard` catch `evader` at least as often as 3 all-seeing `chaser`",
        measurement: format!(
            "{} against {} of {} if it has sight 6, and {} against {} if it sees all",
            limited_sight.by_guards,
            limited_sight.by_chasers,
            seeds.count(),
            unlimited_sight.by_guards,
            unlimited_sight.by_chasers
        ),
        is_satisfied: limited_sight.by_guards >= limited_sight.by_chasers
            && unlimited_sight.by_guards >= unlimited_sight.by_chasers,
    }
}

/// Generates a map from 21×15 to 55×37, with the thief and the exit at opposite ends, and four guards at a
/// path distance of at least 8 cells from the thief. Returns `None` if the map has no floor.
fn generate_stealth_level(generator: Generator, seed: u64) -> Option<Scenario> {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let width = rng.random_range(21..=55_u32) as usize;
    let height = rng.random_range(15..=37_u32) as usize;
    let map = generator.generate(Size::new(width, height).unwrap(), seed);

    let mut distances = Field::default();
    let mut find_farthest_cell = |source: Cell| {
        distances.start(&map, [source.centre()]);
        distances.finish(&map);
        distances.reached().next_back().unwrap().cell
    };
    let thief_cell = find_farthest_cell(map.regions().largest().next()?);
    let exit_cell = find_farthest_cell(thief_cell);

    let guard_candidates: Vec<_> =
        distances.reached().filter(|reached| reached.distance >= 8 * CELL as u32).collect();
    let guards = guard_candidates.sample(rng, 4).map(|reached| Placement::new(Team::Attacker, reached.cell));
    let bots = BotPlacement::Fixed(guards.chain([Placement::new(Team::Defender, thief_cell)]).collect());
    let goals = [(exit_cell, Goal::Exit)].into_iter().collect();
    let mut scenario = Scenario { bots, seed, ..Scenario::new(map).with_goals(goals) };
    scenario.teams[Team::Attacker].sight.cone = "90".parse().unwrap();
    Some(scenario)
}

/// The number of levels from `generator` on which a defender with `strategy` does not escape.
fn count_failed_escapes(
    generator: Generator,
    seeds: SeedRange,
    strategy: &str,
    registry: &Registry,
) -> usize {
    let guards = TeamConfig::new("guard", "5");
    let defenders = TeamConfig::new(strategy, "8");
    seeds
        .into_par_iter()
        .filter_map(|seed| generate_stealth_level(generator, seed))
        .map(|level| play_match(level, guards, defenders, registry))
        .filter(|summary| summary.escaped == 0)
        .count()
}

pub fn check_thief_escape_rate(seeds: SeedRange) -> ClaimResult {
    let (registry, baseline_name) = register_script("me.step_toward(me.nearest_goal())");
    let seeds_per_generator = (seeds.end - seeds.start) / GENERATORS_WITH_DETOURS.len() as u64;
    // `Maze` reuses the first chunk of seeds. It is reported, but excluded from the totals.
    let chunk_indices = GENERATORS_WITH_DETOURS.into_iter().zip(0..).chain([(Generator::Maze, 0)]);

    let mut thief_total = 0;
    let mut baseline_total = 0;
    let mut details = Vec::new();
    for (generator, chunk_index) in chunk_indices {
        let first_seed = seeds.start + chunk_index * seeds_per_generator;
        let chunk = first_seed..first_seed + seeds_per_generator;
        let thief_failure_count = count_failed_escapes(generator, chunk.clone(), "thief", &registry);
        let baseline_failure_count = count_failed_escapes(generator, chunk, &baseline_name, &registry);
        details.push(format!("`{generator}` {thief_failure_count}:{baseline_failure_count}"));
        if generator != Generator::Maze {
            thief_total += thief_failure_count;
            baseline_total += baseline_failure_count;
        }
    }
    ClaimResult {
        claim: "Against 4 `guard` (sight 5, cone 90), `thief` with sight 8 fails at most half as often as a bot that runs straight for the exit, perfect mazes aside",
        measurement: format!(
            "{thief_total} failures against {baseline_total}; of {seeds_per_generator} each, {}",
            details.join(", ")
        ),
        is_satisfied: 2 * thief_total <= baseline_total,
    }
}
