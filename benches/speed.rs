//! Measures the figures in `docs/speed.md`, by running the `chaselab` binary as a user would.
//!
//! `cargo bench --no-default-features --bench speed -- [targets] [features] [class] [editing] [strategies] [MAP_FILE...]`
//!
//! With map files, it times every strategy on each file.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
    time::Instant,
};

use chaselab::{
    prelude::*,
    scenario::{BotPlacement, Placement},
};
use serde_json::Value;

const PROGRAM: &str = env!("CARGO_BIN_EXE_chaselab");

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let is_requested =
        |table: &str| arguments.is_empty() || arguments.iter().any(|argument| argument == table);
    let temp_directory = tempfile::tempdir().expect("cannot create a temporary directory");
    let directory = temp_directory.path();

    if is_requested("targets") {
        println!("| work | measured |\n|---|---|");
        benchmark_small_matches(directory);
        benchmark_large_matches(directory);
        benchmark_loading(directory);
    }
    if is_requested("features") {
        benchmark_features(directory);
    }
    if is_requested("class") {
        benchmark_class(directory);
    }
    if is_requested("editing") {
        benchmark_editing(directory);
    }
    if is_requested("strategies") {
        let sizes =
            [("32x32", "3v7"), ("101x101", "30v70"), ("320x320", "300v700"), ("1012x1012", "3000v7000")];
        benchmark_strategies(
            &sizes.map(|(size, spawn)| Workload { map: generate_map(directory, "loops", size), spawn }),
        );
    }

    let map_files = arguments.iter().map(PathBuf::from).filter(|path| path.is_file());
    let workloads: Vec<_> = map_files.map(|map| Workload { map, spawn: "30v70" }).collect();
    if !workloads.is_empty() {
        benchmark_strategies(&workloads);
    }
}

/// A map file, and the value of `--spawn`.
struct Workload {
    map: PathBuf,
    spawn: &'static str,
}

struct ProgramRun {
    stdout: Vec<u8>,
    /// The wall time from start to exit.
    seconds: f64,
}

/// Rates per second of simulation time, which excludes loading.
struct Throughput {
    ticks_per_second: f64,
    bot_steps_per_second: f64,
}

/// Runs `chaselab subcommand input options output_path`. `options` are split at spaces.
fn run_program(subcommand: &str, input: &Path, options: &str, output_path: Option<&Path>) -> ProgramRun {
    let start = Instant::now();
    let mut command = Command::new(PROGRAM);
    command.arg(subcommand).arg(input).args(options.split(' ')).args(output_path);
    let output = command.output().expect("cannot start chaselab");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    ProgramRun { stdout: output.stdout, seconds: start.elapsed().as_secs_f64() }
}

/// Plays one match for each of `seed_count` seeds.
fn measure_throughput(map: &Path, options: &str, seed_count: u64) -> Throughput {
    let mut results: Vec<Value> = Vec::new();
    for seed in 0..seed_count {
        let run = run_program("run", map, &format!("{options} --json --seed {seed}"), None);
        results.push(serde_json::from_slice(&run.stdout).expect("the output is not JSON"));
    }
    let sum_key = |key: &str| results.iter().filter_map(|result| result[key].as_f64()).sum::<f64>();
    Throughput {
        ticks_per_second: sum_key("ticks") / sum_key("sim_seconds"),
        bot_steps_per_second: sum_key("bot_steps") / sum_key("sim_seconds"),
    }
}

fn compute_median_of_five(mut measure: impl FnMut() -> f64) -> f64 {
    let mut values: [f64; 5] = std::array::from_fn(|_| measure());
    values.sort_by(f64::total_cmp);
    values[2]
}

fn print_median_row(label: &str, unit: &str, measure: impl FnMut() -> f64) {
    let value = compute_median_of_five(measure);
    let decimal_count = if value < 100.0 { 1 } else { 0 };
    println!("| {label} | {value:.decimal_count$} {unit} |");
}

/// Generates a text grid in `directory`, unless the file exists, and returns its path.
fn generate_map(directory: &Path, kind: &str, size: &str) -> PathBuf {
    let path = directory.join(format!("{kind}-{size}.txt"));
    if !path.exists() {
        run_program("generate", Path::new(kind), &format!("--size {size} --seed 2027 -o"), Some(&path));
    }
    path
}

