//! A priority queue for a script's own searches.

use std::collections::BTreeMap;

use rhai::FLOAT;

use super::cell_value::CellValue;
use crate::scripting::sandbox::{copy_on_write::CopyOnWrite, script_context::ScriptResult};

/// The estimated size of one entry, including the overhead of the B-tree.
const BYTES_PER_ENTRY: usize = 64;

/// A min-priority queue. Items of equal priority are popped in insertion order.
#[derive(Clone)]
pub(in crate::scripting) struct PriorityQueue {
    items: CopyOnWrite<BTreeMap<QueueKey, CellValue>>,
    push_count: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct QueueKey {
    priority: i64,
    insertion_index: u64,
}

impl PriorityQueue {
    pub(in crate::scripting) fn new() -> Self {
        Self { items: CopyOnWrite::new(BTreeMap::new()), push_count: 0 }
    }

    pub(in crate::scripting) fn len(&self) -> usize {
        self.items.len()
    }

    pub(in crate::scripting) fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub(in crate::scripting) fn byte_count(&self) -> usize {
        BYTES_PER_ENTRY * self.items.len()
    }

    pub(in crate::scripting) fn push(&mut self, item: CellValue, priority: FLOAT) -> ScriptResult<()> {
        let key = QueueKey { priority: to_ordered_bits(priority), insertion_index: self.push_count };
        self.push_count += 1;
        self.items.to_mut(self.byte_count())?.insert(key, item);
        Ok(())
    }

    /// Removes the item with the lowest priority. Returns [`CellValue::Unit`] if the queue is empty.
    pub(in crate::scripting) fn pop(&mut self) -> ScriptResult<CellValue> {
        let first_entry = self.items.to_mut(self.byte_count())?.pop_first();
        Ok(first_entry.map_or(CellValue::Unit, |(_, item)| item))
    }
}

/// Maps `float` to an integer with the same ordering.
fn to_ordered_bits(float: FLOAT) -> i64 {
    // Adding 0.0 turns -0.0 into 0.0.
    let bits = (float + 0.0).to_bits() as i64;
    // Negative floats are stored as sign and magnitude, so their magnitude bits are inverted.
    if bits < 0 { bits ^ i64::MAX } else { bits }
}
