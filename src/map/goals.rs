//! The defenders' goals: loot to collect, and exits to escape through.

use std::sync::Arc;

use super::Cell;

/// A kind of goal on a floor cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    /// An exit, which opens once all loot is collected.
    Exit,
    /// An item to collect.
    Loot,
}

const GOAL_KINDS: [Goal; 2] = [Goal::Exit, Goal::Loot];

/// The exits and the loot of a map, with at most one goal per cell. Cloning it is cheap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Goals {
    /// The cells in row-major order, indexed by [`Goal`]. `None` if there are no goals.
    cells_by_kind: Option<Arc<[Vec<Cell>; 2]>>,
}

impl Goals {
    /// Whether there is neither loot nor an exit.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.cells_by_kind.is_none()
    }

    /// The exits, in row-major order.
    pub fn exits(&self) -> &[Cell] {
        self.cells(Goal::Exit)
    }

    /// The loot, in row-major order.
    pub fn loot(&self) -> &[Cell] {
        self.cells(Goal::Loot)
    }

    /// The defenders' current objective: loot while any remains, and then an exit.
    pub fn wanted(&self) -> Goal {
        if self.loot().is_empty() { Goal::Exit } else { Goal::Loot }
    }

    /// The cells that have `goal`, in row-major order.
    pub fn cells(&self, goal: Goal) -> &[Cell] {
        match &self.cells_by_kind {
            Some(cells_by_kind) => &cells_by_kind[goal as usize],
            None => &[],
        }
    }

    /// The goal at `cell`, if any.
    pub fn at(&self, cell: Cell) -> Option<Goal> {
        let key = cell.row_major_key();
        GOAL_KINDS
            .into_iter()
            .find(|&goal| self.cells(goal).binary_search_by_key(&key, |cell| cell.row_major_key()).is_ok())
    }

    /// The exits, and then the loot.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, Goal)> {
        GOAL_KINDS.into_iter().flat_map(|goal| self.cells(goal).iter().map(move |&cell| (cell, goal)))
    }

    /// The goals whose cell satisfies `predicate`.
    pub fn filter(&self, predicate: impl Fn(Cell) -> bool) -> Self {
        if self.iter().all(|(cell, _)| predicate(cell)) {
            return self.clone();
        }
        self.iter().filter(|&(cell, _)| predicate(cell)).collect()
    }
}

/// A cell that is listed as both an exit and loot becomes an exit.
impl FromIterator<(Cell, Goal)> for Goals {
    fn from_iter<I: IntoIterator<Item = (Cell, Goal)>>(goals: I) -> Self {
        let mut goals = Vec::from_iter(goals);
        if goals.is_empty() {
            return Self::default();
        }
        goals.sort_by_key(|&(cell, goal)| (cell.row_major_key(), goal));
        goals.dedup_by_key(|&mut (cell, _)| cell);
        let mut cells_by_kind = [Vec::new(), Vec::new()];
        for (cell, goal) in goals {
            cells_by_kind[goal as usize].push(cell);
        }
        Self { cells_by_kind: Some(Arc::new(cells_by_kind)) }
    }
}
