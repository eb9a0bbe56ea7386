//! Tries a heuristic on many positions, for its failures and for the classic mistakes.

pub(super) mod dropped_values;
mod empty_colour;
mod examiner;
pub(super) mod lost_changes;
mod mirror;
mod mistakes;
mod twins;
mod workload;

use std::hint::black_box;
use std::time::{Duration, Instant};

use examiner::{Examiner, POSITIONS, TIME_LIMIT};
use plylab_common::text::{Diagnostic, counted};
use plylab_engine::board::{Position, Side};

pub use empty_colour::{Thoroughness, empty_colour_warnings};
pub use twins::twins;
pub use workload::check_workload;

use super::Heuristic;
use super::java::translation;
use super::positions::{self, PositionAtPly};
use super::sandbox;

const TIMING: Duration = Duration::from_millis(30);
const MOST_OF_A_KIND: usize = 20;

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
             took over: look for heavy work, large copies, or an overflow or a wrong layer inside `try`",
            counted(repeated, "call")
        )));
    }
    let (tree, source) = (heuristic.script().tree(), heuristic.script().source());
    if !source.is_java() {
        for found in [dropped_values::find(tree, source), lost_changes::find(tree)] {
            let first = found.iter().take(MOST_OF_A_KIND);
            warnings.extend(first.map(|fault| fault.against(source).into_warning()));
        }
    } else if heuristic.rules().properties().has_java_environment {
        warnings.extend(
            translation::api_warnings(source).unwrap_or_else(|fault| vec![fault.against(source)]),
        );
    }
    warnings.extend(empty_colour_warnings(heuristic, Thoroughness::Full));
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

fn time(heuristic: &Heuristic, passed: &[PositionAtPly]) -> Option<f64> {
    let (mut evaluator, started, mut calls) = (heuristic.evaluator(Side::Top), Instant::now(), 0);
    // Batches grow, so that reading the clock costs a fast script nothing.
    let mut samples = passed.iter().cycle();
    while !passed.is_empty() && !sandbox::is_interrupted() && started.elapsed() < TIMING {
        for (position, ply) in samples.by_ref().take(calls + 1) {
            black_box(evaluator.evaluate(position, *ply).ok());
        }
        calls = 2 * calls + 1;
    }
    (calls > 0).then(|| started.elapsed().as_nanos() as f64 / calls as f64)
}
