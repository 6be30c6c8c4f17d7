//! Rewrites a script's AST so that every literal and every copy of a value is charged.
//!
//! Rhai clones a value when an expression reads a variable, `this`, a property or an element, but not when
//! it calls a method on one or assigns to a part of one. It has no hook that tells these apart, so this
//! pass marks the expressions that clone.

mod chain;
pub(in crate::scripting) mod globals;

use std::collections::{BTreeMap, BTreeSet};

use rhai::{
    AST, ASTFlags, Dynamic, Expr, FlowControl, FnCallExpr, FnPtr, ImmutableString, Module, ParseError,
    Position, ScriptFuncDef, ScriptFuncPayload, Shared, Stmt, StmtBlock,
};

use self::globals::{GLOBAL_VARIABLE, define_globals};
use super::hooks::{
    COPIED_VARIABLE, GLOBAL_PREFIX, create_charge_node, create_function_node, is_charged_on_access,
};

/// The prefix by which Rhai recognizes the name of a closure.
const CLOSURE_PREFIX: &str = "anon$";

/// A shorter string literal costs less than one operation.
const MIN_CHARGED_TEXT_BYTES: usize = 32;

/// The special forms that take their first argument by value. Other native functions borrow it.
const BY_VALUE_FORMS: [&str; 3] = ["call", "Fn", "is_def_var"];

/// A script that is ready to run in a sandboxed engine.
pub(in crate::scripting) struct InstrumentedScript {
    /// The top-level statements, as one block expression.
    pub(in crate::scripting) body: Expr,
    pub(in crate::scripting) functions: Shared<Module>,
}

/// Returns an error if `ast` reads a global constant that it does not declare.
pub(in crate::scripting) fn instrument_script(ast: &AST) -> Result<InstrumentedScript, ParseError> {
    let mut source_functions: Vec<_> =
        ast.shared_lib().iter_script_fn_info().map(|(.., function)| function.clone()).collect();
    source_functions.sort_by_key(|function| function.body.start_position());

    let functions_by_name =
        source_functions.iter().map(|function| (function.name.as_str(), function)).collect();
    let mut instrumenter = Instrumenter { source_functions: functions_by_name, ..Instrumenter::default() };
    let mut statements = ast.statements().to_vec();
    instrumenter.visit_statements(&mut statements);
    for function in &source_functions {
        if !function.name.starts_with(CLOSURE_PREFIX) {
            instrumenter.add_function(ScriptFuncDef::clone(function));
        }
    }
    define_globals(&mut statements, &instrumenter.global_reads)?;

    let block = StmtBlock::new(statements, Position::NONE, Position::NONE);
    Ok(InstrumentedScript { body: Expr::Stmt(block.into()), functions: instrumenter.functions.into() })
}

#[derive(Default)]
struct Instrumenter<'a> {
    /// Keyed by name. Only a closure is read from here, and its name is unique.
    source_functions: BTreeMap<&'a str, &'a Shared<ScriptFuncDef>>,
    /// The instrumented functions and closures.
    functions: Module,
    closure_count: usize,
    /// The name of each `const` so far. A native function gets a copy of a constant, and borrows a variable.
    constant_names: BTreeSet<ImmutableString>,
    global_reads: Vec<(ImmutableString, Position)>,
    /// Whether the function that is being visited may call a script function directly.
    has_script_call: bool,
}

