//! Lets variables whose lifetimes do not overlap share one. Cranelift keeps a table of every
//! variable by every block, so a long function must not have a variable for each of its `if`s.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::compile::ir::{Block, Cell, Function, Lifetimes, Stmt};

/// Sharing can keep a stale value alive, so it starts only after this many variables.
const UNSHARED: usize = 128;

pub fn share_variables(function: &mut Function) {
    let mut spans: Vec<_> = Lifetimes::of(function).cells().collect();
    spans.sort_by_key(|&(_, span)| span);
    let (mut renamed, mut classes) = (vec![Cell(0); function.cells.len()], Vec::new());
    // For each class, its variables by the end of their latest use.
    let mut by_end: [BinaryHeap<Reverse<(usize, Cell)>>; 4] = Default::default();
    for (cell, (first, last)) in spans {
        let class = function.cells[cell.0];
        let pool = &mut by_end[class as usize];
        let can_share = classes.len() >= UNSHARED && pool.peek().is_some_and(|end| end.0.0 < first);
        renamed[cell.0] = can_share.then(|| pool.pop()).flatten().map_or_else(
            || {
                classes.push(class);
                Cell(classes.len() - 1)
            },
            |Reverse((_, free))| free,
        );
        pool.push(Reverse((last, renamed[cell.0])));
    }
    rename(&mut function.body, &renamed);
    function.results.iter_mut().for_each(|cell| *cell = renamed[cell.0]);
    function.cells = classes;
}

fn rename(block: &mut Block, renamed: &[Cell]) {
    block.carried.iter_mut().for_each(|cell| *cell = renamed[cell.0]);
    for statement in &mut block.statements {
        if let Stmt::Get(_, cell) | Stmt::Put(cell, _) = statement {
            *cell = renamed[cell.0];
        }
        statement.blocks_mut().for_each(|inner| rename(inner, renamed));
    }
}