/// Writes a generated map as a Tiled map with three CSV layers, and returns its path.
fn generate_tiled_map(directory: &Path, kind: &str, size: &str) -> PathBuf {
    let map = Scenario::open(generate_map(directory, kind, size)).expect("cannot open the generated map").map;
    let format_layer = |name: &str, covers_floor: bool| {
        let get_tile_id = |cell: Cell| {
            if map.is_floor(cell) == covers_floor { 100 + (cell.x * 7 + cell.y) % 50 } else { 0 }
        };
        let tile_ids: Vec<_> = map.size().cells().map(|cell| get_tile_id(cell).to_string()).collect();
        format!("<layer name='{name}'><data encoding='csv'>{}</data></layer>", tile_ids.join(","))
    };
    let layers =
        [format_layer("Ground", true), format_layer("Walls", false), format_layer("Roofs", false)].concat();
    let width = map.size().width();
    let height = map.size().height();
    let xml = format!("<map width='{width}' height='{height}' tilewidth='16' tileheight='16'>{layers}</map>");
    let path = directory.join("level.tmx");
    fs::write(&path, xml).expect("cannot write the Tiled map");
    path
}

fn print_tick_rate_row(
    directory: &Path,
    label: &str,
    kind: &str,
    size: &str,
    options: &str,
    seed_count: u64,
) {
    let map = generate_map(directory, kind, size);
    print_median_row(&format!("{label}, {size} `{kind}`"), "ticks/s", || {
        measure_throughput(&map, options, seed_count).ticks_per_second
    });
}

fn benchmark_small_matches(directory: &Path) {
    let map = generate_map(directory, "loops", "21x15");
    let options = "--attackers smart-path-finder --defenders run-away --spawn 2v1";
    let label = "2 `smart-path-finder` against 1 `run-away`, one thread";
    print_tick_rate_row(directory, label, "loops", "21x15", &format!("{options} --threads 1"), 50);

    let tournament_options = format!("{options} --threads 2 --seeds 5000 --force --out");
    print_median_row("a tournament of that match, two threads, start to exit", "matches/s", || {
        5000.0 / run_program("tournament", &map, &tournament_options, Some(directory)).seconds
    });
    print_median_row("`run` of that match, start to exit", "ms", || {
        1e3 * run_program("run", &map, options, None).seconds
    });
    print_tick_rate_row(directory, "`pack` against `evader`, 3v1", "loops", "32x32", "--spawn 3v1", 20);
    print_median_row("the bundled `museum`", "ticks/s", || {
        measure_throughput(Path::new("museum"), "--threads 1", 20).ticks_per_second
    });
}

fn benchmark_large_matches(directory: &Path) {
    let print_row = |label: &str, kind: &str, size: &str, options: &str| {
        print_tick_rate_row(directory, label, kind, size, options, 1);
    };

    let random_walk = "--attackers smart-random --defenders smart-random";
    let rubble_map = generate_map(directory, "rubble", "365x365");
    print_median_row("`smart-random`, 1665v3330, 365x365 `rubble`", "million bot steps/s", || {
        let options = format!("{random_walk} --spawn 1665v3330 --ticks 1000");
        measure_throughput(&rubble_map, &options, 1).bot_steps_per_second / 1e6
    });
    let options = format!("{random_walk} --spawn 100000v900000 --ticks 50");
    print_row("1,000,000 `smart-random`", "rubble", "2048x2048", &options);

    for kind in ["rubble", "loops"] {
        let options = "--attackers chaser --defenders safety-map --spawn 10000v90000 --ticks 150";
        print_row("`chaser` against `safety-map`, 10000v90000", kind, "1024x1024", options);
    }
    print_tick_rate_row(
        directory,
        "`pack` against `evader`, 3v1",
        "caves",
        "512x512",
        "--spawn 3v1 --ticks 1000",
        2,
    );
    print_row("`pack` against `evader`, 50v200", "rooms", "256x256", "--spawn 50v200 --ticks 500");
    for kind in ["rooms", "rubble"] {
        let options = "--attackers guard --defenders thief --attacker-sight 8 --defender-sight 8 --spawn 1000v9000 --ticks 300";
        print_row("`guard` against `thief`, sight 8, 1000v9000", kind, "512x512", options);
    }

    let starter = "assets/scripts/starter.rhai";
    let options = format!("--attackers {starter} --defenders {starter} --spawn 100v900 --ticks 100");
    print_row("1,000 bots running the starter script", "rooms", "256x256", &options);
    let options = format!("--attackers {starter} --spawn 10000v3 --ticks 10");
    print_row("the starter script, 10000v3", "caves", "512x512", &options);
}

