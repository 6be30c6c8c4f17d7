//! Coarse games on half or whole cells, for the heuristics of the built-in strategies.
//!
//! Play can contradict their values, so the crate's public interface never returns one.

use super::{
    Problem, Resolution,
    bot_model::{BotModel, Movement},
    game_model::{Fidelity, GameModel},
    lattice::{FloorCounts, LatticeShape},
};
use crate::map::Speed;

const MAX_PHASE_COUNT: usize = 6;

impl Problem {
    /// The estimate in which the bots move between positions that are `spacing` points apart.
    pub(crate) fn estimate_resolution(&self, spacing: i32) -> Resolution {
        let phase_count = self.choose_phase_count();
        let to_model = |speed| BotModel {
            lattice: LatticeShape::new(spacing),
            movement: Movement::PhasedSteps { move_count: self.count_moves(speed, phase_count), phase_count },
        };
        let bots = self.iter_speeds().map(to_model).collect();
        let fidelity = Fidelity::Estimate { ticks_per_round: f64::from(spacing) / self.max_speed() };
        Resolution::new(self, vec![GameModel::new(bots, fidelity, phase_count, FloorCounts::new(&self.map))])
    }

    fn max_speed(&self) -> f64 {
        self.iter_speeds().max().map_or(1.0, f64::from)
    }

    /// The number of phases that best approximates the ratios between the speeds. It first minimizes the
    /// slower bots that move as often as the fastest bot, and then the total error.
    fn choose_phase_count(&self) -> usize {
        let max_speed = self.max_speed();
        let compute_error = |&phase_count: &usize| {
            let mut has_lost_speed_difference = false;
            let mut total_error = 0.0;
            for speed in self.iter_speeds() {
                let move_count = self.count_moves(speed, phase_count);
                has_lost_speed_difference |= f64::from(speed) < max_speed && move_count == phase_count;
                total_error += (move_count as f64 / phase_count as f64 - f64::from(speed) / max_speed).abs();
            }
            (has_lost_speed_difference, (1000.0 * total_error) as u32)
        };
        (1..=MAX_PHASE_COUNT).min_by_key(compute_error).unwrap_or(1)
    }

    /// The number of the `phase_count` phases in which a bot of `speed` moves. A slower bot is rounded down
    /// to fewer moves than the fastest, because any speed difference can decide a chase.
    fn count_moves(&self, speed: Speed, phase_count: usize) -> usize {
        let speed_ratio = f64::from(speed) / self.max_speed();
        if speed_ratio == 1.0 {
            return phase_count;
        }
        ((speed_ratio * phase_count as f64).round() as usize).min(phase_count - 1).max(1)
    }
}

#[cfg(test)]
mod tests {
    use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

    use super::*;
    use crate::{
        map::{CELL, Generator, Goals, Team},
        solver::{BotPositions, GameValue, Solving},
    };

    /// The number of captures that `resolution` predicts for 40 random starts, and their mean tick.
    fn compute_capture_statistics(problem: &Problem, resolution: Resolution) -> (usize, f64) {
        let solution = problem.solve_at(resolution, &Solving::default()).unwrap();
        let cells: Vec<_> = problem.map.size().cells().filter(|&cell| problem.map.is_floor(cell)).collect();
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        let mut capture_ticks = Vec::new();
        for _ in 0..40 {
            let [first, second, defender] = cells.sample_array(rng).unwrap().map(|cell| cell.centre());
            let start = BotPositions::new([first, second], defender);
            if let GameValue::Caught(tick) = solution.estimate(&start, Team::Defender) {
                capture_ticks.push(tick);
            }
        }
        let tick_sum = f64::from(capture_ticks.iter().sum::<u32>());
        (capture_ticks.len(), tick_sum / capture_ticks.len().max(1) as f64)
    }

    #[test]
    fn whole_cell_estimate_is_near_the_exact_solution() {
        let cases = [(2, 2, 2, 1), (2, 3, 2, 2), (2, 4, 6, 3), (1, 3, 2, 4), (1, 2, 4, 5)];
        for (attacker_count, attacker_speed, defender_speed, map_seed) in cases {
            let problem = Problem {
                map: Generator::Loops.generate("9x7".parse().unwrap(), map_seed).into(),
                goals: Goals::default(),
                attacker_speeds: vec![Speed::from_tenths(10 * attacker_speed); attacker_count],
                defender_speed: Speed::from_tenths(10 * defender_speed),
            };
            let (exact_count, exact_mean) = compute_capture_statistics(&problem, problem.exact_resolution());
            let (count, mean) = compute_capture_statistics(&problem, problem.estimate_resolution(CELL));
            let context = format!("speeds {attacker_speed} and {defender_speed}");
            assert!(exact_count.abs_diff(count) <= 6, "{context}: {count} captures, expected {exact_count}");
            assert!(
                (exact_mean - mean).abs() <= 0.25 * exact_mean,
                "{context}: {mean}, expected {exact_mean}"
            );
        }
    }
}
