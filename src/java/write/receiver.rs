//! Rhai copies a function's arguments, except for `this`. This decides what each function gets
//! there.

use crate::analysis::Analysis;
use crate::program::{INITIALISER, Role};
use crate::tree::FunctionId;

#[derive(Clone, Copy, PartialEq)]
pub enum Receiver {
    Nothing,
    /// The record of static fields and pools.
    Statics,
    /// The parameter at this index, which the function changes or is a method of.
    Parameter(usize),
}

pub fn receiver(analysis: &Analysis, function: FunctionId) -> Receiver {
    let flow = &analysis.flow;
    if function == INITIALISER || analysis.statics.is_needed_by(&flow.summaries[function]) {
        return Receiver::Statics;
    }
    let object = (flow.program.functions[function].role == Role::Instance).then_some(0);
    flow.changed_parameters(function)
        .pop()
        .or(object)
        .map_or(Receiver::Nothing, Receiver::Parameter)
}