fn benchmark_loading(directory: &Path) {
    let tiled_map = generate_tiled_map(directory, "caves", "1024x1024");
    print_median_row("open a 1024x1024 Tiled map of three CSV layers, start to exit", "ms", || {
        1e3 * run_program("run", &tiled_map, "--ticks 0", None).seconds
    });
    let text_map = generate_map(directory, "caves", "1024x1024");
    print_median_row("load a 1024x1024 map and place bots, start to exit", "ms", || {
        1e3 * run_program("run", &text_map, "--ticks 0", None).seconds
    });
}

/// Times each feature at 41x25 with 3v3 bots, and with ten times the cells and the bots.
fn benchmark_features(directory: &Path) {
    let workloads = [("41x25", "3v3"), ("130x79", "30v30")]
        .map(|(size, spawn)| Workload { map: generate_map(directory, "rooms", size), spawn });
    // `BOTS` in `options` is replaced by the workload's `spawn`.
    let print_row = |label: &str, subcommand: &str, options: &str, output_name: Option<&str>| {
        let [small_ms, large_ms] = workloads.each_ref().map(|Workload { map, spawn }| {
            let options = format!("--ticks 300 {options}").replace("BOTS", spawn);
            let output_path = output_name.map(|name| directory.join(name));
            1e3 * compute_median_of_five(|| {
                run_program(subcommand, map, &options, output_path.as_deref()).seconds
            })
        });
        println!("| {label} | {small_ms:.0} | {large_ms:.0} |");
    };

    println!("\n| ms, start to exit | 41x25, 3v3 | 130x79, 30v30 |\n|---|--:|--:|");
    let stealth = "--spawn BOTS --attackers guard --defenders thief --attacker-sight 6 --defender-sight 8";
    print_row("`guard` against `thief`", "run", stealth, None);
    for (option, file_name) in
        [("trace", "trace.csv"), ("picture", "end.png"), ("replay", "match.html"), ("gif", "match.gif")]
    {
        print_row(
            &format!("that match with `--{option}`"),
            "run",
            &format!("{stealth} --{option}"),
            Some(file_name),
        );
    }
    let sweep = format!("{stealth} --seeds 4 --vary attackers.reaction=0,12,24");
    print_row("a sweep of 12 such matches", "tournament", &sweep, None);
    print_row(
        "that sweep with heat maps and pages",
        "tournament",
        &format!("{sweep} --force --out"),
        Some("sweep"),
    );
    for sample in ["starter", "a_star", "influence", "minimax", "patrol", "ghosts"] {
        let options = format!("--spawn BOTS --attackers assets/scripts/{sample}.rhai");
        print_row(&format!("the sample `{sample}` against `evader`"), "run", &options, None);
    }
    // The solver refuses the larger map.
    let solve_seconds =
        compute_median_of_five(|| run_program("solve", &workloads[0].map, "--spawn 1v1", None).seconds);
    println!("| `solve`, 1v1 | {:.0} | too large |", 1e3 * solve_seconds);
}

/// Times a tournament of 30 student scripts, including every HTML page.
fn benchmark_class(directory: &Path) {
    println!("\n| 30 scripts × 3 maps × 20 seeds, with all pages | s | MB |\n|---|--:|--:|");
    let classes = [
        ("defenders", "--attackers pack", ["starter", "influence", "minimax", "keep_heading"]),
        ("defenders", "--attackers chaser", ["starter", "influence", "minimax", "keep_heading"]),
        ("attackers", "--defenders evader", ["starter", "ghosts", "minimax", "hunter"]),
    ];
    for (index, (team, opponent_option, samples)) in classes.into_iter().enumerate() {
        let script_directory = directory.join(format!("class-{index}"));
        let output_directory = directory.join(format!("pages-{index}"));
        write_student_scripts(&script_directory, &samples);

        let options = format!("rooms maze {opponent_option} --{team} {} --out", script_directory.display());
        let seconds =
            run_program("tournament", Path::new("pillars"), &options, Some(&output_directory)).seconds;
        let files = walkdir::WalkDir::new(&output_directory).into_iter().flatten();
        let byte_count: u64 = files.flat_map(|file| file.metadata()).map(|metadata| metadata.len()).sum();
        println!("| as {team}, `{opponent_option}` | {seconds:.1} | {:.1} |", byte_count as f64 / 1e6);
    }
}

