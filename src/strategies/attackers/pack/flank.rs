//! Assigns a squad's roles, based on the cover heuristic (Isaza et al., 2008).
//!
//! The target's *Voronoi region* is the set of cells that it reaches before the attackers. The nearest
//! attacker chases the target. Each further attacker moves to the cell that cuts off the largest part of
//! the region that the earlier attackers leave. An attacker that can reach no useful cut in time
//! approaches by a path that is disjoint from the earlier attackers' paths.

use super::squad::{Role, SearchBuffers, SquadMember};
use crate::{
    map::{CELL, Cell, Grid, Map},
    pathfinding::{Field, Reached, Visit},
    sim::{Bot, WorldView},
};

/// The distance, in points, by which the searches extend beyond the farthest attacker.
const SEARCH_MARGIN: u32 = 12 * CELL as u32;

/// A cut is useful if it removes at least `1 / MIN_CUT_DIVISOR` of the target's Voronoi region.
const MIN_CUT_DIVISOR: u32 = 8;

/// A cell at which an attacker would block a subtree of the target's BFS tree.
struct Cut {
    cell: Cell,
    /// The path distance from the target to `cell`, in points.
    target_distance: u32,
    /// The number of cells of the target's Voronoi region in the subtree.
    cell_count: u32,
}

/// Assigns a role and a path to each member of `squad` that is not a path guard, and returns the chaser's
/// path distance to `target`. The BFS in `buffers.target_distances` must have been started.
pub(super) fn assign_roles(
    squad: &mut [SquadMember],
    target: &Bot,
    world: &WorldView,
    buffers: &mut SearchBuffers,
) -> Option<u32> {
    let map = world.map();
    let members = sort_by_arrival_time(squad, world, &mut buffers.target_distances);
    let get_distance =
        |member: &SquadMember| buffers.target_distances.at_point(member.get_bot(world).position);
    let chaser_distance = get_distance(members.first()?);
    let search_radius = members.iter().map(get_distance).max()?.saturating_add(SEARCH_MARGIN);

    let chaser = &mut members[0];
    chaser.role = Role::Chaser;
    chaser.path.set_pursuit_path(&buffers.target_distances, map, chaser.get_bot(world), target.position);

    for rank in 1..members.len() {
        let (earlier_members, later_members) = members.split_at_mut(rank);
        let member = &mut later_members[0];
        let attacker = member.get_bot(world);
        if let Some(cut) = find_best_cut(attacker, earlier_members, target, search_radius, world, buffers) {
            member.role = Role::Interceptor { cut_cell_count: cut.cell_count };
            member.path.set_path_from_source(&buffers.member_distances, map, cut.cell);
        } else {
            member.role = Role::Flanker;
            start_disjoint_bfs(&mut buffers.member_distances, attacker, earlier_members, target, map);
            member.path.set_path_to_source(&mut buffers.member_distances, map, attacker.position);
        }
    }
    Some(chaser_distance)
}

/// Sorts `squad` by travel time to the target, with the path guards last. Returns the other members.
fn sort_by_arrival_time<'a>(
    squad: &'a mut [SquadMember],
    world: &WorldView,
    target_distances: &mut Field,
) -> &'a mut [SquadMember] {
    let mut non_guard_count = 0;
    for member in squad.iter() {
        if member.role != Role::PathGuard {
            target_distances.reach_bot(world.map(), member.get_bot(world).position);
            non_guard_count += 1;
        }
    }
    squad.sort_unstable_by_key(|member| {
        let attacker = member.get_bot(world);
        let travel_time = attacker.speed.time_for(target_distances.at_point(attacker.position));
        (member.role == Role::PathGuard, travel_time, member.id)
    });
    &mut squad[..non_guard_count]
}

