//! Runs built-in strategies on behalf of a script, for `me.builtin`.

use std::{
    hash::Hasher,
    sync::{Arc, Mutex},
};

use crate::{
    platform::lock_mutex,
    sim::{AiKind, Bot, DynStrategy, Intent, Registry, Scratch, WorldView},
};

/// The built-in strategies that one script has queried. Each runs at most once per tick, for all of
/// the script's bots, and only on ticks on which a bot queries it.
#[derive(Clone)]
pub(in crate::scripting) struct BuiltinStrategies {
    /// `None` if `me.builtin` is forbidden.
    registry: Option<Registry>,
    /// Whether the script draws random numbers. If so, each built-in strategy gets a separate seed.
    script_uses_rng: bool,
    /// The script's bots on the current tick.
    bots: Scratch<Vec<Bot>>,
    instances: Vec<BuiltinInstance>,
}

#[derive(Clone)]
struct BuiltinInstance {
    kind: AiKind,
    strategy: Box<dyn DynStrategy>,
    /// Whether `strategy` has decided on the current tick.
    has_decided: bool,
}

impl BuiltinStrategies {
    /// Returns the move that the strategy `name` chooses for the script's bot at `bot_index`.
    pub(super) fn query_intent(
        &mut self,
        name: &str,
        bot_index: usize,
        world: &WorldView,
    ) -> Result<Intent, String> {
        let Some(registry) = &self.registry else {
            return Err(
                "`me.builtin` is not allowed with --no-builtin: the script must compute its own move"
                    .to_owned(),
            );
        };
        let kind = registry.find(name, self.bots[bot_index].team).map_err(|error| error.to_string())?;
        let entry = &registry[kind];
        if entry.needs_keyboard {
            return Err(format!(
                "`me.builtin` cannot use `{}`: its moves come from the arrow keys",
                entry.name
            ));
        }

        let instance = match self.instances.iter().position(|instance| instance.kind == kind) {
            Some(index) => &mut self.instances[index],
            None => self.instances.push_mut(BuiltinInstance {
                kind,
                strategy: entry.instantiate(),
                has_decided: false,
            }),
        };
        if !instance.has_decided {
            instance.has_decided = true;
            let mut world = world.clone();
            if self.script_uses_rng {
                world.seed = derive_seed(world.seed, &entry.name);
            }
            // The caller holds the mutex. A rayon worker that waits for a parallel loop may steal
            // another bot's decision, which would then deadlock on that mutex.
            world.allows_parallelism = false;
            instance.strategy.decide(&self.bots, &world)?;
        }
        Ok(instance.strategy.intents()[bot_index])
    }
}

/// Returns a seed for the strategy `strategy_name` whose random numbers are independent of the script's.
fn derive_seed(match_seed: u64, strategy_name: &str) -> u64 {
    let mut hasher = fnv::FnvHasher::with_key(match_seed ^ u64::MAX);
    hasher.write(strategy_name.as_bytes());
    hasher.finish()
}

/// The [`BuiltinStrategies`] that all of a script's bots share.
pub(in crate::scripting) struct SharedBuiltins(Arc<Mutex<BuiltinStrategies>>);

impl SharedBuiltins {
    pub(in crate::scripting) fn new(registry: Option<Registry>, script_uses_rng: bool) -> Self {
        let builtins =
            BuiltinStrategies { registry, script_uses_rng, bots: Scratch::default(), instances: Vec::new() };
        Self(Arc::new(Mutex::new(builtins)))
    }

    /// Returns another reference to the same state, unlike `clone`.
    pub(in crate::scripting) fn to_handle(&self) -> Arc<Mutex<BuiltinStrategies>> {
        Arc::clone(&self.0)
    }

    pub(in crate::scripting) fn begin_tick(&mut self, bots: &[Bot]) {
        let mut builtins = lock_mutex(&self.0);
        bots.clone_into(&mut builtins.bots);
        for instance in &mut builtins.instances {
            instance.has_decided = false;
        }
    }

    pub(in crate::scripting) fn heap_bytes(&self) -> usize {
        lock_mutex(&self.0).instances.iter().map(|instance| instance.strategy.estimate_bytes()).sum()
    }
}

/// A deep copy, so that a snapshot does not change as the match continues.
impl Clone for SharedBuiltins {
    fn clone(&self) -> Self {
        Self(Arc::new(Mutex::new(lock_mutex(&self.0).clone())))
    }
}
