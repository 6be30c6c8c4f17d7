//! 95% confidence intervals for the mean of bounded values, from independent trials.
//!
//! A lower bound is a quantile of the Bayesian bootstrap of the trials and one extra trial with the
//! minimum value, which stands for rare outcomes that the sample missed. An upper bound adds the maximum
//! instead. If every trial is 0 or 1, this is the Clopper–Pearson interval.

use statrs::distribution::{Beta, ContinuousCDF, Normal};

/// The probability in each tail outside a 95% interval.
pub(super) const TAIL_PROBABILITY: f64 = 0.025;

/// If both shape parameters of a beta distribution exceed this, a normal approximation is used.
const MAX_EXACT_SHAPE: f64 = 2000.0;

const BISECTION_STEP_COUNT: usize = 40;

/// A point estimate with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Estimate {
    /// The point estimate.
    pub value: f64,
    /// The lower bound of the interval.
    pub low: f64,
    /// The upper bound of the interval.
    pub high: f64,
}

/// The values of one trial: the matches of one seed, or of one map. They may be correlated in any way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeedSample {
    /// The sum of the values.
    pub sum: f64,
    /// The number of values.
    pub count: usize,
}

impl Estimate {
    /// The Clopper–Pearson interval for a success `rate` observed in `trial_count` independent trials.
    pub fn from_rate(rate: f64, trial_count: f64) -> Self {
        let compute_bound = |rate: f64| {
            let distribution = MeanDistribution {
                alpha: rate * trial_count,
                beta: (1.0 - rate) * trial_count + 1.0,
                scale: 1.0,
            };
            distribution.compute_lower_bound()
        };
        Self {
            value: rate,
            low: compute_bound(rate).min(rate),
            high: (1.0 - compute_bound(1.0 - rate)).max(rate),
        }
    }

    /// Estimates a success rate from values that are 0 or 1, with one of `samples` for each trial.
    ///
    /// The interval is at least as wide as if every value were an independent trial.
    pub fn from_proportions(samples: &[SeedSample]) -> Self {
        let clustered = Self::from_bounded_values(samples, 1.0);
        let independent = Self::from_rate(clustered.value, count_values(samples) as f64);
        Self {
            value: clustered.value,
            low: clustered.low.min(independent.low),
            high: clustered.high.max(independent.high),
        }
    }

    /// Estimates the mean of values from 0 to `max_value`, with one of `samples` for each trial.
    pub fn from_bounded_values(samples: &[SeedSample], max_value: f64) -> Self {
        let sample = PaddedSample::new(samples);
        let complements: Vec<_> = sample.values.iter().map(|value| max_value - value).collect();
        let low = MeanDistribution::from_values(&sample.values).compute_lower_bound();
        let high = max_value - MeanDistribution::from_values(&complements).compute_lower_bound();
        Self {
            value: sample.mean,
            low: (sample.mean - (sample.mean - low).max(0.0) * sample.margin_factor).max(0.0),
            high: (sample.mean + (high - sample.mean).max(0.0) * sample.margin_factor).min(max_value),
        }
    }

    /// The estimate of `1 - p`, given that `self` estimates the proportion `p`.
    pub(super) fn to_complement(self) -> Self {
        Self { value: 1.0 - self.value, low: 1.0 - self.high, high: 1.0 - self.low }
    }
}

/// Whether the mean of the values of `samples`, which are from 0 to 1, is significantly above 0.5, in a
/// one-sided test at `significance_level`.
pub(super) fn is_significantly_above_half(samples: &[SeedSample], significance_level: f64) -> bool {
    let sample = PaddedSample::new(samples);
    let threshold = sample.mean + (0.5 - sample.mean) / sample.margin_factor;
    sample.mean > 0.5
        && MeanDistribution::from_values(&sample.values).compute_cdf(threshold) < significance_level
}

fn count_values(samples: &[SeedSample]) -> usize {
    samples.iter().map(|sample| sample.count).sum()
}

/// Trials of equal weight. A trial with fewer values than the largest is padded with the overall mean.
struct PaddedSample {
    /// The mean of each padded trial.
    values: Vec<f64>,
    mean: f64,
    /// Padding divides the deviations from `mean` by this factor, which is 1 for trials of equal size.
    margin_factor: f64,
}

impl PaddedSample {
    fn new(samples: &[SeedSample]) -> Self {
        let value_count = count_values(samples).max(1) as f64;
        let mean = samples.iter().map(|sample| sample.sum).sum::<f64>() / value_count;
        let max_count = samples.iter().map(|sample| sample.count).max().unwrap_or(1);
        let pad_trial =
            |sample: &SeedSample| (sample.sum + mean * (max_count - sample.count) as f64) / max_count as f64;
        Self {
            values: samples.iter().map(pad_trial).collect(),
            mean,
            margin_factor: ((max_count * samples.len()) as f64 / value_count).max(1.0),
        }
    }
}

/// The distribution of `scale` times a `Beta(alpha, beta)` variable. It is constant 0 if `alpha` is 0.
struct MeanDistribution {
    alpha: f64,
    beta: f64,
    scale: f64,
}

impl MeanDistribution {
    /// Approximates the mean of non-negative `values` and one extra 0 under uniform Dirichlet weights, by
    /// the beta distribution with the same range, mean and variance.
    fn from_values(values: &[f64]) -> Self {
        let scale = values.iter().copied().fold(0.0, f64::max);
        if scale == 0.0 {
            return Self { alpha: 0.0, beta: 1.0, scale: 1.0 };
        }
        let weight_count = values.len() as f64 + 1.0;
        let mean = values.iter().sum::<f64>() / scale / weight_count;
        let mut sum_of_squares = mean * mean;
        for value in values {
            sum_of_squares += (value / scale - mean).powi(2);
        }
        let variance = sum_of_squares / weight_count / (weight_count + 1.0);
        let concentration = mean * (1.0 - mean) / variance - 1.0;
        Self { alpha: mean * concentration, beta: (1.0 - mean) * concentration, scale }
    }

    fn compute_cdf(&self, value: f64) -> f64 {
        let Self { alpha, beta, scale } = *self;
        if alpha.min(beta) > MAX_EXACT_SHAPE {
            let mean = alpha / (alpha + beta);
            let deviation = (mean * (1.0 - mean) / (alpha + beta + 1.0)).sqrt();
            return Normal::standard().cdf((value / scale - mean) / deviation);
        }
        Beta::new(alpha, beta).map_or(1.0, |distribution| distribution.cdf(value / scale))
    }

    /// Finds the [`TAIL_PROBABILITY`] quantile by bisection. The `inverse_cdf` of `statrs` can fail for
    /// extreme shape parameters.
    fn compute_lower_bound(&self) -> f64 {
        let mut low = 0.0_f64;
        let mut high = self.scale * self.alpha / (self.alpha + self.beta);
        for _ in 0..BISECTION_STEP_COUNT {
            let midpoint = low.midpoint(high);
            if self.compute_cdf(midpoint) < TAIL_PROBABILITY {
                low = midpoint;
            } else {
                high = midpoint;
            }
        }
        low
    }
}
