//! Shows, at the speed of compiled code, that a file's static fields are only scratch space.
//!
//! The file is translated so that each call starts with those fields erased, and throws if it reads
//! a number that it has not written itself. A call that gives a value all the same cannot depend on
//! what earlier calls left. If all the trial's calls do, the trial would find nothing.

use std::sync::Arc;
use std::time::{Duration, Instant};

use plylab_common::limits;
use plylab_engine::board::Side;
use plylab_engine::rules::Rules;

use super::carried;
use crate::compile::{Compiled, Machine, Mode, Subject};
use crate::interpreter::Interpreter;
use crate::{Script, sandbox};

/// A file that is slower than this is left to the trial, whose verdict is the same.
const PATIENCE: Duration = if cfg!(test) { Duration::MAX } else { Duration::from_millis(100) };

pub fn has_only_scratch_space(script: &Script, rules: &Rules) -> bool {
    answers_when_erased(script, rules).is_some()
}

fn answers_when_erased(script: &Script, rules: &Rules) -> Option<()> {
    let source = script.source();
    let port = sandbox::on_deep_stack(|| plylab_java::translate_erasing_statics(source.text()));
    let script = &Script::parse(source.with_port(port.ok()??), rules).ok()?;
    let interpreter = Interpreter::new(script, rules, &[], None).ok()?;
    let questions = carried::questions(rules, limits::JAVA_TRIAL_CALLS);
    // A count of calls or a cache fails at once, and then nothing need be compiled.
    interpreter.answer(questions.first()?, None).ok()?;
    let (constants, mode) = (interpreter.constants(), Mode::Play { falls_back: false });
    let subject = Subject { script, rules, constants, switched_off: None, mode };
    let compiled = Arc::new(Compiled::new(&subject).ok()?);
    let (mut machines, started) =
        (Side::BOTH.map(|side| Machine::new(&compiled, side)), Instant::now());
    questions.iter().try_for_each(|question| {
        machines[question.side.index()].answer(question)?;
        (started.elapsed() < PATIENCE).then_some(())
    })
}
