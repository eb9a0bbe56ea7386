//! Calls a Java file with its static fields kept, as a JVM does, and looks for an answer that
//! depends on the calls before it.
//!
//! Each answer is compared with that of a first call. Where a first call is slow, because it builds
//! a large table, the questions are asked in two orders instead, which builds the table only twice.
//! They are also asked with only the small fields made afresh.

use std::sync::Arc;

use plylab_common::limits;
use plylab_engine::board::Side;
use plylab_engine::rules::Rules;
use plylab_java::PersistentStatic;
use rhai::{Array, Dynamic, Map};

use super::drift::Drifts;
use crate::compile::{Compiled, Machine, Mode, Subject};
use crate::interpreter::{CallOutcome, Interpreter, Question, StatefulInterpreter, StaticFields};

/// Building this many bytes of values takes about as long as one operation.
const BYTES_PER_OPERATION: u64 = 64;
/// A compiled call counts no operations, so it is charged the first call's, divided by this. It is
/// low because a call that is costly mostly builds large arrays, which compiling helps least.
const COMPILED_SPEED_UP: u64 = 10;
/// A first call is slow if it takes this share of the trial, and this many times a later call.
const SLOW_SHARE: u64 = 100;
const SLOW_FACTOR: u64 = 4;
/// A field that holds no more values than this can be copied for every call.
const SMALL_FIELD: usize = 256;
/// A match makes millions of calls, so steady numbers are moved on to just before each of these.
const MILESTONES: [i64; 5] = [10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
const CALLS_AT_A_MILESTONE: usize = 8;

/// The compiled code of an interpreter's script, for each side.
pub fn machines(interpreter: &Interpreter, rules: &Rules) -> Option<[Machine; 2]> {
    let (script, constants) = (interpreter.script(), interpreter.constants());
    let mode = Mode::Play { falls_back: false };
    let subject = Subject { script, rules, constants, switched_off: None, mode };
    let compiled = Arc::new(Compiled::new(&subject).ok()?);
    Some(Side::BOTH.map(|side| Machine::new(&compiled, side)))
}

#[derive(Clone, Copy)]
enum TestStep {
    Ask(Question),
    /// Moves each steady number on to where it would be after this many calls.
    FastForward(i64),
}

/// A question whose answer depends on the calls before it.
pub struct Difference {
    pub question: Question,
    pub kept: CallOutcome,
    pub fresh: CallOutcome,
    /// The steps that came before.
    earlier: Vec<TestStep>,
}

impl Difference {
    /// Whether it shows only once numbers have been moved on.
    pub fn is_projected(&self) -> bool {
        self.earlier.iter().any(|step| matches!(step, TestStep::FastForward(_)))
    }
}

/// The static fields as a JVM would have them.
struct JvmState {
    statics: StaticFields,
    drifts: Drifts,
}

/// Where the answer that a question should have comes from.
enum Reference<'a> {
    Interpreted,
    /// The code that plays for each side, with the operations that a call of it is charged.
    Compiled(&'a mut [Machine; 2], u64),
    /// The answers to the same questions, when they were asked in another order.
    Known(&'a [CallOutcome]),
}

/// Its methods give `None` if a call meets a limit on scripts, which play will report.
pub struct TrialRunner<'a> {
    interpreter: StatefulInterpreter,
    fields: &'a [PersistentStatic],
    /// The operations that compiled calls have been charged.
    compiled_work: u64,
}

impl<'a> TrialRunner<'a> {
    pub fn new(interpreter: StatefulInterpreter, fields: &'a [PersistentStatic]) -> Self {
        Self { interpreter, fields, compiled_work: 0 }
    }

    /// The first difference, unless the questions or the `operations` run out before it.
    pub fn find_difference(
        &mut self,
        questions: &[Question],
        operations: u64,
        compile: impl FnOnce() -> Option<[Machine; 2]>,
    ) -> Option<Difference> {
        let (first, mut state) = (questions.first()?, self.first_state()?);
        let small =
            self.fields.iter().filter_map(|it| state.statics.get_key_value(it.key.as_str()));
        let small = small.filter(|(_, value)| is_small(value));
        let small = small.map(|(key, value)| (key.clone(), value.clone())).collect();
        let mut outcomes = vec![self.ask_keeping(&mut state, first)?];
        let (first_call, slow) = (self.spent(), operations / SLOW_SHARE);
        let compiled_call = first_call / COMPILED_SPEED_UP;
        let mut machines = (compiled_call <= slow).then(compile).flatten();
        machines
            .take_if(|both| first_call > slow && both[first.side.index()].answer(first).is_none());
        if machines.is_none() && first_call > slow {
            outcomes.push(self.ask_keeping(&mut state, questions.get(1)?)?);
            if first_call > SLOW_FACTOR * (self.spent() - first_call) {
                // However large the table, most of the trial is left for the calls.
                let left = operations - (2 * first_call).min(operations / 3);
                return self.compare_orders(state, small, outcomes, questions, left);
            }
        }
        // Only the interpreter's own operations count, since compiled code builds values quickly.
        let charge = self.interpreter.usage.operations / COMPILED_SPEED_UP;
        let reference =
            machines.as_mut().map_or(Reference::Interpreted, |it| Reference::Compiled(it, charge));
        let left = operations.saturating_sub(self.spent());
        self.compare(questions, left, reference).map(|(_, difference)| difference)
    }

    /// Goes on from a `state` that has given `outcomes`, and then asks the same questions backwards.
    /// `small` has the first values of the small fields.
    fn compare_orders(
        &mut self,
        mut state: JvmState,
        small: StaticFields,
        mut outcomes: Vec<CallOutcome>,
        questions: &[Question],
        operations: u64,
    ) -> Option<Difference> {
        // The way back has the milestones too.
        let forwards = operations * 2 / 5;
        let turning_point = self.spent() + forwards;
        for question in &questions[outcomes.len()..] {
            outcomes.push(self.ask_keeping(&mut state, question)?);
            // The two orders start with different sides, in case the first call stores its colour.
            let is_over = self.spent() > turning_point || self.holds_too_much();
            if is_over && question.side != questions[0].side {
                break;
            }
        }
        let asked = &questions[..outcomes.len()];
        let suspect = self.first_change(state.statics, small, asked, &outcomes, forwards / 3);
        if let Some(found) = suspect.and_then(|index| self.confirm(asked, &outcomes, index)) {
            return Some(found);
        }
        let (backwards, known): (Vec<_>, Vec<_>) =
            asked.iter().copied().zip(outcomes.iter().copied()).rev().unzip();
        let (index, found) =
            self.compare(&backwards, operations - forwards, Reference::Known(&known))?;
        // If the answer on the way out was a first call's, the one on the way back is not.
        self.confirm(asked, &outcomes, asked.len() - 1 - index).or(Some(found))
    }

    /// The first question whose answer changes when the `small` fields start each call afresh.
    /// Two orders miss a field that the first call sets for good, if both set it alike.
    fn first_change(
        &mut self,
        mut statics: StaticFields,
        mut small: StaticFields,
        asked: &[Question],
        outcomes: &[CallOutcome],
        operations: u64,
    ) -> Option<usize> {
        small.retain(|key, _| statics.get(key).is_some_and(is_small));
        let end = self.spent() + operations;
        for (index, question) in asked.iter().enumerate() {
            if small.is_empty() || self.spent() > end {
                break;
            }
            statics.extend(small.clone());
            if self.interpreter.ask(&mut statics, question)? != outcomes[index] {
                return Some(index);
            }
        }
        None
    }

    /// The difference, if the answer at `index` is not that of a first call.
    fn confirm(
        &mut self,
        asked: &[Question],
        outcomes: &[CallOutcome],
        index: usize,
    ) -> Option<Difference> {
        let (question, kept) = (asked[index], outcomes[index]);
        let fresh = self.ask_afresh(&question)?;
        let earlier = asked[..index].iter().copied().map(TestStep::Ask).collect();
        (kept != fresh).then_some(Difference { question, kept, fresh, earlier })
    }

    /// The first question whose answer is not that of `reference`, with its index. The `operations`
    /// are for the calls after the first.
    fn compare(
        &mut self,
        questions: &[Question],
        operations: u64,
        mut reference: Reference<'_>,
    ) -> Option<(usize, Difference)> {
        let mut state = self.first_state()?;
        let (mut earlier, mut after_first_call) = (Vec::new(), None);
        let (mut waiting, mut milestones) = (0..questions.len(), MILESTONES.into_iter());
        let mut has_skipped_calls = false;
        loop {
            let Some(index) = waiting.next() else {
                let calls = milestones.next().filter(|_| state.drifts.any())?
                    - CALLS_AT_A_MILESTONE as i64 / 2;
                state.drifts.fast_forward(&mut state.statics, calls);
                earlier.push(TestStep::FastForward(calls));
                waiting = 0..CALLS_AT_A_MILESTONE.min(questions.len());
                has_skipped_calls = true;
                continue;
            };
            let question = questions[index];
            let kept = self.ask_keeping(&mut state, &question)?;
            let fresh = self.expected(&mut reference, index, &question)?;
            if kept != fresh {
                // A number that was moved on may index past what the real one would have reached.
                let is_real = !has_skipped_calls || kept != CallOutcome::Exception;
                return is_real.then_some((index, Difference { question, kept, fresh, earlier }));
            }
            earlier.push(TestStep::Ask(question));
            let spent = self.spent() - *after_first_call.get_or_insert(self.spent());
            if spent > operations || self.holds_too_much() {
                return None;
            }
            // Enough is saved for the calls at the milestones, up to half of the whole.
            let late_calls = (MILESTONES.len() * CALLS_AT_A_MILESTONE + 2) as u64;
            let saved = (spent / earlier.len() as u64 * late_calls).min(operations / 2);
            if !has_skipped_calls && spent + saved > operations && state.drifts.any() {
                waiting = 0..0;
            }
        }
    }

    fn expected(
        &mut self,
        reference: &mut Reference<'_>,
        index: usize,
        question: &Question,
    ) -> Option<CallOutcome> {
        let known = match reference {
            Reference::Interpreted => None,
            Reference::Compiled(machines, charge) => {
                self.compiled_work += *charge;
                machines[question.side.index()].answer(question).map(CallOutcome::Value)
            }
            Reference::Known(outcomes) => Some(outcomes[index]),
        };
        known.or_else(|| self.ask_afresh(question))
    }

    /// The trial's work so far, in operations.
    fn spent(&self) -> u64 {
        let usage = self.interpreter.usage;
        usage.operations + usage.bytes_built / BYTES_PER_OPERATION + self.compiled_work
    }

    fn holds_too_much(&self) -> bool {
        self.interpreter.usage.bytes_held > limits::JAVA_TRIAL_BYTES
    }

    fn first_state(&mut self) -> Option<JvmState> {
        // Any earlier state is finished with.
        self.interpreter.usage.bytes_held = 0;
        Some(JvmState { statics: self.interpreter.start()?, drifts: Drifts::default() })
    }

    fn ask_keeping(&mut self, state: &mut JvmState, question: &Question) -> Option<CallOutcome> {
        let outcome = self.interpreter.ask(&mut state.statics, question);
        state.drifts.observe(&mut state.statics, self.fields);
        outcome
    }

    fn ask_afresh(&mut self, question: &Question) -> Option<CallOutcome> {
        let held = self.interpreter.usage.bytes_held;
        let mut statics = self.interpreter.start()?;
        let outcome = self.interpreter.ask(&mut statics, question);
        // These statics are dropped now.
        self.interpreter.usage.bytes_held = held;
        outcome
    }

    /// The field that is most clearly to blame for `difference`. Each is tried in two ways: reset
    /// while the others keep their values, and kept while the others are reset.
    pub fn culprit(&mut self, difference: &Difference) -> &'a PersistentStatic {
        let fields = self.fields;
        if let [only] = fields {
            return only;
        }
        let both = self.replay(&difference.earlier).zip(self.interpreter.start());
        let Some((kept, fresh)) = both else { return &fields[0] };
        let mut ask_with =
            |statics: &StaticFields, field: &PersistentStatic, from: &StaticFields| {
                let mut mixed = statics.clone();
                mixed.extend(
                    from.get_key_value(field.key.as_str()).map(|(k, v)| (k.clone(), v.clone())),
                );
                self.interpreter.ask(&mut mixed, &difference.question)
            };
        // The lowest rank is the strongest evidence.
        let rank = |field: &&PersistentStatic| {
            let (reset, alone) = (ask_with(&kept, field, &fresh), ask_with(&fresh, field, &kept));
            let reset_cures = reset == Some(difference.fresh);
            let reset_matters = reset != Some(difference.kept);
            let matters_alone = alone != Some(difference.fresh);
            (!reset_cures, u8::from(!reset_matters) + u8::from(!matters_alone))
        };
        fields.iter().min_by_key(rank).unwrap_or(&fields[0])
    }

    fn replay(&mut self, steps: &[TestStep]) -> Option<StaticFields> {
        let mut state = self.first_state()?;
        for step in steps {
            match *step {
                TestStep::Ask(question) => _ = self.ask_keeping(&mut state, &question)?,
                TestStep::FastForward(calls) => {
                    state.drifts.fast_forward(&mut state.statics, calls)
                }
            }
        }
        Some(state.statics)
    }
}

fn is_small(value: &Dynamic) -> bool {
    fn fits(value: &Dynamic, room: &mut usize) -> Option<()> {
        *room = room.checked_sub(1)?;
        if let Some(items) = value.read_lock::<Array>() {
            return items.iter().try_for_each(|item| fits(item, room));
        }
        let Some(fields) = value.read_lock::<Map>() else { return Some(()) };
        fields.values().try_for_each(|field| fits(field, room))
    }
    let mut room = SMALL_FIELD;
    fits(value, &mut room).is_some()
}
