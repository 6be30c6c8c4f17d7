//! Runs one strategy for a group of bots, and stores each bot's memory and random number generator.

use std::{
    hash::Hasher,
    ops::Range,
    sync::{Arc, Weak},
};

use rand::SeedableRng;
use rayon::prelude::*;
use tracing::debug_span;

use crate::{
    map::Map,
    platform,
    sim::{
        Alertness, Badge, Bot, BotId, BotRng, Explanation, Intent, Mind, Notes, Parameter, ParameterValues,
        Parameters, Scratch, Strategy, WorldView,
        bot_iteration::{BATCH_SIZE, MIN_PARALLEL_COST, should_parallelize},
    },
};

/// A type-erased [`Strategy`], so that one match can hold strategies of different types. There is one
/// dynamic call per tick, not per bot: the loop over bots is monomorphized for each strategy.
///
/// In every method, `bots` belong to one team and are sorted by id. A bot that was also in the
/// previous call keeps its memory.
pub(crate) trait DynStrategy: Send + Sync {
    /// Passes `values` to [`Strategy::tune`], and returns the parameters that the strategy declares.
    fn tune(&mut self, values: &ParameterValues) -> Vec<Parameter>;

    /// Plans, and decides for each of `bots`. If several fail, returns the error of the lowest id.
    fn decide(&mut self, bots: &[Bot], world: &WorldView) -> Result<(), String>;

    /// [`Strategy::effort`], clamped to `1..=MIN_PARALLEL_COST`.
    fn cost_per_bot(&self, world: &WorldView) -> usize;

    /// The results of the last `decide`, in the order of its `bots`.
    fn intents(&self) -> &[Intent];

    /// Plans, and returns the explanations of the decisions of `bots[explained_range]`.
    fn explain(
        &mut self,
        bots: &[Bot],
        explained_range: Range<usize>,
        world: &WorldView,
        include_fields: bool,
    ) -> Vec<Explanation>;

    fn alertness(&self, id: BotId) -> Option<Alertness>;

    /// The badge of each bot that has a badge, sorted by id.
    fn badges(&self) -> Vec<(BotId, &Badge)>;

    /// The approximate size of a clone, including its heap allocations.
    fn estimate_bytes(&self) -> usize;

    fn clone_box(&self) -> Box<dyn DynStrategy>;
}

impl Clone for Box<dyn DynStrategy> {
    fn clone(&self) -> Self {
        self.clone_box()
    }
}

#[derive(Clone)]
pub(super) struct StrategyRunner<S: Strategy> {
    strategy: S,
    /// The map of the last `plan`, to detect a change of map.
    last_map: Option<Weak<Map>>,
    /// One for each bot, sorted by id.
    states: Vec<BotState<S::Memory>>,
    intents: Scratch<Vec<Intent>>,
}

#[derive(Clone)]
struct BotState<M> {
    id: BotId,
    rng: BotRng,
    memory: M,
}

impl<M: Default> BotState<M> {
    fn new(id: BotId, match_seed: u64) -> Self {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(&match_seed.to_le_bytes());
        hasher.write(&id.0.to_le_bytes());
        Self { id, rng: BotRng::seed_from_u64(hasher.finish()), memory: M::default() }
    }

    #[inline]
    fn as_mind<'a>(&'a mut self, bot: Bot, index: usize, notes: Notes<'a>) -> Mind<'a, M> {
        Mind { bot, index, memory: &mut self.memory, rng: &mut self.rng, notes, failure: None }
    }
}

impl<S: Strategy> StrategyRunner<S> {
    pub(super) fn new(strategy: S) -> Self {
        Self { strategy, last_map: None, states: Vec::new(), intents: Scratch::default() }
    }

    fn plan(&mut self, bots: &[Bot], world: &WorldView) {
        let _span = debug_span!("plan").entered();
        self.remove_despawned_bot_states(bots);
        self.add_new_states(bots, world.seed);
        self.detect_map_change(world.shared_map());
        self.strategy.plan(bots, world);
    }

    /// Drops the state of each bot that is not in `bots`.
    fn remove_despawned_bot_states(&mut self, bots: &[Bot]) {
        let ids = bots.iter().map(|bot| bot.id);
        if self.states.iter().map(|state| state.id).eq(ids.clone()) {
            return;
        }
        // Both lists are sorted by id, so one merge pass is enough.
        let mut ids = ids.peekable();
        self.states.retain(|state| {
            while ids.next_if(|&id| id < state.id).is_some() {}
            ids.next_if_eq(&state.id).is_some()
        });
    }

