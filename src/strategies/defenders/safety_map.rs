//! `safety-map`: the flee field of roguelikes, also known as a Dijkstra flee map.
//!
//! Maximising the distance from the attackers greedily ends in the nearest corner. So the strategy
//! multiplies the attackers' distance field by about -2, and runs a second search with those values as
//! initial distances. Distant cells then have values low enough to outweigh nearby corners, and gradient
//! descent leads out of a room through its exits.

use std::{
    cmp::{Ordering, Reverse},
    sync::Arc,
};

use crate::{
    map::{CELL, Cell, Directions, Map, Speed},
    pathfinding::{Field, Reached, UNREACHED},
    sim::{Bot, Intent, Mind, Scratch, Strategy, WorldView},
    strategies::shared::distance_to_cells,
};

/// A map with a larger area than this is searched only every few ticks, but at least once per cell that
/// an attacker moves.
const MAX_CELLS_PER_TICK: usize = 1 << 17;

/// The distance multiplier, in tenths, for defenders that are slower than the attackers.
const SLOWER_MULTIPLIER_TENTHS: u64 = 14;

/// The distance multiplier, in tenths, for defenders with the attackers' speed.
const EQUAL_MULTIPLIER_TENTHS: u64 = 20;

/// The distance multiplier, in tenths, for faster defenders, which can take a longer path to a better cell.
const FASTER_MULTIPLIER_TENTHS: u64 = 30;

/// The flee field treats cells as walls if they are less than this number of steps from an attacker.
const ATTACKER_CLEARANCE_CELLS: u32 = 2;

#[derive(Clone, Default)]
pub(crate) struct SafetyMap {
    /// Shared with snapshots. A rebuild after a snapshot allocates empty buffers instead of copying.
    fields: Arc<FleeFields>,
}

#[derive(Clone, Default)]
struct FleeFields {
    /// The area of the map in cells, or 0 before the first rebuild.
    map_area: usize,
    attacker_distances: Scratch<Field>,
    flee_field: Scratch<Field>,
}

impl Strategy for SafetyMap {
    type Memory = ();

    fn plan(&mut self, defenders: &[Bot], world: &WorldView) {
        let map = world.map();
        let attackers = world.bots().team(defenders[0].team.opponent());
        let attacker_speed = find_max_speed(attackers);
        let ticks_per_cell = (CELL / attacker_speed.points()) as usize;
        let interval_ticks = map.size().area().div_ceil(MAX_CELLS_PER_TICK).min(ticks_per_cell);
        if self.fields.map_area > 0 && !world.tick().is_multiple_of(interval_ticks as u64) {
            return;
        }

        let multiplier_tenths = match find_max_speed(defenders).cmp(&attacker_speed) {
            Ordering::Less => SLOWER_MULTIPLIER_TENTHS,
            Ordering::Equal => EQUAL_MULTIPLIER_TENTHS,
            Ordering::Greater => FASTER_MULTIPLIER_TENTHS,
        };
        let fields = Arc::make_mut(&mut self.fields);
        fields.map_area = map.size().area();
        fields.compute_attacker_distances(attackers, multiplier_tenths, map);
        fields.seed_flee_field(multiplier_tenths, map);
        if interval_ticks == 1 {
            // The field is used for one tick only, and defenders are usually near a seed, so stop early.
            for defender in defenders {
                fields.flee_field.reach_bot(map, defender.position);
            }
        } else {
            fields.flee_field.finish(map);
        }
    }

    #[inline]
    fn decide(&self, me: &mut Mind<()>, world: &WorldView) -> Intent {
        let bot = me.bot;
        let map = world.map();
        let attacker_distances = &*self.fields.attacker_distances;
        // The inspector shows the whole field, but `plan` may have stopped the search early.
        let completed_field;
        let flee_field = if me.notes.are_wanted() {
            completed_field = clone_and_finish(&self.fields.flee_field, map);
            &completed_field
        } else {
            &*self.fields.flee_field
        };
        me.notes.field("flee field", world, |cell| distance_to_cells(flee_field.at(cell)));

        let descending_directions = flee_field.downhill(map, bot.position);
        if descending_directions.is_empty() && flee_field.at_point(bot.position) == UNREACHED {
            return retreat_from_attackers(me, attacker_distances, world);
        }
        if me.notes.are_wanted() {
            explain_descent(me, flee_field, descending_directions, world);
        }
        descending_directions
            .lowest(|direction| Reverse(attacker_distances.at_point(bot.after(direction))))
            .prefer(bot.heading)
    }

