//! Two tie-breaking rules for shortest paths. On the left, `smart-path-finder` mirrors each sideways move
//! of the defender and never catches it. On the right, `chaser` closes the larger gap first, and wins.

use chaselab::{gui::Viewer, prelude::*};

fn main() -> anyhow::Result<()> {
    Ok(Viewer { trails: true, ..Viewer::load("endless-chase", Registry::builtin())? }.open()?)
}
