//! The inputs and outputs of one bot's decision.

use std::sync::{Arc, Mutex};

use rand::RngExt;

use super::builtin_strategies::BuiltinStrategies;
use crate::{
    platform::lock_mutex,
    sim::{Badge, Bot, BotRng, Explanation, Intent, Mind, Sighting, WorldView},
};

/// An owned copy of a bot's [`Mind`] and [`WorldView`], since a script's values cannot borrow.
pub(in crate::scripting) struct DecisionContext {
    pub(in crate::scripting) bot: Bot,
    /// The index of `bot` among the team's bots that use this script.
    pub(in crate::scripting) bot_index: usize,
    pub(in crate::scripting) world: WorldView,
    pub(in crate::scripting) badge: Badge,
    rng: BotRng,
    builtins: Arc<Mutex<BuiltinStrategies>>,
    /// `None` unless the bot is being inspected.
    pub(super) explanation: Option<Box<Explanation>>,
    /// Whether `explanation` should include per-cell fields.
    pub(super) includes_fields: bool,
}

impl DecisionContext {
    pub(in crate::scripting) fn new<M>(
        mind: &Mind<M>,
        world: &WorldView,
        builtins: Arc<Mutex<BuiltinStrategies>>,
        badge: Badge,
    ) -> Self {
        Self {
            bot: mind.bot,
            bot_index: mind.index,
            world: world.clone(),
            badge,
            rng: mind.rng.clone(),
            builtins,
            explanation: mind.notes.are_wanted().then(create_default_explanation),
            includes_fields: mind.notes.includes_fields,
        }
    }

    /// Copies the state of the random number generator and the explanation back to `mind`.
    pub(in crate::scripting) fn write_back<M>(&mut self, mind: &mut Mind<M>) {
        *mind.rng = self.rng.clone();
        if let Some(recorded) = self.explanation.take() {
            mind.notes.record(|explanation| {
                let memory = std::mem::take(&mut explanation.memory);
                *explanation = Explanation { memory, ..*recorded };
            });
        }
    }

    /// Takes the bot's badge. Returns `None` if it has neither a colour nor a label.
    pub(in crate::scripting) fn take_badge(&mut self) -> Option<Box<Badge>> {
        if self.badge == Badge::default() {
            return None;
        }
        Some(Box::new(std::mem::take(&mut self.badge)))
    }

    /// Calls `update` only if the bot is being inspected.
    pub(in crate::scripting) fn update_explanation(&mut self, update: impl FnOnce(&mut Explanation)) {
        if let Some(explanation) = &mut self.explanation {
            update(explanation);
        }
    }

    /// The deciding bot, in the form in which queries return other bots.
    pub(in crate::scripting) fn to_sighting(&self) -> Sighting {
        self.world.sighting_of(&self.bot)
    }

    /// Draws an integer from `0..upper_bound`, which must not be empty.
    pub(in crate::scripting) fn sample_integer(&mut self, upper_bound: i64) -> i64 {
        self.rng.random_range(0..upper_bound)
    }

    /// Chooses one of `items` uniformly. It draws a random number only if there are two or more.
    pub(in crate::scripting) fn choose_item<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        if items.len() <= 1 {
            return items.first();
        }
        let index = self.rng.random_range(0..items.len() as u32);
        Some(&items[index as usize])
    }

    /// Returns the move that the built-in strategy `name` chooses for this bot.
    pub(in crate::scripting) fn query_builtin(&self, name: &str) -> Result<Intent, String> {
        lock_mutex(&self.builtins).query_intent(name, self.bot_index, &self.world)
    }
}

fn create_default_explanation() -> Box<Explanation> {
    Box::new(Explanation {
        reason: "The script gave no reason. It can, with me.note(\"…\").".to_owned(),
        score_label: "the script's score".to_owned(),
        ..Default::default()
    })
}
