//! The script API for algorithms: searches, grids, shared memory, look-ahead and debug drawing.

use chaselab::{
    prelude::*,
    sim::{Colour, Drawing, Figure},
};
use proptest::{prop_assert_eq, proptest};

use crate::common::{
    any_map, get_sample_script_path, match_options, parse_scenario, play_match, proptest_config, start_match,
    write_file,
};

/// Returns the explanation of the first decision of bot 0, an attacker that runs the script `source`.
fn explain_first_decision(map: &str, source: &str) -> Explanation {
    let directory = tempfile::tempdir().unwrap();
    let script_path = write_file(directory.path(), "bot.rhai", source);
    start_match(&parse_scenario(map, &script_path, "null")).snapshot().explain(BotId(0)).unwrap()
}

/// Returns the text of a square map without walls, with an attacker in the top left cell.
fn format_empty_map(side: usize) -> String {
    let rows = vec![".".repeat(side); side];
    rows.join("\n").replacen('.', "A", 1)
}

fn play_bundled_scenario(name: &str, attackers: &str, defenders: &str) -> chaselab::sim::Summary {
    let options = MatchOptions { ticks: Some(1500), ..match_options(attackers, defenders) };
    play_match(&Scenario::open(name).unwrap().with(&options))
}

#[test]
fn searches_in_plain_rhai_fit_the_limits_on_a_64_by_64_map() {
    let mut map = format_empty_map(64);
    map.pop();
    map.push('D');
    let cases = [
        (include_str!("../scripts/search_with_arrays.rhai"), "126"),
        (include_str!("../scripts/search_with_maps.rhai"), "126"),
        (include_str!("../scripts/influence_with_rows.rhai"), "32.0"),
    ];
    for (source, expected) in cases {
        assert_eq!(explain_first_decision(&map, source).reason, expected);
    }
}

#[test]
fn passing_a_grid_to_a_function_is_not_charged_as_a_copy() {
    let source = r#"fn is_new(seen, position) { !seen[position] }
        let seen = me.grid(false); let count = 0;
        for position in me.cells() { if is_new(seen, position) { seen[position] = true; count += 1; } }
        me.note(count); "stay""#;
    assert_eq!(explain_first_decision(&format_empty_map(100), source).reason, "10000");
}

