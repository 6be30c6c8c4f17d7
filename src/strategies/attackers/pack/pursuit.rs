//! One squad's pursuit of one defender. The squad flanks until a timeout, and then builds a cordon.

use super::{
    cordon::Cordon,
    flank,
    squad::{FULL_SQUAD_SIZE, Role, SearchBuffers, SquadMember},
};
use crate::{
    map::{CELL, Map, Speed},
    pathfinding::Field,
    platform::pluralize::format_count,
    sim::{Bot, BotId, Intent, Mind, WorldView},
    strategies::shared::{explain_shortest_path, is_reachable, start_bfs_from, steer_toward},
};

/// The base interval between path plans, which is the time to cross one cell at the default speed.
const REPLAN_INTERVAL_TICKS: u32 = 6;

/// From this path distance to the target, in points, the chaser follows a stored path instead of running
/// a BFS on every tick. Each multiple of this distance also adds [`REPLAN_INTERVAL_TICKS`] to a plan.
const LONG_RANGE_DISTANCE: u32 = 32 * CELL as u32;

/// The upper bound on the first flanking timeout, which excludes the travel time to the target.
const MAX_FLANKING_TICKS: u64 = 240;

/// The flanking timeout per floor cell, which shortens the timeout on a small map.
const FLANKING_TICKS_PER_CELL: u64 = 2;

/// The minimum number of attackers for a cordon on a map with safe loops.
const MIN_CORDON_SIZE_WITH_LOOPS: usize = 2;

#[derive(Clone)]
pub(super) struct Pursuit {
    pub(super) target_id: BotId,
    squad: Vec<SquadMember>,
    /// The path distance from the chaser to the target at the last plan, in points.
    chaser_distance: u32,
    /// The path distance to the target at the start of the pursuit, in points. 0 after a cordon has failed.
    initial_distance: u32,
    /// The number of ticks since the pursuit started or a cordon last failed.
    elapsed_ticks: u64,
    /// Each failure extends the flanking timeout (linear backoff). Otherwise two attackers could end every
    /// chase just before they corner the target.
    failed_cordon_count: u64,
    ticks_until_replan: u32,
    cordon: Option<Cordon>,
}

impl Pursuit {
    /// Starts a pursuit by one attacker, whose path distance to the target is `distance` points.
    pub(super) fn new(target_id: BotId, attacker_id: BotId, distance: u32) -> Self {
        Self {
            target_id,
            squad: vec![SquadMember::new(attacker_id)],
            chaser_distance: distance,
            initial_distance: distance,
            elapsed_ticks: 0,
            failed_cordon_count: 0,
            ticks_until_replan: 0,
            cordon: None,
        }
    }

    pub(super) fn has_member(&self, attacker_id: BotId) -> bool {
        self.squad.iter().any(|member| member.id == attacker_id)
    }

