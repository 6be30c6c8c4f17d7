//! Prints the tables of `docs/perfect-play.md`: solve times, and the built-in strategies against perfect play.
//!
//! `cargo bench --no-default-features --bench perfect -- [solver] [pair] [lone] [FIRST_SEED]`

use std::{sync::Arc, time::Instant};

use chaselab::{
    prelude::*,
    scenario::BotPlacement,
    solver::{OutcomeBounds, Solution, Solving},
};
use rayon::prelude::*;

const STARTS_PER_MAP: u64 = 30;

/// The strategies were tuned on seeds below this.
const DEFAULT_FIRST_SEED: u64 = 7_000_000;

/// The tick limit of the matches against one attacker.
const ONE_ATTACKER_TICK_LIMIT: u64 = 1500;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let first_seed =
        arguments.iter().find_map(|argument| argument.parse().ok()).unwrap_or(DEFAULT_FIRST_SEED);
    let has_no_table_names = arguments.iter().all(|argument| argument.parse::<u64>().is_ok());
    let is_requested = |table: &str| has_no_table_names || arguments.iter().any(|argument| argument == table);

    // All matches share this registry's solution cache, so each problem is solved once.
    let registry = Registry::builtin();
    if is_requested("solver") {
        print_solve_times(first_seed);
    }
    if is_requested("pair") {
        print_two_attacker_ratios(&registry, first_seed);
    }
    if is_requested("lone") {
        print_one_attacker_results(&registry, first_seed);
    }
}

fn generate_map(generator: Generator, size: &str, seed: u64) -> Map {
    generator.generate(size.parse().expect("size is valid"), seed)
}

/// A scenario that spawns `attacker_count` attackers and one defender. `speeds` is indexed by team.
fn create_scenario(map: Map, attacker_count: usize, speeds: [i64; 2]) -> Scenario {
    let spawn = Spawn::new(attacker_count, 1).expect("attacker_count is within the bot limit");
    let mut scenario = Scenario { bots: BotPlacement::Spawned(spawn), ..Scenario::new(map) };
    for team in Team::BOTH {
        scenario.teams[team].speed = speeds[team].try_into().expect("speed is valid");
    }
    scenario
}

fn print_solve_times(seed: u64) {
    println!("| map | bots | size | answer | s |\n|---|---|---|---|--:|");
    let generated_maps = [
        (Generator::Loops, "21x15", 2),
        (Generator::Loops, "41x25", 1),
        (Generator::Maze, "41x25", 1),
        (Generator::Rooms, "41x25", 1),
    ];
    for (generator, size, attacker_count) in generated_maps {
        print_solve_time(
            &format!("{size} `{generator}`"),
            generate_map(generator, size, seed),
            attacker_count,
        );
    }
    for name in Scenario::bundled_names() {
        let map = Map::clone(&Scenario::open(name).expect("a bundled scenario opens").map);
        if map.size().width() <= 41 && map.size().height() <= 25 {
            print_solve_time(&format!("`{name}`"), map, 2);
        }
    }
}

/// Solves `map` at speed 2, bypassing the cache, and prints a table row.
fn print_solve_time(map_label: &str, map: Map, attacker_count: usize) {
    let start_time = Instant::now();
    let scenario = create_scenario(map, attacker_count, [2, 2]);
    let (problem, _) = scenario.problem().expect("the solver supports the scenario");
    let Ok(solution) = problem.solve(&Solving::default()) else { return };
    let seconds = start_time.elapsed().as_secs_f64();
    let resolution = solution.resolution();
    let accuracy = if resolution.is_exact() { "exact" } else { "bounds" };
    println!(
        "| {map_label} | {attacker_count}v1 | {} | {accuracy} | {seconds:.1} |",
        resolution.describe_size()
    );
}

/// A starting position with its exact outcome bounds.
struct SolvedStart<'a> {
    scenario: Scenario,
    bounds: OutcomeBounds,
    registry: &'a Registry,
    /// Keeps the solution in the registry's cache, where `perfect` looks it up.
    _solution: Arc<Solution>,
}

