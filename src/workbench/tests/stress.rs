//! A long sequence of random actions. `CHASELAB_STRESS_COMMANDS` sets the number of actions.

use std::path::Path;

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{random_edits::generate_edit, reference_model::ReferenceModel, test_app::TestApp};
use crate::{
    prelude::*,
    sim::Terrain,
    workbench::{Action, Edit, PlaybackSpeed},
};

const DEFAULT_COMMAND_COUNT: u64 = 4000;

/// The app under test, and a naive undo history of complete scenarios to compare it with.
struct StressTest {
    app: TestApp,
    expected: Scenario,
    undo_stack: Vec<Scenario>,
    redo_stack: Vec<Scenario>,
    saved: Option<Scenario>,
}

/// The seed changes with each restart, and is not part of the undo history.
fn clone_without_seed(app: &TestApp) -> Scenario {
    Scenario { seed: 0, ..app.scenario().clone() }
}

impl StressTest {
    fn new(app: TestApp) -> Self {
        let expected = clone_without_seed(&app);
        Self { app, expected, undo_stack: Vec::new(), redo_stack: Vec::new(), saved: None }
    }

    fn run_random_command(&mut self, rng: &mut Xoshiro256PlusPlus, save_path: &Path, context: &str) {
        match rng.random_range(0..40) {
            0..=14 => self.check_edit(generate_edit(rng), context),
            15..=18 => self.undo_edit(),
            19..=20 => self.redo_edit(),
            21..=27 => {
                self.app.step_ticks(rng.random_range(1..150));
            }
            28..=31 => {
                self.app.send_action(Action::Seek(rng.random_range(0..=self.app.tick() + 50)));
            }
            32 => {
                self.app.send_action(Action::Restart(rng.random()));
            }
            33 => {
                self.app.send_action(Action::Steer(Direction::ALL.get(rng.random_range(0..5)).copied()));
            }
            34..=37 => {
                let speed = PlaybackSpeed::ALL[rng.random_range(0..5)];
                self.app
                    .send_action(Action::SetSpeed(speed))
                    .send_action(Action::SetPaused(false))
                    .run_frame(40);
            }
            38 => {
                self.app.send_action(Action::SaveAs(save_path.to_owned()));
                self.saved = Some(clone_without_seed(&self.app));
            }
            _ => {
                if let Some(saved) = &self.saved
                    && !rng.random_ratio(3, 4)
                {
                    self.app.open_file(save_path).send_action(Action::Discard);
                    self.expected = saved.clone();
                    self.undo_stack.clear();
                    self.redo_stack.clear();
                }
            }
        }
    }

    /// Applies `edit` to the app and to the reference model, and compares the results.
    fn check_edit(&mut self, edit: Edit, context: &str) {
        let context = format!("{context}: {edit:?}");
        let mut model = ReferenceModel::from_app(&self.app);
        let is_valid = model.try_apply_edit(&edit, &self.app);
        self.app.take_error();
        self.app.apply_edit(edit).send_action(Action::Discard);
        assert_eq!(self.app.take_error().is_none(), is_valid, "{context}");
        model.assert_matches_app(&self.app, &context);

        let edited = clone_without_seed(&self.app);
        if edited != self.expected {
            assert_eq!(
                **self.app.resource::<Terrain>(),
                edited.map,
                "the match has a stale map after {context}"
            );
            self.undo_stack.push(std::mem::replace(&mut self.expected, edited));
            self.redo_stack.clear();
        }
    }

    fn undo_edit(&mut self) {
        self.app.send_action(Action::Undo);
        if let Some(restored) = self.undo_stack.pop() {
            self.redo_stack.push(std::mem::replace(&mut self.expected, restored));
        }
    }

    fn redo_edit(&mut self) {
        self.app.send_action(Action::Redo);
        if let Some(restored) = self.redo_stack.pop() {
            self.undo_stack.push(std::mem::replace(&mut self.expected, restored));
        }
    }

    fn assert_invariants(&self, context: &str) {
        assert_eq!(clone_without_seed(&self.app), self.expected, "{context}");
        assert_ne!(self.app.outcome(), Some(Outcome::Failed), "{context}");
        let terrain = self.app.resource::<Terrain>();
        assert!(
            self.app.roster().all().iter().all(|bot| terrain.fits(bot.position)),
            "a bot is in a wall after {context}"
        );
        assert!(
            self.app.document().placements().iter().all(|bot| self.expected.map.is_floor(bot.cell)),
            "a start cell is a wall after {context}"
        );
    }
}

#[test]
fn random_commands_preserve_invariants_and_undo_history() {
    let command_count = std::env::var("CHASELAB_STRESS_COMMANDS")
        .map_or(DEFAULT_COMMAND_COUNT, |count| count.parse().unwrap());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(command_count);
    let directory = tempfile::tempdir().unwrap();
    let save_path = directory.path().join("stress.toml");
    let mut test = StressTest::new(TestApp::new(Scenario::open("maze").unwrap()));
    for index in 0..command_count {
        let context = format!("command {index}");
        test.run_random_command(&mut rng, &save_path, &context);
        test.assert_invariants(&context);
    }
}
