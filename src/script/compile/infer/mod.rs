//! Type inference: finds the types that lowering must know before it writes any code.
//!
//! This is abstract interpretation: it runs the script on types in place of values. A variable's
//! type is the union of everything that is ever put in it, so a function is run again until none
//! of its variables' types grows. Each function is inferred once for each [`Signature`].
//!
//! The one rule is that **an inferred type may be too wide, but never too narrow**. A wide type
//! only makes slower code. Lowering checks every write against the inferred type, so a rule here
//! that is too narrow makes the script interpreted, and fails the agreement test.

mod builtins;
mod calls;
mod chains;
mod changes;
mod closures;
mod constants;
mod expressions;
mod fact;
mod function;
mod layout;
mod operators;
mod program;
mod records;
mod result;

use program::{Inference, Inferred};

pub use result::{ProgramTypes, ResultTypes, Signature};

use super::analysis::Analysis;

/// The error is why the script must be interpreted.
pub fn infer(analysis: &Analysis) -> Inferred<ProgramTypes> {
    let mut inference = Inference::new(analysis);
    while inference.start_round() {
        for entry in analysis.entry_points() {
            let signature = Signature {
                source: entry.source,
                this: None,
                arguments: entry.arguments.iter().map(|&kind| kind.into()).collect(),
                is_tried: entry.catches_errors,
            };
            calls::results_of(&mut inference, signature)?;
        }
    }
    Ok(inference.finish())
}
