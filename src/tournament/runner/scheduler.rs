//! Distributes the matches of the schedule to threads.

use std::{
    ops::Range,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use tracing::{Span, debug_span, info_span};

use super::{
    collector::{FinishedMatch, MatchTotals, ResultCollector},
    executor::{LocalExecutor, MatchExecutor, MatchRecord},
    progress::Progress,
};
use crate::{
    map::Team,
    platform::{self, CancellationToken},
    sim::Failure,
    tournament::{
        heat_map::HeatMaps,
        play_order::PlayOrder,
        results::{MatchResult, Results},
        schedule::{MatchKey, Tournament},
    },
};

/// The memory for the solutions that all worker processes compute at one time.
const MAX_WORKER_SOLUTION_BYTES: u64 = 4_000_000_000;

impl Tournament {
    /// Plays every match, on as many threads as rayon's current pool has. The results do not depend on
    /// the thread count.
    pub fn play(self) -> Results {
        self.play_watched(&Progress::default())
    }

    /// Runs the tournament with progress reporting: counts the finished matches in `progress`, and
    /// stops early if `progress` is cancelled.
    pub fn play_watched(self, progress: &Progress) -> Results {
        self.play_with_executors(progress, || LocalExecutor::new(&progress.cancellation))
    }

    /// Works like [`Tournament::play_watched`], but each thread plays its matches with the result of
    /// `create_executor`.
    pub(crate) fn play_with_executors<E: MatchExecutor>(
        self,
        progress: &Progress,
        create_executor: impl Fn() -> E + Sync,
    ) -> Results {
        let _span = self.create_span().entered();
        let collector = Mutex::default();
        self.play_batch(0..self.matches(), progress, &collector, &create_executor);
        self.finish_results(collector)
    }

    /// Runs the tournament with intermediate updates. Works like [`Tournament::play_watched`], and calls
    /// `on_update` after the first seed, and then each time the number of finished seeds grows by 25%.
    pub fn play_showing(self, progress: &Progress, on_update: impl Fn(&Results)) -> Results {
        let _span = self.create_span().entered();
        let create_executor = || LocalExecutor::new(&progress.cancellation);
        let matches_per_seed = self.matches_per_seed();
        let collector = Mutex::default();
        let mut batch_start = 0;
        loop {
            let batch_seed_count = (batch_start / matches_per_seed / 4).max(1);
            let batch_end = (batch_start + batch_seed_count * matches_per_seed).min(self.matches());
            self.play_batch(batch_start..batch_end, progress, &collector, &create_executor);
            if batch_end == self.matches() || progress.cancellation.is_cancelled() {
                return self.finish_results(collector);
            }
            let totals = platform::lock_mutex(&collector).clone_complete_seeds(&self);
            on_update(&self.clone().build_results(totals));
            batch_start = batch_end;
        }
    }

    fn create_span(&self) -> Span {
        info_span!("tournament", match_count = self.matches())
    }

    /// Plays the matches `match_indices`, which are whole seeds, on new threads, and adds them to `collector`.
    fn play_batch<E: MatchExecutor>(
        &self,
        match_indices: Range<usize>,
        progress: &Progress,
        collector: &Mutex<ResultCollector>,
        create_executor: &(impl Fn() -> E + Sync),
    ) {
        let executor_count =
            rayon::current_num_threads().min(match_indices.len()).min(self.compute_max_executor_count());
        let threads_per_executor = rayon::current_num_threads() / executor_count;
        let play_order = PlayOrder::new(self, match_indices.clone());
        let next_position = AtomicUsize::new(match_indices.start);
        let tournament_span = Span::current();

        let claim_and_play_matches = || {
            let _span = tournament_span.enter();
            let mut executor = create_executor();
            while !progress.cancellation.is_cancelled() {
                let position = next_position.fetch_add(1, Relaxed);
                if position >= match_indices.end {
                    return;
                }
                let match_index = play_order.get_match_index(position);
                let key = self.decode_match_index(match_index);
                let Some(finished) = self.play_match(key, &mut executor, &progress.cancellation) else {
                    progress.record_interrupted_match(position, self.describe_match(key));
                    return;
                };
                platform::lock_mutex(collector).add_match(self, match_index, finished);
                progress.record_finished_match();
            }
        };
        // Each executor has a separate rayon pool for the parallel loops within a match. In a shared pool,
        // a thread that blocks in mid-match would steal other work, and leave its match stalled.
        let run_in_pool = || platform::run_in_thread_pool(threads_per_executor, claim_and_play_matches);
        platform::join_all(std::iter::repeat_n(run_in_pool, executor_count));
    }

    /// The number of matches that may be in play at once. Each worker process in which `perfect` meets a
    /// script solves the map for itself, which can take gigabytes.
    fn compute_max_executor_count(&self) -> usize {
        if !self.solves_in_workers() {
            return usize::MAX;
        }
        // If `perfect` is only in a mixed team, there is no baseline to estimate the solutions' sizes.
        let Some(baseline) = &self.baseline else { return 1 };
        (MAX_WORKER_SOLUTION_BYTES / baseline.max_solution_bytes.max(1)).max(1) as usize
    }

    /// Plays the match `key`. Returns `None` if it was cancelled before it had an outcome.
    fn play_match(
        &self,
        key: MatchKey,
        executor: &mut dyn MatchExecutor,
        cancellation: &CancellationToken,
    ) -> Option<FinishedMatch> {
        let _span = debug_span!(
            "match",
            scenario = self.variants[key.variant_index].name,
            attackers = self.get_entrant_setup(key, Team::Attacker).strategy,
            defenders = self.get_entrant_setup(key, Team::Defender).strategy,
            seed = key.seed,
        )
        .entered();

        let scenario = self.scenario_of(key);
        let optimal_bounds =
            self.baseline.as_ref().and_then(|baseline| baseline.evaluate_start(&scenario, cancellation));
        if cancellation.is_cancelled() {
            return None;
        }
        let MatchRecord { result, heat, is_aborted } = match self.find_load_failure(key) {
            Some(failure) => MatchRecord::from_failure(failure),
            None => executor.play_match(&scenario, &self.registry, self.records_heat_maps)?,
        };
        Some(FinishedMatch { row: MatchResult { match_key: key, result, optimal_bounds, is_aborted }, heat })
    }

    /// Returns the failure of the first team whose entrant in the match `key` did not load.
    fn find_load_failure(&self, key: MatchKey) -> Option<Failure> {
        Team::BOTH.into_iter().find_map(|team| {
            let setup = self.get_entrant_setup(key, team);
            let message = setup.load_error.clone()?;
            Some(Failure { team, strategy: Some(setup.strategy.clone()), tick: 1, message })
        })
    }

    fn describe_match(&self, key: MatchKey) -> String {
        let [attackers, defenders] = Team::BOTH.map(|team| &self.get_entrant_setup(key, team).strategy);
        let scenario_name = &self.variants[key.variant_index].name;
        format!("`{attackers}` against `{defenders}` on {scenario_name}, seed {}", key.seed)
    }

    fn finish_results(self, collector: Mutex<ResultCollector>) -> Results {
        let totals = collector.into_inner().unwrap_or_else(PoisonError::into_inner).into_totals(&self);
        self.build_results(totals)
    }

    fn build_results(self, mut totals: MatchTotals) -> Results {
        let mut heat_maps = Vec::new();
        if self.records_heat_maps {
            for (scenario_index, variant) in self.first_variants().enumerate() {
                let recorded = totals.heat_maps.remove(&scenario_index);
                heat_maps.push(recorded.unwrap_or_else(|| HeatMaps::new(variant.scenario.map.size())));
            }
        }
        Results { rows: totals.rows, heat_maps, tournament: self }
    }
}
