//! Rhai strategies: the basic queries, memory, error messages and the sandbox limits.

use std::fs;

use chaselab::prelude::*;

use crate::{
    aisimulator_parity::assert_random_walk_matches_reference,
    cli_helpers::{run_chaselab, run_for_error, run_for_json, run_for_stdout},
    common::{
        assert_mentions, get_sample_script_path, match_options, parse_scenario, play_match, start_match,
        write_file,
    },
};

#[test]
fn keep_heading_sample_matches_the_reference_data() {
    assert_random_walk_matches_reference("single-mem-random", &get_sample_script_path("keep_heading"), 40);
}

#[test]
fn hunter_sample_catches_run_away_on_an_empty_map() {
    let options = MatchOptions {
        spawn: Spawn::new(1, 1).ok(),
        ..match_options(&get_sample_script_path("hunter"), "run-away")
    };
    let scenario = Scenario::new(Map::empty("15x15".parse().unwrap())).with(&options);
    for (seed, &danger) in (0..12).zip(DangerModel::ALL.iter().cycle()) {
        assert_eq!(play_match(&Scenario { seed, danger, ..scenario.clone() }).caught, 1, "seed {seed}");
    }
}

#[test]
fn script_that_delegates_plays_identically_to_the_builtin() {
    let directory = tempfile::tempdir().unwrap();
    let write_delegating_script =
        |name: &str| write_file(directory.path(), &format!("{name}.rhai"), format!("me.builtin({name:?})"));
    let play_rooms = |attackers: &str, defenders: &str| {
        play_match(&Scenario::open("rooms").unwrap().with(&match_options(attackers, defenders)))
    };
    assert_eq!(
        play_rooms(&write_delegating_script("pack"), &write_delegating_script("accumulating-random")),
        play_rooms("pack", "accumulating-random")
    );
}

