//! `matches.csv`, which has a row for each match, with every option that is needed to reproduce it.

use super::escape::{escape_option_value, escape_path};
use crate::{
    map::Team,
    sim::Outcome,
    tournament::results::{MatchResult, Results},
};

/// The fixed columns. A column for each swept parameter follows them.
const COLUMN_NAMES: &str = "scenario,attackers,defenders,seed,outcome,ticks,caught,\
    spawn,danger,attacker_speed,defender_speed,tick_limit,state_hash,\
    attacker_turns,attacker_reversals,attacker_bumps,attacker_cells_visited,\
    defender_turns,defender_reversals,defender_bumps,defender_cells_visited,\
    error,winner,escaped,loot,times_seen,ticks_seen,\
    attacker_sight,defender_sight,attacker_cone,defender_cone,walls,level,set,lasts,caught_within,\
    exit_count,loot_count";

/// Without this prefix, Excel decodes a CSV file in a legacy code page.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

impl Results {
    /// Serializes the matches as CSV. The field of a match option is empty if the match used the
    /// scenario's setting.
    ///
    /// The encoding is UTF-8, with a byte order mark if any character is not ASCII.
    pub fn to_csv(&self) -> csv::Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let parameter_axes = self.tournament.axes.iter().filter(|axis| axis.is_parameter());
        writer.write_record(COLUMN_NAMES.split(',').chain(parameter_axes.map(|axis| axis.name())))?;
        for row in &self.rows {
            writer.write_record(self.format_csv_fields(row))?;
        }
        let mut bytes = writer.into_inner().map_err(csv::IntoInnerError::into_error)?;
        if !bytes.is_ascii() {
            bytes.splice(..0, BYTE_ORDER_MARK.iter().copied());
        }
        Ok(bytes)
    }

    /// Formats the fields of `row`, in the order of [`COLUMN_NAMES`].
    fn format_csv_fields(&self, row: &MatchResult) -> Vec<String> {
        let tournament = &self.tournament;
        let key = row.match_key;
        let variant = &tournament.variants[key.variant_index];
        let options = &variant.options;
        let summary = row.result.as_ref().ok();

        let mut fields = vec![
            escape_path(&variant.name),
            escape_path(&tournament.get_entrant_setup(key, Team::Attacker).strategy),
            escape_path(&tournament.get_entrant_setup(key, Team::Defender).strategy),
            key.seed.to_string(),
            format_field(summary.map_or(Some(Outcome::Failed), |summary| summary.outcome)),
            format_field(summary.map(|summary| summary.ticks)),
            format_field(summary.map(|summary| summary.caught)),
            format_field(options.spawn),
            format_field(options.danger),
            format_field(options.attacker_speed),
            format_field(options.defender_speed),
            variant.scenario.ticks.to_string(),
            summary.map_or_default(|summary| summary.hash_text()),
        ];
        for team in Team::BOTH {
            let movement = summary.map(|summary| summary.teams[team]);
            fields.extend([
                format_field(movement.map(|movement| movement.turns)),
                format_field(movement.map(|movement| movement.reversals)),
                format_field(movement.map(|movement| movement.bumps)),
                format_field(movement.map(|movement| movement.cells_visited)),
            ]);
        }

        let overrides: Vec<_> = tournament.select_overrides(key).map(ToString::to_string).collect();
        fields.extend([
            // A failure's text starts with a fixed prefix, so it needs no escaping.
            format_field(row.result.as_ref().err()),
            summary.and_then(|summary| summary.winner()).map_or_default(|team| format!("{team}s")),
            format_field(summary.map(|summary| summary.escaped)),
            format_field(summary.map(|summary| summary.loot)),
            format_field(summary.map(|summary| summary.times_seen)),
            format_field(summary.map(|summary| summary.ticks_seen)),
            format_field(options.attacker_sight),
            format_field(options.defender_sight),
            format_field(options.attacker_cone),
            format_field(options.defender_cone),
            options.import.walls.as_deref().map_or_default(escape_option_value),
            options.import.level.as_deref().map_or_default(escape_option_value),
            overrides.join(","),
            format_field(row.optimal_bounds.and_then(|bounds| bounds.lasts)),
            format_field(row.optimal_bounds.and_then(|bounds| bounds.caught_within)),
            format_field(options.exits),
            format_field(options.loot),
        ]);
        for (axis, value) in tournament.get_sweep_values(key) {
            if axis.is_parameter() {
                fields.push(value.to_owned());
            }
        }
        fields
    }
}

/// Formats `value`, with `None` as an empty field.
fn format_field(value: Option<impl ToString>) -> String {
    value.map_or_default(|value| value.to_string())
}
