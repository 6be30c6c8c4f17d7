//! A chase on a generated map, with an overlay of the danger map that the defenders use.

use chaselab::{gui::Viewer, prelude::*};

fn main() -> anyhow::Result<()> {
    let map = Generator::Pillars.generate("25x17".parse().map_err(anyhow::Error::msg)?, 7);
    let scenario = Scenario::new(map).with(&MatchOptions {
        attackers: Some("chaser".into()),
        defenders: Some("run-away".into()),
        spawn: Spawn::new(2, 8).ok(),
        ..Default::default()
    });
    Ok(Viewer::new(scenario, Registry::builtin()).open()?)
}
