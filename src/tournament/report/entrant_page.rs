//! The page of one entrant. It has no links and names no other entrant of the same team, so it can be
//! distributed without the rest of the report.

use std::{cmp::Ordering, collections::HashSet};

use maud::{Html, html};

use super::{
    format::{CLOSE_CALL_LEGEND, TIMEOUT_LEGEND},
    html_report::{HtmlReport, render_failure_messages},
    html_tables::render_records,
    map_images::{build_background_scenario, render_losses},
    scenario_excerpt::ScenarioExcerpt,
    table::{Table, TableCell, TableHeader, TableRow},
};
use crate::{
    export::PageKind,
    map::Team,
    platform::pluralize::format_count,
    tournament::{
        results::pair_entrants,
        schedule::MatchKey,
        stats::{LeaderboardEntry, MatchScore, MatchStats, RankingMetric, Selection},
    },
};

/// The number of the entrant's worst matches that the page has replays of.
const MAX_REPLAY_COUNT: usize = 3;

struct EntrantPage<'a> {
    report: &'a HtmlReport<'a>,
    team: Team,
    /// The entrant's entry in the pooled leaderboard.
    entry: &'a LeaderboardEntry,
    pooled_matches: Selection<'a>,
    excerpt: ScenarioExcerpt<'a>,
}

/// Renders the page of the entrant at `ranking_index` in the pooled ranking of `team`.
pub(super) fn render_entrant_page(report: &HtmlReport, team: Team, ranking_index: usize) -> String {
    let results = report.results;
    let has_opponents = report.leaderboard.has_opponents;
    let ranking = &report.leaderboard.rankings[team];
    let entry = &ranking[ranking_index];
    let excerpt =
        ScenarioExcerpt::select_worst(&report.scenarios, &report.leaderboard, team, entry.entrant_index);
    let page = EntrantPage { report, team, entry, pooled_matches: Selection::new_pooled(results), excerpt };

    let has_close_neighbour =
        entry.is_too_close_to_call || (ranking_index > 0 && ranking[ranking_index - 1].is_too_close_to_call);
    let body = html! {
        h1 { span class=(team) { (entry.name) } }
        p {
            "One of " (format_count(ranking.len(), &team.to_string(), &format!("{team}s")))
            " in a chaselab tournament of " (results.format_headline(false))
        }
        (page.render_summary_statistics())
        p {
            (report.leaderboard.get_interval_legend()) " " (TIMEOUT_LEGEND)
            @if has_close_neighbour { " The gap to a neighbour in the ranking is too small to call." }
        }

        h2 { "Errors" }
        @if let Some(messages) = report.failure_messages.get(&(team, entry.entrant_index)) {
            (render_failure_messages(messages))
        } @else {
            p { "None." }
        }

        .pair.(team) {
            div { (page.render_scenario_section()) }
            @if has_opponents {
                div { h2 { "By opponent" } (render_records(&page.build_opponent_table())) }
            }
        }
        @if has_opponents && entry.is_ranked() {
            (page.render_loss_section())
        }
        (page.render_worst_matches())
    };
    PageKind::Entrant.render_page(&format!("{} - chaselab", entry.name), body)
}

