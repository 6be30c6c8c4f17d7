//! The labels and number formats that the terminal, the HTML report and the window have in common.

use crate::{
    map::Team,
    platform::pluralize::format_count,
    tournament::{
        stats::{Estimate, Leaderboard, LeaderboardEntry, MatchStats, SamplingUnit, Sweep},
        sweep_axis::decode_sweep_point,
    },
};

/// Explains the symbol `≈` in a ranking.
pub(crate) const CLOSE_CALL_LEGEND: &str =
    "≈ marks a tie with the next, or a lead that is too small to call: start by start, it could be chance.";

/// Explains how the tables count a timeout.
pub(super) const TIMEOUT_LEGEND: &str = "A match that hit the limit is cut off, not a capture.";

/// The maximum number of sweep points that a sentence lists.
const MAX_LISTED_POINT_COUNT: usize = 4;

/// The heading of a column of the entrants of `team`.
pub(super) fn get_team_heading(team: Team) -> &'static str {
    match team {
        Team::Attacker => "Attackers",
        Team::Defender => "Defenders",
    }
}

/// Formats `proportion` as a percentage. Only exactly 0 and exactly 1 give `0%` and `100%`.
fn format_percent(proportion: f64) -> String {
    // Removes floating-point error, so that an exact half always rounds to even.
    let mut percent = (1e8 * proportion).round() / 1e6;
    if proportion > 0.0 && proportion < 1.0 {
        percent = percent.clamp(1.0, 99.0);
    }
    format!("{percent:.0}%")
}

impl Estimate {
    /// Formats a proportion and its interval as percentages: `75% (62–85)`.
    pub fn format_percent_with_interval(self) -> String {
        format!("{} ({})", self.format_percent(), self.format_percent_interval())
    }

    /// Formats the interval of a proportion as percentages: `62–85`.
    pub(super) fn format_percent_interval(self) -> String {
        // Rounding must not produce `100–100` or `0–0`, however large the sample is.
        let low = (100.0 * self.low).min(99.0);
        let high = (100.0 * self.high).max(1.0);
        format!("{low:.0}–{high:.0}")
    }

    /// Formats a proportion as a percentage, without its interval.
    pub(crate) fn format_percent(self) -> String {
        format_percent(self.value)
    }
}

impl MatchStats {
    /// Omits the interval. It must allow for unobserved matches that reach the tick limit, so it is
    /// usually far wider than the median's.
    pub(super) fn format_mean_ticks(&self) -> String {
        format!("{:.0}", self.mean_ticks.value)
    }

    /// Formats the median as `412 (381–455)`. Omits an interval that excludes no length.
    pub(super) fn format_median_ticks(&self) -> String {
        let Estimate { value, low, high } = self.median_estimate;
        if self.median_ticks.is_none() {
            format!("over {value}")
        } else if low == 0.0 && high == self.tick_limit as f64 {
            value.to_string()
        } else {
            format!("{value} ({low}–{high})")
        }
    }

    pub(super) fn format_match_count(&self) -> String {
        let suffix = if self.is_repeated { " (worth 1)" } else { "" };
        format!("{}{suffix}", self.match_count)
    }
}

impl LeaderboardEntry {
    pub(super) fn format_rank(&self) -> String {
        if !self.is_ranked() {
            return "-".to_owned();
        }
        let suffix = if self.is_too_close_to_call { " ≈" } else { "" };
        format!("{}{suffix}", self.rank)
    }

    /// Formats `ratio_to_perfect` as a percentage, or as an empty string if it is `None`.
    pub(super) fn format_ratio_to_perfect(&self) -> String {
        self.ratio_to_perfect.map_or_default(|ratio| format!("{:.0}%", 100.0 * ratio))
    }

    /// Formats the primary ranking metric: the win rate, or the coverage if there was no opponent.
    pub(crate) fn format_result(&self, team: Team) -> String {
        self.format_result_with(team, Estimate::format_percent_with_interval)
    }

    pub(super) fn format_result_without_interval(&self, team: Team) -> String {
        self.format_result_with(team, Estimate::format_percent)
    }

