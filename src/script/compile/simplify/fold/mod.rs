//! Folds a loop over the board into popcounts.
//!
//! The loop is run now, with each integer kept as a [`Sum`] over the position's bits. Where the
//! code depends on a bit, both answers are followed and the results joined. If every variable ends
//! as such a sum, terms that differ only in where they lie on the board become one popcount.
//! Anything else, such as a float that is added to or a list that grows, ends the attempt.

mod arithmetic;
mod folder;
mod popcounts;
mod statements;
mod sum;

use super::simplifier::Simplifier;
use crate::compile::ir::{Block, Turns};
use folder::Folder;

/// The steps that an attempt may take for each square of the board.
const STEPS_PER_SQUARE: usize = 3_000;
/// A loop that fails after this many steps is not tried again.
const COSTLY_FAILURE: usize = 2_000;

/// Writes the loop's effect without the loop, or fails, perhaps after writing something.
pub fn fold<'a>(outer: &mut Simplifier<'_, 'a>, turns: &Turns, body: &'a Block) -> Option<()> {
    (!outer.work.unfoldable.contains(&std::ptr::from_ref(body))).then_some(())?;
    let most_steps = STEPS_PER_SQUARE * outer.work.geometry.square_count().clamp(32, 160) as usize;
    let mut folder = Folder {
        temps: vec![None; outer.frame.temps.len()],
        size_before: outer.size,
        outer,
        assumed: Vec::new(),
        sets: Vec::new(),
        flags: Vec::new(),
        unknowns: Vec::new(),
        subtotals: Vec::new(),
        steps: 0,
        most_steps,
    };
    let folded = folder.whole_loop(turns, body);
    let steps = folder.steps;
    outer.work.steps += steps + outer.frame.temps.len() / 16;
    if folded.is_none() && steps > COSTLY_FAILURE {
        outer.work.unfoldable.insert(body);
    }
    folded
}
