//! What a team detects, and that no other information reaches its strategies.

use bevy::prelude::{Entity, With};
use chaselab::{prelude::*, scenario::BotPlacement};
use proptest::{prop_assert, prop_assert_eq, proptest};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use crate::common::{
    any_map, limited_sight, list_floor_cells, list_strategy_names, match_options, parse_scenario, play_match,
    play_ticks, proptest_config, start_match, write_file,
};

/// Returns `map` with a `*` in each cell where the attacker `A`, facing right, would detect a defender.
fn draw_detected_cells(map: &str, sight: Sight) -> String {
    let scenario = Scenario::parse(map).unwrap();
    let position = scenario.placements().unwrap()[0].cell.centre();
    let viewpoint = Viewpoint { position, heading: Direction::Right, sight };
    let mut rows: Vec<Vec<char>> = map.lines().map(|row| row.chars().collect()).collect();
    for cell in viewpoint.cells(&scenario.map) {
        if cell != position.cell() {
            rows[cell.y as usize][cell.x as usize] = '*';
        }
    }
    rows.iter().map(String::from_iter).collect::<Vec<_>>().join("\n")
}

#[test]
fn sight_is_a_circular_sector_that_walls_block() {
    let room = ".........\n.........\n.........\n...A.....\n.........\n.........\n.........";
    assert_eq!(
        draw_detected_cells(room, limited_sight(5, 90)),
        "......**.\n...*.***.\n..******.\n.**A*****\n..******.\n...*.***.\n......**."
    );
    assert_eq!(draw_detected_cells("A#.\n...", limited_sight(9, 360)), "A#.\n**.");
    assert_eq!(draw_detected_cells("A#\n#.", limited_sight(9, 360)), "A#\n#.");
}

#[test]
fn hearing_reaches_two_cells_regardless_of_sight() {
    assert_eq!(draw_detected_cells("....A....", limited_sight(4, 359)), "..**A****");
    assert_eq!(draw_detected_cells("....A....", limited_sight(0, 360)), "..**A**..");
}

/// Only the upper attacker can see a defender, and that defender leaves its sight after tick 6.
fn start_two_corridor_match() -> Match {
    let mut scenario = parse_scenario("A..D.....\n#########\nA.......D", "null", "single-mem-random");
    scenario.teams[Team::Attacker].sight = limited_sight(4, 90);
    start_match(&scenario)
}

#[test]
fn team_keeps_the_last_sighting_of_an_opponent() {
    let mut game = start_two_corridor_match();
    play_ticks(&mut game, 20);
    let view = game.snapshot().view().of_team(Team::Attacker).unwrap();
    let sightings: Vec<_> = view
        .sightings(Team::Attacker)
        .map(|sighting| (sighting.bot.id.0, sighting.bot.position.x, sighting.tick))
        .collect();
    assert_eq!(sightings, [(2, 54, 6)]);
    assert_eq!((view.bots().team(Team::Defender).len(), view.team_size(Team::Defender)), (0, 2));
    assert_eq!((game.summary().times_seen, game.summary().ticks_seen), (1, 7));
}

#[test]
fn one_member_with_unlimited_sight_gives_the_team_the_full_view() {
    let mut game = start_two_corridor_match();
    assert!(game.snapshot().view().of_team(Team::Attacker).is_some());
    let attacker = game.query_filtered::<Entity, With<Sight>>().iter(&game).next().unwrap();
    game.entity_mut(attacker).remove::<Sight>();
    assert!(game.snapshot().view().of_team(Team::Attacker).is_none());
}

