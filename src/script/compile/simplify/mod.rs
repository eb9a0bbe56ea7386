//! Simplifying: runs the IR as far as it can be run without a position.
//!
//! For each colour it inlines functions, follows constants and ranges, drops the checks that
//! cannot fail, folds sums over the board into popcounts, and unrolls the loops that are left
//! while the code stays small.

mod cells;
mod dead;
mod flow;
mod fold;
mod fuel;
mod loops;
mod patterns;
mod range;
mod reads;
mod reuse;
mod simplifier;
mod turns;
mod values;

use plylab_common::limits;
use plylab_engine::board::{Geometry, Side};

use super::ir::Program;
use super::static_arrays::StaticArrays;
use simplifier::{MOST_STEPS, Simplifier, State, Work};

/// The program for the top side's entries and then the bottom side's; nothing if it is too large.
pub fn simplify(
    source: &Program,
    geometry: &Geometry,
    tables: &mut StaticArrays,
) -> Option<Program> {
    let mut work = Work::new(source, geometry, tables);
    let entries =
        Side::BOTH.into_iter().flat_map(|side| source.entries.iter().map(move |&id| (id, side)));
    let entries = entries.map(|(id, side)| work.specialise(id, side, &[])).collect();
    while let Some(id) =
        work.specialised.iter().position(|specialised| specialised.state == State::Waiting)
    {
        work.specialised[id].state = State::Started;
        let (function, size) = Simplifier::new(&mut work, id).run();
        (work.specialised[id].function, work.specialised[id].size) = (function, size);
        if work.steps > MOST_STEPS
            || work.specialised.iter().map(|w| w.size).sum::<usize>() > limits::COMPILED_SIZE
        {
            return None;
        }
    }
    Some(Program { functions: work.specialised.into_iter().map(|w| w.function).collect(), entries })
}
