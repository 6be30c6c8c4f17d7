//! A script's grid: a value for each cell, with BFS, influence maps and arithmetic implemented in Rust.

use std::{collections::VecDeque, sync::Arc};

use rhai::FLOAT;

use super::cell_value::CellValue;
use crate::{
    map::{Cell, Grid, Map, Point, Size},
    pathfinding::UNREACHED,
    scripting::sandbox::{
        budget::{charge_bytes, charge_search},
        copy_on_write::CopyOnWrite,
        script_context::ScriptResult,
    },
    sim::{Bot, Intent},
    strategies::with_scratch_field,
};

/// Every method that allocates or scans the grid charges the operation budget.
#[derive(Clone)]
pub(in crate::scripting) struct ScriptGrid {
    /// The map at the time when the grid was created.
    map: Arc<Map>,
    values: CopyOnWrite<Grid<CellValue>>,
}

/// Whether a search prefers low or high values.
#[derive(Clone, Copy)]
pub(in crate::scripting) enum Extremum {
    Minimum,
    Maximum,
}

impl Extremum {
    /// Converts `number` to a cost, of which the lowest is preferred.
    fn to_cost(self, number: FLOAT) -> FLOAT {
        match self {
            Self::Minimum => number,
            Self::Maximum => -number,
        }
    }
}

impl ScriptGrid {
    pub(in crate::scripting) fn from_fn(
        map: &Arc<Map>,
        value_at: impl FnMut(Cell) -> CellValue,
    ) -> ScriptResult<Self> {
        charge_bytes(compute_grid_bytes(map))?;
        Ok(Self { map: map.clone(), values: CopyOnWrite::new(Grid::from_fn(map.size(), value_at)) })
    }

    /// Runs a multi-source BFS. Each cell gets its path distance to the nearest of `sources`, by a path
    /// that avoids the cells of `obstacles`, or `()` if there is no such path.
    pub(in crate::scripting) fn from_bfs(
        map: &Arc<Map>,
        sources: &[Point],
        obstacles: &[Point],
    ) -> ScriptResult<Self> {
        charge_search(map.floor_cells() + sources.len() + obstacles.len())?;
        with_scratch_field(|field| {
            field.start(map, sources.iter().copied().filter(|&source| map.fits(source)));
            for obstacle in obstacles {
                if map.is_floor(obstacle.cell()) {
                    field.avoid(obstacle.cell());
                }
            }
            field.finish(map);
            Self::from_fn(map, |cell| match field.at(cell) {
                UNREACHED => CellValue::Unit,
                distance => CellValue::Integer(distance.into()),
            })
        })
    }

    pub(in crate::scripting) fn size(&self) -> Size {
        self.map.size()
    }

    pub(in crate::scripting) fn byte_count(&self) -> usize {
        compute_grid_bytes(&self.map)
    }

    /// Returns the value of `cell`, or `()` outside the grid.
    pub(in crate::scripting) fn get_value(&self, cell: Cell) -> CellValue {
        self.values.get(cell).copied().unwrap_or_default()
    }

    /// Returns the value of `cell` if it is inside the grid and numeric.
    pub(in crate::scripting) fn get_number(&self, cell: Cell) -> Option<FLOAT> {
        self.values.get(cell)?.to_number()
    }

    pub(in crate::scripting) fn set_value(&mut self, cell: Cell, value: CellValue) -> ScriptResult<()> {
        if !self.size().contains(cell) {
            return Err(format!("cell {cell} is outside the grid").into());
        }
        self.values.to_mut(self.byte_count())?[cell] = value;
        Ok(())
    }

    /// Returns a grid of `transform(cell, number)`. A cell is `()` if its value is not numeric, or if
    /// `transform` returns `None`.
    pub(in crate::scripting) fn map_numbers(
        &self,
        transform: impl Fn(Cell, FLOAT) -> Option<FLOAT>,
    ) -> ScriptResult<Self> {
        Self::from_fn(&self.map, |cell| {
            let result = self.get_number(cell).and_then(|number| transform(cell, number));
            result.map_or(CellValue::Unit, CellValue::Float)
        })
    }

