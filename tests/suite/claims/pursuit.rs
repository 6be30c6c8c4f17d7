//! The claims about pursuit and evasion with unlimited sight.

use chaselab::{prelude::*, sim::Summary};
use rayon::prelude::*;

use super::{ClaimResult, REGISTRY, SeedRange, compute_mean_ticks, generate_scenario, loop_oracle};

const GENERATORS_WITH_LOOPS: &[Generator] =
    &[Generator::Pillars, Generator::Loops, Generator::Rooms, Generator::Caves, Generator::Rubble];

/// The tick limit of a match in which the attackers must catch the defender.
const MAX_TICKS_PER_FLOOR_CELL: u64 = 24;

/// Plays `scenario` with the two strategies. Panics if any strategy except `easy-random` moves into a wall.
fn play_match(mut scenario: Scenario, attackers: &str, defenders: &str) -> Summary {
    scenario.teams[Team::Attacker].strategy = attackers.into();
    scenario.teams[Team::Defender].strategy = defenders.into();
    let summary = Match::new(scenario.setup(&REGISTRY).unwrap()).play().unwrap();
    for (strategy, metrics) in [attackers, defenders].into_iter().zip(summary.teams) {
        assert!(
            metrics.bumps == 0 || strategy == "easy-random",
            "`{strategy}` collided with a wall on seed {}",
            scenario.seed
        );
    }
    summary
}

/// The built-in strategies of `team`, except `perfect`, which fails in matches that cannot be solved.
fn list_strategies(team: Team) -> Vec<&'static str> {
    REGISTRY.for_team(team).map(|entry| entry.name.as_str()).filter(|&name| name != "perfect").collect()
}

/// The result of one match against one of several opponent strategies.
struct Trial {
    seed: u64,
    opponent: &'static str,
    is_caught: bool,
    ticks_per_floor_cell: f64,
}

impl Trial {
    fn new(scenario: &Scenario, opponent: &'static str, summary: &Summary) -> Self {
        Self {
            seed: scenario.seed,
            opponent,
            is_caught: summary.caught > 0,
            ticks_per_floor_cell: summary.ticks as f64 / scenario.map.floor_cells() as f64,
        }
    }
}

/// Checks that `attacker_count` bots with `attacker_strategy` catch every defender strategy on every map.
fn check_catches_every_defender(
    claim: &'static str,
    seeds: SeedRange,
    generators: &[Generator],
    attacker_count: usize,
    attacker_strategy: &str,
) -> ClaimResult {
    let defender_strategies = list_strategies(Team::Defender);
    let run_trials = |seed| {
        let mut scenario = generate_scenario(generators, seed, attacker_count);
        scenario.ticks = MAX_TICKS_PER_FLOOR_CELL * scenario.map.floor_cells() as u64;
        defender_strategies.iter().map(move |defenders| {
            Trial::new(&scenario, defenders, &play_match(scenario.clone(), attacker_strategy, defenders))
        })
    };
    let trials: Vec<_> = seeds.into_par_iter().flat_map_iter(run_trials).collect();

    let escapes: Vec<_> =
        trials.iter().filter(|trial| !trial.is_caught).map(|trial| (trial.seed, trial.opponent)).collect();
    let max_ticks_per_cell = trials.iter().map(|trial| trial.ticks_per_floor_cell).fold(0.0, f64::max);
    let mut measurement = format!(
        "{} of {} caught; the slowest took {max_ticks_per_cell:.1} ticks per floor cell",
        trials.len() - escapes.len(),
        trials.len()
    );
    if !escapes.is_empty() {
        measurement += &format!("; escaped: {escapes:?}");
    }
    ClaimResult { claim, measurement, is_satisfied: !trials.is_empty() && escapes.is_empty() }
}

pub fn check_one_chaser_without_loops(seeds: SeedRange) -> ClaimResult {
    let claim = "1 `chaser` catches any defender in empty rooms and perfect mazes";
    check_catches_every_defender(claim, seeds, &[Generator::Empty, Generator::Maze], 1, "chaser")
}

pub fn check_two_pack_in_empty_rooms(seeds: SeedRange) -> ClaimResult {
    let claim = "2 `pack` catch any defender in empty rooms";
    check_catches_every_defender(claim, seeds, &[Generator::Empty], 2, "pack")
}

