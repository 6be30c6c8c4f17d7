//! `chaselab tournament`

use std::{
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};
use clap::ArgMatches;

use super::{
    console::{print_json, print_to_stderr, run_with_progress_bar},
    imports::report_imports,
    output_directory::OutputDirectory,
    shared_args::{ScriptArgs, ThreadArgs},
    worker::{
        IsolatedExecutor, IsolatedReplayRecorder, ScriptLimits, SharedWorkerState, WorkerMode,
        serve_tournament_jobs,
    },
};
use crate::{
    map::Team,
    scenario::MatchOptions,
    scripting::ScriptPath,
    sim::Registry,
    tournament::{DEFAULT_SCENARIOS, Progress, Results, SweepAxis, Tournament},
};

/// The maximum number of interrupted matches that a stopped tournament names.
const MAX_LISTED_MATCH_COUNT: usize = 8;

#[derive(clap::Args)]
#[command(mut_args = override_help)]
pub(super) struct TournamentArgs {
    /// Bundled scenarios' names, scenario files, map files, directories of them, or generated:KIND:WxH for
    /// a new map on each seed
    #[arg(default_values = DEFAULT_SCENARIOS, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// The number of seeds that each pairing plays on each scenario
    #[arg(long = "seeds", value_name = "N", default_value_t = 20)]
    seed_count: u64,
    /// Play every value of a parameter or a match option, such as attacker-speed=2,2.5,3 or
    /// defenders.range=1..8, or 1..3:0.5 with a step. It may be repeated
    #[arg(long = "vary", value_name = "NAME=a,b,c")]
    sweep_axes: Vec<SweepAxis>,
    /// Solve each map, report each entrant's time relative to perfect play, and mark the mistakes in the
    /// replays. An entrant named `perfect` implies this option
    #[arg(long)]
    solve: bool,
    /// Print one JSON object instead of the tables
    #[arg(long)]
    json: bool,
    /// Write report.html, matches.csv and a page for each entrant into this directory
    #[arg(long = "out", value_name = "DIR")]
    output_directory: Option<PathBuf>,
    /// Overwrite an earlier result in the output directory
    #[arg(long, requires = "output_directory")]
    force: bool,
    #[command(flatten)]
    thread_args: ThreadArgs,
    #[command(flatten)]
    script_args: ScriptArgs,
    #[command(flatten)]
    options: MatchOptions,
}

impl TournamentArgs {
    fn to_script_limits(&self) -> ScriptLimits {
        ScriptLimits { has_default_match_timeout: true, ..self.script_args.to_limits() }
    }
}

/// Replaces the help text of the match options whose meaning differs in a tournament.
fn override_help(option: clap::Arg) -> clap::Arg {
    match option.get_id().as_str() {
        "attackers" | "defenders" => option.value_name("LIST").help(
            "Strategy names, scripts and directories of scripts, separated by commas. `all` is every built-in \
             strategy, and `as-written` is the scenario's own team; the default is both",
        ),
        "seed" => option.help("The first seed; the default is the scenario's"),
        _ => option,
    }
}

/// `arg_matches` is the parse result from which `args` was built. It gives the order of the arguments.
pub(super) fn run_tournament(
    args: &TournamentArgs,
    arg_matches: &ArgMatches,
    registry: &Registry,
    stdout: &mut impl Write,
) -> Result<()> {
    let registry = args.script_args.configure_registry(registry);
    if let Some(mode) = WorkerMode::from_environment() {
        return serve_tournament_jobs(mode, registry);
    }
    args.thread_args.configure_thread_pool()?;
    let mut tournament = build_tournament(args, arg_matches, &registry)?;
    if args.solve {
        tournament = tournament.with_perfect_play()?;
    }
    for warning in &tournament.warnings {
        print_to_stderr(format_args!("note: {warning}"));
    }
    let mut output_directory = None;
    if let Some(path) = &args.output_directory {
        output_directory = Some(OutputDirectory::prepare(path, &tournament, args.force)?);
        tournament = tournament.with_heat_maps();
    }

    let progress = Progress::default();
    progress.cancellation.cancel_on_signals()?;
    let limits = args.to_script_limits();
    let worker_state = SharedWorkerState::default();
    let create_executor = || IsolatedExecutor::new(limits, &worker_state, &progress.cancellation);
    let results = run_with_progress_bar(
        tournament.matches() as u64,
        "{pos}/{len} matches, {eta} left",
        || progress.finished_match_count() as u64,
        || tournament.play_with_executors(&progress, create_executor),
    );
    if let Some(error) = worker_state.fatal_error.get() {
        print_to_stderr(format_args!("error: {error:#}"));
    }
    if results.rows.is_empty() {
        bail!("stopped before every pairing had played a match{}", format_interrupted_matches(&progress));
    }
    report_results(args, &results, output_directory.as_ref(), &progress, stdout)
}

