//! Builds the tables whose cells are the statistics of leaderboard entries.

use super::{
    format::get_team_heading,
    scenario_excerpt::ScenarioExcerpt,
    table::{Table, TableCell, TableHeader, TableRow},
};
use crate::{
    map::Team,
    tournament::stats::{Leaderboard, LeaderboardEntry, MatchStats},
};

impl Table {
    /// The ranking of `team`. The row headers are the ranks, and the first column is the entrant's name.
    pub(super) fn from_ranking(leaderboard: &Leaderboard, team: Team) -> Self {
        let columns = select_ranking_columns(leaderboard, team);
        let mut rows = Vec::new();
        for entry in &leaderboard.rankings[team] {
            let header = TableHeader { text: entry.format_rank(), entrant_index: Some(entry.entrant_index) };
            let cells = columns.iter().map(|column| column.build_cell(entry, team)).collect();
            rows.push(TableRow::new(header, cells));
        }
        let column_headers = build_column_headers(&columns, leaderboard, team);
        Self { row_title: "#".to_owned(), column_headers, rows, ..Self::default() }
    }

    /// The results of the entrant `entrant_index` of `team`, with a row for each scenario of `excerpt`.
    pub(super) fn from_entrant_scenarios(
        pooled: &Leaderboard,
        team: Team,
        entrant_index: usize,
        excerpt: &ScenarioExcerpt,
    ) -> Self {
        let mut columns = if excerpt.is_partial() {
            vec![RankingColumn::ResultWithoutInterval]
        } else {
            vec![RankingColumn::Rank, RankingColumn::Result]
        };
        columns.extend(select_goal_columns(pooled));
        columns.extend([RankingColumn::MeanTicks, RankingColumn::ForfeitCount]);

        let mut rows = Vec::new();
        for scenario in &excerpt.scenarios {
            if let Some(entry) = scenario.leaderboard.find_entry(team, entrant_index) {
                let cells = columns.iter().map(|column| column.build_cell(entry, team)).collect();
                rows.push(TableRow::new(TableHeader::new(scenario.name), cells));
            }
        }
        let column_headers = build_column_headers(&columns, pooled, team);
        Self { row_title: "Map".to_owned(), column_headers, rows, ..Self::default() }
    }

    /// The results of `team`, with a row for each entry of `ranking` and a column for each scenario of
    /// `excerpt` in which `team` has bots.
    pub(super) fn from_scenario_results(
        ranking: &[LeaderboardEntry],
        team: Team,
        excerpt: &ScenarioExcerpt,
    ) -> Self {
        let mut scenarios = excerpt.scenarios.clone();
        scenarios.retain(|scenario| !scenario.leaderboard.rankings[team].is_empty());
        let default_heading =
            scenarios.first().map_or_default(|scenario| scenario.leaderboard.get_result_heading(team));

        let mut column_headers = Vec::new();
        for scenario in &scenarios {
            let heading = scenario.leaderboard.get_result_heading(team);
            if heading == default_heading {
                column_headers.push(TableHeader::new(scenario.name));
            } else {
                column_headers.push(TableHeader::new(format!(
                    "{} ({})",
                    scenario.name,
                    heading.to_lowercase()
                )));
            }
        }

        let to_cell = |entry: &LeaderboardEntry| {
            if excerpt.is_partial() {
                return RankingColumn::ResultWithoutInterval.build_cell(entry, team);
            }
            let rank = if entry.is_ranked() { format!("#{}", entry.format_rank()) } else { String::new() };
            TableCell::from_text(format!("{}  {rank:<5}", entry.format_result(team)))
        };
        let mut rows = Vec::new();
        for pooled_entry in ranking {
            let cells = scenarios.iter().map(|scenario| {
                scenario.leaderboard.find_entry(team, pooled_entry.entrant_index).map_or_default(to_cell)
            });
            rows.push(TableRow::new(TableHeader::from_entry(pooled_entry), cells.collect()));
        }
        Self { row_title: default_heading.to_owned(), column_headers, rows, ..Self::default() }
    }