#[test]
fn grid_queue_and_lookahead_functions_return_the_expected_values() {
    let cases = [
        (
            "let g = me.flood(cell(2, 0)); [g[me], g[cell(1, 0)], g[cell(4, 0)], g[cell(99, 0)]]",
            "[72, (), (), ()]",
        ),
        (
            "[me.flood([cell(2, 0), cell(0, 1)])[cell(2, 1)], me.flood(cell(2, 0), cell(1, 2))[me]]",
            "[12, ()]",
        ),
        (
            "let g = me.flood(cell(2, 0)); [me.downhill(g), me.uphill(g), g.lowest(), g.highest()]",
            r#"["down", "stay", cell (2, 0), cell (0, 0)]"#,
        ),
        (
            "let g = me.grid(0); g[me] = 8; g[cell(2, 0)] = -64; let s = g.spread(0.5); [s[me], s[cell(1, 2)]]",
            "[7.0, -7.0]",
        ),
        (
            "let g = me.grid(3); g[me] += 1; [(10 - g * 2)[me], (g / g)[me], min(g, 3.5)[me], (g + me.grid(()))[me]]",
            "[2.0, 1.0, 3.5, ()]",
        ),
        (
            r#"let g = me.grid(false); let h = g; h[me] = "up"; g[cell(0, 1)] = me; [g[me], h[me], g[cell(0, 1)]]"#,
            r#"[false, "up", cell (0, 0)]"#,
        ),
        (
            "let q = queue(); q.push(1, 2.5); q.push(2, -1); q.push(3); q.push(4, 0); q.push(5, -7); [q.len, q.pop(), q.pop(), q.pop(), q.pop(), q.pop(), q.pop()]",
            "[5, 5, 2, 3, 4, 1, ()]",
        ),
        (
            "[me.distance(cell(2, 0), cell(0, 2)), me.distance(cell(1, 0), me), me.distance(me, cell(4, 0))]",
            "[48, (), ()]",
        ),
        (
            r#"let bot = me.opponents()[0]; let next = me.after(bot, "down"); [next.y, next.id, me.after(bot, "up").y, me.after(cell(0, 2), "right").x]"#,
            "[8, 1, 6, 8]",
        ),
        (
            "[me.open(cell(1, 2)), me.neighbours(cell(2, 2)), me.neighbours(cell(1, 0)), me.cells().len()]",
            r#"[["left", "right"], [cell (1, 2), cell (2, 1)], [], 10]"#,
        ),
        (
            r#"[me.step_toward(cell(2, 0), me), touches(me, me.after("down")), touches(me, cell(0, 1)), ahead(me, "left", 3)]"#,
            r#"["down", true, false, cell (-3, 0)]"#,
        ),
    ];
    for (expression, expected) in cases {
        let source = format!(r#"me.note({{ {expression} }}); "stay""#);
        assert_eq!(explain_first_decision("A#D#.\n.#.#.\n...#.", &source).reason, expected, "{expression}");
    }
}

#[test]
fn inspector_formats_custom_types_as_the_script_does() {
    let values = "let values = [me.grid(0), queue(), me, me.cell, me.nearest_opponent()];";
    for expression in ["values", "values.to_string()"] {
        let source = format!(r#"{values} me.note({expression}); "stay""#);
        let expected = "[a grid of 3×1, a queue of 0, Me, cell (0, 0), defender 1]";
        assert_eq!(explain_first_decision("A.D", &source).reason, expected);
    }
}

proptest! {
    #![proptest_config(proptest_config(40))]

    #[test]
    fn a_star_sample_finds_a_shortest_path(map in any_map(12), seed in 0..1000_u64) {
        let options = MatchOptions {
            spawn: Spawn::new(1, 1).ok(),
            seed: Some(seed),
            ..match_options(&get_sample_script_path("a_star"), "null")
        };
        let game = start_match(&Scenario::new(map.clone()).with(&options));
        let attacker = game.bots().all()[0];
        let defender = game.bots().all()[1];

        let mut field = Field::default();
        field.start(&map, [defender.position]);
        let step_count = field.reach(&map, attacker.position.cell()) / CELL as u32;
        let reason = game.snapshot().explain(attacker.id).unwrap().reason;
        prop_assert_eq!(reason.rsplit("way of ").next().unwrap(), format!("{step_count} steps."));
    }
}

#[test]
fn attacker_samples_catch_the_defenders() {
    let cases = [
        ("maze", "a_star", "null"),
        ("maze", "minimax", "null"),
        ("museum", "patrol", "smart-single-mem-random"),
        ("pellets", "ghosts", "thief"),
    ];
    for (scenario, sample, defenders) in cases {
        let summary = play_bundled_scenario(scenario, &get_sample_script_path(sample), defenders);
        assert_eq!(summary.outcome, Some(Outcome::Caught), "{sample}");
    }
}

#[test]
fn defender_samples_survive_longer_than_a_stationary_bot() {
    let baseline_ticks = play_bundled_scenario("maze", "chaser", "null").ticks;
    for sample in ["influence", "minimax"] {
        let summary = play_bundled_scenario("maze", "chaser", &get_sample_script_path(sample));
        assert!(summary.ticks > baseline_ticks, "{sample}");
    }
}

/// Starts a match of three attackers and two defenders. Each bot's reason lists the team's number of
/// ticks, the ids that have decided on this tick, and the team's number of decisions.
fn start_team_memory_match() -> Match {
    let directory = tempfile::tempdir().unwrap();
    let source = r#"if me.is_first { team.ticks = (team.ticks ?? 0) + 1; team.ids = []; team.grid = team.grid ?? me.grid(0); }
        team.ids.push(me.id); team.grid[cell(0, 0)] += 1;
        me.note([team.ticks, team.ids, team.grid[cell(0, 0)]]); "stay""#;
    let script_path = write_file(directory.path(), "shared.rhai", source);
    start_match(&parse_scenario("AAA#DD", &script_path, &script_path))
}

/// Returns the reasons of the last attacker and the first defender.
fn get_team_memory_reasons(game: &Match) -> [String; 2] {
    [2, 3].map(|id| game.snapshot().explain(BotId(id)).unwrap().reason)
}

#[test]
fn bots_of_a_team_share_memory_in_order_of_id() {
    let mut game = start_team_memory_match();
    for _ in 0..4 {
        game.play_tick();
    }
    assert_eq!(get_team_memory_reasons(&game), ["[5, [0, 1, 2], 15]", "[5, [3], 9]"]);
}

#[test]
fn restoring_a_snapshot_restores_team_memory() {
    let mut game = start_team_memory_match();
    game.play_tick();
    let snapshot = game.snapshot();
    for _ in 0..3 {
        game.play_tick();
    }
    game.restore(&snapshot);
    assert_eq!(get_team_memory_reasons(&game), ["[2, [0, 1, 2], 6]", "[2, [3], 3]"]);
}

#[test]
fn large_team_with_shared_memory_decides_sequentially() {
    let directory = tempfile::tempdir().unwrap();
    let source =
        r#"if !me.is_first && team.last_id >= me.id { throw "out of order"; } team.last_id = me.id; "stay""#;
    let script_path = write_file(directory.path(), "sequential.rhai", source);
    let options = MatchOptions {
        spawn: Spawn::new(20_000, 0).ok(),
        ticks: Some(2),
        ..match_options(&script_path, "null")
    };
    assert_eq!(play_match(&Scenario::open("maze").unwrap().with(&options)).ticks, 2);
}

#[test]
fn drawing_functions_fill_the_explanation() {
    let source = r#"me.paint([cell(1, 0)], "Red"); me.mark(cell(2, 0)); me.mark(me, "blue"); me.line(me, cell(2, 0));
        me.show(me.flood(me), "distance"); "stay""#;
    let explanation = explain_first_decision("A..", source);
    let start = Cell::new(0, 0).centre();
    let end = Cell::new(2, 0).centre();
    let expected_drawings = [
        Drawing { figure: Figure::Cell(Cell::new(1, 0)), colour: Some(Colour::Red) },
        Drawing { figure: Figure::Mark(end), colour: None },
        Drawing { figure: Figure::Mark(start), colour: Some(Colour::Blue) },
        Drawing { figure: Figure::Line(start, end), colour: None },
    ];
    assert_eq!(explanation.drawings, expected_drawings);
    assert_eq!(explanation.target, Some(end));
    let (field_name, field_values) = explanation.field.unwrap();
    assert_eq!(field_name, "distance");
    assert_eq!(field_values[Cell::new(2, 0)], Some(24.0));
}

#[test]
fn script_definitions_shadow_api_names() {
    let source = r#"fn param(a, b, c, d) { a + d } fn plan(me) { 1 } fn queue() { [7] } fn ahead(a, b, c) { c }
        let team = me.team; let grid = 2;
        me.note([param(1, 2, 3, 4), team, grid, queue(), ahead(me, "up", 3)]); "stay""#;
    assert_eq!(explain_first_decision("A.D", source).reason, r#"[5, "attacker", 2, [7], 3]"#);
}

#[test]
fn memory_can_hold_a_bot() {
    let directory = tempfile::tempdir().unwrap();
    let source =
        r#"if me.tick == 0 { memory.target = me.nearest_opponent(); } me.note(memory.target); "stay""#;
    let script_path = write_file(directory.path(), "bot.rhai", source);
    let mut game = start_match(&parse_scenario("A.D", &script_path, "null"));
    game.play_tick();
    assert_eq!(game.snapshot().explain(BotId(0)).unwrap().reason, "defender 1");
}

#[test]
fn budget_allows_200_distance_queries_on_a_small_map() {
    let source = r#"for i in 0..200 { me.distance(cell(i % 3, 0)); } me.note("finished"); "stay""#;
    assert_eq!(explain_first_decision("A.D", source).reason, "finished");
}

#[test]
fn distance_does_not_depend_on_the_cached_fields() {
    // On a map without walls, every path distance is the Manhattan distance.
    let source = r#"let error_count = 0;
        for n in 0..120 {
            let a = me.after(cell(n / 8 % 20, n % 3 + 1), "down");
            let b = cell(n * 7 % 23, n * 5 % 11);
            for distance in [me.distance(a, b), me.distance(b, a), me.distance(a, b)] {
                if distance != abs(a.x - b.x) + abs(a.y - b.y) { error_count += 1; }
            }
        }
        me.note(error_count); "stay""#;
    for side in [25, 60] {
        assert_eq!(explain_first_decision(&format_empty_map(side), source).reason, "0");
    }
}