#[test]
fn script_can_query_goals_route_and_sightings() {
    let directory = tempfile::tempdir().unwrap();
    let source = r#"
        let guard = me.sightings()[0];
        throw `${me.loot()} ${me.exits()} ${me.loot_left} ${me.nearest_goal()} ${me.route()} ${me.opponents_left} ` +
            `${me.opponents().len()} ${guard} ${guard.seen_at} ${guard.sight} ${guard.cone} ${me.speed} ${me.visible().len()} ` +
            `${me.visible(guard).len()} ${me.notices(cell(4, 0))} ${me.is_watched(me)} ${me.is_watched(cell(4, 0))} ` +
            `${me.step_toward(cell(4, 0))} ${me.step_toward(cell(4, 0), [guard])} ${me.step_toward(cell(4, 0), [guard, cell(2, 2)])}`"#;
    write_file(directory.path(), "queries.rhai", source);
    let level = "version = 2\nmap = '''\n...A.\n.###.\n$..E$\n####.\nA###.\n'''\n\
        attackers = { sight = 1, cone = 10 }\n\
        [[bots]]\nteam = 'defender'\nx = 0\ny = 0\nsight = 3\nspeed = 1.5\nroute = [[1, 2]]\nstrategy = 'queries.rhai'";
    let scenario = Scenario::open(write_file(directory.path(), "level.toml", level)).unwrap();

    let failure = start_match(&scenario).play().unwrap_err();
    let expected = "[cell (0, 2), cell (4, 2)] [cell (3, 2)] 2 cell (0, 2) [cell (1, 2)] 2 \
        1 attacker 0 0 1 10 1.5 6 5 false false true right down stay";
    assert!(failure.message.ends_with(expected), "{}", failure.message);
}

#[test]
fn attackers_search_for_an_undetected_defender() {
    for attackers in ["chaser", "pack", "guard"] {
        let mut scenario = parse_scenario("A.....\n#####.\n......\n.#####\n.....D", attackers, "null");
        scenario.teams[Team::Attacker].sight = limited_sight(3, 90);
        assert_eq!(play_match(&scenario).caught, 1, "{attackers}");
    }
}

#[test]
fn defenders_keep_fleeing_after_losing_sight_of_the_attacker() {
    for defenders in ["evader", "safety-map", "repel"] {
        // The attacker is out of sight after the defender's first step round the corner.
        let mut scenario = parse_scenario("A..D#####\n###......", "null", defenders);
        scenario.teams[Team::Defender].sight = limited_sight(5, 360);
        let mut game = start_match(&scenario);
        play_ticks(&mut game, 24);
        assert!(game.bots().team(Team::Defender)[0].position.cell().x >= 5, "{defenders}");
    }
}

/// A bot's id seeds its random numbers, so a changed id would change its moves.
#[test]
fn start_of_an_undetected_opponent_does_not_affect_ids() {
    let [with_defender_above, with_defender_below] =
        ["D\n#\n.\nA\n.\n#\n.", ".\n#\n.\nA\n.\n#\nD"].map(|map| {
            let mut scenario = Scenario { ticks: 50, ..parse_scenario(map, "smart-random", "null") };
            scenario.teams[Team::Attacker].sight = limited_sight(3, 360);
            let mut game = start_match(&scenario);
            game.play().unwrap();
            game.bots().all()[0]
        });
    assert_eq!(with_defender_above, with_defender_below);
}

/// Calls every query that could reveal an opponent, and stores the results in `memory`.
const QUERYING_SCRIPT: &str = r#"
    let target = cell(me.random(me.columns), me.random(me.rows));
    let answers = `${me.danger(target)} ${me.opponent_distance(target)} ${me.nearest_opponent()} ${me.is_watched(target)} ${me.opponents_left}`;
    for bot in me.opponents() + me.sightings() { answers += `${bot.x} ${bot.y} ${bot.heading} ${bot.seen_at}`; }
    answers += me.builtin(if me.team == "attacker" { "smart-path-finder" } else { "run-away" });
    answers += me.builtin(if me.team == "attacker" { "guard" } else { "evader" });
    memory.answers = answers;
    me.pick(me.open())"#;

fn list_intents(game: &mut Match, team: Team) -> Vec<(BotId, Intent)> {
    let mut intents = Vec::new();
    for (&id, &bot_team, intent) in game.query::<(&BotId, &Team, &MoveIntent)>().iter(game) {
        if bot_team == team {
            intents.push((id, intent.0));
        }
    }
    intents.sort_by_key(|&(id, _)| id);
    intents
}

/// Copies the bots of `view` into `game`, but teleports each opponent that `team` does not detect to a
/// random undetected point of `floor_points`. Returns the number of teleported bots.
fn teleport_undetected_opponents(
    game: &mut Match,
    view: &WorldView,
    team: Team,
    floor_points: &[Point],
    rng: &mut Xoshiro256PlusPlus,
) -> usize {
    let is_detected =
        |point| view.bots().team(team).iter().any(|bot| view.viewpoint(bot).notices(view.map(), point));
    let undetected_points: Vec<_> =
        floor_points.iter().copied().filter(|&point| !is_detected(point)).collect();

    let mut teleport_count = 0;
    for (&id, mut position, mut heading) in
        game.query::<(&BotId, &mut Position, &mut Direction)>().iter_mut(game)
    {
        let original = view.bots().get(id).unwrap();
        position.0 = original.position;
        *heading = original.heading;
        if let Some(&destination) = undetected_points.choose(rng)
            && original.team != team
            && !is_detected(original.position)
        {
            position.0 = destination;
            teleport_count += 1;
        }
    }
    teleport_count
}