/// Starts a BFS from `target` in `field` that treats the paths of `earlier_members` as walls, except for
/// the cells that `target` or `attacker` overlaps.
fn start_disjoint_bfs(
    field: &mut Field,
    attacker: &Bot,
    earlier_members: &[SquadMember],
    target: &Bot,
    map: &Map,
) {
    field.start(map, [target.position]);
    for member in earlier_members {
        for cell in member.path.remaining_cells() {
            if !target.position.overlaps(cell.centre()) && !attacker.position.overlaps(cell.centre()) {
                field.avoid(cell);
            }
        }
    }
}

/// Finds the largest useful cut that `attacker` reaches no later than `target`. Afterwards,
/// `buffers.member_distances` contains the path from `attacker` to that cut.
fn find_best_cut(
    attacker: &Bot,
    earlier_members: &[SquadMember],
    target: &Bot,
    search_radius: u32,
    world: &WorldView,
    buffers: &mut SearchBuffers,
) -> Option<Cut> {
    let map = world.map();
    let SearchBuffers { target_distances, member_distances, teammate_distances, subtree_sizes } = buffers;
    let expand_to_radius = |field: &mut Field| {
        field.flood(
            map,
            |reached| if reached.distance > search_radius { Visit::Pause } else { Visit::Spread },
        );
    };
    teammate_distances.start(map, earlier_members.iter().map(|member| member.get_bot(world).position));
    world.side_by_side(|| expand_to_radius(teammate_distances), || expand_to_radius(target_distances));

    let chaser_speed = earlier_members[0].get_bot(world).speed;
    let is_in_target_region = |reached: &Reached| {
        target.speed.time_for(reached.distance) < chaser_speed.time_for(teammate_distances.at(reached.cell))
    };
    let cuts = list_useful_cuts(target_distances, is_in_target_region, map, subtree_sizes);

    member_distances.start(map, [attacker.position]);
    for cut in cuts.into_iter().rev() {
        let target_arrival_time = target.speed.time_for(cut.target_distance);
        let is_too_far = |distance| attacker.speed.time_for(distance) > target_arrival_time;
        // The Manhattan distance is a lower bound, which rejects most cuts without a search.
        if is_too_far(attacker.position.manhattan(cut.cell.centre())) {
            continue;
        }
        member_distances.flood(map, |reached| {
            if reached.distance > search_radius || is_too_far(reached.distance) {
                Visit::Pause
            } else {
                Visit::Spread
            }
        });
        if !is_too_far(member_distances.at(cut.cell)) {
            return Some(cut);
        }
    }
    None
}

/// Lists the cuts that satisfy [`MIN_CUT_DIVISOR`], in ascending order of size.
fn list_useful_cuts(
    target_distances: &Field,
    is_in_target_region: impl Fn(&Reached) -> bool,
    map: &Map,
    subtree_sizes: &mut Grid<u32>,
) -> Vec<Cut> {
    if subtree_sizes.size() != map.size() {
        *subtree_sizes = Grid::new(map.size());
    }

    // Reverse BFS order visits children before their parents, so one pass computes all subtree sizes.
    let mut region_size = 0;
    let mut cuts = Vec::new();
    for reached in target_distances.reached().rev() {
        let subtree_size = 1 + std::mem::take(&mut subtree_sizes[reached.cell]);
        if !is_in_target_region(&reached) {
            continue;
        }
        region_size += 1;
        if let Some(parent_direction) = target_distances.step_back(reached.cell) {
            subtree_sizes[reached.cell.neighbour(parent_direction)] += subtree_size;
        }
        // `region_size` only grows, so a cut that is too small now can be discarded early.
        if subtree_size * MIN_CUT_DIVISOR >= region_size {
            cuts.push(Cut {
                cell: reached.cell,
                target_distance: reached.distance,
                cell_count: subtree_size,
            });
        }
    }
    cuts.retain(|cut| cut.cell_count * MIN_CUT_DIVISOR >= region_size);
    cuts.sort_by_key(|cut| cut.cell_count);
    cuts
}
