//! Refuses a Java file whose static fields carry a value from one call into a later result.
//!
//! plylab starts every call afresh, so such a file would not play here as it does on a JVM. Reading
//! the code finds the fields that could carry a value, but cannot tell a cache or a scratch buffer
//! from one that matters. So a file that has any is put to a trial: it is called on a fixed list of
//! positions both with its statics kept and afresh, and the results are compared.

use plylab_common::limits;
use plylab_common::text::Diagnostic;
use plylab_engine::board::{Piece, Position, Side, Word};
use plylab_engine::rules::Rules;
use plylab_java::{PersistentStatic, Problem};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::drift::Drifts;
use super::translation::{diagnostic, translated};
use crate::compile::Machine;
use crate::interpreter::{CallOutcome, Question, StatefulInterpreter, StaticFields};
use crate::{Number, Script, positions, sandbox};

const SEED: u64 = 1;
const BRIEF_CALLS: usize = 60;
const BRIEF_OPERATIONS: u64 = 1_000_000;
/// Building this many bytes of values takes about as long as one operation.
const BYTES_PER_OPERATION: u64 = 64;
/// A compiled call counts no operations, so it is charged the first call's, divided by this. It is
/// low because a call that is costly mostly builds large arrays, which compiling helps least.
const COMPILED_SPEED_UP: u64 = 10;
/// A match makes millions of calls, so steady numbers are moved on to just before each of these.
const MILESTONES: [i64; 5] = [10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
const CALLS_AT_A_MILESTONE: usize = 8;

pub enum StaticsTest {
    /// With the file's compiled code for each side, if it has any.
    Full(Box<[Option<Machine>; 2]>),
    /// For a file that has passed the full one with other numbers. Tuning loads thousands of these.
    Brief,
}

#[derive(Clone, Copy)]
enum TestStep {
    Ask(Question),
    /// Moves each steady number on to where it would be after this many calls.
    FastForward(i64),
}

impl TestStep {
    fn is_fast_forward(&self) -> bool {
        matches!(self, Self::FastForward(_))
    }
}

/// A question whose answer depends on the calls before it.
struct Difference {
    question: Question,
    kept: CallOutcome,
    fresh: CallOutcome,
    /// The steps that came before.
    earlier: Vec<TestStep>,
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
    let (machines, calls, operations) = match trial {
        StaticsTest::Full(machines) => {
            (*machines, limits::JAVA_TRIAL_CALLS, limits::JAVA_TRIAL_OPERATIONS)
        }
        StaticsTest::Brief => ([None, None], BRIEF_CALLS, BRIEF_OPERATIONS),
    };
    let questions = questions(rules, calls);
    let found = sandbox::on_deep_stack(|| {
        let mut runner = TrialRunner {
            interpreter: StatefulInterpreter::new(&keeping, rules)?,
            machines,
            fields: &fields,
        };
        let difference = runner.compare(&questions, operations);
        Ok(difference.map(|difference| (runner.culprit(&difference), difference)))
    });
    match found.flatten().map_err(|fault| fault.against(source))? {
        Some((field, difference)) => {
            Err(diagnostic(&refusal(field, &difference, script, rules), source.file()))
        }
        None => Ok(()),
    }
}

pub(super) fn questions(rules: &Rules, calls: usize) -> Vec<Question> {
    let mut rng = ChaCha8Rng::seed_from_u64(SEED);
    let mut samples = positions::from_all_phases(rules, calls / 2, SEED);
    // A slow file gets through only the first few, so those must be of every stage too.
    samples.shuffle(&mut rng);
    let mut questions = Vec::new();
    for (index, (position, _)) in samples.into_iter().enumerate() {
        let side = if rng.random() { Side::Top } else { Side::Bottom };
        match index % 4 {
            0 => questions.extend(questions_around(rules, position, side)),
            // Random games seldom have many kings.
            1 => {
                let share = rng.random();
                questions.push(question(crowned(rules, position, || rng.random_bool(share)), side));
            }
            _ => questions.push(question(position, side)),
        }
    }
    questions.into_iter().cycle().take(calls).collect()
}

/// A position, its near neighbours and the position again. A cache whose key leaves out the colour,
/// the side to move or the kings confuses two of them.
fn questions_around(rules: &Rules, position: Position, side: Side) -> Vec<Question> {
    let moved = rules.moves(&position).first().map(|legal| rules.after(&position, legal));
    let passed = Position { turn: position.turn.other(), ..position };
    let passed = Some(passed).filter(|_| !rules.properties().pieces_tell_the_turn());
    let mut is_first = true;
    let with_a_king = crowned(rules, position, || std::mem::take(&mut is_first));
    let neighbours = moved.into_iter().chain(passed).chain([with_a_king]);
    let neighbours = neighbours.filter(|position| positions::is_open(rules, position));
    let asked = [position].into_iter().chain(neighbours).chain([position]);
    asked.map(|asked| question(asked, side)).chain([question(position, side.other())]).collect()
}

fn question(position: Position, side: Side) -> Question {
    Question { position, ply: 0, side, step: None }
}

/// `position`, with a king in place of each man for which `is_chosen` says so.
fn crowned(rules: &Rules, mut position: Position, mut is_chosen: impl FnMut() -> bool) -> Position {
    if rules.kind().properties().has_kings {
        for side in Side::BOTH {
            for square in position.men(side).squares().filter(|_| is_chosen()) {
                position.put(square, Some(Piece { side, king: true }));
            }
        }
    }
    position
}

/// The static fields as a JVM would have them.
struct JvmState {
    statics: StaticFields,
    drifts: Drifts,
}

/// Its methods give `None` if a call meets a limit on scripts, which play will report.
struct TrialRunner<'a> {
    interpreter: StatefulInterpreter,
    /// The compiled code that plays, for each side.
    machines: [Option<Machine>; 2],
    fields: &'a [PersistentStatic],
}

