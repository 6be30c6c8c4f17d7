//! The prose of a report: the headline, and the messages about forfeits. Control characters in
//! names and errors are escaped.

use std::collections::BTreeMap;

use crate::{
    map::Team,
    platform::{
        pluralize::format_count,
        terminal_text::{escape_control_characters, escape_lines},
    },
    tournament::{
        results::{FailureGroup, MatchResult, Results},
        stats::MIN_SAMPLED_MAP_COUNT,
    },
};

/// The maximum number of distinct error messages to show for one entrant. A message often includes a
/// runtime value, so one bug can produce hundreds of them.
const MAX_MESSAGES_PER_ENTRANT: usize = 3;

/// The maximum number of scenarios that a message lists.
const MAX_LISTED_SCENARIO_COUNT: usize = 3;

/// The maximum number of ranges of seeds that a message lists for one scenario.
const MAX_LISTED_RANGE_COUNT: usize = 12;

impl Results {
    /// Describes the matches that were played, each scenario that lacks a team, and the solver baseline.
    /// `is_running` selects how an incomplete result is labelled: "so far" or "stopped early".
    pub(crate) fn format_headline(&self, is_running: bool) -> String {
        let mut sentences = vec![self.describe_schedule(is_running)];
        sentences.extend(self.describe_missing_teams());
        sentences.extend(self.describe_baseline());
        escape_control_characters(&sentences.join(" "))
    }

    fn describe_schedule(&self, is_running: bool) -> String {
        let mut sentence = format_count(self.rows.len(), "match", "matches");
        if self.is_incomplete() {
            let status = if is_running { "so far" } else { "stopped early" };
            sentence += &format!(" of {} ({status})", self.tournament.matches());
        }

        let seeds = format_count(self.played_seed_count(), "seed", "seeds");
        let scenario_names: Vec<_> = self.played_scenarios().map(|variant| variant.name.as_str()).collect();
        if scenario_names.len() < MIN_SAMPLED_MAP_COUNT {
            sentence += &format!(": {seeds} on {}", scenario_names.join(", "));
        } else {
            sentence += &format!(": {seeds} on {} maps", scenario_names.len());
        }

        let axes = self.tournament.axes.iter();
        let axis_descriptions: Vec<_> = axes
            .map(|axis| {
                format!("{} of {}", format_count(axis.values().len(), "value", "values"), axis.name())
            })
            .collect();
        if !axis_descriptions.is_empty() {
            sentence += &format!(", at {}", axis_descriptions.join(" and "));
        }
        sentence + "."
    }

    fn describe_missing_teams(&self) -> Vec<String> {
        let variants_by_scenario = self.tournament.variants.chunks(self.tournament.sweep_point_count());
        let mut sentences = Vec::new();
        for variants in variants_by_scenario.take(self.played_scenarios().count()) {
            let is_missing = |team: &Team| !variants.iter().any(|variant| variant.has_bots(*team));
            if let Some(team) = Team::BOTH.into_iter().find(is_missing) {
                sentences.push(format!(
                    "{} has no {team}s. With no opponent there is no win rate, so it is ranked by coverage.",
                    variants[0].name
                ));
            }
        }
        if sentences.len() > MAX_LISTED_SCENARIO_COUNT {
            return vec![format!(
                "{} maps lack a team. With no opponent there is no win rate, so they are ranked by coverage.",
                sentences.len()
            )];
        }
        sentences
    }

    fn describe_baseline(&self) -> Option<String> {
        let all_bounds = || self.rows.iter().filter_map(|row| row.optimal_bounds);
        // With goals, only a start that ends in a capture has a match length to compare with.
        let has_goals = self.rows.iter().flat_map(|row| &row.result).all(|summary| summary.has_goals);
        if !all_bounds().any(|bounds| bounds.exact && (bounds.lasts.is_some() || !has_goals)) {
            return None;
        }
        let is_exact = all_bounds().all(|bounds| bounds.exact);
        let qualifier = if is_exact { "" } else { ", on the maps that are solved exactly" };
        Some(format!("\"Of perfect\" is an entrant's time over that of perfect play{qualifier}."))
    }

    /// Describes the first few distinct errors of each entrant that forfeited, with the scenarios and
    /// seeds on which they occurred.
    pub fn format_failure_messages(&self) -> Vec<String> {
        self.format_failure_messages_by_entrant().into_values().flatten().collect()
    }

