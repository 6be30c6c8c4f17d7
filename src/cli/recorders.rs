//! The files that `chaselab run` records: a CSV trace, an HTML replay, a PNG image and a GIF.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Write},
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow, ensure};

use super::console::print_to_stderr;
use crate::{
    export::{GifEncoder, PageKind, RasterImage, Replay, has_image_signature},
    map::{Point, Team},
    platform::{CancellationToken, fs},
    scenario::{Origin, Scenario, shorten_strategy_name},
    sim::{Bot, Match, Outcome, Registry, Simulation},
    solver::{Solution, Solving},
};

const TRACE_HEADER: &str = "tick,bot,team,x,y,direction";
const TRACE_BUFFER_BYTES: usize = 1 << 16;

#[derive(clap::Args)]
pub(super) struct RecorderArgs {
    /// Write every bot's position on every tick
    #[arg(long = "trace", value_name = "FILE.csv")]
    trace_path: Option<PathBuf>,
    /// Write an HTML replay of the match, with each bot's explanations
    #[arg(long = "replay", value_name = "FILE.html")]
    replay_path: Option<PathBuf>,
    /// Solve the map, and mark the mistakes in the replay
    #[arg(long, requires = "replay_path")]
    solve: bool,
    /// Write an image of the last tick; --ticks selects an earlier tick
    #[arg(long = "picture", value_name = "FILE.png")]
    image_path: Option<PathBuf>,
    /// Write the match as an animated GIF
    #[arg(long = "gif", value_name = "FILE.gif")]
    gif_path: Option<PathBuf>,
}

/// The recorders that buffer their output in memory until the match ends.
struct Recorders {
    replay: Option<Replay>,
    gif: Option<GifEncoder<Vec<u8>>>,
}

impl RecorderArgs {
    /// Plays `game` to its end and writes the requested files. Returns the simulation time, excluding
    /// recording. If the match fails or is cancelled, the files hold the ticks played so far.
    pub(super) fn record_match(
        &self,
        game: &mut Match,
        scenario: &Scenario,
        origin: &Origin,
    ) -> Result<Duration> {
        if !self.has_outputs() {
            let start_time = Instant::now();
            game.advance_while(|| true);
            return Ok(start_time.elapsed());
        }
        self.check_output_paths(origin)?;
        let cancellation = CancellationToken::default();
        cancellation.cancel_on_signals()?;
        game.insert_resource(cancellation.clone());

        let mut recorders = Recorders { replay: None, gif: None };
        if self.replay_path.is_some() {
            let solution = self.solve_if_needed(game, scenario, &cancellation)?;
            let replay = Replay::starting_from(game, &format_title(scenario, origin))
                .map_err(|message| anyhow!(message))?;
            recorders.replay = Some(replay.with_solution(solution));
        }
        if self.gif_path.is_some() {
            recorders.gif = Some(GifEncoder::new(game, Vec::new())?);
        }

        let simulation_time = match &self.trace_path {
            Some(path) => fs::save_with(path, |file| {
                let trace = BufWriter::with_capacity(TRACE_BUFFER_BYTES, file);
                record_ticks(game, &mut recorders, Some(trace), &cancellation)
            })?,
            None => record_ticks(game, &mut recorders, None, &cancellation)?,
        };
        self.save_recordings(recorders, game)?;
        ensure!(
            !cancellation.is_cancelled(),
            "stopped early; the recorded files end at tick {}",
            game.tick()
        );
        Ok(simulation_time)
    }

    fn has_outputs(&self) -> bool {
        [&self.trace_path, &self.replay_path, &self.image_path, &self.gif_path]
            .into_iter()
            .any(Option::is_some)
    }

    /// Returns the solution with which the replay marks mistakes, if `--solve` is given or a team plays
    /// perfectly. It comes from the cache of the match's registry, which the strategies also use.
    fn solve_if_needed(
        &self,
        game: &Match,
        scenario: &Scenario,
        cancellation: &CancellationToken,
    ) -> Result<Option<Arc<Solution>>> {
        let registry = game.resource::<Registry>();
        if !self.solve && !scenario.has_perfect_strategy(registry) {
            return Ok(None);
        }
        let (problem, _) = scenario.problem()?;
        Ok(Some(
            registry.solution_cache().solve(&problem, &Solving::with_cancellation(cancellation.clone()))?,
        ))
    }

