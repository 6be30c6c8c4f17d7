//! The six random-walk strategies, with trails. `single-mem-random`, at the bottom left, soon gets stuck
//! in a cycle.

use chaselab::{gui::Viewer, prelude::*};

fn main() -> anyhow::Result<()> {
    Ok(Viewer { trails: true, ..Viewer::load("wanderers", Registry::builtin())? }.open()?)
}
