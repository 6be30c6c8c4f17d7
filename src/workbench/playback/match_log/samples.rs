//! A time series of the teams' metrics, which is downsampled as the round grows.

use crate::sim::TeamMetrics;

/// At this count, the sampling interval doubles and every second sample is dropped.
const MAX_SAMPLE_COUNT: usize = 600;

/// The metrics at one tick.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub tick: u64,
    /// The number of defenders on the map.
    pub defender_count: usize,
    /// The cumulative metrics, indexed by team.
    pub teams: [TeamMetrics; 2],
}

#[derive(Default)]
pub struct SampleStream {
    samples: Vec<Sample>,
    /// The base-2 logarithm of the number of ticks between samples.
    interval_log2: u32,
}

impl SampleStream {
    pub(super) fn as_slice(&self) -> &[Sample] {
        &self.samples
    }

    /// Whether `tick` is a multiple of the sampling interval.
    pub(super) fn is_due(&self, tick: u64) -> bool {
        tick.trailing_zeros() >= self.interval_log2
    }

    pub(super) fn push(&mut self, sample: Sample) {
        if self.samples.len() == MAX_SAMPLE_COUNT {
            self.interval_log2 += 1;
            self.samples.retain(|sample| sample.tick.trailing_zeros() >= self.interval_log2);
        }
        self.samples.push(sample);
    }

    /// Discards the samples at or after `tick`.
    pub(super) fn invalidate_from(&mut self, tick: u64) {
        self.samples.retain(|sample| sample.tick < tick);
        if tick == 0 {
            self.interval_log2 = 0;
        }
    }
}
