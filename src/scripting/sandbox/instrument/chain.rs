//! Operations on a chain of properties, indices and method calls, such as `memory.rows[y].len()`.
//!
//! Rhai nests a chain to the right. The left side of the first link is the root, and the left side of each
//! later link is a step. The kind of a link, `Dot` or `Index`, is that of the step that follows it. The
//! right side of the last link is the last step.

use std::sync::LazyLock;

use rhai::{ASTFlags, BinaryExpr, Engine, Expr, FnCallHashes, ImmutableString, Position};

use crate::scripting::sandbox::hooks::is_charged_on_access;

/// A call of the standard function `tag`, which accepts any value and has no effect. Like every standard
/// function, it is charged by the length of a string that it is called on.
static PROBE_CALL: LazyLock<Expr> = LazyLock::new(|| {
    let mut engine = Engine::new_raw();
    engine.set_optimization_level(rhai::OptimizationLevel::None);
    let ast = engine.compile_expression("text.tag()").expect("the source is valid");
    let [rhai::Stmt::Expr(chain)] = ast.statements() else { unreachable!("the source is one expression") };
    let mut method_call = get_sides(&mut chain.clone()).rhs.take();
    if let Expr::MethodCall(call, _) = &mut method_call {
        // Neither a script function nor a closure in a map may intercept the call.
        call.name = "$tag".into();
        call.hashes = FnCallHashes::from_native_only(call.hashes.native());
    }
    method_call
});

/// Whether the right side of `link` is another link, and not the last step.
fn has_next_link(link: &Expr) -> bool {
    match link {
        // In `a[b.c]`, the flag marks `b.c` as an index.
        Expr::Dot(sides, flags, _) | Expr::Index(sides, flags, _) => {
            !flags.contains(ASTFlags::BREAK) && matches!(sides.rhs, Expr::Dot(..) | Expr::Index(..))
        }
        _ => false,
    }
}

fn get_sides(link: &mut Expr) -> &mut BinaryExpr {
    match link {
        Expr::Dot(sides, ..) | Expr::Index(sides, ..) => sides,
        _ => unreachable!("the caller has matched a link"),
    }
}

fn find_last_link(chain: &mut Expr) -> &mut Expr {
    let mut link = chain;
    while has_next_link(link) {
        link = &mut get_sides(link).rhs;
    }
    link
}

/// Returns the root of `chain`, and its steps in order: properties, method calls and index expressions.
pub(super) fn split_chain(chain: &mut Expr) -> (&mut Expr, Vec<&mut Expr>) {
    let mut parts = Vec::new();
    let mut link = chain;
    loop {
        let is_last_link = !has_next_link(link);
        let BinaryExpr { lhs, rhs } = get_sides(link);
        parts.push(lhs);
        if is_last_link {
            parts.push(rhs);
            return (parts.remove(0), parts);
        }
        link = rhs;
    }
}

/// Whether `chain` copies a part of a variable or of `this` that is not charged otherwise. The result of a
/// call, and any other temporary value, has been charged as a whole.
pub(super) fn needs_charge(chain: &mut Expr) -> bool {
    let (root, steps) = split_chain(chain);
    let is_uncharged_root = match root {
        Expr::Variable(variable, ..) => !is_charged_on_access(&variable.1),
        _ => matches!(root, Expr::ThisPtr(_)),
    };
    is_uncharged_root && !steps.iter().any(|step| matches!(step, Expr::MethodCall(..)))
}

/// For a chain that ends with an index, returns an expression that charges for the length of the indexed
/// value if that is a string, since indexing UTF-8 takes linear time. Returns `None` for any other
/// expression, and if evaluating the indexed value a second time could have side effects.
pub(super) fn create_text_probe(expression: &mut Expr) -> Option<Expr> {
    if !matches!(expression, Expr::Dot(..) | Expr::Index(..))
        || !matches!(find_last_link(expression), Expr::Index(..))
    {
        return None;
    }
    let (root, steps) = split_chain(expression);
    if !is_simple_operand(root) || !steps[..steps.len() - 1].iter().all(|step| is_simple_operand(step)) {
        return None;
    }

    let index = get_sides(find_last_link(expression)).rhs.take();
    let mut probe = expression.clone();
    get_sides(find_last_link(expression)).rhs = index;

    let last_link = find_last_link(&mut probe);
    let sides = BinaryExpr { lhs: get_sides(last_link).lhs.take(), rhs: PROBE_CALL.clone() };
    *last_link = Expr::Dot(sides.into(), ASTFlags::empty(), last_link.position());
    Some(probe)
}

fn is_simple_operand(operand: &Expr) -> bool {
    matches!(
        operand,
        Expr::Variable(..)
            | Expr::ThisPtr(_)
            | Expr::Property(..)
            | Expr::IntegerConstant(..)
            | Expr::StringConstant(..)
    )
}

/// If `expression` starts with a property of the predefined variable `root_name`, replaces both with one
/// variable whose name is `prefix` and the property's name. Returns the name and position of that variable.
pub(super) fn merge_root_property(
    expression: &mut Expr,
    root_name: &str,
    prefix: &str,
) -> Option<(ImmutableString, Position)> {
    let is_last_link = !has_next_link(expression);
    let Expr::Dot(sides, ..) = expression else { return None };
    let BinaryExpr { lhs: Expr::Variable(root, _, position), rhs } = &mut **sides else { return None };
    if root.0.is_some() || root.1 != root_name {
        return None;
    }
    let first_step = if is_last_link { &mut *rhs } else { &mut get_sides(rhs).lhs };
    let Expr::Property(property, _) = first_step else { return None };

    let name = ImmutableString::from(format!("{prefix}{}", property.2));
    let position = *position;
    *first_step = Expr::Variable((None, name.clone()).into(), None, position);
    *expression = rhs.take();
    Some((name, position))
}
