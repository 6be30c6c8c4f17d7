//! The systems and observers that record one match's contribution to the heat maps.

use bevy::prelude::*;
use fnv::FnvHashSet;
use serde::{Deserialize, Serialize};

use super::heat_map::HeatMaps;
use crate::{
    map::{Cell, Direction, Grid, Sight, Size, Team, Viewpoint},
    sim::{Caught, Escaped, IsBot, Match, Perception, Position, Simulation, Terrain, Tick, TickSet},
};

/// The radius, in cells, within which visibility is tested on every tick. Cells beyond it are tested
/// once per match for each [`ViewKey`].
const NEAR_RADIUS: i32 = 12;

/// One match's contribution to the heat maps. It lists only the cells that the match touched.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct MatchHeat {
    capture_cells: Vec<Cell>,
    /// For each team, the number of ticks that its bots spent in each cell.
    occupancy_ticks: [Vec<(Cell, u32)>; 2],
    /// The cells that an attacker saw or heard. `None` if the attackers' sight was unlimited.
    detected_cells: Option<Vec<Cell>>,
    /// The losing team, and the cells where the defenders ended the match.
    loss: Option<(Team, Vec<Cell>)>,
}

impl MatchHeat {
    /// Adds this match, which the entrants of `pairing` played, to `heat_maps`.
    pub(super) fn add_to(self, heat_maps: &mut HeatMaps, pairing: [usize; 2]) {
        for cell in self.capture_cells {
            heat_maps.capture_counts[cell] += 1;
        }
        for team in Team::BOTH {
            for &(cell, tick_count) in &self.occupancy_ticks[team] {
                let total = &mut heat_maps.occupancy_ticks[team][cell];
                *total = total.saturating_add(tick_count);
            }
        }
        if let Some(detected_cells) = self.detected_cells {
            heat_maps.limited_sight_match_count += 1;
            for cell in detected_cells {
                heat_maps.detection_counts[cell] += 1;
            }
        }
        if let Some((loser, cells)) = self.loss {
            for cell in cells {
                heat_maps.add_loss(loser, pairing[loser], cell);
            }
        }
    }
}

/// A count for each cell, with a list of the cells whose count is not zero.
#[derive(Default)]
struct CellCounter {
    counts: Grid<u32>,
    counted_cells: Vec<Cell>,
}

impl CellCounter {
    fn new(size: Size) -> Self {
        Self { counts: Grid::new(size), counted_cells: Vec::new() }
    }

    fn increment(&mut self, cell: Cell) {
        let count = &mut self.counts[cell];
        if *count == 0 {
            self.counted_cells.push(cell);
        }
        *count = count.saturating_add(1);
    }

    fn into_counts(self) -> Vec<(Cell, u32)> {
        self.counted_cells.into_iter().map(|cell| (cell, self.counts[cell])).collect()
    }
}

/// The counters of the current match.
#[derive(Resource, Default)]
pub(super) struct HeatRecorder {
    occupancy_ticks: [CellCounter; 2],
    /// `None` until the attackers' sight is limited.
    detections: Option<CellCounter>,
    fully_scanned_views: FnvHashSet<ViewKey>,
    capture_cells: Vec<Cell>,
    escape_cells: Vec<Cell>,
}

/// An attacker's viewpoint, quantized to a cell.
#[derive(PartialEq, Eq, Hash)]
struct ViewKey {
    cell: Cell,
    heading: Direction,
    range: i32,
    cone_degrees: i32,
}

impl HeatRecorder {
    /// Adds a recorder, with its observers and systems, to `game`.
    pub(super) fn install_recorder(game: &mut Match) {
        game.init_resource::<Self>();
        game.add_observer(record_capture);
        game.add_observer(record_escape);
        let systems = (
            record_detections.run_if(has_limited_attacker_sight).in_set(TickSet::Steer),
            record_occupancy.in_set(TickSet::Watch),
        );
        game.resource_mut::<Schedules>().add_systems(Tick, systems);
    }

    /// Resets the recorder for the match that `game` has just started.
    pub(super) fn begin_match(game: &mut Match) {
        let size = game.resource::<Terrain>().size();
        let occupancy_ticks = Team::BOTH.map(|_| CellCounter::new(size));
        *game.resource_mut::<Self>() = Self { occupancy_ticks, ..default() };
    }

    /// Takes the record of the finished match, which `winner` won.
    pub(super) fn finish_match(game: &mut Match, winner: Option<Team>) -> MatchHeat {
        let recorder = std::mem::take(&mut *game.resource_mut::<Self>());
        let loss = winner.map(|winner| {
            let mut cells = match winner {
                Team::Attacker => recorder.capture_cells.clone(),
                Team::Defender => recorder.escape_cells,
            };
            cells.extend(game.roster().team(Team::Defender).iter().map(|defender| defender.position.cell()));
            (winner.opponent(), cells)
        });
        MatchHeat {
            capture_cells: recorder.capture_cells,
            occupancy_ticks: recorder.occupancy_ticks.map(CellCounter::into_counts),
            detected_cells: recorder.detections.map(|detections| detections.counted_cells),
            loss,
        }
    }
}

fn record_capture(caught: On<Caught>, mut recorder: ResMut<HeatRecorder>) {
    recorder.capture_cells.push(caught.position.cell());
}

fn record_escape(escaped: On<Escaped>, mut recorder: ResMut<HeatRecorder>) {
    recorder.escape_cells.push(escaped.position.cell());
}

fn record_occupancy(mut recorder: ResMut<HeatRecorder>, bots: Query<(&Team, &Position), IsBot>) {
    for (&team, position) in &bots {
        recorder.occupancy_ticks[team].increment(position.cell());
    }
}

fn has_limited_attacker_sight(perception: Res<Perception>) -> bool {
    perception.sightings(Team::Attacker).is_some()
}

/// Counts each cell that an attacker sees or hears, once per match. Runs before movement, so the
/// viewpoints are those that perception used on this tick.
fn record_detections(
    mut recorder: ResMut<HeatRecorder>,
    map: Res<Terrain>,
    bots: Query<(&Team, &Position, &Direction, &Sight), IsBot>,
) {
    let HeatRecorder { detections, fully_scanned_views, .. } = &mut *recorder;
    let detections = detections.get_or_insert_with(|| CellCounter::new(map.size()));

    for (&team, position, &heading, &sight) in &bots {
        if team != Team::Attacker {
            continue;
        }
        let viewpoint = Viewpoint { position: position.0, heading, sight };
        let mut record_if_detected = |cell: Cell| {
            if detections.counts[cell] == 0 && viewpoint.notices(&map, cell.centre()) {
                detections.increment(cell);
            }
        };

        let range = sight.range.cells().unwrap_or(i32::MAX);
        let view = ViewKey { cell: position.cell(), heading, range, cone_degrees: sight.cone.degrees() };
        if range <= NEAR_RADIUS || fully_scanned_views.insert(view) {
            for cell in viewpoint.iter_cells_in_range(&map) {
                record_if_detected(cell);
            }
        } else {
            for cell in position.cell().block(NEAR_RADIUS) {
                if map.is_floor(cell) {
                    record_if_detected(cell);
                }
            }
        }
    }
}