    /// Formats the means that break ties on maps with goals: `1.50 escaped, 12.00 loot`. Returns `None` if
    /// `leaderboard` has no goals, or if the entrant finished no match.
    #[cfg(feature = "gui")]
    pub(crate) fn format_goals(&self, leaderboard: &Leaderboard) -> Option<String> {
        let stats = self.ranked_stats().filter(|_| leaderboard.has_goals)?;
        let mut text = format!("{:.2} escaped", stats.mean_escaped);
        if leaderboard.has_loot {
            text += &format!(", {:.2} loot", stats.mean_loot);
        }
        Some(text)
    }

    fn format_result_with(&self, team: Team, format_rate: fn(Estimate) -> String) -> String {
        match self.ranked_stats() {
            Some(stats) => format_rate(self.win_rate(team).unwrap_or(stats.coverage[team])),
            None if self.forfeit_count > 0 => "failed".to_owned(),
            None => "no result".to_owned(),
        }
    }
}

impl Leaderboard {
    /// States what the intervals in the tables are intervals of.
    pub(crate) fn get_interval_legend(&self) -> &'static str {
        match self.sampling_unit {
            SamplingUnit::Map => {
                "Brackets give 95% intervals over maps like these, with these seeds and opponents."
            }
            SamplingUnit::Seed if self.has_generated_maps => {
                "Brackets give 95% intervals over seeds and the maps that they generate, with these opponents."
            }
            SamplingUnit::Seed => "Brackets give 95% intervals over seeds, with these maps and opponents.",
        }
    }

    /// The column heading for [`LeaderboardEntry::format_result`].
    pub(crate) fn get_result_heading(&self, team: Team) -> &'static str {
        match team {
            _ if !self.has_opponents => "Floor visited",
            _ if self.has_goals => "Won",
            Team::Attacker => "Caught all",
            Team::Defender => "Survived",
        }
    }

    /// Whether there are several pairings. The table of a single pairing would repeat the rankings.
    pub(super) fn has_several_pairings(&self) -> bool {
        self.has_opponents && self.rankings.iter().any(|ranking| ranking.len() > 1)
    }

    /// The event that the table of pairings counts, as a clause that follows "matches in which".
    pub(crate) fn pairings_caption(&self) -> &'static str {
        if self.has_goals {
            "the attackers (rows) beat the defenders (columns), who have to escape where there are goals"
        } else {
            "the attackers (rows) caught all the defenders (columns)"
        }
    }
}

impl Sweep {
    /// Describes the best point of the entrant at `entrant_position` in [`Sweep::entrants`]:
    /// `does best at attackers.range 30, where it wins 100%; its lead over 16 could be chance`.
    pub fn describe_best_point(&self, entrant_position: usize) -> String {
        let Some(best) = &self.best_points[entrant_position] else {
            return "has no best value".to_owned();
        };
        if best.are_all_tied {
            return "does equally well at every value".to_owned();
        }
        let settings: Vec<_> = decode_sweep_point(&self.axes, best.point_index)
            .map(|(axis, value)| format!("{} {value}", axis.name()))
            .collect();
        let description = format!(
            "does best at {}, where it wins {}",
            settings.join(" and "),
            format_percent(best.win_rate)
        );
        if best.close_point_indices.is_empty() {
            return description;
        }
        format!(
            "{description}; its lead over {} could be chance",
            self.list_points(&best.close_point_indices)
        )
    }

    /// Lists the values at `point_indices`, or only counts the points if the list would be long.
    fn list_points(&self, point_indices: &[usize]) -> String {
        if self.axes.len() > 1 {
            return format_count(point_indices.len(), "other combination", "other combinations");
        }
        if point_indices.len() > MAX_LISTED_POINT_COUNT {
            return format!("{} other values", point_indices.len());
        }
        let values: Vec<_> =
            point_indices.iter().map(|&index| self.primary_axis().values()[index].as_str()).collect();
        match values.split_last() {
            Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
            _ => values.concat(),
        }
    }

    /// Formats a heading such as `The attackers' win rate by attacker-speed`.
    pub(super) fn format_heading(&self) -> String {
        let axis_names: Vec<_> = self.axes.iter().map(|axis| axis.name()).collect();
        format!("The {}s' win rate by {}", self.team, axis_names.join(" and "))
    }
}
