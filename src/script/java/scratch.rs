//! Shows, at the speed of compiled code, that a file's static fields are only scratch space.
//!
//! The file is translated so that each call starts with those fields erased, and throws if it reads
//! a number that it has not written itself. A call that gives a value all the same cannot depend on
//! what earlier calls left. If all the trial's calls do, the trial would find nothing.

use std::time::{Duration, Instant};

use plylab_common::limits;
use plylab_engine::rules::Rules;

use super::questions::questions;
use super::trial;
use crate::interpreter::Interpreter;
use crate::{Script, sandbox};

/// A file that is slower than this is left to the trial, whose verdict is the same.
const PATIENCE: Duration = if cfg!(test) { Duration::MAX } else { Duration::from_millis(30) };
/// A file whose static fields hold more numbers than this is sure to be slower.
const MOST_NUMBERS: f64 = 20_000.0;

pub fn has_only_scratch_space(script: &Script, rules: &Rules) -> bool {
    let is_small = script.source().port().is_some_and(|port| {
        let is_persistent = |span| port.persistent.iter().any(|field| field.declaration == span);
        let fields = port.rebuilt.iter().filter(|field| is_persistent(field.span));
        fields.map(|field| field.values).sum::<f64>() <= MOST_NUMBERS
    });
    is_small && answers_when_erased(script, rules).is_some()
}

fn answers_when_erased(script: &Script, rules: &Rules) -> Option<()> {
    let source = script.source();
    let port = sandbox::on_deep_stack(|| plylab_java::translate_erasing_statics(source.text()));
    let script = &Script::parse(source.with_port(port.ok()??), rules).ok()?;
    let interpreter = Interpreter::new(script, rules, &[], None).ok()?;
    let questions = questions(rules, limits::JAVA_TRIAL_CALLS);
    // A count of calls or a cache fails at once, and then nothing need be compiled.
    interpreter.answer(questions.first()?, None).ok()?;
    let (mut machines, started) = (trial::machines(&interpreter, rules)?, Instant::now());
    questions.iter().try_for_each(|question| {
        machines[question.side.index()].answer(question)?;
        (started.elapsed() < PATIENCE).then_some(())
    })
}
