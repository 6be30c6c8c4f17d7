//! `chaselab list`

use std::io::Write;

use anyhow::Result;

use crate::{map::Generator, scenario::Scenario, sim::Registry};

/// Prints the strategies of `registry`, with their parameters, and the built-in scenarios.
pub(super) fn print_catalogue(registry: &Registry, stdout: &mut impl Write) -> Result<()> {
    writeln!(stdout, "Strategies:")?;
    for entry in registry.entries() {
        writeln!(stdout, "  {:24} {:10} {}", entry.name, entry.teams, entry.summary)?;
        for parameter in &entry.parameters {
            writeln!(stdout, "  {:35} {parameter}: {}", "", parameter.help)?;
        }
    }
    writeln!(stdout, "\nScenarios:")?;
    for name in Scenario::bundled_names() {
        writeln!(stdout, "  {name:14} {}", Scenario::from_bundled(name).description)?;
    }
    let kinds: Vec<_> = Generator::ALL.iter().map(Generator::to_string).collect();
    writeln!(stdout, "\nGenerated scenarios, with a new map for each seed:")?;
    writeln!(stdout, "  generated:KIND:WxH, such as generated:rooms:31x21. The kinds: {}", kinds.join(", "))?;
    Ok(())
}