    fn map_changed<'a>(&mut self, _memories: impl Iterator<Item = &'a mut ()>) {
        *self = Self::default();
    }

    fn heap_bytes<'a>(&self, _memories: impl Iterator<Item = &'a ()>) -> usize {
        2 * Field::BYTES_PER_CELL * self.fields.map_area
    }
}

impl FleeFields {
    fn compute_attacker_distances(&mut self, attackers: &[Bot], multiplier_tenths: u64, map: &Map) {
        let sources = attackers.iter().map(|attacker| attacker.position);
        if multiplier_tenths.is_multiple_of(10) {
            self.attacker_distances.measure(map, sources);
        } else {
            // With a fractional multiplier, the rounding of the seed values depends on the last cell in BFS
            // order, which `measure` does not preserve.
            self.attacker_distances.start(map, sources);
            self.attacker_distances.finish(map);
        }
    }

    /// Starts the search of `flee_field`. A seed's initial value decreases with its distance from the attackers.
    fn seed_flee_field(&mut self, multiplier_tenths: u64, map: &Map) {
        let max_distance = self.attacker_distances.bound();
        let to_seed = |reached: Reached| {
            let initial_value = u64::from(max_distance - reached.distance) * multiplier_tenths / 10;
            (reached.cell, initial_value as u32)
        };

        // A faster defender survives indefinitely on a safe loop, but not in the farthest dead end.
        let mut safe_loop_cells = self
            .attacker_distances
            .reached()
            .filter(|reached| map.havens().contains(reached.cell))
            .peekable();
        if multiplier_tenths == FASTER_MULTIPLIER_TENTHS && safe_loop_cells.peek().is_some() {
            self.flee_field.start_at(map, safe_loop_cells.map(to_seed));
        } else {
            // Any other cell would be relaxed by a more distant neighbour, so only local maxima are seeds.
            self.flee_field.start_at(map, self.attacker_distances.peaks().map(to_seed));
        }

        for cell in self.attacker_distances.within(ATTACKER_CLEARANCE_CELLS) {
            self.flee_field.avoid(cell);
        }
    }
}

/// The fallback for a bot outside the flee field: any move that increases its distance from the attackers.
fn retreat_from_attackers(me: &mut Mind<()>, attacker_distances: &Field, world: &WorldView) -> Intent {
    let bot = me.bot;
    let open_directions = world.open(&bot);
    let distance = attacker_distances.at_point(bot.position);
    let distance_after = |direction| attacker_distances.at_point(bot.after(direction));
    let scored_directions = if distance == UNREACHED { Directions::NONE } else { open_directions };
    me.notes
        .scores("points from an attacker", scored_directions, |direction| distance_after(direction).into());
    me.notes.reason(|| match distance {
        UNREACHED => "It knows of no attacker that can reach it.",
        _ => "It is cut off from every refuge, and backs away while it can.",
    });
    open_directions.filter(|direction| distance_after(direction) > distance).prefer(bot.heading)
}

fn explain_descent(
    me: &mut Mind<()>,
    flee_field: &Field,
    descending_directions: Directions,
    world: &WorldView,
) {
    let bot = me.bot;
    let Some(start) = flee_field.nearest(bot.position) else { return };
    let value_after = |direction| flee_field.at_point(bot.after(direction));
    let scored_directions = world.open(&bot).filter(|direction| value_after(direction) != UNREACHED);
    me.notes.scores("height in the flee field", scored_directions, |direction| value_after(direction).into());
    let waypoints: Vec<_> = flee_field.walk(world.map(), start.cell).map(Cell::centre).collect();
    me.notes.route(waypoints[waypoints.len() - 1], || waypoints);
    me.notes.reason(|| match descending_directions.len() {
        0 => "It is at the bottom of the flee field: no refuge is worth the run.",
        _ => "It walks down the flee field, toward the best refuge.",
    });
}

fn find_max_speed(bots: &[Bot]) -> Speed {
    bots.iter().map(|bot| bot.speed).max().unwrap_or_default()
}

fn clone_and_finish(field: &Field, map: &Map) -> Field {
    let mut field = field.clone();
    field.finish(map);
    field
}
