//! Plays a match without a window, and prints each capture.

use chaselab::prelude::*;

fn main() -> anyhow::Result<()> {
    let scenario = Scenario::open("pack-hunt")?;
    let mut game = Match::new(scenario.setup(&Registry::builtin())?);
    while game.outcome().is_none() {
        game.play_tick();
        for defender in game.bots().just_caught() {
            println!(
                "tick {}: defender {} is caught in cell {}",
                game.tick(),
                defender.id,
                defender.position.cell()
            );
        }
    }
    let summary = game.result()?;
    println!("{} of {} caught in {} ticks", summary.caught, summary.bots[Team::Defender], summary.ticks);
    Ok(())
}