/// Lists the matches that were in play when the tournament stopped, on lines that continue a message.
fn format_interrupted_matches(progress: &Progress) -> String {
    let mut descriptions = progress.describe_interrupted_matches();
    if descriptions.is_empty() {
        return String::new();
    }
    descriptions.truncate(MAX_LISTED_MATCH_COUNT);
    format!("\nin play, the longest running first:\n  {}", descriptions.join("\n  "))
}

fn build_tournament(
    args: &TournamentArgs,
    arg_matches: &ArgMatches,
    registry: &Registry,
) -> Result<Tournament> {
    let mut entrant_lists = Tournament::parse_entrant_lists(&args.options);
    let mut scenario_paths = Vec::new();
    let argument_indices = arg_matches.indices_of("scenarios").into_iter().flatten();
    for (path, argument_index) in args.scenarios.iter().zip(argument_indices) {
        // A shell expands `--defenders bots/*.rhai` to many arguments, and clap parses all but the first
        // as scenarios. So a script among the scenarios is added to the list that precedes it.
        if let Some(script_path) = ScriptPath::new(path)
            && let Some(team) = find_preceding_list(arg_matches, argument_index)
        {
            entrant_lists[team].get_or_insert_default().push(script_path.to_string());
        } else {
            scenario_paths.push(path.as_path());
        }
    }
    if scenario_paths.is_empty() {
        scenario_paths.extend(DEFAULT_SCENARIOS.map(Path::new));
    }

    let scenarios = Tournament::load_scenarios(&scenario_paths, &args.options)?;
    report_imports(&scenarios, &args.options.import)?;
    Ok(Tournament::from_entrant_lists(
        entrant_lists,
        scenarios,
        &args.options,
        &args.sweep_axes,
        args.seed_count,
        registry,
    )?)
}

/// Returns the team of the last `--attackers` or `--defenders` option before `argument_index`.
fn find_preceding_list(arg_matches: &ArgMatches, argument_index: usize) -> Option<Team> {
    let get_list_index = |team: Team| match team {
        Team::Attacker => arg_matches.index_of("attackers"),
        Team::Defender => arg_matches.index_of("defenders"),
    };
    Team::BOTH
        .into_iter()
        .filter(|&team| get_list_index(team).is_some_and(|list_index| list_index < argument_index))
        .max_by_key(|&team| get_list_index(team))
}

/// Prints the tables and writes the files. Each output is attempted even if another fails.
fn report_results(
    args: &TournamentArgs,
    results: &Results,
    output_directory: Option<&OutputDirectory>,
    progress: &Progress,
    stdout: &mut impl Write,
) -> Result<()> {
    let print_result =
        if args.json { print_json(&results.to_json(), stdout) } else { write!(stdout, "{results}") };

    let mut errors = results.format_failure_messages();
    // The tables include the failures, so a terminal would show them twice.
    if !errors.is_empty() && !args.json && io::stdout().is_terminal() && io::stderr().is_terminal() {
        errors = vec!["some matches failed; see the messages above".to_owned()];
    }
    if let Some(output_directory) = output_directory {
        let recorder = IsolatedReplayRecorder::new(args.to_script_limits(), &progress.cancellation);
        errors
            .extend(output_directory.write_results(results, &progress.cancellation, &|request| {
                recorder.record_replay(request)
            })?);
    }
    if results.is_incomplete() {
        errors.push(format!(
            "stopped early; the result includes only the matches that every pairing had played{}",
            format_interrupted_matches(progress)
        ));
    }
    ensure!(errors.is_empty(), "{}", errors.join("\n"));
    Ok(print_result?)
}
