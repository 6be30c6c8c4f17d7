//! The whole program, with one additional strategy. Try `-- --attackers ambush`, or `-- tournament`.

use chaselab::prelude::*;

#[derive(Clone, Default)]
struct Ambush {
    range: u32,
}

impl Strategy for Ambush {
    type Memory = ();

    fn tune(&mut self, parameters: &mut Parameters) {
        self.range = parameters.get("range", 8, 1..=30, "Cells from which it pounces");
    }

    fn decide(&self, me: &mut Mind<()>, world: &WorldView) -> Intent {
        let distances = world.field_from(Team::Defender);
        if distances.at_point(me.bot.position) >= self.range * CELL as u32 {
            me.notes.reason(|| "It lies in wait.");
            return None;
        }
        me.notes.reason(|| "A defender is near: it pounces.");
        distances.downhill(world.map(), me.bot.position).choose(me.rng)
    }
}

fn main() -> std::process::ExitCode {
    let registry =
        Registry::builtin().with("ambush", Teams::Attackers, "Waits, then pounces", Ambush::default());
    chaselab::main(registry)
}
