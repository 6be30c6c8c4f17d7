//! The trait that every strategy implements.

use std::fmt::Debug;

use rand::rngs::Xoshiro128PlusPlus;

use crate::sim::{Alertness, Badge, Bot, Intent, Notes, Parameters, WorldView};

/// A policy that chooses the moves of bots.
///
/// The registered value is cloned for each team that uses it in a match, and again for each snapshot.
/// Keep large buffers in a [`Scratch`](crate::sim::Scratch), which is not copied.
///
/// To keep matches deterministic, draw random numbers only from [`Mind::rng`], and do not read the
/// system clock or iterate over a `HashMap`.
///
/// This attacker runs one breadth-first search (BFS) per tick, and each of its bots descends the result:
///
/// ```
/// use chaselab::prelude::*;
///
/// #[derive(Clone, Default)]
/// struct Seeker {
///     distances: Scratch<Field>,
/// }
///
/// impl Strategy for Seeker {
///     type Memory = ();
///
///     fn plan(&mut self, _bots: &[Bot], world: &WorldView) {
///         let defenders = world.bots().team(Team::Defender);
///         self.distances.measure(world.map(), defenders.iter().map(|defender| defender.position));
///     }
///
///     fn decide(&self, me: &mut Mind<()>, world: &WorldView) -> Intent {
///         self.distances.downhill(world.map(), me.bot.position).choose(me.rng)
///     }
/// }
///
/// let registry = Registry::builtin().with("seeker", Teams::Attackers, "Descends a BFS field", Seeker::default());
/// let options = MatchOptions { attackers: Some("seeker".into()), ..Default::default() };
/// let scenario = Scenario::parse("A.......D")?.with(&options);
/// assert_eq!(Match::new(scenario.setup(&registry)?).play()?.caught, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Strategy: Clone + Send + Sync + 'static {
    /// The state that each bot keeps between ticks, or `()` for none. The inspector prints it with `Debug`.
    type Memory: Clone + Debug + Default + Send + Sync;

    /// Declares the strategy's parameters, and reads their values. It is called when the strategy is
    /// registered, and again whenever a value changes, even during a match.
    ///
    /// ```
    /// # use chaselab::prelude::*;
    /// # #[derive(Clone)] struct Ambush { range: u32 }
    /// # impl Strategy for Ambush {
    /// # type Memory = ();
    /// # fn decide(&self, _: &mut Mind<()>, _: &WorldView) -> Intent { None }
    /// fn tune(&mut self, parameters: &mut Parameters) {
    ///     self.range = parameters.get("range", 8, 1..=20, "Distance in cells at which it attacks");
    /// }
    /// # }
    /// ```
    fn tune(&mut self, _parameters: &mut Parameters) {}

    /// Computes, once per tick, the data that all of `bots` share, such as a distance field. `bots` are
    /// the bots of one team that use this strategy, sorted by id. The slice is never empty.
    fn plan(&mut self, _bots: &[Bot], _world: &WorldView) {}

    /// Chooses one bot's move. Calls for different bots may run in parallel.
    fn decide(&self, me: &mut Mind<Self::Memory>, world: &WorldView) -> Intent;

    /// The estimated cost of one `decide` call, where a `smart-random` decision is 1. `decide` runs in
    /// parallel when `bot_count * cost >= 16_384`.
    fn effort(&self, _world: &WorldView) -> usize {
        1
    }

    /// Whether `decide` must run sequentially in order of id, because the bots share mutable state.
    fn takes_turns(&self) -> bool {
        false
    }

    /// Called before `plan` when the walls or the size of the map have changed, to invalidate data that
    /// was derived from the previous map. The default resets all `memories`.
    fn map_changed<'a>(&mut self, memories: impl Iterator<Item = &'a mut Self::Memory>) {
        for memory in memories {
            *memory = Self::Memory::default();
        }
    }

    /// The alert state that the window shows for a bot with this `memory`.
    fn alertness(_memory: &Self::Memory) -> Option<Alertness> {
        None
    }

    /// The colour and label that the window and replays show for a bot with this `memory`.
    fn badge(_memory: &Self::Memory) -> Option<&Badge> {
        None
    }

    /// The heap size in bytes of a clone of the strategy and of `memories`. It counts toward the
    /// memory limit of the window's timeline.
    fn heap_bytes<'a>(&self, _memories: impl Iterator<Item = &'a Self::Memory>) -> usize {
        0
    }
}

/// The context of one bot's decision.
pub struct Mind<'a, M> {
    /// The bot's components.
    pub bot: Bot,
    /// The bot's index in the `bots` that were passed to [`Strategy::plan`].
    pub index: usize,
    /// The bot's state, which persists between ticks.
    pub memory: &'a mut M,
    /// The bot's seeded random number generator.
    pub rng: &'a mut BotRng,
    /// Records debug output for the inspector.
    pub notes: Notes<'a>,
    pub(super) failure: Option<String>,
}

impl<M> Mind<'_, M> {
    /// Delegates this bot's decision to `strategy`, whose memory `select_memory` picks from this bot's memory.
    #[inline]
    pub fn ask<S: Strategy>(
        &mut self,
        strategy: &S,
        select_memory: impl FnOnce(&mut M) -> &mut S::Memory,
        world: &WorldView,
    ) -> Intent {
        let mut delegate = Mind {
            bot: self.bot,
            index: self.index,
            memory: select_memory(self.memory),
            rng: self.rng,
            notes: Notes { explanation: self.notes.explanation.as_deref_mut(), ..self.notes },
            failure: None,
        };
        let intent = strategy.decide(&mut delegate, world);
        match delegate.failure {
            Some(message) => self.fail(message),
            None => intent,
        }
    }

    /// Ends the match with the outcome `failed` and this error `message`. Always returns `None`.
    pub fn fail(&mut self, message: impl Into<String>) -> Intent {
        self.failure = Some(message.into());
        None
    }
}

/// A bot's random number generator, seeded from the match's seed and the bot's id.
/// Use it through [`rand::RngExt`].
pub type BotRng = Xoshiro128PlusPlus;
