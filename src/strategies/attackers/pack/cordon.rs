//! The cops-and-robbers strategy by which three pursuers win on any planar graph (Aigner and Fromme, 1984).
//!
//! One attacker can *guard* a shortest path. The target's *projection* (its "shadow" in the literature) is
//! the point of the path that has the same distance from the path's start as the target. The projection
//! moves no faster than the target, so the guard can stay on it. A target that enters the path coincides
//! with its projection, and is caught.
//!
//! Two guarded paths confine the target to a *territory*. The third attacker guards a new path across the
//! territory. By planarity, the target is then confined by the new path and at most one old path. So one
//! attacker is free again, and the territory shrinks in each iteration until it is empty.

use std::{cmp::Ordering, sync::Arc};

use crate::{
    map::{CELL, Cell, Grid, Map, Point},
    pathfinding::{Field, UNREACHED, Visit},
    sim::{Bot, BotId, Intent, Mind, WorldView},
    strategies::shared::{PathFollower, distance_to_cells},
};

#[derive(Clone, Default)]
pub(super) struct Cordon {
    /// In order of creation. Every guard except the last is in position.
    guards: Vec<PathGuard>,
}

impl Cordon {
    pub(super) fn find_guard(&self, attacker_id: BotId) -> Option<&PathGuard> {
        self.guards.iter().find(|guard| guard.attacker_id == attacker_id)
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.guards.iter().map(|guard| guard.path.projections.size().area() * size_of::<u32>()).sum()
    }

