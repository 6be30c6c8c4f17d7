//! Formats Rhai values as text, for `print`, the inspector and error messages.

use std::fmt::{self, Write};

use rhai::{Dynamic, Engine};

use super::{grid::ScriptGrid, me::Me, priority_queue::PriorityQueue};
use crate::{map::Point, sim::Sighting};

/// The maximum length of a formatted value, excluding the ellipsis.
const MAX_FORMATTED_CHARS: usize = 400;

/// Registers the name and the text representation of each custom type.
pub(in crate::scripting) fn register_types(engine: &mut Engine) {
    engine
        .register_type_with_name::<Me>("Me")
        .register_type_with_name::<Sighting>("Bot")
        .register_type_with_name::<Point>("Place")
        .register_type_with_name::<ScriptGrid>("Grid")
        .register_type_with_name::<PriorityQueue>("Queue");
    for name in ["to_string", "to_debug"] {
        engine
            .register_fn(name, |position: &mut Point| format_position(position))
            .register_fn(name, |sighting: &mut Sighting| format_sighting(sighting))
            .register_fn(name, |grid: &mut ScriptGrid| format_grid(grid))
            .register_fn(name, |queue: &mut PriorityQueue| format_queue(queue));
    }
}

fn format_position(position: &Point) -> String {
    format!("cell {}", position.cell())
}

fn format_sighting(Sighting { bot, .. }: &Sighting) -> String {
    format!("{} {}", bot.team, bot.id)
}

fn format_grid(grid: &ScriptGrid) -> String {
    format!("a grid of {}", grid.size())
}

fn format_queue(queue: &PriorityQueue) -> String {
    format!("a queue of {}", queue.len())
}

/// Formats `value` as a script's `print` does, truncated to [`MAX_FORMATTED_CHARS`]. The time that it takes
/// does not depend on the size of an array or a map.
pub(in crate::scripting) fn format_value(value: &Dynamic) -> String {
    let mut writer = TruncatingWriter::default();
    let result = if value.is_string() || value.is_unit() {
        write!(writer, "{value}")
    } else {
        write_item(&mut writer, value)
    };
    if result.is_err() {
        writer.text.push('…');
    }
    writer.text
}

/// Writes `value` as an item of an array, in which a string is quoted.
fn write_item(writer: &mut TruncatingWriter, value: &Dynamic) -> fmt::Result {
    if let Ok(array) = value.as_array_ref() {
        writer.write_str("[")?;
        for (index, item) in array.iter().enumerate() {
            writer.write_str(if index > 0 { ", " } else { "" })?;
            write_item(writer, item)?;
        }
        writer.write_str("]")
    } else if let Ok(map) = value.as_map_ref() {
        writer.write_str("#{")?;
        for (index, (key, item)) in map.iter().enumerate() {
            write!(writer, "{}{key:?}: ", if index > 0 { ", " } else { "" })?;
            write_item(writer, item)?;
        }
        writer.write_str("}")
    } else if let Some(text) = format_custom_value(value) {
        writer.write_str(&text)
    } else if value.is_string() || value.is_unit() {
        write!(writer, "{value:?}")
    } else {
        write!(writer, "{value}")
    }
}

fn format_custom_value(value: &Dynamic) -> Option<String> {
    if let Some(position) = value.read_lock::<Point>() {
        Some(format_position(&position))
    } else if let Some(sighting) = value.read_lock::<Sighting>() {
        Some(format_sighting(&sighting))
    } else if let Some(grid) = value.read_lock::<ScriptGrid>() {
        Some(format_grid(&grid))
    } else if let Some(queue) = value.read_lock::<PriorityQueue>() {
        Some(format_queue(&queue))
    } else {
        value.is::<Me>().then(|| "Me".to_owned())
    }
}

/// Accepts [`MAX_FORMATTED_CHARS`] characters, and then returns an error.
#[derive(Default)]
struct TruncatingWriter {
    text: String,
    char_count: usize,
}

impl Write for TruncatingWriter {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            if self.char_count == MAX_FORMATTED_CHARS {
                return Err(fmt::Error);
            }
            self.text.push(character);
            self.char_count += 1;
        }
        Ok(())
    }
}
