//! The undo and redo stacks.

use std::{collections::VecDeque, sync::Arc};

use crate::{
    map::{Map, Size},
    scenario::Placements,
    workbench::document::draft::{Draft, MapDiff},
};

/// The oldest undo entries are evicted when the stack's estimated size exceeds this limit.
const MAX_TOTAL_BYTES: usize = 512 << 20;

/// The size of a map cell, including the map's cached regions and safe loops.
const BYTES_PER_CELL: usize = 7;

/// Whether an edit gets an undo entry of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UndoGrouping {
    Separate,
    /// The edit is merged with the preceding edits of the same brush stroke or slider drag.
    Stroke,
}

/// A state that undo or redo restores.
pub struct UndoEntry {
    /// For a [`MapDiff::ToggledCells`], the scenario's map is a placeholder. A brush stroke on a large map
    /// then stores only the toggled cells.
    state: Draft,
    /// The estimated size, without the toggled cells.
    base_bytes: usize,
}

impl UndoEntry {
    /// An entry that restores `state`. Placements that are shared with `adjacent_placements`, those of the
    /// state that replaces `state`, do not count toward the entry's size.
    pub fn new(mut state: Draft, adjacent_placements: &Placements) -> Self {
        if matches!(state.map_diff, MapDiff::ToggledCells(_)) {
            state.scenario.map = Arc::new(Map::empty(Size::default()));
        }
        let are_bots_shared = state.placements.ptr_eq(adjacent_placements);
        let bot_bytes = if are_bots_shared { 0 } else { size_of_val(&state.placements[..]) };
        let goal_bytes = size_of_val(state.scenario.goals.loot()) + size_of_val(state.scenario.goals.exits());
        let map_bytes = BYTES_PER_CELL * state.scenario.map.size().area();
        Self { state, base_bytes: size_of::<Self>() + map_bytes + bot_bytes + goal_bytes }
    }

    /// The state to restore, given the document's `current_map`.
    pub fn to_draft(&self, current_map: &Arc<Map>) -> Draft {
        let mut state = self.state.clone();
        if let MapDiff::ToggledCells(cells) = &state.map_diff {
            state.scenario.map = current_map.clone();
            if !cells.is_empty() {
                let map = Arc::make_mut(&mut state.scenario.map);
                for &cell in cells {
                    map.set_floor(cell, !map.is_floor(cell));
                }
            }
        }
        state
    }

    /// Extends this entry to also undo the edit of `later_entry`. Returns false, and changes nothing, if
    /// either edit replaced the map.
    fn try_merge(&mut self, later_entry: &Self) -> bool {
        let (MapDiff::ToggledCells(cells), MapDiff::ToggledCells(later_cells)) =
            (&mut self.state.map_diff, &later_entry.state.map_diff)
        else {
            return false;
        };
        cells.extend(later_cells);
        self.base_bytes = self.base_bytes.max(later_entry.base_bytes);
        true
    }

    fn estimate_bytes(&self) -> usize {
        match &self.state.map_diff {
            MapDiff::ToggledCells(cells) => self.base_bytes + size_of_val(cells.as_slice()),
            MapDiff::Replaced => self.base_bytes,
        }
    }
}

#[derive(Default)]
pub struct UndoHistory {
    /// The newest entry is at the back.
    pub undo_stack: VecDeque<UndoEntry>,
    pub redo_stack: Vec<UndoEntry>,
    /// Whether the newest undo entry belongs to a stroke that is still in progress.
    is_stroke_open: bool,
}

impl UndoHistory {
    /// Records `entry`, which reverts a new edit, and clears the redo stack.
    pub fn record_edit(&mut self, entry: UndoEntry, grouping: UndoGrouping) {
        self.redo_stack.clear();
        let is_stroke = grouping == UndoGrouping::Stroke;
        let continues_stroke = is_stroke && self.is_stroke_open;
        let is_merged =
            continues_stroke && self.undo_stack.back_mut().is_some_and(|last| last.try_merge(&entry));
        if !is_merged {
            self.undo_stack.push_back(entry);
        }
        self.is_stroke_open = is_stroke;
        self.evict_oldest_entries();
    }

    pub fn end_stroke(&mut self) {
        self.is_stroke_open = false;
    }

    /// The newest entry is always kept.
    fn evict_oldest_entries(&mut self) {
        let mut total_bytes: usize = self.undo_stack.iter().map(UndoEntry::estimate_bytes).sum();
        while total_bytes > MAX_TOTAL_BYTES
            && self.undo_stack.len() > 1
            && let Some(oldest) = self.undo_stack.pop_front()
        {
            total_bytes -= oldest.estimate_bytes();
        }
    }
}
