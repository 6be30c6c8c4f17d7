//! The calls in docs/library.md.

use std::{process::ExitCode, time::Duration};

use bevy::{
    prelude::*,
    time::{TimePlugin, TimeUpdateStrategy},
};
use chaselab::{
    export::Replay,
    prelude::*,
    sim::{AfterTick, Badge, BeforeTick, Danger, GoalsLeft, MatchOutcome, Perception, TickBudget, TickTimer},
    solver::Solving,
};

use super::assert_source_covers_docs;
use crate::common::{REGISTRY, match_options, parse_scenario, start_match};

#[test]
fn every_identifier_in_library_docs_is_used_in_this_file() {
    let command_words =
        ["cargo", "doc", "run", "example", "examples", "rs", "features", "open", "tournament"];
    let example_names = ["own_strategy", "headless", "own_app", "wanderers", "chase", "endless_chase"];
    let placeholders = ["T", "C", "part", "strategy"];
    let strategy_name_words = ["away", "smart", "finder"];
    assert_source_covers_docs(
        include_str!("rust_api.rs"),
        include_str!("../../../docs/library.md"),
        &[&command_words[..], &example_names, &placeholders, &strategy_name_words].concat(),
    );
}

#[derive(Clone)]
struct MoveRight;

impl Strategy for MoveRight {
    type Memory = u32;

    fn decide(&self, me: &mut Mind<u32>, _: &WorldView) -> Intent {
        *me.memory += 1;
        Some(Direction::Right)
    }
}

/// Implements every method of the trait, and calls every documented query.
#[derive(Clone, Default)]
struct FullStrategy {
    range: u32,
    distances: Scratch<Field>,
    costs: Scratch<Costs>,
}

#[derive(Clone, Debug, Default)]
struct FullMemory {
    delegate_memory: u32,
    badge: Badge,
}

impl Strategy for FullStrategy {
    type Memory = FullMemory;

    fn tune(&mut self, parameters: &mut Parameters) {
        self.range = parameters.get("range", 8, 1..=20, "help");
    }

    fn plan(&mut self, bots: &[Bot], world: &WorldView) {
        let map = world.map();
        let exits = world.goals().exits().iter().map(|&exit| (exit, 0));
        let Self { distances, costs, .. } = self;
        world.side_by_side(
            || distances.measure(map, bots.iter().map(|bot| bot.position)),
            || costs.rebuild(map, exits, &Grid::new(map.size())),
        );
    }

    fn decide(&self, me: &mut Mind<FullMemory>, world: &WorldView) -> Intent {
        let bot = me.bot;
        let map = world.map();
        if self.range != 8 {
            return me.fail("`range` does not have its default");
        }

        let exit = world.goals().exits()[0];
        let path = Field::default().walk_avoiding(map, bot.position, exit, |_| false);
        let viewpoint = world.viewpoint(&bot);
        let opponents = world.sightings(bot.team).map(|sighting| sighting.bot);
        let imagined_world = world.imagine(bot.team, opponents, None);
        let answers = format!(
            "{} {} {} {} {} {:?} {}",
            world.patrol_of(&bot).len(),
            world.team_size(bot.team.opponent()),
            imagined_world.bots().all().len(),
            viewpoint.notices(map, exit.centre()),
            viewpoint.cells(map).count(),
            self.costs.at(bot.position.cell()),
            path.is_some() && me.rng.random_range(0..1) == 0,
        );
        me.notes.reason(|| answers);
        me.ask(&MoveRight, |memory| &mut memory.delegate_memory, world)
    }

    fn map_changed<'a>(&mut self, memories: impl Iterator<Item = &'a mut FullMemory>) {
        for memory in memories {
            memory.delegate_memory = 0;
        }
    }

    fn alertness(_memory: &FullMemory) -> Option<Alertness> {
        Some(Alertness::Calm)
    }

    fn badge(memory: &FullMemory) -> Option<&Badge> {
        Some(&memory.badge)
    }

    fn effort(&self, _world: &WorldView) -> usize {
        10
    }

    fn takes_turns(&self) -> bool {
        false
    }
}

