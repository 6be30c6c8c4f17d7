//! An occupancy map (Isla, 2013): the likelihood that each cell contains a lost defender.
//!
//! The likelihood starts at the defender's last detected position, and diffuses at the defender's speed.
//! It is set to 0 in every cell that the team observes.

use crate::{
    map::{Cell, Grid, Map},
    pathfinding::Field,
};

/// The fixed-point likelihood of a cell in which a defender has just been lost.
const INITIAL_LIKELIHOOD: u32 = 1 << 28;

/// The diffusion weight of the cell itself.
const STAY_WEIGHT: u32 = 2;

/// The diffusion weight of a neighbour that is no farther from the attackers.
const APPROACH_WEIGHT: u32 = 1;

/// The diffusion weight of a neighbour that is farther from the attackers.
const RETREAT_WEIGHT: u32 = 8;

/// Each diffusion step removes `1 / DECAY_DIVISOR` of the likelihood.
const DECAY_DIVISOR: u32 = 8;

#[derive(Clone, Default)]
pub(super) struct OccupancyMap {
    likelihoods: Grid<u32>,
    /// A superset of the cells with a nonzero likelihood.
    active_cells: Vec<Cell>,
}

impl OccupancyMap {
    pub(super) fn new(map: &Map) -> Self {
        Self { likelihoods: Grid::new(map.size()), active_cells: Vec::new() }
    }

    pub(super) fn get_likelihood(&self, cell: Cell) -> u32 {
        self.likelihoods[cell]
    }

    pub(super) fn is_empty(&self) -> bool {
        self.active_cells.is_empty()
    }

    pub(super) fn add_defender(&mut self, cell: Cell) {
        self.add_likelihood(cell, INITIAL_LIKELIHOOD);
    }

    pub(super) fn clear_cell(&mut self, cell: Cell) {
        self.likelihoods[cell] = 0;
    }

    pub(super) fn clear(&mut self) {
        for cell in self.active_cells.drain(..) {
            self.likelihoods[cell] = 0;
        }
    }

    /// Runs one diffusion step. No likelihood flows into a cell for which `is_observed` returns `true`.
    pub(super) fn diffuse(
        &mut self,
        map: &Map,
        attacker_distances: &Field,
        is_observed: impl Fn(Cell) -> bool,
    ) {
        for (cell, likelihood) in self.take_likelihoods() {
            let weighted_neighbours = map.neighbours(cell).map(|neighbour| {
                let is_retreat = attacker_distances.at(neighbour) > attacker_distances.at(cell);
                (neighbour, if is_retreat { RETREAT_WEIGHT } else { APPROACH_WEIGHT })
            });
            let destinations = weighted_neighbours
                .chain([(cell, STAY_WEIGHT)])
                .filter(|&(destination, _)| !is_observed(destination));
            let total_weight: u32 = destinations.clone().map(|(_, weight)| weight).sum();
            let likelihood_per_weight = (likelihood - likelihood / DECAY_DIVISOR) / total_weight.max(1);
            for (destination, weight) in destinations {
                self.add_likelihood(destination, likelihood_per_weight * weight);
            }
        }
    }

    /// Clears the map, and returns each cell that had a nonzero likelihood, with that likelihood.
    fn take_likelihoods(&mut self) -> Vec<(Cell, u32)> {
        let mut entries = Vec::with_capacity(self.active_cells.len());
        for cell in self.active_cells.drain(..) {
            let likelihood = std::mem::take(&mut self.likelihoods[cell]);
            if likelihood > 0 {
                entries.push((cell, likelihood));
            }
        }
        entries
    }

    fn add_likelihood(&mut self, cell: Cell, amount: u32) {
        if self.likelihoods[cell] == 0 && amount > 0 {
            self.active_cells.push(cell);
        }
        self.likelihoods[cell] = self.likelihoods[cell].saturating_add(amount);
    }
}