/// Plays `scenario` twice in lockstep, teleporting the undetected opponents of `team` in one copy before
/// every tick. Asserts that `team` decides identically in both, and returns the number of teleports.
fn assert_decisions_ignore_undetected(
    scenario: &Scenario,
    team: Team,
    rng: &mut Xoshiro256PlusPlus,
) -> usize {
    let strategy = &scenario.teams[team].strategy;
    let floor_points: Vec<_> = scenario.map.regions().largest().map(Cell::centre).collect();
    let mut control = start_match(scenario);
    let mut perturbed = start_match(scenario);
    let mut teleport_count = 0;
    while control.outcome().is_none() {
        let view = control.snapshot().view();
        teleport_count += teleport_undetected_opponents(&mut perturbed, &view, team, &floor_points, rng);
        if view.tick().is_multiple_of(15) {
            for bot in view.bots().team(team) {
                assert_eq!(
                    control.snapshot().explain(bot.id),
                    perturbed.snapshot().explain(bot.id),
                    "{strategy}"
                );
            }
        }
        control.play_tick();
        perturbed.play_tick();

        // A teleported opponent takes a different step, so a capture can occur in only one of the matches.
        let has_diverged = control.summary().caught != perturbed.summary().caught
            || control.bots().all().iter().any(|bot| perturbed.bots().get(bot.id).is_none());
        if has_diverged {
            break;
        }
        assert_eq!(list_intents(&mut control, team), list_intents(&mut perturbed, team), "{strategy}");
        assert_ne!(control.outcome(), Some(Outcome::Failed), "{:?}", control.result());
    }
    teleport_count
}

/// Samples the segment from `from` to `to`, and tests that all four offsets by `margin` points are on the floor.
fn is_segment_clear(map: &Map, from: Point, to: Point, margin: f64) -> bool {
    const SAMPLE_COUNT: i32 = 4000;
    for sample_index in 0..=SAMPLE_COUNT {
        let fraction = f64::from(sample_index) / f64::from(SAMPLE_COUNT);
        let x = f64::from(from.x) + f64::from(to.x - from.x) * fraction;
        let y = f64::from(from.y) + f64::from(to.y - from.y) * fraction;
        for (dx, dy) in [(-margin, -margin), (margin, -margin), (-margin, margin), (margin, margin)] {
            if !map.is_floor(Point::new((x + dx) as i32, (y + dy) as i32).cell()) {
                return false;
            }
        }
    }
    true
}

proptest! {
    #![proptest_config(proptest_config(24))]

    #[test]
    fn moving_an_undetected_opponent_changes_no_decision(
        seed in 0..u64::MAX,
        range_cells in 1..6_u16,
        cone_degrees in 30..=360_u16,
    ) {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let directory = tempfile::tempdir().unwrap();
        let script_path = write_file(directory.path(), "querying.rhai", QUERYING_SCRIPT);
        let map = Generator::ALL.choose(rng).unwrap().generate("15x11".parse().unwrap(), seed);
        let floor_cells: Vec<_> = map.regions().largest().collect();

        let mut teleport_count = 0;
        for team in Team::BOTH {
            for name in list_strategy_names(team).into_iter().chain([script_path.clone()]) {
                let options = match team {
                    Team::Attacker => match_options(&name, "smart-single-mem-random"),
                    Team::Defender => match_options("smart-single-mem-random", &name),
                };
                let bots = BotPlacement::Spawned(Spawn::default());
                let mut scenario = Scenario { seed, ticks: 90, bots, ..Scenario::new(map.clone()) }.with(&options);
                for settings in &mut scenario.teams {
                    settings.sight = limited_sight(range_cells, cone_degrees);
                }
                if team == Team::Defender && seed % 2 == 0 {
                    let goals = [(floor_cells[0], Goal::Exit), (*floor_cells.last().unwrap(), Goal::Loot)];
                    scenario.goals = goals.into_iter().collect();
                }
                teleport_count += assert_decisions_ignore_undetected(&scenario, team, rng);
            }
        }
        prop_assert!(teleport_count > 1000);
    }
}

