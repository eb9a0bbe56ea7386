//! Removes the statements that nothing depends on.

use crate::compile::ir::{Block, Function, Stmt, Turns};

struct Needed {
    temps: Vec<bool>,
    cells: Vec<bool>,
    /// Whether a variable has become needed in this pass, perhaps after a `Put` was passed over.
    grew: bool,
}

pub fn remove(function: &mut Function) {
    let (temps, cells) = (vec![false; function.temps], vec![false; function.cells.len()]);
    let mut needed = Needed { temps, cells, grew: true };
    function.results.iter().for_each(|cell| needed.cells[cell.0] = true);
    for _ in 0..MOST_PASSES {
        if !std::mem::take(&mut needed.grew) {
            return needed.sweep(&mut function.body);
        }
        needed.mark(&function.body);
    }
}

/// Only a long chain of variables in a loop needs more; then everything is kept.
const MOST_PASSES: usize = 32;

impl Needed {
    fn has(&self, statement: &Stmt) -> bool {
        match statement {
            Stmt::Set(temp, op, _) => self.temps[temp.0] || op.has_effect(),
            Stmt::Get(temp, _) => self.temps[temp.0],
            Stmt::Put(cell, _) => self.cells[cell.0],
            Stmt::Forget(_) | Stmt::If(..) | Stmt::Scope(..) => false,
            Stmt::Loop(turns, _) => matches!(turns, Turns::Forever),
            Stmt::Require(_) | Stmt::Spend(_) | Stmt::Leave(_) | Stmt::Call { .. } => true,
        }
    }

    /// Says whether anything in the block is needed.
    fn mark(&mut self, block: &Block) -> bool {
        let mut any = false;
        for statement in block.statements.iter().rev() {
            let inside = statement.blocks().rev().fold(false, |any, block| self.mark(block) | any);
            if inside || self.has(statement) {
                any = true;
                statement
                    .operands()
                    .iter()
                    .filter_map(|o| o.temp())
                    .for_each(|t| self.temps[t.0] = true);
                if let Stmt::Get(_, cell) = statement {
                    self.grew |= !std::mem::replace(&mut self.cells[cell.0], true);
                }
            }
        }
        any
    }

    fn sweep(&self, block: &mut Block) {
        block.carried.retain(|cell| self.cells[cell.0]);
        block.statements.retain_mut(|statement| {
            statement.blocks_mut().for_each(|inner| self.sweep(inner));
            self.has(statement) || statement.blocks().any(|block| !block.statements.is_empty())
        });
    }
}
