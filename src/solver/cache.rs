//! A thread-safe cache that solves each problem once.

use std::{
    collections::VecDeque,
    sync::{
        Arc, Mutex, MutexGuard, TryLockError, Weak,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use super::{Problem, Resolution, Solution, SolveError, Solving, resolution::MAX_STATE_COUNT};
use crate::{platform, sim::Registry};

/// The memory budget for the retained solutions, together with the solution that is being computed, while
/// there are at most [`MAX_RECENT_COUNT`] of them.
const MAX_RECENT_BYTES: u64 = if platform::IS_BROWSER { 1 << 28 } else { 1 << 30 };
const MAX_RECENT_COUNT: usize = 16;

/// The memory budget for a larger number of solutions. It is lower, because a tournament of generated maps
/// fills the cache with solutions that are never requested again.
const MAX_RETAINED_BYTES: u64 = MAX_RECENT_BYTES / 4;

/// The maximum number of retained solutions, which bounds the time of a lookup.
const MAX_RETAINED_COUNT: usize = 1024;

/// Solves each problem once, however many matches and threads request it.
///
/// ```
/// use std::sync::Arc;
///
/// use chaselab::{
///     prelude::*,
///     solver::{SolutionCache, Solving},
/// };
///
/// let (problem, _) = Scenario::parse("A...D")?.problem()?;
/// let cache = SolutionCache::default();
/// let first = cache.solve(&problem, &Solving::default())?;
/// let second = cache.solve(&problem, &Solving::default())?;
/// assert!(Arc::ptr_eq(&first, &second));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct SolutionCache {
    entries: Mutex<CacheEntries>,
    /// Held during a solve. Solves run one at a time, because each can take gigabytes.
    solver_lock: Mutex<()>,
    max_state_count: AtomicU64,
}

impl Default for SolutionCache {
    fn default() -> Self {
        Self {
            entries: Mutex::default(),
            solver_lock: Mutex::default(),
            max_state_count: MAX_STATE_COUNT.into(),
        }
    }
}

#[derive(Default)]
struct CacheEntries {
    /// Every solution that this cache or a caller still references.
    live: Vec<Weak<Solution>>,
    /// The solutions that are kept alive for the next match or an undo, least recently used first.
    retained: VecDeque<RetainedSolution>,
}

struct RetainedSolution {
    solution: Arc<Solution>,
    byte_count: u64,
}

impl Registry {
    /// The cache that this registry's built-in strategies use. Clones of the registry share it.
    pub fn solution_cache(&self) -> Arc<SolutionCache> {
        self.get_or_init_shared()
    }
}

impl SolutionCache {
    /// Sets the state limit of [`Self::solve`], and so of the strategy `perfect`. A lower limit takes less
    /// time and memory, and gives more problems bounds instead of an exact solution.
    pub fn set_max_state_count(&self, max_state_count: u64) {
        self.max_state_count.store(max_state_count, Relaxed);
    }

    /// The finest resolution of `problem` within this cache's state limit.
    pub fn find_finest_resolution(&self, problem: &Problem) -> Result<Resolution, SolveError> {
        problem.finest_resolution_within(self.max_state_count.load(Relaxed))
    }

    /// The solution of `problem` at the finest resolution within this cache's state limit.
    pub fn solve(&self, problem: &Problem, progress: &Solving) -> Result<Arc<Solution>, SolveError> {
        self.solve_at(problem, self.find_finest_resolution(problem)?, progress)
    }

    /// Whether a cache keeps `solution_count` solutions that together take `byte_count` bytes.
    pub fn can_retain(solution_count: usize, byte_count: u64) -> bool {
        (solution_count <= MAX_RECENT_COUNT && byte_count <= MAX_RECENT_BYTES)
            || (solution_count <= MAX_RETAINED_COUNT && byte_count <= MAX_RETAINED_BYTES)
    }

    /// The solution of `problem` at `resolution`, which must come from `problem`. On a cache miss, this
    /// first waits for any solve in progress on another thread.
    pub fn solve_at(
        &self,
        problem: &Problem,
        resolution: Resolution,
        progress: &Solving,
    ) -> Result<Arc<Solution>, SolveError> {
        // Poll the lock instead of blocking on it, so that the wait is cancellable.
        let _solver_guard = loop {
            // Lock before the lookup, so that no other thread can finish the same solve in between.
            let lock_result = self.solver_lock.try_lock();
            if let Some(solution) = self.lock_entries().find_solution(problem, &resolution) {
                return Ok(solution);
            }
            if progress.cancellation.is_cancelled() {
                return Err(SolveError::Cancelled);
            }
            // The web build cannot yield outside a background task, and then solves without the lock.
            let is_busy = matches!(lock_result, Err(TryLockError::WouldBlock));
            if !is_busy || !platform::yield_now() {
                break lock_result;
            }
        };

        self.lock_entries().evict_for(resolution.estimated_bytes);
        let solution = problem.solve_at(resolution, progress)?;
        self.lock_entries().insert(solution.clone());
        Ok(solution)
    }

    fn lock_entries(&self) -> MutexGuard<'_, CacheEntries> {
        platform::lock_mutex(&self.entries)
    }
}

impl CacheEntries {
    /// Finds a solution, and makes it the most recently used.
    fn find_solution(&mut self, problem: &Problem, resolution: &Resolution) -> Option<Arc<Solution>> {
        let is_match =
            |solution: &Solution| solution.resolution() == resolution && solution.problem() == problem;
        if let Some(index) = self.retained.iter().rposition(|entry| is_match(&entry.solution)) {
            let entry = self.retained.remove(index)?;
            return Some(self.retained.push_back_mut(entry).solution.clone());
        }
        self.live.iter().filter_map(Weak::upgrade).find(|solution| is_match(solution))
    }

    fn insert(&mut self, solution: Arc<Solution>) {
        self.live.push(Arc::downgrade(&solution));
        self.retained.push_back(RetainedSolution { byte_count: solution.byte_count() as u64, solution });
    }

    /// Evicts the least recently used solutions until a new one of `additional_bytes` is within the limits.
    fn evict_for(&mut self, additional_bytes: u64) {
        let retained_bytes: u64 = self.retained.iter().map(|entry| entry.byte_count).sum();
        let mut byte_count = retained_bytes.saturating_add(additional_bytes);
        while !SolutionCache::can_retain(self.retained.len() + 1, byte_count)
            && let Some(evicted) = self.retained.pop_front()
        {
            byte_count -= evicted.byte_count;
        }
        self.live.retain(|solution| solution.strong_count() > 0);
    }
}
