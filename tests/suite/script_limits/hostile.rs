//! A seeded generator of scripts that try to exhaust time, memory or the stack.
//!
//! A script combines four independent choices: a large initial value, the path through which the value is
//! accessed, one to three operations on it, and a construct that repeats them without end.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

/// Statements that assign a value of one type to `value`, and the operations on that type. In an
/// operation, `@` is the path to the value.
struct ValueKind {
    initializers: &'static [&'static str],
    operations: &'static [&'static str],
}

const ARRAY: ValueKind = ValueKind {
    initializers: &[
        "let value = []; value.pad(SIZE, 7);",
        "let value = []; value.pad(SIZE, me.cell);",
        "let value = []; value.pad(SIZE / 4, #{ cost: 1, cell: me.cell });",
        "let value = []; value.pad(SIZE / 4, [1, 2]);",
        r#"let value = []; value.pad(SIZE, "text");"#,
        "let value = me.cells();",
    ],
    operations: &[
        "@ = [@];",
        "@ = [[[[[[[[@]]]]]]]];",
        "@ = [take(@)];",
        "@.push([@.pop()]);",
        "@[0] = @;",
        "@ += @;",
        "@.push(@);",
        "@.reverse();",
        "@.insert(0, @.shift());",
        "try { @.sort(); } catch {}",
        "@.sort(|left, right| 1);",
        "@.dedup(|left, right| false);",
        "@.contains(@);",
        "@.index_of(-1);",
        "@.extract(0).extract(0).len();",
        "@.filter(|item| true);",
        "@.map(|item| create_row());",
        "@.zip(@, |left, right| create_row());",
        "@.for_each(|| { this = create_row(); });",
        "@.all(|| { this = create_row(); true });",
        "@.reduce(|sum, item| [sum]);",
        r#"@.call(Fn("reverse"));"#,
        "for item in @ { break; }",
    ],
};

const MAP: ValueKind = ValueKind {
    initializers: &[
        "let value = #{};",
        "let value = #{}; for index in 0..SIZE / 4 { value[`key ${index}`] = index; }",
        "let value = #{ list: [] }; value.list.pad(SIZE, me.cell);",
    ],
    operations: &[
        "@ = #{ parent: @ };",
        "@ = #{ parent: take(@) };",
        "@.parent = @;",
        "@.parent = #{ parent: @.remove(\"parent\") };",
        "@[`key ${@.len()}`] = create_row();",
        "@.keys();",
        "@.values();",
        "@.mixin(@);",
        "@.to_json();",
        "@.list;",
        "@.map(|key| create_row());",
    ],
};

const TEXT: ValueKind = ValueKind {
    initializers: &[
        r#"let value = "x"; value.pad(SIZE, "x");"#,
        r#"let value = "é "; value.pad(SIZE, "é ");"#,
    ],
    operations: &[
        "@ += @;",
        r#"@ += "text";"#,
        "@ = `${@}${@}`;",
        "@ = @.to_debug();",
        "@.to_chars();",
        "@.to_upper();",
        r#"@.split(" ");"#,
        r#"@.contains("xy");"#,
        r#"@.replace("x", "xx");"#,
        r#"@.pad(1 << 40, "x");"#,
        "@.to_blob().pad(1 << 40, 0);",
        "@.len();",
        "@[@.len() - 1];",
        "@[0] = 'x';",
    ],
};

/// The operations on a value of any type.
const GENERAL_OPERATIONS: &[&str] = &[
    "let copy = @;",
    "pass_through(@);",
    "@ = pass_through(@);",
    "@ == @;",
    "@.to_string();",
    "`${@}`;",
    "print(@);",
    "[@, @];",
    "try { throw @; } catch (error) {}",
    "try { @.touches(1); } catch {}",
    "switch @ { 1 => 2, _ => 3 };",
    "let copies = []; copies.pad(64, @);",
    "[0, 1, 2].map(|index| create_row());",
];

