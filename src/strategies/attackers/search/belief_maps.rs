//! A team's record of the cells that it has observed, and of the likely positions of lost defenders.

use super::occupancy_map::OccupancyMap;
use crate::{
    map::{CELL, Cell, Grid, Map, SightRange, Speed, Team},
    sim::{Bot, TICKS_PER_SECOND, WorldView},
};

/// The interval at which each attacker records the cells that it can see.
const OBSERVATION_INTERVAL_TICKS: u64 = 3;

/// The upper bound on a limited sight range when observations are recorded.
const MAX_OBSERVATION_RANGE_CELLS: u16 = 24;

/// The age, at the start of the match, of a cell that has never been observed.
pub(super) const INITIAL_AGE_TICKS: u64 = 3000;

#[derive(Clone)]
pub(super) struct BeliefMaps {
    /// For each cell, 1 + the tick of its last observation, or 0 if it has never been observed.
    observation_times: Grid<u32>,
    pub(super) occupancy: OccupancyMap,
    /// The last tick on which the team lost a defender.
    last_loss_tick: u64,
    /// The speed of the most recently lost defender, which is the diffusion rate of `occupancy`.
    lost_defender_speed: Speed,
}

impl BeliefMaps {
    pub(super) fn new(map: &Map) -> Self {
        Self {
            observation_times: Grid::new(map.size()),
            occupancy: OccupancyMap::new(map),
            last_loss_tick: 0,
            lost_defender_speed: Speed::default(),
        }
    }

    /// Advances the maps by one tick. The occupancy map is cleared `timeout_ticks` after the last loss.
    pub(super) fn update(&mut self, team: Team, timeout_ticks: u64, world: &WorldView) {
        self.record_lost_defenders(team, world);
        self.advance_occupancy(team, timeout_ticks, world);
        for attacker in world.bots().team(team) {
            if is_update_due(attacker, OBSERVATION_INTERVAL_TICKS, world) {
                self.record_observation(attacker, world);
            }
        }
    }

    /// Adds occupancy for each defender that was detected on the previous tick, but not on this tick.
    fn record_lost_defenders(&mut self, team: Team, world: &WorldView) {
        let map = world.map();
        for sighting in world.sightings(team) {
            let defender = sighting.bot;
            if sighting.tick + 1 != world.tick() || !map.fits(defender.position) {
                continue;
            }
            // The defender's last cell may still be visible, so its neighbours get occupancy too.
            let last_cell = defender.position.cell();
            for cell in map.neighbours(last_cell).chain([last_cell]) {
                self.occupancy.add_defender(cell);
            }
            self.last_loss_tick = world.tick();
            self.lost_defender_speed = defender.speed;
        }
    }

    /// Diffuses the occupancy by one cell whenever the lost defender could have moved one cell.
    fn advance_occupancy(&mut self, team: Team, timeout_ticks: u64, world: &WorldView) {
        let has_timed_out = world.tick() - self.last_loss_tick > timeout_ticks;
        let are_all_detected = world.bots().team(team.opponent()).len() == world.team_size(team.opponent());
        if has_timed_out || are_all_detected {
            self.occupancy.clear();
            return;
        }

        let speed_tenths = self.lost_defender_speed.tenths() as u64;
        let count_cells_moved = |tick: u64| tick * speed_tenths / (10 * CELL as u64);
        if !self.occupancy.is_empty() && count_cells_moved(world.tick()) < count_cells_moved(world.tick() + 1)
        {
            let is_observed = |cell| is_current_observation(self.observation_times[cell], world);
            self.occupancy.diffuse(world.map(), world.field_from(team), is_observed);
        }
    }

    /// Marks each cell that `attacker` can see as observed and unoccupied.
    fn record_observation(&mut self, attacker: &Bot, world: &WorldView) {
        let mut viewpoint = world.viewpoint(attacker);
        if let SightRange::Cells(range_cells) = &mut viewpoint.sight.range {
            *range_cells = MAX_OBSERVATION_RANGE_CELLS.min(*range_cells);
        }
        for cell in viewpoint.cells(world.map()) {
            self.observation_times[cell] = world.tick() as u32 + 1;
            self.occupancy.clear_cell(cell);
        }
    }

    /// Whether `cell` was observed within the last [`OBSERVATION_INTERVAL_TICKS`].
    pub(super) fn is_observed(&self, cell: Cell, world: &WorldView) -> bool {
        is_current_observation(self.observation_times[cell], world)
    }

    /// The number of ticks since `cell` was last observed.
    pub(super) fn age_ticks(&self, cell: Cell, world: &WorldView) -> u64 {
        match self.observation_times[cell] {
            0 => world.tick() + INITIAL_AGE_TICKS,
            observation_time => world.tick() + 1 - u64::from(observation_time),
        }
    }

    /// The age of `cell` in seconds, for display. It excludes [`INITIAL_AGE_TICKS`].
    pub(super) fn age_seconds(&self, cell: Cell, world: &WorldView) -> f32 {
        let age_ticks = self.age_ticks(cell, world).min(world.tick() + OBSERVATION_INTERVAL_TICKS);
        age_ticks as f32 / TICKS_PER_SECOND as f32
    }

    pub(super) fn heap_bytes(&self) -> usize {
        2 * size_of::<u32>() * self.observation_times.size().area()
    }
}

fn is_current_observation(observation_time: u32, world: &WorldView) -> bool {
    observation_time > 0 && u64::from(observation_time) + OBSERVATION_INTERVAL_TICKS > world.tick()
}

/// Returns `true` once every `interval_ticks`. The phase depends on the id of `bot`, which spreads the
/// team's periodic work over the interval.
pub(super) fn is_update_due(bot: &Bot, interval_ticks: u64, world: &WorldView) -> bool {
    (world.tick() + u64::from(bot.id.0)).is_multiple_of(interval_ticks)
}