    /// If all guards are in position, assigns a free member of `attackers` to guard the next path.
    /// Returns `false` if the cordon cannot continue, because there is no free attacker or no next path.
    pub(super) fn advance<'a>(
        &mut self,
        attackers: impl Iterator<Item = &'a Bot> + Clone,
        target: &Bot,
        map: &Map,
        scratch_field: &mut Field,
    ) -> bool {
        // Positions are finer than cells, so the target can pass between two paths that are within one cell
        // of each other. A guard on whose path the target no longer has a projection is released.
        self.guards.retain(|guard| {
            guard.path.project_point(target.position).is_some()
                && attackers.clone().any(|attacker| attacker.id == guard.attacker_id)
        });
        if self.guards.iter().any(|guard| !guard.is_in_position) {
            return true;
        }
        let is_guarded = |cell| self.guards.iter().any(|guard| guard.path.contains(cell));
        let Some(target_cell) = target.position.covered().find(|&cell| !is_guarded(cell)) else {
            return true;
        };
        let territory = self.compute_territory(target_cell, map, scratch_field);
        self.release_redundant_guards(&territory, map);

        let free_attackers = attackers.filter(|attacker| self.find_guard(attacker.id).is_none());
        let Some(first_free_attacker) = free_attackers.clone().next() else { return false };
        let Some(path) =
            self.select_next_path(&territory, target_cell, first_free_attacker, map, scratch_field)
        else {
            return false;
        };

        scratch_field.start(map, path.cells.iter().map(|cell| cell.centre()));
        let nearest_attacker = free_attackers
            .min_by_key(|attacker| scratch_field.reach(map, attacker.position.cell()))
            .unwrap_or(first_free_attacker);
        let mut approach = PathFollower::default();
        approach.set_path_to_source(scratch_field, map, nearest_attacker.position);
        self.guards.push(PathGuard {
            attacker_id: nearest_attacker.id,
            path,
            approach,
            is_in_position: false,
        });
        true
    }

    /// Moves the guard `attacker` to its path, and then along the path to the projection of `target`.
    pub(super) fn steer_guard(&mut self, attacker: &Bot, target: &Bot, map: &Map) -> Intent {
        let guard = self.guards.iter_mut().find(|guard| guard.attacker_id == attacker.id)?;
        if let Some(direction) = guard.approach.advance(map, attacker) {
            return Some(direction);
        }

        let guard_offset = guard.path.project_point(attacker.position)?;
        let target_offset = guard.path.project_point(target.position)?;
        if guard_offset.abs_diff(target_offset) <= attacker.speed.points() as u32 {
            guard.is_in_position = true;
        }
        let next_index = match target_offset.cmp(&guard_offset) {
            Ordering::Less => (guard_offset - 1) / CELL as u32,
            Ordering::Equal => return None,
            Ordering::Greater => guard_offset / CELL as u32 + 1,
        };
        map.straight_toward(attacker.position, guard.path.cells[next_index as usize]).iter().next()
    }

    /// The cells that are reachable from `target_cell` without entering a guarded path.
    fn compute_territory(&self, target_cell: Cell, map: &Map, scratch_field: &mut Field) -> Grid<bool> {
        self.flood_fill_territory(target_cell, &[], map, scratch_field);
        let mut territory = Grid::new(map.size());
        for reached in scratch_field.reached() {
            territory[reached.cell] = true;
        }
        territory
    }

    /// Runs a BFS from `target_cell` in `field` that treats the guarded paths and `extra_path` as walls.
    fn flood_fill_territory(&self, target_cell: Cell, extra_path: &[Cell], map: &Map, field: &mut Field) {
        field.start(map, [target_cell.centre()]);
        let guarded_cells = self.guards.iter().flat_map(|guard| guard.path.cells.iter());
        for &cell in guarded_cells.chain(extra_path) {
            field.avoid(cell);
        }
        field.finish(map);
    }

    /// Releases each guard whose border cells are all on other guards' paths.
    fn release_redundant_guards(&mut self, territory: &Grid<bool>, map: &Map) {
        while let Some(index) = self.guards.iter().position(|guard| self.is_redundant(guard, territory, map))
        {
            self.guards.remove(index);
        }
    }

    fn is_redundant(&self, guard: &PathGuard, territory: &Grid<bool>, map: &Map) -> bool {
        let other_guards =
            self.guards.iter().filter(|other_guard| other_guard.attacker_id != guard.attacker_id);
        guard
            .path
            .iter_border_cells(territory, map)
            .all(|cell| other_guards.clone().any(|other_guard| other_guard.path.contains(cell)))
    }

    /// Selects the candidate path that leaves the smallest territory.
    fn select_next_path(
        &self,
        territory: &Grid<bool>,
        target_cell: Cell,
        free_attacker: &Bot,
        map: &Map,
        scratch_field: &mut Field,
    ) -> Option<GuardedPath> {
        let mut candidates = Vec::new();
        for endpoints in self.list_candidate_endpoints(territory, target_cell, free_attacker, map) {
            candidates.extend(GuardedPath::find_shortest(endpoints, territory, map, scratch_field));
        }
        candidates.into_iter().min_by_key(|path| {
            self.flood_fill_territory(target_cell, &path.cells, map, scratch_field);
            scratch_field.reached().count()
        })
    }

    /// Lists the endpoints of paths that would each release a guard. A path between the first and the last
    /// border cell of an old path separates the target from either that old path or the other old path.
    fn list_candidate_endpoints(
        &self,
        territory: &Grid<bool>,
        target_cell: Cell,
        free_attacker: &Bot,
        map: &Map,
    ) -> Vec<Endpoints> {
        let mut border_spans = Vec::new();
        for guard in &self.guards {
            let mut border_cells = guard.path.iter_border_cells(territory, map);
            if let Some(start) = border_cells.next() {
                border_spans.push(Endpoints { start, end: border_cells.next_back().unwrap_or(start) });
            }
        }
        if border_spans.iter().any(|span| span.start != span.end) {
            border_spans.retain(|span| span.start != span.end);
            return border_spans;
        }

        // Each guarded path, if there is any, borders the territory at a single cell.
        let endpoints = match border_spans[..] {
            [] => Endpoints { start: free_attacker.position.cell(), end: target_cell },
            [span] => Endpoints { start: span.start, end: target_cell },
            [first_span, second_span, ..] => Endpoints { start: first_span.start, end: second_span.start },
        };
        vec![endpoints]
    }
}

