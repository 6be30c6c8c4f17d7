//! The [`Strategy`] that runs a script.

use std::sync::Arc;

use rhai::{Dynamic, Scope};

use super::{
    memory::{BotMemory, TeamMemory, check_bot_memory, check_team_memory, measure_memory},
    program::Program,
};
use crate::{
    scripting::{
        query::{builtin_strategies::SharedBuiltins, context::DecisionContext},
        sandbox::{
            print_log::MatchOutput,
            script_context::{RunOptions, ScriptContext, ScriptResult, TunedParameter, run_with_limits},
        },
        values::{convert::dynamic_to_intent, format::format_value, me::Me},
    },
    sim::{Badge, Bot, Intent, Mind, Parameters, Registry, Strategy, WorldView},
};

#[derive(Clone)]
pub(in crate::scripting) struct ScriptStrategy {
    program: Arc<Program>,
    /// `None` if the script has no parameters, so that its decisions do not contend for a reference count.
    parameters: Option<Arc<[TunedParameter]>>,
    builtins: SharedBuiltins,
    /// `None` if the script does not use the variable `team`.
    team_memory: Option<TeamMemory>,
    /// The number of bots that this instance controls.
    bot_count: usize,
    output: MatchOutput,
}

impl ScriptStrategy {
    /// `builtin_registry` holds the strategies that `me.builtin` may call. `None` forbids `me.builtin`.
    pub(in crate::scripting) fn new(program: Program, builtin_registry: Option<Registry>) -> Self {
        Self {
            parameters: None,
            builtins: SharedBuiltins::new(builtin_registry, program.uses_rng),
            team_memory: program.uses_team_memory.then(TeamMemory::default),
            program: Arc::new(program),
            bot_count: 1,
            output: MatchOutput::default(),
        }
    }

    /// Runs the script for one bot, and validates its memory and its return value.
    fn compute_intent(&self, mind: &mut Mind<BotMemory>, world: &WorldView) -> ScriptResult<Intent> {
        let mut team_memory = self.team_memory.as_ref().map(TeamMemory::lock);
        let result = self.run_script(mind, world, team_memory.as_deref_mut());
        if let Some(team_memory) = &team_memory {
            mind.notes.record(|explanation| {
                explanation.memory += &format!("; team: {}", format_value(team_memory))
            });
        }

        let bot_memory_result = check_bot_memory(&mut mind.memory.value, self.bot_count);
        let team_memory_result = team_memory.as_deref_mut().map_or(Ok(()), check_team_memory);
        let return_value = result?;
        bot_memory_result?;
        team_memory_result?;
        dynamic_to_intent(&return_value)
    }

    /// Moves the state into the variables `me`, `memory` and `team`, runs the script, and moves the state
    /// back, even if the script fails.
    fn run_script(
        &self,
        mind: &mut Mind<BotMemory>,
        world: &WorldView,
        mut team_memory: Option<&mut Dynamic>,
    ) -> ScriptResult<Dynamic> {
        let badge = mind.memory.badge.take().map_or_default(|badge| *badge);
        let me = Me::new(DecisionContext::new(mind, world, self.builtins.to_handle(), badge));
        let mut scope = Scope::new();
        scope.push("me", me.clone());
        scope.push_dynamic("memory", mind.memory.value.take());
        if let Some(team_memory) = &mut team_memory {
            scope.push_dynamic("team", team_memory.take());
        }
        let predefined_count = scope.len();

        let result = self.program.run(&mut scope);

        let mut decision = me.lock();
        decision.write_back(mind);
        mind.memory.badge = decision.take_badge();
        // Drop the script's own variables, since `let memory` would shadow the predefined one.
        scope.rewind(predefined_count);
        mind.memory.value = scope.remove("memory").unwrap_or_default();
        if let Some(team_memory) = team_memory {
            *team_memory = scope.remove("team").unwrap_or_default();
        }
        result
    }
}

impl Strategy for ScriptStrategy {
    type Memory = BotMemory;

    fn tune(&mut self, parameters: &mut Parameters) {
        let mut tuned_parameters = Vec::new();
        for declaration in &self.program.parameters {
            let value = parameters.declare(declaration.clone());
            tuned_parameters.push(TunedParameter { declaration: declaration.clone(), value });
        }
        self.parameters = if tuned_parameters.is_empty() { None } else { Some(tuned_parameters.into()) };
    }

    /// Keeps the memories. Every query accepts any position, so a position from the old map is harmless.
    fn map_changed<'a>(&mut self, _: impl Iterator<Item = &'a mut BotMemory>) {}

    fn plan(&mut self, bots: &[Bot], _: &WorldView) {
        self.bot_count = bots.len();
        self.builtins.begin_tick(bots);
    }

    fn effort(&self, world: &WorldView) -> usize {
        400 + world.map().floor_cells() / 64
    }

    fn takes_turns(&self) -> bool {
        self.team_memory.is_some()
    }

    fn decide(&self, mind: &mut Mind<BotMemory>, world: &WorldView) -> Intent {
        let options =
            RunOptions { cancellation: world.cancellation.clone(), parameters: self.parameters.clone() };
        let (result, printed_texts) = run_with_limits(options, || {
            let result = self.compute_intent(mind, world);
            (result, ScriptContext::with(|context| context.run.printed_texts.take()))
        });
        // Inspection repeats a decision, so its output would be printed twice.
        if !mind.notes.are_wanted() {
            for text in printed_texts {
                self.output.write_text(&self.program.path, &text);
            }
        }
        match result {
            Ok(intent) => intent,
            Err(error) => mind.fail(self.program.describe_error(*error)),
        }
    }

    fn badge(memory: &BotMemory) -> Option<&Badge> {
        memory.badge.as_deref()
    }

    fn heap_bytes<'a>(&self, memories: impl Iterator<Item = &'a BotMemory>) -> usize {
        let team_bytes =
            self.team_memory.as_ref().map_or(0, |team_memory| measure_memory(&team_memory.lock()));
        let bot_bytes: usize = memories.map(|memory| measure_memory(&memory.value)).sum();
        bot_bytes + team_bytes + self.builtins.heap_bytes()
    }
}