impl Instrumenter<'_> {
    fn add_function(&mut self, mut function: ScriptFuncDef) -> Shared<ScriptFuncDef> {
        let outer_has_script_call = std::mem::take(&mut self.has_script_call);
        let ScriptFuncPayload::Statements(body) = &mut function.body;
        self.visit_statements(body.statements_mut());
        if std::mem::replace(&mut self.has_script_call, outer_has_script_call) {
            let span = body.span();
            let node = create_function_node(Expr::Stmt(std::mem::take(body).into()));
            *body = StmtBlock::new_with_span([Stmt::Expr(node.into())], span);
        }
        let function = Shared::new(function);
        self.functions.set_script_fn(function.clone());
        function
    }

    /// Instruments the closure that `constant` points to, if any, and numbers it. Rhai names a closure by a
    /// hash that differs between processes, and a script can read that name.
    fn visit_closure(&mut self, constant: &mut Dynamic) {
        let Some(name) = constant.read_lock::<FnPtr>().map(|pointer| pointer.fn_name().to_owned()) else {
            return;
        };
        if let Some(&closure) = self.source_functions.get(name.as_str()) {
            self.closure_count += 1;
            let name = format!("{CLOSURE_PREFIX}{}", self.closure_count).into();
            let closure = self.add_function(ScriptFuncDef { name, ..ScriptFuncDef::clone(closure) });
            *constant = FnPtr::from(closure).into();
        }
    }

    fn visit_statements(&mut self, statements: &mut [Stmt]) {
        for statement in statements {
            self.visit_statement(statement);
        }
    }

    fn visit_statement(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::If(flow, _) | Stmt::While(flow, _) | Stmt::Do(flow, ..) => self.visit_flow_control(flow),
            Stmt::For(header, _) => self.visit_flow_control(&mut header.2),
            // The expression of a `try` is the declaration of its error variable.
            Stmt::TryCatch(flow, _) => {
                self.visit_statements(flow.body.statements_mut());
                self.visit_statements(flow.branch.statements_mut());
            }
            Stmt::Switch(switch, _) => {
                self.visit_expression(&mut switch.0);
                for case in &mut switch.1.expressions {
                    self.visit_expression(&mut case.lhs);
                    self.visit_expression(&mut case.rhs);
                }
            }
            Stmt::Var(declaration, flags, _) => {
                self.visit_expression(&mut declaration.1);
                if flags.contains(ASTFlags::CONSTANT) {
                    self.constant_names.insert(declaration.0.name.clone());
                }
            }
            Stmt::Assignment(assignment) => {
                self.visit_assignment(&mut assignment.1.lhs, &mut assignment.1.rhs)
            }
            Stmt::FnCall(call, _) => self.visit_call(call),
            Stmt::Block(block) => self.visit_statements(block.statements_mut()),
            Stmt::Expr(value) | Stmt::BreakLoop(Some(value), ..) | Stmt::Return(Some(value), ..) => {
                self.visit_expression(value);
            }
            _ => {}
        }
    }

    fn visit_flow_control(&mut self, flow: &mut FlowControl) {
        self.visit_expression(&mut flow.expr);
        self.visit_statements(flow.body.statements_mut());
        self.visit_statements(flow.branch.statements_mut());
    }

    fn visit_assignment(&mut self, target: &mut Expr, value: &mut Expr) {
        self.resolve_global(target);
        let text_probe = if may_be_character(value) { chain::create_text_probe(target) } else { None };
        self.visit_borrowed(target);
        if text_probe.is_none() {
            self.visit_expression(value);
            return;
        }
        self.visit_borrowed(value);
        *value = create_charge_node(value.take(), text_probe);
    }

    /// Visits an expression whose value is used, and charges for the value if it is a literal or a copy.
    fn visit_expression(&mut self, expression: &mut Expr) {
        self.resolve_global(expression);
        let text_probe = chain::create_text_probe(expression);
        let is_new_value = match expression {
            Expr::Variable(variable, ..) if variable.0.is_some() => {
                variable.1 = COPIED_VARIABLE.into();
                false
            }
            Expr::Variable(variable, ..) => !is_charged_on_access(&variable.1),
            Expr::ThisPtr(_) | Expr::Array(..) | Expr::Map(..) | Expr::InterpolatedString(..) => true,
            Expr::StringConstant(text, _) => text.len() >= MIN_CHARGED_TEXT_BYTES,
            Expr::Dot(..) | Expr::Index(..) => chain::needs_charge(expression),
            _ => false,
        };
        self.visit_borrowed(expression);
        if is_new_value {
            *expression = create_charge_node(expression.take(), text_probe);
        }
    }

    /// Visits the operands of `expression`, and does not charge for its own value.
    fn visit_borrowed(&mut self, expression: &mut Expr) {
        self.resolve_global(expression);
        match expression {
            Expr::DynamicConstant(constant, _) => self.visit_closure(constant),
            Expr::Array(items, _) | Expr::InterpolatedString(items, _) => self.visit_expressions(items),
            Expr::And(operands, _) | Expr::Or(operands, _) | Expr::Coalesce(operands, _) => {
                self.visit_expressions(operands);
            }
            Expr::Map(map, _) => {
                for (_, value) in &mut map.0 {
                    self.visit_expression(value);
                }
            }
            Expr::Stmt(block) => self.visit_statements(block.statements_mut()),
            Expr::FnCall(call, _) => self.visit_call(call),
            Expr::Dot(..) | Expr::Index(..) => self.visit_chain(expression),
            _ => {}
        }
    }

    fn visit_expressions(&mut self, expressions: &mut [Expr]) {
        for expression in expressions {
            self.visit_expression(expression);
        }
    }

    fn visit_call(&mut self, call: &mut FnCallExpr) {
        let copies_first_argument = call.is_operator_call()
            || self.record_callee(&call.name)
            || call.capture_parent_scope
            || BY_VALUE_FORMS.contains(&call.name.as_str());
        for (index, argument) in call.args.iter_mut().enumerate() {
            let is_reference = match argument {
                Expr::Variable(variable, ..) => !self.constant_names.contains(&variable.1),
                _ => matches!(argument, Expr::ThisPtr(_)),
            };
            if index > 0 || copies_first_argument || !is_reference {
                self.visit_expression(argument);
            }
        }
    }

    /// Returns whether a call of `name` may run a script function, and updates `has_script_call`.
    fn record_callee(&mut self, name: &str) -> bool {
        let is_script_call = name == "call" || self.source_functions.contains_key(name);
        self.has_script_call |= is_script_call;
        is_script_call
    }

    fn visit_chain(&mut self, expression: &mut Expr) {
        let (root, steps) = chain::split_chain(expression);
        if !matches!(root, Expr::Variable(..) | Expr::ThisPtr(_)) {
            self.visit_expression(root);
        }
        for step in steps {
            match step {
                Expr::Property(..) => {}
                Expr::MethodCall(call, _) => {
                    self.record_callee(&call.name);
                    self.visit_expressions(&mut call.args);
                }
                index => self.visit_expression(index),
            }
        }
    }

    /// If `expression` starts with `global::NAME`, replaces that part with a variable of that name.
    fn resolve_global(&mut self, expression: &mut Expr) {
        if let Some(global_read) = chain::merge_root_property(expression, GLOBAL_VARIABLE, GLOBAL_PREFIX) {
            self.global_reads.push(global_read);
        }
    }
}

/// False only if `value` is certainly not a character.
fn may_be_character(value: &Expr) -> bool {
    match value {
        Expr::CharConstant(..) => true,
        Expr::FnCall(call, _) => !call.is_operator_call(),
        _ => !value.is_constant(),
    }
}