pub fn check_three_pack_on_all_maps(seeds: SeedRange) -> ClaimResult {
    let claim = "3 `pack` catch any defender on every map, within 24 ticks per floor cell";
    check_catches_every_defender(claim, seeds, Generator::ALL, 3, "pack")
}

pub fn check_two_pack_on_loops(seeds: SeedRange) -> ClaimResult {
    let count_escapes = |attackers| {
        let is_escape = |&seed: &u64| {
            play_match(generate_scenario(GENERATORS_WITH_LOOPS, seed, 2), attackers, "evader").caught == 0
        };
        seeds.clone().into_par_iter().filter(is_escape).count()
    };
    let pack_escape_count = count_escapes("pack");
    let chaser_escape_count = count_escapes("chaser");
    ClaimResult {
        claim: "On maps with loops, `evader` escapes 2 `pack` at most half as often as 2 `chaser`",
        measurement: format!(
            "{pack_escape_count} escapes against {chaser_escape_count}, on {} maps",
            seeds.count()
        ),
        is_satisfied: chaser_escape_count > 0 && 2 * pack_escape_count <= chaser_escape_count,
    }
}

pub fn check_evader_on_loops(seeds: SeedRange) -> ClaimResult {
    let attacker_strategies = list_strategies(Team::Attacker);
    let run_trials = |scenario: Scenario| {
        attacker_strategies.iter().map(move |attackers| {
            Trial::new(&scenario, attackers, &play_match(scenario.clone(), attackers, "evader"))
        })
    };
    let trials: Vec<_> = seeds
        .into_par_iter()
        .map(|seed| Scenario { ticks: 10_000, ..generate_scenario(GENERATORS_WITH_LOOPS, seed, 1) })
        .filter(loop_oracle::can_defender_reach_loop)
        .flat_map_iter(run_trials)
        .collect();

    let captures: Vec<_> =
        trials.iter().filter(|trial| trial.is_caught).map(|trial| (trial.seed, trial.opponent)).collect();
    let map_count = trials.len() / attacker_strategies.len();
    let mut measurement =
        format!("caught in {} of {} matches, on {map_count} such maps", captures.len(), trials.len());
    if !captures.is_empty() {
        measurement += &format!(": {captures:?}");
    }
    ClaimResult {
        claim: "`evader` outlasts any 1 attacker for 10,000 ticks, if it can reach a loop with two cells to spare",
        measurement,
        is_satisfied: map_count > 0 && captures.is_empty(),
    }
}

pub fn check_evader_against_two_path_finders(seeds: SeedRange) -> ClaimResult {
    let measure_survival = |defenders, danger| {
        compute_mean_ticks(&seeds, |seed| {
            let scenario = Scenario { danger, ..generate_scenario(&[Generator::Loops], seed, 2) };
            play_match(scenario, "smart-path-finder", defenders).ticks
        })
    };
    let evader_ticks = measure_survival("evader", DangerModel::Smooth);
    let smooth_ticks = measure_survival("run-away", DangerModel::Smooth);
    let square_ticks = measure_survival("run-away", DangerModel::Square);
    ClaimResult {
        claim: "In mazes with loops, `evader` lasts 5 times as long as `run-away` against 2 `smart-path-finder`",
        measurement: format!(
            "{evader_ticks:.0} ticks against {smooth_ticks:.0} (`smooth` danger) and {square_ticks:.0} (`square`)"
        ),
        is_satisfied: evader_ticks >= 5.0 * smooth_ticks.max(square_ticks),
    }
}

pub fn check_repel_and_safety_map_survival(seeds: SeedRange) -> ClaimResult {
    let measure_survival = |defenders| {
        compute_mean_ticks(&seeds, |seed| {
            let scenario =
                Scenario { danger: DangerModel::Square, ..generate_scenario(Generator::ALL, seed, 1) };
            play_match(scenario, "chaser", defenders).ticks
        })
    };
    let repel_ticks = measure_survival("repel");
    let safety_map_ticks = measure_survival("safety-map");
    let run_away_ticks = measure_survival("run-away");
    ClaimResult {
        claim: "Against 1 `chaser`, `repel` and `safety-map` outlast `run-away` with `square` danger",
        measurement: format!("{repel_ticks:.0} and {safety_map_ticks:.0} ticks against {run_away_ticks:.0}"),
        is_satisfied: repel_ticks.min(safety_map_ticks) > run_away_ticks,
    }
}
