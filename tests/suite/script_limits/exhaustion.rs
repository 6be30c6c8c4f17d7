//! Scripts that try to exhaust time, memory or the stack, in the process that plays the match.

use super::{hostile::generate_hostile_script, run_script};
use crate::common::assert_mentions;

#[test]
fn scripts_that_nest_or_copy_without_end_fail() {
    let cases = [
        (include_str!("../../scripts/deep_nesting.rhai"), "million operations"),
        (include_str!("../../scripts/huge_table.rhai"), "million operations"),
        (include_str!("../../scripts/copy_in_a_loop.rhai"), "million operations"),
        ("fn grow() { loop { this = [take(this)]; } } [].grow()", "nested over 1000 deep"),
        ("let list = [0]; loop { list.push([list.pop()]); }", "nested over 1000 deep"),
        ("loop { try { [1].map(|item| blob(99999)); } catch {} }", "too large"),
        ("fn grow() { this.next = #{}; this.next.grow(); } memory.grow()", "512 deep"),
        (r#"parse_json("{}")"#, "not available"),
    ];
    for (source, expected_message) in cases {
        assert_mentions(&run_script(source).unwrap_err(), &["test.rhai, line ", expected_message]);
    }
}

/// Each body takes time in proportion to the size of a value. The loop would fit in the operation budget
/// if that time were not charged, so no clock is needed to detect a missing charge.
#[test]
fn work_on_a_large_value_is_charged_by_its_size() {
    let declarations = r#"
        fn accept(value) { 0 }
        fn copy_this() { let copy = this; }
        fn sort_this() { this.sort(); }
        let list = []; list.pad(30000, 1);
        const CONSTANT = list;
        let text = "é"; text.pad(100000, "é");
        let table = #{ list: list, rows: [text] };"#;
    let bodies = [
        "let copy = list;",
        "let copy = table.list;",
        "let copy = global::CONSTANT;",
        "if index == 0 { me = table; } me.list;",
        "accept(list);",
        "len(CONSTANT);",
        "list < 1;",
        "list.copy_this();",
        "list.sort();",
        "list.sort_this();",
        "table.list.reverse();",
        r#"list.call(Fn("reverse"));"#,
        "me.note(list);",
        "for item in list { break; }",
        "try { list.touches(1); } catch {}",
        "text[99999];",
        "table.rows[0][99999] = 'é';",
        "table.rows[0].len();",
    ];
    for body in bodies {
        let source = format!("{declarations} for index in 0..5000 {{ {body} }} \"stay\"");
        assert_mentions(&run_script(&source).expect_err(body), &["million operations"]);
    }
}

#[test]
fn deepest_code_and_values_do_not_overflow_a_small_stack() {
    let nest_blocks =
        |depth: usize, body: &str| format!("{}{body}{}", "{ ".repeat(depth), " }".repeat(depth));
    let deep_map = "let deep = #{}; for level in 0..998 { deep = #{ parent: deep }; }";
    let sources = [
        format!("fn recurse() {{ {} }} recurse()", nest_blocks(120, "recurse();")),
        format!("fn recurse() {{ {}recurse(){} }} recurse()", "abs(".repeat(60), ")".repeat(60)),
        format!("{deep_map} fn recurse() {{ let copy = this; this.recurse(); }} deep.recurse()"),
        format!("{deep_map} memory.deep = deep; deep.to_json(); `${{deep}}`; deep == deep"),
        "let table = #{ next: || this.next() }; table.next()".to_owned(),
        format!(
            "{deep_map} let table = #{{ deep: deep, next: || {{ let copy = this; this.next() }} }}; table.next()"
        ),
        format!(
            "fn grow() {{ this = {}0{}; this{}.grow(); }} memory.list = []; memory.list.grow()",
            "[".repeat(40),
            "]".repeat(40),
            "[0]".repeat(40)
        ),
    ];
    for source in sources {
        assert_mentions(&run_script(&source).unwrap_err(), &["failed on tick 1", "test.rhai, line "]);
    }
}

/// `CHASELAB_HOSTILE_SCRIPTS` sets the number of scripts, for a long run.
#[test]
fn generated_hostile_scripts_compile_and_fail() {
    let script_count = std::env::var("CHASELAB_HOSTILE_SCRIPTS").map_or(10, |count| count.parse().unwrap());
    for seed in 0..script_count {
        let source = generate_hostile_script(seed);
        let error = run_script(&source).expect_err(&source);
        assert!(error.contains("failed on tick 1"), "{error}\n{source}");
    }
}
