//! The state that persists between ticks: each bot's `memory`, and the `team` that a script's bots share.

use std::{
    fmt,
    sync::{Mutex, MutexGuard},
};

use rhai::Dynamic;

use crate::{
    map::Point,
    platform::lock_mutex,
    scripting::{
        sandbox::{
            script_context::{ScriptResult, suspend_script},
            value_size::ValueSize,
        },
        values::{format::format_value, grid::ScriptGrid, priority_queue::PriorityQueue},
    },
    sim::{Badge, Sighting},
};

/// The maximum size of one bot's `memory`.
const MAX_BOT_MEMORY_BYTES: usize = 16 << 20;

/// The maximum total size of `memory` over all of a script's bots. It is divided equally among them.
const MAX_TOTAL_MEMORY_BYTES: usize = 512 << 20;

/// The maximum size of `team`.
const MAX_TEAM_MEMORY_BYTES: usize = 128 << 20;

#[derive(Clone)]
pub(in crate::scripting) struct BotMemory {
    /// The script variable `memory`.
    pub(super) value: Dynamic,
    pub(super) badge: Option<Box<Badge>>,
}

impl Default for BotMemory {
    fn default() -> Self {
        Self { value: rhai::Map::new().into(), badge: None }
    }
}

impl fmt::Debug for BotMemory {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&format_value(&self.value))
    }
}

/// The script variable `team`. The bots that share it decide sequentially, so the mutex is uncontended.
pub(super) struct TeamMemory(Mutex<Dynamic>);

impl TeamMemory {
    pub(super) fn lock(&self) -> MutexGuard<'_, Dynamic> {
        lock_mutex(&self.0)
    }
}

impl Default for TeamMemory {
    fn default() -> Self {
        Self(Mutex::new(rhai::Map::new().into()))
    }
}

impl Clone for TeamMemory {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.lock().clone()))
    }
}

/// Checks the size of `memory` at the end of a decision, for one of `bot_count` bots.
pub(super) fn check_bot_memory(value: &mut Dynamic, bot_count: usize) -> ScriptResult<()> {
    check_size("memory", value, MAX_BOT_MEMORY_BYTES.min(MAX_TOTAL_MEMORY_BYTES / bot_count))
}

/// Checks the size of `team` at the end of a decision.
pub(super) fn check_team_memory(value: &mut Dynamic) -> ScriptResult<()> {
    check_size("team", value, MAX_TEAM_MEMORY_BYTES)
}

/// Drops a `value` that exceeds a limit, so that snapshots of the failed match do not copy it.
fn check_size(variable_name: &str, value: &mut Dynamic, max_bytes: usize) -> ScriptResult<()> {
    let size = ValueSize::measure(value, measure_opaque_value).inspect_err(|_| *value = Dynamic::UNIT)?;
    if size.byte_count > max_bytes {
        *value = Dynamic::UNIT;
        return Err(format!(
            "`{variable_name}` exceeds its limit of {max_bytes} bytes, or holds `me` or a function, which cannot \
             be stored between ticks"
        )
        .into());
    }
    Ok(())
}

/// Returns the size of `value` in bytes, or 0 if it exceeds a size limit.
pub(super) fn measure_memory(value: &Dynamic) -> usize {
    suspend_script(|| ValueSize::measure(value, measure_opaque_value)).map_or(0, |size| size.byte_count)
}

fn measure_opaque_value(value: &Dynamic) -> usize {
    if let Some(grid) = value.read_lock::<ScriptGrid>() {
        grid.byte_count()
    } else if let Some(queue) = value.read_lock::<PriorityQueue>() {
        queue.byte_count()
    } else if value.is::<Sighting>() {
        size_of::<Sighting>()
    } else if value.is_fnptr() || (value.is_variant() && !value.is::<Point>()) {
        // A function pointer keeps other values alive, and `me` keeps a whole `WorldView` alive. This
        // size makes the enclosing value exceed every limit.
        MAX_TEAM_MEMORY_BYTES
    } else {
        0
    }
}