    /// The movement of each entrant of `team` that finished a match.
    pub(super) fn from_movement(leaderboard: &Leaderboard, team: Team) -> Self {
        let mut rows = Vec::new();
        for entry in &leaderboard.rankings[team] {
            if let Some(stats) = entry.ranked_stats() {
                let mut texts = stats.movement[team].rates().map(|rate| format!("{rate:.2}")).to_vec();
                texts.push(stats.coverage[team].format_percent());
                let cells = texts.into_iter().map(TableCell::from_text).collect();
                rows.push(TableRow::new(TableHeader::from_entry(entry), cells));
            }
        }
        Self {
            row_title: get_team_heading(team).to_owned(),
            column_headers: ["Turns", "Reversals", "Bumps", "Floor visited"].map(TableHeader::new).to_vec(),
            rows,
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy)]
enum RankingColumn {
    Name,
    Rank,
    Result,
    ResultWithoutInterval,
    Escaped,
    Loot,
    MeanTicks,
    MedianTicks,
    RatioToPerfect,
    TimesSeen,
    TicksSeen,
    MatchCount,
    ForfeitCount,
}

/// Returns the columns for which the ranking of `team` has data, in display order.
fn select_ranking_columns(leaderboard: &Leaderboard, team: Team) -> Vec<RankingColumn> {
    let ranking = &leaderboard.rankings[team];
    let mut columns = vec![RankingColumn::Name, RankingColumn::Result];
    columns.extend(select_goal_columns(leaderboard));
    if leaderboard.has_opponents {
        columns.extend([RankingColumn::MeanTicks, RankingColumn::MedianTicks]);
    }
    if ranking.iter().any(|entry| entry.ratio_to_perfect.is_some()) {
        columns.push(RankingColumn::RatioToPerfect);
    }
    if leaderboard.has_opponents && leaderboard.has_limited_attacker_sight {
        columns.extend([RankingColumn::TimesSeen, RankingColumn::TicksSeen]);
    }
    columns.push(RankingColumn::MatchCount);
    if ranking.iter().any(|entry| entry.forfeit_count > 0) {
        columns.push(RankingColumn::ForfeitCount);
    }
    columns
}

fn select_goal_columns(leaderboard: &Leaderboard) -> Vec<RankingColumn> {
    let mut columns = Vec::new();
    if leaderboard.has_goals {
        columns.push(RankingColumn::Escaped);
    }
    if leaderboard.has_loot {
        columns.push(RankingColumn::Loot);
    }
    columns
}

fn build_column_headers(
    columns: &[RankingColumn],
    leaderboard: &Leaderboard,
    team: Team,
) -> Vec<TableHeader> {
    columns.iter().map(|column| TableHeader::new(column.get_column_heading(leaderboard, team))).collect()
}

impl RankingColumn {
    fn get_column_heading(self, leaderboard: &Leaderboard, team: Team) -> &'static str {
        match self {
            Self::Name => get_team_heading(team),
            Self::Rank => "Rank",
            Self::Result | Self::ResultWithoutInterval => leaderboard.get_result_heading(team),
            Self::Escaped => "Escaped",
            Self::Loot => "Loot",
            Self::MeanTicks => "Mean ticks",
            Self::MedianTicks => "Median ticks",
            Self::RatioToPerfect => "Of perfect",
            Self::TimesSeen => "Times seen",
            Self::TicksSeen => "Ticks seen",
            Self::MatchCount => "Matches",
            Self::ForfeitCount => "Failed",
        }
    }

    fn build_cell(self, entry: &LeaderboardEntry, team: Team) -> TableCell {
        let stats = entry.ranked_stats();
        let text = match self {
            Self::Name => entry.name.clone(),
            Self::Rank => entry.format_rank(),
            Self::Result => {
                let text = entry.format_result(team);
                return TableCell { text, value: entry.get_ranked_win_rate(team), ..TableCell::default() };
            }
            Self::ResultWithoutInterval => entry.format_result_without_interval(team),
            Self::Escaped => stats.map_or_default(|stats| format!("{:.2}", stats.mean_escaped)),
            Self::Loot => stats.map_or_default(|stats| format!("{:.2}", stats.mean_loot)),
            Self::MeanTicks => stats.map_or_default(MatchStats::format_mean_ticks),
            Self::MedianTicks => stats.map_or_default(MatchStats::format_median_ticks),
            Self::RatioToPerfect => entry.format_ratio_to_perfect(),
            Self::TimesSeen => stats.map_or_default(|stats| format!("{:.1}", stats.mean_times_seen)),
            Self::TicksSeen => stats.map_or_default(|stats| format!("{:.0}", stats.mean_ticks_seen)),
            Self::MatchCount => entry.stats.as_ref().map_or("0".to_owned(), MatchStats::format_match_count),
            Self::ForfeitCount => entry.forfeit_count.to_string(),
        };
        TableCell::from_text(text)
    }
}
