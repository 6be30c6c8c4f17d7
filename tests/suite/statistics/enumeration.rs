//! Computes probabilities exactly, by enumerating every sample of a discrete distribution of trials.

/// The probabilities of a rare, an even and a dominant outcome, from which the true distributions are built.
pub const PROBABILITY_GRID: [f64; 14] =
    [0.0, 0.003, 0.01, 0.03, 0.06, 0.1, 0.14, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 0.95];

/// A possible sample, and the result that the code under test computes from it.
struct Sample<T> {
    /// The number of trials that have each outcome.
    outcome_counts: Vec<usize>,
    /// The number of orders of those trials.
    permutation_count: f64,
    result: T,
}

/// Every sample of a fixed number of trials.
pub struct SampleSpace<T>(Vec<Sample<T>>);

impl<T> SampleSpace<T> {
    /// Calls `evaluate` once for each multiset of `trial_count` of `outcomes`.
    pub fn new<O: Clone>(outcomes: &[O], trial_count: usize, mut evaluate: impl FnMut(&[O]) -> T) -> Self {
        let compute_factorial = |count: usize| (1..=count).map(|factor| factor as f64).product::<f64>();
        let mut samples = Vec::new();
        for outcome_counts in list_compositions(trial_count, outcomes.len()) {
            let mut trials = Vec::new();
            let mut permutation_count = compute_factorial(trial_count);
            for (outcome, &count) in outcomes.iter().zip(&outcome_counts) {
                trials.extend(std::iter::repeat_n(outcome.clone(), count));
                permutation_count /= compute_factorial(count);
            }
            samples.push(Sample { outcome_counts, permutation_count, result: evaluate(&trials) });
        }
        Self(samples)
    }

    /// The probability that a sample's result satisfies `predicate`, if the outcomes have `probabilities`.
    pub fn compute_probability(&self, probabilities: &[f64], predicate: impl Fn(&T) -> bool) -> f64 {
        assert!((probabilities.iter().sum::<f64>() - 1.0).abs() < 1e-9, "{probabilities:?}");
        let mut total = 0.0;
        for sample in &self.0 {
            if predicate(&sample.result) {
                let mut probability = sample.permutation_count;
                for (outcome_probability, &count) in probabilities.iter().zip(&sample.outcome_counts) {
                    probability *= outcome_probability.powi(count as i32);
                }
                total += probability;
            }
        }
        total
    }
}

/// Lists every vector of `part_count` non-negative integers whose sum is `total`.
fn list_compositions(total: usize, part_count: usize) -> Vec<Vec<usize>> {
    if part_count == 1 {
        return vec![vec![total]];
    }
    let mut compositions = Vec::new();
    for last_part in 0..=total {
        for mut composition in list_compositions(total - last_part, part_count - 1) {
            composition.push(last_part);
            compositions.push(composition);
        }
    }
    compositions
}

/// Lists distributions over three outcomes. The first and the last probability are from the grid.
pub fn list_three_point_distributions() -> Vec<[f64; 3]> {
    let mut distributions = Vec::new();
    for first in PROBABILITY_GRID {
        for last in PROBABILITY_GRID {
            if first + last <= 1.0 {
                distributions.push([first, (1.0 - first - last).max(0.0), last]);
            }
        }
    }
    distributions
}
