//! The summary page, `report.html`, which covers the whole tournament.

use maud::{Html, html};

use super::{
    charts::{render_survival_curves, render_sweep_curve},
    format::{CLOSE_CALL_LEGEND, TIMEOUT_LEGEND},
    html_report::{HtmlReport, render_code_spans, render_failure_messages},
    html_tables::{render_pairings, render_ranking, render_records, render_sweep_grid},
    map_images::{build_background_scenario, render_heat_map, render_start_positions},
    scenario_excerpt::{ScenarioExcerpt, ScenarioRankings},
    table::Table,
};
use crate::{
    export::PageKind,
    map::Team,
    tournament::{
        heat_map::HeatMapKind,
        results::Results,
        schedule::MatchKey,
        stats::{Leaderboard, Sweep},
    },
};

/// The number of scenarios, from the first, that have an embedded replay.
const MAX_REPLAY_COUNT: usize = 6;

/// The number of seeds whose maps are shown for a generated scenario.
const GENERATED_EXAMPLE_COUNT: usize = 3;

/// A longer command is collapsed.
const MAX_VISIBLE_COMMAND_BYTES: usize = 600;

/// Renders the page. If `has_links` is true, each name in a ranking links to the entrant's page.
pub(super) fn render_summary_page(report: &HtmlReport, has_links: bool) -> String {
    let results = report.results;
    let leaderboard = &report.leaderboard;
    let excerpt = ScenarioExcerpt::select_most_unusual(&report.scenarios, leaderboard);
    let command = results.format_repro_command();
    let body = html! {
        h1 { span.attacker { "chase" } span.defender { "lab" } " tournament" }
        p { (results.format_headline(false)) }
        @for warning in results.tournament.warnings() { p { "Note: " (render_code_spans(warning)) } }
        (render_failure_messages(&results.format_failure_messages()))

        @if let Some(sweep) = results.compute_sweep() {
            (render_sweep_section(report, &sweep))
        }

        h2 { "Rankings" }
        p {
            (leaderboard.get_interval_legend()) " " (TIMEOUT_LEGEND)
            @if leaderboard.has_close_call() || excerpt.has_close_call() { " " (CLOSE_CALL_LEGEND) }
            @if has_links { " Each name leads to that entrant's own page." }
        }
        (render_rankings(report, leaderboard, has_links))

        @if leaderboard.has_several_pairings() {
            h2 { "Pairings" }
            p { "The share of matches in which " (leaderboard.pairings_caption()) ". Point at a cell for more." }
            (render_pairings(&Table::from_pairings(leaderboard)))
        }
        @if leaderboard.has_opponents {
            (render_survival_section(leaderboard))
        }

        h2 { "Movement" }
        p {
            "Turns, reversals and bumps into walls are per bot and second. "
            "A team that visits little of the floor it can reach is trapped, or has no need to move."
        }
        (render_team_columns(leaderboard, |team| render_records(&Table::from_movement(leaderboard, team))))

        @if let Some(sentence) = excerpt.describe_equal_win_rates(leaderboard) {
            h2 { "Sample maps" }
            p { (sentence) }
        } @else if excerpt.is_partial() {
            (render_excerpt_section(leaderboard, &excerpt))
        }
        @for (position, scenario) in excerpt.scenarios.iter().enumerate() {
            (render_scenario_section(report, scenario, position < MAX_REPLAY_COUNT))
            @if report.scenarios.len() > 1 && !excerpt.is_partial() {
                details {
                    summary { "The rankings on " (scenario.name) }
                    (render_rankings(report, &scenario.leaderboard, has_links))
                }
            }
        }

        h2 { "Reproduce it" }
        @if command.len() > MAX_VISIBLE_COMMAND_BYTES {
            details { summary { "The command" } pre { (command) } }
        } @else {
            pre { (command) }
        }
        p { "chaselab " (env!("CARGO_PKG_VERSION")) }
    };
    PageKind::Report.render_page("chaselab tournament", body)
}

/// Renders a curve for each entrant, or a grid for each entrant if `sweep` has several axes.
fn render_sweep_section(report: &HtmlReport, sweep: &Sweep) -> Html {
    let axis = sweep.primary_axis();
    html! {
        h2 { (sweep.format_heading()) }
        p {
            "Each value was played on the same seeds. Bands and brackets are 95% intervals. "
            "The sections below pool all the values."
        }
        div class={ "sweeps " (sweep.team) } {
            @for (position, (name, curves)) in sweep.entrants.iter().enumerate() {
                @let best_point = sweep.describe_best_point(position);
                @let display_name = report.find_display_name(sweep.team, name);
                @if sweep.secondary_axes().is_empty() {
                    figure {
                        figcaption {
                            b { (display_name) } " " (curves[0].describe_crossings(axis)) ". It " (best_point) "."
                        }
                        (render_sweep_curve(&curves[0], axis))
                    }
                } @else {
                    figure.grid {
                        figcaption { b { (display_name) } " " (best_point) "." }
                        (render_sweep_grid(&Table::from_sweep_curves(sweep, curves)))
                    }
                }
            }
        }
    }
}