    /// The chaser's path distance to the target, in points. At long range plans are infrequent, so the
    /// estimate decreases by one point per tick between plans.
    pub(super) fn estimate_distance(&self) -> u32 {
        if self.chaser_distance < LONG_RANGE_DISTANCE {
            self.chaser_distance
        } else {
            self.chaser_distance + self.ticks_until_replan
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let path_bytes: usize = self.squad.iter().map(|member| member.path.heap_bytes()).sum();
        path_bytes + self.cordon.as_ref().map_or(0, Cordon::heap_bytes)
    }

    /// Whether the target is still an opponent, and every member is in `attackers` and can reach the target.
    pub(super) fn is_valid(&self, attackers: &[Bot], world: &WorldView) -> bool {
        let Some(target) = world.bots().get(self.target_id) else { return false };
        self.squad.iter().all(|member| {
            let Ok(index) = attackers.binary_search_by_key(&member.id, |attacker| attacker.id) else {
                return false;
            };
            let attacker = &attackers[index];
            attacker.team != target.team && is_reachable(world.map(), attacker, target)
        })
    }

    /// Moves the nearest attackers that can reach the target from `unassigned` into the squad, until the
    /// squad has `squad_size` members.
    ///
    /// A member that is slower than the target cannot guard a path. So for [`FULL_SQUAD_SIZE`], the squad
    /// keeps accepting fast attackers until it has that number of fast members.
    pub(super) fn fill_squad(&mut self, unassigned: &mut Vec<Bot>, squad_size: usize, world: &WorldView) {
        let target = self.get_target(world);
        loop {
            let needs_any_member = self.squad.len() < squad_size;
            let needs_fast_member = squad_size == FULL_SQUAD_SIZE
                && filter_fast_members(&self.squad, target, world).count() < squad_size;
            if !needs_any_member && !needs_fast_member {
                return;
            }
            let nearest_candidate = unassigned
                .iter()
                .enumerate()
                .filter(|(_, attacker)| needs_any_member || attacker.speed >= target.speed)
                .filter(|(_, attacker)| is_reachable(world.map(), attacker, target))
                .min_by_key(|(_, attacker)| attacker.position.manhattan(target.position));
            let Some((index, _)) = nearest_candidate else { return };
            self.squad.push(SquadMember::new(unassigned.remove(index).id));
            self.ticks_until_replan = 0;
        }
    }

    fn get_target<'a>(&self, world: &'a WorldView) -> &'a Bot {
        world.bots().get(self.target_id).expect("a pursuit is removed when its target no longer exists")
    }

    /// Computes the move of every member for this tick.
    pub(super) fn plan(&mut self, world: &WorldView, buffers: &mut SearchBuffers) {
        let target = self.get_target(world);
        self.update_cordon(world, &mut buffers.teammate_distances);
        let have_roles_changed = self.sync_guard_roles();

        buffers.target_distances.start(world.map(), [target.position]);
        if have_roles_changed || self.ticks_until_replan == 0 {
            self.chaser_distance = flank::assign_roles(&mut self.squad, target, world, buffers).unwrap_or(0);
            self.ticks_until_replan =
                REPLAN_INTERVAL_TICKS * (1 + self.chaser_distance / LONG_RANGE_DISTANCE);
        }
        self.elapsed_ticks += 1;
        self.ticks_until_replan -= 1;

        self.steer_members(target, world, &mut buffers.target_distances);
    }

    fn steer_members(&mut self, target: &Bot, world: &WorldView, target_distances: &mut Field) {
        let map = world.map();
        for member in &mut self.squad {
            let attacker = member.get_bot(world);
            if member.role == Role::PathGuard {
                member.intent =
                    self.cordon.as_mut().and_then(|cordon| cordon.steer_guard(attacker, target, map));
                continue;
            }

            let is_chasing_closely =
                member.role == Role::Chaser && self.chaser_distance < LONG_RANGE_DISTANCE;
            if !is_chasing_closely && let Some(direction) = member.path.advance(map, attacker) {
                member.intent = Some(direction);
                continue;
            }

            // A nearby chaser, or a member at the end of its path, steers by the current BFS.
            target_distances.reach_bot(map, attacker.position);
            member.intent = steer_toward(target_distances, map, attacker, target.position);
            member.role = Role::Chaser;
            member.path.clear();
        }
    }

    /// Starts, advances or abandons the cordon.
    fn update_cordon(&mut self, world: &WorldView, scratch_field: &mut Field) {
        let map = world.map();
        let target = self.get_target(world);
        let fast_members = filter_fast_members(&self.squad, target, world);
        if self.elapsed_ticks < self.compute_flanking_timeout(world)
            || fast_members.clone().count() < get_min_cordon_size(map)
        {
            self.cordon = None;
            return;
        }

        let can_continue =
            self.cordon.get_or_insert_default().advance(fast_members, target, map, scratch_field);
        if !can_continue {
            self.cordon = None;
            self.elapsed_ticks = 0;
            self.initial_distance = 0;
            self.failed_cordon_count += 1;
        }
    }

    /// The value of `elapsed_ticks` at which the squad starts a cordon.
    fn compute_flanking_timeout(&self, world: &WorldView) -> u64 {
        let travel_ticks = self.squad[0].get_bot(world).speed.time_for(self.initial_distance) / Speed::TICK;
        let flanking_ticks =
            MAX_FLANKING_TICKS.min(FLANKING_TICKS_PER_CELL * world.map().floor_cells() as u64);
        u64::from(travel_ticks) + flanking_ticks * (1 + self.failed_cordon_count)
    }

    /// Gives [`Role::PathGuard`] to exactly the members that the cordon uses. Returns whether a role changed.
    fn sync_guard_roles(&mut self) -> bool {
        let mut has_changed = false;
        for member in &mut self.squad {
            let is_guard = self.cordon.as_ref().is_some_and(|cordon| cordon.find_guard(member.id).is_some());
            if is_guard != (member.role == Role::PathGuard) {
                member.role = if is_guard { Role::PathGuard } else { Role::Chaser };
                has_changed = true;
            }
        }
        has_changed
    }

    /// Returns the move that [`Pursuit::plan`] computed for one member.
    pub(super) fn decide(&self, me: &mut Mind<()>, world: &WorldView) -> Intent {
        let member = self.squad.iter().find(|member| member.id == me.bot.id)?;
        if me.notes.are_wanted() {
            self.explain_role(member, me, world);
        }
        member.intent
    }

    fn explain_role(&self, member: &SquadMember, me: &mut Mind<()>, world: &WorldView) {
        let target_id = self.target_id;
        let target_position = self.get_target(world).position;
        let position = me.bot.position;
        explain_shortest_path(me, world, || start_bfs_from(world.map(), target_position), target_position);
        match member.role {
            Role::Chaser => {
                me.notes.reason(|| format!("It drives defender {target_id}, by the shortest route."))
            }
            Role::Interceptor { cut_cell_count } => {
                me.notes.reason(|| {
                    format!(
                        "It heads off defender {target_id}, to take {} from the ground that it can reach first.", format_count(cut_cell_count, "cell", "cells")
                    )
                });
                me.notes.route(target_position, || member.path.to_polyline(position));
            }
            Role::Flanker => {
                me.notes.reason(|| {
                    format!("It comes at defender {target_id} by a route that no teammate is using.")
                });
                me.notes.route(target_position, || member.path.to_polyline(position));
            }
            Role::PathGuard => {
                if let Some(cordon) = &self.cordon
                    && let Some(guard) = cordon.find_guard(member.id)
                {
                    guard.explain_path(me, self.get_target(world), world);
                }
            }
        }
    }
}

/// The bots of `squad` that are at least as fast as `target`, and so can guard a path against it.
fn filter_fast_members<'a>(
    squad: &[SquadMember],
    target: &Bot,
    world: &'a WorldView,
) -> impl Iterator<Item = &'a Bot> + Clone {
    squad
        .iter()
        .map(move |member| member.get_bot(world))
        .filter(move |attacker| attacker.speed >= target.speed)
}

/// A cordon of two attackers can fail. On a map without safe loops, two attackers do better by chasing.
fn get_min_cordon_size(map: &Map) -> usize {
    if map.havens().is_empty() { FULL_SQUAD_SIZE } else { MIN_CORDON_SIZE_WITH_LOOPS }
}