impl SolvedStart<'_> {
    /// Plays a match between the strategies `attackers` and `defenders`, and returns its length in ticks.
    fn play_match(&self, attackers: &str, defenders: &str) -> u64 {
        let options = MatchOptions {
            attackers: Some(attackers.into()),
            defenders: Some(defenders.into()),
            ..Default::default()
        };
        let setup = self.scenario.clone().with(&options).setup(self.registry).expect("the strategies exist");
        Match::new(setup).play().expect("no strategy fails").ticks
    }
}

/// Solves `scenario`, and evaluates the starts that [`STARTS_PER_MAP`] seeds from `first_seed` spawn.
fn solve_starts<'a>(registry: &'a Registry, scenario: &Scenario, first_seed: u64) -> Vec<SolvedStart<'a>> {
    let (problem, _) = scenario.problem().expect("the solver supports the scenario");
    let solution = registry
        .solution_cache()
        .solve(&problem, &Solving::default())
        .expect("the problem is within the state limit");
    let mut starts = Vec::new();
    for seed in first_seed..first_seed + STARTS_PER_MAP {
        let scenario = Scenario { seed, ..scenario.clone() };
        let (_, positions) = scenario.problem().expect("the solver supports the scenario");
        let bounds = solution.verdict(&positions);
        assert!(bounds.exact, "the map is too large for an exact solution");
        starts.push(SolvedStart { scenario, bounds, registry, _solution: solution.clone() });
    }
    starts
}

/// A strategy's total match length over some starts, and the total that perfect play guarantees.
#[derive(Clone, Copy, Default)]
struct TickTotals {
    played: u64,
    perfect: u64,
}

impl TickTotals {
    fn merge(self, other: Self) -> Self {
        Self { played: self.played + other.played, perfect: self.perfect + other.perfect }
    }

    /// `played / perfect`, or `None` if there were no starts.
    fn ratio(self) -> Option<f64> {
        (self.perfect > 0).then(|| self.played as f64 / self.perfect as f64)
    }
}

fn print_two_attacker_ratios(registry: &Registry, first_seed: u64) {
    use Generator::{Caves, Empty, Loops, Maze, Pillars, Rooms};
    println!(
        "\n| map | speed | two `pack`: mean | worst map | `evader`: mean | worst map |\n|---|--:|--:|--:|--:|--:|"
    );
    let rows = [
        (Loops, "11x9", 2, 6),
        (Loops, "13x9", 2, 6),
        (Loops, "17x11", 3, 4),
        (Loops, "21x15", 6, 6),
        (Loops, "21x15", 2, 1),
        (Loops, "29x19", 6, 2),
        (Loops, "37x23", 6, 1),
        (Maze, "13x9", 2, 3),
        (Empty, "6x6", 2, 1),
        (Empty, "13x9", 6, 1),
        (Pillars, "13x9", 6, 4),
        (Pillars, "10x8", 3, 2),
        (Rooms, "17x11", 6, 4),
        (Caves, "17x13", 6, 4),
    ];
    for (generator, size, speed, seed_count) in rows {
        let mut pack_ratios = Vec::new();
        let mut evader_ratios = Vec::new();
        for seed in first_seed..first_seed + seed_count {
            let scenario = create_scenario(generate_map(generator, size, seed), 2, [speed; 2]);
            let [pack_totals, evader_totals] =
                play_two_attacker_matches(&solve_starts(registry, &scenario, seed));
            pack_ratios.extend(pack_totals.ratio());
            evader_ratios.extend(evader_totals.ratio());
        }
        let map_count = pack_ratios.len();
        let pack_mean = pack_ratios.iter().sum::<f64>() / map_count as f64;
        let evader_mean = evader_ratios.iter().sum::<f64>() / map_count as f64;
        let pack_worst = pack_ratios.into_iter().reduce(f64::max).unwrap_or(f64::NAN);
        let evader_worst = evader_ratios.into_iter().reduce(f64::min).unwrap_or(f64::NAN);
        println!(
            "| {map_count} × {size} `{generator}` | {speed} | {pack_mean:.2} | {pack_worst:.2} | {evader_mean:.2} | {evader_worst:.2} |"
        );
    }
}