fn render_rankings(report: &HtmlReport, leaderboard: &Leaderboard, has_links: bool) -> Html {
    render_team_columns(leaderboard, |team| {
        let page_paths = has_links.then_some(report.page_paths[team].as_slice());
        render_ranking(&Table::from_ranking(leaderboard, team), page_paths)
    })
}

fn render_survival_section(leaderboard: &Leaderboard) -> Html {
    let survival_condition =
        if leaderboard.has_goals { "the attackers have not yet won" } else { "a defender is still free" };
    // The curve of a team's only entrant equals the pooled curve of the other team, so it is omitted.
    // If both teams have one entrant, only the attacker's curve is shown.
    let entrant_counts = leaderboard.rankings.each_ref().map(Vec::len);
    let has_chart =
        |team: &Team| entrant_counts[*team] > 1 || (entrant_counts == [1, 1] && *team == Team::Attacker);
    html! {
        h2 { "Survival" }
        p {
            "The share of matches in which " (survival_condition)
            ", against ticks. Lower is better for attackers, higher for defenders."
        }
        .pair {
            @for team in leaderboard.teams().filter(has_chart) {
                div class=(team) {
                    h3 { "By " (team) " strategy" }
                    (render_survival_curves(&leaderboard.rankings[team], team.into()))
                }
            }
        }
    }
}

fn render_excerpt_section(pooled: &Leaderboard, excerpt: &ScenarioExcerpt) -> Html {
    html! {
        h2 { "Unusual maps" }
        p { "The " (excerpt.describe_most_unusual()) ". " code { "matches.csv" } " has every map." }
        (render_team_columns(pooled, |team| {
            render_records(&Table::from_scenario_results(&pooled.rankings[team], team, excerpt))
        }))
    }
}

/// Renders one scenario's start positions, heat maps and replay.
fn render_scenario_section(report: &HtmlReport, rankings: &ScenarioRankings, has_replay: bool) -> Html {
    let results = report.results;
    let key = select_example_match(results, rankings.scenario_index, &rankings.leaderboard);
    let scenario = results.tournament.scenario_of(key);
    let variant = &results.tournament.variants[key.variant_index];
    let is_generated = variant.is_generated();
    let background = build_background_scenario(variant);
    html! {
        h2 { "Map: " (rankings.name) }
        p {
            (scenario.map.size()) ", " (scenario.danger) " danger, limit " (scenario.ticks) " ticks."
            @if is_generated { " Each seed has its own map, so there are no heat maps." }
        }
        .pictures {
            @if is_generated {
                (render_generated_examples(results, key))
            } @else {
                figure {
                    figcaption { "The first start" }
                    (render_start_positions(&scenario))
                }
                @if let Some(heat_maps) = results.heat_maps.get(rankings.scenario_index) {
                    @for kind in HeatMapKind::ALL {
                        @if let Some(figure) = render_heat_map(&background, heat_maps, kind) { (figure) }
                    }
                }
            }
        }
        @if has_replay { (report.render_replay(key)) }
    }
}

/// Renders the map and the start positions of the first few seeds, from the match `first_key` on.
fn render_generated_examples(results: &Results, first_key: MatchKey) -> Html {
    html! {
        @for seed_index in 0..results.played_seed_count().min(GENERATED_EXAMPLE_COUNT) {
            @let seed = first_key.seed.wrapping_add(seed_index as u64);
            figure {
                figcaption { "Seed " (seed) }
                (render_start_positions(&results.tournament.scenario_of(MatchKey { seed, ..first_key })))
            }
        }
    }
}

/// Selects the first seed's match between the two top-ranked entrants of a scenario's `leaderboard`. In
/// a sweep, uses the middle sweep point.
fn select_example_match(results: &Results, scenario_index: usize, leaderboard: &Leaderboard) -> MatchKey {
    let tournament = &results.tournament;
    let point_count = tournament.sweep_point_count();
    let variant_index =
        (scenario_index * point_count + point_count / 2).min(results.played_variant_count() - 1);
    let pairing =
        Team::BOTH.map(|team| leaderboard.rankings[team].first().map_or(0, |entry| entry.entrant_index));
    MatchKey { variant_index, pairing, seed: tournament.variants[variant_index].scenario.seed }
}

/// Renders a column for each team that had bots, with the content from `render_column`.
fn render_team_columns(leaderboard: &Leaderboard, render_column: impl Fn(Team) -> Html) -> Html {
    html! {
        .pair {
            @for team in leaderboard.teams() {
                div class=(team) { (render_column(team)) }
            }
        }
    }
}
