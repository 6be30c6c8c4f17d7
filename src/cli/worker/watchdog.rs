//! Attributes a worker's CPU time and memory to the scripts that are running, and enforces the limits.
//!
//! The limits are on CPU time, so neither a busy machine nor a suspended one causes a forfeit. What the
//! simulation and the built-in strategies use, such as a tablebase, is not charged.

use std::{collections::HashMap, time::Duration};

use crate::{map::Team, platform::ResourceUsage, sim::StrategyCall};

/// The limit for one tick is the base plus an allowance for each bot.
const TICK_BASE_TIME: Duration = Duration::from_secs(10);
const TICK_TIME_PER_BOT: Duration = Duration::from_secs(1);

/// The default limit for one match of a tournament is the base plus an allowance for each decision.
const MATCH_BASE_TIME: Duration = Duration::from_secs(60);
const MATCH_TIME_PER_DECISION: Duration = Duration::from_millis(1);

/// The limits on the scripts in a worker.
#[derive(Clone, Copy)]
pub(in crate::cli) struct ScriptLimits {
    pub(in crate::cli) memory_mib: u32,
    /// The CPU time for one script in one match. It replaces both default time limits.
    pub(in crate::cli) match_timeout: Option<Duration>,
    /// Whether the default limit for a match applies, as well as the default limit for a tick.
    pub(in crate::cli) has_default_match_timeout: bool,
}

/// A limit that a script exceeded.
#[derive(Debug, PartialEq)]
pub(super) enum Violation {
    /// The call is the latest of the script that grew the most in this match, if any has run.
    Memory(Option<StrategyCall>),
    Time {
        call: StrategyCall,
        message: String,
    },
}

/// What one script has used in the current match.
#[derive(Default)]
struct ScriptAccount {
    match_time: Duration,
    latest_call: Option<StrategyCall>,
    /// The time used in the tick of `latest_call`.
    tick_time: Duration,
    /// The largest bot count so far, so that the allowance does not shrink when bots are caught.
    bot_count: usize,
    /// The net growth of memory while this script was running.
    memory_bytes: u64,
}

/// The accounts of one worker.
pub(super) struct Watchdog {
    limits: ScriptLimits,
    previous_usage: Option<ResourceUsage>,
    /// The net growth of memory while a script was running. It is not reset between matches, because the
    /// allocator keeps freed memory.
    script_memory_bytes: u64,
    accounts: HashMap<(Team, String), ScriptAccount>,
}

impl Watchdog {
    pub(super) fn new(limits: ScriptLimits) -> Self {
        Self { limits, previous_usage: None, script_memory_bytes: 0, accounts: HashMap::new() }
    }

    pub(super) fn begin_match(&mut self) {
        self.accounts.clear();
    }

    /// Charges the change from the previous sample to `usage` to the scripts among `active_calls`.
    pub(super) fn record_sample(
        &mut self,
        usage: ResourceUsage,
        active_calls: &[StrategyCall],
    ) -> Option<Violation> {
        let previous_usage = self.previous_usage.replace(usage)?;
        let apply_growth =
            |byte_count: u64| (byte_count + usage.memory_bytes).saturating_sub(previous_usage.memory_bytes);
        let has_active_script = active_calls.iter().any(|call| call.is_script);
        if has_active_script || usage.memory_bytes < previous_usage.memory_bytes {
            self.script_memory_bytes = apply_growth(self.script_memory_bytes);
        }

        let elapsed = usage.cpu_time.saturating_sub(previous_usage.cpu_time);
        for call in active_calls.iter().filter(|call| call.is_script) {
            let account = self.accounts.entry((call.team, call.strategy.clone())).or_default();
            account.memory_bytes = apply_growth(account.memory_bytes);
            // Calls that run in parallel share the time equally.
            account.charge_time(call, elapsed / active_calls.len() as u32);
            if let Some(message) = account.describe_exceeded_limit(call.tick, &self.limits) {
                return Some(Violation::Time { call: call.clone(), message });
            }
        }

        if self.script_memory_bytes > u64::from(self.limits.memory_mib) << 20 {
            let largest_account = self.accounts.values().max_by_key(|account| account.memory_bytes);
            return Some(Violation::Memory(largest_account.and_then(|account| account.latest_call.clone())));
        }
        None
    }
}

