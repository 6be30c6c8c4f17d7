//! `SimPlugin` in a host app.

use std::time::Duration;

use bevy::{
    prelude::*,
    time::{TimePlugin, TimeUpdateStrategy},
};
use chaselab::{
    prelude::*,
    sim::{MatchOutcome, MatchStatus},
};

use super::get_bot_mut;
use crate::common::{REGISTRY, match_options, parse_scenario, play_match};

/// An app with a fixed timestep of `hertz`, in which each update advances time by 101 ms.
fn build_app(plugin: impl Plugin, hertz: f64) -> App {
    let mut app = App::new();
    app.add_plugins(TimePlugin).insert_resource(Time::<Fixed>::from_hz(hertz)).add_plugins(plugin);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(101)));
    app.update();
    app
}

fn create_idle_plugin() -> SimPlugin {
    SimPlugin(parse_scenario("A.#D", "null", "null").setup(&REGISTRY).unwrap())
}

#[track_caller]
fn assert_plays_30_ticks_per_second(plugin: impl Plugin, hertz: f64) {
    let mut app = build_app(plugin, hertz);
    for _ in 0..20 {
        app.update();
    }
    assert_eq!(app.world().resource::<Time<Fixed>>().timestep(), Time::<Fixed>::from_hz(hertz).timestep());
    assert_eq!(app.world().summary().ticks, 60, "at {hertz} Hz");
}

#[test]
fn tick_rate_is_independent_of_the_host_timestep() {
    for hertz in [30.0, 64.0, 10.0] {
        assert_plays_30_ticks_per_second(create_idle_plugin(), hertz);
    }
    assert_plays_30_ticks_per_second(create_idle_plugin().in_schedule(Update), 1.0);
}

#[test]
fn plugin_plays_the_headless_match_and_triggers_each_capture() {
    #[derive(Resource, Default)]
    struct CaptureCount(usize);

    fn count_capture(caught: On<Caught>, ids: Query<&BotId>, mut capture_count: ResMut<CaptureCount>) {
        assert_eq!(ids.get(caught.entity).ok(), Some(&caught.bot));
        capture_count.0 += 1;
    }

    fn assert_one_tick_per_step(status: Res<MatchStatus>, outcome: MatchOutcome, mut step_count: Local<u64>) {
        *step_count += 1;
        assert!(status.tick == *step_count || outcome.get().is_some());
    }

    let scenario = Scenario::open("rooms").unwrap().with(&match_options("pack", "repel"));
    let mut app = build_app(SimPlugin(scenario.setup(&REGISTRY).unwrap()), 30.0);
    app.init_resource::<CaptureCount>()
        .add_observer(count_capture)
        .add_systems(FixedUpdate, assert_one_tick_per_step.after(SimSystems));
    while app.world().outcome().is_none() {
        app.update();
    }
    assert_eq!(app.world().summary(), play_match(&scenario));
    assert_eq!(app.world().resource::<CaptureCount>().0, 3);
}

#[test]
fn plugin_registers_the_components_for_reflection() {
    let mut app = build_app(create_idle_plugin(), 30.0);
    let type_registry = app.world().resource::<AppTypeRegistry>().clone();
    let type_registry = type_registry.read();
    let bot = get_bot_mut(app.world_mut(), 0);
    for name in ["BotId", "Team", "Position", "Direction", "Speed", "AiKind", "MoveIntent", "LastStep"] {
        let registration = type_registry.get_with_short_type_path(name).unwrap();
        assert!(
            registration.data::<ReflectComponent>().unwrap().reflect(bot.as_readonly()).is_some(),
            "{name}"
        );
    }
}