proptest! {
    #![proptest_config(proptest_config(150))]

    #[test]
    fn detection_matches_floating_point_geometry(
        map in any_map(8),
        seed in 0..u64::MAX,
        range_cells in 0..9_u16,
        cone_degrees in 1..=360_u16,
    ) {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let all_points = (0..96 * 96).map(|index| Point::new(index % 96, index / 96));
        let points: Vec<_> = all_points.filter(|&point| map.fits(point)).collect();
        let from = *points.choose(rng).unwrap();
        let heading = *Direction::ALL.choose(rng).unwrap();
        let viewpoint = Viewpoint { position: from, heading, sight: limited_sight(range_cells, cone_degrees) };
        let mut distances = Field::default();
        distances.start(&map, [from]);
        distances.finish(&map);

        for &to in points.sample(rng, 200) {
            let distance = f64::from(to.x - from.x).hypot(f64::from(to.y - from.y));
            let angle = (f64::from(from.gap(heading, to)) / distance).acos().to_degrees();
            let is_heard = distances.route_length(&map, to, from) <= 24;
            // Within `margin` of a wall or of the edge of the cone, either result is accepted.
            let is_seen = |margin: f64| {
                distance <= 12.0 * f64::from(range_cells)
                    && angle <= f64::from(cone_degrees) / 2.0 + 0.2 - 8.0 * margin
                    && is_segment_clear(&map, from, to, margin)
            };
            if viewpoint.notices(&map, to) {
                prop_assert!(is_heard || is_seen(0.0), "{from:?} {heading} {to:?}");
            } else {
                prop_assert!(!is_heard && !is_seen(0.05), "{from:?} {heading} {to:?}");
            }
            prop_assert_eq!(map.is_clear_between(from, to), map.is_clear_between(to, from));
        }
    }

    #[test]
    fn detection_among_many_bots_matches_brute_force(
        seed in 0..1000_u64,
        range_cells in 0..30_u16,
        cone_degrees in 1..=360_u16,
    ) {
        let options = MatchOptions {
            spawn: Spawn::new(12, 150).ok(),
            seed: Some(seed),
            ticks: Some(9),
            ..match_options("smart-random", "smart-random")
        };
        let mut scenario = Scenario::new(Generator::Rubble.generate("60x45".parse().unwrap(), seed)).with(&options);
        scenario.teams[Team::Attacker].sight = limited_sight(range_cells, cone_degrees);
        let mut game = start_match(&scenario);
        game.play().unwrap();

        let view = game.snapshot().view();
        let is_detected = |defender: &&Bot| {
            let mut attackers = view.bots().team(Team::Attacker).iter();
            attackers.any(|attacker| view.viewpoint(attacker).notices(view.map(), defender.position))
        };
        let expected: Vec<_> = view.bots().team(Team::Defender).iter().filter(is_detected).copied().collect();
        prop_assert_eq!(view.of_team(Team::Attacker).unwrap().bots().team(Team::Defender).to_vec(), expected);
    }

    #[test]
    fn cost_field_matches_bellman_ford(map in any_map(9), seed in 0..u64::MAX) {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let floor_cells = list_floor_cells(&map);
        let penalties = Grid::from_fn(map.size(), |_| *[0, 0, 3, 255].choose(rng).unwrap());
        let goals: Vec<(Cell, u8)> = (0..3).map(|_| (*floor_cells.choose(rng).unwrap(), rng.random())).collect();

        let mut expected = Grid::from_fn(map.size(), |cell| {
            goals.iter().filter(|&&(goal_cell, _)| goal_cell == cell).map(|&(_, cost)| u32::from(cost)).min()
        });
        for _ in 0..floor_cells.len() {
            for &cell in &floor_cells {
                let step_cost = 1 + u32::from(penalties[cell]);
                let candidates = map.neighbours(cell).filter_map(|neighbour| Some(expected[neighbour]? + step_cost));
                expected[cell] = candidates.chain(expected[cell]).min();
            }
        }

        let mut costs = Costs::default();
        costs.rebuild(&map, goals, &penalties);
        prop_assert_eq!(Grid::from_fn(map.size(), |cell| costs.at(cell)), expected);
    }
}
