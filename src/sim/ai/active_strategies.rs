//! The strategy instances of a running match.

use std::{
    borrow::Cow,
    ops::{Range, RangeInclusive},
    sync::Arc,
};

use bevy::prelude::*;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tracing::debug_span;

use super::failure::catch_strategy_panic;
use crate::{
    map::Team,
    sim::{
        AiKind, Alertness, Badge, Bot, BotId, DynStrategy, Explanation, Failure, Intent, ParameterValues,
        Registry, Roster, Scratch, StrategyEntry, WorldView, bot_iteration::should_parallelize,
    },
};

/// The estimated cost of a bot when both teams have limited sight, and so compute separate fields.
const LIMITED_SIGHT_COST_PER_BOT: usize = 8;

/// One call of a strategy, in which the strategy decides for all its bots of one team.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StrategyCall {
    pub(crate) team: Team,
    pub(crate) strategy: String,
    pub(crate) is_script: bool,
    /// The tick that is being decided, counting from 1.
    pub(crate) tick: u64,
    pub(crate) bot_count: usize,
}

/// Receives the start and the end of every [`StrategyCall`], so that a watchdog can attribute a crash or
/// a stall to a strategy. Calls may overlap on several threads.
pub(crate) trait CallObserver: Send + Sync {
    fn begin_call(&self, call: StrategyCall);
    fn end_call(&self, team: Team, strategy: &str);
}

/// One instance of a strategy for each combination of team and [`AiKind`] among the living bots.
/// An instance is created for its first bot, and dropped with its last bot.
#[derive(Resource, Clone, Default)]
pub(crate) struct ActiveStrategies {
    /// Sorted by team, and then by kind.
    instances: Vec<StrategyInstance>,
    parameters: [ParameterValues; 2],
    /// The decisions of the last tick, in the order of [`Roster::all`].
    intents: Scratch<Vec<Intent>>,
    /// The restricted view of each team that has limited sight.
    team_views: Scratch<[Option<Box<WorldView>>; 2]>,
    /// The result of `decide` for the next tick, if the window has already run it on another thread.
    pub(crate) precomputed_result: Scratch<Option<Result<(), Failure>>>,
    /// Set only in a worker process.
    pub(crate) observer: Option<Arc<dyn CallObserver>>,
}

#[derive(Clone)]
struct StrategyInstance {
    team: Team,
    kind: AiKind,
    entry: Arc<StrategyEntry>,
    strategy: Box<dyn DynStrategy>,
    /// The indices of this instance's bots in [`Roster::sorted_by_strategy`].
    bot_range: Range<usize>,
}

impl StrategyInstance {
    /// Decides for this instance's range of `sorted_bots`, and returns the failure if there is one.
    fn decide(
        &mut self,
        sorted_bots: &[Bot],
        world: &WorldView,
        observer: Option<&dyn CallObserver>,
    ) -> Option<Failure> {
        let _span = debug_span!("strategy", name = self.entry.name, team = %self.team).entered();
        let bots = &sorted_bots[self.bot_range.clone()];
        let message =
            self.call_strategy(world, observer, |strategy| strategy.decide(bots, world)).flatten().err()?;
        Some(Failure {
            team: self.team,
            strategy: Some(self.entry.name.clone()),
            tick: world.tick() + 1,
            message,
        })
    }

    /// Runs `call` on the strategy, and reports its start and end to `observer`. A panic becomes an error.
    fn call_strategy<T>(
        &mut self,
        world: &WorldView,
        observer: Option<&dyn CallObserver>,
        call: impl FnOnce(&mut dyn DynStrategy) -> T,
    ) -> Result<T, String> {
        if let Some(observer) = observer {
            observer.begin_call(StrategyCall {
                team: self.team,
                strategy: self.entry.name.clone(),
                is_script: self.entry.is_script(),
                tick: world.tick() + 1,
                bot_count: self.bot_range.len(),
            });
        }
        let result = catch_strategy_panic(|| call(self.strategy.as_mut()));
        if let Some(observer) = observer {
            observer.end_call(self.team, &self.entry.name);
        }
        result
    }
}

