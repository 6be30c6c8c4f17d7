//! Legitimate scripts that are large or deep, and top-level constants.

use super::run_script;
use crate::common::assert_mentions;

/// Runs `statements` and then returns the text of `expression`.
#[track_caller]
fn evaluate(statements: &str, expression: &str) -> String {
    run_script(&format!("{statements}\nme.note({expression}); \"stay\"")).unwrap()
}

#[test]
fn long_else_if_chain_runs() {
    for branch_count in [61, 200] {
        let branches: String =
            (0..branch_count).map(|index| format!("if key == {index} {{ {index} }} else ")).collect();
        let function = format!("fn look_up(key) {{ {branches} {{ -1 }} }}");
        assert_eq!(evaluate(&function, "[look_up(60), look_up(999)]"), "[60, -1]");
    }
}

#[test]
fn recursive_depth_first_search_visits_the_whole_maze() {
    let function = "fn visit(me, place) {
        this[place] = true;
        let count = 1;
        for next in me.neighbours(place) {
            if !this[next] { count += this.visit(me, next); }
        }
        count
    }";
    assert_eq!(evaluate(function, "me.grid(false).visit(me, me.cell) - me.cells().len()"), "0");
}

#[test]
fn recursion_reaches_the_documented_depth() {
    let function = "fn sum(count) { if count == 1 { 1 } else { count + sum(count - 1) } }";
    assert_eq!(evaluate(function, "sum(512)"), (512 * 513 / 2).to_string());
    assert_mentions(&run_script(&format!("{function} sum(513)")).unwrap_err(), &["512 deep"]);
}

#[test]
fn deeply_nested_maps_can_be_compared() {
    let function = "fn nest(value, depth) { for level in 0..depth { value = #{ parent: value }; } value }";
    for depth in [20, 200] {
        let expression =
            format!("[nest(1, {depth}) == nest(1, {depth}), nest(1, {depth}) == nest(2, {depth})]");
        assert_eq!(evaluate(function, &expression), "[true, false]");
    }
}

#[test]
fn access_to_a_part_of_a_large_value_is_not_charged_as_a_copy() {
    let statements = "
        memory.list = []; memory.list.pad(20000, 1);
        let list = memory.list;
        let sum = 0;
        for index in 0..20000 { list[index] += 1; sum += memory.list[index] + list[len(list) - 1 - index]; }";
    assert_eq!(evaluate(statements, "sum"), "50000");
}

#[test]
fn functions_read_top_level_constants() {
    let statements = "
        const RANGE = 48;
        const TABLE = #{ costs: [3, 5] };
        fn is_near(distance) { distance < global::RANGE }
        fn get_cost(index) { global::TABLE.costs[index] + len(global::TABLE.costs) }";
    let expression = "[is_near(47), is_near(48), get_cost(1), [1].map(|item| item + global::RANGE), RANGE]";
    assert_eq!(evaluate(statements, expression), "[true, false, 7, [49], 48]");
    assert_eq!(
        evaluate(statements, r#""global::RANGE " + `global::${global::RANGE}`"#),
        "global::RANGE global::48"
    );
}

#[test]
fn constants_cannot_be_modified() {
    for statement in ["LIST.push(2);", "global::LIST = 1;", "global::LIST[0] = 2;"] {
        let error = run_script(&format!("const LIST = [1]; {statement} \"stay\"")).expect_err(statement);
        assert_mentions(&error, &["constant"]);
    }
}

#[test]
fn standard_functions_keep_their_results_and_receivers() {
    let statements = r#"
        let text = "ab"; let list = [3, 1]; let table = #{ tag: 7, double: |value| 2 * value };
        let upper = text.to_upper();
        let joined = list + [2];
        text[0] = 'c'; table["key"] = text[1];
        push(list, 2); list.sort();"#;
    let expression = "[upper, text, joined, list, table.key, table.double(table.tag), [[5]][list[0] - 1][0]]";
    assert_eq!(evaluate(statements, expression), r#"["AB", "cb", [3, 1, 2], [1, 2, 3], b, 14, 5]"#);
}