#[test]
fn strategy_trait_and_world_queries_work_as_documented() {
    let registry = Registry::builtin().with("full", Teams::Both, "Calls everything", FullStrategy::default());
    let mut game = Match::new(parse_scenario("A...E..D", "full", "null").setup(&registry).unwrap());
    let explanation = game.snapshot().explain(BotId(0)).unwrap();
    assert_eq!(explanation.intent, Some(Direction::Right));
    assert!(explanation.reason.starts_with("0 1 2 true "), "{}", explanation.reason);
    assert!(explanation.reason.ends_with(" Some(4) true"), "{}", explanation.reason);
    assert_eq!(game.play().unwrap().caught, 1);

    let _entry_point: fn(Registry) -> ExitCode = chaselab::main;
}

#[test]
fn tournament_solver_and_export_calls_work_as_documented() {
    let scenario: Scenario = parse_scenario("A...D", "chaser", "null");
    let (problem, start) = scenario.problem().unwrap();
    assert_eq!(problem.solve(&Solving::default()).unwrap().verdict(&start).caught_within, Some(19));

    let axes = ["attacker-speed=2,3".parse().unwrap()];
    let named_scenarios = vec![("corridor".to_owned(), scenario.clone())];
    let options = match_options("chaser", "null");
    let tournament = Tournament::sweeping(&axes, named_scenarios, &options, 1, &REGISTRY).unwrap();
    let results = tournament.with_heat_maps().with_perfect_play().unwrap().play();
    assert_eq!(results.rows.len(), 2);

    let replay = Replay::starting_from(&start_match(&scenario), "A title").unwrap();
    assert!(replay.to_html().contains("A title"));

    let spawn: chaselab::scenario::Spawn = "2v1".parse().unwrap();
    assert_eq!(spawn.counts(), [2, 1]);
}

#[derive(Component, Clone)]
struct PlayerBot;

#[derive(Resource, Default)]
struct EventLog(Vec<&'static str>);

fn spawn_player_bot(registry: Res<Registry>, mut commands: Commands) -> Result {
    let kind: AiKind = registry.find("null", Team::Defender)?;
    let optional_components = (Sight::default(), Patrol::new(vec![Cell::new(0, 0)]).unwrap());
    let mut player_bot =
        commands.spawn((PlayerBot, Team::Defender, Position(Cell::new(6, 0).centre()), kind));
    player_bot.insert((Direction::Left, Speed::default(), optional_components));
    Ok(())
}

fn steer_player_bot(mut intent: Single<&mut MoveIntent, With<PlayerBot>>) {
    intent.0 = Some(Direction::Right);
}

fn read_outcome(outcome: MatchOutcome) {
    assert_ne!(outcome.get(), Some(Outcome::Failed));
}

fn read_resources(goals: Res<GoalsLeft>, perception: Res<Perception>, mut danger: Danger) {
    assert_eq!(goals.exits().len(), 1);
    assert!(perception.sightings(Team::Attacker).is_none());
    assert_eq!(danger.scores().size().width(), 9);
}

#[test]
fn host_app_calls_work_as_documented() {
    let scenario = parse_scenario("A.D.....E", "chaser", "null");
    let setup = scenario.setup(&REGISTRY).unwrap();
    let mut app = App::new();
    app.add_plugins((TimePlugin, SimPlugin(setup.clone()).in_schedule(FixedUpdate)))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
        .init_resource::<EventLog>()
        .add_systems(Startup, spawn_player_bot)
        .add_systems(Tick, steer_player_bot.in_set(TickSet::Steer))
        .add_systems(FixedUpdate, read_resources.after(SimSystems))
        .insert_resource(TickBudget::new(Duration::from_secs(60)))
        .add_systems(BeforeTick, read_outcome)
        .add_systems(AfterTick, read_outcome)
        .add_observer(|_: On<Add<PlayerBot>>, mut log: ResMut<EventLog>| log.0.push("added"))
        .add_observer(|_: On<Caught>, mut log: ResMut<EventLog>| log.0.push("caught"))
        .add_observer(|_: On<Escaped>, mut log: ResMut<EventLog>| log.0.push("escaped"));
    app.update();
    app.world_mut().save_in_snapshots::<PlayerBot>();
    let snapshot = app.world().snapshot();
    for _ in 0..10 {
        app.update();
    }
    assert_eq!(app.world().resource::<EventLog>().0, ["added", "caught", "escaped"]);

    let world = app.world_mut();
    world.restore(&snapshot);
    world.set_map(Map::clone(&scenario.map));
    world.revise_match(setup);
    world.resource_mut::<TickTimer>().pause();
    app.update();
    assert_eq!(app.world().summary().ticks, 0);
    assert_ne!(app.world().outcome().map(|outcome| outcome.to_string()).as_deref(), Some("failed"));
}
