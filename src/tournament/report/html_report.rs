//! The data and the components that the summary page and the entrants' pages have in common.

use std::collections::BTreeMap;

use maud::{Html, html};

use super::{
    embedded_replay::{ReplayRecorder, ReplayRequest},
    scenario_excerpt::{ScenarioRankings, rank_scenarios},
};
use crate::{
    map::Team,
    platform::CancellationToken,
    tournament::{results::Results, schedule::MatchKey, stats::Leaderboard},
};

/// The statistics and names from which all pages are rendered.
pub(super) struct HtmlReport<'a> {
    pub(super) results: &'a Results,
    /// The pooled leaderboard. Its entries have display names.
    pub(super) leaderboard: Leaderboard,
    /// The rankings on each scenario. The entries have display names.
    pub(super) scenarios: Vec<ScenarioRankings<'a>>,
    /// Indexed by team, and then by entrant index.
    display_names: [Vec<String>; 2],
    /// Indexed by team, and then by entrant index.
    pub(super) page_paths: [Vec<String>; 2],
    /// Keyed by team and entrant index.
    pub(super) failure_messages: BTreeMap<(Team, usize), Vec<String>>,
    cancellation: &'a CancellationToken,
    replay_recorder: &'a ReplayRecorder<'a>,
}

impl<'a> HtmlReport<'a> {
    pub(super) fn new(
        results: &'a Results,
        cancellation: &'a CancellationToken,
        replay_recorder: &'a ReplayRecorder<'a>,
    ) -> Self {
        let display_names = Team::BOTH.map(|team| results.tournament.build_display_names(team));
        let mut leaderboard = results.compute_leaderboard();
        apply_display_names(&mut leaderboard, &display_names);
        let mut scenarios = rank_scenarios(results);
        for scenario in &mut scenarios {
            apply_display_names(&mut scenario.leaderboard, &display_names);
        }
        Self {
            results,
            leaderboard,
            scenarios,
            display_names,
            page_paths: results.tournament.build_page_paths(),
            failure_messages: results.format_failure_messages_by_entrant(),
            cancellation,
            replay_recorder,
        }
    }

    /// Returns the display name of the entrant `name` of `team`, or `name` if there is no such entrant.
    pub(super) fn find_display_name<'b>(&'b self, team: Team, name: &'b str) -> &'b str {
        let entrant_names = self.results.tournament.strategies(team);
        match entrant_names.iter().position(|entrant_name| entrant_name == name) {
            Some(entrant_index) => &self.display_names[team][entrant_index],
            None => name,
        }
    }

    /// Renders a replay of the match `key`, and the command that opens the match in the window. If the
    /// match cannot be recorded, or was aborted, shows the title and the reason instead of the replay.
    pub(super) fn render_replay(&self, key: MatchKey) -> Html {
        let title = self.format_replay_title(key);
        if self.results.find_row(key).is_some_and(|row| row.is_aborted) {
            return html! {
                p { b { (title) } " There is no replay, because a script crashed or stalled this match." }
            };
        }
        html! {
            @if let Some(player) = self.record_replay(key, &title) {
                (player)
            } @else {
                p { b { (title) } " There is no replay, because its recording failed or was cancelled." }
            }
            p.command { "To watch it in the window: " code { (self.results.format_match_command(key)) } }
        }
    }

    fn format_replay_title(&self, key: MatchKey) -> String {
        let tournament = &self.results.tournament;
        let [attackers, defenders] = Team::BOTH
            .map(|team| self.find_display_name(team, &tournament.get_entrant_setup(key, team).strategy));
        let scenario_name = &tournament.variants[key.variant_index].name;
        let sweep_values: String = tournament
            .get_sweep_values(key)
            .map(|(axis, value)| format!(", {} {value}", axis.name()))
            .collect();
        format!("{attackers} against {defenders} on {scenario_name}{sweep_values}, seed {}.", key.seed)
    }

    /// Simulates the match `key` again, and returns the replay's player element. Returns `None` if the
    /// match cannot be set up or recorded, or if the report is cancelled.
    fn record_replay(&self, key: MatchKey, title: &str) -> Option<Html> {
        if self.cancellation.is_cancelled() || self.results.find_row(key).is_none() {
            return None;
        }
        let tournament = &self.results.tournament;
        let scenario = tournament.scenario_of(key);
        let solution = tournament
            .baseline
            .as_ref()
            .and_then(|baseline| baseline.solve_scenario(&scenario, self.cancellation));
        (self.replay_recorder)(ReplayRequest {
            scenario: &scenario,
            registry: &tournament.registry,
            title,
            solution: solution.as_ref(),
        })
    }
}

fn apply_display_names(leaderboard: &mut Leaderboard, display_names: &[Vec<String>; 2]) {
    for team in Team::BOTH {
        for entry in &mut leaderboard.rankings[team] {
            entry.name.clone_from(&display_names[team][entry.entrant_index]);
        }
    }
}

/// Renders each of `messages` as a paragraph.
pub(super) fn render_failure_messages(messages: &[String]) -> Html {
    html! {
        @for message in messages {
            p.failure { (render_code_spans(message)) }
        }
    }
}

/// Renders the text between each pair of backticks as code. With unbalanced backticks, renders `text`
/// unchanged.
pub(super) fn render_code_spans(text: &str) -> Html {
    let is_balanced = text.matches('`').count().is_multiple_of(2);
    if !is_balanced {
        return html! { (text) };
    }
    html! {
        @for (index, segment) in text.split('`').enumerate() {
            @if index % 2 == 1 { code { (segment) } } @else { (segment) }
        }
    }
}