impl EntrantPage<'_> {
    fn render_summary_statistics(&self) -> Html {
        let entry = self.entry;
        let leaderboard = &self.report.leaderboard;
        let entrant_count = leaderboard.rankings[self.team].len();
        html! {
            .facts {
                div {
                    b { @if entry.is_ranked() { (entry.rank) " of " (entrant_count) } @else { "none" } }
                    "rank"
                }
                div {
                    b { (entry.format_result(self.team)) }
                    (leaderboard.get_result_heading(self.team).to_lowercase())
                }
                @if let Some(stats) = entry.ranked_stats() {
                    @if leaderboard.has_goals { div { b { (format!("{:.2}", stats.mean_escaped)) } "escaped" } }
                    @if leaderboard.has_loot { div { b { (format!("{:.2}", stats.mean_loot)) } "loot" } }
                    @if leaderboard.has_opponents {
                        div { b { (stats.format_mean_ticks()) } "mean ticks" }
                        div { b { (stats.format_median_ticks()) } "median ticks" }
                    }
                }
                @if entry.ratio_to_perfect.is_some() {
                    div { b { (entry.format_ratio_to_perfect()) } "of perfect play's time" }
                }
            }
        }
    }

    fn render_scenario_section(&self) -> Html {
        let Self { team, entry, excerpt, .. } = self;
        let table =
            Table::from_entrant_scenarios(&self.report.leaderboard, *team, entry.entrant_index, excerpt);
        let has_close_call = excerpt
            .scenarios
            .iter()
            .filter_map(|scenario| scenario.leaderboard.find_entry(*team, entry.entrant_index))
            .any(|scenario_entry| scenario_entry.is_too_close_to_call);
        html! {
            @if excerpt.is_partial() {
                h2 { "Its worst " (excerpt.scenarios.len()) " of " (excerpt.total_count) " maps" }
            } @else {
                h2 { "By map" }
            }
            (render_records(&table))
            @if has_close_call && !excerpt.is_partial() { p { small { (CLOSE_CALL_LEGEND) } } }
        }
    }

    fn build_opponent_table(&self) -> Table {
        let leaderboard = &self.report.leaderboard;
        let mut rows = Vec::new();
        for opponent in &leaderboard.rankings[self.team.opponent()] {
            rows.push(TableRow::new(TableHeader::from_entry(opponent), self.build_opponent_cells(opponent)));
        }
        let headings = [leaderboard.get_result_heading(self.team), "Mean ticks", "Matches"];
        Table {
            row_title: "Opponent".to_owned(),
            column_headers: headings.map(TableHeader::new).to_vec(),
            rows,
            ..Table::default()
        }
    }

    fn build_opponent_cells(&self, opponent: &LeaderboardEntry) -> Vec<TableCell> {
        let build_note =
            |note: &str| [note, "", ""].map(|text| TableCell::from_text(text.to_owned())).to_vec();
        if !self.entry.is_ranked() {
            return build_note("no match was finished");
        }
        let pairing = pair_entrants(self.team, self.entry.entrant_index, opponent.entrant_index);
        let Some(stats) = MatchStats::new(&self.pooled_matches.score_pairings(self.team, &[pairing])) else {
            return build_note("the opponent did not load");
        };
        vec![
            TableCell::from_win_rate(stats.win_rate(self.team), self.team),
            TableCell::from_text(stats.format_mean_ticks()),
            TableCell::from_text(stats.format_match_count()),
        ]
    }

    fn render_loss_section(&self) -> Html {
        let figures: Vec<_> = self
            .excerpt
            .scenarios
            .iter()
            .filter_map(|scenario| self.render_loss_figure(scenario.scenario_index))
            .collect();
        let description = match self.team {
            Team::Attacker => {
                "Where the defenders escaped, or still stood at the end, in the matches that it lost."
            }
            Team::Defender => "Where its bots were caught, or ran out of time, in the matches that it lost.",
        };
        html! {
            @if !figures.is_empty() {
                h2 { "Where it lost" }
                p { (description) " A larger ring is more often." }
                .pictures { @for figure in figures { (figure) } }
            }
        }
    }

    /// Returns `None` if the scenario `scenario_index` has no heat maps, or if its map differs by seed.
    fn render_loss_figure(&self, scenario_index: usize) -> Option<Html> {
        let results = self.report.results;
        let variant = results.played_scenarios().nth(scenario_index)?;
        if variant.is_generated() {
            return None;
        }
        let loss_counts =
            results.heat_maps.get(scenario_index)?.loss_counts(self.team, self.entry.entrant_index);
        Some(html! {
            figure {
                figcaption {
                    b { (variant.name) }
                    @if loss_counts.clone().next().is_none() {
                        " It lost no match here"
                        @if self.entry.forfeit_count > 0 { ", forfeits aside" }
                        "."
                    }
                }
                (render_losses(&build_background_scenario(variant), loss_counts))
            }
        })
    }

    fn render_worst_matches(&self) -> Html {
        let keys = self.select_worst_matches();
        html! {
            @if !keys.is_empty() {
                h2 { "Its worst " (if keys.len() > 1 { "matches" } else { "match" }) }
                div data-team=(self.team) {
                    @for &key in &keys { (self.report.render_replay(key)) }
                }
            }
        }
    }

    /// Selects the entrant's worst matches that have distinct final states. At most one is a forfeit.
    fn select_worst_matches(&self) -> Vec<MatchKey> {
        let mut keyed_scores: Vec<_> = self
            .collect_replayable_scores()
            .into_iter()
            .map(|score| (self.compute_sort_key(&score), score))
            .collect();
        keyed_scores.sort_by(|(left, _), (right, _)| left.partial_cmp(right).unwrap_or(Ordering::Equal));

        let mut state_hashes = HashSet::new();
        let mut keys = Vec::new();
        for (_, score) in keyed_scores {
            if keys.len() == MAX_REPLAY_COUNT {
                break;
            }
            // Every forfeit has the hash `None`.
            if state_hashes.insert(score.summary().map(|summary| summary.state_hash)) {
                keys.push(score.row.match_key);
            }
        }
        keys
    }

    /// Returns the scores of the entrant's matches in which both teams loaded, except wins by forfeit.
    fn collect_replayable_scores(&self) -> Vec<MatchScore<'_>> {
        let results = self.report.results;
        let mut scores = self.pooled_matches.score_entrant(self.team, self.entry.entrant_index).scores;
        scores.retain(|score| {
            let are_loaded = Team::BOTH.into_iter().all(|team| results.is_loaded(score.row.match_key, team));
            are_loaded && (score.is_forfeit || score.summary().is_some())
        });
        scores
    }

    /// A key that is lower for a worse match: the ranking metrics, with the capture count as a tie-breaker.
    fn compute_sort_key(&self, score: &MatchScore) -> Vec<Option<f64>> {
        let metrics = RankingMetric::list_in_order(self.report.leaderboard.has_opponents);
        let mut key: Vec<_> =
            metrics.iter().map(|&metric| score.evaluate_metric(metric, self.team)).collect();
        key.push(score.summary().map(|summary| match self.team {
            Team::Attacker => summary.caught as f64,
            Team::Defender => -(summary.caught as f64),
        }));
        key
    }
}
