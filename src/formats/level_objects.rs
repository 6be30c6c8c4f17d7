//! Converts the objects of a Tiled or LDtk level into spawn points, patrol routes and goals.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use bevy::math::DVec2;

use super::{
    imported_map::{ImportedMap, SpawnPoint},
    name_rules::{self, ObjectRole},
};
use crate::map::{
    Cell, MAX_SIDE, MAX_WAYPOINTS, Map, Point, Team,
    spatial::{KdTree, NO_NEIGHBOUR},
};

/// The maximum distance, in cells along each axis, by which an object is moved out of a wall.
/// Level designers often put an exit door inside a wall.
const MAX_SNAP_DISTANCE: i32 = 2;

/// The number of bytes of an object's name that are searched for keywords.
const MAX_NAME_BYTES: usize = 100;

/// The bound on the magnitude of an object's cell coordinates, which keeps their sums from overflowing.
const MAX_COORDINATE: f64 = 1e6;

/// The number of nearest attackers that are candidates for an unreferenced route.
const ROUTE_CANDIDATE_COUNT: usize = 8;

/// A Tiled object or an LDtk entity.
pub(super) struct LevelObject {
    /// In order of precedence: the object's name, its class or tags, and its layer's name.
    pub(super) names: Vec<String>,
    pub(super) cell: Cell,
    /// The vertices of a polyline or polygon, or the points of an LDtk field. Otherwise empty.
    pub(super) waypoints: Vec<Cell>,
    /// The keys by which other objects can reference this object.
    pub(super) ids: Vec<String>,
    /// The values of the object's route properties. Each may be in the `ids` of another object.
    pub(super) route_references: Vec<String>,
}

impl LevelObject {
    fn has_waypoints(&self) -> bool {
        !self.waypoints.is_empty()
    }

    /// Whether the object has waypoints and is named as a route.
    fn is_route(&self) -> bool {
        self.has_waypoints() && self.names.iter().any(|name| name_rules::is_route_name(name))
    }

    /// Returns the role of the first name that has a role. A route has none, even if named `guard path`.
    fn infer_role(&self) -> Option<ObjectRole> {
        if self.is_route() {
            return None;
        }
        self.names.iter().find_map(|name| name_rules::infer_role(name))
    }
}

/// The counts of objects that were not imported at their original cells.
#[derive(Default)]
pub(super) struct ObjectCounts {
    /// Objects that were moved from a wall to the nearest floor cell.
    moved_count: usize,
    /// Objects with a role, but no floor cell within [`MAX_SNAP_DISTANCE`].
    dropped_count: usize,
    /// Objects with neither a role nor waypoints.
    ignored_count: usize,
}

impl ObjectCounts {
    /// Returns a sentence for the import summary, or an empty string if every count is 0.
    pub(super) fn format_summary(&self) -> String {
        let mut phrases = Vec::new();
        for (object_count, description) in [
            (self.moved_count, "moved out of a wall"),
            (self.dropped_count, "left out, far from any floor"),
            (self.ignored_count, "ignored"),
        ] {
            if object_count > 0 {
                phrases.push(format!("{object_count} {description}"));
            }
        }
        if phrases.is_empty() { String::new() } else { format!(" Objects: {}.", phrases.join("; ")) }
    }
}

/// Truncates `name` to at most [`MAX_NAME_BYTES`], at a character boundary.
pub(super) fn truncate_name(name: &str) -> &str {
    &name[..name.floor_char_boundary(MAX_NAME_BYTES)]
}

/// Returns the cell that contains `position`, which is measured in cells.
pub(super) fn floor_to_cell(position: DVec2) -> Cell {
    let floor_coordinate = |coordinate: f64| coordinate.clamp(-MAX_COORDINATE, MAX_COORDINATE).floor() as i32;
    Cell::new(floor_coordinate(position.x), floor_coordinate(position.y))
}

/// Adds a spawn point or a goal to `map` for each of `objects` that has a role.
pub(super) fn import_objects(map: Map, objects: &[LevelObject]) -> (ImportedMap, ObjectCounts) {
    let roles = assign_roles(objects);
    let attacker_indices: Vec<_> =
        (0..objects.len()).filter(|&index| roles[index] == Some(ObjectRole::Bot(Team::Attacker))).collect();
    let routes = assign_routes(objects, &attacker_indices);

    let mut spawn_points = Vec::new();
    let mut goals = Vec::new();
    let mut counts = ObjectCounts::default();
    for (object_index, object) in objects.iter().enumerate() {
        let Some(role) = roles[object_index] else {
            if !object.has_waypoints() {
                counts.ignored_count += 1;
            }
            continue;
        };
        let Some(cell) = snap_to_floor(&map, object.cell) else {
            counts.dropped_count += 1;
            continue;
        };
        if cell != object.cell {
            counts.moved_count += 1;
        }

        let team = match role {
            ObjectRole::Goal(goal) => {
                goals.push((cell, goal));
                continue;
            }
            ObjectRole::Bot(team) => team,
            ObjectRole::FallbackDefender => Team::Defender,
        };
        let route = match routes.get(&object_index) {
            Some(&route_index) => snap_route_to_floor(&map, &objects[route_index].waypoints),
            None => Vec::new(),
        };
        spawn_points.push(SpawnPoint { team, cell, route });
    }

    let goals = goals.into_iter().collect();
    (ImportedMap { map, spawn_points, goals, should_spawn_missing_team: true }, counts)
}