/// Writes 30 copies of `samples` to `directory`, each with a changed constant.
fn write_student_scripts(directory: &Path, samples: &[&str]) {
    fs::create_dir(directory).expect("cannot create the script directory");
    for (student_index, sample) in (0..30).zip(samples.iter().cycle()) {
        let source = fs::read_to_string(format!("assets/scripts/{sample}.rhai"))
            .expect("cannot read the sample script")
            .replace("0.85", &format!("0.{}", 60 + student_index))
            .replace(r#""depth", 5"#, &format!(r#""depth", {}"#, 2 + student_index % 3));
        fs::write(directory.join(format!("student-{student_index}.rhai")), source)
            .expect("cannot write the script");
    }
}

/// Times edits of the largest supported map, through the library calls that the window makes.
fn benchmark_editing(directory: &Path) {
    let map_path = generate_map(directory, "caves", "4096x4096");
    let registry = Registry::builtin();
    let mut scenario = Scenario::open("maze").expect("`maze` is bundled");
    let mut game = Match::new(scenario.setup(&registry).expect("`maze` is valid"));
    let mut print_row = |label: &str, edit: &dyn Fn(&mut Scenario)| {
        let start = Instant::now();
        edit(&mut scenario);
        game.revise_match(scenario.setup(&registry).expect("the edited scenario is invalid"));
        println!("| {label} | {:.0} |", 1e3 * start.elapsed().as_secs_f64());
    };
    let list_line_cells = |row| Cell::new(9, row).line(Cell::new(400, row + 300));

    println!("\n| on a 4096x4096 map | ms |\n|---|--:|");
    print_row("open the map", &|scenario| {
        *scenario = Scenario::open(&map_path).expect("cannot open the generated map");
        scenario.bots = BotPlacement::Fixed(scenario.placements().expect("cannot place the bots"));
    });
    print_row("draw a wall", &|scenario| {
        let map = Arc::make_mut(&mut scenario.map);
        for cell in list_line_cells(9) {
            map.set_floor(cell, false);
        }
    });
    print_row("add 10 bots", &|scenario| {
        let floor_cells = list_line_cells(20).filter(|&cell| scenario.map.is_floor(cell));
        let new_bots = floor_cells.take(10).map(|cell| Placement::new(Team::Defender, cell));
        let existing_bots = scenario.placements().expect("cannot place the bots");
        scenario.bots = BotPlacement::Fixed(existing_bots.iter().cloned().chain(new_bots).collect());
    });
    print_row("save", &|scenario| {
        scenario.save(&directory.join("saved.toml")).expect("cannot save the scenario")
    });
}

/// Prints the microseconds per tick of each strategy, against a cheap random walk.
fn benchmark_strategies(workloads: &[Workload]) {
    let format_heading = |Workload { map, spawn }: &Workload| {
        format!("{}, {spawn}", map.file_stem().unwrap_or_default().display())
    };
    let headings: Vec<_> = workloads.iter().map(format_heading).collect();
    println!("\n| µs a tick | {} |\n|---|{}", headings.join(" | "), "--:|".repeat(workloads.len()));

    for entry in Registry::builtin().entries() {
        let name = &entry.name;
        let team_options = match entry.teams {
            Teams::Attackers => format!("--attackers {name} --defenders smart-single-mem-random"),
            Teams::Defenders | Teams::Both => {
                format!("--defenders {name} --attackers smart-single-mem-random")
            }
        };
        match name.as_str() {
            "perfect" => {}
            "run-away" => {
                for model in DangerModel::ALL {
                    let options = format!("{team_options} --danger {model}");
                    print_strategy_row(&format!("`{name}`, `{model}`"), &options, workloads);
                }
            }
            _ => print_strategy_row(&format!("`{name}`"), &team_options, workloads),
        }
    }
}

fn print_strategy_row(label: &str, options: &str, workloads: &[Workload]) {
    let mut cells = Vec::new();
    for Workload { map, spawn } in workloads {
        let options = format!("{options} --spawn {spawn} --ticks 120 --threads 1");
        cells.push(format!("{:.1}", 1e6 / measure_throughput(map, &options, 3).ticks_per_second));
    }
    println!("| {label} | {} |", cells.join(" | "));
}
