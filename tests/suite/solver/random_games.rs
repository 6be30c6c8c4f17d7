//! Play contradicts no verdict, in random small games at any speeds.

use std::sync::Arc;

use chaselab::{
    prelude::*,
    scenario::{BotPlacement, Placement},
    solver::{BotPositions, OutcomeBounds, Solution, SolveError, Solving},
};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};
use rayon::prelude::*;

use super::scenarios::create_limited_registry;
use crate::common::{list_floor_cells, list_strategy_names, map_size, match_options, to_speed};

const GAME_COUNT: u64 = 500;
const TICK_LIMIT: u64 = 200;

/// The state limits, far below the default so that the test is quick and many games get bounds.
const STATE_LIMITS: [u64; 3] = [1_000_000, 4_000_000, 16_000_000];

fn draw_speed(rng: &mut Xoshiro256PlusPlus) -> Speed {
    if rng.random_ratio(1, 4) {
        return to_speed(*[1.0, 2.0, 3.0, 4.0, 6.0].choose(rng).unwrap());
    }
    *Speed::ALL.choose(rng).unwrap()
}

/// A map with at least four floor cells. It may have loops, dead ends, open space and several regions.
fn draw_map(rng: &mut Xoshiro256PlusPlus) -> Map {
    loop {
        let size = map_size(rng.random_range(3..=6), rng.random_range(1..=4));
        let has_pillars = rng.random_ratio(2, 3);
        let map = Map::from_fn(size, |cell| {
            let is_pillar = has_pillars && cell.x % 2 == 1 && cell.y % 2 == 1;
            !is_pillar && rng.random_ratio(if has_pillars { 15 } else { 12 }, 16)
        });
        if list_floor_cells(&map).len() >= 4 {
            return map;
        }
    }
}

/// Game `index` has two attackers if bit 0 is set, and an exit if bit 1 is set.
fn draw_scenario(index: u64, rng: &mut Xoshiro256PlusPlus) -> Scenario {
    let map = draw_map(rng);
    let [defender_cell, first_cell, second_cell, exit_cell] =
        list_floor_cells(&map).sample_array(rng).unwrap();
    let mut bots =
        vec![Placement::new(Team::Defender, defender_cell), Placement::new(Team::Attacker, first_cell)];
    if index & 1 != 0 {
        let speed = rng.random_ratio(1, 4).then(|| draw_speed(rng));
        bots.push(Placement { speed, ..Placement::new(Team::Attacker, second_cell) });
    }
    let mut scenario = Scenario {
        bots: BotPlacement::Fixed(bots.into_iter().collect()),
        goals: Goals::from_iter((index & 2 != 0).then_some((exit_cell, Goal::Exit))),
        ticks: TICK_LIMIT,
        seed: index,
        ..Scenario::new(map)
    };
    for team in &mut scenario.teams {
        team.speed = draw_speed(rng);
    }
    scenario
}

/// Plays the move with the best guarantee, so that the bounds are also tested where `perfect` refuses.
#[derive(Clone)]
struct BoundFollower(Arc<Solution>);

impl Strategy for BoundFollower {
    type Memory = ();

    fn decide(&self, me: &mut Mind<()>, world: &WorldView) -> Intent {
        let team = me.bot.team;
        let moves = self.0.evaluate_moves(&BotPositions::from_roster(world.bots())?, team);
        let (intents, _) = moves.into_iter().max_by_key(|(_, value)| value.score_for(team))?;
        intents[me.index]
    }
}

struct SolvedGame {
    scenario: Scenario,
    registry: Registry,
    bounds: OutcomeBounds,
}

impl SolvedGame {
    fn has_exits(&self) -> bool {
        !self.scenario.goals.is_empty()
    }

    fn find_winner(&self) -> Option<Team> {
        self.bounds.find_winner(self.has_exits(), TICK_LIMIT)
    }

    /// The strategy that must achieve the guarantee of `team`.
    fn get_guarantor(&self, team: Team) -> &'static str {
        if self.bounds.identifies_perfect_play(team, self.has_exits()) { "perfect" } else { "bound-follower" }
    }

    /// Plays the guarantor of `team` against `opponent`, and checks every statement about `team`.
    fn check_guarantee(&self, team: Team, opponent: &str) {
        let mut names = [opponent; 2];
        names[team] = self.get_guarantor(team);
        let scenario =
            self.scenario.clone().with(&match_options(names[Team::Attacker], names[Team::Defender]));
        let summary = Match::new(scenario.setup(&self.registry).unwrap()).play().unwrap();

        // An event after the tick limit is equivalent to one that never occurs.
        let to_bound = |tick: Option<u32>| tick.map_or(u64::MAX, u64::from).min(TICK_LIMIT + 1);
        let get_tick =
            |outcome| if summary.outcome == Some(outcome) { summary.ticks } else { TICK_LIMIT + 1 };
        let (capture_tick, escape_tick) = (get_tick(Outcome::Caught), get_tick(Outcome::Escaped));
        let bounds = self.bounds;
        let meets_bounds = match team {
            Team::Attacker => {
                capture_tick <= to_bound(bounds.caught_within) && escape_tick >= to_bound(bounds.held_until)
            }
            Team::Defender => {
                capture_tick >= to_bound(bounds.lasts) && escape_tick <= to_bound(bounds.escapes_within)
            }
        };
        let meets_verdict = self.find_winner() != Some(team) || summary.winner() == Some(team);
        assert!(
            meets_bounds && meets_verdict,
            "game {}, {names:?}: {:?} on tick {} contradicts {bounds:?} for the {team}s",
            scenario.seed,
            summary.outcome,
            summary.ticks
        );
    }
}

/// Solves and plays game `index`. Returns its bounds and whether they name a winner, or `None` if it is too
/// large for its state limit.
fn check_game(index: u64) -> Option<(OutcomeBounds, bool)> {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(index);
    let scenario = draw_scenario(index, rng);
    let registry = create_limited_registry(*STATE_LIMITS.choose(rng).unwrap());
    let (problem, start) = scenario.problem().unwrap();
    let solution = match registry.solution_cache().solve(&problem, &Solving::default()) {
        Err(SolveError::TooLarge(_)) => return None,
        result => result.unwrap(),
    };
    let bounds = solution.verdict(&start);
    let registry =
        registry.with("bound-follower", Teams::Both, "Plays its best bound", BoundFollower(solution));
    let game = SolvedGame { scenario, registry, bounds };

    for team in Team::BOTH {
        game.check_guarantee(team, game.get_guarantor(team.opponent()));
        for opponent in list_strategy_names(team.opponent()).sample(rng, 2) {
            game.check_guarantee(team, opponent);
        }
    }
    Some((bounds, game.find_winner().is_some()))
}

#[test]
fn play_contradicts_no_verdict_in_500_random_games() {
    let results: Vec<_> = (0..GAME_COUNT).into_par_iter().filter_map(check_game).collect();
    let exact_count = results.iter().filter(|(bounds, _)| bounds.exact).count();
    let decided_count = results.iter().filter(|&&(_, is_decided)| is_decided).count();
    let bounded_decided_count =
        results.iter().filter(|&&(bounds, is_decided)| is_decided && !bounds.exact).count();
    println!(
        "Of {GAME_COUNT} games, {} were solved, {exact_count} of them exactly. {decided_count} have a winner, {bounded_decided_count} of them by bounds.",
        results.len()
    );
    assert!(decided_count >= 400 && exact_count >= 50 && bounded_decided_count >= 200);
}