impl ActiveStrategies {
    /// Passes changed parameter values to the running instances, which keep their bots' memories.
    pub(in crate::sim) fn set_parameters(&mut self, parameters: [ParameterValues; 2]) {
        if parameters == self.parameters {
            return;
        }
        // An instance whose `tune` panics is dropped. The next tick creates it again, and reports the panic.
        self.instances.retain_mut(|instance| {
            catch_strategy_panic(|| instance.strategy.tune(&parameters[instance.team])).is_ok()
        });
        self.parameters = parameters;
    }

    /// Returns this tick's intents in the order of [`Roster::all`]. It runs the strategies, unless the
    /// result was precomputed.
    pub(in crate::sim) fn decide_tick(
        &mut self,
        world: &WorldView,
        registry: &Registry,
    ) -> Result<&[Intent], Failure> {
        match self.precomputed_result.take() {
            Some(result) => result?,
            None => self.decide(world, registry)?,
        }
        Ok(&self.intents)
    }

    /// Runs every instance on its team's view of `world`, and stores the intents. If several
    /// instances fail, the failure of the first is returned.
    pub(crate) fn decide(&mut self, world: &WorldView, registry: &Registry) -> Result<(), Failure> {
        let sorted_bots = self.group_bots_by_strategy(world, registry)?;
        self.update_team_views(world);
        let is_parallel = self.should_decide_in_parallel(world);

        let run_instance = |instance: &mut StrategyInstance| {
            let team_view = self.team_views[instance.team].as_deref().unwrap_or(world);
            instance.decide(&sorted_bots, team_view, self.observer.as_deref())
        };
        let mut first_failure = None;
        if is_parallel {
            first_failure = self.instances.par_iter_mut().map(run_instance).reduce(|| None, Option::or);
        } else {
            // Every instance runs even after a failure, as in the parallel branch.
            for instance in &mut self.instances {
                first_failure = first_failure.or(run_instance(instance));
            }
        }
        if let Some(failure) = first_failure {
            return Err(failure);
        }

        self.collect_intents(&sorted_bots, world.bots());
        Ok(())
    }

    fn update_team_views(&mut self, world: &WorldView) {
        for team in Team::BOTH {
            let view = &mut self.team_views[team];
            if world.has_limited_sight(team) {
                let previous_view = view.take().map(|view| *view);
                *view = world.restrict_to_team(team, previous_view).map(Box::new);
            } else {
                *view = None;
            }
        }
    }

    fn should_decide_in_parallel(&self, world: &WorldView) -> bool {
        let mut total_cost = 0_usize;
        for instance in &self.instances {
            // `decide` calls `effort` again, and reports a panic.
            let cost_per_bot = catch_strategy_panic(|| instance.strategy.cost_per_bot(world)).unwrap_or(1);
            let cost = instance.bot_range.len().saturating_mul(cost_per_bot);
            total_cost = total_cost.saturating_add(cost);
        }
        if self.team_views.iter().all(Option::is_some) {
            total_cost = total_cost.max(LIMITED_SIGHT_COST_PER_BOT * world.bots().all().len());
        }
        should_parallelize(total_cost)
    }

    /// Copies each instance's intents into `self.intents`, in the order of `roster`.
    fn collect_intents(&mut self, sorted_bots: &[Bot], roster: &Roster) {
        self.intents.resize(sorted_bots.len(), None);
        for instance in &self.instances {
            let bot_range = instance.bot_range.clone();
            if roster.is_sorted_by_strategy() {
                self.intents[bot_range].copy_from_slice(instance.strategy.intents());
            } else {
                for (bot, &intent) in sorted_bots[bot_range].iter().zip(instance.strategy.intents()) {
                    self.intents[roster.get_index(bot.id)] = intent;
                }
            }
        }
    }