    fn save_recordings(&self, recorders: Recorders, game: &mut Match) -> Result<()> {
        if let Some(path) = &self.replay_path
            && let Some(replay) = recorders.replay
        {
            fs::save(path, replay.to_html().as_bytes())?;
            if replay.is_full() {
                print_to_stderr(format_args!("note: the replay ends after {} moves", Replay::MAX_MOVE_COUNT));
            }
        }
        if let Some(path) = &self.gif_path
            && let Some(gif) = recorders.gif
        {
            if gif.is_full() {
                print_to_stderr(format_args!(
                    "note: the GIF ends after {} ticks",
                    GifEncoder::<File>::MAX_TICKS
                ));
            }
            fs::save(path, &gif.finish(game)?)?;
        }
        if let Some(path) = &self.image_path {
            fs::save(path, &RasterImage::from_world(game).to_png()?)?;
        }
        Ok(())
    }

    /// Fails before the match if an output path is not writable, or would overwrite an unrelated file.
    fn check_output_paths(&self, origin: &Origin) -> Result<()> {
        if let Some(path) = &self.trace_path
            && path.is_file()
        {
            ensure!(has_trace_header(path)?, "{} exists, and is not an earlier trace", path.display());
        }
        if let Some(path) = &self.replay_path
            && path.metadata().is_ok_and(|metadata| metadata.len() > 0)
        {
            ensure!(
                PageKind::Replay.matches_file(path),
                "{} exists, and is not an earlier replay",
                path.display()
            );
        }
        for (path, extension) in
            [(&self.replay_path, "html"), (&self.image_path, "png"), (&self.gif_path, "gif")]
        {
            if let Some(path) = path {
                fs::check_export_path(path, extension, origin.path())?;
            }
        }
        for (path, noun) in [(&self.image_path, "picture"), (&self.gif_path, "GIF")] {
            if let Some(path) = path
                && path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
            {
                ensure!(
                    has_image_signature(path)?,
                    "{} exists, and is not an earlier {noun}",
                    path.display()
                );
            }
        }
        for path in [&self.replay_path, &self.image_path, &self.gif_path].into_iter().flatten() {
            fs::check_writable(path, 0)?;
        }
        Ok(())
    }
}

/// Plays ticks until the match ends or is cancelled, and passes each to `recorders` and `trace`.
/// Returns the time spent in simulation.
fn record_ticks(
    game: &mut Match,
    recorders: &mut Recorders,
    mut trace: Option<BufWriter<&mut dyn Write>>,
    cancellation: &CancellationToken,
) -> io::Result<Duration> {
    if let Some(trace) = &mut trace {
        writeln!(trace, "{TRACE_HEADER}")?;
        write_trace_rows(game, trace)?;
    }
    let mut simulation_time = Duration::ZERO;
    while game.outcome().is_none() && !cancellation.is_cancelled() {
        let start_time = Instant::now();
        game.play_tick();
        simulation_time += start_time.elapsed();

        if let Some(replay) = &mut recorders.replay {
            replay.record(game);
        }
        if game.outcome() == Some(Outcome::Failed) {
            // Only the replay records a failed tick.
            break;
        }
        if let Some(trace) = &mut trace {
            write_trace_rows(game, trace)?;
        }
        if let Some(gif) = &mut recorders.gif {
            gif.record_tick(game)?;
        }
    }
    if let Some(trace) = &mut trace {
        trace.flush()?;
    }
    Ok(simulation_time)
}

/// Writes a row for each bot in order of id, including the bots that left play on this tick.
fn write_trace_rows(game: &Match, trace: &mut impl Write) -> io::Result<()> {
    let roster = game.bots();
    let mut bots: Vec<_> =
        roster.all().iter().chain(roster.just_caught()).chain(roster.just_escaped()).collect();
    bots.sort_by_key(|bot| bot.id);
    let tick = game.tick();
    for Bot { id, team, position: Point { x, y }, heading, .. } in bots {
        writeln!(trace, "{tick},{id},{team},{x},{y},{heading}")?;
    }
    Ok(())
}

/// Whether the file at `path` starts with [`TRACE_HEADER`], or is a prefix of it.
fn has_trace_header(path: &Path) -> io::Result<bool> {
    let mut prefix = Vec::new();
    File::open(path)?.take(TRACE_HEADER.len() as u64).read_to_end(&mut prefix)?;
    Ok(TRACE_HEADER.as_bytes().starts_with(&prefix))
}

fn format_title(scenario: &Scenario, origin: &Origin) -> String {
    let [attackers, defenders] = Team::BOTH.map(|team| shorten_strategy_name(&scenario.team_name(team)));
    format!("{attackers} against {defenders} on {}, seed {}.", origin.short_name(), scenario.seed)
}
