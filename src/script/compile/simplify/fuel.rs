//! Turns each block's fuel into as few run-time charges as it can. Charging too much is safe: the
//! interpreter then repeats the call, and decides.

use plylab_common::limits::SCRIPT_OPERATIONS;

use crate::compile::ir::{Block, Function, Operand, Stmt, Turns};

/// A loop that can use no more than this is paid for whether it is reached or not.
const PAID_BY_THE_FUNCTION: u64 = SCRIPT_OPERATIONS / 1_024;
/// A loop that can use no more than this is paid for in full when it starts.
const PAID_AT_ITS_START: u64 = SCRIPT_OPERATIONS / 64;

pub fn settle(function: &mut Function) {
    let fuel = unpaid(&mut function.body);
    function.body.statements.insert(0, spend(fuel));
}

fn spend(fuel: u64) -> Stmt {
    Stmt::Spend(Operand::Const(fuel.min(SCRIPT_OPERATIONS) as i64))
}

/// The most that a block can use beyond the charges that this puts inside it.
fn unpaid(block: &mut Block) -> u64 {
    let mut total = std::mem::take(&mut block.fuel);
    for mut statement in std::mem::take(&mut block.statements) {
        total = total.saturating_add(match &mut statement {
            Stmt::If(_, then, otherwise) => unpaid(then).max(unpaid(otherwise)),
            Stmt::Scope(_, body) => unpaid(body),
            Stmt::Loop(turns, body) => {
                let each = unpaid(body).saturating_add(1);
                match most_turns(turns).and_then(|most| most.checked_mul(each)) {
                    Some(all @ ..=PAID_BY_THE_FUNCTION) => all,
                    Some(all @ ..=PAID_AT_ITS_START) => {
                        block.statements.push(spend(all));
                        0
                    }
                    _ => {
                        body.statements.insert(0, spend(each));
                        0
                    }
                }
            }
            _ => 0,
        });
        block.statements.push(statement);
    }
    total
}

fn most_turns(turns: &Turns) -> Option<u64> {
    match turns {
        Turns::Forever => None,
        Turns::Count { most, .. } => *most,
        Turns::Members { limbs, .. } => Some(64 * limbs.len() as u64),
    }
}
