//! Parses and validates a scenario file.

use std::sync::Arc;

use toml::Spanned;

use super::schema::{BotTable, ScenarioFile, TeamTable, TomlError};
use crate::{
    formats::{self, ImportedMap, ReadError},
    map::{Cell, MAX_BOTS, MAX_WAYPOINTS, Map, Team},
    scenario::{BotPlacement, Placement, Scenario, Spawn, TeamSettings, definition::PATROL_STRATEGY},
    scripting::StrategyRef,
    sim::Patrol,
};

/// The number of lines that [`is_scenario_toml`] searches for a key.
const MAX_PROBED_LINE_COUNT: usize = 10_000;

/// Whether `text` has a `key = value` line, and is not in a third-party format that can have one.
pub(in crate::scenario) fn is_scenario_toml(text: &str) -> bool {
    text.contains('=')
        && !formats::is_third_party_format(text)
        && text.trim_start().lines().take(MAX_PROBED_LINE_COUNT).any(is_key_value_line)
}

/// False for the `sep=` directive of a CSV file.
fn is_key_value_line(line: &str) -> bool {
    let Some((key, _)) = line.split_once('=') else { return false };
    let key = key.trim().trim_matches(['"', '\'']);
    let is_key_character =
        |character: char| character.is_ascii_alphabetic() || matches!(character, '_' | '-');
    !key.is_empty() && key != "sep" && key.chars().all(is_key_character)
}

/// Parses a scenario file. `resolve_script_path` maps each script path in `text` to the path to load.
pub(crate) fn read_scenario_toml(
    text: &str,
    resolve_script_path: &dyn Fn(&str) -> String,
) -> Result<Scenario, ReadError> {
    let to_read_error =
        |error: TomlError| ReadError::new(find_line_number(text, error.offset), error.message);
    let file = ScenarioFile::parse(text).map_err(to_read_error)?;
    let grid = read_map_string(text, &file.map)?;
    build_scenario(file, grid, resolve_script_path).map_err(to_read_error)
}

/// Returns the 1-based line of `text` that contains the byte at `offset`.
fn find_line_number(text: &str, offset: usize) -> usize {
    1 + text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count()
}

/// Reads the value of the `map` key as a text grid. An error has its line number in `file_text`.
fn read_map_string(file_text: &str, map_string: &Spanned<String>) -> Result<ImportedMap, ReadError> {
    formats::read_text_grid(map_string.get_ref()).map_err(|error| {
        let mut first_row_line = find_line_number(file_text, map_string.span().start);
        // TOML drops a line break that directly follows the opening quotes of a multi-line string.
        if let Some("'''" | "\"\"\"") = file_text[map_string.span()].lines().next() {
            first_row_line += 1;
        }
        ReadError::new(first_row_line + error.line - 1, error.message)
    })
}

fn build_scenario(
    file: ScenarioFile,
    grid: ImportedMap,
    resolve_script_path: &dyn Fn(&str) -> String,
) -> Result<Scenario, TomlError> {
    let mut bots: Vec<_> = grid
        .spawn_points
        .iter()
        .map(|spawn_point| Placement::new(spawn_point.team, spawn_point.cell))
        .collect();
    // In version 1, a bot's `x` includes the indentation of the grid.
    let column_offset =
        if file.version == 1 { formats::measure_grid_indent(file.map.get_ref()) as i32 } else { 0 };
    for table in &file.bots {
        let bot = read_bot_table(table, &grid.map, column_offset, resolve_script_path)?;
        if bots.len() == MAX_BOTS {
            return Err(TomlError::from_span(
                table,
                format!("the bot count exceeds the limit of {MAX_BOTS}"),
            ));
        }
        bots.push(bot);
    }

    let mut scenario = Scenario::new(grid.map).with_goals(grid.goals);
    if bots.iter().any(|bot| bot.team == Team::Attacker && bot.route.is_some()) {
        scenario.teams[Team::Attacker].strategy = PATROL_STRATEGY.to_owned();
    }
    scenario.bots = build_bot_placement(bots, file.spawn)?;
    apply_team_table(&mut scenario.teams[Team::Attacker], file.attackers, resolve_script_path);
    apply_team_table(&mut scenario.teams[Team::Defender], file.defenders, resolve_script_path);
    scenario.description = file.description;
    scenario.danger = file.danger;
    scenario.seed = file.seed.unwrap_or(scenario.seed);
    scenario.ticks = file.ticks.unwrap_or(scenario.ticks);
    Ok(scenario)
}

