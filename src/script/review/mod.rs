//! Tries a heuristic on many positions, for its failures and for the classic mistakes.

mod empty_colour;
pub(super) mod lost_changes;
mod mistakes;
mod twins;
mod workload;

use std::hint::black_box;
use std::time::{Duration, Instant};

pub use empty_colour::empty_colour_warnings;
use plylab_common::text::{Diagnostic, counted};
use plylab_engine::board::{Position, Side, Word};
pub use twins::twins;
pub use workload::check_workload;

use super::compile::Machine;
use super::error::Fault;
use super::interpreter::Question;
use super::positions::{self, Sample};
use super::{Heuristic, java};

const POSITIONS: usize = 5_000;
/// For each part of a review. A slow script is tried on fewer positions.
const TIME_LIMIT: Duration = Duration::from_secs(3);
const TIMING: Duration = Duration::from_millis(30);
const MOST_FAILURES: usize = 3;
const MOST_LOST_CHANGES: usize = 20;

pub struct Review {
    pub positions: usize,
    /// The positions that it failed on, for either side.
    pub failed: usize,
    /// One for each place in the script, on the smallest position found.
    pub failures: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// The calls that were made, and those that compiled code handed to the interpreter.
    pub calls: u64,
    pub handed_over: u64,
    pub nanoseconds_per_call: Option<f64>,
}

/// `first` is tried before the random positions.
pub fn review(heuristic: &Heuristic, first: Position, seed: u64) -> Review {
    let mut samples = positions::from_all_phases(heuristic.rules(), POSITIONS, seed);
    samples.retain(|sample| sample.0 != first);
    samples.insert(0, (first, 0));
    samples.truncate(POSITIONS);
    let mut examiner = Examiner::new(heuristic);
    let (passed, failed, faults) = examiner.sweep(&samples);
    let Examiner { calls, handed_over, repeated, .. } = examiner;
    let mut warnings = heuristic.warnings().to_vec();
    if repeated > 0 {
        warnings.push(Diagnostic::warning(format!(
            "compiled code gave up on {} with a value, so the interpreter, which is far slower, \
             took over: look for heavy work, large copies, or an overflow inside `try`",
            counted(repeated, "call")
        )));
    }
    let (tree, source) = (heuristic.script().tree(), heuristic.script().source());
    if source.is_java() {
        warnings
            .extend(java::api_warnings(source).unwrap_or_else(|fault| vec![fault.against(source)]));
    } else {
        let lost = lost_changes::find(tree).into_iter().take(MOST_LOST_CHANGES);
        warnings.extend(lost.map(|fault| fault.against(source).into_warning()));
    }
    warnings.extend(empty_colour_warnings(heuristic));
    warnings.extend(mistakes::find(&mut examiner, &passed).into_iter().map(Diagnostic::warning));
    let deadline = Instant::now() + TIME_LIMIT;
    let mut failures = Vec::new();
    for (fault, question) in faults {
        let (fault, question) = examiner.shrink(fault, question, deadline);
        let failure = heuristic.failure(&fault, &question, &[]);
        if heuristic.recovers_from(&fault, &question) {
            warnings.push(failure.into_warning());
        } else {
            failures.push(failure);
        }
    }
    let nanoseconds_per_call = time(heuristic, &passed);
    let positions = passed.len() + failed;
    Review { positions, failed, failures, warnings, calls, handed_over, nanoseconds_per_call }
}

fn time(heuristic: &Heuristic, passed: &[Sample]) -> Option<f64> {
    let (mut evaluator, started, mut calls) = (heuristic.evaluator(Side::Top), Instant::now(), 0);
    // Batches grow, so that reading the clock costs a fast script nothing.
    let mut samples = passed.iter().cycle();
    while !passed.is_empty() && started.elapsed() < TIMING {
        for (position, ply) in samples.by_ref().take(calls + 1) {
            black_box(evaluator.evaluate(position, *ply).ok());
        }
        calls = 2 * calls + 1;
    }
    (calls > 0).then(|| started.elapsed().as_nanos() as f64 / calls as f64)
}

struct Examiner<'a> {
    heuristic: &'a Heuristic,
    machines: [Option<Machine>; 2],
    calls: u64,
    handed_over: u64,
    /// Those of the calls handed over that have a value.
    repeated: u64,
}

impl<'a> Examiner<'a> {
    fn new(heuristic: &'a Heuristic) -> Self {
        let machines = Side::BOTH.map(|side| heuristic.machine(side));
        Self { heuristic, machines, calls: 0, handed_over: 0, repeated: 0 }
    }

    fn answer(&mut self, question: &Question) -> Result<f64, Fault> {
        let machine = self.machines[question.side.index()].as_mut();
        let compiled =
            machine.map(|machine| machine.answer(question).filter(|value| value.is_finite()));
        self.calls += 1;
        self.handed_over += u64::from(compiled == Some(None));
        if let Some(Some(value)) = compiled {
            return Ok(value);
        }
        let value = self.heuristic.interpreter().answer(question, None)?;
        self.repeated += u64::from(compiled.is_some());
        Ok(value)
    }

    fn value(&mut self, (position, ply): Sample, side: Side) -> Option<f64> {
        self.answer(&Question { position, ply, side, step: None }).ok()
    }

    /// The first thing that goes wrong in a position: in its value for a side, or in rating a move.
    fn first_fault(&mut self, (position, ply): Sample) -> Option<(Fault, Question)> {
        let rates = self.heuristic.script().rates_moves();
        let moves = if rates { self.heuristic.rules().moves(&position) } else { Vec::new() };
        let mut steps = [None].into_iter().chain(moves.iter().map(|legal| Some(legal.step())));
        steps.find_map(|step| {
            [position.turn, position.turn.other()].into_iter().find_map(|side| {
                let question = Question { position, ply, side, step };
                self.answer(&question).err().map(|fault| (fault, question))
            })
        })
    }

    /// The positions that pass, how many fail, and each fault on its smallest position.
    fn sweep(&mut self, samples: &[Sample]) -> (Vec<Sample>, usize, Vec<(Fault, Question)>) {
        let (mut passed, mut failed, mut faults) = (Vec::new(), 0, Vec::<(Fault, Question)>::new());
        let (started, pieces) =
            (Instant::now(), |asked: &Question| asked.position.occupied().count());
        for &sample in samples.iter().take_while(|_| started.elapsed() < TIME_LIMIT) {
            let Some(found) = self.first_fault(sample) else {
                passed.push(sample);
                continue;
            };
            failed += 1;
            match faults.iter_mut().find(|known| known.0.at == found.0.at) {
                Some(known) if pieces(&found.1) < pieces(&known.1) => *known = found,
                Some(_) => {}
                None => faults.push(found),
            }
        }
        faults.truncate(MOST_FAILURES);
        (passed, failed, faults)
    }

    /// Takes pieces away for as long as the script fails in the same place.
    fn shrink(&mut self, fault: Fault, question: Question, deadline: Instant) -> (Fault, Question) {
        let mut smallest = (fault, question);
        loop {
            let Question { position, ply, .. } = smallest.1;
            let mut squares =
                position.occupied().squares().take_while(|_| Instant::now() < deadline);
            let smaller = squares.find_map(|square| {
                let mut without = position;
                without.put(square, None);
                positions::is_open(self.heuristic.rules(), &without).then_some(())?;
                self.first_fault((without, ply)).filter(|found| found.0.at == smallest.0.at)
            });
            let Some(smaller) = smaller else { return smallest };
            smallest = smaller;
        }
    }
}
