//! Refuses a Java file whose static fields carry a value from one call into a later result.
//!
//! plylab starts every call afresh, so such a file would not play here as it does on a JVM. Reading
//! the code finds the fields that could carry a value, but cannot tell a cache or a scratch buffer
//! from one that matters. So a file that has any is put to a [trial](super::trial).

use plylab_common::limits;
use plylab_common::text::Diagnostic;
use plylab_engine::rules::Rules;
use plylab_java::{PersistentStatic, Problem};

use super::questions::questions;
use super::translation::{diagnostic, translated};
use super::trial::{self, Difference, TrialRunner};
use crate::compile::Machine;
use crate::interpreter::{CallOutcome, Interpreter, Question, StatefulInterpreter};
use crate::{Number, Script, sandbox};

const BRIEF_CALLS: usize = 60;
const BRIEF_OPERATIONS: u64 = 1_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum StaticsTest {
    Full,
    /// For a file that has passed the full one with other numbers. Tuning loads thousands of these.
    Brief,
}

/// Whether a script is Java with a static field that could carry a value.
pub fn needs_trial(script: &Script) -> bool {
    script.source().port().is_some_and(|port| !port.persistent.is_empty())
}

/// `script` with other numbers. It is translated again, since they decide what can overflow.
pub fn with_numbers(
    script: &Script,
    numbers: &[(String, Number)],
    rules: &Rules,
) -> Result<Script, Diagnostic> {
    let changed = Script::parse(script.source().with_text(&script.text_with(numbers)), rules)?;
    refuse_carried_values(&changed, rules, StaticsTest::Brief)?;
    Ok(changed)
}

pub fn refuse_carried_values(
    script: &Script,
    rules: &Rules,
    trial: StaticsTest,
) -> Result<(), Diagnostic> {
    let source = script.source();
    if !needs_trial(script) {
        return Ok(());
    }
    let port = translated(source, plylab_java::translate_keeping_statics)?;
    let fields = port.persistent.clone();
    let keeping = Script::parse(source.with_port(port), rules)?;
    let (calls, operations) = match trial {
        StaticsTest::Full => (limits::JAVA_TRIAL_CALLS, limits::JAVA_TRIAL_OPERATIONS),
        StaticsTest::Brief => (BRIEF_CALLS, BRIEF_OPERATIONS),
    };
    let questions = questions(rules, calls);
    let compile = || (trial == StaticsTest::Full).then(|| machines(script, rules)).flatten();
    let found = sandbox::on_deep_stack(|| {
        let mut runner = TrialRunner::new(StatefulInterpreter::new(&keeping, rules)?, &fields);
        let difference = runner.find_difference(&questions, operations, compile);
        Ok(difference.map(|difference| (runner.culprit(&difference), difference)))
    });
    match found.flatten().map_err(|fault| fault.against(source))? {
        Some((field, difference)) => {
            Err(diagnostic(&refusal(field, &difference, script, rules), source.file()))
        }
        None => Ok(()),
    }
}

/// The code that plays for each side, if the file compiles.
fn machines(script: &Script, rules: &Rules) -> Option<[Machine; 2]> {
    trial::machines(&Interpreter::new(script, rules, &[], None).ok()?, rules)
}

fn refusal(
    field: &PersistentStatic,
    difference: &Difference,
    script: &Script,
    rules: &Rules,
) -> Problem {
    let (name, Question { position, side, .. }) = (&field.name, difference.question);
    let line = 1 + script.source().text()[..field.declaration.start].matches('\n').count();
    let [kept, fresh] = [difference.kept, difference.fresh].map(|outcome| match outcome {
        CallOutcome::Value(value) => format!("gives {value}"),
        CallOutcome::Exception => "throws".to_owned(),
    });
    let later = match difference.is_projected() {
        true => "one with the values that the statics are heading for",
        false => "a later one",
    };
    let message = format!("the static `{name}` carries a value from one call into a later result");
    Problem::new(field.write, message).with_help(format!(
        "for the {side} side in {}, a first call {fresh}, but {later} {kept}. A value must \
         depend on the position alone: start `{name}` (line {line}) afresh in every call, or make \
         it a local variable",
        rules.fen(&position)
    ))
}