/// Plays `pack` and `evader` against `perfect`, from each of `starts` that has a forced capture.
/// Returns the totals of `pack`, then of `evader`.
fn play_two_attacker_matches(starts: &[SolvedStart]) -> [TickTotals; 2] {
    let results = starts.par_iter().filter_map(|start| {
        let upper_bound = start.bounds.caught_within?;
        let lower_bound = start.bounds.lasts?;
        Some([
            TickTotals { played: start.play_match("pack", "perfect"), perfect: upper_bound.into() },
            TickTotals { played: start.play_match("perfect", "evader"), perfect: lower_bound.into() },
        ])
    });
    results.reduce(Default::default, |left, right| Team::BOTH.map(|team| left[team].merge(right[team])))
}

/// The results of `evader` against one attacker.
#[derive(Default)]
struct EvaderResults {
    /// The number of starts from which a perfect defender is never caught.
    safe_start_count: u64,
    /// The number of safe starts from which `chaser` or `perfect` caught `evader`.
    capture_count: u64,
    /// The survival time from the other starts.
    survival: TickTotals,
}

impl EvaderResults {
    fn from_start(start: &SolvedStart) -> Self {
        let Some(lower_bound) = start.bounds.lasts.map(u64::from) else {
            let is_caught_by = |attackers| start.play_match(attackers, "evader") < ONE_ATTACKER_TICK_LIMIT;
            let is_caught = is_caught_by("chaser") || is_caught_by("perfect");
            return Self { safe_start_count: 1, capture_count: is_caught.into(), ..Self::default() };
        };
        let survival = TickTotals {
            played: start.play_match("perfect", "evader").min(lower_bound),
            perfect: lower_bound.min(ONE_ATTACKER_TICK_LIMIT),
        };
        Self { survival, ..Self::default() }
    }

    fn merge(self, other: Self) -> Self {
        Self {
            safe_start_count: self.safe_start_count + other.safe_start_count,
            capture_count: self.capture_count + other.capture_count,
            survival: self.survival.merge(other.survival),
        }
    }

    fn format_table_cell(&self) -> String {
        let mut parts = Vec::new();
        if self.safe_start_count > 0 {
            parts.push(format!("{} of {}", self.capture_count, self.safe_start_count));
        }
        if let Some(ratio) = self.survival.ratio() {
            parts.push(format!("{ratio:.2}"));
        }
        parts.join("; ")
    }
}

fn print_one_attacker_results(registry: &Registry, first_seed: u64) {
    const SPEEDS: [i64; 5] = [1, 2, 3, 4, 6];
    println!(
        "\n| `evader` caught, of safe starts; and its share of perfect from the rest | 1 | 2 | 3 | 4 | 6 |\n|---|--:|--:|--:|--:|--:|"
    );
    for attacker_speed in SPEEDS {
        let table_cells = SPEEDS.map(|defender_speed| {
            play_one_attacker_matches(registry, [attacker_speed, defender_speed], first_seed)
                .format_table_cell()
        });
        println!("| attacker's speed {attacker_speed} | {} |", table_cells.join(" | "));
    }
}

/// Plays `evader` against one attacker on six maps. `speeds` is indexed by team.
fn play_one_attacker_matches(registry: &Registry, speeds: [i64; 2], first_seed: u64) -> EvaderResults {
    use Generator::{Caves, Empty, Loops, Pillars, Rooms};
    let maps = [
        (Loops, "21x15"),
        (Loops, "13x9"),
        (Pillars, "13x9"),
        (Rooms, "15x11"),
        (Caves, "15x11"),
        (Empty, "12x10"),
    ];
    let results_by_map = (first_seed..).zip(maps).par_bridge().map(|(seed, (generator, size))| {
        let mut scenario = create_scenario(generate_map(generator, size, seed), 1, speeds);
        scenario.ticks = ONE_ATTACKER_TICK_LIMIT;
        let starts = solve_starts(registry, &scenario, seed);
        starts.iter().map(EvaderResults::from_start).fold(EvaderResults::default(), EvaderResults::merge)
    });
    results_by_map.reduce(EvaderResults::default, EvaderResults::merge)
}
