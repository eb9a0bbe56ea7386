//! Runs a script on Rhai's interpreter, which defines what it means.

mod arrays;
mod board;
mod call;
mod constants;
mod engine;
mod faults;
mod general;
mod native;
mod numbers;
mod show;
mod strings;
mod trail;

use std::sync::OnceLock;

use rhai::{AST, CallFnOptions, Dynamic, Engine, Position, Scope};

pub use board::Judge;
pub use call::{Notes, Question};
pub use constants::Constants;

use super::error::Fault;
use super::sandbox::{self, Allowance};
use super::{Number, Script, api};
use crate::rules::Rules;
use crate::search::{LOSE, WIN};
use call::Call;
use faults::Stop;
use trail::Trail;

pub struct Interpreter {
    script: Script,
    rules: Rules,
    switched_off: Option<rhai::ImmutableString>,
    engine: Engine,
    ast: AST,
    constants: Constants,
    /// The script with marks that leave a trail, made when a call first meets a limit.
    marked: OnceLock<Option<AST>>,
}

impl Interpreter {
    pub fn new(
        script: &Script,
        rules: &Rules,
        parameters: &[(String, Number)],
        switched_off: Option<&str>,
    ) -> Result<Self, Fault> {
        let ast = guard_methods(script, script.ast().clone_functions_only());
        let constants = constants::evaluate(script, &ast, rules, parameters)?;
        let mut engine = engine::with_api();
        constants::publish(&mut engine, constants.clone());
        let (script, switched_off) = (script.clone(), switched_off.map(Into::into));
        let marked = OnceLock::new();
        Ok(Self { script, rules: *rules, switched_off, engine, ast, constants, marked })
    }

    pub fn constants(&self) -> &Constants {
        &self.constants
    }

    /// The script's answer. `notes`, if given, gains its terms and log even if it fails.
    pub fn answer(&self, question: &Question, notes: Option<&mut Notes>) -> Result<f64, Fault> {
        let (answer, call) = self.call(&self.ast, question, Allowance::Full, notes.is_some())?;
        if let Some((notes, new)) = notes.zip(call.notes) {
            notes.extend(new);
        }
        answer.map_err(|stop| match stop {
            Stop::Fault(fault) => fault,
            Stop::Limit(limit) => limit.fault(self.locate(limit, question)),
        })
    }

    fn call(
        &self,
        ast: &AST,
        question: &Question,
        allowance: Allowance,
        keep_notes: bool,
    ) -> Result<(Result<f64, Stop>, Call), Fault> {
        let ((answer, call), breach) = sandbox::contained(allowance, || {
            let mut call = Call::new(self.rules, Some(*question));
            call.switched_off = self.switched_off.clone();
            call.notes = keep_notes.then(Notes::default);
            call.run(|| self.call_entry(ast, question))
        })?;
        Ok((faults::unless_breached(answer, breach), call))
    }

    fn call_entry(&self, ast: &AST, question: &Question) -> Result<f64, Stop> {
        let step = question.step.map(|step| Dynamic::from(board::Step::new(question, step)));
        let arguments: Vec<_> = [Dynamic::from(board::Board)].into_iter().chain(step).collect();
        let (name, count) = (question.entry(), arguments.len());
        let (options, scope) = (CallFnOptions::new().eval_ast(false), &mut Scope::new());
        let result = self.engine.call_fn_with_options(options, scope, ast, name, arguments);
        let value: Dynamic = result.map_err(|error| faults::explain(&error, &self.script))?;
        match Number::of(&value).map(Number::as_f64) {
            // Adding zero turns -0.0 into 0.0, which a search must not tell apart.
            Some(number) if !number.is_nan() => Ok(number.clamp(LOSE as f64, WIN as f64) + 0.0),
            _ => {
                let tree = self.script.tree();
                let entry = tree.function(name, count).map(|index| &tree.functions[index]);
                let kind = self.engine.map_type_name(value.type_name());
                Err(Stop::Fault(faults::not_a_number(name, kind, entry)))
            }
        }
    }

    /// Rhai forgets where a call was when it met a limit, so the call is repeated with marks.
    fn locate(&self, limit: faults::Limit, question: &Question) -> Position {
        let marked = self.marked.get_or_init(|| {
            let text = trail::mark(&self.script);
            let ast = sandbox::on_deep_stack(|| self.engine.compile(text)).ok()?.ok()?;
            Some(guard_methods(&self.script, ast))
        });
        let allowance = if limit.is_slow() { Allowance::Eighth } else { Allowance::Full };
        let repeated =
            marked.as_ref().and_then(|ast| self.call(ast, question, allowance, false).ok());
        let blame = if limit == faults::Limit::Memory { Trail::latest } else { Trail::busiest };
        repeated.and_then(|(_, call)| blame(&call.trail)).unwrap_or(Position::NONE)
    }
}

/// In Rhai a script's `fn men(x)` would capture the call `board.men(x)`. A method defined for the
/// board's type comes first, so one is added for each such clash.
fn guard_methods(script: &Script, mut ast: AST) -> AST {
    let mut guards = String::new();
    for builtin in api::Builtin::all() {
        let (name, count) = (builtin.name(), *builtin.takes().end());
        let Some(owner) = builtin.owner() else { continue };
        if script.tree().function(name, count - 1).is_some() {
            let (parameters, hidden) = (["a", "b"][..count - 1].join(", "), api::HIDDEN);
            guards += &format!("fn {owner:?}.{name}({parameters}) ");
            guards += &format!("{{ {hidden}{name}(this, {parameters}) }}");
        }
    }
    if !guards.is_empty() {
        // On a line past the script's end, so that errors are shown at the caller.
        let padding = "\n".repeat(script.source().text().lines().count() + 1);
        ast.combine(
            sandbox::bare_engine().compile(padding + guards.as_str()).expect("guards are valid"),
        );
    }
    ast
}
