//! A compiled script, and the results of analysing it statically.

use std::fmt::Display;

use rhai::{
    AST, ASTNode, Dynamic, EvalAltResult, Expr, FnCallExpr, ParseError, ParseErrorType, Position, Scope, Stmt,
};

use super::{
    evaluator_pool::EvaluatorPool, runtime_hints::describe_runtime_error, syntax_hints::describe_syntax_error,
};
use crate::{
    platform::terminal_text::escape_control_characters,
    scripting::{
        api::{
            engine::ENGINE,
            parameters::{PARAM_FUNCTION, declare_parameter},
        },
        sandbox::{
            instrument::{
                globals::{GLOBAL_VARIABLE, rewrite_global_syntax},
                instrument_script,
            },
            limits::describe_limit_error,
            script_context::ScriptResult,
            stack::run_on_large_stack,
        },
    },
    sim::Parameter,
};

pub(in crate::scripting) struct Program {
    pub(super) path: String,
    source: String,
    evaluators: EvaluatorPool,
    /// The position that is reported for errors detected after the script returns.
    last_line: Position,
    pub(super) parameters: Vec<Parameter>,
    /// Whether the script uses the predefined variable `team`, as opposed to a local of that name.
    pub(super) uses_team_memory: bool,
    /// Whether the script calls `random` or `pick`.
    pub(super) uses_rng: bool,
}

/// A call of a function or a method in the source.
struct CallSite {
    call: FnCallExpr,
    position: Position,
}

impl Program {
    /// Compiles `source`. An error message starts with `path` and the line number.
    pub(in crate::scripting) fn compile(path: &str, source: &str) -> Result<Self, String> {
        run_on_large_stack(|| Self::parse_and_analyse(path, source))
    }

    fn parse_and_analyse(path: &str, source: &str) -> Result<Self, String> {
        // The script uses `team` if it fails to parse while that variable is undefined.
        let mut parse_result = parse_source(source, false);
        let uses_team_memory = parse_result.as_ref().is_err_and(
            |error| matches!(error.err_type(), ParseErrorType::VariableUndefined(name) if name == "team"),
        );
        if uses_team_memory {
            parse_result = parse_source(source, true);
        }
        let ast = parse_result
            .and_then(|ast| instrument_script(&ast).map(|_| ast))
            .map_err(|error| format_error(path, error.position(), describe_syntax_error(&error, source)))?;

        let call_sites = collect_call_sites(&ast);
        let line_count = source.trim_end().lines().count().clamp(1, u16::MAX.into());
        Ok(Self {
            path: path.to_owned(),
            source: source.to_owned(),
            evaluators: EvaluatorPool::default(),
            last_line: Position::new(line_count as u16, 0),
            parameters: collect_parameters(path, &ast, &call_sites)?,
            uses_team_memory,
            uses_rng: call_sites.iter().any(|site| site.call.name == "random" || site.call.name == "pick"),
        })
    }

    /// Evaluates the script with the variables in `scope`, and returns its result.
    pub(super) fn run(&self, scope: &mut Scope) -> ScriptResult<Dynamic> {
        self.evaluators.evaluate(scope, || {
            let script =
                run_on_large_stack(|| instrument_script(&parse_source(&self.source, self.uses_team_memory)?));
            script.expect("`compile` has parsed the same source")
        })
    }

    /// Formats a runtime error with the script's path and the line number in the innermost call.
    pub(super) fn describe_error(&self, mut error: EvalAltResult) -> String {
        let mut position = error.take_position();
        while let EvalAltResult::ErrorInFunctionCall(.., inner_error, _) = error {
            error = *inner_error;
            position = error.take_position().or_else(position);
        }
        let message = describe_limit_error(&error).unwrap_or_else(|| describe_runtime_error(&error));
        format_error(&self.path, position.or_else(self.last_line), message)
    }
}

/// Parses `source` with `me` and `memory` predefined, and also `team` if `defines_team` is true.
fn parse_source(source: &str, defines_team: bool) -> Result<AST, ParseError> {
    let mut scope = Scope::new();
    scope.push("me", ()).push("memory", ()).push(GLOBAL_VARIABLE, ());
    if defines_team {
        scope.push("team", ());
    }
    ENGINE.compile_with_scope(&scope, rewrite_global_syntax(source))
}

/// Escapes control characters, since `path` and `message` may come from an untrusted author.
fn format_error(path: &str, position: Position, message: impl Display) -> String {
    escape_control_characters(&format!("{path}, line {}: {message}", position.line().unwrap_or(1)))
}

/// Returns every call in `ast`, excluding operators, in source order.
fn collect_call_sites(ast: &AST) -> Vec<CallSite> {
    let mut call_sites = Vec::new();
    ast.walk(&mut |node_path| {
        if let Some(
            ASTNode::Expr(Expr::FnCall(call, position) | Expr::MethodCall(call, position))
            | ASTNode::Stmt(Stmt::FnCall(call, position)),
        ) = node_path.last()
            && call.op_token.is_none()
        {
            call_sites.push(CallSite { call: FnCallExpr::clone(call), position: *position });
        }
        true
    });
    call_sites.sort_by_key(|site| site.position);
    call_sites
}

/// Returns the parameters that the calls of `param` declare. A script that defines its own function
/// named `param` has no parameters.
fn collect_parameters(path: &str, ast: &AST, call_sites: &[CallSite]) -> Result<Vec<Parameter>, String> {
    let mut parameters = Vec::new();
    if ast.iter_functions().any(|function| function.name == PARAM_FUNCTION) {
        return Ok(parameters);
    }
    for CallSite { call, position } in call_sites {
        if call.name == PARAM_FUNCTION {
            declare_parameter(&mut parameters, &call.args)
                .map_err(|message| format_error(path, *position, message))?;
        }
    }
    Ok(parameters)
}
