//! Measures a Rhai value, checks it against the size limits, and charges for it.

use rhai::Dynamic;

use super::{
    budget::{charge_bytes, terminate_script},
    limits::{Limit, MAX_ENTRIES, MAX_TEXT_BYTES, MAX_VALUE_DEPTH},
    script_context::ScriptResult,
};

/// The size of a value on a 64-bit target. It is used on all targets, so that a script reaches the
/// limits at the same operation on the web.
pub(super) const VALUE_BYTES: usize = 16;

/// The size of a map key on a 64-bit target, excluding its text.
const KEY_BYTES: usize = 24;

/// The size of one B-tree node, which has capacity for eleven entries.
const MIN_MAP_BYTES: usize = 450;

/// The size of the two allocations that a copy of an array or of a custom type needs, at a minimum.
const BOXED_BYTES: usize = 64;

/// Charges for `value`, which the script has just produced or is about to copy.
#[inline]
pub(in crate::scripting) fn charge_value(value: &Dynamic) -> ScriptResult<()> {
    if has_variable_size(value) { charge_bytes(measure_copy(value)?) } else { Ok(()) }
}

#[inline]
pub(super) fn has_variable_size(value: &Dynamic) -> bool {
    value.is_array() || value.is_map() || value.is_string() || value.is_blob()
}

/// Returns the size in bytes of a copy of `value`, which shares the contents of grids and queues.
pub(super) fn measure_copy(value: &Dynamic) -> ScriptResult<usize> {
    let size = ValueSize::measure(value, |_| BOXED_BYTES)?;
    Ok(size.byte_count + size.array_count * BOXED_BYTES)
}

#[derive(Default)]
pub(in crate::scripting) struct ValueSize {
    pub(in crate::scripting) byte_count: usize,
    array_count: usize,
    array_entry_count: usize,
    map_entry_count: usize,
    text_byte_count: usize,
}

impl ValueSize {
    /// Measures `value`, and calls `measure_opaque` for the heap size of each function pointer and each
    /// value of a custom type. Terminates the script if `value` exceeds a size limit.
    pub(in crate::scripting) fn measure(
        value: &Dynamic,
        measure_opaque: impl Fn(&Dynamic) -> usize + Copy,
    ) -> ScriptResult<Self> {
        let mut size = Self { byte_count: VALUE_BYTES, ..Self::default() };
        if size.add_contents(value, measure_opaque, MAX_VALUE_DEPTH + 1).is_none() {
            return Err(terminate_script(Limit::ValueDepth));
        }
        if size.array_entry_count.max(size.map_entry_count) > MAX_ENTRIES
            || size.text_byte_count > MAX_TEXT_BYTES
        {
            return Err(terminate_script(Limit::ValueSize));
        }
        Ok(size)
    }

    /// Adds the heap size of `value`. Returns `None` if it is nested deeper than `remaining_depth`.
    fn add_contents(
        &mut self,
        value: &Dynamic,
        measure_opaque: impl Fn(&Dynamic) -> usize + Copy,
        remaining_depth: usize,
    ) -> Option<()> {
        if value.is_array() {
            let array = value.as_array_ref().ok()?;
            self.array_count += 1;
            self.array_entry_count += array.len();
            return self.add_items(array.iter(), measure_opaque, remaining_depth);
        }
        if value.is_map() {
            let map = value.as_map_ref().ok()?;
            self.map_entry_count += map.len();
            self.byte_count += MIN_MAP_BYTES.max(map.keys().map(|key| KEY_BYTES + key.len()).sum());
            return self.add_items(map.values(), measure_opaque, remaining_depth);
        }
        if value.is_string() {
            let length = value.as_immutable_string_ref().ok()?.len();
            self.text_byte_count += length;
            self.byte_count += length;
        } else if value.is_blob() {
            let length = value.as_blob_ref().ok()?.len();
            self.array_entry_count += length;
            self.byte_count += length;
        } else if value.is_variant() || value.is_fnptr() {
            self.byte_count += measure_opaque(value);
        }
        Some(())
    }

    fn add_items<'a>(
        &mut self,
        items: impl ExactSizeIterator<Item = &'a Dynamic>,
        measure_opaque: impl Fn(&Dynamic) -> usize + Copy,
        remaining_depth: usize,
    ) -> Option<()> {
        let remaining_depth = remaining_depth.checked_sub(1)?;
        self.byte_count += items.len() * VALUE_BYTES;
        for item in items {
            // Numbers are the most common items, and own no memory.
            if !item.is_int() && !item.is_float() {
                self.add_contents(item, measure_opaque, remaining_depth)?;
            }
        }
        Some(())
    }
}
