//! The table model: rankings, pairings and sweeps as data, independent of the renderer.

use crate::{
    map::Team,
    tournament::{
        stats::{Curve, Estimate, Leaderboard, LeaderboardEntry, MatchStats, Sweep},
        sweep_axis::SweepAxis,
    },
};

/// A table with a header for each row and each column.
#[derive(Default)]
pub(crate) struct Table {
    /// What the row headers are, such as the name of a sweep axis. Can be empty.
    pub(crate) row_title: String,
    /// What the column headers are. Can be empty.
    pub(crate) column_title: String,
    pub(crate) column_headers: Vec<TableHeader>,
    pub(crate) rows: Vec<TableRow>,
}

/// The header of a row or a column.
#[derive(Clone)]
pub(crate) struct TableHeader {
    pub(crate) text: String,
    /// The entrant that the row or column belongs to, in a ranking or in the table of pairings.
    pub(crate) entrant_index: Option<usize>,
}

pub(crate) struct TableRow {
    pub(crate) header: TableHeader,
    /// One cell for each column.
    pub(crate) cells: Vec<TableCell>,
    /// In a sweep, a description of where the row's win rate crosses 50%. Otherwise empty.
    pub(crate) summary: String,
}

#[derive(Clone, Default)]
pub(crate) struct TableCell {
    /// The complete content as plain text.
    pub(crate) text: String,
    /// The win rate that `text` shows, if any.
    pub(crate) value: Option<Estimate>,
    pub(crate) emphasis: Emphasis,
    /// Further statistics for a tooltip, in the table of pairings.
    pub(crate) details: Option<CellDetails>,
}

/// How a renderer with colours highlights a cell.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Emphasis {
    #[default]
    None,
    /// An entrant of the cell did not load.
    Failure,
    /// A blend from the defenders' colour, at 0, to the attackers' colour, at 1.
    TeamBlend { attackers_win_rate: f64 },
}

/// The formatted statistics of one pairing.
#[derive(Clone)]
pub(crate) struct CellDetails {
    pub(crate) match_count: String,
    pub(crate) mean_ticks: String,
    pub(crate) median_ticks: String,
}

impl TableHeader {
    pub(super) fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), entrant_index: None }
    }

    pub(super) fn from_entry(entry: &LeaderboardEntry) -> Self {
        Self { text: entry.name.clone(), entrant_index: Some(entry.entrant_index) }
    }
}

impl TableRow {
    pub(super) fn new(header: TableHeader, cells: Vec<TableCell>) -> Self {
        Self { header, cells, summary: String::new() }
    }

    fn from_curve(header_text: String, curve: &Curve, sweep: &Sweep) -> Self {
        let to_cell =
            |rate: &Option<Estimate>| rate.map_or_default(|rate| TableCell::from_win_rate(rate, sweep.team));
        Self {
            header: TableHeader::new(header_text),
            cells: curve.rates.iter().map(to_cell).collect(),
            summary: curve.describe_crossings(sweep.primary_axis()),
        }
    }
}

impl TableCell {
    pub(super) fn from_text(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    /// A cell that shows `win_rate`, which is the win rate of `team`.
    pub(super) fn from_win_rate(win_rate: Estimate, team: Team) -> Self {
        let attackers_win_rate = match team {
            Team::Attacker => win_rate.value,
            Team::Defender => 1.0 - win_rate.value,
        };
        Self {
            text: win_rate.format_percent_with_interval(),
            value: Some(win_rate),
            emphasis: Emphasis::TeamBlend { attackers_win_rate },
            details: None,
        }
    }

    /// A cell that shows the attackers' win rate in a pairing. `stats` is `None` if an entrant did not load.
    fn from_pairing(stats: Option<&MatchStats>) -> Self {
        let Some(stats) = stats else {
            return Self { text: "failed".to_owned(), emphasis: Emphasis::Failure, ..Self::default() };
        };
        let details = CellDetails {
            match_count: stats.format_match_count(),
            mean_ticks: stats.format_mean_ticks(),
            median_ticks: stats.format_median_ticks(),
        };
        Self { details: Some(details), ..Self::from_win_rate(stats.attackers_win_rate, Team::Attacker) }
    }

    /// The cell's win rate and its colour blend factor, if the cell has [`Emphasis::TeamBlend`].
    pub(crate) fn blended_value(&self) -> Option<(Estimate, f64)> {
        match self.emphasis {
            Emphasis::TeamBlend { attackers_win_rate } => Some((self.value?, attackers_win_rate)),
            Emphasis::None | Emphasis::Failure => None,
        }
    }
}

impl Table {
    /// The attackers' win rates, with a row for each attacker and a column for each defender.
    pub(crate) fn from_pairings(leaderboard: &Leaderboard) -> Self {
        let [attackers, defenders] = &leaderboard.rankings;
        let mut rows = Vec::new();
        for (attacker, row_stats) in attackers.iter().zip(&leaderboard.pairings) {
            let cells = row_stats.iter().map(|stats| TableCell::from_pairing(stats.as_ref())).collect();
            rows.push(TableRow::new(TableHeader::from_entry(attacker), cells));
        }
        let column_headers = defenders.iter().map(TableHeader::from_entry).collect();
        Self { column_headers, rows, ..Self::default() }
    }

    /// The win rates of a sweep with one axis, with a row for each entrant and a column for each value.
    pub(super) fn from_single_axis_sweep(sweep: &Sweep) -> Self {
        let entrants = sweep.entrants.iter();
        let rows = entrants.map(|(name, curves)| TableRow::from_curve(name.clone(), &curves[0], sweep));
        Self { rows: rows.collect(), ..Self::from_column_axis(sweep.primary_axis()) }
    }

    /// The win rates of one entrant in a sweep with several axes. Has a row for each of the entrant's
    /// `curves`, and a column for each value of the primary axis.
    pub(crate) fn from_sweep_curves(sweep: &Sweep, curves: &[Curve]) -> Self {
        let secondary_names: Vec<_> = sweep.secondary_axes().iter().map(SweepAxis::name).collect();
        let rows =
            curves.iter().map(|curve| TableRow::from_curve(curve.secondary_values.join(", "), curve, sweep));
        Self {
            row_title: secondary_names.join(", "),
            rows: rows.collect(),
            ..Self::from_column_axis(sweep.primary_axis())
        }
    }

    /// A table without rows, and with a column for each value of `axis`.
    fn from_column_axis(axis: &SweepAxis) -> Self {
        Self {
            column_title: axis.name().to_owned(),
            column_headers: axis.values().iter().map(TableHeader::new).collect(),
            ..Self::default()
        }
    }

    /// Returns a copy with the rows and columns swapped, and without the row summaries.
    pub(super) fn to_transposed(&self) -> Self {
        let mut rows = Vec::new();
        for (column_index, header) in self.column_headers.iter().enumerate() {
            let cells = self.rows.iter().map(|row| row.cells[column_index].clone()).collect();
            rows.push(TableRow::new(header.clone(), cells));
        }
        Self {
            row_title: self.column_title.clone(),
            column_title: self.row_title.clone(),
            column_headers: self.rows.iter().map(|row| row.header.clone()).collect(),
            rows,
        }
    }
}
