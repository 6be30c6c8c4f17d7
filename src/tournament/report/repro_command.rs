//! The shell commands that reproduce a tournament or one of its matches.

use super::escape::escape_path;
use crate::{
    map::Team,
    scenario::MatchOptions,
    tournament::{results::Results, schedule::MatchKey},
};

impl Results {
    /// Formats the command that plays the same matches again.
    pub fn format_repro_command(&self) -> String {
        let tournament = &self.tournament;
        let mut arguments = vec!["tournament".to_owned()];
        let mut list_items: Vec<_> =
            self.played_scenarios().map(|variant| escape_path(&variant.list_item)).collect();
        // The maps of one directory are adjacent, and have the same list item.
        list_items.dedup();
        arguments.extend(list_items);
        arguments.extend(self.build_option_arguments(&MatchOptions {
            attackers: Some(self.format_entrant_list(Team::Attacker)),
            defenders: Some(self.format_entrant_list(Team::Defender)),
            ..tournament.options.clone()
        }));
        for axis in &tournament.axes {
            arguments.extend(["--vary".to_owned(), axis.to_string()]);
        }
        if tournament.baseline.is_some() {
            arguments.push("--solve".to_owned());
        }
        let seed_count =
            self.rows.last().map_or(1, |last_row| tournament.get_seed_index(last_row.match_key) + 1);
        arguments.extend(["--seeds".to_owned(), seed_count.to_string()]);
        format_command_line(&arguments)
    }

    /// Formats the command that opens the match `key` in the window.
    pub(super) fn format_match_command(&self, key: MatchKey) -> String {
        let tournament = &self.tournament;
        let variant = &tournament.variants[key.variant_index];
        let mut arguments = vec![escape_path(&variant.name)];
        arguments.extend(self.build_option_arguments(&MatchOptions {
            attackers: Some(escape_path(&tournament.get_entrant_setup(key, Team::Attacker).strategy)),
            defenders: Some(escape_path(&tournament.get_entrant_setup(key, Team::Defender).strategy)),
            seed: Some(key.seed),
            set: tournament.select_overrides(key).cloned().collect(),
            ..variant.options.clone()
        }));
        format_command_line(&arguments)
    }

    fn format_entrant_list(&self, team: Team) -> String {
        let entrants = &self.tournament.entrants[team];
        let mut list_items: Vec<_> = entrants.iter().map(|entrant| escape_path(&entrant.list_item)).collect();
        // The scripts of one directory are adjacent, and have the same list item.
        list_items.dedup();
        list_items.join(",")
    }

    /// Returns the arguments for `options`, and for the registry's restriction on scripts.
    fn build_option_arguments(&self, options: &MatchOptions) -> Vec<String> {
        let mut arguments = Vec::from_iter(options.to_arguments());
        if !self.tournament.registry.allows_builtin() {
            arguments.push("--no-builtin".to_owned());
        }
        arguments
    }
}

/// Joins the program name and `arguments` with shell quoting. Returns an empty string if an argument
/// contains a NUL character.
fn format_command_line(arguments: &[String]) -> String {
    let words = std::iter::once("chaselab").chain(arguments.iter().map(String::as_str));
    shlex::try_join(words).unwrap_or_default()
}