#[test]
fn basic_queries_return_the_expected_values() {
    let directory = tempfile::tempdir().unwrap();
    let cases = [
        (
            "[me.id, me.team, me.x, me.y, me.column, me.row, me.heading, me.speed]",
            r#"[0, "attacker", 6, 6, 0, 0, "right", 2]"#,
        ),
        ("[me.tick, me.columns, me.rows]", "[0, 5, 3]"),
        (
            r#"[me.open(), me.is_open("up"), me.after("down").y, reverse("up")]"#,
            r#"[["down"], false, 8, "down"]"#,
        ),
        (
            "[me.is_wall(cell(1, 0)), me.is_wall(cell(0, 1)), me.is_wall(cell(-9, 99999999999))]",
            "[true, false, true]",
        ),
        ("[me.danger(me), me.danger(cell(4, 0)), me.danger(cell(9, 9))]", "[200, 0, 0]"),
        (
            "[me.allies(), me.opponents(), me.nearest_opponent()]",
            "[[attacker 2], [defender 1, defender 3], defender 3]",
        ),
        ("[me.distance(cell(2, 0)), me.distance(cell(1, 0)), me.distance(cell(4, 0))]", "[72, (), ()]"),
        (
            "[me.step_toward(cell(2, 0)), me.step_toward(cell(4, 0)), me.step_toward(me)]",
            r#"["down", "stay", "stay"]"#,
        ),
        (
            "[me.can_see(cell(0, 2)), me.can_see(cell(2, 0)), me.opponent_distance(cell(0, 2))]",
            "[true, false, 24]",
        ),
        ("[cell(2, -3).row, cell(-9000, 5000).column, cell(-9000, 5000).row]", "[-3, -9000, 5000]"),
        ("[me.opponents()[1] == me.nearest_opponent(), me.allies()[0] != me.opponents()[0]]", "[true, true]"),
        ("[me == me.allies()[0], me.opponents().contains(me.nearest_opponent())]", "[false, true]"),
        ("{ let a = [3.0, 1.0, 2.5, 2.25]; a.sort(|p, q| p - q); a }", "[1.0, 2.25, 2.5, 3.0]"),
        ("[21, 3, 11, 2].order(|p, q| p % 10 - q % 10)", "[21, 11, 2, 3]"),
        ("[1, 3, 2].order(|p, q| p > q)", "[3, 2, 1]"),
        (r#"{ let text = "a-b"; text.replace("-", "++"); text.replace('a', "c"); text }"#, "c++b"),
        ("[me.random(1), me.pick([7]), me.pick([]), memory]", r#"[0, 7, "stay", #{}]"#),
    ];
    for (expression, expected) in cases {
        let source = format!(r#"me.note({expression}); me.score("up", 3); "stay""#);
        let script_path = write_file(directory.path(), "query.rhai", source);
        let game = start_match(&parse_scenario("A#D#.\n.#.#.\nA.D#.", &script_path, "null"));
        let explanation = game.snapshot().explain(BotId(0)).unwrap();
        assert_eq!(explanation.reason, expected, "{expression}");
        assert_eq!(explanation.scores[Direction::Up as usize], Some(3.0));
    }
}

#[test]
fn each_bot_has_separate_memory() {
    let directory = tempfile::tempdir().unwrap();
    // The local `memory` must not replace the persistent one.
    let source = "memory.total = (memory.total ?? 0) + me.id + 1;\nlet memory = 0;\n\"stay\"";
    let script_path = write_file(directory.path(), "count.rhai", source);
    let mut game = start_match(&Scenario { ticks: 5, ..parse_scenario("AA", &script_path, "null") });
    game.play().unwrap();
    let memories = [0, 1].map(|id| game.snapshot().explain(BotId(id)).unwrap().memory);
    assert_eq!(memories, [r#"#{"total": 5}"#, r#"#{"total": 10}"#]);
}

#[test]
fn script_errors_and_exceeded_limits_report_the_file_and_line() {
    let directory = tempfile::tempdir().unwrap();
    let declare_doubled = |index| format!("const A{} = `${{A{index}}}${{A{index}}}`;", index + 1);
    let doubling_constants = format!("const A0 = `x`; {}", (0..50).map(declare_doubled).collect::<String>());
    let cases = [
        ("let x = ;", "line 2"),
        ("range // let range = 6;", "is its `let` missing"),
        ("[1].map(|n| n + me.x)", "pass `me` to a function"),
        ("fn ahead() { memory.n } ahead()", "pass `memory` to a function"),
        ("memory.until = 3;", "`until` is a reserved word"),
        ("let new = 3;", "such as `my_new`"),
        ("memory.n += 1;", "(memory.n ?? 0) + 1"),
        ("memory.list.push(1);", "never set"),
        ("memory.place.x", "never set"),
        (r#"fn by(p, q) {} let a = [2, 1]; a.sort("by");"#, "a comparator must return a number"),
        ("let a = [2, 1]; a.sort(|p, q| ());", "a comparator must return a number"),
        (r#"let text = "x"; text.pad(100000, "x"); text.replace("x", `${text}`);"#, "too large"),
        (r#"me.builtin("player")"#, "arrow keys"),
        ("nowhere", "nowhere"),
        ("me.fly()", "fly"),
        ("let x = 1;", "must return"),
        (r#""north""#, "north"),
        ("me.step_toward(7)", "a bot or a place"),
        (r#"me.builtin("evader")"#, "only for defenders"),
        ("fn half(n) { n / 0 }\nhalf(me.x)", "line 2: Division by zero"),
        ("loop {}", "endless loop"),
        ("loop { try { loop {} } catch {} }", "endless loop"),
        ("let a = []; a.pad(900, 0); a.for_each(|| { for i in 0..90000 {} }); \"stay\"", "endless loop"),
        (&doubling_constants, "too large"),
        ("loop { print(1) }", "endless loop"),
        ("fn deeper() { deeper() }\ndeeper()", "512 deep"),
        (r#"let text = "x"; loop { text += text; }"#, "too large"),
        ("let list = [0]; loop { list += list; }", "too large"),
        ("let list = []; loop { list = [list]; }", "too large"),
        ("let list = []; list.pad(1000000000000, 0); 0", "too large"),
        ("for i in 0..200 { memory[`${me.tick} ${i}`] = 1; } \"stay\"", "limit"),
        ("memory.me = me; \"stay\"", "limit"),
        ("loop { me.distance(cell(0, 0)); }", "endless loop"),
        (r#"import "other" as other;"#, "import"),
        ("timestamp()", "timestamp"),
        ("let q = queue(); loop { q.push(1); }", "endless loop"),
        ("let all = []; loop { all.push(me.grid(0)); }", "too large"),
        ("loop { let list = []; list.pad(30000, 0); }", "endless loop"),
        ("let all = #{}; for i in 0..4000 { all[`${i}`] = 1; } loop { all.keys(); }", "endless loop"),
        ("let seen = #{}; seen[me.cell] = true;", "Use a grid"),
        ("me.grid(0)[3][4]", "cell(column, row)"),
        ("loop { blob(30000); }", "endless loop"),
        (
            r#"let key = "x"; key.pad(99999, "x"); let all = #{}; loop { all[key + all.len()] = 1; }"#,
            "million operations",
        ),
        ("let grid = me.grid(0); grid[me] = [1];", "a grid or a queue holds"),
        ("let grid = me.grid(0); grid[cell(-1, 0)] = 1;", "outside the grid"),
        (r#"me.paint(me, "mauve")"#, "red, pink"),
        ("team.everyone = me; \"stay\"", "`team` exceeds its limit"),
        (r#"let limit = 9; param("range", 1, 0, limit)"#, "takes four literals"),
        (r#"param("range", 10, 0, 9)"#, "not from 0 to 9"),
        (r#"param("range", 1, 0, 9); param("Range", 2, 0, 9)"#, "differs from the earlier"),
        (r#"param("a=b", 1, 0, 9)"#, "letters, digits"),
        ("sleep(100)", "no clock"),
        (r#"eval("1")"#, "eval"),
        (r#"curry(Fn("abs"), 1)"#, "curry"),
    ];
    for (source, expected_message) in cases {
        write_file(directory.path(), "bad.rhai", format!("// A comment\n{source}"));
        let error = run_for_error(directory.path(), "run leaky-walls --attackers bad.rhai");
        assert_mentions(&error, &["bad.rhai, line ", expected_message]);
    }
}

#[test]
fn missing_script_file_is_an_error() {
    let directory = tempfile::tempdir().unwrap();
    let error = run_for_error(directory.path(), "run --attackers missing.rhai");
    assert_mentions(&error, &["missing.rhai", "cannot read"]);
}

#[test]
fn print_does_not_corrupt_json_output() {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "print.rhai", "\u{feff}print(\"hello\");\r\ndebug(me.id);\r\n\"stay\"\r\n");
    assert_eq!(run_for_json(directory.path(), "--attackers print.rhai --ticks 2")["ticks"], 2);
}

#[test]
fn starter_script_plays_for_either_team() {
    let directory = tempfile::tempdir().unwrap();
    assert_mentions(&run_for_stdout(directory.path(), "new mine.rhai"), &["--attackers mine.rhai"]);
    let attacker_result = run_for_json(directory.path(), "maze --attackers mine.rhai --defenders null");
    assert_eq!(attacker_result["outcome"], "caught");
    let defender_result = run_for_json(directory.path(), "maze --attackers chaser --defenders mine.rhai");
    assert!(defender_result["defenders"]["cells_visited"].as_u64().unwrap() > 1);
}

#[test]
fn new_does_not_overwrite_an_existing_file() {
    let directory = tempfile::tempdir().unwrap();
    let script_path = write_file(directory.path(), "mine.rhai", "existing content");
    run_chaselab(directory.path(), "new mine.rhai").failure();
    assert_eq!(fs::read_to_string(script_path).unwrap(), "existing content");
}

#[test]
fn script_path_in_a_scenario_is_relative_to_the_scenario_file() {
    let directory = tempfile::tempdir().unwrap();
    for name in ["bots", "levels"] {
        fs::create_dir(directory.path().join(name)).unwrap();
    }
    let script_path = write_file(directory.path(), "bots/east.rhai", r#""right""#);
    let scenario_path = directory.path().join("levels/one.toml");
    parse_scenario("A..D", &script_path, "null").save(&scenario_path).unwrap();

    assert_mentions(&fs::read_to_string(scenario_path).unwrap(), &[r#""../bots/east.rhai""#]);
    assert_eq!(run_for_json(directory.path(), "levels/one.toml")["outcome"], "caught");
    assert_eq!(run_for_json(&directory.path().join("levels"), "one.toml")["outcome"], "caught");
}

#[test]
fn memory_holds_a_list_of_1000_moves() {
    let directory = tempfile::tempdir().unwrap();
    let source = r#"if memory.moves == () { memory.moves = []; } memory.moves.push("right"); "stay""#;
    write_file(directory.path(), "history.rhai", source);
    let result =
        run_for_json(directory.path(), "corner --attackers history.rhai --defenders null --ticks 1000");
    assert_eq!(result["ticks"], 1000);
}

#[test]
fn print_outputs_a_list_of_64_bots_in_full() {
    let directory = tempfile::tempdir().unwrap();
    write_file(directory.path(), "list.rhai", r#"print(me.opponents()); "stay""#);
    let run = run_chaselab(directory.path(), "run --attackers list.rhai --spawn 1v64 --ticks 1").success();
    assert_eq!(String::from_utf8_lossy(&run.get_output().stderr).matches("defender ").count(), 64);
}

#[test]
fn script_and_builtin_draw_independent_random_numbers() {
    let directory = tempfile::tempdir().unwrap();
    let source = r#"let builtin_move = me.builtin("easy-random"); me.pick([builtin_move, "stay"])"#;
    let script_path = write_file(directory.path(), "random.rhai", source);
    let mut game = start_match(&parse_scenario("A", &script_path, "null"));

    // On a map of one cell, every attempt to move counts as a bump.
    let mut attempt_counts = [0; 4];
    let mut previous_bump_count = 0;
    for _ in 0..2000 {
        game.play_tick();
        let bump_count = game.summary().teams[Team::Attacker].bumps;
        attempt_counts[game.bots().all()[0].heading as usize] += bump_count - previous_bump_count;
        previous_bump_count = bump_count;
    }
    assert!(
        attempt_counts.iter().all(|count| (190..310).contains(count)),
        "expected about 250 attempts in each direction, but got {attempt_counts:?}"
    );
}

#[test]
fn random_call_in_a_comment_does_not_change_the_builtin_seed() {
    let directory = tempfile::tempdir().unwrap();
    let source = "// Not me.pick(), nor me.random(9).\nme.builtin(`easy-random`)";
    let script_path = write_file(directory.path(), "delegate.rhai", source);
    assert_eq!(
        play_match(&parse_scenario("A..", &script_path, "null")),
        play_match(&parse_scenario("A..", "easy-random", "null"))
    );
}

#[test]
fn closure_names_and_function_order_are_the_same_in_every_process() {
    let directory = tempfile::tempdir().unwrap();
    let functions: String = (0..12).map(|index| format!("fn f{index}() {{}}\n")).collect();
    let body = r#"let c = || 1; print([c.name, get_fn_metadata_list().map(|f| f.name)]); "stay""#;
    write_file(directory.path(), "reflect.rhai", functions + body);
    let run_for_stderr = || {
        let run = run_chaselab(directory.path(), "run corner --attackers reflect.rhai --ticks 1").success();
        String::from_utf8(run.get_output().stderr.clone()).unwrap()
    };
    let first_output = run_for_stderr();
    assert_mentions(&first_output, &["f11"]);
    assert_eq!(run_for_stderr(), first_output);
}