    /// Describes the errors of each entrant that forfeited, keyed by team and entrant index.
    pub(super) fn format_failure_messages_by_entrant(&self) -> BTreeMap<(Team, usize), Vec<String>> {
        let to_entrant_key = |group: &FailureGroup| (group.team, group.entrant_index);
        let all_groups = self.group_failures();
        let mut messages_by_entrant = BTreeMap::new();
        for groups in all_groups.chunk_by(|left, right| to_entrant_key(left) == to_entrant_key(right)) {
            let (team, entrant_index) = to_entrant_key(&groups[0]);
            let (shown_groups, omitted_groups) = groups.split_at(groups.len().min(MAX_MESSAGES_PER_ENTRANT));
            let mut messages: Vec<_> =
                shown_groups.iter().map(|group| self.describe_failure(group)).collect();
            if !omitted_groups.is_empty() {
                let omitted_count: usize = omitted_groups.iter().map(|group| group.rows.len()).sum();
                messages.push(format!(
                    "`{}` forfeits {}, with other messages; matches.csv lists them all.",
                    escape_control_characters(&self.tournament.strategies(team)[entrant_index]),
                    format_count(omitted_count, "more match", "more matches")
                ));
            }
            messages_by_entrant.insert((team, entrant_index), messages);
        }
        messages_by_entrant
    }

    fn describe_failure(&self, group: &FailureGroup) -> String {
        let first_row = group.rows[0];
        let setup = self.tournament.get_entrant_setup(first_row.match_key, group.team);
        let event = match &first_row.result {
            Err(failure) if setup.load_error.is_none() => {
                let prefix = if group.rows.len() > 1 { "first " } else { "" };
                format!("{prefix}failed on tick {}", failure.tick)
            }
            _ => "did not load".to_owned(),
        };
        let consequence = if setup.load_error.is_some() {
            ""
        } else if self.tournament.registry.is_perfect(&setup.strategy) {
            "\n  Those count for neither side. Its row covers only the starts that it played, so do not compare it with the others."
        } else {
            "\n  The tables count a failure as the worst result, and as a win for the opponent."
        };
        format!(
            "`{}` {event}: {}\n  {} failed, {}.{consequence}",
            escape_control_characters(&setup.strategy),
            // The indentation keeps a line of the message from passing for a line of the report.
            escape_lines(group.message).replace('\n', "\n  "),
            format_count(group.rows.len(), "match", "matches"),
            self.describe_scenarios_and_seeds(&group.rows)
        )
    }

    /// Lists the scenarios and seeds of `rows`: `on maze with seeds 0–3, on rooms with seed 7`.
    fn describe_scenarios_and_seeds(&self, rows: &[&MatchResult]) -> String {
        let mut seeds_by_scenario = BTreeMap::<_, Vec<u64>>::new();
        for row in rows {
            let scenario_index = self.tournament.get_scenario_index(row.match_key.variant_index);
            let seeds = seeds_by_scenario.entry(scenario_index).or_default();
            if seeds.last() != Some(&row.match_key.seed) {
                seeds.push(row.match_key.seed);
            }
        }

        let mut descriptions = Vec::new();
        for (scenario_index, seeds) in seeds_by_scenario.iter().take(MAX_LISTED_SCENARIO_COUNT) {
            let variant = &self.tournament.variants[scenario_index * self.tournament.sweep_point_count()];
            descriptions.push(format!("on {} with {}", variant.name, format_seeds(seeds)));
        }
        let omitted_count = seeds_by_scenario.len() - descriptions.len();
        if omitted_count > 0 {
            descriptions.push(format!("and on {}", format_count(omitted_count, "more map", "more maps")));
        }
        escape_control_characters(&descriptions.join(", "))
    }
}

/// Formats `seeds` with consecutive values as ranges: `seeds 0–3, 7`.
fn format_seeds(seeds: &[u64]) -> String {
    let mut ranges: Vec<_> = seeds
        .chunk_by(|seed, next_seed| seed.wrapping_add(1) == *next_seed)
        .map(|consecutive_seeds| match consecutive_seeds {
            [first, .., last] => format!("{first}–{last}"),
            _ => consecutive_seeds[0].to_string(),
        })
        .collect();
    if ranges.len() > MAX_LISTED_RANGE_COUNT {
        ranges.truncate(MAX_LISTED_RANGE_COUNT);
        ranges.push("…".to_owned());
    }
    let noun = if seeds.len() > 1 { "seeds" } else { "seed" };
    format!("{noun} {}", ranges.join(", "))
}
