//! The solver's optimal play, as a baseline for the entrants' match lengths.

use std::{
    error::Error,
    sync::{Arc, OnceLock},
};

use super::scenario_variant::ScenarioVariant;
use crate::{
    map::Team,
    platform::CancellationToken,
    scenario::Scenario,
    sim::{Registry, Summary},
    solver::{OutcomeBounds, Problem, Resolution, Solution, SolutionCache, Solving},
};

/// The limit on the total size of the solutions that stay in memory until the report is written.
const MAX_RETAINED_BYTES: u64 = 8_000_000_000;

/// With more distinct problems than this, one message describes them all.
const MAX_DESCRIBED_PROBLEM_COUNT: usize = 3;

/// Solves a tournament's scenarios on demand. Clones share the solutions.
#[derive(Clone)]
pub(super) struct SolverBaseline {
    /// The registry's cache, which the strategy `perfect` also uses.
    cache: Arc<SolutionCache>,
    fixed_problems: Arc<[FixedProblem]>,
    /// The estimated size of the largest solution among the variants' first seeds.
    pub(super) max_solution_bytes: u64,
}

/// A problem that every seed of a variant poses.
pub(super) struct FixedProblem {
    problem: Problem,
    pub(super) estimated_bytes: u64,
    /// Whether the baseline keeps the solution. Otherwise the cache can evict it before the next seed.
    pub(super) is_retained: bool,
    solution: OnceLock<Arc<Solution>>,
}

impl SolverBaseline {
    /// Checks that the first seed of each of `variants` is solvable, and adds a description of the problems
    /// to `warnings`. Does not run the solver.
    pub(super) fn new(
        variants: &[ScenarioVariant],
        registry: &Registry,
        warnings: &mut Vec<String>,
    ) -> Result<Self, String> {
        let cache = registry.solution_cache();
        let mut fixed_problems = Vec::<FixedProblem>::new();
        let mut resolutions = Vec::new();
        let mut total_bytes = 0;
        let mut max_solution_bytes = 0;
        for variant in variants {
            let describe_error = |error: &dyn Error| format!("{}: {error}", variant.name);
            let scenario = variant.build_scenario(variant.scenario.seed);
            let (problem, _start) = scenario.problem().map_err(|error| describe_error(&error))?;
            let resolution =
                cache.find_finest_resolution(&problem).map_err(|error| describe_error(&error))?;
            max_solution_bytes = max_solution_bytes.max(resolution.estimated_bytes);
            let is_fixed = !variant.is_generated() && !variant.has_random_goals();
            if is_fixed {
                if fixed_problems.iter().any(|fixed| fixed.problem == problem) {
                    continue;
                }
                let estimated_bytes = resolution.estimated_bytes;
                total_bytes += estimated_bytes;
                let is_retained = total_bytes <= MAX_RETAINED_BYTES;
                fixed_problems.push(FixedProblem {
                    problem,
                    estimated_bytes,
                    is_retained,
                    solution: OnceLock::new(),
                });
            }
            resolutions.push((variant, is_fixed, resolution));
        }
        warnings.extend(describe_resolutions(&resolutions));
        Ok(Self { cache, fixed_problems: fixed_problems.into(), max_solution_bytes })
    }

    pub(super) fn fixed_problems(&self) -> &[FixedProblem] {
        &self.fixed_problems
    }

    /// Returns the solution of `scenario`, or `None` if it is unsolvable or the solver is cancelled.
    pub(super) fn solve_scenario(
        &self,
        scenario: &Scenario,
        cancellation: &CancellationToken,
    ) -> Option<Arc<Solution>> {
        let (problem, _start) = scenario.problem().ok()?;
        self.solve_problem(&problem, cancellation)
    }

    /// Returns the result of optimal play from the start positions of `scenario`, or `None` if it is
    /// unsolvable or the solver is cancelled.
    pub(super) fn evaluate_start(
        &self,
        scenario: &Scenario,
        cancellation: &CancellationToken,
    ) -> Option<OutcomeBounds> {
        let (problem, start) = scenario.problem().ok()?;
        Some(self.solve_problem(&problem, cancellation)?.verdict(&start))
    }

    fn solve_problem(&self, problem: &Problem, cancellation: &CancellationToken) -> Option<Arc<Solution>> {
        let solution = self.cache.solve(problem, &Solving::with_cancellation(cancellation.clone())).ok()?;
        // The cache finds any solution that is still referenced, even after evicting it.
        if let Some(fixed) =
            self.fixed_problems.iter().find(|fixed| fixed.is_retained && fixed.problem == *problem)
        {
            fixed.solution.get_or_init(|| solution.clone());
        }
        Some(solution)
    }
}

/// Describes the size and accuracy of `resolutions`. Each comes with its variant, and with whether it applies
/// to every seed.
fn describe_resolutions(resolutions: &[(&ScenarioVariant, bool, Resolution)]) -> Vec<String> {
    let largest = resolutions.iter().max_by_key(|(.., resolution)| resolution.estimated_bytes);
    if resolutions.len() > MAX_DESCRIBED_PROBLEM_COUNT
        && let Some((variant, _, resolution)) = largest
    {
        let exact_count = resolutions.iter().filter(|(.., resolution)| resolution.is_exact()).count();
        return vec![format!(
            "{} maps are solved first, {exact_count} of them exactly. The largest is {}: {}.",
            resolutions.len(),
            variant.name,
            resolution.describe_size()
        )];
    }
    let mut messages = Vec::new();
    for (variant, is_fixed, resolution) in resolutions {
        let schedule = if *is_fixed { "first:" } else { "for each seed. The first has" };
        messages.push(format!(
            "{} is solved {schedule} {}. {}",
            variant.name,
            resolution.describe_size(),
            resolution.describe_accuracy()
        ));
    }
    messages
}

/// The length of a match, and the length that optimal play guarantees from the same start.
pub(super) struct BaselineComparison {
    pub(super) actual_ticks: u64,
    pub(super) optimal_ticks: u64,
}

impl BaselineComparison {
    /// Returns `None` if `bounds` is not exact, or gives `team` no match length to compare with. An escape, and a
    /// defender that can evade forever, both count as surviving until `tick_limit`.
    pub(super) fn new(summary: &Summary, bounds: OutcomeBounds, team: Team, tick_limit: u64) -> Option<Self> {
        if !bounds.exact {
            return None;
        }
        let optimal_ticks = match team {
            Team::Attacker => u64::from(bounds.caught_within?),
            Team::Defender if summary.has_goals => u64::from(bounds.lasts?),
            Team::Defender => bounds.lasts.map_or(tick_limit, u64::from),
        };
        let actual_ticks = if summary.escaped > 0 { tick_limit } else { summary.ticks };
        Some(Self { actual_ticks, optimal_ticks: optimal_ticks.min(tick_limit) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn baseline_uses_the_solution_cache_of_the_registry() {
        let registry = Registry::builtin();
        let scenario = Scenario::parse("A...D").unwrap();
        let (problem, _start) = scenario.problem().unwrap();
        let cached_solution = registry.solution_cache().solve(&problem, &Solving::default()).unwrap();

        let baseline = SolverBaseline::new(&[], &registry, &mut Vec::new()).unwrap();
        let solution = baseline.solve_scenario(&scenario, &CancellationToken::default()).unwrap();
        assert!(Arc::ptr_eq(&solution, &cached_solution));
    }
}
