//! `chaselab solve`

use std::{
    io::{self, Write},
    path::PathBuf,
    sync::Arc,
};

use anyhow::Result;
use serde_json::json;

use super::{
    console::{print_to_stderr, run_with_progress_bar},
    imports::load_scenario,
};
use crate::{
    map::{Cell, Grid, Team},
    platform::pluralize::format_count,
    scenario::{MatchOptions, Scenario},
    solver::{BotPositions, GameValue, Problem, Solution, SolveError, Solving},
};

/// The maximum number of positions for a problem with a different attacker count than the scenario's.
const MAX_VARIANT_POSITIONS: u64 = 100_000_000;

/// The maximum width of a printed map, in cells. A wider map would wrap in the terminal.
const MAX_PRINTED_WIDTH: i32 = 120;

#[derive(clap::Args)]
pub(super) struct SolveArgs {
    /// A bundled scenario's name, a scenario file, a map file or generated:KIND:WxH
    #[arg(default_value = "corner")]
    scenario: PathBuf,
    /// Print one JSON object instead of the text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: MatchOptions,
}

pub(super) fn solve_scenario(args: &SolveArgs, stdout: &mut impl Write) -> Result<()> {
    let options = &args.options;
    let scenario = load_scenario(&args.scenario, &options.import)?.scenario.try_with(options)?;
    if options.attackers.is_some() || options.defenders.is_some() || !options.set.is_empty() {
        print_to_stderr(
            "note: both teams play perfectly here, so strategies and parameters make no difference",
        );
    }
    let (problem, start) = scenario.problem()?;
    let resolution = problem.finest_resolution()?;
    print_to_stderr(format_args!("Solving {}.", resolution.describe_size()));

    let progress = Solving::default();
    progress.cancellation.cancel_on_signals()?;
    let get_percentage = || (100.0 * progress.progress()) as u64;
    let (solution, min_attackers) = run_with_progress_bar(
        100,
        "{pos}% of the positions solved",
        get_percentage,
        || -> Result<_, SolveError> {
            let solution = problem.solve_at(resolution, &progress)?;
            let min_attackers = find_min_attackers(&solution, &start, &progress)?;
            Ok((solution, min_attackers))
        },
    )?;

    let report = SolveReport::new(scenario, start, solution, min_attackers);
    if args.json {
        writeln!(stdout, "{}", report.to_json()?)?;
    } else {
        report.print_text(stdout)?;
    }
    Ok(())
}

/// What is proven about the minimum number of attackers that catch the defender from every start: the map's
/// cop number.
#[derive(Default)]
struct MinAttackers {
    /// The smallest count that is proven to be enough.
    sufficient_count: Option<usize>,
    /// The largest count that is proven to be too few, or 0.
    insufficient_count: usize,
}

impl MinAttackers {
    /// Whether `sufficient_count` is the minimum, or else two attackers are proven to be too few.
    fn is_exact(&self) -> bool {
        self.insufficient_count + 1 == self.sufficient_count.unwrap_or(3)
    }
}

/// Tests one attacker and then two, each with the speed of the scenario's fastest attacker.
fn find_min_attackers(
    solution: &Solution,
    start: &BotPositions,
    progress: &Solving,
) -> Result<MinAttackers, SolveError> {
    let problem = solution.problem();
    let mut result = MinAttackers::default();
    if !problem.goals.is_empty() {
        return Ok(result);
    }
    let max_speed = problem.attacker_speeds.iter().max().copied().unwrap_or_default();
    for attacker_count in 1..=2 {
        let variant = Problem { attacker_speeds: vec![max_speed; attacker_count], ..problem.clone() };
        let variant_solution = if variant == *problem {
            solution
        } else {
            let Ok(resolution) = variant.finest_resolution_within(MAX_VARIANT_POSITIONS) else { break };
            &*variant.solve_at(resolution, progress)?
        };
        match variant_solution.is_always_won(start.defender.cell()) {
            Some(true) => {
                result.sufficient_count = Some(attacker_count);
                break;
            }
            Some(false) => result.insufficient_count = attacker_count,
            None => {}
        }
    }
    Ok(result)
}

/// The outcome for a defender that starts in some cell, with the attackers where they start.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum CellResult {
    #[default]
    Wall,
    /// The defender can avoid capture for ever.
    Safe,
    /// The attackers can capture the defender, by force or by guessing its moves.
    Unsafe,
    Undecided,
}

struct SolveReport {
    scenario: Scenario,
    start: BotPositions,
    solution: Arc<Solution>,
    min_attackers: MinAttackers,
    cell_results: Grid<CellResult>,
}

impl SolveReport {
    fn new(
        scenario: Scenario,
        start: BotPositions,
        solution: Arc<Solution>,
        min_attackers: MinAttackers,
    ) -> Self {
        let map = &scenario.map;
        let cell_results = Grid::from_fn(map.size(), |cell| {
            if !map.is_floor(cell) {
                return CellResult::Wall;
            }
            match solution.prove_defender_at(&start, cell) {
                Some(GameValue::Draw | GameValue::Escaped(_)) => CellResult::Safe,
                None if !solution.resolution().is_exact() => CellResult::Undecided,
                _ => CellResult::Unsafe,
            }
        });
        Self { scenario, start, solution, min_attackers, cell_results }
    }