#[derive(Clone, Copy)]
struct Endpoints {
    start: Cell,
    end: Cell,
}

/// An attacker that guards one path of the cordon.
#[derive(Clone)]
pub(super) struct PathGuard {
    attacker_id: BotId,
    path: GuardedPath,
    /// Leads from the attacker's initial position to `path`.
    approach: PathFollower,
    /// Whether the attacker has reached the target's projection.
    is_in_position: bool,
}

impl PathGuard {
    pub(super) fn explain_path(&self, me: &mut Mind<()>, target: &Bot, world: &WorldView) {
        let target_id = target.id;
        me.notes.reason(|| {
            if self.is_in_position {
                format!(
                    "It guards this path, keeping level with defender {target_id}, which cannot cross it."
                )
            } else {
                format!(
                    "It is moving to guard this path, which will fence defender {target_id} into less ground."
                )
            }
        });
        me.notes.route(target.position, || self.path.cells.iter().map(|cell| cell.centre()).collect());
        me.notes.field("cells along its path", world, |cell| distance_to_cells(self.path.project_cell(cell)));
    }
}

/// A shortest path through the territory, with the projection of each cell onto that path. An *offset* is
/// a distance along the path from its start, in points.
#[derive(Clone)]
struct GuardedPath {
    cells: Arc<[Cell]>,
    /// For each cell, 1 + the offset of its projection, or 0 if the cell has no projection.
    projections: Arc<Grid<u32>>,
}

impl GuardedPath {
    /// Finds a shortest path between `endpoints` whose interior cells are in `territory`. The path has at
    /// least one interior cell, unless its end is in `territory`.
    fn find_shortest(
        endpoints: Endpoints,
        territory: &Grid<bool>,
        map: &Map,
        field: &mut Field,
    ) -> Option<Self> {
        let Endpoints { start, end } = endpoints;
        field.start(map, [start.centre()]);
        if !territory[end] {
            field.avoid(end);
        }
        field.flood(map, |reached| {
            if reached.distance == 0 || territory[reached.cell] { Visit::Spread } else { Visit::Avoid }
        });

        let last_territory_cell = if territory[end] {
            end
        } else {
            map.neighbours(end).filter(|&cell| territory[cell]).min_by_key(|&cell| field.at(cell))?
        };
        let mut cells: Vec<_> = field.walk(map, last_territory_cell).collect();
        cells.reverse();
        if last_territory_cell != end {
            cells.push(end);
        }

        let length = compute_path_length(&cells);
        let mut projections = Grid::new(map.size());
        for reached in field.reached() {
            projections[reached.cell] = reached.distance.min(length) + 1;
        }
        projections[end] = length + 1;
        Some(Self { cells: cells.into(), projections: Arc::new(projections) })
    }

    /// The offset of the projection of `cell`, or [`UNREACHED`].
    fn project_cell(&self, cell: Cell) -> u32 {
        self.projections[cell].wrapping_sub(1)
    }

    /// The offset of the projection of a bot at `position`, or `None` outside the path and its territory.
    fn project_point(&self, position: Point) -> Option<u32> {
        let offsets = position
            .covered()
            .map(|cell| self.project_cell(cell).saturating_add(position.manhattan(cell.centre())));
        match offsets.min()? {
            UNREACHED => None,
            offset => Some(offset.min(compute_path_length(&self.cells))),
        }
    }

    fn contains(&self, cell: Cell) -> bool {
        let index = self.project_cell(cell) / CELL as u32;
        self.cells.get(index as usize) == Some(&cell)
    }

    /// The cells of the path that are adjacent to `territory`, in path order.
    fn iter_border_cells(&self, territory: &Grid<bool>, map: &Map) -> impl DoubleEndedIterator<Item = Cell> {
        self.cells.iter().copied().filter(|&cell| map.neighbours(cell).any(|neighbour| territory[neighbour]))
    }
}

/// The length of the path through `cells`, in points.
fn compute_path_length(cells: &[Cell]) -> u32 {
    (cells.len() as u32 - 1) * CELL as u32
}