    /// Creates a state for each of `bots` that has none. Every existing state must belong to one of `bots`.
    fn add_new_states(&mut self, bots: &[Bot], match_seed: u64) {
        if self.states.len() == bots.len() {
            return;
        }
        let mut existing_states = std::mem::take(&mut self.states).into_iter().peekable();
        self.states.reserve(bots.len());
        for bot in bots {
            let existing_state = existing_states.next_if(|state| state.id == bot.id);
            self.states.push(existing_state.unwrap_or_else(|| BotState::new(bot.id, match_seed)));
        }
    }

    /// Calls [`Strategy::map_changed`] if `map` is not the map of the last `plan`.
    fn detect_map_change(&mut self, map: &Arc<Map>) {
        if let Some(last_map) = &self.last_map {
            if last_map.as_ptr() == Arc::as_ptr(map) {
                return;
            }
            self.strategy.map_changed(self.states.iter_mut().map(|state| &mut state.memory));
        }
        self.last_map = Some(Arc::downgrade(map));
    }
}

impl<S: Strategy> DynStrategy for StrategyRunner<S> {
    fn tune(&mut self, values: &ParameterValues) -> Vec<Parameter> {
        let mut parameters = Parameters::new(values);
        self.strategy.tune(&mut parameters);
        parameters.declared
    }

    fn decide(&mut self, bots: &[Bot], world: &WorldView) -> Result<(), String> {
        self.plan(bots, world);
        let cost_per_bot = self.cost_per_bot(world);
        let Self { strategy, states, intents, .. } = self;
        intents.resize(bots.len(), None);

        // Decides for the bots from `start_index` on, and returns the first error.
        let decide_batch = |start_index: usize,
                            states: &mut [BotState<S::Memory>],
                            intents: &mut [Intent]| {
            let batch = states.iter_mut().zip(intents).zip(&bots[start_index..]);
            for (((state, intent), &bot), index) in batch.zip(start_index..) {
                platform::yield_every_32(index);
                let mut me = state.as_mind(bot, index, Notes { explanation: None, includes_fields: false });
                *intent = strategy.decide(&mut me, world);
                if me.failure.is_some() {
                    return me.failure;
                }
            }
            None
        };

        let is_parallel = world.allows_parallelism
            && should_parallelize(bots.len().saturating_mul(cost_per_bot))
            && !strategy.takes_turns();
        let error = if is_parallel {
            let batch_size = BATCH_SIZE.div_ceil(cost_per_bot);
            let batches = states.par_chunks_mut(batch_size).zip(intents.par_chunks_mut(batch_size));
            batches.enumerate().find_map_first(|(batch_index, (states, intents))| {
                decide_batch(batch_index * batch_size, states, intents)
            })
        } else {
            decide_batch(0, states, intents)
        };
        match error {
            Some(message) => Err(message),
            None => Ok(()),
        }
    }

    fn cost_per_bot(&self, world: &WorldView) -> usize {
        self.strategy.effort(world).clamp(1, MIN_PARALLEL_COST)
    }

    fn intents(&self) -> &[Intent] {
        &self.intents
    }

    fn explain(
        &mut self,
        bots: &[Bot],
        explained_range: Range<usize>,
        world: &WorldView,
        include_fields: bool,
    ) -> Vec<Explanation> {
        self.plan(bots, world);
        // With sequential decisions, the earlier bots may change the state that the explained bots read.
        let start_index = if self.strategy.takes_turns() { 0 } else { explained_range.start };

        let mut explanations = Vec::new();
        for (index, &bot) in bots.iter().enumerate().take(explained_range.end).skip(start_index) {
            let is_explained = explained_range.contains(&index);
            let state = &mut self.states[index];
            let mut explanation = Explanation::default();
            if is_explained && size_of::<S::Memory>() > 0 {
                explanation.memory = format!("{:?}", state.memory);
            }

            let notes = Notes {
                explanation: Some(&mut explanation),
                includes_fields: include_fields && is_explained,
            };
            let mut me = state.as_mind(bot, index, notes);
            let intent = self.strategy.decide(&mut me, world);
            if let Some(message) = me.failure {
                explanation.reason = message;
            }
            if is_explained {
                explanations.push(Explanation { intent, ..explanation });
            }
        }
        explanations
    }

    fn alertness(&self, id: BotId) -> Option<Alertness> {
        let index = self.states.binary_search_by_key(&id, |state| state.id).ok()?;
        S::alertness(&self.states[index].memory)
    }

    fn badges(&self) -> Vec<(BotId, &Badge)> {
        self.states.iter().filter_map(|state| Some((state.id, S::badge(&state.memory)?))).collect()
    }

    fn estimate_bytes(&self) -> usize {
        let memories = self.states.iter().map(|state| &state.memory);
        size_of::<Self>() + size_of_val(&self.states[..]) + self.strategy.heap_bytes(memories)
    }

    fn clone_box(&self) -> Box<dyn DynStrategy> {
        Box::new(self.clone())
    }
}