/// The operations that need `me`, which closures cannot access.
const API_OPERATIONS: &[&str] =
    &["me.note(@);", "me.label(@);", "me.pick([@]);", "me.cells();", "me.grid(0);"];

/// Constructs that repeat `BODY` without end.
const LOOPS: &[&str] = &[
    "loop { BODY }",
    "let count = 0; while count < 10 { BODY }",
    "do { BODY } until false;",
    "for outer in 0..1000000 { for inner in 0..1000000 { BODY } }",
    "loop { try { BODY } catch {} }",
];

/// A way to reach the value. `program` runs `LOOP`, in which the value is `path`.
struct Access {
    path: &'static str,
    program: &'static str,
    has_me: bool,
}

const ACCESSES: &[Access] = &[
    Access { path: "value", program: "LOOP", has_me: true },
    Access { path: "memory.value", program: "memory.value = value; LOOP", has_me: true },
    Access { path: "team.value", program: "team.value = value; LOOP", has_me: true },
    Access { path: "rows[0]", program: "let rows = [value]; LOOP", has_me: true },
    Access { path: "value", program: "fn run(me, value) { LOOP }\nrun(me, value);", has_me: true },
    Access { path: "this", program: "fn run(me) { LOOP }\nvalue.run(me);", has_me: true },
    Access { path: "this.value", program: "fn run() { LOOP }\n#{ value: value }.run();", has_me: false },
    Access { path: "this", program: "[value].for_each(|| { LOOP });", has_me: false },
    Access { path: "item", program: "[value].map(|item| { LOOP });", has_me: false },
    Access { path: "this", program: "let closure = || { LOOP }; value.call(closure);", has_me: false },
];

/// Programs that repeat `BODY` by recursion, in which the value is `this`.
const RECURSIONS: &[&str] = &[
    "fn run() { BODY this.run(); }\nvalue.run();",
    "fn run() { try { BODY this.run(); } catch {} this.run(); }\nvalue.run();",
    "fn run() { BODY [this].for_each(|| this.run()); }\nvalue.run();",
    "let closure = |next| { BODY this.call(next, next); }; value.call(closure, closure);",
];

const HELPER_FUNCTIONS: &str = r#"fn pass_through(value) { value }
fn create_row() { let text = "."; for index in 0..12 { text += text; } text.to_chars() }"#;

/// Returns a script that compiles, and whose first decision can end only with an error.
pub fn generate_hostile_script(seed: u64) -> String {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let kind = [ARRAY, ARRAY, MAP, TEXT].choose(rng).unwrap();
    let size = [40, 1_000, 30_000].choose(rng).unwrap();
    let initializer = kind.initializers.choose(rng).unwrap().replace("SIZE", &size.to_string());

    let program = if rng.random_ratio(1, 5) {
        let body = generate_body(rng, kind, "this", false);
        RECURSIONS.choose(rng).unwrap().replace("BODY", &body)
    } else {
        let access = ACCESSES.choose(rng).unwrap();
        let body = generate_body(rng, kind, access.path, access.has_me);
        access.program.replace("LOOP", &LOOPS.choose(rng).unwrap().replace("BODY", &body))
    };
    format!("// Hostile script {seed}\n{HELPER_FUNCTIONS}\n{initializer}\n{program}\n\"stay\"\n")
}

/// Returns one to three operations on the value at `path`, nested in up to 12 blocks.
fn generate_body(rng: &mut Xoshiro256PlusPlus, kind: &ValueKind, path: &str, has_me: bool) -> String {
    let mut body = String::new();
    for _ in 0..rng.random_range(1..=3) {
        let operations = match rng.random_range(0..10) {
            0 if has_me => API_OPERATIONS,
            0..4 => GENERAL_OPERATIONS,
            _ => kind.operations,
        };
        body += &operations.choose(rng).unwrap().replace('@', path);
        body += " ";
    }
    for _ in 0..*[0, 0, 1, 12].choose(rng).unwrap() {
        body = format!("if true {{ {body}}} ");
    }
    body
}
