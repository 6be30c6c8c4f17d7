//! The harness of the workbench's tests.

use std::{path::PathBuf, time::Duration};

use bevy::{
    prelude::{App, Messages, Resource, State, World},
    time::{TimePlugin, TimeUpdateStrategy},
};

use super::common::parse_scenario;
use crate::{
    prelude::*,
    scenario::{LoadedScenario, Origin, Placement},
    sim::{MatchStatus, Roster},
    workbench::{Action, Document, Edit, EditorBuffer, Notification, Playback, Prompt, add_to_app},
};

/// The window's app without a renderer. Real time advances only by the durations that the test passes.
pub struct TestApp {
    pub bevy_app: App,
}

impl TestApp {
    /// Opens `scenario` paused, with automatic restarts disabled.
    pub fn new(scenario: Scenario) -> Self {
        let loaded = LoadedScenario { scenario, origin: Origin::Named("test".into()), import: None };
        let mut app = Self::with_options(loaded, &MatchOptions::default(), Registry::builtin());
        app.send_action(Action::SetAutoNextRound(false)).send_action(Action::SetPaused(true));
        app
    }

    /// Opens the text grid `map`, with the named strategies.
    pub fn from_map(map: &str, attackers: &str, defenders: &str) -> Self {
        Self::new(parse_scenario(map, attackers, defenders))
    }

    /// Opens `loaded` with the default playback settings, and runs no frame.
    pub fn with_options(loaded: LoadedScenario, options: &MatchOptions, registry: Registry) -> Self {
        let mut bevy_app = App::new();
        bevy_app.add_plugins(TimePlugin);
        add_to_app(&mut bevy_app, loaded, options, registry).unwrap();
        Self { bevy_app }
    }

    pub fn run_frame(&mut self, frame_millis: u64) -> &mut Self {
        let strategy = TimeUpdateStrategy::ManualDuration(Duration::from_millis(frame_millis));
        self.bevy_app.insert_resource(strategy).update();
        self
    }

    pub fn run_frames(&mut self, frame_count: usize, frame_millis: u64) -> &mut Self {
        for _ in 0..frame_count {
            self.run_frame(frame_millis);
        }
        self
    }

    /// Runs frames of `frame_millis` until `condition` is true.
    pub fn run_until(&mut self, frame_millis: u64, condition: impl Fn(&Self) -> bool) -> &mut Self {
        while !condition(self) {
            self.run_frame(frame_millis);
        }
        self
    }

    /// Applies `action`, and plays any steps that it requests, in frames of zero duration.
    pub fn send_action(&mut self, action: Action) -> &mut Self {
        self.bevy_app.world_mut().write_message(action);
        self.run_frame(0).run_until(0, |app| app.resource::<Playback>().pending_step_count == 0)
    }

    pub fn step_ticks(&mut self, tick_count: u64) -> &mut Self {
        self.send_action(Action::Step(tick_count))
    }

    pub fn apply_edit(&mut self, edit: Edit) -> &mut Self {
        self.send_action(Action::Edit(edit))
    }

    pub fn paint_wall(&mut self, x: i32, y: i32) -> &mut Self {
        self.apply_edit(Edit::PaintWalls(vec![Cell::new(x, y)]))
    }

    pub fn press_key(&mut self, direction: Direction) -> &mut Self {
        self.send_action(Action::Steer(Some(direction)))
    }

    pub fn open_file(&mut self, path: impl Into<PathBuf>) -> &mut Self {
        self.send_action(Action::Open(path.into(), Box::default()))
    }

    /// Overrides the team's strategy, and optionally the team's speed, for the bot `id`.
    pub fn override_bot(&mut self, id: BotId, strategy: &str, speed: Option<Speed>) -> &mut Self {
        let index = self.document().find_placement_index(self.world().starting_bots(), id).unwrap();
        let placement = Placement {
            strategy: Some(strategy.into()),
            speed,
            ..self.document().placements()[index].clone()
        };
        self.apply_edit(Edit::SetPlacement(id, placement))
    }

    /// Replaces the text in the script editor.
    pub fn type_text(&mut self, text: &str) -> &mut Self {
        self.bevy_app.world_mut().resource_mut::<EditorBuffer>().text = text.to_owned();
        self
    }

    /// Drains the notifications, and returns the text of the last one if it is an error.
    pub fn take_error(&mut self) -> Option<String> {
        let last = self.bevy_app.world_mut().resource_mut::<Messages<Notification>>().drain().last()?;
        last.is_error.then_some(last.text)
    }

    /// Drains the notifications, and returns their texts.
    pub fn take_messages(&mut self) -> Vec<String> {
        let mut notifications = self.bevy_app.world_mut().resource_mut::<Messages<Notification>>();
        notifications.drain().map(|notification| notification.text).collect()
    }

    pub fn world(&self) -> &World {
        self.bevy_app.world()
    }

    pub fn resource<R: Resource>(&self) -> &R {
        self.world().resource()
    }

    pub fn document(&self) -> &Document {
        self.resource()
    }

    pub fn scenario(&self) -> &Scenario {
        self.document().scenario()
    }

    pub fn prompt(&self) -> Prompt {
        *self.resource::<State<Prompt>>().get()
    }

    pub fn roster(&self) -> Roster {
        self.world().roster()
    }

    pub fn first_bot(&self) -> Bot {
        self.roster().all()[0]
    }

    /// The x coordinate of each living bot, in points.
    pub fn bot_x_positions(&self) -> Vec<i32> {
        self.roster().all().iter().map(|bot| bot.position.x).collect()
    }

    pub fn tick(&self) -> u64 {
        self.resource::<MatchStatus>().tick
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.world().outcome()
    }

    pub fn state_hash(&self) -> u64 {
        self.world().summary().state_hash
    }
}
