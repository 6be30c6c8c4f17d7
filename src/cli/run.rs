//! `chaselab run`

use std::{
    io::{self, Write},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use anyhow::{Result, bail};
use serde_json::json;

use super::{
    console::{print_json, print_to_stderr},
    imports::load_scenario,
    recorders::RecorderArgs,
    shared_args::{ScriptArgs, ThreadArgs},
    worker::{JobOutcome, Supervisor, WorkerMode, serve_jobs},
};
use crate::{
    map::Team,
    platform::{CancellationToken, pluralize::format_count, terminal_text::escape_control_characters},
    scenario::{LoadedScenario, MatchOptions, Origin, Scenario, format_unused_cone_warning},
    sim::{ActiveStrategies, CallObserver, Match, Outcome, Registry, Setup, Summary, format_game_time},
};

#[derive(clap::Args)]
pub(super) struct RunArgs {
    /// A bundled scenario's name, a scenario file, a map file or generated:KIND:WxH
    #[arg(default_value = Scenario::OPENING)]
    scenario: PathBuf,
    /// Print one JSON object instead of the summary
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    recorder_args: RecorderArgs,
    #[command(flatten)]
    script_args: ScriptArgs,
    #[command(flatten)]
    thread_args: ThreadArgs,
    #[command(flatten)]
    options: MatchOptions,
}

pub(super) fn run_match(args: &RunArgs, registry: &Registry, stdout: &mut impl Write) -> Result<()> {
    let registry = args.script_args.configure_registry(registry);
    if let Some(mode) = WorkerMode::from_environment() {
        return serve_jobs(mode, registry, |scenario, registry, origin: Origin, observer| {
            play_match(args, scenario.setup(registry)?, scenario, &origin, Some(observer))
        });
    }

    args.thread_args.configure_thread_pool()?;
    let LoadedScenario { scenario, origin, .. } = load_scenario(&args.scenario, &args.options.import)?;
    let scenario = scenario.try_with(&args.options)?;
    for team in scenario.find_teams_with_unused_cones() {
        print_to_stderr(format_args!("note: {}", format_unused_cone_warning(team)));
    }
    let setup = scenario.setup(&registry).map_err(|error| origin.add_error_location(error))?;

    let (summary, simulation_time) = if scenario.scripts().is_empty() {
        play_match(args, setup, &scenario, &origin, None)?
    } else {
        play_match_in_worker(args, &scenario, &setup.registry, &origin)?
    };
    if args.json {
        print_json(&build_match_json(&scenario, &summary, simulation_time), stdout)?;
    } else {
        print_summary(&scenario, &summary, simulation_time, stdout)?;
    }
    Ok(())
}

/// Plays the match and writes its recordings. Returns its summary and its simulation time.
fn play_match(
    args: &RunArgs,
    setup: Setup,
    scenario: &Scenario,
    origin: &Origin,
    observer: Option<Arc<dyn CallObserver>>,
) -> Result<(Summary, Duration)> {
    let mut game = Match::new(setup);
    game.resource_mut::<ActiveStrategies>().observer = observer;
    let simulation_time = args.recorder_args.record_match(&mut game, scenario, origin)?;
    Ok((game.result()?, simulation_time))
}

/// Runs [`play_match`] in a worker process. `registry` has the scripts of `scenario`.
fn play_match_in_worker(
    args: &RunArgs,
    scenario: &Scenario,
    registry: &Registry,
    origin: &Origin,
) -> Result<(Summary, Duration)> {
    let cancellation = CancellationToken::default();
    cancellation.cancel_on_signals()?;
    let mut supervisor =
        Supervisor::new(args.script_args.to_limits(), &cancellation).with_graceful_cancellation();
    match supervisor.run_job(scenario, registry, origin)? {
        JobOutcome::Finished(result) => Ok(result),
        JobOutcome::Cancelled => bail!("stopped before the match ended"),
        JobOutcome::Crashed(failure) | JobOutcome::TimedOut(failure) => Err(failure.into()),
    }
}

fn build_match_json(scenario: &Scenario, summary: &Summary, simulation_time: Duration) -> serde_json::Value {
    let attackers = build_team_json(scenario, summary, Team::Attacker);
    let mut defenders = build_team_json(scenario, summary, Team::Defender);
    defenders["caught"] = summary.caught.into();
    defenders["escaped"] = summary.escaped.into();
    defenders["loot"] = summary.loot.into();
    defenders["times_seen"] = summary.times_seen.into();
    defenders["ticks_seen"] = summary.ticks_seen.into();
    let size = scenario.map.size();
    json!({
        "seed": scenario.seed,
        "ticks": summary.ticks,
        "outcome": summary.outcome.map(|outcome| outcome.to_string()),
        "winner": summary.winner().map(|team| format!("{team}s")),
        "state_hash": summary.hash_text(),
        "danger": scenario.danger,
        "map": { "width": size.width(), "height": size.height(), "floor_cells": scenario.map.floor_cells() },
        "attackers": attackers,
        "defenders": defenders,
        "bot_steps": summary.teams.iter().map(|metrics| metrics.bot_steps).sum::<u64>(),
        "sim_seconds": simulation_time.as_secs_f64(),
    })
}

fn build_team_json(scenario: &Scenario, summary: &Summary, team: Team) -> serde_json::Value {
    let metrics = summary.teams[team];
    json!({
        "strategy": scenario.team_name(team),
        "speed": scenario.speed_of(team),
        "sight": scenario.sight_of(team).map(|sight| sight.range),
        "cone": scenario.sight_of(team).map(|sight| sight.cone),
        "parameters": serde_json::Value::from_iter(scenario.teams[team].parameters.iter()),
        "bots": summary.bots[team],
        "turns": metrics.turns,
        "reversals": metrics.reversals,
        "bumps": metrics.bumps,
        "cells_visited": metrics.cells_visited,
        "coverage": summary.coverage[team],
    })
}

fn print_summary(
    scenario: &Scenario,
    summary: &Summary,
    simulation_time: Duration,
    stdout: &mut impl Write,
) -> io::Result<()> {
    print_outcome(scenario, summary, stdout)?;
    writeln!(stdout, "{}\n", format_metrics_table(scenario, summary))?;
    writeln!(
        stdout,
        "Map {}, seed {}, {} danger, state hash {}, played in {simulation_time:.1?}.",
        scenario.map.size(),
        scenario.seed,
        scenario.danger,
        summary.hash_text()
    )
}

/// Prints the winner and the counts of captures, escapes, loot and detections, where each applies.
fn print_outcome(scenario: &Scenario, summary: &Summary, stdout: &mut impl Write) -> io::Result<()> {
    let outcome_text = match summary.outcome {
        Some(Outcome::Caught) => "The attackers won after",
        Some(Outcome::Escaped) => "The defenders won after",
        _ if summary.has_goals => "The attackers won as time ran out after",
        _ => "Time ran out after",
    };
    let ticks = format_count(summary.ticks, "tick", "ticks");
    let defenders = format_count(summary.bots[Team::Defender], "defender", "defenders");
    write!(stdout, "{outcome_text} {ticks} ({}): ", format_game_time(summary.ticks))?;
    write!(stdout, "{} of {defenders} caught", summary.caught)?;
    if summary.has_goals {
        write!(stdout, ", {} escaped", summary.escaped)?;
    }
    if !scenario.goals.loot().is_empty() {
        write!(stdout, ", {} of {} loot taken", summary.loot, scenario.goals.loot().len())?;
    }
    if scenario.has_limited_sight(Team::Attacker) {
        let times_seen = format_count(summary.times_seen, "time", "times");
        let ticks_seen = format_count(summary.ticks_seen, "tick", "ticks");
        write!(stdout, ".\nA defender was seen {times_seen}, for {ticks_seen} in all")?;
    }
    writeln!(stdout, ".\n")
}

fn format_metrics_table(scenario: &Scenario, summary: &Summary) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::NOTHING);
    table.set_header(["team", "strategy", "bots", "turns", "reversals", "bumps", "cells visited"]);
    for team in Team::BOTH {
        let metrics = summary.teams[team];
        table.add_row([
            format!("{team}s"),
            escape_control_characters(&scenario.team_name(team)),
            summary.bots[team].to_string(),
            metrics.turns.to_string(),
            metrics.reversals.to_string(),
            metrics.bumps.to_string(),
            format!("{} ({:.0}%)", metrics.cells_visited, 100.0 * summary.coverage[team]),
        ]);
    }
    table.trim_fmt()
}