impl ScriptAccount {
    fn charge_time(&mut self, call: &StrategyCall, cpu_time: Duration) {
        if self.latest_call.as_ref().is_none_or(|latest_call| latest_call.tick != call.tick) {
            self.latest_call = Some(call.clone());
            self.tick_time = Duration::ZERO;
        }
        self.tick_time += cpu_time;
        self.match_time += cpu_time;
        self.bot_count = self.bot_count.max(call.bot_count);
    }

    fn describe_exceeded_limit(&self, tick: u64, limits: &ScriptLimits) -> Option<String> {
        let tick_limit = TICK_BASE_TIME + TICK_TIME_PER_BOT * self.bot_count as u32;
        let decision_count = self.bot_count as f64 * tick as f64;
        let default_match_limit = MATCH_BASE_TIME + MATCH_TIME_PER_DECISION.mul_f64(decision_count);

        let (limit, period) = match limits.match_timeout {
            Some(timeout) if self.match_time > timeout => (timeout, "match"),
            Some(_) => return None,
            None if self.tick_time > tick_limit => (tick_limit, "tick"),
            None if limits.has_default_match_timeout && self.match_time > default_match_limit => {
                (default_match_limit, "match")
            }
            None => return None,
        };
        Some(format!(
            "it took over {} s of CPU time in one {period}; --script-timeout sets the limit",
            limit.as_secs()
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOURNAMENT_LIMITS: ScriptLimits =
        ScriptLimits { memory_mib: 100, match_timeout: None, has_default_match_timeout: true };

    fn create_call(is_script: bool, tick: u64) -> StrategyCall {
        StrategyCall { team: Team::Defender, strategy: "name".to_owned(), is_script, tick, bot_count: 3 }
    }

    /// Samples once per second of CPU time, with `growth_mib` more memory each time, for up to 1,000
    /// seconds. Returns the second of the first violation.
    fn find_violation_second(
        limits: ScriptLimits,
        growth_mib: u64,
        call_at_second: impl Fn(u64) -> StrategyCall,
    ) -> Option<u64> {
        let mut watchdog = Watchdog::new(limits);
        (0..1000).find(|&second| {
            let usage = ResourceUsage {
                memory_bytes: (second * growth_mib) << 20,
                cpu_time: Duration::from_secs(second),
            };
            watchdog.record_sample(usage, &[call_at_second(second)]).is_some()
        })
    }

    #[test]
    fn stalled_tick_of_three_bots_is_stopped_after_13_seconds() {
        assert_eq!(find_violation_second(TOURNAMENT_LIMITS, 0, |_| create_call(true, 1)), Some(14));
    }

    #[test]
    fn slow_match_is_stopped_only_in_a_tournament() {
        let call_at_second = |second| create_call(true, second);
        assert_eq!(find_violation_second(TOURNAMENT_LIMITS, 0, call_at_second), Some(61));
        let run_limits = ScriptLimits { has_default_match_timeout: false, ..TOURNAMENT_LIMITS };
        assert_eq!(find_violation_second(run_limits, 0, call_at_second), None);
    }

    #[test]
    fn explicit_timeout_replaces_the_default_limits() {
        let limits = ScriptLimits { match_timeout: Some(Duration::from_secs(500)), ..TOURNAMENT_LIMITS };
        assert_eq!(find_violation_second(limits, 0, |_| create_call(true, 1)), Some(501));
    }

    #[test]
    fn memory_violation_names_the_script_that_grew_the_most() {
        let large_call = StrategyCall { team: Team::Attacker, ..create_call(true, 1) };
        let small_call = create_call(true, 1);
        let create_usage =
            |memory_mib: u64| ResourceUsage { memory_bytes: memory_mib << 20, ..Default::default() };
        let mut watchdog = Watchdog::new(TOURNAMENT_LIMITS);
        assert_eq!(watchdog.record_sample(create_usage(0), &[]), None);
        assert_eq!(watchdog.record_sample(create_usage(90), std::slice::from_ref(&large_call)), None);
        let violation = watchdog.record_sample(create_usage(110), &[small_call]);
        assert_eq!(violation, Some(Violation::Memory(Some(large_call))));
    }

    #[test]
    fn only_scripts_are_charged() {
        assert_eq!(find_violation_second(TOURNAMENT_LIMITS, 30, |_| create_call(true, 1)), Some(4));
        assert_eq!(find_violation_second(TOURNAMENT_LIMITS, 30, |_| create_call(false, 1)), None);
    }
}
