//! Counts the work of a typical call. It is the same on a fast machine and a slow one.

use plylab_common::limits;
use plylab_common::text::{Diagnostic, grouped};
use plylab_engine::board::Side;

use crate::error::Fault;
use crate::interpreter::{Question, StaleColours};
use crate::{Heuristic, positions};

/// The typical call is the median of this many.
const CALLS: usize = 21;
/// The positions that those are spread over, so that they come from several games.
const POSITIONS: usize = 20 * CALLS;
const SEED: u64 = 1;

/// Fails if most calls take more than `limit` operations, and says where they go.
pub fn check_workload(heuristic: &Heuristic, limit: u64) -> Result<(), Diagnostic> {
    let source = heuristic.script().source();
    let samples = positions::from_all_phases(heuristic.rules(), POSITIONS, SEED);
    let calls: Vec<_> =
        samples.iter().step_by((samples.len() / CALLS).max(1)).take(CALLS).collect();
    let (mut heavy, mut light) = (Vec::new(), 0);
    for (&&(position, ply), side) in calls.iter().zip(Side::BOTH.into_iter().cycle()) {
        let question = Question { position, ply, side, step: None };
        // One heavy call is measured. An endless loop would make each further one take seconds.
        let most = if heavy.is_empty() { limits::SCRIPT_OPERATIONS } else { limit };
        let trial = heuristic.interpreter().trial_to(most, &question, &StaleColours::default());
        let trial = trial.map_err(|fault| fault.against(source))?;
        if trial.work > limit {
            heavy.push(trial);
        } else {
            light += 1;
        }
        if 2 * light >= calls.len() {
            break;
        }
        if 2 * heavy.len() > calls.len() {
            return Err(too_heavy(heuristic, heavy[0].work, heavy[0].busiest, limit));
        }
    }
    Ok(())
}

fn too_heavy(
    heuristic: &Heuristic,
    work: u64,
    busiest: Option<rhai::Position>,
    limit: u64,
) -> Diagnostic {
    let source = heuristic.script().source();
    let message = format!(
        "a typical call passes the limit for a class's entry, {} operations, and one takes {} or more",
        grouped(limit),
        grouped(work)
    );
    let mut error = Fault::new(busiest.unwrap_or(rhai::Position::NONE), message).against(source);
    let largest = source.port().and_then(|port| port.rebuilt.first());
    // A static that is small beside the work is not its cause.
    match largest.filter(|field| field.values >= work as f64 / 100.0) {
        Some(field) => {
            error.span = Some(field.span.range());
            error.message += &format!(": the static `{}` is built again at each call", field.name);
            let help = "statics keep no values between calls, so make it smaller or do without it";
            error.help = Some(help.into());
        }
        None => error.help = Some("look for loops within loops, and for large arrays".into()),
    }
    error
}
