//! The command line. This file parses the arguments, and each subcommand has a file of its own.

mod console;
mod generate;
mod gui;
mod imports;
mod list;
mod new;
mod output_directory;
mod recorders;
mod run;
mod shared_args;
mod solve;
mod tournament;
mod worker;

use std::{io, process::ExitCode};

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::{map::Team, sim::Registry};

/// A game-AI testbed: attackers hunt defenders through a maze. With no command, it opens the window.
#[derive(Parser)]
#[command(name = "chaselab", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    gui_args: gui::GuiArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Play one match without a window, and print the result
    Run(run::RunArgs),
    /// Play strategies against each other on many seeds, and rank them
    Tournament(tournament::TournamentArgs),
    /// Compute who wins with perfect play, for one defender against one or two attackers
    Solve(solve::SolveArgs),
    /// Generate a map
    Generate(generate::GenerateArgs),
    /// Create a strategy script from a sample
    New(new::NewArgs),
    /// List the strategies and the bundled scenarios
    List,
}

/// Runs the `chaselab` program with the strategies of `registry`: parses the command line, and then
/// opens the window or runs a subcommand.
///
/// Call it from your own `main` to make a strategy written in Rust available to every command.
///
/// ```no_run
/// use chaselab::prelude::*;
///
/// #[derive(Clone)]
/// struct MoveRight;
///
/// impl Strategy for MoveRight {
///     type Memory = ();
///
///     fn decide(&self, _: &mut Mind<()>, _: &WorldView) -> Intent {
///         Some(Direction::Right)
///     }
/// }
///
/// fn main() -> std::process::ExitCode {
///     let registry = Registry::builtin().with("move-right", Teams::Both, "Always moves right", MoveRight);
///     chaselab::main(registry)
/// }
/// ```
pub fn main(registry: Registry) -> ExitCode {
    // The web build has no command line.
    #[cfg(feature = "gui")]
    if crate::platform::IS_BROWSER {
        gui::open_default_scenario(registry);
        return ExitCode::SUCCESS;
    }

    let arg_matches = build_parser(&registry).get_matches();
    match run_command(&arg_matches, registry) {
        Err(error) if !is_broken_pipe(&error) => {
            console::print_to_stderr(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Builds the argument parser, with the strategies of `registry` appended to the help text.
fn build_parser(registry: &Registry) -> clap::Command {
    let list_names =
        |team| registry.for_team(team).map(|entry| entry.name.as_str()).collect::<Vec<_>>().join(", ");
    let strategy_help =
        format!("Attackers: {}\n\nDefenders: {}", list_names(Team::Attacker), list_names(Team::Defender));
    let mut parser = Cli::command().after_help(&strategy_help);
    for name in ["run", "tournament"] {
        parser = parser.mut_subcommand(name, |subcommand| subcommand.after_help(&strategy_help));
    }
    parser
}

fn run_command(arg_matches: &ArgMatches, registry: Registry) -> Result<()> {
    let cli = Cli::from_arg_matches(arg_matches).unwrap_or_else(|error| error.exit());
    let stdout = &mut io::stdout();
    match cli.command {
        None => gui::open_window(cli.gui_args, registry),
        Some(Command::Run(args)) => run::run_match(&args, &registry, stdout),
        Some(Command::Tournament(args)) => {
            let tournament_matches = arg_matches.subcommand_matches("tournament").unwrap_or(arg_matches);
            tournament::run_tournament(&args, tournament_matches, &registry, stdout)
        }
        Some(Command::Solve(args)) => solve::solve_scenario(&args, stdout),
        Some(Command::Generate(args)) => generate::generate_map(&args, stdout),
        Some(Command::New(args)) => new::create_script(&args, stdout),
        Some(Command::List) => list::print_catalogue(&registry, stdout),
    }
}

/// Whether the reader of standard output, such as `head`, closed the pipe. That is not a failure.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
