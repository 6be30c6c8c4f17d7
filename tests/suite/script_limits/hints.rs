//! The hints for the syntax and names of other languages, and for misspelt names.

use super::run_script;

#[test]
fn common_mistakes_get_a_hint_with_the_right_spelling() {
    let deep_code = format!("{}1{}", "(".repeat(300), ")".repeat(300));
    let cases = [
        ("# comment\n\"stay\"", "starts with `//`"),
        ("let count = 1; #comment", "starts with `//`"),
        ("if memory.target == None {}", "write `()`"),
        ("let target = null;", "write `()`"),
        ("let is_done = True;", "write `true`"),
        ("if me.x > 1 and me.y > 1 {}", "write `&&`"),
        ("let is_far = me.x > 1 or me.y > 1;", "write `||`"),
        ("if not me.is_first {}", "write `!`"),
        ("if me.x > 1 {} elif me.y > 1 {}", "write `else if`"),
        ("if me.x > 1 {\n} elif (me.y > 1) {}", "write `else if`"),
        ("def decide(me):", "write `fn`"),
        ("var count = 1;", "write `let`"),
        ("if me.x > 1:\n  \"left\"", "enclosed in `{` and `}`"),
        ("let count = 1; count++;", "write `+= 1`"),
        ("'left'", "double quotes"),
        ("left", r#"write "left""#),
        ("let var = 1;", "such as `my_var`"),
        ("let list = []; list.append(1);", "`push`"),
        ("[].length", "`len()`"),
        ("me.step_towards(me)", "`step_toward`"),
        ("me.nearestOpponent()", "`nearest_opponent`"),
        ("me.colum", "`column`"),
        ("me.tick()", "without `()`"),
        ("me.opponents", "`opponents(…)`"),
        ("const RANGE = 48; fn is_near(distance) { distance < RANGE }", "`global::RANGE`"),
        ("fn get_range() { global::RANGE }", "needs `const RANGE"),
        ("fn get_range() { global::RANGE } get_range(); const RANGE = 1;", "before its `const`"),
        (&deep_code, "over 256 levels"),
    ];
    let mut mismatches = Vec::new();
    for (source, expected_hint) in cases {
        let error = run_script(source).expect_err(source);
        if !error.contains(expected_hint) {
            mismatches.push(format!("expected {expected_hint} for {source:.80}, but got: {error}"));
        }
    }
    assert!(mismatches.is_empty(), "{mismatches:#?}");
}

#[test]
fn unrelated_name_gets_no_suggestion() {
    let error = run_script("me.teleport()").unwrap_err();
    assert!(!error.contains("Did you mean"), "{error}");
}
