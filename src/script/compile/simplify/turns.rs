//! What unrolling and folding both ask about the turns of a loop.

use std::collections::HashSet;

use crate::compile::ir::{Block, Cell, Stmt};

/// The values of a counter, from its `from`, `to` and `step`.
pub fn counted(bounds: &[i64]) -> impl Iterator<Item = i64> + use<> {
    let (from, to, step) = (bounds[0], bounds[1], bounds[2]);
    let values = std::iter::successors(Some(from), move |value| value.checked_add(step));
    values.take_while(move |&value| if step > 0 { value < to } else { value > to })
}

/// The variables from outside a loop's body that it sets.
pub fn carried_cells(body: &Block) -> Vec<Cell> {
    let (mut set, mut inner) = (Vec::new(), body.cells.iter().map(|c| c.0).collect::<HashSet<_>>());
    body.walk(&mut |statement| {
        inner.extend(statement.blocks().flat_map(|block| &block.cells).map(|cell| cell.0));
        if let Stmt::Put(cell, _) = statement {
            set.push(*cell);
        }
    });
    set.retain(|cell| inner.insert(cell.0));
    set
}