impl<'a> TrialRunner<'a> {
    fn first_state(&mut self) -> Option<JvmState> {
        Some(JvmState { statics: self.interpreter.start()?, drifts: Drifts::default() })
    }

    fn ask_keeping(&mut self, state: &mut JvmState, question: &Question) -> Option<CallOutcome> {
        let outcome = self.interpreter.ask(&mut state.statics, question);
        state.drifts.observe(&mut state.statics, self.fields);
        outcome
    }

    fn ask_afresh(&mut self, question: &Question) -> Option<CallOutcome> {
        let machine = self.machines[question.side.index()].as_mut();
        if let Some(value) = machine.and_then(|machine| machine.answer(question)) {
            return Some(CallOutcome::Value(value));
        }
        let held = self.interpreter.usage.bytes_held;
        let mut statics = self.interpreter.start()?;
        let outcome = self.interpreter.ask(&mut statics, question);
        // These statics are dropped now.
        self.interpreter.usage.bytes_held = held;
        outcome
    }

    /// The first difference, unless the questions or the `operations` run out before it.
    fn compare(&mut self, questions: &[Question], operations: u64) -> Option<Difference> {
        let mut state = self.first_state()?;
        let (mut earlier, mut first_call) = (Vec::new(), None);
        let (mut waiting, mut milestones) = (questions.iter(), MILESTONES.into_iter());
        let mut has_skipped_calls = false;
        loop {
            let Some(&question) = waiting.next() else {
                let calls = milestones.next().filter(|_| state.drifts.any())?
                    - CALLS_AT_A_MILESTONE as i64 / 2;
                state.drifts.fast_forward(&mut state.statics, calls);
                earlier.push(TestStep::FastForward(calls));
                waiting = questions.get(..CALLS_AT_A_MILESTONE)?.iter();
                has_skipped_calls = true;
                continue;
            };
            let kept = self.ask_keeping(&mut state, &question)?;
            let first_call = *first_call.get_or_insert(self.interpreter.usage.operations);
            let fresh = self.ask_afresh(&question)?;
            if kept != fresh {
                // A number that was moved on may index past what the real one would have reached.
                let is_real = !has_skipped_calls || kept != CallOutcome::Exception;
                return is_real.then_some(Difference { question, kept, fresh, earlier });
            }
            earlier.push(TestStep::Ask(question));
            let usage = self.interpreter.usage;
            let compiled = first_call / COMPILED_SPEED_UP * earlier.len() as u64;
            let spent = usage.operations + usage.bytes_built / BYTES_PER_OPERATION + compiled;
            if spent > operations || usage.bytes_held > limits::JAVA_TRIAL_BYTES {
                return None;
            }
            // Enough is saved for the calls at the milestones, up to half of the whole.
            let late_calls = (MILESTONES.len() * CALLS_AT_A_MILESTONE + 2) as u64;
            let saved = (spent / earlier.len() as u64 * late_calls).min(operations / 2);
            if !has_skipped_calls && spent + saved > operations && state.drifts.any() {
                waiting = [].iter();
            }
        }
    }

    /// The field that is most clearly to blame for `difference`. Each is tried in two ways: reset
    /// while the others keep their values, and kept while the others are reset.
    fn culprit(&mut self, difference: &Difference) -> &'a PersistentStatic {
        let fields = self.fields;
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
    let later = match difference.earlier.iter().any(TestStep::is_fast_forward) {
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