/// Returns each object's role. Fallback defenders lose their role if any object is named as a defender.
fn assign_roles(objects: &[LevelObject]) -> Vec<Option<ObjectRole>> {
    let mut roles: Vec<_> = objects.iter().map(LevelObject::infer_role).collect();
    if roles.contains(&Some(ObjectRole::Bot(Team::Defender))) {
        for role in &mut roles {
            if *role == Some(ObjectRole::FallbackDefender) {
                *role = None;
            }
        }
    }
    roles
}

/// Returns the floor cell nearest to `cell` within [`MAX_SNAP_DISTANCE`].
fn snap_to_floor(map: &Map, cell: Cell) -> Option<Cell> {
    if map.is_floor(cell) {
        return Some(cell);
    }
    cell.block(MAX_SNAP_DISTANCE)
        .filter(|&candidate| map.is_floor(candidate))
        .min_by_key(|candidate| candidate.centre().distance_squared(cell.centre()))
}

/// Snaps the first [`MAX_WAYPOINTS`] of `waypoints` to floor, and drops those with no floor nearby.
fn snap_route_to_floor(map: &Map, waypoints: &[Cell]) -> Vec<Cell> {
    waypoints.iter().take(MAX_WAYPOINTS).filter_map(|&waypoint| snap_to_floor(map, waypoint)).collect()
}

/// Maps the index of each attacker that has a route to the index of the object with its waypoints.
fn assign_routes(objects: &[LevelObject], attacker_indices: &[usize]) -> HashMap<usize, usize> {
    let mut routes = find_explicit_routes(objects, attacker_indices);
    assign_unreferenced_routes(objects, attacker_indices, &mut routes);
    routes
}

/// Finds the attackers that have waypoints, or that reference an object with waypoints.
fn find_explicit_routes(objects: &[LevelObject], attacker_indices: &[usize]) -> HashMap<usize, usize> {
    let mut route_index_by_id = HashMap::new();
    for (object_index, object) in objects.iter().enumerate() {
        if object.has_waypoints() {
            for id in &object.ids {
                route_index_by_id.insert(id, object_index);
            }
        }
    }

    let mut routes = HashMap::new();
    for &attacker_index in attacker_indices {
        let attacker = &objects[attacker_index];
        if attacker.has_waypoints() {
            routes.insert(attacker_index, attacker_index);
        } else if let Some(&route_index) =
            attacker.route_references.iter().find_map(|id| route_index_by_id.get(id))
        {
            routes.insert(attacker_index, route_index);
        }
    }
    routes
}

/// Assigns each route that is not in `routes` to the unassigned attacker nearest to its first waypoint.
///
/// If the nearest [`ROUTE_CANDIDATE_COUNT`] attackers were assigned earlier routes, the route goes to
/// the first unassigned attacker in file order.
fn assign_unreferenced_routes(
    objects: &[LevelObject],
    attacker_indices: &[usize],
    routes: &mut HashMap<usize, usize>,
) {
    let referenced_routes: HashSet<usize> = routes.values().copied().collect();
    let unassigned_attackers = attacker_indices.iter().filter(|index| !routes.contains_key(index));
    let mut attacker_tree = KdTree::default();
    attacker_tree
        .rebuild(unassigned_attackers.map(|&index| (to_tree_position(objects[index].cell), index as u32)));

    let mut fallback_attackers = attacker_indices.iter().copied();
    for (route_index, route) in objects.iter().enumerate() {
        if !route.is_route() || referenced_routes.contains(&route_index) {
            continue;
        }
        let mut neighbours = [NO_NEIGHBOUR; ROUTE_CANDIDATE_COUNT];
        attacker_tree.find_nearest(to_tree_position(route.waypoints[0]), &mut neighbours);
        let nearest_attackers = neighbours
            .into_iter()
            .filter(|&neighbour| neighbour != NO_NEIGHBOUR)
            .map(|(_, Reverse(attacker_index))| attacker_index as usize);

        let mut candidates = nearest_attackers.chain(&mut fallback_attackers);
        if let Some(attacker_index) = candidates.find(|index| !routes.contains_key(index)) {
            routes.insert(attacker_index, route_index);
        }
    }
}

/// Returns the centre of `cell`, clamped to the coordinate range of a [`KdTree`].
fn to_tree_position(cell: Cell) -> Point {
    Cell::new(cell.x.clamp(0, MAX_SIDE), cell.y.clamp(0, MAX_SIDE)).centre()
}
