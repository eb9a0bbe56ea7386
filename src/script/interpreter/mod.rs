//! Runs a script on Rhai's interpreter, which defines what it means.

mod arrays;
mod board;
mod call;
mod constants;
mod each;
mod engine;
mod faults;
mod general;
mod hooks;
mod layers;
mod native;
mod numbers;
mod show;
mod stateful;
mod strings;
mod tables;
mod trail;
mod trial;
mod watch;

use call::Call;
use faults::Abort;
use plylab_engine::rules::Rules;
use plylab_engine::search::{LOSE, WIN};
use rhai::{CallFnOptions, Dynamic, Engine, Position, Scope};
use trail::Trail;

pub use board::Judge;
pub use call::{Notes, Question};
pub use constants::Constants;
pub use stateful::{CallOutcome, StatefulInterpreter, StaticFields};
pub use trial::CallProfile;
pub use watch::StaleColours;

use super::error::Fault;
use super::{Number, Script, sandbox};

pub struct Interpreter {
    script: Script,
    rules: Rules,
    switched_off: Option<rhai::ImmutableString>,
    engine: Engine,
    constants: Constants,
}

impl Interpreter {
    pub fn new(
        script: &Script,
        rules: &Rules,
        parameters: &[(String, Number)],
        switched_off: Option<&str>,
    ) -> Result<Self, Fault> {
        let constants = constants::evaluate(script, rules, parameters)?;
        let mut engine = engine::for_script(script);
        constants::publish(&mut engine, constants.clone());
        let (script, switched_off) = (script.clone(), switched_off.map(Into::into));
        Ok(Self { script, rules: *rules, switched_off, engine, constants })
    }

    pub fn script(&self) -> &Script {
        &self.script
    }

    pub fn constants(&self) -> &Constants {
        &self.constants
    }

    /// The script's answer. `notes`, if given, gains its terms and log even if it fails.
    pub fn answer(&self, question: &Question, notes: Option<&mut Notes>) -> Result<f64, Fault> {
        let keeps_notes = notes.is_some();
        let ((answer, call), breach) = sandbox::contained(|| {
            let mut call = Call::new(self.rules, Some(*question));
            call.switched_off = self.switched_off.clone();
            call.notes = keeps_notes.then(Notes::default);
            call.run(|| self.call_entry(question))
        })?;
        if let Some((notes, new)) = notes.zip(call.notes) {
            notes.extend(new);
        }
        faults::unless_breached(answer, breach).map_err(|stop| match stop {
            Abort::Fault(fault) => fault,
            Abort::Limit(limit) => {
                let blame = if limit == faults::SandboxLimit::Memory {
                    Trail::latest
                } else {
                    Trail::busiest
                };
                limit.fault(blame(&call.trail).unwrap_or(Position::NONE))
            }
        })
    }

    fn call_entry(&self, question: &Question) -> Result<f64, Abort> {
        let step = question.step.map(|step| Dynamic::from(board::Step::new(question, step)));
        let arguments: Vec<_> = [Dynamic::from(board::Board)].into_iter().chain(step).collect();
        let (tree, program) = (self.script.tree(), self.script.program());
        let entry = tree.function(question.entry(), arguments.len()).expect("checked on loading");
        let (options, scope) = (CallFnOptions::new().eval_ast(false), &mut Scope::new());
        let name = &program.bodies[entry].name;
        let result =
            self.engine.call_fn_with_options(options, scope, &program.stubs, name, arguments);
        let value: Dynamic = result.map_err(|error| faults::explain(&error, &self.script))?;
        match Number::of(&value).map(Number::as_f64) {
            // Adding zero turns -0.0 into 0.0, which a search must not tell apart.
            Some(number) if !number.is_nan() => Ok(number.clamp(LOSE as f64, WIN as f64) + 0.0),
            _ => {
                let kind = self.engine.map_type_name(value.flatten().type_name());
                Err(Abort::Fault(faults::not_a_number(&tree.functions[entry], kind)))
            }
        }
    }
}