/// Combines `fixed_bots` with the `spawn` key. A file with neither gets the default spawn.
fn build_bot_placement(
    fixed_bots: Vec<Placement>,
    spawn: Option<Spanned<Spawn>>,
) -> Result<BotPlacement, TomlError> {
    match spawn {
        Some(spawn) => {
            let spawn_counts = spawn.get_ref().counts();
            if let Some(Placement { team, .. }) = fixed_bots.iter().find(|bot| spawn_counts[bot.team] > 0) {
                let message = format!(
                    "`spawn` would replace the {team}s in `map` or [[bots]]; remove those bots, or spawn 0 {team}s"
                );
                return Err(TomlError::from_span(&spawn, message));
            }
            Ok(BotPlacement::new(fixed_bots.into_iter().collect(), spawn.into_inner()))
        }
        None if fixed_bots.is_empty() => Ok(BotPlacement::Spawned(Spawn::default())),
        None => Ok(BotPlacement::Fixed(fixed_bots.into_iter().collect())),
    }
}

fn apply_team_table(
    settings: &mut TeamSettings,
    table: TeamTable,
    resolve_script_path: &dyn Fn(&str) -> String,
) {
    if let Some(name) = table.strategy {
        settings.strategy = resolve_strategy_name(&name, resolve_script_path);
    }
    settings.speed = table.speed.unwrap_or(settings.speed);
    settings.sight.range = table.sight.unwrap_or_default();
    settings.sight.cone = table.cone.unwrap_or_default();
    settings.parameters = table.parameters;
}

fn resolve_strategy_name(name: &str, resolve_script_path: &dyn Fn(&str) -> String) -> String {
    match StrategyRef::parse(name) {
        StrategyRef::Registered(registered_name) => registered_name.to_owned(),
        StrategyRef::Script(_) => resolve_script_path(name),
    }
}

/// Validates a `[[bots]]` table against `map`. `column_offset` is subtracted from the bot's `x`.
fn read_bot_table(
    spanned_table: &Spanned<BotTable>,
    map: &Map,
    column_offset: i32,
    resolve_script_path: &dyn Fn(&str) -> String,
) -> Result<Placement, TomlError> {
    let table = spanned_table.get_ref();
    let cell = Cell::new(table.x.saturating_sub(column_offset), table.y);
    if let Some(location) = describe_invalid_location(map, cell) {
        return Err(TomlError::from_span(
            spanned_table,
            format!("the {} at {cell} is {location}", table.team),
        ));
    }
    let route = read_route(&table.route, map)?;
    Ok(Placement {
        team: table.team,
        cell,
        strategy: table
            .strategy
            .as_deref()
            .map(|name| Arc::from(resolve_strategy_name(name, resolve_script_path))),
        speed: table.speed,
        sight: table.sight,
        cone: table.cone,
        route,
        colour: table.colour,
    })
}

/// Validates `waypoints` against `map`. Returns `None` if there are no waypoints.
fn read_route(waypoints: &[Spanned<toml::Value>], map: &Map) -> Result<Option<Patrol>, TomlError> {
    if let Some(excess_waypoint) = waypoints.get(MAX_WAYPOINTS) {
        let message = format!("the number of waypoints in `route` exceeds the limit of {MAX_WAYPOINTS}");
        return Err(TomlError::from_span(excess_waypoint, message));
    }
    let mut cells = Vec::with_capacity(waypoints.len());
    for waypoint in waypoints {
        let coordinates = waypoint.get_ref().clone().try_into::<Vec<i32>>();
        let Ok(&[x, y]) = coordinates.as_deref() else {
            let message = "`route` must be a list of [x, y] cells, such as [[1, 2], [8, 2]]";
            return Err(TomlError::from_span(waypoint, message));
        };
        let cell = Cell::new(x, y);
        if let Some(location) = describe_invalid_location(map, cell) {
            return Err(TomlError::from_span(waypoint, format!("the waypoint {cell} is {location}")));
        }
        cells.push(cell);
    }
    Ok(Patrol::new(cells))
}

/// Returns the phrase for an error message about `cell`, or `None` if `cell` is floor.
fn describe_invalid_location(map: &Map, cell: Cell) -> Option<&'static str> {
    if map.is_floor(cell) {
        None
    } else if map.size().contains(cell) {
        Some("in a wall")
    } else {
        Some("outside the map")
    }
}