    fn list_cells(&self, result: CellResult) -> Vec<[i32; 2]> {
        let cells = self.scenario.map.size().cells();
        cells.filter(|&cell| self.cell_results[cell] == result).map(|cell| [cell.x, cell.y]).collect()
    }

    fn has_exits(&self) -> bool {
        !self.scenario.goals.is_empty()
    }

    fn to_json(&self) -> serde_json::Result<serde_json::Value> {
        let bounds = self.solution.verdict(&self.start);
        let winner = bounds.find_winner(self.has_exits(), self.scenario.ticks).map(|team| match team {
            Team::Attacker => "attackers",
            Team::Defender => "defenders",
        });
        let mut json = serde_json::to_value(bounds)?;
        json["winner"] = winner.into();
        json["verdict"] = self.describe_outcome().into();
        json["fewest_attackers"] = self.min_attackers.sufficient_count.into();
        json["fewest_attackers_exact"] = (self.has_exits() || self.min_attackers.is_exact()).into();
        json["positions"] = self.solution.resolution().state_count.into();
        json["safe_cells"] = json!(self.list_cells(CellResult::Safe));
        json["undecided_cells"] = json!(self.list_cells(CellResult::Undecided));
        Ok(json)
    }

    fn print_text(&self, stdout: &mut impl Write) -> io::Result<()> {
        let method = self.solution.resolution().describe_accuracy();
        writeln!(stdout, "{}\n{method}\n", self.describe_outcome())?;
        writeln!(stdout, "{}", self.describe_min_attackers())?;
        self.print_safe_cells(stdout)
    }

    fn describe_outcome(&self) -> String {
        self.solution.verdict(&self.start).describe(self.has_exits(), self.scenario.ticks)
    }

    fn describe_min_attackers(&self) -> String {
        if self.has_exits() {
            return "No number of attackers always wins, since a defender may start by an exit.".to_owned();
        }
        let map = &self.scenario.map;
        let defender_region = map.regions().region_id(self.start.defender.cell());
        let is_disconnected = map.regions().area(defender_region) < map.floor_cells();
        let scope = if is_disconnected { "in the defender's part of this map" } else { "on this map" };
        let has_one_attacker = self.solution.problem().attacker_speeds.len() == 1;
        match (self.min_attackers.sufficient_count, self.min_attackers.insufficient_count) {
            (Some(1), _) => format!("One attacker always wins {scope}."),
            (Some(_), 1) => format!("Two attackers always win {scope}, and one does not."),
            (Some(_), _) => format!("Two attackers always win {scope}. For one it is undecided."),
            (None, 0) => format!("How many attackers always win {scope} is undecided."),
            (None, 1) if has_one_attacker => {
                format!("One attacker does not always win {scope}. For two, add --spawn 2v1.")
            }
            (None, 1) => format!("One attacker does not always win {scope}. For two it is undecided."),
            (None, _) => format!("Two attackers do not always win {scope}: it takes three or more."),
        }
    }

    /// Prints the numbers of safe and undecided cells, and a map of them unless it exceeds
    /// [`MAX_PRINTED_WIDTH`].
    fn print_safe_cells(&self, stdout: &mut impl Write) -> io::Result<()> {
        let safe_count = self.list_cells(CellResult::Safe).len();
        let undecided_count = self.list_cells(CellResult::Undecided).len();
        if safe_count == 0 && undecided_count == 0 {
            return writeln!(stdout, "With the attackers where they start, no cell is safe for ever.");
        }
        let map = &self.scenario.map;
        let prints_map = map.size().width() <= MAX_PRINTED_WIDTH;
        let describe_cells = |count: usize, symbol: char| {
            let legend = if prints_map { format!(", marked {symbol}") } else { String::new() };
            format!("{count} of the {}{legend}", format_count(map.floor_cells(), "floor cell", "floor cells"))
        };
        let mut clauses = Vec::new();
        if safe_count > 0 {
            clauses.push(format!("a defender is never caught from {}", describe_cells(safe_count, '+')));
        }
        if undecided_count > 0 {
            clauses.push(format!("a capture is undecided from {}", describe_cells(undecided_count, '?')));
        }
        write!(stdout, "With the attackers where they start, {}", clauses.join("; "))?;
        if !prints_map {
            return writeln!(stdout, ".");
        }
        writeln!(stdout, ":\n")?;
        for y in 0..map.size().height() {
            let row: String = (0..map.size().width()).map(|x| self.get_symbol(Cell::new(x, y))).collect();
            writeln!(stdout, "{row}")?;
        }
        Ok(())
    }

    fn get_symbol(&self, cell: Cell) -> char {
        if self.start.attackers.iter().any(|position| position.cell() == cell) {
            'A'
        } else if self.start.defender.cell() == cell {
            'D'
        } else if self.scenario.goals.at(cell).is_some() {
            'E'
        } else {
            match self.cell_results[cell] {
                CellResult::Wall => '#',
                CellResult::Safe => '+',
                CellResult::Unsafe => '.',
                CellResult::Undecided => '?',
            }
        }
    }
}