    /// Returns the floor cell with the lowest or highest number. Ties go to the first in row-major order.
    pub(in crate::scripting) fn find_extremum(&self, extremum: Extremum) -> ScriptResult<Option<Cell>> {
        charge_bytes(self.byte_count())?;
        let mut best: Option<(Cell, FLOAT)> = None;
        for (cell, number) in self.iter_floor_numbers() {
            let cost = extremum.to_cost(number);
            if best.is_none_or(|(_, best_cost)| cost < best_cost) {
                best = Some((cell, cost));
            }
        }
        Ok(best.map(|(cell, _)| cell))
    }

    /// Returns the move of `bot` toward the neighbouring cell with the lowest or highest number, or
    /// toward the centre of its current cell if no neighbour is better. `map` is the current map.
    pub(in crate::scripting) fn follow_gradient(&self, map: &Map, bot: &Bot, extremum: Extremum) -> Intent {
        let cost_at = |cell| self.get_number(cell).map_or(FLOAT::INFINITY, |number| extremum.to_cost(number));
        let current_cell = bot.position.cell();
        let min_cost = map.neighbours(current_cell).map(cost_at).fold(FLOAT::INFINITY, FLOAT::min);

        let mut target_cell = current_cell;
        if min_cost < cost_at(current_cell) {
            let best_directions = map
                .exits(current_cell)
                .filter(|direction| cost_at(current_cell.neighbour(direction)) == min_cost);
            if let Some(direction) = best_directions.prefer(bot.heading) {
                target_cell = current_cell.neighbour(direction);
            }
        }
        map.straight_toward(bot.position, target_cell).prefer(bot.heading)
    }

    /// Computes an influence map. The influence of a source is its number, multiplied by `decay` for
    /// each step of the path from it. Each cell gets the strongest positive influence plus the strongest
    /// negative influence.
    pub(in crate::scripting) fn spread_influence(&self, decay: FLOAT) -> ScriptResult<Self> {
        if !(0.0..=1.0).contains(&decay) {
            return Err(format!("spread({decay}): the decay factor per step must be from 0 to 1").into());
        }
        charge_bytes(2 * self.byte_count())?;
        let positive = self.propagate_influence(1.0, decay);
        let negative = self.propagate_influence(-1.0, decay);
        Self::from_fn(&self.map, |cell| CellValue::Float(positive[cell] - negative[cell]))
    }

    /// Returns, for each cell, the magnitude of the strongest influence of the sources whose sign is `sign`.
    ///
    /// This is Dijkstra's algorithm without a heap. The sorted sources and the FIFO frontier both yield
    /// cells in descending order of strength, so merging them sets each cell once, to its final value.
    fn propagate_influence(&self, sign: FLOAT, decay: FLOAT) -> Grid<FLOAT> {
        let mut sources: Vec<_> = self
            .iter_floor_numbers()
            .map(|(cell, number)| Influence { cell, strength: sign * number })
            .filter(|source| source.strength > 0.0)
            .collect();
        sources.sort_by(|left, right| left.strength.total_cmp(&right.strength));

        let mut strengths = Grid::<FLOAT>::new(self.size());
        let mut frontier = VecDeque::<Influence>::new();
        while let Some(Influence { cell, strength }) = sources
            .pop_if(|source| frontier.front().is_none_or(|queued| queued.strength <= source.strength))
            .or_else(|| frontier.pop_front())
        {
            if strengths[cell] < strength {
                strengths[cell] = strength;
                frontier.extend(
                    self.map.neighbours(cell).map(|cell| Influence { cell, strength: strength * decay }),
                );
            }
        }
        strengths
    }

    /// Iterates in row-major order over the floor cells whose value is numeric.
    fn iter_floor_numbers(&self) -> impl Iterator<Item = (Cell, FLOAT)> {
        let floor_cells = self.size().cells().filter(|&cell| self.map.is_floor(cell));
        floor_cells.filter_map(|cell| Some((cell, self.values[cell].to_number()?)))
    }
}

struct Influence {
    cell: Cell,
    strength: FLOAT,
}

fn compute_grid_bytes(map: &Map) -> usize {
    map.size().area() * size_of::<CellValue>()
}