    /// Returns the bots sorted by team and kind, and leaves exactly one instance for each group.
    fn group_bots_by_strategy<'a>(
        &mut self,
        world: &'a WorldView,
        registry: &Registry,
    ) -> Result<Cow<'a, [Bot]>, Failure> {
        let sorted_bots = world.bots().sorted_by_strategy();
        let mut group_start = 0;
        let mut group_index = 0;
        while let Some(bot) = sorted_bots.get(group_start) {
            let Some(entry) = registry.get(bot.kind) else {
                let message = format!("{} {} has an `AiKind` from another registry", bot.team, bot.id);
                return Err(Failure { team: bot.team, strategy: None, tick: world.tick() + 1, message });
            };
            let group_end = sorted_bots.partition_point(|other| other.strategy_key() <= bot.strategy_key());
            if let Err(message) = self.ensure_instance_at(group_index, bot, entry) {
                let strategy = Some(entry.name.clone());
                return Err(Failure { team: bot.team, strategy, tick: world.tick() + 1, message });
            }
            self.instances[group_index].bot_range = group_start..group_end;
            group_start = group_end;
            group_index += 1;
        }
        self.instances.truncate(group_index);
        Ok(sorted_bots)
    }

    /// Moves the instance for the team and kind of `bot` to `index`. It creates the instance if there
    /// is none, or if the registry's `entry` has been replaced, as when a script is reloaded.
    /// Fails if the strategy panics while it is cloned or tuned.
    fn ensure_instance_at(
        &mut self,
        index: usize,
        bot: &Bot,
        entry: &Arc<StrategyEntry>,
    ) -> Result<(), String> {
        let existing_offset = self.instances[index..].iter().position(|instance| {
            instance.team == bot.team && instance.kind == bot.kind && Arc::ptr_eq(&instance.entry, entry)
        });
        if let Some(offset) = existing_offset {
            self.instances.swap(index, index + offset);
            return Ok(());
        }

        let mut strategy = catch_strategy_panic(|| entry.instantiate())?;
        if !self.parameters[bot.team].is_empty() {
            catch_strategy_panic(|| strategy.tune(&self.parameters[bot.team]))?;
        }
        let instance = StrategyInstance {
            team: bot.team,
            kind: bot.kind,
            entry: entry.clone(),
            strategy,
            bot_range: 0..0,
        };
        self.instances.insert(index, instance);
        Ok(())
    }

    /// Explains the next decision of each living bot whose id is in its team's range of `id_ranges`.
    /// The strategies run on a clone, so the match is unchanged.
    pub(crate) fn explain_decisions(
        &self,
        id_ranges: [Option<RangeInclusive<BotId>>; 2],
        world: &WorldView,
        registry: &Registry,
        include_fields: bool,
    ) -> Vec<(BotId, Explanation)> {
        let mut strategies = self.clone();
        let Ok(sorted_bots) = strategies.group_bots_by_strategy(world, registry) else {
            return Vec::new();
        };

        let mut explained_bots = Vec::new();
        for instance in &mut strategies.instances {
            let Some(id_range) = &id_ranges[instance.team] else {
                continue;
            };
            let bots = &sorted_bots[instance.bot_range.clone()];
            let start = bots.partition_point(|bot| bot.id < *id_range.start());
            let end = bots.partition_point(|bot| bot.id <= *id_range.end());
            if start >= end {
                continue;
            }

            let team_view = world.of_team(instance.team);
            let team_view = team_view.as_ref().unwrap_or(world);
            let explanations = instance
                .call_strategy(world, self.observer.as_deref(), |strategy| {
                    strategy.explain(bots, start..end, team_view, include_fields)
                })
                .unwrap_or_else(|reason| vec![Explanation { reason, ..default() }; end - start]);
            explained_bots.extend(bots[start..end].iter().map(|bot| bot.id).zip(explanations));
        }
        explained_bots
    }

    /// The badge of each bot whose strategy has given it a colour or a label.
    pub(crate) fn badges(&self) -> impl Iterator<Item = (BotId, &Badge)> {
        self.instances
            .iter()
            .flat_map(|instance| catch_strategy_panic(|| instance.strategy.badges()).unwrap_or_default())
    }

    pub(crate) fn get_alertness(&self, id: BotId) -> Option<Alertness> {
        self.instances
            .iter()
            .find_map(|instance| catch_strategy_panic(|| instance.strategy.alertness(id)).ok()?)
    }

    pub(in crate::sim) fn estimate_bytes(&self) -> usize {
        self.instances
            .iter()
            .map(|instance| catch_strategy_panic(|| instance.strategy.estimate_bytes()).unwrap_or(0))
            .sum()
    }
}
