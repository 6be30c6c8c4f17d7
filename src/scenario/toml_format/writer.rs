//! Serializes a scenario to a scenario file.

use std::collections::HashSet;

use toml::Spanned;

use super::{
    reader::is_scenario_toml,
    schema::{BotTable, FORMAT_VERSION, MAX_BOT_TABLE_COUNT, ScenarioFile, TeamTable, check_delimiter_count},
};
use crate::{
    formats::MapFormat,
    map::{Cell, Team},
    scenario::{BotPlacement, Placement, Scenario, Spawn, TeamSettings, toml_merge::merge_documents},
    scripting::StrategyRef,
};

/// Serializes `scenario`. Fails if the result would exceed a limit of the reader.
///
/// `format_script_path` maps each script's path to the path to write. If `template_text` is a scenario
/// file, the result has its comments and layout.
pub(crate) fn write_scenario_toml(
    scenario: &Scenario,
    format_script_path: &dyn Fn(&str) -> String,
    template_text: Option<&str>,
) -> Result<String, String> {
    let template_text = template_text.filter(|text| is_scenario_toml(text));
    let template_table_cells = template_text.map_or_default(find_bot_table_cells);
    let FixedBotLayout { grid_bots, table_bots } = FixedBotLayout::new(scenario, &template_table_cells);
    if table_bots.len() > MAX_BOT_TABLE_COUNT {
        return Err(format!(
            "{} bots have overrides or share a cell, over the limit of {MAX_BOT_TABLE_COUNT} [[bots]] tables",
            table_bots.len()
        ));
    }

    let spawn = match &scenario.bots {
        // A file with no bots and no `spawn` key would be read with the default spawn.
        BotPlacement::Fixed(fixed_bots) if fixed_bots.is_empty() => Some(Spawn::EMPTY),
        placement => placement.spawn(),
    };
    let file = ScenarioFile {
        version: FORMAT_VERSION,
        description: scenario.description.clone(),
        seed: Some(scenario.seed),
        ticks: Some(scenario.ticks),
        danger: scenario.danger,
        spawn: spawn.map(with_empty_span),
        map: with_empty_span(MapFormat::Text.write_with_goals(&scenario.map, grid_bots, &scenario.goals)),
        attackers: build_team_table(&scenario.teams[Team::Attacker], format_script_path),
        defenders: build_team_table(&scenario.teams[Team::Defender], format_script_path),
        bots: table_bots
            .iter()
            .map(|bot| with_empty_span(build_bot_table(bot, format_script_path)))
            .collect(),
    };

    let mut text = toml::to_string(&file).map_err(|error| error.to_string())?;
    if let Some(template_text) = template_text {
        text = merge_documents(template_text, text);
    }
    check_delimiter_count(&text).map_err(|error| error.message)?;
    Ok(text)
}

/// Returns the cells of the `[[bots]]` tables in `text`, or no cells if `text` is invalid.
fn find_bot_table_cells(text: &str) -> HashSet<Cell> {
    let Ok(file) = ScenarioFile::parse(text) else { return HashSet::new() };
    file.bots.iter().map(Spanned::get_ref).map(|table| Cell::new(table.x, table.y)).collect()
}

/// A scenario's fixed bots, partitioned by how they are written.
struct FixedBotLayout<'a> {
    /// The bots that are written as `A` or `D` in the text grid.
    grid_bots: Vec<(Team, Cell)>,
    /// The bots that are written as `[[bots]]` tables.
    table_bots: Vec<&'a Placement>,
}

impl<'a> FixedBotLayout<'a> {
    /// A grid cell has one character, which is read back as the cell's first bot. Every other bot needs
    /// a table, as does a bot with overrides or on a goal.
    ///
    /// Bots on `template_table_cells` stay in tables, so that their comments are preserved.
    fn new(scenario: &'a Scenario, template_table_cells: &HashSet<Cell>) -> Self {
        let mut layout = Self { grid_bots: Vec::new(), table_bots: Vec::new() };
        let mut previous_cell = None;
        for bot in scenario.bots.fixed_bots() {
            let needs_table = previous_cell == Some(bot.cell)
                || bot.has_overrides()
                || scenario.goals.at(bot.cell).is_some()
                || template_table_cells.contains(&bot.cell);
            if needs_table {
                layout.table_bots.push(bot);
            } else {
                layout.grid_bots.push((bot.team, bot.cell));
            }
            previous_cell = Some(bot.cell);
        }
        layout
    }
}

fn build_team_table(settings: &TeamSettings, format_script_path: &dyn Fn(&str) -> String) -> TeamTable {
    TeamTable {
        strategy: Some(format_strategy_name(&settings.strategy, format_script_path)),
        speed: Some(settings.speed),
        sight: Some(settings.sight.range),
        cone: Some(settings.sight.cone),
        parameters: settings.parameters.clone(),
    }
}

fn build_bot_table(bot: &Placement, format_script_path: &dyn Fn(&str) -> String) -> BotTable {
    let waypoints = bot.route.iter().flat_map(|route| route.iter());
    BotTable {
        team: bot.team,
        x: bot.cell.x,
        y: bot.cell.y,
        strategy: bot.strategy.as_deref().map(|name| format_strategy_name(name, format_script_path)),
        speed: bot.speed,
        sight: bot.sight,
        cone: bot.cone,
        route: waypoints.map(|cell| with_empty_span(vec![cell.x, cell.y].into())).collect(),
        colour: bot.colour,
    }
}

fn format_strategy_name(name: &str, format_script_path: &dyn Fn(&str) -> String) -> String {
    match StrategyRef::parse(name) {
        StrategyRef::Registered(registered_name) => registered_name.to_owned(),
        StrategyRef::Script(_) => format_script_path(name),
    }
}

/// Wraps `value` for a field of the schema. Serialization ignores the span.
fn with_empty_span<T>(value: T) -> Spanned<T> {
    Spanned::new(0..0, value)
}
