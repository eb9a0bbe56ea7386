//! A call that is made to learn about the script: its work, and what it reads of empty squares.

use plylab_common::limits;
use rhai::Position;

use super::Interpreter;
use super::call::{Call, Question};
use super::faults::{self, Abort, SandboxLimit};
use super::watch::{StaleColours, Watch};
use crate::error::Fault;
use crate::sandbox::{self, VALUE_BYTES};

pub struct CallProfile {
    /// `None` if the call failed.
    pub value: Option<f64>,
    /// Its operations, plus one for each value that it built or copied.
    pub work: u64,
    /// The loop or function that was entered most often.
    pub busiest: Option<Position>,
    /// The places that read `white` of an empty playable square.
    pub readers: Vec<Position>,
}

impl Interpreter {
    /// The error is the system's trouble, and never the script's.
    pub fn trial(&self, question: &Question, stale: &StaleColours) -> Result<CallProfile, Fault> {
        self.trial_to(limits::SCRIPT_OPERATIONS, question, stale)
    }

    /// The same, stopped once it has passed so many operations.
    pub fn trial_to(
        &self,
        operations: u64,
        question: &Question,
        stale: &StaleColours,
    ) -> Result<CallProfile, Fault> {
        let (((answer, work), call), breach) = sandbox::contained_to(operations, || {
            let mut call = Call::new(self.rules, Some(*question));
            call.switched_off = self.switched_off.clone();
            call.watch = Some(Watch { stale: stale.clone(), readers: Vec::new() });
            call.run(|| (self.call_entry(question), sandbox::work_done()))
        })?;
        let answer = faults::unless_breached(answer, breach);
        let work = match answer {
            // An array that would pass the limit is refused before it is built.
            Err(Abort::Limit(SandboxLimit::Memory)) => {
                work.max(limits::SCRIPT_MEMORY / VALUE_BYTES)
            }
            _ => work,
        };
        Ok(CallProfile {
            value: answer.ok(),
            work,
            busiest: call.trail.busiest(),
            readers: call.watch.map(|watch| watch.readers).unwrap_or_default(),
        })
    }
}
